import re

import httpx
import pytest
from click.testing import CliRunner

from adapters.forum import Account
from adapters.tree import own_text
from forumbot.cli import main
from forumbot.daemon import relay
from forumbot.daemon.pace import DAY, MINUTE
from forumbot.messages import references
from forumbot.practice import create_app
from forumbot.settings.config import Config
from tests.adapters import dressed_themes as dressed
from tests.adapters.sites import BOT as MACHINA_BOT
from tests.adapters.sites import running
from tests.browser import open_page
from tests.daemon.arena import BOT, arena_with, opening
from tests.daemon.players import OPENING, next_move
from tests.daemon.test_commands import restyled


class Carrier:
    def __init__(self, arena, account=""):
        self.arena, self.browser = arena, create_app(arena.board).test_client()
        forum = {"url": arena.url, "engine": "forumactif", "relay": True, "account": account}
        self.config = Config.model_validate({"gms": [arena.board.member_named("MJ").id], "forum": forum})

    def page(self, topic, number=None):
        size = self.arena.board.page_size
        start = (number - 1) * size if number else (len(self.arena.board.posts(topic)) - 1) // size * size
        return self.browser.get(f"/t{topic}p{start}-" if start else f"/t{topic}-").data

    def give(self, page, topic=None):
        self.arena.now += MINUTE
        return relay.carry(self.config, self.arena.ledger, page, topic, lambda: self.arena.now)

    def carry(self, topic, number=None):
        """Does as the remarks say."""
        try:
            carried = self.give(self.page(topic, number))
        except relay.PageRefused as refused:
            if refused.remark.key != "missing_page":
                raise
            return self.carry(topic, refused.remark.page)
        return self.carry(topic, carried.remarks[-1].page) if carried.remarks[-1].key == "next_page" else carried

    def serve(self, topic, account="MJ"):
        return [self.arena.say(topic, account, reply) for reply in self.carry(topic).replies]


@pytest.fixture
def carrier(idle):
    return Carrier(idle, BOT)


@pytest.fixture
def topic(idle, carrier):
    """A fight whose opening the GM has carried."""
    topic = idle.open(opening())
    carrier.serve(topic)
    return topic


def keys(carried):
    return [remark.key for remark in carried.remarks]


def refusal(carrier, page, topic=None):
    before = list(carrier.arena.ledger.db.conn.iterdump())
    with pytest.raises(relay.PageRefused) as refused:
        carrier.give(page, topic)
    assert list(carrier.arena.ledger.db.conn.iterdump()) == before
    return refused.value.remark


@pytest.mark.parametrize(("account", "pace"), [("MJ", "strict"), (BOT, "rapide")])
def test_a_whole_fight_is_played_with_no_request(idle, carrier, account, pace):
    topic = idle.open(OPENING.format(pace=pace, health=6))
    for _ in range(200):
        carrier.serve(topic, account)
        if not (fight := idle.ledger.fights.latest(topic)).is_running:
            break
        idle.say(topic, *next_move(fight))
    assert (fight.status, keys(carrier.carry(topic)), idle.faults.log) == ("closed", ["nothing"], [])
    assert idle.events(topic, "flagged") == []
    assert {row["state"] for row in idle.ledger.db["outbox"].rows} == {"seen"}
    assert idle.ledger.db["rolls"].count_where("is_sealed")


def test_a_theme_that_the_configuration_cannot_read_is_learnt_from_each_page(idle, carrier):
    """Every page is learnt anew, whether it holds one post or many, and none may read a post differently."""
    plain = carrier.page
    carrier.page = lambda topic, number=None: restyled(plain(topic, number).decode()).encode()
    topic = idle.open(OPENING.format(pace="rapide", health=3))
    for _ in range(100):
        carrier.serve(topic, BOT)
        if not (fight := idle.ledger.fights.latest(topic)).is_running:
            break
        idle.say(topic, *next_move(fight))
    assert (fight.status, idle.events(topic, "flagged")) == ("closed", [])
    written = {post.id: (post.author.id, own_text(post.body)) for post in idle.board.posts(topic)}
    kept = [was for was in map(idle.ledger.posts.get, written) if was]
    assert len(kept) == len(written) - len(idle.bot_posts(topic))
    assert [was.id for was in kept if (was.author.id, own_text(was.body)) != written[was.id]] == []


@pytest.mark.parametrize("theme", ["grimoire", "name below", "a sheet beside", "likes and awards"])
def test_a_dressed_theme_is_read_on_the_fly(idle, theme):
    posts = dressed.PAGES["a fight"]
    assert keys(Carrier(idle).give(dressed.html_in(theme, posts))) == ["guessed_theme", "paste"]
    for number, name, member, words in dressed.expected(posts):
        was = idle.ledger.posts.get(number)
        assert was.author == Account(name, member)
        assert own_text(was.body) in (words, "")  # a text is kept only if it bears on play
    assert idle.ledger.db["rolls"].count == 1


