import random
from collections import Counter

import pytest

from forumbot.site.differences import compare
from forumbot.site.fairness import Tally, chi_squared_tail, verdicts


@pytest.mark.parametrize(
    ("value", "degrees", "chance"),
    [(3.841, 1, 0.05), (5.991, 2, 0.05), (15.086, 5, 0.01), (16.919, 9, 0.05), (43.820, 19, 0.001), (0, 9, 1)],
)
def test_the_tail_matches_the_printed_tables(value, degrees, chance):
    assert chi_squared_tail(value, degrees) == pytest.approx(chance, rel=1e-3)


def test_a_small_sample_gets_no_verdict_however_odd():
    assert verdicts([Tally(10, "declared", {10: 49})]) == ["too_few"]
    assert verdicts([Tally(10, "declared", {10: 50})]) == ["unusual"]


def test_a_slight_lean_shows_in_the_mean_before_the_bars():
    leaning = Tally(20, "declared", {face: 24 if face > 10 else 16 for face in range(1, 21)})
    assert leaning.spread_chance > 0.5
    assert verdicts([leaning]) == ["unusual"]


def test_one_odd_tally_among_many_is_no_alarm():
    odd = Tally(2, "bot", {1: 35, 2: 65})
    assert verdicts([odd]) == ["unusual"]
    assert verdicts([odd, *[Tally(2, "forum", {1: 50, 2: 50})] * 5]) == ["uneven", *["ordinary"] * 5]


def test_pages_of_fair_dice_seldom_raise_an_alarm():
    draw = random.Random(1)

    def page():
        return [Tally(n, "bot", Counter(draw.choices(range(1, n + 1), k=120))) for n in (4, 6, 10, 20, 100)]

    assert sum("unusual" in verdicts(page()) for _ in range(1000)) <= 18


@pytest.mark.parametrize("sides", [2, 20, 21, 37, 100, 1000])
def test_every_face_is_in_one_bar(sides):
    bars = Tally(sides, "bot", dict.fromkeys(range(1, sides + 1), 3)).bars
    assert sum(bar.count for bar in bars) == 3 * sides
    assert all(bar.count == pytest.approx(bar.expected) for bar in bars)


@pytest.mark.parametrize("padding", ["", "mot " * 20_000])
def test_an_edit_is_marked_word_by_word(padding):
    texts = f"{padding}Il frappe le garde.\nJ’ai fait 3.", f"{padding}Il frappe le chef.\nJ’ai fait 9."
    before, after = compare(*texts)
    assert [words for words, differs in before if differs] == ["garde", "3"]
    assert [words for words, differs in after if differs] == ["chef", "9"]
    assert tuple("".join(words for words, _ in side) for side in (before, after)) == texts
