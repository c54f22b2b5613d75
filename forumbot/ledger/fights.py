"""Each fight's snapshot, so that a poll never replays its history, and the steps that an undo goes back to."""

import json

from sqlite_utils import Database

from forumbot.ledger.codec import Codec
from forumbot.model.fight import Fight, Played
from forumbot.procedure.ports import STEPS_KEPT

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

    def keep(self, fight: str, played: Played) -> None:
        fighters = json.dumps(played.step.pairing.fighters if played.step.pairing else ())
        self._db.execute(
            "INSERT INTO steps (fight, position, exchange, fighters, played) VALUES (?, ?, ?, ?, ?)",
            [fight, played.index, played.exchange, fighters, PLAYED.pack(played)],
        )
        self._db.execute("DELETE FROM steps WHERE fight = ? AND position <= ?", [fight, played.index - STEPS_KEPT])

    def highest_exchange(self, fight: str) -> int:
        return self._db.execute("SELECT max(exchange) FROM steps WHERE fight = ?", [fight]).fetchone()[0] or 0

    def find(self, fight: str, exchange: int | None = None, fighter: str | None = None) -> int | None:
        rows = self._db.execute(
            """SELECT position, fighters FROM steps WHERE fight = ? AND exchange = coalesce(?, exchange)
            ORDER BY position DESC""",
            [fight, exchange],
        )
        return next((position for position, names in rows if fighter is None or fighter in json.loads(names)), None)

    def since(self, fight: str, index: int) -> list[Played]:
        query = "SELECT played FROM steps WHERE fight = ? AND position >= ? ORDER BY position"
        return [PLAYED.unpack(row[0]) for row in self._db.execute(query, [fight, index])]

    def drop(self, fight: str, index: int) -> None:
        self._db.execute("DELETE FROM steps WHERE fight = ? AND position >= ?", [fight, index])
