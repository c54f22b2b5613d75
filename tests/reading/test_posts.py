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
# A person would understand these. The bot asks about the first, and passes over the second.
ASKED = """
    b1-028 b10-004 b10-009 b10-012 b10-032 b10-069 b10-070 b11-002 b11-003 b11-008 b11-014 b11-017 b11-139 b11-141
    b11-152 b12-016 b12-021 b13-026 b14-003 b15-014 b15-034 b16-090-step1 b17-001 b2-017 b3-005 b3-006 b3-017 b3-030
    b8-022 b8-024 b8-072 b19-002 b19-010 b19-014 b19-015
"""
MISSED = """
    b11-089 b11-153 b11-164 b12-092 b12-128 b15-077 b16-038 b19-036
"""
SHORTFALLS = dict.fromkeys(ASKED.split(), "asked") | dict.fromkeys(MISSED.split(), "missed")


@pytest.mark.parametrize(("row", "step"), CASES)
def test_post(row, step):
    expected = SHORTFALLS.get(row["id"]) or SHORTFALLS.get(f"{row['id']}-step{step}", "right")
    moves = outcome(row, step)
    assert verdict(row["expect"], moves) == expected, (row["text"], moves)
