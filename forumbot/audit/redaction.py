"""Takes a member's name and words out of a stored value. It changes strings only, so no figure can move."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from forumbot.audit.formula import letters
from forumbot.languages import system_words
from forumbot.messages.message import Message
from forumbot.model.events import Event
from forumbot.model.fight import Fight, Played
from forumbot.model.memo import Memo
from forumbot.systems import BUILT_IN
from rules.text import fold

GAP = "…"

_NEVER = {"key", "fight", "reference", "state", "status", "kind", "source", "system", "ticket", "formula", "salt"}
_ACCOUNT_NAMES = ("account", "author", "roller")
_PHRASES = ("goal", "reason")
_WHOLE_TEXTS = ("text", "before", "after")
_SHORTEST_PHRASE, _SHORTEST_QUOTE = 4, 20  # in letters; anything shorter may be another's words by chance
_MAY_HOLD_WORDS = re.compile(r'"(?:goal|reason|text|before|after)":"[^"]|\\u')
_ORIGIN = re.compile(r"(?:https?://[^/]*)?")


@dataclass(slots=True)
class Member:
    id: int | None
    names: list[str]  # all that the account has borne
    characters: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)  # their posts, as `letters`
    phrases: set[str] = field(default_factory=set)  # their goals and reasons, as `letters`

    def holds(self, account: object) -> bool:
        if not isinstance(account, dict) or "id" not in account:
            return False
        return account["id"] == self.id if account["id"] is not None else account.get("name") in self.names

    def learn(self, value: Any, *, is_own: bool = False) -> None:
        """Gathers what they wrote from an event, since the post that it came from may have been edited since."""
        if isinstance(value, list):
            for item in value:
                self.learn(item, is_own=is_own)
        elif isinstance(value, dict):
            is_author, fighter = self.holds(value.get("author")), value.get("fighter")
            is_own |= is_author or self.holds(value.get("account"))
            is_own |= isinstance(fighter, str) and fighter in self.characters
            for key, item in value.items():
                if not isinstance(item, str):
                    self.learn(item, is_own=is_own or key in self.characters)
                elif is_own and key in _PHRASES:
                    self.phrases.add(letters(item))
                elif is_author and key in _WHOLE_TEXTS:
                    self.texts.add(letters(item))


class Redaction:
    """`aliases` gives what replaces each of the member's names. `others` are the names of other accounts."""

    def __init__(self, member: Member, aliases: Mapping[str, str], others: Collection[str]) -> None:
        self._member, self._corpus = member, " ".join(member.texts)
        self._aliases = {name: aliases[name] for name in sorted(aliases, key=len, reverse=True)}
        spellings = "|".join(f"({_spellings(name)})" for name in self._aliases) or "(?!)"
        self._anywhere = re.compile(spellings, re.IGNORECASE)
        # `Marc Aurèle` keeps his name when `Marc` is erased.
        spared = sorted((name for name in others if self._anywhere.search(name)), key=len, reverse=True)
        self._words = re.compile(
            rf"(?<!\w)(?:{''.join(f'{re.escape(name)}|' for name in spared)}(?i:{spellings}))(?!\w)"
        )

    def of_json(self, text: str) -> Any | None:
        """None if nothing changes."""
        if not (_MAY_HOLD_WORDS.search(text) or self._anywhere.search(text)):
            return None
        value = json.loads(text)
        redacted = self._value(value, "")
        return None if redacted == value else redacted

    def of_text(self, text: str, key: str) -> str:
        """`key` is the name of its field or column."""
        if key in _NEVER or (key not in (*_ACCOUNT_NAMES, *_WHOLE_TEXTS) and text in _vocabulary()):
            return text
        if key in _PHRASES and self._is_phrase(text):
            return ""
        origin = _ORIGIN.match(text)
        start = origin.end() if origin else 0
        return text[:start] + self._words.sub(self._alias, text[start:])

    def _value(self, value: Any, key: str) -> Any:
        if isinstance(value, str):
            return self.of_text(value, key)
        if isinstance(value, list):
            return [self._value(item, key) for item in value]
        if isinstance(value, dict):
            if value.keys() == {"name", "id"}:
                return value | {"name": self.of_text(value["name"], "account")}
            value = value | self._emptied(value)
            return {self.of_text(name, ""): self._value(item, name) for name, item in value.items()}
        return value

    def _emptied(self, value: dict[str, Any]) -> dict[str, Any]:
        if self._member.holds(value.get("author")):
            return {key: "" for key in _WHOLE_TEXTS if isinstance(value.get(key), str)}
        if value.get("kind") == "echo":
            words = value.get("text", "")
            start = letters(words) if words.endswith(GAP) else ""
            is_cut_short = start and any(phrase.startswith(start) for phrase in self._member.phrases)
            return {"text": GAP} if is_cut_short or letters(words) in self._member.phrases - {""} else {}
        if value.get("kind") == "quote":
            label, quoted = value.get("label", ""), letters("".join(_texts(value)))
            if self.of_text(label, "author") != label or (len(quoted) >= _SHORTEST_QUOTE and quoted in self._corpus):
                return {"children": []}
        return {}

    def _is_phrase(self, text: str) -> bool:
        phrase = letters(text)
        if len(phrase) >= _SHORTEST_PHRASE and phrase in self._corpus:
            self._member.phrases.add(phrase)
        return phrase in self._member.phrases and phrase != ""

    def _alias(self, found: re.Match[str]) -> str:
        """Some names are stored folded, as keys, and must stay so."""
        if found.lastindex is None:
            return found[0]
        alias = list(self._aliases.values())[found.lastindex - 1]
        return fold(alias) if found[0] == fold(found[0]) and found[0] not in self._aliases else alias


def _texts(node: dict[str, Any]) -> Iterator[str]:
    yield node.get("text", "")
    for child in node.get("children", ()):
        yield from _texts(child)


def _spellings(name: str) -> str:
    """With or without its accents, whatever stands between its words."""
    words = re.findall(r"[^\W_]+", fold(name))
    loose = r"[\W_]{0,3}".join(
        "".join(f"[{_accented()[sign]}{sign}][\u0300-\u036f]*" for sign in word) for word in words
    )
    return "|".join(filter(None, [re.escape(name), loose]))


@cache
def _accented() -> defaultdict[str, str]:
    found: defaultdict[str, str] = defaultdict(str)
    for sign in map(chr, range(0xC0, 0x2000)):
        if unicodedata.decomposition(sign) and sign.isalpha():
            found[fold(sign)] += sign
    return found


@cache
def _vocabulary() -> frozenset[str]:
    """The program's own keys and constants. Erasing a member called `Force` or `round` must break no fight."""
    shapes: list[Any] = [Fight, Played, Event, Message, Memo]
    fields = filter(str.islower, _keys([TypeAdapter(shape).json_schema() for shape in shapes]))
    game_terms = _keys([system_words("fr", system).model_dump() for system in BUILT_IN])
    return frozenset({"event", "url", "salt", "request_url", *fields, *game_terms})


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        constants = [value.get("const"), *value.get("enum", ())]
        yield from (word for word in [*value, *constants] if isinstance(word, str))
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _keys(item)
