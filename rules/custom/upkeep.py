"""What happens between turns: effects and gauges run their course, and the fight may be decided."""

from collections import Counter

from rules.custom import fighters, pending
from rules.custom.definition import Definition
from rules.custom.evaluation import Evaluator, View, alone
from rules.custom.formula import Formula
from rules.scene import HEALTH, Fighter, Scene
from rules.table import Table


def end_round(definition: Definition, scene: Scene, table: Table) -> None:
    for fighter in scene.standing():
        pending.forget_up_to(fighter, scene.round)
        evaluator, view = Evaluator(definition, fighter, table=table, round_=scene.round), View(fighter, "effect")
        for name in fighters.running_effects(definition, fighter, scene.round):
            if changes := definition.effects[name].each_round:
                table.note("effect_acts", fighter.name, band=name)
            for gauge, amount in changes.items():
                fighter.adjust(gauge, evaluator.whole(amount, view))
        if HEALTH in fighter.gauges and fighter.left() == 0:
            continue
        for gauge, track in definition.gauges.items():
            if track.each_round:
                fighter.adjust(gauge, evaluator.whole(track.each_round, View(fighter, "change")))
    judge(definition, scene, table)
    if definition.ending.rounds and scene.round >= definition.ending.rounds:
        _count_points(definition, scene, table)


def judge(definition: Definition, scene: Scene, table: Table) -> None:
    """Puts out whoever has lost, and the enemies of whoever has won."""
    ending = definition.ending

    def holds(condition: Formula | None, fighter: Fighter) -> bool:
        views = [Evaluator(definition, fighter, enemy, round_=scene.round) for enemy in scene.enemies(fighter.name)]
        return bool(condition and views and all(one.holds(condition, View(fighter)) for one in views))

    beaten = [one for one in scene.standing() if (HEALTH in one.gauges and not one.left()) or holds(ending.defeat, one)]
    for fighter in beaten:
        fighter.out = True
    winners = [fighter for fighter in scene.standing() if holds(ending.victory, fighter)]
    _award(scene, {fighter.side for fighter in winners}, table)


def _count_points(definition: Definition, scene: Scene, table: Table) -> None:
    scores: Counter[str] = Counter()
    for fighter in scene.standing():
        score = definition.ending.score
        scores[fighter.side] += alone(definition, fighter, score, scene.round) if score else fighter.left()
    if len(scores) > 1:
        table.note("time_is_up", scene.standing()[0].name)
        _award(scene, {side for side, score in scores.items() if score == max(scores.values())}, table)


def _award(scene: Scene, sides: set[str], table: Table) -> None:
    """Several winning sides make a draw, in which nobody is left standing."""
    standing = scene.standing()
    if len(sides) > 1:
        table.note("draw", standing[0].name)
    for fighter in standing if sides else ():
        fighter.out = {fighter.side} != sides
        if not fighter.out:
            table.note("victory", fighter.name)
