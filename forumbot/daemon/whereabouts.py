"""Follows a topic that moderators move out of the watched sections, delete, or bring back."""

import logging
import math

from adapters.forum import Reason, TopicView, Unreadable
from forumbot.daemon.context import PollContext
from forumbot.daemon.problems import OF_TOPICS
from forumbot.ledger.topics import Topic, Whereabouts
from forumbot.procedure.inputs import TimeSkipped

log = logging.getLogger(__name__)


def has_left(context: PollContext, topic: Topic, view: TopicView) -> bool:
    """If so, nothing of this reading may be kept: the topic may now be private."""
    section = _new_section(context, topic, view)
    topic.shown_section = view.section
    if topic.id in context.watch.named_topics or section in context.watch.sections:
        if topic.whereabouts:
            _come_back(context, topic, section)
        topic.section = section
        return False
    topic.section, topic.has_news, topic.is_unlisted, topic.doubt = section, False, False, ""
    if topic.id not in context.listed:
        topic.marker = ""  # so that its return to the listing is news
    with context.ledger.transaction():
        _leave(context, topic, "moved")
        if _is_at_stake(context, topic):
            place = f"section {section}" if section else "a section"
            context.problems.report(
                "moved",
                topic.id,
                f"Topic {topic.id} was moved to {place} that is not watched, so its fight waits. Move it back, or add "
                f"it to `topics`; `forumbot release {topic.id} --skip` ends the fight.",
            )
    return True


def note_trouble(context: PollContext, topic: Topic, trouble: Exception) -> None:
    """One page that is not found proves little; it takes a second, or the listing's word."""
    is_missing = isinstance(trouble, Unreadable) and trouble.reason is Reason.TOPIC
    if is_missing and topic.whereabouts != "gone" and (topic.failures or topic.id not in context.listed):
        with context.ledger.transaction():
            _leave(context, topic, "gone")


def gives_up(context: PollContext, topic: Topic, trouble: Exception | None) -> bool:
    """A topic that is gone is left, if nothing was at stake there or the operator says so, until it is listed anew."""
    ledger, is_listed = context.ledger, topic.section in context.watch.sections or topic.whereabouts == "moved"
    is_skipped = ledger.topics.releases().get(topic.id) and context.problems.has(topic.id, "unreadable", "moved")
    is_deleted = topic.whereabouts == "gone" and topic.id not in context.listed
    is_at_stake = (topic.has_news and not is_deleted) or _is_at_stake(context, topic)
    if not is_skipped and (is_at_stake or not is_listed or not isinstance(trouble, Unreadable)):
        return False
    topic.marker, topic.has_news, topic.is_unlisted = "", False, False
    topic.not_before = math.inf if is_listed else 0
    with ledger.transaction():
        if topic.whereabouts and ledger.topics.has_running_fight(topic.id):
            context.clerk.order(topic.id, context.bot, "!end", context.clock())
        ledger.topics.save(topic)
        ledger.topics.end_release(topic.id)
        ledger.outbox.drop_all(topic.id)
        context.problems.clear(topic.id, *OF_TOPICS)
    return True


def _new_section(context: PollContext, topic: Topic, view: TopicView) -> int | None:
    """A listing can keep a link to a topic that left, and a theme can mislead: only a change on the page is sure."""
    if topic.shown_section and view.section not in (None, topic.shown_section):
        return view.section
    if topic.whereabouts and topic.section and topic.section not in context.watch.sections:
        return topic.section
    if topic.id in context.listed:
        return context.listed[topic.id].section if topic.whereabouts else topic.section
    if view.section is None:
        lost_its_last = context.ledger.sightings(topic.id).cursor > max(one.bookmark.post for one in view.sightings)
        return None if topic.is_unlisted and not lost_its_last else topic.section
    return topic.section if topic.shown_section else view.section


def _is_at_stake(context: PollContext, topic: Topic) -> bool:
    ledger = context.ledger
    return ledger.topics.has_running_fight(topic.id) or ledger.outbox.first_unfinished(topic.id) is not None


def _leave(context: PollContext, topic: Topic, whereabouts: Whereabouts) -> None:
    if topic.whereabouts != whereabouts:
        log.info("Topic %s is %s.", topic.id, "gone" if whereabouts == "gone" else "no longer in a watched section")
    topic.whereabouts, topic.left_at = whereabouts, topic.left_at or context.clock()
    context.ledger.topics.save(topic)


def _come_back(context: PollContext, topic: Topic, section: int | None) -> None:
    """What was written meanwhile was meant for the fight, and is read as after a stop."""
    with context.ledger.transaction():
        context.clerk.give(topic.id, TimeSkipped(topic.left_at or context.clock()), context.clock())
        topic.whereabouts, topic.left_at, topic.section, topic.has_news = "", None, section, True
        context.ledger.topics.save(topic)
        context.problems.clear(topic.id, "moved")
