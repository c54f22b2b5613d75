"""Reads dice formulas as people type them."""

import re

from rules.dice.shapes import MAX_DICE, MAX_FACES, Dice, Group
from rules.errors import RuleError

MAX_LENGTH = 200
MAX_NESTING = 10
MAX_MODIFIER = 100_000

_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "—": "-", "‑": "-", "＋": "+", "≥": ">="})
_TERM = re.compile(
    r"""\s*(?:
        (?P<count>[0-9]+)?\s*d\s*(?P<sides>[0-9]+|%|k(?![hl0-9]))?
        (?P<explodes>(?<!\s)!)?  # `1d10 !` is French punctuation
        (?:\s*(?P<keeps>kh|kl|k|g)(?P<keep>[0-9]+)?)?
        (?:\s*(?P<comparison>>=|>)\s*(?P<threshold>[0-9]+))?
      | (?P<number>[0-9]+)
    )\s*""",
    re.VERBOSE,
)


class DiceError(RuleError):
    """A formula or a set of faces that makes no sense. Its keys start with `dice_`."""


def parse(text: str, default_sides: int | None = None) -> Dice:
    """All of `text` must be a formula, so that a typo is refused, not dropped. `1D+4` takes `default_sides`."""
    if len(text) > MAX_LENGTH:
        raise DiceError("dice_too_long", limit=MAX_LENGTH)
    rest = text.lower().translate(_TYPOGRAPHY).strip()
    groups: list[Group] = []
    modifier = 0
    signs = [1]  # one per open parenthesis
    while True:
        sign, rest = _read_openings(rest, signs)
        term = _TERM.match(rest)
        if not term:
            raise DiceError("dice_unreadable", text=text)
        if term["number"]:
            modifier += sign * int(term["number"])
        else:
            groups.append(_group(term, sign < 0, default_sides, text))
        rest = rest[term.end() :]
        while rest.startswith(")") and len(signs) > 1:
            signs.pop()
            rest = rest[1:].lstrip()
        if not rest.startswith(("+", "-")):
            break
    if rest or len(signs) > 1 or not groups:
        raise DiceError("dice_unreadable", text=text)
    return _within_limits(Dice(tuple(groups), modifier))


def _read_openings(text: str, signs: list[int]) -> tuple[int, str]:
    """Consumes the signs and opening parentheses before a term; gives the term's sign and what is left."""
    sign = signs[-1]
    while text.startswith(("+", "-", "(")):
        if text[0] == "-":
            sign = -sign
        elif text[0] == "(":
            if len(signs) > MAX_NESTING:
                raise DiceError("dice_too_nested", limit=MAX_NESTING)
            signs.append(sign)
        text = text[1:].lstrip()
    return sign, text


def _group(term: re.Match[str], negative: bool, default_sides: int | None, text: str) -> Group:
    count = int(term["count"] or 1)
    named = term["sides"]
    sides = default_sides if named is None else {"%": 100, "k": 6}.get(named) or int(named)
    if sides is None or count == 0:
        raise DiceError("dice_unreadable", text=text)
    if not 2 <= sides <= MAX_FACES:
        raise DiceError("dice_faces", limit=MAX_FACES)
    keep = int(term["keep"] or 1) if term["keeps"] else None
    if keep is not None and not 1 <= keep <= count:
        raise DiceError("dice_keep", count=count)
    hit_from = int(term["threshold"]) + (term["comparison"] == ">") if term["threshold"] else None
    if hit_from is not None and not 1 <= hit_from <= sides:
        raise DiceError("dice_threshold", sides=sides)
    return Group(count, sides, negative, keep, term["keeps"] == "kl", bool(term["explodes"]), hit_from, named == "k")


def _within_limits(dice: Dice) -> Dice:
    if dice.count > MAX_DICE:
        raise DiceError("dice_too_many", limit=MAX_DICE)
    if abs(dice.modifier) > MAX_MODIFIER:
        raise DiceError("dice_modifier", limit=MAX_MODIFIER)
    return dice
