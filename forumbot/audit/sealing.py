"""Draws dice from sealed seeds, and decides when a seed is made, retired and opened."""

import secrets
from dataclasses import dataclass
from functools import partial

from adapters.forum import Post
from adapters.tree import own_text
from forumbot.audit import formula
from forumbot.ledger import Ledger
from forumbot.ledger.chain import hashed, topic_of
from forumbot.ledger.journal import Proof
from forumbot.ledger.seals import Scope, Seal, Seals
from forumbot.model.events import DieCast, RoundEnded
from forumbot.model.fight import Fight
from forumbot.procedure.ports import Draw
from forumbot.procedure.update import Update
from rules.dice import Dice, Roll, roll


def new_seed() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True, slots=True)
class _Drawn:
    seal: Seal
    ticket: str
    is_sealed: bool
    digests_post: bool  # it is the first roll to depend on the post in hand


class SealedDealer:
    """The clerk calls `begin` before each update, then `prove` for each roll that it logs, then `finish`.

    Seals change only between turns, so how posts are grouped into polls changes no die.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._seals, self._chains = Seals(ledger.db), ledger.journal.chains
        self._update: Update | None = None
        self._post: Post | None = None
        self._unopened: dict[int, list[Seal]] = {}
        self._drawn: dict[tuple[str, int], _Drawn] = {}

    def begin(self, update: Update, new_post: Post | None) -> None:
        """`new_post` is the update's post, if this is its first reading."""
        is_players = not update.by_gm and not update.by_dice_account
        self._update, self._post = update, new_post if is_players else None
        self._unopened, self._drawn = {}, {}

    def roll(self, dice: Dice, draw: Draw) -> Roll:
        seal = self._current(draw.fight, self._scope(draw))
        # With no post in the digest, whoever chose the seed would have chosen the dice.
        digests_post = (not seal.posts or self._post_declares()) and self._digest_post(seal)
        fighter = self._number_of(draw.fighter)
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

    def finish(self, update: Update) -> None:
        fight = update.fight
        if not update.events and not fight.is_running:
            return
        for seal in [seal for seal in self._seals_of(fight.topic) if seal.number]:
            if seal.state == "current" and self._is_spent(seal, update):
                seal.state = "retired"
            if seal.state == "retired" and not self._seals.hides_a_die(seal):
                self._open(seal, update.now)
            elif seal.state == "current" and seal.scope != "free" and self._post_declares() and self._digest_post(seal):
                self._log_post(seal, update.now)
            self._seals.save(seal)
        for scope in self._scopes_needed(fight):
            if not (seal := self._current(fight.key, scope)).number:
                self._log_seal(seal, update.now)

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

    def _scope(self, draw: Draw) -> Scope:
        """In a staff topic the thread itself is the secret, so a free roll opens there as it would anywhere."""
        if draw.scope == "secret" and self._update and self._update.is_staff_topic:
            seat = self._update.fight.seats.get(draw.fighter)
            return "secret" if seat and seat.is_secret else "free"
        return draw.scope

    def _number_of(self, fighter: str) -> int:
        """In order of joining; 0 for a member with no character."""
        names = list(self._update.fight.seats) if self._update else []
        return names.index(fighter) + 1 if fighter in names else 0

    def _post_declares(self) -> bool:
        """Only intentions count: were a roll request to, a GM could choose between waiting for it and `!suite`."""
        return bool(self._update and self._post and self._post.id in self._update.fight.round.sources.values())

    def _digest_post(self, seal: Seal) -> bool:
        if self._post is None or self._post.id in seal.posts:
            return False
        seal.posts[self._post.id] = formula.fingerprint(own_text(self._post.body))
        return True

    def _is_spent(self, seal: Seal, update: Update) -> bool:
        if seal.fight != update.fight.key:
            return True
        if seal.scope == "free":
            return bool(seal.draws)
        return not update.fight.is_running or any(isinstance(event, RoundEnded) for _, event in update.events)

    def _scopes_needed(self, fight: Fight) -> list[Scope]:
        if not fight.is_running:
            return ["free"] if any(drawn.seal.scope == "free" for drawn in self._drawn.values()) else []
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
