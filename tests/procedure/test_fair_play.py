"""What a player must not be able to gain, and what a GM's going back must not break."""

import pytest

from forumbot.procedure.commands.running import MAX_REPEATS
from rules import odds
from tests.procedure.test_rolls import board
from tests.thread import GUILLAUME, MARC, PUNCH, THUG, THUGS, Game, duel

WINS = {"Guillaume": [9], "Voyou": [1]}
RUNNER = "FOR 3, AGI 3, VOL 3, LOG 2, Chance 2, Armure 0, Corps à corps 1"


def shadowrun(options="", dice=None):
    sheets = f"!pj Guillaume : {RUNNER}\n!pnj Voyou : {RUNNER}"
    return Game(f"!combat anarchy{options}\n{sheets}\n!action Voyou : passe", dice)


@pytest.mark.parametrize(("author", "health"), [("Guillaume", 8), ("MJ", 3)])
def test_only_the_gm_makes_the_gms_choices_ahead(author, health):
    game = duel(dice=WINS)
    game.post("Guillaume", "!action manœuvre Voyou")
    game.post(author, "!choix Guillaume : avec dégâts")
    game.post("Guillaume", "!jet")
    assert game.health("Voyou") == health


def test_a_choice_made_with_the_next_intention_is_not_about_the_last_exchange():
    game = shadowrun(dice={"Guillaume": [1, 1, 1, 1, 1, 1], "Voyou": [1, 1, 6, 6, 6, 6, 6]})
    game.post("Guillaume", "!action attaque Voyou\n!jet")
    game.post("MJ", "!suite")
    rolls = game.rolls
    game.post("Guillaume", "Guillaume frappe le voyou.\n[HRP]je dépense un point de Chance[/HRP]")
    assert game.rolls == rolls


@pytest.mark.parametrize("stop", ["!fin", "!pause"])
def test_a_players_late_choice_does_not_restart_a_fight(stop):
    game = shadowrun(dice={"Guillaume": [1, 1, 1, 1, 1, 1], "Voyou": [1, 1, 6, 6, 6, 6, 6]})
    assert "!choix relance" in game.post("Guillaume", "!action attaque Voyou\n!jet")
    game.post("MJ", stop)
    before = game.fight.status, game.rolls
    game.post("Guillaume", "!choix relance")
    assert (game.fight.status, game.rolls) == before


def test_a_proposal_that_was_not_accepted_replaces_no_sheet():
    game = duel()
    game.post("Guillaume", "!fiche Guillaume : Force 9")
    game.post("MJ", "!fin")
    game.post("MJ", "!pnj Roche : Force 2, Santé 8", staff=True)
    assert "déjà pris" in game.post("Badaud", "!pj Guillaume : Force 1, Santé 1")
    game.post("Badaud", "!pj Roche : Force 1, Santé 1")
    game.post("MJ", "!combat\n!pj Guillaume\n!pnj Roche")
    assert (game["Guillaume"].traits["Force"], game.health("Roche")) == (3, 8)
    assert game.fight.seats["Guillaume"].account.name == "Guillaume"


def test_a_forum_die_rolled_before_the_intention_does_not_count():
    game = duel(", dés forum")
    game.post("Guillaume", "[HRP]Présent ![/HRP]")
    assert "ne compte pas" in game.post("Le Destin", board(10))
    assert game.rolls == []


def test_a_die_for_the_next_round_locks_that_intention_too():
    game = Game(f"!combat\n{GUILLAUME}{MARC}{THUGS}!action Voyou : passe", {"Guillaume": [3], "Voyou 1": [6]})
    game.post("Marc", "!action attaque Voyou 2")
    game.post("Guillaume", "!action attaque Voyou 1\n!jet")
    game.post("Guillaume", "!action attaque Voyou 1")
    post = game.last
    game.post("Le Destin", board(1))
    assert "déjà lancés" in game.post("Guillaume", "!action passe")
    game.delete(post)
    assert game.fight.next_round.early["Guillaume"].action == "attack"


