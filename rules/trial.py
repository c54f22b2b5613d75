"""A roll as a person asks for it. It is stored while it is awaited, so a new field needs a default."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from rules.dice import Dice, Formula, bind, with_edge
from rules.table import Term


@dataclass(frozen=True, slots=True)
class Trial:
    """A formula, or traits, or neither for "the roll that is due"."""

    dice: Dice | None = None
    traits: tuple[str, ...] = ()
    difficulty: int | None = None
    bonus: int = 0
    speciality: bool = False
    reason: str = ""
    aim: Literal["", "under", "over"] = ""  # which way a formula must meet its difficulty, if the person said
    edge: int = 0  # advantage if positive, disadvantage if negative; `dice` already holds it
    terms: tuple[Term, ...] = ()  # the parts of the dice's modifier that have a name
    formula: Formula | None = None  # stands for `dice` until its `traits` have values
    target: Formula | None = None  # and this for `difficulty`
    mistyped: str = ""  # a formula in prose that cannot be rolled
    then: tuple["Trial", ...] = ()  # the rolls that the same request goes on with

    @property
    def each(self) -> tuple["Trial", ...]:
        return (replace(self, then=()), *self.then)

    def with_values(self, value_of: Callable[[str], int]) -> "Trial":
        if self.formula is None:
            return self
        dice, figures = bind(self.formula, value_of)
        if self.edge:
            dice = with_edge(dice, keeps_lowest=(self.edge < 0) != (self.aim == "under"))
        return replace(
            self,
            dice=dice.plus(self.bonus),
            traits=(),
            difficulty=bind(self.target, value_of)[0].modifier if self.target else self.difficulty,
            bonus=0,
            edge=0,
            terms=tuple(Term(one.value, one.trait, one.label) for one in figures if one.trait or one.label),
            formula=None,
            target=None,
        )

    def is_met_by(self, total: int) -> bool | None:
        """Whether a bare formula must go over or under its difficulty is anyone's guess, so it gets no verdict."""
        if not self.aim or self.difficulty is None:
            return None
        return total <= self.difficulty if self.aim == "under" else total >= self.difficulty
