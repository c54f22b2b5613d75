import logging
import re
import sqlite3
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from adapters.forum import Receipt, Sent
from adapters.tree import Kind, own_text, text, wrap
from forumbot.daemon.pace import DAY, HOUR, MINUTE
from forumbot.ledger import Ledger
from forumbot.messages.message import Message
from forumbot.messages.styles import lines, spoiler
from tests.daemon.arena import arena_with, opening


def play_round(arena, topic):
    arena.declare_round(topic)
    return arena.poll()


def answer_next(arena, outcome, times=1):
    """The forum gives this answer, and posts nothing."""
    real, left = arena.forum.reply, [outcome] * times
    arena.forum.reply = lambda *request: Receipt(left.pop(), detail="Non.") if left else real(*request)


def errors(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR]


@pytest.mark.parametrize("fault", ["timeout", "cut", "error_after_post", "logout", "late", "late_cut", "queued"])
def test_a_post_that_arrived_is_not_sent_again(arena, fault):
    topic = arena.fight()
    arena.faults.script(fault)
    play_round(arena, topic)
    arena.poll(after=MINUTE, times=2)
    arena.faults.release()
    arena.poll(after=HOUR, times=5)
    assert (len(arena.bot_posts(topic)), arena.sends(), arena.problems()) == (2, 2, [])
    assert arena.ledger.fights.latest(topic).clock.prompt_post == arena.bot_posts(topic)[-1].id


def test_a_post_that_never_arrived_is_sent_again_after_several_polls_and_some_minutes(arena):
    topic = arena.fight()
    answer_next(arena, Sent.UNKNOWN)
    play_round(arena, topic)
    arena.say(topic, "Marc", "!état")
    arena.poll(times=6)
    assert len(arena.bot_posts(topic)) == 1
    arena.poll(after=5 * MINUTE)
    assert len(arena.bot_posts(topic)) == 2
    arena.poll(times=2)
    assert (len(set(arena.references(topic))), len(arena.rolls(topic))) == (3, 2)


def test_one_look_after_a_long_stop_does_not_establish_absence(arena):
    topic = arena.fight()
    answer_next(arena, Sent.UNKNOWN)
    play_round(arena, topic)
    arena.poll(after=HOUR)
    assert len(arena.bot_posts(topic)) == 1


def test_a_doubtful_first_post_is_held_since_it_may_be_queued_out_of_sight(arena, caplog):
    arena.faults.script("late_cut")
    topic = arena.fight()
    arena.poll(after=HOUR, times=8)
    arena.start()
    assert (arena.sends(), arena.problems(), len(errors(caplog))) == (1, [("held", topic)], 1)
    arena.faults.release()
    arena.ledger.topics.release(topic, skips=False)
    arena.poll(times=2)
    assert (arena.sends(), arena.problems()) == (1, [])


def test_resending_has_a_limit(arena):
    topic = arena.fight()
    answer_next(arena, Sent.UNKNOWN, times=3)
    play_round(arena, topic)
    arena.poll(after=HOUR, times=20)
    assert (len(arena.bot_posts(topic)), arena.problems()) == (1, [("held", topic)])


@pytest.mark.parametrize("outcome", [Sent.POSTED, Sent.DUPLICATE, Sent.QUEUED])
@pytest.mark.parametrize("skips", [False, True])
def test_an_accepted_post_that_never_shows_waits_for_the_operator(arena, outcome, skips):
    topic = arena.fight()
    answer_next(arena, outcome)
    play_round(arena, topic)
    arena.poll(after=HOUR, times=5)
    assert (len(arena.bot_posts(topic)), len(arena.problems())) == (1, 1)
    arena.ledger.topics.release(topic, skips=skips)
    arena.poll(times=2)
    _, last = arena.bot_posts(topic)
    assert ("abandonné" in last.text, "1d10" in last.text) == (skips, not skips)
    assert (arena.ledger.fights.latest(topic).clock.prompt_post, arena.problems()) == (last.id, [])


def test_a_queued_reply_that_the_thread_overtook_is_corrected_in_the_next(arena):
    topic = arena.fight()
    arena.faults.script("queued")
    play_round(arena, topic)
    play_round(arena, topic)
    assert (arena.sends(), arena.problems()) == (2, [("queued", topic)])
    arena.faults.release()
    arena.poll(after=HOUR, times=2)
    _, late, last = arena.bot_posts(topic)
    assert arena.references(topic)[1].removeprefix("FB-") in last.text
    assert "consigne est dépassée" in last.text
    assert ("tour 2" in late.text.split("➜")[-1], "tour 3" in last.text.split("➜")[-1]) == (True, True)
    assert arena.problems() == []


