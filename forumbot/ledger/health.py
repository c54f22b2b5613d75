"""How the daemon is doing, and what needs a person. It is stored, so that one cron run knows what the last one met."""

import math
from dataclasses import asdict, dataclass
from typing import Literal

from sqlite_utils import Database

from forumbot.ledger.codec import Codec

Kind = Literal[
    "blocked",
    "forgotten",
    "unreachable",
    "section",
    "unreadable",
    "moved",
    "frozen",
    "held",
    "queued",
    "locked",
    "refused",
]
STOPPING: tuple[Kind, ...] = ("blocked", "forgotten")  # the bot makes no request until it is released
AGAINST_ROBOTS = ("blocked", "captcha")  # among the adapter's reasons
FORUM = 0  # the subject of a problem that concerns the whole forum
GRACE = 900  # seconds by which a poll may be late, which leaves room for cron and for a long poll
DRIFT = 60  # seconds by which a clock may be set back with no harm


@dataclass(frozen=True, slots=True)
class Problem:
    kind: Kind
    subject: int  # FORUM, a section or a topic, as its kind says
    message: str  # for the operator, in English; it may name private topics
    since: float
    reason: str = ""  # the adapter's word for it

    @property
    def topic(self) -> int | None:
        return None if self.kind in (*STOPPING, "unreachable", "section") else self.subject

    @property
    def invites_relay(self) -> bool:
        """The forum refuses robots, which no password would mend."""
        return self.kind == "blocked" and self.reason in AGAINST_ROBOTS


@dataclass(slots=True)
class PollState:
    """What one poll leaves to the next."""

    id: int = 1
    last_poll: float | None = None
    last_success: float | None = None
    last_news: float | None = None
    next_poll: float | None = None
    failures: int = 0
    poll_not_before: float = 0
    send_not_before: float = 0
    short_cycle_at: float = 0
    sweep_at: float = 0
    posts_show_at_once: bool = False  # the bot's last post went through no approval queue
    has_looked_back: bool = False  # for the replies of an earlier ledger

    @property
    def is_paused(self) -> bool:
        """Every poll plans the next, and only a pause takes that plan away."""
        return self.next_poll is None and self.last_success is not None

    def is_overdue(self, now: float) -> bool:
        """Whether the daemon seems to have stopped."""
        return self.next_poll is None or now > self.next_poll + GRACE or self.is_ahead_of(now)

    def is_ahead_of(self, now: float) -> bool:
        """Whether the clock has been set back, and no poll has run since."""
        return self.last_poll is not None and self.last_poll > now + DRIFT


_MOMENTS = {
    "sections": ["not_before"],
    "topics": ["not_before", "read_at", "swept_at", "active_at", "asked_at", "left_at"],
    "outbox": ["not_before", "sent_at", "queued_at"],
    "fights": ["opened_at", "waiting_since"],
    "answers": ["at"],
    "problems": ["since"],
}
STATE: Codec[PollState] = Codec(PollState)
PROBLEM: Codec[Problem] = Codec(Problem)


class Health:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._state, self._problems = db.table("pulse"), db.table("problems")

    def poll_state(self) -> PollState:
        return next(map(STATE.from_row, self._state.rows), PollState())

    def save(self, state: PollState) -> None:
        self._state.insert(asdict(state), replace=True)

    def bring_back_to(self, now: float) -> None:
        """After the clock is set back, nothing must wait for a moment that it reached by mistake."""
        for table, columns in _MOMENTS.items():
            for column in columns:
                query = f"UPDATE {table} SET {column} = ?1 WHERE {column} > ?1 AND {column} < ?2"
                self._db.execute(query, [now, math.inf])

    def problems(self) -> list[Problem]:
        """Oldest first."""
        return list(map(PROBLEM.from_row, self._problems.rows_where(order_by="since, subject")))

    def problem(self, kind: Kind, subject: int) -> Problem | None:
        return next(map(PROBLEM.from_row, self._problems.rows_where("kind = ? AND subject = ?", [kind, subject])), None)

    def add(self, problem: Problem) -> None:
        self._problems.insert(asdict(problem), replace=True)

    def remove(self, problem: Problem) -> None:
        self._db.execute("DELETE FROM problems WHERE kind = ? AND subject = ?", [problem.kind, problem.subject])
