"""Erases a member's name and texts from every table of the ledger, and from the file itself."""

import json
import re
import secrets
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from rapidfuzz import fuzz, process

from adapters.forum import Account
from adapters.tree import own_text
from forumbot.audit import belongings
from forumbot.audit.belongings import Member
from forumbot.audit.formula import letters
from forumbot.audit.redaction import Names, Redaction, game_terms
from forumbot.errors import UserError
from forumbot.languages import LANGUAGES, Language, load
from forumbot.ledger import Ledger
from forumbot.ledger.chain import ERASABLE_PARTS, compact, salted, topic_of
from forumbot.ledger.fights import FIGHT
from forumbot.ledger.outbox import MESSAGE
from forumbot.ledger.posts import MEMO, TREE
from forumbot.ledger.sheets import SHEET
from forumbot.messages.message import Message
from forumbot.model.fight import Fight
from forumbot.model.memo import Memo
from forumbot.systems import BUILT_IN
from rules.text import fold

_APART = ("entries", "chains", "seals", "sightings")  # the first has its own treatment; the rest hold only hashes
_JSON_COLUMNS = ("memo", "sheet", "fighters", "secrets", "faces", "sides", "posts")

Row = dict[str, Any]


@dataclass(slots=True)
class Erasure:
    alias: str
    posts: int = 0
    fights: list[str] = field(default_factory=list)
    running: list[str] = field(default_factory=list)  # those where the member still has a character
    remains: dict[str, None] = field(default_factory=dict)  # where the name stands and is not theirs, each place once


def find(ledger: Ledger, typed: str) -> Member:
    """`typed` is a name, an id, or `#id`."""
    accounts = list(dict.fromkeys(_accounts(ledger)))
    found = [one for one in accounts if one.id is not None and typed == f"#{one.id}"]
    found = found or [one for one in accounts if typed == one.name or (one.id is not None and typed == str(one.id))]
    found = found or [one for one in accounts if fold(one.name) == fold(typed)]
    if not found:
        names = [one.name for one in accounts]
        nearest = process.extractOne(typed, names, scorer=fuzz.ratio, processor=fold, score_cutoff=70)
        advice = f"Did you mean {nearest[0]!r}?" if nearest else "Give a member's name or id."
        raise UserError(f"The ledger knows no account {typed!r}, so nothing was erased. {advice}")
    ids = sorted({one.id for one in found if one.id is not None})
    if len(ids) > 1:
        listed = ", ".join(f"'#{id_}'" for id_ in ids)
        raise UserError(f"{typed} could be several accounts. Give one of {listed}; nothing was erased.")
    names = [one.name for one in accounts if one in found or one.id in ids]
    others = frozenset(one.name for one in accounts if one.id is not None and one.id not in ids) - set(names)
    return Member(ids[0] if ids else None, list(dict.fromkeys(filter(None, names))), others)


def forget(ledger: Ledger, member: Member, language: Language, now: float) -> Erasure:
    """One transaction. Call `purge` after it."""
    aliases = _aliases(member, language)
    erasure = Erasure(next(iter(aliases.values()), member.names[0]))
    with ledger.transaction():
        for fight in _fights(ledger):
            is_in = fight.is_running and any(member.is_(seat.account) for seat in fight.seats.values())
            erasure.running += [fight.key] if is_in else []
        eraser = _Eraser(ledger, member, aliases, erasure)
        for (key,) in ledger.db.execute("SELECT fight FROM chains").fetchall():
            eraser.erase_chain(key, now)
        query = f"UPDATE posts SET body = NULL, first_body = NULL, fight = '', memo = ?3 WHERE {_THEIRS}"
        erasure.posts = ledger.db.execute(query, [*_theirs(member), MEMO.to_json(Memo())]).rowcount
        for table in ledger.db.table_names():
            if table not in _APART and not table.startswith(("_", "sqlite_")):
                eraser.erase_table(table)
    return erasure


def purge(ledger: Ledger) -> bool:
    """Rewrites the file and empties its write-ahead log, which both keep old pages. False if it is in use."""
    try:
        ledger.db.execute("VACUUM")
        is_busy = ledger.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    except sqlite3.OperationalError:
        return False
    return not is_busy


_THEIRS = "(author_id = ?1 OR (author_id IS NULL AND author IN (SELECT value FROM json_each(?2))))"


def _theirs(member: Member) -> tuple[int | None, str]:
    return member.id, json.dumps(member.names)


def _accounts(ledger: Ledger) -> Iterator[Account]:
    """A GM may have named one that never posted."""
    yield from (Account(*row) for row in ledger.db.execute("SELECT DISTINCT author, author_id FROM posts"))
    for fight in _fights(ledger):
        yield from (one for seat in fight.seats.values() for one in (seat.account, seat.stand_in) if one)
        yield from (one.account for challenge in fight.challenges for one in challenge.contenders if one.account)
    yield from filter(None, map(belongings.owner, belongings.saved_sheets(ledger)))


def _fights(ledger: Ledger) -> Iterator[Fight]:
    return (FIGHT.unpack(row[0]) for row in ledger.db.execute("SELECT snapshot FROM fights"))


