import pytest

from forumbot.clerk.replying import ANSWERS_PER_HOUR
from forumbot.messages import sums
from forumbot.procedure.intake import posts
from forumbot.procedure.resolving import rounds
from tests.thread import GUILLAUME, PUNCH, THUG, Game, duel


def test_nobody_can_make_the_bot_flood_a_forum():
    game = duel()
    replies = [game.post("Guillaume", text) for text in ["!état", "!jet 1d6", "!fin", "!ordre passe"] * 20]
    assert sum(map(bool, replies)) == ANSWERS_PER_HOUR
    assert "il se tait" in replies[ANSWERS_PER_HOUR - 1]
    assert game.post("MJ", "!état")
    game.post("Guillaume", f"{PUNCH}\n!jet")
    assert len(game.exchanges) == 1
    game.wait(1)
    assert game.post("Guillaume", "!état")


def test_a_fight_holds_a_hundred_and_refuses_a_thousand():
    game = Game(f"!combat rythme rapide\n{GUILLAUME}{THUG.replace('Voyou', 'Voyou x99')}")
    game.post("MJ", "!action Voyou : passe\n!action Guillaume : attaque Voyou 99")
    assert len(game.exchanges) == 1
    assert "au plus 200" in game.post("MJ", "!pnj Voyou x99\n!pnj Voyou x99")
    assert len(game.fight.scene.fighters) == 199


def test_a_post_past_the_length_limit_is_refused_whole():
    game = duel()
    assert "n’a pas été lu" in game.post("Guillaume", PUNCH + " bla" * posts.MAX_POST_LENGTH)
    assert game.state == (1, "Guillaume")


def test_a_players_commands_have_a_length_in_all_and_a_gms_have_none():
    game, rolls = duel(), f"!jet 1d6, {'a' * 290}\n" * 20
    assert "dépassent 5000 caractères" in game.post("Guillaume", rolls)
    assert game.rolls == []
    game.post("MJ", rolls)
    assert len(game.rolls) == 20


def test_a_post_gets_a_bounded_number_of_rolls_and_refusals():
    game = Game()
    reply = game.post("MJ", "!jet 1d6\n" * 100 + "".join(f"!jet 1d6+x{n}\n" for n in range(100)))
    assert len(game.rolls) == 20
    assert reply.count("sans effet") == 10
    assert "30 commandes" in game.post("Badaud", "!jet 1d6\n" * 31)


def test_a_fault_of_the_bots_own_undoes_that_post_alone(monkeypatch, swallowed_faults):
    game = duel()
    with monkeypatch.context() as patch:
        patch.setattr(rounds, "_await", lambda *_: 1 / 0)
        assert "rien n’a changé" in game.post("Guillaume", f"{PUNCH}\n!jet")
    assert isinstance(swallowed_faults.pop(), ZeroDivisionError)
    assert (game.state, game.rolls, game.fight.steps) == ((1, "Guillaume"), [], 0)
    game.post("Guillaume", f"{PUNCH}\n!jet")
    assert len(game.exchanges) == 1


def test_a_reply_that_cannot_be_worded_does_not_stop_the_topic(monkeypatch, swallowed_faults):
    game = duel()
    monkeypatch.setattr(sums, "rolled", lambda *_: 1 / 0)
    assert "➜" in game.post("Guillaume", f"{PUNCH}\n!jet")
    assert isinstance(swallowed_faults.pop(), ZeroDivisionError)
    assert len(game.exchanges) == 1


def test_the_stored_fight_does_not_grow_with_its_history():
    game = Game(f"!combat rythme rapide\n{GUILLAUME}{THUG}")
    sizes = []
    for _ in range(60):
        game.post("MJ", "!action Voyou : manœuvre Guillaume\n!action Guillaume : manœuvre Voyou")
        sizes.append(len(repr(game.fight)))
    assert max(sizes[30:]) < max(sizes[:30]) + 100


@pytest.mark.parametrize(("depth", "rolls"), [(2, 1), (10, 1), (20, 0), (500, 0)])
def test_a_nested_formula_is_no_aside_and_has_its_limit(depth, rolls):
    game = duel()
    game.post("Guillaume", PUNCH)
    reply = game.post("Guillaume", f"!jet {'(' * depth}1d6+2{')' * depth}")
    assert (len(game.rolls), "sans effet" in reply, game.exchanges) == (rolls, not rolls, [])
