"""The d100 test: its target, its degrees and its units digit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rules.dice import parse
from rules.scene import Fighter
from rules.table import Check, Rolled, Table, Term, total

D100, EXPLODING_D10 = parse("1d100"), parse("1d10!")
SPECIALITY_BONUS = 5

Degree = Literal["minor", "major", "critical"]


@dataclass(frozen=True, slots=True)
class Result:
    """In an opposition the degree is mirrored: it is the winner's, whoever rolled."""

    roller: str
    succeeded: bool
    degree: Degree
    units: int  # the RU, from 1 to 10


def check(fighter: Fighter, purpose: str, basis: Sequence[Term], *, automatic: bool = False) -> Check:
    return Check(
        fighter.name, purpose, D100, needed=total(basis), roll_under=True, basis=tuple(basis), automatic=automatic
    )


def read(rolled: Rolled) -> Result:
    die, target = rolled.natural, rolled.check.needed or 0
    succeeded = rolled.total <= target and die != 100
    is_major = die <= 9 and target >= 20 if succeeded else die >= 91 and target < 80
    degree: Degree = "critical" if die % 10 == 0 else "major" if is_major else "minor"
    return Result(rolled.check.fighter, succeeded, degree, die % 10 or 10)


def announce(table: Table, result: Result) -> None:
    if result.degree != "minor":
        table.note(f"{result.degree}_{'success' if result.succeeded else 'failure'}", result.roller)


def explosion(table: Table, result: Result) -> Term:
    """Whoever rolled the d100 rolls this too, even against themselves."""
    return Term(table.roll(Check(result.roller, "explosion", EXPLODING_D10, automatic=True)).total, "explosion")


def is_double(die: int) -> bool:
    """100 is two zeros on the dice."""
    return die // 10 % 10 == die % 10
