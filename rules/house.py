"""What a forum changes in a game system."""

from dataclasses import dataclass, field

from rules.scene import TableRow, Value


@dataclass(frozen=True, slots=True)
class HouseRules:
    options: dict[str, Value] = field(default_factory=dict)  # only those that the forum sets
    tables: dict[str, tuple[TableRow, ...]] = field(default_factory=dict)
    weapons: dict[str, str] = field(default_factory=dict)  # name, then its arguments as `!arme` takes them
    armour: dict[str, str] = field(default_factory=dict)  # name, then its arguments as a sheet takes them
    keeps_wounds: bool = False
    recovery: int = 0  # points a day, between two fights
    dice: dict[str, tuple[str, ...]] = field(default_factory=dict)  # named dice, each with its faces
