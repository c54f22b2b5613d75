"""Turn by turn."""

import pytest

from tests.thread import GUILLAUME, MARC, THUG, Game

DK = "Attaque 5, Défense 5, Force 1, PV 40, PE 30"
SHEETS = {
    "ethificat": "Force 2, Bagarre 2, Santé 12",
    "brigandyne": "COM 40, FOR 40, END 40, VOL 30, MOU 30, PER 30",
    "dk": "Attaque 5, Défense 5, Force 1, PV 12, PE 9",
    "simplifie": "Aptitude Physique 14, Constitution 9",
    "anarchy": "FOR 3, AGI 3, VOL 3, LOG 3, Corps à corps 4",
}


def skirmish(options="", dice=None):
    """Guillaume, Marc, then the orc."""
    sheets = f"!pj Guillaume : {DK}\n!pj Marc : {DK}\n!pnj Orque : {DK}"
    return Game(f"!combat dk, rythme alterné{options}\n{sheets}", dice)


def met(game):
    return [tuple(exchange["fighters"]) for exchange in game.exchanges]


def test_each_post_is_resolved_and_the_next_fighter_is_called():
    game = skirmish()
    assert game.state == (1, "Guillaume")
    reply = game.post("Guillaume", "Guillaume frappe l’orque pour le blesser.")
    assert (met(game), game.state) == ([("Guillaume", "Orque")], (1, "Marc"))
    assert "Marc : à vous de jouer" in reply
    game.post("Marc", "!action attaque Orque")
    game.post("MJ", "!action Orque : attaque Marc")
    assert (met(game)[1:], game.state) == ([("Marc", "Orque"), ("Orque", "Marc")], (1, "Guillaume"))
    assert game.fight.scene.round == 2


def test_the_order_is_that_of_the_initiative():
    game = skirmish(", initiative individuelle", {"Guillaume": [3], "Marc": [10], "Orque": [18]})
    assert game.state == (1, "Orque")
    game.post("MJ", "!action Orque : attaque Marc")
    assert game.state == (1, "Marc")


@pytest.mark.parametrize("system", SHEETS)
def test_every_system_plays_to_the_end_with_one_fighter_awaited(system):
    sheet = SHEETS[system]
    game = Game(f"!combat {system}, tour par tour\n!pj Guillaume : {sheet}\n!pj Marc : {sheet}\n!pnj Orque : {sheet}")
    for _ in range(90):
        if game.fight.status == "closed":
            break
        (name,) = game.fight.awaited
        target = game.fight.scene.enemies(name)[0].name
        assert game.post("MJ" if name == "Orque" else name, f"!action {name} : attaque {target}")
    assert game.fight.status == "closed"


def test_an_opposed_exchange_waits_for_the_other_intention():
    game = Game(f"!combat ethificat, rythme alterné\n{GUILLAUME}{THUG}", {"Guillaume": [1], "Voyou": [9]})
    assert "Guillaume attaque Voyou" in game.post("Guillaume", "!action attaque Voyou")
    assert (game.rolls, game.state) == ([], (1, "Voyou"))
    game.post("MJ", "!action Voyou : attaque Guillaume")
    assert [exchange["damage"] for exchange in game.exchanges] == [{"Guillaume": 3}]
    assert (game.fight.scene.round, game.state) == (2, (1, "Guillaume"))


def test_a_shot_waits_for_nobody():
    game = Game(f"!combat ethificat, rythme alterné\n{GUILLAUME}{MARC}{THUG}", {"Guillaume": [1]})
    game.post("Guillaume", "!action tire Voyou")
    assert (len(game.exchanges), game.state) == (1, (1, "Marc"))


def test_a_turn_with_no_exchange_is_read_back():
    game = skirmish()
    assert "Guillaume passe son tour" in game.post("Guillaume", "!action passe")
    assert game.state == (1, "Marc")


def test_a_command_given_ahead_waits_for_its_turn():
    game = skirmish()
    assert "Orque attaque Marc" in game.post("MJ", "!action Orque : attaque Marc")
    game.post("Marc", "!action attaque Orque")
    assert (met(game), game.state) == ([], (1, "Guillaume"))
    game.post("Guillaume", "!action attaque Orque")
    assert met(game) == [("Guillaume", "Orque"), ("Marc", "Orque"), ("Orque", "Marc")]


