"""Reads one topic to its end, and hands the clerk what changed."""

import logging
from dataclasses import replace

from adapters.forum import Bookmark, Post, TopicView
from forumbot.daemon import absences, copies, origins, whereabouts
from forumbot.daemon.agenda import SWEEP_DEPTH
from forumbot.daemon.context import PollContext
from forumbot.daemon.problems import OF_SENDING
from forumbot.daemon.sending import hold, note_queued
from forumbot.ledger.outbox import Reply
from forumbot.ledger.seals import Seals
from forumbot.ledger.topics import Topic
from forumbot.messages import references
from forumbot.procedure.inputs import Interrupted

log = logging.getLogger(__name__)


def catch_up(context: PollContext, topic: Topic, depth: int = 1) -> bool:
    """Reads the last `depth` known posts again too. It gives False if the topic cannot be trusted yet."""
    if topic.horizon is None:
        _begin(context, topic)
        return True
    view = read(context, topic, depth)
    if depth < SWEEP_DEPTH and not view.from_start and origins.has_late_posts(context, topic, _posts(context, view)):
        view = read(context, topic, SWEEP_DEPTH)  # if they come from a merge, its other posts will tell
    if whereabouts.has_left(context, topic, view) or freezes(context, topic, view):
        return False
    gone = absences.gone(context, topic, view)
    if absences.doubts(context, topic, view, gone):
        return False
    take_in(context, topic, view, gone, absences.split_off(context, topic, gone, context.forum.locate))
    return True


def read(context: PollContext, topic: Topic, depth: int = 1) -> TopicView:
    return context.forum.read_topic(topic.id, _start(context, topic, depth), context.ledger.sightings(topic.id))


def take_in(
    context: PollContext,
    topic: Topic,
    view: TopicView,
    gone: list[int],
    split_off: set[int],
    *,
    is_up_to_date: bool = True,
) -> None:
    now, cursor = context.clock(), context.ledger.sightings(topic.id).cursor
    reply, posts = context.ledger.outbox.first_unfinished(topic.id), _posts(context, view)
    # A queued post is not in the thread: a bot that moderates would otherwise answer what nobody else can read.
    shown = [post for post in posts if not post.is_queued]
    with context.ledger.transaction():
        found = origins.sort(context, topic, shown)
        context.clerk.pass_over(topic.id, found.history, now)
        news, is_up_to_date = found.news, is_up_to_date and not view.is_locked
        fight = context.clerk.take(topic.id, news, now, gone, split_off=split_off, is_up_to_date=is_up_to_date).fight
        if found.note:
            context.queue_note(topic.id, found.note)
        if not any(fight.questions.values()):
            topic.asked_at = 0
        elif any(post.author.id == context.bot.id and post.id > cursor for post in news):
            topic.asked_at = now
        if reply:
            _look_for(context, reply, [post for post in posts if post.author.id == context.bot.id], cursor)
        if news or gone:
            topic.active_at = context.poll_state.last_news = now
        _record(context, topic, view, gone)
    if heard := sum(post.author.id != context.bot.id for post in news) + len(gone):
        log.info("Topic %s: %s new, edited or deleted post(s) read.", topic.id, heard)


def reconcile(context: PollContext, topic: Topic, view: TopicView) -> None:
    """Ends a freeze. What the ledger missed has had its answer and its dice, so it becomes history."""
    ledger, now = context.ledger, context.clock()
    topic.horizon = max([topic.horizon or 0, *(one.bookmark.post for one in view.sightings)])
    with ledger.transaction():
        missed = [
            post for post in _posts(context, view) if not post.is_queued and origins.is_history(context, topic, post)
        ]
        context.clerk.pass_over(topic.id, missed, now)
        ledger.outbox.drop_all(topic.id)
        fight = context.clerk.give(topic.id, Interrupted(), now).fight
        _retire_seals(context, topic)
        context.queue_note(topic.id, "restored" if fight.is_running else "restored_idle")
        _record(context, topic, view, absences.gone(context, topic, view))
        context.problems.clear(topic.id, "frozen", *OF_SENDING)


def _posts(context: PollContext, view: TopicView) -> list[Post]:
    """Those that are new or changed."""
    return [part for one in view.sightings if one.post for part in _parts(context, one.post)]


def _parts(context: PollContext, post: Post) -> list[Post]:
    """A reply that a GM pasted counts as a post of the bot. Whoever pasted it, it is never read as his words."""
    found = None if post.author.id == context.bot.id else copies.found_in(post.body, context.ledger.outbox)
    if found is None:
        return [post]
    own = [replace(post, body=found.rest)] if found.rest else []
    replies = [replace(post, author=context.bot, body=found.replies)] if context.speaks_for_bot(post.author) else []
    return own + replies if found.rest_comes_first else replies + own


