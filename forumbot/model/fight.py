"""A fight between two posts. It is stored whole, so it must not grow with time, and a new field needs a default."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BeforeValidator

from adapters.forum import Account
from forumbot.model.asked_tests import AskedTest, GroupTest
from forumbot.model.duel import Challenge, Request
from forumbot.model.question import Doubt
from forumbot.model.sheet import Amendment, Condition, SavedSheet
from rules.dice import Roll
from rules.scene import Intention, Modifier, Pairing, Scene
from rules.system import Trial
from rules.table import Check, Offer

Pace = Literal["strict", "fast", "alternate"]
DicePolicy = Literal["free", "forum", "bot"]
Source = Literal["bot", "forum", "declared"]
StepKind = Literal["begin", "pairing", "end"]
# The first format held one question for each account.
Questions = Annotated[tuple[Doubt, ...], BeforeValidator(lambda held: [held] if isinstance(held, dict) else held)]

READ_BACK = 12 * 3600


@dataclass(slots=True)
class Seat:
    """What the table knows about a fighter, beyond the rules."""

    account: Account | None = None  # None for an NPC; with no id until its owner first posts
    stand_in: Account | None = None
    camp: str | None = None
    aliases: tuple[str, ...] = ()
    is_secret: bool = False
    rolls_unasked: bool = False
    standing_order: Intention | None = None
    last_intention: Intention | None = None
    away_until: float = 0
    demand: Trial | None = None  # a test that the GM asked for, outside any exchange
    lookalike_told: bool = False
    condition: Condition | None = None  # as it was last taken from the saved sheet, or saved to it
    is_standing: bool = False  # as the saved sheet knows
    missed_turns: int = 0  # in a row, in a duel
    descriptions: tuple[str, ...] = ()  # what the thread calls them: `colosse`
    knows_action_line: bool = False


@dataclass(frozen=True, slots=True)
class Cast:
    """A logged roll. Keeping it is what makes sure that no die is drawn twice."""

    number: int
    fighter: str
    purpose: str  # empty for a result given ahead
    roll: Roll
    round: int
    is_automatic: bool = False
    extras: tuple[int, ...] = ()  # the numbers of the rolls that a correction added to this pool

    @property
    def numbers(self) -> tuple[int, ...]:
        return (self.number, *self.extras)


@dataclass(frozen=True, slots=True)
class Replacement:
    trial: Trial
    purpose: str | None = None  # None for the fighter's first roll of the exchange


@dataclass(slots=True)
class Step:
    """A round's opening, one of its pairings, or its upkeep, with the dice gathered for it."""

    kind: StepKind
    pairing: Pairing | None = None
    casts: list[Cast] = field(default_factory=list)
    replacements: dict[str, Replacement] = field(default_factory=dict)
    is_validated: bool = False
    is_forced: bool = False  # the bot rolls without asking


@dataclass(frozen=True, slots=True)
class Narration:
    fighter: str
    exchange: int
    goal: str = ""
    victim: str | None = None
    severity: Literal["foiled", "success", "absorbed", "light", "serious", "grave", "out"] = "success"


@dataclass(slots=True)
class Played:
    """A finished step, with all that it takes to settle it again. These are archived, outside the fight."""

    index: int
    step: Step
    before: Scene
    after: Scene
    exchange: int | None = None
    narration: Narration | None = None
    picks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    rulings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    unused: list[Cast] = field(default_factory=list)  # at a round's end: the dice that it made void
    corrections: dict[str, tuple[Modifier, ...]] = field(default_factory=dict)
    sources: dict[str, int] = field(default_factory=dict)

    @property
    def winner(self) -> str | None:
        return self.narration.fighter if self.narration else None


@dataclass(slots=True)
class Hold:
    """No die is drawn for this fighter's intention until people have seen what the bot said of it."""

    fighter: str
    reason: Literal["read_back", "ruling"]
    shown_in: int | None = None  # the bot's post
    shown_at: float = 0


@dataclass(slots=True)
class Round:
    sources: dict[str, int] = field(default_factory=dict)  # fighter: the post that holds their intention
    requests: dict[str, int] = field(default_factory=dict)  # fighter: the post that asked the bot to roll
    picks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    rulings: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the picks that came from a GM
    early: dict[str, Intention] = field(default_factory=dict)  # declared before this round opened
    replacements: dict[str, Replacement] = field(default_factory=dict)  # for a fighter's next exchange
    gm_has_declared: bool = False
    holds: list[Hold] = field(default_factory=list)
    entered: tuple[str, ...] = ()  # who was there when the intentions were in; empty until then
    asked_again: tuple[str, ...] = ()
    lapsed: tuple[str, ...] = ()
    shown: str = ""  # stands for the plan as last shown
    is_validated: bool = False

    @property
    def has_begun(self) -> bool:
        return bool(self.entered)


@dataclass(frozen=True, slots=True)
class LaterRoll:
    """What a player will have to roll later in the round, as things stand."""

    check: Check
    is_against_secret: bool = False


@dataclass(frozen=True, slots=True)
class Wait:
    """Who must act, and how."""

    reason: Literal["roster", "intentions", "read_back", "ruling", "validation", "trait", "undone", "dice", "narration"]
    fighters: tuple[str, ...] = ()
    place: tuple[int, int] = (0, 0)  # the round, and how many exchanges were played
    pairing: Pairing | None = None
    due: tuple[Check, ...] = ()
    trait: str = ""
    later: tuple[LaterRoll, ...] = ()


