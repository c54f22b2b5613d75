"""Compares the faces that came up with what a fair die would give."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

MAX_BARS = 20
BARS_OF_A_LARGE_DIE = 10
MIN_EXPECTED = 5  # per bar: below this, the chi-squared law is a poor guide
USUAL = 0.05
ALARM = 0.01  # how often a page of fair dice may call any of them unusual
TESTS_PER_TALLY = 2  # the spread of the faces, and their mean

Verdict = Literal["too_few", "ordinary", "uneven", "unusual"]


@dataclass(frozen=True, slots=True)
class Bar:
    first: int
    last: int
    count: int
    expected: float

    @property
    def label(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}–{self.last}"


@dataclass(frozen=True, slots=True)
class Tally:
    """One kind of die, from one source."""

    sides: int
    source: str
    faces: Mapping[int, int]  # how often each came up

    @property
    def count(self) -> int:
        return sum(self.faces.values())

    @property
    def bars(self) -> list[Bar]:
        count = self.count
        return [
            Bar(run[0], run[-1], sum(self.faces.get(face, 0) for face in run), count * len(run) / self.sides)
            for run in self._runs()
        ]

    @property
    def needed(self) -> int:
        """How many dice it takes to say anything."""
        return math.ceil(MIN_EXPECTED * self.sides / min(map(len, self._runs())))

    @property
    def mean(self) -> float:
        return sum(face * times for face, times in self.faces.items()) / self.count

    @property
    def usual_means(self) -> tuple[float, float]:
        fair = self._fair_mean()
        return fair.inv_cdf(USUAL / 2), fair.inv_cdf(1 - USUAL / 2)

    @property
    def spread_chance(self) -> float:
        """How often a fair die gives bars at least this uneven."""
        bars = self.bars
        return chi_squared_tail(sum((bar.count - bar.expected) ** 2 / bar.expected for bar in bars), len(bars) - 1)

    @property
    def mean_chance(self) -> float:
        """Results that all lean a little high show in the mean long before they show in the bars."""
        return math.erfc(abs(self._fair_mean().zscore(self.mean)) / math.sqrt(2))

    def _fair_mean(self) -> NormalDist:
        return NormalDist((self.sides + 1) / 2, math.sqrt((self.sides**2 - 1) / 12 / self.count))

    def _runs(self) -> list[range]:
        bars = self.sides if self.sides <= MAX_BARS else BARS_OF_A_LARGE_DIE
        return [range(at * self.sides // bars + 1, (at + 1) * self.sides // bars + 1) for at in range(bars)]


def verdicts(tallies: Sequence[Tally]) -> list[Verdict]:
    """The more tallies there are, the rarer one must be to stand out (Bonferroni's correction)."""
    tests = TESTS_PER_TALLY * sum(tally.count >= tally.needed for tally in tallies)
    return [_verdict(tally, tests) for tally in tallies]


def _verdict(tally: Tally, tests: int) -> Verdict:
    if tally.count < tally.needed:
        return "too_few"
    chance = min(tally.spread_chance, tally.mean_chance)
    return "unusual" if chance * tests < ALARM else "uneven" if chance < USUAL else "ordinary"


def chi_squared_tail(value: float, degrees: int) -> float:
    """The closed form for whole degrees of freedom, which spares a dependency on SciPy."""
    if value <= 0:
        return 1.0
    half = value / 2
    powers = [degrees % 2 / 2 + step for step in range(degrees // 2)]
    series = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(series + (math.erfc(math.sqrt(half)) if degrees % 2 else 0), 1.0)
