"""The seeds that dice are drawn from. One that is not opened must never leave this table."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlite_utils import Database

Scope = Literal["round", "free", "secret"]
State = Literal["current", "retired", "opened"]  # `retired`: no longer drawn from, but a die of it is still hidden

_COLUMNS = "fight, topic, scope, seed, hash, number, state, posts, draws, seen_after, is_told"


@dataclass(slots=True)
class Seal:
    fight: str
    topic: int
    scope: Scope
    seed: str = field(repr=False)
    hash: str
    number: int = 0  # until it is first saved
    state: State = "current"
    posts: dict[int, str] = field(default_factory=dict)  # the fingerprints that its digest is made of, in order
    draws: dict[int, int] = field(default_factory=dict)  # how many dice each fighter has drawn
    seen_after: int | None = None  # the topic's last post when the hash was seen in it
    is_told: bool = False  # a reply holds its hash or, once it is opened, its seed


class Seals:
    def __init__(self, db: Database) -> None:
        self._db = db

    def unopened(self, topic: int) -> list[Seal]:
        return self._where("topic = ? AND state != 'opened'", topic)

    def untold(self, topic: int) -> list[Seal]:
        return self._where("topic = ? AND NOT is_told", topic)

    def named_in(self, fight: str, words: str) -> list[Seal]:
        """Those already told whose seed, or the start of whose hash, is in these words."""
        condition = "fight = ?1 AND is_told AND (instr(?2, seed) OR instr(?2, substr(hash, 1, 16)))"
        return self._where(condition, fight, words) if words else []

    def position_of(self, seal: Seal) -> int:
        """Of its link, in its fight's chain."""
        query = """SELECT position FROM entries WHERE fight = ? AND kind = 'sealed'
            AND json_extract(record, '$.seal') = ? ORDER BY position DESC LIMIT 1"""
        return int(self._db.execute(query, [seal.fight, seal.number]).fetchone()[0])

    def hides_a_die(self, seal: Seal) -> bool:
        query = "SELECT 1 FROM rolls INDEXED BY rolls_by_seal WHERE fight = ? AND seal = ? AND state = 'hidden'"
        return self._db.execute(query, [seal.fight, seal.number]).fetchone() is not None

    def save(self, seal: Seal) -> None:
        if not seal.number:
            query = "SELECT coalesce(max(number), 0) + 1 FROM seals WHERE fight = ?"
            seal.number = self._db.execute(query, [seal.fight]).fetchone()[0]
        fixed = [seal.fight, seal.topic, seal.scope, seal.seed, seal.hash, seal.number]
        self._db.execute(
            f"""INSERT INTO seals ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (fight, number) DO UPDATE SET state = excluded.state, posts = excluded.posts,
                draws = excluded.draws, seen_after = excluded.seen_after, is_told = excluded.is_told""",
            [*fixed, seal.state, json.dumps(seal.posts), json.dumps(seal.draws), seal.seen_after, seal.is_told],
        )

    def _where(self, condition: str, *values: int | str) -> list[Seal]:
        rows = self._db.execute(f"SELECT {_COLUMNS} FROM seals WHERE {condition} ORDER BY rowid", values)
        return [
            Seal(fight, topic, scope, seed, hash_, number, state, _by_id(posts), _by_id(draws), seen, bool(is_told))
            for fight, topic, scope, seed, hash_, number, state, posts, draws, seen, is_told in rows
        ]


def _by_id(text: str) -> dict[int, Any]:
    return {int(key): value for key, value in json.loads(text).items()}
