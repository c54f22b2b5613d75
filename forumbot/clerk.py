"""Takes what changed in a topic through the procedure and into the ledger. The daemon and `replay` both use it."""

import logging
import sqlite3
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from adapters.forum import Account, Post
from forumbot.audit.sealing import SealedDealer
from forumbot.audit.signing import Signer
from forumbot.errors import UserError
from forumbot.ledger import Ledger
from forumbot.ledger.fights import FIGHT
from forumbot.ledger.posts import HOUR, KnownPost
from forumbot.messages import references
from forumbot.messages.compose import JOURNAL_LENGTH, Told, compose, is_told
from forumbot.model.events import Consulted, DieCast, Event, Notice, Tested, is_recorded
from forumbot.model.fight import Fight
from forumbot.model.memo import Memo
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.characters.sheets import Library
from forumbot.procedure.commands import lifecycle
from forumbot.procedure.intake import edits, posts
from forumbot.procedure.ports import Dealer, House, Services
from forumbot.procedure.update import NOBODY, Update
from forumbot.procedure.waiting import deadlines

log = logging.getLogger(__name__)

ANSWERS_PER_HOUR = 30  # to one account's posts that do not move a fight forward
GM_ANSWERS_PER_HOUR = 120
GUESTS = -1  # they share one allowance


