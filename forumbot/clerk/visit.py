"""One topic's changes, as they are worked through; then what came of them."""

from dataclasses import dataclass, field

from forumbot.messages.compose import Told
from forumbot.messages.message import Message
from forumbot.model.fight import Fight
from forumbot.model.heard import HeardItem

NO_TOPIC = 0  # for orders about saved sheets, which no thread is told of


@dataclass(slots=True)
class Visit:
    fight: Fight
    now: float
    told: list[Told] = field(default_factory=list)
    heard: list[HeardItem] = field(default_factory=list)
    has_news: bool = False
    is_urgent: bool = False
    reply: Message | None = None
