from pathlib import Path
from typing import get_args

import httpx

from adapters.forum import Reason
from forumbot.ledger import Ledger, database
from forumbot.ledger.health import Kind
from forumbot.messages import operator
from forumbot.site.console.backups import DAYS_KEPT, Backups
from tests.console.driver import console_on, until
from tests.daemon.arena import PASSWORD, opening


def test_a_pause_outlasts_a_restart_and_loses_nothing(arena, tmp_path):
    path = arena.write_config(tmp_path, "")
    with console_on(path) as console:
        console.poll()
        assert "en pause" in console.press(console.open(), "Mettre en pause").text
        assert "Le bot est en pause" in console.client.get("/fr/index.html").text
    topic, requests = arena.open(opening()), len(arena.faults.log)
    with console_on(path) as console:
        console.poll()
        assert len(arena.faults.log) == requests
        assert "Le bot veille" in console.press(console.open(), "Reprendre").text
        console.poll()
        assert len(arena.bot_posts(topic)) == 1
        assert "Le bot fonctionne" in console.client.get("/fr/index.html").text


def test_the_home_page_says_who_is_awaited_and_what_each_post_gave(console, arena):
    topic = arena.open(opening(), "<i>Rixe")
    console.poll()
    arena.say(topic, "Marc", "Marc frappe Voyou au visage.")
    arena.say(topic, "Badaud", "Quelle <belle> soirée.")
    console.poll()
    home = console.open().text
    assert "<i>Rixe" in home and "Intention attendue : MJ" in home
    chatter, blow, first = (" ".join(one.text.split()) for one in console.open("posts").soup.select("article"))
    assert "Quelle <belle> soirée. Rien à faire" in chatter
    assert "Intention de Marc : attaque → Voyou" in blow
    assert "Commande !combat" in first and "refusée" not in first
    console.path.write_text('language = "en"\n' + console.path.read_text("utf-8"), "utf-8")
    assert "Command !fight" in console.open("posts", "en").text


def test_a_command_that_was_refused_is_not_shown_as_done(console, arena):
    topic = arena.open(opening())
    arena.say(topic, "Marc", "!fin")
    arena.say(arena.open("Bonjour."), "Marc", "!combat")
    console.poll()
    shown = [one.text for one in console.open("posts").soup.select("article") if "Marc" in one.h3.text]
    assert ["refus" in one for one in shown] == [True, True]


def test_a_refused_password_is_mended_from_its_button(console, arena):
    console.path.with_name("secret").write_text("faux")
    console.open()
    console.poll()
    home = console.open()
    assert ("refuse ce nom" in home.text, "Corriger le compte" in home.text, "relais" in home.text) == (
        True,
        True,
        False,
    )
    requests = len(arena.faults.log)
    console.open("places")
    assert len(arena.faults.log) == requests
    console.press(console.open("account"), "Se connecter et continuer", {"password": PASSWORD})
    assert "Le bot veille" in console.open().text


def test_a_block_offers_the_relay_and_is_never_worked_around(console, arena):
    topic, asked = arena.open(opening()), []
    source = httpx.get(f"{arena.url}/t{topic}-", trust_env=False, follow_redirects=True).text
    arena.app = lambda environ, respond: [asked.append(respond("403 Forbidden", [])) or b"Go away"]
    console.poll()
    requests = len(asked)
    relay = console.press(console.open(), "Passer au relais")
    assert "Marc" in console.press(relay, "Lire la page", {"page": source}).soup.select_one("#reply-1").text
    cut = console.press(relay, "Lire la page", {"page": source[:-200]})
    assert ("incomplète" in cut.text, cut.fields()["page"]) == (True, source[:-200])
    assert (len(asked), "passe par le relais" in console.open().text) == (requests, True)


def test_a_stuck_reply_is_given_up_from_its_button(console, arena):
    topic = arena.open(opening())
    arena.board.lock(topic)
    console.poll()
    home = console.open()
    assert "verrouillé" in home.text
    console.press(home, "Abandonner")
    until(lambda: "Abandonner" not in console.open().text)


def test_every_problem_and_every_refusal_has_its_advice():
    keys = [*(f"troubles.{kind}" for kind in get_args(Kind)), *(f"forum_errors.{reason}" for reason in Reason)]
    assert [key for key in keys if not operator.has(key)] == []


def test_a_slip_in_a_file_stops_no_fight_and_is_mended_in_the_console(console, arena):
    sound = console.path.read_text("utf-8")
    console.path.write_text(sound.replace("gms", "gmz"), "utf-8")
    assert "`gmz`" in console.open().text
    topic = arena.open(opening())
    console.poll()
    assert arena.bot_posts(topic)
    refused = console.press(console.open("file"), "Enregistrer", {"text": "gms = ["})
    assert (refused.status, refused.fields()["text"], "gmz" in console.path.read_text("utf-8")) == (
        422,
        "gms = [",
        True,
    )
    assert "s’arrête trop tôt" in refused.text
    assert "la ligne 2" in console.press(refused, "Enregistrer", {"text": "\nlanguage = fr"}).text
    console.press(refused, "Enregistrer", {"text": sound})
    assert "gmz" not in console.open().text


def test_house_rules_are_written_from_nothing_beside_a_file_that_notepad_saved(console):
    console.path.write_bytes(f"# Réglé à la main\n{console.path.read_text()}".replace("\n", "\r\n").encode("cp1252"))
    rules = (Path(__file__).parents[2] / "house-rules.example.toml").read_text("utf-8")
    console.press(console.open("file", file="house_rules"), "Enregistrer", {"text": rules})
    assert console.services.workspace.current().house.rules
    assert "# Réglé à la main\n" in console.path.read_text("utf-8")


def test_an_old_form_does_not_undo_a_newer_change_unawares(console):
    old = console.open("file")
    console.press(console.open("game"), "Enregistrer", {"system": "dk"})
    assert "a changé" in console.press(old, "Enregistrer").text
    assert console.services.workspace.named().system == "dk"


def test_it_waits_for_another_bot_on_the_same_ledger(arena, tmp_path):
    with database.sole_writer(tmp_path / "forumbot.db"), console_on(arena.write_config(tmp_path)) as console:
        assert "aucun autre forumbot" in console.open().text
        assert (
            "another forumbot"
            in console.press(console.open("sheet"), "Enregistrer", {"name": "A", "other": "Force 1"}).text
        )


def test_a_backup_is_one_click_and_only_the_daily_ones_rotate(console, arena, tmp_path):
    topic = arena.open(opening())
    console.poll()
    link = console.press(console.open(), "Sauvegarder maintenant").soup.find("a", string="Télécharger")["href"]
    backups = Backups(tmp_path / "forumbot.db")
    [asked] = [path for path in backups.all() if "daily" not in path.name]
    with Ledger.read(asked) as copy, console.client.get(f"/fr/{link}") as download:
        assert (copy.fights.latest(topic).is_running, download.data[:6]) == (True, b"SQLite")
    for half_day in range(2 * DAYS_KEPT + 4):
        backups.make_daily(4_000_000_000 + half_day * 12 * 3600)
    assert (len(backups.all()), asked.exists()) == (DAYS_KEPT + 1, True)


def test_the_practice_forum_starts_with_no_configuration(empty):
    shown = empty.press(empty.open(), "Lancer l’entraînement")
    url = shown.soup.select_one("[role=status] a")["href"]
    assert "Maëlle" in httpx.get(url, trust_env=False).text
    assert "Lancer l’entraînement" in empty.press(shown, "Le fermer").text