@dataclass(slots=True)
class Visit:
    """One topic's changes, as they are worked through; then what came of them."""

    fight: Fight
    now: float
    told: list[Told] = field(default_factory=list)
    read: list[dict[str, Any]] = field(default_factory=list)
    has_news: bool = False
    is_urgent: bool = False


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
        self._services = Services(house, dealer, ledger.steps, Library(bestiary, ledger.sheets))
        self._sealer = dealer if isinstance(dealer, SealedDealer) else None
        self._signer = Signer(ledger, house.language) if self._sealer else None

    def take(
        self, topic: int, posts: Sequence[Post], now: float, deleted: Sequence[int] = (), *, is_up_to_date: bool = True
    ) -> Visit:
        """`posts` are new or changed, in page order, the bot's own included. It queues one reply at most.

        A deadline fires only if the topic `is_up_to_date`. It is one transaction, which the caller can make part of
        its own.
        """
        with self._ledger.transaction():
            visit = Visit(self._ledger.fights.latest(topic) or lifecycle.idle(topic, self.house.systems), now)
            known = {post.id: self._ledger.posts.get(post.id) for post in posts}
            for gone in filter(None, map(self._ledger.posts.get, deleted)):
                self._take_deletion(visit, gone)
            for post, following in zip(posts, [*posts[1:], None], strict=False):
                if post.author.id == self._bot.id:
                    self._take_own(visit, post)
                elif was := known[post.id]:
                    self._take_edit(visit, post, was)
                else:
                    self._take_new(visit, post, following)
            if is_up_to_date and (alarm := deadlines.next_alarm(visit.fight)) is not None and alarm <= now:
                self._run(visit, deadlines.tick)
            self._conclude(visit)
        return visit

    def pass_over(self, topic: int, posts: Sequence[Post], now: float) -> None:
        """For posts from before the bot's time. They belong to no fight, and an edit never brings them to life."""
        with self._ledger.transaction():
            for post in posts:
                self._ledger.posts.save(topic, "", post, Memo(), now, keeps_text=False)

    def _take_own(self, visit: Visit, post: Post) -> None:
        for reference in () if post.is_queued else references.found_in(post.body):
            reply = self._ledger.outbox.by_reference(reference)
            if reply is None:
                continue
            if self._signer and reply.state != "seen":
                self._signer.witness(reply, post, visit.now)
            self._ledger.outbox.mark_seen(reply, post.id)
            if reply.fight == visit.fight.key:
                deadlines.prompt_seen(visit.fight, reply.prompt, post.id, visit.now)

    def _take_new(self, visit: Visit, post: Post, following: Post | None) -> None:
        dice_account = self.house.dice_account
        dice_follow = following is not None and dice_account is not None and following.author.id == dice_account
        self._run(visit, lambda update: posts.hear(update, post.body, dice_follow=dice_follow), post)

    def _take_edit(self, visit: Visit, post: Post, was: KnownPost) -> None:
        if not was.fight or (post.body == was.body and not was.is_deleted):
            return
        is_current = was.fight == visit.fight.key or not visit.fight.is_running
        edit = edits.Edit(
            was.body, post.body, was.led_to_roll, self._ledger.posts.is_latest(was), is_current, was.is_deleted
        )
        self._run(visit, lambda update: edits.edited(update, edit), replace(post, author=was.author), was)

    def _take_deletion(self, visit: Visit, was: KnownPost) -> None:
        if not was.is_deleted:
            post = Post(was.id, was.author, was.body)
            self._run(visit, lambda update: edits.deleted(update, was.body, led_to_roll=was.led_to_roll), post, was)
            self._ledger.posts.mark_deleted(was.id)

    def _run(
        self, visit: Visit, action: Callable[[Update], None], post: Post | None = None, was: KnownPost | None = None
    ) -> None:
        """A fault of the bot's own in one post undoes that post alone, and the thread is told."""
        snapshot = FIGHT.to_json(visit.fight)
        before = visit.fight.key, visit.fight.prompt, visit.fight.steps
        update = self._update(visit, post, was)
        try:
            with self._ledger.transaction():
                action(update)
                self._record(update, post, was)
        except (sqlite3.Error, MemoryError, UserError):
            raise
        except Exception:
            log.exception("Post %s of topic %s was skipped; please report this", update.post, visit.fight.topic)
            visit.fight = FIGHT.from_json(snapshot)
            update = self._update(visit, post, was)
            update.fight.clock.has_expired |= post is None
            if update.fight.is_running or update.by_gm:
                update.notice("internal_error")
            self._record(update, post, was)
        visit.fight = update.fight
        visit.read += update.read
        self._tell(visit, update, before)

    def _update(self, visit: Visit, post: Post | None, was: KnownPost | None) -> Update:
        update = Update(
            visit.fight, self._services, visit.now, post.id if post else None, post.author if post else NOBODY
        )
        update.memo = deepcopy(was.memo) if was else Memo()
        update.is_throttled = post is not None and self._answers_left(update) <= 0
        if self._sealer:
            self._sealer.begin(update, None if was else post)
        return update

    def _answers_left(self, update: Update) -> int:
        allowance = GM_ANSWERS_PER_HOUR if update.by_gm else ANSWERS_PER_HOUR
        return allowance - self._ledger.posts.answers_in_last_hour(_allowance_of(update.author), update.now)

    def _record(self, update: Update, post: Post | None, was: KnownPost | None) -> None:
        ledger, fight = self._ledger, update.fight
        if post:
            key = was.fight if was and not update.read else fight.key
            keeps_text = bool(update.events) or fight.is_running or bool(was and (was.body.children or was.body.text))
            ledger.posts.save(fight.topic, key, post, update.memo, update.now, keeps_text=keeps_text)
        for key, event in update.events:
            if is_recorded(event):
                self._log(update, was.fight if was and was.fight and event.kind == "flagged" else key, event)
        if self._sealer:
            self._sealer.finish(update)
        for finished in update.finished:
            self._save(finished, update.now)

    def _log(self, update: Update, fight: str, event: Event) -> None:
        journal, proof = self._ledger.journal, None
        if isinstance(event, DieCast):
            self._ledger.posts.mark_led_to_roll(event.posts)
            proof = self._sealer.prove(fight, event, update.now) if self._sealer else None
        journal.append(fight, event, update.now, update.post, proof)
        if update.is_staff_topic:
            journal.chains.mark_staff(fight)

    def _tell(self, visit: Visit, update: Update, before: tuple[str, int, int]) -> None:
        """Past an account's allowance, its posts still count, but what they ask of the bot waits or is dropped."""
        fight = update.fight
        settings = {one.key: one.settings for one in (*update.finished, fight)}
        told = [(settings[key], event) for key, event in update.events if is_told(event)]
        has_new_prompt = (fight.key, fight.prompt) != before[:2] and fight.wait is not None
        if not told and not has_new_prompt:
            return
        is_free = update.post is None or fight.key != before[0] or fight.steps > before[2]
        if update.is_throttled and not is_free:
            rolled = [(system, event) for system, event in told if isinstance(event, Tested)]
            visit.told += told if has_new_prompt else rolled
            visit.has_news |= has_new_prompt or bool(rolled)
            return
        if not is_free:
            self._ledger.posts.count_answer(_allowance_of(update.author), update.now)
            if self._answers_left(update) == 0:
                told.append((fight.settings, Notice("too_many_answers", values={"account": update.author.name})))
        visit.told += told
        visit.has_news = visit.is_urgent = True

    def _conclude(self, visit: Visit) -> None:
        fight, ledger = visit.fight, self._ledger
        self._save(fight, visit.now)
        if not visit.has_news:
            return
        wants_journal = any(isinstance(event, Consulted) for _, event in visit.told)
        logged = ledger.journal.last_rolls(fight.key, JOURNAL_LENGTH) if wants_journal else []
        rolls = [(one.cast, one.state == "void") for one in logged if one.state != "hidden"]
        try:
            message = compose(self.house.language, self.house.systems, visit.told, fight, rolls)
        except Exception:
            # Or the same fault would come back at every poll, and the topic would never move again.
            log.exception("A reply in topic %s could not be worded; please report this", fight.topic)
            message = compose(self.house.language, self.house.systems, [(fight.settings, Notice("untold"))], fight, [])
        if self._signer:
            message = self._signer.signed(message, fight)
        not_before = visit.now if visit.is_urgent else visit.now + HOUR
        ledger.outbox.queue(fight.topic, fight.key, message, fight.prompt, visit.now, not_before, self._new_reference)

    def _save(self, fight: Fight, now: float) -> None:
        if fight.number or fight.rolls or fight.proposals:
            self._ledger.fights.save(fight, now, deadlines.next_alarm(fight))


def _allowance_of(author: Account) -> int:
    return GUESTS if author.id is None else author.id
