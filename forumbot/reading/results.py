"""Fits a typed result to the roll that is due."""

from collections import Counter
from dataclasses import replace

from forumbot.model.question import Doubt, DoubtReason
from forumbot.reading.moves import RollReport
from rules.dice import Dice, DiceError, Group, Roll, read_faces


def reconcile(report: RollReport, due: Dice, *, hidden_bonus: bool = False) -> Roll | Doubt:
    """`due` includes its modifier. With `hidden_bonus`, whether and what the bot asks never depends on it."""
    if report.dice and _thrown(report.dice) != _thrown(due):
        return _doubt("wrong_dice", report)
    if report.hits is not None and not _counts_hits(due):
        return _doubt("wrong_dice", report)
    if report.terms:
        return _from_sum(report, due, hidden_bonus)
    if report.faces:
        return _from_faces(report, due)
    if report.hits is not None:
        return _from_natural(report, due, report.hits)
    if report.total is not None:
        return _from_total(report, report.total, due, hidden_bonus)
    if report.number is not None:
        return _from_number(report, report.number, due, hidden_bonus)
    return _doubt("unreadable_result", report)


def _from_sum(report: RollReport, due: Dice, hidden_bonus: bool) -> Roll | Doubt:
    """People write the die first, but some write `4+6` for a 6 with a bonus of 4."""
    terms, count = report.terms, due.count
    if report.total is not None and report.total != sum(terms):
        return _doubt("wrong_sum", report, sum(terms))
    if len(terms) < count or any(group.keep for group in due.groups):
        count = 1
    first = _from_faces(replace(report, faces=terms[:count], bonus=sum(terms[count:])), due)
    last = _from_faces(replace(report, faces=terms[-count:], bonus=sum(terms[:-count])), due)
    if hidden_bonus or isinstance(last, Doubt) or (isinstance(first, Roll) and first.total == sum(terms)):
        return first
    if last.total == sum(terms):
        return last
    is_nearer = isinstance(first, Roll) and abs(last.total - sum(terms)) < abs(first.total - sum(terms))
    return _doubt("die_needed", report) if is_nearer else first


def _from_faces(report: RollReport, due: Dice) -> Roll | Doubt:
    result: Roll | Doubt
    if len(report.faces) == 1 and due.count > 1 and len(due.groups) == 1 and not _counts_hits(due):
        result = _from_sum_of_dice(report, due)
    else:
        try:
            result = read_faces(due, [due.groups[0].face_showing(shown) or 0 for shown in report.faces])
        except DiceError as error:
            if error.key == "dice_face_count":
                return _doubt("wrong_dice", report)
            return _doubt("impossible_result", report, report.faces[0] if len(report.faces) == 1 else None)
    if isinstance(result, Doubt):
        return result
    if report.hits is not None and report.hits != result.natural:
        return _doubt("wrong_sum", report, result.natural)
    bonus = _stated_bonus(report)
    if bonus is not None and report.total is not None and result.natural + bonus != report.total:
        return _doubt("wrong_sum", report, result.natural + bonus)
    return result


def _from_sum_of_dice(report: RollReport, due: Dice) -> Roll | Doubt:
    """The die that was kept, or the sum of the dice, before any product."""
    found = _from_natural(report, Dice(due.groups, due.modifier), report.faces[0])
    return Roll(due, (), due.total_of([found.natural])) if isinstance(found, Roll) and due.steps else found


def _from_total(report: RollReport, total: int, due: Dice, hidden_bonus: bool) -> Roll | Doubt:
    if report.dice and (Counter(report.dice.groups), report.dice.steps) != (Counter(due.groups), due.steps):
        return _doubt("die_needed", report)  # the right dice, but added up where they are kept or counted
    bonus = _stated_bonus(report)
    if bonus is None and report.dice:
        bonus = 0
    if bonus is None and hidden_bonus:
        return _doubt("die_needed", report)
    return _from_natural(report, due, total - (due.modifier if bonus is None else bonus), total)


def _from_number(report: RollReport, number: int, due: Dice, hidden_bonus: bool) -> Roll | Doubt:
    as_die = _from_natural(report, due, number)
    if hidden_bonus:
        return _doubt("die_or_total", report, number) if isinstance(as_die, Roll) else _doubt("die_needed", report)
    as_total = _from_natural(report, due, number - due.modifier, number)
    if isinstance(as_die, Roll) and isinstance(as_total, Roll) and due.modifier:
        return _doubt("die_or_total", report, number)
    return as_die if isinstance(as_die, Roll) else as_total


def _from_natural(report: RollReport, due: Dice, natural: int, typed: int | None = None) -> Roll | Doubt:
    low, high = due.bare.bounds
    if not low <= natural <= high:
        return _doubt("impossible_result", report, natural if typed is None else typed)
    is_one_plain_die = due.bare == Dice((Group(1, due.groups[0].sides, names=due.groups[0].names),))
    return Roll(due, (natural,) if is_one_plain_die else (), natural + due.modifier)


def _stated_bonus(report: RollReport) -> int | None:
    if report.bonus is not None:
        return report.bonus
    return report.dice.modifier if report.dice and report.dice.modifier else None


def _thrown(dice: Dice) -> Counter[int]:
    """The dice on the table, however they are then read."""
    return Counter(group.sides for group in dice.groups for _ in range(group.count))


def _counts_hits(dice: Dice) -> bool:
    return all(group.hit_from is not None for group in dice.groups)


def _doubt(reason: DoubtReason, report: RollReport, number: int | None = None) -> Doubt:
    return Doubt(reason, report.fighter, number=number)
