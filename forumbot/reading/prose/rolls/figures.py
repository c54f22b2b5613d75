"""Finds the figures that a text gives as a result, and what each one is: a die, a total, a count of hits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from forumbot.reading.prose.words.tokens import EDGE, Token, Tokens, at, holds, skip
from rules.dice import MAX_DICE, Dice

# `boosted` is a total that is said to hold the bonus; `number` may be the die or the total; `bare` has no cue at all.
Role = Literal["die", "total", "boosted", "number", "bare", "bonus", "hits", "sum", "versus", "unsure"]

PERCENTILE, SMALLEST_ROLL_UNDER = 100, 20
REACH = 8  # how many tokens away a word can bear on a figure
BETWEEN = ("colon", "equals", "open", "of", "filler", "indefinite", "praise", "is", "minus", "line", "me", "to")
LABELS = ("trait", "bonus", "determiner", "of", "my", "die", "on_die", "natural", "with", "to")


@dataclass(frozen=True, slots=True)
class Figure:
    role: Role
    values: tuple[int, ...]
    place: int
    formula: Token | None = None  # the one that it is the result of
    die_term: int | None = None  # in a sum: which term is said to be the die


Reading = tuple[Figure | None, int]
"""A figure if the number is a result, and where the text goes on."""


def figures(tokens: Tokens, expected: Dice) -> Iterator[Figure]:
    place, formula, last = 0, None, None
    while place < len(tokens):
        token = tokens[place]
        if token.has("dice", "garbled"):
            formula = token
        if token.has("no_hits"):
            yield Figure("hits", (0,), place)
        if not _is_number(tokens, place):
            place += 1
            continue
        figure, place = (
            _sum(tokens, place) or _versus(tokens, place, expected) or _run(tokens, place, expected, formula, last)
        )
        if figure:
            formula = _formula_after(tokens, place) or formula
            is_first = last is None or last.formula is not formula
            if (
                figure.role == "total"
                and is_first
                and _is_lone_die(formula)
                and not _cue(tokens, figure.place).has("total")
            ):
                figure = replace(figure, role="die")
            last = replace(figure, formula=formula)
            yield last


def _formula_after(tokens: Tokens, end: int) -> Token | None:
    """The `d10` of `7 sur le d10`."""
    place = skip(tokens, end, 1, "aim", "to", "with", "determiner", "open")
    return tokens[place] if at(tokens, place).has("dice") and not at(tokens, place + 1).has("equals", "colon") else None


def _is_lone_die(formula: Token | None) -> bool:
    if formula is None or formula.dice is None:
        return False
    return formula.dice.count == 1 and not formula.dice.modifier and not formula.has("unfinished")


def _is_number(tokens: Tokens, place: int) -> bool:
    """`un` is a figure only in `un au dé` or `un succès`."""
    token = at(tokens, place)
    return token.has("number") and (
        not token.has("determiner") or at(tokens, place + 1).has("on_die", "natural", "hits")
    )


def _sum(tokens: Tokens, start: int) -> Reading | None:
    """`6+4`, `6 (dé) + 3 (Force) + 1`, `7 au dé + 4 de bonus`."""
    terms, end, cue = [tokens[start].number], start + 1, _cue(tokens, start)
    die_term = 0 if cue.has("die", "on_die") else None
    while True:
        sign = _past_label(tokens, end)
        if holds(tokens[end:sign], "die", "on_die", "natural", "dice"):
            die_term = len(terms) - 1
        operand = skip(tokens, sign + 1, 1, *LABELS, "open")
        is_minus = at(tokens, sign).has("minus") and (
            tokens[sign].word != "-" or _is_equation(tokens, operand) or (len(terms) > 1 and _is_signed(tokens, sign))
        )
        if not (at(tokens, sign).has("plus") or is_minus) or not _is_number(tokens, operand):
            break
        if die_term is None and holds(tokens[end:sign], "with") and not _is_equation(tokens, operand):
            break  # `13 avec le +4` already holds it
        if holds(tokens[sign:operand], "die"):
            die_term = len(terms)
        terms.append(-tokens[operand].number if is_minus else tokens[operand].number)
        end = operand + 1
    if len(terms) == 1:
        return None
    is_announced = die_term is not None or cue.has("got", "roll", "dice", "total", "throw", "edge", "stop", "number")
    is_announced |= at(tokens, start - 1).has("colon") and holds(_clause_before(tokens, start), "throw")
    is_result = is_announced or at(tokens, skip(tokens, sign, 1, "pause")).has("equals", "so", "total")
    is_stat = cue.has("unit", "stat", "difficulty", "bonus") or at(tokens, skip(tokens, end, 1, "of")).has("unit")
    return Figure("sum", (*terms,), start, die_term=die_term) if is_result and not is_stat else None, sign


def _past_label(tokens: Tokens, place: int) -> int:
    """Skips what names a term, if a sign follows it."""
    end = skip(tokens, place, 1, *LABELS, "close")
    if at(tokens, end).has("open"):
        inner = tokens[end + 1 : end + REACH]
        close = next((close for close, token in enumerate(inner) if token.has("close", "number")), None)
        if close is not None and inner[close].has("close"):
            end += close + 2
    if at(tokens, end).word == "," and (at(tokens, end + 1).has("plus") or _is_signed(tokens, end + 1)):
        end += 1
    return end if at(tokens, end).has("plus", "minus", "equals") else place


def _is_signed(tokens: Tokens, sign: int) -> bool:
    """The `-` of `, -1`, unlike that of `10-12` or of `7 - 11`."""
    token = at(tokens, sign)
    return token.has("minus") and at(tokens, sign - 1).end < token.start == at(tokens, sign + 1).start - 1


def _is_equation(tokens: Tokens, operand: int) -> bool:
    return at(tokens, _past_label(tokens, operand + 1)).has("equals", "plus", "so")


def _versus(tokens: Tokens, start: int, expected: Dice) -> Reading | None:
    """`34/55`; also `34 sur 55`, where the die is rolled under a score. Not a date, nor what is left of a gauge."""
    second = skip(tokens, start + 2, 1, "determiner")
    may_be_under = expected.groups[0].sides >= SMALLEST_ROLL_UNDER and not expected.modifier
    is_pair = at(tokens, start + 1).has("slash", *(["out_of"] if may_be_under else []))
    if not is_pair or not at(tokens, second).has("figure") or expected.count > 1:
        return None
    cue, following = _cue(tokens, start), at(tokens, skip(tokens, second + 1, 1, "of"))
    is_date = (
        at(tokens, start - 1).has("definite", "deadline") or tokens[second].raw[0] == "0" or following.has("slash")
    )
    is_gauge = cue.has("unit", "stat", "name") or (following.has("unit", "stat") and following.word != "%")
    is_cued = (
        cue.has("dice")
        or (cue.has("got") and may_be_under)
        or cue.raw.isupper()
        or holds(_clause_before(tokens, start), "throw")
    )
    is_cued |= at(tokens, start - 1).has("colon") and tokens[second].number > SMALLEST_ROLL_UNDER
    is_chat = cue.is_unknown or (not may_be_under and _is_chatty(tokens, second + 1))
    if is_date or is_gauge or (is_chat and not is_cued):
        return None, second + 1 + 2 * following.has("slash")
    return Figure("versus", (tokens[start].number, tokens[second].number), start), second + 1


def _run(tokens: Tokens, start: int, expected: Dice, formula: Token | None, last: Figure | None) -> Reading:
    """One figure, or a list of faces."""
    values, end = [tokens[start].number], start + 1
    while len(values) <= MAX_DICE:
        following = end + (at(tokens, end).word in (",", "-", "/", ";") or at(tokens, end).has("and"))
        is_apart = _role_after(tokens, following + 1) in ("total", "boosted", "hits")
        if not _is_number(tokens, following) or is_apart or at(tokens, following + 1).has("unit", "plus"):
            break
        values.append(tokens[following].number)
        end = following + 1
    if at(tokens, end).has("or") and _is_number(tokens, end + 1):
        is_result = _role(tokens, start, end + 2, formula, last) not in (None, "bare")
        return Figure("unsure", (*values,), start) if is_result else None, end + 2
    role = _role(tokens, start, end, formula, last)
    if len(values) > 1 and role in ("total", "number", "bare", "hits"):
        role = "die" if role != "bare" or expected.count > 1 else "versus"
    elif len(values) > 2 and role is None and at(tokens, skip(tokens, end, 1, "sign", "so") + 1).has("hits"):
        role = "die"
    if tokens[start].raw == "00" and expected.groups[0].sides == PERCENTILE:
        values[0] = PERCENTILE
    return Figure(role, (*values,), start) if role else None, end


def _role(tokens: Tokens, start: int, end: int, formula: Token | None, last: Figure | None) -> Role | None:
    """The words just after a figure decide first, then those just before it, then the rest of its clause."""
    cue_place = _cue_place(tokens, start)
    cue, between = at(tokens, cue_place), tokens[cue_place + 1 : start]
    is_amount = at(tokens, skip(tokens, end, 1, "of")).has("unit", "stat") or cue.has("difficulty", "unit", "stat")
    is_hoped = holds(_clause_before(tokens, start), "must", "needed") or holds(
        tokens[end : end + 2], "or_more", "needed"
    )
    is_range = any(
        at(tokens, place).has("to") and at(tokens, place - 1).has("figure") and at(tokens, place + 1).has("figure")
        for place in (start - 1, end)
    )
    is_range |= (
        end - start == 3
        and tokens[start + 1].has("minus")
        and (at(tokens, end).is_unknown or at(tokens, end).has("colon", "third", "you", "outcome"))
    )
    if is_amount or is_hoped or is_range:
        return None
    if role := _role_after(tokens, end):
        return role if last or _is_claimed(tokens, start, end) else None
    if last and last.role == "sum" and holds(between, "equals", "colon") and cue.has(*LABELS):
        return "total"  # `4 + 9 au dé = 13`
    if cue.has("bonus", "plus"):
        return "bonus" if last or cue.has("bonus") else None
    if role := _role_by_cue(cue, between, at(tokens, end), last):
        return role
    if holds(between, "equals") and formula and formula.has("unfinished"):
        return "total"
    return None if at(tokens, end).is_unknown else _role_in_clause(tokens, start, end, formula)


def _is_claimed(tokens: Tokens, start: int, end: int) -> bool:
    """`j'ai fait 10 au dé` and `10 au dé !` are results, unlike `un 10 au dé et je le couche`."""
    clause = _clause_before(tokens, start)
    if holds(clause, "colon", "equals") or (holds(clause, "got") and holds(clause, "first", "name")):
        return True
    is_subject = at(tokens, end + 1).has("is") or (at(tokens, end + 1).has("and", "got") and _is_chatty(tokens, end))
    if at(tokens, start - 1).has("indefinite"):
        stop = next((token for token in tokens[end : end + 3 * REACH] if token.has("stop")), EDGE)
        is_subject |= at(tokens, end + 1).is_unknown or "?" in stop.word
    return not is_subject and not (holds(clause, "is", "aim") or sum(token.is_unknown for token in clause) > 1)


def _role_after(tokens: Tokens, end: int) -> Role | None:
    is_tacked_on = (
        at(tokens, end).word == "," and at(tokens, end + 1).has("boosted") and at(tokens, end + 2).has("stop", "edge")
    )
    following = at(tokens, end + (is_tacked_on or at(tokens, end).has("open")))
    named = at(tokens, skip(tokens, end + 1, 1, "determiner"))
    if following.has("hits"):
        return "hits"
    is_on_die = following.has("on_die", "natural") or (following.has("die") and at(tokens, end).has("open"))
    if is_on_die or (following.has("aim", "to", "with") and _is_lone_die(named)):
        return "die"
    if following.has("aim", "to", "with") and named.has("counted"):
        return "total"
    if following.word == "," and at(tokens, end + 1).has("including") and holds(tokens[end + 3 : end + 5], "bonus"):
        return "boosted"
    if following.has("boosted") or (following.has("with") and named.has("bonus", "trait", "plus")):
        return "boosted"
    if following.has("in_all") or (
        following.has("total")
        and at(tokens, end + 1).has("sign")
        and not holds(tokens[end + 1 : end + 2], "colon", "equals")
    ):
        return "total"
    return "bonus" if following.has("of") and named.has("bonus") else None


def _role_by_cue(cue: Token, between: Tokens, following: Token, last: Figure | None) -> Role | None:
    if cue.has("roll", "got", "throw") and holds(between[-1:], "open") and between[-1].word == "[":
        return "die"  # rollers put the faces in square brackets
    if cue.has("die", "on_die", "natural"):
        return None if following.is_unknown or holds(between, "of", "to") else "die"
    if cue.has("hits", "total", "boosted", "in_all"):
        return "hits" if cue.has("hits") else "boosted" if cue.has("boosted") else "total"
    if cue.has("dice", "garbled"):
        is_bracketed = holds(between, "open") and following.has("close") and not holds(between, "equals", "colon")
        is_linked = holds(between, "equals", "colon", "minus") or (
            cue.has("counted") and not holds(between, "is", "of")
        )
        return "die" if is_bracketed else "total" if is_linked else None
    if last and (cue.has("so") or holds(between, "equals")):
        return "total"  # `7, donc 11`
    is_detail = (
        last and last.role in ("total", "number", "bare") and cue.has("number") and holds(between, "open", "colon")
    )
    return "die" if is_detail else None  # `6 (2)`


def _role_in_clause(tokens: Tokens, start: int, end: int, formula: Token | None) -> Role | None:
    """`j'ai fait 14` is a result, and `j'ai eu 14 à mon partiel` is not."""
    cue, clause = _cue(tokens, start), _clause_before(tokens, start)
    is_labelled = holds(clause[-2:], "colon", "equals") and (
        holds(clause, "throw", "roll") or holds(clause[-4:], "plus")
    )
    if (
        at(tokens, so := skip(tokens, end, 1, "pause")).has("so")
        and _is_number(tokens, so + 1)
        and (not formula or _is_lone_die(formula))
    ):
        return "number"  # `3, donc 7`
    is_labelled |= cue.has("roll") and at(tokens, start - 1).has("indefinite")  # `je tire un 5`
    if not (cue.has("got", "throw") or is_labelled or (cue.has("trait") and holds(clause, "throw"))):
        is_apart = not holds(clause, "has", "to", "of", "trait") and at(tokens, end).has(
            "sign", "chat", "outcome", "so"
        )
        return "bare" if is_apart and cue.has("sign", "chat", "name", "so") and not cue.has("plus", "slash") else None
    if holds(clause, "boosted") or (holds(clause, "with") and holds(clause, "bonus")):
        return "boosted"
    if holds(clause, "total", "in_all") or any(token is formula for token in tokens[max(start - REACH, 0) : start]):
        return "total"
    if holds(clause, "die", "on_die") and not holds(clause, "throw", "roll"):
        return "die"
    return "number" if holds(clause, "throw", "threw") or not _is_chatty(tokens, end) else None


def _cue(tokens: Tokens, start: int) -> Token:
    return at(tokens, _cue_place(tokens, start))


def _cue_place(tokens: Tokens, start: int) -> int:
    """The nearest word before a figure that says something about it."""
    place = start - 1
    while start - place < REACH and at(tokens, place).has(*BETWEEN) and not tokens[place].has("so", "got", "natural"):
        if tokens[place].has("line") and not at(tokens, place - 1).has("colon"):
            break
        place -= 1
    return place


def _clause_before(tokens: Tokens, start: int) -> Tokens:
    first = start
    while start - first < REACH and not (
        at(tokens, first - 1).has("stop", "edge", "figure") or tokens[first - 1].word == ","
    ):
        first -= 1
    return tokens[first:start]


def _is_chatty(tokens: Tokens, end: int) -> bool:
    """Whether the clause goes on with words that the talk of dice does not know."""
    for token in tokens[end : end + REACH]:
        if token.has("stop", "pause", "but", "so"):
            return False
        if token.is_unknown:
            return True
    return False
