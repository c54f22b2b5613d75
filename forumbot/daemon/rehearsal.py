"""What `--dry-run` puts in the place of the dice and of sending."""

import random
from collections.abc import Callable

from adapters.forum import Post
from forumbot.daemon import sending
from forumbot.daemon.context import PollContext
from forumbot.ledger.topics import Topic
from forumbot.procedure.ports import Draw
from rules.dice import Dice, Roll, roll


class ThrowawayDealer:
    """The ledger's sealed seeds would give away the real dice to come."""

    def roll(self, dice: Dice, draw: Draw) -> Roll:
        return roll(dice, lambda sides: random.randint(1, sides))


def show_instead(show: Callable[[int, str], None], context: PollContext, topic: Topic) -> None:
    """Each reply counts as seen at the end of the topic, so that the fight can go on."""
    while reply := sending.next_to_send(context, topic):
        show(topic.id, sending.markup_of(context, reply))
        body = reply.message.as_post(reply.reference, context.language)
        post = Post(context.ledger.sightings(topic.id).cursor, context.bot, body)
        context.clerk.take(topic.id, [post], context.clock(), is_up_to_date=False)
