"""Gathers what a visit has to tell, within each member's allowance, and queues it as one reply."""

import logging
from collections.abc import Callable
from dataclasses import replace

from adapters.forum import Account
from adapters.tree import own_text
from forumbot.audit import proofs
from forumbot.audit.signing import Signer
from forumbot.clerk.visit import NO_TOPIC, Visit
from forumbot.ledger import Ledger
from forumbot.ledger.advice import advice_of
from forumbot.ledger.posts import HOUR
from forumbot.messages.compose import JOURNAL_LENGTH, Told, compose, is_told
from forumbot.messages.message import Message
from forumbot.messages.phrasing import Voice
from forumbot.model.events import Asked, Consulted, Event, Notice, Tested
from forumbot.model.fight import Fight
from forumbot.procedure.entry import Result
from forumbot.procedure.ports import House

log = logging.getLogger(__name__)

ANSWERS_PER_HOUR = 30  # to one account's posts that do not move a fight forward
GM_ANSWERS_PER_HOUR = 120
ANSWER_LENGTH = 1000  # characters; a longer answer counts for several
GUESTS = -1  # they share one allowance


class Replier:
    def __init__(self, ledger: Ledger, house: House, signer: Signer | None, new_reference: Callable[[], str]) -> None:
        self._ledger, self._house, self._signer, self._new_reference = ledger, house, signer, new_reference

    def note(self, visit: Visit, result: Result, author: Account | None) -> None:
        """Past an account's allowance, its posts still count, but what they ask of the bot waits or is dropped."""
        fight, before = result.fight, visit.fight
        settings = {one.key: one.settings for one in (*result.finished, fight)}
        told = [(settings[key], event) for key, event in result.events if is_told(event)]
        has_new_prompt = (fight.key, fight.prompt) != (before.key, before.prompt) and fight.wait is not None
        if not told and not has_new_prompt:
            return
        if author and fight.key == before.key and fight.steps <= before.steps:
            left = answers_left(self._ledger, self._house, author, visit.now)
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

    def queue(self, visit: Visit) -> None:
        fight = visit.fight
        if visit.has_news:
            with advice_of(self._ledger.db, fight.key) as advised:
                visit.reply = self._worded(fight, visit.told, advised)
        if visit.reply and fight.topic != NO_TOPIC:
            message = self._signer.signed(visit.reply, fight) if self._signer else visit.reply
            not_before = visit.now if visit.is_urgent else visit.now + HOUR
            outbox = self._ledger.outbox
            outbox.queue(fight.topic, fight.key, message, fight.prompt, visit.now, not_before, self._new_reference)

    def _worded(self, fight: Fight, told: list[Told], advised: set[str]) -> Message:
        house = self._house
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


def answers_left(ledger: Ledger, house: House, author: Account, now: float) -> int:
    allowance = GM_ANSWERS_PER_HOUR if author.id in house.gms else ANSWERS_PER_HOUR
    return allowance - ledger.posts.answers_in_last_hour(_allowance_of(author), now)


def _cannot_be_dropped(event: Event) -> bool:
    """A die that was drawn, or what the dice are waiting on."""
    is_held = isinstance(event, Asked) and event.doubt.reason == "read_back"
    return is_held or isinstance(event, Tested) or (isinstance(event, Notice) and event.key == "ruling_asked")


def _allowance_of(author: Account) -> int:
    return GUESTS if author.id is None else author.id
