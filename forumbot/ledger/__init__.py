"""All that forumbot remembers, in one SQLite file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sqlite_utils import Database

from forumbot.ledger import database
from forumbot.ledger.fights import Fights, Steps
from forumbot.ledger.health import Health
from forumbot.ledger.journal import Journal
from forumbot.ledger.outbox import Outbox
from forumbot.ledger.posts import Posts
from forumbot.ledger.sheets import SavedSheets
from forumbot.ledger.sightings import Sightings
from forumbot.ledger.topics import Topics


class Ledger:
    def __init__(self, db: Database) -> None:
        self.db = db
        self.fights = Fights(db)
        self.steps = Steps(db)
        self.posts = Posts(db)
        self.sheets = SavedSheets(db)
        self.journal = Journal(db)
        self.outbox = Outbox(db)
        self.topics = Topics(db)
        self.health = Health(db)

    def sightings(self, topic: int) -> Sightings:
        return Sightings(self.db, topic)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Creates the file, or brings it up to this release's format."""
        return cls(database.open_for_writing(path))

    @classmethod
    def read(cls, path: Path) -> Self:
        """Never creates or changes the file, so it is safe beside a running daemon."""
        return cls(database.open_for_reading(path))

    @classmethod
    def copy_of(cls, path: Path) -> Self:
        """To rehearse on. It is empty if there is no such file."""
        return cls(database.open_copy(path))

    @classmethod
    def in_memory(cls) -> Self:
        return cls(database.in_memory())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inside another, it is a savepoint."""
        if self.db.conn.in_transaction:
            with self.db.atomic():
                yield
            return
        # A deferred transaction that starts by reading can fail at once with "locked" when it comes to write.
        self.db.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.db.execute("COMMIT")
        except BaseException:
            if self.db.conn.in_transaction:
                self.db.execute("ROLLBACK")
            raise

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
