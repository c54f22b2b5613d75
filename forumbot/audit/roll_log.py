"""Reads the rolls, the flags and the fights' events, as the public or a moderator may see them."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any, Generic, Literal, TypeVar

from forumbot.ledger import Ledger
from forumbot.ledger.chain import PUBLIC_PARTS, Head, Link
from forumbot.ledger.journal import ENTRY_COLUMNS, Entry, RollState, entry_from
from forumbot.model.events import Flagged, FlagKind
from forumbot.model.fight import Source
from forumbot.secrecy import public
from rules.text import fold

T = TypeVar("T")
View = Literal["public", "moderator"]
ProofState = Literal[
    "sealed",  # its seal was in the thread before the request, and is now open
    "still_sealed",  # the same, but the seed is not revealed yet
    "unsealed",  # the bot drew it with no seal to bind it
    "recorded",  # a person or the forum rolled it
]
PAGE_SIZE = 50


@dataclass(frozen=True, slots=True)
class LogRow:
    fight: str
    number: int
    at: float
    round: int | None  # None for a free roll
    fighter: str  # empty for a member with no character
    account: str | None
    account_id: int | None
    purpose: str  # a key of the system's `purposes`
    reason: str
    formula: str
    faces: list[int]
    sides: list[int]  # of each face's die
    total: int
    source: Source
    state: RollState
    is_secret: bool
    request: int | None
    request_url: str
    answer: int | None  # the bot's post that showed it
    answer_url: str
    proof: ProofState
    seal: str | None  # the hash
    seed: str | None  # once it is opened
    ticket: str | None
    flags: list[FlagKind]  # on the posts that led to it; empty in the public view


@dataclass(frozen=True, slots=True)
class Filter:
    fight: str | None = None  # `12-1`, or `12` for all of a topic's
    account: str | None = None  # a member's name or id, or a character's name
    since: float | None = None
    until: float | None = None  # not included
    source: Source | None = None
    flag: FlagKind | Literal["any"] | None = None
    seal: int | None = None
    number: int | None = None
    fighter: str | None = None


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: list[T]
    total: int
    number: int  # from 1
    size: int

    @property
    def pages(self) -> int:
        return max(-(-self.total // self.size), 1)


@dataclass(frozen=True, slots=True)
class FaceCounts:
    sides: int
    source: Source
    counts: list[int]  # of the face 1, then 2…


ALL = Filter()

_STORED = """fight number at round fighter account account_id purpose reason formula faces sides total source state
    is_secret request request_url answer answer_url ticket is_sealed secrets""".split()  # noqa: SIM905
_LISTED = "(SELECT value FROM json_each(?))"
_FLAGS = """FROM json_each(rolls.posts) AS led CROSS JOIN entries INDEXED BY flags_by_post
    ON entries.post = led.value AND entries.fight = rolls.fight AND entries.flag IS NOT NULL"""
# A post that was taken for deleted, and has come back. The chain cannot know that, so an export keeps the flag.
_WITHDRAWN = """(flag = 'deleted_after_roll'
    AND EXISTS (SELECT 1 FROM posts WHERE posts.id = entries.post AND NOT is_deleted))"""


@contextmanager
def snapshot(ledger: Ledger) -> Iterator[None]:
    """Within it, the ledger is read as it stood at one moment, whatever the daemon writes."""
    ledger.db.execute("BEGIN")
    try:
        yield
    finally:
        ledger.db.conn.rollback()


def midnight(day: date, zone: tzinfo, days_later: int = 0) -> float:
    """Years that no calendar can print are brought within reach."""
    day = min(max(day, date(1971, 1, 1)), date(3000, 1, 1)) + timedelta(days_later)
    return datetime.combine(day, time(), zone).timestamp()


def proof_state(source: str, *, is_sealed: bool, is_open: bool) -> ProofState:
    if source != "bot":
        return "recorded"
    return "unsealed" if not is_sealed else "sealed" if is_open else "still_sealed"


class RollLog:
    """The public view leaves out staff topics, secret rolls, dice that are still hidden, and flags.

    `topics`, if given, are the only ones that can be seen. In the public view a filter by flag finds nothing, unless
    the reader `knows_flags`. `answered_only` leaves out the rolls of a reply that the thread does not show yet.
    """

    def __init__(
        self,
        ledger: Ledger,
        view: View,
        topics: Collection[int] | None = None,
        *,
        knows_flags: bool = False,
        answered_only: bool = False,
        standing_flags_only: bool = False,
    ) -> None:
        self._db, self._journal, self.view = ledger.db, ledger.journal, view
        self._knows_flags = knows_flags or view == "moderator"
        self._answered_only = answered_only
        self._flags = f"{_FLAGS} AND NOT {_WITHDRAWN}" if standing_flags_only else _FLAGS
        self._accounts: dict[str, tuple[str, ...]] = {}  # the last one looked up, since `each` asks once per fight
        self._seen = "NOT chains.is_staff" if view == "public" else "1"
        if topics is not None:
            self._seen += f" AND chains.topic IN ({', '.join(str(int(topic)) for topic in topics)})"

    def rolls(self, wanted: Filter = ALL, page: int = 1, size: int = PAGE_SIZE) -> Page[LogRow]:
        """Newest first. A page past the end gives the last one."""
        empty = _page(self.count(wanted), page, size)
        order = f"rolls.id DESC LIMIT {empty.size} OFFSET {(empty.number - 1) * empty.size}"
        return replace(empty, items=list(self._rows(wanted, order)))

    def each(self, wanted: Filter = ALL) -> Iterator[LogRow]:
        """Fight by fight, oldest first, without holding them in memory."""
        for head in self.heads(wanted):
            yield from self._rows(replace(wanted, fight=head.fight), "rolls.number")

    def count(self, wanted: Filter = ALL) -> int:
        where, values = self._where(wanted)
        return int(
            self._db.execute(f"SELECT count(*) FROM rolls JOIN chains USING (fight) {where}", values).fetchone()[0]
        )

    def heads(self, wanted: Filter = ALL) -> list[Head]:
        """Of the fights that can be seen and that `wanted.fight` names."""
        condition, values = _fight_condition(wanted.fight)
        query = f"SELECT fight, length, head FROM chains WHERE {self._seen} AND {condition} ORDER BY rowid"
        return [Head(*row) for row in self._db.execute(query, values)]

    def face_counts(self, wanted: Filter = ALL) -> list[FaceCounts]:
        """By kind of die, then by source. Void and dropped dice count: they were rolled all the same."""
        where, values = self._where(wanted)
        query = f"SELECT source, sides, faces, count(*) FROM rolls JOIN chains USING (fight) {where} GROUP BY 1, 2, 3"
        counts: dict[tuple[int, Source], Counter[int]] = defaultdict(Counter)
        for source, all_sides, faces, times in self._db.execute(query, values):
            for sides, face in zip(json.loads(all_sides), json.loads(faces), strict=True):
                counts[sides, source][face] += times
        return [
            FaceCounts(sides, source, [counts[sides, source][face] for face in range(1, sides + 1)])
            for sides, source in sorted(counts)
        ]

    def flags(self, wanted: Filter = ALL, page: int = 1, size: int = PAGE_SIZE) -> Page[Entry]:
        """Newest first, by `fight` and `flag`. Each entry's event is a `Flagged`."""
        if self.view == "public":
            return _page(0, page, size)
        condition, values = _fight_condition(wanted.fight)
        where = f"""FROM entries INDEXED BY flags_by_post JOIN chains USING (fight)
            WHERE flag IS NOT NULL AND {self._seen} AND {condition} AND coalesce(?, 'any') IN ('any', flag)"""
        values.append(wanted.flag)
        empty = _page(self._db.execute(f"SELECT count(*) {where}", values).fetchone()[0], page, size)
        query = f"SELECT {ENTRY_COLUMNS} {where} ORDER BY id DESC LIMIT ? OFFSET ?"
        rows = self._db.execute(query, [*values, empty.size, (empty.number - 1) * empty.size])
        return replace(empty, items=[entry_from(row) for row in rows])

    def count_standing_flags(self, fight: str | None) -> int:
        condition, values = _fight_condition(fight)
        query = f"""SELECT count(*) FROM entries INDEXED BY flags_by_post JOIN chains USING (fight)
            WHERE flag IS NOT NULL AND {self._seen} AND {condition} AND NOT {_WITHDRAWN}"""
        return int(self._db.execute(query, values).fetchone()[0]) if self.view == "moderator" else 0

    def is_withdrawn(self, flagged: Flagged) -> bool:
        query = f"SELECT 1 FROM entries INDEXED BY flags_by_post WHERE post = ? AND flag = ? AND {_WITHDRAWN}"
        return self._db.execute(query, [flagged.post, flagged.flag]).fetchone() is not None

    def entries(self, fight: str) -> Iterator[Entry]:
        """A fight's events in order. In the public view each has been through `public`."""
        if [head.fight for head in self.heads(Filter(fight))] != [fight]:
            return
        hidden = self._hidden(fight)
        for entry in self._journal.entries(fight):
            if self.view == "moderator":
                yield entry
            elif entry.position not in hidden and (event := public(entry.event)):
                yield replace(entry, event=event)

    def links(self, fight: str) -> Iterator[Link]:
        """A fight's chain, without the parts that this view withholds."""
        if [head.fight for head in self.heads(Filter(fight))] != [fight]:
            return
        hidden = self._hidden(fight)
        for link in self._journal.chains.links(fight):
            shown = link.parts if self.view == "moderator" else () if link.position in hidden else PUBLIC_PARTS
            parts = {name: text for name, text in link.parts.items() if name in shown}
            yield Link(fight, link.position, link.record, link.hash, parts)

    def _hidden(self, fight: str) -> set[int]:
        """The positions of the dice that no post may show yet."""
        query = "SELECT position FROM rolls WHERE fight = ? AND state = 'hidden'"
        return {row[0] for row in self._db.execute(query, [fight])}

    def _rows(self, wanted: Filter, order: str) -> Iterator[LogRow]:
        where, values = self._where(wanted)
        flags = f"(SELECT group_concat(DISTINCT flag) {self._flags})" if self.view == "moderator" else "NULL"
        query = f"""SELECT {", ".join(f"rolls.{name}" for name in _STORED)}, seals.hash,
                CASE seals.state WHEN 'opened' THEN seals.seed END, {flags}
            FROM rolls JOIN chains USING (fight)
            LEFT JOIN seals ON seals.fight = rolls.fight AND seals.number = rolls.seal {where} ORDER BY {order}"""
        for *stored, seal, seed, flagged in self._db.execute(query, values):
            row = dict(zip(_STORED, stored, strict=True))
            row |= {"faces": json.loads(row["faces"]), "sides": json.loads(row["sides"])}
            secrets = row.pop("secrets")
            if self.view == "moderator" and secrets != "{}":
                row |= {name: value for name, value in json.loads(secrets).items() if name in row}
            row["is_secret"] = bool(row["is_secret"])
            proof = proof_state(row["source"], is_sealed=row.pop("is_sealed"), is_open=seed is not None)
            yield LogRow(**row, proof=proof, seal=seal, seed=seed, flags=sorted(flagged.split(",")) if flagged else [])

    def _where(self, wanted: Filter) -> tuple[str, list[Any]]:
        condition, values = _fight_condition(wanted.fight)
        conditions = [self._seen, condition]
        if self.view == "public":
            conditions.append("NOT rolls.is_secret AND rolls.state != 'hidden'")
        if self._answered_only:
            conditions.append("rolls.answer IS NOT NULL")
        plain: dict[str, object] = {
            "at >=": wanted.since,
            "at <": wanted.until,
            "source =": wanted.source,
            "seal =": wanted.seal,
        }
        plain |= {"number =": wanted.number, "fighter =": wanted.fighter}
        conditions += [f"rolls.{test} ?" for test, value in plain.items() if value is not None]
        values += [value for value in plain.values() if value is not None]
        if wanted.account is not None:
            conditions.append(f"(rolls.account_id IN {_LISTED} OR rolls.account IN {_LISTED} OR fighter IN {_LISTED})")
            values += self._account(wanted.account)
        if wanted.flag is not None:
            conditions.append(f"EXISTS (SELECT 1 {self._flags} WHERE ? IN ('any', flag)) AND {int(self._knows_flags)}")
            values.append(wanted.flag)
        return f"WHERE {' AND '.join(conditions)}", values

    def _account(self, typed: str) -> tuple[str, ...]:
        """Ids, guests and characters, as JSON. A name also finds the rolls that its account made under another."""
        if typed not in self._accounts:
            known = self._db.execute("SELECT DISTINCT account_id, account FROM rolls WHERE account IS NOT NULL")
            found = [(id_, name) for id_, name in known if fold(name) == fold(typed) or typed in (f"{id_}", f"#{id_}")]
            ids = [id_ for id_, _ in found if id_ is not None]
            fighters = self._db.execute("SELECT DISTINCT fighter FROM rolls WHERE fighter != ''")
            characters = [name for (name,) in fighters if fold(name) == fold(typed)]
            guests = [name for id_, name in found if id_ is None]
            self._accounts = {typed: tuple(map(json.dumps, (ids, guests, characters)))}
        return self._accounts[typed]


def _fight_condition(fight: str | None) -> tuple[str, list[Any]]:
    if fight is None:
        return "1", []
    return ("chains.fight = ?" if "-" in fight else "chains.topic = ?"), [fight]


def _page(total: int, number: int, size: int) -> Page[Any]:
    empty: Page[Any] = Page([], total, 1, max(size, 1))
    return replace(empty, number=min(max(number, 1), empty.pages))
