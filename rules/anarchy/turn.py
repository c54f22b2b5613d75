"""A fighter's turn: a move and an action, or two moves."""

from rules.anarchy.attack import attack, merge
from rules.anarchy.care import CARES, give_care
from rules.anarchy.initiative import shakes_up
from rules.anarchy.movement import (
    CLOSER,
    FREE,
    MOVE,
    MOVES_AFTER,
    MOVES_BEFORE,
    move,
    range_to,
    reaches,
    record_contact,
    record_distance,
    stride,
)
from rules.anarchy.sheet import EXTRA_ATTACKS, spend_anarchy
from rules.anarchy.weapons import BURST, RELOAD, is_burst, is_ranged, must_reload, reload, weapon_for
from rules.scene import ATTACK, MANOEUVRE, PASS, SHOOT, Fighter, Intention, Pairing, Scene, as_number
from rules.system import Outcome
from rules.table import Table

OFFENSIVE = (ATTACK, SHOOT, BURST, MANOEUVRE)

_MOVES_LEFT, _ENDED_IN_ROUND = "moves_left", "turn_ended"


def attacks_allowed(fighter: Fighter, intention: Intention) -> int:
    return 1 if intention.action == MANOEUVRE else 1 + max(fighter.skill(EXTRA_ATTACKS), 0)


def pays_for_second_move(intention: Intention) -> bool:
    return bool(intention.arguments.get("double_move")) and intention.action not in (MOVE, PASS)


def steps_left(scene: Scene, fighter: Fighter) -> list[Pairing]:
    intention = scene.intention(fighter.name)
    done = sum(pairing.fighters[0] == fighter.name for pairing in scene.played)
    if intention.action not in (*OFFENSIVE, *CARES, MOVE, RELOAD) or fighter.memory.get(_ENDED_IN_ROUND) == scene.round:
        return []
    if intention.action not in OFFENSIVE:
        return [] if done else [_lone_step(fighter, intention)]
    targets = tuple(name for name in intention.targets if not scene.fighters[name].out)
    if not targets:
        return []
    repeats = range(done, _attacks(fighter, intention) if scene.options["exchange_per_attack"] else 1)
    if is_burst(intention) or not scene.options["exchange_per_attack"]:
        kind = BURST if is_burst(intention) else _kind(scene, fighter, intention)
        return [Pairing((fighter.name, *targets), kind, repeat) for repeat in repeats]
    kind = _kind(scene, fighter, intention)
    return [Pairing((fighter.name, _nth_target(scene, intention.targets, repeat)), kind, repeat) for repeat in repeats]


def take_step(scene: Scene, pairing: Pairing, table: Table) -> Outcome | None:
    fighter, *others = (scene.fighters[name] for name in pairing.fighters)
    intention = scene.intention(fighter.name)
    other = others[0] if others else None
    if not pairing.repeat:
        _open_turn(scene, fighter, table)
    way = str(intention.arguments.get("movement", ""))
    if intention.action == MOVE:
        move(scene, fighter, other, way or (CLOSER if other else FREE), 2, table)
        return None
    if way in MOVES_BEFORE:
        _use_moves(scene, fighter, other, way, table)
    outcome = _act(scene, fighter, others, table)
    is_last = outcome is None or not [step for step in steps_left(scene, fighter) if step.repeat > pairing.repeat]
    if is_last and (way in MOVES_AFTER or pays_for_second_move(intention)):
        _use_moves(scene, fighter, other, way or FREE, table)
    return outcome


def _open_turn(scene: Scene, fighter: Fighter, table: Table) -> None:
    intention = scene.intention(fighter.name)
    record_distance(scene, fighter, intention)
    if shakes_up(intention):
        table.note("shake_up", fighter.name)
        spend_anarchy(fighter, 1, table)
    fighter.memory[_MOVES_LEFT] = 1
    if pays_for_second_move(intention):
        table.note("double_move", fighter.name)
        spend_anarchy(fighter, 1, table)
        fighter.memory[_MOVES_LEFT] = 2


def _use_moves(scene: Scene, fighter: Fighter, other: Fighter | None, way: str, table: Table) -> None:
    if moves := as_number(fighter.memory.pop(_MOVES_LEFT, None)):
        move(scene, fighter, other, way, moves, table)


def _act(scene: Scene, fighter: Fighter, targets: list[Fighter], table: Table) -> Outcome | None:
    intention = scene.intention(fighter.name)
    if intention.action in CARES:
        give_care(scene, fighter, table)
        return None
    weapon = weapon_for(scene, fighter, intention)
    if intention.action == RELOAD or must_reload(fighter, weapon):
        reload(fighter)
        table.note("reloads" if intention.action == RELOAD else "must_reload", fighter.name)
        fighter.memory[_ENDED_IN_ROUND] = scene.round
        return None
    fighter.take_in_hand(weapon.name)
    outcomes = []
    for repeat in range(1 if scene.options["exchange_per_attack"] else _attacks(fighter, intention)):
        standing = [target for target in targets if not target.out]
        if not standing or fighter.memory.get(_ENDED_IN_ROUND) == scene.round:
            break
        aimed = standing if is_burst(intention) else [standing[repeat % len(standing)]]
        if reached := _get_in_range(scene, fighter, aimed, table):
            outcomes.append(attack(scene, fighter, reached, weapon, table))
        if not reached or must_reload(fighter, weapon):
            fighter.memory[_ENDED_IN_ROUND] = scene.round
    return merge(fighter, outcomes) if outcomes else None


def _get_in_range(scene: Scene, fighter: Fighter, targets: list[Fighter], table: Table) -> list[Fighter]:
    """Closes in if need be, and gives the targets that the weapon then reaches."""
    intention = scene.intention(fighter.name)
    weapon = weapon_for(scene, fighter, intention)

    def reached(closing: int = 0) -> list[Fighter]:
        return [target for target in targets if reaches(weapon, range_to(scene, fighter, target, weapon, closing))]

    if not reached():
        moves = as_number(fighter.memory.get(_MOVES_LEFT))
        if not reached(moves * stride(fighter)):
            table.note("out_of_range", fighter.name, other=targets[0].name)
            has_acted = any(pairing.fighters[0] == fighter.name for pairing in scene.played)
            if not has_acted and not pays_for_second_move(intention):
                fighter.memory[_MOVES_LEFT] = moves + 1  # in place of the action
            _use_moves(scene, fighter, targets[0], CLOSER, table)
            return []
        _use_moves(scene, fighter, targets[0], CLOSER, table)
    if not is_ranged(weapon):
        record_contact(scene, fighter, targets[0])
    return reached()


def _attacks(fighter: Fighter, intention: Intention) -> int:
    allowed = attacks_allowed(fighter, intention)
    return min(intention.number("attacks") or allowed, allowed)


def _nth_target(scene: Scene, targets: tuple[str, ...], repeat: int) -> str:
    """Extra attacks go round the targets named, skipping those who are out."""
    start = repeat % len(targets)
    return next(name for name in targets[start:] + targets[:start] if not scene.fighters[name].out)


def _kind(scene: Scene, fighter: Fighter, intention: Intention) -> str:
    if intention.action == MANOEUVRE:
        return MANOEUVRE
    return SHOOT if is_ranged(weapon_for(scene, fighter, intention)) else ATTACK


def _lone_step(fighter: Fighter, intention: Intention) -> Pairing:
    if intention.target in (None, fighter.name):
        return Pairing((fighter.name,), f"{intention.action}_alone")
    return Pairing((fighter.name, *intention.targets[:1]), intention.action)
