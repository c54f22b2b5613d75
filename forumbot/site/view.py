"""The ledger as one kind of reader may see it. Pages get their facts here, and nowhere else."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import takewhile
from pathlib import Path

from forumbot.audit.belongings import saved_sheets
from forumbot.audit.roll_log import LogRow, RollLog
from forumbot.clerk import NO_TOPIC
from forumbot.errors import UserError
from forumbot.ledger import Ledger
from forumbot.ledger.health import FORUM, PollState, Problem
from forumbot.ledger.journal import Entry
from forumbot.ledger.topics import Topic, Whereabouts
from forumbot.model.events import Card, Roster
from forumbot.model.fight import Fight, Settings
from forumbot.model.prompt import Prompt, prompt_of
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.commands import lifecycle
from forumbot.secrecy import public
from forumbot.settings.config import WatchSettings
from forumbot.site.proofs import Proof, Proofs
from forumbot.site.waits import Waiting, waiting
from forumbot.systems import BUILT_IN, Systems, with_files
from rules.system import System

SHELVES = ("running", "stranded", "others")
_RUNNING = ("open", "paused")


@dataclass(frozen=True, slots=True)
class Listed:
    key: str
    topic: int
    number: int  # 0 for a topic's free rolls
    status: str  # the fight's; or, for one that was running, its topic's whereabouts
    opened_at: float
    title: str
    url: str
    is_public: bool
    is_locked: bool
    whereabouts: Whereabouts
    left_at: float
    awaits_reply: bool = False  # the thread does not show the bot's last word yet

    @property
    def shelf(self) -> str:
        """Where the list of fights shows it. One whose topic has left is not over: it resumes if that comes back."""
        return "running" if self.is_running else "stranded" if self.status == self.whereabouts else "others"

    @property
    def is_running(self) -> bool:
        return self.status in _RUNNING


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a fight is now."""

    roster: Roster
    prompt: Prompt | None
    waiting: Callable[[float], Waiting]  # given the time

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

    def __init__(
        self, ledger: Ledger, watch: WatchSettings, *, is_moderator: bool, system_files: Sequence[Path] = ()
    ) -> None:
        self._system_files = system_files
        self._ledger, self._db, self._watch, self.is_moderator = ledger, ledger.db, watch, is_moderator
        self._snapshots: dict[str, Fight] = {}
        self._seen: dict[str, int] = {}
        self._db.execute("BEGIN")

    @cached_property
    def log(self) -> RollLog:
        if self.is_moderator:
            return RollLog(self._ledger, "moderator", standing_flags_only=True)
        return RollLog(self._ledger, "public", {fight.topic for fight in self.fights.values()}, answered_only=True)

    @cached_property
    def fights(self) -> dict[str, Listed]:
        """By key: those in progress, then the others, each newest first."""
        rows = self._db.execute(
            # A topic where sheets were only saved has a journal, but no fight is stored for it.
            """WITH journals AS (
                SELECT key, topic, number, status, opened_at FROM fights UNION ALL
                SELECT fight, topic, 0, ?, (SELECT at FROM entries WHERE fight = chains.fight ORDER BY position)
                FROM chains WHERE fight NOT IN (SELECT key FROM fights) AND (topic = ? OR EXISTS (
                    SELECT 1 FROM entries WHERE fight = chains.fight AND kind IN ('roster', 'sheet_changed')
                ))
            )
            SELECT key, journals.topic, number, status, opened_at, is_staff,
                EXISTS (SELECT 1 FROM entries WHERE fight = key AND kind = 'posted'),
                section, coalesce(title, ''), coalesce(url, ''), is_locked, coalesce(whereabouts, ''), left_at
            FROM journals JOIN chains ON chains.fight = key LEFT JOIN topics ON topics.id = journals.topic
            ORDER BY opened_at DESC, number DESC""",
            [lifecycle.idle(NO_TOPIC).status, NO_TOPIC],
        )
        late = set(self._ledger.outbox.topics_due(float("inf")))
        found = []
        for key, topic, number, status, opened_at, is_staff, is_posted, *place in rows.fetchall():
            section, title, url, is_locked, whereabouts, left_at = place
            is_public = self._watch.is_public(topic, section) and not is_staff and not whereabouts
            status = whereabouts if whereabouts and status in _RUNNING else status
            if self.is_moderator or (is_public and is_posted):
                state = is_public, bool(is_locked), whereabouts, left_at or opened_at
                fight = Listed(key, topic, number, status, opened_at, title, url, *state)
                found.append(self._while_late(fight) if topic in late else fight)
        return {fight.key: fight for fight in sorted(found, key=lambda fight: SHELVES.index(fight.shelf))}

    def settings(self, key: str) -> Settings:
        return self._snapshot(key).settings

    def system(self, key: str) -> System:
        return BUILT_IN.of(self.settings(key))

    @cached_property
    def systems(self) -> Systems:
        """For saved sheets, which keep no copy of their rules. A file that is being rewritten takes no page down."""
        with suppress(UserError):
            return with_files(self._system_files)
        return BUILT_IN

    def system_named(self, name: str) -> System:
        return self.systems.find(name) or self.systems.default

    def standing(self, listed: Listed) -> Standing | None:
        """None while the public has yet to see a reply: who is awaited would tell who has won."""
        fight, system = self._snapshot(listed.key), self.system(listed.key)
        cards = tuple(
            Card(fighter, is_secret=fight.seats[name].is_secret and not self.is_moderator)
            for name, fighter in fight.scene.fighters.items()
        )
        roster, prompt = (
            public(Roster(cards, "state", fight.scene.round, system.name, False, system.wound_gauges)),
            prompt_of(fight),
        )
        is_ahead = not self.is_moderator and (listed.awaits_reply or self._has_unseen(listed.key, "settled"))
        if is_ahead or roster is None:
            return None
        return Standing(roster, prompt and public(prompt), partial(waiting, self._db, fight))

    def proofs(self, key: str, rolls: Iterable[LogRow]) -> list[Proof]:
        """`rolls` come from `log`."""
        return list(map(Proofs(self._db, key).of, rolls))

    def entries(self, key: str) -> Iterator[Entry]:
        if self.is_moderator:
            return self.log.entries(key)
        seen = self._seen_through(key)
        return takewhile(lambda entry: entry.position <= seen, self.log.entries(key))

    def answers(self, key: str) -> list[Answer]:
        query = """SELECT json_extract(record, '$.through'), coalesce(json_extract(words, '$.url'), '') FROM entries
            WHERE fight = ? AND kind = 'posted' ORDER BY 1"""
        return [Answer(*row) for row in self._db.execute(query, [key])]

    @cached_property
    def appearances(self) -> list[tuple[Listed, str, bool]]:
        """Each fighter of each fight, newest first, and whether it is a player's."""
        return self._appearances("1")

    def players_in(self, fight: Listed) -> set[str]:
        return {name for _, name, is_player in self._appearances("fight = ?", fight.key) if is_player}

    def saved_sheets(self) -> list[SavedSheet]:
        """Nothing says in which section one was saved, so the public has only what its topics show."""
        return saved_sheets(self._ledger) if self.is_moderator else []

    def author_of(self, entry: Entry) -> str:
        row = self._db.execute("SELECT author FROM posts WHERE id = ?", [entry.post]).fetchone()
        return str(row[0]) if row else ""

    def count_flags(self, key: str | None = None) -> int:
        return self.log.count_standing_flags(key)

    def poll_state(self) -> PollState:
        return self._ledger.health.poll_state()

    def problems(self) -> list[Problem]:
        """The public learns only that the whole forum is out of the bot's reach."""
        problems = self._ledger.health.problems()
        if self.is_moderator:
            return problems
        return [replace(problem, message="") for problem in problems if problem.subject == FORUM]

    def place(self, problem: Problem) -> Topic | None:
        return self._ledger.topics.get(problem.topic) if problem.topic and self.is_moderator else None

    def _appearances(self, condition: str, *values: str) -> list[tuple[Listed, str, bool]]:
        query = f"""SELECT fight, min(position), json_extract(card.value, '$.fighter.name') AS name,
                json_extract(card.value, '$.fighter.is_player')
            FROM entries, json_each(secret_words, '$.event.cards') AS card
            WHERE kind IN ('roster', 'sheet_changed') AND {condition} GROUP BY fight, name ORDER BY max(at) DESC"""
        return [
            (self.fights[key], name, bool(is_player))
            for key, position, name, is_player in self._db.execute(query, values).fetchall()
            if key in self.fights and (self.is_moderator or position <= self._seen_through(key))
        ]

    def _while_late(self, fight: Listed) -> Listed:
        if fight.status == "closed" and self._has_unseen(fight.key, "closed"):
            return replace(fight, awaits_reply=True, status="closed" if self.is_moderator else "open")
        return replace(fight, awaits_reply=fight.is_running)

    def _has_unseen(self, key: str, kind: str) -> bool:
        query = "SELECT 1 FROM entries WHERE fight = ? AND position > ? AND kind = ?"
        return self._db.execute(query, [key, self._seen_through(key), kind]).fetchone() is not None

    def _seen_through(self, key: str) -> int:
        if key not in self._seen:
            self._seen[key] = max((answer.through for answer in self.answers(key)), default=0)
        return self._seen[key]

    def _snapshot(self, key: str) -> Fight:
        if key not in self._snapshots:
            self._snapshots[key] = self._ledger.fights.get(key) or lifecycle.idle(self.fights[key].topic)
        return self._snapshots[key]
