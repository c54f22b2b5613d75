import logging
import time

import pytest
from werkzeug import Response

from forumbot.daemon import Daemon
from forumbot.daemon.pace import DAY, HOUR, MINUTE
from forumbot.daemon.releasing import release
from forumbot.ledger import Ledger
from forumbot.settings.config import Config
from tests.adapters.sites import running
from tests.daemon.arena import BOT, arena_with, opening

ATTACK, RIPOSTE = "!action attaque Voyou", "!action Voyou : attaque Marc"


def spoil(arena, prefix, response):
    arena.app = lambda environ, respond: (response if environ["PATH_INFO"].startswith(prefix) else arena.faults)(
        environ, respond
    )


def test_a_new_fight_is_found_and_answered_once(arena):
    topic = arena.fight()
    arena.poll(times=2)
    arena.start()
    assert len(arena.bot_posts(topic)) == 1
    assert arena.ledger.fights.latest(topic).clock.prompt_post == arena.bot_posts(topic)[0].id


def test_a_first_start_answers_no_old_post_even_when_edited(idle):
    topic = idle.open(opening())
    old = idle.say(topic, "Marc", "!jet 1d6")
    idle.say(topic, BOT, "Réf. FB-23456789")
    idle.start()
    idle.chat(topic, 1)
    idle.poll()
    idle.board.edit(old, "!jet 1d8")
    idle.poll(after=3 * MINUTE)
    assert (idle.sends(), idle.problems()) == (0, [])


def test_an_old_topic_beyond_the_first_page_can_start_a_fight_without_its_history_being_read():
    with arena_with(topics_per_page=3) as arena:
        topic = arena.open("!jet 1d6")
        arena.chat(topic, 100)
        for _ in range(12):
            arena.open("Bavardage")
        arena.start()
        arena.say(topic, "MJ", opening())
        paths = arena.requests()
        assert len(arena.bot_posts(topic)) == 1
        assert sum(path.startswith("/f") for path in paths) == 1
        assert sum(path.startswith("/t") for path in paths) <= 4


def test_an_idle_poll_costs_one_request_per_section():
    with arena_with(topics_per_page=4) as arena:
        sections = [arena.section, arena.board.add_section("Port").id]
        arena.start(sections=sections)
        topics = [arena.open(opening(), section=section) for section in sections for _ in range(9)]
        arena.poll(times=2)
        assert all(len(arena.bot_posts(topic)) == 1 for topic in topics)
        assert arena.requests() == ["/f1-", "/f2-"]


def test_a_listing_that_fails_on_its_second_page_loses_no_topic():
    with arena_with(topics_per_page=2) as arena:
        arena.start()
        topics = [arena.open("!jet 1d6") for _ in range(5)]
        spoil(arena, "/f1p", Response("", 500))
        arena.poll()
        arena.app = arena.faults
        arena.poll()
        assert [len(arena.bot_posts(topic)) for topic in topics] == [1] * 5


def test_a_topic_is_read_from_its_cursor(arena):
    topic = arena.open("Taverne")
    arena.chat(topic, 41)
    arena.poll()
    arena.chat(topic, 1)
    assert arena.requests() == ["/f1-", f"/t{topic}p40-"]


def test_a_named_topic_is_watched_outside_the_sections(idle):
    topic = idle.open("!jet 1d6", section=idle.board.add_section("Ailleurs").id)
    idle.start(topics=[topic])
    assert not idle.bot_posts(topic)
    idle.say(topic, "Marc", "!jet 1d8")
    idle.poll()
    assert len(idle.bot_posts(topic)) == 1
    idle.start()
    idle.say(topic, "Marc", "!jet 1d8")
    assert idle.requests(after=3 * MINUTE) == ["/f1-"]


def test_an_edit_pages_back_is_read_before_the_dice(arena):
    topic = arena.fight()
    post = arena.say(topic, "Marc", ATTACK)
    arena.chat(topic, 12)
    arena.poll()
    arena.board.edit(post, "!action attaque Brute")
    arena.say(topic, "MJ", "!action Voyou : passe\n!action Brute : passe")
    arena.poll()
    assert [event.pairing.fighters for event in arena.events(topic, "settled") if event.outcome] == [("Marc", "Brute")]


def test_no_die_is_drawn_for_a_deleted_intention(arena):
    topic = arena.fight()
    post = arena.say(topic, "Marc", ATTACK)
    arena.chat(topic, 7)
    arena.poll()
    arena.board.delete(post)
    arena.say(topic, "MJ", f"{RIPOSTE}\n!action Brute : passe")
    arena.poll(times=3)
    assert not arena.rolls(topic)
    assert arena.ledger.fights.latest(topic).awaited == ("Marc",)


