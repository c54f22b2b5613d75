"""A character's sheet, as it is typed, as it is saved from fight to fight, and as people change it."""

from dataclasses import dataclass, field
from typing import Literal

from adapters.forum import Account
from rules.scene import Figures, Gauge, Value, Weapon


@dataclass(frozen=True, slots=True)
class Sheet:
    traits: dict[str, int] = field(default_factory=dict)
    maximums: dict[str, int] = field(default_factory=dict)  # the 10 of `Santé 5/10`
    features: dict[str, Value] = field(default_factory=dict)
    account: str | None = None  # a name, or `#12` for an id
    camp: str | None = None
    signed: tuple[str, ...] = ()  # in a change, the traits whose figure had a sign


@dataclass(frozen=True, slots=True)
class Effect:
    last: int | None  # the last round that it lasts, if any
    figures: Figures | None = None


@dataclass(frozen=True, slots=True)
class Condition:
    """The state that a character is in between fights."""

    left: dict[str, int] = field(default_factory=dict)  # of each gauge that is not full
    effects: dict[str, Effect] = field(default_factory=dict)
    since: float = field(default=0, compare=False)  # recovery counts from then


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
    aliases: tuple[str, ...] = ()
    condition: Condition | None = None
    fights: tuple[str, ...] = ()  # the keys of those that the character is standing in
    topic: int | None = None  # where the sheet was last written or played
    used_at: float = 0
    earned: tuple[str, ...] = ()  # the counters that have been given or spent, and so outlive a retyped sheet


Aspect = Literal["trait", "gauge", "feature", "weapon", "effect", "out", "alias", "account", "camp"]
Fact = Value | Gauge | Weapon | Effect | Account


@dataclass(frozen=True, slots=True)
class Edit:
    """None stands for what the sheet did not hold, or no longer does."""

    aspect: Aspect
    name: str  # of the trait, the gauge and so on; empty where there is only one
    was: Fact | None
    now: Fact | None


@dataclass(frozen=True, slots=True)
class Amended:
    fighter: str
    edits: tuple[Edit, ...]
    sheet: str = ""  # the saved sheet that took them too, if any
    is_secret: bool = False


@dataclass(frozen=True, slots=True)
class Amendment:
    """One command's changes, kept so that they can be undone."""

    changes: tuple[Amended, ...]
    exchange: int  # the last one played before it
    is_in_play: bool = True  # the fight was running
    system: str = ""  # that of the saved sheets, if it was not made on the fight's own fighters
    is_undone_alone: bool = False  # a bare `!annule` stops at it, and leaves the exchange before it