@pytest.mark.parametrize("outcome", [Sent.TOO_SOON, Sent.OVERTAKEN, Sent.LOGGED_OUT, Sent.REFUSED])
def test_unsent_replies_merge_with_every_result_and_one_prompt(arena, outcome):
    topic = arena.fight()
    answer_next(arena, outcome)
    play_round(arena, topic)
    arena.now += MINUTE
    play_round(arena, topic)
    _, last = arena.bot_posts(topic)
    assert (len(re.findall(r"1d10\W+\[", last.text)), last.text.count("➜"), arena.problems()) == (4, 1, [])


def test_flood_control_is_waited_out_and_every_topic_has_its_turn():
    with arena_with(flood_seconds=10) as arena:
        arena.board.clock = lambda: datetime.fromtimestamp(arena.now, UTC)
        arena.start()
        topics = [arena.open("!jet 1d6") for _ in range(3)]
        report = arena.poll()
        assert (arena.sends(), report.wait <= 11) == (2, True)
        assert arena.poll().posts == 0
        assert arena.sends() == 2
        arena.poll(after=11, times=2)
        assert [len(arena.bot_posts(topic)) for topic in topics] == [1, 1, 1]


def test_a_locked_topic_is_reported_once_and_answered_when_it_opens(arena, caplog):
    topic = arena.open(opening())
    arena.board.lock(topic)
    paths = [path for _ in range(60) for path in arena.requests(after=MINUTE)]
    assert sum(path.startswith("/post") for path in paths) <= 7
    assert (arena.problems(), len(errors(caplog))) == ([("locked", topic)], 1)
    arena.board.lock(topic, False)
    arena.poll()
    assert (len(arena.bot_posts(topic)), arena.problems()) == (1, [])


@pytest.mark.parametrize("profile", [{"reply": {"max_length": 900}}, {}], ids=["known limit", "unknown limit"])
def test_a_long_reply_is_split_with_nothing_lost_and_the_prompt_last(profile):
    with arena_with(max_bytes=1000) as arena:
        arena.start(profile=profile)
        topic = arena.open(f"{opening()}\n!aide")
        assert max(arena.poll().posts for _ in range(40)) == 1
        posts = arena.bot_posts(topic)
        assert len(posts) == len(set(arena.references(topic))) > 2
        assert ["➜" in post.text for post in posts] == [False] * (len(posts) - 1) + [True]
        assert arena.ledger.fights.latest(topic).clock.prompt_post == posts[-1].id
        whole = "".join(own_text(post.body) for post in posts)
        assert all(whole.count(command) >= 1 for command in ("!combat", "!pnj", "!corrige", "!annule", "!journal"))
        assert (arena.ledger.outbox.count_unfinished(), arena.problems()) == (0, [])


@pytest.mark.parametrize("limit", [12, 30, 100, 400])
def test_cutting_keeps_every_word_in_order(limit):
    rows = [text(f"ligne {number} de la liste") for number in range(9)]
    items = wrap(Kind.LIST, *(wrap(Kind.ITEM, row) for row in rows))
    rest = whole = Message((spoiler("Titre", lines(rows)), items, text("mot " * 50)), text("à vous de jouer"))

    def words(message):
        return [word for node in (*message.sections, message.prompt) if node for word in own_text(node).split()]

    def fits(message):
        return len(" ".join(words(message))) <= limit

    told = []
    while not fits(rest):
        head, rest = rest.cut(fits)
        assert fits(head)
        assert head.prompt is None
        told += words(head)
    assert told + words(rest) == words(whole)
    assert rest.prompt


def test_a_word_that_fits_nowhere_cannot_be_cut():
    assert Message((text("x" * 50),), text("suite")).cut(lambda message: False) is None


def test_a_reply_merged_into_the_previous_post_is_seen(arena):
    topic = arena.fight("délai 24h")
    (first,) = arena.bot_posts(topic)

    def merge(_, markup):
        arena.board.edit(first.id, f"{first.text}\n[hr]\n{markup}")
        return Receipt(Sent.MERGED, first.id)

    arena.forum.reply = merge
    arena.poll(after=19 * HOUR)
    assert (len(arena.references(topic)), arena.ledger.outbox.count_unfinished(), arena.problems()) == (2, 0, [])


