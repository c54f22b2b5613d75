"""The ledger as one kind of reader may see it. Pages get their facts here, and nowhere else."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from forumbot.audit.roll_log import Filter, RollLog
from forumbot.ledger import Ledger
from forumbot.ledger.health import FORUM, PollState, Problem
from forumbot.ledger.journal import Entry
from forumbot.ledger.topics import Topic
from forumbot.model.events import Card, Roster
from forumbot.model.fight import Fight, Settings
from forumbot.model.prompt import Prompt, prompt_of
from forumbot.secrecy import public
from forumbot.settings.config import WatchSettings
from forumbot.systems import BUILT_IN
from rules.system import System


@dataclass(frozen=True, slots=True)
class Listed:
    key: str
    topic: int
    number: int  # 0 for a topic's free rolls
    status: str
    opened_at: float
    waiting_since: float
    title: str
    url: str
    is_public: bool
    awaits_reply: bool = False  # the thread does not show the bot's last word yet

    @property
    def is_running(self) -> bool:
        return self.status in ("open", "paused")


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a fight is now."""

    roster: Roster
    prompt: Prompt | None

    @property
    def fighters(self) -> list[str]:
        return [card.fighter.name for card in self.roster.cards]


@dataclass(frozen=True, slots=True)
class Answer:
    """A post of the bot, which tells of the journal up to a position."""

    through: int
    url: str


class View:
    """It holds the ledger still until that is closed, so that a poll cannot slip between two of its queries."""

    def __init__(self, ledger: Ledger, watch: WatchSettings, *, is_moderator: bool) -> None:
        self._ledger, self._db, self._watch, self._is_moderator = ledger, ledger.db, watch, is_moderator
        self._snapshots: dict[str, Fight] = {}
        self._db.execute("BEGIN")

    @cached_property
    def log(self) -> RollLog:
        if self._is_moderator:
            return RollLog(self._ledger, "moderator")
        return RollLog(self._ledger, "public", {fight.topic for fight in self.fights.values()}, answered_only=True)

    @cached_property
    def fights(self) -> dict[str, Listed]:
        """By key: those in progress, then the others, each newest first."""
        rows = self._db.execute(
            """SELECT key, fights.topic, number, status, opened_at, waiting_since, coalesce(title, ''),
                coalesce(url, ''), CASE WHEN whereabouts = '' THEN section END, is_staff,
                EXISTS (SELECT 1 FROM entries WHERE fight = key AND kind = 'posted')
            FROM fights JOIN chains ON chains.fight = key LEFT JOIN topics ON topics.id = fights.topic
            ORDER BY opened_at DESC, number DESC"""
        )
        late = set(self._ledger.outbox.topics_due(float("inf")))
        found = []
        for key, topic, number, status, opened_at, since, title, url, section, is_staff, is_posted in rows.fetchall():
            is_public = self._watch.is_public(topic, section) and not is_staff
            if self._is_moderator or (is_public and is_posted):
                fight = Listed(key, topic, number, status, opened_at, since, title, url, is_public)
                found.append(self._while_late(fight) if topic in late else fight)
        return {fight.key: fight for fight in sorted(found, key=lambda fight: not fight.is_running)}

    def settings(self, key: str) -> Settings:
        return self._snapshot(key).settings

    def system(self, key: str) -> System:
        return BUILT_IN.of(self.settings(key))

    def standing(self, listed: Listed) -> Standing | None:
        """None while the public has yet to see a reply: who is awaited would tell who has won."""
        fight, system = self._snapshot(listed.key), self.system(listed.key)
        cards = tuple(
            Card(fighter, is_secret=fight.seats[name].is_secret and not self._is_moderator)
            for name, fighter in fight.scene.fighters.items()
        )
        roster, prompt = (
            public(Roster(cards, "state", fight.scene.round, system.name, False, system.wound_gauges)),
            prompt_of(fight),
        )
        is_ahead = not self._is_moderator and (listed.awaits_reply or self._has_unseen(listed.key, "settled"))
        return None if is_ahead or roster is None else Standing(roster, prompt and public(prompt))

    def entries(self, key: str) -> Iterator[Entry]:
        if self._is_moderator:
            return self.log.entries(key)
        seen = self._seen_through(key)
        return takewhile(lambda entry: entry.position <= seen, self.log.entries(key))

    def answers(self, key: str) -> list[Answer]:
        query = """SELECT json_extract(record, '$.through'), coalesce(json_extract(words, '$.url'), '') FROM entries
            WHERE fight = ? AND kind = 'posted' ORDER BY 1"""
        return [Answer(*row) for row in self._db.execute(query, [key])]

    def count_flags(self, key: str | None = None) -> int:
        return self.log.flags(Filter(key), size=1).total if self._is_moderator else 0

    def poll_state(self) -> PollState:
        return self._ledger.health.poll_state()

    def problems(self) -> list[Problem]:
        """The public learns only that the whole forum is out of the bot's reach."""
        problems = self._ledger.health.problems()
        if self._is_moderator:
            return problems
        return [replace(problem, message="") for problem in problems if problem.subject == FORUM]

    def place(self, problem: Problem) -> Topic | None:
        return self._ledger.topics.get(problem.topic) if problem.topic and self._is_moderator else None

    def _while_late(self, fight: Listed) -> Listed:
        if fight.status == "closed" and self._has_unseen(fight.key, "closed"):
            return replace(fight, awaits_reply=True, status="closed" if self._is_moderator else "open")
        return replace(fight, awaits_reply=fight.is_running)

    def _has_unseen(self, key: str, kind: str) -> bool:
        query = "SELECT 1 FROM entries WHERE fight = ? AND position > ? AND kind = ?"
        return self._db.execute(query, [key, self._seen_through(key), kind]).fetchone() is not None

    def _seen_through(self, key: str) -> int:
        return max((answer.through for answer in self.answers(key)), default=0)

    def _snapshot(self, key: str) -> Fight:
        if key not in self._snapshots and (fight := self._ledger.fights.get(key)):
            self._snapshots[key] = fight
        return self._snapshots[key]
