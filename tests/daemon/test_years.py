"""Clocks that jump, members who flood, and the answer to a question."""

import threading
import time
from datetime import UTC, datetime, timedelta

import pytest
from apscheduler.schedulers import base

from forumbot.daemon import schedule
from forumbot.daemon.pace import DAY, HOUR, MINUTE
from tests.daemon.arena import arena_with

YEAR = 365 * DAY
QUESTION = "!action attaque"


@pytest.mark.parametrize("jumps", [[YEAR, -YEAR], [-HOUR], [-YEAR], [HOUR, -HOUR]], ids=str)
def test_a_clock_that_jumps_stops_nothing_and_moves_no_deadline(arena, jumps):
    topic = arena.fight("rythme rapide, délai 24h")
    for jump in jumps:
        arena.faults.script("too_many")
        arena.poll()
        arena.now += jump
        assert arena.ledger.health.poll_state().is_overdue(arena.now)
        arena.start()
        arena.say(topic, "Badaud", "!jet 1d6")
        assert arena.poll().posts == 1
        assert not arena.ledger.health.poll_state().is_overdue(arena.now)
    arena.poll(after=16 * HOUR)
    assert not arena.ledger.fights.latest(topic).clock.has_reminded
    arena.poll(after=3 * HOUR)
    assert arena.ledger.fights.latest(topic).clock.has_reminded


def test_a_leave_taken_under_a_wrong_clock_keeps_its_length(arena):
    topic = arena.fight()
    arena.poll(after=YEAR)
    arena.say(topic, "Marc", "!absent 3 jours")
    arena.poll()
    arena.poll(after=-YEAR)
    assert arena.ledger.fights.latest(topic).seats["Marc"].away_until == pytest.approx(arena.now + 3 * DAY, abs=5)


def test_the_loop_goes_on_when_the_clock_is_set_back(monkeypatch):
    polls = []

    class Wrong(datetime):
        @classmethod
        def now(cls, zone=None):
            return datetime.now(zone) - timedelta(hours=1 if polls and time.monotonic() > polls[0] + 0.05 else 0)

    for module in (base, schedule):
        monkeypatch.setattr(module, "datetime", Wrong)
    with schedule.repeating(lambda: polls.append(time.monotonic()) or 0.1, 0.1, threading.Event()):
        deadline = time.monotonic() + 10
        while len(polls) < 3 and time.monotonic() < deadline:
            time.sleep(0.02)
    assert len(polls) >= 3


def test_one_member_draws_a_bounded_amount_of_text(arena):
    topic = arena.open("Taverne")
    for _ in range(30):
        arena.say(topic, "Badaud", "!jet 100d1000\n" * 20)
    arena.poll(times=4)
    assert arena.ledger.outbox.count_unfinished() == 0
    assert sum(len(post.text) for post in arena.bot_posts(topic)) < 80_000
    assert "il se tait" in "".join(post.text for post in arena.bot_posts(topic))


def test_under_flood_control_a_fight_is_answered_first():
    with arena_with(flood_seconds=10) as arena:
        arena.board.clock = lambda: datetime.fromtimestamp(arena.now, UTC)
        arena.start()
        topic = arena.fight()
        for _ in range(3):
            arena.open("!jet 1d6")
        arena.poll(after=MINUTE)
        arena.declare_round(topic)
        arena.poll(after=MINUTE)
        assert len(arena.bot_posts(topic)) == 2


def test_an_answer_is_looked_for_sooner_and_only_for_a_while(arena):
    topic = arena.fight()
    arena.say(topic, "Marc", QUESTION)
    assert arena.daemon.step() == 10
    paths = arena.run(4 * MINUTE)
    assert (paths.count("/f1-"), sum(path.startswith("/t") for path in paths) >= 20) == (4, True)
    arena.say(topic, "Marc", "Voyou")
    arena.run(1)
    assert "Marc" not in arena.ledger.fights.latest(topic).awaited
    other = arena.fight()
    arena.say(other, "Marc", QUESTION)
    arena.run(8 * MINUTE)
    assert arena.daemon.step() == MINUTE
