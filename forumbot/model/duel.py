"""What members who fight with no GM ask of each other."""

from dataclasses import dataclass, field

from adapters.forum import Account
from forumbot.model.memo import CommandText
from rules.scene import Value


@dataclass(frozen=True, slots=True)
class Contender:
    account: Account | None  # None for a monster; with no id until the member answers
    sheet: str = ""  # the name of a saved sheet; empty for the member's first, or else the system's defaults
    has_accepted: bool = False
    copies: int = 1


Team = tuple[Contender, ...]


@dataclass(frozen=True, slots=True)
class Challenge:
    """The challenger is the first of the first team."""

    teams: tuple[Team, ...]
    system: str
    expires: float
    settings: dict[str, Value | float | None] = field(default_factory=dict)
    options: dict[str, Value] = field(default_factory=dict)
    post: int | None = None  # that issued it

    @property
    def contenders(self) -> list[Contender]:
        return [contender for team in self.teams for contender in team]


@dataclass(frozen=True, slots=True)
class Request:
    """A command that takes effect once the other side agrees."""

    account: Account
    command: CommandText
    steps: int | None  # it lapses once the fight has moved on from there; None if it does not
    is_shown: bool = False  # or a last-minute swap would get the `!accepte` that was meant for another
