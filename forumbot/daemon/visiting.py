"""One topic's turn in a poll: read it, send one post at most, read that back, and decide when to return."""

from collections.abc import Callable

from adapters.forum import Sent, Unavailable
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
        if (trouble and not isinstance(trouble, Unavailable)) or topic.whereabouts == "moved":
            context.ledger.topics.end_release(topic.id)
