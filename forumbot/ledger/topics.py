"""The sections and topics that the bot watches."""

from dataclasses import asdict, dataclass
from typing import Literal

from sqlite_utils import Database

from forumbot.ledger.codec import Codec

Whereabouts = Literal[
    "",  # where the bot watches it
    "moved",  # to a section that is not watched
    "gone",  # deleted, or closed to the bot
]


@dataclass(slots=True)
class Section:
    id: int
    horizon: int | None = None  # the newest post when it was first listed; up to that one, posts are history
    failures: int = 0
    not_before: float = 0


@dataclass(slots=True)
class Topic:
    id: int
    horizon: int | None = None
    section: int | None = None  # None if no watched section lists it
    title: str = ""
    url: str = ""  # empty until it has been read
    marker: str = ""  # as last listed
    listed_post: int | None = None
    has_news: bool = False
    is_locked: bool = False
    doubt: str = ""  # what the last reading lacked; it is believed when the next one agrees
    read_at: float = 0
    swept_at: float = 0
    active_at: float = 0
    failures: int = 0
    not_before: float = 0  # a change in the listing lifts it
    whereabouts: Whereabouts = ""
    left_at: float | None = None
    carried_page: str = ""  # the digest of the last page that the relay was given
    full_pages: int = 0  # how many the relay has read to their end


SECTION: Codec[Section] = Codec(Section)
TOPIC: Codec[Topic] = Codec(Topic)


class Topics:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._topics, self._sections = db.table("topics"), db.table("sections")

    def get(self, topic: int) -> Topic | None:
        return next(iter(self._where("id = ?", topic)), None)

    def save(self, topic: Topic) -> None:
        self._topics.insert(asdict(topic), replace=True)

    def section(self, section: int) -> Section:
        return next(map(SECTION.from_row, self._sections.rows_where("id = ?", [section])), Section(section))

    def save_section(self, section: Section) -> None:
        self._sections.insert(asdict(section), replace=True)

    def latest_horizon(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(horizon), 0) FROM sections").fetchone()[0])

    def count_running(self) -> int:
        """Those whose fight is open or paused."""
        return int(self._db.execute("SELECT count(*) FROM fights WHERE status IN ('open', 'paused')").fetchone()[0])

    def with_news(self) -> list[int]:
        return [row[0] for row in self._db.execute("SELECT id FROM topics WHERE has_news")]

    def recently_active(self, since: float, read_before: float) -> list[Topic]:
        """The longest unread first."""
        return self._where("active_at > ? AND read_at <= ? ORDER BY read_at", since, read_before)

    def to_sweep(self, active_since: float, swept_before: float) -> list[Topic]:
        """Those with a running fight, or with a closed one and some activity; the longest unswept first."""
        return self._where(
            """swept_at <= ?2 AND EXISTS (SELECT 1 FROM fights WHERE topic = topics.id
            AND (status IN ('open', 'paused') OR active_at > ?1)) ORDER BY swept_at""",
            active_since,
            swept_before,
        )

    def start_over(self, topic: int) -> None:
        """Only for a topic where no die was drawn and no fight opened."""
        for table in ("sightings", "posts"):
            self._db.execute(f"DELETE FROM {table} WHERE topic = ?", [topic])

    def release(self, topic: int, *, skips: bool) -> None:
        """The operator's word has its own table, so that a poll in progress cannot overwrite it."""
        self._db.execute("INSERT OR REPLACE INTO releases (topic, skips) VALUES (?, ?)", [topic, skips])

    def releases(self) -> dict[int, bool]:
        """For each released topic, whether what is stuck there is to be skipped."""
        return {topic: bool(skips) for topic, skips in self._db.execute("SELECT topic, skips FROM releases")}

    def end_release(self, topic: int) -> None:
        self._db.execute("DELETE FROM releases WHERE topic = ?", [topic])

    def _where(self, condition: str, *values: float) -> list[Topic]:
        return list(map(TOPIC.from_row, self._topics.rows_where(condition, values)))
