"""An opposed roll, and what its winner gets."""

from rules.common import ESCAPING
from rules.ethificat.order import may_still_shoot
from rules.ethificat.sheet import (
    ATTRIBUTES,
    BLADES,
    FOILED,
    GAPS,
    HARMFUL,
    HARMLESS,
    MELEE,
    STRENGTH,
    dice_for,
    melee_skill,
    melee_weapon,
    wound,
)
from rules.scene import (
    ATTACK,
    MANOEUVRE,
    SHOOT,
    Fighter,
    Scene,
    as_number,
)
from rules.system import Outcome, modifier_terms
from rules.table import Check, Table, Term, nonzero, total


def resolve_melee(scene: Scene, one: Fighter, other: Fighter, table: Table) -> Outcome:
    first, second = table.roll_together(_melee_check(scene, one, other), _melee_check(scene, other, one))
    totals = {one.name: first.total, other.name: second.total}
    margin = abs(first.total - second.total)
    if not margin:
        return Outcome(None, totals)
    winner, loser, best = (one, other, first) if first.total > second.total else (other, one, second)
    intention = scene.intention(winner.name)
    is_target = intention.target == loser.name
    if intention.action == MANOEUVRE and is_target:
        if ESCAPING in intention.arguments:
            return Outcome(winner.name, totals)
        if table.choose("manoeuvre", winner.name, (HARMLESS, HARMFUL), HARMLESS, for_gm=True) == HARMLESS:
            return Outcome(winner.name, totals)
    elif intention.action != ATTACK or not (is_target or scene.options["wounds_any_attacker"]):
        return Outcome(winner.name, totals, foiled=True)
    cap = _damage_cap(scene, winner, best.check)
    if margin > cap:
        table.note("capped", winner.name, margin=margin, cap=cap)
    return Outcome(winner.name, totals, damage=wound(scene, loser, min(margin, cap)))


def foil_shot(scene: Scene, loser: Fighter, table: Table) -> None:
    """The winner of an exchange keeps the loser from reaching their own goal."""
    if scene.intention(loser.name).action == SHOOT and may_still_shoot(scene, loser) and not loser.out:
        loser.memory[FOILED] = True
        table.note("shot_foiled", loser.name)


def _damage_cap(scene: Scene, fighter: Fighter, check: Check) -> int:
    """Attribute, skill and weapon bonus: those rolled, if the GM asked for others than the usual ones."""
    attribute = next((term.key for term in check.terms if term.key in ATTRIBUTES), STRENGTH)
    rolled = {term.key for term in check.terms}
    skill = next((skill for skill, gap in GAPS.items() if gap in rolled), melee_skill(scene, fighter))
    bonus = melee_weapon(scene, fighter).number("bonus") if skill == BLADES else 0
    return max(fighter.attribute(attribute) + fighter.skill(skill) + bonus, 0)


def _melee_check(scene: Scene, fighter: Fighter, opponent: Fighter) -> Check:
    weapon, skill = melee_weapon(scene, fighter), melee_skill(scene, fighter)
    has_reach = weapon.number("reach") > melee_weapon(scene, opponent).number("reach")
    terms = nonzero(
        Term(fighter.skill(skill) - opponent.skill(melee_skill(scene, opponent)), GAPS[skill]),
        Term(weapon.number("bonus"), "weapon", weapon.name),
        Term(as_number(scene.options["reach_bonus"]) if has_reach else 0, "reach"),
        Term(_outnumbering(scene, fighter, opponent), "outnumbering"),
    )
    strength = Term(fighter.attribute(STRENGTH), STRENGTH)
    return Check(fighter.name, MELEE, dice_for(fighter, weapon, skill), (strength, *terms, *modifier_terms(fighter)))


def with_melee_skill(scene: Scene, fighter: Fighter, terms: list[Term], skill: str) -> list[Term]:
    """The same roll on the skill that the GM names. Bagarre leaves the weapon out."""
    usual = melee_skill(scene, fighter)
    if skill == usual:
        return terms
    lead = total([term for term in terms if term.key == GAPS[usual]]) + fighter.skill(skill) - fighter.skill(usual)
    return [Term(lead, GAPS[skill]), *(term for term in terms if term.key not in (GAPS[usual], "weapon", "reach"))]


def _outnumbering(scene: Scene, fighter: Fighter, opponent: Fighter) -> int:
    attacks = [
        (attacker.name, target.name)
        for attacker, target in scene.aimed(ATTACK, MANOEUVRE)
        if ESCAPING not in scene.intention(attacker.name).arguments
    ]
    allies = sum(target == opponent.name for _, target in attacks) - 1
    assailants = sum(target == fighter.name for _, target in attacks)
    return (allies if (fighter.name, opponent.name) in attacks else 0) - max(assailants - 1, 0)
