"""Boards that are not as they were installed: rewritten addresses, other languages, folders, damaged pages."""

from contextlib import ExitStack, closing

import pytest
from werkzeug import Request

from adapters.client import HtmlForum
from adapters.detect import detect
from adapters.forum import Reason, Sent, Unavailable, Unreadable
from adapters.profile import load_profile
from adapters.tree import Kind, Node
from forumbot.web.serving import serve
from tests.adapters.pages import LOGGED_IN, page_of, post_in
from tests.adapters.sites import Clock, running
from tests.adapters.test_guest import html

SHELLS = {
    "forumactif": LOGGED_IN,
    "phpbb": '<a href="ucp.php?mode=logout">x</a>',
    "mybb": '<script>my_post_key</script><a href="member.php?action=logout">x</a>',
}
POSTS = {
    "forumactif": post_in("phpbb3", "{0}", "Texte"),
    "phpbb": '<div class="post" id="p{0}"><p class="author"><a class="username" href="jo-u4/">Jo</a></p>'
    '<div class="content">Texte</div></div>',
    "mybb": '<div class="post" id="post_{0}"><div class="post_author"><span class="largetext"><a href="User-Jo">Jo</a>'
    '</span></div><div class="post_body">Texte</div><a class="postbit_find" href="search.php?uid=4">x</a></div>',
}


def posts(engine, *numbers):
    return "".join(POSTS[engine].format(number) for number in numbers)


@pytest.fixture
def board():
    """Serves each page under the end of its address, and gives a client and the address."""
    with ExitStack() as stack:

        def board(engine, pages, **manners):
            def answer(request):
                ends = [end for end in pages if request.full_path.rstrip("?").endswith(end)]
                return html(SHELLS[engine] + (pages[max(ends, key=len)] if ends else ""))

            url = stack.enter_context(serve(Request.application(answer)))
            forum = HtmlForum(url, load_profile(engine), "Bot", "x", Clock().manners(**manners))
            return stack.enter_context(closing(forum)), url.rstrip("/")

        yield board


def read(forum):
    return [(one.post.id, one.post.author.id) for one in forum.read_topic(12, None, {}).sightings]


@pytest.mark.parametrize(
    "link", ["duel-t12-2.html", "arene-f2/duel-t12-2.html", "topic12-2.html", "duel-t12/page2.html"]
)
def test_every_page_is_read_under_phpbbs_seo_extension(board, link):
    pager = f'<div class="action-bar"><div class="pagination"><a href="{link}">2</a></div></div>'
    forum, _ = board("phpbb", {"t=12": pager + posts("phpbb", 1, 2), "start=2": pager + posts("phpbb", 3)})
    assert read(forum) == [(1, 4), (2, 4), (3, 4)]


def test_every_page_and_topic_is_read_under_mybbs_seo_plugin(board):
    pager = '<div class="pagination"><span class="pagination_current">{}</span><a href="Thread-Duel{}">{}</a></div>'
    pages = {
        "tid=12&mode=linear": pager.format(1, "?page=2", 2) + posts("mybb", 1, 2),
        "page=2": pager.format(2, "", 1) + posts("mybb", 3),
        "fid=2": '<span id="tid_12"><a href="Thread-Duel">Duel</a></span>',
    }
    forum, _ = board("mybb", pages)
    assert read(forum) == [(1, 4), (2, 4), (3, 4)]
    assert [topic.id for topic in forum.list_topics(2).topics] == [12]


def test_pages_that_cannot_be_followed_are_an_error_and_not_the_end(board):
    pager = '<div class="action-bar"><div class="pagination"><a href="duel/suite">2</a></div></div>'
    forum, _ = board("phpbb", {"t=12": pager + posts("phpbb", 1, 2)})
    with pytest.raises(Unreadable, match=r"links\.page"):
        read(forum)


def test_a_middle_page_that_lacks_posts_is_not_taken_for_deletions(board):
    links = '<a href="/t12p2-">2</a><a href="/t12p4-">3</a>'
    pages = {"t12-": (1, 2), "p2-": (3,), "p4-": (5,)}
    forum, _ = board("forumactif", {end: links + posts("forumactif", *numbers) for end, numbers in pages.items()})
    with pytest.raises(Unavailable, match="stops short, after post 3") as error:
        read(forum)
    assert error.value.reason is Reason.INCOMPLETE


def test_the_post_that_makes_a_page_too_large_is_named(board):
    page = posts("forumactif", 1) + post_in("phpbb3", 2, "long " * 5000) + posts("forumactif", 3)
    forum, _ = board("forumactif", {"t12-": page}, size_limit=10_000)
    with pytest.raises(Unreadable, match="Post 2 is the longest") as error:
        read(forum)
    assert error.value.post == 2


def test_a_closed_mybb_is_known_in_any_language(board):
    words = '<td class="trow1">Suljettu.<blockquote>Huomenna.</blockquote></td>'
    forum, _ = board(
        "mybb", {"fid=2": f'<div id="content"><table class="tborder"><tr><td>F</td></tr><tr>{words}</tr></table></div>'}
    )
    with pytest.raises(Unavailable, match="Huomenna") as error:
        forum.list_topics(2)
    assert error.value.reason is Reason.MAINTENANCE


def test_awesomebbs_notices_are_read():
    page = page_of(
        '<div id="wrap"><div class="block"><div class="block-content">Ce sujet est verrouillé</div></div></div>'
    )
    assert page.notice == "Ce sujet est verrouillé"


@pytest.mark.parametrize(("engine", "base"), [("phpbb", "/forum/"), ("mybb", "/forum/"), ("forumactif", "/")])
def test_a_forum_in_a_folder_is_found_without_the_last_slash(board, engine, base):
    _, url = board(engine, {"": '<a data-navbar-reference="index" href="./index.php">Accueil</a>'})
    assert detect(f"{url}/forum", Clock().manners()).url == url + base


def test_a_custom_theme_is_learnt_as_a_guest_and_by_the_client(board):
    post = '<section class="rp" id="p{0}"><h3><a href="/u4">Jo</a></h3><div class="corps">Texte {0}</div></section>'
    pages = {
        "/": '<a class="forumtitle" href="/f1-arene">Arène</a>',
        "f1-": '<a class="topictitle" href="/t12-duel">Duel</a>',
        "t12-": post.format(1) + post.format(2),
    }
    forum, url = board("forumactif", pages)
    with pytest.raises(Unreadable) as error:
        read(forum)
    assert error.value.reason is Reason.LAYOUT
    assert detect(url, Clock().manners()).profile == forum.learn_theme(12) != {}
    assert (read(forum), forum.learn_theme(12)) == ([(1, 4), (2, 4)], {})


def test_phpbb_is_not_asked_to_remember_the_login():
    with running("phpbb") as site, site.connect() as forum:
        forum.log_in()
    assert site.stand_in.last_login.keys() == {"creation_time", "username", "password", "login"}


def test_a_phpbb_that_forbids_images_gets_the_post_once_without_its_alerts():
    with running("phpbb") as site, site.connect() as forum:
        site.stand_in.forbids_images = True
        topic, _ = site.fill(1)
        assert forum.reply(topic, forum.render(Node(Kind.MENTION, "MJ"))).outcome is Sent.POSTED
    assert [post.text for post in site.board.posts(topic)] == ["Message 0", "[b]MJ[/b]"]
