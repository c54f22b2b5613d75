"""What a request asks to roll: its formula, traits, difficulty and bonus."""

from dataclasses import replace

from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, skip
from rules.system import Trial

MAX_REASON = 120
SCORE = (Tag.OPEN, Tag.FIGURE, Tag.CLOSE)


def trial_of(tokens: Tokens, text: str, is_hrp: bool) -> Trial:
    start = purpose_start(tokens)
    end = next(
        (end for end in range(start, len(tokens)) if tokens[end].has(Tag.PAUSE, Tag.STOP, Tag.DIFFICULTY)), len(tokens)
    )
    purpose = tokens[start:end]
    if any(token.has(Tag.DICE, Tag.THROW) for token in purpose):
        purpose = []
    words = [*tokens[:start], *tokens[start + len(purpose) :]]
    reason = " ".join(text[purpose[0].start : purpose[-1].end].split())[:MAX_REASON] if purpose else ""
    if written := next((token.trial for token in words if token.trial and token.has(Tag.DICE)), None):
        return _completed(written, words, reason)
    dice = next((token.dice for token in words if token.dice), None)
    traits = [
        next(iter(token.values("trait")), token.raw)
        for place, token in enumerate(words)
        if is_trait(words, place, is_hrp)
    ]
    if dice and len(dice.groups) == 1 and dice.count > 1 and holds(words, Tag.KEEP_BEST):
        dice = replace(dice, groups=(replace(dice.groups[0], keep=1),))
    bonus = _bonus(_without_details(words) if dice and dice.modifier else words)
    return Trial(
        dice.plus(bonus) if dice else None,
        tuple(dict.fromkeys(traits)),
        difficulty_in(words),
        0 if dice else bonus,
        holds(words, Tag.SPECIALITY),
        reason,
        edge=0 if dice and dice.count > 1 else sum(token.trial.edge for token in words if token.trial),
    )


def _completed(written: Trial, words: Tokens, reason: str) -> Trial:
    """What the sentence adds to a roll that was written out in full."""
    bonus = _bonus(_without_details(words))
    trial = (
        replace(written, dice=written.dice.plus(bonus))
        if written.dice
        else replace(written, bonus=written.bonus + bonus)
    )
    return replace(
        trial,
        difficulty=difficulty_in(words) if trial.difficulty is None else trial.difficulty,
        reason=reason or trial.reason,
    )


def offers_two_rolls(sentence: Tokens) -> bool:
    """`jet de Force ou de Dextérité`: the bot does not choose."""
    is_own = any(token.has(Tag.FIRST) and at(sentence, place + 1).has(Tag.ROLL) for place, token in enumerate(sentence))
    is_called_for = holds(sentence, Tag.ROLL, Tag.THROW, Tag.ORDERS) and (is_own or "?" not in sentence[-1].word)
    return is_called_for and any(
        token.has(Tag.OR)
        and at(sentence, skip(sentence, place - 1, -1, Tag.PAUSE)).has(Tag.TRAIT, Tag.DICE)
        and at(sentence, skip(sentence, place + 1, 1, Tag.OF, Tag.DETERMINER, Tag.THROW, Tag.FILLER)).has(
            Tag.TRAIT, Tag.DICE
        )
        for place, token in enumerate(sentence)
    )


def without_scores(tokens: Tokens) -> list[Token]:
    """`Force (3) + Bagarre (2)` only recalls the sheet."""
    dropped: set[int] = set()
    for place, token in enumerate(tokens):
        if token.has(Tag.TRAIT) and all(at(tokens, place + step).has(tag) for step, tag in enumerate(SCORE, 1)):
            is_term = at(tokens, place - 1).has(Tag.PLUS) or at(tokens, place + 4).has(Tag.PLUS)
            dropped.update(range(place + 1, place + 4) if is_term else ())
    return [token for place, token in enumerate(tokens) if place not in dropped]


def purpose_start(tokens: Tokens) -> int:
    """Where `pour garder ton arme` starts; `pour Marc` and `pour moi` are no purpose."""
    for place, token in enumerate(tokens):
        following = at(tokens, skip(tokens, place + 1, 1, Tag.DETERMINER, Tag.YOU, Tag.MY, Tag.YOUR, Tag.ME))
        is_verb = following.is_unknown
        if token.has(Tag.WHEREFORE) or (token.has(Tag.FOR) and is_verb):
            return place
    return len(tokens)


