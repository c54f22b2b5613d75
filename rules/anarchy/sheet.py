"""A fighter's traits, monitors and points."""

from rules.scene import HEALTH, Fighter, Scene, as_number
from rules.table import Table

STRENGTH, AGILITY, WILL, LOGIC, CHARISMA = "FOR", "AGI", "VOL", "LOG", "CHA"
ATTRIBUTES = (STRENGTH, AGILITY, WILL, LOGIC, CHARISMA)

CLOSE_COMBAT, BIOTECH, ENGINEERING = "Corps à corps", "Biotech", "Ingénierie"
WEAPON_SKILLS = {
    "firearms": "Armes à feu",
    "projectiles": "Armes à projectiles",
    "vehicle": "Armes de véhicules",
    "heavy": "Armes lourdes",
    "close": CLOSE_COMBAT,
}
LINKED_ATTRIBUTE = dict.fromkeys(WEAPON_SKILLS.values(), AGILITY) | {BIOTECH: LOGIC, ENGINEERING: LOGIC}

AMPS, ATTACK_AMPS, DEFENCE_AMPS = "Atouts", "Atouts attaque", "Atouts défense"
EXTRA_ATTACKS, MOBILITY = "Attaques supplémentaires", "Mobilité"

STUN, ARMOUR, EDGE, ANARCHY = "stun", "armour", "edge", "anarchy"
GAUGE_TRAITS = {HEALTH: "Physique", STUN: "Étourdissant", ARMOUR: "Armure", EDGE: "Chance", ANARCHY: "Anarchy"}

BASE_BOXES = 8
STARTING_ANARCHY = 3


def gauge_maximums(fighter: Fighter) -> dict[str, int]:
    stated = {gauge: max(fighter.traits[trait], 0) for gauge, trait in GAUGE_TRAITS.items() if trait in fighter.traits}
    maximums = ({ARMOUR: 0, ANARCHY: STARTING_ANARCHY} if fighter.is_player else {ARMOUR: 0}) | stated
    for monitor, trait in ((HEALTH, STRENGTH), (STUN, WILL)):
        if is_drone(fighter) and (monitor in stated or monitor == STUN):
            continue
        if trait in fighter.traits or monitor not in stated:
            # A sheet that states fewer boxes is that of someone already wounded.
            maximums[monitor] = max(BASE_BOXES + half(fighter.attribute(trait)), stated.get(monitor, 0))
    return {gauge: maximums[gauge] for gauge in GAUGE_TRAITS if gauge in maximums}


def half(amount: int) -> int:
    """This game always rounds up."""
    return -(-amount // 2)


def is_drone(fighter: Fighter) -> bool:
    return bool(fighter.features.get("drone"))


def lost(fighter: Fighter, gauge: str) -> int:
    return fighter.gauges[gauge].maximum - fighter.left(gauge) if gauge in fighter.gauges else 0


def has_full_monitor(fighter: Fighter) -> bool:
    return any(lost(fighter, monitor) and not fighter.left(monitor) for monitor in (HEALTH, STUN))


def wound_penalty(scene: Scene, fighter: Fighter) -> int:
    boxes = as_number(scene.options["boxes_per_wound"])
    if not boxes:
        return 0
    penalties = [lost(fighter, monitor) // boxes for monitor in (HEALTH, STUN)]
    return sum(penalties) if scene.options["wounds_add_up"] else max(penalties)


def spend_anarchy(fighter: Fighter, points: int, table: Table) -> None:
    """The GM pays for an NPC whose sheet has no points of its own."""
    if ANARCHY in fighter.gauges:
        fighter.adjust(ANARCHY, -points)
    else:
        table.note("gm_pays", fighter.name, points=points)
