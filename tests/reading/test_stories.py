"""Long posts. The labels are a model's."""

from pathlib import Path

import pytest

from forumbot.reading.moves import Declaration
from tests.reading.stories import load, tally, verdict
from tests.reading.table import context, read

HERE = Path(__file__).parent
UNSEEN = load(HERE / "unseen" / "long.jsonl")
ROWS = load(HERE / "long_posts" / "batch7.jsonl")


def test_a_story_that_was_not_fitted_is_read_right_or_asked_about_and_hardly_ever_wrong():
    found = tally(UNSEEN)
    assert found["right"] >= 0.65 * found.total()
    assert found["misread"] <= 0.05 * found.total()
    assert found["wrong"] <= 0.01 * found.total()


def test_an_action_line_is_right_and_sure_whatever_the_story():
    found = tally(UNSEEN, with_line=True)
    assert found["right"] >= 0.95 * found.total()
    assert found["wrong"] <= 0.01 * found.total()


def test_the_same_blow_is_sure_alone_and_read_back_at_the_end_of_a_long_story():
    blow = "Guillaume frappe Roche au visage."
    opening = "La nuit est froide. La pluie ne cesse pas depuis le matin. Les quais sont déserts à cette heure. "
    stories = (blow, f"{opening}Une cloche sonne au loin, du côté du port. {blow}")
    moves = [move for story in stories for move in read(story, context()) if isinstance(move, Declaration)]
    assert [move.certainty for move in moves] == ["sure", "likely"]


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        pytest.param("r019", {"right"}, id="a tug is no shot"),
        pytest.param("r020", {"right", "asked"}, id="the last opponent is not assumed when another is in mind"),
        pytest.param("r023", {"right"}, id="the nearest table is nobody"),
        pytest.param("r028", {"right"}, id="cutting clothes to dress a wound is no blow"),
    ],
)
def test_a_story_that_invites_a_misreading(post, expected):
    assert verdict(next(row for row in ROWS if row["id"] == post)) in expected


def test_a_players_name_as_a_label_tells_whom_the_gm_calls_tu():
    row = next(row for row in ROWS if row["id"] == "r024")
    assert verdict(row | {"expect": {"Professeur Halden": row["expect"]["Professeur Halden"]}}) == "right"
