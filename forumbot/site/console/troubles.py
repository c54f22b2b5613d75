"""All that needs a person, each with what mends it."""

from collections.abc import Iterator
from dataclasses import dataclass

from forumbot.ledger import Ledger
from forumbot.ledger.health import Problem
from forumbot.ledger.topics import Topic
from forumbot.messages import operator
from forumbot.messages.operator import Explained, Mistake, Sentence
from forumbot.site.console.services import Services

PAGES = ("account", "forum", "places", "checks", "file")  # the remedies that are a page to go to, and not an act
_REMEDIES = {
    "blocked": ("account", "retry"),
    "unreachable": ("checks", "forum"),
    "forgotten": ("start_afresh",),
    "section": ("places", "checks"),
    "unreadable": ("retry", "checks", "skip"),
    "moved": ("places", "close"),
    "frozen": ("go_on",),
    "held": ("resend", "skip"),
    "queued": ("resend", "skip"),
}


@dataclass(frozen=True, slots=True)
class Trouble:
    what: Explained
    remedies: tuple[str, ...] = ()
    topic: Topic | None = None


def troubles(services: Services, ledger: Ledger) -> Iterator[Trouble]:
    bot = services.bot
    if error := services.workspace.error:
        yield Trouble(Explained(Sentence("troubles.files"), detail=str(error)), ("file",))
    if isinstance(bot.error, Mistake):
        yield Trouble(Explained(bot.error.sentence), ("account",))
    elif bot.error:
        key = "start" if bot.state == "stuck" else "site"
        yield Trouble(Explained(Sentence(f"troubles.{key}"), detail=str(bot.error)), ("file",))
    if services.backup_error:
        yield Trouble(Explained(Sentence("backups.failed"), detail=str(services.backup_error)), ("back_up",))
    released = ledger.topics.releases()
    for problem in sorted(ledger.health.problems(), key=lambda problem: problem.topic is not None):
        if problem.topic is not None or bot.state != "relay":
            topic = None if problem.topic is None else ledger.topics.get(problem.topic) or Topic(problem.topic)
            yield Trouble(_worded(problem), () if problem.topic in released else _remedies(problem), topic)


def _worded(problem: Problem) -> Explained:
    keys = [f"forum_errors.{problem.reason}"] if problem.kind == "blocked" else []
    key = next(filter(operator.has, [*keys, f"troubles.{problem.kind}"]), "troubles.other")
    return Explained(Sentence.of(key, number=problem.subject), detail=problem.message)


def _remedies(problem: Problem) -> tuple[str, ...]:
    if problem.invites_relay:
        return "use_relay", "retry"
    return _REMEDIES.get(problem.kind, ("retry",) if problem.topic is None else ("retry", "skip"))
