"""Tells a topic's news from what was written before the bot's time, or elsewhere and then moved or merged into it."""

import logging
from collections import Counter
from dataclasses import dataclass

from adapters.forum import Post
from forumbot.audit.bot_posts import heads_in, seals_in, whole_text
from forumbot.daemon.context import PollContext
from forumbot.daemon.pace import DAY
from forumbot.ledger.topics import Topic
from forumbot.messages import references
from forumbot.reading.split import split

log = logging.getLogger(__name__)

MOST_APPROVED_LATE = 3  # a new member's first posts
DATE_SLACK = 2 * DAY  # pages give local dates, and seldom their time zone
APPROVAL_LASTS = 7 * DAY


@dataclass(frozen=True, slots=True)
class Sorted:
    news: list[Post]
    history: list[Post]  # to be passed over
    note: str = ""  # for those who may be waiting for an answer to it


def sort(context: PollContext, topic: Topic, posts: list[Post]) -> Sorted:
    """Posts that the bot has already taken in another topic are neither news nor history."""
    ledger, bot = context.ledger, context.bot.id
    known = {post.id: was.topic for post in posts if (was := ledger.posts.get(post.id))}
    elsewhere = {post for post, where in known.items() if where != topic.id}
    unknown = [post for post in posts if post.author.id != bot and post.id not in known]
    old = {post.id for post in unknown if is_history(context, topic, post)}
    late = _late(context, topic, [post for post in unknown if post.id not in old])
    imported = late if late and (elsewhere or not _were_approved_late(context, topic, late)) else []
    passed = old | {post.id for post in imported}
    news = [post for post in posts if post.author.id == bot or post.id not in passed | elsewhere]
    if imported or elsewhere:
        count = len(imported) + len(elsewhere)
        log.info("Topic %s: %s post(s) were written elsewhere, and will not be answered.", topic.id, count)
    history = [post for post in unknown if post.id in passed]
    return Sorted(news, history, _note(context, topic, posts, news, imported))


def has_late_posts(context: PollContext, topic: Topic, posts: list[Post]) -> bool:
    members = [post for post in posts if post.author.id != context.bot.id and not post.is_queued]
    return any(not is_history(context, topic, post) for post in _late(context, topic, members))


def is_history(context: PollContext, topic: Topic, post: Post) -> bool:
    # A forum can add a GM's next words to the reply that he pasted.
    was_passed = post.id in context.ledger.sightings(topic.id) and post.author.id not in context.clerk.house.gms
    is_old = post.id <= (topic.horizon or 0) or was_passed
    return is_old and post.author.id != context.bot.id and context.ledger.posts.get(post.id) is None


def is_from_another_ledger(context: PollContext, post: Post) -> bool:
    """Only a reply with a seal or a chain's head counts, which `doctor`'s test post is not."""
    cited = references.found_in(post.body) if context.speaks_for_bot(post.author) else []
    is_unknown = any(context.ledger.outbox.by_reference(one) is None for one in cited)
    return is_unknown and bool(seals_in(words := whole_text(post.body)) or heads_in(words))


def _late(context: PollContext, topic: Topic, posts: list[Post]) -> list[Post]:
    """Those that an earlier poll would have seen, had they been here. Ids grow across the whole board."""
    seen = context.ledger.sightings(topic.id)
    floor, floor_at = max(topic.floor, seen.cursor), topic.floor_at - DATE_SLACK
    return [post for post in posts if post.id not in seen and (post.id <= floor or _is_before(post, floor_at))]


def _were_approved_late(context: PollContext, topic: Topic, late: list[Post]) -> bool:
    """Or else they come from another topic. A GM's posts can do more harm, and are seldom held for approval."""
    seen, authors = context.ledger.sightings(topic.id), Counter(post.author.id for post in late)
    if not seen.cursor or _is_before(late[0], topic.floor_at - APPROVAL_LASTS):
        return False
    if context.ledger.posts.was_any_passed_over(topic.id, after=late[0].id):  # the rest of that merge
        return False
    if not context.clerk.house.gms.isdisjoint(authors):
        return len(late) == 1 and late[0].id > seen.cursor
    fight = context.ledger.fights.latest(topic.id)
    opening = context.ledger.posts.first_of(topic.id, fight.key) if fight and fight.is_running else seen.first
    return max(authors.values()) <= MOST_APPROVED_LATE and late[0].id > opening


def _is_before(post: Post, moment: float) -> bool:
    return post.written_at is not None and post.written_at < moment


def _note(context: PollContext, topic: Topic, posts: list[Post], news: list[Post], imported: list[Post]) -> str:
    """An archive that is moved in gets no post of the bot."""
    house, is_first_reading = context.clerk.house, not context.ledger.sightings(topic.id).cursor
    is_alive = any(post.author.id != context.bot.id for post in news)
    if is_first_reading and is_alive and any(is_from_another_ledger(context, post) for post in posts):
        return "restored_idle"
    if not imported or context.ledger.topics.has_running_fight(topic.id):
        return "imported" if imported else ""
    is_unanswered = len(posts) == 1 and not _is_before(posts[0], topic.floor_at - APPROVAL_LASTS)
    return "imported" if is_unanswered and split(posts[0].body, house.language, house.markers).commands else ""
