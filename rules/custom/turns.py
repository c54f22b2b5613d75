"""Who acts when, and with what."""

from collections.abc import Iterator
from dataclasses import replace

from rules.common import ESCAPING
from rules.custom import fighters, pending
from rules.custom.definition import Definition, Move
from rules.custom.evaluation import Evaluator, View
from rules.scene import DEFEND, Fighter, Intention, Pairing, Scene, as_number
from rules.table import Table

INITIATIVE = "initiative"
FIRST_ANSWER = 100  # from here on, a step's `repeat` counts the blows that its fighter receives, not their own actions
_ROLLED_IN, _COUNTERED_IN = "initiative_round", "countered_in"


def roll_initiative(definition: Definition, scene: Scene, table: Table) -> None:
    for fighter in scene.standing() if definition.initiative else ():
        rolled_in = fighter.memory.get(_ROLLED_IN)
        if rolled_in is None or (definition.rerolls_initiative and rolled_in != scene.round):
            evaluator = Evaluator(definition, fighter, table=table, round_=scene.round)
            for rank, formula in enumerate(definition.initiative):
                fighter.memory[f"{INITIATIVE}:{rank}"] = evaluator.whole(formula, View(fighter, INITIATIVE))
            # A score with no die follows the sheet and the effects from round to round.
            fighter.memory |= {_ROLLED_IN: scene.round} if evaluator.rolled else {}


def order(definition: Definition, scene: Scene) -> list[str]:
    """Of all the fighters, out or not."""

    def rank(name: str) -> tuple[object, ...]:
        memory = scene.fighters[name].memory
        scores = (-as_number(memory.get(f"{INITIATIVE}:{at}")) for at in range(len(definition.initiative)))
        return *scores, *scene.tie_break(name)

    return sorted(scene.fighters, key=rank)


def declared(scene: Scene, name: str) -> tuple[Intention, ...]:
    """The actions of a fighter's turn. One that names no weapon keeps that of the first."""
    first = scene.intention(name)
    return first, *(replace(one, weapon=one.weapon or first.weapon) for one in first.then)


def plan(definition: Definition, scene: Scene) -> list[Pairing]:
    """A turn is its guards, the blows that waited for them, then the rest. If all declare at once, guards lead."""
    done = {(pairing.fighters[0], pairing.repeat) for pairing in scene.played}
    done |= {(name, 0) for name, one in scene.fighters.items() if one.memory.get(_COUNTERED_IN) == scene.round}
    guards: list[Pairing] = []
    steps: list[Pairing] = []
    for name in order(definition, scene):
        actor = scene.fighters[name]
        if actor.out:
            continue
        own = [(move, step) for move, step in _own_steps(definition, scene, actor) if (name, step.repeat) not in done]
        (steps if scene.takes_turns else guards).extend(step for move, step in own if is_guard(definition, scene, move))
        for at, blow in enumerate(pending.awaiting(actor), FIRST_ANSWER):
            if blow.due == scene.round and (name, at) not in done and not scene.fighters[blow.attacker].out:
                steps.append(Pairing((name, blow.attacker), received(blow.action), at))
        for move, step in own:
            steps += [] if is_guard(definition, scene, move) else [step]
            if move.is_opposed and counter_of(definition, scene, scene.fighters[step.fighters[-1]], actor):
                done.add((step.fighters[-1], 0))
    return guards + steps


def _own_steps(definition: Definition, scene: Scene, actor: Fighter) -> Iterator[tuple[Move, Pairing]]:
    if actor.name not in scene.intentions or fighters.sits_out(definition, actor, scene.round):
        return
    for at, intention in enumerate(declared(scene, actor.name)):
        move = definition.moves.get(intention.action)
        if move and (targets := targets_of(scene, actor, move, intention)):
            others = [target.name for target in targets if target is not actor]
            kind = ESCAPING if ESCAPING in intention.arguments else intention.action
            yield move, Pairing((actor.name, *others), kind if others else lone(intention.action), at)


def is_guard(definition: Definition, scene: Scene, move: Move) -> bool:
    is_early = not scene.takes_turns or definition.awaits_answers
    return move.is_answer or (is_early and move is definition.moves.get(DEFEND))


def received(action: str) -> str:
    """The kind of the step in which a blow that waited is settled."""
    return f"{action}:received"


def lone(action: str) -> str:
    """The kind of a step that concerns nobody else."""
    return f"{action}:alone"


def targets_of(scene: Scene, actor: Fighter, move: Move, intention: Intention) -> list[Fighter]:
    enemies = scene.enemies(actor.name)
    named = scene.fighters.get(intention.target or "")
    match move.aim:
        case "self":
            return [actor]
        case "enemies":
            return enemies
        case "allies":
            return [fighter for fighter in scene.standing() if fighter.side == actor.side]
        case "enemy" if named is None:  # a further action goes to the same foe
            usual = (*(one.target for one in declared(scene, actor.name)), actor.opponent)
            return [enemy for name in usual for enemy in enemies if enemy.name == name][:1] or enemies[:1]
    return [] if named and named.out else [named or actor]


def counter_of(definition: Definition, scene: Scene, target: Fighter, actor: Fighter) -> Move | None:
    """The opposed action that the target has yet to play against the actor: one exchange then serves for both."""
    intention = scene.intention(target.name)
    move = definition.moves.get(intention.action)
    has_played = target.memory.get(_COUNTERED_IN) == scene.round or any(
        pairing.fighters[0] == target.name for pairing in scene.played
    )
    if has_played or fighters.sits_out(definition, target, scene.round):
        return None
    return move if move and move.is_opposed and intention.target == actor.name else None


def mark_countered(scene: Scene, fighter: Fighter) -> None:
    fighter.memory[_COUNTERED_IN] = scene.round


def acted(definition: Definition, scene: Scene, actor: Fighter) -> list[str]:
    """Those whose turn is over, while this fighter plays."""
    names = order(definition, scene)
    return names[: names.index(actor.name)]


def next_turn(definition: Definition, scene: Scene, fighter: Fighter, actor: Fighter) -> int:
    """The round of a fighter's next turn."""
    is_over = fighter is actor or fighter.name in acted(definition, scene, actor)
    return scene.round + (is_over or fighter.memory.get(_COUNTERED_IN) == scene.round)
