"""What happens between turns: effects and gauges run their course, and the fight may be decided."""

from collections import Counter

from rules.custom import fighters, pending
from rules.custom.definition import Definition
from rules.custom.evaluation import Evaluator, View, alone
from rules.custom.formula import Formula
from rules.scene import DREW, LOST, Fighter, Scene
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
        if fighters.is_down(fighter):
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

    for fighter in [one for one in scene.standing() if fighters.is_down(one) or holds(ending.defeat, one)]:
        if fighters.is_down(fighter):
            fighter.out = True
        else:
            lose(fighter, table)
    winners = [fighter for fighter in scene.standing() if holds(ending.victory, fighter)]
    _award(scene, {fighter.side for fighter in winners}, table)


def lose(fighter: Fighter, table: Table) -> None:
    """Beaten by a rule rather than by wounds."""
    fighter.depart(LOST)
    table.note("loses", fighter.name)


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
        if {fighter.side} == sides:
            table.note("victory", fighter.name)
        else:
            fighter.depart(DREW if fighter.side in sides else LOST)
