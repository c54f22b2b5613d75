"""Protecting, fleeing and surrendering, for every system.

A system never sees these. It is shown a scene where the protector defends, the attacker aims at the protector, and
whoever flees tries a manoeuvre; its own rules then give the order, the dice and the odds.
"""

from dataclasses import replace

from rules.errors import RuleError
from rules.scene import (
    DEFEND,
    FLED,
    FLEE,
    HEAL,
    MANOEUVRE,
    PASS,
    PROTECT,
    SURRENDERED,
    YIELD,
    Fighter,
    Intention,
    Pairing,
    Scene,
)
from rules.system import Outcome, System
from rules.table import Table

# Arguments of the intentions that a system is shown.
ESCAPING = "escaping"  # this manoeuvre is a flight, and has no other effect
DIVERTED_FROM = "diverted_from"  # the fighter whom this attack was meant for

UNOPPOSED = "unopposed"  # an argument of a flight that nobody tries to stop

# In a fighter's memory, until the round ends.
_SHIELDS_FROM, _FLEES_FROM = "shields_from", "flees_from"


def plan(system: System, scene: Scene) -> list[Pairing]:
    """Surrenders come first; those whom nobody holds back leave last, once any shot at them is fired."""
    yielding = [fighter for fighter in scene.standing() if leaves_at_once(scene, fighter.name)]
    if yielding:
        scene = scene.copy()
        for fighter in yielding:
            scene.fighters[fighter.name].out = True
    shown = as_shown(system, scene)
    free = [fighter for fighter in _fleeing(system, scene) if shown.intention(fighter.name).action == PASS]
    return [
        *(Pairing((fighter.name,), scene.intention(fighter.name).action) for fighter in yielding),
        *system.plan(shown),
        *(Pairing((fighter.name,), FLEE) for fighter in free),
    ]


def resolve(system: System, scene: Scene, pairing: Pairing, table: Table) -> Outcome | None:
    actor = scene.fighters[pairing.fighters[0]]
    if leaves_at_once(scene, actor.name) or (pairing.kind == FLEE and FLEE not in system.own_actions):
        actor.depart(SURRENDERED if pairing.kind == YIELD else FLED)
        return None
    declared, shown = scene.intentions, as_shown(system, scene)
    runners = [fighter for fighter in _fleeing(system, scene) if _decides_flight(system, shown, pairing, fighter)]
    free = [fighter for fighter in runners if not system.is_pinned(scene, fighter)]
    _step_in(scene, shown, pairing, table)
    scene.intentions = shown.intentions
    outcome = system.resolve(scene, pairing, table)
    scene.intentions = declared
    for fighter in runners:
        fighter.memory[_FLEES_FROM] = next((name for name in pairing.fighters if name != fighter.name), "")
        if outcome and outcome.winner == fighter.name and fighter in free and not fighter.out:
            fighter.depart(FLED)
            table.note("gets_away", fighter.name)
            outcome = replace(outcome, foiled=False)
        elif not fighter.out:
            table.note("held_back", fighter.name)
    return outcome


def leaves_at_once(scene: Scene, name: str) -> bool:
    intention = scene.intention(name)
    return intention.action == YIELD or (intention.action == FLEE and UNOPPOSED in intention.arguments)


def forget_round(fighter: Fighter) -> None:
    for key in (_SHIELDS_FROM, _FLEES_FROM):
        fighter.memory.pop(key, None)


def check_intention(scene: Scene, fighter: Fighter, intention: Intention) -> None:
    target = scene.fighters.get(intention.target or "")
    if intention.action == PROTECT and target and target.name == fighter.name:
        raise RuleError("protects_self", fighter=fighter.name)
    if target and (
        (intention.action == PROTECT and target.out) or (intention.action == HEAL and target.departure == FLED)
    ):
        raise RuleError("target_has_left", fighter=target.name)


