"""Each fight's snapshot, so that a poll never replays its history, and the steps that an undo goes back to."""

import json

from sqlite_utils import Database

from forumbot.ledger.codec import Codec
from forumbot.model.fight import Fight, Played
from forumbot.procedure.archive import StepChanges
from forumbot.procedure.ports import STEPS_KEPT, Outline

FIGHT: Codec[Fight] = Codec(Fight)
PLAYED: Codec[Played] = Codec(Played)


class Fights:
    def __init__(self, db: Database) -> None:
        self._db = db

    def latest(self, topic: int) -> Fight | None:
        row = self._db.execute("SELECT snapshot FROM fights WHERE topic = ? ORDER BY number DESC", [topic]).fetchone()
        return FIGHT.unpack(row[0]) if row else None

    def get(self, key: str) -> Fight | None:
        row = self._db.execute("SELECT snapshot FROM fights WHERE key = ?", [key]).fetchone()
        return FIGHT.unpack(row[0]) if row else None

    def save(self, fight: Fight, now: float, alarm_at: float | None) -> None:
        self._db.execute(
            """INSERT INTO fights (key, topic, number, status, opened_at, waiting_since, prompt, alarm_at, snapshot)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (key) DO UPDATE SET
                status = excluded.status, alarm_at = excluded.alarm_at, snapshot = excluded.snapshot,
                waiting_since = CASE WHEN prompt = excluded.prompt THEN waiting_since ELSE excluded.waiting_since END,
                prompt = excluded.prompt""",
            [fight.key, fight.topic, fight.number, fight.status, now, now, fight.prompt, alarm_at, FIGHT.pack(fight)],
        )

    def ringing(self, now: float) -> list[int]:
        """The topics where a reminder or a deadline is due."""
        return [row[0] for row in self._db.execute("SELECT topic FROM fights WHERE alarm_at <= ?", [now])]


class Steps:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, changes: StepChanges) -> None:
        fight = changes.fight
        if changes.dropped_from is not None:
            self._db.execute("DELETE FROM steps WHERE fight = ? AND position >= ?", [fight, changes.dropped_from])
        for played in changes.kept.values():
            fighters = json.dumps(played.step.pairing.fighters if played.step.pairing else ())
            self._db.execute(
                "INSERT OR REPLACE INTO steps (fight, position, exchange, fighters, played) VALUES (?, ?, ?, ?, ?)",
                [fight, played.index, played.exchange, fighters, PLAYED.pack(played)],
            )
        if changes.kept:
            oldest = max(changes.kept) - STEPS_KEPT
            self._db.execute("DELETE FROM steps WHERE fight = ? AND position <= ?", [fight, oldest])

    def exchanges(self, fight: str) -> list[Outline]:
        query = "SELECT position, exchange, fighters FROM steps WHERE fight = ? AND exchange IS NOT NULL"
        rows = self._db.execute(query, [fight])
        return [Outline(position, exchange, tuple(json.loads(names))) for position, exchange, names in rows]

    def since(self, fight: str, index: int) -> list[Played]:
        query = "SELECT played FROM steps WHERE fight = ? AND position >= ? ORDER BY position"
        return [PLAYED.unpack(row[0]) for row in self._db.execute(query, [fight, index])]
