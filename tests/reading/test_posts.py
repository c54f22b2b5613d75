"""Short posts, mostly of one or two sentences. The labels are a model's."""

from collections import Counter
from pathlib import Path

from forumbot.reading.moves import Declaration
from tests.reading.stories import load
from tests.reading.table import PLAYERS, outcome, verdict

ROWS = [row for path in sorted(Path(__file__).parent.glob("posts/*.jsonl")) for row in load(path)]


def test_short_posts_are_read_right_and_mostly_sure():
    cases = [(row, outcome(row, step)) for row in ROWS for step in row["steps"]]
    verdicts = [(row, verdict(row["expect"], moves)) for row, moves in cases]
    assert [row["text"] for row, found in verdicts if found == "wrong"] == []
    tally = Counter(found for _, found in verdicts)
    assert tally["right"] >= 0.97 * len(cases)
    assert tally["misread"] <= 0.007 * len(cases)
    blows = [
        move.certainty
        for row, moves in cases
        for move in moves
        if isinstance(move, Declaration)
        and move.intention.target not in (None, *PLAYERS)
        and row["text"].count(".") < 3
    ]
    assert blows.count("sure") >= 0.93 * len(blows)
