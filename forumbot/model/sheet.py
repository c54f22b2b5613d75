"""A character's sheet, as it is typed and as it is saved from fight to fight."""

from dataclasses import dataclass, field

from rules.scene import Value, Weapon


@dataclass(frozen=True, slots=True)
class Sheet:
    traits: dict[str, int] = field(default_factory=dict)
    maximums: dict[str, int] = field(default_factory=dict)  # the 10 of `Santé 5/10`
    features: dict[str, Value] = field(default_factory=dict)
    account: str | None = None  # a name, or `#12` for an id
    camp: str | None = None


@dataclass(frozen=True, slots=True)
class SavedSheet:
    """What `!pj` and `!pnj` take when they are given a name and no traits."""

    system: str
    name: str
    is_player: bool
    sheet: Sheet
    weapons: tuple[Weapon, ...] = ()
    is_secret: bool = False
    takes_challenges: bool = False  # a monster of the bestiary that members may fight with no GM
