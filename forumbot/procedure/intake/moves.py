"""Gives each move of a post's prose to the stage that it is for."""

from collections.abc import Sequence
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.heard import HeardCommand, Questioned
from forumbot.model.question import Doubt
from forumbot.procedure.characters import between_fights
from forumbot.procedure.commands.table import COMMANDS
from forumbot.procedure.declaring import intentions
from forumbot.procedure.resolving import choices, narrations
from forumbot.procedure.rolling import free_rolls, requests, results
from forumbot.procedure.update import Update
from forumbot.reading.moves import Declaration, Move, Pick, RollReport, RollRequest, Story
from rules.errors import RuleError
from rules.scene import Intention


def take_moves(update: Update, moves: Sequence[Move]) -> None:
    is_playing = update.fight.status == "open" and not update.finished
    moves = [move for move in moves if not (isinstance(move, Declaration) and move.fighter in update.declared)]
    if is_playing and Story() in moves:
        _narrate(update, moves)
    # Intentions first, since a roll that is asked for with one is for that one.
    for move in sorted(moves, key=lambda move: not isinstance(move, Declaration)):
        if isinstance(move, Declaration | Doubt) and not is_playing and not _is_about_a_test(update, move):
            continue
        try:
            _take_move(update, move)
        except (Refusal, RuleError) as error:
            update.heard.append(Questioned(error.key))
            update.refuse(error)
    if is_playing and list(moves) == [Story()] and update.by_gm and not update.declared and not update.memo.narrated:
        intentions.nudge_gm(update)


def _is_about_a_test(update: Update, move: Declaration | Doubt) -> bool:
    seat = update.fight.seats.get(move.fighter or "")
    return isinstance(move, Doubt) and move.draft is None and seat is not None and seat.demand is not None


def _take_move(update: Update, move: Move) -> None:
    if isinstance(move, Declaration):
        _declare(update, move)
    elif isinstance(move, RollRequest):
        _request(update, move)
    elif isinstance(move, RollReport) and move.fighter in update.voices():
        results.report(update, move)
    elif isinstance(move, Pick) and not any(choices.looks_ahead(update, name) for name in update.characters()):
        choices.choose(update, (), move.option)
        update.heard.append(HeardCommand(COMMANDS["choice"].name))
    elif isinstance(move, Doubt):
        _doubt(update, move)


def _narrate(update: Update, moves: Sequence[Move]) -> None:
    narrations.take(update)
    awaited = [name for name in update.characters() if name in intentions.missing(update)]
    if (
        update.memo.narrated
        and update.fight.is_fast
        and awaited
        and not any(isinstance(move, Declaration | Doubt) for move in moves)
    ):
        update.ask(Doubt("no_attempt", awaited[0]))


def _declare(update: Update, move: Declaration) -> None:
    """Prose gives way to a command in the same post. It changes an intention after step 1 only if it names a target."""
    name, fight = move.fighter, update.fight
    if name not in update.voices() or update.scene.fighters[name].out:
        return
    is_narrating = name in update.memo.narrated
    is_awaited = name in intentions.missing(update)
    if not move.intention.targets and fight.round.has_begun and not (is_awaited or is_narrating):
        return
    if intentions.is_frozen(update, name):
        if move.intention.targets != update.scene.intention(name).targets and not fight.has_played(name):
            update.decline("intention_locked", name)
        return
    intention = move.intention
    if (earlier := update.scene.intentions.get(name)) and not is_narrating and not intentions.is_done(update, name):
        intention = _over(update, name, intention, earlier)
    try:
        intentions.accept(update, name, intentions.complete(update, name, intention), reads_back=is_narrating)
    except intentions.Unclear as unclear:
        if not intentions.is_done(update, name):
            update.ask(unclear.doubt)


def _over(update: Update, name: str, intention: Intention, earlier: Intention) -> Intention:
    """Telling the same attempt again, as people do when they roll, loses nothing of what was first said."""
    if not intention.targets and update.system.action(intention.action).target == "opponent":
        intention = replace(intention, targets=earlier.targets)
    is_rewritten = update.fight.round.sources.get(name) == update.post
    if is_rewritten or (intention.action, intention.targets) != (earlier.action, earlier.targets):
        return intention
    goal, weapon = intention.goal or earlier.goal, intention.weapon or earlier.weapon
    return replace(intention, goal=goal, weapon=weapon, arguments=earlier.arguments | intention.arguments)


def _request(update: Update, move: RollRequest) -> None:
    if move.trial.traits and move.trial.dice == update.system.usual_dice:
        # In `1d10 + Force`, the die says nothing that the rules do not.
        move = replace(move, trial=replace(move.trial, dice=None))
    if not move.roll_now:
        if update.by_gm and update.fight.status != "idle":
            requests.demand(update, move.fighters, move.trial, of_everyone=move.everyone)
        return
    is_bare = not move.trial.dice and not move.trial.traits
    update.check_speaks_for(move.fighters)
    if update.fight.status == "idle" and move.trial.traits:
        between_fights.roll(update, move.trial)
    elif not is_bare or (
        move.fighters and (update.fight.status == "open" or free_rolls.demanded(update, move.fighters[0]))
    ):
        declared = [name for name in update.characters() if is_bare and name in update.declared]
        requests.request(update, tuple(dict.fromkeys([*move.fighters, *declared])), move.trial)


def _doubt(update: Update, doubt: Doubt) -> None:
    name = doubt.fighter
    is_about_intention = doubt.reason in ("which_target", "no_attempt")
    if not update.voices() or (is_about_intention and name in update.declared):
        return
    if doubt.reason == "no_attempt" and not set(update.characters()) & set(intentions.missing(update)):
        return
    if is_about_intention and name and (intentions.is_frozen(update, name) or intentions.is_done(update, name)):
        return
    update.ask(doubt, results.shown_due(update, name) if name and not is_about_intention else None)
