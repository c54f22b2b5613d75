"""Dice that people rolled: typed results, and the forum's own dice."""

from dataclasses import replace
from typing import NamedTuple

from forumbot.procedure import casting, preview, trials
from forumbot.procedure.state import Source
from forumbot.procedure.turn import Turn
from forumbot.reading.moves import BoardRoll, Doubt, RollReport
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


def report(turn: Turn, typed: RollReport) -> None:
    name = typed.fighter
    target = _target(turn, name)
    if target is None:
        if turn.fight.status == "open":
            turn.decline("die_already_in" if turn.fight.has_die(name) else "no_roll_due", name)
        return
    if turn.fight.is_running and turn.fight.settings.dice != "free":
        turn.decline(f"typed_results_refused_{turn.fight.settings.dice}", name)
        return
    result = reconcile(typed, target.dice, hidden_bonus=target.hides_bonus)
    if isinstance(result, Doubt):
        turn.ask(replace(result, fighter=name), target.shown)
        return
    _take(turn, name, result, "declared", target)
    total = typed.total if target.hides_bonus and typed.total is not None else result.total
    turn.note_read("roll_report", fighter=name, faces=list(result.faces), total=total)


def board_roll(turn: Turn, rolled: BoardRoll) -> None:
    """The forum names the roller and nothing else, so the die goes to the first of their characters that it fits."""
    fight = turn.fight
    names = _characters_of(turn, rolled.roller)
    # A die that is seen before the intention is chosen could be kept or thrown away at will.
    targets = [
        (name, target)
        for name in sorted(names, key=lambda name: name not in fight.awaited)
        if (target := _target(turn, name)) and (target.test or fight.due(name) or _has_declared(turn, name))
    ]
    if names and not targets and fight.is_running:
        turn.decline("die_already_in" if fight.has_die(names[0]) else "no_roll_due", names[0])
    if targets and fight.is_running and fight.settings.dice == "bot":
        turn.decline("forum_dice_refused", targets[0][0])
        return
    if targets and not rolled.faces:
        turn.decline("forum_dice_unreadable", targets[0][0])
        return
    for name, target in targets:
        is_right_die = all(rolled.sides in (None, group.sides) for group in target.dice.groups)
        if is_right_die and (roll := casting.from_faces(target.dice, rolled.faces)):
            _take(turn, name, roll, "forum", target)
            turn.note_read("roll_report", fighter=name, faces=list(roll.faces), total=roll.total)
            return
    for name, target in targets[:1]:
        if fight.due(name) or target.test:
            turn.note_read("question", reason="wrong_dice")
            turn.notice("forum_dice_do_not_fit", name, dice=str(target.dice.bare))


def shown_due(turn: Turn, name: str) -> Dice | None:
    target = _target(turn, name) if name in turn.fight.seats else None
    return target.shown if target else None


def _target(turn: Turn, name: str) -> _Target | None:
    fight, scene = turn.fight, turn.scene
    is_open = fight.status == "open" and not scene.fighters[name].out
    due = fight.due(name) if is_open and name not in turn.declared else None
    if not due and name not in turn.declared and (test := trials.demanded(turn, name)):
        return _Target(test.formula, test=test)
    if not is_open:
        return None
    if name in fight.next_round.early and not due:
        return None if fight.has_early_die(name) else _Target(turn.system.usual_dice, True, round=scene.round + 1)
    if fight.has_die(name) and not due:
        return None
    coming = (due, fight.wait.pairing) if due and fight.wait else preview.coming_check(turn, name)
    if coming is None:
        return None if fight.round.has_begun else _Target(turn.system.usual_dice, True, round=scene.round)
    fighters = coming[1].fighters if coming[1] else (name,)
    check = coming[0]
    has_bonus = not check.roll_under and all(group.hit_from is None for group in check.dice.groups)
    hides_bonus = has_bonus and bool(fight.secret_among(fighters))
    return _Target(check.formula, hides_bonus, round=scene.round, fighters=fighters)


def _take(turn: Turn, name: str, roll: Roll, source: Source, target: _Target) -> None:
    fight = turn.fight
    fight.questions = {who: doubt for who, doubt in fight.questions.items() if doubt.fighter != name}
    if target.test:
        trials.answer(turn, target.test, roll, source)
    else:
        casting.hold(turn, name, roll, source, target.round, target.fighters)
        fight.is_undone = False


def _characters_of(turn: Turn, account: str) -> tuple[str, ...]:
    holders = [holder for seat in turn.fight.seats.values() for holder in (seat.account, seat.stand_in)]
    return next((turn.characters(one) for one in holders if one and one.id is not None and one.name == account), ())


def _has_declared(turn: Turn, name: str) -> bool:
    """An intention whose target is being asked for counts."""
    is_asked = any(doubt.fighter == name and doubt.draft for doubt in turn.fight.questions.values())
    return is_asked or name in turn.scene.intentions or name in turn.fight.next_round.early
