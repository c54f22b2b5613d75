"""Sends a topic's next reply. Late is better than twice: in doubt, it looks, and then it asks the operator."""

import logging

from adapters.forum import ForumError, Receipt, Sent
from forumbot.daemon.context import PollContext
from forumbot.daemon.problems import OF_SENDING, printable
from forumbot.ledger.outbox import Reply
from forumbot.ledger.topics import Topic
from forumbot.messages import references
from forumbot.messages.message import Message

log = logging.getLogger(__name__)

MOST_RESENDS = 2
SHORTER = 0.6  # of a text that the forum found too long


def send_next(context: PollContext, topic: Topic) -> Sent | None:
    """Call it only straight after reading the topic. It gives None if there was nothing to try."""
    reply = context.ledger.outbox.first_unfinished(topic.id)
    if reply and not reply.is_unsent:
        _weigh_absence(context, reply)
    while reply := next_to_send(context, topic):
        if not split_if_too_long(context, reply):
            return _send(context, reply, markup_of(context, reply))
    return None


def split_if_too_long(context: PollContext, reply: Reply) -> bool:
    markup = markup_of(context, reply)
    return not context.forum.fits(markup) and _split(context, reply, len(markup))


def next_to_send(context: PollContext, topic: Topic) -> Reply | None:
    reply = context.ledger.outbox.first_unfinished(topic.id)
    is_due = reply and reply.is_unsent and max(reply.not_before, context.poll_state.send_not_before) <= context.clock()
    return reply if is_due else None


def markup_of(context: PollContext, reply: Reply) -> str:
    last = context.ledger.outbox.unfinished(reply.topic)[-1]
    is_outdated = (last.fight, last.prompt) != (reply.fight, reply.prompt) and reply.message.sections
    return _render(context, reply.message.without_prompt() if is_outdated else reply.message, reply.reference)


def release(context: PollContext, topic: Topic, *, skips: bool) -> None:
    """The operator's word applies only if the reply is still stuck."""
    reply = context.ledger.outbox.first_unfinished(topic.id)
    if reply is None or not context.problems.has(topic.id, *OF_SENDING):
        return
    if skips:
        context.ledger.outbox.mark(reply, "dropped")
        if reply.message.prompt and reply.message.sections and not context.problems.has(topic.id, "locked"):
            context.queue_note(topic.id, "skipped")
    elif not reply.is_unsent:
        context.ledger.outbox.send_again(reply)
    context.problems.clear(topic.id, *OF_SENDING)


def hold(context: PollContext, reply: Reply, reason: str) -> None:
    context.problems.report(
        "held",
        reply.topic,
        f"Topic {reply.topic} is held: {reply.reference} does not show, and {reason}. Look in the topic and in the "
        f"approval queue. If it is in neither, run `forumbot release {reply.topic}` to send it again; "
        "add --skip to go on without it.",
    )


def note_queued(context: PollContext, reply: Reply) -> None:
    context.ledger.outbox.mark(reply, "queued")
    context.poll_state.posts_show_at_once = False
    context.ledger.health.save(context.poll_state)
    context.problems.clear(reply.topic, "held")
    context.problems.report(
        "queued",
        reply.topic,
        f"Topic {reply.topic} waits for a moderator to approve {reply.reference}. Ask the administrator to exempt the "
        f"bot's account from approval. If the post was rejected, run `forumbot release {reply.topic}` to send it "
        "again; add --skip to go on without it.",
    )


def _weigh_absence(context: PollContext, reply: Reply) -> None:
    """The topic has just been read from before the attempt, and the reply was not there."""
    if context.problems.has(reply.topic, "held", "queued"):
        return
    with context.ledger.transaction():
        context.ledger.outbox.count_look(reply)
        if reply.looks + 1 < context.pace.looks or context.clock() - reply.sent_at < context.pace.patience:
            return
        if reply.state != "doubtful":
            hold(context, reply, "yet the forum accepted it")
        elif not context.poll_state.posts_show_at_once:
            hold(context, reply, "it may be waiting for approval, out of the bot's sight")
        elif reply.resends >= MOST_RESENDS:
            hold(context, reply, f"it was sent {reply.resends + 1} times with no clear answer")
        else:
            log.warning("Topic %s: %s never arrived, so it is sent again.", reply.topic, reply.reference)
            context.ledger.outbox.send_again(reply)


def _send(context: PollContext, reply: Reply, markup: str) -> Sent:
    ledger = context.ledger
    # Whatever stops the bot after this commit, it will look for the reply before it sends anything more.
    with ledger.transaction():
        ledger.outbox.mark_attempt(reply, context.clock(), ledger.sightings(reply.topic).cursor)
    try:
        receipt = context.forum.reply(reply.topic, markup)
    except ForumError:
        with ledger.transaction():
            ledger.outbox.mark(reply, reply.state)
        raise
    with ledger.transaction():
        _record(context, reply, receipt, len(markup))
    return receipt.outcome


def _record(context: PollContext, reply: Reply, receipt: Receipt, length: int) -> None:
    topic, reference = reply.topic, reply.reference
    said = f" The forum says: “{printable(receipt.detail)}”" if receipt.detail else ""
    if receipt.outcome is Sent.TOO_SOON or receipt.retry_after:
        context.poll_state.send_not_before = context.clock() + (receipt.retry_after or context.pace.interval / 2)
        context.ledger.health.save(context.poll_state)
    if receipt.outcome is Sent.UNKNOWN:
        log.warning(
            "Topic %s: no clear answer to %s, which will be looked for. %s", topic, reference, printable(receipt.detail)
        )
    elif receipt.outcome in (Sent.POSTED, Sent.MERGED, Sent.DUPLICATE):
        context.ledger.outbox.mark(reply, "accepted")
        context.problems.clear(topic, *OF_SENDING)
        log.info("Topic %s: %s sent (%s).", topic, reference, receipt.outcome)
    elif receipt.outcome is Sent.QUEUED:
        context.problems.clear(topic, *OF_SENDING)
        note_queued(context, reply)
    else:
        context.ledger.outbox.mark(reply, reply.state)
        _record_refusal(context, reply, receipt.outcome, said, length)


def _record_refusal(context: PollContext, reply: Reply, outcome: Sent, said: str, length: int) -> None:
    topic, reference = reply.topic, reply.reference
    skip = f"`forumbot release {topic} --skip` gives up this reply."
    if outcome is Sent.LOCKED:
        context.problems.report("locked", topic, f"Topic {topic} is locked, so {reference} waits. Unlock it; {skip}")
    elif outcome is Sent.REFUSED or (outcome is Sent.TOO_LONG and not _split(context, reply, length * SHORTER)):
        advice = f"Check that the bot's account may reply there, with `forumbot doctor`; {skip}"
        context.problems.report("refused", topic, f"Topic {topic} refuses {reference}.{said} {advice}")
    else:
        log.info("Topic %s: %s is put off (%s).", topic, reference, outcome.replace("_", " "))


def _split(context: PollContext, reply: Reply, shorter_than: float) -> bool:
    def fits(message: Message) -> bool:
        markup = _render(context, message, reply.reference)
        return len(markup) < shorter_than and context.forum.fits(markup)

    parts = reply.message.cut(fits)
    if parts:
        with context.ledger.transaction():
            context.ledger.outbox.split(reply, *parts, references.new())
    return parts is not None


def _render(context: PollContext, message: Message, reference: str) -> str:
    return context.forum.render(message.as_post(reference, context.language))
