"""Which weapon a fighter can use, and what it is worth."""

import re

from rules.brigandyne.actions import THROW
from rules.brigandyne.sheet import DISARMED, FOR, PRONE, mentions, specialities, tens
from rules.errors import RuleError
from rules.scene import Fighter, Intention, Weapon, as_texts
from rules.table import Term
from rules.text import fold

REACHES = ("a", "b", "c", "d", "e", "f")  # longest first
SHORT_REACHES = ("d", "e", "f")
RANGES = ("short", "medium", "long")
DROPPED = "dropped"  # in a fighter's memory: the names of the weapons thrown

# The rulebook singles these out by name. A property gives any other weapon the same rule.
NEED_FOOTING = ("fléau", "arc long", "flail", "longbow", "long bow")
SHORT_SWORDS = ("épée courte", "short sword", "shortsword")
SPEARS = ("lance", "javelot", "spear", "javelin")
TWO_WEAPONS = ("deux armes", "2 armes", "two weapons")

_DAMAGE = re.compile(r"(?P<strength>force|for|strength|str)(?P<bonus>[+-][0-9]{1,3})?|\+?(?P<flat>[0-9]{1,3})")


def read_damage(weapon: Weapon) -> tuple[bool, int]:
    """Whether *FOR* counts, and the figure that is added to it."""
    typed = str(weapon.properties.get("damage", FOR))
    found = _DAMAGE.fullmatch(re.sub(r"[\s*]", "", fold(typed)))
    if not found:
        raise RuleError("weapon_damage", weapon=weapon.name, damage=typed)
    return bool(found["strength"]), int(found["bonus"] or found["flat"] or 0)


def damage_term(fighter: Fighter, weapon: Weapon) -> Term:
    uses_strength, figure = read_damage(weapon)
    return Term(figure + (tens(fighter, FOR) if uses_strength else 0), "weapon", weapon.name)


def is_ranged(weapon: Weapon) -> bool:
    return bool(weapon.properties.get("ranged"))


def usable(fighter: Fighter) -> list[Weapon]:
    if DISARMED in fighter.effects:
        return []
    thrown = as_texts(fighter.memory.get(DROPPED))
    return [
        weapon
        for weapon in fighter.weapons
        if weapon.name not in thrown and not (PRONE in fighter.effects and _needs_footing(weapon))
    ]


def for_melee(fighter: Fighter, *, clinched: bool = False) -> list[Weapon]:
    return [weapon for weapon in usable(fighter) if not is_ranged(weapon) and (not clinched or _fits_a_clinch(weapon))]


def for_shot(fighter: Fighter, intention: Intention) -> Weapon | None:
    """The weapon named; else the first that suits the action. With no ranged weapon, a shot is a throw."""
    weapons = usable(fighter)
    if intention.weapon:
        return next((weapon for weapon in weapons if weapon.name == intention.weapon), None)
    is_shot = intention.action != THROW and any(map(is_ranged, fighter.weapons))
    suited = [weapon for weapon in weapons if is_ranged(weapon) == is_shot]
    return next(iter(suited if is_shot else suited or weapons), None)


def longest_range(weapon: Weapon) -> str:
    usual = "long" if is_ranged(weapon) else "medium" if mentions(weapon.name, *SPEARS) else "short"
    return str(weapon.properties.get("range", usual))


def is_specialist(fighter: Fighter, weapon: Weapon) -> bool:
    """`épée` covers an `épée longue`, and so does `épée et dague` an `épée`."""
    is_named = any(mentions(weapon.name, known) or mentions(known, weapon.name) for known in specialities(fighter))
    return is_named or bool(weapon.properties.get("speciality"))


def is_two_weapon_specialist(fighter: Fighter) -> bool:
    return any(mentions(speciality, *TWO_WEAPONS) for speciality in specialities(fighter))


def is_missing_a_weapon(fighter: Fighter) -> bool:
    return DISARMED in fighter.effects or DROPPED in fighter.memory


def _needs_footing(weapon: Weapon) -> bool:
    return bool(weapon.properties.get("needs_footing")) or mentions(weapon.name, *NEED_FOOTING)


def _fits_a_clinch(weapon: Weapon) -> bool:
    if "reach" not in weapon.properties or weapon.properties["reach"] in SHORT_REACHES:
        return True
    return bool(weapon.properties.get("handy")) or mentions(weapon.name, *SHORT_SWORDS)
