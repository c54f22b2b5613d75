"""What duellists do besides the obvious: take things back, answer in their own words, and look for a GM."""

import re

import pytest

from forumbot.languages import LANGUAGES, load, system_words
from rules.house import HouseRules
from rules.registry import SYSTEMS
from tests.procedure.test_duels import duel, with_sheets
from tests.thread import Game

BRIGANDYNE = "COM 45, FOR 40, END 40, VOL 40, MOU 40, PER 40, TIR 40, HAB 40"
ANARCHY = "FOR 3, AGI 4, VOL 3, LOG 3, Chance 2, Corps à corps 3, Biotech 2"


@pytest.mark.parametrize("command", ["!annule", "!refuse", "!fin"])
@pytest.mark.parametrize("has_fought", [False, True])
def test_a_challenger_withdraws(command, has_fought):
    game = duel() if has_fought else Game()
    game.post("Guillaume", "!action se rend")
    game.post("Guillaume", "!défi Marc")
    assert "Guillaume retire son défi" in game.post("Guillaume", command)
    game.post("Marc", "!accepte")
    assert not game.fight.is_running


def test_a_team_mate_goes_back_on_an_acceptance_and_a_stranger_on_nothing():
    game = Game()
    game.post("Guillaume", "!défi Marc et Éloïse")
    game.post("Marc", "!accepte")
    game.post("Badaud", "!annule")
    assert len(game.fight.challenges) == 1
    assert "Marc décline le défi" in game.post("Marc", "!refuse")
    assert game.fight.challenges == []


def test_a_request_can_be_taken_back():
    game = duel()
    game.post("Guillaume", "!fin")
    assert "retire sa demande" in game.post("Guillaume", "!refuse")
    game.post("Marc", "!accepte")
    assert game.fight.is_running


@pytest.mark.parametrize(
    ("author", "text", "is_reminded"),
    [
        ("Marc", "J’accepte !", True),
        ("Marc", "[HRP]ok[/HRP]", True),
        ("Marc", "Marc ramassa le gant sans un mot, et dégaina lentement sous les yeux de la foule.", True),
        ("Marc", "Marc commande une bière. Non, décidément, cette auberge ne lui plaît pas.", False),
        ("Badaud", "J'accepte !", False),
    ],
)
def test_an_answer_in_words_is_no_consent_but_gets_a_reminder(author, text, is_reminded):
    game = Game()
    game.post("Guillaume", "!défi Marc")
    assert ("a besoin de !accepte" in game.post(author, text), game.fight.is_running) == (is_reminded, False)


def test_so_does_an_agreement_in_words():
    game = duel()
    game.post("Guillaume", "!absent 5j")
    assert "a besoin de !accepte" in game.post("Marc", "[HRP]Pas de souci ![/HRP]")


@pytest.mark.parametrize(
    ("words", "opens"), [("avec plaisir", True), ("avec grand plaisir !", True), ("avec Maëlle", False)]
)
def test_politeness_is_not_a_characters_name(words, opens):
    game = Game()
    game.post("Guillaume", "!défi Marc")
    game.post("Marc", f"!accepte {words}")
    assert game.fight.is_running == opens


def test_options_change_by_agreement_and_bring_in_no_gm():
    game = duel()
    game.post("Guillaume", "!option délai 24h")
    game.post("Guillaume", "!action passe")
    assert game.fight.settings.deadline == 72 * 3600
    game.post("Marc", "!accepte")
    assert (game.fight.settings.deadline, game.fight.gm) == (24 * 3600, None)


@pytest.mark.parametrize("option", ["dés libres", "rythme strict", "validation MJ", "blessures gardées"])
def test_no_agreement_makes_a_duel_need_a_gm(option):
    game = duel()
    assert "reste sans effet" in game.post("Guillaume", f"!option {option}")
    assert game.fight.request is None


def test_a_duel_does_not_claim_to_keep_wounds():
    game = Game(house_rules={"duel": HouseRules(keeps_wounds=True)})
    game.post("Guillaume", "!défi Marc")
    assert "blessures gardées" not in game.post("Marc", "!accepte")


def test_lending_a_character_to_the_opponent_does_not_silence_him():
    game = duel()
    game.post("Guillaume", "!délègue Marc")
    assert "Guillaume : Marc demande" in game.post("Marc", "!fin")


