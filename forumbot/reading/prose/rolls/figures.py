"""Finds the figures that a text gives as a result, and what each one is: a die, a total, a count of hits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from forumbot.reading.prose.words.tags import Tag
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
        if token.has(Tag.DICE, Tag.GARBLED):
            formula = token
        if token.has(Tag.NO_HITS):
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
                and not _cue(tokens, figure.place).has(Tag.TOTAL)
            ):
                figure = replace(figure, role="die")
            last = replace(figure, formula=formula)
            yield last


def _formula_after(tokens: Tokens, end: int) -> Token | None:
    """The `d10` of `7 sur le d10`."""
    place = skip(tokens, end, 1, Tag.AIM, Tag.TO, Tag.WITH, Tag.DETERMINER, Tag.OPEN)
    return (
        tokens[place]
        if at(tokens, place).has(Tag.DICE) and not at(tokens, place + 1).has(Tag.EQUALS, Tag.COLON)
        else None
    )


def _is_lone_die(formula: Token | None) -> bool:
    if formula is None or formula.dice is None:
        return False
    return formula.dice.count == 1 and not formula.dice.modifier and not formula.has(Tag.UNFINISHED)


def _is_number(tokens: Tokens, place: int) -> bool:
    """`un` is a figure only in `un au dé` or `un succès`."""
    token = at(tokens, place)
    return token.has(Tag.NUMBER) and (
        not token.has(Tag.DETERMINER) or at(tokens, place + 1).has(Tag.ON_DIE, Tag.NATURAL, Tag.HITS)
    )


def _sum(tokens: Tokens, start: int) -> Reading | None:
    """`6+4`, `6 (dé) + 3 (Force) + 1`, `7 au dé + 4 de bonus`."""
    terms, end, cue = [tokens[start].number], start + 1, _cue(tokens, start)
    die_term = 0 if cue.has(Tag.DIE, Tag.ON_DIE) else None
    while True:
        sign = _past_label(tokens, end)
        if holds(tokens[end:sign], Tag.DIE, Tag.ON_DIE, Tag.NATURAL, Tag.DICE):
            die_term = len(terms) - 1
        operand = skip(tokens, sign + 1, 1, *LABELS, Tag.OPEN)
        is_minus = at(tokens, sign).has(Tag.MINUS) and (
            tokens[sign].word != "-" or _is_equation(tokens, operand) or (len(terms) > 1 and _is_signed(tokens, sign))
        )
        if not (at(tokens, sign).has(Tag.PLUS) or is_minus) or not _is_number(tokens, operand):
            break
        if die_term is None and holds(tokens[end:sign], Tag.WITH) and not _is_equation(tokens, operand):
            break  # `13 avec le +4` already holds it
        if holds(tokens[sign:operand], Tag.DIE):
            die_term = len(terms)
        terms.append(-tokens[operand].number if is_minus else tokens[operand].number)
        end = operand + 1
    if len(terms) == 1:
        return None
    is_announced = die_term is not None or cue.has(
        Tag.GOT, Tag.ROLL, Tag.DICE, Tag.TOTAL, Tag.THROW, Tag.EDGE, Tag.STOP, Tag.NUMBER
    )
    is_announced |= at(tokens, start - 1).has(Tag.COLON) and holds(_clause_before(tokens, start), Tag.THROW)
    is_result = is_announced or at(tokens, skip(tokens, sign, 1, Tag.PAUSE)).has(Tag.EQUALS, Tag.SO, Tag.TOTAL)
    is_stat = cue.has(Tag.UNIT, Tag.STAT, Tag.DIFFICULTY, Tag.BONUS) or at(tokens, skip(tokens, end, 1, Tag.OF)).has(
        Tag.UNIT
    )
    return Figure("sum", (*terms,), start, die_term=die_term) if is_result and not is_stat else None, sign


def _past_label(tokens: Tokens, place: int) -> int:
    """Skips what names a term, if a sign follows it."""
    end = skip(tokens, place, 1, *LABELS, Tag.CLOSE)
    if at(tokens, end).has(Tag.OPEN):
        inner = tokens[end + 1 : end + REACH]
        close = next((close for close, token in enumerate(inner) if token.has(Tag.CLOSE, Tag.NUMBER)), None)
        if close is not None and inner[close].has(Tag.CLOSE):
            end += close + 2
    if at(tokens, end).word == "," and (at(tokens, end + 1).has(Tag.PLUS) or _is_signed(tokens, end + 1)):
        end += 1
    return end if at(tokens, end).has(Tag.PLUS, Tag.MINUS, Tag.EQUALS) else place


def _is_signed(tokens: Tokens, sign: int) -> bool:
    """The `-` of `, -1`, unlike that of `10-12` or of `7 - 11`."""
    token = at(tokens, sign)
    return token.has(Tag.MINUS) and at(tokens, sign - 1).end < token.start == at(tokens, sign + 1).start - 1


def _is_equation(tokens: Tokens, operand: int) -> bool:
    return at(tokens, _past_label(tokens, operand + 1)).has(Tag.EQUALS, Tag.PLUS, Tag.SO)


def _versus(tokens: Tokens, start: int, expected: Dice) -> Reading | None:
    """`34/55`; also `34 sur 55`, where the die is rolled under a score. Not a date, nor what is left of a gauge."""
    second = skip(tokens, start + 2, 1, Tag.DETERMINER)
    may_be_under = expected.groups[0].sides >= SMALLEST_ROLL_UNDER and not expected.modifier
    is_pair = at(tokens, start + 1).has(Tag.SLASH, *(["out_of"] if may_be_under else []))
    if not is_pair or not at(tokens, second).has(Tag.FIGURE) or expected.count > 1:
        return None
    cue, following = _cue(tokens, start), at(tokens, skip(tokens, second + 1, 1, Tag.OF))
    is_date = (
        at(tokens, start - 1).has(Tag.DEFINITE, Tag.DEADLINE)
        or tokens[second].raw[0] == "0"
        or following.has(Tag.SLASH)
    )
    is_gauge = cue.has(Tag.UNIT, Tag.STAT, Tag.NAME) or (following.has(Tag.UNIT, Tag.STAT) and following.word != "%")
    is_cued = (
        cue.has(Tag.DICE)
        or (cue.has(Tag.GOT) and may_be_under)
        or cue.raw.isupper()
        or holds(_clause_before(tokens, start), Tag.THROW)
    )
    is_cued |= at(tokens, start - 1).has(Tag.COLON) and tokens[second].number > SMALLEST_ROLL_UNDER
    is_chat = cue.is_unknown or (not may_be_under and _is_chatty(tokens, second + 1))
    if is_date or is_gauge or (is_chat and not is_cued):
        return None, second + 1 + 2 * following.has(Tag.SLASH)
    return Figure("versus", (tokens[start].number, tokens[second].number), start), second + 1


def _run(tokens: Tokens, start: int, expected: Dice, formula: Token | None, last: Figure | None) -> Reading:
    """One figure, or a list of faces."""
    values, end = [tokens[start].number], start + 1
    while len(values) <= MAX_DICE:
        following = end + (at(tokens, end).word in (",", "-", "/", ";") or at(tokens, end).has(Tag.AND))
        is_apart = _role_after(tokens, following + 1) in ("total", "boosted", "hits")
        if not _is_number(tokens, following) or is_apart or at(tokens, following + 1).has(Tag.UNIT, Tag.PLUS):
            break
        values.append(tokens[following].number)
        end = following + 1
    if at(tokens, end).has(Tag.OR) and _is_number(tokens, end + 1):
        is_result = _role(tokens, start, end + 2, formula, last) not in (None, "bare")
        return Figure("unsure", (*values,), start) if is_result else None, end + 2
    role = _role(tokens, start, end, formula, last)
    if len(values) > 1 and role in ("total", "number", "bare", "hits"):
        role = "die" if role != "bare" or expected.count > 1 else "versus"
    elif len(values) > 2 and role is None and at(tokens, skip(tokens, end, 1, Tag.SIGN, Tag.SO) + 1).has(Tag.HITS):
        role = "die"
    if tokens[start].raw == "00" and expected.groups[0].sides == PERCENTILE:
        values[0] = PERCENTILE
    return Figure(role, (*values,), start) if role else None, end


def _role(tokens: Tokens, start: int, end: int, formula: Token | None, last: Figure | None) -> Role | None:
    """The words just after a figure decide first, then those just before it, then the rest of its clause."""
    cue_place = _cue_place(tokens, start)
    cue, between = at(tokens, cue_place), tokens[cue_place + 1 : start]
    is_amount = at(tokens, skip(tokens, end, 1, Tag.OF)).has(Tag.UNIT, Tag.STAT) or cue.has(
        Tag.DIFFICULTY, Tag.UNIT, Tag.STAT
    )
    is_hoped = holds(_clause_before(tokens, start), Tag.MUST, Tag.NEEDED) or holds(
        tokens[end : end + 2], Tag.OR_MORE, Tag.NEEDED
    )
    is_range = any(
        at(tokens, place).has(Tag.TO)
        and at(tokens, place - 1).has(Tag.FIGURE)
        and at(tokens, place + 1).has(Tag.FIGURE)
        for place in (start - 1, end)
    )
    is_range |= (
        end - start == 3
        and tokens[start + 1].has(Tag.MINUS)
        and (at(tokens, end).is_unknown or at(tokens, end).has(Tag.COLON, Tag.THIRD, Tag.YOU, Tag.OUTCOME))
    )
    if is_amount or is_hoped or is_range:
        return None
    if role := _role_after(tokens, end):
        return role if last or _is_claimed(tokens, start, end) else None
    if last and last.role == "sum" and holds(between, Tag.EQUALS, Tag.COLON) and cue.has(*LABELS):
        return "total"  # `4 + 9 au dé = 13`
    if cue.has(Tag.BONUS, Tag.PLUS):
        return "bonus" if last or cue.has(Tag.BONUS) else None
    if role := _role_by_cue(cue, between, at(tokens, end), last):
        return role
    if holds(between, Tag.EQUALS) and formula and formula.has(Tag.UNFINISHED):
        return "total"
    return None if at(tokens, end).is_unknown else _role_in_clause(tokens, start, end, formula)


def _is_claimed(tokens: Tokens, start: int, end: int) -> bool:
    """`j'ai fait 10 au dé` and `10 au dé !` are results, unlike `un 10 au dé et je le couche`."""
    clause = _clause_before(tokens, start)
    if holds(clause, Tag.COLON, Tag.EQUALS) or (holds(clause, Tag.GOT) and holds(clause, Tag.FIRST, Tag.NAME)):
        return True
    is_subject = at(tokens, end + 1).has(Tag.IS) or (
        at(tokens, end + 1).has(Tag.AND, Tag.GOT) and _is_chatty(tokens, end)
    )
    if at(tokens, start - 1).has(Tag.INDEFINITE):
        stop = next((token for token in tokens[end : end + 3 * REACH] if token.has(Tag.STOP)), EDGE)
        is_subject |= at(tokens, end + 1).is_unknown or "?" in stop.word
    return not is_subject and not (holds(clause, Tag.IS, Tag.AIM) or sum(token.is_unknown for token in clause) > 1)


def _role_after(tokens: Tokens, end: int) -> Role | None:
    is_tacked_on = (
        at(tokens, end).word == ","
        and at(tokens, end + 1).has(Tag.BOOSTED)
        and at(tokens, end + 2).has(Tag.STOP, Tag.EDGE)
    )
    following = at(tokens, end + (is_tacked_on or at(tokens, end).has(Tag.OPEN)))
    named = at(tokens, skip(tokens, end + 1, 1, Tag.DETERMINER))
    if following.has(Tag.HITS):
        return "hits"
    is_on_die = following.has(Tag.ON_DIE, Tag.NATURAL) or (following.has(Tag.DIE) and at(tokens, end).has(Tag.OPEN))
    if is_on_die or (following.has(Tag.AIM, Tag.TO, Tag.WITH) and _is_lone_die(named)):
        return "die"
    if following.has(Tag.AIM, Tag.TO, Tag.WITH) and named.has(Tag.COUNTED):
        return "total"
    if following.word == "," and at(tokens, end + 1).has(Tag.INCLUDING) and holds(tokens[end + 3 : end + 5], Tag.BONUS):
        return "boosted"
    if following.has(Tag.BOOSTED) or (following.has(Tag.WITH) and named.has(Tag.BONUS, Tag.TRAIT, Tag.PLUS)):
        return "boosted"
    if following.has(Tag.IN_ALL) or (
        following.has(Tag.TOTAL)
        and at(tokens, end + 1).has(Tag.SIGN)
        and not holds(tokens[end + 1 : end + 2], Tag.COLON, Tag.EQUALS)
    ):
        return "total"
    return "bonus" if following.has(Tag.OF) and named.has(Tag.BONUS) else None


def _role_by_cue(cue: Token, between: Tokens, following: Token, last: Figure | None) -> Role | None:
    if cue.has(Tag.ROLL, Tag.GOT, Tag.THROW) and holds(between[-1:], Tag.OPEN) and between[-1].word == "[":
        return "die"  # rollers put the faces in square brackets
    if cue.has(Tag.DIE, Tag.ON_DIE, Tag.NATURAL):
        return None if following.is_unknown or holds(between, Tag.OF, Tag.TO) else "die"
    if cue.has(Tag.HITS, Tag.TOTAL, Tag.BOOSTED, Tag.IN_ALL):
        return "hits" if cue.has(Tag.HITS) else "boosted" if cue.has(Tag.BOOSTED) else "total"
    if cue.has(Tag.DICE, Tag.GARBLED):
        is_bracketed = (
            holds(between, Tag.OPEN) and following.has(Tag.CLOSE) and not holds(between, Tag.EQUALS, Tag.COLON)
        )
        is_linked = holds(between, Tag.EQUALS, Tag.COLON, Tag.MINUS) or (
            cue.has(Tag.COUNTED) and not holds(between, Tag.IS, Tag.OF)
        )
        return "die" if is_bracketed else "total" if is_linked else None
    if last and (cue.has(Tag.SO) or holds(between, Tag.EQUALS)):
        return "total"  # `7, donc 11`
    is_detail = (
        last
        and last.role in ("total", "number", "bare")
        and cue.has(Tag.NUMBER)
        and holds(between, Tag.OPEN, Tag.COLON)
    )
    return "die" if is_detail else None  # `6 (2)`


def _role_in_clause(tokens: Tokens, start: int, end: int, formula: Token | None) -> Role | None:
    """`j'ai fait 14` is a result, and `j'ai eu 14 à mon partiel` is not."""
    cue, clause = _cue(tokens, start), _clause_before(tokens, start)
    is_labelled = holds(clause[-2:], Tag.COLON, Tag.EQUALS) and (
        holds(clause, Tag.THROW, Tag.ROLL) or holds(clause[-4:], Tag.PLUS)
    )
    if (
        at(tokens, so := skip(tokens, end, 1, Tag.PAUSE)).has(Tag.SO)
        and _is_number(tokens, so + 1)
        and (not formula or _is_lone_die(formula))
    ):
        return "number"  # `3, donc 7`
    is_labelled |= cue.has(Tag.ROLL) and at(tokens, start - 1).has(Tag.INDEFINITE)  # `je tire un 5`
    if not (cue.has(Tag.GOT, Tag.THROW) or is_labelled or (cue.has(Tag.TRAIT) and holds(clause, Tag.THROW))):
        is_apart = not holds(clause, Tag.HAS, Tag.TO, Tag.OF, Tag.TRAIT) and at(tokens, end).has(
            Tag.SIGN, Tag.CHAT, Tag.OUTCOME, Tag.SO
        )
        return (
            "bare"
            if is_apart and cue.has(Tag.SIGN, Tag.CHAT, Tag.NAME, Tag.SO) and not cue.has(Tag.PLUS, Tag.SLASH)
            else None
        )
    if holds(clause, Tag.BOOSTED) or (holds(clause, Tag.WITH) and holds(clause, Tag.BONUS)):
        return "boosted"
    if holds(clause, Tag.TOTAL, Tag.IN_ALL) or any(token is formula for token in tokens[max(start - REACH, 0) : start]):
        return "total"
    if holds(clause, Tag.DIE, Tag.ON_DIE) and not holds(clause, Tag.THROW, Tag.ROLL):
        return "die"
    return "number" if holds(clause, Tag.THROW, Tag.THREW) or not _is_chatty(tokens, end) else None


def _cue(tokens: Tokens, start: int) -> Token:
    return at(tokens, _cue_place(tokens, start))


def _cue_place(tokens: Tokens, start: int) -> int:
    """The nearest word before a figure that says something about it."""
    place = start - 1
    while (
        start - place < REACH
        and at(tokens, place).has(*BETWEEN)
        and not tokens[place].has(Tag.SO, Tag.GOT, Tag.NATURAL)
    ):
        if tokens[place].has(Tag.LINE) and not at(tokens, place - 1).has(Tag.COLON):
            break
        place -= 1
    return place


def _clause_before(tokens: Tokens, start: int) -> Tokens:
    first = start
    while start - first < REACH and not (
        at(tokens, first - 1).has(Tag.STOP, Tag.EDGE, Tag.FIGURE) or tokens[first - 1].word == ","
    ):
        first -= 1
    return tokens[first:start]


def _is_chatty(tokens: Tokens, end: int) -> bool:
    """Whether the clause goes on with words that the talk of dice does not know."""
    for token in tokens[end : end + REACH]:
        if token.has(Tag.STOP, Tag.PAUSE, Tag.BUT, Tag.SO):
            return False
        if token.is_unknown:
            return True
    return False