def test_the_same_page_gives_the_same_reply_even_past_a_deadline(idle, carrier):
    topic = idle.open(opening("rythme rapide, délai 24h"))
    carrier.serve(topic)
    page = carrier.page(topic)
    assert carrier.give(page).replies == ()
    idle.now += 2 * DAY
    assert carrier.give(page).replies == ()
    assert "délai" in carrier.give(page + b"\n").replies[0].lower()
    idle.declare_round(topic)
    page = carrier.page(topic)
    first, rolls = carrier.give(page), idle.rolls(topic)
    assert (carrier.give(page), idle.rolls(topic)) == (first, rolls)
    assert rolls


def test_a_reply_that_was_not_pasted_is_offered_again_and_an_edit_rolls_nothing(idle, carrier, topic):
    idle.declare_round(topic)
    [first], rolls = carrier.carry(topic).replies, idle.rolls(topic)
    idle.board.edit(idle.board.posts(topic)[2].id, "!action attaque Brute")
    idle.say(topic, "Marc", "!état")
    [again] = carrier.carry(topic).replies
    assert idle.rolls(topic) == rolls
    assert first in again != first
    idle.say(topic, "MJ", again)
    assert keys(carrier.carry(topic)) == ["nothing"]


def test_a_missing_page_is_noticed(idle, carrier, topic):
    idle.chat(topic, 4)
    idle.declare_round(topic)
    idle.chat(topic, 4)
    assert refusal(carrier, carrier.page(topic, 3)) == relay.Remark("missing_page", 2)
    assert refusal(carrier, carrier.page(topic, 2)) == relay.Remark("missing_page", 1)
    assert [carrier.give(carrier.page(topic, number)).replies != () for number in (1, 2, 3)] == [False, False, True]
    assert len(idle.rolls(topic)) == 2


def test_an_older_copy_deletes_nothing(idle, carrier, topic):
    old = carrier.page(topic)
    idle.declare_round(topic)
    reply = carrier.carry(topic).replies
    carried = carrier.give(old)
    assert (keys(carried), carried.replies, idle.events(topic, "flagged")) == (["older_page", "paste"], reply, [])


def test_a_carrier_who_began_too_far_on_can_go_back(idle, carrier):
    topic = idle.open("Taverne")
    idle.chat(topic, 6)
    idle.say(topic, "MJ", opening())
    idle.chat(topic, 4)
    assert keys(carrier.give(carrier.page(topic, 3))) == ["first_page", "nothing"]
    assert carrier.carry(topic, 2).replies


@pytest.mark.parametrize("layout", ["{reply}\n{own}", "{own}\n\n{reply}", "added later"])
def test_a_gms_own_words_beside_a_reply_are_read_and_the_reply_is_not(idle, carrier, topic, layout):
    idle.say(topic, "Marc", "!aide")
    [reply], own = carrier.carry(topic).replies, "!action Voyou : attaque Marc"
    post = idle.say(topic, "MJ", reply if layout == "added later" else layout.format(reply=reply, own=own))
    if layout == "added later":
        carrier.carry(topic)
        idle.board.edit(post, f"{reply}\n[hr]\n{own}")
    carrier.carry(topic)
    assert set(idle.ledger.fights.latest(topic).awaited) == {"Marc", "Brute"}
    assert idle.ledger.outbox.by_reference(re.search(r"FB-\w+", reply)[0]).state == "seen"
    assert own_text(idle.ledger.posts.get(post).body) == own


def test_a_reply_can_be_added_to_the_gms_last_post(idle, carrier):
    topic = idle.open(opening())
    [reply] = carrier.carry(topic).replies
    idle.board.edit(idle.board.posts(topic)[0].id, f"{opening()}\n\n{reply}")
    assert keys(carrier.carry(topic)) == ["nothing"]


@pytest.mark.parametrize(("name", "words"), [("Marc", "{}"), ("MJ", "[quote]{}[/quote]Vu.")])
def test_a_players_copy_or_a_quote_does_not_count(idle, carrier, name, words):
    topic = idle.open(opening())
    [reply] = carrier.carry(topic).replies
    idle.say(topic, name, words.format(reply))
    carried = carrier.carry(topic)
    assert reply.splitlines()[-1] in carried.replies[0]
    assert ("wrong_account" in keys(carried)) == (name == "Marc")


def test_a_gm_who_cites_a_reference_is_still_heard(idle, carrier, topic):
    [reference] = references.found_in(idle.board.posts(topic)[1].body)
    idle.say(topic, "MJ", f"Réf. {reference} : attendez.\n!pause")
    carrier.carry(topic)
    assert idle.ledger.fights.latest(topic).status == "paused"


def test_a_reply_too_long_for_one_post_comes_in_parts(idle, carrier, topic):
    carrier.config.forum.profile["reply"] = {"max_length": 900}
    idle.say(topic, "MJ", "!aide")
    page = carrier.page(topic)
    replies = carrier.give(page).replies
    assert len(replies) > 1
    assert all(len(reply.encode()) <= 900 for reply in replies)
    assert carrier.give(page).replies == replies


