"""A file has all that a built-in system has."""

import json
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

from adapters.forum import Account
from forumbot.audit import forgetting
from forumbot.audit.sealing import SealedDealer
from forumbot.audit.verification import Verification
from forumbot.clerk import Clerk
from forumbot.cli import main
from forumbot.languages import LANGUAGES, system_words
from forumbot.offline.sample_fight import sample_fight
from forumbot.systems import BUILT_IN, Systems
from forumbot.systems.example import example
from forumbot.systems.loading import load_system, read_system
from tests.site.forum import BOT, STAFF, Forum, crawl
from tests.systems.fights import HEALTHY, A, B, fight, gauges, play
from tests.thread import Game

LAMES = example("fr", "Lames")
HERE = Path(__file__).parent
CHAINS = (
    (HERE / "real/three-actions-flat-plus-stat.toml").read_text("utf-8")
    + """
[options]
bouclier = { usages = 2 }
esquive = { réponse = "oui" }
"""
)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("post", "action"),
    [
        (f"Marc lance une Boule de feu sur {B}.", "Boule de feu"),
        ("Marc tend la main vers elle, et une boule de feu en jaillit.\nAction : Boule de feu", "Boule de feu"),
        ("Marc recule et boit une potion.", "Potion"),
        (f"Marc frappe {B} pour la sonner.", "attack"),
        ("!action soigne", "Potion"),
    ],
)
def test_a_post_is_read_in_the_files_words(post, action):
    game = fight(LAMES, options=", rythme rapide")
    reply = game.post(A, post)
    assert [item["action"] for item in game.poll.read if item["kind"] == "intention"] == [action], reply


@pytest.mark.parametrize(
    ("post", "actions", "options", "certainty"),
    [
        ("Marc bondit.\nActions : kunaï, poing, sabre", ["Kunaï", "attack", "Sabre"], {}, "sure"),
        ("Marc bondit.\nAction 1 : sabre\nAction 2 : kunaï", ["Sabre", "Kunaï"], {}, "sure"),
        ("Marc bondit.\nActions :\n- kunaï\n- poing x2", ["Kunaï", "attack", "attack"], {}, "sure"),
        (f"Marc lance un kunaï sur {B} puis la frappe du poing.", ["Kunaï", "attack"], {}, "likely"),
        (f"Marc lance un kunaï sur {B}, puis enchaîne avec son sabre.", ["Kunaï", "Sabre"], {}, "likely"),
        (f"Marc esquive, puis frappe {B}.", ["attack"], {"esquive": True}, "sure"),
        ("Marc bondit.\nAction : attaque avec bouclier", ["attack"], {"bouclier": True}, "sure"),
        (f"Marc attaque {B} et utilise son bouclier.", ["attack"], {"bouclier": True}, "sure"),
        (f"Marc attaque {B} malgré son bouclier.", ["attack"], {}, "sure"),
    ],
)
def test_a_post_is_read_with_all_its_parts(post, actions, options, certainty):
    game = fight(CHAINS, options=", rythme rapide")
    reply = game.post(A, post)
    read = game.fight.scene.intentions[A]
    assert ([one.action for one in (read, *read.then)], read.arguments) == (actions, options), reply
    assert game.poll.read[0]["certainty"] == certainty


def test_the_five_steps():
    game = fight(LAMES, dice=([8], [2]), options=", rythme strict")
    play(game, "attaque", "attaque")
    assert game.state == (3, A)
    game.post(A, "[HRP]je lance[/HRP]")
    assert (game.state, game.health(B)) == ((5, A), 33)


def test_the_forums_dice_serve_for_the_roll_and_the_defence():
    game = fight(
        f'{HEALTHY}[attaque]\njet = "1d6"\ndéfense = "1d6"\ndégâts = "marge"', options=", dés forum, rythme strict"
    )
    play(game, "attaque", "passe")
    for name, face in ((A, 6), (B, 2)):
        assert game.state == (3, name)
        game.post("Le Destin", f"Le membre '{name}' a effectué l'action suivante : Lancer de dés\n\n'D6' : {face}")
    assert (game.health(B), [roll["source"] for roll in game.thread.outcome()["rolls"]]) == (96, ["forum"] * 2)


