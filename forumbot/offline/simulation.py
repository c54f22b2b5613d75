"""Plays a roster to its end many times, by the same rules as a thread, so that a GM can balance a fight."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random

from rules import play
from rules.dice import roll
from rules.errors import RuleError
from rules.scene import Fighter, Intention, Scene
from rules.system import System
from rules.table import Check, Rolled, Table


@dataclass(frozen=True, slots=True)
class Ending:
    rounds: int
    sides: frozenset[str]  # those left standing: one if it won, several if the round cap came first
    standing: tuple[str, ...]


@dataclass(slots=True)
class Tally:
    runs: int = 0
    wins: Counter[str] = field(default_factory=Counter)  # by side
    draws: int = 0  # nobody left standing
    unfinished: int = 0
    rounds: list[int] = field(default_factory=list)  # of the fights that ended
    standing: Counter[str] = field(default_factory=Counter)  # by fighter


def tally(endings: Iterable[Ending]) -> Tally:
    total = Tally()
    for ending in endings:
        total.runs += 1
        total.standing.update(ending.standing)
        if len(ending.sides) > 1:
            total.unfinished += 1
            continue
        total.wins.update(ending.sides)
        total.draws += not ending.sides
        total.rounds.append(ending.rounds)
    return total


def play_out(system: System, roster: Scene, dice: Random, max_rounds: int) -> Ending:
    """The roster's intentions are followed in every round where the rules allow. Choices take their default."""

    def supply(checks: Sequence[Check]) -> list[Rolled]:
        return [Rolled(check, roll(check.formula, lambda sides: dice.randint(1, sides))) for check in checks]

    scene, rounds = replace(roster.copy(), intentions={}), 0
    while _is_contested(scene) and rounds < max_rounds:
        rounds += 1
        for name in system.declarers(scene):
            scene.intentions[name] = _intention(system, scene, scene.fighters[name], roster.intentions.get(name))
        scene = _play_round(system, scene, Table(supply))
    return Ending(rounds, frozenset(play.sides_standing(scene)), tuple(one.name for one in scene.standing()))


def _is_contested(scene: Scene) -> bool:
    return len(play.sides_standing(scene)) > 1


def _play_round(system: System, scene: Scene, table: Table) -> Scene:
    scene = play.begin_round(system, scene, table)
    while _is_contested(scene) and (plan := play.plan(system, scene)):
        try:
            scene, _ = play.play(system, scene, plan[0], table)
        except RuleError:  # as in a thread, a step that the rules refuse is lost
            scene.played += (plan[0],)
    return play.end_round(system, scene, table) if _is_contested(scene) else scene


def _intention(system: System, scene: Scene, fighter: Fighter, order: Intention | None) -> Intention:
    target = _target(scene, fighter)
    if order is None:
        return system.improvise(scene, fighter, None, target)
    if system.action(order.action).target == "opponent":
        standing = tuple(name for name in order.targets if not scene.fighters[name].out)
        order = replace(order, targets=standing or (target,))
    with suppress(RuleError):
        play.check_intention(system, scene, fighter, order)
        return order
    return system.carry_on(scene, fighter, order, target)


def _target(scene: Scene, fighter: Fighter) -> str:
    """The current opponent; else an enemy who is coming for this fighter; else the one with the fewest assailants."""
    enemies = [enemy.name for enemy in scene.enemies(fighter.name)]
    if fighter.opponent in enemies:
        return fighter.opponent
    assailants = Counter(intention.target for intention in scene.intentions.values())
    return min(enemies, key=lambda name: (scene.intention(name).target != fighter.name, assailants[name]))
