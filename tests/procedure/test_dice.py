"""Free rolls and tests in the dice that people bring from other tables."""

import pytest

from forumbot.errors import UserError
from forumbot.settings import house_rules
from rules.house import HouseRules
from tests.procedure.test_rolls import board
from tests.thread import PUNCH, Game, brawl, duel

NAMED = {
    "ethificat": HouseRules(dice={"Destin": ("Raté x2", "Coup critique", "Touché, de peu"), "Gain": ("0", "5", "20")})
}


@pytest.mark.parametrize("form", ["!jet {}", "[HRP]je lance {}[/HRP]", "Il saute.\n(( {} pour sauter ))"])
@pytest.mark.parametrize(
    ("typed", "faces", "told"),
    [
        ("4d6dl1", [1, 4, 5, 6], "4d6 [1, 4, 5, 6] = 15"),
        ("2d6r<3", [1, 4, 5], "2d6 [1, 4, 5] = 9"),
        ("4dF+1", [1, 2, 3, 3], "4dF [−, 0, +, +] + 1 = 2"),
        ("(2d6+6)*5", [3, 4], "(2d6 [3, 4] + 6) × 5 = 65"),
        ("1d6 x Force", [3], "1d6 [3] × 2 Force = 6"),
        ("1d20+Force+1", [11], "1d20 [11] + 2 Force + 1 = 14"),
        ("1d20+5[élan]", [11], "1d20 [11] + 5 élan = 16"),
        ("1d100 sous 65", [65], "1d100 [65], pour 65 ou moins → réussite"),
        ("1d100<=Santé*5", [51], "1d100 [51], pour 50 ou moins → échec"),
        ("1d20+3 avec désavantage", [16, 4], "2d20 [16, 4] + 3 = 7"),
        ("3x 1d6", [1, 2, 3], "1d6 [3]"),
        ("1d20+6 ; 2d8+5", [10, 3, 4], "2d8 [3, 4] + 5 = 12"),
        ("1d{pile, face}", [2], "1d2 [face]"),
        ("2 dés Destin", [3, 2], "2 dés Destin [Coup critique, Raté]"),
        ("dé Gain", [3], "1 dé Gain [20] = 20"),
    ],
)
def test_a_free_roll_shows_how_it_was_read(form, typed, faces, told):
    game = brawl(dice={"Marc": faces}, house_rules=NAMED)
    assert told in game.post("Marc", form.format(typed))
    assert [face for roll in game.rolls for face in roll[1:]] == faces


@pytest.mark.parametrize("ask", ["!demande tous : {}", "[HRP]Tout le monde lance {}[/HRP]"])
def test_each_rolls_under_their_own_score(ask):
    game = brawl(dice={"Marc": [3], "Guillaume": [3]})
    game.post("MJ", ask.format("1d6 sous Force"))
    game.post("Marc", "[HRP]je lance[/HRP]")
    reply = game.post("Guillaume", "!jet")
    assert "Marc : 1d6 [3], pour 2 ou moins → échec" in reply
    assert "Guillaume : 1d6 [3], pour 3 ou moins → réussite" in reply


@pytest.mark.parametrize("answer", ["!jet", "!jet 1d20+6 ; 2d8", "[HRP]j'ai fait 10 au dé[/HRP]"])
def test_several_rolls_that_the_gm_asks_for_are_each_made_once(answer):
    game = brawl()
    game.post("MJ", "!demande Marc : 1d20+6 ; 2d8")
    game.post("Marc", answer)
    assert [len(roll) - 1 for roll in game.rolls] == [1, 2]


def test_a_typed_sum_of_dice_is_multiplied():
    game = brawl()
    game.post("MJ", "!demande Marc : (2d6+6)*5")
    assert "= 65" in game.post("Marc", "[HRP]j'ai fait 7 aux dés[/HRP]")


def test_only_the_gm_grants_advantage_on_a_combat_roll():
    game = duel(dice={"Guillaume": [2, 9], "Voyou": [5]})
    game.post("Guillaume", PUNCH)
    assert "c’est le MJ qui accorde" in game.post("Guillaume", "!jet avec avantage")
    assert game.rolls == []
    game.post("MJ", "!demande Guillaume : avantage")
    game.post("Guillaume", "!jet avec avantage")
    assert game.exchanges[0]["totals"]["Guillaume"] == 13


