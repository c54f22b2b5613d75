"""A fight that keeps moving: options that change on the way, absent players, and rolls asked for at once."""

from tests.thread import PUNCH, brawl, duel


def declared(options=""):
    game = brawl(options, {"Guillaume": [9], "Marc": [9], "Voyou 1": [8], "Voyou 2": [8]})
    game.post("MJ", "!action Voyou 1 : attaque Guillaume\n!action Voyou 2 : attaque Marc")
    game.post("Guillaume", "!action attaque Voyou 1")
    return game


def test_between_rounds_a_new_pace_applies_at_once():
    game = duel()
    assert "rythme rapide" in game.post("MJ", "!option rythme rapide")
    game.post("Guillaume", PUNCH)
    assert len(game.exchanges) == 1


def test_a_round_that_is_under_way_ends_as_it_began():
    game = duel(dice={"Voyou": [5]})
    game.post("Guillaume", PUNCH)
    assert "À partir du tour 2" in game.post("MJ", "!option rythme rapide, dés bot")
    game.post("Guillaume", "[HRP]3 au dé[/HRP]")
    assert (game.state, game.fight.settings.pace) == ((5, "Guillaume"), "strict")
    assert "Options du combat" in game.post("MJ", "!suite")
    assert (game.fight.settings.pace, game.fight.settings.dice) == ("fast", "bot")


def test_a_new_deadline_counts_from_when_it_is_told():
    game = duel()
    game.wait(60)
    game.post("MJ", "!option délai 24h")
    assert game.wait(10) == ""
    assert "le délai est écoulé" in game.wait(15)


def test_what_cannot_change_is_refused_whole():
    game = duel()
    assert "Dites quelle option" in game.post("MJ", "!option")
    assert "!option" in game.post("MJ", "!option rythme rapide, brigandyne")
    assert game.fight.settings.pace == "strict"


def test_at_the_deadline_an_absent_fighter_can_be_left_to_defend():
    game = duel(", rythme rapide, délai 24h, les absents se défendent")
    assert "un tour de défense" in game.wait(25)
    assert (len(game.exchanges), game.health("Voyou")) == (1, 8)


def test_a_player_on_leave_is_then_waited_for_at_no_step():
    game = declared(", les absents se défendent")
    game.post("Marc", "!absent 5j")
    game.post("Guillaume", "!jet")
    game.post("Guillaume", "Le voyou recule, le nez en sang.")
    assert (len(game.exchanges), game.state) == (2, (1, "Guillaume", "Voyou 1", "Voyou 2"))


def test_step_2_gives_every_roll_and_invites_everyone():
    game = declared()
    said = game.post("Marc", "!action attaque Voyou 2")
    assert ("1d10+4" in said, "1d10+2" in said, "Marc" in said.rpartition("➜")[2]) == (True, True, True)
    assert game.post("Marc", "[HRP]je lance[/HRP]") == ""
    game.post("Guillaume", "[HRP]je lance[/HRP]")
    assert "à vous de lancer" not in game.post("Guillaume", "Le voyou recule, le nez en sang.")
    assert len(game.exchanges) == 2


def test_a_roll_that_the_gm_asks_for_replaces_one_that_is_due_later_in_the_round():
    game = declared()
    game.post("Marc", "!action attaque Voyou 2")
    assert "remplacera" in game.post("MJ", "!demande Marc : 1d10+7")
    game.post("Marc", "!jet")
    game.post("Guillaume", "!jet")
    game.post("MJ", "!suite")
    assert (game.exchanges[1]["totals"]["Marc"], len(game.rolls)) == (16, 4)


def test_no_die_is_drawn_beside_a_change_that_was_refused():
    game = duel()
    game.post("Guillaume", PUNCH)
    assert "Je ne lance pas encore" in game.post("Guillaume", "!action manœuvre Personne\n!jet")
    assert game.rolls == []


def test_the_wrong_forum_die_beside_a_request_is_not_asked_for_again():
    game = duel(", dés forum")
    game.post("Guillaume", PUNCH)
    die = "Le membre '[b]Guillaume[/b]' a effectué l'action suivante : [b]Lancer de dés[/b][hr]'D20' : [b]17[/b]"
    said = game.backlog(("Guillaume", "[HRP]je lance[/HRP]"), ("Le Destin", die))
    assert ("relancez" in said, "ne compte pas" in said, len(game.exchanges)) == (False, True, 1)
