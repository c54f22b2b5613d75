"""Turn by turn: whose turn it is, and what can be played before it.

Nothing is stored. A turn is taken once its fighter has an intention, so an undo or a correction needs no more care.
"""

from contextlib import suppress
from typing import NamedTuple

from forumbot.model.events import Asked, Noted, Settled
from forumbot.procedure.update import Update
from rules import common, play
from rules.errors import MissingTrait
from rules.scene import Pairing


class Turn(NamedTuple):
    """What comes next: a step to play, or else a fighter to wait for, or else the end of the round."""

    step: Pairing | None = None
    awaited: str | None = None
    past: tuple[str, ...] = ()  # those whose place in the order is behind


def current(update: Update) -> Turn:
    """Ask only once the round has begun for everyone. May raise `MissingTrait`."""
    system, scene = update.system, update.scene
    order, able = system.turn_order(scene), system.declarers(scene)
    undeclared = [name for name in order if name in (able or order) and name not in scene.intentions]
    unsettled = [name for name in order if name in undeclared or _is_held(update, name)]
    past = tuple(order[: order.index(unsettled[0])] if unsettled else order)
    for step in play.plan(system, scene):
        actor = step.fighters[0]
        if actor in past or (common.leaves_at_once(scene, actor) and actor not in unsettled):
            needed = [name for name in unsettled if name in system.rests_on(scene, step)]
            return Turn(None, needed[0], past) if needed else Turn(step, None, past)
    return Turn(None, next(iter(unsettled), None), past)


def awaited(update: Update) -> tuple[str, ...]:
    """The fighter whose intention is wanted now, if there is one."""
    with suppress(MissingTrait):
        name = current(update).awaited if _has_begun(update) else None
        return (name,) if name and name not in update.scene.intentions else ()
    return ()


def is_over(update: Update, name: str) -> bool:
    """Whether this fighter has had their turn of the round."""
    fight, scene, system = update.fight, update.scene, update.system
    if name not in scene.intentions or not _has_begun(update):
        return False

    def is_theirs(step: Pairing) -> bool:
        return name == step.fighters[0] or (name in step.fighters and name in system.rests_on(scene, step))

    with suppress(MissingTrait):
        if any(map(is_theirs, play.plan(system, scene))):
            return False
        is_in_hand = update.post is not None and fight.round.sources.get(name) == update.post
        return any(map(is_theirs, scene.played)) or (name in current(update).past and not is_in_hand)
    return False


def has_answered(update: Update, name: str) -> bool:
    """Whether somebody else's exchange has been played on this fighter's intention."""
    scene = update.scene
    return any(name in step.fighters and name in update.system.rests_on(scene, step) for step in scene.played)


def acknowledge(update: Update, given: dict[str, Noted]) -> None:
    """An intention that no result shows is read back: a defence, or one that is given ahead of its turn."""
    shown: set[str | None] = set()
    for _, event in update.events:
        if isinstance(event, Settled) and event.pairing:
            shown |= {event.pairing.fighters[0], *event.intentions}
        elif isinstance(event, Noted | Asked):
            shown.add(event.fighter if isinstance(event, Noted) else event.doubt.fighter)
    # It comes before what the rest of the round made of it.
    at = next((at for at, (_, event) in enumerate(update.events) if isinstance(event, Settled)), len(update.events))
    update.events[at:at] = [(update.fight.key, noted) for name, noted in given.items() if name not in shown]


def just_given(update: Update) -> dict[str, Noted]:
    fight = update.fight
    return {
        name: Noted(name, intention, "taken", fight.seats[name].is_secret)
        for name, intention in update.scene.intentions.items()
        if fight.takes_turns and name in update.declared
    }


def _has_begun(update: Update) -> bool:
    return all(fighter.name in update.fight.round.entered for fighter in update.scene.standing())


def _is_held(update: Update, name: str) -> bool:
    return any(hold.fighter == name for hold in update.fight.round.holds)
