"""Works out what became of the posts that a topic no longer shows."""

from collections.abc import Callable

from adapters.forum import Reason, TopicView, Unreadable
from forumbot.daemon.context import PollContext
from forumbot.ledger.topics import Topic

MOST_LOOKED_UP = 5  # posts, at a request each; if one is found elsewhere, the rest are taken to have gone with it


def gone(context: PollContext, topic: Topic, view: TopicView) -> list[int]:
    """Only within the run of posts that was read: an older one may just have shifted to the page before."""
    present = [one.bookmark.post for one in view.sightings]
    if not present:
        return []
    return sorted(set(context.ledger.sightings(topic.id).since(0 if view.from_start else present[0])) - set(present))


def doubts(context: PollContext, topic: Topic, view: TopicView, missing: list[int]) -> bool:
    """A stale or damaged page lacks posts too. An absence counts, and play goes on, once two polls agree on it."""
    last = max((one.bookmark.post for one in view.sightings), default=0)
    lacking = {*missing, *([topic.listed_post] if topic.listed_post and topic.listed_post > last else [])}
    if not lacking <= set(map(int, topic.doubt.split())):
        topic.doubt, topic.has_news = " ".join(map(str, sorted(lacking))), True
        with context.ledger.transaction():
            context.ledger.topics.save(topic)
        return True
    return max(lacking, default=0) > last and _doubts_the_end(context, topic, last)


def _doubts_the_end(context: PollContext, topic: Topic, last: int) -> bool:
    """A page can close properly and yet have lost its later posts, every time. Only the listing can tell."""
    if topic.section in context.watch.sections and topic.section not in context.surveyed:
        return True
    listed = context.listed[topic.id].last_post if topic.id in context.listed else 0
    if listed > last:
        raise Unreadable(
            f"Its page stops after post {last}, although its section lists post {listed}. "
            "The markup of that post or of the next may hide the rest: edit it.",
            Reason.INCOMPLETE,
            post=last,
        )
    return False


def split_off(context: PollContext, topic: Topic, missing: list[int], locate: Callable[[int], int | None]) -> set[int]:
    """Those that a moderator took out of the topic, which their authors must not be blamed for."""
    ledger = context.ledger
    known = [was for was in map(ledger.posts.get, missing) if was]
    if len({was.author.id for was in known}) > 1 and ledger.outbox.has_any_of(topic.id, missing):
        return set(missing)  # a whole passage, the bot's answer included, wherever it went
    found = {post for post in missing if ledger.sightings(topic.id).is_elsewhere(post)}
    at_stake = [was.id for was in known if was.led_to_roll and was.id not in found]
    located = {post for post in at_stake[:MOST_LOOKED_UP] if locate(post) not in (None, topic.id)}
    return found | located | set(at_stake[MOST_LOOKED_UP:] if located else ())
