"""Dice that people rolled: typed results, and the forum's own dice."""

from dataclasses import replace
from typing import NamedTuple

from forumbot.model.fight import Source
from forumbot.model.heard import HeardResult, Questioned
from forumbot.model.question import Doubt
from forumbot.procedure.declaring import questions
from forumbot.procedure.rolling import free_rolls, groups, preview, supply
from forumbot.procedure.update import Update
from forumbot.reading import board
from forumbot.reading.moves import BoardRoll, RollReport
from forumbot.reading.results import reconcile
from rules.dice import Dice, Roll
from rules.table import Check


class _Target(NamedTuple):
    """The roll that a person's result would stand for."""

    dice: Dice
    hides_bonus: bool = False
    test: Check | None = None
    round: int = 0
    fighters: tuple[str, ...] = ()

    @property
    def shown(self) -> Dice:
        return self.dice.bare if self.hides_bonus else self.dice


def report(update: Update, typed: RollReport) -> None:
    name = typed.fighter
    target = _target(update, name)
    if target is None:
        if update.fight.status == "open":
            update.decline("die_already_in" if update.fight.has_die(name) else "no_roll_due", name)
        return
    if update.fight.is_running and update.fight.settings.dice != "free":
        update.decline(f"typed_results_refused_{update.fight.settings.dice}", name)
        return
    result = reconcile(typed, target.dice, hidden_bonus=target.hides_bonus)
    if isinstance(result, Doubt):
        questions.ask(update, replace(result, fighter=name), target.shown)
        return
    _take(update, name, result, "declared", target)
    total = typed.total if target.hides_bonus and typed.total is not None else result.total
    update.heard.append(HeardResult(name, list(result.faces), total))


def board_roll(update: Update, rolled: BoardRoll) -> None:
    """The forum names the roller and nothing else, so the die goes to the first of their characters that it fits."""
    fight = update.fight
    names = _characters_of(update, rolled.roller)
    # A die that is seen before the intention is chosen could be kept or thrown away at will.
    targets = [
        (name, target)
        for name in sorted(names, key=lambda name: name not in fight.awaited)
        if (target := _target(update, name)) and (target.test or fight.due(name) or _has_declared(update, name))
    ]
    if names and not targets and fight.is_running:
        update.decline("die_already_in" if fight.has_die(names[0]) else "no_roll_due", names[0])
    if targets and fight.is_running and fight.settings.dice == "bot":
        update.decline("forum_dice_refused", targets[0][0])
        return
    thrown = [(name, target, board.faces_of(rolled, target.dice)) for name, target in targets]
    if any(faces == () for *_, faces in thrown) and not any(faces for *_, faces in thrown):
        update.decline("forum_dice_unreadable" if rolled.has_pictures else "forum_face_unknown", targets[0][0])
        return
    for name, target, faces in thrown:
        if faces and (roll := supply.from_faces(target.dice, faces)):
            _take(update, name, roll, "forum", target)
            update.heard.append(HeardResult(name, list(roll.faces), roll.total))
            return
    for name, target in targets[:1]:
        wanted = target.dice.groups[0].label or str(target.dice.bare)
        if name in fight.round.requests and not target.test:
            update.notice("forum_dice_set_aside", name, dice=wanted)
        elif fight.due(name) or target.test:
            update.heard.append(Questioned("wrong_dice"))
            update.notice("forum_dice_do_not_fit", name, dice=wanted)
        else:
            update.notice("forum_dice_ignored", name, dice=wanted)


def shown_due(update: Update, name: str) -> Dice | None:
    target = _target(update, name) if name in update.fight.seats else None
    return target.shown if target else None


def _target(update: Update, name: str) -> _Target | None:
    fight, scene = update.fight, update.scene
    is_open = fight.status == "open" and not scene.fighters[name].out
    due = fight.due(name) if is_open and name not in update.declared else None
    if not due and name not in update.declared and (test := free_rolls.demanded(update, name)):
        return _Target(test.formula, test=test)
    if not is_open:
        return None
    if name in fight.next_round.early and not due:
        return None if fight.has_early_die(name) else _Target(update.system.usual_dice, True, round=scene.round + 1)
    if fight.has_die(name) and not due:
        return None
    coming = (due, fight.wait.pairing) if due and fight.wait else preview.coming_check(update, name)
    if coming is None:
        return None if fight.round.has_begun else _Target(update.system.usual_dice, True, round=scene.round)
    fighters = coming[1].fighters if coming[1] else (name,)
    check = coming[0]
    has_bonus = not check.roll_under and all(group.hit_from is None for group in check.dice.groups)
    hides_bonus = has_bonus and bool(fight.secret_among(fighters))
    return _Target(check.formula, hides_bonus, round=scene.round, fighters=fighters)


def _take(update: Update, name: str, roll: Roll, source: Source, target: _Target) -> None:
    fight = update.fight
    questions.forget(fight, lambda doubt: doubt.fighter == name and not doubt.is_about_intention)
    if target.test:
        groups.answer(update, name, roll, source)
    else:
        supply.hold(update, name, roll, source, target.round, target.fighters)
        fight.is_undone = False


def _characters_of(update: Update, account: str) -> tuple[str, ...]:
    holders = [holder for seat in update.fight.seats.values() for holder in (seat.account, seat.stand_in)]
    return next((update.characters(one) for one in holders if one and one.id is not None and one.name == account), ())


def _has_declared(update: Update, name: str) -> bool:
    """An intention that is being asked about counts."""
    is_asked = questions.on_intention(update.fight, name) is not None
    return is_asked or name in update.scene.intentions or name in update.fight.next_round.early
