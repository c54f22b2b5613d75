"""How a system asks for dice and choices, and says what happened.

A system's code runs straight through. When a die is not in yet, the supplier raises `NeedsDice` and the copy of the
scene is thrown away; the step is run again later with the dice gathered so far. Those dice are the whole stored state,
and running a step once more with the same dice is all that a correction or a late choice takes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from rules.dice import Dice, Roll


@dataclass(frozen=True, slots=True)
class Term:
    """One named part of a sum."""

    value: int
    key: str  # a trait, or a key of the catalogue's `[terms]`
    text: str = ""  # a user's own words for it, such as a weapon's name; shown instead of the key


@dataclass(frozen=True, slots=True)
class Check:
    """A roll that the rules call for."""

    fighter: str
    purpose: str  # a key of the catalogue's `[purposes]`; with the fighter, it finds the same die again in a correction
    dice: Dice  # with no modifier: `terms` hold it
    terms: tuple[Term, ...] = ()
    needed: int | None = None
    roll_under: bool = False
    basis: tuple[Term, ...] = ()  # what `needed` adds up from, or the size of a pool if there is no `needed`
    automatic: bool = False  # the bot rolls it without asking: initiative, costs, damage, explosions
    decisive: bool = True  # False if it changes neither the winner nor the damage, so odds need not branch on it

    @property
    def formula(self) -> Dice:
        return self.dice.plus(total(self.terms))


@dataclass(frozen=True, slots=True)
class Rolled:
    """A check and its result. Read `check` from here: the GM may have replaced the one that was asked for.

    Systems read `total` and `natural`, never single faces, so that a typed total will do and odds can group by total.
    """

    check: Check
    roll: Roll

    @property
    def total(self) -> int:
        return self.roll.total

    @property
    def natural(self) -> int:
        return self.roll.natural


@dataclass(frozen=True, slots=True)
class Note:
    """A fact to tell, worded under the catalogue's `[notes]`.

    Next to a secret fighter, a note that holds a number or a sum is withheld: say what all must know in one without.
    """

    key: str
    fighter: str
    values: dict[str, int | str] = field(default_factory=dict)
    terms: tuple[Term, ...] = ()  # `{sum}` in the sentence


@dataclass(frozen=True, slots=True)
class Offer:
    """A choice that the rules leave to a person. Nobody waits for it: the default applies until they pick another."""

    key: str  # of the catalogue's `[offers]`
    fighter: str
    options: tuple[str, ...]  # keys of the catalogue's `[choices]`
    taken: str
    for_gm: bool = False
    was_picked: bool = False


Line = Rolled | Note | Offer
Picks = Mapping[str, Sequence[str]]
Supplier = Callable[[Sequence[Check]], Sequence[Rolled]]


class NeedsDice(Exception):
    def __init__(self, checks: Sequence[Check]) -> None:
        super().__init__(checks)
        self.checks = tuple(checks)


class Table:
    def __init__(self, supply: Supplier, picks: Picks | None = None, rulings: Picks | None = None) -> None:
        """`rulings` are the picks that may answer the GM's own choices; by default, all of them."""
        self._supply = supply
        self._picks = picks or {}
        self._rulings = self._picks if rulings is None else rulings
        self.lines: list[Line] = []

    def roll(self, check: Check) -> Rolled:
        return self.roll_together(check)[0]

    def roll_together(self, *checks: Check) -> Sequence[Rolled]:
        """For rolls that don't depend on each other, so that two players are asked at once."""
        results = self._supply(checks)
        self.lines += results
        return results

    def choose(self, key: str, fighter: str, options: Sequence[str], default: str, *, for_gm: bool = False) -> str:
        """The option picked for this fighter, ahead of time or afterwards; else the default."""
        picks = self._rulings if for_gm else self._picks
        picked = next((pick for pick in picks.get(fighter, ()) if pick in options), None)
        self.lines.append(Offer(key, fighter, tuple(options), picked or default, for_gm, picked is not None))
        return picked or default

    def note(self, key: str, fighter: str, terms: Sequence[Term] = (), /, **values: int | str) -> None:
        self.lines.append(Note(key, fighter, values, tuple(terms)))


def total(terms: Sequence[Term]) -> int:
    return sum(term.value for term in terms)


def nonzero(*terms: Term) -> tuple[Term, ...]:
    return tuple(term for term in terms if term.value)
