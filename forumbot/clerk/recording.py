"""Applies one input, and stores all that came of it."""

import logging
import sqlite3

from adapters.forum import Post
from forumbot.audit.sealing import SealedDealer
from forumbot.clerk.visit import NO_TOPIC, Visit
from forumbot.errors import UserError
from forumbot.ledger import Ledger
from forumbot.model.events import DieCast, is_recorded
from forumbot.model.fight import Fight
from forumbot.model.memo import KnownPost
from forumbot.procedure import inputs
from forumbot.procedure.commands import lifecycle
from forumbot.procedure.entry import Result, apply
from forumbot.procedure.inputs import DeletedPost, EditedPost, Input, NewPost
from forumbot.procedure.ports import Services
from forumbot.procedure.waiting import deadlines

log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, ledger: Ledger, services: Services) -> None:
        self._ledger, self._services, self._house = ledger, services, services.house
        self._sealer = services.dealer if isinstance(services.dealer, SealedDealer) else None

    def record(self, visit: Visit, given: Input) -> Result:
        """A fault of the bot's own in one input skips that input alone, and the thread is told."""
        post, was = post_of(given)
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
        return result

    def save(self, fight: Fight, now: float) -> None:
        is_blank = fight == lifecycle.idle(fight.topic, self._house.systems)
        if not is_blank or self._ledger.fights.latest(fight.topic):  # or a declined challenge would stay
            self._ledger.fights.save(fight, now, deadlines.next_alarm(fight))

    def _stored(self, visit: Visit, given: Input, post: Post | None, was: KnownPost | None) -> Result:
        ledger, now = self._ledger, visit.now
        if self._sealer:
            is_players = (
                post and not was and post.author.id not in {*self._house.gms, self._house.dice_account} - {None}
            )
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
            if fight.topic == NO_TOPIC or fight.topic in self._house.staff_topics:
                ledger.journal.chains.mark_staff(key)
        if self._sealer and not isinstance(given, inputs.ReplySeen | inputs.Interrupted):
            self._sealer.finish(fight, [event for _, event in result.events], now)
        for finished in result.finished:
            self.save(finished, now)
        return result


def post_of(given: Input) -> tuple[Post | None, KnownPost | None]:
    """The post that an input is about, as it now stands and as it was known."""
    if isinstance(given, NewPost):
        return given.post, None
    if isinstance(given, EditedPost | DeletedPost):
        was = given.was
        return Post(was.id, was.author, given.body if isinstance(given, EditedPost) else was.body), was
    return None, None
