"""Erases a member's name and texts from every table of the ledger, and from the file itself."""

import json
import re
import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from adapters.forum import Account
from adapters.tree import own_text
from forumbot.audit.formula import letters
from forumbot.audit.redaction import Member, Redaction
from forumbot.errors import UserError
from forumbot.languages import LANGUAGES, Language, load
from forumbot.ledger import Ledger
from forumbot.ledger.chain import ERASABLE_PARTS, compact, salted
from forumbot.ledger.fights import FIGHT
from forumbot.ledger.outbox import MESSAGE
from forumbot.ledger.posts import MEMO, TREE
from forumbot.ledger.sheets import SHEET
from forumbot.messages.message import Message
from forumbot.model.fight import Fight
from forumbot.model.memo import Memo
from rules.text import fold

_APART = ("entries", "chains", "seals", "sightings")  # the first has its own treatment; the rest hold only hashes
_JSON_COLUMNS = ("memo", "sheet", "fighters", "secrets", "faces", "sides", "posts")
_BATCH = 500


@dataclass(slots=True)
class Erasure:
    alias: str
    posts: int = 0
    fights: list[str] = field(default_factory=list)
    running: list[str] = field(default_factory=list)  # those where the member still has a character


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
    return Member(ids[0] if ids else None, list(dict.fromkeys(filter(None, names))))


def forget(ledger: Ledger, member: Member, language: Language, now: float) -> Erasure:
    """One transaction. Call `purge` after it."""
    aliases = _aliases(member, language)
    erasure = Erasure(next(iter(aliases.values()), member.names[0]))
    with ledger.transaction():
        _learn(ledger, member, erasure)
        others = {one.name for one in _accounts(ledger) if one.id not in (None, member.id)} - set(member.names)
        redaction = Redaction(member, aliases, others)
        for (fight,) in ledger.db.execute("SELECT fight FROM chains").fetchall():
            if rewritten := dict(_rewritten(ledger, fight, redaction)):
                ledger.journal.chains.erase(fight, rewritten, now)
                erasure.fights.append(fight)
        query = f"UPDATE posts SET body = NULL, first_body = NULL, fight = '', memo = ?3 WHERE {_THEIRS}"
        erasure.posts = ledger.db.execute(query, [*_theirs(member), MEMO.to_json(Memo())]).rowcount
        for table in ledger.db.table_names():
            if table not in _APART and not table.startswith(("_", "sqlite_")):
                _redact_table(ledger, table, redaction)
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
    for saved in [SHEET.from_json(row[0]) for row in ledger.db.execute("SELECT sheet FROM sheets")]:
        if saved.is_player and (by_id := re.fullmatch(r"#([0-9]+) (.+)", saved.sheet.account or "")):
            yield Account(by_id[2], int(by_id[1]))
        elif saved.is_player:
            yield Account(saved.sheet.account or saved.name)


def _fights(ledger: Ledger) -> Iterator[Fight]:
    return (FIGHT.unpack(row[0]) for row in ledger.db.execute("SELECT snapshot FROM fights"))


def _aliases(member: Member, language: Language) -> dict[str, str]:
    """Each name gets its own, since two of them may stand for two characters of one fight."""
    words = {one: load(one, "audit")["erasure"]["alias"] for one in LANGUAGES}
    stem = f"{words[language]}{member.id or f'0{secrets.randbelow(10**6)}'}"
    earlier = [name for name in member.names if re.fullmatch(rf"(?:{'|'.join(words.values())})\d+(?:x\d+)?", name)]
    names = [name for name in member.names if name not in earlier]
    return {name: f"{stem}x{rank}" if rank > 1 else stem for rank, name in enumerate(names, len(earlier) + 1)}


def _learn(ledger: Ledger, member: Member, erasure: Erasure) -> None:
    topics = set()
    for topic, *bodies in ledger.db.execute(
        f"SELECT topic, body, first_body FROM posts WHERE {_THEIRS}", _theirs(member)
    ):
        topics.add(topic)
        member.texts |= {letters(own_text(TREE.unpack(body))) for body in bodies if body}
    for fight in _fights(ledger):
        seats = {name: seat.account for name, seat in fight.seats.items() if seat.account}
        own = [name for name, account in seats.items() if member.holds({"name": account.name, "id": account.id})]
        member.characters.update(own)
        erasure.running += [fight.key] if own and fight.is_running else []
        if fight.topic in topics:
            member.learn(json.loads(FIGHT.to_json(fight)))
            for (words,) in ledger.db.execute("SELECT secret_words FROM entries WHERE fight = ?", [fight.key]):
                member.learn(json.loads(words or "null"))


def _rewritten(ledger: Ledger, fight: str, redaction: Redaction) -> Iterator[tuple[tuple[int, str], str]]:
    """With a new salt, so that the old hash can no longer confirm a guess at the name."""
    for link in ledger.journal.chains.links(fight):
        for part in ERASABLE_PARTS:
            if part in link.parts and (fields := redaction.of_json(link.parts[part])):
                yield (link.position, part), salted(fields)


def _redact_table(ledger: Ledger, table: str, redaction: Redaction) -> None:
    columns = [column.name for column in ledger.db.table(table).columns if column.type in ("TEXT", "BLOB")]
    query, last = f"SELECT rowid, {', '.join(columns)} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_BATCH}", -1
    while columns and (rows := ledger.db.execute(query, [last]).fetchall()):
        for last, *values in rows:
            row = dict(zip(columns, values, strict=True))
            changes = {name: new for name, old in row.items() if (new := _redacted(old, name, redaction)) != old}
            if changes:
                changes |= _consequences(table, row, changes)
                assignments = ", ".join(f"{name} = ?" for name in changes)
                ledger.db.execute(f"UPDATE {table} SET {assignments} WHERE rowid = ?", [*changes.values(), last])


def _redacted(value: str | bytes | None, column: str, redaction: Redaction) -> str | bytes | None:
    if isinstance(value, bytes):
        changed = redaction.of_json(zlib.decompress(value).decode())
        return value if changed is None else zlib.compress(compact(changed).encode())
    if value and column in _JSON_COLUMNS:
        changed = redaction.of_json(value)
        return value if changed is None else compact(changed)
    return value and redaction.of_text(value, column)


def _consequences(table: str, row: dict[str, object], changes: dict[str, str | bytes | None]) -> dict[str, str | bytes]:
    """The forum still shows the name, so what was redacted can no longer be compared with it."""
    if table == "posts" and changes.keys() - {"url"}:
        return {"fight": ""}  # or the next reading would pass for an edit, and bring the name back
    if table == "outbox" and row["state"] == "seen":
        return {"message": MESSAGE.pack(Message())}
    return {}
