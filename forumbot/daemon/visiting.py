"""One topic's turn in a poll: read it, send one post at most, read that back, and decide when to return."""

import math
from collections.abc import Callable

from adapters.forum import Sent, Unavailable, Unreadable
from forumbot.daemon import reading, sending
from forumbot.daemon.agenda import Call
from forumbot.daemon.context import PollContext
from forumbot.daemon.pace import DAY, HOUR
from forumbot.daemon.problems import OF_TOPICS
from forumbot.ledger.topics import Topic

Send = Callable[[PollContext, Topic], Sent | None]


def attend(context: PollContext, call: Call, send: Send) -> bool:
    """Whether the forum took a post. A frozen topic is called only once the operator has released it."""
    topic, topics = call.topic, context.ledger.topics
    if context.problems.has(topic.id, "frozen"):
        reading.reconcile(context, topic, reading.read(context, topic))
    elif not reading.catch_up(context, topic, call.depth):
        return False
    context.problems.clear(topic.id, "unreadable")
    if (skips := topics.releases().get(topic.id)) is not None:
        with context.ledger.transaction():
            sending.release(context, topic, skips=skips)
            topics.end_release(topic.id)
    outcome = send(context, topic)
    is_taken = outcome in (Sent.POSTED, Sent.MERGED, Sent.DUPLICATE)
    if is_taken or outcome is Sent.UNKNOWN:
        reading.catch_up(context, topic)
    return is_taken


def gives_up(context: PollContext, topic: Topic, trouble: Exception) -> bool:
    """A topic that is gone is left, if nothing was at stake there or the operator says so, until it is listed anew."""
    ledger, is_listed = context.ledger, topic.section in context.watch.sections
    fight = ledger.fights.latest(topic.id)
    is_at_stake = topic.has_news or (fight and fight.is_running) or ledger.outbox.first_unfinished(topic.id)
    is_skipped = ledger.topics.releases().get(topic.id) and context.problems.has(topic.id, "unreadable")
    if not is_skipped and (is_at_stake or not is_listed or not isinstance(trouble, Unreadable)):
        return False
    topic.marker, topic.has_news, topic.not_before = "", False, math.inf if is_listed else 0
    with ledger.transaction():
        ledger.topics.save(topic)
        ledger.topics.end_release(topic.id)
        ledger.outbox.drop_all(topic.id)
        context.problems.clear(topic.id, *OF_TOPICS)
    return True


def set_next_visit(context: PollContext, topic: Topic, trouble: Exception | None) -> None:
    """A stuck topic is visited less and less. Many a fight ends with a lock, and a listing shows its lifting."""
    is_stuck = trouble or topic.is_locked or context.problems.has(topic.id, *OF_TOPICS)
    if not (is_stuck or topic.failures or topic.not_before):
        return
    longest = DAY if topic.is_locked and topic.section in context.watch.sections else HOUR
    topic.failures = topic.failures + 1 if is_stuck else 0
    topic.not_before = context.clock() + context.pace.after_failures(topic.failures, longest) if is_stuck else 0
    with context.ledger.transaction():
        context.ledger.topics.save(topic)
        if trouble and not isinstance(trouble, Unavailable):
            context.ledger.topics.end_release(topic.id)