def test_lending_a_character_to_the_opponent_does_not_take_their_die():
    game = Game(f"!combat\n{GUILLAUME}{MARC}")
    game.post("Marc", "!action attaque Guillaume")
    game.post("Guillaume", "!action attaque Marc\n!délègue Marc")
    game.post("Le Destin", board(10, "Marc"))
    assert game.rolls == [("Marc", 10)]
    game.post("Marc", "!délègue Guillaume : personne")
    assert game.fight.seats["Guillaume"].stand_in is None


def test_changing_target_does_not_shed_the_roll_that_the_gm_imposed():
    game = Game(f"!combat\n{GUILLAUME}{THUGS}!action Voyou : passe")
    game.post("Guillaume", "!action attaque Voyou 1")
    game.post("MJ", "!demande Guillaume : 1d10-3")
    assert "1d10-3" in game.post("Guillaume", "!action attaque Voyou 2")
    game.post("Guillaume", "!jet")
    assert "1d10-3" in game.post("MJ", "!annule")


def test_a_changed_intention_needs_the_gms_validation_again():
    game = duel(", validation MJ")
    game.post("Guillaume", "!action manœuvre Voyou")
    game.post("MJ", "!suite")
    assert "validez" in game.post("Guillaume", "!action attaque Voyou\n!jet")


def test_one_post_cannot_keep_the_bot_working_out_odds(monkeypatch):
    calls = []
    real = odds.exchange_odds
    monkeypatch.setattr(odds, "exchange_odds", lambda *given: calls.append(given) or real(*given))
    duel().post("Badaud", "!chances Guillaume : attaque Voyou\n" * 20)
    assert len(calls) == MAX_REPEATS


def test_an_undo_that_takes_a_trait_away_leaves_no_test_that_cannot_be_rolled():
    game = duel(dice=WINS)
    game.post("Guillaume", f"{PUNCH}\n!jet")
    game.post("MJ", "!fiche Guillaume : Vigueur 3\n!demande Guillaume : Vigueur, diff 8")
    game.post("MJ", "!annule")
    game.post("Guillaume", "Il serre les dents.\n[HRP]je lance[/HRP]")
    assert len(game.exchanges) == 1


def test_a_correction_finds_the_die_that_a_misread_pass_left_unused():
    game = Game(f"!combat rythme rapide\n{GUILLAUME}{THUG}!action Voyou : passe", {"Voyou": [5]})
    game.post("Guillaume", "!action passe\n[HRP]10 au dé[/HRP]")
    game.post("MJ", "!corrige Guillaume : attaque Voyou")
    assert game.rolls == [("Guillaume", 10), ("Voyou", 5)]


def test_typed_hits_stand_when_the_pool_grows():
    game = shadowrun(", validation MJ")
    game.post("Guillaume", "!action attaque Voyou")
    game.post("Guillaume", "[HRP]0 succès[/HRP]")
    game.post("MJ", "!modif Guillaume : +1")
    game.post("MJ", "!suite")
    assert game.exchanges[0]["totals"]["Guillaume"] <= 1
    assert [len(roll) - 1 for roll in game.rolls if roll[0] == "Guillaume"] == [2, 0, 1]


def test_no_two_exchanges_that_stand_share_a_number():
    game = Game(f"!combat rythme rapide\n{GUILLAUME}{MARC}{THUGS}")
    round_ = "!action Voyou : passe\n!action Marc : passe\n!action Guillaume : manœuvre Voyou 1"
    for text in (round_, round_, "!corrige 1 Marc : manœuvre Voyou 2", "!annule 2", "!suite", round_):
        game.post("MJ", text)
    numbers = [played.exchange for played in game.thread.ledger.steps.since("1-1", 0) if played.exchange]
    assert len(set(numbers)) == len(numbers) == 4


def test_an_abandoned_fight_stops_posting():
    game = duel(", rythme rapide, délai 1h")
    game.post("MJ", "!ordre Guillaume : passe\n!ordre Voyou : passe\n!action Voyou : passe")
    replies = [reply for _ in range(20) if (reply := game.wait(2))]
    assert len(replies) == 5
    assert "personne n’a écrit" in replies[-1]


def test_a_post_that_is_deleted_then_restored_counts_again():
    game = Game(f"!combat\n{GUILLAUME}{THUG}")
    game.post("Guillaume", PUNCH)
    game.delete(game.last)
    game.edit(game.last, PUNCH)
    assert game.state == (1, "Voyou")
