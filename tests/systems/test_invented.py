"""Systems made up in the manner of forums' own, each playing an exchange that was worked out on paper."""

import pytest

from tests.systems.fights import A, B, gauges, invented, play


def test_ranked_techniques():
    game = invented("ranked-techniques", "Grade officier")
    play(game, "Foudre blanche puis Canon de feu rouge", "Barrière x2")
    assert (gauges(game, A), gauges(game, B)) == ([120, 35], [120 - 0 - 35 // 2, 35])


def test_dice_pools():
    game = invented("dice-pools", "Santé 5/7, Sang 2/10", dice=([9, 6, 7, 8, 8, 8, 8], [1, 6, 1, 1, 7, 2]))
    play(game, "Morsure, effort, puissance du sang 1")
    # Two hits and the effort against one; then 3 + 2 - 1 dice of wounds, all hits, less one soaked.
    assert (gauges(game, A), gauges(game, B)) == ([5, 4, 2], [4, 10, 3])


def test_three_stances():
    game = invented("three-stances")
    play(game, "thrust", "Feint", "Parry", "thrust", "Parry", "Feint")
    assert (game.health(A), game.health(B)) == (2, 1)


def test_wasteland():
    game = invented("wasteland", dice=([45, 2, 3, 4], [51]))
    play(game, f"tire sur {B}", "fuit")
    assert (gauges(game, A), gauges(game, B), game[B].out) == ([30, 5, 0], [30 - 7 - 1, 6, 1], False)


def test_tamed_beasts():
    game = invented("tamed-beasts", "Vitesse 12", "Vitesse 14", dice=([3, 3], [2, 4]))
    play(game, "passe", "Cage-Éclair")
    assert game.state[1:] == (A,)


def test_a_perfect_spell_wins_a_wand_duel_outright():
    game = invented("wand-duel", dice=([3, 6], [2]))
    first = play(game, "Stupéfix")
    assert "Touches de Marc : 1" in first
    assert "(3 à 2)" not in first
    assert "blessure" not in first
    last = play(game, "Expelliarmus")
    assert "Éloïse a perdu" in last
    assert "Victoire : Marc" in last
    assert "hors de combat" not in last


def test_the_start_of_a_long_name_will_do():
    game = invented("chakra", b="Affinité Futon", dice=([15], [8]))
    play(game, "Boule de feu", "se concentrer")
    assert (gauges(game, A), gauges(game, B)) == ([100, 75], [100 - 52, 100])


def test_a_growl_adds_up():
    game = invented("creature-battle", dice=([1, 1, 1], [1, 1, 1]))
    assert "(×2)" in play(game, "Rugissement", "attaque", "Rugissement")
    play(game, "attaque")
    assert game.health(A) == 30 - 4 - 3


def test_pirates_reload_and_need_haki():
    game = invented("pirates", "Dorikis 1000", "Logia", dice=([2, 2], []))
    play(game, "tir", "passe", "Haki de l'armement", "passe", "tir", "passe")
    assert (gauges(game, A), game.health(B)) == ([60, 0], 45)
    assert "coûte 1 Balles" in play(game, "tir")


@pytest.mark.parametrize(("health", "departure"), [("30/100", "lost"), ("20/100", "")])
def test_a_cat_gives_up_before_it_falls(health, departure):
    game = invented("cat-clans", b=f"PV {health}", dice=([5, 4], []))
    reply = play(game, "attaque")
    assert (game[B].out, game[B].departure, "hors de combat" in reply) == (True, departure, not departure)


@pytest.mark.parametrize(("keeper", "departures"), [(1, ["", "lost"]), (20, ["drew", "drew"])])
def test_a_match_ends_on_points(keeper, departures):
    game = invented("broom-match", dice=([15], [keeper]))
    reply = play(game, "tir", *["passe"] * 11)
    assert [game[name].departure for name in (A, B)] == departures
    assert "hors de combat" not in reply
    assert "debout" not in reply


@pytest.mark.parametrize(("dice", "awaited"), [([5, 5], A), ([6, 4], B)])
def test_a_double_earns_another_jibe(dice, awaited):
    game = invented("battle-of-wits", dice=(dice, []))
    play(game, "Pique")
    assert (game.health(B), game.state[1:]) == (15, (awaited,))


def test_endurance_is_staked_with_no_dice():
    game = invented("staked-endurance")
    play(game, "attaque, mise 8", "Défense", "attaque, mise 6")
    assert (gauges(game, A), gauges(game, B), game.rolls) == ([30, 16], [30 - 9 - 3, 30], [])


@pytest.mark.parametrize("options", ["", ", rythme alterné"])
def test_two_guards_meet_at_any_pace(options):
    game = invented("high-middle-low", options=options)
    play(game, "Haute", "Basse")
    assert (gauges(game, A), gauges(game, B)) == ([1], [0])


def test_a_drinking_contest_aims_at_nobody():
    game = invented("drinking-contest", dice=([15, 3], [2, 6, 6]))
    assert "Marc joue son tour" in play(game, "bière")
    play(game, "Gnôle")
    assert (gauges(game, A), game[B].departure) == ([3], "lost")


@pytest.mark.parametrize("line", ["attaque, mise 12", "attaque mise 12"])
def test_a_line_that_stakes_too_much_is_refused_and_loses_no_turn(line):
    game = invented("staked-endurance")
    assert "de 0 à 10" in game.post(A, f"Action : {line}")
    assert (game.health(B), game.state[1:]) == (30, (A,))


def test_no_die_is_drawn_for_a_technique_that_the_file_lacks():
    game = invented("creature-battle")
    assert "je lis : Marc attaque Éloïse" in game.post(A, "Action : Rasengan sur Éloïse")
    assert game.rolls == []


def test_a_line_after_ones_turn_is_read_back_as_it_was_written():
    game = invented("wand-duel", dice=([3], [2]))
    play(game, "attaque")
    assert "prochain tour : Marc utilise Expelliarmus" in game.post(A, "Action : Expelliarmus")


def test_a_potion_is_one_of_the_actions_of_a_story():
    game = invented("action-points", "PV 20/40", dice=([50, 3, 3], []))
    game.post(A, "Marc boit une potion, puis assène un coup lourd à Éloïse.")
    game.post(A, "ok")
    assert (gauges(game, A), gauges(game, B)) == ([30, 15], [40, 7])


@pytest.mark.parametrize(
    ("story", "action"),
    [
        ("Marc lance Flammèche sur Éloïse.", "Flammèche"),
        ("Marc utilise Poudre dodo.", "Poudre dodo"),
        ("Je lance flammèche sur Éloïse pour la brûler.", "Flammèche"),
        ("Marc décide d’utiliser Rugissement contre Éloïse.", "Rugissement"),
        ("Marc lança Vol-Vie sur Éloïse.", "Vol-Vie"),
    ],
)
def test_a_technique_is_named_with_no_article(story, action):
    assert f"Marc utilise {action} contre Éloïse" in invented("creature-battle").post(A, story)