def test_a_story_out_of_turn_is_no_move():
    game = skirmish()
    assert "pas encore le tour de Marc" in game.post("Marc", "Marc frappe l’orque pour le blesser.")
    game.post("Guillaume", "!action passe")
    assert (met(game), game.state) == ([], (1, "Marc"))


def test_nobody_plays_twice_in_a_round():
    game = skirmish()
    game.post("Guillaume", "!action passe")
    assert "prochain tour" in game.post("Guillaume", "!action attaque Orque")
    assert (met(game), game.state) == ([], (1, "Marc"))


def test_a_protection_holds_until_the_protectors_next_turn():
    game = skirmish(", initiative individuelle", {"Guillaume": [3, 3], "Marc": [10, 10], "Orque": [18, 18]})
    game.post("MJ", "!action Orque : passe")
    game.post("Marc", "!action passe")
    game.post("Guillaume", "!action protège Marc")
    game.post("MJ", "!action Orque : attaque Marc")
    assert met(game) == [("Orque", "Guillaume")]
    game.post("Marc", "!action passe")
    game.post("Guillaume", "!action attaque Orque")
    assert met(game)[1:] == [("Guillaume", "Orque")]


def test_a_flight_is_opposed_by_last_rounds_attacker():
    game = skirmish(dice={"Guillaume": [1, 2, 1]})
    for author, text in (("Guillaume", "passe"), ("Marc", "passe"), ("MJ", "Orque : attaque Guillaume")):
        game.post(author, f"!action {text}")
    assert "ne parvient pas à fuir" in game.post("Guillaume", "!action fuit")
    game.post("Marc", "!action fuit")
    assert (game["Guillaume"].out, game["Marc"].departure, game.state) == (False, "fled", (1, "Orque"))


def test_an_action_for_the_gm_stops_the_turn_until_he_posts():
    game = skirmish()
    game.post("Guillaume", "!action autre, pour renverser la table")
    assert game.fight.wait.reason == "ruling"
    game.post("MJ", "La table bascule.")
    assert game.state == (1, "Marc")


def test_an_undone_turn_is_played_again():
    game = skirmish()
    game.post("Guillaume", "!action attaque Orque")
    game.post("MJ", "!annule")
    assert met(game) == []
    game.post("Guillaume", "!action défend")
    assert (met(game), game.state) == ([], (1, "Marc"))


def test_the_gm_skips_only_the_one_who_is_awaited():
    game = skirmish()
    game.post("MJ", "!suite")
    assert game.state == (1, "Marc")


def test_the_pace_changes_between_two_rounds():
    game = skirmish()
    game.post("MJ", "!option rythme rapide")
    for author, text in (("Guillaume", "passe"), ("Marc", "passe"), ("MJ", "Orque : passe")):
        game.post(author, f"!action {text}")
    assert game.state == (1, "Guillaume", "Marc", "Orque")
    game.post("Marc", "!action attaque Orque")
    game.post("MJ", "!option rythme alterné")
    assert (met(game), game.state) == ([], (1, "Guillaume"))


def test_a_turn_that_was_misread_as_a_pass_is_corrected_at_once():
    game = skirmish()
    game.post("Guillaume", "!action passe")
    game.post("MJ", "!corrige Guillaume : attaque Orque")
    assert (met(game), game.state) == ([("Guillaume", "Orque")], (1, "Marc"))


@pytest.mark.parametrize(("was", "meant", "blows"), [("passe", "attaque Orque", 1), ("attaque Orque", "passe", 0)])
def test_a_correction_is_about_the_fighters_own_last_turn(was, meant, blows):
    game = skirmish()
    for author, text in (("Guillaume", was), ("Marc", "passe"), ("MJ", "Orque : attaque Guillaume")):
        game.post(author, f"!action {text}")
    game.post("MJ", f"!corrige Guillaume : {meant}")
    assert (met(game).count(("Guillaume", "Orque")), met(game).count(("Orque", "Guillaume"))) == (blows, 1)
    assert (game.fight.scene.round, game.state) == (2, (1, "Guillaume"))