def test_a_members_copy_of_the_reference_proves_nothing(arena):
    topic = arena.fight()
    answer_next(arena, Sent.UNKNOWN)
    play_round(arena, topic)
    arena.say(topic, "Badaud", f"Réf. {arena.ledger.outbox.first_unfinished(topic).reference} FB-23456789")
    arena.poll()
    assert (arena.ledger.outbox.count_unfinished(), arena.problems()) == (1, [])


def test_a_members_post_that_awaits_approval_is_not_answered(arena):
    topic = arena.open("!jet 1d6")
    read = arena.forum.read_topic

    def as_a_moderator(*request):
        view = read(*request)
        return replace(view, sightings=[replace(one, post=replace(one.post, is_queued=True)) for one in view.sightings])

    arena.forum.read_topic = as_a_moderator
    arena.poll()
    assert not arena.bot_posts(topic)


@pytest.mark.parametrize("had_unsent_reply", [False, True])
def test_a_restored_backup_freezes_the_fight_before_any_die_until_it_is_released(arena, had_unsent_reply):
    topic, other = arena.fight("rythme rapide, délai 24h"), arena.open("Taverne")
    if had_unsent_reply:
        arena.say(topic, "Marc", "!état")
        polls = arena.ledger.health.poll_state()
        arena.ledger.health.save(replace(polls, send_not_before=arena.now + 30))
        arena.poll()
    with Ledger.in_memory() as backup:
        arena.ledger.db.conn.backup(backup.db.conn)
        arena.now += MINUTE
        play_round(arena, topic)
        arena.ledger = backup
        arena.say(other, "Marc", "!jet 1d6")
        arena.start()
        arena.poll(after=2 * DAY, times=2)
        assert (arena.problems(), arena.rolls(topic)) == ([("frozen", topic)], [])
        assert (len(arena.bot_posts(topic)), len(arena.bot_posts(other))) == (2, 1)
        backup.topics.release(topic, skips=False)
        arena.poll(times=3)
        assert (arena.problems(), arena.rolls(topic), len(arena.bot_posts(topic))) == ([], [], 3)
        assert "sauvegarde" in arena.bot_posts(topic)[-1].text
        play_round(arena, topic)
        assert len(arena.rolls(topic)) == 2
        assert not any(seed in arena.bot_posts(topic)[1].text for seed in seeds_that_drew(backup))


def seeds_that_drew(ledger):
    seeds = [row["seed"] for row in ledger.db["seals"].rows if row["draws"] not in ("{}", "[]")]
    assert seeds
    return seeds


def test_a_full_disk_loses_nothing(arena, caplog):
    topic = arena.fight()
    pages = arena.ledger.db.execute("PRAGMA page_count").fetchone()[0]
    arena.ledger.db.execute(f"PRAGMA max_page_count = {pages}")
    for _ in range(5):
        play_round(arena, topic)
    assert "full" in arena.poll().troubles[0]
    assert len(errors(caplog)) == 1
    arena.ledger.db.execute("PRAGMA max_page_count = 100000")
    arena.poll(times=2)
    thread = "".join(post.text for post in arena.bot_posts(topic))
    assert len(re.findall(r"1d10\W+\[", thread)) == len(arena.rolls(topic)) == 10


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_database_locked_round_a_send_loses_and_repeats_nothing(idle, tmp_path, moment):
    with Ledger.open(tmp_path / "ledger.db") as idle.ledger:
        idle.ledger.db.execute("PRAGMA busy_timeout = 0")
        idle.start()
        other, reply = sqlite3.connect(tmp_path / "ledger.db", isolation_level=None), idle.forum.reply
        topic = idle.open(opening())
        if moment == "before":
            other.execute("BEGIN IMMEDIATE")
        else:
            idle.forum.reply = lambda *request: (other.execute("BEGIN IMMEDIATE"), reply(*request))[1]
        assert "locked" in idle.poll(times=2).troubles[0]
        other.close()
        idle.poll(after=HOUR, times=5)
        assert (idle.sends(), len(idle.bot_posts(topic)), idle.ledger.outbox.count_unfinished()) == (1, 1, 0)
