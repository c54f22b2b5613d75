"""Moves and range bands. There is no map: a distance is known, pair by pair, only once someone has stated it."""

from rules.anarchy.sheet import AGILITY, MOBILITY, is_drone
from rules.anarchy.weapons import is_ranged
from rules.scene import Fighter, Intention, Scene, Weapon, as_number
from rules.table import Table

MOVE = "move"
RANGES = SHORT, MEDIUM, LONG = "short", "medium", "long"
SHORT_METRES, MEDIUM_METRES = 2, 50
DRONE_BASE_METRES = 10

FREE, CLOSER, AWAY, THEN_CLOSER, THEN_AWAY = "free", "closer", "away", "then_closer", "then_away"
MOVES_BEFORE, MOVES_AFTER = (FREE, CLOSER, AWAY), (THEN_CLOSER, THEN_AWAY)


def stride(fighter: Fighter) -> int:
    """The metres covered by one move."""
    if is_drone(fighter):
        return DRONE_BASE_METRES + 2 * fighter.skill(MOBILITY)
    return 2 * max(fighter.attribute(AGILITY), 0)


def distance(scene: Scene, one: Fighter, other: Fighter) -> int | None:
    opening = scene.options.get("distance") if one.side != other.side else None
    metres = scene.memory.get(_pair(one, other), opening)
    return None if metres is None else as_number(metres)


def record_distance(scene: Scene, fighter: Fighter, intention: Intention) -> None:
    if "distance" in intention.arguments:
        for name in intention.targets:
            scene.memory[_pair(fighter, scene.fighters[name])] = intention.number("distance")


def record_contact(scene: Scene, fighter: Fighter, other: Fighter) -> None:
    scene.memory[_pair(fighter, other)] = SHORT_METRES


def move(scene: Scene, fighter: Fighter, other: Fighter | None, way: str, moves: int, table: Table) -> None:
    """Towards `other` or away from them; with nobody, from or to every enemy if a way was given."""
    metres = stride(fighter) * moves
    others = [] if way == FREE else [other] if other else scene.enemies(fighter.name)
    gaps = {}
    for one in others:
        gap = distance(scene, fighter, one)
        if gap is not None:
            gap = gap + metres if way in (AWAY, THEN_AWAY) else max(gap - metres, min(gap, SHORT_METRES))
            gaps[one.name] = scene.memory[_pair(fighter, one)] = gap
    if not gaps:
        table.note("moves", fighter.name, metres=metres)
        return
    nearest = min(gaps, key=gaps.__getitem__)
    table.note("moves_to", fighter.name, other=nearest, metres=gaps[nearest], band=f"range_{band_of(gaps[nearest])}")


def band_of(metres: int) -> str:
    return SHORT if metres <= SHORT_METRES else MEDIUM if metres <= MEDIUM_METRES else LONG


def range_to(scene: Scene, fighter: Fighter, target: Fighter, weapon: Weapon, closing: int = 0) -> str:
    """The band declared, else that of the known distance less `closing` metres, else the usual one for this weapon."""
    if declared := scene.intention(fighter.name).arguments.get("range"):
        return str(declared)
    metres = distance(scene, fighter, target)
    if metres is not None:
        return band_of(metres - closing)
    return min(str(scene.options["default_range"]), longest_range(weapon), key=RANGES.index)


def longest_range(weapon: Weapon) -> str:
    return str(weapon.properties.get("max_range", LONG if is_ranged(weapon) else SHORT))


def reaches(weapon: Weapon, band: str) -> bool:
    return RANGES.index(band) <= RANGES.index(longest_range(weapon))


def _pair(one: Fighter, other: Fighter) -> str:
    return "\n".join(("distance", *sorted((one.name, other.name))))