@pytest.mark.parametrize("mishap", ["shifted", "missing once", "maintenance"])
def test_a_post_that_only_seems_gone_is_not_deleted(arena, mishap):
    topic = arena.fight()
    fillers = arena.chat(topic, 8)
    post = arena.say(topic, "Marc", ATTACK)
    arena.poll()
    arena.chat(topic, 1)
    if mishap == "shifted":
        for filler in fillers:
            arena.board.delete(filler)
    elif mishap == "missing once":
        arena.board.hide(post)
        arena.poll()
        arena.board.show(post)
    else:
        spoil(arena, "/t", Response("<html><body>Maintenance</body></html>", mimetype="text/html"))
        arena.poll(times=2)
        arena.app = arena.faults
    arena.poll(after=2 * MINUTE, times=3)
    assert not arena.ledger.posts.get(post).is_deleted
    assert "Marc" not in arena.ledger.fights.latest(topic).awaited


def test_the_short_cycle_finds_an_edit_and_a_late_approval(arena):
    topic = arena.fight()
    late = arena.say(topic, "Marc", ATTACK)
    arena.board.hide(late)
    edited = arena.say(topic, "MJ", "Le vent se lève.")
    arena.poll()
    arena.board.show(late)
    arena.board.edit(edited, f"Le vent se lève.\n{RIPOSTE}\n!action Brute : passe")
    assert arena.poll().rereadings == 0
    assert arena.poll(after=3 * MINUTE).rereadings == 1
    assert len(arena.rolls(topic)) == 2


def test_the_sweep_flags_an_old_edit(arena):
    topic = arena.fight()
    post = arena.say(topic, "Marc", ATTACK)
    arena.say(topic, "MJ", f"{RIPOSTE}\n!action Brute : passe")
    arena.poll()
    arena.chat(topic, 20)
    arena.poll(after=2 * HOUR, times=2)
    arena.board.edit(post, "!action attaque Brute")
    arena.poll(after=HOUR)
    assert [event.flag for event in arena.events(topic, "flagged")] == ["edited_after_roll"]


def test_the_sweep_is_bounded_and_reaches_every_fight(arena):
    topics = {arena.open(opening()) for _ in range(25)}
    arena.poll()
    assert arena.poll(after=DAY).rereadings == 10
    reports = [arena.poll(after=MINUTE) for _ in range(30)]
    assert sum(report.rereadings for report in reports) == 15
    assert all(arena.ledger.topics.get(topic).swept_at for topic in topics)


def test_after_downtime_the_posts_are_read_before_the_deadline(arena):
    topic = arena.fight("rythme rapide, délai 24h")
    arena.say(topic, "Marc", ATTACK)
    arena.chat(topic, 11)
    arena.say(topic, "MJ", f"{RIPOSTE}\n!action Brute : passe")
    spoil(arena, "/t", Response("", 500))
    arena.poll(after=3 * DAY)
    arena.app = arena.faults
    arena.poll()
    assert len(arena.rolls(topic)) == 2
    assert "délai" not in arena.bot_posts(topic)[-1].text.split("➜")[0].lower()
    assert len(arena.bot_posts(topic)) == 2


def test_a_reminder_needs_no_news_but_waits_for_a_locked_topic(arena):
    topics = [arena.fight("délai 24h") for _ in range(2)]
    arena.board.lock(topics[1])
    arena.poll(after=19 * HOUR)
    assert [len(arena.bot_posts(topic)) for topic in topics] == [2, 1]
    assert not arena.ledger.fights.latest(topics[1]).clock.has_reminded


@pytest.mark.parametrize("status", [404, 500, 302])
def test_a_broken_topic_stops_no_other_and_is_reported_once(arena, caplog, status):
    broken, sound = arena.open("!jet 1d6"), arena.open("!jet 1d6")
    spoil(arena, f"/t{broken}", Response("", status, {"Location": "http://127.0.0.1:1/"} if status == 302 else {}))
    arena.poll()
    assert len(arena.bot_posts(sound)) == 1
    arena.poll(after=HOUR, times=6)
    assert arena.problems() == [("unreadable", broken)]
    assert sum(record.levelno >= logging.ERROR for record in caplog.records) == 1
    arena.app = arena.faults
    arena.poll(after=HOUR)
    assert (len(arena.bot_posts(broken)), arena.problems()) == (1, [])


def test_a_deleted_topic_can_be_given_up(arena):
    topic = arena.fight()
    for post in arena.board.posts(topic):
        arena.board.delete(post.id)
    arena.poll(after=HOUR)
    assert arena.problems() == [("unreadable", topic)]
    arena.ledger.topics.release(topic, skips=True)
    arena.poll()
    assert (arena.problems(), arena.requests(after=4 * DAY)) == ([], ["/f1-"])


