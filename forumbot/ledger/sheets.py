"""The sheets that are saved from fight to fight, by system and name."""

from sqlite_utils import Database

from forumbot.ledger.codec import Codec
from forumbot.model.sheet import SavedSheet
from rules.text import fold

SHEET: Codec[SavedSheet] = Codec(SavedSheet)


class SavedSheets:
    def __init__(self, db: Database) -> None:
        self._db = db

    def find(self, system: str, name: str) -> SavedSheet | None:
        row = self._db.execute(
            "SELECT sheet FROM sheets WHERE system = ? AND name = ?", [system, fold(name)]
        ).fetchone()
        return SHEET.from_json(row[0]) if row else None

    def all(self, system: str) -> list[SavedSheet]:
        rows = self._db.execute("SELECT sheet FROM sheets WHERE system = ? ORDER BY rowid", [system])
        return [SHEET.from_json(row[0]) for row in rows]

    def save(self, sheet: SavedSheet) -> None:
        self._db.execute(
            """INSERT INTO sheets (system, name, sheet) VALUES (?, ?, ?)
            ON CONFLICT (system, name) DO UPDATE SET sheet = excluded.sheet""",
            [sheet.system, fold(sheet.name), SHEET.to_json(sheet)],
        )

    def remove(self, sheet: SavedSheet) -> None:
        self._db.execute("DELETE FROM sheets WHERE system = ? AND name = ?", [sheet.system, fold(sheet.name)])
