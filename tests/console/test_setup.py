import os
from io import BytesIO
from urllib.parse import unquote

import httpx
import pytest

from forumbot.settings import config
from tests.daemon.arena import BOT, PASSWORD, arena_with, opening
from tests.daemon.test_commands import restyled
from tests.daemon.test_moderation import rewrite_topic_pages

LOG_IN = "Se connecter et continuer"


def at_places(console, arena):
    account = console.press(console.open("forum"), "Continuer", {"url": f" {arena.url}/f1-arene "})
    return console.press(account, LOG_IN, {"account": BOT, "password": PASSWORD})


def test_the_setup_writes_an_ordinary_configuration_and_starts_the_bot(empty, arena):
    arena.open("Les fiches.", "Coulisses")
    fields = {"sections": "1", "more_gms": f"mj\n{arena.url}/u4", "more_staff": "coulisses"}
    game = empty.press(at_places(empty, arena), "Continuer", fields)
    empty.press(game, "Continuer", {"system": "dk"})
    assert "Tout est en ordre" in empty.checked().text
    settings = config.load(empty.path)
    assert (settings.gms, settings.watch.sections, settings.watch.staff_topics) == ((3, 4), (1,), (1,))
    assert (settings.forum.password(), settings.watch.duels) == (PASSWORD, True)
    assert PASSWORD not in empty.path.read_text("utf-8")
    assert os.name == "nt" or settings.forum.password_file.stat().st_mode & 0o077 == 0
    empty.poll()
    topic = arena.open("!combat")
    empty.poll()
    with empty.ledger() as ledger:
        assert ledger.fights.latest(topic).settings.system == "dk"


def test_a_wrong_address_says_what_to_do(empty, arena):
    for url, advice in [
        ("", "Collez l’adresse"),
        ("http://[x", "pas l’adresse d’un forum"),
        (f"{arena.url}/static/die.svg", "ne reconnaît pas"),
    ]:
        shown = empty.press(empty.open("forum"), "Continuer", {"url": url})
        assert (shown.status, advice in shown.text, shown.fields()["url"]) == (422, True, url)


@pytest.mark.parametrize("step", ["forum", "account"])
def test_a_forum_that_refuses_robots_puts_the_relay_first(empty, arena, step):
    if step == "account":
        empty.press(empty.open("forum"), "Continuer", {"url": arena.url})
    arena.app = lambda environ, respond: respond("403 Forbidden", []) and [b"Go away"]
    fields = {"url": arena.url, "account": BOT, "password": PASSWORD}
    shown = empty.press(empty.open(step), "Continuer" if step == "forum" else LOG_IN, fields)
    first = shown.soup.select_one("main .button, main button")
    assert first.text == "Installer avec le relais"
    assert arena.url in unquote(first["href"])


def test_a_refused_login_keeps_the_password_without_showing_or_saving_it(empty, arena):
    account = empty.press(empty.open("forum"), "Continuer", {"url": arena.url})
    refused = empty.press(account, LOG_IN, {"account": "Le Contteur", "password": PASSWORD})
    assert ("refuse ce nom" in refused.text, PASSWORD in refused.html) == (True, False)
    assert (refused.fields()["account"], list(empty.path.parent.iterdir())) == ("Le Contteur", [])
    assert "qui mène" in empty.press(refused, LOG_IN, {"account": BOT}).text


def test_a_bad_choice_comes_back_as_it_was_typed(empty, arena):
    places = at_places(empty, arena)
    for fields, advice in [
        ({"sections": ["1"], "more_gms": "<b>Personne"}, "aucun membre nommé « <b>Personne »"),
        ({"sections": ["1"], "more_gms": ""}, "au moins un MJ"),
        ({"sections": ["1"], "more_gms": "2"}, "un compte à lui"),
        ({"more_gms": "3"}, "au moins une section"),
        ({"more_sections": "Arènes", "more_gms": "3"}, "Vouliez-vous dire « Arène »"),
    ]:
        shown = empty.press(places, "Continuer", fields)
        assert advice in shown.text
        assert (shown.fields().items() >= fields.items(), empty.path.exists()) == (True, False), fields


def test_a_new_gm_needs_no_restart_and_comments_stay(console, arena):
    console.press(console.open("places"), "Enregistrer", {"more_gms": "4"})
    topic = arena.board.open_topic(arena.section, arena.board.member_named("Marc"), "Rixe", opening()).id
    console.poll()
    assert (len(arena.bot_posts(topic)), "# sur demande" in console.path.read_text("utf-8")) == (1, True)


def test_the_password_does_not_follow_the_bot_to_another_site(console):
    with arena_with() as other:
        console.press(console.open("forum"), "Continuer", {"url": other.url})
        console.poll()
        assert "n’a pas de mot de passe" in console.open().text
        assert {logged.method for logged in other.faults.log} == {"GET"}


def test_a_forum_set_up_by_the_relay_can_move_to_the_daemon(empty, arena):
    topic = arena.open(opening())
    source = httpx.get(f"{arena.url}/t{topic}-", trust_env=False, follow_redirects=True).text
    assert "aucun message" in empty.press(empty.open("page"), "Continuer", {"url": arena.url, "page": "<p>"}).text
    places = empty.press(empty.open("page"), "Continuer", {"url": f"{arena.url}/t1-duel", "page": source})
    relay = empty.press(empty.press(places, "Continuer", {"gms": "3"}), "Continuer")
    assert config.load(empty.path).forum.url == f"{arena.url}/"
    archive = f"Content-Type: multipart/related; boundary=x\n\n--x\nContent-Type: text/html\n\n{source}\n--x--"
    carried = empty.press(relay, "Lire la page", {"file": (BytesIO(archive.encode()), "sujet.mhtml")})
    arena.say(topic, "MJ", carried.soup.select_one("#reply-1").text)
    places = empty.press(empty.open("account"), LOG_IN, {"account": BOT, "password": PASSWORD})
    assert empty.services.bot.state == "relay"
    empty.press(places, "Enregistrer", {"sections": "1"})
    arena.declare_round(topic)
    empty.poll()
    assert len(arena.bot_posts(topic)) == 1


def test_the_checks_save_the_theme_that_they_learn_and_the_running_bot_takes_it_up(console, arena):
    arena.open("Un premier sujet, avec quelques mots.")
    rewrite_topic_pages(arena, restyled)
    topic = arena.open(opening())
    console.poll()
    assert arena.bot_posts(topic) == []
    console.press(console.open("checks"), "Lancer la vérification")
    assert "a appris à le lire" in console.checked().text
    assert config.load(console.path).forum.profile["topic"]["body"]
    assert "# sur demande" in console.path.read_text("utf-8")
    console.poll()
    assert len(arena.bot_posts(topic)) == 1
    with console.ledger() as ledger:
        assert ledger.health.problems() == []
    console.press(console.open("checks"), "Relancer la vérification")
    assert "a appris" not in console.checked().text


def test_the_relay_learns_a_theme_that_hides_its_engine(empty):
    post = '<section id="p{0}"><a href="/u{0}">{1}</a><div class="recit"><div>{2}</div></div></section>'
    posts = post.format(7, "Aude", "La nuit tombe sur le port.") + post.format(8, "Bran", "Il tire son épée et attend.")
    fields = {"url": "forum.example", "page": f"<html><body>{posts}</body></html>"}
    refused = empty.press(empty.open("page"), "Continuer", fields)
    places = empty.press(refused, "Continuer", {"engine": "forumactif"})
    assert "Aude Bran" in places.text
    empty.press(places, "Continuer", {"gms": "7"})
    assert config.load(empty.path).forum.profile["topic"]
