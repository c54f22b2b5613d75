"""The dK pools. A sheet's dK are the fighter's own; those won from the enemy may serve anyone on that side."""

from rules.dice import Dice, Group
from rules.dk.sheet import DK_TRAIT, POOL
from rules.scene import Fighter, Gauge, Scene, as_number
from rules.table import Check, Table

WON, PEAK = "dk_won", "dk_peak"


def capacity(fighter: Fighter) -> int:
    """A pool has no ceiling, so its gauge grows to the most that it has held."""
    return max(fighter.skill(DK_TRAIT), as_number(fighter.memory.get(PEAK)))


def spend(scene: Scene, fighter: Fighter, wanted: int, table: Table) -> int:
    """Takes as many as can be had: a pool may well fill or empty between the declaration and the roll."""
    spent = min(wanted, fighter.left(POOL))
    fighter.adjust(POOL, -spent)
    fighter.memory[WON] = _won(fighter)
    for ally in scene.fighters.values():
        if ally.side == fighter.side and (lent := min(wanted - spent, _won(ally))):
            ally.memory[WON] = _won(ally) - lent
            ally.adjust(POOL, -lent)
            spent += lent
    if not spent and wanted:
        table.note("no_dk", fighter.name)
    elif spent < wanted:
        table.note("short_of_dk", fighter.name, spent=spent, wanted=wanted)
    return spent


def roll_krasses(fighter: Fighter, count: int, purpose: str, table: Table) -> int:
    if not count:
        return 0
    return table.roll(Check(fighter.name, purpose, Dice((Group(count, 6, krasse=True),)), automatic=True)).total


def hand_over(scene: Scene, spender: Fighter, opponent: Fighter, count: int) -> None:
    heirs = [opponent] if opponent.side != spender.side else scene.enemies(spender.name)
    if not (count and heirs and scene.options["spent_dk_change_sides"]):
        return
    heir = heirs[0]
    heir.memory[WON] = _won(heir) + count
    add(heir, count)


def add(fighter: Fighter, count: int) -> None:
    left = fighter.left(POOL) + count
    fighter.memory[PEAK] = max(left, as_number(fighter.memory.get(PEAK)))
    fighter.gauges[POOL] = Gauge(left, capacity(fighter))


def _won(fighter: Fighter) -> int:
    return min(as_number(fighter.memory.get(WON)), fighter.left(POOL))
