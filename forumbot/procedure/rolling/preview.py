"""Looks ahead, on dice that count for nothing, to learn which roll a fighter will owe."""

from collections.abc import Sequence
from contextlib import suppress

from forumbot.model.fight import LaterRoll
from forumbot.procedure.rolling.supply import facing_others, is_asked_to_roll
from forumbot.procedure.update import Update
from rules import play
from rules.dice import roll
from rules.errors import MissingTrait, RuleError
from rules.scene import Pairing, Scene
from rules.table import Check, NeedsDice, Rolled, Table


def coming_check(update: Update, name: str) -> tuple[Check, Pairing] | None:
    """This fighter's next own roll of the round, as far as the intentions that are in can tell."""
    with suppress(MissingTrait, RuleError):
        scene = (
            update.scene
            if update.fight.round.has_begun
            else play.begin_round(update.system, update.scene, Table(_middling))
        )
        for pairing in play.plan(update.system, scene):
            if name in pairing.fighters and (check := check_in(update, scene, pairing, name)):
                return check, pairing
    return None


def later_rolls(update: Update, awaited: Sequence[str]) -> tuple[LaterRoll, ...]:
    """What the other players will be asked for this round, so that they can all ask at once."""
    fight = update.fight
    others = [name for name in fight.seats if name not in awaited and is_asked_to_roll(update, name)]
    coming = [found for name in others if not fight.has_die(name) and (found := coming_check(update, name))]
    return tuple(LaterRoll(check, bool(fight.secret_among(pairing.fighters))) for check, pairing in coming)


def opens_with_dice(update: Update) -> bool:
    table = Table(_middling)
    play.begin_round(update.system, update.scene, table)
    return any(isinstance(line, Rolled) for line in table.lines)


def check_in(update: Update, scene: Scene, pairing: Pairing, name: str) -> Check | None:
    def supply(checks: Sequence[Check]) -> list[Rolled]:
        if own := [check for check in checks if check.fighter == name and not check.automatic]:
            raise NeedsDice(own)
        return _middling(checks)

    try:
        play.play(update.system, scene, pairing, Table(supply))
    except NeedsDice as needed:
        check, step = needed.checks[0], update.fight.step
        if step is None or step.pairing != pairing:
            return check
        if asked := step.replacements.get(name):
            check = update.system.replace_check(scene, check, asked.trial)
        return facing_others(update, scene, step, check)
    return None


def _middling(checks: Sequence[Check]) -> list[Rolled]:
    return [Rolled(check, roll(check.formula, lambda sides: max(sides // 2 - 1, 1))) for check in checks]
