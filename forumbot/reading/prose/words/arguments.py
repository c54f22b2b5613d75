"""Finds a system's own arguments: `à longue portée` in a story; `défense 1 dK` or `après Bran` in HRP."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from forumbot.reading.prose.words.lexicon import Lexicon, Vocabulary
from forumbot.reading.prose.words.statements import comma_clauses
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, is_question, sentences, skip
from rules.scene import Value
from rules.system import Parameter, System


@dataclass(frozen=True, slots=True)
class Argument:
    key: str
    value: Value
    start: int
    end: int
    has_operand: bool  # a figure or a name, which then means nothing else in its text

    def covers(self, token: Token) -> bool:
        return self.has_operand and self.start <= token.start < self.end


def plain_clauses(words: Tokens, vocabulary: Vocabulary) -> Iterator[list[Token]]:
    """The HRP clauses that state something about now, other than what the fighter has in store."""
    for sentence in sentences(words):
        tagged = vocabulary.rolls.tag(sentence)
        if not is_question(sentence) and not holds(tagged, Tag.NEGATION, Tag.IF, Tag.UNREAL, Tag.ELSEWHEN, Tag.EARLIER):
            yield from (clause for clause in comma_clauses(sentence) if not _is_stock(vocabulary.rolls.tag(clause)))


def _is_stock(clause: Tokens) -> bool:
    """`il me reste 2 dK`, `j'ai encore 1 point de Chance`."""
    return holds(clause, Tag.STOCK) or any(
        token.has(Tag.HAS) and at(clause, skip(clause, place + 1, 1, Tag.FILLER)).has(Tag.NUMBER, Tag.TERM)
        for place, token in enumerate(clause)
    )


def arguments_in(words: Tokens, lexicon: Lexicon, vocabulary: Vocabulary, system: System) -> Iterator[Argument]:
    parameters = {parameter.key: parameter for parameter in system.action_parameters}
    tokens, counts = _with_counts_apart(words, lexicon, vocabulary)
    tokens = lexicon.tag(tokens)
    for place, token in enumerate(tokens):
        for key, _, choice in (argument.partition("=") for argument in token.values("argument")):
            parameter = parameters.get(key)
            if parameter is None:
                continue
            if parameter.kind == "number":
                yield from _number(parameter, tokens, place, counts)
            elif parameter.kind == "text":
                yield from _fighter(key, tokens, place, vocabulary)
            elif (parameter.kind == "flag" or choice) and _is_meant(key, tokens, place):
                yield Argument(key, parameter.kind == "flag" or choice, token.start, token.end, has_operand=False)


def _with_counts_apart(words: Tokens, lexicon: Lexicon, vocabulary: Vocabulary) -> tuple[list[Token], list[Token]]:
    """The words, and the counts of dice taken out of them, so that `défense : 2 dK` holds the phrase `défense dK`."""
    tokens: list[Token] = []
    counts: list[Token] = []
    for word in words:
        name = word.word.lstrip("0123456789")
        if word.has(Tag.TERM) and lexicon.of(name):
            if name != word.word:
                counts.append(replace(word, number=int(word.word.removesuffix(name))))
            elif tokens and tokens[-1].has(Tag.NUMBER):
                count = tokens.pop()
                word = replace(word, start=count.start, number=count.number)
                counts.append(word)
            if tokens and tokens[-1].has(Tag.COLON, Tag.PLUS):
                tokens.pop()
            word = replace(word, word=name)
        elif "number" in vocabulary.story.of(word.word) and not word.names:
            word = vocabulary.story.tag([word])[0]
        tokens.append(word)
    return tokens, counts


def _number(parameter: Parameter, tokens: Tokens, place: int, counts: Tokens) -> Iterator[Argument]:
    token, before = tokens[place], at(tokens, place - 1)
    operand = skip(tokens, place + 1, 1, Tag.COLON, Tag.PLUS)
    inner = next((count for count in counts if token.start <= count.start < token.end), None)
    is_negative = at(tokens, operand).has(Tag.MINUS) and not inner
    figure = inner or (before if before.has(Tag.NUMBER) and not is_negative else at(tokens, operand + is_negative))
    value = -figure.number if is_negative else figure.number
    if (inner or figure.has(Tag.NUMBER)) and parameter.minimum <= value <= parameter.maximum:
        yield Argument(parameter.key, value, min(token.start, figure.start), max(token.end, figure.end), True)


def _fighter(key: str, tokens: Tokens, place: int, vocabulary: Vocabulary) -> Iterator[Argument]:
    """`après Bran`; but `attaque Bran` is the action itself."""
    token = tokens[place]
    name = place + 1 + ("definite" in vocabulary.story.of(at(tokens, place + 1).word))
    is_action = any(vocabulary.story.of(word) & {"wound", "manoeuvre", "pull"} for word in token.word.split())
    if len(at(tokens, name).names) == 1 and at(tokens, name + 1).has(Tag.SIGN) and not is_action:
        yield Argument(key, tokens[name].names[0], token.start, tokens[name].end, has_operand=True)


def _is_meant(key: str, tokens: Tokens, place: int) -> bool:
    """A lone everyday word, such as `chance` or `courte`, counts only if it stands apart or follows its label."""
    token = tokens[place]
    is_score = at(tokens, skip(tokens, place + 1, 1, Tag.COLON, Tag.EQUALS)).has(Tag.FIGURE)
    stands_apart = at(tokens, place - 1).has(Tag.SIGN, f"argument:{key}") and at(tokens, place + 1).has(Tag.SIGN)
    return (stands_apart and not is_score) or " " in token.word or token.has(Tag.INFINITIVE, Tag.FINITE)
