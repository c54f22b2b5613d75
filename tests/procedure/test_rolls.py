import pytest

from tests.thread import GUILLAUME, MARC, PUNCH, THUG, THUGS, Game, brawl, duel


def board(face, roller="Guillaume", die="D10"):
    return f"Le membre '[b]{roller}[/b]' a effectué l'action suivante : [b]Lancer de dés[/b][hr]'{die}' : [b]{face}[/b]"


def test_one_request_covers_all_of_a_fighters_exchanges_in_the_round_and_no_more():
    dice = {"Guillaume": [5, 5], "Voyou 1": [6], "Voyou 2": [6]}
    game = Game(f"!combat\n{GUILLAUME}{THUGS}!action Voyou : attaque Guillaume", dice)
    game.post("Guillaume", "!action attaque Voyou 1\n!jet")
    assert len(game.exchanges) == 2
    game.post("MJ", "!action Voyou : attaque Guillaume")
    game.post("Guillaume", "!action attaque Voyou 1")
    assert game.state == (3, "Guillaume")


def test_a_die_asked_for_ahead_is_drawn_only_in_its_turn():
    game = duel()
    game.post("Guillaume", "[HRP]je lance[/HRP]")
    assert game.rolls == []
    game.post("Guillaume", PUNCH)
    assert len(game.exchanges) == 1


def test_jet_auto_lasts_for_the_fight_until_it_is_turned_off():
    game = duel(dice={"Guillaume": [3, 3], "Voyou": [6, 6]})
    game.post("Guillaume", "!jet auto")
    for _ in range(2):
        game.post("MJ", "!action Voyou : attaque Guillaume")
        game.post("Guillaume", PUNCH)
    assert len(game.exchanges) == 2
    game.post("Guillaume", f"!jet manuel\n{PUNCH}")
    game.post("MJ", "!action Voyou : attaque Guillaume")
    assert game.state == (3, "Guillaume")


def test_no_die_is_shown_until_all_are_in():
    game = Game(f"!combat\n{GUILLAUME}{MARC}!action Guillaume : attaque Marc\n!action Marc : passe", {"Guillaume": [7]})
    assert game.post("Guillaume", "!jet") == ""
    assert "Aucun jet" in game.post("Badaud", "!journal")
    game.post("Marc", "!jet")
    assert "Guillaume : 1d10 [7] + 4 = 11" in game.post("Badaud", "!journal")


def test_the_first_die_counts():
    game = Game(f"!combat\n{GUILLAUME}{MARC}!action Guillaume : attaque Marc\n!action Marc : passe", {"Marc": [5]})
    game.post("Guillaume", "[HRP]2 au dé[/HRP]")
    assert "seul le premier compte" in game.post("Guillaume", "[HRP]10 au dé[/HRP]")
    assert game.read == ["question"]
    game.post("Guillaume", "!jet")
    game.post("Marc", "!jet")
    assert game.rolls == [("Guillaume", 2), ("Marc", 5)]


@pytest.mark.parametrize("pace", ["strict", "rapide"])
def test_a_result_given_ahead_is_held_at_either_pace(pace):
    game = Game(f"!combat rythme {pace}\n{GUILLAUME}{THUG}", {"Voyou": [4]})
    game.post("Guillaume", f"{PUNCH}\n[HRP]1d10+4 = 13[/HRP]")
    game.post("MJ", "!action Voyou : attaque Guillaume")
    assert game.exchanges[0]["totals"] == {"Guillaume": 13, "Voyou": 5}


def test_a_held_result_that_finds_no_exchange_is_void_when_the_round_ends():
    game = Game(f"!combat\n{GUILLAUME}{THUG}")
    game.post("Guillaume", "!action passe\n[HRP]10 au dé[/HRP]")
    game.post("MJ", "!action Voyou : passe")
    assert game.rolls == [("Guillaume", 10, "void")]


