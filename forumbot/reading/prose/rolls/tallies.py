"""Puts a fighter's figures together into one result, or finds that they make several."""

from dataclasses import replace

from forumbot.model.question import Doubt
from forumbot.reading.moves import RollReport
from forumbot.reading.prose.rolls.figures import PERCENTILE, SMALLEST_ROLL_UNDER, Figure
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token
from rules.dice import Dice

Values = list[tuple[int, ...]]


def tally(fighter: str, given: list[Figure], expected: Dice, is_awaited: bool) -> RollReport | Doubt | None:
    """None if the figures are too bare to be a result."""
    if all(figure.role == "bonus" or (figure.role == "bare" and not is_awaited) for figure in given):
        return None
    formulas = list({figure.formula.word: figure.formula for figure in given if figure.formula}.values())
    if _of(given, "unsure") or any(formula.has(Tag.GARBLED) for formula in formulas):
        return Doubt("unreadable_result", fighter)
    if len({formula.dice.bare for formula in formulas if formula.dice}) > 1:
        return _die_by_die(fighter, given, expected)
    if _of(given, "versus") and not _of(given, "die", "total", "sum", "hits"):
        return _under_threshold(fighter, given, expected, is_awaited)
    return _combine(fighter, given, max(formulas, key=lambda formula: len(formula.word), default=None), expected)


def _of(given: list[Figure], *roles: str) -> Values:
    return list(dict.fromkeys(figure.values for figure in given if figure.role in roles))


def _die_by_die(fighter: str, given: list[Figure], expected: Dice) -> RollReport | Doubt:
    """`d20 : 14, dK : 3 et 5`, when both kinds are due."""
    kinds = [figure.formula.dice.groups[0].sides for figure in given if figure.formula and figure.formula.dice]
    faces = tuple(face for figure in given for face in figure.values)
    if kinds == [group.sides for group in expected.groups] and len(faces) == expected.count:
        return RollReport(fighter, faces=faces)
    return Doubt("several_results", fighter)


def _under_threshold(fighter: str, given: list[Figure], expected: Dice, is_awaited: bool) -> RollReport | Doubt | None:
    """`34/55` is a die and its target only where the die is rolled with nothing added."""
    pair, *others = (figure for figure in given if figure.role == "versus")
    sides = expected.groups[0].sides
    is_roll_under = expected == Dice.of(1, sides) and (
        sides == PERCENTILE or (is_awaited and sides >= SMALLEST_ROLL_UNDER)
    )
    if is_roll_under and not others and len(pair.values) == 2:
        return RollReport(fighter, pair.formula.dice if pair.formula else None, faces=pair.values[:1])
    return Doubt("unreadable_result", fighter) if is_awaited else None


def _combine(fighter: str, given: list[Figure], formula: Token | None, expected: Dice) -> RollReport | Doubt:
    dice, bonus = formula.dice if formula else None, _single(_of(given, "bonus"))
    faces, totals, numbers = _sort_out(given, dice)
    sums = [figure for figure in given if figure.role == "sum"]
    if len(faces) > 1 and sum(map(len, faces)) == expected.count:
        faces = [tuple(face for values in faces for face in values)]
    kinds = (faces, totals, numbers, _of(given, "hits"), _of(given, "sum"))
    if max(map(len, kinds)) > 1 or (numbers and (faces or totals)):
        return Doubt("several_results", fighter)
    leaves_bonus_out = bool(formula and (formula.has(Tag.UNFINISHED) or _of(given, "boosted"))) and not faces
    if leaves_bonus_out and dice == expected.bare:
        dice = None  # in `1d10 + Force = 9`, the 9 is not the die
    if dice and not faces:
        bonus = None  # the formula says what its total holds
    hits = _single(_of(given, "hits"))
    report = RollReport(fighter, dice, faces[0] if faces else (), _single(totals), bonus, _single(numbers), hits=hits)
    return _with_sum(report, sums[0]) if sums else report


def _sort_out(given: list[Figure], dice: Dice | None) -> tuple[Values, Values, Values]:
    """The faces, the totals, and the numbers that may be either. Beside a total, a number is the die, and back."""
    faces, totals = _of(given, "die"), _of(given, "total", "boosted")
    if dice and dice.modifier:
        faces = [values[:-1] if values[dice.count :] == (dice.modifier,) else values for values in faces]  # `[5,4]`
    has_die = bool(faces or _of(given, "sum"))
    numbers = _of(given, "number") or ([] if has_die else _of(given, "bare")[: 1 if totals else 2])
    numbers = [values for values in numbers if values not in faces + totals]
    if dice and len(totals) == 2 and not has_die and _is_die_then_total(given, dice):
        return totals[:1], totals[1:], numbers
    if numbers and not has_die and (totals or _of(given, "bonus")):
        return numbers[:1], totals, numbers[1:]
    if numbers and has_die and not totals:
        return faces, numbers[:1], numbers[1:]
    return faces, totals, [] if _of(given, "hits") and not _of(given, "number") else numbers


def _is_die_then_total(given: list[Figure], dice: Dice) -> bool:
    """`1d10+4 : 7, donc 11`, or `1d10 : 7, donc 11`; not a formula rolled twice."""
    first, *_, second = (figure for figure in given if figure.role in ("total", "boosted"))
    if first.formula is not second.formula:
        return False
    return not dice.modifier or first.values[0] + dice.modifier == second.values[0]


def _with_sum(report: RollReport, figure: Figure) -> RollReport | Doubt:
    terms, die = figure.values, figure.die_term
    if die is None and len(report.faces) == 1 and report.faces[0] in terms:
        die = terms.index(report.faces[0])
    if report.faces and die is None:
        return report if report.total in (None, sum(terms)) else Doubt("wrong_sum", report.fighter, number=sum(terms))
    face = terms[die or 0]
    if report.faces not in ((), (face,)):
        return Doubt("several_results", report.fighter)
    return replace(report, faces=(face,), bonus=sum(terms) - face, terms=terms if die is None else ())


def _single(found: Values) -> int | None:
    return found[0][0] if found else None
