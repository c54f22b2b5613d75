"""A forum's own system, as its file states it. Names are as the file spells them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from rules.custom.formula import ROLL, Cases, Formula, Name
from rules.custom.parsing import Vocabulary

Aim = Literal["enemy", "enemies", "ally", "allies", "self"]
Pace = Literal["strict", "fast", "alternate"]
THE_ROLL = Name("local", ROLL)
UNBOUNDED = 1000  # the maximum of a counter that states none
Amounts = dict[str, Formula]  # by gauge


@dataclass(frozen=True, slots=True)
class Field:
    """A line of a sheet or of a weapon. A `number` with no default is asked for."""

    kind: Literal["number", "dice", "choice", "flag"]
    default: Formula | None
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Track:
    """A gauge. `name` is the trait that sets its maximum on a sheet."""

    name: str
    maximum: Formula | None
    start: Formula | None = None
    each_round: Formula | None = None
    absorbs: bool = False  # damage empties it before it reaches health


@dataclass(frozen=True, slots=True)
class Influence:
    """What an effect or an option changes for its bearer."""

    rolls: dict[str, Formula] = field(default_factory=dict)  # added to `ROLL` or `DEFENCE`
    traits: dict[str, Formula] = field(default_factory=dict)  # added too
    dealt: Formula | None = None  # replaces the damage
    taken: Formula | None = None


@dataclass(frozen=True, slots=True)
class Price:
    cost: Amounts = field(default_factory=dict)
    uses: Formula | None = None  # in a fight
    cooldown: int = 0  # the turns to wait between two uses
    requires: Formula | None = None
    is_learnt: bool = False  # only for those whose sheet lists it


@dataclass(frozen=True, slots=True)
class Option:
    """Declared with an action, it holds until its fighter's next one."""

    price: Price
    influence: Influence
    most: int = 1  # above 1, it is declared with a figure, and paid for that many times
    is_answer: bool = False


@dataclass(frozen=True, slots=True)
class Effect:
    influence: Influence
    turns: Formula | None = None  # of its bearer's
    each_round: Amounts = field(default_factory=dict)  # added
    skips: bool = False
    is_spent: bool = False  # by the first blow that it alters
    most: int = 1  # how many times over it can be borne


@dataclass(frozen=True, slots=True)
class Giving:
    effect: str
    on_self: bool = False
    condition: Formula | None = None


@dataclass(frozen=True, slots=True)
class Change:
    gauge: str
    amount: Formula
    is_gain: bool
    on_self: bool


@dataclass(frozen=True, slots=True)
class Consequences:
    damage: Formula | None = None
    healing: Formula | None = None
    changes: tuple[Change, ...] = ()
    effects: tuple[Giving, ...] = ()
    lifts: tuple[str, ...] = ()
    flags: dict[str, Formula] = field(default_factory=dict)  # when `again`, `riposte`, `victory` or `defeat` holds
    text: str = ""

    def over(self, usual: "Consequences") -> "Consequences":
        """A result's own, on top of those of its action."""
        restated = {(change.gauge, change.on_self, change.is_gain) for change in self.changes}
        kept = tuple(one for one in usual.changes if (one.gauge, one.on_self, one.is_gain) not in restated)
        return Consequences(
            self.damage or usual.damage,
            self.healing or usual.healing,
            kept + self.changes,
            usual.effects + self.effects,
            usual.lifts + self.lifts,
            usual.flags | self.flags,
            self.text or usual.text,
        )

    def formulas(self) -> Iterator[Formula]:
        conditions = (*(giving.condition for giving in self.effects), *self.flags.values())
        yield from filter(None, (self.damage, self.healing, *(change.amount for change in self.changes), *conditions))


@dataclass(frozen=True, slots=True)
class Result:
    name: str  # empty if it is not to be told
    cases: Cases | None
    condition: Formula | None
    succeeds: bool
    consequences: Consequences


@dataclass(frozen=True, slots=True)
class Threshold:
    """What a roll has to reach, found in the conditions so that people can be told."""

    comparison: Formula
    against: Formula
    is_under: bool
    offset: int  # 1 turns `> 12` into "13 or more"
    holds_on_success: bool  # whether `comparison` is true when the roll makes it


@dataclass(frozen=True, slots=True)
class Move:
    name: str
    aim: Aim
    values: dict[str, Formula]  # the `local` names, `ROLL` and `DEFENCE` among them
    results: tuple[Result, ...]  # the first that fits is the one
    success: Formula  # when none fits
    consequences: Consequences  # of a success
    price: Price
    read: Formula = THE_ROLL  # what the results' `cases` are about
    is_opposed: bool = False
    is_answer: bool = False  # it is played before the blows aimed at its fighter
    rolls_to_hit: bool = False  # whether anything reads its `ROLL`
    weight: int = 1  # in actions of a turn
    thresholds: dict[str, Threshold] = field(default_factory=dict)
    span: tuple[int, int] | None = None  # of a complete table, whose ends take what a modifier pushes off it

    @property
    def is_hostile(self) -> bool:
        return self.aim in ("enemy", "enemies")

    @property
    def outcomes(self) -> list[Consequences]:
        """Its own, then those of its results."""
        return [self.consequences, *(result.consequences for result in self.results)]

    def harmless(self) -> "Move":
        """The same roll, for the same price, that only succeeds or fails."""
        results = tuple(replace(result, name="", consequences=Consequences()) for result in self.results)
        return replace(self, results=results, consequences=Consequences())

    def formulas(self) -> Iterator[Formula]:
        """All that playing it may work out, its `values` aside."""
        for result in self.results:
            yield from filter(None, (result.cases and self.read, result.condition))
            yield from result.consequences.formulas()
        yield self.success
        yield from self.consequences.formulas()


@dataclass(frozen=True, slots=True)
class Ending:
    victory: Formula | None = None
    defeat: Formula | None = None
    rounds: int | None = None
    score: Formula | None = None  # the highest wins after `rounds`


@dataclass(frozen=True, slots=True)
class Definition:
    title: str
    traits: dict[str, Field]
    weapon: dict[str, Field]
    armoury: dict[str, dict[str, Formula]]  # by the weapon's word
    gauges: dict[str, Track]  # `HEALTH` first, if there is one
    shared: dict[str, Formula]
    moves: dict[str, Move]  # by action key
    options: dict[str, Option]
    effects: dict[str, Effect]
    always: Influence
    ending: Ending
    initiative: tuple[Formula, ...]  # each settles the ties of the one before
    rerolls_initiative: bool
    actions_per_turn: Formula
    pace: Pace
    words: dict[str, str]  # each `Word`, and its spelling
    typed: Vocabulary  # for the formulas that people put on a sheet or a weapon

    @property
    def awaits_answers(self) -> bool:
        return any(move.is_answer for move in self.moves.values()) or any(
            one.is_answer for one in self.options.values()
        )

    def own_moves(self) -> dict[str, Move]:
        """Each once, though it may also stand for a common action."""
        keys: dict[str, str] = {}
        return {key: move for key, move in self.moves.items() if keys.setdefault(move.name, key) == key}
