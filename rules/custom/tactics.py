"""How a fighter that nobody plays uses the techniques on its sheet. It draws no die, so anyone can foresee it."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from rules.custom import fighters, pending
from rules.custom.definition import Definition, Move
from rules.custom.formula import number
from rules.scene import ATTACK, FLEE, HEALTH, PASS, Fighter, Intention, Scene


def choose(
    definition: Definition,
    scene: Scene,
    fighter: Fighter,
    target: str,
    usual: Intention,
    is_allowed: Callable[[Intention], bool],
) -> Intention:
    """It restores itself when it is low; else its useful techniques and its `usual` attack each have their round."""
    listed = [
        (move, Intention(key, (target,) if move.aim == "enemy" else ()))
        for key, move in definition.own_moves().items()
        if key not in (ATTACK, FLEE) and fighters.has_learnt(fighter, move.name)
    ]
    able = [(move, intention) for move, intention in listed if is_allowed(intention)]
    choices = [intention for move, intention in able if _restores(move, fighter)]
    if not choices:
        choices = [
            intention for move, intention in able if _is_useful(definition, move, fighter, scene.fighters[target])
        ]
        choices += [usual] if usual.action != PASS or not choices else []
    chosen = choices[(scene.round - 1) % len(choices)]
    is_hostile = chosen.action in definition.moves and definition.moves[chosen.action].is_hostile
    for name, option in definition.options.items():
        if fighters.has_learnt(fighter, name) and (pending.awaiting(fighter) if option.is_answer else is_hostile):
            chosen = _with_option(chosen, name, option.most, is_allowed)
    return chosen


def _with_option(intention: Intention, name: str, most: int, is_allowed: Callable[[Intention], bool]) -> Intention:
    """As many times over as can be paid for."""

    def taking(times: int) -> Intention:
        return replace(intention, arguments=intention.arguments | {name: times if most > 1 else True})

    times = bisect_left(range(1, most + 1), True, key=lambda times: not is_allowed(taking(times)))
    return taking(times) if times else intention


def _restores(move: Move, fighter: Fighter) -> bool:
    """A gauge that is down to a third, or an effect to be rid of."""
    if move.is_hostile:
        return False
    gauges = [HEALTH for one in move.outcomes if one.healing]
    gauges += [change.gauge for one in move.outcomes for change in one.changes if change.is_gain]
    is_low = any(3 * fighter.left(key) <= fighter.gauges[key].maximum for key in gauges if key in fighter.gauges)
    return is_low or any(name in fighter.effects for one in move.outcomes for name in one.lifts)


def _is_useful(definition: Definition, move: Move, fighter: Fighter, target: Fighter) -> bool:
    """It strikes, or gives an effect that can still be added."""
    if move.is_hostile and any(
        one.damage not in (None, number(0)) or one.changes or one.flags for one in move.outcomes
    ):
        return True
    return any(
        fighters.charges(target if move.is_hostile and not giving.on_self else fighter, giving.effect)
        < definition.effects[giving.effect].most
        for one in move.outcomes
        for giving in one.effects
    )
