"""Rolls outside any exchange: free rolls, and the tests that the GM asks for."""

from contextlib import suppress
from dataclasses import replace

from forumbot.procedure.events import DieCast, Tested
from forumbot.procedure.ports import Draw
from forumbot.procedure.state import Source
from forumbot.procedure.turn import Turn, missing_trait_refused
from forumbot.reading.orders import Refusal
from rules.dice import Roll
from rules.errors import RuleError
from rules.system import Trial
from rules.table import Check, Rolled, Term, nonzero


def check_for(turn: Turn, name: str, trial: Trial) -> Check:
    """The check of a test or a free roll. `name` is empty for a member with no character."""
    if trial.dice:
        fighter = turn.scene.fighters.get(name)
        # A modifier beside traits is most likely their sum, already worked out.
        traits = trial.traits if not trial.dice.modifier else ()
        if traits and not fighter:
            raise Refusal("no_sheet_to_roll")
        terms = tuple(Term(fighter.skill(trait), trait) for trait in traits if fighter)
        terms += nonzero(Term(trial.dice.modifier + trial.bonus, ""))
        return Check(name, "free", trial.dice.bare, terms, trial.difficulty)
    if not trial.traits:
        raise Refusal("nothing_to_roll")
    if not name:
        raise Refusal("no_sheet_to_roll")
    with missing_trait_refused():
        return turn.system.check_for(turn.scene, turn.scene.fighters[name], trial)


def demanded(turn: Turn, name: str) -> Check | None:
    """The test that the GM asked for, unless an undo has since taken away a trait that it needs."""
    trial = turn.fight.seats[name].demand
    with suppress(Refusal, RuleError):
        return check_for(turn, name, trial) if trial else None
    return None


def roll(turn: Turn, check: Check, reason: str) -> None:
    _tell(turn, check, draw(turn, check), "bot", reason)


def answer(turn: Turn, check: Check, rolled: Roll, source: Source) -> None:
    """Closes the test that the GM asked for."""
    seat = turn.fight.seats[check.fighter]
    trial, seat.demand = seat.demand, None
    _tell(turn, check, rolled, source, trial.reason if trial else "")


def draw(turn: Turn, check: Check) -> Roll:
    fight = turn.fight
    roller = check.fighter or turn.author.name
    is_secret = _is_secret(turn, check) or turn.is_staff_topic
    draw = Draw(fight.key, fight.rolls + 1, turn.scene.round, roller, "secret" if is_secret else "free", turn.post)
    return turn.services.dealer.roll(check.formula, draw)


def _tell(turn: Turn, check: Check, roll: Roll, source: Source, reason: str) -> None:
    fight = turn.fight
    fight.rolls += 1
    is_secret = _is_secret(turn, check)
    seat = fight.seats.get(check.fighter)
    account = seat.account if seat and (source == "forum" or turn.post is None) else turn.author
    posts = () if turn.post is None else (turn.post,)
    cast = DieCast(fight.rolls, None, check.fighter, account, check.purpose, roll, source, turn.post, posts, reason)
    turn.emit(replace(cast, visibility="secret") if is_secret else cast)
    rolled = Rolled(check, roll)
    # Whether a bare formula must go over or under its difficulty is anyone's guess, so it gets no verdict.
    has_passed = None if check.purpose == "free" else turn.system.passes(turn.scene, rolled)
    roller = check.fighter or turn.author.name
    turn.emit(Tested(fight.rolls, roller, rolled, has_passed, turn.system.name, reason, is_secret))


def _is_secret(turn: Turn, check: Check) -> bool:
    return not turn.is_staff_topic and check.fighter in turn.fight.seats and turn.fight.seats[check.fighter].is_secret
