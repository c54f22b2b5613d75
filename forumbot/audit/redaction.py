"""Takes a member's name and words out of a stored value. It changes strings only, so no figure can move."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from forumbot.audit.belongings import PHRASES, WHOLE_TEXTS, Member, Share, children, named
from forumbot.audit.formula import letters
from forumbot.languages import system_words
from forumbot.messages.message import Message
from forumbot.model.events import Event
from forumbot.model.fight import Fight, Played
from forumbot.model.memo import Memo
from forumbot.systems import BUILT_IN
from rules.system import System
from rules.text import fold

GAP = "…"

_NEVER = {"key", "fight", "reference", "state", "status", "kind", "source", "system", "ticket", "formula", "salt"}
_ACCOUNT_NAMES = ("account", "author", "expected", "gm")
# A fighter, or else a member who has none. `names` are the faces of a die that draws lots.
_EITHER = ("roller", "fighter", "fighters", "winner", "names", "asked", "answers")
_ADDRESSES = ("url", "request_url", "answer_url")
_PEOPLES_WORDS = (*PHRASES, *WHOLE_TEXTS, *_ADDRESSES, "title", "label", "word", "rest", "definition")
_SHORTEST_QUOTE = 20  # in letters; anything shorter may be another's words by chance


class Names:
    """Finds names as whole words, however they are spelled, but not within the `spared` ones: `Marc Aurèle`."""

    def __init__(self, names: Collection[str], spared: Collection[str]) -> None:
        self._names = sorted(names, key=len, reverse=True)
        spellings = "|".join(f"({_spellings(name)})" for name in self._names) or "(?!)"
        anywhere = re.compile(spellings, re.IGNORECASE)
        longer = "".join(f"{re.escape(name)}|" for name in sorted(filter(anywhere.search, spared), key=len)[::-1])
        self._words = re.compile(rf"(?<!\w)(?:{longer}(?i:{spellings}))(?!\w)")

    def are_in(self, text: str) -> bool:
        return any(found.lastindex for found in self._words.finditer(text))

    def replaced(self, text: str, aliases: Mapping[str, str]) -> str:
        def alias(found: re.Match[str]) -> str:
            if found.lastindex is None:
                return found[0]
            # Some names are stored folded, as keys, and must stay so.
            is_folded = found[0] == fold(found[0]) and found[0] not in aliases
            new = aliases[self._names[found.lastindex - 1]]
            return fold(new) if is_folded else new

        return self._words.sub(alias, text)

    def fields_in(self, value: Any, key: str = "") -> Iterator[str]:
        """The fields of a stored value that hold one, as people would read it."""
        if isinstance(value, str) and not _is_the_programs(value, key):
            text = re.sub(r"^https?://[^/]*", "", value) if key in _ADDRESSES else value
            yield from ["url" if key in _ADDRESSES else key] if self.are_in(text) else []
        for name, item in children(value, key):
            yield from self.fields_in(item, name)
            yield from self.fields_in(name, key) if key and isinstance(value, dict) else ()  # some keys are names


class Redaction:
    """For the values of one fight. `aliases` gives what replaces each of the member's names.

    `posts` is all that they wrote, as `letters`. `terms` are the `game_terms` of a system that is a file.
    """

    def __init__(
        self, member: Member, aliases: Mapping[str, str], share: Share, posts: str, terms: Collection[str] = ()
    ) -> None:
        self._terms = terms
        self._member, self._share, self._posts = member, share, posts
        self._aliases, self._account_names = aliases, Names(aliases, ())
        renamed = {name: self._account_names.replaced(name, aliases) for name in share.characters}
        self._characters = {name: new for name, new in renamed.items() if new != name}
        spared = share.strangers | share.characters - self._characters.keys()
        self._character_names = Names(self._characters, {*spared, *map(fold, spared), *member.others})

    def of(self, value: Any, key: str = "", *, is_theirs: bool = False) -> Any:
        """`key` is the name of its field or column. It `is_theirs` within what they or their fighter do."""
        if isinstance(value, str):
            return self._text(value, key, is_theirs)
        if isinstance(value, list):
            return [self.of(item, key, is_theirs=is_theirs) for item in value]
        if not isinstance(value, dict):
            return value
        if value.keys() == {"name", "id"}:
            return value | {"name": self._alias(value["name"])} if self._member.holds(value) else value
        is_theirs |= any(self._is_them(value.get(field), field) for field in ("author", "account", "fighter", "roller"))
        return {
            self._text(name, key if key in _EITHER else "", False): self.of(
                item, name, is_theirs=is_theirs or name in self._share.played
            )
            for name, item in (value | self._emptied(value)).items()
        }

    def of_reply(self, value: Any) -> Any:
        """For a message of the bot, where only mentions and echoes come from people."""
        if isinstance(value, list):
            return [self.of_reply(item) for item in value]
        if not isinstance(value, dict):
            return value
        if value.get("kind") == "mention":
            return value | {"text": self._text(value["text"], "account", False)}
        if value.get("kind") == "echo" and "text" in value:
            return value | {"text": self._echo(value["text"])}
        return {name: self.of_reply(item) for name, item in value.items()}

    def _text(self, text: str, key: str, is_theirs: bool) -> str:
        is_a_term = text in self._terms and text not in self._share.characters and key not in _ACCOUNT_NAMES
        if _is_the_programs(text, key) or is_a_term:
            return text
        phrase = text.partition(" → ")[0]  # the log puts a named face after the reason
        if key in PHRASES and self._share.wrote(phrase, is_their_fighters=is_theirs):
            return ""
        if key in _PEOPLES_WORDS:
            return text
        if key in _ACCOUNT_NAMES or (key in _EITHER and text not in self._share.characters):
            return self._alias(text) if self._is_them(text, key) else text
        return self._character_names.replaced(text, self._characters) if self._characters else text

    def _is_them(self, who: object, key: str) -> bool:
        if not isinstance(who, str):
            return self._member.holds(who)
        if key in _EITHER and who in self._share.played | self._share.strangers:
            return who in self._share.played
        return who not in self._share.namesakes and self._member.is_(named(who))

    def _alias(self, name: str) -> str:
        return self._aliases.get(name) or self._account_names.replaced(name, self._aliases)

    def _emptied(self, value: dict[str, Any]) -> dict[str, Any]:
        if self._member.holds(value.get("author")):
            return {key: "" for key in WHOLE_TEXTS if isinstance(value.get(key), str)}
        if value.get("kind") == "notice":
            values = {key: self._whoever(one) if key not in PHRASES else one for key, one in value["values"].items()}
            return {"values": values}
        if value.get("kind") == "quote":
            if self._is_them(label := value.get("label", ""), "author"):
                return {"label": self._alias(label), "children": []}
            quoted = letters("".join(_texts(value)))
            return {"children": []} if not label and len(quoted) >= _SHORTEST_QUOTE and quoted in self._posts else {}
        return {}

    def _whoever(self, name: Any) -> Any:
        """A notice may name a fighter or a member, under any key."""
        return self._text(name, "roller", False) if isinstance(name, str) else name

    def _echo(self, words: str) -> str:
        """What the bot repeated: a name, or a goal or the like."""
        if words in self._share.characters | self._share.strangers:
            return self._characters.get(words, words)
        if self._is_them(words, "account"):
            return self._alias(words)
        return GAP if self._share.wrote(words, is_their_fighters=False) else words


def _is_the_programs(text: str, key: str) -> bool:
    return key in _NEVER or (key not in (*_ACCOUNT_NAMES, *WHOLE_TEXTS) and text in _vocabulary())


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
    return frozenset({"event", "url", "salt", "request_url", *fields}).union(*map(game_terms, BUILT_IN))


@cache
def game_terms(system: System) -> frozenset[str]:
    return frozenset(_keys(system_words("fr", system).model_dump()))


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        constants = [value.get("const"), *value.get("enum", ())]
        yield from (word for word in [*value, *constants] if isinstance(word, str))
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _keys(item)
