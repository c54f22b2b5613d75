import re

import pytest

from forumbot import secrecy
from forumbot.ledger.journal import EVENT
from forumbot.model.fight import READ_BACK
from tests.thread import GUILLAUME, Game

# Figures that nothing else in a fight can come to.
SHEETS = {
    "ethificat": (GUILLAUME, "Force 431, Bagarre 587, Initiative 613, Santé 719", "bonus 347"),
    "brigandyne": (
        "!pj Guillaume : COM 45, FOR 40, END 40, VOL 30, MOU 30, PER 30, Vitalité 200\n",
        "COM 431, FOR 58, END 58, VOL 30, MOU 613, PER 30, Vitalité 719, Protection 347",
        "dégâts FOR+1",
    ),
    "dk": (
        "!pj Guillaume : Initiative 3, Attaque 7, Défense 5, Force 2, PV 200, PE 15\n",
        "Initiative 613, Attaque 431, Défense 587, Force 1, PV 719, PE 347",
        "dégâts 1d6",
    ),
    "simplifie": (
        "!pj Guillaume : Aptitude Physique 19, Habileté 12, Constitution 200, Perception 11\n",
        "Aptitude Physique 431, Habileté 587, Constitution 719, Perception 613",
        "arme blanche",
    ),
    "anarchy": (
        "!pj Guillaume : FOR 3, AGI 9, VOL 3, LOG 3, Chance 2, Armure 200, Corps à corps 9\n",
        "FOR 719, AGI 2, VOL 587, LOG 2, Chance 613, Armure 347, Armes à feu 431",
        "Corps à corps, dégâts 3P",
    ),
}


@pytest.mark.parametrize("pace", ["strict", "rapide"])
@pytest.mark.parametrize("system", SHEETS)
def test_nothing_public_holds_a_secret_figure(system, pace):
    player, traits, weapon = SHEETS[system]
    game = Game()
    assert "719" in game.post("MJ", f"!pnj Roche : {traits}\n!arme Roche : Durandal, {weapon}", staff=True)
    game.post("MJ", f"!combat {system}, rythme {pace}\n{player}!pnj Roche")
    for _ in range(2):
        game.post("MJ", "!action Roche : manœuvre Guillaume")
        game.post("Guillaume", "!action attaque Roche")
        for author, text in [("Guillaume", "!chances"), ("Guillaume", "!jet"), ("MJ", "!corrige Guillaume : +1")]:
            game.post(author, text)
        for _ in range(6):
            if game.state[0] in (3, 4, 5):
                game.post("MJ", "!suite")
    game.post("Guillaume", "!action Roche : attaque Guillaume, avec un canif\n!jet Roche : Force")
    game.post("MJ", "!action Roche : attaque Guillaume, avec un canif\n!jet Roche : Force\n!chances Roche")
    game.post("MJ", "!fiche Roche : Vigueur 1\n!annule\n!état\n!journal\n!fin\n!pnj Roche\n!arme Roche : dague")
    assert game.rolls
    events = [secrecy.public(entry.event) for entry in game.thread.ledger.journal.entries("1-1")]
    shown = "\n".join([*game.said, *(EVENT.to_json(event) for event in events if event)])
    shown = re.sub(r"#[0-9a-f]{6}|FB-\w+|\"shown\":\"\w+\"", "", shown)
    assert "Durandal" not in shown
    assert [figure for figure in map(int, re.findall(r"\d+", shown)) if figure > 200 and figure != READ_BACK] == []


def secret_duel(dice):
    game = Game(dice=dice)
    game.post("MJ", "!pnj Roche : Force 2, Bagarre 1, Initiative 3, Santé 8", staff=True)
    game.post("MJ", f"!combat\n{GUILLAUME}!pnj Roche\n!action Roche : attaque Guillaume")
    return game


def test_against_a_secret_npc_the_post_has_the_players_die_and_the_outcome():
    game = secret_duel({"Guillaume": [4], "Roche": [5]})
    assert "Jet de Guillaume : 1d10\n" in game.post("Guillaume", "!action attaque Roche")
    reply = game.post("Guillaume", "!jet")
    assert "un coup sérieux à Roche, qui accuse le coup (tient bon).\nGuillaume : 1d10 [4].\n" in reply
    assert game.health("Roche") == 6


@pytest.mark.parametrize("total", [4, 14, 15])
def test_a_typed_total_cannot_be_used_to_find_the_bonus(total):
    game = secret_duel({})
    game.post("Guillaume", "!action attaque Roche")
    assert "qu’a donné le dé, sans le bonus" in game.post("Guillaume", f"[HRP]total : {total}[/HRP]")


def test_the_gm_rolls_in_secret_in_the_staffs_topic():
    game = secret_duel({"Roche": [6]})
    assert "1d10 [6] + 2 Force = 8" in game.post("MJ", "!jet Roche : Force", staff=True)
    assert "Aucun jet" in game.post("Guillaume", "!journal")


def test_a_public_sheet_does_not_replace_the_secret_one_of_that_name():
    game = secret_duel({})
    game.post("MJ", f"!fin\n!combat\n{GUILLAUME}!pnj Roche : Force 1, Santé 3\n!fin\n!combat\n!pnj Roche")
    assert (game.health("Roche"), game.fight.seats["Roche"].is_secret) == (8, True)


def test_a_secret_sheet_is_changed_mid_fight_without_a_figure_in_public():
    game = secret_duel({"Guillaume": [4], "Roche": [5]})
    game.post("Guillaume", "!action attaque Roche\n!jet")
    game.post("MJ", "!fiche Roche : Force 5, Santé 12", staff=True)
    game.post("MJ", "!fiche Roche")
    assert (game["Roche"].traits["Force"], game.health("Roche")) == (5, 10)


def test_what_the_staff_adds_to_a_public_npcs_sheet_is_secret():
    game = Game("!pnj Roche : Force 2, Santé 8")
    game.post("MJ", "!fiche Roche : Force 77", staff=True)
    assert "77" not in re.sub(r"FB-\w+", "", game.post("MJ", f"!combat\n{GUILLAUME}!pnj Roche"))


def test_a_note_does_not_name_a_secret_weapon():
    game = Game()
    game.post(
        "MJ",
        f"!pnj Roche : {SHEETS['brigandyne'][1]}, HAB 40, TIR 40\n!arme Roche : Durandal, dégâts 3",
        staff=True,
    )
    game.post(
        "MJ", f"!combat brigandyne, rythme rapide\n{SHEETS['brigandyne'][0]}!pnj Roche\n!action Guillaume : passe"
    )
    reply = game.post("MJ", "!action Roche : lance Guillaume")
    assert "son arme en main" in reply
    assert "Durandal" not in reply


def test_trying_bonuses_does_not_find_the_secret_one():
    replies = set()
    for bonus in range(7):
        game = secret_duel({"Guillaume": [4], "Roche": [5]})
        game.post("Guillaume", "!action attaque Roche")
        replies.add(game.post("Guillaume", f"!jet 1d10+{bonus}, pour voir"))
    assert len(replies) == 1
