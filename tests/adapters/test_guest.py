"""The client against a server of the test's own, whose every answer is scripted."""

import gzip
import logging
import socket
import time
from contextlib import ExitStack, closing
from itertools import pairwise
from urllib.parse import parse_qsl

import pytest
from werkzeug import Request, Response
from werkzeug.utils import redirect

from adapters.client import HtmlForum
from adapters.detect import detect
from adapters.forum import Bookmark, NeedsPerson, Sent, Unavailable, Unreadable
from adapters.profile import load_profile
from adapters.tree import own_text
from forumbot.web.serving import serve
from tests.adapters.pages import LOGGED_IN, post_in
from tests.adapters.sites import Clock, running

LOGGED_OUT = LOGGED_IN.replace("= 1", "= 0")
LOGIN_FORM = '<form action="{}"><input name="username"><input name="password">{}</form>'
REPLY_FORM = '<form action="{}"><textarea name="message"></textarea>{}</form>'


def html(content, status=200, charset="utf-8", **headers):
    page = f"<html><body>{content}</body></html>".encode(charset)
    return Response(page, status, headers, content_type=f"text/html; charset={charset}")


class Server:
    """`answers` maps "METHOD /path" to a response."""

    def __init__(self, stack, clock):
        self.answers = {"GET /login": html(LOGGED_IN), "GET /t1-": html(LOGGED_IN + post_in("phpbb3", 1, "Un"))}
        self.received = []
        self._clock = clock
        self.url = stack.enter_context(serve(Request.application(self._answer)))

    def _answer(self, request):
        self.received.append((self._clock(), request.method, request.user_agent.string, request.get_data()))
        return self.answers.get(f"{request.method} {request.path}") or html("", 404)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def server(stack, clock):
    return Server(stack, clock)


@pytest.fixture
def connect(stack, server, clock):
    def connect(url=server.url, **manners):
        forum = HtmlForum(url, load_profile("forumactif"), "Bot", "hunter2", clock.manners(**manners))
        return stack.enter_context(closing(forum))

    return connect


def test_requests_are_spaced_counted_and_signed(server, connect):
    forum = connect(spacing=3, user_agent="essai/1")
    forum.read_last_page(1)
    forum.read_last_page(1)
    assert [later[0] - earlier[0] for earlier, later in pairwise(server.received)] == [3, 3]
    assert {request[2] for request in server.received} == {"essai/1"}
    assert forum.requests_made == 3


@pytest.mark.parametrize(
    "headers",
    [{"Retry-After": "120"}, {"Retry-After": "Mon, 01 Jan 2035 00:02:00 GMT", "Date": "Mon, 01 Jan 2035 00:00:00 GMT"}],
)
@pytest.mark.parametrize("status", [429, 503])
def test_nothing_is_asked_until_retry_after_has_passed(server, connect, clock, status, headers):
    forum = connect()
    server.answers["GET /t2-"] = html("", status, **headers)
    with pytest.raises(Unavailable) as trouble:
        forum.read_last_page(2)
    assert trouble.value.retry_after == 120
    clock.now += 100
    with pytest.raises(Unavailable) as trouble:
        forum.read_last_page(1)
    assert (trouble.value.retry_after, len(server.received)) == (20, 2)
    clock.now += 20
    assert forum.read_last_page(1).sightings


def test_nothing_goes_to_another_origin(stack, server, connect, clock):
    other = Server(stack, clock)
    server.answers["GET /t2-"] = redirect(f"{other.url}/t2-")
    server.answers["GET /post"] = html(LOGGED_IN + REPLY_FORM.format(f"{other.url}/post", ""))
    forum = connect()
    for attempt in (lambda: forum.read_last_page(2), lambda: forum.reply(1, "a"), lambda: forum.check_reply_form(1)):
        with pytest.raises(NeedsPerson, match="not its configured address"):
            attempt()

    server.answers["GET /post"] = html(LOGGED_IN + REPLY_FORM.format("/post", ""))
    server.answers["POST /post"] = redirect(f"{other.url}/post", 307)
    assert forum.reply(1, "a").outcome is Sent.UNKNOWN

    server.answers["GET /login"] = html(LOGGED_OUT + LOGIN_FORM.format(f"{other.url}/login", ""))
    with pytest.raises(NeedsPerson):
        connect().log_in()
    with pytest.raises(NeedsPerson):
        detect(f"{server.url}/t2-", clock.manners())
    assert other.received == []


def test_a_captcha_gets_no_password(server, connect):
    server.answers["GET /login"] = html(LOGGED_OUT + LOGIN_FORM.format("/login", '<div class="g-recaptcha"></div>'))
    forum = connect()
    for _ in range(2):
        with pytest.raises(NeedsPerson, match="captcha"):
            forum.log_in()
    assert [request[1] for request in server.received] == ["GET"]


def test_a_password_that_the_forum_repeats_is_not_shown(server, connect):
    server.answers["GET /login"] = html(LOGGED_OUT + LOGIN_FORM.format("/login", ""))
    server.answers["POST /login"] = html(LOGGED_OUT + '<div class="block-error">hunter2 : mot de passe expiré</div>')
    with pytest.raises(NeedsPerson, match="expiré") as refusal:
        connect().log_in()
    assert "hunter2" not in str(refusal.value)


