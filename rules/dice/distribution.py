"""In how many ways dice can come to each total."""

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod

from rules.dice.shapes import MAX_EXPLOSIONS, OPERATIONS, Dice, Group, Sign
from rules.errors import RuleError

MAX_STEPS = 300_000  # to work out one group of dice

Ways = Counter[int]


@lru_cache(maxsize=256)
def distribution(dice: Dice) -> tuple[tuple[int, int], ...]:
    """Each total, highest first, with its number of equally likely ways."""
    ways = dice.work_out(map(_group, dice.groups), lambda figure: Counter({figure.value: 1}), _combine)
    return tuple(sorted(((total + dice.modifier, count) for total, count in ways.items()), reverse=True))


def _throw(group: Group) -> dict[int, int]:
    """The ways of each face, once the rerolls are done."""
    clear = group.clear_faces
    if not group.rerolls_once:
        return dict.fromkeys(clear, 1)
    again = group.sides - len(clear)
    return {face: again + group.sides * group.is_clear(face) for face in range(1, group.sides + 1)}


def _die(group: Group) -> list[tuple[int, int]]:
    """The worth and the ways of each fall of one die, by rising sum of faces."""
    throw, top = _throw(group), group.sides
    most, all_ways = MAX_EXPLOSIONS if group.explodes and top in throw else 0, sum(throw.values())
    return [
        (
            explosions * group.worth(top) + group.worth(face),
            throw.get(top, 1) ** explosions * throw[face] * all_ways ** (most - explosions),
        )
        for explosions in range(most + 1)
        for face in sorted(throw, key=group.shows)
        if face != top or explosions == most
    ]


def _group(group: Group) -> Ways:
    falls = _die(group)
    if group.keep is not None:
        return _kept(falls if group.keep_lowest else falls[::-1], group.count, group.keep)
    one: Ways = Counter()
    for worth, count in falls:
        one[worth] += count
    _afford(group.count**2 * (max(one) - min(*one, 0)) * len(one) // 2)
    ways = Counter({0: 1})
    for _ in range(group.count):
        ways = _combine("+", ways, one)
    return ways


def _kept(best_first: list[tuple[int, int]], count: int, keep: int) -> Ways:
    _afford(comb(len(best_first) + count - 1, count) * count)
    ways: Ways = Counter()
    for hand in combinations_with_replacement(range(len(best_first)), count):
        orders = factorial(count) // prod(map(factorial, Counter(hand).values()))
        ways[sum(best_first[at][0] for at in hand[:keep])] += orders * prod(best_first[at][1] for at in hand)
    return ways


def _combine(sign: Sign, left: Ways, right: Ways) -> Ways:
    _afford(len(left) * len(right))
    operation = OPERATIONS[sign]
    ways: Ways = Counter()
    for one, one_ways in left.items():
        for other, other_ways in right.items():
            ways[operation(one, other)] += one_ways * other_ways
    return ways


def _afford(steps: int) -> None:
    if steps > MAX_STEPS:
        raise RuleError("odds_too_large")
