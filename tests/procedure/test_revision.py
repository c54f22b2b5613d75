import pytest

from tests.thread import GUILLAUME, PUNCH, THUG, THUGS, Game, brawl, duel

ROUND = "!action Voyou : attaque Guillaume\n!action Guillaume : attaque Voyou"


def three_fast_rounds(extra=""):
    """Guillaume deals 2, takes 1, then deals 3."""
    dice = {"Guillaume": [4, 1, 5, 9], "Voyou": [5, 5, 5, 1]}
    game = Game(f"!combat rythme rapide\n{GUILLAUME}{THUG}{extra}", dice)
    for _ in range(3):
        game.post("MJ", ROUND)
    assert (game.health("Guillaume"), game.health("Voyou")) == (9, 3)
    return game


def test_an_undo_restores_health_modifiers_durations_and_the_round():
    game = three_fast_rounds("!effet Voyou : aveuglé, 2 tours")
    assert game["Voyou"].effects == {}
    game.post("MJ", "!annule 2")
    assert (game.health("Guillaume"), game.health("Voyou"), game.fight.scene.round) == (10, 6, 2)
    assert game["Voyou"].effects == {"aveuglé": 2}
    assert [roll[-1] for roll in game.rolls] == [4, 5, "void", "void", "void", "void"]
    assert game.state == (3, "Guillaume")
    game.post("MJ", "!suite")
    assert game.exchanges[1]["totals"] == {"Guillaume": 13, "Voyou": 2}


def test_an_undo_gives_back_the_modifier_that_the_exchange_used():
    game = duel()
    game.post("MJ", "!modif Guillaume : +2")
    game.post("Guillaume", f"{PUNCH}\n!jet")
    assert "1d10+6" in game.post("MJ", "!annule")


def test_an_undo_does_not_roll_again_by_itself():
    game = duel()
    game.post("Guillaume", f"{PUNCH}\n!jet auto")
    game.post("MJ", "!annule")
    assert game.exchanges == []


def test_an_undo_keeps_those_who_joined_since():
    game = three_fast_rounds()
    game.post("MJ", "!pnj Renfort : Force 1, Santé 4")
    game.post("MJ", "!annule 1")
    assert game.health("Renfort") == 4


@pytest.mark.parametrize("command", ["!annule", "!corrige Guillaume : -6"])
def test_going_back_on_the_last_blow_reopens_the_fight(command):
    game = duel(", rythme rapide", {"Guillaume": [4], "Voyou": [4]})
    game.post("MJ", "!fiche Voyou : Santé 2")
    game.post("Guillaume", PUNCH)
    assert game.fight.status == "closed"
    game.post("MJ", command)
    assert (game.fight.status, game["Voyou"].out) == ("open", False)


def test_a_correction_settles_the_later_exchanges_again_with_their_dice():
    game = three_fast_rounds()
    rolls = game.rolls
    game.post("MJ", "!corrige 1 Guillaume : +1")
    assert [one["damage"] for one in game.exchanges] == [{"Voyou": 3}, {"Guillaume": 1}, {"Voyou": 3}]
    assert (game.health("Voyou"), game.rolls, game.fight.scene.round) == (2, rolls, 4)


def test_a_correction_that_ends_the_fight_sooner_voids_what_followed():
    game = Game(
        f"!combat rythme rapide\n{GUILLAUME}{THUG}!fiche Voyou : Santé 4", {"Guillaume": [4, 1], "Voyou": [5, 9]}
    )
    game.post("MJ", ROUND)
    game.post("MJ", ROUND)
    assert "Le combat est terminé" in game.post("MJ", "!corrige 1 Guillaume : +2")
    assert (len(game.exchanges), game.health("Guillaume")) == (1, 10)
    assert [roll[-1] for roll in game.rolls] == [4, 5, "void", "void"]


def test_a_correction_keeps_what_the_gm_changed_since():
    game = three_fast_rounds()
    game.post("MJ", "!arme Guillaume : gourdin, bonus 1\n!effet Voyou : trempé\n!action Voyou : passe")
    game.post("MJ", "!corrige 1 Voyou : +1")
    assert (game.health("Voyou"), game["Guillaume"].weapons[0].name) == (4, "gourdin")
    assert (game["Voyou"].effects, game.state) == ({"trempé": None}, (1, "Guillaume"))


def test_a_misread_action_is_put_right_without_new_dice():
    game = duel(dice={"Guillaume": [4], "Voyou": [5]})
    game.post("Guillaume", f"{PUNCH}\n!jet")
    game.post("MJ", "!corrige Guillaume : manœuvre Voyou")
    assert (game.exchanges[0]["damage"], game.health("Voyou"), len(game.rolls)) == ({}, 8, 2)
    assert game.state == (5, "Guillaume")


@pytest.mark.parametrize("pace", ["strict", "rapide"])
def test_a_misread_target_is_put_right_without_new_dice(pace):
    game = Game(f"!combat rythme {pace}\n{GUILLAUME}{THUGS}!action Voyou : passe", {"Guillaume": [4], "Voyou 1": [5]})
    game.post("Guillaume", "!action attaque Voyou 1\n!jet")
    game.post("MJ", "!corrige 1 Guillaume : attaque Voyou 2")
    assert [(one["fighters"], one["damage"]) for one in game.exchanges] == [(("Guillaume", "Voyou 2"), {"Voyou 2": 2})]
    assert (game.health("Voyou 1"), game.rolls) == (8, [("Guillaume", 4), ("Voyou 1", 5)])


