"""A formula as it was written, and the dice that it comes to once its traits have values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from rules.dice.shapes import (
    ATOM,
    MAX_DICE,
    MAX_FACES,
    MAX_REROLLS,
    OPERATIONS,
    Dice,
    DiceError,
    Figure,
    Group,
    Sign,
    Step,
    infix,
)

MAX_MODIFIER = 100_000
MAX_TOTAL = 10_000_000
MAX_THROWS = 2 * MAX_DICE  # on average, rerolls included

_NO_DICE = Dice(())

ValueOf = Callable[[str], int]


@dataclass(frozen=True, slots=True)
class Name:
    trait: str
    label: str = ""


@dataclass(frozen=True, slots=True)
class Throw:
    """`group` says how the dice are read. How many there are, and of how many sides, may depend on traits."""

    count: "Formula"
    sides: "Formula"
    group: Group
    drops: bool = False  # `group.keep` counts the dice that are left out


@dataclass(frozen=True, slots=True)
class Operation:
    sign: Sign
    left: "Formula"
    right: "Formula"


Formula = Figure | Name | Throw | Operation


def traits_of(formula: Formula) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.trait for part in _parts(formula) if isinstance(part, Name)))


def has_throw(formula: Formula) -> bool:
    if isinstance(formula, Operation):
        return has_throw(formula.left) or has_throw(formula.right)
    return isinstance(formula, Throw)


def bind(formula: Formula, value_of: ValueOf) -> tuple[Dice, tuple[Figure, ...]]:
    """The roll, and the figures that its modifier adds up from. A formula with no dice is all modifier."""
    dice, figures, modifier = _NO_DICE, [], 0
    for sign, part in addends(formula):
        if not has_throw(part):
            figure = _figure(part, value_of)
            figures.append(figure if sign == "+" else replace(figure, value=-figure.value))
            modifier += figures[-1].value
        else:
            added = _dice(part, value_of)
            dice = dice.joined(sign, added) if dice.groups or sign == "-" else added
    return _within_limits(dice.plus(modifier)), tuple(figures)


def addends(formula: Formula, sign: Literal["+", "-"] = "+") -> Iterator[tuple[Literal["+", "-"], Formula]]:
    if isinstance(formula, Operation) and formula.sign in ("+", "-"):
        yield from addends(formula.left, sign)
        yield from addends(formula.right, "+" if formula.sign == sign else "-")
    elif not isinstance(formula, Figure) or formula.value:
        yield sign, formula


def _parts(formula: Formula) -> Iterator[Formula]:
    """In reading order."""
    yield formula
    if isinstance(formula, Operation):
        yield from (*_parts(formula.left), *_parts(formula.right))
    elif isinstance(formula, Throw):
        yield from (*_parts(formula.count), *_parts(formula.sides))


def _dice(addend: Formula, value_of: ValueOf) -> Dice:
    if isinstance(addend, Throw):
        return Dice((_group(addend, value_of),))
    groups = tuple(_group(one, value_of) for one in _parts(addend) if isinstance(one, Throw))
    return Dice(groups, steps=tuple(_steps(addend, value_of)))


def _steps(formula: Formula, value_of: ValueOf) -> Iterator[Step]:
    if isinstance(formula, Throw):
        yield "dice"
    elif isinstance(formula, Operation) and has_throw(formula):
        yield from (*_steps(formula.left, value_of), *_steps(formula.right, value_of), formula.sign)
    else:
        yield _figure(formula, value_of)


def _figure(formula: Formula, value_of: ValueOf) -> Figure:
    match formula:
        case Figure():
            figure = formula
        case Name(trait, label):
            figure = Figure(value_of(trait), trait, label)
        case Operation(sign, left, right):
            one, other = _figure(left, value_of).value, _figure(right, value_of).value
            if sign == "/" and not other:
                raise DiceError("dice_zero")
            label = f"({''.join(_wording(formula)[0])})".replace("*", "×") if traits_of(formula) else ""
            figure = Figure(OPERATIONS[sign](one, other), label=label)
        case Throw():
            raise DiceError("dice_in_dice")
    if abs(figure.value) > MAX_MODIFIER:
        raise DiceError("dice_modifier", limit=MAX_MODIFIER)
    return figure


def _wording(formula: Formula) -> tuple[list[str], int]:
    if isinstance(formula, Operation):
        return infix(formula.sign, _wording(formula.left), _wording(formula.right))
    return [str(formula.value) if isinstance(formula, Figure) else "".join(traits_of(formula))], ATOM


def _group(throw: Throw, value_of: ValueOf) -> Group:
    count, sides, keep = _figure(throw.count, value_of).value, _figure(throw.sides, value_of).value, throw.group.keep
    if count < 1:
        raise DiceError("dice_none")
    if not 2 <= sides <= MAX_FACES:
        raise DiceError("dice_faces", limit=MAX_FACES)
    if keep is not None and throw.drops:
        keep = count - keep
    if keep is not None and not 1 <= keep <= count:
        raise DiceError("dice_keep", count=count)
    if throw.group.hit_from is not None and not 1 <= throw.group.hit_from <= sides:
        raise DiceError("dice_threshold", sides=sides)
    group = throw.group.sized(count, sides, keep)
    if group.rerolls and (not group.clear_faces or any(not 1 <= low <= high for low, high in group.rerolls)):
        raise DiceError("dice_reroll", sides=sides)
    return group


def _within_limits(dice: Dice) -> Dice:
    if dice.count > MAX_DICE:
        raise DiceError("dice_too_many", limit=MAX_DICE)
    if abs(dice.modifier) > MAX_MODIFIER:
        raise DiceError("dice_modifier", limit=MAX_MODIFIER)
    if sum(group.count * _mean_throws(group) for group in dice.groups) > MAX_THROWS:
        raise DiceError("dice_too_many_rerolls")
    if (dice.steps or any(group.values for group in dice.groups)) and max(map(abs, dice.bounds)) > MAX_TOTAL:
        raise DiceError("dice_total", limit=MAX_TOTAL)
    return dice


def _mean_throws(group: Group) -> float:
    if not group.rerolls:
        return 1
    return min(group.sides / len(group.clear_faces), 2 if group.rerolls_once else MAX_REROLLS + 1)
