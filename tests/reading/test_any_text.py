"""Whatever people post, the readers answer, and in a time that grows with its length."""

import json
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.bbcode import parse
from forumbot.model.question import Doubt
from forumbot.reading import board
from forumbot.reading.moves import Declaration, RollReport, RollRequest
from forumbot.reading.results import reconcile
from rules import dice
from rules.registry import SYSTEMS
from rules.scene import Fighter, Intention
from tests.reading.table import NPCS, context, read

POSTS = [
    json.loads(line)["text"]
    for path in sorted(Path(__file__).parent.glob("posts/*.jsonl"))
    for line in path.read_text("utf-8").splitlines()
]
WORDS = sorted({word for post in POSTS for word in post.split()})
DUE = ["1d10+4", "1d100", "1d20+2dk+1", "5d6>=5", "2d10kh1-1"]
QUESTIONS = [
    None,
    Doubt("which_target", "Guillaume", NPCS["fr"], draft=Intention("attack")),
    Doubt("die_or_total", "Guillaume", number=7),
    Doubt("no_attempt", "Guillaume"),
]

texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=30).map(" ".join)
contexts = st.builds(
    context,
    role=st.sampled_from(["player", "gm"]),
    step=st.sampled_from([1, 3]),
    system=st.sampled_from(sorted(SYSTEMS)),
    due=st.sampled_from(DUE),
    question=st.sampled_from(QUESTIONS),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(texts, st.sampled_from(["", "HRP : "]), contexts)
def test_moves_only_name_fighters_that_the_author_may_move(text, mark, setting):
    board.read_rolls(parse(text), {})
    for move in read(mark + text, setting):
        if isinstance(move, Declaration | RollReport):
            assert move.fighter in setting.own
        if isinstance(move, Declaration):
            assert set(move.intention.targets) <= set(setting.scene.fighters)
        if isinstance(move, RollRequest) and not setting.is_gm:
            assert set(move.fighters) <= set(setting.own)
        if isinstance(move, RollReport):
            for due in map(dice.parse, DUE):
                result = reconcile(move, due)
                assert isinstance(result, Doubt) or result.dice == due


LONG = {
    "story": "Le vent se lève sur les quais. Guillaume frappe le Garde 7 pour le sonner, et Marc recule.\n\n",
    "one sentence": "il frappe le garde 7 et le garde 8 puis Marc, ",
    "attempts": "Les gardes frappent Marc. ",
    "figures": "HRP : 1d10+4 = 7, 1 + 2 3/4 ",
    "requests": "[HRP]Marc, lance Force+Bagarre diff 8[/HRP]",
    "unclosed": "(( [ [HRP] « (hrp ",
    "sheet": "!pj X\nForce : 3\n",
    "spaces": " " * 999 + "'",
    "letters": "a",
    "digits": "1",
}


@pytest.mark.parametrize("kind", LONG)
def test_the_longest_post_in_the_largest_fight(kind):
    role = "gm" if kind in ("attempts", "requests") else "player"
    guards = {f"Garde {n}": Fighter(f"Garde {n}", False, "npcs", "Garde") for n in range(1, 95)}
    setting = context(role, **({"own": (*guards,)} if role == "gm" else {}))
    setting.scene.fighters.update(guards)
    text = LONG[kind] * (60_000 // len(LONG[kind]))
    read("", setting)
    start = time.process_time()
    read(text, setting)
    board.imitates(parse(text))
    assert time.process_time() - start < 3  # far above what it takes, and far below a quadratic search
