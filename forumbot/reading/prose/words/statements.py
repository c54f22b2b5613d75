"""Tells what a sentence about dice states from what it denies, supposes, recalls or asks."""

from collections.abc import Iterator
from dataclasses import replace

from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, is_question, sentences, skip

LEADING = ("filler", "and", "chat", "sign", "name")


def stated(tokens: Tokens, *voiding: str) -> Iterator[list[Token]]:
    """Each sentence, without the clauses that state nothing. `voiding` are further tags that void a clause."""
    is_framed = False
    for sentence in sentences(tokens):
        kept: list[Token] = []
        if "!" in sentence[-1].word:  # `on lance l'initiative !` calls for it, and states no rule
            sentence = [
                replace(word, tags=frozenset({"orders", "roll", "plural"})) if word.has("rally") else word
                for word in sentence
            ]
        for clause in comma_clauses(sentence):
            if holds(clause, "polite"):
                clause = [token for token in clause if not token.has("whether")]  # `est-ce que Marc peut me…`
            is_framed |= _opens_frame(clause, voiding)
            if not is_framed and not (is_question(sentence) and holds(clause, "asking", "or")):
                kept += _stated_part(clause, voiding)
            is_framed &= not clause[-1].has("but")
        is_framed &= holds(sentence[-2:], "colon")  # `Par exemple :` also covers the line below it
        if kept:
            yield kept if kept[-1] is sentence[-1] or not sentence[-1].has("stop") else [*kept, sentence[-1]]


def comma_clauses(sentence: Tokens) -> list[list[Token]]:
    found: list[list[Token]] = [[]]
    for place, token in enumerate(sentence):
        found[-1].append(token)
        is_decimal = at(sentence, place + 1).has("figure") and at(sentence, place + 1).start == token.end
        if (token.word in (",", ";", "—") and not is_decimal) or token.has("but"):
            found.append([])
    return [clause for clause in found if clause]


def _opens_frame(clause: Tokens, voiding: tuple[str, ...]) -> bool:
    """`Si…,`, `Samedi,` and `Pour mémoire :` colour the rest of their sentence."""
    start = skip(clause, 0, 1, *LEADING)
    head = at(clause, start)
    if holds(clause, "frame") or head.has("if"):
        return True
    return head.has("elsewhen", "unreal", *voiding) and (at(clause, start + 1).has("sign") or head.has("earlier"))


def _stated_part(clause: Tokens, voiding: tuple[str, ...]) -> Tokens:
    """A negation voids what follows it, up to a fresh start; a time or a supposition voids the whole clause."""
    kept: list[Token] = []
    is_void = False
    for place, token in enumerate(clause):
        before = at(clause, place - 1)
        is_elsewhen = token.has("elsewhen", *voiding)
        if is_elsewhen and before.has("deadline"):
            is_void |= holds(kept, "dice", "trait")  # `1d10+3 avant dimanche soir`
            continue
        if is_elsewhen or token.has("unreal", "if"):
            is_afterthought = not is_elsewhen and holds(kept, "equals", "close", "got")  # `= 11 j'espère que…`
            is_afterthought |= token.has("otherwise")  # `diff 8 sinon tu tombes`
            return kept if is_afterthought else [word for word in kept if word.names]
        is_complete = holds(kept, "roll", "does", "got", "orders", "equals", "on_die", "colon", "and")
        if token.has("negation", "reported", "waived") and (before.has("roll", "does", "got") or not is_complete):
            kept = [word for word in kept if word.names]
        if token.has("negation", "asking", "reported", "waived"):
            is_void = True
        elif token.has("so", "colon") or (token.has("first") and not before.has("asking", "reported", "that")):
            is_detail = token.has("colon") and before.has("dice", "trait", "throw", "reported", "roll")
            is_void = is_void and is_detail and not holds(clause, "please")
        if not is_void:
            kept.append(token)
    return kept
