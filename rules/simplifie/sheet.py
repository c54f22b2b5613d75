"""Scores as wounds and conditions leave them, and weapons."""

from rules.dice import Dice
from rules.scene import HEALTH, SHOOT, Fighter, Intention, Scene, Weapon, as_number
from rules.table import Check, Rolled, Table, Term, nonzero, total

APTITUDE, SKILL, CONSTITUTION, PERCEPTION = "Aptitude Physique", "Habileté", "Constitution", "Perception"

PRONE, OFF_BALANCE, BROKEN_LIMB, BLEEDING = "prone", "off_balance", "broken_limb", "bleeding"
HELD, DISARMED, JAMMED = "held", "disarmed", "jammed"
PENALISING = (PRONE, OFF_BALANCE, BROKEN_LIMB)

BLADE, FIREARM, OBJECT = "blade", "firearm", "object"
DAMAGE = {BLADE: 5, FIREARM: 10, OBJECT: 3}
BARE_DAMAGE, PERFECT_DAMAGE = 3, 3


def constitution_lost(fighter: Fighter) -> int:
    return fighter.gauges[HEALTH].maximum - fighter.left() if HEALTH in fighter.gauges else 0


def aptitude(scene: Scene, fighter: Fighter, lost: int) -> tuple[Term, ...]:
    """Aptitude Physique once that much Constitution is lost."""
    full = fighter.attribute(APTITUDE)
    most = max(full - as_number(scene.options["minimum_aptitude"]), 0)
    fall = min(lost * as_number(scene.options["aptitude_loss"]), most)
    return Term(full, APTITUDE), *nonzero(Term(-fall, "wounds"))


def trait_check(scene: Scene, fighter: Fighter, trait: str, purpose: str, modifiers: tuple[Term, ...]) -> Check:
    if trait == APTITUDE:
        score = aptitude(scene, fighter, constitution_lost(fighter))
    else:
        lost = constitution_lost(fighter) if trait == CONSTITUTION else 0
        score = Term(fighter.attribute(trait), trait), *nonzero(Term(-lost, "wounds"))
    basis = (*score, *nonzero(*modifiers))
    die = Dice.of(1, as_number(scene.options["die_sides"]))
    return Check(fighter.name, purpose, die, needed=total(basis), roll_under=True, basis=basis)


def penalties(scene: Scene, fighter: Fighter) -> tuple[Term, ...]:
    return tuple(Term(-as_number(scene.options[f"{key}_penalty"]), key) for key in PENALISING if key in fighter.effects)


def is_perfect(scene: Scene, rolled: Rolled) -> bool:
    return rolled.natural <= as_number(scene.options["critical_range"])


def is_fumble(scene: Scene, rolled: Rolled) -> bool:
    return rolled.natural > as_number(scene.options["die_sides"]) - as_number(scene.options["critical_range"])


def succeeds(scene: Scene, rolled: Rolled) -> bool:
    return is_perfect(scene, rolled) or (not is_fumble(scene, rolled) and rolled.total <= (rolled.check.needed or 0))


def is_firearm(weapon: Weapon) -> bool:
    return weapon.properties.get("class") == FIREARM


def usable_weapons(fighter: Fighter) -> list[Weapon]:
    if DISARMED in fighter.effects:
        return []
    return [weapon for weapon in fighter.weapons if not (JAMMED in fighter.effects and is_firearm(weapon))]


def is_weaponless(intention: Intention) -> bool:
    """A stone, a chair or a gun's butt does no more than a fist."""
    return bool(intention.arguments.get("bare_hands") or intention.arguments.get("improvised"))


def weapon_for(fighter: Fighter, intention: Intention, action: str) -> Weapon | None:
    """Drawing a weapon is part of the action, so a fighter who names none takes the first that suits."""
    weapons = [] if is_weaponless(intention) else usable_weapons(fighter)
    if action == SHOOT:
        weapons.sort(key=lambda weapon: (weapon.name != intention.weapon, not is_firearm(weapon)))
    else:
        weapons = [weapon for weapon in weapons if not is_firearm(weapon)]
    return weapons[0] if weapons else None


def damage_of(weapon: Weapon | None, action: str) -> Term:
    if weapon is None:
        return Term(BARE_DAMAGE, "thrown_object" if action == SHOOT else "bare_hands")
    return Term(DAMAGE[str(weapon.properties["class"])], "weapon", weapon.name)


def wound(scene: Scene, fighter: Fighter, amount: int, table: Table) -> dict[str, int]:
    before = total(aptitude(scene, fighter, constitution_lost(fighter)))
    fighter.adjust(HEALTH, -amount)
    fighter.out = fighter.out or (fighter.left() == 0 and bool(scene.options["out_at_zero"]))
    after = total(aptitude(scene, fighter, constitution_lost(fighter)))
    if after < before and not fighter.out:
        table.note("weakened", fighter.name, aptitude=after)
    return {fighter.name: amount}