def test_a_page_that_cannot_be_trusted_changes_nothing(idle, carrier, topic):
    page = carrier.page(topic)
    assert refusal(carrier, b"Marc frappe.").key == "no_posts"
    assert refusal(carrier, page[: page.index(b'id="quickreply"')]).key == "cut"
    assert refusal(carrier, page, topic + 1) == relay.Remark("other_topic", topic=topic)
    assert refusal(carrier, page.replace(b'href="/u', b'href="/x')).key == "no_accounts"


def test_a_page_reads_alike_however_chromium_saved_it(idle, carrier, topic):
    idle.chat(topic, 4)
    idle.say(topic, "Marc", "Été, [url=/t1-]déjà[/url].\n!action attaque Voyou")
    idle.say(topic, "MJ", "!action Voyou : attaque Marc\n!action Brute : passe")
    carried = carrier.carry(topic)
    with open_page() as browser:
        browser.goto(f"{idle.url.rstrip('/')}/t{topic}p5-")
        archive = browser.context.new_cdp_session(browser).send("Page.captureSnapshot")["data"]
        browser.evaluate("for (const link of document.links) link.href = link.href")
        complete = browser.content()
    for saved in (archive, complete):
        assert carrier.give(saved.encode()) == carried
    assert idle.events(topic, "flagged") == []


def test_a_lost_ledger_draws_nothing_until_the_topic_is_released(idle, carrier, topic):
    idle.declare_round(topic)
    carrier.serve(topic)
    with arena_with() as fresh:
        idle.ledger = fresh.ledger
        for _ in range(2):
            with pytest.raises(relay.PageRefused, match=f"forumbot release {topic}"):
                carrier.carry(topic)
        idle.ledger.topics.release(topic, skips=False)
        assert "rouvrir" in carrier.carry(topic).replies[0]
        assert (idle.rolls(topic), idle.problems()) == ([], [])


def test_a_forum_moves_from_the_relay_to_the_daemon_and_back(idle, carrier, topic):
    idle.declare_round(topic)
    carrier.serve(topic)
    idle.declare_round(topic)
    idle.start()
    assert (len(idle.rolls(topic)), idle.sends(), idle.problems()) == (4, 1, [])
    idle.declare_round(topic)
    carrier.serve(topic)
    idle.poll(after=10 * MINUTE, times=4)
    assert (len(idle.rolls(topic)), idle.sends(), idle.problems()) == (6, 1, [])
    assert idle.ledger.outbox.count_unfinished() == 0


def test_the_command_needs_no_password_and_its_ledger_verifies(idle, carrier, tmp_path):
    topic, config, page = idle.open(opening()), idle.write_config(tmp_path), tmp_path / "page.html"
    (tmp_path / "secret").rename(tmp_path / "aside")
    for _ in range(2):
        page.write_bytes(carrier.page(topic))
        result = CliRunner().invoke(main, ["relay", str(page), "--topic", str(topic), "--config", str(config)])
        assert (result.exit_code, "Collez" in result.stderr) == (0, True), result.output
        idle.say(topic, "MJ", f"La pluie tombe.\n{result.stdout}\nÀ vous.")
        idle.declare_round(topic)
    assert idle.faults.log == []
    (tmp_path / "aside").rename(tmp_path / "secret")
    verified = CliRunner().invoke(main, ["verify", "--forum", "--config", str(config)])
    assert verified.exit_code == 0, verified.output
    pasted = idle.board.posts(topic)[1]
    idle.board.edit(pasted.id, pasted.text.replace("Marc", "Marco"))
    assert "was edited" in CliRunner().invoke(main, ["verify", "--forum", "--config", str(config)]).output


@pytest.mark.parametrize("engine", ["phpbb", "mybb", "smf", "machina"])
def test_other_engines_pages_are_followed(idle, engine):
    with running(engine) as site, site.connect() as forum:
        settings = {"url": site.url, "engine": engine, "relay": True, "account": MACHINA_BOT}
        config = Config.model_validate({"gms": [site.ids["MJ"]], "forum": settings})
        topic, _ = site.fill(site.page_size)
        site.reply("MJ", topic, opening())
        forum.log_in()
        first, last = (page_of(site, forum, topic, number) for number in (1, 2))
        assert keys(relay.carry(config, idle.ledger, first, topic)) == ["next_page"]
        [reply] = relay.carry(config, idle.ledger, last, topic).replies
        site.reply("MJ", topic, reply)
        assert keys(relay.carry(config, idle.ledger, page_of(site, forum, topic, 2), topic)) == ["nothing"]


def page_of(site, forum, topic, number):
    path = forum._profile.urls.topic_page.format(topic=topic, page=number, offset=(number - 1) * site.page_size)
    return httpx.get(f"{site.url.rstrip('/')}/{path}", follow_redirects=True).content
