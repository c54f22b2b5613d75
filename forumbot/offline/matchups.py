"""The exact odds of each exchange that a scene could open with."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.odds import Odds, exchange_odds, preview
from rules.scene import Fighter, Intention, Scene
from rules.system import System

MAX_PLAYS = 200_000  # far more than in a thread: here only the person who asked waits


@dataclass(frozen=True, slots=True)
class Matchup:
    fighter: str
    action: str
    opponent: str
    odds: Odds


def matchups(system: System, scene: Scene) -> Iterator[Matchup]:
    for fighter in _distinct(scene, [scene.fighters[name] for name in system.declarers(scene)]):
        for intention in _intentions(system, scene, fighter):
            found = preview(system, scene, fighter.name, intention)
            others = [name for name in found[1].fighters if name != fighter.name] if found else []
            if found and others:
                odds = exchange_odds(system, *found, fighter.name, MAX_PLAYS)
                yield Matchup(fighter.name, intention.action, ", ".join(others), odds)


def _intentions(system: System, scene: Scene, fighter: Fighter) -> list[Intention]:
    declared = scene.intentions.get(fighter.name)
    if declared and (declared.targets or system.action(declared.action).target != "opponent"):
        return [declared]
    enemies = [enemy.name for enemy in _distinct(scene, scene.enemies(fighter.name))]
    if declared:
        return [replace(declared, targets=(enemy,)) for enemy in enemies]
    return [system.carry_on(scene, fighter, None, enemy) for enemy in enemies]


def _distinct(scene: Scene, fighters: list[Fighter]) -> list[Fighter]:
    """One member stands for those of a group that nothing tells apart."""
    intentions = scene.intentions
    by_likeness: dict[str, Fighter] = {}
    for one in fighters:
        assailants = [name for name, intention in intentions.items() if one.name in intention.targets]
        likeness = replace(one, name=one.group or one.name), intentions.get(one.name), assailants
        by_likeness.setdefault(repr(likeness), one)
    return list(by_likeness.values())
