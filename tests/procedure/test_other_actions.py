"""Flight, surrender and first aid, as a thread tells them."""

import pytest

from tests.thread import GUILLAUME, MARC, THUG, THUGS, Game, brawl

HERO = "COM 45, FOR 40, END 20, VOL 30, MOU 30, PER 30, HAB 40"
AMBUSH = f"""!combat brigandyne, rythme rapide
!pj Guillaume : {HERO}
!pj Marc : {HERO}, Vitalité 2
!pnj Bandit : COM 35, FOR 35, Initiative 15, Vitalité 1
!action Bandit : attaque Marc
!action Marc : passe
!action Guillaume : attaque Bandit"""


@pytest.mark.parametrize(("verb", "state"), [("fuit", "a pris la fuite"), ("se rend", "a déposé les armes")])
def test_whoever_leaves_is_not_called_beaten(verb, state):
    game = brawl(", rythme rapide")
    said = game.post("MJ", f"!action Voyou : passe\n!action Guillaume : passe\n!action Marc : {verb}")
    said += game.post("Marc", "!action attaque Voyou 1") + game.post("Guillaume", "!état")
    assert state in said
    assert "hors de combat" not in said.lower()
    assert game.thread.outcome()["fighters"]["Marc"]["departure"] in ("fled", "surrendered")


@pytest.mark.parametrize("typed", ["je me rends", "je m’enfuis", "je me défends", "je pare", "autre : lance un sort"])
def test_the_verbs_are_taken_as_people_type_them(typed):
    game = brawl()
    game.post("Marc", f"!action {typed}")
    assert "Marc" in game.fight.scene.intentions


def test_a_fighter_who_has_seen_a_die_backs_off_only_next_round():
    orders = "!action Voyou 1 : attaque Guillaume\n!action Voyou 2 : attaque Marc\n!action Marc : attaque Voyou 2"
    game = Game(f"!combat ethificat\n{GUILLAUME}{MARC}{THUGS}{orders}", {"Guillaume": [4], "Voyou 1": [7]})
    game.post("Guillaume", "!action attaque Voyou 1\n!jet")
    assert "attendra le tour suivant" in game.post("Marc", "!action se rend")
    assert (game["Marc"].out, game.fight.scene.intention("Marc").action) == (False, "attack")
    assert game.fight.next_round.early["Marc"].action == "yield"


def test_before_any_die_a_change_of_heart_counts_at_once():
    game = brawl()
    game.post("MJ", "!action Voyou : attaque Marc\n!action Marc : attaque Voyou 1\n!action Guillaume : passe")
    game.post("Marc", "!action se rend")
    assert game["Marc"].departure == "surrendered"


def test_the_dying_can_be_tended_once_the_fight_is_won():
    game = Game(dice={"Marc": [77, 12], "Guillaume": [33, 99, 12]})
    assert "encore temps de secourir Marc" in game.post("MJ", AMBUSH)
    assert "Aucun combat" in game.post("Guillaume", "!action attaque Marc")
    game.post("Guillaume", "!action soigne Marc")
    assert (game.health("Marc"), game.fight.status) == (0, "closed")
    assert "encore temps" not in game.post("Guillaume", "Guillaume tente de soigner Marc pour le ranimer.")
    assert (game.health("Marc"), game.fight.status) == (1, "closed")


def test_the_agony_runs_out_between_attempts():
    game = Game(AMBUSH, {"Marc": [77, 12], "Guillaume": [33, 99, 99]})
    for _ in range(3):
        game.post("Guillaume", "!action soigne Marc")
    assert ("dead" in game["Marc"].effects, game.fight.status) == (True, "closed")


def test_first_aid_that_was_declared_is_given_though_the_last_foe_falls_first():
    opening = AMBUSH.replace("!action Guillaume : attaque Bandit", f"!pj Éloïse : {HERO}\n!action Éloïse : soigne Marc")
    game = Game(f"{opening}\n!action Guillaume : attaque Bandit", {"Marc": [77, 12], "Guillaume": [33], "Éloïse": [12]})
    assert (game.health("Marc"), game.fight.status) == (1, "closed")


def test_a_score_asked_of_the_one_who_does_not_roll_changes_the_target():
    opening = f"!combat brigandyne\n!pj Marc : {HERO}\n!pnj Bandit : COM 35, FOR 35, MOU 60, PER 10, Vitalité 20"
    game = Game(f"{opening}\n!action Bandit : attaque Marc\n!action Marc : attaque Bandit")
    game.post("MJ", "!demande Bandit : MOU")
    game.post("Marc", "!jet")
    assert game.exchanges[0]["needed"] == {"Marc": 45 + 50 - 60}


@pytest.mark.parametrize(("whom", "action"), [("Guillaume", "protect"), ("Voyou 1", "defend"), ("", "defend")])
def test_to_defend_a_friend_is_to_protect_him(whom, action):
    game = brawl()
    game.post("Marc", f"!action défend {whom}")
    assert game.fight.scene.intention("Marc").action == action


def test_a_gm_sets_the_range_before_the_shot_is_declared():
    armed = "!arme Guillaume : pistolet, visée 0, dégâts 2\n!arme Marc : épée, bonus 1\n!action Voyou : passe"
    game = Game(f"!combat ethificat, rythme rapide\n{MARC}{GUILLAUME}{THUG}{armed}")
    assert "Choix noté" in game.post("MJ", "!choix longue")
    game.post("Marc", "!action passe")
    game.post("Guillaume", "!action tire Voyou")
    assert game.exchanges[0]["needed"] == {"Guillaume": 15}