def test_a_wrong_bonus_is_mended_on_the_same_die():
    game = duel(dice={"Voyou": [4]})
    game.post("Guillaume", PUNCH)
    game.post("Guillaume", "[HRP]1d10+6 = 13[/HRP]")
    assert game.exchanges[0]["totals"]["Guillaume"] == 11


@pytest.mark.parametrize(("reply", "total"), [("c'est le dé", 12), ("total", 8)])
def test_die_or_total_is_asked_and_the_short_reply_understood(reply, total):
    game = duel(dice={"Voyou": [4]})
    game.post("Guillaume", PUNCH)
    assert "le dé ou le total" in game.post("Guillaume", "[HRP]j'ai fait 8[/HRP]")
    game.post("Guillaume", reply)
    assert game.exchanges[0]["totals"]["Guillaume"] == total


def test_a_free_roll_never_becomes_a_fight_roll():
    game = duel(dice={"Guillaume": [10, 3, 4]})
    assert "1d10 [10] + 4 = 14" in game.post("Guillaume", "!jet 1d10+4")
    game.post("Guillaume", PUNCH)
    assert "2d6 [3, 4] + 3 = 10" in game.post("Guillaume", "!jet 2d6+3")
    assert (game.state, game.exchanges) == ((3, "Guillaume"), [])


@pytest.mark.parametrize("request_", ["!jet 1d10+4", "!jet Force+Bagarre", "[HRP]je lance 1d10[/HRP]"])
def test_spelling_out_the_roll_that_is_due_makes_it(request_):
    game = duel()
    game.post("Guillaume", PUNCH)
    game.post("Guillaume", request_)
    assert (len(game.exchanges), len(game.rolls)) == (1, 2)


@pytest.mark.parametrize("request_", ["!jet 2d6+3", "[HRP]tu peux me lancer 2d6+3 ?[/HRP]"])
def test_anyone_can_have_a_free_roll_outside_a_fight(request_):
    game = Game(dice={"Badaud": [2, 5]})
    assert "Badaud : 2d6 [2, 5] + 3 = 10" in game.post("Badaud", request_)
    assert game.rolls == [("Badaud", 2, 5)]


@pytest.mark.parametrize("text", ["[HRP]je lance[/HRP]", "[HRP]1d10+4 = 11[/HRP]", PUNCH, "!incroyable ce match"])
def test_outside_a_fight_the_bot_keeps_out_of_the_rest(text):
    assert Game().post("Guillaume", text) == ""


def test_a_test_outside_a_fight_uses_the_saved_sheet():
    game = Game(GUILLAUME, {"Guillaume": [5]})
    assert "réussite" in game.post("Guillaume", "!jet Dextérité+Bagarre, diff 10")
    assert "Sans fiche" in game.post("Badaud", "!jet Dextérité")


def test_the_gms_roll_replaces_the_one_that_is_due():
    game = duel(dice={"Guillaume": [3], "Voyou": [4]})
    game.post("Guillaume", PUNCH)
    assert "1d10+8" in game.post("MJ", "HRP : Guillaume, lance 1d10+8")
    game.post("Guillaume", "!jet")
    assert game.exchanges[0]["totals"] == {"Guillaume": 11, "Voyou": 5}


def test_the_gms_request_to_someone_else_is_a_test_of_its_own():
    game = brawl(dice={"Marc": [6]})
    assert "Jet demandé à Marc" in game.post("MJ", "!demande Marc : Résolution, diff 8")
    assert "réussite" in game.post("Marc", "[HRP]je lance[/HRP]")
    assert (game.exchanges, game.fight.round.requests) == ([], {})


def test_a_test_can_be_answered_with_a_typed_result():
    game = brawl()
    game.post("MJ", "!demande Marc : Résolution, diff 8")
    assert "échec" in game.post("Marc", "[HRP]5 au dé[/HRP]")


