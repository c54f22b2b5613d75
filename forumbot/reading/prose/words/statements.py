"""Tells what a sentence about dice states from what it denies, supposes, recalls or asks."""

from collections.abc import Iterator
from dataclasses import replace

from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, is_question, sentences, skip

LEADING = (Tag.FILLER, Tag.AND, Tag.CHAT, Tag.SIGN, Tag.NAME)


def stated(tokens: Tokens, *voiding: str) -> Iterator[list[Token]]:
    """Each sentence, without the clauses that state nothing. `voiding` are further tags that void a clause."""
    is_framed = False
    for sentence in sentences(tokens):
        kept: list[Token] = []
        if "!" in sentence[-1].word:  # `on lance l'initiative !` calls for it, and states no rule
            sentence = [
                replace(word, tags=frozenset({"orders", "roll", "plural"})) if word.has(Tag.RALLY) else word
                for word in sentence
            ]
        for clause in comma_clauses(sentence):
            if holds(clause, Tag.POLITE):
                clause = [token for token in clause if not token.has(Tag.WHETHER)]  # `est-ce que Marc peut me…`
            is_framed |= _opens_frame(clause, voiding)
            if not is_framed and not (is_question(sentence) and holds(clause, Tag.ASKING, Tag.OR)):
                kept += _stated_part(clause, voiding)
            is_framed &= not clause[-1].has(Tag.BUT)
        is_framed &= holds(sentence[-2:], Tag.COLON)  # `Par exemple :` also covers the line below it
        if kept:
            yield kept if kept[-1] is sentence[-1] or not sentence[-1].has(Tag.STOP) else [*kept, sentence[-1]]


def comma_clauses(sentence: Tokens) -> list[list[Token]]:
    found: list[list[Token]] = [[]]
    for place, token in enumerate(sentence):
        found[-1].append(token)
        is_decimal = at(sentence, place + 1).has(Tag.FIGURE) and at(sentence, place + 1).start == token.end
        if (token.word in (",", ";", "—") and not is_decimal) or token.has(Tag.BUT):
            found.append([])
    return [clause for clause in found if clause]


def _opens_frame(clause: Tokens, voiding: tuple[str, ...]) -> bool:
    """`Si…,`, `Samedi,` and `Pour mémoire :` colour the rest of their sentence."""
    start = skip(clause, 0, 1, *LEADING)
    head = at(clause, start)
    if holds(clause, Tag.FRAME) or head.has(Tag.IF):
        return True
    return head.has(Tag.ELSEWHEN, Tag.UNREAL, *voiding) and (
        at(clause, start + 1).has(Tag.SIGN) or head.has(Tag.EARLIER)
    )


def _stated_part(clause: Tokens, voiding: tuple[str, ...]) -> Tokens:
    """A negation voids what follows it, up to a fresh start; a time or a supposition voids the whole clause."""
    kept: list[Token] = []
    is_void = False
    for place, token in enumerate(clause):
        before = at(clause, place - 1)
        is_elsewhen = token.has(Tag.ELSEWHEN, *voiding)
        if is_elsewhen and before.has(Tag.DEADLINE):
            is_void |= holds(kept, Tag.DICE, Tag.TRAIT)  # `1d10+3 avant dimanche soir`
            continue
        if is_elsewhen or token.has(Tag.UNREAL, Tag.IF):
            is_afterthought = not is_elsewhen and holds(kept, Tag.EQUALS, Tag.CLOSE, Tag.GOT)  # `= 11 j'espère que…`
            is_afterthought |= token.has(Tag.OTHERWISE)  # `diff 8 sinon tu tombes`
            return kept if is_afterthought else [word for word in kept if word.names]
        is_complete = holds(kept, Tag.ROLL, Tag.DOES, Tag.GOT, Tag.ORDERS, Tag.EQUALS, Tag.ON_DIE, Tag.COLON, Tag.AND)
        if token.has(Tag.NEGATION, Tag.REPORTED, Tag.WAIVED) and (
            before.has(Tag.ROLL, Tag.DOES, Tag.GOT) or not is_complete
        ):
            kept = [word for word in kept if word.names]
        if token.has(Tag.NEGATION, Tag.ASKING, Tag.REPORTED, Tag.WAIVED):
            is_void = True
        elif token.has(Tag.SO, Tag.COLON) or (
            token.has(Tag.FIRST) and not before.has(Tag.ASKING, Tag.REPORTED, Tag.THAT)
        ):
            is_detail = token.has(Tag.COLON) and before.has(Tag.DICE, Tag.TRAIT, Tag.THROW, Tag.REPORTED, Tag.ROLL)
            is_void = is_void and is_detail and not holds(clause, Tag.PLEASE)
        if not is_void:
            kept.append(token)
    return kept
