"""Duels with no GM."""

from pathlib import Path

import pytest

from adapters.forum import Account
from forumbot.ledger.topics import Topic
from forumbot.offline.replay import TOPIC
from forumbot.settings import bestiary
from forumbot.systems import Systems, with_files
from tests.thread import Game

DK = "Attaque 5, Défense 5, Force 1, PV 40, PE 30"
BESTIARY = """
[[npc]]
name = "Loup"
system = "d20"
sheet = "Attaque 3, Défense 11, Initiative 0, PV 9"
duel = true

[[npc]]
name = "Dragon"
system = "d20"
sheet = "Attaque 9, Défense 19, PV 90"
"""


@pytest.fixture
def monsters(tmp_path):
    path = tmp_path / "bestiaire.toml"
    path.write_text(BESTIARY, "utf-8")
    return bestiary.load(path, "fr", {})


def duel(terms="", dice=None, sheets=""):
    game = Game(sheets, dice)
    game.post("Guillaume", f"!défi Marc{terms}")
    game.post("Marc", "!accepte")
    return game


def with_sheets(system, sheet):
    return duel(f" : {system}", sheets=f"!combat {system}\n!pj Guillaume : {sheet}\n!pj Marc : {sheet}\n!fin")


@pytest.mark.parametrize(
    ("typed", "system", "hours"),
    [
        ("Marc", "duel", 72),
        ("@marc en duel !", "duel", 72),
        ("Marc : d20, délai 24h", "d20", 24),
        ("Marc, d100, délai 2 jours", "d100", 48),
        ("#3", "duel", 72),
    ],
)
def test_a_challenge_opens_a_duel_once_accepted(typed, system, hours):
    game = Game()
    game.post("Guillaume", f"!défi {typed}")
    assert game.fight.status == "idle"
    game.post("Marc", "!accepte, et tu vas le regretter")
    settings = game.fight.settings
    assert (settings.system, settings.deadline, settings.pace) == (system, hours * 3600, "alternate")
    assert list(game.fight.seats) == ["Guillaume", "Marc"]


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("", "Il manque le nom"),
        ("Guillaume", "soi-même"),
        ("Marc et marc", "deux fois"),
        ("Marc, avec Marc", "deux fois"),
        ("Marc : dés libres", "seuls les dés du bot ou du forum"),
        ("Marc : rythme strict", "chacun son tour"),
        ("Marc : brigandyne", "demandent une fiche"),
        ("Marc : PV 900", "PV 900"),
    ],
)
def test_a_bad_challenge_is_refused(typed, told):
    game = Game()
    assert told in game.post("Guillaume", f"!défi {typed}")
    game.post("Marc", "!accepte")
    assert game.fight is None


def test_only_the_member_who_is_challenged_answers():
    game = Game()
    game.post("Guillaume", "!défi Marc")
    game.post("Guillaume", "!accepte")
    for author in ("Badaud", "MJ", Account("Marc")):
        game.post(author, "!accepte\n!refuse")
    assert "Marc décline" in game.post("Marc", "!refuse")
    assert game.post("Marc", "!accepte") == ""
    assert game.fight.status == "idle"


def test_a_challenge_lapses_and_a_new_one_replaces_the_last():
    game = Game()
    game.post("Guillaume", "!défi Marc")
    game.post("Guillaume", "!défi Éloïse")
    game.post("Marc", "!accepte")
    game.wait(8 * 24)
    game.post("Éloïse", "!accepte")
    assert game.fight.status == "idle"


@pytest.mark.parametrize(("allowed", "opens"), [(False, False), (frozenset({7}), True), (frozenset({8}), False)])
def test_the_configuration_says_where(allowed, opens):
    game = Game(duels=allowed)
    game.thread.ledger.topics.save(Topic(TOPIC, section=7))
    assert ("pas ouverts" not in game.post("Guillaume", "!défi Marc")) == opens
    assert bool(game.post("Marc", "!accepte")) == opens


def test_teams_wait_for_everyone_then_play_in_turn():
    game = Game(dice={"Guillaume": [4]})
    game.post("Guillaume", "!défi Marc et Éloïse avec Badaud")
    game.post("Marc", "!accepte")
    assert "la réponse d’Éloïse" in game.post("Badaud", "!accepte")
    game.post("Éloïse", "!accepte")
    assert [enemy.name for enemy in game.fight.scene.enemies("Badaud")] == ["Marc", "Éloïse"]
    for name in ("Guillaume", "Marc", "Badaud", "Éloïse"):
        assert game.state == (1, name)
        game.post(name, "!action passe")