def test_advantage_on_a_test_of_traits():
    assert "2d10 [2, 9] + 2 Force = 11" in brawl(dice={"Marc": [2, 9]}).post("Marc", "!jet Force, avantage, diff 8")


def test_a_system_that_has_its_own_advantages_keeps_them():
    game = Game("!combat brigandyne\n!pj Marc : COM 40, PER 30, FOR 30, END 30, VOL 30")
    assert "un avantage est un bonus" in game.post("Marc", "!jet PER avec avantage")


@pytest.mark.parametrize(
    ("die", "face", "told"),
    [
        ("Destin", "coup critique", "[Coup critique]"),
        ("Dé du Destin", "Touché, de peu", "[Touché, de peu]"),
        ("Destin", "[img]https://forum.example/coup-critique.png[/img]", "[Coup critique]"),
        ("D4", "3", "[Coup critique]"),
        ("Destin", "Peut-être", "Cette face n’est pas"),
        ("Destin des maîtres", "Coup critique", "ne correspond pas au jet attendu pour Marc (Destin)"),
    ],
)
def test_the_forums_own_named_dice(die, face, told):
    game = brawl(house_rules=NAMED)
    assert "1 dé Destin" in game.post("MJ", "!demande Marc : Destin")
    game.post("Marc", "Il retient son souffle.")
    assert told in game.post("Le Destin", board(face, "Marc", die))


def test_a_forum_die_with_figures_of_its_own():
    game = brawl(house_rules=NAMED)
    game.post("MJ", "!demande Marc : 2 dés Gain")
    game.post("Marc", "Il fouille le coffre.")
    assert "[20, 0] = 20" in game.post("Le Destin", board("20, 0", "Marc", "Gain"))


def test_a_named_face_is_not_taken_for_a_numbered_die_nor_from_a_member():
    game = duel()
    game.post("Guillaume", PUNCH)
    assert "ne correspond pas" in game.post("Le Destin", board("Touché", die="Destin"))
    game.post("Guillaume", board("Touché", die="Destin"))
    assert (game.rolls, game.flags) == ([], ["forged_dice"])


@pytest.mark.parametrize(
    ("line", "fault"),
    [('Sort = ["seul"]', "de 2 à 1000 faces"), ('Sort = "a, b"', "list of faces"), ("d6 = [1, 2]", "named in words")],
)
def test_a_mistaken_die_is_named_when_the_house_rules_are_loaded(tmp_path, line, fault):
    path = tmp_path / "rules.toml"
    path.write_text(f"[dice]\nGain = [0, 5]\n{line}")
    with pytest.raises(UserError, match=fault):
        house_rules.load(path, "fr")
    path.write_text("[dice]\nGain = [0, 5]")
    assert house_rules.load(path, "fr")["dk"].dice == {"Gain": ("0", "5")}


@pytest.mark.parametrize(
    ("hrp", "faces", "told"),
    [
        ("1d20+6 pour toucher ; 2d8+5 pour les dégâts", [3, 1, 2], "Marc (pour les dégâts) : 2d8 [1, 2] + 5 = 8"),
        ("je lance Force + 1d20 + 1", [9], "1d20 [9] + 2 Force + 1 = 12"),
        ("je lance 2 fois 1d6", [1, 2], "1d6 [2]"),
        ("je lance 1d6/0", [], "diviser par zéro"),
        ("je lance 3x1d6 pour voir", [], "se lit de deux façons"),
        ("je lance 2d6 avec avantage", [], "gardent un dé sur deux"),
        ("je lance 30#1d6", [], "au plus 20 jets"),
    ],
)
def test_hrp_is_rolled_whole_or_answered(hrp, faces, told):
    game = brawl(dice={"Marc": faces})
    assert told in game.post("Marc", f"[HRP]{hrp}[/HRP]")
    assert [face for roll in game.rolls for face in roll[1:]] == faces


def test_a_gm_gives_disadvantage_in_hrp():
    game = brawl(dice={"Marc": [9, 2]})
    game.post("MJ", "[HRP]Marc, fais un jet de Force avec désavantage, diff 8[/HRP]")
    assert "2d10 [9, 2] + 2 Force = 4, pour un seuil de 8" in game.post("Marc", "[HRP]je lance[/HRP]")
