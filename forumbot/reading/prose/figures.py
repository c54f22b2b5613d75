"""Finds the figures that a text gives as a result, and what each one is: a die, a total, a count of hits."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from forumbot.reading.prose.tokens import Token, Tokens, at, holds, skip
from rules.dice import Dice

Role = Literal["die", "total", "boosted", "number", "bare", "bonus", "hits", "sum", "versus"]

MAX_RUN = 120
BETWEEN = ("colon", "equals", "open", "of", "filler", "indefinite", "praise", "is", "minus", "line", "me", "to")
LABELS = ("trait", "bonus", "determiner", "of", "my", "die", "on_die", "natural", "with", "to")


@dataclass(frozen=True, slots=True)
class Figure:
    role: Role
    values: tuple[int, ...]
    place: int
    formula: Token | None = None  # the one that it is the result of
    die_term: int | None = None  # in a sum: which term is said to be the die


def figures(tokens: Tokens, expected: Dice) -> Iterator[Figure]:
    place, formula, last = 0, None, None
    while place < len(tokens):
        token = tokens[place]
        if token.has("dice", "garbled"):
            formula = token
        if not _is_number(tokens, place):
            place += 1
            continue
        figure, end = _sum(tokens, place) or _versus(tokens, place) or _run(tokens, place, expected, formula, last)
        if figure:
            if at(tokens, after := skip(tokens, end, 1, "aim", "to", "with", "determiner", "my", "open")).has("dice"):
                formula = tokens[after] if not at(tokens, after + 1).has("equals", "colon") else formula
            last = Figure(figure.role, figure.values, place, formula, figure.die_term)
            yield last
        place = end


def _is_number(tokens: Tokens, place: int) -> bool:
    """`un` is a figure only in `un un` or `un au dé`."""
    token = at(tokens, place)
    if token.has("determiner"):
        return token.has("number") and at(tokens, place + 1).has("on_die", "natural")
    return token.has("number")


def _sum(tokens: Tokens, start: int) -> tuple[Figure | None, int] | None:
    """`6+4`, `6 (dé) + 3 (Force) + 1`, `7 au dé + 4 de bonus`."""
    terms, die_term, end = [tokens[start].number], None, start + 1
    if _cue(tokens, start).has("die", "on_die"):
        die_term = 0
    while True:
        sign = _past_label(tokens, end)
        if holds(tokens[end:sign], "die", "on_die", "natural", "dice"):
            die_term = len(terms) - 1
        operand = skip(tokens, sign + 1, 1, *LABELS, "open")
        is_minus = at(tokens, sign).has("minus") and (_is_equation(tokens, operand) or tokens[sign].word != "-")
        if not (at(tokens, sign).has("plus") or is_minus) or not _is_number(tokens, operand):
            break
        if holds(tokens[sign:operand], "die"):
            die_term = len(terms)
        terms.append(-tokens[operand].number if is_minus else tokens[operand].number)
        end = operand + 1
    if len(terms) == 1:
        return None
    cue = _cue(tokens, start)
    is_anchored = die_term is not None or cue.has("got", "dice", "total", "throw", "edge", "stop")
    is_result = is_anchored or at(tokens, skip(tokens, sign, 1, "pause")).has("equals", "so", "total")
    is_stat = cue.has("unit", "stat", "difficulty", "bonus") or at(tokens, skip(tokens, end, 1, "of")).has("unit")
    return Figure("sum", (*terms,), start, die_term=die_term) if is_result and not is_stat else None, sign


def _past_label(tokens: Tokens, place: int) -> int:
    end = skip(tokens, place, 1, *LABELS, "close")
    if at(tokens, end).has("open"):
        inner = tokens[end + 1 : end + 6]
        close = next((at for at, token in enumerate(inner) if token.has("close", "number")), None)
        if close is not None and inner[close].has("close"):
            end += close + 2
    if at(tokens, end).word == "," and at(tokens, end + 1).has("plus"):
        end += 1
    return end if at(tokens, end).has("plus", "minus", "equals") else place


def _is_equation(tokens: Tokens, operand: int) -> bool:
    return at(tokens, _past_label(tokens, operand + 1)).has("equals", "plus", "so")


def _versus(tokens: Tokens, start: int) -> tuple[Figure | None, int] | None:
    """`34/55`, `34 sur 55`."""
    second = skip(tokens, start + 2, 1, "determiner", "my")
    if not at(tokens, start + 1).has("slash", "out_of") or not at(tokens, second).has("figure"):
        return None
    if at(tokens, second + 1).has("slash"):
        return None
    cue, following = _cue(tokens, start), at(tokens, skip(tokens, second + 1, 1, "of"))
    is_gauge = cue.has("unit", "stat", "earlier", "later", "definite") or following.has("stat")
    is_gauge |= (
        (cue.is_unknown and not cue.raw.isupper() and not holds(tokens[max(start - 5, 0) : start], "throw"))
        or (following.has("unit") and following.word != "%")
        or bool(cue.names)
    )
    return None if is_gauge else Figure("versus", (tokens[start].number, tokens[second].number), start), second + 1


def _run(
    tokens: Tokens, start: int, expected: Dice, formula: Token | None, last: Figure | None
) -> tuple[Figure | None, int]:
    """One figure, or a list of faces."""
    values, end = [tokens[start].number], start + 1
    while len(values) < MAX_RUN:
        following = end + (at(tokens, end).word in (",", "-", "/", ";") or at(tokens, end).has("and"))
        if not _is_number(tokens, following) or _role_after(tokens, following + 1) in ("total", "boosted", "hits"):
            break
        if at(tokens, following + 1).has("unit", "plus"):
            break
        values.append(tokens[following].number)
        end = following + 1
    role = _role(tokens, start, end, formula, last)
    if len(values) > 1 and role in ("total", "number", "bare"):
        role = "die" if role != "bare" or expected.count > 1 else "versus"
    elif len(values) > 2 and role is None and _is_followed_by_hits(tokens, end):
        role = "die"
    if at(tokens, start).raw == "00" and expected.groups[0].sides == 100:
        values[0] = 100
    return Figure(role, (*values,), start) if role else None, end


def _is_followed_by_hits(tokens: Tokens, end: int) -> bool:
    return at(tokens, skip(tokens, end, 1, "sign", "so") + 1).has("hits")


def _role_after(tokens: Tokens, end: int) -> Role | None:
    following = at(tokens, end + at(tokens, end).has("open"))
    named = at(tokens, skip(tokens, end + 1, 1, "determiner", "my"))
    if following.has("hits"):
        return "hits"
    if following.has("on_die", "natural") or (following.has("die") and at(tokens, end).has("open")):
        return "die"
    if following.has("aim", "to", "with") and named.dice and not named.dice.modifier and not named.has("unfinished"):
        return "die"
    if following.has("boosted") or (following.has("with") and (named.has("bonus", "trait", "plus"))):
        return "boosted"
    if following.has("in_all") or (following.has("total") and at(tokens, end + 1).has("sign")):
        return "total"
    return "bonus" if following.has("of") and named.has("bonus") else None


def _cue(tokens: Tokens, start: int) -> Token:
    return at(tokens, _cue_place(tokens, start))


def _cue_place(tokens: Tokens, start: int) -> int:
    place = start - 1
    while (
        place >= 0
        and start - place < 7
        and tokens[place].has(*BETWEEN)
        and not tokens[place].has("so", "got", "natural")
    ):
        if tokens[place].has("line") and not at(tokens, place - 1).has("colon"):
            break
        place -= 1
    return place


def _role(tokens: Tokens, start: int, end: int, formula: Token | None, last: Figure | None) -> Role | None:
    cue_place = _cue_place(tokens, start)
    cue, between = at(tokens, cue_place), tokens[cue_place + 1 : start]
    if at(tokens, skip(tokens, end, 1, "of")).has("unit", "stat") or cue.has("difficulty", "unit", "stat"):
        return None
    if role := _role_after(tokens, end):
        return role
    if cue.has("bonus", "plus"):
        return "bonus" if last or cue.has("bonus") else None
    if cue.has("die", "on_die", "natural"):
        return "die" if at(tokens, end).tags else None
    if cue.has("hits", "total", "boosted", "in_all"):
        return "hits" if cue.has("hits") else "boosted" if cue.has("boosted") else "total"
    if cue.has("dice", "garbled"):
        is_bracketed = holds(between, "open") and at(tokens, end).has("close") and not holds(between, "equals", "colon")
        return "die" if is_bracketed else "total" if between or cue.has("counted") else None
    if last and (role := _role_in_sequel(cue, between, last)):
        return role
    if holds(between, "equals") and formula and formula.has("unfinished"):
        return "total"
    return _role_of_plain_number(tokens, cue_place, start, end, formula)


def _role_in_sequel(cue: Token, between: Tokens, last: Figure) -> Role | None:
    """After another figure: the `11` of `7, donc 11`, or the `(2)` of `6 (2)`."""
    if cue.has("so") or holds(between, "equals"):
        return "total"
    if cue.has("number") and last.role == "total" and holds(between, "open", "colon"):
        return "die"
    return None


def _role_of_plain_number(tokens: Tokens, cue_place: int, start: int, end: int, formula: Token | None) -> Role | None:
    cue = at(tokens, cue_place)
    if at(tokens, end).is_unknown:
        return None
    opening = max(
        (
            place
            for place in range(max(cue_place - 8, 0), cue_place)
            if tokens[place].has("stop", "number") or tokens[place].word == ","
        ),
        default=max(cue_place - 8, 0) - 1,
    )
    clause = tokens[opening + 1 : cue_place + 1]
    is_labelled = holds(tokens[cue_place + 1 : start], "colon", "equals")
    if cue.has("got") or (is_labelled and (holds(clause, "throw", "roll") or holds(clause[-3:], "plus"))):
        if holds(clause, "boosted") or (holds(clause, "with") and holds(clause, "bonus")):
            return "boosted"
        if holds(clause, "total", "in_all") or (formula and formula.start >= at(tokens, max(opening - 4, 0)).start):
            return "total"
        return "die" if holds(clause, "die", "on_die") and not holds(clause, "throw", "roll") else "number"
    if cue.has("throw") or (cue.has("trait") and holds(clause, "throw")):
        return "number"
    return "bare" if cue.has("sign", "chat", "name") and not cue.has("plus", "slash") else None
