"""What was taken from a post. The fields are those of `read` in `replay --json`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Discriminator

from forumbot.model.question import Certainty


@dataclass(frozen=True, slots=True)
class HeardCommand:
    name: str  # its first French word
    kind: Literal["command"] = "command"


@dataclass(frozen=True, slots=True)
class HeardIntention:
    fighter: str
    target: str | None
    action: str
    goal: str
    certainty: Certainty = "sure"
    kind: Literal["intention"] = "intention"


@dataclass(frozen=True, slots=True)
class HeardNarration:
    fighter: str
    kind: Literal["narration"] = "narration"


@dataclass(frozen=True, slots=True)
class HeardRequest:
    fighters: list[str]
    dice: str | None
    traits: list[str]
    difficulty: int | None
    kind: Literal["roll_request"] = "roll_request"


@dataclass(frozen=True, slots=True)
class HeardResult:
    fighter: str
    faces: list[int]
    total: int
    kind: Literal["roll_report"] = "roll_report"


@dataclass(frozen=True, slots=True)
class Questioned:
    """The bot asked about a move, or refused it."""

    reason: str
    kind: Literal["question"] = "question"


HeardItem = Annotated[
    HeardCommand | HeardIntention | HeardNarration | HeardRequest | HeardResult | Questioned, Discriminator("kind")
]
