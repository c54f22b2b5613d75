"""Which posts each topic held when it was last read. The newest is the topic's cursor."""

from collections.abc import Iterable, Iterator, Mapping

from sqlite_utils import Database

from adapters.forum import Bookmark, Sighting


class Sightings(Mapping[int, str]):
    """One topic's fingerprints by post. They are looked up one by one, so a long topic costs no more than a short."""

    def __init__(self, db: Database, topic: int) -> None:
        self._db, self._topic = db, topic

    def __getitem__(self, post: int) -> str:
        query = "SELECT fingerprint FROM sightings WHERE topic = ? AND post = ?"
        row = self._db.execute(query, [self._topic, post]).fetchone()
        if row is None:
            raise KeyError(post)
        return str(row[0])

    def __iter__(self) -> Iterator[int]:
        return iter(self.since(0))

    def __len__(self) -> int:
        return len(self.since(0))

    def since(self, post: int) -> list[int]:
        query = "SELECT post FROM sightings WHERE topic = ? AND post >= ? ORDER BY post"
        return [row[0] for row in self._db.execute(query, [self._topic, post])]

    def latest(self, count: int) -> list[Bookmark]:
        """Newest first."""
        query = "SELECT post, position FROM sightings WHERE topic = ? ORDER BY post DESC LIMIT ?"
        return [Bookmark(*row) for row in self._db.execute(query, [self._topic, count])]

    @property
    def cursor(self) -> int:
        return next((bookmark.post for bookmark in self.latest(1)), 0)

    @property
    def first(self) -> int:
        query = "SELECT coalesce(min(post), 0) FROM sightings WHERE topic = ?"
        return int(self._db.execute(query, [self._topic]).fetchone()[0])

    def is_elsewhere(self, post: int) -> bool:
        query = "SELECT 1 FROM sightings WHERE post = ? AND topic != ?"
        return self._db.execute(query, [post, self._topic]).fetchone() is not None

    def record(self, sightings: Iterable[Sighting], gone: Iterable[int]) -> None:
        for sighting in sightings:
            self._db.execute(
                "INSERT OR REPLACE INTO sightings (topic, post, position, fingerprint) VALUES (?, ?, ?, ?)",
                [self._topic, sighting.bookmark.post, sighting.bookmark.position, sighting.fingerprint],
            )
        for post in gone:
            self._db.execute("DELETE FROM sightings WHERE topic = ? AND post = ?", [self._topic, post])
