"""The names on a sheet, the weapon in hand, and wounds."""

from rules.dice import Dice, parse
from rules.scene import (
    HEALTH,
    Fighter,
    Intention,
    Scene,
    Weapon,
    as_texts,
)
from rules.table import Term
from rules.text import fold

STRENGTH, DEXTERITY, RESOLVE, VIGOUR = "Force", "Dextérité", "Résolution", "Vigueur"
BRAWL, BLADES, RANGED = "Bagarre", "Armes blanches", "Armes à distance"
INITIATIVE, HEALTH_TRAIT = "Initiative", "Santé"
ATTRIBUTES = (STRENGTH, DEXTERITY, RESOLVE, VIGOUR)
SKILLS = (BRAWL, BLADES, RANGED)

THRESHOLDS = {"point_blank": 6, "very_short": 8, "short": 10, "medium": 12, "long": 15, "extreme": 18}
ONE_DIE, BEST_OF_TWO = parse("1d10"), parse("2d10kh1")
MELEE, SHOT = "melee", "shot"
HARMLESS, HARMFUL = "harmless", "harmful"
DISARMED = "disarmed"
FIGHTS_ON = "fights_on"
FOILED = "foiled"  # in a shooter's memory, until the round ends
GAPS = {BRAWL: "brawl_gap", BLADES: "blades_gap"}  # the term for one's own skill less the opponent's
NO_WEAPON = Weapon("")


def _is_ranged(weapon: Weapon) -> bool:
    return any(key in weapon.properties for key in ("aim", "damage", "ranged"))


def shooting_weapon(fighter: Fighter, intention: Intention) -> Weapon:
    """The one named, which may be a thrown blade, else the first that shoots."""
    named = [weapon for weapon in fighter.weapons if weapon.name == intention.weapon]
    return next(iter(named or filter(_is_ranged, fighter.weapons)), NO_WEAPON)


def melee_weapon(scene: Scene, fighter: Fighter) -> Weapon:
    if DISARMED in fighter.effects or scene.intention(fighter.name).arguments.get("unarmed"):
        return NO_WEAPON
    return fighter.weapons[0] if fighter.weapons and not _is_ranged(fighter.weapons[0]) else NO_WEAPON


def melee_skill(scene: Scene, fighter: Fighter) -> str:
    return BRAWL if melee_weapon(scene, fighter) is NO_WEAPON else BLADES


def score(fighter: Fighter, trait: str) -> Term:
    return Term(fighter.attribute(trait) if trait in ATTRIBUTES else fighter.skill(trait), trait)


def is_specialist(fighter: Fighter, *names: str) -> bool:
    return not set(map(fold, as_texts(fighter.features.get("specialities")))).isdisjoint(map(fold, names))


def dice_for(fighter: Fighter, weapon: Weapon, skill: str) -> Dice:
    keeps_best = weapon.properties.get("speciality") or is_specialist(fighter, weapon.name, skill)
    return BEST_OF_TWO if keeps_best else ONE_DIE


def wound(scene: Scene, fighter: Fighter, amount: int) -> dict[str, int]:
    amount = max(amount, 0)
    fighter.adjust(HEALTH, -amount)
    if fighter.left() == 0:
        fighter.out = fighter.out or bool(scene.options["out_at_zero"])
        fighter.memory[FIGHTS_ON] = not fighter.out  # so that a later change of sheet does not put them out
    return {fighter.name: amount}
