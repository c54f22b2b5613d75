"""All that the bot knows about a command, apart from its words, which are in each language's commands.toml."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from forumbot.languages import load
from forumbot.procedure.update import Update
from forumbot.reading.context import Context

Order = TypeVar("Order")

IN_PLAY = ("open",)
RUNNING = (*IN_PLAY, "paused")
OPENED = (*RUNNING, "closed")
ALWAYS = (*OPENED, "idle")


@dataclass(frozen=True, slots=True)
class Command(Generic[Order]):
    key: str  # its entry in commands.toml
    read: Callable[[str, Context], Order]
    run: Callable[[Update, Order], None]  # it checks all before it acts, so that a refusal changes nothing
    when: tuple[str, ...]  # the statuses of the fight that allow it
    who: Literal["gm", "player", "anyone"] = "gm"  # `anyone` is allowed too, but a player's `!aide` leaves it out
    # `after_prose` needs the intention that the same post declares; an `inquiry` comes last, and changes nothing.
    stage: Literal["first", "after_prose", "inquiry"] = "first"
    # When a GM's use of it is an override: always, once dice have been rolled, or when it is for someone's character.
    logged: Literal["", "override", "in_play", "for_player", "pacing"] = ""
    by_agreement: bool = False  # a duellist may give it, and it takes effect once the other side agrees
    sets_scene: bool = False  # it counts in a roster file
    uses_saved_sheets: bool = False  # between fights, its names stand for saved sheets
    examples: Literal["", "sheets", "weapons", "actions", "tests", "choices"] = ""  # the system's own, for `!aide`

    @property
    def name(self) -> str:
        """As the journal and `replay --json` give it, in every language."""
        return str(load("fr", "commands")["commands"][self.key]["words"][0])
