"""Finds the topics that changed, at one request per page of a section's listing."""

import logging
from itertools import count

from adapters.forum import TopicSummary, Unreadable
from forumbot.daemon.context import PollContext
from forumbot.ledger.topics import Section, Topic

log = logging.getLogger(__name__)

TOPICS_FOR_HORIZON = 5


def survey(context: PollContext, section: Section) -> None:
    """Nothing is stored until the last page is in: a first page that looked unchanged would hide the others."""
    if section.horizon is None:
        _begin(context, section)
        return
    listed: dict[int, TopicSummary] = {}
    for page in count():
        try:
            listing = context.forum.list_topics(section.id, page)
        except Unreadable:
            if page == 0:
                raise
            break  # the listing is shorter than its links said
        fresh = {summary.id: summary for summary in listing.topics if summary.id not in listed}
        listed |= fresh
        if not listing.has_next or not fresh or _ends_the_news(context, listing.topics[-1], section.horizon):
            break
    if changed := [topic for summary in listed.values() if (topic := _changed(context, summary, section))]:
        with context.ledger.transaction():
            for topic in changed:
                context.ledger.topics.save(topic)


def _begin(context: PollContext, section: Section) -> None:
    """Post ids grow across the whole board, so one id tells history from news in every topic, listed or not."""
    summaries = context.forum.list_topics(section.id).topics
    # Where the listing gives no post id, the top topics are read: several, in case one is pinned unnoticed, or broken.
    top = [summary for summary in summaries if not summary.is_pinned][:TOPICS_FOR_HORIZON]
    found = [_last_post(context, one) for one in summaries if one.last_post or one.is_pinned or one in top]
    if top and not any(found):
        raise Unreadable("None of its topics can be read. Run `forumbot doctor`.")
    newest = filter(None, found)
    section.horizon = max([context.ledger.topics.latest_horizon(), *newest])
    with context.ledger.transaction():
        context.ledger.topics.save_section(section)
        for summary in summaries:
            is_known = context.ledger.topics.get(summary.id) is not None
            if topic := _changed(context, summary, section):
                topic.has_news &= is_known
                context.ledger.topics.save(topic)
    log.info("Section %s is watched from now on; the posts that it already holds will not be answered.", section.id)


def _ends_the_news(context: PollContext, summary: TopicSummary, horizon: int) -> bool:
    """Topics are listed by their last post, so below one that has not changed, none has."""
    if summary.is_pinned:
        return False
    topic = context.ledger.topics.get(summary.id)
    if topic and topic.marker:
        return topic.marker == _marker(summary)
    return 0 < (_last_post(context, summary) or 0) <= horizon


def _last_post(context: PollContext, summary: TopicSummary) -> int | None:
    if summary.last_post:
        return summary.last_post
    try:
        return max((one.bookmark.post for one in context.forum.read_last_page(summary.id).sightings), default=None)
    except Unreadable:
        return None


def _changed(context: PollContext, summary: TopicSummary, section: Section) -> Topic | None:
    topic = context.ledger.topics.get(summary.id) or Topic(summary.id)
    # An announcement is listed in every section, and stays with the first.
    place = topic.section if summary.is_pinned and topic.section in context.watch.sections else section.id
    if (topic.marker, topic.section, topic.title) == (_marker(summary), place, summary.title):
        return None
    topic.horizon = section.horizon if topic.horizon is None else topic.horizon
    last_read = context.ledger.sightings(topic.id).cursor
    is_read = summary.last_post == last_read or (not last_read and 0 < (summary.last_post or 0) <= (topic.horizon or 0))
    if topic.marker != _marker(summary) and (not is_read or (topic.is_locked and not summary.is_locked)):
        topic.has_news, topic.not_before = True, 0
    topic.marker, topic.listed_post = _marker(summary), summary.last_post
    topic.section, topic.title = place, summary.title
    return topic


def _marker(summary: TopicSummary) -> str:
    return f"{summary.marker} (locked)" if summary.is_locked else summary.marker
