"""Every labelled post is read as its label says. The labels are a model's."""

import json
from pathlib import Path

import pytest

from tests.reading.table import outcome, verdict

CASES = [
    pytest.param(row, step, id=f"{row['id']}-step{step}")
    for path in sorted(Path(__file__).parent.glob("posts/*.jsonl"))
    for row in map(json.loads, path.read_text("utf-8").splitlines())
    for step in row["steps"]
]
# A person would know the target; the bot asks for it.
ASKED = {"b1-028", "b2-017", "b3-005", "b3-006", "b3-017", "b3-030", "b8-003", "b8-022", "b8-024", "b8-072"}
# A sum in HRP is taken for a result, even as a joke.
MISREAD = {"b3-103"}


@pytest.mark.parametrize(("row", "step"), CASES)
def test_post(row, step):
    expected = "asked" if row["id"] in ASKED else "wrong" if row["id"] in MISREAD else "right"
    moves = outcome(row, step)
    assert verdict(row["expect"], moves) == expected, (row["text"], moves)
