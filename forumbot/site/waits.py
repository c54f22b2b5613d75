"""How long a fight has been waiting, and what has stopped its clock."""

from copy import deepcopy
from dataclasses import dataclass

from sqlite_utils import Database

from forumbot.model.fight import Fight
from forumbot.procedure.waiting import deadlines


@dataclass(frozen=True, slots=True)
class Halt:
    """A pause, or a fighter's leave."""

    by: str  # empty if it was not asked for in the thread
    since: float | None
    fighter: str = ""
    until: float = 0


@dataclass(frozen=True, slots=True)
class Waiting:
    since: float | None  # when the thread showed whose turn it was; None until it does
    seconds: int  # less pauses and leaves, as a deadline counts them
    pause: Halt | None
    leaves: tuple[Halt, ...]


def waiting(db: Database, fight: Fight, now: float) -> Waiting:
    counted = deepcopy(fight)
    deadlines.run_clock(counted, now)
    seconds = int(counted.clock.elapsed)
    query = "SELECT min(at) FROM entries WHERE fight = ? AND kind = 'posted' AND json_extract(record, '$.post') = ?"
    seen_at = db.execute(query, [fight.key, fight.clock.prompt_post]).fetchone()[0]
    since = None if fight.clock.prompt_post is None else seen_at or now - seconds
    pause = Halt(*_last_notice(db, fight, "paused")) if fight.status == "paused" else None
    leaves = tuple(
        Halt(*_last_notice(db, fight, "away", name), name, seat.away_until)
        for name, seat in fight.seats.items()
        if seat.away_until > now and fight.is_running
    )
    return Waiting(since, seconds, pause, leaves)


def _last_notice(db: Database, fight: Fight, key: str, fighter: str | None = None) -> tuple[str, float | None]:
    """Who gave the order, and when."""
    query = """SELECT coalesce(author, ''), at FROM entries LEFT JOIN posts ON posts.id = entries.post
        WHERE entries.fight = ?1 AND kind = 'notice' AND json_extract(secret_words, '$.event.key') = ?2
        AND (?3 IS NULL OR ?3 IN (SELECT value FROM json_each(secret_words, '$.event.fighters')))
        ORDER BY position DESC LIMIT 1"""
    author, at = db.execute(query, [fight.key, key, fighter]).fetchone() or ("", None)
    return author, at
