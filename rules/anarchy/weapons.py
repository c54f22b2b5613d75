"""Weapons: which one is used, its damage code, and whether it must be reloaded."""

import re
from dataclasses import dataclass

from rules.anarchy.sheet import CLOSE_COMBAT, STRENGTH, WEAPON_SKILLS, half
from rules.errors import RuleError
from rules.scene import MANOEUVRE, SHOOT, Fighter, Intention, Scene, Weapon
from rules.text import fold

BURST, RELOAD = "burst", "reload"
EMPTY = "empty"  # the condition that a Défaillance leaves
UNARMED_DAMAGE = {"half_strength": "FOR/2 E", "strength": "FOR E"}

_EMPTY_WEAPON = "empty_weapon"
_DAMAGE_CODE = re.compile(
    r"""(?: (?P<strength>force|for|strength|str) (?P<halved>/2)? (?P<bonus>[+-][0-9]{1,3})?
          | (?P<flat>[0-9]{1,3}) )
        (?: (?P<stun>e|s|etourdissants?|stun) | p | physiques? | physical )?""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class DamageValue:
    amount: int
    is_stun: bool


def check_weapon(weapon: Weapon) -> None:
    if "skill" not in weapon.properties:
        raise RuleError("weapon_needs_skill", weapon=weapon.name)
    _read_code(weapon)


def damage_value(fighter: Fighter, weapon: Weapon) -> DamageValue:
    code = _read_code(weapon)
    if code["flat"]:
        return DamageValue(int(code["flat"]), bool(code["stun"]))
    strength = fighter.attribute(STRENGTH)
    amount = (half(strength) if code["halved"] else strength) + int(code["bonus"] or 0)
    return DamageValue(max(amount, 0), bool(code["stun"]))


def skill_of(weapon: Weapon) -> str:
    return WEAPON_SKILLS[str(weapon.properties["skill"])]


def is_ranged(weapon: Weapon) -> bool:
    return skill_of(weapon) != CLOSE_COMBAT


def is_automatic(weapon: Weapon) -> bool:
    return bool(weapon.properties.get("automatic"))


def is_burst(intention: Intention) -> bool:
    """A burst at a single target is only a shot."""
    return intention.action == BURST and len(intention.targets) > 1


def weapon_for(scene: Scene, fighter: Fighter, intention: Intention) -> Weapon:
    """The weapon named, else the first that suits the action, else bare hands."""
    named = [weapon for weapon in fighter.weapons if weapon.name == intention.weapon]
    held = named or list(fighter.weapons)
    if is_burst(intention):
        held = [weapon for weapon in held if is_automatic(weapon)]
    elif intention.action in (SHOOT, BURST):
        held = [weapon for weapon in held if is_ranged(weapon)]
    elif intention.action == MANOEUVRE:
        held = [weapon for weapon in held if named or not is_ranged(weapon)]
    if held and (named or intention.action in (SHOOT, BURST) or not intention.arguments.get("unarmed")):
        return held[0]
    return Weapon("", {"skill": "close", "damage": UNARMED_DAMAGE[str(scene.options["unarmed_damage"])]})


def must_reload(fighter: Fighter, weapon: Weapon) -> bool:
    """A condition that the GM sets by hand names no weapon, so it holds for any that shoots."""
    is_the_one = fighter.memory.get(_EMPTY_WEAPON, weapon.name) == weapon.name
    return EMPTY in fighter.effects and is_ranged(weapon) and is_the_one


def run_dry(fighter: Fighter, weapon: Weapon) -> None:
    fighter.effects[EMPTY] = None
    fighter.memory[_EMPTY_WEAPON] = weapon.name


def reload(fighter: Fighter) -> None:
    fighter.effects.pop(EMPTY, None)
    fighter.memory.pop(_EMPTY_WEAPON, None)


def _read_code(weapon: Weapon) -> re.Match[str]:
    code = _DAMAGE_CODE.fullmatch(re.sub(r"[\s()]", "", fold(str(weapon.properties.get("damage", "")))))
    if not code:
        raise RuleError("weapon_needs_damage", weapon=weapon.name)
    return code
