"""Plays a system file in a thread, as two members would."""

from pathlib import Path

from forumbot.systems import BUILT_IN, Systems
from forumbot.systems.loading import read_system
from tests.thread import Game

A, B = "Marc", "Éloïse"
HEALTHY = 'nom = "Essai"\n[jauges]\nPV = 100\n'


def fight(text, a="", b="", dice=((), ()), more="", options="", **settings):
    system = read_system(text)
    opening = f"!combat {system.definition.title}{options}\n!pj {A} : {a}\n!pj {B} : {b}\n{more}"
    game = Game(dice={A: dice[0], B: dice[1]}, systems=Systems([*BUILT_IN, system]), **settings)
    reply = game.post("MJ", opening)
    assert game.read == ["command"] * opening.count("!"), reply
    return game


def invented(name, *arguments, **settings):
    return fight((Path(__file__).parent / f"invented/{name}.toml").read_text("utf-8"), *arguments, **settings)


def play(game, *actions):
    """Each action is posted by whoever is awaited. Gives the last reply."""
    for action in actions:
        reply = game.post(game.fight.awaited[0], f"!action {action}")
    return reply


def gauges(game, name):
    return [gauge.left for gauge in game[name].gauges.values()]
