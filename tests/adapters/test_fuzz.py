"""Seeded and short. Set FUZZ_EXAMPLES for a longer run."""

import os
from contextlib import suppress

import markdown2
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.answers import read_answer
from adapters.bbcode import parse
from adapters.body import read_body
from adapters.document import parse_document
from adapters.echo import JOINER, defuse
from adapters.forms import fill
from adapters.forum import Sent, Unreadable
from adapters.listing import read_listing
from adapters.markup import render
from adapters.page import Page
from adapters.profile import ENGINES, load_profile
from adapters.tree import MAX_DEPTH, Kind, Node, echo, own_text, text, wrap
from tests.adapters.pages import THEMES, depth, page_of, post_in, posts_on, walk

seeded = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)), derandomize=True, deadline=None, database=None
)


def soup_of(pieces):
    return st.lists(st.sampled_from(pieces) | st.sampled_from(pieces) | st.text(max_size=3), max_size=30).map("".join)


TAGS = ["b", "quote", "code", "spoiler", "list", "url", "img", "table", "td", "size", "s"]
HTML_TAGS = ["div", "p", "td", "blockquote", "cite", "pre", "form", "script", "html"]
BBCODE = [
    *(form.format(tag) for tag in TAGS for form in ("[{}]", "[/{}]", '[{}="a"]', "<{}>", "</{}>")),
    *"[]<>\"'&#;:)!.a1*_`\\(-+=|",
    *("[*]", "[hr]", '@"', "&#91;", "&lt;", "!fin", "/me", "http", "://", "www", "**", "__", "](", "![", "~~"),
    *("\n", "\n\n", " ", "    ", "\r", "\u2028", "\x00", "\x01", "[b]" * 60, "[/b]" * 60),
]
HTML = [
    *(form.format(tag) for tag in HTML_TAGS for form in ("<{}>", "</{}>")),
    *(post_in(theme, number, "x") for number, theme in enumerate(THEMES)),
    *('<div class="post post--5" id="p5">', '<div class="post" id="post_6">', '<div class="post" id="7">'),
    *('<div class="content post_body post-content">', '<b class="username largetext">', '<p class="author">'),
    *('<a href="//[">', '<img src="http://[x">', '<a class="topictitle" href="/t²-#' + "9" * 5000 + '">'),
    *('<meta http-equiv="refresh" content="0;url=//[">', '<meta charset="utf-7">', "&#xD800;", "&#0;", "&#1;", "<?x"),
    *('<textarea name="message">', '<input name="password">', '<select name="a"><option>', "<span>" * 300, "a", " "),
    *("<br>", "<!--"),
]  # fmt: skip
PLAIN = {Kind.BLOCK, Kind.SPAN, Kind.TEXT, Kind.BOLD}


@seeded
@given(soup_of(BBCODE))
def test_any_bbcode_gives_a_bounded_tree(source):
    parsed = parse(source)
    assert depth(parsed) <= MAX_DEPTH
    assert len(own_text(parsed)) <= 2 * len(source)


@seeded
@given(soup_of(HTML), st.binary(max_size=4), st.sampled_from(ENGINES))
def test_any_page_is_read_or_plainly_refused(markup, noise, engine):
    page = Page(parse_document(noise + markup.encode(), "https://forum.example/"), load_profile(engine))
    with suppress(Unreadable):
        posts = posts_on(page)
        assert len({post.id for post in posts}) == len(posts)
        assert all(depth(post.body) <= MAX_DEPTH for post in posts)
    assert all(topic.id > 0 for topic in read_listing(page))
    assert read_answer(page, page.document.root, "a").outcome in Sent
    assert b"a=b" in fill(page, page.document.root, page.profile.reply, {"a": "b"}).content


@seeded
@given(soup_of(HTML), st.sampled_from(list(THEMES)))
def test_no_html_in_a_post_changes_the_one_before_it(markup, theme):
    with suppress(Unreadable):
        first = posts_on(page_of(post_in(theme, 101, "Un", "Jo", 8) + post_in(theme, 102, markup)))[0]
        assert (first.id, first.author.id, own_text(first.body)) == (101, 8, "Un")


@seeded
@given(soup_of(BBCODE), st.sampled_from(ENGINES))
def test_any_echoed_words_show_as_one_line_of_plain_text(words, engine):
    said = [echo(words), wrap(Kind.BOLD, echo(words)), wrap(Kind.LITERAL, echo(words))]
    markup = render(wrap(Kind.BLOCK, *(wrap(Kind.BLOCK, each) for each in said), text("fin")), engine)
    if engine == "machina":
        html = markdown2.markdown(markup, safe_mode=True, extras={"break-on-newline": True})
        shown = read_body(parse_document(f"<div>{html}</div>".encode()).root, load_profile(engine).body)
    else:
        shown = parse(markup)
    line = defuse(words).replace(JOINER, "")
    assert {node.kind for node in walk(shown)} <= PLAIN
    assert own_text(shown).replace(JOINER, "").split("\n") == [*filter(None, [line] * 3), "fin"]
    assert not line.startswith("!")


@seeded
@given(soup_of(BBCODE))
def test_a_mention_names_that_member_or_nobody(name):
    shown = parse(render(Node(Kind.MENTION, name)))
    assert shown.children == (Node(Kind.MENTION, name),) or {node.kind for node in walk(shown)} <= PLAIN
