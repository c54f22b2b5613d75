"""Finds the topics that changed, at one request per page of a section's listing."""

import logging
from collections.abc import Container
from dataclasses import replace

from adapters.forum import Listing, TopicSummary, Unreadable
from forumbot.daemon.context import Listed, PollContext
from forumbot.ledger.topics import Section, Topic

log = logging.getLogger(__name__)

TOPICS_FOR_HORIZON = 5


def survey(context: PollContext, section: Section) -> None:
    """Nothing is stored until the last page is in: a first page that looked unchanged would hide the others."""
    if section.horizon is None:
        _begin(context, section)
        return
    newest, pages = context.ledger.topics.newest_post(), _pages_with_news(context, section)
    listed = {summary.id: summary for page in reversed(pages) for summary in page.topics}
    changed = [topic for summary in listed.values() if (topic := _changed(context, summary, section))]
    changed += _unlisted(context, section, pages[0], listed)
    mark = max([newest, *(summary.last_post or 0 for summary in listed.values())])
    mark_at = pages[0].served_at or 0
    if changed or mark != section.mark or mark_at != section.mark_at:
        with context.ledger.transaction():
            for topic in changed:
                context.ledger.topics.save(topic)
            context.ledger.topics.save_section(replace(section, mark=mark, mark_at=mark_at))
    context.surveyed.add(section.id)
    context.listed.update({topic: Listed(section.id, summary.last_post or 0) for topic, summary in listed.items()})


def _pages_with_news(context: PollContext, section: Section) -> list[Listing]:
    pages, seen = [context.forum.list_topics(section.id)], set[int]()
    while pages[-1].has_next and (fresh := {summary.id for summary in pages[-1].topics} - seen):
        if _ends_the_news(context, pages[-1].topics[-1], section.horizon or 0):
            break
        seen |= fresh
        try:
            pages.append(context.forum.list_topics(section.id, len(pages)))
        except Unreadable:
            break  # the listing is shorter than its links said
    return pages


def _unlisted(context: PollContext, section: Section, first: Listing, listed: Container[int]) -> list[Topic]:
    """A topic that is moved or deleted leaves no other sign than a gap in the listing."""
    bottom = first.topics[-1] if first.has_next and first.topics else None
    if bottom and (bottom.is_pinned or not bottom.last_post):
        return []
    expected = context.ledger.topics.listed_above(section.id, bottom.last_post or 0 if bottom else 0)
    missing = (context.ledger.topics.get(topic) for topic in expected if topic not in listed)
    return [replace(topic, marker="", is_unlisted=True) for topic in missing if topic]


def _begin(context: PollContext, section: Section) -> None:
    """Post ids grow across the whole board, so one id tells history from news in every topic, listed or not."""
    listing = context.forum.list_topics(section.id)
    summaries = listing.topics
    # Where the listing gives no post id, the top topics are read: several, in case one is pinned unnoticed, or broken.
    top = [summary for summary in summaries if not summary.is_pinned][:TOPICS_FOR_HORIZON]
    found = [_last_post(context, one) for one in summaries if one.last_post or one.is_pinned or one in top]
    if top and not any(found):
        raise Unreadable("None of its topics can be read. Run `forumbot doctor`.")
    newest = filter(None, found)
    section.horizon = max([context.ledger.topics.latest_horizon(), *newest])
    with context.ledger.transaction():
        context.ledger.topics.save_section(replace(section, mark=section.horizon, mark_at=listing.served_at or 0))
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
    if topic.whereabouts:
        return _may_be_back(topic, summary, section)
    # An announcement is listed in every section, and stays with the first.
    place = topic.section if summary.is_pinned and topic.section in context.watch.sections else section.id
    if (topic.marker, topic.section, topic.title) == (_marker(summary), place, summary.title):
        return None
    topic.horizon = section.horizon if topic.horizon is None else topic.horizon
    last_read = context.ledger.sightings(topic.id).cursor
    is_read = summary.last_post == last_read or (not last_read and 0 < (summary.last_post or 0) <= (topic.horizon or 0))
    if topic.marker != _marker(summary) and (not is_read or (topic.is_locked and not summary.is_locked)):
        if not topic.has_news and not topic.is_unlisted:  # or the last listing could not have shown its posts
            topic.floor, topic.floor_at = section.mark, section.mark_at
        topic.has_news, topic.not_before = True, 0
    topic.marker, topic.listed_post = _marker(summary), summary.last_post
    topic.section, topic.title, topic.is_unlisted = place, summary.title, False
    return topic


def _may_be_back(topic: Topic, summary: TopicSummary, section: Section) -> Topic | None:
    """Its own page will tell, since a listing can keep a link to a topic that has left."""
    if topic.marker == _marker(summary) and (topic.whereabouts, topic.section) != ("moved", section.id):
        return None
    listed = replace(topic, marker=_marker(summary), listed_post=summary.last_post, has_news=True, is_unlisted=False)
    return replace(listed, not_before=0, floor=0, floor_at=0)


def _marker(summary: TopicSummary) -> str:
    return f"{summary.marker} (locked)" if summary.is_locked else summary.marker