def test_with_validation_step_2_waits_for_the_gm():
    game = duel(", validation MJ")
    assert "validez" in game.post("Guillaume", f"{PUNCH}\n!jet")
    assert game.rolls == []
    game.post("MJ", "!modif Guillaume : +2, en hauteur\n!suite")
    assert "+ 2 en hauteur" in game.said[-1].replace("\u00a0", " ")


def test_validating_does_not_roll_for_the_player():
    game = duel(", validation MJ")
    game.post("Guillaume", PUNCH)
    assert "à vous de lancer" in game.post("MJ", "!suite")


def test_the_forums_dice_right_after_the_last_intention_count_at_the_fast_pace():
    game = duel(", rythme rapide, dés forum", {"Voyou": [4]})
    game.backlog(("Guillaume", PUNCH), ("Le Destin", board(9)))
    assert game.exchanges[0]["totals"]["Guillaume"] == 13


@pytest.mark.parametrize(
    ("options", "author", "text", "advice"),
    [
        (", dés forum", "Guillaume", "[HRP]9 au dé[/HRP]", "résultat recopié"),
        (", dés bot", "Le Destin", board(9), "seuls les dés du bot"),
        ("", "Le Destin", board(5, die="D6"), "ne correspond pas"),
        ("", "Guillaume", board(9), "Aucun dé n’est retenu"),
    ],
)
def test_dice_from_the_wrong_source_are_refused(options, author, text, advice):
    game = duel(options)
    game.post("Guillaume", PUNCH)
    assert advice in game.post(author, text)
    assert (game.read, game.rolls) == (["question"], [])


def test_an_onlookers_forum_dice_are_no_business_of_the_bot():
    game = duel()
    game.post("Guillaume", PUNCH)
    assert game.post("Le Destin", board(9, "Badaud")) == ""


def test_a_roll_asked_for_with_the_last_intention_is_the_exchanges():
    game = Game(f"!combat\n{GUILLAUME}{THUG}", {"Guillaume": [3], "Voyou": [4]})
    game.post("Guillaume", PUNCH)
    game.post("MJ", "Le voyou frappe Guillaume pour le sonner.\n[HRP]Guillaume, lance 1d10+8[/HRP]")
    game.post("Guillaume", "!jet")
    assert (game.exchanges[0]["totals"], len(game.rolls)) == ({"Guillaume": 11, "Voyou": 5}, 2)


def test_a_die_plus_a_trait_counts_the_trait():
    game = brawl(dice={"Marc": [6, 3, 4]})
    game.post("MJ", "[HRP]Marc, lance 1d10 + Résolution[/HRP]")
    assert "1d10 [6] + 2 Résolution = 8" in game.post("Marc", "!jet")
    assert "2d6 [3, 4] + 2 Force = 9" in game.post("Marc", "[HRP]je lance 2d6 + Force[/HRP]")


def test_the_forums_dice_in_pictures_that_the_bot_does_not_know_are_not_guessed():
    game = duel()
    game.post("Guillaume", PUNCH)
    assert "dice_images" in game.post("Le Destin", board("[img]https://forum.example/sept.png[/img]"))
    assert game.rolls == []


def test_the_gms_bare_jet_makes_the_roll_that_is_due():
    game = duel()
    game.post("Guillaume", PUNCH)
    game.post("MJ", "!jet")
    assert len(game.exchanges) == 1


@pytest.mark.parametrize("wrapped", ["[HRP]{}[/HRP]", "(({}))", "HRP : {}", "[spoiler]{}[/spoiler]", "{} Voilà !"])
def test_imitated_forum_dice_are_never_taken(wrapped):
    game = duel()
    game.post("Guillaume", PUNCH)
    game.post("Guillaume", wrapped.format(board(10)))
    assert (game.rolls, game.flags) == ([], ["forged_dice"])


def test_a_request_may_say_that_it_is_for_the_players_turn():
    game = duel()
    game.post("Guillaume", f"{PUNCH}\n\n(hrp : je lance dès que c'est mon tour)")
    assert len(game.exchanges) == 1
