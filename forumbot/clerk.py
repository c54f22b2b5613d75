"""Takes what changed in a topic through the procedure, into the ledger and the outbox. Nothing else changes a fight."""

import logging
import sqlite3
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace

from adapters import bbcode
from adapters.forum import Account, Post
from adapters.tree import own_text
from forumbot.audit import proofs
from forumbot.audit.sealing import SealedDealer
from forumbot.audit.signing import Signer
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

log = logging.getLogger(__name__)

ANSWERS_PER_HOUR = 30  # to one account's posts that do not move a fight forward
GM_ANSWERS_PER_HOUR = 120
ANSWER_LENGTH = 1000  # characters; a longer answer counts for several
GUESTS = -1  # they share one allowance
NO_TOPIC = 0  # for orders about saved sheets, which no thread is told of


@dataclass(slots=True)
class Visit:
    """One topic's changes, as they are worked through; then what came of them."""

    fight: Fight
    now: float
    told: list[Told] = field(default_factory=list)
    heard: list[HeardItem] = field(default_factory=list)
    has_news: bool = False
    is_urgent: bool = False
    reply: Message | None = None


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
        self._ledger, self.house, self._bot, self._new_reference = ledger, house, bot, new_reference
        self._services = Services(
            house, dealer, bestiary, ledger.steps, ledger.sheets, self._section_of, ledger.posts.authors
        )
        self._sealer = dealer if isinstance(dealer, SealedDealer) else None
        self._signer = Signer(ledger, house.language) if self._sealer else None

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
            for given in self._inputs(visit, posts, deleted):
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

    def _inputs(self, visit: Visit, posts: Sequence[Post], deleted: Sequence[int]) -> Iterator[Input]:
        """Each is made once the one before it is stored.

        Nothing says whether a member changed a post before throwing the forum's dice or on seeing them. So that the
        dice stand, that member's edits and deletions come last.
        """
        known = {post.id: was for post in posts if (was := self._ledger.posts.get(post.id))}
        thrown = [post for post in posts if self._is_dice(post) and post.id not in known]
        rollers = {one.roller for post in thrown for one in board.read_rolls(post.body, self.house.dice_images)}
        renamed = {post.author.id for post in posts if post.author.name in rollers}
        gone = [was for was in map(self._ledger.posts.get, deleted) if was]
        late = {was.id for was in (*gone, *known.values()) if was.author.name in rollers or was.author.id in renamed}
        yield from self._changes(visit, [(was.id, None) for was in gone if was.id not in late])
        for post, following in zip(posts, [*posts[1:], None], strict=False):
            if post.author.id == self._bot.id:
                yield from self._replies_in(visit, post)
            elif post.id not in known:
                yield NewPost(post, self._is_dice(following), self._answers_left(post.author, visit.now) <= 0)
            elif post.id not in late:
                yield from self._changes(visit, [(post.id, post)])
        yield from self._changes(visit, [(post.id, post) for post in posts if post.id in late])
        yield from self._changes(visit, [(was.id, None) for was in gone if was.id in late])

    def _changes(self, visit: Visit, changed: Sequence[tuple[int, Post | None]]) -> Iterator[Input]:
        """Each known post with what it has become; None if it is gone."""
        for number, post in changed:
            was = self._ledger.posts.get(number)
            if was and post is None and not was.is_deleted:
                yield DeletedPost(was)
            elif was and post and was.fight and (post.body != was.body or was.is_deleted):
                is_throttled = self._answers_left(was.author, visit.now) <= 0
                yield EditedPost(was, post.body, self._ledger.posts.is_latest(was), is_throttled)

    def _replies_in(self, visit: Visit, post: Post) -> Iterator[Input]:
        outbox = self._ledger.outbox
        for reference in () if post.is_queued else references.found_in(post.body):
            if (reply := outbox.by_reference(reference)) is None:
                continue
            if self._signer and reply.state != "seen":
                self._signer.witness(reply, post, visit.now)
            outbox.mark_seen(reply, post.id)
            if reply.fight == visit.fight.key:
                is_last = reply.state != "seen" and not visit.has_news and not outbox.first_unfinished(reply.topic)
                yield inputs.ReplySeen(post.id, reply.prompt, is_last)

    def _is_dice(self, post: Post | None) -> bool:
        return post is not None and post.author.id is not None and post.author.id == self.house.dice_account

    def _apply(self, visit: Visit, given: Input) -> None:
        """A fault of the bot's own in one input skips that input alone, and the thread is told."""
        post, was = _post_of(given)
        try:
            with self._ledger.transaction():
                result = self._stored(visit, given, post, was)
        except (sqlite3.Error, MemoryError, UserError):
            raise
        except Exception:
            log.exception("Post %s of topic %s was skipped; please report this", post and post.id, visit.fight.topic)
            result = self._stored(visit, inputs.Fault(given), post, was)
        if isinstance(given, DeletedPost):
            self._ledger.posts.mark_deleted(given.was.id)
        self._tell(visit, result, post.author if post else None)
        visit.fight = result.fight
        visit.heard += result.heard

    def _stored(self, visit: Visit, given: Input, post: Post | None, was: KnownPost | None) -> Result:
        ledger, now = self._ledger, visit.now
        if self._sealer:
            is_players = post and not was and post.author.id not in self.house.gms and not self._is_dice(post)
            self._sealer.begin(post if is_players else None)
        result = apply(visit.fight, given, self._services, now)
        fight = result.fight
        # A post stays with the fight that it was written in, unless it is mended into opening one.
        owner = was.fight if was and not result.finished else fight.key
        if post:
            keeps_text = bool(result.events) or fight.is_running or bool(was and (was.body.children or was.body.text))
            ledger.posts.save(fight.topic, owner, post, result.memo, now, keeps_text=keeps_text)
        for changes in result.steps:
            ledger.steps.save(changes)
        for sheet in result.sheets:
            ledger.sheets.save(sheet)
        for key, event in (one for one in result.events if is_recorded(one[1])):
            proof = self._sealer.prove(key, event, now) if self._sealer and isinstance(event, DieCast) else None
            ledger.posts.mark_led_to_roll(event.posts if isinstance(event, DieCast) else ())
            key = was.fight or key if was and event.kind == "flagged" else key
            ledger.journal.append(key, event, now, post.id if post else None, proof)
            if fight.topic == NO_TOPIC or fight.topic in self.house.staff_topics:
                ledger.journal.chains.mark_staff(key)
        if self._sealer and not isinstance(given, inputs.ReplySeen | inputs.Interrupted):
            self._sealer.finish(fight, [event for _, event in result.events], now)
        for finished in result.finished:
            self._save(finished, now)
        return result

    def _answers_left(self, author: Account, now: float) -> int:
        allowance = GM_ANSWERS_PER_HOUR if author.id in self.house.gms else ANSWERS_PER_HOUR
        return allowance - self._ledger.posts.answers_in_last_hour(_allowance_of(author), now)

    def _tell(self, visit: Visit, result: Result, author: Account | None) -> None:
        """Past an account's allowance, its posts still count, but what they ask of the bot waits or is dropped."""
        fight, before = result.fight, visit.fight
        settings = {one.key: one.settings for one in (*result.finished, fight)}
        told = [(settings[key], event) for key, event in result.events if is_told(event)]
        has_new_prompt = (fight.key, fight.prompt) != (before.key, before.prompt) and fight.wait is not None
        if not told and not has_new_prompt:
            return
        if author and fight.key == before.key and fight.steps <= before.steps:
            left = self._answers_left(author, visit.now)
            if left <= 0:
                owed = [one for one in told if _cannot_be_dropped(one[1])]
                visit.told += told if has_new_prompt else owed
                visit.has_news |= has_new_prompt or bool(owed)
                return
            cost = 1 + len(own_text(self._worded(fight, told, set()).without_prompt().body())) // ANSWER_LENGTH
            self._ledger.posts.count_answers(_allowance_of(author), visit.now, min(cost, left))
            if cost >= left:
                told.append((fight.settings, Notice("too_many_answers", values={"account": author.name})))
        visit.told += told
        visit.has_news = visit.is_urgent = True

    def _conclude(self, visit: Visit) -> Visit:
        fight = visit.fight
        self._save(fight, visit.now)
        if visit.has_news:
            with advice_of(self._ledger.db, fight.key) as advised:
                visit.reply = self._worded(fight, visit.told, advised)
        if visit.reply and fight.topic != NO_TOPIC:
            message = self._signer.signed(visit.reply, fight) if self._signer else visit.reply
            not_before = visit.now if visit.is_urgent else visit.now + HOUR
            outbox = self._ledger.outbox
            outbox.queue(fight.topic, fight.key, message, fight.prompt, visit.now, not_before, self._new_reference)
        return visit

    def _worded(self, fight: Fight, told: list[Told], advised: set[str]) -> Message:
        house = self.house
        wants_journal = any(isinstance(event, Consulted) for _, event in told)
        logged = self._ledger.journal.last_rolls_as_counted(fight.key, JOURNAL_LENGTH) if wants_journal else []
        rolls = [(one.cast, one.state == "void") for one in logged if one.state != "hidden"]
        try:
            message = compose(house.language, house.systems, told, fight, rolls, advised, house.texts)
            voice = Voice(house.language, house.systems.of(fight.settings), texts=house.texts)
            return replace(message, sections=(*message.sections, *proofs.asked(self._ledger, voice, fight, told)))
        except Exception:
            # Or the same fault would come back at every poll, and the topic would never move again.
            log.exception("A reply in topic %s could not be worded; please report this", fight.topic)
            return compose(house.language, house.systems, [(fight.settings, Notice("untold"))], fight, [])

    def _save(self, fight: Fight, now: float) -> None:
        is_blank = fight == lifecycle.idle(fight.topic, self.house.systems)
        if not is_blank or self._ledger.fights.latest(fight.topic):  # or a declined challenge would stay
            self._ledger.fights.save(fight, now, deadlines.next_alarm(fight))


def _post_of(given: Input) -> tuple[Post | None, KnownPost | None]:
    """The post that an input is about, as it now stands and as it was known."""
    if isinstance(given, NewPost):
        return given.post, None
    if isinstance(given, EditedPost | DeletedPost):
        was = given.was
        return Post(was.id, was.author, given.body if isinstance(given, EditedPost) else was.body), was
    return None, None


def _cannot_be_dropped(event: Event) -> bool:
    """A die that was drawn, or what the dice are waiting on."""
    is_held = isinstance(event, Asked) and event.doubt.reason == "read_back"
    return is_held or isinstance(event, Tested) or (isinstance(event, Notice) and event.key == "ruling_asked")


def _allowance_of(author: Account) -> int:
    return GUESTS if author.id is None else author.id
