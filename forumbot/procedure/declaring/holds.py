"""Keeps the dice from an intention that a person has yet to see: a likely reading, or one for the GM to rule on."""

from collections.abc import Callable

from forumbot.model.events import Refused
from forumbot.model.fight import Fight, Hold, Round
from forumbot.model.heard import Questioned
from forumbot.procedure.declaring import questions
from forumbot.procedure.update import Update


def place(round_: Round, hold: Hold) -> None:
    lift(round_, hold.fighter, hold.reason)
    round_.holds.append(hold)


def lift(round_: Round, name: str, reason: str | None = None) -> None:
    round_.holds = [hold for hold in round_.holds if hold.fighter != name or reason not in (None, hold.reason)]


def read_back_of(fight: Fight, name: str) -> Hold | None:
    return next((hold for hold in _all(fight) if (hold.fighter, hold.reason) == (name, "read_back")), None)


def mark_shown(fight: Fight, post: int, now: float) -> None:
    for hold in _all(fight):
        if hold.shown_in is None:
            hold.shown_in, hold.shown_at = post, now


def mark_unshown(fight: Fight) -> None:
    for hold in _all(fight):
        hold.shown_in = None


def confirm(update: Update) -> None:
    """Posting after it has shown accepts it, unless the bot could not follow the post: that may have been a change."""
    post, own = update.post or 0, update.characters()
    is_refused = any(isinstance(event, Refused) for _, event in update.events)
    if is_refused or any(isinstance(item, Questioned) for item in update.heard):
        return

    def is_accepted(hold: Hold) -> bool:
        may_accept = update.by_gm or (hold.reason == "read_back" and hold.fighter in own)
        return may_accept and hold.shown_in is not None and hold.shown_in < post

    _release(update.fight, is_accepted)


def next_alarm(fight: Fight) -> float | None:
    return min((_lapses_at(fight, hold) for hold in _all(fight) if _is_timed(hold)), default=None)


def release_lapsed(fight: Fight, now: float) -> None:
    _release(fight, lambda hold: _is_timed(hold) and _lapses_at(fight, hold) <= now)


def release_shown(fight: Fight) -> None:
    _release(fight, lambda hold: hold.shown_in is not None)


def _release(fight: Fight, is_over: Callable[[Hold], bool]) -> None:
    accepted = [hold.fighter for hold in _all(fight) if is_over(hold) and hold.reason == "read_back"]
    for round_ in (fight.round, fight.next_round):
        round_.holds = [hold for hold in round_.holds if not is_over(hold)]
    questions.forget(fight, lambda doubt: doubt.reason == "read_back" and doubt.fighter in accepted)


def _is_timed(hold: Hold) -> bool:
    return hold.reason == "read_back" and hold.shown_in is not None


def _lapses_at(fight: Fight, hold: Hold) -> float:
    return hold.shown_at + fight.settings.read_back


def _all(fight: Fight) -> list[Hold]:
    return fight.round.holds + fight.next_round.holds
