"""A short fight in a forum's own system, played by the real bot, so that its author sees what the players will."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import cycle
from random import Random
from statistics import median

from adapters import bbcode
from adapters.forum import Account
from adapters.tree import Node
from forumbot.languages import Language, system_words
from forumbot.offline import simulation
from forumbot.offline.replay import BOT, Poll, Thread
from forumbot.systems import Systems, keywords
from forumbot.systems.file_system import FileSystem
from rules.custom.fighters import TECHNIQUES
from rules.errors import MissingTrait, RuleError
from rules.scene import FLEE, PASS, Intention, Scene

TURNS, RUNS, MAX_ROUNDS = 6, 100, 60

Posts = list[tuple[str, Node]]  # each with its author


def sample_fight(system: FileSystem, language: Language, runs: int = RUNS) -> tuple[Posts, str]:
    """The first turns, in which the file's actions are tried one after another; then how whole fights go."""
    said, words = keywords.catalogue(language)["sample"], system_words(language, system)
    gm, *players = (Account(name, number) for number, name in enumerate(said["cast"], 1))
    thread = Thread([gm], language=language, systems=Systems([system]))
    posts: Posts = []

    def post(author: Account, text: str) -> Poll:
        poll = thread.poll([thread.write(author, text)])
        posts.extend([(author.name, bbcode.parse(text)), *((BOT.name, reply) for reply in poll.replies)])
        return poll

    sheets = (words.help.sheets[0].replace(players[0].name, player.name, 1) for player in players)
    pace = said["alternate"] if system.default_pace == "strict" else ""  # the five steps would take thirty posts
    fight = post(gm, "\n".join([said["opening"].format(title=words.title) + pace, *sheets])).fight
    roster = replace(fight.scene.copy(), intentions={})
    actions = cycle(key for key in system.definition.own_moves() if key != FLEE)
    for _ in range(TURNS):
        player = next((one for one in players if one.name in fight.awaited), None)
        if player is None:
            break
        action = _affordable(system, fight.scene, player.name, actions)
        fight = post(player, said["action"].format(action=words.actions[action].words[0])).fight
    return posts, _summary(system, roster, language, runs)


def _affordable(system: FileSystem, scene: Scene, name: str, actions: Iterator[str]) -> str:
    for _, action in zip(system.definition.moves, actions, strict=False):
        with suppress(RuleError, MissingTrait):
            system.check_intention(scene, scene.fighters[name], Intention(action))
            return action
    return PASS


def _summary(system: FileSystem, roster: Scene, language: Language, runs: int) -> str:
    said, dice = keywords.catalogue(language)["sample"], Random(0)
    if len(roster.fighters) < 2:
        return ""
    for fighter in roster.fighters.values():
        fighter.features[TECHNIQUES] = (
            *(move.name for move in system.definition.moves.values()),
            *system.definition.options,
        )
    total = simulation.tally(simulation.play_out(system, roster, dice, MAX_ROUNDS) for _ in range(runs))
    if not total.rounds:
        return str(said["endless"].format(runs=runs, limit=MAX_ROUNDS))
    one, other = (total.wins[fighter.side] for fighter in roster.fighters.values())
    figures = {"one": one, "other": other, "rest": runs - one - other, "rounds": round(median(total.rounds))}
    return str(said["summary"].format(runs=runs, **figures))
