"""What happened. Events are stored, and hold all that it takes to tell them, so a new field needs a default.

They hold secrets too: show one only through `forumbot.secrecy.public`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Discriminator, Tag

from adapters.forum import Account
from forumbot.model.fight import Narration, Settings, Source, StepKind
from forumbot.model.heard import HeardItem
from forumbot.model.prompt import Call
from forumbot.model.question import Doubt
from forumbot.model.sheet import Amended
from rules.dice import Dice, Roll
from rules.scene import HEALTH, Fighter, Gauge, Intention, Pairing, Value
from rules.system import Outcome
from rules.table import Check, Note, Offer, Rolled


def _line_type(line: object) -> str:
    if isinstance(line, dict):
        return "Rolled" if "roll" in line else "Offer" if "options" in line else "Note"
    return type(line).__name__


Line = Annotated[
    Annotated[Rolled, Tag("Rolled")] | Annotated[Note, Tag("Note")] | Annotated[Offer, Tag("Offer")],
    Discriminator(_line_type),
]
Cause = Literal["undo", "correction", "choice"]
SheetCause = Literal[
    "created", "rewritten", "sheet", "weapon", "damage", "healing", "rest", "given", "spent", "effect", "alias", "undo"
]
FlagKind = Literal["edited_after_roll", "deleted_after_roll", "changed_after_roll", "forged_dice", "gm_override"]


@dataclass(frozen=True, slots=True)
class Opened:
    settings: Settings
    options: dict[str, Value]  # those given to `!combat`
    gm: Account
    kind: Literal["opened"] = "opened"


@dataclass(frozen=True, slots=True)
class OptionsChanged:
    settings: Settings
    from_round: int | None = None  # None if they now apply
    kind: Literal["options_changed"] = "options_changed"


@dataclass(frozen=True, slots=True)
class Heard:
    """What was accepted from a post, in the form that `replay` prints."""

    post: int
    author: Account
    items: tuple[HeardItem, ...]
    kind: Literal["heard"] = "heard"


@dataclass(frozen=True, slots=True)
class Card:
    fighter: Fighter
    account: str | None = None
    is_secret: bool = False
    intention: Intention | None = None
    camp: str | None = None


@dataclass(frozen=True, slots=True)
class Roster:
    cards: tuple[Card, ...]
    occasion: Literal["joined", "changed", "shown", "saved", "proposed", "state", "restored", "round"]
    round: int
    system: str
    is_late: bool = False  # they join a fight that is under way
    wound_gauges: tuple[str, ...] = (HEALTH,)  # those that a secret fighter's rough state is told from
    kind: Literal["roster"] = "roster"


@dataclass(frozen=True, slots=True)
class Notice:
    """A short acknowledgement or warning; `key` is in the catalogue's `[notices]`. It must hold no secret."""

    key: str
    fighters: tuple[str, ...] = ()
    values: dict[str, int | str] = field(default_factory=dict)
    kind: Literal["notice"] = "notice"


@dataclass(frozen=True, slots=True)
class Noted:
    """An intention that is read back at once: it is not for now, or it answers a question."""

    fighter: str
    intention: Intention
    occasion: Literal["next_round", "standing_order", "taken"]
    is_secret: bool = False
    kind: Literal["noted"] = "noted"


@dataclass(frozen=True, slots=True)
class Refused:
    author: Account
    command: str | None  # its key, if it has one
    key: str
    values: dict[str, int | str]
    system: str
    is_secret: bool = False  # its values would give a secret sheet away
    kind: Literal["refused"] = "refused"


@dataclass(frozen=True, slots=True)
class Asked:
    author: Account
    doubt: Doubt
    due: Dice | None = None  # without its bonus, if that is secret
    first: int = 1  # the number of its first reading; 0 if it can no longer be answered
    is_secret: bool = False
    is_again: bool = False  # the author has posted since, with no answer that the bot could read
    kind: Literal["asked"] = "asked"


@dataclass(frozen=True, slots=True)
class Planned:
    """Step 2: the order of the exchanges, and how each intention was read."""

    round: int
    pairings: tuple[Pairing, ...]
    intentions: dict[str, Intention]
    aimless: tuple[str, ...] = ()  # player characters whose attempt states no goal
    secret: tuple[str, ...] = ()
    kind: Literal["planned"] = "planned"


@dataclass(frozen=True, slots=True)
class DieCast:
    """A roll enters the log. A roll for a step may be shown only once a `Settled` or a `Voided` names it."""

    number: int
    round: int | None  # None for a free roll
    fighter: str  # empty for a member with no character
    account: Account | None  # who asked for it or gave it; else the fighter's owner
    purpose: str
    roll: Roll
    source: Source
    request: int | None  # the post that asked for it or gave it
    posts: tuple[int, ...] = ()  # all the posts that led to it
    reason: str = ""
    visibility: Literal["public", "die", "secret"] = "public"  # `die`: its bonus would give a secret away
    kind: Literal["die_cast"] = "die_cast"