def test_an_accepted_sheet_is_used_and_a_proposed_one_is_not():
    game = Game("!combat d20\n!pj Kael : PV 33, compte Guillaume\n!pj Lune : PV 44, compte Guillaume\n!fin")
    game.post("Marc", "!pj Marc : Attaque 50, PV 900")
    game.post("Guillaume", "!défi Marc, avec Lune : d20")
    assert "ne jouez pas Kael" in game.post("Marc", "!accepte avec Kael")
    game.post("Marc", "!accepte")
    game.post("Marc", "!fiche Marc : PV 900")
    assert game.health("Lune") == 44
    assert game.health("Marc") < 100
    assert game.thread.ledger.sheets.find("d20", "Marc") is None


def test_no_figure_of_a_duellists_own_counts():
    game = with_sheets("dk", DK)
    reply = game.post("Guillaume", "!action attaque Marc, atout +50, dés de dégâts 9\n[HRP]20 au dé[/HRP]")
    assert "un bonus annoncé pour Guillaume ne compte pas" in reply
    assert {roll["source"] for roll in game.thread.outcome()["rolls"]} == {"bot"}
    assert game.exchanges[0]["totals"]["Guillaume"] <= 25
    assert "ne vous est pas ouverte" in game.post("Marc", "!modif Marc : +50")


def test_a_missing_trait_loses_the_action_and_stops_nothing():
    game = with_sheets("ethificat", "Force 2, Santé 10")
    assert "l’action est perdue" in game.post("Guillaume", "!action tire Marc")
    assert game.state == (1, "Marc")


@pytest.mark.parametrize("action", ["autre, pour lancer un sort", "soigne Guillaume"])
def test_an_action_for_a_gm_passes(action):
    game = duel()
    assert "Sans MJ pour trancher" in game.post("Guillaume", f"!action {action}")
    assert game.state == (1, "Marc")


@pytest.mark.parametrize("action", ["fuit", "se rend"])
def test_leaving_forfeits_with_no_roll(action):
    game = duel(dice={"Guillaume": [4]})
    game.post("Guillaume", "!action attaque Marc")
    assert "Encore debout : Guillaume" in game.post("Marc", f"!action {action}")
    assert len(game.rolls) == 1


def test_a_missed_turn_is_forgiven_once_the_duellist_plays():
    game = duel()
    for _ in range(2):
        assert "Guillaume passe son tour" in game.wait(73)
        game.post("Marc", "!action passe")
        game.post("Guillaume", "!action passe")
        game.post("Marc", "!action passe")
    assert game.fight.status == "open"


def test_a_duel_that_both_have_left_ends():
    game = duel()
    for _ in range(3):
        game.wait(73)
    assert (game.fight.status, game["Guillaume"].departure, game["Marc"].out) == ("closed", "forfeited", False)


def test_an_undo_needs_the_other_side():
    game = duel(dice={"Guillaume": [1]})
    game.post("Guillaume", "!action attaque Marc")
    game.post("Guillaume", "!annule")
    for author in ("Guillaume", "Badaud"):
        assert "n’attend votre réponse" in game.post(author, "!accepte")
    assert "ne vous est pas ouverte" in game.post("Badaud", "!annule")
    assert "rien ne change" in game.post("Marc", "!refuse")
    assert game.health("Guillaume") == 95
    game.post("Guillaume", "!annule")
    game.post("Marc", "!accepte")
    assert (game.health("Guillaume"), game.rolls) == (100, [("Guillaume", 1, "void")])
    game.post("Guillaume", "!jet")
    assert game.state == (1, "Marc")


def test_a_correction_keeps_the_dice_and_lapses_if_the_duel_moves_on():
    game = duel(dice={"Guillaume": [4, 4], "Marc": [2]})
    game.post("Guillaume", "!action attaque Marc")
    game.post("Marc", "!corrige Guillaume : passe")
    game.post("Marc", "!action attaque Guillaume")
    assert "à refaire" in game.post("Guillaume", "!accepte")
    game.post("Marc", "!corrige Guillaume : passe")
    game.post("Guillaume", "!accepte")
    assert game.health("Marc") == 100


def test_a_leave_stops_the_clock_only_once_agreed():
    game = duel()
    game.post("Guillaume", "!absent 10 jours")
    assert game.fight.seats["Guillaume"].away_until == 0
    game.post("Marc", "!accepte")
    assert game.wait(200) == ""
    assert "Fin de l’absence" in game.post("Guillaume", "!absent fin")


