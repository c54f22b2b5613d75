"""What the console, `init` and `doctor` say to whoever runs the bot: the sentences of setup.toml and console.toml."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from adapters.forum import ForumError
from adapters.tree import Node, own_text, text
from forumbot.errors import UserError
from forumbot.languages import Language, load
from forumbot.messages.phrasing import Value, Voice
from forumbot.systems import BUILT_IN

# The sentences that do not say enough without the detail, which names the place.
_VAGUE = ("errors.file", "errors.fault", *(f"forum_errors.{key}" for key in ("elsewhere", "broken_post", "other")))


@dataclass(frozen=True, slots=True)
class Sentence:
    """It is not in any language yet. `key` is `table.name`."""

    key: str
    values: Mapping[str, Value] = field(default_factory=dict)

    @classmethod
    def of(cls, key: str, /, **values: Value) -> Self:
        return cls(key, values)

    def node(self, language: Language) -> Node:
        table, name = self.key.split(".", 1)
        return Voice(language, BUILT_IN.default).fill(_table(language, table)[name], self.values)

    def plain(self, language: Language) -> str:
        return own_text(self.node(language))


class Mistake(UserError):
    """An error that can be told in either language."""

    def __init__(self, key: str, /, **values: Value) -> None:
        self.sentence = Sentence(key, values)
        super().__init__(self.sentence.plain("en"))

    @classmethod
    def saying(cls, worded: str) -> Self:
        """For what is in the reader's language already."""
        return cls("errors.as_is", text=text(worded[:1].upper() + worded[1:]))


@dataclass(frozen=True, slots=True)
class Explained:
    """What to do, in the reader's language; then the forum's own words, and the detail that is in English only."""

    sentence: Sentence
    said: str = ""
    detail: str = ""

    def plain(self, language: Language) -> str:
        if self.detail and language == "en":
            return self.detail
        said = plain(language, "errors.said", said=self.said) if self.said else ""
        detail = self.detail if self.sentence.key in _VAGUE else ""
        return " ".join(filter(None, [self.sentence.plain(language), said, detail]))


def explained(error: UserError | ForumError) -> Explained:
    if isinstance(error, Mistake):
        return Explained(error.sentence)
    if isinstance(error, ForumError):
        reason = error.reason if has(f"forum_errors.{error.reason}") else "other"
        return Explained(Sentence(f"forum_errors.{reason}"), error.said, str(error))
    return Explained(Sentence("errors.file"), detail=str(error))


def plain(language: Language, key: str, /, **values: Value) -> str:
    return Sentence(key, values).plain(language)


def has(key: str) -> bool:
    table, name = key.split(".", 1)
    return name in _table("en", table)


def _table(language: Language, table: str) -> Mapping[str, str]:
    found: Mapping[str, str] = load(language, "setup").get(table) or load(language, "console")[table]
    return found
