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


def mark_unshown(fight: Fight, reason: str | None = None) -> None:
    for hold in _all(fight):
        if reason in (None, hold.reason):
            hold.shown_in = None


def confirm(update: Update) -> None:
    """Posting after it has shown accepts it, unless the bot could not follow the post: that may have been a change."""
    is_refused = any(isinstance(event, Refused) for _, event in update.events)
    if not is_refused and not any(isinstance(item, Questioned) for item in update.heard):
        _release(update.fight, lambda hold: _may_accept(update, hold))


def open_to_author(update: Update) -> tuple[str, ...]:
    """The fighters whose read-back the post in hand would confirm."""
    read_backs = (hold for hold in _all(update.fight) if hold.reason == "read_back")
    return tuple(hold.fighter for hold in read_backs if _may_accept(update, hold))


def _may_accept(update: Update, hold: Hold) -> bool:
    is_entitled = update.by_gm or (hold.reason == "read_back" and hold.fighter in update.characters())
    return is_entitled and hold.shown_in is not None and hold.shown_in < (update.post or 0)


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
