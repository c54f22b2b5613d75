"""What the stages of one poll share."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from adapters.forum import Account, Forum
from adapters.tree import text
from forumbot.clerk import Clerk
from forumbot.daemon.pace import Pace
from forumbot.daemon.problems import Problems
from forumbot.languages import Language, load
from forumbot.ledger import Ledger
from forumbot.ledger.health import PollState
from forumbot.messages import references
from forumbot.messages.compose import compose
from forumbot.procedure.commands import lifecycle
from forumbot.settings.config import WatchSettings


@dataclass(frozen=True, slots=True)
class Listed:
    section: int
    last_post: int  # 0 if the listing does not say


@dataclass(frozen=True, slots=True)
class PollContext:
    ledger: Ledger
    forum: Forum
    clerk: Clerk
    bot: Account
    language: Language
    watch: WatchSettings
    pace: Pace
    clock: Callable[[], float]
    problems: Problems
    poll_state: PollState
    surveyed: set[int] = field(default_factory=set)  # sections
    listed: dict[int, Listed] = field(default_factory=dict)  # by topic, in this poll
    visited: set[int] = field(default_factory=set)

    def speaks_for_bot(self, author: Account) -> bool:
        """A GM may paste the relay's replies under his own name."""
        return author.id == self.bot.id or author.id in self.clerk.house.gms

    def queue_note(self, topic: int, key: str, reference: str = "") -> None:
        """A sentence of the daemon's own, followed by the fight's present prompt."""
        fight = self.ledger.fights.latest(topic) or lifecycle.idle(topic)
        note = text(load(self.language, "daemon")["notes"][key].format(reference=references.defused(reference)))
        house, now = self.clerk.house, self.clock()
        message = replace(compose(self.language, house.systems, [], fight, [], texts=house.texts), sections=(note,))
        self.ledger.outbox.queue(topic, fight.key, message, fight.prompt, now, now, references.new)
