"""How the daemon is doing, and what needs a person. It is stored, so that one cron run knows what the last one met."""

from dataclasses import asdict, dataclass
from typing import Literal

from sqlite_utils import Database

from forumbot.ledger.codec import Codec

Kind = Literal["blocked", "unreachable", "section", "unreadable", "frozen", "held", "queued", "locked", "refused"]
FORUM = 0  # the subject of a problem that concerns the whole forum
GRACE = 900  # seconds by which a poll may be late, which leaves room for cron and for a long poll


@dataclass(frozen=True, slots=True)
class Problem:
    kind: Kind
    subject: int  # FORUM for `blocked` and `unreachable`, a section for `section`, and else a topic
    message: str  # for the operator, in English; it may name private topics
    since: float
    reason: str = ""  # the adapter's word for it

    @property
    def topic(self) -> int | None:
        return None if self.kind in ("blocked", "unreachable", "section") else self.subject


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

    def is_overdue(self, now: float) -> bool:
        """Whether the daemon seems to have stopped."""
        return self.next_poll is None or now > self.next_poll + GRACE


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

    def problems(self) -> list[Problem]:
        """Oldest first."""
        return list(map(PROBLEM.from_row, self._problems.rows_where(order_by="since, subject")))

    def problem(self, kind: Kind, subject: int) -> Problem | None:
        return next(map(PROBLEM.from_row, self._problems.rows_where("kind = ? AND subject = ?", [kind, subject])), None)

    def add(self, problem: Problem) -> None:
        self._problems.insert(asdict(problem), replace=True)

    def remove(self, problem: Problem) -> None:
        self._db.execute("DELETE FROM problems WHERE kind = ? AND subject = ?", [problem.kind, problem.subject])
