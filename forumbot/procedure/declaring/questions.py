"""What the bot has asked each member, until they answer. Nothing else writes `Fight.questions`."""

from collections.abc import Callable
from dataclasses import replace

from adapters.forum import Account
from forumbot.model.events import Asked
from forumbot.model.fight import Fight
from forumbot.model.heard import Questioned
from forumbot.model.question import Doubt
from forumbot.procedure.update import Update
from rules.dice import Dice

MAX_READINGS = 12


def ask(update: Update, doubt: Doubt, due: Dice | None = None, to: Account | None = None) -> None:
    """It is put to the author by default, and replaces their earlier question of the same sort about that fighter."""
    author = to or update.author
    if doubt.reason != "read_back":
        update.heard.append(Questioned(doubt.reason))
    if author.id is None:
        return
    if doubt.draft and not doubt.readings and doubt.reason == "which_target":
        doubt = replace(doubt, readings=tuple(replace(doubt.draft, targets=(one,)) for one in doubt.candidates))
    doubt = replace(doubt, readings=doubt.readings[:MAX_READINGS])
    earlier = update.fight.questions.get(author.id, ())
    is_again = doubt in earlier and bool(doubt.readings)
    others = [one for one in earlier if _subject(one) != _subject(doubt)]
    # Read-backs come last: they lapse in silence, which must not renumber the rest.
    update.fight.questions[author.id] = tuple(sorted([*others, doubt], key=lambda one: one.reason == "read_back"))
    update.emit(Asked(author, doubt, due, is_secret=_is_secret(update.fight, doubt), is_again=is_again))


def of_author(update: Update) -> tuple[Doubt, ...]:
    return () if update.author.id is None else update.fight.questions.get(update.author.id, ())


def answerable(update: Update) -> tuple[Doubt, ...]:
    """The author's own; or else, a stand-in answers for the owner, and one GM for another, under the same numbers."""
    voices = update.voices()
    shared = (
        asked for asked in update.fight.questions.values() if all(any(map(one.concerns, voices)) for one in asked)
    )
    return of_author(update) or next(shared, ())


def on_intention(fight: Fight, name: str) -> Doubt | None:
    """The open question about what this fighter attempts, whoever was asked."""
    asked = (doubt for doubts in fight.questions.values() for doubt in doubts if doubt.is_about_intention)
    return next((doubt for doubt in asked if doubt.concerns(name)), None)


def forget(fight: Fight, is_settled: Callable[[Doubt], bool]) -> None:
    left = {who: tuple(one for one in doubts if not is_settled(one)) for who, doubts in fight.questions.items()}
    fight.questions = {who: doubts for who, doubts in left.items() if doubts}


def number(update: Update, asked_before: tuple[Doubt, ...]) -> None:
    """Numbers the author's readings in one run, and shows again those whose numbers this input has changed."""
    now, before = _first_numbers(of_author(update)), _first_numbers(asked_before)
    told = [event.doubt for _, event in update.events if isinstance(event, Asked)]
    for doubt, first in now:
        if doubt not in told and (doubt, first) not in before and len(doubt.readings) > (doubt.reason == "read_back"):
            update.emit(Asked(update.author, doubt, is_secret=_is_secret(update.fight, doubt)))
    places = [at for at, (_, event) in enumerate(update.events) if isinstance(event, Asked)]
    numbered = [
        (key, replace(event, first=_first_number(update.fight, event)))
        for key, event in update.events
        if isinstance(event, Asked)
    ]
    for at, one in zip(places, sorted(numbered, key=lambda one: one[1].first), strict=True):
        update.events[at] = one


def _first_number(fight: Fight, event: Asked) -> int:
    """0 for a question that is no longer open."""
    doubts = () if event.author.id is None else fight.questions.get(event.author.id, ())
    return next((first for doubt, first in _first_numbers(doubts) if doubt == event.doubt), 0)


def _first_numbers(doubts: tuple[Doubt, ...]) -> list[tuple[Doubt, int]]:
    return [(doubt, 1 + sum(len(one.readings) for one in doubts[:at])) for at, doubt in enumerate(doubts)]


def _subject(doubt: Doubt) -> tuple[object, bool]:
    return doubt.fighter or doubt.candidates, doubt.is_about_intention


def _is_secret(fight: Fight, doubt: Doubt) -> bool:
    return any(seat.is_secret for name, seat in fight.seats.items() if doubt.concerns(name))
