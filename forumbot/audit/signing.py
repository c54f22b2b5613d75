"""Puts seals and the chain's head in the bot's replies, and notes when the thread shows them."""

from dataclasses import replace

from adapters.forum import Post
from adapters.tree import Node, text
from forumbot.audit import bot_posts, formula
from forumbot.audit.roll_log import Filter, LogRow, RollLog
from forumbot.languages import Language, load
from forumbot.ledger import Ledger
from forumbot.ledger.outbox import Reply
from forumbot.ledger.seals import Seal, Seals
from forumbot.messages.message import Message
from forumbot.messages.phrasing import Value, Voice
from forumbot.messages.styles import lines, muted, spoiler
from forumbot.model.fight import Fight
from forumbot.systems import BUILT_IN


class Signer:
    def __init__(self, ledger: Ledger, language: Language) -> None:
        self._ledger, self._language = ledger, language
        self._chains, self._seals = ledger.journal.chains, Seals(ledger.db)
        self._log = RollLog(ledger, "moderator")

    def signed(self, message: Message, fight: Fight) -> Message:
        """Stamps it with the head, and adds a spoiler if there are seals to tell of."""
        voice = Voice(self._language, BUILT_IN.default)
        told: list[Node] = []
        for seal in sorted(self._seals.untold(fight.topic), key=lambda seal: seal.state != "opened"):
            told += self._opened(voice, seal) if seal.state == "opened" else [self._sealed(voice, seal)]
            seal.is_told = True
            self._seals.save(seal)
        heads = [self._chains.head(key) for key in dict.fromkeys([*self._chains.take_news(fight.topic), fight.key])]
        ends = [self._say(voice, "head", head=text(bot_posts.spelled(head))) for head in heads if head.length]
        title = load(self._language, "audit")["thread"]["title"]
        folded = [spoiler(title, muted(lines(told)))] if told else []
        return replace(message, sections=(*message.sections, *folded), stamps=tuple(ends))

    def witness(self, reply: Reply, post: Post, now: float) -> None:
        """For a reply that the thread shows for the first time."""
        words = bot_posts.replies_in(post.body).get(reply.reference, "")
        for seal in self._seals.unopened(reply.topic):
            if seal.seen_after is None and seal.hash in words:
                # A post that awaited approval was not there for those that came just after it.
                seal.seen_after = self._ledger.posts.last_from(reply.topic, post.id)
                self._seals.save(seal)
                place = {"seal": seal.number, "post": post.id, "after": seal.seen_after}
                self._chains.append(seal.fight, "published", now, place)
        heads = {reply.fight: 0} | {head.fight: head.length for head in bot_posts.heads_in(words)}
        for fight, told in heads.items():
            if length := self._chains.head(fight).length:
                through = min(told, length)
                facts = {"post": post.id, "reference": reply.reference, "through": through}
                facts |= {"fingerprint": formula.fingerprint(words)}
                self._chains.append(fight, "posted", now, facts, {"words": {"url": post.url}})
                self._ledger.journal.answer(fight, through, post.id, post.url)

    def _sealed(self, voice: Voice, seal: Seal) -> Node:
        key = f"sealed_{seal.scope}" if seal.state == "current" else "sealed_late"
        return self._say(voice, key, number=seal.number, hash=text(seal.hash))

    def _opened(self, voice: Voice, seal: Seal) -> list[Node]:
        told = [self._say(voice, "opened", number=seal.number, seed=text(seal.seed))]
        if seal.seen_after is None:
            told.insert(0, self._sealed(voice, seal))
        rows = self._log.each(Filter(fight=seal.fight, seal=seal.number))
        return told + [self._roll(voice, row) for row in rows if not row.is_secret]

    def _roll(self, voice: Voice, row: LogRow) -> Node:
        return self._say(
            voice,
            "roll_unsealed" if row.proof == "unsealed" else "roll",
            roller=row.fighter or row.account or "",
            dice=text("/".join(f"d{sides}" for sides in dict.fromkeys(row.sides))),
            faces=text(", ".join(map(str, row.faces))),
            ticket=text(row.ticket or ""),
        )

    def _say(self, voice: Voice, key: str, **values: Value) -> Node:
        return voice.fill(load(self._language, "audit")["thread"][key], values)
