"""What a fighter does out of contact: shots, first aid, a killing stroke, flight."""

from rules.brigandyne import blows, percentile, targets, turns, weapons, wounds
from rules.brigandyne.actions import FINISH, RECOVERIES, SHOTS
from rules.brigandyne.engagement import release_all
from rules.brigandyne.sheet import BLEEDING, DEAD, HAB, REVIVED, TIR, size
from rules.brigandyne.stance import ambushes
from rules.scene import FLED, FLEE, HEAL, HEALTH, Fighter, Pairing, Scene, as_texts
from rules.system import Outcome
from rules.table import Table, Term


def resolve(scene: Scene, pairing: Pairing, table: Table) -> Outcome | None:
    actor, target = scene.fighters[pairing.fighters[0]], scene.fighters[pairing.fighters[-1]]
    turns.begin(scene, pairing)
    if pairing.kind in SHOTS:
        return _shoot(scene, table, actor, target)
    if pairing.kind == HEAL:
        _give_first_aid(scene, table, actor, target)
    elif pairing.kind == FINISH:
        _finish_off(scene, table, target)
    elif pairing.kind in RECOVERIES:
        blows.recover(table, actor, pairing.kind)
    elif pairing.kind == FLEE:
        release_all(scene, actor)
        actor.depart(FLED)
    return None


def is_beyond_reach(fighter: Fighter) -> bool:
    return DEAD in fighter.effects or FLED in (fighter.departure, *fighter.effects)


def _shoot(scene: Scene, table: Table, shooter: Fighter, target: Fighter) -> Outcome | None:
    weapon = weapons.for_shot(shooter, scene.intention(shooter.name))
    if weapon is None:
        table.note("cannot_shoot", shooter.name)
        return None
    by_surprise = ambushes(shooter, target)
    advantages = (Term(int(by_surprise), "surprise"), Term(-(size(shooter) - size(target) >= 2), "small_target"))
    basis = (*targets.simple(scene, shooter, TIR, advantages), *targets.weapon_bonuses(shooter, weapon))
    rolled = table.roll(percentile.check(shooter, "shot", basis))
    result = percentile.read(rolled)
    percentile.announce(table, result)
    if not weapons.is_ranged(weapon):
        shooter.memory[weapons.DROPPED] = (*as_texts(shooter.memory.get(weapons.DROPPED)), weapon.name)
        table.note("thrown", shooter.name, weapon=weapon.name)
    totals, needed = {shooter.name: rolled.total}, {shooter.name: rolled.check.needed or 0}
    if not result.succeeded:
        table.note("missed", shooter.name)
        return Outcome(None, totals, needed)
    terms = [Term(result.units, "units")]
    if result.degree == "critical" and scene.options["critical_explodes"]:
        terms.append(percentile.explosion(table, result))
    terms += (
        weapons.damage_term(shooter, weapon),
        *wounds.circumstances(shooter, ambushes=by_surprise),
        *wounds.armour(target, weapon),
    )
    return Outcome(shooter.name, totals, needed, wounds.inflict(scene, table, shooter, target, terms))


def _give_first_aid(scene: Scene, table: Table, healer: Fighter, patient: Fighter) -> None:
    is_down = patient.left() == 0
    if is_beyond_reach(patient) or not (is_down or BLEEDING in patient.effects):
        table.note("nothing_to_treat", patient.name)
        return
    rolled = table.roll(percentile.check(healer, "first_aid", targets.simple(scene, healer, HAB)))
    healer.modifiers = ()
    if not percentile.read(rolled).succeeded:
        table.note("aid_failed", patient.name)
    elif is_down:
        patient.adjust(HEALTH, 1)
        wounds.seal_fate(scene, patient, REVIVED)
        table.note("revived", patient.name)
    else:
        del patient.effects[BLEEDING]
        table.note("staunched", patient.name)


def _finish_off(scene: Scene, table: Table, victim: Fighter) -> None:
    if is_beyond_reach(victim):
        table.note("too_late", victim.name)
        return
    victim.adjust(HEALTH, -victim.left())
    wounds.seal_fate(scene, victim, DEAD)
    table.note("finished", victim.name)
