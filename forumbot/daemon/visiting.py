"""One topic's turn in a poll: read it, send one post at most, read that back, and decide when to return."""

import math
from collections.abc import Callable

from adapters.forum import Sent, Unavailable, Unreadable
from forumbot.daemon import reading, sending
from forumbot.daemon.agenda import Call
from forumbot.daemon.desk import Desk
from forumbot.daemon.pace import DAY, HOUR
from forumbot.daemon.problems import OF_TOPICS
from forumbot.ledger.topics import Topic

Send = Callable[[Desk, Topic], Sent | None]


def attend(desk: Desk, call: Call, send: Send) -> bool:
    """Whether the forum took a post. A frozen topic is called only once the operator has released it."""
    topic, topics = call.topic, desk.ledger.topics
    if desk.problems.has(topic.id, "frozen"):
        reading.reconcile(desk, topic)
    elif not reading.catch_up(desk, topic, call.depth):
        return False
    desk.problems.clear(topic.id, "unreadable")
    if (skips := topics.releases().get(topic.id)) is not None:
        with desk.ledger.transaction():
            sending.release(desk, topic, skips=skips)
            topics.end_release(topic.id)
    outcome = send(desk, topic)
    is_taken = outcome in (Sent.POSTED, Sent.MERGED, Sent.DUPLICATE)
    if is_taken or outcome is Sent.UNKNOWN:
        reading.catch_up(desk, topic)
    return is_taken


def gives_up(desk: Desk, topic: Topic, trouble: Exception) -> bool:
    """A topic that is gone is left, if nothing was at stake there or the operator says so, until it is listed anew."""
    ledger, is_listed = desk.ledger, topic.section in desk.watch.sections
    fight = ledger.fights.latest(topic.id)
    is_at_stake = topic.has_news or (fight and fight.is_running) or ledger.outbox.first_unfinished(topic.id)
    is_skipped = ledger.topics.releases().get(topic.id) and desk.problems.has(topic.id, "unreadable")
    if not is_skipped and (is_at_stake or not is_listed or not isinstance(trouble, Unreadable)):
        return False
    topic.marker, topic.has_news, topic.not_before = "", False, math.inf if is_listed else 0
    with ledger.transaction():
        ledger.topics.save(topic)
        ledger.topics.end_release(topic.id)
        ledger.outbox.drop_all(topic.id)
        desk.problems.clear(topic.id, *OF_TOPICS)
    return True


def set_next_visit(desk: Desk, topic: Topic, trouble: Exception | None) -> None:
    """A stuck topic is visited less and less. Many a fight ends with a lock, and a listing shows its lifting."""
    is_stuck = trouble or topic.is_locked or desk.problems.has(topic.id, *OF_TOPICS)
    if not (is_stuck or topic.failures or topic.not_before):
        return
    longest = DAY if topic.is_locked and topic.section in desk.watch.sections else HOUR
    topic.failures = topic.failures + 1 if is_stuck else 0
    topic.not_before = desk.clock() + desk.pace.after_failures(topic.failures, longest) if is_stuck else 0
    with desk.ledger.transaction():
        desk.ledger.topics.save(topic)
        if trouble and not isinstance(trouble, Unavailable):
            desk.ledger.topics.end_release(topic.id)
