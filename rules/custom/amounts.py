"""What a formula comes to: named terms to show, dice that are still to be thrown, or a word."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor

from rules import dice
from rules.custom import formula as f
from rules.custom.parsing import plain
from rules.dice import MAX_DICE, MAX_FACES, Dice, Group
from rules.table import Rolled, Term, nonzero, total

LIMIT = 100_000


@dataclass(frozen=True, slots=True)
class Amount:
    terms: tuple[Term, ...] = ()
    groups: tuple[Group, ...] = ()  # not thrown yet
    rest: Fraction = Fraction()  # what the whole terms leave out
    word: str | None = None

    @classmethod
    def of(cls, value: Fraction | int, key: str = "", text: str = "") -> "Amount":
        value = min(max(value, -LIMIT), LIMIT)
        return cls(nonzero(Term(floor(value), key, text)), rest=Fraction(value - floor(value)).limit_denominator(LIMIT))

    @property
    def value(self) -> Fraction:
        return total(self.terms) + self.rest

    @property
    def whole_terms(self) -> tuple[Term, ...]:
        return self.terms + nonzero(Term(floor(self.rest), ""))

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.terms + other.terms, self.groups + other.groups, self.rest + other.rest)

    def __neg__(self) -> "Amount":
        groups = tuple(replace(group, negative=not group.negative) for group in self.groups)
        return Amount(tuple(replace(term, value=-term.value) for term in self.terms), groups, -self.rest)

    def named(self, key: str) -> "Amount":
        return self if self.groups or self.word is not None else Amount.of(self.value, key)


def dice_of(throw: f.Throw, count: int, sides: int) -> Amount:
    """A sheet may bring a count or a size that no die has."""
    if throw.faces:
        names = tuple(face for face in throw.faces if isinstance(face, str))
        values = tuple(face for face in throw.faces if isinstance(face, int))
        return Amount(groups=(Group(1, sides, names=names, values=values, label=throw.name),))
    if count < 1 or sides < 2:
        return Amount.of(max(count, 0) * max(sides, 0))
    count, sides = min(count, MAX_DICE), min(sides, MAX_FACES)
    try:
        return Amount(groups=dice.parse(throw.notation.format(count=count, sides=sides)).groups)
    except dice.DiceError:  # such as keeping three dice of two
        return Amount(groups=(Group(count, sides),))


def gathered(groups: Sequence[Group]) -> Dice:
    """`1d8 + 1d8` is `2d8`. Dice past the limit of one roll are left out."""
    merged: list[Group] = []
    room = MAX_DICE
    for group in groups:
        group = replace(group, count=min(group.count, room)) if group.keep is None else group
        if not 0 < group.count <= room:
            continue
        room -= group.count
        if merged and group.keep is None and replace(merged[-1], count=group.count) == group:
            group = replace(group, count=merged.pop().count + group.count)
        merged.append(group)
    return Dice(tuple(merged))


def face_of(rolled: Rolled) -> str | None:
    group = rolled.check.dice.groups[0]
    is_named = group.names and rolled.check.dice.count == 1 and 1 <= rolled.natural <= group.sides
    return plain(group.names[rolled.natural - 1]) if is_named else None
