"""Puts seals, seeds and the chain's head at the foot of the bot's replies, and notes when the thread shows them."""

from dataclasses import replace

from adapters.forum import Post
from adapters.tree import own_text, text
from forumbot.audit import bot_posts, formula
from forumbot.audit.bot_posts import FEWEST_HEAD_DIGITS, HEAD_DIGITS, SEAL_DIGITS
from forumbot.languages import Language, load
from forumbot.ledger import Ledger
from forumbot.ledger.advice import advice_of
from forumbot.ledger.chain import Head
from forumbot.ledger.outbox import Reply
from forumbot.ledger.seals import Seal, Seals
from forumbot.messages import references
from forumbot.messages.message import BETWEEN_STAMPS, Message
from forumbot.model.fight import Fight

FOOT_LENGTH = 130
ENTRIES_PER_HEAD = 120  # about three rounds. A head vouches for all that came before it, so few are needed


class Signer:
    def __init__(self, ledger: Ledger, language: Language) -> None:
        self._ledger, self._language, self._words = ledger, language, load(language, "audit")["foot"]
        self._chains, self._seals = ledger.journal.chains, Seals(ledger.db)

    def signed(self, message: Message, fight: Fight) -> Message:
        """The stamps take in those of a reply that has not left yet, which this one is about to join."""
        waiting = self._ledger.outbox.waiting(fight.topic)
        carried = " ".join(map(own_text, waiting.message.stamps)) if waiting else ""
        seals = self._seals.untold(fight.topic) + (self._seals.named_in(waiting.fight, carried) if waiting else [])
        heads = [self._chains.head(key) for key in dict.fromkeys([*self._chains.take_news(fight.topic), fight.key])]
        due = [head for head in heads if head.length and (self._is_due(head, fight, seals) or head.fight in carried)]
        for seal in seals:
            seal.is_told = True
            self._seals.save(seal)
        stamps = tuple(map(text, self._foot(seals, due)))
        return replace(message, stamps=stamps, tells={head.fight: head.length for head in heads})

    def witness(self, reply: Reply, post: Post, now: float) -> None:
        """For a reply that the thread shows for the first time."""
        words = bot_posts.replies_in(post.body).get(reply.reference, "")
        heads = {head.fight: head.length for head in bot_posts.heads_in(words)}
        for seal in self._seals.unopened(reply.topic):
            if seal.seen_after is None and self._is_shown(seal, words, heads):
                # A post that awaited approval was not there for those that came just after it.
                seal.seen_after = self._ledger.posts.last_from(reply.topic, post.id)
                self._seals.save(seal)
                place = {"seal": seal.number, "post": post.id, "after": seal.seen_after}
                self._chains.append(seal.fight, "published", now, place)
        for fight, told in ({reply.fight: 0} | heads | reply.message.tells).items():
            if length := self._chains.head(fight).length:
                through = min(told, length)
                facts = {"post": post.id, "reference": reply.reference, "through": through}
                facts |= {"fingerprint": formula.fingerprint(words)}
                self._chains.append(fight, "posted", now, facts, {"words": {"url": post.url}})
                self._ledger.journal.answer(fight, through, post.id, post.url)

    def _is_shown(self, seal: Seal, words: str, heads: dict[str, int]) -> bool:
        """Only moderators can check secret dice, and they have the chain: a head that covers their seal will do."""
        if seal.hash[:SEAL_DIGITS] in words:
            return True
        return seal.scope == "secret" and self._seals.position_of(seal) <= heads.get(seal.fight, 0)

    def _is_due(self, head: Head, fight: Fight, seals: list[Seal]) -> bool:
        if any(seal.fight == head.fight and seal.scope == "secret" and seal.state == "current" for seal in seals):
            return True
        number = int(head.fight.rpartition("-")[2])
        is_over = fight.status == "closed" if number == fight.number else 0 < number < fight.number
        marks = {f"head {head.length // ENTRIES_PER_HEAD}"} - {"head 0"}
        marks |= {f"last head {fight.steps if head.fight == fight.key else ''}"} if is_over else set()
        with advice_of(self._ledger.db, head.fight) as given:
            is_due = not marks <= given
            given |= marks
        return is_due

    def _foot(self, seals: list[Seal], heads: list[Head]) -> list[str]:
        """Seals come first, since they cannot wait. A seed that finds no room is there for `!preuve` and the site."""
        public = sorted((seal for seal in seals if seal.scope != "secret"), key=lambda seal: seal.scope != "round")
        sealed = [f"{self._words['seal']} {seal.hash[:SEAL_DIGITS]}" for seal in public if seal.state == "current"]
        used = [seal for seal in public if seal.state == "opened" and seal.draws and seal.seen_after is not None]
        seeds = [f"{self._words['seed']} {seal.seed}" for seal in used]
        for digits in (HEAD_DIGITS, FEWEST_HEAD_DIGITS):
            ends = [bot_posts.spelled(head, digits) for head in reversed(heads)]
            kept = self._fitting([*sealed, *ends, *seeds])
            if len(kept) == len(sealed) + len(ends) + len(seeds):
                break
        return [stamp for stamp in (*seeds, *sealed, *ends) if stamp in kept]

    def _fitting(self, stamps: list[str]) -> list[str]:
        line = [references.line(references.spelled(0), self._language).text]
        for stamp in stamps:
            line += [stamp] if len(BETWEEN_STAMPS.join([*line, stamp])) <= FOOT_LENGTH else []
        return line[1:]