@dataclass(frozen=True, slots=True)
class Voided:
    rolls: tuple[int, ...]
    kind: Literal["voided"] = "voided"


@dataclass(frozen=True, slots=True)
class Change:
    fighter: str
    gauge: str
    lost: int
    now: Gauge


@dataclass(frozen=True, slots=True)
class Settled:
    index: int
    step: StepKind
    round: int
    exchange: int | None
    pairing: Pairing | None
    intentions: dict[str, Intention]
    lines: tuple[Line, ...]
    outcome: Outcome | None
    changes: tuple[Change, ...]
    fallen: tuple[str, ...]
    rolls: tuple[int, ...]
    narration: Narration | None = None
    secret: tuple[str, ...] = ()
    open_offers: Literal["all", "gm"] = "all"
    shows_intentions: bool = False  # no step 2 has shown them
    is_repeat: bool = False  # settled again after a correction, and it came out the same
    recounted: dict[int, Roll] = field(default_factory=dict)  # by number: rolls that count for other than logged
    kind: Literal["settled"] = "settled"


@dataclass(frozen=True, slots=True)
class Rewound:
    """The steps from `index` on no longer stand. Unless it is an undo, they are settled again next."""

    index: int
    cause: Cause
    exchanges: tuple[int, ...]
    kind: Literal["rewound"] = "rewound"


@dataclass(frozen=True, slots=True)
class Demanded:
    check: Check
    reason: str = ""
    system: str = ""  # between fights, where a `Called` follows
    kind: Literal["demanded"] = "demanded"


@dataclass(frozen=True, slots=True)
class Tested:
    """A free roll, or a test outside an exchange."""

    number: int
    roller: str
    rolled: Rolled
    has_passed: bool | None
    system: str
    reason: str = ""
    is_secret: bool = False
    kind: Literal["tested"] = "tested"


@dataclass(frozen=True, slots=True)
class Called:
    """Those who are to answer the tests just asked for. Between fights, no prompt names them."""

    accounts: tuple[str, ...]
    kind: Literal["called"] = "called"


@dataclass(frozen=True, slots=True)
class Opposed:
    fighters: tuple[str, ...]
    winner: str | None
    kind: Literal["opposed"] = "opposed"


@dataclass(frozen=True, slots=True)
class SheetChanged:
    """What a person changed on some characters, in a fight or between two."""

    system: str
    cause: SheetCause
    author: Account
    changes: tuple[Amended, ...]
    cards: tuple[Card, ...]  # as they now stand
    round: int
    reason: str = ""
    notes: tuple[Note, ...] = ()
    wound_gauges: tuple[str, ...] = (HEALTH,)
    kind: Literal["sheet_changed"] = "sheet_changed"


@dataclass(frozen=True, slots=True)
class RoundEnded:
    round: int
    kind: Literal["round_ended"] = "round_ended"


@dataclass(frozen=True, slots=True)
class Closed:
    standing: tuple[str, ...] | None  # None if the GM ended it
    narrations: tuple[Narration, ...] = ()  # still to be told
    calls: tuple[Call, ...] = ()
    kind: Literal["closed"] = "closed"


@dataclass(frozen=True, slots=True)
class Overridden:
    post: int | None  # None from the console
    author: Account
    command: str
    text: str
    kind: Literal["overridden"] = "overridden"


@dataclass(frozen=True, slots=True)
class Flagged:
    flag: FlagKind
    post: int
    author: Account
    before: str = ""
    after: str = ""
    kind: Literal["flagged"] = "flagged"


@dataclass(frozen=True, slots=True)
class Chances:
    fighter: str
    opponent: str
    win: Fraction
    tie: Fraction
    lose: Fraction
    dealt: Fraction
    taken: Fraction
    kind: Literal["chances"] = "chances"


@dataclass(frozen=True, slots=True)
class Consulted:
    what: Literal["help", "journal", "proof"]
    by_gm: bool = False
    roll: int | None = None  # whose proof is asked for
    kind: Literal["consulted"] = "consulted"


Event = Annotated[
    Opened
    | OptionsChanged
    | Heard
    | Roster
    | Notice
    | Noted
    | Refused
    | Asked
    | Planned
    | DieCast
    | Voided
    | Settled
    | Rewound
    | Demanded
    | Tested
    | Called
    | Opposed
    | SheetChanged
    | RoundEnded
    | Closed
    | Overridden
    | Flagged
    | Chances
    | Consulted,
    Discriminator("kind"),
]


def is_recorded(event: Event) -> bool:
    """Answers that change nothing stay out of the journal."""
    is_summary = isinstance(event, Roster) and event.occasion in ("state", "round", "shown", "saved", "proposed")
    return not is_summary and not isinstance(event, Refused | Asked | Called | Chances | Consulted)


def standing(events: Iterable[Event]) -> list[Settled]:
    """The steps of one fight that no undo or correction has taken back."""
    steps: list[Settled] = []
    for event in events:
        if isinstance(event, Rewound):
            del steps[event.index :]
        elif isinstance(event, Settled):
            steps.append(event)
    return steps
