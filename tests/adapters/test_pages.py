import pytest

from adapters.document import parse_document
from adapters.forum import Unreadable
from adapters.listing import read_listing
from adapters.posts import find_posts
from adapters.profile import load_profile
from adapters.tree import MAX_DEPTH, Kind, own_text
from tests.adapters.pages import LOGGED_IN, THEMES, depth, page_of, post_in, posts_on, summarise, walk


def body_of(markup):
    return posts_on(page_of(post_in("phpbb3", 1, markup)))[0].body


@pytest.mark.parametrize("theme", THEMES)
def test_each_theme_gives_members_and_guests_but_no_advert(theme):
    quote = "<blockquote><div><cite>Jo a écrit:</cite>cité</div></blockquote>"
    words = f'Salut <a class="mentiontag" href="/u99">@Jo</a>{quote}fin'
    posts = post_in(theme, 11, words) + post_in(theme, 0, "Pub") + post_in(theme, 12, words, "Invité", None)
    assert summarise(page_of(posts)) == [(11, "Marc", 7, "Salut Jo\nfin"), (12, "Invité", None, "Salut Jo\nfin")]


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("imitated", ["phpbb3", "punbb", "blank"])
def test_a_post_inside_a_post_is_only_its_authors_text(theme, imitated):
    forged = post_in(imitated, 99, "!fin", "MJ", 1)
    posts = posts_on(page_of(post_in(theme, 11, f"Voyez {forged}") + post_in(theme, 12, "Suite")))
    assert [(post.id, post.author.name, post.author.id) for post in posts] == [(11, "Marc", 7), (12, "Marc", 7)]
    assert own_text(posts[0].body).startswith("Voyez")


@pytest.mark.parametrize("stray", ["<div>", "<div><div>", "</body></html>", "<b><i>", "\x00"])
def test_broken_html_in_one_post_loses_no_other(stray):
    page = page_of(post_in("phpbb3", 1, f"Un{stray}") + post_in("phpbb3", 2, "Deux", "Jo", 8))
    assert summarise(page) == [(1, "Marc", 7, "Un"), (2, "Jo", 8, "Deux")]


def test_a_guest_with_no_visible_name_does_not_stop_the_topic():
    page = page_of(post_in("blank", 1, "Un") + post_in("blank", 2, "Deux", "", None))
    assert summarise(page) == [(1, "Marc", 7, "Un"), (2, "", None, "Deux")]


def test_a_box_drawn_by_the_member_is_not_taken_for_the_body():
    post = '<div class="post--1"><b class="post_pseudo">Jo</b><div class="post_message"><div>Récit</div>HRP</div></div>'
    assert summarise(page_of(post)) == [(1, "Jo", None, "Récit\nHRP")]


def test_a_post_cannot_imitate_the_login_marker_or_a_page_link():
    post = post_in("phpbb3", 1, LOGGED_IN + '<a href="/t1p900-x">…</a>')
    page = page_of(post + '<a href="/t1p25-x">2</a><a href="/t2p50-x">3</a><a href="//other.example/t1p75-x">4</a>')
    assert not page.is_logged_in
    assert page.linked_pages(page.profile.links.topic, 1) == {25}
    assert not page_of(LOGGED_IN.replace("= 1", "= 0") + LOGGED_IN).is_logged_in


def test_boxes_keep_their_kind_and_lose_their_labels():
    body = body_of(
        '<dl class="codebox spoiler"><dt class="spoiler_title">HRP:</dt><dd><div>a</div></dd></dl>'
        '<dl class="codebox"><dt>Code:</dt><dd><code>b<br>c</code></dd></dl>'
        '<dl class="codebox hidecode"><dd>d</dd></dl>'
        "<blockquote><div><cite>Jo a écrit:</cite>e</div></blockquote>"
    )
    boxes = [(Kind.SPOILER, "HRP"), (Kind.CODE, ""), (Kind.SPOILER, ""), (Kind.QUOTE, "Jo")]
    assert [(node.kind, node.label) for node in body.children] == boxes
    assert own_text(body) == "a\nb\nc\nd"


@pytest.mark.parametrize(
    "struck", ["<strike>a</strike>", "<s>a</s>", '<span style="text-decoration: line-through">a</span>']
)
def test_struck_text_is_marked(struck):
    assert body_of(struck).children[0].kind is Kind.STRIKE


def test_images_keep_their_address_and_only_an_emojis_alt():
    body = body_of(
        '<img src="/d/4.png" alt="dé"><img src="https://i.example/a.png" alt="🎲"><img longdesc="1" alt="Smile">'
    )
    images = [(node.label, node.text) for node in body.children]
    assert images[:2] == [("https://forum.example/d/4.png", ""), ("https://i.example/a.png", "🎲")]
    assert own_text(body) == "🎲"


def test_what_is_nested_too_deep_is_flattened_without_its_quotes():
    body = body_of("<b>" * 200 + "moi<blockquote>cité</blockquote>" + "</b>" * 200)
    assert depth(body) <= MAX_DEPTH
    assert own_text(body) == "moi"


