"""What a request asks to roll: its formula, traits, difficulty and bonus."""

from dataclasses import replace

from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, skip
from rules.system import Trial

MAX_REASON = 120
SCORE = ("open", "figure", "close")


def trial_of(tokens: Tokens, text: str, is_hrp: bool) -> Trial:
    start = purpose_start(tokens)
    end = next(
        (end for end in range(start, len(tokens)) if tokens[end].has("pause", "stop", "difficulty")), len(tokens)
    )
    purpose = tokens[start:end]
    if any(token.has("dice", "throw") for token in purpose):
        purpose = []
    words = [*tokens[:start], *tokens[start + len(purpose) :]]
    reason = " ".join(text[purpose[0].start : purpose[-1].end].split())[:MAX_REASON] if purpose else ""
    if written := next((token.trial for token in words if token.trial and token.has("dice")), None):
        return _completed(written, words, reason)
    dice = next((token.dice for token in words if token.dice), None)
    traits = [
        next(iter(token.values("trait")), token.raw)
        for place, token in enumerate(words)
        if is_trait(words, place, is_hrp)
    ]
    if dice and len(dice.groups) == 1 and dice.count > 1 and holds(words, "keep_best"):
        dice = replace(dice, groups=(replace(dice.groups[0], keep=1),))
    bonus = _bonus(_without_details(words) if dice and dice.modifier else words)
    return Trial(
        dice.plus(bonus) if dice else None,
        tuple(dict.fromkeys(traits)),
        difficulty_in(words),
        0 if dice else bonus,
        holds(words, "speciality"),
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
    is_called_for = holds(sentence, "roll", "throw", "orders") and "?" not in sentence[-1].word
    return is_called_for and any(
        token.has("or")
        and at(sentence, skip(sentence, place - 1, -1, "pause")).has("trait", "dice")
        and at(sentence, skip(sentence, place + 1, 1, "of", "determiner", "throw", "filler")).has("trait", "dice")
        for place, token in enumerate(sentence)
    )


def without_scores(tokens: Tokens) -> list[Token]:
    """`Force (3) + Bagarre (2)` only recalls the sheet."""
    dropped: set[int] = set()
    for place, token in enumerate(tokens):
        if token.has("trait") and all(at(tokens, place + step).has(tag) for step, tag in enumerate(SCORE, 1)):
            is_term = at(tokens, place - 1).has("plus") or at(tokens, place + 4).has("plus")
            dropped.update(range(place + 1, place + 4) if is_term else ())
    return [token for place, token in enumerate(tokens) if place not in dropped]


def purpose_start(tokens: Tokens) -> int:
    """Where `pour garder ton arme` starts; `pour Marc` and `pour moi` are no purpose."""
    for place, token in enumerate(tokens):
        following = at(tokens, skip(tokens, place + 1, 1, "determiner", "you", "my", "your", "me"))
        is_verb = following.is_unknown
        if token.has("wherefore") or (token.has("for") and is_verb):
            return place
    return len(tokens)


def is_trait(tokens: Tokens, place: int, is_hrp: bool) -> bool:
    """`Force : 3` is a score and `la force` a common noun, while `un jet de Flair` names a trait that no sheet has."""
    token, before, after = tokens[place], at(tokens, place - 1), at(tokens, place + 1)
    follows_throw = at(tokens, skip(tokens, place - 1, -1, "of", "colon", "open", "opposed", "your")).has("throw")
    if token.is_unknown:
        is_added = (before.has("plus") and at(tokens, place - 2).has("trait")) or (
            after.has("plus") and at(tokens, place + 2).has("trait")
        )
        is_tested = (follows_throw and before.has("of")) or (after.has("throw") and place > 0)
        return is_added or (is_tested and (token.is_capitalised or (is_hrp and holds(tokens, "difficulty"))))
    if not token.has("trait"):
        return False
    if follows_throw or before.has("plus", "slash") or after.has("plus", "slash", "difficulty", "throw"):
        return True
    if at(tokens, skip(tokens, place + 1, 1, "colon", "equals")).has("figure") or before.has("figure", "unit", "bonus"):
        return False
    if (at(tokens, place - 2).has("figure", "unit", "bonus") and before.has("of")) or token.tags & {
        "for",
        "you",
        "filler",
    }:
        return False
    return (
        token.is_capitalised
        or (not place and after.has("sign"))
        or (before.has("open") and at(tokens, place - 2).has("trait"))
        or holds(tokens[max(place - 2, 0) : place], "roll")
        or at(tokens, place - 3).has("dice")
        or (is_hrp and not before.has("definite", "your", "my", "of", "to", "filler"))
    )


def difficulty_in(tokens: Tokens) -> int | None:
    for place, token in enumerate(tokens):
        if token.has("figure") and at(tokens, place + 1).has("or_more"):
            return token.number
        rolled = at(tokens, place - 1 - (at(tokens, place - 1).word == ","))
        is_against = token.has("against") or (token.has("to") and rolled.has("trait", "dice", "close"))
        if token.has("difficulty") or is_against:
            end = skip(tokens, place + 1, 1, "colon", "equals", "of", "to", "is", "filler", "orders")
            figure = at(tokens, end)
            if figure.has("number") and not figure.has("determiner") and not at(tokens, end + 1).has("unit"):
                return figure.number
    return None


def _without_details(tokens: Tokens) -> list[Token]:
    """In `1d10+6 (dont +2 de surprise)`, the +2 is already counted."""
    kept: list[Token] = []
    is_detail = False
    for token in tokens:
        is_detail = (
            token.has("including") or (token.has("open") and bool(kept)) or (is_detail and not token.has("close"))
        )
        if not is_detail:
            kept.append(token)
    return kept


def _bonus(tokens: Tokens) -> int:
    total = 0
    for place, token in enumerate(tokens):
        if not token.has("number") or token.has("determiner") or at(tokens, place + 1).has("unit"):
            continue
        sign = at(tokens, place - 1)
        label = at(tokens, skip(tokens, place - 1, -1, "of", "colon", "plus", "minus"))
        following = at(tokens, skip(tokens, place + 1, 1, "of"))
        if label.has("difficulty"):
            continue
        if label.has("penalty") or following.has("penalty") or (sign.has("minus") and sign.end == token.start):
            total -= token.number
        elif label.has("bonus") or following.has("bonus") or sign.has("plus"):
            total += token.number
    return total
