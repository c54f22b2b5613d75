"""What moderators do to topics."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from werkzeug import Request, Response

from forumbot.daemon.absences import MOST_LOOKED_UP
from forumbot.daemon.pace import DAY, HOUR, MINUTE
from forumbot.daemon.releasing import release
from forumbot.ledger import Ledger
from forumbot.settings.config import WatchSettings
from forumbot.site.view import View
from tests.daemon.arena import arena_with, opening


@pytest.fixture
def aside(arena):
    """A section that the bot can read, and does not watch."""
    return arena.board.add_section("Coulisses").id


def rewrite_topic_pages(arena, change):
    def app(environ, respond):
        response = Response.from_app(arena.faults, environ, buffered=True)
        if re.match(r"/t\d", Request(environ).path):
            response.set_data(change(response.get_data(as_text=True)))
        return response(environ, respond)

    arena.app = app


def public_fights(arena):
    watch = WatchSettings(sections=[arena.section], public_sections=[arena.section])
    try:
        return list(View(arena.ledger, watch, is_moderator=False).fights)
    finally:
        arena.ledger.db.execute("ROLLBACK")


def ids(arena, topic):
    return [post.id for post in arena.board.posts(topic)]


def flags(arena, topic):
    return [event.flag for event in arena.events(topic, "flagged")]


def played(arena):
    topic = arena.fight()
    arena.declare_round(topic)
    arena.poll()
    return topic


@pytest.mark.parametrize("place", ["readable", "staff only", "no breadcrumb"])
def test_a_fight_that_is_moved_out_leaves_the_public_site_and_resumes_when_it_is_back(arena, place):
    if place == "no breadcrumb":
        rewrite_topic_pages(arena, lambda page: re.sub(r'<p class="pathname-box">.*?</p>', "", page))
    topic = arena.fight("rythme rapide, délai 24h")
    assert public_fights(arena) == [f"{topic}-1"]
    arena.board.move(topic, arena.board.add_section("Privé", is_staff_only=place == "staff only").id)
    secret = arena.say(topic, "Marc", "!action attaque Voyou")
    arena.poll()
    assert public_fights(arena) == []
    arena.poll(after=DAY, times=3)
    assert (arena.ledger.posts.get(secret), arena.ledger.topics.count_running()) == (None, 0)
    assert arena.problems() == [("unreadable" if place == "staff only" else "moved", topic)]
    arena.board.move(topic, arena.section)
    arena.poll(times=2)
    assert (public_fights(arena), arena.problems()) == ([f"{topic}-1"], [])
    assert "Marc" not in arena.ledger.fights.latest(topic).awaited
    assert not arena.ledger.fights.latest(topic).clock.has_reminded


def test_a_fight_comes_back_after_several_moves(arena, aside):
    topic, private = arena.fight(), arena.board.add_section("Privé", is_staff_only=True).id
    arena.board.move(topic, aside)
    arena.poll()
    arena.board.move(topic, private)
    release(arena.ledger, topic)
    arena.poll()
    assert arena.ledger.topics.get(topic).whereabouts == "gone"
    arena.board.move(topic, arena.section)
    arena.declare_round(topic)
    arena.poll()
    assert (len(arena.rolls(topic)), arena.problems()) == (2, [])


def test_a_link_left_in_the_listing_does_not_keep_a_moved_topic_watched(arena, aside):
    topic, topics = arena.fight(), arena.board.topics
    arena.board.topics = lambda section: topics(aside)
    arena.board.move(topic, aside)
    arena.declare_round(topic)
    arena.poll(times=2)
    assert (arena.rolls(topic), public_fights(arena), arena.requests()) == ([], [], ["/f1-"])
    arena.board.topics = topics
    arena.board.move(topic, arena.section)
    arena.poll(after=2 * HOUR)
    assert (len(arena.rolls(topic)), arena.problems()) == (2, [])


def test_a_moved_fight_goes_on_once_its_topic_is_named_or_its_section_watched(arena, aside):
    topics = [arena.fight() for _ in range(2)]
    far = arena.board.add_section("Loin").id
    for topic, section in zip(topics, (aside, far), strict=True):
        arena.board.move(topic, section)
    arena.poll()
    for topic in topics:
        arena.declare_round(topic)
    arena.now += HOUR
    arena.start(topics=topics[:1], sections=[arena.section, far])
    assert ([len(arena.rolls(topic)) for topic in topics], arena.problems()) == ([2, 2], [])


def test_a_move_between_watched_sections_changes_nothing(arena, aside):
    arena.start(sections=[arena.section, aside])
    topic = arena.fight()
    arena.board.move(topic, aside)
    arena.declare_round(topic)
    arena.poll()
    assert (len(arena.rolls(topic)), arena.problems(), public_fights(arena)) == (2, [], [])


def test_an_old_public_fight_that_is_moved_is_noticed_off_the_first_page():
    with arena_with(topics_per_page=2) as arena:
        arena.start(public_sections=[arena.section])
        topic = arena.fight()
        arena.say(topic, "MJ", "!fin")
        arena.poll()
        for _ in range(3):
            arena.open("Bavardage")
        arena.poll(after=20 * DAY, times=2)
        arena.board.move(topic, arena.board.add_section("Privé").id)
        arena.poll(after=8 * DAY)
        assert (public_fights(arena), arena.problems()) == ([], [])


@pytest.mark.parametrize("fate", ["moved", "gone"])
def test_the_operator_ends_the_fight_of_a_topic_that_has_left(arena, aside, fate):
    topic = played(arena)
    arena.board.move(topic, aside)
    for post in ids(arena, topic) if fate == "gone" else ():
        arena.board.delete(post)
    arena.poll()
    assert arena.ledger.topics.get(topic).whereabouts == fate
    release(arena.ledger, topic, skips=True)
    arena.poll()
    assert (arena.ledger.fights.latest(topic).status, arena.problems(), flags(arena, topic)) == ("closed", [], [])
    assert arena.requests(after=DAY, times=2) == ["/f1-"] * 2


@pytest.mark.parametrize("evidence", ["numbers", "dates"])
def test_an_old_topic_that_is_moved_in_has_no_command_run_but_can_go_on(arena, aside, evidence):
    clock = arena.board.clock
    if evidence == "dates":
        arena.board.clock = lambda: datetime.now(UTC) - timedelta(days=5)
    topic = arena.open(opening(), section=aside)
    arena.say(topic, "Marc", "!jet 1d6")
    arena.board.clock = clock
    if evidence == "numbers":
        arena.open("Bavardage")
    arena.poll()
    arena.board.move(topic, arena.section)
    arena.poll(times=2)
    assert (arena.bot_posts(topic), arena.ledger.fights.latest(topic)) == ([], None)
    arena.say(topic, "Marc", "!jet 1d8")
    arena.poll()
    assert [row["formula"] for row in arena.ledger.db["rolls"].rows] == ["1d8"]


def test_a_gm_who_moves_his_opening_in_is_told_to_post_it_again(arena, aside):
    topic = arena.open(opening(), section=aside)
    arena.open("Bavardage")
    arena.poll()
    arena.board.move(topic, arena.section)
    arena.poll()
    assert "postez-la de nouveau" in arena.bot_posts(topic)[0].text


@pytest.mark.parametrize("written", ["before the fight", "during it", "after its last post", "in a watched topic"])
def test_a_topic_that_is_merged_into_a_fight_has_no_command_run(arena, aside, written):
    def write_other():
        other = arena.open("Ailleurs.", section=arena.section if written == "in a watched topic" else aside)
        arena.say(other, "Marc", "!jet 1d6")
        arena.say(other, "MJ", "!fin")
        return other

    other = write_other() if written == "before the fight" else None
    topic = arena.fight()
    other = other or write_other()
    arena.chat(arena.open("Bavardage") if written == "after its last post" else topic, 1)
    arena.poll(times=2)
    rolls = arena.ledger.db["rolls"].count
    arena.board.merge(ids(arena, other), topic)
    arena.poll(after=HOUR, times=3)
    assert (arena.ledger.fights.latest(topic).status, arena.ledger.db["rolls"].count) == ("open", rolls)
    arena.declare_round(topic)
    arena.poll()
    assert (len(arena.rolls(topic)), arena.problems()) == (2, [])


@pytest.mark.parametrize("authors", [("MJ", "Marc"), ("Marc", "MJ")])
def test_a_merge_that_straddles_two_pages_is_not_taken_for_a_late_approval(arena, aside, authors):
    """Marc's post is read apart from the GM's, which shows where it comes from: either before it or after it."""
    topic = arena.fight()
    arena.chat(topic, 2)
    other = arena.board.open_topic(aside, arena.board.member_named(authors[0]), "Ailleurs", "!jet 1d6").id
    arena.say(other, authors[1], "!jet 1d6")
    arena.chat(topic, 1)
    arena.declare_round(topic)
    arena.poll()
    arena.board.merge(ids(arena, other), topic)
    arena.chat(topic, 1)
    arena.poll()
    arena.poll(after=HOUR, times=3)
    assert (len(arena.rolls(topic)), arena.problems()) == (2, [])


def test_two_new_members_posts_that_are_approved_together_are_no_merge(arena):
    topic = arena.fight()
    queued = [arena.say(topic, "Marc", "!action attaque Voyou"), arena.say(topic, "Badaud", "Bonjour.")]
    for post in queued:
        arena.board.hide(post)
    arena.say(topic, "MJ", "!action Voyou : attaque Marc\n!action Brute : passe")
    arena.poll()
    for post in queued:
        arena.board.show(post)
    arena.poll(after=3 * MINUTE)
    assert len(arena.rolls(topic)) == 2


def test_what_is_written_during_a_move_that_ends_before_the_bot_has_looked_is_news(arena, aside):
    topic = arena.fight()
    arena.board.move(topic, aside)
    arena.say(topic, "MJ", "!jet 1d6")
    arena.declare_round(topic)
    arena.open("Bavardage")
    arena.app = lambda environ, respond: (
        Response("", 500) if environ["PATH_INFO"].startswith(f"/t{topic}") else arena.faults
    )(environ, respond)
    arena.poll()
    arena.app = arena.faults
    arena.board.move(topic, arena.section)
    arena.poll(after=HOUR)
    assert len(arena.rolls(topic)) == 3


def test_a_page_that_stops_short_when_its_topic_comes_back_loses_no_post(arena, aside):
    topic = arena.fight()
    arena.board.move(topic, aside)
    arena.poll()
    arena.declare_round(topic)
    arena.board.move(topic, arena.section)
    lost = f'<div class="post post--{ids(arena, topic)[-2]}'
    rewrite_topic_pages(arena, lambda page: page.partition(lost)[0] + "</div></main></body></html>")
    arena.poll(times=2)
    arena.app = arena.faults
    arena.chat(topic, 1)
    arena.poll(after=HOUR)
    assert (len(arena.rolls(topic)), arena.problems()) == (2, [])


def test_a_split_of_more_posts_than_are_looked_up_blames_nobody(arena, aside):
    topic = arena.fight()
    rolls = [arena.say(topic, "Marc", "!jet 1d6") for _ in range(MOST_LOOKED_UP + 2)]
    arena.poll()
    arena.board.split(rolls, aside, "Hors sujet")
    arena.poll(after=HOUR, times=3)
    assert (arena.ledger.posts.get(rolls[-1]).is_deleted, flags(arena, topic)) == (True, [])


def test_a_fight_that_is_merged_into_another_topic_is_not_played_again(arena):
    host = arena.open("Taverne")
    topic = played(arena)
    arena.board.merge(ids(arena, topic), host)
    arena.poll(after=HOUR, times=3)
    assert (arena.ledger.db["rolls"].count, arena.ledger.fights.latest(host), flags(arena, topic)) == (2, None, [])
    assert arena.problems() == [("unreadable", topic)]


@pytest.mark.parametrize("place", ["watched", "readable", "staff only"])
def test_a_split_blames_nobody(arena, aside, place):
    topic = played(arena)
    taken = ids(arena, topic)[2:] if place == "staff only" else ids(arena, topic)[2:3]
    sections = {"watched": arena.section, "readable": aside}
    section = sections.get(place) or arena.board.add_section("Privé", is_staff_only=True).id
    other = arena.board.split(taken, section, "Hors sujet").id
    arena.poll(after=HOUR, times=3)
    assert arena.ledger.posts.get(taken[0]).is_deleted
    assert (flags(arena, topic), arena.ledger.db["rolls"].count) == ([], 2)
    assert all(post.id in taken for post in arena.bot_posts(other))


def test_a_deletion_is_still_flagged_even_with_the_bots_answer(arena):
    topic = played(arena)
    for post in ids(arena, topic)[3:]:
        arena.board.delete(post)
    arena.poll(after=HOUR, times=3)
    assert flags(arena, topic) == ["deleted_after_roll"]


def test_a_page_that_lost_its_later_posts_deletes_nothing(arena):
    topic = played(arena)
    cut = f'<div class="post post--{ids(arena, topic)[3]}'
    rewrite_topic_pages(arena, lambda page: page.partition(cut)[0] + "</div></main></body></html>")
    arena.poll(after=HOUR, times=5)
    [problem] = arena.ledger.health.problems()
    assert f"after post {ids(arena, topic)[2]}" in problem.message
    arena.app = arena.faults
    arena.poll(after=HOUR)
    assert (arena.problems(), flags(arena, topic)) == ([], [])
    assert not arena.ledger.db["posts"].count_where("is_deleted")


@pytest.mark.parametrize("chatter", [0, 5], ids=["last page", "earlier page"])
def test_a_reply_that_a_short_page_hides_is_not_sent_again(arena, chatter):
    topic = arena.fight()
    arena.declare_round(topic)
    arena.faults.script("cut")
    rewrite_topic_pages(arena, lambda page: re.sub(r'(?s)<div class="post post--5.*', "</div></main></html>", page))
    arena.poll()
    arena.chat(topic, chatter)
    arena.poll(after=HOUR, times=8)
    assert (arena.sends(), arena.problems()) == (2, [("unreadable", topic)])


def test_a_lost_ledger_stops_the_bot_until_the_operator_starts_afresh(arena):
    topic = played(arena)
    with Ledger.in_memory() as arena.ledger:
        arena.start()
        arena.open("!jet 1d6")
        assert (arena.problems(), arena.requests(after=HOUR)) == ([("forgotten", 0)], [])
        release(arena.ledger, None)
        arena.poll()
        arena.declare_round(topic)
        arena.poll(after=MINUTE, times=2)
        assert "au MJ de le rouvrir" in arena.bot_posts(topic)[-1].text
        assert (arena.problems(), arena.ledger.db["rolls"].count) == ([], 0)
