"""At the fast pace, a post tells the last round and declares for the next. The labels are a model's."""

import json
from pathlib import Path

from tests.thread import GUILLAUME, MARC, THUG, THUGS, Game

ROWS = [json.loads(line) for line in Path(__file__).with_name("fast_pace.jsonl").read_text("utf-8").splitlines()]
SHEETS = (GUILLAUME + MARC + THUGS + THUG.replace("Voyou", "Roche")).replace("Santé ", "Santé 3")
FIRST_ROUND = """!action Guillaume : attaque Voyou 1
!action Voyou 1 : attaque Guillaume
!action Marc : attaque Voyou 2
!action Voyou 2 : attaque Marc
!action Roche : passe"""


def reading(row):
    faces = {"Guillaume": [8], "Voyou 1": [2], "Marc": [1], "Voyou 2": [8]}
    game = Game(f"!combat ethificat, rythme rapide\n{SHEETS}", faces)
    game.post("MJ", FIRST_ROUND)
    game.post(row["author"], row["text"])
    targets = {item["fighter"]: item["target"] for item in game.poll.read if item["kind"] == "intention"}
    if targets == row["targets"] and not (targets and "question" in game.read):
        return "right"
    return "asked" if targets.items() <= row["targets"].items() and game.poll.replies else row["text"]


def test_after_guillaume_and_the_second_thug_have_won():
    found = [reading(row) for row in ROWS]
    assert set(found) <= {"right", "asked"}
    assert found.count("right") >= 0.9 * len(ROWS)
