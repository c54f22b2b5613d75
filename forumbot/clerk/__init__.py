"""Takes what changed in a topic through the procedure, into the ledger and the outbox. Nothing else changes a fight."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace

from adapters import bbcode
from adapters.forum import Account, Post
from adapters.tree import own_text
from forumbot.audit import proofs
from forumbot.audit.sealing import SealedDealer
from forumbot.audit.signing import Signer
from forumbot.clerk.arrivals import Arrivals
from forumbot.clerk.recording import Recorder, post_of
from forumbot.clerk.replying import Replier
from forumbot.clerk.visit import NO_TOPIC, Visit
from forumbot.errors import Refusal, UserError
from forumbot.ledger import Ledger
from forumbot.ledger.advice import advice_of
from forumbot.ledger.posts import HOUR
from forumbot.messages import references, refusals
from forumbot.messages.compose import JOURNAL_LENGTH, Told, compose, is_told
from forumbot.messages.message import Message
from forumbot.messages.phrasing import Voice
from forumbot.model.events import Asked, Consulted, DieCast, Event, Notice, Refused, Tested, is_recorded
from forumbot.model.fight import Fight
from forumbot.model.heard import HeardItem
from forumbot.model.memo import KnownPost, Memo
from forumbot.model.sheet import SavedSheet
from forumbot.procedure import inputs
from forumbot.procedure.commands import lifecycle
from forumbot.procedure.entry import Result, apply
from forumbot.procedure.inputs import DeletedPost, EditedPost, Input, NewPost
from forumbot.procedure.ports import Dealer, House, Services
from forumbot.procedure.waiting import deadlines
from forumbot.reading import board
from forumbot.reading.split import split

__all__ = [
    "HOUR",
    "JOURNAL_LENGTH",
    "NO_TOPIC",
    "Asked",
    "Clerk",
    "Consulted",
    "DieCast",
    "EditedPost",
    "Event",
    "Fight",
    "HeardItem",
    "KnownPost",
    "Message",
    "NewPost",
    "Notice",
    "Result",
    "Tested",
    "Told",
    "Visit",
    "Voice",
    "advice_of",
    "apply",
    "board",
    "compose",
    "is_recorded",
    "is_told",
    "own_text",
    "proofs",
]


class Clerk:
    def __init__(
        self,
        ledger: Ledger,
        house: House,
        dealer: Dealer,
        bot: Account,
        bestiary: Sequence[SavedSheet] = (),
        new_reference: Callable[[], str] = references.new,
    ) -> None:
        self._ledger, self.house = ledger, house
        services = Services(
            house, dealer, bestiary, ledger.steps, ledger.sheets, self._section_of, ledger.posts.authors
        )
        signer = Signer(ledger, house.language) if isinstance(dealer, SealedDealer) else None
        self._arrivals = Arrivals(ledger, house, bot, signer)
        self._recorder = Recorder(ledger, services)
        self._replier = Replier(ledger, house, signer, new_reference)

    def take(
        self,
        topic: int,
        posts: Sequence[Post],
        now: float,
        deleted: Sequence[int] = (),
        *,
        split_off: Container[int] = (),
        is_up_to_date: bool = True,
    ) -> Visit:
        """`posts` are new or changed, in page order, the bot's own included. It queues one reply at most.

        A deadline fires only if the topic `is_up_to_date`. It is one transaction, which the caller can make part of
        its own. `split_off` are those of the `deleted` that a moderator took to another topic.
        """
        with self._ledger.transaction():
            visit = self._visit(topic, now)
            for given in self._arrivals.inputs(visit, posts, deleted):
                if isinstance(given, DeletedPost) and given.was.id in split_off:
                    given = replace(given, is_split_off=True)
                self._apply(visit, given)
            if is_up_to_date and (alarm := deadlines.next_alarm(visit.fight)) is not None and alarm <= now:
                self._apply(visit, inputs.Tick())
            return self._conclude(visit)

    def order(self, topic: int, author: Account, text: str, now: float, *, is_private: bool = False) -> Visit:
        """Runs a GM's commands from outside the thread, which is told. If one is refused, none of them counts."""
        language = self.house.language
        with self._ledger.transaction():
            visit = self.give(
                topic, inputs.Orders(author, split(bbcode.parse(text), language).commands, is_private), now
            )
            for settings, event in visit.told:
                if isinstance(event, Refused):
                    system = self.house.systems.speaking_of(event.system, settings)
                    raise UserError(refusals.plain(Refusal(event.key, **event.values), language, system))
        return visit

    def give(self, topic: int, given: Input, now: float) -> Visit:
        """For what is not a post."""
        with self._ledger.transaction():
            visit = self._visit(topic, now)
            self._apply(visit, given)
            return self._conclude(visit)

    def pass_over(self, topic: int, posts: Sequence[Post], now: float) -> None:
        """For posts from before the bot's time. They belong to no fight, and an edit never brings them to life."""
        with self._ledger.transaction():
            for post in posts:
                self._ledger.posts.save(topic, "", post, Memo(), now, keeps_text=False)

    def _section_of(self, topic: int) -> int | None:
        known = self._ledger.topics.get(topic)
        return known.section if known else None

    def _visit(self, topic: int, now: float) -> Visit:
        return Visit(self._ledger.fights.latest(topic) or lifecycle.idle(topic, self.house.systems), now)

    def _apply(self, visit: Visit, given: Input) -> None:
        result, (post, _) = self._recorder.record(visit, given), post_of(given)
        self._replier.note(visit, result, post.author if post else None)
        visit.fight = result.fight
        visit.heard += result.heard

    def _conclude(self, visit: Visit) -> Visit:
        self._recorder.save(visit.fight, visit.now)
        self._replier.queue(visit)
        return visit
