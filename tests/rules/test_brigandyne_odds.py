"""Exact odds, against sums worked out here from the rules."""

from fractions import Fraction

import pytest

from rules.odds import exchange_odds, preview
from tests.rules.brigandyne_cast import SYSTEM, bout
from tests.rules.harness import act

EXPLOSION = 5.5 / 0.9


def mean_damage(faces, bonus):
    return sum((face % 10 or 10 + EXPLOSION) + bonus for face in faces) / 100


def odds_of(action):
    return exchange_odds(SYSTEM, *preview(SYSTEM, bout().scene, "Ulric", act(action, "Bandit")), "Ulric")


def test_a_duel():
    odds = odds_of("attack")
    assert (odds.win, odds.tie, odds.lose) == (Fraction(3, 5), 0, Fraction(2, 5))
    assert odds.dealt == pytest.approx(mean_damage(range(1, 61), 4 - 2))
    assert odds.taken == pytest.approx(mean_damage(range(61, 101), 3 - 1))


def test_a_charge_on_mou_30():
    # Chance, target, damage added: a success, a critical one, a failure, a fall.
    run_ups = [(0.27, 60, 1), (0.03, 60, 2), (0.63, 60, 0), (0.07, 50, -1)]
    odds = odds_of("charge")
    assert odds.win == Fraction(593, 1000)
    expected = sum(chance * mean_damage(range(1, needed + 1), 2 + added) for chance, needed, added in run_ups)
    assert odds.dealt == pytest.approx(expected)
