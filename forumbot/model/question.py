"""What the bot asks a member when it is unsure of a post."""

from dataclasses import dataclass
from typing import Literal

from rules.scene import Intention

Certainty = Literal["sure", "likely"]
DoubtReason = Literal[
    "which_action",  # `readings` are the best guesses
    "read_back",  # the first of `readings` is held as likely
    "which_target",  # `candidates` are the likely targets, and `draft` awaits one
    "which_fighter",  # `candidates` are the author's characters
    "no_attempt",
    "die_or_total",  # `number`
    "wrong_sum",
    "impossible_result",
    "wrong_dice",
    "several_results",
    "unreadable_result",
    "die_needed",  # a total alone, when the bonus is secret
    "not_your_fighter",
]


@dataclass(frozen=True, slots=True)
class Doubt:
    """The reader is unsure, so the bot asks. It is stored until its short reply comes."""

    reason: DoubtReason
    fighter: str | None = None
    candidates: tuple[str, ...] = ()
    number: int | None = None
    draft: Intention | None = None
    readings: tuple[Intention, ...] = ()  # shown numbered, so that `1` is an answer
    description: str = ""  # the words that stood for nobody known: `le colosse`
    quote: str = ""  # the sentence in doubt
    is_line: bool = False  # it comes from an action line

    @property
    def is_about_intention(self) -> bool:
        return self.reason in ("which_target", "which_action", "no_attempt") or bool(self.draft or self.readings)

    @property
    def limits_choice(self) -> bool:
        """Whether, after a die, the answer must be one of the readings. A story with no attempt has only guesses."""
        is_guess = self.reason == "no_attempt" or (self.reason == "which_action" and len(self.readings) < 2)
        return bool(self.readings) and not is_guess

    def concerns(self, name: str) -> bool:
        return name == self.fighter or (self.reason == "which_fighter" and name in self.candidates)
