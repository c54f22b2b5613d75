"""Fills in a catalogue's sentence.

`**bold**` and `` `what to type` `` are its only markup. `{name}` is a value; a text value is echoed, never trusted.
`{name:de}` is the possessive, `{n:point|points}` a count, `{n:+}` a signed figure, `{n:duration}` a number of seconds,
`{account:@}` a mention, `{key:word}` the system's word for a key, and `{key:unit}` the same after a space, if any.
A system's term can have a singular and a plural too: `blessure|blessures`.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import inf
from typing import Any

from adapters.tree import Kind, Node, echo, own_text, text, wrap
from forumbot.languages import Language, SystemWords, load, system_words
from forumbot.languages.texts import STANDARD, Texts
from forumbot.messages import references
from forumbot.messages.grammar import grammar_of
from forumbot.messages.styles import joined, span
from rules.system import System
from rules.text import fold

Value = int | str | Node

MAX_ECHO = 200
MAX_NAMES = 12
_PIECES = re.compile(r"(\*\*|`|\{\w+(?::[^{}]+)?\})")
_MARKS = {"**": Kind.BOLD, "`": Kind.LITERAL}
_SPACE_TO_KEEP = re.compile(r" (?=[:;!?»%])|(?<=«) |(?<=[nN]°) ")
_VOWEL_SOUND = re.compile(r"[aeiou]|y[^aeiou]")
# Each with its size and the least that it is used for: two days read better as 48 hours, as deadlines are given.
_UNITS = (("day", 86400, 3 * 86400), ("hour", 3600, 2 * 3600), ("minute", 60, -inf))


class Voice:
    """One language, speaking of one game system."""

    def __init__(
        self,
        language: Language,
        system: System,
        advised: set[str] | None = None,
        texts: Texts = STANDARD,
        *,
        has_gm: bool = True,
    ) -> None:
        """`advised` is the advice that the fight has had, and it is added to."""
        self._advised = set() if advised is None else advised
        self.language, self.system, self.texts, self.has_gm = language, system, texts, has_gm
        self.catalogue: Mapping[str, Any] = load(language, "messages")
        self.words: SystemWords = texts.reworded(system.name, system_words(language, system))

    def say(self, key: str, /, **values: Value) -> Node:
        """`key` is `table.name` in messages.toml."""
        return self.fill(self.text(key), values)

    def advises(self, subject: str) -> bool:
        """True once a fight."""
        is_new = subject not in self._advised
        self._advised.add(subject)
        return is_new

    def text(self, key: str) -> str:
        table, name = key.split(".", 1)
        return self.rewordings(table).get(name, str(self.catalogue[table][name]))

    def rewordings(self, table: str) -> Mapping[str, str]:
        """The forum's own sentences; and in a duel, those that send nobody to a GM."""
        return {
            **self.texts.sentences.get(table, {}),
            **({} if self.has_gm else self.catalogue["without_gm"].get(table, {})),
        }

    def fill(self, sentence: str, values: Mapping[str, Value]) -> Node:
        parts = [self._value(values, piece) if piece.startswith("{") else piece for piece in _pieces(sentence)]
        open_: list[tuple[Kind, list[Node]]] = [(Kind.SPAN, [])]
        for part in grammar_of(self.language).fitted(parts):
            kind, children = open_[-1]
            if isinstance(part, Node):
                children.append(part)
            elif part in _MARKS and _MARKS[part] is kind:
                open_.pop()
                open_[-1][1].append(wrap(kind, *children))
            elif part in _MARKS:
                open_.append((_MARKS[part], []))
            else:
                children.append(text(part if kind is Kind.LITERAL else _SPACE_TO_KEEP.sub("\u00a0", part)))
        return wrap(Kind.SPAN, *open_[0][1])

    def word(self, key: str, count: int = 2) -> Node:
        """The system's word for a key, for `count` of it; a trait or an effect that the GM made up is echoed."""
        words = self.words
        if key in words.terms or key in words.gauges:
            return text(self._numbered(words.terms.get(key) or words.gauges[key], count))
        for table in (words.choices, words.conditions, words.traits, words.modifier_units):
            if key in table:
                return text(table[key][0])
        return text(self.text("words.gm_term")) if key == "gm" else echoed(key)

    def listed(self, nodes: Sequence[Node], conjunction: str = "and") -> Node:
        if len(nodes) > MAX_NAMES:
            nodes = [*nodes[: MAX_NAMES - 2], self.say("words.others", count=len(nodes) - MAX_NAMES + 2)]
        if len(nodes) < 2:
            return span(*nodes)
        return span(joined(nodes[:-1], ", "), f" {self.text(f'words.{conjunction}')} ", nodes[-1])

    def names(self, names: Sequence[str], conjunction: str = "and") -> Node:
        return self.listed([echoed(name) for name in names], conjunction)

    def labelled(self, label: Node, content: Node) -> Node:
        return self.say("words.labelled", label=label, content=content)

    def _value(self, values: Mapping[str, Value], slot: str) -> Node:
        name, _, form = slot[1:-1].partition(":")
        value = values[name]
        if isinstance(value, Node):
            return self._possessive(value) if form == "de" else value
        if isinstance(value, int):
            return text(self._figure(value, form))
        if form == "word":
            return self.word(value)
        if form == "unit":
            return span(" ", self.word(value)) if value else span()
        if form == "@":
            return Node(Kind.MENTION, references.defused(value))
        if form == "de":
            return self._possessive(echoed(value))
        return echoed(value)

    def _possessive(self, name: Node) -> Node:
        is_elided = _VOWEL_SOUND.match(fold(own_text(name)))
        return self.say("words.of_before_vowel" if is_elided else "words.of", name=name)

    def _figure(self, value: int, form: str) -> str:
        if form == "duration":
            unit, size = next((unit, size) for unit, size, least in _UNITS if value >= least)
            return self._figure(max(round(value / size), 1), self.text(f"words.{unit}"))
        if "|" in form:
            return f"{figure(value)}\u00a0{self._numbered(form, value)}"
        return figure(value, signed=form == "+")

    def _numbered(self, forms: str, count: int) -> str:
        return forms.split("|")[0 if abs(count) in self.catalogue["grammar"]["singular"] else -1]


def echoed(words: str) -> Node:
    return echo(references.defused(words if len(words) <= MAX_ECHO else words[: MAX_ECHO - 1] + "…"))


def figure(value: int, *, signed: bool = False) -> str:
    return (f"{value:+}" if signed else str(value)).replace("-", "−")


@lru_cache(maxsize=2048)
def _pieces(sentence: str) -> tuple[str, ...]:
    return tuple(filter(None, _PIECES.split(sentence)))
