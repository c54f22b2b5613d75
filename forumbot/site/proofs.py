"""A roll's proof: where its seal and its seed were published, and its dice worked out again."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

from sqlite_utils import Database

from forumbot.audit import formula
from forumbot.audit.roll_log import LogRow
from forumbot.ledger.chain import hashed


@dataclass(frozen=True, slots=True)
class Sighting:
    at: float
    url: str


@dataclass(frozen=True, slots=True)
class Redrawn:
    ticket: str
    signature: str
    sides: int
    face: int
    logged: int


@dataclass(slots=True)
class _Seal:
    published: Sighting | None = None
    revealed: Sighting | None = None
    posts: list[tuple[str, str]] = field(default_factory=list)  # each digested post's address and fingerprint


@dataclass(frozen=True, slots=True)
class Proof:
    roll: LogRow
    published: Sighting | None = None
    revealed: Sighting | None = None
    posts: tuple[tuple[str, str], ...] = ()
    digest: str = ""  # of those posts
    seed_hash: str = ""
    dice: tuple[Redrawn, ...] = ()

    @property
    def is_seed_sealed(self) -> bool:
        return self.seed_hash == self.roll.seal

    @property
    def is_digest_right(self) -> bool:
        return (self.roll.ticket or "").endswith(f"/{self.digest}")

    @property
    def holds(self) -> bool:
        return self.is_seed_sealed and self.is_digest_right and all(die.face == die.logged for die in self.dice)


class Proofs:
    """Those of one fight. It reads the chain once."""

    def __init__(self, db: Database, fight: str) -> None:
        self._seals: dict[int, _Seal] = defaultdict(_Seal)
        self._rolls: dict[int, tuple[int, int]] = {}  # each one's seal, and how many posts that had digested
        published: dict[int, list[_Seal]] = defaultdict(list)
        opened: list[tuple[int, _Seal]] = []
        query = """SELECT position, entries.kind, at, record, coalesce(json_extract(words, '$.url'), url, '')
            FROM entries LEFT JOIN posts ON posts.id = entries.post WHERE entries.fight = ?
            AND kind IN ('published', 'posted', 'digested', 'die_cast', 'seal_opened') ORDER BY position"""
        for position, kind, at, stored, url in db.execute(query, [fight]):
            record = json.loads(stored)
            seal = self._seals[record.get("seal") or 0]
            if kind == "published":
                published[record["post"]].append(seal)
            elif kind == "digested":
                seal.posts.append((url, record["fingerprint"]))
            elif kind == "die_cast":
                self._rolls[record["number"]] = record["seal"] or 0, len(seal.posts)
            elif kind == "seal_opened":
                opened.append((position, seal))
            else:
                for one in published.pop(record["post"], ()):
                    one.published = Sighting(at, url)
                for _, one in (pair for pair in opened if pair[0] <= record["through"]):
                    one.revealed = Sighting(at, url)
                opened = [pair for pair in opened if pair[1].revealed is None]

    def of(self, roll: LogRow) -> Proof:
        number, count = self._rolls.get(roll.number, (0, 0))
        if not (roll.seal and roll.ticket):
            return Proof(roll)
        seal = self._seals[number]
        if roll.seed is None:
            return Proof(roll, seal.published)
        posts = tuple(seal.posts[:count])
        digest = formula.digest(fingerprint for _, fingerprint in posts)
        dice = _redrawn(roll, roll.ticket, roll.seed)
        return Proof(roll, seal.published, seal.revealed, posts, digest, hashed(roll.seed), dice)


def _redrawn(roll: LogRow, written: str, seed: str) -> tuple[Redrawn, ...]:
    ticket, dice = formula.Ticket.read(written), []
    for sides, logged in zip(roll.sides, roll.faces, strict=True):
        dice.append(Redrawn(str(ticket), ticket.signature(seed).hex(), sides, ticket.next_face(seed, sides), logged))
    return tuple(dice)