@dataclass(slots=True)
class Clock:
    """How long the current wait has lasted. It runs from when its prompt was seen, and stops for pauses and leaves."""

    prompt_post: int | None = None
    counted_to: float = 0
    elapsed: float = 0
    has_reminded: bool = False
    has_expired: bool = False
    gm_reminders: int = 0
    posted: tuple[int, ...] = ()  # the accounts that have posted during this wait
    explained: tuple[str, ...] | None = None  # who was awaited when the thread was last told that it still waits


@dataclass(frozen=True, slots=True)
class Settings:
    system: str
    pace: Pace = "strict"
    dice: DicePolicy = "free"
    deadline: float | None = None  # in seconds
    gm_validates: bool = False
    weapons: dict[str, str] = field(default_factory=dict)  # the house rules' catalogues, as the fight began
    armour: dict[str, str] = field(default_factory=dict)
    read_back: float = READ_BACK  # how long a likely reading waits to be contested, in seconds
    absent_defend: bool = False
    keeps_wounds: bool = False
    recovery: int = 0  # points a day, between two fights
    definition: str = ""  # the text of the system's file, if it has one, as the fight began
    is_duel: bool = False  # no GM runs it


@dataclass(slots=True)
class Fight:
    """Number 0 is a topic before its first fight, where there are only free rolls and saved sheets."""

    topic: int
    number: int
    settings: Settings
    status: Literal["idle", "open", "paused", "closed"] = "idle"
    gm: Account | None = None
    scene: Scene = field(default_factory=Scene)
    seats: dict[str, Seat] = field(default_factory=dict)
    round: Round = field(default_factory=Round)
    next_round: Round = field(default_factory=Round)
    step: Step | None = None
    spare: list[Cast] = field(default_factory=list)  # dice that are in, and that no step has used
    narrations: list[Narration] = field(default_factory=list)
    offers: list[tuple[int, Offer]] = field(default_factory=list)  # still open, each with its step's index
    questions: dict[int, Questions] = field(default_factory=dict)  # by account id
    last_exchanges: tuple[tuple[str, ...], ...] = ()  # of the last round that had any, each with its winner first
    next_settings: Settings | None = None  # from `!option`, for the next round
    proposals: dict[str, SavedSheet] = field(default_factory=dict)
    amendments: list[Amendment] = field(default_factory=list)  # the last few
    asked: dict[str, AskedTest] = field(default_factory=dict)
    groups: list[GroupTest] = field(default_factory=list)
    is_contested: bool = False  # two sides have stood since it opened or resumed
    is_undone: bool = False  # the dice wait, to give the GM time to change what was wrong
    attended_round: int = 1  # the last one in which someone who plays here posted
    wait: Wait | None = None
    prompt: int = 0  # counts the waits, so that a late post of the bot is not taken for the current prompt
    clock: Clock = field(default_factory=Clock)
    rolls: int = 0
    steps: int = 0
    exchanges: int = 0
    challenges: list[Challenge] = field(default_factory=list)  # for the topic's next fight
    request: Request | None = None

    @property
    def key(self) -> str:
        return f"{self.topic}-{self.number}"

    @property
    def gm_name(self) -> str:
        return self.gm.name if self.gm else ""

    @property
    def is_running(self) -> bool:
        return self.status in ("open", "paused")

    @property
    def is_fast(self) -> bool:
        """Whether the bot rolls without being asked, and waits for no narration."""
        return self.settings.pace != "strict"

    @property
    def takes_turns(self) -> bool:
        return self.settings.pace == "alternate"

    @property
    def awaited(self) -> tuple[str, ...]:
        return self.wait.fighters if self.wait else ()

    @property
    def awaited_step(self) -> int | None:
        """Which of the five steps the thread is at."""
        if self.wait is None:
            return None
        if self.wait.reason == "narration":
            return 5 if self.scene.fighters[self.wait.fighters[0]].is_player else 4
        is_held = self.wait.reason in ("read_back", "ruling") and not self.round.has_begun
        return 1 if is_held or self.wait.reason in ("roster", "intentions") else 3

    @property
    def awaits_gm(self) -> bool:
        """Whether only a GM can end the wait."""
        is_his = self.wait is not None and self.wait.reason in ("ruling", "validation", "trait")
        return is_his or all(self.seats[name].account is None for name in self.awaited)

    def is_excused(self, name: str, now: float) -> bool:
        """Whether the bot plays for this character, whose player is away."""
        seat = self.seats[name]
        return self.settings.absent_defend and seat.away_until > now and seat.account is not None and not seat.stand_in

    def reopen(self) -> None:
        if self.status == "closed":
            self.status = "open"

    def due(self, fighter: str) -> Check | None:
        return next((check for check in self.wait.due if check.fighter == fighter), None) if self.wait else None

    def secret_among(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if self.seats[name].is_secret)

    def has_die(self, name: str) -> bool:
        """Whether this fighter's own die is in, for an exchange of this round that is still to be settled."""
        casts = [*self.spare, *(self.step.casts if self.step else ())]
        return any(cast.fighter == name and not cast.is_automatic and cast.round == self.scene.round for cast in casts)

    def has_early_die(self, name: str) -> bool:
        return any(cast.fighter == name and cast.round > self.scene.round for cast in self.spare)

    def has_played(self, name: str) -> bool:
        """Turn by turn, being attacked is not yet playing."""
        return any(name in pairing.fighters[: 1 if self.takes_turns else None] for pairing in self.scene.played)

    def is_locked(self, name: str) -> bool:
        return self.has_played(name) or (name in self.scene.intentions and self.has_die(name))