def test_turn_by_turn_a_named_die_of_the_forum_comes_with_its_post():
    game = fight((HERE / "real/winning-face.toml").read_text("utf-8"), options=", dés forum")
    thrown = f"Le membre '[b]{A}[/b]' a effectué l'action suivante : Lancer de dés[hr]'Duel die' : [b]Disarmed[/b]"
    game.backlog((A, "!action attaque"), ("Le Destin", thrown))
    assert (game[B].out, game.rolls) == (True, [(A, 6)])


def test_a_correction_keeps_the_dice():
    game = fight(LAMES, dice=([8, 3, 4], []))
    play(game, "attaque")
    game.post("MJ", f"!corrige {A} : Boule de feu")
    assert (gauges(game, A), game.health(B), game.rolls) == ([40, 6], 33, [(A, 8), (A, 3, 4)])


def test_a_duel_keeps_its_rules_when_the_file_changes_or_goes():
    game = Game(dice={A: [8, 8], B: [8]}, systems=Systems([*BUILT_IN, read_system(LAMES)]))
    game.post(A, f"!défi {B} : lames")
    game.post(B, "!accepte")
    for systems in ([read_system(LAMES.replace("5 + Force", "30"))], []):
        game.thread = replace(game.thread, systems=Systems([*BUILT_IN, *systems]))  # as after a restart
        play(game, "attaque")
    assert (game.health(A), game.health(B)) == (33, 33)


def test_forgetting_a_member_leaves_the_techniques_their_names():
    game = fight(LAMES, more="!pj Feu")
    play(game, "Boule de feu sur Feu", "passe")
    game.post(Account("Feu", 77), "!action attaque Marc")
    ledger = game.thread.ledger
    game.post("MJ", "!fin")
    forgetting.forget(ledger, forgetting.find(ledger, "#77"), "fr", game.thread.now)
    assert "Feu" not in game.fight.scene.fighters
    assert game.fight.seats[A].last_intention.action == "Boule de feu"


def test_the_site_the_seals_and_a_secret(tmp_path):
    forum = Forum(tmp_path)
    house = replace(forum.clerk.house, systems=Systems([read_system(LAMES), *BUILT_IN]))
    forum.clerk = Clerk(forum.ledger, house, SealedDealer(forum.ledger), BOT)
    forum.post("MJ", "!pnj Ombre : Force 731, Agilité 587, PV 919, Mana 863", STAFF)
    forum.post("MJ", "!combat Lames\n!pj Aude : PV 1000\n!pnj Ombre")
    forum.post("Aude", "!action Boule de feu")
    forum.post("MJ", "!action Ombre : Potion")
    forum.post("MJ", "!fin")
    public = " ".join(crawl(forum.visitor()).values())
    assert "Boule de feu" in public
    assert re.findall(r"\b(?:731|587|592|919|863|Toutes les clés)\b", public) == []
    assert re.search(r"\b587\b", " ".join(crawl(forum.moderator()).values()))
    verification = Verification()
    verification.check_ledger(forum.ledger)
    assert verification.tally.listed > 0


def test_the_site_words_a_saved_sheet_in_its_own_system(tmp_path):
    (tmp_path / "lames.toml").write_text(LAMES.replace("PV", "Souffle"), "utf-8")
    forum = Forum(tmp_path)
    forum.config = forum.config.model_copy(update={"systems": [tmp_path / "lames.toml"]})
    forum.clerk = Clerk(forum.ledger, forum.config.house(), SealedDealer(forum.ledger), BOT)
    forum.post("MJ", "!pj Aude : système Lames, Force 4, Souffle 31")
    forum.post("MJ", "!fiche Aude : Souffle 20")
    (page,) = (text for address, text in crawl(forum.moderator()).items() if "/fr/character-aude" in address)
    assert re.search(r"Souffle\s31\s→", page)
    assert re.findall("Santé|Ethificat", page) == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", ["duel", "d20", "d100"])
