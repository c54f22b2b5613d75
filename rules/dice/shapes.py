"""What a dice formula is made of."""

from dataclasses import dataclass, replace

MAX_DICE = 100
MAX_FACES = 1000
MAX_EXPLOSIONS = 20  # per die
KRASSE_FACES = (3, 6)


@dataclass(frozen=True, slots=True)
class Group:
    """Dice of one kind that are read together, such as `4d6kh3`."""

    count: int
    sides: int
    negative: bool = False
    keep: int | None = None
    keep_lowest: bool = False
    explodes: bool = False
    hit_from: int | None = None  # counts the dice that reach this face, instead of adding them
    krasse: bool = False  # a dK: a d6 that is worth its face on 3 or 6, and nothing otherwise

    def worth(self, face: int) -> int:
        if self.hit_from is not None:
            return int(face >= self.hit_from)
        return face if not self.krasse or face in KRASSE_FACES else 0

    def __str__(self) -> str:
        text = f"{self.count}d{'k' if self.krasse else self.sides}{'!' if self.explodes else ''}"
        if self.keep is not None:
            text += f"k{'l' if self.keep_lowest else 'h'}{self.keep}"
        return text if self.hit_from is None else f"{text}>={self.hit_from}"


@dataclass(frozen=True, slots=True)
class Dice:
    """A whole formula. `str()` gives its canonical form: lower case, dice first, no `+0`."""

    groups: tuple[Group, ...]
    modifier: int = 0

    @classmethod
    def of(cls, count: int, sides: int, modifier: int = 0) -> "Dice":
        return cls((Group(count, sides),), modifier)

    @property
    def bare(self) -> "Dice":
        return replace(self, modifier=0)

    @property
    def count(self) -> int:
        return sum(group.count for group in self.groups)

    def plus(self, amount: int) -> "Dice":
        return replace(self, modifier=self.modifier + amount)

    def __str__(self) -> str:
        dice = "".join(f"{'-' if group.negative else '+'}{group}" for group in self.groups).removeprefix("+")
        return f"{dice}{self.modifier:+}" if self.modifier else dice
