"""What is kept of a post once it has been taken."""

from dataclasses import dataclass, field

from adapters.forum import Account
from adapters.tree import Node


@dataclass(frozen=True, slots=True)
class CommandText:
    """From `!` to the end of its line. A sheet also takes the lines below it that hold traits, cells tab-separated."""

    word: str  # as typed, without the `!`
    rest: str


@dataclass(slots=True)
class Memo:
    """What was taken from a post, so that an edit never runs anything twice."""

    commands: list[CommandText] = field(default_factory=list)
    declared: list[str] = field(default_factory=list)
    narrated: list[str] = field(default_factory=list)
    is_altered: bool = False  # an edit changed what led to a roll, so its prose is never read again


@dataclass(frozen=True, slots=True)
class KnownPost:
    id: int
    topic: int
    fight: str
    author: Account
    body: Node
    memo: Memo
    led_to_roll: bool
    is_deleted: bool