def test_the_help_gives_the_rules_and_examples_that_work(name, language):
    examples = system_words(language, BUILT_IN[name]).help
    lines = [f"!combat {name}", *examples.sheets, *examples.weapons, *examples.tests, *examples.actions]
    game = Game("\n".join(lines), language=language)
    assert game.read.count("command") == len(lines)
    assert {"fr": "critique", "en": "Critical hit"}[language] in game.post(A, "!aide")


@pytest.mark.parametrize("path", sorted(HERE.glob("invented/*.toml")), ids=lambda path: path.stem)
def test_a_sample_fight_is_told_in_the_forums_language(path):
    posts, summary = sample_fight(load_system(path), "en", runs=2)
    assert re.search("Exchange|Result", str(posts))
    assert summary.startswith("Of 2 fights")


@pytest.mark.parametrize(
    ("system", "sheets", "win", "dealt"),
    [
        ("duel", ("", ""), "1/2", 10),
        ("d20", ("Attaque 5", "Défense 12"), "7/10", Fraction(13, 20) * Fraction(5, 2) + Fraction(5, 20)),
        ("d100", ("Combat 60", "Esquive 20, Armure 2"), "49/100", Fraction(1, 8) + Fraction(44, 100) * Fraction(3, 4)),
        ("boucliers", ("", ""), "99/200", Fraction(3333, 200)),
    ],
)
def test_the_odds_are_exact(tmp_path, system, sheets, win, dealt):
    roster = tmp_path / "rixe.txt"
    roster.write_text(f"!combat {system}\n!pj Aude : {sheets[0]}\n!pnj Rat : {sheets[1]}", "utf-8")
    output = run("odds", roster, "--systems", HERE / "real/d100-difference-shields.toml", "--json").output
    exact = json.loads(output)["exchanges"][0]["exact"]
    assert (exact["win"], Fraction(exact["dealt"])) == (win, dealt)


def test_a_scenario_the_house_rules_and_the_bestiary_name_a_file(tmp_path):
    files = {
        "forge": f'{HEALTHY}[armes]\nfil = 1\n[attaque]\ndégâts = "fil de l\'arme"',
        "maison": '[essai.weapons]\nhache = "fil 60"',
        "bêtes": 'system = "Essai"\n[[npc]]\nname = "Rat"\nsheet = "PV 70"',
        "fil": 'gm = ["MJ"]\nsystems = ["forge.toml"]\nhouse_rules = "maison.toml"\nbestiary = "bêtes.toml"\n[[post]]\n'
        'author = "MJ"\ntext = "!combat forge\\n!pj Aude\\n!arme Aude : hache\\n!pnj Rat\\n!action Aude : attaque"',
    }
    for name, text in files.items():
        (tmp_path / f"{name}.toml").write_text(text, "utf-8")
    assert json.loads(run("replay", tmp_path / "fil.toml", "--json").output)["fighters"]["Rat"]["health"] == 10
    options = ["--house-rules", tmp_path / "maison.toml", "--bestiary", tmp_path / "bêtes.toml", "--runs", 3, "--json"]
    assert json.loads(run("simulate", tmp_path / "fil.toml", *options).output)["rounds"]["max"] == 2


def test_new_writes_over_nothing(tmp_path):
    path = tmp_path / "Blades.toml"
    assert run("system", "new", path, "--language", "en").exit_code == 0
    path.write_text(mine := path.read_text("utf-8") + "# mine", "utf-8")
    assert (run("system", "new", path).exit_code, path.read_text("utf-8")) == (1, mine)
    assert load_system(path).name == "blades"