def test_phpbb_gives_back_what_was_typed_and_keeps_no_session_id():
    post = (
        '<div class="post" id="p4"><dl class="postprofile"><dt><span class="username">Jo</span></dt></dl>'
        '<p class="post-notice unapproved">En attente</p><div class="content">a<br>\n<img class="smilies" alt=":o"> '
        '<a href="./viewtopic.php?t=2&amp;sid={}">lien</a>'
        '<div class="codebox"><p>Code</p><pre>x\n  y</pre></div></div></div>'
    )
    one, other = (find_posts(page_of(post.format(sid), "phpbb"))[0] for sid in ("a1", "b2"))
    read = one.read()
    assert one.fingerprint == other.fingerprint
    assert (own_text(read.body), read.is_queued) == ("a\n:o lien\nx\n  y", True)
    assert [node.label for node in walk(read.body) if node.kind is Kind.LINK] == [
        "https://forum.example/viewtopic.php?t=2"
    ]


def test_mybb_skips_a_deleted_stub_and_undoes_a_smiley_inside_a_word():
    posts = (
        '<div class="post deleted_post_hidden" id="post_1">Supprimé</div><div class="post" id="post_2">'
        '<div class="author_information"><span class="largetext"><a href="user-4.html">Jo</a></span></div>'
        '<div class="post_body">Marc <img class="smilie" alt="Tongue" src="images/tongue.png">asse</div></div>'
    )
    assert summarise(page_of(posts, "mybb")) == [(2, "Jo", 4, "Marc :Passe")]


def test_a_theme_that_does_not_fit_names_the_key_to_set_and_an_override_mends_it():
    post = '<div class="post--3"><i class="qui">Jo</i><p class="quoi">Salut</p></div>'
    with pytest.raises(Unreadable, match=r"topic\.body"):
        posts_on(page_of(post))
    with pytest.raises(Unreadable, match=r"topic\.author"):
        posts_on(page_of(post, overrides={"topic": {"body": ".quoi"}}))
    assert summarise(page_of(post, overrides={"topic": {"body": ".quoi", "author": [".qui"]}})) == [
        (3, "Jo", None, "Salut")
    ]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"topic": {"boddy": "p"}}, r"`topic\.boddy`; did you mean `topic\.body`"),
        ({"author": "p"}, r"`author`; did you mean `topic\.author`"),
        ({"topics": {"body": "p"}}, r"did you mean `topic\.body`"),
        ({"topic": {"body": "div >"}}, r"`topic\.body`: `div >` is not a CSS selector"),
        ({"body": {"left_out": "[x"}}, r"`body\.left_out`: `\[x` is not a CSS selector"),
        ({"topic": {"body": 3}}, r"`topic\.body`: give a text"),
        ({"links": {"post": "("}}, r"`links\.post`: `\(` is not a regular expression"),
        ({"links": {"post": "p"}}, r"needs exactly one group"),
        ({"urls": {"topic": "t{id}"}}, r"`urls\.topic`: unknown slot `\{id\}`"),
        ({"reply": {"max_length": 0}}, r"`reply\.max_length`"),
    ],
)
def test_a_wrong_override_is_named(overrides, message):
    with pytest.raises(ValueError, match=message):
        load_profile("forumactif", overrides)


def test_an_override_leaves_the_stock_profile_alone():
    assert load_profile("phpbb", {"reply": {"fields": {"a": "b"}}}).reply.fields.keys() > {"a", "disable_smilies"}
    assert "a" not in load_profile("phpbb").reply.fields


@pytest.mark.parametrize(
    ("head", "encoding", "header"),
    [('<meta charset="iso-8859-1">', "cp1252", None), ("", "cp1252", None), ("", "cp1252", "windows-1252"),
     ("", "utf-8-sig", None), ("", "utf-16", None), ('<meta charset="rot13">', "utf-8", "nonsense")],
)  # fmt: skip
def test_pages_are_read_in_their_own_charset(head, encoding, header):
    document = parse_document(f"{head}<p>L’œil à 5 €</p>".encode(encoding), charset=header)
    assert document.root.findtext(".//p") == "L’œil à 5 €"


def test_a_listing_in_a_custom_theme_gives_last_posts_and_pinned_topics():
    row = '<div><h2><a class="topictitle" href="/t{0}-a">Sujet</a></h2><a href="/t{0}p25-a#{1}">»</a></div>'
    widget = '<a href="/t8-a#99">Dernier sujet</a>'
    topics = read_listing(page_of(widget + row.format(1, 10) + row.format(3, 50) + row.format(2, 40)))
    assert [(topic.id, topic.last_post, topic.is_pinned) for topic in topics] == [
        (1, 10, True),
        (3, 50, False),
        (2, 40, False),
    ]


def test_a_selector_that_only_soupsieve_knows_still_works():
    post = post_in("phpbb3", 1, 'Un<p class="a">Deux</p><p class="b">Trois</p><p>Quatre</p>')
    page = page_of(post, overrides={"body": {"left_out": "p:not(.a, .b)"}})
    assert summarise(page) == [(1, "Marc", 7, "Un\nDeux\n\nTrois")]
