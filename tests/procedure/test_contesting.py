"""A read-back that somebody contests draws no die, whoever speaks and however."""

import pytest

from tests.procedure.test_read_backs import DIE, LIKELY, held, waiting_for_guillaume
from tests.thread import GUILLAUME, MARC, THUGS, Game

ROUNDABOUT = (
    "Le vent se lève sur la lande. Guillaume serre les dents, songeant à tout ce qu'il a perdu. Il avance d'un pas. "
    "Son poing décrit un large arc de cercle, cherchant la gorge du voyou {}. Les corbeaux s'envolent."
)


@pytest.mark.parametrize(
    ("author", "text"),
    [
        ("Guillaume", "[HRP]Attends, ce n'est pas ce que je voulais dire[/HRP]"),
        ("Guillaume", "[HRP]Euh, le bot s'est trompé là. MJ ?[/HRP]"),
        ("Guillaume", "Mauvaise cible, désolé, je corrige ce soir"),
        ("Guillaume", "[HRP]je voulais taper le voyou[/HRP]"),
        ("Guillaume", "[HRP]pas Marc ![/HRP]"),
        ("Guillaume", "[HRP]hein ? pourquoi Marc ?[/HRP]"),
        ("Guillaume", "[HRP]Guillaume n'attaque pas, il fait semblant[/HRP]"),
        ("Guillaume", "[HRP]Il a rien compris, ne lancez pas tout de suite. Je lance plus tard[/HRP]"),
        ("MJ", "[HRP]Non, le bot a mal lu. Guillaume, tu visais le voyou, non ?[/HRP]"),
        ("MJ", "2"),
    ],
)
def test_a_protest_puts_the_question_back_to_the_player(author, text):
    game = held()
    assert "Guillaume, que tente votre personnage ? (1) Guillaume attaque Marc" in game.post(author, text)
    game.wait(13)
    assert (game.rolls, game.state) == ([], (1, "Guillaume"))
    game.post("Guillaume", "1")
    assert len(game.exchanges) == 1


@pytest.mark.parametrize(
    ("author", "text"),
    [
        ("MJ", "[HRP]Ça promet, non ?[/HRP]"),
        ("MJ", "[HRP]Non, Marc, la porte est fermée.[/HRP]"),
        ("Guillaume", "[HRP]Je ne serai pas là demain.[/HRP]"),
        ("Guillaume", "[HRP]Oui, je ne vais pas rater Marc ![/HRP]"),
    ],
)
def test_a_no_about_something_else_is_no_protest(author, text):
    game = held()
    game.post(author, text)
    assert len(game.exchanges) == 1


def test_a_protest_after_the_die_leaves_the_offered_readings_open():
    game = waiting_for_guillaume(", dés forum")
    game.backlog(("Guillaume", LIKELY), ("Le Destin", DIE))
    assert "seule une lecture déjà proposée" in game.post("Guillaume", "non")
    assert [hold.fighter for hold in game.fight.round.holds] == ["Guillaume"]


def test_a_pause_does_not_use_up_the_time_to_contest():
    game = held()
    game.post("MJ", "!pause")
    assert "sera à redonner" in game.post("Guillaume", "Action : je pare")
    game.wait(48)
    game.post("MJ", "!reprise")
    game.wait(11)
    assert game.rolls == []
    game.wait(2)
    assert len(game.exchanges) == 1


@pytest.mark.parametrize(("asked", "answers"), [("Éloïse", "Guillaume"), ("Guillaume", "Éloïse")])
def test_the_owner_and_the_stand_in_answer_for_each_other(asked, answers):
    game = Game(f"!combat ethificat\n{GUILLAUME}{MARC}{THUGS}")
    game.post("Guillaume", "!délègue Éloïse")
    game.post(asked, "Guillaume frappe le voyou.")
    assert "Guillaume attaque Voyou 2" in game.post(answers, "2")


def test_one_gm_answers_for_another():
    game = Game(f"!combat ethificat\n{GUILLAUME}{MARC}{THUGS}")
    game.post("MJ", "!action Voyou 1 : attaque")
    assert "Voyou 1 attaque Marc" in game.post("MJ2", "2")


@pytest.mark.parametrize("answer", ["", "ok"])
def test_an_edit_changes_the_story_while_others_are_awaited(answer):
    game = Game(f"!combat ethificat\n{GUILLAUME}{MARC}{THUGS}")
    game.post("Guillaume", ROUNDABOUT.format(1))
    story = game.last
    game.post("Guillaume", answer or "[HRP]À toi, Marc.[/HRP]")
    game.edit(story, ROUNDABOUT.format(2))
    assert game.fight.scene.intentions["Guillaume"].targets == ("Voyou 2",)


def test_a_story_that_was_confirmed_is_flagged_if_it_changes_after_the_dice():
    game = waiting_for_guillaume()
    game.post("Guillaume", LIKELY)
    story = game.last
    game.post("Guillaume", "ok")
    game.edit(story, "Guillaume frappe le voyou pour le sonner.")
    assert game.flags == ["edited_after_roll"]


def test_a_die_thrown_with_a_story_that_holds_no_attempt_stands_and_blocks_nothing():
    game = waiting_for_guillaume(", rythme rapide, dés forum")
    game.backlog(("Guillaume", "Guillaume regarde la pluie tomber, et il songe à son père."), ("Le Destin", DIE))
    game.post("Guillaume", "!action attaque Voyou")
    assert (game.rolls[0], len(game.exchanges), game.flags) == (("Guillaume", 2), 1, ["changed_after_roll"])


def test_a_wrong_die_thrown_with_the_intention_is_not_dropped_in_silence():
    game = waiting_for_guillaume()
    said = game.backlog(("Guillaume", "!action attaque Voyou"), ("Le Destin", DIE.replace("'Dé'", "'D20'")))
    assert "ne compte pas, car le jet de Guillaume se fait avec 1d10" in said


def test_the_next_player_is_told_that_the_turn_still_waits():
    game = held(", rythme alterné")
    assert "pas encore le tour de Marc" in game.post("Marc", "Marc recule d'un pas, et crache dans la poussière.")


def test_nobody_steps_in_on_seeing_a_friends_die():
    game = Game(f"!combat ethificat, dés forum\n{GUILLAUME}{MARC}{THUGS}!action Voyou : attaque Guillaume")
    game.backlog(("Guillaume", "!action attaque Voyou 1"), ("Le Destin", DIE))
    assert "attendra le tour suivant" in game.post("Marc", "!action protège Guillaume")
    assert game.exchanges[0]["fighters"] == ("Guillaume", "Voyou 1")


def test_an_action_line_that_is_unclear_does_not_leave_the_last_intention_standing():
    game = Game(f"!combat ethificat\n{GUILLAUME}{MARC}{THUGS}")
    game.post("Guillaume", "!action attaque Voyou 1")
    assert "(1) Voyou 1" in game.post("Guillaume", "Action : je frappe le colosse")
    assert "Guillaume" in game.fight.awaited


def test_a_no_in_the_answer_to_another_question_contests_nothing():
    game = Game(f"!combat ethificat\n{GUILLAUME}{MARC}{THUGS}")
    game.post("Guillaume", LIKELY)
    game.post("MJ", "!action Voyou 1 : attaque")
    game.post("MJ", "[HRP]je l'ai dit non ? enfin Guillaume quoi, pas lui[/HRP]")
    assert game.fight.scene.intentions["Guillaume"].targets == ("Marc",)
