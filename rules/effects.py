"""Effects that last some rounds, with or without figures, and gauges that move outside an exchange."""

from dataclasses import replace

from rules.scene import Drift, Fighter, Figures, Scene
from rules.system import System
from rules.table import Check, Table, Term, nonzero


def give(
    scene: Scene,
    fighter: Fighter,
    name: str,
    rounds: int | None = None,
    figures: Figures | None = None,
    *,
    from_next_round: bool = False,
) -> None:
    """Replaces any effect of that name. With no number of rounds, it lasts until it is lifted."""
    lift(fighter, name)
    fighter.effects[name] = None if rounds is None else scene.round + from_next_round + rounds - 1
    if figures:
        fighter.figures[name] = replace(figures, is_pending=from_next_round)


def lift(fighter: Fighter, name: str) -> None:
    fighter.effects.pop(name, None)
    fighter.figures.pop(name, None)


def move_gauge(system: System, scene: Scene, fighter: Fighter, gauge: str, amount: int, table: Table) -> None:
    """A loss if `amount` is negative. No armour applies; falling and getting up follow the system's rules."""
    if gauge in fighter.gauges and amount < 0:
        system.lose(scene, fighter, gauge, -amount, table)
    elif gauge in fighter.gauges and amount > 0:
        system.regain(scene, fighter, gauge, amount, table)


def run_their_course(system: System, scene: Scene, fighter: Fighter, table: Table) -> None:
    """At the end of a round: each effect drains or restores what it does, then those whose time is up end."""
    for name, figures in fighter.active_figures().items():
        for drift in figures.drifts:
            if not fighter.out and drift.gauge in fighter.gauges:
                table.note("effect_restores" if drift.restores else "effect_drains", fighter.name, effect=name)
                amount = _amount(fighter, drift, table)
                move_gauge(system, scene, fighter, drift.gauge, amount if drift.restores else -amount, table)
    fighter.effects = {name: last for name, last in fighter.effects.items() if last is None or last > scene.round}
    fighter.figures = {
        name: replace(figures, is_pending=False) for name, figures in fighter.figures.items() if name in fighter.effects
    }


def _amount(fighter: Fighter, drift: Drift, table: Table) -> int:
    if drift.dice is None:
        return drift.amount
    terms = nonzero(Term(drift.dice.modifier + drift.amount, "gm"))
    return max(table.roll(Check(fighter.name, "effect", drift.dice.bare, terms, automatic=True)).total, 0)
