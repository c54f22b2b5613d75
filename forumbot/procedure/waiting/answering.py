"""Silence means understood: a post that leaves its author mistaken about where the fight stands gets an answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from forumbot.model.events import Asked, DieCast, Flagged, Noted, Overridden, Planned, Settled, Voided
from forumbot.model.question import Doubt
from forumbot.procedure.declaring import intentions, questions, roll_call
from forumbot.procedure.rolling import results
from forumbot.procedure.update import Update
from forumbot.reading.moves import Declaration, Move, Story, WhoseTurn

_UNSPOKEN = (DieCast, Flagged, Overridden, Voided)


@dataclass(frozen=True, slots=True)
class Before:
    """What a post found."""

    prompt: tuple[str, int]
    questions: tuple[Doubt, ...]  # that were put to its author
    answerable: tuple[Doubt, ...]


def before(update: Update) -> Before:
    return Before((update.fight.key, update.fight.prompt), questions.of_author(update), questions.answerable(update))


def answer(update: Update, moves: Sequence[Move], was: Before, *, dice_follow: bool = False) -> None:
    """For a post that has been played. A new prompt is an answer in itself."""
    fight = update.fight
    if fight.status != "open":
        if fight.status == "paused" and update.takes_part:
            _say_it_is_paused(update, moves)
        return
    _acknowledge(update, was.answerable)
    if was.prompt != (fight.key, fight.prompt) or not update.takes_part:
        return
    clock = fight.clock
    clock.posted = tuple(dict.fromkeys([*clock.posted, *filter(None, [update.author.id])]))
    if Story() in moves:
        _ask_for_intentions(update)
        _say_if_too_soon(update)
    if _is_silent(update):
        _return_to(update, was.questions)
    if WhoseTurn() in moves and _is_silent(update):
        update.notice("still_waiting")
    is_awaited = any(name in update.voices() for name in fight.awaited) or (update.by_gm and fight.awaits_gm)
    if not dice_follow:
        say_if_stuck(update, was, is_insistent=is_awaited and bool(moves or update.heard))


def say_if_stuck(update: Update, was: Before, *, is_insistent: bool = False) -> None:
    """Everyone awaited has posted, and may think that they have played. Mere chatter is told so only once."""
    fight = update.fight
    if fight.status != "open" or was.prompt != (fight.key, fight.prompt) or not _has_everyone_posted(update):
        return
    if _is_silent(update) and (is_insistent or fight.clock.explained != fight.awaited):
        update.notice("still_waiting")
    fight.clock.explained = fight.awaited


def _say_it_is_paused(update: Update, moves: Sequence[Move]) -> None:
    """The story may go on during a pause, but an action line is meant for the bot."""
    if lost := [move.fighter for move in moves if isinstance(move, Declaration) and move.is_line]:
        update.decline("unread_in_pause", *lost)
    elif WhoseTurn() in moves:
        update.notice("is_paused")


def _has_everyone_posted(update: Update) -> bool:
    """Whether each person whom the fight waits for has posted since it began to."""
    fight, gms = update.fight, update.house.gms
    posted = set(fight.clock.posted)
    seats = [fight.seats[name] for name in fight.awaited]
    holders = [{one.id for one in (seat.account, seat.stand_in) if one} or set(gms) for seat in seats]
    return all(posted & ids for ids in ([set(gms)] if fight.awaits_gm else holders))


def _acknowledge(update: Update, asked: tuple[Doubt, ...]) -> None:
    """Says what an answer was taken to mean, unless the same reply shows it anyway."""
    fight, events = update.fight, [event for _, event in update.events]
    shown = {name for event in events if isinstance(event, Planned | Settled) for name in event.intentions}
    update.events[:] = [
        (key, event)
        for key, event in update.events
        if not (isinstance(event, Noted) and event.occasion == "taken" and event.fighter in shown)
    ]
    shown |= {event.fighter for event in events if isinstance(event, Noted)}
    shown |= {event.doubt.fighter or "" for event in events if isinstance(event, Asked)}
    for name, seat in fight.seats.items():
        is_answered = name in update.declared - shown and any(doubt.concerns(name) for doubt in asked)
        if is_answered and (intention := intentions.pending(update, name)):
            update.emit(Noted(name, intention, "taken", seat.is_secret))


def _ask_for_intentions(update: Update) -> None:
    """For a story that leaves some of its author's fighters with no intention."""
    fight, asked = update.fight, [event.doubt for _, event in update.events if isinstance(event, Asked)]
    awaited = roll_call.missing(update) if fight.wait and fight.wait.reason == "intentions" else ()
    unread = [name for name in awaited if name in update.voices() and not any(one.concerns(name) for one in asked)]
    if npcs := [name for name in unread if name not in update.characters()]:
        update.notice("npcs_awaited", *npcs)
    elif unread and not update.declared and not update.by_gm and _is_silent(update):
        questions.ask(update, questions.on_intention(fight, unread[0]) or Doubt("no_attempt", unread[0]))


def _say_if_too_soon(update: Update) -> None:
    """Turn by turn, a read-back looks like a turn that was played, and the next player answers it."""
    fight, own = update.fight, update.characters()
    is_read_back = fight.takes_turns and fight.wait is not None and fight.wait.reason == "read_back"
    if is_read_back and own and not update.declared and not set(own) & set(fight.awaited) and _is_silent(update):
        update.decline("not_your_turn", own[0])


def _return_to(update: Update, asked: tuple[Doubt, ...]) -> None:
    """The post may have been meant as an answer, so its author learns whether it was one."""
    for doubt in asked:
        if doubt.reason == "read_back":
            continue
        if doubt not in questions.of_author(update):
            update.notice("answer_taken", account=update.author.name)
        elif not update.heard or doubt.is_about_intention:
            is_about_die = doubt.fighter is not None and not doubt.is_about_intention
            questions.ask(update, doubt, results.shown_due(update, doubt.fighter or "") if is_about_die else None)


def _is_silent(update: Update) -> bool:
    return all(isinstance(event, _UNSPOKEN) for _, event in update.events)
