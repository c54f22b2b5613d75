import re
from datetime import UTC, datetime, timedelta

import pytest
from lxml import html

from forumbot.practice import Throw
from tests.practice.visitor import Visitor, links, small_board, texts, words

LOGGED_IN = '_userdata["session_logged_in"] = 1'


def error(page):
    return "".join(words(page, "#preview p.center"))


def test_login():
    visitor = Visitor(small_board(), None)
    assert "mot de passe invalide" in error(visitor.log_in("Marc", "é"))
    assert error(visitor.log_in("Le Destin", ""))
    assert LOGGED_IN not in visitor.http.get("/t1-").text
    assert visitor.reply_form().cssselect("input[name=password]")
    visitor.log_in("marc")
    assert LOGGED_IN in visitor.http.get("/t1-").text
    assert LOGGED_IN not in visitor.http.post("/logout").text


def test_a_reply_gives_a_success_page_that_leads_to_the_post():
    board = small_board(page_size=1)
    page = Visitor(board).reply("Il frappe.\r\nFort.")
    assert texts(board)[1:] == ["Il frappe.\nFort."]
    assert links(page, 'a[href^="/viewtopic"]') == ["/viewtopic?t=1&start=1#2"]
    assert page.cssselect("meta[http-equiv=refresh]")[0].get("content").endswith("#2")


def test_a_stale_form_comes_back_with_its_text_and_then_works():
    board = small_board()
    marc = Visitor(board)
    form = marc.reply_form()
    board.reply(1, board.member_named("MJ"), "Avant.")
    again = marc.submit(form, message="Après.")
    assert texts(board)[1:] == words(again, ".excerpt .content") == ["Avant."]
    marc.submit(again)
    assert texts(board)[1:] == ["Avant.", "Après."]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"message": "é" * 51}, "trop long"),
        ({"message": " "}, "vide"),
        ({"message": "a", "auth[]": "only one"}, "expiré"),
        ({"message": "a", "post_dice_0": "D7"}, "dé de la liste"),
        ({"message": "a", "post_dice_0": "D6", "nb_rolls_0": "31"}, "1 à 30"),
    ],
)
def test_a_refusal_posts_nothing_and_keeps_the_text(changes, said):
    board = small_board(max_bytes=100)
    page = Visitor(board).reply(**changes)
    assert said in error(page)
    assert words(page, "textarea") == [changes["message"].strip()]
    assert len(board.posts(1)) == 1


def test_flood_delay():
    times = [datetime(2030, 1, 1, tzinfo=UTC)]
    board = small_board(flood_seconds=10, clock=lambda: times[-1])
    marc = Visitor(board)
    marc.reply("un")
    times.append(times[0] + timedelta(seconds=7))
    assert "3 s" in error(marc.reply("deux"))
    times.append(times[0] + timedelta(seconds=10))
    marc.reply("trois")
    assert texts(board)[1:] == ["un", "trois"]


def test_staff_lock_a_topic_and_an_open_form_is_then_refused():
    board = small_board()
    marc, gm = Visitor(board), Visitor(board, "MJ")
    form = marc.reply_form()
    lock = {"t": 1, "mode": "lock", "auth[]": gm.get("/t1-").xpath('//form[@action="/modcp"]/*[@name="auth[]"]/@value')}
    assert "réservé" in marc.http.post("/modcp", data=lock).text
    assert html.fromstring(gm.http.post("/modcp", data=lock).text).cssselect(".i_reply_locked")
    assert "verrouillé" in error(marc.reply_form())
    refused = marc.submit(form, message="Trop tard.")
    assert "verrouillé" in error(refused)
    assert words(refused, ".excerpt .content") == ["Trop tard."]
    assert len(board.posts(1)) == 1


def test_preview_posts_nothing():
    board = small_board()
    marc = Visitor(board)
    assert words(marc.submit(marc.reply_form(), "preview", message="[b]a[/b]"), "#preview strong") == ["a"]
    assert len(board.posts(1)) == 1


def test_new_topic_quote_edit_and_delete():
    board = small_board()
    marc = Visitor(board)
    marc.submit(marc.get("/post?f=1&mode=newtopic"), subject="Duel", message="En garde.")
    marc.submit(marc.get("/post?p=2&mode=quote"))
    marc.submit(marc.get("/post?p=2&mode=editpost"), message="[b]Prêt[/b]", disable_bbcode="on")
    assert texts(board, 2) == ["[b]Prêt[/b]", '[quote="Marc"]En garde.[/quote]']
    assert words(marc.get("/t2-"), "#p2 .content, #p2 .edited-message") == ["[b]Prêt[/b]", "Modifié 1 fois"]
    for post in (3, 2):
        marc.submit(marc.get(f"/post?p={post}&mode=delete"), "confirm")
    assert [topic.id for topic in board.topics(1)] == [1]


@pytest.mark.parametrize("mode", ["editpost", "delete"])
def test_a_member_cannot_change_anothers_post(mode):
    board = small_board()
    assert "vos propres messages" in error(Visitor(board).reply("Non.", mode=mode, p=1))
    assert texts(board) == ["La porte claque."]


def test_the_boards_dice_answer_in_a_post_of_their_own():
    board = small_board()
    marc = Visitor(board)
    marc.reply("Je lance.", post_dice_0="D6", nb_rolls_0=2)
    assert board.posts(1)[-1].author == board.dice_account
    assert re.search(r"'D6' : \[b\][1-6], [1-6]\[/b\]$", texts(board)[-1])
    board.roll_dice(1, board.member_named("Marc"), Throw("D10", faces=[4]), Throw("D6", faces=[1, 2]))
    assert html.tostring(marc.get("/t1-").cssselect("#p4 .content > div")[0], encoding="unicode") == (
        "<div>Le membre '<strong>Marc</strong>' a effectué l'action suivante : <strong>Lancer de dés</strong><hr>"
        f"'D10' : <strong>4</strong><br>{'-' * 32}<br>'D6' : <strong>1, 2</strong></div>"
    )


def test_a_die_can_be_rolled_with_no_text():
    board = small_board()
    marc = Visitor(board)
    assert "vide" in marc.reply("").text_content()
    marc.reply(" ", post_dice_0="D6", nb_rolls_0=1)
    assert [post.author for post in board.posts(1)[1:]] == [board.dice_account]
    assert "[b]Marc[/b]" in texts(board)[1]


def test_post_as_takes_any_name_but_a_bots():
    board = small_board()
    visitor = Visitor(board, None)
    assert visitor.http.post("/as", data={"name": "Léa", "redirect": "//example.org"}).url == "http://localhost/"
    assert "déjà pris" in visitor.http.post("/as", data={"name": "le destin"}).text
    visitor.reply("Me voici.")
    assert board.posts(1)[-1].author.name == "Léa"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "example.org", "Origin": "http://example.org"}, 400),
    ],
)
def test_another_site_cannot_post_as_anyone(headers, status):
    board = small_board()
    assert Visitor(board, None).http.post("/as", data={"name": "Intrus"}, headers=headers).status_code == status
    assert board.member_named("Intrus") is None
