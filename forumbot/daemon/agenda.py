"""Chooses the topics that a poll reads, and how far back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from forumbot.daemon.context import PollContext
from forumbot.ledger.topics import Topic

SHORT_DEPTH = 10  # posts
SWEEP_DEPTH = 50
MOST_AT_ONCE = 10  # of each kind of re-reading, however long the bot was stopped
MOST_GLANCES = 3  # topics


@dataclass(frozen=True, slots=True)
class Call:
    topic: Topic
    depth: int = 1


def due(context: PollContext) -> Iterator[Call]:
    """Those with a reply, news, an alarm or the operator's word, and those that no listing shows.

    Fights come first: under flood control, the first topic may be the only one to be answered.
    """
    ledger, now = context.ledger, context.clock()
    released, ringing = ledger.topics.releases(), ledger.fights.ringing(now)
    named = [
        topic.id for topic in _load(context, context.watch.named_topics) if topic.section not in context.watch.sections
    ]
    to_read = dict.fromkeys([*released, *ledger.topics.with_news(), *ringing, *named])
    topics = _load(context, dict.fromkeys([*ledger.outbox.topics_due(now), *to_read]))
    for topic in sorted(topics, key=lambda topic: (topic.failures, not ledger.topics.has_running_fight(topic.id))):
        # Flood control can close in the middle of a poll, and a reading for the sake of a reply is then wasted.
        is_useful = topic.id in to_read or context.poll_state.send_not_before <= context.clock()
        if topic.id in released or (is_useful and _may_be_read(context, topic)):
            yield Call(topic, SHORT_DEPTH if topic.id in ringing else 1)


def rereadings(context: PollContext) -> Iterator[Call]:
    """Edits, merged posts, deletions and late approvals show in no listing. The cost of finding them is capped."""
    topics, pace, state, now = context.ledger.topics, context.pace, context.poll_state, context.clock()
    count, state.short_cycle_at = _allowance(state.short_cycle_at, now, pace.short_cycle_spacing)
    if count:
        active = topics.recently_active(now - pace.short_cycle_lasts, now - pace.short_cycle)
        yield from (Call(topic, SHORT_DEPTH) for topic in _readable(context, active, count))
    count, state.sweep_at = _allowance(state.sweep_at, now, pace.sweep_spacing)
    if count:
        swept = list(_readable(context, topics.to_sweep(now - pace.sweep_lasts, now - pace.sweep_cycle), count))
        for topic in swept:
            topic.swept_at = now
            yield Call(topic, SWEEP_DEPTH)
        sections = context.watch.public_sections if len(swept) < count else ()
        old = [topic for section in sections for topic in topics.with_fights(section, now - pace.public_cycle)]
        yield from map(Call, _readable(context, old, count - len(swept)))


def glances(context: PollContext) -> Iterator[Call]:
    asked = context.ledger.topics.asked_since(context.clock() - context.pace.glances_last)
    return map(Call, _readable(context, asked, MOST_GLANCES))


def _allowance(counted_to: float, now: float, spacing: float) -> tuple[int, float]:
    """One for each `spacing` gone by; and the time up to which they are now counted."""
    count = int((now - counted_to) // spacing) if 0 < counted_to <= now else 0
    return min(count, MOST_AT_ONCE), counted_to + count * spacing if 0 < counted_to <= now else now


def _readable(context: PollContext, topics: list[Topic], count: int) -> Iterator[Topic]:
    """None is read twice in a poll, which could mean two posts."""
    unread = (topic for topic in topics if topic.id not in context.visited and _may_be_read(context, topic))
    return islice(unread, count)


def _may_be_read(context: PollContext, topic: Topic) -> bool:
    is_open = topic.not_before <= context.clock() and not context.problems.has(topic.id, "frozen")
    may_be_back = bool(topic.whereabouts) and (topic.has_news or context.problems.has(topic.id, "moved"))
    return is_open and (may_be_back or context.watch.covers(topic.id, topic.section))


def _load(context: PollContext, ids: Iterable[int]) -> list[Topic]:
    return [context.ledger.topics.get(topic) or Topic(topic) for topic in ids]
