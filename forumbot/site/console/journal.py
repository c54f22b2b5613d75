"""The console's own journal: the changes to sheets that no thread is told of."""

from collections.abc import Iterator
from contextlib import contextmanager

from forumbot.clerk import NO_TOPIC
from forumbot.ledger import Ledger
from forumbot.model.events import Notice
from forumbot.procedure.commands import lifecycle
from forumbot.site.console.services import Services


@contextmanager
def journalled(services: Services) -> Iterator[Ledger]:
    """One transaction."""
    with services.bot.writing() as ledger, ledger.transaction():
        yield ledger


def note(ledger: Ledger, notice: Notice, now: float) -> None:
    key = lifecycle.idle(NO_TOPIC).key
    ledger.journal.append(key, notice, now, None)
    ledger.journal.chains.mark_staff(key)