def test_a_deleted_topic_with_no_fight_bothers_nobody(arena):
    topic = arena.open("Publicité")
    arena.poll()
    arena.board.delete(arena.board.posts(topic)[0].id)
    assert arena.requests(after=3 * MINUTE) == ["/f1-", f"/t{topic}-"]
    assert (arena.problems(), arena.requests(after=3 * MINUTE)) == ([], ["/f1-"])


def test_a_fault_of_the_bots_own_in_one_topic_stops_no_other(arena):
    broken, sound = arena.open("!jet 1d6"), arena.open("!jet 1d6")
    arena.ledger.db.execute(
        f"CREATE TRIGGER bug BEFORE INSERT ON outbox WHEN new.topic = {broken} BEGIN SELECT raise(ABORT, 'bug'); END"
    )
    arena.poll()
    assert (len(arena.bot_posts(sound)), arena.problems()) == (1, [("unreadable", broken)])


def test_a_listing_with_no_post_ids_still_tells_history_from_news():
    with running("mybb") as site, Ledger.in_memory() as ledger, site.connect() as forum:
        site.board.topics_per_page = 3
        topics = [site.open_topic("Ancien", "!jet 1d6") for _ in range(10)]
        forum_settings = {"url": site.url, "engine": "mybb", "account": "Le_Conteur"}
        settings = Config(gms=[site.ids["MJ"]], forum=forum_settings, watch={"sections": [site.section]})
        daemon = Daemon(settings, ledger, forum)
        daemon.poll()
        for topic in topics[:4]:
            site.reply("MJ", topic, "Du nouveau.")
        site.reply("MJ", topics[0], "!jet 1d8")
        assert (daemon.poll().posts, ledger.db["rolls"].count, ledger.health.problems()) == (1, 1, [])
        assert ledger.topics.get(topics[4]) is None
        daemon.poll()
        before = forum.requests_made
        daemon.poll()
        assert forum.requests_made == before + 1


def test_a_missing_section_stops_no_other(idle):
    idle.start(sections=[9, idle.section])
    assert len(idle.bot_posts(idle.fight())) == 1
    assert idle.problems() == [("section", 9)]
    idle.start()
    assert idle.problems() == []


def test_retry_after_is_honoured_across_restarts(arena):
    arena.faults.retry_after = 600
    arena.faults.script("too_many")
    assert arena.poll().wait == 600
    before = len(arena.faults.log)
    arena.start()
    assert len(arena.faults.log) == before
    assert arena.requests(after=600)


def test_it_backs_off_from_a_forum_that_is_down(arena):
    arena.faults.rate, arena.faults.kinds = 1, ["error"]
    assert sum(len(arena.requests(after=MINUTE)) for _ in range(60)) < 10
    assert arena.problems() == [("unreachable", 0)]
    arena.faults.calm()
    arena.poll(after=15 * MINUTE)
    assert arena.problems() == []


def test_it_polls_less_when_all_is_quiet(arena):
    assert [arena.poll(after=after).wait for after in (1, HOUR, DAY)] == [60, 120, 240]
    arena.open("Bonjour")
    assert arena.poll().wait == 60


def test_a_refused_password_is_never_tried_again_even_after_a_restart(idle, caplog):
    idle.start(password="wrong-password")
    before = len(idle.faults.log)
    idle.poll(after=DAY)
    idle.start(password="wrong-password")
    assert (len(idle.faults.log), idle.problems()) == (before, [("blocked", 0)])
    assert len(caplog.records) == 1
    assert "wrong-password" not in caplog.text + "".join(idle.ledger.db.conn.iterdump())


def test_a_block_invites_the_relay_and_a_wrong_password_does_not(idle):
    idle.start(password="wrong-password")
    assert [problem.invites_relay for problem in idle.ledger.health.problems()] == [False]
    release(idle.ledger, None)
    spoil(idle, "/", Response("Forbidden", 403))
    idle.start()
    assert [problem.invites_relay for problem in idle.ledger.health.problems()] == [True]
    idle.app = idle.faults
    assert idle.requests(after=DAY) == []


def test_the_loop_polls_until_it_is_stopped(idle):
    idle.start(poll_interval=0.02)
    with idle.daemon.running():
        topic = idle.open("!jet 1d6")
        deadline = time.monotonic() + 20
        while not idle.bot_posts(topic) and time.monotonic() < deadline:
            time.sleep(0.01)
    assert len(idle.bot_posts(topic)) == 1
    assert idle.ledger.outbox.count_unfinished() == 0
