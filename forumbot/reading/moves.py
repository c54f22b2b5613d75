"""What prose can mean. Fighters are always given by their exact name; traits by the system's name for them."""

from dataclasses import dataclass, field
from typing import Literal

from forumbot.errors import Refusal
from forumbot.model.question import Certainty, Doubt
from rules.dice import Dice
from rules.scene import Intention, Value
from rules.system import Trial


@dataclass(frozen=True, slots=True)
class Declaration:
    """With no target if the text points at nobody at all: the procedure then looks at who there is to fight."""

    fighter: str
    intention: Intention
    certainty: Certainty = "sure"
    quote: str = ""  # the sentence that it rests on
    alternatives: tuple[Intention, ...] = ()  # the next best readings
    is_line: bool = False  # it comes from an action line
    learned: str = ""  # the description that this answer has tied to its target


@dataclass(frozen=True, slots=True)
class Description:
    """What a story teaches about a fighter: `Brémond, un colosse`."""

    fighter: str
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Adjustment:
    """Options for an intention that is already in: `avec 2 dK`, or a GM's `portée moyenne`."""

    fighter: str | None  # None if the text does not say whose
    arguments: dict[str, Value]


@dataclass(frozen=True, slots=True)
class WhoseTurn:
    """`À qui de jouer ?`"""


@dataclass(frozen=True, slots=True)
class Unread:
    """HRP that seems meant for the bot, and that it cannot read."""

    quote: str = ""
    reason: Literal["hrp_unread", "hrp_two_rolls", "hrp_damage"] = "hrp_unread"


@dataclass(frozen=True, slots=True)
class Faulty:
    """An action line that is plain enough to be wrong: `attaque, mise 12`, where 10 is the most."""

    fighter: str
    refusal: Refusal


@dataclass(frozen=True, slots=True)
class Objection:
    """`Le bot s'est trompé`: what was read back for this fighter is contested, with no other reading given."""

    fighter: str


@dataclass(frozen=True, slots=True)
class Story:
    """The post tells something: it is the narration, if its author owes one."""


@dataclass(frozen=True, slots=True)
class RollRequest:
    """`roll_now` asks the bot to roll; otherwise a GM is asking these fighters for a roll."""

    fighters: tuple[str, ...]  # empty for an author with no character
    trial: Trial
    roll_now: bool
    everyone: bool = False


@dataclass(frozen=True, slots=True)
class RollReport:
    """A typed result, as it was written. `results.reconcile` fits it to the roll that is due."""

    fighter: str
    dice: Dice | None = None  # the formula that the player says they rolled
    faces: tuple[int, ...] = ()
    total: int | None = None
    bonus: int | None = None  # what the player says they added, as in `5+4 = 9`
    number: int | None = None  # a figure that may be the die or the total
    terms: tuple[int, ...] = ()  # a sum that does not say which term is the die; `faces` then holds the first
    hits: int | None = None  # `3 succès`


@dataclass(frozen=True, slots=True)
class Pick:
    option: str


Aside = Adjustment | Objection | WhoseTurn | Unread
Move = Declaration | Description | Aside | Story | RollRequest | RollReport | Pick | Doubt | Faulty


@dataclass(frozen=True, slots=True)
class BoardRoll:
    """The forum's own dice, as its dice account posts them."""

    roller: str  # an account's name
    sides: int | None  # None if the die's label does not say
    faces: tuple[int, ...]
    label: str = field(default="", compare=False)
    shown: tuple[int | str, ...] = field(default=(), compare=False)  # figures, words, or the names of pictures
    has_pictures: bool = field(default=False, compare=False)
