"""Draws dice from sealed seeds, and decides when a seed is made, retired and opened."""

import secrets
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from adapters.forum import Post
from adapters.tree import own_text
from forumbot.audit import formula
from forumbot.ledger import Ledger
from forumbot.ledger.chain import hashed, topic_of
from forumbot.ledger.journal import Proof
from forumbot.ledger.seals import Scope, Seal, Seals
from forumbot.model.events import DieCast, Event, RoundEnded
from forumbot.model.fight import Fight
from forumbot.procedure.ports import Draw
from rules.dice import Dice, Roll, roll


def new_seed() -> str:
    return secrets.token_hex(16)


def _key_after(fight: Fight) -> str:
    return f"{fight.topic}-{fight.number + 1}"


class _Drawn(NamedTuple):
    seal: Seal
    ticket: str
    is_sealed: bool
    digests_post: bool  # it is the first roll to depend on the post in hand


class SealedDealer:
    """The clerk calls `begin` before each input, then `prove` for each roll that it logs, then `finish`.

    Seals change only between inputs, so how posts are grouped into polls changes no die.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._seals, self._chains = Seals(ledger.db), ledger.journal.chains
        self._post: Post | None = None
        self._unopened: dict[int, list[Seal]] = {}
        self._drawn: dict[tuple[str, int], _Drawn] = {}

    def begin(self, players_post: Post | None) -> None:
        """For each input, with its post if that is a player's and new."""
        self._post, self._unopened, self._drawn = players_post, {}, {}

    def roll(self, dice: Dice, draw: Draw) -> Roll:
        seal = self._current(draw.fight, draw.scope)
        # With no post in the digest, whoever chose the seed would have chosen the dice.
        digests_post = (not seal.posts or draw.post_declares) and self._digest_post(seal)
        fighter = draw.seat
        digest = formula.digest(seal.posts.values())
        ticket = formula.Ticket(draw.fight, draw.round, fighter, seal.draws.get(fighter, 0) + 1, digest)
        is_sealed = seal.seen_after is not None and (draw.request is None or draw.request > seal.seen_after)
        self._drawn[draw.fight, draw.number] = _Drawn(seal, str(ticket), is_sealed, digests_post)
        rolled = roll(dice, partial(ticket.next_face, seal.seed))
        seal.draws[fighter] = ticket.draw - 1
        return rolled

    def prove(self, fight: str, cast: DieCast, now: float) -> Proof | None:
        """Puts on the chain what this roll depends on. None for a die that a person rolled."""
        drawn = self._drawn.get((fight, cast.number))
        if drawn is None or cast.source != "bot":
            return None
        if not drawn.seal.number:
            self._log_seal(drawn.seal, now)
        if drawn.digests_post:
            self._log_post(drawn.seal, now)
        return Proof(drawn.seal.number, drawn.ticket, drawn.is_sealed)

    def finish(self, fight: Fight, events: Sequence[Event], now: float) -> None:
        if not events and not fight.is_running:
            return
        # Only intentions count: were a roll request to, a GM could choose between waiting for it and `!suite`.
        post_declares = self._post is not None and self._post.id in fight.round.sources.values()
        for seal in [seal for seal in self._seals_of(fight.topic) if seal.number]:
            if seal.state == "current" and self._is_spent(seal, fight, events):
                seal.state = "retired"
            if seal.state == "retired" and not self._seals.hides_a_die(seal):
                self._open(seal, now)
            elif seal.state == "current" and seal.scope != "free" and post_declares and self._digest_post(seal):
                self._log_post(seal, now)
            self._seals.save(seal)
        needed: list[tuple[str, Scope]] = [(fight.key, scope) for scope in self._scopes_needed(fight)]
        # A duel rolls its initiative as it opens, so its first seal is shown with the challenge.
        needed += [(_key_after(fight), "round")] if fight.challenges and not fight.is_running else []
        for key, scope in needed:
            if not (seal := self._current(key, scope)).number:
                self._log_seal(seal, now)

    def _seals_of(self, topic: int) -> list[Seal]:
        if topic not in self._unopened:
            self._unopened[topic] = self._seals.unopened(topic)
        return self._unopened[topic]

    def _current(self, fight: str, scope: Scope) -> Seal:
        seals = self._seals_of(topic_of(fight))
        for seal in seals:
            if seal.fight == fight and seal.scope == scope and seal.state == "current":
                return seal
        seed = new_seed()
        seals.append(Seal(fight, topic_of(fight), scope, seed, hashed(seed)))
        return seals[-1]

    def _digest_post(self, seal: Seal) -> bool:
        if self._post is None or self._post.id in seal.posts:
            return False
        seal.posts[self._post.id] = formula.fingerprint(own_text(self._post.body))
        return True

    def _is_spent(self, seal: Seal, fight: Fight, events: Sequence[Event]) -> bool:
        if seal.fight != fight.key:
            return seal.fight != _key_after(fight)
        if seal.scope == "free":
            # An answer that waits for its group's must be drawn from the seal that came before it.
            return bool(seal.draws) and not any(group.answers for group in fight.groups)
        return not fight.is_running or any(isinstance(event, RoundEnded) for event in events)

    def _scopes_needed(self, fight: Fight) -> list[Scope]:
        if not fight.is_running:
            return ["free"] if fight.groups or any(one.seal.scope == "free" for one in self._drawn.values()) else []
        has_secrets = any(seat.is_secret for seat in fight.seats.values())
        return ["round", "free", "secret"] if has_secrets else ["round", "free"]

    def _log_seal(self, seal: Seal, now: float) -> None:
        self._seals.save(seal)
        self._chains.append(seal.fight, "sealed", now, {"seal": seal.number, "scope": seal.scope, "hash": seal.hash})

    def _log_post(self, seal: Seal, now: float) -> None:
        if post := self._post:
            facts = {"seal": seal.number, "post": post.id, "fingerprint": seal.posts[post.id]}
            words = {"author": {"name": post.author.name, "id": post.author.id}, "text": own_text(post.body)}
            self._chains.append(seal.fight, "digested", now, facts, {"secret_words": words}, post=post.id)

    def _open(self, seal: Seal, now: float) -> None:
        """The seed of secret dice is opened to moderators alone."""
        seal.state, seal.is_told = "opened", seal.scope == "secret"
        if seal.scope == "secret":
            parts = {"secret_figures": {"seed": seal.seed}, "secret_words": {}}
            self._chains.append(seal.fight, "seal_opened", now, {"seal": seal.number}, parts)
        else:
            self._chains.append(seal.fight, "seal_opened", now, {"seal": seal.number, "seed": seal.seed})