def _aliases(member: Member, language: Language) -> dict[str, str]:
    """Each name gets its own, since two of them may stand for two characters of one fight."""
    words = {one: load(one, "audit")["erasure"]["alias"] for one in LANGUAGES}
    stem = f"{words[language]}{member.id or f'0{secrets.randbelow(10**6)}'}"
    earlier = [name for name in member.names if re.fullmatch(rf"(?:{'|'.join(words.values())})\d+(?:x\d+)?", name)]
    names = [name for name in member.names if name not in earlier]
    return {name: f"{stem}x{rank}" if rank > 1 else stem for rank, name in enumerate(names, len(earlier) + 1)}


class _Eraser:
    """It learns what is the member's before anything changes."""

    def __init__(self, ledger: Ledger, member: Member, aliases: dict[str, str], erasure: Erasure) -> None:
        self._ledger, self._member, self._aliases, self._erasure = ledger, member, aliases, erasure
        self._names = Names(aliases, member.others)
        rows = ledger.db.execute(f"SELECT body, first_body FROM posts WHERE {_THEIRS}", _theirs(member))
        self._posts = " ".join(letters(own_text(TREE.unpack(body))) for row in rows for body in row if body)
        saved = belongings.share_of_sheets(member, belongings.saved_sheets(ledger))
        shares, self._terms = {}, set[str]()
        for fight in _fights(ledger):
            shares[fight.key] = belongings.share_of_fight(ledger, member, fight, saved)
            self._terms |= game_terms(BUILT_IN.of(fight.settings))
        self._in_fight: Callable[[str], Redaction] = lru_cache(lambda key: self._redaction(shares.get(key, saved)))

    def erase_chain(self, fight: str, now: float) -> None:
        """With new salts, so that an old hash can no longer confirm a guess at the name."""
        rewritten = {}
        for link in self._ledger.journal.chains.links(fight):
            for part in link.parts.keys() & ERASABLE_PARTS:
                old = json.loads(link.parts[part])
                if (new := self._in_fight(fight).of(old)) != old:
                    rewritten[link.position, part] = salted(new)
                self._note_remains("entries", {"fight": fight, part: new})
        if rewritten:
            self._ledger.journal.chains.erase(fight, rewritten, now)
            self._erasure.fights.append(fight)

    def erase_table(self, table: str) -> None:
        db = self._ledger.db
        keys = db.table(table).pks
        one_row = " AND ".join(f"{key} = ?" for key in keys)
        for place in db.execute(f"SELECT {', '.join(keys)} FROM {table}").fetchall():
            (stored,) = db.query(f"SELECT * FROM {table} WHERE {one_row}", place)
            old = {name: _decoded(name, value) for name, value in stored.items()}
            new = self._redacted(table, old)
            self._note_remains(table, new)
            if changes := {name: _encoded(new[name], stored[name]) for name in old if new[name] != old[name]}:
                assignments = ", ".join(f"{name} = ?" for name in changes)
                db.execute(f"UPDATE {table} SET {assignments} WHERE {one_row}", [*changes.values(), *place])

    def _redaction(self, share: belongings.Share) -> Redaction:
        return Redaction(self._member, self._aliases, share, self._posts, self._terms)

    def _redacted(self, table: str, row: Row) -> Row:
        """The forum still shows the name, so a text that was redacted can no longer be compared with it."""
        redaction = self._in_fight(_fight_of(row))
        if table == "sheets":
            sheet = SHEET.from_json(compact(row["sheet"]))
            redaction = self._redaction(belongings.share_of_sheets(self._member, [sheet]))
        if table == "outbox":
            message = redaction.of_reply(row["message"])
            is_spent = row["state"] == "seen" and message != row["message"]
            return row | {"message": json.loads(MESSAGE.to_json(Message())) if is_spent else message}
        new = dict(zip(row, redaction.of(row).values(), strict=True))
        if table == "posts" and not self._member.is_(Account(row["author"], row["author_id"])):
            # Or its next reading would pass for an edit, and bring the quoted words back.
            return new | {"author": row["author"], "fight": row["fight"] if new["body"] == row["body"] else ""}
        return new

    def _note_remains(self, table: str, row: Row) -> None:
        for name in self._names.fields_in(row):
            self._erasure.remains[_place(table, row, name)] = None


def _fight_of(row: Row) -> str:
    return str(row.get("fight") or row.get("key") or "")


def _place(table: str, row: Row, column: str) -> str:
    fight = _fight_of(row)
    if table == "topics" or column == "url":
        topic = row["id"] if table == "topics" else row.get("topic") or (topic_of(fight) if fight else "?")
        return f"the title or the address of topic {topic}"
    if table == "posts":
        return f"post {row['id']} by {row['author']}, in topic {row['topic']}"
    if table == "sheets":
        return f"the saved sheet of {row['sheet']['name']}"
    return f"fight {fight}, in someone else's words or character" if fight else f"the ledger's table of {table}"


def _decoded(column: str, value: Any) -> Any:
    if isinstance(value, bytes):
        return json.loads(zlib.decompress(value))
    return json.loads(value) if value and column in _JSON_COLUMNS else value


def _encoded(value: Any, like: object) -> Any:
    if isinstance(like, bytes):
        return zlib.compress(compact(value).encode())
    return compact(value) if isinstance(value, dict | list) else value
