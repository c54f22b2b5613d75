"""What a roll is made of. All of it is stored, so a new field needs a default."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from rules.errors import RuleError
from rules.text import fold

MAX_DICE = 100
MAX_FACES = 1000
MAX_EXPLOSIONS = 20  # per die
MAX_REROLLS = 20  # per die; it is then drawn among its clear faces, which keeps the odds exact
KRASSE_FACES = (3, 6)
FUDGE_FACES = (-1, 0, 1)
SUM, PRODUCT, ATOM = range(3)  # how tightly a part of a formula holds together

T = TypeVar("T")
Sign = Literal["+", "-", "*", "/", "min", "max"]
OPERATIONS: dict[Sign, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "min": min,
    "max": max,
}


class DiceError(RuleError):
    """A formula or a set of faces that makes no sense. Its keys start with `dice_`."""


@dataclass(frozen=True, slots=True)
class Group:
    """Dice of one kind that are read together, such as `4d6kh3`. A face is always a number from 1 to `sides`."""

    count: int
    sides: int
    negative: bool = False
    keep: int | None = None
    keep_lowest: bool = False
    explodes: bool = False
    hit_from: int | None = None  # counts the dice that reach this face, instead of adding them
    krasse: bool = False  # a dK: a d6 that is worth its face on 3 or 6, and nothing otherwise
    rerolls: tuple[tuple[int, int], ...] = ()  # the runs of faces that are thrown again, ends included
    rerolls_once: bool = False
    values: tuple[int, ...] = ()  # the figure on each face, unless that is its number
    names: tuple[str, ...] = ()  # the words on each face, which is then worth its number
    label: str = field(default="", compare=False)

    def sized(self, count: int, sides: int, keep: int | None) -> "Group":
        """Every formula comes through here, and `replace` takes three times as long."""
        rerolls = self.rerolls and tuple((low, min(high, sides)) for low, high in self.rerolls)
        reading = self.keep_lowest, self.explodes, self.hit_from, self.krasse, rerolls, self.rerolls_once
        return Group(count, sides, self.negative, keep, *reading, self.values, self.names, self.label)

    def shows(self, face: int) -> int:
        return self.values[face - 1] if self.values else face

    def worth(self, face: int) -> int:
        if self.hit_from is not None:
            return int(face >= self.hit_from)
        return self.shows(face) if not self.krasse or face in KRASSE_FACES else 0

    def face_showing(self, shown: int | str) -> int | None:
        """The first face that bears this figure or these words."""
        if isinstance(shown, int) and not self.values:
            return shown
        borne = self.values or self.names
        return next((face for face, one in enumerate(borne, 1) if fold(str(one)) == fold(str(shown))), None)

    def is_clear(self, face: int) -> bool:
        return not any(low <= face <= high for low, high in self.rerolls)

    @property
    def clear_faces(self) -> list[int]:
        return list(filter(self.is_clear, range(1, self.sides + 1)))

    @property
    def bounds(self) -> tuple[int, int]:
        faces = range(1, self.sides + 1) if self.rerolls_once else self.clear_faces
        worths, counted = list(map(self.worth, faces)), self.keep or self.count
        low, high = counted * min(worths), counted * max(worths) * (MAX_EXPLOSIONS + 1 if self.explodes else 1)
        return (-high, -low) if self.negative else (low, high)

    @property
    def kind(self) -> str:
        """What follows the `d`."""
        if self.values:
            return "f" if self.values == FUDGE_FACES else "{" + ",".join(map(str, self.values)) + "}"
        return "k" if self.krasse else str(self.sides)

    def __str__(self) -> str:
        text = f"{self.count}d{self.kind}"
        for low, high in self.rerolls:
            text += "ro" if self.rerolls_once else "r"
            text += str(low) if low == high else f"<={high}" if low == 1 else f">={low}"
        text += "!" if self.explodes else ""
        if self.keep is not None:
            text += f"k{'l' if self.keep_lowest else 'h'}{self.keep}"
        return text if self.hit_from is None else f"{text}>={self.hit_from}"


@dataclass(frozen=True, slots=True)
class Figure:
    """A number in a formula, and where it comes from."""

    value: int
    trait: str = field(default="", compare=False)
    label: str = field(default="", compare=False)


Step = Figure | Sign | Literal["dice"]


@dataclass(frozen=True, slots=True)
class Dice:
    """A whole roll. `str()` gives its canonical form: lower case, dice first, no `+0`, and none of a person's words."""

    groups: tuple[Group, ...]
    modifier: int = 0
    steps: tuple[Step, ...] = ()  # in postfix order, `dice` being the next group; empty if the groups are just added

    @classmethod
    def of(cls, count: int, sides: int, modifier: int = 0) -> "Dice":
        return cls((Group(count, sides),), modifier)

    @property
    def bare(self) -> "Dice":
        return replace(self, modifier=0)

    @property
    def count(self) -> int:
        return sum(group.count for group in self.groups)

    @property
    def bounds(self) -> tuple[int, int]:
        """No total lies outside these."""
        groups = [group.bounds for group in self.groups]
        if self.steps:
            low, high = self.work_out(groups, lambda figure: (figure.value, figure.value), _bounds)
        else:
            low, high = sum(low for low, _ in groups), sum(high for _, high in groups)
        return low + self.modifier, high + self.modifier

    def total_of(self, groups: Iterable[int]) -> int:
        """From what each group came to."""
        if not self.steps:
            signed = (-total if group.negative else total for group, total in zip(self.groups, groups, strict=True))
            return sum(signed, self.modifier)
        return self.work_out(groups, lambda one: one.value, lambda sign, *both: OPERATIONS[sign](*both)) + self.modifier

    def plus(self, amount: int) -> "Dice":
        return Dice(self.groups, self.modifier + amount, self.steps) if amount else self

    def joined(self, sign: Literal["+", "-"], other: "Dice") -> "Dice":
        """One roll of both."""
        modifier = OPERATIONS[sign](self.modifier, other.modifier)
        if not self.steps and not other.steps:
            added = (replace(group, negative=group.negative != (sign == "-")) for group in other.groups)
            return Dice((*self.groups, *added), modifier)
        groups = tuple(replace(group, negative=False) for group in self.groups + other.groups)
        return Dice(groups, modifier, (*self.postfix, *other.postfix, sign))

    @property
    def postfix(self) -> tuple[Step, ...]:
        """`steps`, spelled out for a plain sum too."""
        if self.steps or not self.groups:
            return self.steps or (Figure(0),)
        steps: list[Step] = [Figure(0), "dice", "-"] if self.groups[0].negative else ["dice"]
        for group in self.groups[1:]:
            steps += ["dice", "-" if group.negative else "+"]
        return tuple(steps)

    def work_out(self, groups: Iterable[T], figure: Callable[[Figure], T], combine: Callable[[Sign, T, T], T]) -> T:
        """Follows the steps, on whatever stands for each group: its total, its odds or its wording."""
        left = iter(groups)
        stack: list[T] = []
        for step in self.postfix:
            if isinstance(step, Figure):
                stack.append(figure(step))
            elif step == "dice":
                stack.append(next(left))
            else:
                stack[-2:] = [combine(step, stack[-2], stack[-1])]
        return stack[0]

    def spelled(self, groups: Iterable[T], figure: Callable[[Figure], T]) -> list[T | str]:
        """The steps in reading order, with the signs and the parentheses that they need."""

        def leaf(item: T, rank: int = ATOM) -> tuple[list[T | str], int]:
            return [item], rank

        def number(one: Figure) -> tuple[list[T | str], int]:
            return leaf(figure(one), SUM if one.value < 0 else ATOM)

        return self.work_out(map(leaf, groups), number, infix)[0]

    def __str__(self) -> str:
        if self.steps:
            dice = "".join(self.spelled(map(str, self.groups), lambda figure: str(figure.value)))
        else:
            dice = "".join(f"{'-' if group.negative else '+'}{group}" for group in self.groups).removeprefix("+")
        return f"{dice}{self.modifier:+}" if self.modifier else dice


def infix(sign: Sign, left: tuple[list[T | str], int], right: tuple[list[T | str], int]) -> tuple[list[T | str], int]:
    """Each side comes with how tightly it holds together."""
    if sign in ("min", "max"):
        return [f"{sign}(", *left[0], ",", *right[0], ")"], ATOM
    rank = SUM if sign in "+-" else PRODUCT
    before = left[0] if left[1] >= rank else ["(", *left[0], ")"]
    after = right[0] if right[1] > rank else ["(", *right[0], ")"]
    return [*before, sign, *after], rank


def _bounds(sign: Sign, left: tuple[int, int], right: tuple[int, int]) -> tuple[int, int]:
    if sign == "/" and right[0] <= 0 <= right[1]:
        raise DiceError("dice_zero")
    ends = [OPERATIONS[sign](one, other) for one in left for other in right]
    return min(ends), max(ends)
