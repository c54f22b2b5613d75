"""Copies of the ledger, in a folder beside it: those that a person asks for, and one a day."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from forumbot.errors import UserError
from forumbot.ledger.database import back_up

DAYS_KEPT = 14


@dataclass(frozen=True, slots=True)
class Backups:
    ledger: Path

    @property
    def folder(self) -> Path:
        return self.ledger.with_name("backups")

    def all(self) -> list[Path]:
        """Newest first."""
        return sorted(self._named("*"), key=lambda path: path.stat().st_mtime, reverse=True)

    def make(self, now: float) -> Path:
        """It is never rotated away."""
        return self._copy(f"{_local(now):%Y-%m-%d-%H%M%S}")

    def make_daily(self, now: float) -> None:
        """The oldest go only once today's is whole."""
        today = self._copy(f"daily-{_local(now):%Y-%m-%d}")
        for old in sorted(set(self._named("daily-*")) - {today}, reverse=True)[DAYS_KEPT - 1 :]:
            with suppress(OSError):  # Windows refuses while it is being downloaded; tomorrow will do
                old.unlink()

    def _named(self, pattern: str) -> list[Path]:
        return list(self.folder.glob(f"{self.ledger.stem}-{pattern}.db"))

    def _copy(self, label: str) -> Path:
        path = self.folder / f"{self.ledger.stem}-{label}.db"
        if not path.exists():
            try:
                self.folder.mkdir(0o700, exist_ok=True)
            except OSError as error:
                raise UserError(f"{self.folder}: cannot be created ({error.strerror}).") from error
            back_up(self.ledger, path)
        return path


def _local(moment: float) -> datetime:
    return datetime.fromtimestamp(moment, UTC).astimezone()