def test_both_sides_can_call_it_a_draw_and_start_again():
    game = duel()
    assert "déjà en cours" in game.post("Éloïse", "!défi Badaud")
    game.post("Marc", "!fin")
    assert "en rester là" in game.post("Guillaume", "!accepte")
    game.post("Marc", "!défi Guillaume")
    game.post("Guillaume", "!accepte")
    assert (game.fight.number, game.state) == (2, (1, "Marc"))


def test_a_gm_steps_in_with_nobodys_leave():
    game = duel(dice={"Guillaume": [6]})
    game.post("Guillaume", "!action attaque Marc")
    game.post("MJ", "!annule")
    assert game.health("Marc") == 100
    assert "Le MJ met fin" in game.post("MJ", "!fin")


def test_monsters_play_themselves(monsters):
    game = Game(dice={"Guillaume": [10], "Loup 1": [20], "Loup 2": [1]}, bestiary=monsters)
    reply = game.post("Guillaume", "!défi Loup x2")
    assert (game.fight.settings.system, game.state) == ("d20", (1, "Guillaume"))
    assert "Défense 11" not in reply
    game.post("Guillaume", "!action passe")
    assert [exchange["fighters"][0] for exchange in game.exchanges] == ["Loup 1", "Loup 2", "Loup 1"]


def test_against_a_monster_it_takes_a_gm_to_agree(monsters):
    game = Game(dice={"Guillaume": [20], "Loup": [1]}, bestiary=monsters)
    game.post("Guillaume", "!défi Loup")
    game.post("Guillaume", "!action attaque Loup")
    assert "il faut qu’un MJ" in game.post("Guillaume", "!annule 1")
    game.post("Guillaume", "!accepte")
    assert game.exchanges
    game.post("MJ", "!accepte")
    assert game.exchanges == []


def test_nobody_is_called_to_speak_for_a_monster(monsters):
    game = Game(dice={"Loup": [20, 15, 1] + [15, 1] * 2}, bestiary=monsters)
    game.post("Guillaume", "!défi Loup")
    game.post("Guillaume", "!annule")
    assert "➜ Guillaume : la passe d’arme est à rejouer" in game.post("MJ", "!accepte")
    game.post("Guillaume", "!jet")
    said = game.post("Guillaume", "!action se rend")
    assert ("Encore debout : Loup" in said, "raconter" in said) == (True, False)


def test_a_monster_that_is_not_marked_cannot_be_challenged(monsters):
    game = Game(bestiary=monsters)
    game.post("Guillaume", "!défi Dragon : d20")
    assert game.fight.status == "idle"


def test_the_forums_die_counts_when_it_comes_with_the_post():
    game = duel()
    thrown = "Le membre '[b]Guillaume[/b]' a effectué l'action suivante : [b]Lancer de dés[/b][hr]'D6' : [b]6[/b]"
    game.backlog(("Guillaume", "!action attaque Marc"), ("Le Destin", thrown))
    assert [roll["source"] for roll in game.thread.outcome()["rolls"]] == ["forum"]
    assert (game.health("Marc"), game.state) == (70, (1, "Marc"))


def duel_by_file(name, dice):
    systems = with_files([Path(__file__).parents[1] / "systems/real" / f"{name}.toml"])
    game = Game(dice=dice, systems=Systems([list(systems)[-1], *systems]))
    game.post("Guillaume", "!défi Marc")
    game.post("Marc", "!accepte")
    return game


def test_a_forums_own_file_gives_an_extra_turn():
    game = duel_by_file("d6-riposte-table", {"Guillaume": [6, 5], "Marc": [6]})
    awaited = []
    for _ in range(3):
        game.post(game.fight.awaited[0], "!action attaque")
        awaited += game.fight.awaited
    assert (awaited, game.health("Marc"), game.health("Guillaume")) == (["Guillaume", "Marc", "Marc"], 5, 7)


def test_a_forums_own_file_ends_the_duel_on_points():
    game = duel_by_file("draw-first-to-ten", {"Guillaume": [90] + [1] * 10, "Marc": [10] + [2] * 9})
    for _ in range(19):
        reply = game.post(game.fight.awaited[0], "!action attaque")
    assert (game.fight.status, game["Guillaume"].out, game["Marc"].out) == ("closed", False, True)
    assert "Victoire : Guillaume" in reply


def test_a_duel_in_english():
    game = Game(language="en")
    assert "Guillaume challenges Marc" in game.post("Guillaume", "!challenge Marc: duel, deadline 24h")
    assert "Guillaume: your turn" in game.post("Marc", "!accept")
    assert "It is not yet Marc’s turn" in game.post("Marc", "Marc strikes Guillaume to knock him down.")
    assert "Guillaume surrenders" in game.post("Guillaume", "!action surrender")
