"""Tells the operator once about each thing that needs a person."""

import logging
from collections.abc import Callable

from forumbot.ledger import Ledger
from forumbot.ledger.health import Kind, Problem
from forumbot.settings.config import WatchSettings

log = logging.getLogger(__name__)

OF_SENDING: tuple[Kind, ...] = ("held", "queued", "locked", "refused")
OF_TOPICS: tuple[Kind, ...] = ("unreadable", "moved", "frozen", *OF_SENDING)


class Problems:
    def __init__(self, ledger: Ledger, clock: Callable[[], float]) -> None:
        self._ledger, self._clock = ledger, clock

    def report(self, kind: Kind, subject: int, message: str, reason: str = "") -> bool:
        """Whether it is new."""
        if self.has(subject, kind):
            return False
        problem = Problem(kind, subject, printable(message), self._clock(), reason)
        with self._ledger.transaction():
            self._ledger.health.add(problem)
        log.error("%s", problem.message)
        return True

    def has(self, subject: int, *kinds: Kind) -> bool:
        return any(self._ledger.health.problem(kind, subject) for kind in kinds)

    def clear(self, subject: int, *kinds: Kind) -> None:
        for kind in kinds:
            if problem := self._ledger.health.problem(kind, subject):
                with self._ledger.transaction():
                    self._ledger.health.remove(problem)
                log.info("Over: %s", problem.message.split(". ")[0])

    def clear_unwatched(self, watch: WatchSettings) -> None:
        """A freeze stays, since the topic could be watched again."""
        for problem in self._ledger.health.problems():
            if problem.topic is None:
                is_watched = problem.kind != "section" or problem.subject in watch.sections
            else:
                topic = self._ledger.topics.get(problem.topic)
                is_watched = watch.covers(problem.topic, topic.section if topic else None) or problem.kind == "moved"
            if not is_watched and problem.kind != "frozen":
                self.clear(problem.subject, problem.kind)


def printable(words: str) -> str:
    """What a forum says must not forge a line of the log, or drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in words)
