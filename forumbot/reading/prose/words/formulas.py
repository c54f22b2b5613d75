"""Gathers dice formulas into single tokens: `4 + 1D10`, `1d10 − 2`, `un dé de 10 et ajoute 3`."""

from dataclasses import replace

from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, joined, skip
from rules.dice import Dice, DiceError, parse

MAX_TERMS = 12
USUAL_SIDES = (4, 6, 8, 10, 12, 20, 100)


def with_formulas(tokens: Tokens, usual_sides: int) -> list[Token]:
    """A formula is tagged `dice`; `counted` if it cannot be a road or a grid square, as `D10` can."""
    tokens = _spelled_out(_with_accents(tokens), usual_sides)
    found: list[Token] = []
    place = 0
    while place < len(tokens):
        token = tokens[place]
        if not token.has(Tag.TERM):
            found.append(token)
            place += 1
            continue
        parts = [token]
        while at(found, len(found) - 1).word == "+" and at(found, len(found) - 2).has(Tag.FIGURE):
            parts[:0] = found[-2:]
            del found[-2:]
        place = _extend(tokens, place + 1, parts)
        found.append(_formula(parts, usual_sides, at(tokens, place).has(Tag.PLUS)))
    return found


def _with_accents(tokens: Tokens) -> list[Token]:
    """The first `de` of `un de de 10` or of `résultat du de : 6` can only be a die."""
    mended = list(tokens)
    for place, token in enumerate(tokens):
        if token.has(Tag.BARE_DIE):
            before, following = at(tokens, place - 1), at(tokens, place + 1)
            has_sides = following.has(Tag.OF, Tag.TO) and at(tokens, place + 2).number in USUAL_SIDES
            is_noun = before.has(Tag.DETERMINER) and (
                following.has(Tag.PLUS, Tag.COLON, Tag.AND) or following.number in USUAL_SIDES
            )
            if is_noun or (has_sides and before.has(Tag.DETERMINER, Tag.NUMBER)):
                mended[place] = replace(token, tags=frozenset({"die"}))
    return mended


def _spelled_out(tokens: Tokens, usual_sides: int) -> list[Token]:
    """`dé de 10`, `deux dés à 6 faces` and `un dé 10` name a die, but `dé 7` gives a result."""
    found: list[Token] = []
    place = 0
    while place < len(tokens):
        token, count = tokens[place], at(found, len(found) - 1)
        sides = place + 1 + at(tokens, place + 1).has(Tag.OF, Tag.TO)
        is_linked = (
            sides > place + 1 or count.has(Tag.NUMBER) or at(tokens, sides + 1).has(Tag.SIDES, Tag.COLON, Tag.EQUALS)
        )
        if token.has(Tag.DIE) and at(tokens, sides).number in USUAL_SIDES and is_linked:
            end = sides + 1 + at(tokens, sides + 1).has(Tag.SIDES)
            word = f"{found.pop().number if count.has(Tag.NUMBER) else ''}d{tokens[sides].number}"
            token = Token(word, token.raw, token.start, tokens[end - 1].end, frozenset({"term", "spelled"}))
            place = end - 1
        elif token.has(Tag.NUMBER) and at(tokens, place + 1).has(Tag.SIDES) and at(tokens, place + 2).has(Tag.DIE):
            place += 2  # `ten-sided die`
            token = Token(f"d{token.number}", token.raw, token.start, tokens[place].end, frozenset({"term", "spelled"}))
        elif token.has(Tag.DIE) and count.has(Tag.DETERMINER) and _adds_figure(tokens, place + 1):
            token = Token(f"d{usual_sides}", token.raw, token.start, token.end, frozenset({"term", "spelled"}))
        elif token.has(Tag.TERM) and token.word[0] == "d" and count.has(Tag.NUMBER) and _is_count(found):
            token = Token(f"{found.pop().number}{token.word}", token.raw, count.start, token.end, token.tags)
        elif token.has(Tag.DIE) and count.has(Tag.NUMBER) and count.number > 1 and _is_count(found):
            token = Token(f"{found.pop().number}d{usual_sides}", token.raw, count.start, token.end, frozenset({"term"}))
        found.append(token)
        place += 1
    return found


def _adds_figure(tokens: Tokens, place: int) -> bool:
    sign = skip(tokens, place, 1, Tag.AND)
    return at(tokens, sign).has(Tag.PLUS) and at(tokens, sign + 1).has(Tag.NUMBER)


def _is_count(before: Tokens) -> bool:
    return not before[-1].has(Tag.FIGURE) or not at(before, len(before) - 2).has(Tag.GOT, Tag.EQUALS, Tag.TOTAL)


def _extend(tokens: Tokens, place: int, parts: list[Token]) -> int:
    while len(parts) < 2 * MAX_TERMS:
        start = (
            skip(tokens, place, 1, Tag.AND, Tag.WITH)
            if parts[0].has(Tag.SPELLED) or at(tokens, place).has(Tag.AND)
            else place
        )
        sign = at(tokens, start)
        end = skip(tokens, start + 1, 1, Tag.PLUS) if sign.has(Tag.PLUS) else start + 1
        operand = at(tokens, end)
        is_dash = sign.word == "-" and len(parts) > 1 and operand.start > sign.end and parts[-1].start == parts[-2].end
        if not sign.has(Tag.PLUS, Tag.MINUS) or not operand.has(Tag.NUMBER, Tag.TERM) or is_dash:
            break
        if operand.has(Tag.DETERMINER) and not at(tokens, end + 1).has(Tag.SIGN):
            break
        parts += [Token("+" if sign.has(Tag.PLUS) else "-", start=sign.start, end=sign.end), operand]
        place = end + 1
    return place


def _formula(parts: list[Token], usual_sides: int, is_open: bool) -> Token:
    """`unfinished` if it goes on with something else than a figure, as in `1d10 + Force`."""
    dice: Dice | None
    try:
        dice = parse("".join(str(part.number) if part.has(Tag.NUMBER) else part.word for part in parts), usual_sides)
    except DiceError:
        dice = None
    is_counted = len(parts) > 1 or parts[0].word[0].isdigit()
    tags = {"dice" if dice else "garbled", *(["counted"] if is_counted else []), *(["unfinished"] if is_open else [])}
    token = joined(parts, frozenset(tags))
    token.dice = dice
    return token
