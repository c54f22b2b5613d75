"""What a system's formulas and conditions are made of: a finite tree, with no loop and no assignment."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

Kind = Literal["trait", "weapon", "gauge", "maximum", "shared", "local", "effect", "option", "fact"]
Whose = Literal["own", "actor", "target", "other"]

# The `local` values that mean something to the rules. An action may name others.
ROLL, DEFENCE, DAMAGE, HEALING = "roll", "defence", "damage", "healing"
OWN_VALUE = "="  # starts the key of those others
# The `fact`s.
DIE, DEFENCE_DIE, MARGIN, GAP = "die", "defence_die", "margin", "gap"
ROUND, ACTION, HELD = "round", "action", "held"

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
LOGIC = ("and", "or", "not")


@dataclass(frozen=True, slots=True)
class Number:
    value: Fraction


@dataclass(frozen=True, slots=True)
class Word:
    """A rank, an element, a die's face, the name of an action or of a weapon."""

    folded: str


@dataclass(frozen=True, slots=True)
class Name:
    kind: Kind
    key: str
    whose: Whose = "own"


@dataclass(frozen=True, slots=True)
class Throw:
    count: "Formula"
    sides: "Formula"
    notation: str = "{count}d{sides}"  # with what follows in the dice notation, such as `kh3`
    faces: tuple[str, ...] | tuple[int, ...] = ()  # of a die that the file declares
    name: str = ""  # of that die


@dataclass(frozen=True, slots=True)
class Operation:
    """`sign` is one of `+ neg * / min max ceil double if`, or of `COMPARISONS` or `LOGIC`."""

    sign: str
    operands: tuple["Formula", ...]
    text: str = field(default="", compare=False)  # as written


@dataclass(frozen=True, slots=True)
class Cases:
    """The values that a line of a table is for: `4-5`, `10+`, `feu, glace`."""

    ranges: tuple[tuple[float, float], ...] = ()
    words: tuple[str, ...] = ()
    text: str = ""  # as written

    def hold(self, value: Fraction | int, word: str | None = None) -> bool:
        if word is not None and self.words:
            return word in self.words
        return any(low <= value <= high for low, high in self.ranges)


@dataclass(frozen=True, slots=True)
class Lookup:
    key: "Formula"
    lines: tuple[tuple[Cases, "Formula"], ...]
    otherwise: "Formula"


Formula = Number | Word | Name | Throw | Operation | Lookup


def number(value: int) -> Number:
    return Number(Fraction(value))


def parts(formula: Formula) -> tuple[Formula, ...]:
    match formula:
        case Throw():
            return formula.count, formula.sides
        case Operation():
            return formula.operands
        case Lookup():
            return formula.key, *(value for _, value in formula.lines), formula.otherwise
    return ()


def nodes(formula: Formula) -> Iterator[Formula]:
    yield formula
    for part in parts(formula):
        yield from nodes(part)
