"""Makes one reply of all that a poll brought in a topic."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from adapters.tree import Node
from forumbot.languages import Language
from forumbot.languages.texts import STANDARD, Texts
from forumbot.messages import answers, characters, exchanges, fighters, prompts, questions, refusals
from forumbot.messages.message import Message
from forumbot.messages.phrasing import Voice
from forumbot.messages.story import Story
from forumbot.messages.styles import unmentioned
from forumbot.model import events
from forumbot.model.events import Consulted, DieCast, Event, Refused, Roster, Settled
from forumbot.model.fight import Fight, Narration, Settings
from forumbot.model.prompt import prompt_of
from forumbot.secrecy import public
from forumbot.systems import Systems

JOURNAL_LENGTH = 60
MAX_REFUSALS = 10

_SECTIONS: dict[type, Callable[[Voice, Any], Node | None]] = {
    events.Opened: answers.opened,
    events.Roster: fighters.roster,
    events.Planned: exchanges.planned,
    events.Chances: answers.chances,
}
_LINES: dict[type, Callable[[Voice, Any], Node]] = {
    events.Notice: answers.notice,
    events.Noted: answers.noted,
    events.Refused: refusals.refused,
    events.Asked: questions.asked,
    events.OptionsChanged: answers.options_changed,
    events.Rewound: answers.rewound,
    events.Demanded: answers.demanded,
    events.Tested: answers.tested,
    events.Called: characters.called,
    events.Opposed: characters.opposed,
    events.SheetChanged: characters.changed,
}

Told = tuple[Settings, Event]
"""An event, with the settings of its fight."""


def is_told(event: Event) -> bool:
    if isinstance(event, events.SheetChanged):
        return characters.is_news(event)
    if isinstance(event, Settled):
        return bool(event.pairing or event.lines or event.changes or event.fallen)
    return type(event) in _SECTIONS or type(event) in _LINES or isinstance(event, Consulted | events.Closed)


def compose(
    language: Language,
    systems: Systems,
    told: Sequence[Told],
    fight: Fight,
    rolls: Sequence[tuple[DieCast, bool]],
    advised: set[str] | None = None,
    texts: Texts = STANDARD,
) -> Message:
    """`rolls` are the last ones that `!journal` may show, each with whether it is void.

    `advised` is the advice that the fight has had, and this reply's is added to it.
    """
    voice_for = partial(Voice, language, advised=set() if advised is None else advised, texts=texts)
    story = Story({name: fighter.side for name, fighter in fight.scene.fighters.items()})
    for settings, event in _tidied(told):
        system = systems.speaking_of(getattr(event, "system", "") or settings.system, settings)
        voice = voice_for(system, has_gm=not settings.is_duel)
        if isinstance(event, Settled):
            story.add_step(voice, event)
        elif type(event) in _LINES:
            story.add_line(_LINES[type(event)](voice, event))
        else:
            story.add_section(_section(voice, event, rolls, told))
    prompt = _prompt(voice_for(systems.of(fight.settings)), [one for _, one in told], fight)
    return Message(story.sections(), prompt).in_colours(texts.colours)


def _prompt(voice: Voice, told: Sequence[Event], fight: Fight) -> Node | None:
    asked = prompt_of(fight)
    if shown := public(asked) if asked else None:
        is_recalled = not told or any(_calls_for_whole_prompt(event) for event in told)
        is_new = fight.clock.prompt_post is None
        worded = prompts.prompt(voice, shown, _just_told(told), is_new=is_new, is_recalled=is_recalled)
        return worded if is_new or any(map(_is_reminder, told)) else unmentioned(worded)
    calls = [call for event in told if isinstance(event, events.Closed) for call in event.calls]
    return prompts.last_words(voice, calls) if calls else None


def _just_told(told: Iterable[Event]) -> set[Narration]:
    return {event.narration for event in told if isinstance(event, Settled) and event.narration and not event.is_repeat}


def _calls_for_whole_prompt(event: Event) -> bool:
    is_state = isinstance(event, Roster) and event.occasion == "state"
    return _is_reminder(event) or isinstance(event, events.Planned) or is_state


def _is_reminder(event: Event) -> bool:
    return isinstance(event, events.Notice) and event.key.startswith(("reminder", "resumed", "still_waiting"))


def _section(voice: Voice, event: Event, rolls: Sequence[tuple[DieCast, bool]], told: Sequence[Told]) -> Node | None:
    if isinstance(event, events.Closed):
        return answers.closed(voice, event, _just_told(one for _, one in told))
    if not isinstance(event, Consulted):
        return _SECTIONS[type(event)](voice, event)
    if event.what == "proof":
        return None  # the clerk adds it, from the ledger
    if event.what == "help":
        return answers.help_(voice, for_gm=event.by_gm)
    return answers.journal(voice, [(shown, is_void) for cast, is_void in rolls if (shown := public(cast))])


def _tidied(told: Sequence[Told]) -> Iterator[Told]:
    """Nothing is said twice, a wall of refusals is cut short, and the sheets of one post are shown together."""
    kept: list[Told] = []
    for settings, raw in told:
        event = public(raw)
        if not isinstance(event, Settled | events.Rewound):
            # The later one stands, since what came between may have undone the earlier.
            kept = [one for one in kept if one[1] != event]
        if isinstance(event, Settled | events.Planned):
            kept = [one for one in kept if not (isinstance(one[1], events.Notice) and one[1].key == "still_waiting")]
        is_one_too_many = (
            isinstance(event, Refused) and sum(isinstance(one, Refused) for _, one in kept) >= MAX_REFUSALS
        )
        if event is not None and not is_one_too_many and not _joins_roster(kept, event):
            kept.append((settings, event))
    return iter(kept)


def _joins_roster(kept: list[Told], event: Event) -> bool:
    if not isinstance(event, Roster) or event.occasion not in ("joined", "changed", "saved"):
        return False
    for at in reversed(range(len(kept))):
        settings, earlier = kept[at]
        if isinstance(earlier, Settled | events.Opened):
            return False
        if not isinstance(earlier, Roster):
            continue
        cards = {card.fighter.name: card for card in earlier.cards}
        newer = {card.fighter.name: card for card in event.cards}
        is_fitting_out = (earlier.occasion, event.occasion) == ("joined", "changed") and newer.keys() <= cards.keys()
        if (earlier.occasion, earlier.system) == (event.occasion, event.system) or is_fitting_out:
            kept[at] = settings, replace(earlier, cards=tuple((cards | newer).values()))
            return True
    return False
