"""One hash chain per fight. Hashes are taken of the stored text, so no later release can change what they cover.

A link's record is public. It holds the salted hash of each of the link's parts, which can then be withheld:
`figures` and `words` are for anyone, and the `secret_` ones for moderators. Only words can ever be erased.
"""

import json
import re
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from sqlite_utils import Database

PARTS = ("figures", "words", "secret_figures", "secret_words")
PUBLIC_PARTS = ("figures", "words")
ERASABLE_PARTS = ("words", "secret_words")

Fields = dict[str, Any]

_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_ECHOES = ("posted", "published")  # they only say that a post of the bot was seen


@dataclass(frozen=True, slots=True)
class Link:
    fight: str
    position: int
    record: str
    hash: str
    parts: dict[str, str]


@dataclass(frozen=True, slots=True)
class Head:
    fight: str
    length: int
    hash: str


def hashed(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def salted(fields: Fields) -> str:
    return compact(fields | {"salt": secrets.token_hex(16)})


def outline(words: str) -> str:
    """The hash of all that is not a string in this JSON. An erasure leaves it as it is."""
    return hashed(_STRING.sub("", words))


def topic_of(fight: str) -> int:
    return int(fight.partition("-")[0])


class Chains:
    def __init__(self, db: Database) -> None:
        self._db = db

    def append(
        self,
        fight: str,
        kind: str,
        now: float,
        facts: Fields,
        parts: Mapping[str, Fields] | None = None,
        *,
        post: int | None = None,
        flag: str | None = None,
        is_withheld: bool = False,
    ) -> int:
        """`facts` go in the record, for anyone to read. If it `is_withheld`, even the link's kind is a secret."""
        texts = {name: salted(fields) for name, fields in (parts or {}).items() if name != "secret_figures"}
        if parts and "secret_words" in parts:
            index = {"kind": kind, "post": post, "flag": flag, "outline": outline(texts["secret_words"])}
            texts["secret_figures"] = salted(parts.get("secret_figures", {}) | index)
        hashes = {name: hashed(text) for name, text in texts.items()}
        record = compact({"kind": "withheld" if is_withheld else kind, "at": now, **facts, "parts": hashes})
        head = self.head(fight)
        position, hash_ = head.length + 1, hashed(head.hash + record)
        self._db.execute(
            f"""INSERT INTO entries (fight, position, at, kind, post, flag, record, hash, {", ".join(PARTS)})
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            [fight, position, now, kind, post, flag, record, hash_, *map(texts.get, PARTS)],
        )
        self._db.execute(
            """INSERT INTO chains (fight, topic, length, head, has_news) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (fight) DO UPDATE SET
                length = excluded.length, head = excluded.head, has_news = has_news OR excluded.has_news""",
            [fight, topic_of(fight), position, hash_, kind not in _ECHOES],
        )
        return position

    def erase(self, fight: str, rewritten: Mapping[tuple[int, str], str], now: float) -> None:
        """Gives new words to some (position, part). The erasure is a link, which holds their hashes."""
        hashes = [[position, part, hashed(text)] for (position, part), text in rewritten.items()]
        self.append(fight, "erased", now, {"rewritten": hashes})
        for (position, part), text in rewritten.items():
            self._db.execute(f"UPDATE entries SET {part} = ? WHERE fight = ? AND position = ?", [text, fight, position])

    def head(self, fight: str) -> Head:
        """A chain starts from its fight's key."""
        row = self._db.execute("SELECT length, head FROM chains WHERE fight = ?", [fight]).fetchone()
        return Head(fight, *row) if row else Head(fight, 0, fight)

    def take_news(self, topic: int) -> list[str]:
        """The topic's fights whose chains have grown since this was last asked."""
        query = "SELECT fight FROM chains WHERE topic = ? AND has_news ORDER BY rowid"
        fights = [row[0] for row in self._db.execute(query, [topic])]
        self._db.execute("UPDATE chains SET has_news = 0 WHERE topic = ? AND has_news", [topic])
        return fights

    def mark_staff(self, fight: str) -> None:
        self._db.execute("UPDATE chains SET is_staff = 1 WHERE fight = ?", [fight])

    def links(self, fight: str) -> Iterator[Link]:
        query = f"SELECT position, record, hash, {', '.join(PARTS)} FROM entries WHERE fight = ? ORDER BY position"
        for position, record, hash_, *texts in self._db.execute(query, [fight]):
            parts = {name: text for name, text in zip(PARTS, texts, strict=True) if text is not None}
            yield Link(fight, position, record, hash_, parts)
