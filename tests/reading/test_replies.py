"""Answers to the bot's numbered questions, and HRP that is meant for it."""

from dataclasses import replace

import pytest

from forumbot.model.question import Doubt
from forumbot.reading.moves import Adjustment, Declaration, RollReport, Story, Unread, WhoseTurn
from rules.scene import Intention
from tests.reading.table import NPCS, context, read

ROCHE = "Capitaine Roche"
BLOWS = tuple(Intention("manoeuvre", (name,)) for name in NPCS["fr"])
WHO = Doubt("which_target", "Guillaume", NPCS["fr"], readings=BLOWS, description="le colosse")
READ_BACK = Doubt("read_back", "Guillaume", readings=(BLOWS[2], Intention("defend")))


def answered(text, *questions, role="player"):
    moves = read(text, context(role, questions=questions))
    return [(move.fighter, move.intention, move.certainty) for move in moves if isinstance(move, Declaration)]


@pytest.mark.parametrize(
    "text", ["3", "le 3", "(3)", "Roche", "le troisième", "[hrp]peu importe, celui de gauche, le 3[/hrp]", "le chef"]
)
def test_a_number_a_name_or_a_description_answers(text):
    assert answered(text, WHO) == [("Guillaume", BLOWS[2], "sure")]
    assert read(text, context(questions=(WHO,)))[0].learned == "le colosse"


def test_a_muddle_that_names_one_candidate_is_read_back():
    text = "bah le colosse, je l'ai dit non ? enfin Roche quoi, pas Marc"
    assert answered(text, WHO) == [("Guillaume", BLOWS[2], "likely")]


def test_a_muddle_answers_the_only_question_that_it_fits():
    blow, text = replace(BLOWS[0], targets=("Marc",)), "ben oui c'est ça non ? enfin le gros sur Marc quoi"
    deed = Doubt("which_action", ROCHE, readings=(blow,))
    first, second = (Doubt("which_target", name, readings=(blow,)) for name in ("Voyou 1", "Voyou 2"))

    def taken(text, *questions):
        moves = read(f"[hrp]{text}[/hrp]", context("gm", questions=questions))
        return [(move.fighter, move.certainty) for move in moves if isinstance(move, Declaration)]

    assert taken(text, deed, second) == [("Voyou 2", "likely")]
    assert taken(text, first, second) == []
    assert taken(text.replace("le gros", "Roche"), deed, second) == [(ROCHE, "sure")]


def test_a_number_that_is_also_a_fighters_own_is_only_likely():
    question = Doubt("which_target", "Guillaume", readings=(BLOWS[1], BLOWS[2]))
    assert answered("le 2", question) == [("Guillaume", BLOWS[2], "likely")]


@pytest.mark.parametrize("text", ["4", "1 ou 2", "[HRP]je poste dans 2 jours[/HRP]"])
def test_other_numbers_choose_nothing(text):
    assert answered(text, WHO) == []


def test_a_read_back_is_confirmed_changed_or_refused():
    assert answered("ok", READ_BACK) == [("Guillaume", BLOWS[2], "sure")]
    assert (
        answered("2", READ_BACK) == answered("non, je pare", READ_BACK) == [("Guillaume", Intention("defend"), "sure")]
    )
    assert answered("non, le voyou 1", READ_BACK) == [("Guillaume", BLOWS[0], "sure")]
    assert read("non", context(questions=(READ_BACK,))) == (
        Doubt("which_action", "Guillaume", readings=(Intention("defend"),)),
    )
    assert answered("Mauvaise cible, désolé, je reposte ce soir", READ_BACK) == []


def test_a_gm_answers_several_questions_at_once():
    blows = Intention("attack", ("Guillaume",)), Intention("attack", ("Marc",))
    questions = [Doubt("which_target", name, readings=blows) for name in ("Voyou 1", ROCHE)]
    expected = [("Voyou 1", blows[1], "sure"), (ROCHE, blows[0], "sure")]
    assert answered("2 et 3", *questions, role="gm") == expected
    assert answered("Voyou 1 : Marc, Roche : Guillaume", *questions, role="gm") == expected


@pytest.mark.parametrize(
    ("role", "system", "text", "move"),
    [
        ("player", "dk", "[HRP]Je lance avec 2 dK.[/HRP]", Adjustment(None, {"dk": 2})),
        ("player", "brigandyne", "[HRP]en force[/HRP]", Adjustment(None, {"tactic": "forceful"})),
        ("player", "anarchy", "[HRP]Je dépense 1 point de Chance[/HRP]", Adjustment(None, {"edge": "before"})),
        ("gm", "ethificat", "[HRP]Marc : portée moyenne[/HRP]", Adjustment("Marc", {"range": "medium"})),
        ("gm", "ethificat", "[HRP]Voyou 1 : 2 au dé[/HRP]", RollReport("Voyou 1", faces=(2,))),
        ("player", "ethificat", "c'est à qui de jouer ?", WhoseTurn()),
        ("player", "ethificat", "(HRP : c'est à moi ?)", WhoseTurn()),
    ],
)
def test_hrp_meant_for_the_bot_is_used(role, system, text, move):
    assert move in read(text, context(role, 3, system=system))


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("gm", "Marc, si tu sautes, lance Dextérité + Bagarre"),
        ("gm", "Marc, jet de Force ou de Dextérité, au choix"),
        ("player", "Si Roche recule, je lance 1d10+4"),
        ("player", "Je lance 1d10+4 ou 1d10+6 selon l'arme"),
        ("player", "Attaque : 17 pour toucher, 6 de dégâts"),
        ("player", "1d10+4 = 12, dégâts 1d6 = 4"),
        ("player", "bot, compte mon bonus de terrain"),
        ("player", "a\n" * 4000),
    ],
    ids=range(8),
)
def test_what_cannot_be_used_is_answered(role, text):
    (move,) = read(f"[HRP]{text}[/HRP]", context(role, 3))
    assert isinstance(move, Unread | Doubt)


@pytest.mark.parametrize(
    "text", ["je lance Force ou Dextérité ?", "je lance Force ou Dextérité", "1d6 ou 1d10, je lance"]
)
def test_two_alternative_rolls_get_a_question_and_no_die(text):
    assert [move.reason for move in read(f"[HRP]{text}[/HRP]", context(step=3))] == ["hrp_two_rolls"]


@pytest.mark.parametrize(
    ("text", "is_answered"),
    [
        ("Attaque : 7 au dé, dégâts : 9", True),
        ("7 au dé et 9 de dégâts", True),
        ("7 au dé pour les dégâts", False),
        ("7+4 = 11 dégâts", False),
        ("7 au dé, et j'ai encaissé 3 dégâts", False),
    ],
)
def test_damage_typed_beside_a_result_is_answered(text, is_answered):
    moves = read(f"[HRP]{text}[/HRP]", context(step=3))
    assert (Unread(reason="hrp_damage") in moves) == is_answered


@pytest.mark.parametrize(
    "text",
    ["Bien joué !", "Coucou ! Je réponds ce soir, promis.", "Désolée, semaine de partiels, je fais au plus vite"],
)
def test_chatter_is_no_story(text):
    assert Story() not in read(text, context(step=3, narrating=("Guillaume",)))


@pytest.mark.parametrize("text", ["Ah ! Le voyou roule dans les caisses, le nez en sang.", "Il tombe mdr"])
def test_a_short_narration_is_one(text):
    assert Story() in read(text, context(step=3, narrating=("Guillaume",)))