def is_trait(tokens: Tokens, place: int, is_hrp: bool) -> bool:
    """`Force : 3` is a score and `la force` a common noun, while `un jet de Flair` names a trait that no sheet has."""
    token, before, after = tokens[place], at(tokens, place - 1), at(tokens, place + 1)
    follows_throw = at(tokens, skip(tokens, place - 1, -1, Tag.OF, Tag.COLON, Tag.OPEN, Tag.OPPOSED, Tag.YOUR)).has(
        Tag.THROW
    )
    if token.is_unknown:
        is_added = (before.has(Tag.PLUS) and at(tokens, place - 2).has(Tag.TRAIT)) or (
            after.has(Tag.PLUS) and at(tokens, place + 2).has(Tag.TRAIT)
        )
        is_tested = (follows_throw and before.has(Tag.OF)) or (after.has(Tag.THROW) and place > 0)
        return is_added or (is_tested and (token.is_capitalised or (is_hrp and holds(tokens, Tag.DIFFICULTY))))
    if not token.has(Tag.TRAIT):
        return False
    if follows_throw or before.has(Tag.PLUS, Tag.SLASH) or after.has(Tag.PLUS, Tag.SLASH, Tag.DIFFICULTY, Tag.THROW):
        return True
    if at(tokens, skip(tokens, place + 1, 1, Tag.COLON, Tag.EQUALS)).has(Tag.FIGURE) or before.has(
        Tag.FIGURE, Tag.UNIT, Tag.BONUS
    ):
        return False
    if (at(tokens, place - 2).has(Tag.FIGURE, Tag.UNIT, Tag.BONUS) and before.has(Tag.OF)) or token.tags & {
        "for",
        "you",
        "filler",
    }:
        return False
    return (
        token.is_capitalised
        or (not place and after.has(Tag.SIGN))
        or (before.has(Tag.OPEN) and at(tokens, place - 2).has(Tag.TRAIT))
        or holds(tokens[max(place - 2, 0) : place], Tag.ROLL)
        or at(tokens, place - 3).has(Tag.DICE)
        or (is_hrp and not before.has(Tag.DEFINITE, Tag.YOUR, Tag.MY, Tag.OF, Tag.TO, Tag.FILLER))
    )


def difficulty_in(tokens: Tokens) -> int | None:
    for place, token in enumerate(tokens):
        if token.has(Tag.FIGURE) and at(tokens, place + 1).has(Tag.OR_MORE):
            return token.number
        rolled = at(tokens, place - 1 - (at(tokens, place - 1).word == ","))
        is_against = token.has(Tag.AGAINST) or (token.has(Tag.TO) and rolled.has(Tag.TRAIT, Tag.DICE, Tag.CLOSE))
        if token.has(Tag.DIFFICULTY) or is_against:
            end = skip(tokens, place + 1, 1, Tag.COLON, Tag.EQUALS, Tag.OF, Tag.TO, Tag.IS, Tag.FILLER, Tag.ORDERS)
            figure = at(tokens, end)
            if figure.has(Tag.NUMBER) and not figure.has(Tag.DETERMINER) and not at(tokens, end + 1).has(Tag.UNIT):
                return figure.number
    return None


def _without_details(tokens: Tokens) -> list[Token]:
    """In `1d10+6 (dont +2 de surprise)`, the +2 is already counted."""
    kept: list[Token] = []
    is_detail = False
    for token in tokens:
        is_detail = (
            token.has(Tag.INCLUDING) or (token.has(Tag.OPEN) and bool(kept)) or (is_detail and not token.has(Tag.CLOSE))
        )
        if not is_detail:
            kept.append(token)
    return kept


def _bonus(tokens: Tokens) -> int:
    total = 0
    for place, token in enumerate(tokens):
        if not token.has(Tag.NUMBER) or token.has(Tag.DETERMINER) or at(tokens, place + 1).has(Tag.UNIT):
            continue
        sign = at(tokens, place - 1)
        label = at(tokens, skip(tokens, place - 1, -1, Tag.OF, Tag.COLON, Tag.PLUS, Tag.MINUS))
        following = at(tokens, skip(tokens, place + 1, 1, Tag.OF))
        if label.has(Tag.DIFFICULTY):
            continue
        if label.has(Tag.PENALTY) or following.has(Tag.PENALTY) or (sign.has(Tag.MINUS) and sign.end == token.start):
            total -= token.number
        elif label.has(Tag.BONUS) or following.has(Tag.BONUS) or sign.has(Tag.PLUS):
            total += token.number
    return total
