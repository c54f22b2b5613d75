"""The names on a dK sheet, and what its weapons are worth."""

from rules.dice import Dice, DiceError, parse
from rules.errors import RuleError
from rules.scene import Weapon

INITIATIVE, ATTACK_SCORE, DEFENCE_SCORE = "Initiative", "Attaque", "Défense"
STRENGTH, DEXTERITY, PROTECTION = "Force", "Dextérité", "Protection"
HEALTH_TRAIT, ENERGY_TRAIT, DK_TRAIT = "PV", "PE", "dK"
ATTRIBUTES = (ATTACK_SCORE, DEFENCE_SCORE, STRENGTH, DEXTERITY)

ENERGY, POOL = "energy", "dk"  # gauges

D20, D6 = Dice.of(1, 20), Dice.of(1, 6)
CLASS_DICE = {"amateur": 1, "intermediate": 2, "heavy": 3}


def weapon_damage(weapon: Weapon) -> Dice:
    """Its own formula if it has one, else that of its class."""
    if "damage" in weapon.properties:
        try:
            return parse(str(weapon.properties["damage"]), default_sides=6)
        except DiceError as error:
            raise RuleError("weapon_damage", weapon=weapon.name) from error
    if "class" not in weapon.properties:
        raise RuleError("weapon_damage", weapon=weapon.name)
    return Dice.of(CLASS_DICE[str(weapon.properties["class"])], 6)


def is_ranged(weapon: Weapon) -> bool:
    return bool(weapon.properties.get("ranged"))
