"""From one fight to the next: kept wounds, and the tests in between."""

import pytest

from forumbot.settings import house_rules
from tests.procedure.test_rolls import board
from tests.thread import GUILLAUME, MARC, THUG, Game, elsewhere

KEPT = "!combat ethificat, blessures gardées"


def after_a_fight(**settings):
    """Marc has left it with 4 of 10, and the thug with 6 of 8."""
    hurts = "!dégâts Marc : 6\n!dégâts Voyou : 2\n!effet Marc : maudit, -1\n!effet Marc : sonné, 2 tours"
    return Game(f"!combat\n{MARC}{THUG}{hurts}\n!fin", **settings)


@pytest.mark.parametrize(
    ("options", "hours", "health"),
    [("", 0, (10, 8)), (", blessures gardées", 99, (4, 6)), (", récupération 2 par jour", 71, (8, 8))],
)
def test_a_fight_starts_from_the_last_only_if_asked(options, hours, health):
    game = after_a_fight()
    game.wait(hours)
    game.post("MJ", f"!combat ethificat{options}\n!pj Marc\n!pnj Voyou")
    assert (game.health("Marc"), game.health("Voyou")) == health
    assert list(game["Marc"].effects) == (["maudit"] if options else [])


def test_kept_wounds_as_a_house_rule(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text("[ethificat]\nkept_wounds = true\ndaily_recovery = 1")
    game = after_a_fight(house_rules=house_rules.load(path, "fr"))
    game.wait(49)
    assert "6/10" in game.post("Marc", "!fiche")
    assert "6/10" in elsewhere(game, "Marc", "!fiche")
    game.post("MJ", "!combat\n!pj Marc")
    assert game.health("Marc") == 6
    game.post("MJ", "!fin\n!combat blessures oubliées\n!pj Marc")
    assert game.health("Marc") == 10


def test_nobody_recovers_while_fighting():
    game = after_a_fight()
    game.post("MJ", f"{KEPT}, récupération 1\n!pj Marc\n!pnj Voyou")
    game.wait(240)
    game.post("MJ", f"!fin\n{KEPT}, récupération 1\n!pj Marc")
    assert game.health("Marc") == 4


def test_a_fallen_character_stays_down_but_a_fallen_npc_is_another():
    game = Game(f"!combat\n{MARC}{GUILLAUME}{THUG}")
    game.post("MJ", "!dégâts Marc, Voyou : 99")
    game.post("MJ", f"{KEPT}\n!pj Marc\n!pnj Voyou")
    assert (game["Marc"].out, game["Voyou"].out, game.health("Voyou")) == (True, False, 8)


def test_two_fights_at_once_add_their_wounds_and_share_their_counters():
    game = Game(f"{KEPT}\n{MARC}{THUG}!donne Marc : 1 potion")
    assert "Un autre combat est en cours" in elsewhere(game, "MJ", f"{KEPT}\n!pj Marc\n!pnj Voyou\n!dégâts Marc : 2")
    game.post("Marc", "!dépense 1 potion")
    assert "pas assez" in elsewhere(game, "Marc", "!dépense 1 potion")
    assert "en cours ailleurs" in elsewhere(game, "MJ", "!dégâts Marc : 1", topic=8)
    game.post("MJ", "!dégâts Marc : 3\n!fin")
    elsewhere(game, "MJ", "!fin")
    assert "4/10" in game.post("Marc", "!fiche")


def test_an_old_topic_changes_the_character_as_he_now_is():
    game = after_a_fight()
    elsewhere(game, "MJ", "!soin Marc : 5")
    assert "Santé 9 → 8/10" in game.post("MJ", "!dégâts Marc : 1")
    assert "8/10" in elsewhere(game, "Marc", "!fiche")


def test_a_post_under_a_fight_that_the_first_release_closed_does_not_bring_its_wounds_back():
    game = after_a_fight()
    old = game.fight
    old.seats["Marc"].condition = None
    game.thread.ledger.fights.save(old, 0, None)
    elsewhere(game, "MJ", "!repos Marc")
    game.post("Badaud", "Quel combat !")
    assert "10/10" in elsewhere(game, "Marc", "!fiche")


def test_a_rehearsal_in_the_staffs_topic_hurts_nobody():
    game = after_a_fight()
    game.post("MJ", f"{KEPT}\n!pj Marc\n!dégâts Marc : 3\n!fin", staff=True)
    assert "4/10" in elsewhere(game, "Marc", "!fiche")


@pytest.fixture(params=["", "!combat\n{}!fin", "!combat dk\n!fin"])
def quiet(request):
    """A topic with no fight in it: none ever, one with these two, or one with others in another system."""
    both = GUILLAUME + MARC
    game = Game(both, {"Marc": [6], "Guillaume": [2]})
    game.post("MJ", request.param.format(both))
    return game


@pytest.mark.parametrize(
    "ask", ["!demande tous : Force, diff 8", "Il pleut. [HRP]Tout le monde fait un jet de Force, diff 8[/HRP]"]
)
def test_a_groups_results_come_in_one_post(quiet, ask):
    assert "Guillaume et Marc" in quiet.post("MJ", ask)
    assert quiet.post("Marc", "Il tient bon. [HRP]je lance[/HRP]") == ""
    assert quiet.post("Badaud", "[HRP]je lance[/HRP]") == ""
    reply = quiet.post("Guillaume", "!jet")
    assert ("= 5, pour un seuil de 8 → échec" in reply, "= 8, pour un seuil de 8 → réussite" in reply) == (True, True)
    assert quiet.post("Marc", "[HRP]je lance[/HRP]") == ""
    assert quiet.rolls == [("Guillaume", 2), ("Marc", 6)]


def test_a_held_result_stands(quiet):
    quiet.post("MJ", "!demande Marc, Guillaume : Force")
    quiet.post("Marc", "Il essaie.")
    quiet.post("Le Destin", board(1, "Marc"))
    quiet.post("Le Destin", board(10, "Marc"))
    quiet.post("MJ", "!suite")
    assert quiet.rolls == [("Marc", 1), ("Guillaume", 2)]


@pytest.mark.parametrize("then", [lambda game: game.wait(49), lambda game: game.post("MJ", "!combat")])
def test_an_answer_does_not_wait_for_ever(quiet, then):
    quiet.post("MJ", "!demande tous : Force")
    quiet.post("Marc", "[HRP]je lance[/HRP]")
    assert quiet.wait(1) == ""
    reply = then(quiet)
    assert "Marc : 1d10 [6]" in reply
    assert "Pas encore de réponse pour Guillaume" in reply


def test_a_new_request_replaces_one_that_is_unanswered(quiet):
    quiet.post("MJ", "!demande tous : Force")
    quiet.post("Marc", "[HRP]je lance[/HRP]")
    assert "Marc : 1d10 [6]" in quiet.post("MJ", "!demande Guillaume : 1d20")
    assert "Guillaume : 1d20 [2]" in quiet.post("Guillaume", "[HRP]je lance[/HRP]")


def test_everyone_is_those_of_the_topic():
    game = Game()
    game.post("MJ", GUILLAUME + MARC, staff=True)
    game.post("Marc", "Il entre dans la taverne.")
    assert "Guillaume" not in game.post("MJ", "!demande tous : Force")


def test_a_formula_can_be_asked_of_members_with_no_sheet():
    game = Game(dice={"Badaud": [7]})
    game.post("Badaud", "Il entre dans la taverne.")
    game.post("MJ", "!demande tous : 1d20")
    assert "Badaud : 1d20 [7]" in game.post("Badaud", "[HRP]je lance[/HRP]")


def test_a_gms_chatter_asks_for_nothing(quiet):
    assert (
        quiet.post("MJ", "Marc lance une pierre avec force. [HRP]Désolé du retard, Marc, joli jet hier ![/HRP]") == ""
    )


@pytest.mark.parametrize(
    ("sheets", "roll", "dice", "told"),
    [
        (GUILLAUME + MARC, "Marc : Force contre Guillaume : Force", (6, 4), "Marc l’emporte"),
        (GUILLAUME + MARC, "Marc contre Guillaume : Force", (5, 4), "Égalité"),
        (
            "!pj Marc : COM 30, FOR 30\n!pj Guillaume : COM 60, FOR 60",
            "Marc : FOR contre Guillaume : FOR",
            (25, 40),
            "Guillaume l’emporte",
        ),
    ],
)
@pytest.mark.parametrize("is_asked", [False, True])
def test_an_opposed_test_names_the_winner(sheets, roll, dice, told, is_asked):
    game = Game(sheets, {"Marc": [dice[0]], "Guillaume": [dice[1]]})
    reply = game.post("MJ", f"!{'demande' if is_asked else 'jet'} {roll}")
    if is_asked:
        assert game.post("Marc", "!jet") == ""
        reply = game.post("Guillaume", "[HRP]je lance[/HRP]")
    assert told in reply


@pytest.mark.parametrize("before", ["", "!combat\n!pj Marc\n!fin\n"])
def test_care_that_leads_an_opening_post_comes_before_the_fight(before):
    game = after_a_fight()
    reply = game.post("MJ", f"!soin Voyou : 1\n!soin Marc : 2\n{KEPT}\n!pj Marc\n!pnj Voyou\n!fin\n{before}")
    assert "sans effet" not in reply
    assert "7/8" in reply
    game.post("MJ", f"!repos Marc\n!donne Marc : 1 potion\n{KEPT}\n!pj Marc")
    assert (game.health("Marc"), game["Marc"].traits["potion"]) == (10, 1)


def test_a_character_who_sits_a_fight_out_keeps_his_sheet_at_hand():
    game = after_a_fight(dice={"Marc": [5]})
    game.post("MJ", f"!combat\n{GUILLAUME}{THUG.replace('Voyou', 'Brute')}")
    assert "4 → 6/10" in game.post("MJ", "!soin Marc : 2")
    assert "6/10" in game.post("Marc", "!fiche")
    assert "1d20 [5] + 2 Force" in game.post("Marc", "!jet 1d20+Force")
    assert "6 → 4/10" in game.post("MJ", "!annule")
    for wrong in ("!dégâts Voyou : 1", "!dégâts Marc, Guillaume : 1"):
        assert "sans effet" in game.post("MJ", wrong)
    assert list(game.fight.scene.fighters) == ["Guillaume", "Brute"]


@pytest.mark.parametrize("opening", ["", "!combat\n"])
def test_what_was_earned_outlives_a_retyped_sheet(opening):
    game = Game(MARC.strip() + ", Natation 2, or 5\n!donne Marc : 2 potions\n!fiche Marc : XP +10, or +1")
    game.post("MJ", f"{opening}{MARC.strip()}, or 3")
    sheet = game.post("Marc", "!fiche")
    assert [one in sheet for one in ("potions 2", "XP 10", "or 3", "Natation")] == [True, True, True, False]
    assert "or, potions, XP" in game.post("Marc", "!dépense 1 corde")


def test_everyone_in_hrp_is_those_of_the_topic():
    game = Game()
    game.post("MJ", GUILLAUME + MARC, staff=True)
    game.post("Marc", "Il entre dans la taverne.")
    reply = game.post("MJ", "[HRP]Tout le monde fait un jet de Force[/HRP]")
    assert ("Marc" in reply, "Guillaume" in reply) == (True, False)


@pytest.mark.parametrize("ask", ["!demande tous : Force", "[HRP]Tout le monde fait un jet de Force[/HRP]"])
def test_after_a_fight_everyone_is_also_those_who_sat_it_out(ask):
    game = after_a_fight()
    game.post("MJ", GUILLAUME, staff=True)
    game.post("Guillaume", "Il arrive après la bataille.")
    assert "Marc et Guillaume" in game.post("MJ", ask)


@pytest.mark.parametrize(("sheets", "whom"), [("", "Badaud,"), ("", "Tout le monde"), (MARC, "Badaud,")])
def test_hrp_asks_a_formula_of_a_member_with_no_sheet(sheets, whom):
    game = Game(sheets, dice={"Badaud": [7]})
    game.post("Badaud", "Il entre dans la taverne.")
    game.post("MJ", f"[HRP]{whom} lance 1d20[/HRP]")
    assert "Badaud : 1d20 [7]" in game.post("Badaud", "[HRP]je lance[/HRP]")


def test_a_request_and_its_answer_can_be_added_by_an_edit(quiet):
    quiet.post("MJ", "Un bruit.")
    assert "Jet demandé à Marc" in quiet.edit(quiet.last, "Un bruit. [HRP]Marc, jet de Force[/HRP]")
    quiet.post("Marc", "Il pousse.")
    post = quiet.last
    assert "Marc : 1d10 [6]" in quiet.edit(post, "Il pousse. [HRP]je lance[/HRP]")
    quiet.edit(post, "Il pousse fort. [HRP]je lance[/HRP]")
    assert quiet.rolls == [("Marc", 6)]


@pytest.mark.parametrize(
    ("author", "text"),
    [
        ("Guillaume", "!jet"),
        ("MJ", "!suite"),
        ("MJ", "!action Marc, Guillaume : attaque Voyou\n!action Voyou : défense"),
    ],
)
def test_in_a_fight_a_groups_results_wait_for_the_last_answer_or_for_the_fight_to_move(author, text):
    game = Game(f"!combat rythme rapide\n{GUILLAUME}{MARC}{THUG}")
    assert "ensemble" in game.post("MJ", "!demande tous : Résolution")
    assert game.post("Marc", "[HRP]je lance[/HRP]") == ""
    assert "2 Résolution" in game.post(author, text)


def test_an_effect_counts_in_a_test_under_its_name():
    game = Game(f"{MARC}!effet Marc : béni, +2", {"Marc": [4]})
    assert "[4] + 2 Force − 1 du MJ + 2 béni = 7" in game.post("MJ", "!jet Marc : Force -1")


def test_a_mistaken_wound_is_undone_without_the_exchange_before_it():
    game = Game(f"!combat rythme rapide\n{MARC}{THUG}!action Voyou : attaque Marc", {"Marc": [5], "Voyou": [4]})
    game.post("Marc", "!action attaque Voyou")
    game.post("MJ", "!dégâts Voyou : 20")
    game.post("MJ", "!annule")
    assert (game.health("Voyou"), len(game.exchanges), game.fight.status) == (7, 1, "open")
    game.post("MJ", "!annule")
    assert (game.health("Voyou"), game.exchanges) == (8, [])


def test_a_test_that_is_asked_of_nobody_in_particular_is_for_those_of_the_topic(quiet):
    assert "Guillaume et Marc" in quiet.post("MJ", "[HRP]Jet de Force, difficulté 7[/HRP]")
