"""The sections and topics that the bot watches."""

from dataclasses import asdict, dataclass
from typing import Literal

from sqlite_utils import Database

from forumbot.ledger.codec import Codec

_RUNNING = "status IN ('open', 'paused')"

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
    mark: int = 0  # the newest post known on the board when it was last listed
    mark_at: float = 0  # by the forum's clock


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
    floor: int = 0  # while it has news: the section's mark before that news
    floor_at: float = 0
    asked_at: float = 0  # when the thread showed a question that is still open
    shown_section: int | None = None  # as its own page last said
    is_unlisted: bool = False  # its section's listing no longer has it where it should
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

    def newest_post(self) -> int:
        query = "SELECT max((SELECT coalesce(max(id), 0) FROM posts), (SELECT coalesce(max(mark), 0) FROM sections))"
        return int(self._db.execute(query).fetchone()[0])

    def running(self) -> list[int]:
        """Those whose fight is open or paused."""
        return [row[0] for row in self._db.execute(f"SELECT topic FROM fights WHERE {_RUNNING}")]

    def has_running_fight(self, topic: int) -> bool:
        return self._db.execute(f"SELECT 1 FROM fights WHERE topic = ? AND {_RUNNING}", [topic]).fetchone() is not None

    def count_running(self) -> int:
        query = f"""SELECT count(*) FROM fights WHERE {_RUNNING}
            AND topic NOT IN (SELECT id FROM topics WHERE whereabouts != '')"""
        return int(self._db.execute(query).fetchone()[0])

    def with_news(self) -> list[int]:
        query = "SELECT id FROM topics WHERE has_news UNION ALL SELECT id FROM topics WHERE is_unlisted"
        return [row[0] for row in self._db.execute(query)]

    def listed_above(self, section: int, post: int) -> list[int]:
        """Those with a fight, which the section should list before a topic that ends with this post."""
        query = """SELECT id FROM topics WHERE section = ? AND marker != '' AND whereabouts = ''
            AND EXISTS (SELECT 1 FROM sightings WHERE topic = id AND post > ?)
            AND EXISTS (SELECT 1 FROM fights WHERE topic = id)"""
        return [row[0] for row in self._db.execute(query, [section, post])]

    def asked_since(self, moment: float) -> list[Topic]:
        """The latest first."""
        return self._where("asked_at > 0 AND asked_at > ? ORDER BY asked_at DESC", moment)

    def with_fights(self, section: int, read_before: float) -> list[Topic]:
        return self._where(
            """section = ? AND read_at <= ? AND whereabouts = '' AND EXISTS (SELECT 1 FROM fights WHERE topic = id)
            ORDER BY read_at""",
            section,
            read_before,
        )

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
