"""Long posts. The labels are a model's, and the reader was fitted to them: these bounds only guard against decline."""

from pathlib import Path

from tests.reading.stories import load, tally

ROWS = [row for path in sorted(Path(__file__).parent.glob("long_posts/*.jsonl")) for row in load(path)]


def test_a_story_is_read_right_or_asked_about_and_hardly_ever_wrong():
    found = tally(ROWS)
    assert found["right"] >= 0.6 * found.total()
    assert found["misread"] <= 0.05 * found.total()
    assert found["wrong"] <= 0.01 * found.total()


def test_an_action_line_is_right_and_sure_whatever_the_story():
    found = tally(ROWS, with_line=True)
    assert found["right"] >= 0.97 * found.total()
    assert not found["wrong"]
