"""Checks one fight's chain, link by link, and works out the rolls that it vouches for."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from forumbot.audit import formula
from forumbot.audit.bot_posts import HEAD_DIGITS
from forumbot.audit.roll_log import LogRow, View, proof_state
from forumbot.ledger.chain import ERASABLE_PARTS, PARTS, PUBLIC_PARTS, Fields, Head, Link, compact, hashed, outline
from forumbot.ledger.journal import RollState
from rules.dice import DiceError, parse, read_faces

# A system may call for what nobody may type, and a formula written in full may be longer than it was typed.
_LIMITS = ("dice_too_many", "dice_modifier", "dice_unreadable", "dice_too_long", "dice_too_nested")
_SIGHTINGS = ("posted", "published", "digested")
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
_END_OF_TIME = 2**34
_HEAD_BYTES = HEAD_DIGITS // 2


class Broken(Exception):
    """Names the first thing that is wrong."""


@dataclass(slots=True)
class _Seal:
    hash: str
    seed: str | None = None
    is_open: bool = False
    seen_after: int | None = None
    fingerprints: list[str] = field(default_factory=list)
    rolls: list[int] = field(default_factory=list)  # until it is opened


@dataclass(slots=True)
class _Roll:
    at: float
    seal: int | None
    state: RollState
    is_secret: bool
    shown: bytes  # its fields as JSON, which takes a third of the memory; empty if they are withheld
    secrets: bytes
    shown_at: int | None
    answer: tuple[int | None, str] = (None, "")

    def fields(self, view: View) -> Fields:
        shown = json.loads(self.shown) if self.shown else {}
        return shown | json.loads(self.secrets) if self.secrets and view == "moderator" else shown


@dataclass(slots=True)
class Trace:
    """What it takes to compare a chain with its thread."""

    fight: str
    hashes: bytearray = field(default_factory=bytearray)
    sightings: list[str] = field(default_factory=list)  # the records that tell of a post
    seals: dict[int, str] = field(default_factory=dict)
    erasures: int = 0

    def hash_at(self, position: int) -> str:
        return self.hashes[(position - 1) * _HEAD_BYTES : position * _HEAD_BYTES].hex()


class ChainCheck:
    """`view` says which parts the links must have."""

    def __init__(self, fight: str, view: View, *, is_traced: bool = False) -> None:
        self.trace, self._is_traced = Trace(fight), is_traced
        self._fight, self._view = fight, view
        self._length, self._hash = 0, fight
        self._seals: dict[int, _Seal] = {}
        self._rolls: list[_Roll] = []
        self._unanswered: list[_Roll] = []
        self._flags: dict[int, set[str]] = defaultdict(set)
        self._changed: dict[tuple[int, str], str] = {}  # words that only a later erasure can account for
        self._erased: dict[tuple[int, str], str] = {}
        self._was_rewound = False

    def take(self, link: Link) -> None:
        position = self._length + 1
        if link.position != position:
            raise self._broken(f"entry {position}", f"it is missing or out of place; entry {link.position} is here")
        if link.hash != hashed(self._hash + link.record):
            raise self._broken(f"entry {position}", "its hash does not follow from its record and the entry before")
        self._length, self._hash = position, link.hash
        try:
            record = json.loads(link.record)
            self._follow(link, record, self._parts(link, record))
        except _MALFORMED as error:
            raise self._broken(f"entry {position}", "it is not as forumbot writes them") from error
        if self._is_traced:
            self.trace.hashes += bytes.fromhex(link.hash[:HEAD_DIGITS])
            self.trace.sightings += [link.record] if record["kind"] in _SIGHTINGS else []

    def finish(self, head: Head) -> None:
        for (position, part), found in self._changed.items():
            if self._erased.get((position, part)) != found:
                raise self._broken(f"entry {position}", f"its {part} were changed, and no erasure accounts for it")
        if self._length < head.length:
            raise self._broken(f"entry {self._length + 1}", f"it is missing; the chain should have {head.length}")
        if (self._length, self._hash) != (head.length, head.hash):
            raise self._broken(f"entry {self._length}", "the chain does not end on its head")
        for number, roll in enumerate(self._rolls, 1):
            if not roll.shown and not roll.is_secret and roll.state != "hidden":
                raise self._broken(f"roll {number}", "it was shown in the thread, yet its figures are missing")

    @property
    def roll_count(self) -> int:
        return len(self._rolls)

    def seal_hash(self, number: int) -> str | None:
        return self._seals[number].hash if number in self._seals else None

    def rows(self, view: View) -> Iterator[LogRow]:
        """The log as it must read."""
        for number, roll in enumerate(self._rolls, 1):
            if view == "public" and (roll.is_secret or roll.state == "hidden"):
                continue
            try:
                yield self._row(number, roll, view)
            except _MALFORMED as error:
                raise self._broken(f"roll {number}", "it is not as forumbot writes them") from error

    def _row(self, number: int, roll: _Roll, view: View) -> LogRow:
        fields, seal = roll.fields(view), self._seals.get(roll.seal or 0)
        flags = {flag for post in fields.pop("posts") for flag in self._flags.get(post, ())}
        seed = seal.seed if seal else None
        proof = proof_state(fields["source"], is_sealed=fields.pop("is_sealed"), is_open=seed is not None)
        fields |= {"fight": self._fight, "number": number, "at": roll.at, "state": roll.state}
        fields |= {"is_secret": roll.is_secret, "answer": roll.answer[0], "answer_url": roll.answer[1]}
        fields |= {"flags": sorted(flags) if view == "moderator" else []}
        return LogRow(**fields, proof=proof, seal=seal.hash if seal else None, seed=seed)

    def _parts(self, link: Link, record: Fields) -> dict[str, Fields]:
        where = f"entry {link.position}" + (f" (roll {record['number']})" if record["kind"] == "die_cast" else "")
        parts: dict[str, Fields] = {}
        for name in PARTS if self._view == "moderator" else PUBLIC_PARTS:
            text, expected = link.parts.get(name), record["parts"].get(name)
            if text is None:
                if expected and not (self._view == "public" and record.get("is_hidden")):
                    raise self._broken(where, f"its {name} are missing")
                continue
            if (found := hashed(text)) != expected:
                is_reworded = name == "words" or (
                    name == "secret_words" and outline(text) == parts.get("secret_figures", {}).get("outline")
                )
                if not (expected and is_reworded):
                    raise self._broken(where, f"its {name} were changed")
                self._changed[link.position, name] = found
            # Events are long, and their hash says all that is needed of them.
            if name != "secret_words" or record["kind"] in ("die_cast", "digested"):
                parts[name] = json.loads(text)
        return parts

    def _follow(self, link: Link, record: Fields, parts: dict[str, Fields]) -> None:
        secret = parts.get("secret_figures", {})
        if secret.get("flag"):
            self._flags[secret["post"]].add(secret["flag"])
        match record["kind"]:
            case "die_cast":
                self._cast(record, parts)
            case "settled" | "voided":
                self._show(record)
            case "rewound":
                self._was_rewound = True
            case "posted":
                self._answer(record, parts["words"]["url"])
            case "erased":
                self.trace.erasures += 1
                self._erased |= {(at, part): hash_ for at, part, hash_ in record["rewritten"] if part in ERASABLE_PARTS}
            case "sealed" | "published" | "digested" | "seal_opened":
                self._follow_seal(link, record, parts)

    def _follow_seal(self, link: Link, record: Fields, parts: dict[str, Fields]) -> None:
        number, kind = record["seal"], record["kind"]
        if kind == "sealed" and number not in self._seals:
            self._seals[number] = _Seal(record["hash"])
            if self._is_traced:
                self.trace.seals[number] = record["hash"]
            return
        seal = self._seals[number]
        if seal.is_open or kind == "sealed":
            raise self._broken(f"seal {number}", "it is used again")
        if kind == "published":
            seal.seen_after = max(record["after"], record["post"])
        elif kind == "digested":
            seal.fingerprints.append(record["fingerprint"])
            is_as_read = "secret_words" in parts and (link.position, "secret_words") not in self._changed
            if is_as_read and formula.fingerprint(parts["secret_words"]["text"]) != record["fingerprint"]:
                raise self._broken(f"post {record['post']}", "its fingerprint is not that of its text")
        else:
            self._open(number, seal, record.get("seed") or parts.get("secret_figures", {}).get("seed"))

    def _cast(self, record: Fields, parts: dict[str, Fields]) -> None:
        number = len(self._rolls) + 1
        if record["number"] != number:
            raise self._broken(f"roll {number}", f"it is missing; roll {record['number']} is here")
        shown = _labels(_roll_in(parts, "words")) | _roll_in(parts, "figures")
        secrets = _labels(_roll_in(parts, "secret_words")) | _roll_in(parts, "secret_figures")
        if not 0 <= record["at"] < _END_OF_TIME:
            raise self._broken(f"roll {number}", "its time is impossible")
        is_hidden = record["is_hidden"]
        roll = _Roll(
            record["at"],
            record["seal"],
            "hidden" if is_hidden else "shown",
            "figures" not in record["parts"],
            compact(shown).encode() if shown else b"",
            compact(secrets).encode() if secrets else b"",
            None if is_hidden else self._length,
        )
        self._rolls.append(roll)
        self._unanswered.append(roll)
        if roll.seal is not None:
            if self._seals[roll.seal].is_open:
                raise self._broken(f"roll {number}", "it was drawn from a seed that was already revealed")
            self._seals[roll.seal].rolls.append(number)
        for fields in [shown] * bool(shown) + [shown | secrets] * bool(secrets):
            if fault := _fault_in_sum(fields) or self._fault_in_proof(fields, roll.seal):
                raise self._broken(f"roll {number}", fault)

    def _fault_in_proof(self, fields: Fields, number: int | None) -> str | None:
        if number is None:
            return "it claims a seal and has none" if fields["is_sealed"] else None
        seal, ticket = self._seals[number], formula.Ticket.read(fields["ticket"])
        if ticket.digest != formula.digest(seal.fingerprints):
            return "its digest is not that of the players' posts"
        # A correction draws under the round in hand, whichever round it mends.
        if ticket.fight != self._fight or not (fields["round"] in (None, ticket.round) or self._was_rewound):
            return "its ticket is for another fight or round"
        is_in_time = seal.seen_after is not None and (fields["request"] is None or fields["request"] > seal.seen_after)
        return "it counts as sealed, yet its seal came after the request" if fields["is_sealed"] > is_in_time else None

    def _open(self, number: int, seal: _Seal, seed: str | None) -> None:
        rolls, seal.rolls, seal.fingerprints, seal.is_open, seal.seed = seal.rolls, [], [], True, seed
        if seed is None:
            if self._view == "moderator" or not all(self._rolls[roll - 1].is_secret for roll in rolls):
                raise self._broken(f"seal {number}", "it is opened without its seed")
            return
        if hashed(seed) != seal.hash:
            raise self._broken(f"seal {number}", "the seed that was revealed is not the one that was sealed")
        next_draws: dict[int, int] = {}
        for roll in rolls:
            if not (fields := self._rolls[roll - 1].fields("moderator")):
                raise self._broken(f"roll {roll}", "its seed is revealed, yet its figures are missing")
            ticket = formula.Ticket.read(fields["ticket"])
            if ticket.draw != next_draws.get(ticket.fighter, 1):
                raise self._broken(f"roll {roll}", "a draw of this fighter was skipped or used twice")
            faces = [ticket.next_face(seed, sides) for sides in fields["sides"]]
            if faces != fields["faces"]:
                raise self._broken(f"roll {roll}", f"it shows {fields['faces']}, and its seed gives {faces}")
            next_draws[ticket.fighter] = ticket.draw

    def _show(self, record: Fields) -> None:
        for number in record.get("rolls", ()):
            roll = self._rolls[number - 1]
            roll.state = "shown" if record["kind"] == "settled" else "void"
            roll.shown_at = roll.shown_at or self._length

    def _answer(self, record: Fields, url: str) -> None:
        answer = record["post"], url
        for roll in self._unanswered:
            if roll.shown_at is not None and roll.shown_at <= record["through"]:
                roll.answer = answer
        self._unanswered = [roll for roll in self._unanswered if roll.answer is not answer]

    def _broken(self, where: str, what: str) -> Broken:
        return Broken(f"fight {self._fight}, {where}: {what}.")


def _roll_in(parts: dict[str, Fields], name: str) -> Fields:
    return dict(parts[name]["roll"]) if name in parts else {}


def _labels(words: Fields) -> Fields:
    """Words can be rewritten by an erasure, so no figure is ever taken from them."""
    return {name: words[name] for name in ("fighter", "account", "purpose", "reason", "request_url") if name in words}


def _fault_in_sum(fields: Fields) -> str | None:
    if fields["faces"]:
        found = _read(fields["formula"], tuple(fields["faces"]))
        if found not in (None, (fields["total"], fields["sides"])):
            return f"{fields['formula']} with the faces {fields['faces']} does not come to {fields['total']}"
    return None


@lru_cache(maxsize=4096)
def _read(dice: str, faces: tuple[int, ...]) -> tuple[int | None, list[int]] | None:
    try:
        roll = read_faces(parse(dice), faces)
    except DiceError as error:
        return None if error.key in _LIMITS else (None, [])
    return roll.total, roll.sides