def test_no_session_id_is_ever_in_an_address(caplog):
    with running("phpbb") as site, site.connect() as forum, caplog.at_level(logging.INFO, "httpx"):
        assert forum.reply(site.fill(1)[0], "Bonjour").outcome is Sent.POSTED
    assert "posting.php" in caplog.text
    assert "sid=" not in caplog.text


def test_a_403_concerns_one_topic_or_the_whole_forum(server, connect):
    forum = connect()
    server.answers |= {"GET /t2-": html("", 403), "GET /": html(LOGGED_IN)}
    with pytest.raises(Unreadable, match="403"):
        forum.read_last_page(2)
    server.answers["GET /"] = html("", 403)
    with pytest.raises(NeedsPerson, match="blocks the bot"):
        forum.read_last_page(2)


@pytest.mark.parametrize(
    "answer",
    [
        html("a" * 20_000),
        Response(gzip.compress(b"a" * 5_000_000), headers={"Content-Encoding": "gzip"}),
    ],
)
def test_a_page_has_a_size_limit(server, connect, answer):
    server.answers["GET /t2-"] = answer
    with pytest.raises(Unavailable, match="over 10000 bytes"):
        connect(size_limit=10_000).read_last_page(2)


def test_a_compressed_page_is_read(server, connect):
    page = gzip.compress(server.answers["GET /t1-"].get_data())
    server.answers["GET /t1-"] = Response(page, headers={"Content-Encoding": "gzip"})
    assert own_text(connect().read_last_page(1).sightings[0].post.body) == "Un"


def test_a_page_that_trickles_has_a_time_limit(server, connect):
    server.answers["GET /t2-"] = Response(time.sleep(0.05) or b" " for _ in range(200))
    forum = connect(time_limit=0.5)
    with pytest.raises(Unavailable, match=r"over 0\.5 s"):
        forum.read_last_page(2)
    assert forum.read_last_page(1).sightings


@pytest.mark.parametrize(
    "answer",
    [
        Response(LOGGED_IN + post_in("phpbb3", 1, "Un")),  # cut short
        html(LOGGED_OUT + '<p class="message">Forum en construction</p>'),
        html("<h1>Retour bientôt</h1>"),
        redirect("/t2-"),
    ],
)
def test_a_page_that_is_not_the_topic_is_passing_trouble(server, connect, answer):
    server.answers["GET /t2-"] = answer
    with pytest.raises(Unavailable):
        connect().read_last_page(2)


def test_a_forum_that_is_down_is_passing_trouble(connect):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match="Cannot connect"):
            connect(f"http://127.0.0.1:{silent.getsockname()[1]}").log_in()


@pytest.mark.parametrize(
    "url", ["forum.example", "ftp://forum.example", "https://bot:hunter2@forum.example", "http://["]
)
def test_a_wrong_address_is_refused_at_once(connect, url):
    with pytest.raises(NeedsPerson, match="must look like") as refusal:
        connect(url)
    assert "hunter2" not in str(refusal.value)


def test_a_form_is_sent_whole_in_the_pages_charset(server, connect):
    fields = (
        '<input name="auth[]" value="1"><input name="auth[]" value="2"><input type="checkbox" name="notify">'
        '<input type="checkbox" name="disable_bbcode" checked><input type="checkbox" name="attach_sig" checked>'
        '<select name="dé"><option value="">-<option>D6</select><input name="off" disabled>'
        '<input type="submit" name="preview" value="Voir"><input type="submit" name="post" value="Envoyer">'
    )
    server.answers["GET /post"] = html(LOGGED_IN + REPLY_FORM.format("/post", fields), charset="iso-8859-1")
    server.answers["POST /post"] = redirect("/t1p25-duel#42")
    receipt = connect().reply(1, "é’🎲")
    assert (receipt.outcome, receipt.post) == (Sent.POSTED, 42)
    assert parse_qsl(server.received[-1][3].decode(), keep_blank_values=True, encoding="cp1252") == [
        ("auth[]", "1"),
        ("auth[]", "2"),
        ("attach_sig", "on"),
        ("dé", ""),
        ("disable_html", "on"),
        ("disable_smilies", "on"),
        ("message", "é’&#127922;"),
        ("post", "Envoyer"),
    ]


def test_a_first_post_repeated_on_every_page_hides_none(server, connect):
    links = '<a href="/t1p2-">2</a><a href="/t1p4-">3</a>'
    for path, posts in {"/t1-": (1, 2), "/t1p2-": (1, 3, 4), "/t1p4-": (1, 5)}.items():
        server.answers[f"GET {path}"] = html(LOGGED_IN + links + "".join(post_in("phpbb3", n, "a") for n in posts))
    view = connect().read_topic(1, Bookmark(3, 2), {})
    assert [sighting.bookmark for sighting in view.sightings] == [Bookmark(3, 2), Bookmark(4, 3), Bookmark(5, 4)]


def test_a_linked_last_page_with_no_post_is_an_error_and_not_the_end(server, connect):
    server.answers["GET /t1-"] = html(LOGGED_IN + '<a href="/t1p1-">2</a>' + post_in("phpbb3", 1, "Un"))
    server.answers["GET /t1p1-"] = html(LOGGED_IN)
    with pytest.raises(Unreadable, match="linked but has no post"):
        connect().read_last_page(1)


def test_detection_refuses_what_is_no_forum(server, clock):
    server.answers["GET /"] = html("<h1>Blog</h1>")
    with pytest.raises(Unreadable, match="not a page of a known forum engine"):
        detect(server.url, clock.manners())