def test_a_gm_who_steps_in_is_the_one_that_the_duel_then_calls():
    game = duel()
    game.post("Guillaume", "!action se rend")
    assert "MJ2 : il faut deux camps" in game.post("MJ2", "!reprise")


def test_a_standing_order_is_not_called_a_pass():
    game = duel(dice={"Guillaume": [4]})
    game.post("Guillaume", "!ordre attaque Marc")
    assert "joue l’ordre de Guillaume" in game.wait(73)
    assert game.health("Marc") == 85


@pytest.mark.parametrize(("system", "sheet"), [("brigandyne", BRIGANDYNE), ("anarchy", ANARCHY)])
def test_nobody_is_sent_to_a_gm(system, sheet):
    game = with_sheets(system, sheet)
    game.said.clear()
    for text in ("!aide", "!suite", "!jet avantage", "!action tire", "!action soigne Marc", *["!action attaque"] * 4):
        for author in ("Guillaume", "Marc"):
            game.post(author, text)
    game.post("Marc", "!corrige Marc : +1")
    game.post("Guillaume", "!accepte")
    assert game.exchanges
    assert re.findall(r".{20}(?<![sS]ans )MJ", "\n".join(game.said).replace("\u00a0", " ")) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_sentence_for_duels_stands_for_one_that_exists(language):
    messages = load(language, "messages")
    words = [system_words(language, system) for system in SYSTEMS.values()]
    known = {
        "notes": {key for one in words for key in one.notes},
        "refusals": {key for one in words for key in one.errors} | load(language, "commands")["refusals"].keys(),
    }
    for table, sentences in messages["without_gm"].items():
        assert sentences.keys() - messages.get(table, {}).keys() - known.get(table, set()) == set()


def test_the_winners_short_post_is_the_next_move_and_no_recap():
    game = duel(dice={"Guillaume": [4, 4]})
    game.post("Guillaume", "Guillaume frappe Marc.")
    game.post("Marc", "!action défend")
    game.post("Guillaume", "Guillaume frappe Marc.")
    assert game.health("Marc") == 70


def test_a_protector_takes_the_first_blow_that_comes_after_her_turn():
    game = Game(dice={"Guillaume": [4], "Badaud": [4]})
    game.post("Guillaume", "!défi Éloïse et Marc, avec Badaud")
    for author in ("Éloïse", "Marc", "Badaud"):
        game.post(author, "!accepte")
    game.post("Guillaume", "!action attaque Marc")
    game.post("Éloïse", "!action protège Marc")
    game.post("Badaud", "!action attaque Marc")
    assert (game.health("Marc"), game.health("Éloïse")) == (85, 85)


def test_a_misspelt_challenge_is_mended_by_an_edit_and_withdrawn_by_a_deletion():
    game = Game()
    game.post("Guillaume", "!défi Mark")
    post = game.last
    game.post("Badaud", "[HRP]Qui est Mark ?[/HRP]")
    assert "défi à Marc" in game.edit(post, "!défi Marc")
    assert game.edit(post, "Il crache par terre.\n!défi Marc") == ""
    assert "retire son défi" in game.delete(post)
    assert game.fight.challenges == []


@pytest.mark.parametrize(
    ("answer", "foe"),
    [("!accepte", "Éloïse"), ("!accepte le défi de guillaume", "Guillaume"), ("!refuse Éloïse\n!accepte", "Guillaume")],
)
def test_a_member_says_which_challenge_is_answered(answer, foe):
    game = Game()
    for author in ("Guillaume", "Éloïse"):
        game.post(author, "!défi Marc")
    game.post("Marc", answer)
    assert list(game.fight.seats) == [foe, "Marc"]


def test_a_request_swapped_at_the_last_minute_is_not_granted():
    game = duel(dice={"Guillaume": [2]})
    game.post("Guillaume", "!action attaque Marc")
    game.post("Guillaume", "!absent 2j")
    assert "lisez-la d’abord" in game.backlog(("Guillaume", "!corrige Guillaume : +5"), ("Marc", "!accepte"))
    assert game.health("Marc") == 100
    game.post("Marc", "!accepte")
    assert game.health("Marc") == 70
