"""A new ledger on a forum where the bot has already played has more likely been lost than meant."""

from collections.abc import Iterator
from contextlib import suppress

from adapters.forum import Unreadable
from forumbot.daemon import origins
from forumbot.daemon.context import PollContext
from forumbot.ledger.health import FORUM

TOPICS_LOOKED_AT = 5  # in each section


def finds_a_past(context: PollContext) -> bool:
    """It looks once in a ledger's life."""
    if context.poll_state.has_looked_back:
        return False
    topic = next((topic for topic in _latest_topics(context) if _holds_a_past(context, topic)), None)
    with context.ledger.transaction():
        context.poll_state.has_looked_back = True
        context.ledger.health.save(context.poll_state)
        if topic:
            context.problems.report(
                "forgotten",
                FORUM,
                f"This ledger is new, but topic {topic} holds replies of the bot, so the bot does nothing. Check "
                "`database`, or restore a backup. To start afresh, with no fight and no sheet, run `forumbot release`.",
            )
    return topic is not None


def _latest_topics(context: PollContext) -> Iterator[int]:
    yield from context.watch.named_topics
    for section in context.watch.sections:
        with suppress(Unreadable):
            listed = context.forum.list_topics(section).topics
            yield from [summary.id for summary in listed if not summary.is_pinned][:TOPICS_LOOKED_AT]


def _holds_a_past(context: PollContext, topic: int) -> bool:
    with suppress(Unreadable):
        posts = (one.post for one in context.forum.read_last_page(topic).sightings if one.post)
        return any(origins.is_from_another_ledger(context, post) for post in posts)
    return False
