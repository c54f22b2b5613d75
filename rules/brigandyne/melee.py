"""An exchange in contact: one d100 for both fighters."""

from dataclasses import replace

from rules.brigandyne import blows, percentile, targets, turns, weapons, wounds
from rules.brigandyne.actions import ASSAULTS, CHARGE, DEFENSIVE, NEED_FREE_HANDS
from rules.brigandyne.engagement import engaged_with, enter_guard, release
from rules.brigandyne.percentile import Result
from rules.brigandyne.sheet import FOR, MOU, MOUNT_STRENGTH, PRONE, has, is_mounted, tens
from rules.brigandyne.stance import Stance, take_stance
from rules.dice import parse
from rules.scene import ATTACK, HEALTH, Fighter, Pairing, Scene
from rules.system import Outcome
from rules.table import Check, Table, Term, nonzero

D10 = parse("1d10")
SURE_HIT, COLLAPSE, OPPOSED = BACKSTABS = ("sure_hit", "collapse", "opposed")


def resolve(scene: Scene, pairing: Pairing, table: Table) -> Outcome:
    one, other = (scene.fighters[name] for name in pairing.fighters)
    run_ups = _run_up(scene, table, one, other), _run_up(scene, table, other, one)
    turns.begin(scene, pairing)
    first, second = take_stance(scene, one, other, run_ups[0]), take_stance(scene, other, one, run_ups[1])
    for stance, opponent in ((first, other), (second, one)):
        if stance.intention.action in NEED_FREE_HANDS and turns.foe_of(scene, stance.fighter) == opponent.name:
            table.note("action_lost", stance.fighter.name)
        meant = stance.intention.target if stance.intention.action in ASSAULTS else None
        if meant not in (None, opponent.name) and turns.foe_of(scene, stance.fighter) == opponent.name:
            table.note("kept_busy", stance.fighter.name, other=opponent.name)
    if backstab := _backstab(scene, table, first, second):
        return backstab

    first_rolls = one.is_player if one.is_player != other.is_player else scene.options["roller"] == "first"
    roller, opposer = (first, second) if first_rolls else (second, first)
    rolled = table.roll(percentile.check(roller.fighter, turns.MELEE, targets.opposed(scene, roller, opposer)))
    result = percentile.read(rolled)
    percentile.announce(table, result)
    winner, loser = (roller, opposer) if result.succeeded else (opposer, roller)

    if pairing.kind == turns.MELEE:
        damage = _press(scene, table, winner, loser, result)
    else:
        leaver = one if pairing.kind == turns.BREAK_OFF else other
        damage = _break_off(scene, table, winner, loser, result, leaver)
    name = roller.fighter.name
    return Outcome(
        winner.fighter.name, {name: rolled.total}, {name: rolled.check.needed or 0}, damage or {}, foiled=damage is None
    )


def _press(scene: Scene, table: Table, winner: Stance, loser: Stance, result: Result) -> dict[str, int] | None:
    if targets.has_shorter_weapon(winner, loser):
        had_reach = targets.has_reach(scene, winner, loser), targets.has_reach(scene, loser, winner)
        enter_guard(winner.fighter, loser.fighter)
        if had_reach != (targets.has_reach(scene, winner, loser), targets.has_reach(scene, loser, winner)):
            table.note("inside_guard", winner.fighter.name, other=loser.fighter.name)
    return _strike(scene, table, winner, loser, result, may_double=True)


def _break_off(
    scene: Scene, table: Table, winner: Stance, loser: Stance, result: Result, leaver: Fighter
) -> dict[str, int] | None:
    """A minor failure costs a wound on the way out; a worse one costs the way out too."""
    has_won = winner.fighter is leaver
    opponent = loser.fighter if has_won else winner.fighter
    damage = {} if has_won else _strike(scene, table, winner, loser, result, may_double=False)
    if opponent not in engaged_with(scene, leaver):  # the blow felled the leaver, or parted them
        return damage
    if has_won or result.degree == "minor":
        release(leaver, opponent)
        table.note("break_away", leaver.name, other=opponent.name)
    else:
        table.note("held", leaver.name)
    return damage


def _strike(
    scene: Scene, table: Table, winner: Stance, loser: Stance, result: Result, *, may_double: bool
) -> dict[str, int] | None:
    if not _may_strike(scene, winner, loser):
        if winner.tactic != DEFENSIVE:
            table.note("only_parries", winner.fighter.name)
        return None
    winner.fighter.memory[turns.HAS_STRUCK] = True
    return blows.strike(scene, table, winner, loser, result, may_double=may_double)


def _may_strike(scene: Scene, winner: Stance, loser: Stance) -> bool:
    """If not, the loser was making an opportunity attack, and risked nothing."""
    fighter = winner.fighter
    foe = turns.foe_of(scene, fighter)
    if foe is None or loser.ambushes:
        return False
    if has(fighter, "swarm"):
        return True
    if scene.options["wounds_only_target"]:
        return foe == loser.fighter.name
    return turns.HAS_STRUCK not in fighter.memory


def _run_up(scene: Scene, table: Table, fighter: Fighter, opponent: Fighter) -> tuple[Term, ...]:
    """Plays the test of a charge, if there is one, and gives the damage that it adds."""
    intention = turns.intention_of(scene, fighter)
    if intention.action != CHARGE or intention.target != opponent.name:
        return ()
    if engaged_with(scene, fighter) or PRONE in fighter.effects:
        table.note("no_run_up", fighter.name)
        return ()
    if intention.arguments.get("no_test"):
        return ()
    basis = (Term(fighter.attribute(MOU), MOU), *nonzero(Term(intention.number("difficulty"), "terrain")))
    result = percentile.read(table.roll(percentile.check(fighter, CHARGE, basis, automatic=True)))
    if not result.succeeded:
        if result.degree == "critical":
            blows.knock_down(table, fighter)
        return ()
    return (Term(2 if result.degree == "critical" else 1, CHARGE), *_mount_strength(table, fighter))


def _mount_strength(table: Table, rider: Fighter) -> tuple[Term, ...]:
    """What it adds to use the mount's *FOR* instead of the rider's."""
    weapon = next(iter(weapons.for_melee(rider)), None)
    if not is_mounted(rider) or (weapon and not weapons.read_damage(weapon)[0]):
        return ()
    if MOUNT_STRENGTH not in rider.traits:
        table.note("mount_unknown", rider.name)
        return ()
    return (Term(tens(rider, MOUNT_STRENGTH) - tens(rider, FOR), "mount"),)


def _backstab(scene: Scene, table: Table, attacker: Stance, victim: Stance) -> Outcome | None:
    """A player character who takes an extra from behind, by surprise, needs no test."""
    fighter, target, intention = attacker.fighter, victim.fighter, attacker.intention
    means_to_wound = intention.action in (ATTACK, CHARGE) and attacker.tactic != DEFENSIVE
    is_extra = not target.is_player and not has(target, "lead")
    if not (intention.arguments.get("from_behind") and attacker.ambushes and means_to_wound):
        return None
    if not (fighter.is_player and is_extra):
        return None
    ruling = table.choose("backstab", target.name, BACKSTABS, SURE_HIT, for_gm=True)
    if ruling == OPPOSED:
        return None
    outcome = Outcome(fighter.name, damage={target.name: target.left()})
    if ruling == COLLAPSE:
        target.adjust(HEALTH, -target.left())
        wounds.defeat(scene, table, target)
        return outcome
    units = Term(table.roll(Check(fighter.name, "units", D10, automatic=True)).total, "units")
    return replace(outcome, damage=blows.wound(scene, table, attacker, victim, [units]))
