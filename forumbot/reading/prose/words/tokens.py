"""Words, figures and punctuation, which the lexicons then tag."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter

from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.split.flatten import plain
from rules.dice import Dice
from rules.system import Trial

MAX_FIGURE_DIGITS = 6
MAX_SENTENCE = 200  # tokens; a longer run with no full stop is cut, which keeps every search within a sentence short
NO_TAGS: frozenset[str] = frozenset()

# Without their accents, these would be other words.
_ACCENTED = {"dé": "dé", "dés": "dés", "où": "où", "là": "là"}
_TOKEN = re.compile(
    r"""(?!\ )(?:  # at a space, of which blanked dialogue has hundreds, nothing else is tried
        (?P<term>(?<![\w\#])(?:\d{1,3}\ ?d\ (?=\d)|\d{0,3}d)
            (?:\d{1,4}|%|k\b|(?<=\dd)f\b|(?=\+\d)|(?<=\dd)(?=\ ?[+-]|\ |$))
            (?:!(?=[k+>-]))?(?:(?:k[hl]?|g)\d{0,3})?(?:>=?\d{1,4})?(?![^\W_]))
      | (?P<clock>(?<![\w+-])[0-2]\d:[0-5]\d(?::[0-5]\d)?(?!\d))
      | (?P<figure>\d+)(?P<ordinal>(?:ere?|re|nde?|i?eme|e|st|rd|th)\b)?
      | (?P<word>[^\W\d_]+)
      | (?P<threshold>>=|≥)
      | (?P<arrow>[-=]{1,3}>|[→⇒➜➔=])
      | (?P<stop>[.!?…]+)
      | (?P<smiley>(?<!\S)[:;]-?[()dp](?!\S))
      | (?P<sign>[\n,;:()\[\]+/%—&|🎲]|(?<![^\W\d])-|-(?![^\W\d])))""",
    re.VERBOSE,
)
_SIGNS = {
    **dict.fromkeys(",;—", frozenset({"sign", "pause"})),
    **dict.fromkeys("([", frozenset({"sign", "pause", "open"})),
    **dict.fromkeys(")]", frozenset({"sign", "pause", "close"})),
    ":": frozenset({"sign", "pause", "colon"}),
    "-": frozenset({"sign", "pause", "minus"}),
    "+": frozenset({"sign", "plus"}),
    "/": frozenset({"sign", "slash"}),
    "%": frozenset({"sign", "unit"}),
    "&": frozenset({"sign", "and"}),
    **dict.fromkeys("\n|", frozenset({"sign", "stop", "line"})),
    "🎲": frozenset({"die", "emblem"}),
}
_KINDS = {
    "term": frozenset({"term"}),
    "figure": frozenset({"number", "figure"}),
    "ordinal": frozenset({"ordinal"}),
    "clock": frozenset({"filler"}),
    "threshold": frozenset({"difficulty"}),
    "arrow": frozenset({"sign", "equals"}),
    "stop": frozenset({"sign", "stop"}),
}


@dataclass(slots=True)
class Token:
    """A tag is a key of `prose.toml`, or carries a value, as `trait:Force` does."""

    word: str
    raw: str = ""
    start: int = 0
    end: int = 0
    tags: frozenset[str] = NO_TAGS
    number: int = 0
    names: tuple[str, ...] = ()  # the fighters that it stands for
    dice: Dice | None = None
    trial: Trial | None = None  # for a roll that says more than its dice

    def tagged(self, tags: Iterable[str], names: tuple[str, ...] | None = None) -> "Token":
        kept = self.names if names is None else names
        return Token(self.word, self.raw, self.start, self.end, frozenset(tags), self.number, kept)

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def values(self, kind: str) -> list[str]:
        return sorted(tag.partition(":")[2] for tag in self.tags if tag.startswith(f"{kind}:"))

    @property
    def is_unknown(self) -> bool:
        return not self.tags

    @property
    def is_capitalised(self) -> bool:
        return self.raw[:1].isupper()


Tokens = Sequence[Token]
EDGE = Token("", tags=frozenset({"sign", "edge"}))


_TAGS = attrgetter("tags")
_tag_set = cache(frozenset[str])


def at(tokens: Tokens, place: int) -> Token:
    return tokens[place] if 0 <= place < len(tokens) else EDGE


def skip(tokens: Tokens, place: int, step: int, *tags: str) -> int:
    """The first place, from this one on, whose token has none of the tags."""
    while 0 <= place < len(tokens) and tokens[place].has(*tags):
        place += step
    return place


def holds(tokens: Tokens, *tags: str) -> bool:
    return not all(map(_tag_set(tags).isdisjoint, map(_TAGS, tokens)))


def is_question(sentence: Tokens) -> bool:
    return "?" in sentence[-1].word


def joined(tokens: Tokens, tags: frozenset[str], names: tuple[str, ...] = ()) -> Token:
    word, raw = " ".join(token.word for token in tokens), " ".join(token.raw for token in tokens)
    return Token(word, raw, tokens[0].start, tokens[-1].end, tags, names=names)


def scan(text: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(plain(text)):
        start, end = found.span()
        raw, kind = text[start:end], found.lastgroup or ""
        token = Token(found[0], raw, start, end, _KINDS.get(kind, NO_TAGS))
        if kind == "word":
            token.word = _ACCENTED.get(raw.lower()) or token.word.replace("œ", "oe")
        elif kind == "sign":
            token.tags = _SIGNS[token.word]
        elif found["figure"]:
            token.number = int(found["figure"][:MAX_FIGURE_DIGITS])
        if kind != "smiley":
            tokens.append(token)
    return tokens


def words_of(phrase: str) -> tuple[str, ...]:
    return tuple(token.word for token in scan(phrase) if not token.has(Tag.STOP))


def sentences(tokens: Tokens) -> Iterator[list[Token]]:
    """Each keeps the stop that ends it. The full stop of `Dex.` or `diff.` ends nothing."""
    sentence: list[Token] = []
    for place, token in enumerate(tokens):
        if token.word == "." and _is_abbreviated(at(tokens, place - 1), at(tokens, place + 1)):
            continue
        sentence.append(token)
        if "stop" in token.tags or len(sentence) == MAX_SENTENCE:
            if len(sentence) > 1:
                yield sentence
            sentence = []
    if sentence:
        yield sentence


def _is_abbreviated(word: Token, following: Token) -> bool:
    goes_on = following.has(Tag.PLUS, Tag.SLASH, Tag.PAUSE, Tag.FIGURE, Tag.DIFFICULTY) or following.raw[:1].islower()
    return word.has(Tag.TRAIT, Tag.DIFFICULTY) and goes_on
