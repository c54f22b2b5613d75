"""Copes with a clock that is set back, or far ahead."""

import logging

from forumbot.clerk import Clerk
from forumbot.daemon.pace import DAY, HOUR
from forumbot.ledger import Ledger
from forumbot.ledger.health import DRIFT, PollState
from forumbot.procedure.inputs import TimeSkipped

log = logging.getLogger(__name__)

LONGEST_GAP = 30 * DAY  # a shorter leap ahead cannot be told from a stop, during which deadlines do run


def mend(ledger: Ledger, clerk: Clerk, state: PollState, now: float) -> None:
    """Call it before anything that goes by the time. Fights go on as if none had passed since the last poll."""
    if state.last_poll is not None and not -DRIFT <= now - state.last_poll <= LONGEST_GAP:
        hours = (now - state.last_poll) / HOUR
        log.warning("The clock has moved by %+.1f hours since the last poll. That counts for no deadline.", hours)
        with ledger.transaction():
            for topic in ledger.topics.running():
                clerk.give(topic, TimeSkipped(state.last_poll), now)
            ledger.health.bring_back_to(now)
            state.poll_not_before = state.send_not_before = 0
            state.last_poll = state.last_news = now
            state.last_success = state.last_success and min(state.last_success, now)
            ledger.health.save(state)
    state.last_poll = now
