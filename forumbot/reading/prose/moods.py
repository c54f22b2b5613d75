"""Tells what a sentence about dice states from what it denies, supposes, recalls or asks."""

from collections.abc import Iterator

from forumbot.reading.prose.tokens import Token, Tokens, at, holds, sentences, skip

LEADING = ("filler", "and", "chat", "sign", "name")


def clauses_of(sentence: Tokens) -> list[list[Token]]:
    found: list[list[Token]] = [[]]
    for token in sentence:
        found[-1].append(token)
        if token.word in (",", ";", "—") or token.has("but"):
            found.append([])
    return [clause for clause in found if clause]


def stated(tokens: Tokens, *voiding: str) -> Iterator[list[Token]]:
    """Each sentence, without the clauses that state nothing. `voiding` are further tags that void a clause."""
    is_framed = False
    for sentence in sentences(tokens):
        kept: list[Token] = []
        for clause in clauses_of(sentence):
            is_framed |= _opens_frame(clause, voiding)
            if not is_framed:
                kept += _stated_part(clause, voiding)
            is_framed &= not clause[-1].has("but")
        # `Par exemple :` also covers the line below it.
        is_framed &= holds(sentence[-2:], "colon")
        if kept and not ("?" in sentence[-1].word and holds(sentence, "asking", "or")):
            yield kept if kept[-1] is sentence[-1] or not sentence[-1].has("stop") else [*kept, sentence[-1]]


def _opens_frame(clause: Tokens, voiding: tuple[str, ...]) -> bool:
    """`Si…,`, `Samedi,` and `Pour mémoire :` colour the rest of their sentence."""
    start = skip(clause, 0, 1, *LEADING)
    head = at(clause, start)
    is_alone = at(clause, start + 1).has("sign")
    return (
        holds(clause, "frame")
        or head.has("if")
        or (head.has("elsewhen", *voiding) and (is_alone or head.has("earlier")))
    )


def _stated_part(clause: Tokens, voiding: tuple[str, ...]) -> Tokens:
    """A negation or a subordinate voids what follows it, up to a colon; the other marks void the whole clause."""
    kept: list[Token] = []
    is_void = False
    for place, token in enumerate(clause):
        before = at(clause, place - 1)
        if token.has("unreal", "elsewhen", "if", *voiding) and not before.has("deadline"):
            return [word for word in kept if word.names] if not holds(kept, "equals", "close") else kept
        if token.has("negation") and before.has("roll", "does", "got"):
            kept = [word for word in kept if word.names]
        if token.has("negation", "asking", "reported"):
            is_void = True
        elif is_void and (token.has("so") or (token.has("first") and place and not before.has("asking", "reported"))):
            is_void = False
        if not is_void:
            kept.append(token)
    return kept
