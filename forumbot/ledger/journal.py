"""What happened in each fight, in order. Events go on the fight's chain, and rolls also in a table for searching."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sqlite_utils import Database

from forumbot.ledger.chain import Chains, Fields, compact
from forumbot.ledger.codec import Codec
from forumbot.model.events import DieCast, Event, Flagged, Settled, Voided
from forumbot.secrecy import public

EVENT: Codec[Event] = Codec(Event)
RollState = Literal["hidden", "shown", "void"]  # `hidden`: its exchange still lacks a die


@dataclass(frozen=True, slots=True)
class Entry:
    fight: str
    position: int
    at: float
    post: int | None
    event: Event
    url: str = ""  # of the post


@dataclass(frozen=True, slots=True)
class LoggedRoll:
    cast: DieCast
    state: RollState


@dataclass(frozen=True, slots=True)
class Proof:
    """What a roll was drawn from."""

    seal: int
    ticket: str
    is_sealed: bool  # the seal was in the thread before the request


ENTRY_COLUMNS = "fight, position, at, post, json_extract(secret_words, '$.event'), json_extract(secret_words, '$.url')"


def entry_from(row: tuple[str, int, float, int | None, str, str]) -> Entry:
    fight, position, at, post, event, url = row
    return Entry(fight, position, at, post, EVENT.from_json(event), url)


class Journal:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.chains = Chains(db)

    def append(self, fight: str, event: Event, now: float, post: int | None, proof: Proof | None = None) -> None:
        words = {"event": json.loads(EVENT.to_json(event)), "url": self._url(post)}
        if isinstance(event, DieCast):
            self._append_roll(fight, event, now, post, proof, words)
            return
        named = event.rolls if isinstance(event, Settled | Voided) else ()
        position = self.chains.append(
            fight,
            event.kind,
            now,
            {"rolls": named} if named else {},
            {"secret_words": words},
            post=post,
            flag=event.flag if isinstance(event, Flagged) else None,
            is_withheld=not named and public(event) is None,
        )
        for number in named:
            self._db.execute(
                "UPDATE rolls SET state = ?, shown_at = coalesce(shown_at, ?) WHERE fight = ? AND number = ?",
                ["shown" if isinstance(event, Settled) else "void", position, fight, number],
            )

    def answer(self, fight: str, through: int, post: int, url: str) -> None:
        """This post of the bot tells of the chain up to that position."""
        self._db.execute(
            """UPDATE rolls INDEXED BY rolls_unanswered SET answer = ?, answer_url = ?
            WHERE fight = ? AND answer IS NULL AND shown_at <= ?""",
            [post, url, fight, through],
        )

    def entries(self, fight: str) -> Iterator[Entry]:
        query = f"""SELECT {ENTRY_COLUMNS} FROM entries
            WHERE fight = ? AND json_type(secret_words, '$.event') IS NOT NULL ORDER BY position"""
        return map(entry_from, self._db.execute(query, [fight]))

    def last_rolls(self, fight: str, count: int) -> list[LoggedRoll]:
        """Oldest first. A count of -1 gives them all."""
        rows = self._db.execute(
            """SELECT json_extract(secret_words, '$.event'), state FROM rolls JOIN entries USING (fight, position)
            WHERE fight = ? ORDER BY number DESC LIMIT ?""",
            [fight, count],
        ).fetchall()
        events = [(EVENT.from_json(event), state) for event, state in reversed(rows)]
        return [LoggedRoll(event, state) for event, state in events if isinstance(event, DieCast)]

    def last_rolls_as_counted(self, fight: str, count: int) -> list[LoggedRoll]:
        """The log keeps each roll as it was made; a correction can since have given it another bonus."""
        logged = self.last_rolls(fight, count)
        query = f"""SELECT {ENTRY_COLUMNS} FROM entries WHERE fight = ?1 AND kind = 'settled'
            AND position > (SELECT position FROM rolls WHERE fight = ?1 AND number = ?2) ORDER BY position"""
        entries = map(entry_from, self._db.execute(query, [fight, logged[0].cast.number if logged else 0]))
        steps = [entry.event for entry in entries if isinstance(entry.event, Settled)]
        counted = {number: step.recounted.get(number) for step in steps for number in step.rolls}
        return [
            replace(one, cast=replace(one.cast, roll=counted.get(one.cast.number) or one.cast.roll)) for one in logged
        ]

    def _append_roll(
        self, fight: str, cast: DieCast, now: float, post: int | None, proof: Proof | None, event: Fields
    ) -> None:
        shown, url = public(cast), self._url(cast.request)
        figures, words = (_figures(shown, proof), _words(shown, url)) if shown else ({}, {})
        secret_figures, secret_words = _beyond(figures, _figures(cast, proof)), _beyond(words, _words(cast, url))
        parts = {"secret_figures": {"roll": secret_figures}, "secret_words": event | {"roll": secret_words}}
        if shown:
            parts |= {"figures": {"roll": figures}, "words": {"roll": words}}
        is_hidden, seal = cast.round is not None, proof.seal if proof else None
        facts = {"number": cast.number, "seal": seal, "is_hidden": is_hidden}
        position = self.chains.append(fight, cast.kind, now, facts, parts, post=post)
        secrets = secret_figures | secret_words
        row = figures | words | {"secrets": secrets} if shown else secrets | {"secrets": {}}
        row |= {"fight": fight, "number": cast.number, "position": position, "at": now, "seal": seal}
        row |= {"is_secret": not shown, "state": "hidden" if is_hidden else "shown"}
        row |= {"shown_at": None if is_hidden else position}
        self._db.execute(
            f"INSERT INTO rolls ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})",
            [compact(value) if isinstance(value, list | dict) else value for value in row.values()],
        )

    def _url(self, post: int | None) -> str:
        row = self._db.execute("SELECT url FROM posts WHERE id = ?", [post]).fetchone()
        return str(row[0]) if row else ""


def _figures(cast: DieCast, proof: Proof | None) -> Fields:
    return {
        "round": cast.round,
        "account_id": cast.account.id if cast.account else None,
        "formula": str(cast.roll.dice),
        "faces": list(cast.roll.faces),
        "sides": cast.roll.sides,
        "total": cast.roll.total,
        "source": cast.source,
        "request": cast.request,
        "posts": list(cast.posts),
        "ticket": proof.ticket if proof else None,
        "is_sealed": proof is not None and proof.is_sealed,
    }


def _words(cast: DieCast, url: str) -> Fields:
    account = cast.account.name if cast.account else None
    return {
        "fighter": cast.fighter,
        "account": account,
        "purpose": cast.purpose,
        "reason": " → ".join(filter(None, (cast.reason, ", ".join(cast.roll.names)))),  # words, so not in the formula
        "request_url": url,
    }


def _beyond(shown: Fields, whole: Fields) -> Fields:
    return {name: value for name, value in whole.items() if name not in shown or shown[name] != value}
