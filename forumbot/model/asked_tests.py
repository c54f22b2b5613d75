"""Tests that the GM has asked for and that still await an answer."""

from dataclasses import dataclass, field
from typing import Literal

from adapters.forum import Account
from rules.dice import Roll
from rules.trial import Trial


@dataclass(frozen=True, slots=True)
class AskedTest:
    """Of someone who is not among the topic's fighters."""

    system: str
    trial: Trial


@dataclass(frozen=True, slots=True)
class Answer:
    trial: Trial
    author: Account
    post: int | None
    roll: Roll | None = None  # None if the bot is to roll
    source: Literal["bot", "forum", "declared"] = "bot"


@dataclass(slots=True)
class GroupTest:
    """Its results are told together."""

    fighters: tuple[str, ...]
    system: str = ""  # that of the saved sheets, if they are not the fight's own fighters
    is_opposed: bool = False
    answers: dict[str, Answer] = field(default_factory=dict)
    told_at: float | None = None  # when the answers that are in stop waiting for the others
