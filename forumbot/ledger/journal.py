"""What happened in each fight, in order. Entries are only ever added."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sqlite_utils import Database

from forumbot.ledger.codec import Codec
from forumbot.procedure.events import DieCast, Event, Settled, Voided

EVENT: Codec[Event] = Codec(Event)
RollState = Literal["hidden", "shown", "void"]  # `hidden`: its exchange still lacks a die


@dataclass(frozen=True, slots=True)
class Entry:
    fight: str
    position: int
    at: float
    post: int | None
    event: Event


@dataclass(frozen=True, slots=True)
class LoggedRoll:
    cast: DieCast
    state: RollState


class Journal:
    def __init__(self, db: Database) -> None:
        self._db = db

    def append(self, fight: str, event: Event, now: float, post: int | None) -> None:
        entry = self._db.execute(
            """INSERT INTO entries (fight, position, at, kind, post, event)
            SELECT ?1, coalesce(max(position), 0) + 1, ?2, ?3, ?4, ?5 FROM entries WHERE fight = ?1""",
            [fight, now, event.kind, post, EVENT.to_json(event)],
        ).lastrowid
        if isinstance(event, DieCast):
            state = "shown" if event.round is None else "hidden"
            insert = "INSERT INTO rolls (fight, number, entry, state) VALUES (?, ?, ?, ?)"
            self._db.execute(insert, [fight, event.number, entry, state])
        elif isinstance(event, Settled | Voided):
            state = "shown" if isinstance(event, Settled) else "void"
            for number in event.rolls:
                self._db.execute("UPDATE rolls SET state = ? WHERE fight = ? AND number = ?", [state, fight, number])

    def entries(self, fight: str) -> Iterator[Entry]:
        query = "SELECT position, at, post, event FROM entries WHERE fight = ? ORDER BY position"
        for position, at, post, event in self._db.execute(query, [fight]):
            yield Entry(fight, position, at, post, EVENT.from_json(event))

    def last_rolls(self, fight: str, count: int) -> list[LoggedRoll]:
        """Oldest first. A count of -1 gives them all."""
        rows = self._db.execute(
            """SELECT event, state FROM rolls JOIN entries ON entries.id = rolls.entry
            WHERE rolls.fight = ? ORDER BY number DESC LIMIT ?""",
            [fight, count],
        ).fetchall()
        events = [(EVENT.from_json(event), state) for event, state in reversed(rows)]
        return [LoggedRoll(event, state) for event, state in events if isinstance(event, DieCast)]
