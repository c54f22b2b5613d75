"""Advantage and disadvantage: a roll's first die is thrown twice, and one of the two is kept."""

from dataclasses import replace

from rules.dice.shapes import Dice, DiceError

_SPELLED_OUT = (2, 20)  # `2d20 avantage` already counts both dice


def with_edge(dice: Dice, *, keeps_lowest: bool) -> Dice:
    first = dice.groups[0]
    is_one_die = first.count == 1 or (first.count, first.sides) == _SPELLED_OUT
    if not is_one_die or first.keep is not None or first.names:
        raise DiceError("dice_advantage")
    doubled = replace(first, count=2, keep=1, keep_lowest=keeps_lowest != first.negative)
    return replace(dice, groups=(doubled, *dice.groups[1:]))
