"""What the procedure needs from outside: dice, past steps, saved sheets and the forum's settings. It only reads."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from adapters.forum import Account
from forumbot.languages import Language
from forumbot.languages.texts import STANDARD, Texts
from forumbot.model.fight import Played
from forumbot.model.sheet import SavedSheet
from forumbot.reading.context import Context
from forumbot.reading.parts import Parts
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
    seat: int = 0  # the fighter's place in the order of joining; 0 outside a fight
    post_declares: bool = False  # the post in hand holds one of the round's intentions


class Dealer(Protocol):
    def roll(self, dice: Dice, draw: Draw) -> Roll: ...


@dataclass(frozen=True, slots=True)
class Outline:
    index: int
    exchange: int
    fighters: tuple[str, ...]


class StoredSteps(Protocol):
    def exchanges(self, fight: str) -> list[Outline]: ...

    def since(self, fight: str, index: int) -> list[Played]: ...


class StoredSheets(Protocol):
    def find(self, system: str, name: str) -> SavedSheet | None: ...

    def all(self, system: str) -> list[SavedSheet]: ...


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
    texts: Texts = STANDARD
    duels: bool | frozenset[int] = False  # everywhere, nowhere, or in these sections
    onlooker: Callable[[Parts, Context], None] | None = None  # shown each new post before its prose is read


@dataclass(frozen=True, slots=True)
class Services:
    house: House
    dealer: Dealer
    bestiary: Sequence[SavedSheet] = ()
    steps: StoredSteps | None = None  # None for a scene with no ledger
    sheets: StoredSheets | None = None
    section_of: Callable[[int], int | None] = lambda _: None
    authors: Callable[[int], list[Account]] = lambda _: []  # those who have written in a topic

    def allows_duels(self, topic: int) -> bool:
        duels = self.house.duels
        is_allowed = duels if isinstance(duels, bool) else self.section_of(topic) in duels
        return is_allowed and topic not in self.house.staff_topics
