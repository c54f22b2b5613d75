from concurrent.futures import ThreadPoolExecutor

import pytest

from forumbot.languages import load
from forumbot.practice import HeaderLink, Throw, create_app
from tests.practice.visitor import Visitor, links, small_board, words


def shown(text):
    board = small_board()
    board.edit(1, text)
    return Visitor(board).get("/t1-").cssselect("#p1 .content > div")[0]


def test_pages_are_offsets_and_the_last_is_always_linked():
    board = small_board(page_size=2)
    for number in range(10):
        board.reply(1, board.member_named("Marc"), f"n° {number}")
    guest = Visitor(board, None)
    assert "/t1p10-rixe-a-l-auberge" in links(guest.get("/t1-"), ".pagination a")
    page = guest.get("/t1p2-any-slug")
    assert [post.get("id") for post in page.cssselect("div.post")] == ["p3", "p0", "p4"]
    assert words(page, ".post--3 .postprofile dt > strong") == ["Marc"]
    assert links(page, ".post--3 .postprofile dt a") == ["/u3"]
    assert words(page, ".post--3 .content > div") == ["n° 1"]
    assert words(page, ".post--3 .signature_div") == ["Qui dort dîne."]
    assert guest.http.get("/viewtopic?p=6").url.path == "/t1p4-rixe-a-l-auberge"
    assert not guest.get("/t1p12-").cssselect("div.post")
    assert words(guest.get("/u3"), "h1") == ["Marc"]


def test_a_listing_has_pinned_topics_first_then_the_latest_answered():
    board = small_board(page_size=1, topics_per_page=2)
    marc = board.member_named("Marc")
    board.lock(board.open_topic(1, marc, "Règles", "…", is_pinned=True).id)
    board.open_topic(1, marc, "Duel", "…")
    board.reply(1, marc, "…")
    guest = Visitor(board, None)
    page = guest.get("/f1-")
    assert links(page, ".lastpost a") == ["/t2-regles#2", "/t1p1-rixe-a-l-auberge#4"]
    assert words(page, "dl.locked a.topictitle") == words(page, "dl.sticky a.topictitle") == ["Règles"]
    assert words(guest.get("/f1p2-"), "a.topictitle") == ["Duel"]


def test_quotes_spoilers_code_and_mentions_have_forumactifs_markup():
    body = shown('[quote="Léa"]a[/quote][spoiler=HRP]b[/spoiler][code][b]c[/code]@"marc" @"Personne"')
    assert words(body, "blockquote > div > cite") == ["Léa a écrit\xa0:"]
    assert words(body, "dl.codebox.spoiler .spoiler_title, .spoiler_content") == ["HRP:", "b"]
    assert words(body, "dl.codebox > dd > code") == ["[b]c"]
    assert links(body, "a.mentiontag") == ["/u3"]
    assert body.text_content().endswith("@Personne")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "&lt;script&gt;alert(1)&lt;/script&gt;",
        "[url=javascript:alert(1)]ici[/url]",
        '[url=https://example.org/" onclick="alert(1)]ici[/url]',
        '[color=red" onclick="alert(1)]ici[/color]',
        "[quote=<script>]a[/quote][spoiler=<script>]b[/spoiler]",
        "[img]https://example.org/a.png[/img]<img src=https://example.org/b.png onerror=alert(1)>",
        '<div class="post post--9" id="p9">faux</div>',
    ],
)
def test_a_post_cannot_run_script_load_an_image_or_imitate_a_post(text):
    body = shown(text)
    assert not body.cssselect("script, [onclick], [onerror], [href^=javascript], [src^=http], .post")


def test_names_and_titles_stay_text():
    board = small_board()
    member = board.add_member("</script><u>[b]{x}", "secret")
    topic = board.open_topic(1, member, "<u>titre", "…")
    board.roll_dice(topic.id, member, Throw("D6"))
    visitor = Visitor(board, member.name)
    assert not any(visitor.get(path).cssselect("u") for path in ("/", "/f1-", "/t2-", "/u4"))
    assert words(visitor.get("/t2-"), "#p3 .content strong")[0] == member.name


def test_a_staff_section_shows_only_to_staff():
    board = small_board()
    section = board.add_section("Coulisses", is_staff_only=True)
    board.open_topic(section.id, board.member_named("MJ"), "Bestiaire", "Bestiaire")
    for path in ("/", "/f2-", "/t2-", "/viewtopic?p=2", "/live?t=2", "/post?p=2&mode=quote", "/post?t=2&mode=reply"):
        for name, is_shown in ((None, False), ("Marc", False), ("MJ", True)):
            assert ("bestiaire" in Visitor(board, name).http.get(path).text.lower()) == is_shown, (path, name)


@pytest.mark.parametrize("path", ["/t9-", "/f9-", "/u9", "/nowhere", "/viewtopic?t=x", "/post?mode=x", "/live"])
def test_what_does_not_exist_is_a_404_that_says_so(path):
    response = Visitor(small_board()).http.get(path)
    assert response.status_code == 404
    assert "n’existe pas" in response.text


def test_english_board_with_a_header_link():
    board = small_board(language="en")
    board.link = HeaderLink("Roll log", "http://localhost:8/")
    app = create_app(board)
    page = app.test_client().get("/t1-").text
    assert "Post as" in page
    assert '<a href="http://localhost:8/">Roll log</a>' in page


def test_both_languages_have_the_same_words():
    french, english = (
        {(table, key) for table, keys in load(language, "practice").items() for key in keys}
        for language in ("fr", "en")
    )
    assert french == english


def test_threads_lose_no_post():
    board = small_board()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: board.reply(1, board.dice_account, str(number)), range(500)))
    assert [post.id for post in board.posts(1)] == list(range(1, 502))
