"""All that the procedure needs from outside: dice, past steps, saved sheets and the forum's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from forumbot.languages import Language
from forumbot.model.fight import Played
from forumbot.model.sheet import SavedSheet
from forumbot.systems import BUILT_IN, Systems
from rules.dice import Dice, Roll
from rules.house import HouseRules

STEPS_KEPT = 500  # how far back an undo or a correction can go


@dataclass(frozen=True, slots=True)
class Draw:
    """What a roll is for. A `secret` one must stay hidden when the round's other dice are opened."""

    fight: str
    number: int
    round: int
    fighter: str  # or the name of a member with no character
    scope: Literal["round", "free", "secret"]
    request: int | None  # the post that set it off; None for a deadline


class Dealer(Protocol):
    def roll(self, dice: Dice, draw: Draw) -> Roll: ...


class Archive(Protocol):
    def keep(self, fight: str, played: Played) -> None: ...

    def find(self, fight: str, exchange: int | None = None, fighter: str | None = None) -> int | None:
        """The index of that exchange; by default of the last one, or of that fighter's last."""

    def since(self, fight: str, index: int) -> list[Played]: ...

    def highest_exchange(self, fight: str) -> int: ...

    def drop(self, fight: str, index: int) -> None:
        """Forgets that step and those after it."""


class Sheets(Protocol):
    def find(self, system: str, name: str) -> SavedSheet | None: ...

    def all(self, system: str) -> list[SavedSheet]: ...

    def save(self, sheet: SavedSheet) -> None: ...


@dataclass(frozen=True, slots=True)
class House:
    """The forum's settings, as far as they bear on play."""

    language: Language = "fr"
    gms: frozenset[int] = frozenset()
    dice_account: int | None = None
    dice_images: Mapping[str, int] = field(default_factory=dict)
    markers: tuple[str, ...] = ()
    rules: Mapping[str, HouseRules] = field(default_factory=dict)
    staff_topics: frozenset[int] = frozenset()
    systems: Systems = BUILT_IN


@dataclass(frozen=True, slots=True)
class Services:
    house: House
    dealer: Dealer
    archive: Archive
    sheets: Sheets
