"""Rolls outside any exchange: free rolls, and the tests that the GM asks for."""

from contextlib import suppress
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.events import DieCast, Tested
from forumbot.model.fight import Source
from forumbot.procedure.characters import sheets
from forumbot.procedure.update import Update, missing_trait_refused
from forumbot.reading.commands.rolls import read_trial
from rules import play
from rules.dice import DiceError, Roll, with_edge
from rules.errors import RuleError
from rules.system import Trial
from rules.table import Check, Rolled, Term, nonzero, total


def for_sheet(update: Update, name: str, trial: Trial) -> Trial:
    """With this character's scores in its formulas. `name` is empty for a member with no character."""
    if trial.mistyped:
        trial = read_trial(trial.mistyped, update.context())  # refuses it, as `!jet` would
    fighter = update.scene.fighters.get(name)
    gauges = sheets.gauges_of(update.system)

    def value_of(trait: str) -> int:
        if fighter is None:
            raise Refusal("no_sheet_to_roll")
        return (
            fighter.left(gauges[trait])
            if gauges.get(trait) in fighter.gauges
            else update.system.score(update.scene, fighter, trait)
        )

    try:
        first, *rest = (one.with_values(value_of) for one in trial.each)
    except DiceError as error:
        if fighter and _is_secret(update, name):
            raise Refusal("withheld") from error
        raise
    return replace(first, then=tuple(rest))


def check_for(update: Update, name: str, trial: Trial) -> Check:
    """The check of a test or a free roll, from a trial that has been through `for_sheet`."""
    if trial.dice:
        fighter = update.scene.fighters.get(name)
        # A modifier beside traits is most likely their sum, already worked out.
        traits = trial.traits if not trial.dice.modifier else ()
        if traits and not fighter:
            raise Refusal("no_sheet_to_roll")
        terms = (
            *trial.terms,
            *(Term(update.system.score(update.scene, fighter, trait), trait) for trait in traits if fighter),
        )
        terms += nonzero(Term(trial.dice.modifier - total(trial.terms) + trial.bonus, ""))
        return Check(name, "free", trial.dice.bare, terms, trial.difficulty, roll_under=trial.aim == "under")
    if not trial.traits:
        raise Refusal("nothing_to_roll")
    if not name:
        raise Refusal("no_sheet_to_roll")
    with missing_trait_refused():
        return with_advantage(play.check_for(update.system, update.scene, update.scene.fighters[name], trial), trial)


def with_advantage(check: Check, trial: Trial) -> Check:
    if not trial.edge:
        return check
    return replace(check, dice=with_edge(check.dice, keeps_lowest=(trial.edge < 0) != check.roll_under))


def demanded(update: Update, name: str) -> Check | None:
    """The test that the GM asked for, unless an undo has since taken away a trait that it needs."""
    trial = update.fight.seats[name].demand
    with suppress(Refusal, RuleError):
        return check_for(update, name, trial) if trial else None
    return None


def roll(update: Update, check: Check, trial: Trial) -> Roll:
    return tell(update, check, draw(update, check), "bot", trial).rolled.roll


def answer(update: Update, name: str, trial: Trial, rolled: Roll | None, source: Source) -> Tested | None:
    """Closes the test that the GM asked for. The bot makes any rolls that were to follow it, as it does for damage."""
    try:
        check, *following = (check_for(update, name, one) for one in trial.each)
    except (Refusal, RuleError) as error:  # the sheet has changed since
        update.refuse(error)
        return None
    if rolled and rolled.dice.bare != check.dice:
        check = replace(check, dice=rolled.dice.bare)
    told = tell(
        update, check, rolled.with_modifier(check.formula.modifier) if rolled else draw(update, check), source, trial
    )
    for later, one in zip(following, trial.then, strict=True):
        roll(update, later, one)
    return told


def draw(update: Update, check: Check) -> Roll:
    # In a staff topic the thread itself is the secret, so only the dice of a fight's secret NPC stay sealed there.
    seat = update.fight.seats.get(check.fighter)
    is_secret = bool(seat and seat.is_secret and not (update.is_staff_topic and update.fight.status == "idle"))
    return update.draw(
        check.formula, check.fighter or update.author.name, "secret" if is_secret else "free", update.post
    )


def tell(update: Update, check: Check, roll: Roll, source: Source, trial: Trial) -> Tested:
    fight, reason = update.fight, trial.reason
    fight.rolls += 1
    is_secret = _is_secret(update, check.fighter)
    seat = fight.seats.get(check.fighter)
    account = seat.account if seat and (source == "forum" or update.post is None) else update.author
    posts = () if update.post is None else (update.post,)
    cast = DieCast(fight.rolls, None, check.fighter, account, check.purpose, roll, source, update.post, posts, reason)
    update.emit(replace(cast, visibility="secret") if is_secret else cast)
    rolled = Rolled(check, roll)
    has_passed = update.system.passes(update.scene, rolled) if check.purpose == "test" else trial.is_met_by(roll.total)
    roller = check.fighter or update.author.name
    told = Tested(fight.rolls, roller, rolled, has_passed, update.system.name, reason, is_secret)
    update.emit(told)
    return told


def _is_secret(update: Update, name: str) -> bool:
    return not update.is_staff_topic and name in update.fight.seats and update.fight.seats[name].is_secret
