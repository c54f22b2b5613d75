"""Checks a ledger or an export: each chain, and that the rolls that people read are the chain's."""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from forumbot.audit.chain_check import Broken, ChainCheck, Trace
from forumbot.audit.export import Export, as_json
from forumbot.audit.roll_log import Filter, LogRow, RollLog, snapshot
from forumbot.ledger import Ledger
from forumbot.ledger.chain import Fields, Head, Link, hashed


@dataclass(slots=True)
class Tally:
    """What was found sound."""

    fights: int = 0
    entries: int = 0
    erasures: int = 0
    rolls: Counter[str] = field(default_factory=Counter)  # by `ProofState`, or `withheld`
    listed: int = 0  # rows of the log
    traces: list[Trace] = field(default_factory=list)


class Verification:
    """Its methods raise `Broken` at the first fault. `advance` is called for each entry."""

    def __init__(self, advance: Callable[[], None] = lambda: None, *, keeps_traces: bool = False) -> None:
        self.tally = Tally()
        self._advance, self._keeps_traces = advance, keeps_traces

    def check_ledger(self, ledger: Ledger) -> None:
        try:
            with snapshot(ledger):
                _check_no_chain_is_lost(ledger)
                for head in RollLog(ledger, "moderator").heads():
                    self._check_fight(ledger, head)
        except (sqlite3.DatabaseError, ValueError, TypeError, AttributeError, zlib.error) as error:
            raise Broken(f"the ledger is damaged ({error}).") from error

    def check_export(self, export: Export, heads: list[Head]) -> None:
        links, listed = export.links(), export.rolls()
        row = next(listed, None)
        if twice := [fight for fight, times in Counter(head.fight for head in heads).items() if times > 1]:
            raise Broken(f"fight {twice[0]}: it is listed twice.")
        for head in heads:
            check = ChainCheck(head.fight, export.view, is_traced=self._keeps_traces)
            self._follow(check, head, _own(links, head))
            for expected in self._counted(check, check.rows(export.view)):
                if export.lists_every_roll or (row and _place(row) == (expected.fight, expected.number)):
                    _compare(as_json(expected), row)
                    self.tally.listed += 1
                    row = next(listed, None)
        if link := next(links, None):
            raise Broken(f"fight {link.fight}, entry {link.position}: it lies past the head of any listed fight.")
        _compare(None, row)

    def _check_fight(self, ledger: Ledger, head: Head) -> None:
        check = ChainCheck(head.fight, "moderator", is_traced=self._keeps_traces)
        self._follow(check, head, ledger.journal.chains.links(head.fight))
        wanted, public = Filter(head.fight), RollLog(ledger, "public")
        self.tally.listed += _compare_all(
            self._counted(check, check.rows("moderator")), RollLog(ledger, "moderator").each(wanted)
        )
        if public.heads(wanted):
            _compare_all(check.rows("public"), public.each(wanted))
        _check_tables(ledger, head.fight, check)

    def _follow(self, check: ChainCheck, head: Head, links: Iterable[Link]) -> None:
        for link in links:
            check.take(link)
            self._advance()
        check.finish(head)
        self.tally.fights += 1
        self.tally.entries += head.length
        self.tally.erasures += check.trace.erasures
        self.tally.traces += [check.trace] if self._keeps_traces else []

    def _counted(self, check: ChainCheck, rows: Iterable[LogRow]) -> Iterator[LogRow]:
        self.tally.rolls["withheld"] += check.roll_count
        for row in rows:
            self.tally.rolls[row.proof] += 1
            self.tally.rolls["withheld"] -= 1
            yield row


def _own(links: Iterator[Link], head: Head) -> Iterator[Link]:
    for link in islice(links, max(head.length, 0)):
        if link.fight != head.fight:
            return
        yield link


def _place(row: Fields) -> tuple[object, object]:
    return row.get("fight"), row.get("number")


def _compare_all(expected: Iterable[LogRow], found: Iterable[LogRow]) -> int:
    count = 0
    for one, other in zip_longest(expected, found):
        if one != other:
            _compare(as_json(one) if one else None, as_json(other) if other else None)
            raise Broken(f"fight {one.fight}, roll {one.number}: its time is not the chain's.")
        count += 1
    return count


def _compare(expected: Fields | None, found: Fields | None) -> None:
    if expected is None:
        if found is not None:
            raise Broken(
                "fight {}, roll {}: it is in the log, and not in the chain at that place.".format(*_place(found))
            )
        return
    where = "fight {}, roll {}".format(*_place(expected))
    if found is None or _place(found) != _place(expected):
        raise Broken(f"{where}: it is missing from the log, or out of place.")
    for name, value in expected.items():
        if name not in found or found[name] != value:
            said = json.dumps(found[name], ensure_ascii=False)[:200] if name in found else "nothing"
            truth = json.dumps(value, ensure_ascii=False)
            raise Broken(f"{where}: for its {name}, the log says {said} and the chain says {truth}.")


def _check_no_chain_is_lost(ledger: Ledger) -> None:
    query = """SELECT fight FROM entries UNION SELECT fight FROM rolls UNION SELECT fight FROM seals
        UNION SELECT key FROM fights WHERE number > 0 EXCEPT SELECT fight FROM chains"""
    for (fight,) in ledger.db.execute(query):
        raise Broken(f"fight {fight}: its chain is missing.")


def _check_tables(ledger: Ledger, key: str, check: ChainCheck) -> None:
    """What lies beside the chain, and that the site or the next roll relies on."""
    query = """SELECT position FROM entries WHERE fight = ? AND (
        at - json_extract(record, '$.at') NOT BETWEEN -0.001 AND 0.001
        OR kind != coalesce(json_extract(secret_figures, '$.kind'), json_extract(record, '$.kind'))
        OR post IS NOT json_extract(secret_figures, '$.post') OR flag IS NOT json_extract(secret_figures, '$.flag'))"""
    for (position,) in ledger.db.execute(query, [key]):
        raise Broken(f"fight {key}, entry {position}: its time, kind, post or flag was changed.")
    for number, seed in ledger.db.execute("SELECT number, seed FROM seals WHERE fight = ?", [key]):
        if hashed(seed) != check.seal_hash(number):
            raise Broken(f"fight {key}, seal {number}: its seed is not the one that was sealed.")
    fight = ledger.fights.get(key)
    if fight and fight.rolls != check.roll_count:
        raise Broken(f"fight {key}: it has had {fight.rolls} rolls, and its chain holds {check.roll_count}.")