def as_shown(system: System, scene: Scene) -> Scene:
    """The scene with the intentions that the system is to play. It shares its fighters with the one given."""
    protectors = [fighter for fighter in scene.fighters.values() if scene.intention(fighter.name).action == PROTECT]
    protectors = [] if PROTECT in system.own_actions else protectors
    runners = _fleeing(system, scene)
    if not protectors and not runners:
        return scene
    shown = replace(scene, intentions=dict(scene.intentions))
    for fighter in (*protectors, *runners):
        stance = DEFEND if fighter in protectors else PASS
        shown.intentions[fighter.name] = replace(scene.intention(fighter.name), action=stance, targets=())
    for protector in protectors:
        _divert(system, shown, protector, scene.intention(protector.name).target or "")
    for runner in runners:
        pursuer = runner.memory.get(_FLEES_FROM, _pursuer(system, shown, runner.name))
        if pursuer is not None or system.is_pinned(scene, runner):
            meant = scene.intention(runner.name)
            targets = (str(pursuer),) if pursuer else ()
            arguments = meant.arguments | {ESCAPING: True}
            shown.intentions[runner.name] = replace(meant, action=MANOEUVRE, targets=targets, arguments=arguments)
    return shown


def _declaring(scene: Scene, action: str) -> list[Fighter]:
    return [fighter for fighter in scene.standing() if scene.intention(fighter.name).action == action]


def _fleeing(system: System, scene: Scene) -> list[Fighter]:
    return [] if FLEE in system.own_actions else _declaring(scene, FLEE)


def _divert(system: System, shown: Scene, protector: Fighter, ward: str) -> None:
    """Once they have met, the attacker has spent his turn on the protector, even if she fell."""
    name = protector.memory.get(_SHIELDS_FROM)
    if name is None and not protector.out:
        # Turn by turn, a blow that fell before she stepped forward is not the one that she takes.
        name = _first_attacker(system, shown, ward, protector.name, is_to_come=shown.takes_turns)
    if name and (assault := system.melee_of(shown, shown.fighters[str(name)])):
        targets = tuple(dict.fromkeys(protector.name if target == ward else target for target in assault.targets))
        arguments = assault.arguments | {DIVERTED_FROM: ward}
        shown.intentions[str(name)] = replace(assault, targets=targets, arguments=arguments)


def _first_attacker(
    system: System, shown: Scene, name: str, other_than: str = "", *, is_to_come: bool = False
) -> str | None:
    """Among the exchanges already played too, so that the answer holds for the whole round."""
    for pairing in (*(() if is_to_come else shown.played), *system.plan(shown)):
        for other in (shown.fighters[one] for one in pairing.fighters if name in pairing.fighters):
            assault = None if other.out or other.name in (name, other_than) else system.melee_of(shown, other)
            if assault and name in assault.targets:
                return other.name
    return None


def _pursuer(system: System, shown: Scene, name: str) -> str | None:
    """Turn by turn, an enemy who has yet to play is still on whoever he last attacked."""
    earlier = replace(shown, intentions=shown.previous)
    pressing = (
        enemy.name
        for enemy in shown.enemies(name)
        if shown.takes_turns and enemy.name not in shown.intentions
        if (assault := system.melee_of(earlier, enemy)) and name in assault.targets
    )
    return _first_attacker(system, shown, name) or next(pressing, None)


def _step_in(scene: Scene, shown: Scene, pairing: Pairing, table: Table) -> None:
    for name in pairing.fighters:
        assault = shown.intention(name)
        for protector in _declaring(scene, PROTECT) if DIVERTED_FROM in assault.arguments else ():
            is_met = protector.name in assault.targets and protector.name in pairing.fighters
            if is_met and _SHIELDS_FROM not in protector.memory:
                protector.memory[_SHIELDS_FROM] = name
                table.note("steps_in", protector.name, other=str(assault.arguments[DIVERTED_FROM]))


def _decides_flight(system: System, shown: Scene, pairing: Pairing, runner: Fighter) -> bool:
    """The runner's own manoeuvre; where one exchange serves both fighters, the one against the pursuer."""
    if _FLEES_FROM in runner.memory or runner.name not in pairing.fighters:
        return False
    if pairing.fighters[0] == runner.name:
        return True
    has_own_step = any(step.fighters[0] == runner.name for step in system.plan(shown))
    return shown.intention(runner.name).target in pairing.fighters and not has_own_step