def _retire_seals(context: PollContext, topic: Topic) -> None:
    """The lost posts may have opened them, and anyone could then work out the dice to come."""
    seals = Seals(context.ledger.db)
    for seal in seals.unopened(topic.id):
        seal.state = "retired"
        seals.save(seal)


def _begin(context: PollContext, topic: Topic) -> None:
    view = context.forum.read_last_page(topic.id)
    topic.horizon = max((one.bookmark.post for one in view.sightings), default=0)
    with context.ledger.transaction():
        posts = [one.post for one in view.sightings if one.post and one.post.author.id != context.bot.id]
        context.clerk.pass_over(topic.id, posts, context.clock())
        _record(context, topic, view, [])
    log.info("Topic %s is watched from now on; the posts that it already holds will not be answered.", topic.id)


def _start(context: PollContext, topic: Topic, depth: int) -> Bookmark:
    """Any reading can lead to dice, so each goes back to the posts that the round rests on."""
    latest = context.ledger.sightings(topic.id).latest(depth)
    if not latest:
        return Bookmark(max(topic.horizon or 0, topic.floor), 0)
    posts = [latest[-1].post, *map(int, topic.doubt.split())]
    if (fight := context.ledger.fights.latest(topic.id)) and fight.is_running:
        for one in (fight.round, fight.next_round):
            posts += [*one.sources.values(), *one.requests.values()]
        posts.append(fight.clock.prompt_post or 0)
    if reply := context.ledger.outbox.first_unfinished(topic.id):
        posts.append(reply.sent_after)
    return Bookmark(min(filter(None, posts)), latest[0].position)


def freezes(context: PollContext, topic: Topic, view: TopicView) -> bool:
    """Whether the topic holds a reply that this ledger never sent, whose dice would be drawn again."""
    for post in (one.post for one in view.sightings if one.post and not one.post.is_queued):
        if post.id <= (topic.horizon or 0) or not context.speaks_for_bot(post.author):
            continue
        is_own = post.author.id == context.bot.id
        for reference in references.found_in(post.body) if is_own else copies.feet_in(post.body):
            reply = context.ledger.outbox.by_reference(reference)
            if reply is None or not reply.attempts:
                context.ledger.topics.end_release(topic.id)  # it was given for something else
                context.problems.report(
                    "frozen",
                    topic.id,
                    f"Topic {topic.id} is frozen: the bot's post {post.id} carries {reference}, which this ledger "
                    "never sent. If another bot uses this account, stop it. If this is a backup, restore a newer one, "
                    f"or run `forumbot release {topic.id}` to go on from the fight as this ledger knows it.",
                )
                return True
    return False


def _look_for(context: PollContext, reply: Reply, own: list[Post], cursor: int) -> None:
    """What the bot's own posts tell of the reply that was on its way. The clerk has marked it if it is seen."""
    copy = next((post for post in own if reply.reference in references.found_in(post.body)), None)
    if copy is None:
        stray = next((post for post in own if post.id > reply.sent_after and not references.found_in(post.body)), None)
        if stray and reply.state == "doubtful":
            hold(context, reply, f"the bot's post {stray.id}, which shows no reference, may be that reply")
    elif copy.is_queued:
        note_queued(context, reply)
    else:
        if reply.state != "queued" and not context.problems.has(reply.topic, "held"):
            context.poll_state.posts_show_at_once = True
            context.ledger.health.save(context.poll_state)
        context.problems.clear(reply.topic, *OF_SENDING)
        if copy.id < cursor and reply.message.prompt:
            fight = context.ledger.fights.latest(reply.topic)
            stands = fight and fight.is_running and (fight.key, fight.prompt) == (reply.fight, reply.prompt)
            context.queue_note(reply.topic, "late" if stands else "overtaken", reply.reference)


def _record(context: PollContext, topic: Topic, view: TopicView, gone: list[int]) -> None:
    changed = [one for one in view.sightings if one.post and not one.post.is_queued]
    context.ledger.sightings(topic.id).record(changed, gone)
    topic.url, topic.is_locked, topic.read_at = view.url, view.is_locked, context.clock()
    topic.title = topic.title if topic.section and topic.title else view.title
    topic.has_news, topic.doubt, topic.listed_post = False, "", None
    topic.floor, topic.floor_at, topic.is_unlisted = 0, 0, False
    context.ledger.topics.save(topic)
