"""No kind of text costs more than its length: eight times as much of it must not take sixteen times as long."""

import pytest

from tests.audit.sealed_game import ROSTER
from tests.bench.texts import HOSTILE, STORY, hostile, post_and_edit

SHORT, TIMES = 700, 8


@pytest.fixture(scope="module", autouse=True)
def vocabularies_are_loaded():
    post_and_edit(STORY, ROSTER)


@pytest.mark.parametrize("kind", HOSTILE)
def test_time_grows_linearly(kind):
    def growth(seed):
        short, long = (sum(post_and_edit(hostile(kind, size, seed), ROSTER)) for size in (SHORT, SHORT * TIMES))
        return long / short

    assert any(growth(seed) < 2 * TIMES for seed in range(3))  # a busy machine can spoil one try
