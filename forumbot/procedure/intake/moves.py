"""Gives each move of a post's prose to the stage that it is for."""

from collections.abc import Sequence
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.heard import HeardCommand, Questioned
from forumbot.model.question import Doubt
from forumbot.procedure.commands.table import COMMANDS
from forumbot.procedure.declaring import questions, readings
from forumbot.procedure.resolving import choices, first_aid, narrations
from forumbot.procedure.rolling import free_rolls, requests, results
from forumbot.procedure.update import Update
from forumbot.reading.moves import (
    Adjustment,
    Declaration,
    Description,
    Faulty,
    Move,
    Objection,
    Pick,
    RollReport,
    RollRequest,
    Story,
    Unread,
)
from rules.errors import RuleError

_FIRST = (Description, Declaration, Objection, Adjustment)  # a roll that is asked for with an intention is for that one


def take_moves(update: Update, moves: Sequence[Move]) -> None:
    moves = [move for move in moves if _counts(update, move)]
    if Story() in moves:
        narrations.take(update)
    for move in sorted(moves, key=lambda move: (*_FIRST, type(move)).index(type(move))):
        try:
            if isinstance(move, Faulty):
                raise move.refusal
            _take_move(update, move, is_story=Story() in moves)
        except (Refusal, RuleError) as error:
            update.heard.append(Questioned(error.key))
            update.refuse(error)


def _counts(update: Update, move: Move) -> bool:
    """Prose gives way to a command. The story of an opening post sets the scene: only its action lines declare."""
    is_open, is_opening = update.fight.status == "open", bool(update.finished)
    is_playing = is_open and not is_opening
    if isinstance(move, Declaration) and update.fight.status == "closed":
        return first_aid.is_given_by(update, move.intention)
    if isinstance(move, Declaration):
        return is_open and move.fighter not in update.declared and (move.is_line or not is_opening)
    if isinstance(move, Doubt):
        seat = update.fight.seats.get(move.fighter or "")
        is_about_a_test = not move.is_about_intention and seat is not None and seat.demand is not None
        return bool(update.voices()) and (is_playing or is_about_a_test)
    if isinstance(move, Description):
        return update.fight.is_running and (update.by_gm or move.fighter in update.characters())
    if isinstance(move, Story | Faulty | Adjustment | Objection | Unread):
        return is_playing and update.takes_part
    return True


def _take_move(update: Update, move: Move, *, is_story: bool) -> None:
    match move:
        case Description():
            readings.describe(update, move.fighter, move.words)
        case Declaration():
            readings.declare(update, move)
            if move.fighter in update.declared:
                update.fight.reopen()  # for first aid
        case Adjustment():
            readings.adjust(update, move)
        case Objection():
            readings.contest(update, move.fighter)
        case Doubt(is_about_intention=True):
            readings.doubt(update, move, is_story=is_story)
        case Doubt():
            questions.ask(update, move, results.shown_due(update, move.fighter) if move.fighter else None)
        case RollRequest():
            _request(update, move)
        case RollReport() if move.fighter in update.voices():
            results.report(update, move)
        case Pick() if not any(choices.looks_ahead(update, name) for name in update.characters()):
            choices.choose(update, (), move.option)
            update.heard.append(HeardCommand(COMMANDS["choice"].name))
        case Unread():
            update.heard.append(Questioned(move.reason))
            update.notice(move.reason, account=update.author.name)


def _request(update: Update, move: RollRequest) -> None:
    if move.trial.traits and move.trial.dice == update.system.usual_dice:
        # In `1d10 + Force`, the die says nothing that the rules do not.
        move = replace(move, trial=replace(move.trial, dice=None))
    if not move.roll_now:
        if update.by_gm and (update.fight.is_running or move.fighters):
            requests.demand(update, move.fighters, move.trial, of_everyone=move.everyone)
        return
    is_bare = not move.trial.dice and not move.trial.traits
    update.check_speaks_for(move.fighters)
    if update.fight.status == "idle" and move.trial.traits and not move.fighters:
        return  # with no saved sheet, it may be meant for a person
    if not is_bare or (
        move.fighters and (update.fight.status == "open" or free_rolls.demanded(update, move.fighters[0]))
    ):
        declared = [name for name in update.characters() if is_bare and name in update.declared]
        requests.request(update, tuple(dict.fromkeys([*move.fighters, *declared])), move.trial)