def test_a_fighter_misread_as_passing_gets_the_exchange_that_they_meant():
    game = Game(f"!combat rythme rapide\n{GUILLAUME}{THUG}!action Voyou : passe", {"Guillaume": [4], "Voyou": [5]})
    game.post("Guillaume", "!action passe")
    game.post("MJ", "!corrige Guillaume : attaque Voyou")
    assert (game.exchanges[0]["round"], game.health("Voyou"), game.fight.scene.round) == (1, 6, 2)


def test_a_correction_before_the_dice_only_changes_the_reading():
    game = duel()
    game.post("Guillaume", PUNCH)
    assert "manœuvre" in game.post("MJ", "!corrige Guillaume : manœuvre Voyou")
    assert (game.state, game.rolls) == ((3, "Guillaume"), [])


def test_a_new_winner_is_asked_to_narrate():
    game = duel(dice={"Guillaume": [3], "Voyou": [6]})
    game.post("Guillaume", f"{PUNCH}\n!jet")
    assert game.state == (1, "Guillaume", "Voyou")
    game.post("MJ", "!corrige Voyou : +1")
    assert game.state == (4, "Voyou")


def test_a_post_wrongly_taken_for_the_narration_is_put_right():
    game = duel(dice={"Guillaume": [4], "Voyou": [5]})
    game.post("Guillaume", f"{PUNCH}\n!jet")
    game.post("Guillaume", "Le vent se lève sur les quais.")
    game.post("MJ", "!corrige Guillaume : narration")
    assert (game.state, len(game.rolls)) == ((5, "Guillaume"), 2)


def test_a_narration_wrongly_taken_for_an_intention_is_put_right():
    game = duel(", rythme rapide", {"Guillaume": [4], "Voyou": [5]})
    game.post("Guillaume", PUNCH)
    game.post("Guillaume", "Le nez craque.\n\nGuillaume frappe le voyou pour le sonner.")
    game.post("MJ", "!corrige Guillaume : narration")
    assert game.state == (1, "Guillaume", "Voyou")


@pytest.mark.parametrize("command", ["!annule 9", "!corrige 9 Guillaume : +1", "!corrige 1 Renfort : +1"])
def test_a_refused_correction_changes_nothing(command):
    game = three_fast_rounds()
    game.post("MJ", "!pnj Renfort : Force 1, Santé 4")
    before = game.fight.scene, game.exchanges, game.rolls
    assert "reste sans effet" in game.post("MJ", command)
    assert (game.fight.scene, game.exchanges, game.rolls) == before


def test_a_pool_that_a_correction_enlarges_keeps_its_dice_and_draws_only_the_new_ones():
    sheet = "FOR 3, AGI 2, VOL 3, LOG 2, Chance 0, Armure 0, Corps à corps 1"
    game = Game(f"!combat anarchy, rythme rapide\n!pj Guillaume : {sheet}\n!pnj Voyou : {sheet}")
    game.post("MJ", "!action Guillaume : attaque Voyou\n!action Voyou : passe")
    rolls = game.rolls
    game.post("MJ", "!corrige Guillaume : +2")
    assert game.rolls[: len(rolls)] == rolls
    assert [len(roll) - 1 for roll in game.rolls[len(rolls) :]] == [2]
    game.post("MJ", "!corrige Guillaume : -2")
    game.post("MJ", "!corrige Guillaume : +2")
    assert len(game.rolls) == len(rolls) + 1


def _two_exchanges():
    game = brawl(", rythme rapide", {"Guillaume": [9], "Marc": [9], "Voyou 1": [8, 2], "Voyou 2": [3]})
    game.post(
        "MJ", "!pnj Roche : Force 2, Bagarre 1, Initiative 1, Santé 30\n!action Voyou : passe\n!action Roche : passe"
    )
    game.post("Guillaume", "!action attaque Voyou 1")
    game.post("Marc", "!action attaque Roche")
    return game


def test_a_correction_says_which_exchange_it_removed_and_the_health_that_it_gave_back():
    said = _two_exchanges().post("MJ", "!corrige Marc : attaque Voyou 2")
    assert "entre Marc et Roche n’a plus lieu d’être" in said
    assert "30/30" in said


def test_undoing_earlier_exchanges_keeps_a_corrected_target():
    game = _two_exchanges()
    game.post("MJ", "!corrige Marc : attaque Voyou 2")
    game.post("MJ", "!annule 1")
    assert game.fight.scene.intentions["Marc"].target == "Voyou 2"


def test_at_the_fast_pace_an_undo_leaves_earlier_exchanges_to_be_told():
    game = _two_exchanges()
    game.post("MJ", "!annule 2")
    game.post("Marc", "!jet")
    assert [owed.exchange for owed in game.fight.narrations if owed.fighter == "Guillaume"] == [1]


def test_the_journal_shows_a_roll_as_it_last_counted():
    game = duel(", rythme rapide", {"Guillaume": [4], "Voyou": [1]})
    game.post("Guillaume", PUNCH)
    for correction, total in (("+3", "+ 7 = 11"), ("-3", "+ 4 = 8")):
        game.post("MJ", f"!corrige Guillaume : {correction}")
        assert total in game.post("Guillaume", "!journal")


def test_what_is_said_twice_in_a_reply_keeps_its_last_place():
    said = duel().post("MJ", "!pause\n!reprise\n!pause")
    assert said.rindex("en pause") > said.index("Le combat reprend")
