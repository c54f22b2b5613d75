"""At the fast pace, a post tells the last round and declares for the next. The labels are a model's."""

import json
from pathlib import Path

import pytest

from tests.thread import GUILLAUME, MARC, THUG, THUGS, Game

ROWS = [json.loads(line) for line in Path(__file__).with_name("fast_pace.jsonl").read_text("utf-8").splitlines()]
SHEETS = (GUILLAUME + MARC + THUGS + THUG.replace("Voyou", "Roche")).replace("Santé ", "Santé 3")
FIRST_ROUND = """!action Guillaume : attaque Voyou 1
!action Voyou 1 : attaque Guillaume
!action Marc : attaque Voyou 2
!action Voyou 2 : attaque Marc
!action Roche : passe"""


@pytest.mark.parametrize("row", ROWS, ids=range(len(ROWS)))
def test_after_guillaume_and_the_second_thug_have_won(row):
    faces = {"Guillaume": [8], "Voyou 1": [2], "Marc": [1], "Voyou 2": [8]}
    game = Game(f"!combat ethificat, rythme rapide\n{SHEETS}", faces)
    game.post("MJ", FIRST_ROUND)
    game.post(row["author"], row["text"])
    targets = {item["fighter"]: item["target"] for item in game.poll.read if item["kind"] == "intention"}
    assert targets == row["targets"], row["text"]
    assert not (targets and "question" in game.read)
