"""Runs a system's steps with the bookkeeping that all share. Each gives a new scene and leaves the old alone."""

from collections.abc import Mapping
from dataclasses import replace

from rules import common, effects
from rules.scene import Fighter, Gauge, Intention, Pairing, Scene
from rules.system import Outcome, System, Trial
from rules.table import Check, Table, Term, nonzero, total


def check_intention(system: System, scene: Scene, fighter: Fighter, intention: Intention) -> None:
    """Raises `RuleError` for what this fighter cannot declare."""
    system.check_intention(scene, fighter, intention)
    common.check_intention(scene, fighter, intention)


def plan(system: System, scene: Scene) -> list[Pairing]:
    """What is left of the round, in order."""
    return common.plan(system, scene)


def begin_round(system: System, scene: Scene, table: Table) -> Scene:
    scene = scene.copy()
    for fighter in scene.standing():
        fit_gauges(system, fighter)
    system.begin_round(scene, table)
    return scene


def play(system: System, scene: Scene, pairing: Pairing, table: Table) -> tuple[Scene, Outcome | None]:
    scene = scene.copy()
    fighters = [scene.fighters[name] for name in pairing.fighters]
    carried = {fighter.name: fighter.weapons for fighter in fighters}
    for fighter in fighters:
        fighter.take_in_hand(scene.intention(fighter.name).weapon)
    outcome = common.resolve(system, scene, pairing, table)
    for fighter in fighters:
        # A bow taken up for a shot must not stand in for the sword in the next round's attack.
        if scene.intention(fighter.name).action in system.shots:
            fighter.weapons = tuple(weapon for weapon in carried[fighter.name] if weapon in fighter.weapons)
    scene.played += (pairing,)
    if outcome is None:
        return scene, None
    for fighter in fighters:
        fighter.modifiers = ()
        _remember_opponent(scene, fighter, pairing)
    return scene, replace(outcome, damage={name: lost for name, lost in outcome.damage.items() if lost})


def end_round(system: System, scene: Scene, table: Table) -> Scene:
    scene = scene.copy()
    system.end_round(scene, table)
    for fighter in scene.fighters.values():
        fighter.has_surprise = False
        common.forget_round(fighter)
        effects.run_their_course(system, scene, fighter, table)
    previous = scene.intentions if scene.takes_turns else {}
    return replace(scene, round=scene.round + 1, intentions={}, played=(), previous=previous)


def move_gauge(system: System, scene: Scene, name: str, gauge: str, amount: int, table: Table) -> Scene:
    scene = scene.copy()
    effects.move_gauge(system, scene, scene.fighters[name], gauge, amount, table)
    return scene


def check_for(system: System, scene: Scene, fighter: Fighter, trial: Trial) -> Check:
    """A test outside an exchange. Effects count in it; a `!modif` is kept for the next exchange."""
    parts = nonzero(
        Term(trial.bonus, "gm"),
        *(Term(one.value, "gm", one.reason) for one in fighter.lasting_modifiers() if not one.unit),
    )
    check = system.check_for(scene, fighter, replace(trial, bonus=total(parts)))

    def by_name(terms: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(part for term in terms for part in (parts if term == Term(total(parts), "gm") else [term]))

    return replace(check, terms=by_name(check.terms), basis=by_name(check.basis))


def fit_gauges(system: System, fighter: Fighter) -> None:
    """Follows a change of sheet: maximums move, and what was lost stays lost."""
    for key, maximum in system.gauge_maximums(fighter).items():
        old = fighter.gauges.get(key)
        if old is None:
            fighter.gauges[key] = Gauge(system.starting_level(fighter, key, maximum), maximum)
        elif old.maximum != maximum:
            fighter.gauges[key] = Gauge(max(maximum - (old.maximum - old.left), min(old.left, 1)), maximum)


def assign_sides(fighters: Mapping[str, Fighter], camps: Mapping[str, str]) -> None:
    """Player characters form one side and NPCs the other; with no NPC each is alone; a camp overrides both."""
    has_npc = any(not fighter.is_player for fighter in fighters.values())
    for name, fighter in fighters.items():
        natural = "npcs" if not fighter.is_player else "players" if has_npc else f"alone:{name}"
        fighter.side = camps.get(name, natural)


def sides_standing(scene: Scene) -> set[str]:
    return {fighter.side for fighter in scene.standing()}


def _remember_opponent(scene: Scene, fighter: Fighter, pairing: Pairing) -> None:
    """Being set upon by a second enemy does not turn a fighter away from their own target."""
    others = [name for name in pairing.fighters if name != fighter.name]
    target = scene.intention(fighter.name).target
    if target in others:
        fighter.opponent = target
    elif others and (fighter.opponent is None or scene.fighters[fighter.opponent].out):
        fighter.opponent = others[0]
