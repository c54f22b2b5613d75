"""The JSON export: the rolls as people read them, and the chains that vouch for them. Both ways, it is streamed."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

import ijson

from forumbot.audit.roll_log import Filter, LogRow, RollLog, View
from forumbot.errors import UserError
from forumbot.ledger.chain import PARTS, Fields, Head, Link, compact

FORMAT = "forumbot-log/1"

_NAMES = [field.name for field in fields(LogRow)]
_LISTS = ("fights", "rolls", "entries")
_MAX_DEPTH = 20


def as_json(row: LogRow) -> Fields:
    return {("time" if name == "at" else name): getattr(row, name) for name in _NAMES} | {"time": _time(row.at)}


def exported_heads(log: RollLog, wanted: Filter) -> list[Head]:
    """A chain can be checked only whole, so a filter picks fights, and never entries."""
    heads = log.heads(wanted)
    return [head for head in heads if log.count(replace(wanted, fight=head.fight))] if _narrows(wanted) else heads


def lines(log: RollLog, wanted: Filter, heads: list[Head], advance: Callable[[], None]) -> Iterator[str]:
    """`advance` is called for each roll and each entry."""
    shown = {name: value for name, value in asdict(wanted).items() if value is not None}
    shown |= {name: _time(shown[name]) for name in ("since", "until") if name in shown}
    header = {"format": FORMAT, "view": log.view, "filter": shown, "lists_every_roll": not _narrows(wanted)}
    yield compact(header)[:-1]
    yield from _listed("fights", ({"fight": one.fight, "length": one.length, "head": one.hash} for one in heads), None)
    yield from _listed("rolls", map(as_json, log.each(wanted)), advance)
    yield from _listed("entries", (_entry(link) for head in heads for link in log.links(head.fight)), advance)
    yield "}\n"


def _narrows(wanted: Filter) -> bool:
    return wanted != Filter(wanted.fight)


def _listed(name: str, items: Iterable[Fields], advance: Callable[[], None] | None) -> Iterator[str]:
    yield f',\n"{name}":['
    for count, item in enumerate(items):
        yield (",\n" if count else "\n") + compact(item)
        if advance:
            advance()
    yield "\n]"


def _entry(link: Link) -> Fields:
    return {"fight": link.fight, "position": link.position, "hash": link.hash, "record": link.record, **link.parts}


def _time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Export:
    """A file that anyone may have edited. Its lists are read side by side, whatever their order in it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        header = self._outline()
        if header.get("format") != FORMAT:
            if str(header.get("format")).startswith(FORMAT.rstrip("0123456789")):
                raise UserError(f"{path}: this export was written by a newer forumbot. Upgrade forumbot.")
            raise self._malformed(f'its "format" should be "{FORMAT}"')
        if missing := [name for name in _LISTS if header.get(name) is not list]:
            raise self._malformed(f'it has no list of "{missing[0]}"')
        if header.get("view") not in ("public", "moderator"):
            raise self._malformed('its "view" should be "public" or "moderator"')
        self.view: View = header["view"]
        self.lists_every_roll = header.get("lists_every_roll") is not False

    def heads(self) -> list[Head]:
        shape = {"fight": str, "length": int, "head": str}
        return [Head(item["fight"], item["length"], item["head"]) for item in self._items("fights", shape)]

    def rolls(self) -> Iterator[Fields]:
        return self._items("rolls", {})

    def links(self) -> Iterator[Link]:
        for item in self._items("entries", {"fight": str, "position": int, "record": str, "hash": str}):
            parts = {name: str(item[name]) for name in PARTS if item.get(name) is not None}
            yield Link(item["fight"], item["position"], item["record"], item["hash"], parts)

    def _items(self, name: str, shape: dict[str, type]) -> Iterator[Fields]:
        with self._opened() as file:
            for count, item in enumerate(ijson.items(file, f"{name}.item", use_float=True), 1):
                if not isinstance(item, dict):
                    raise self._malformed(f'item {count} of "{name}" is not an object')
                for key, kind in shape.items():
                    if type(item.get(key)) is not kind:
                        raise self._malformed(f'item {count} of "{name}" has no proper "{key}"')
                yield item

    def _outline(self) -> dict[str, Any]:
        """The top level's plain values; `list` or `dict` stands for the others."""
        found: dict[str, Any] = {}
        depth, key = 0, ""
        with self._opened() as file:
            for event, value in ijson.basic_parse(file, use_float=True):
                if depth == 1 and event == "map_key":
                    # Other readers would keep the last of the two, so people would not see what was checked.
                    if (key := value) in found:
                        raise self._malformed(f"it has {key!r} twice")
                elif depth == 1 and event != "end_map":
                    found[key] = {"start_array": list, "start_map": dict}.get(event, value)
                if event in ("start_map", "start_array"):
                    depth += 1
                    if depth > _MAX_DEPTH:
                        raise self._malformed("it is nested too deep")
                elif event in ("end_map", "end_array"):
                    depth -= 1
        return found

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            with self._path.open("rb") as file:
                start = file.read(16)
                if start.startswith(b"SQLite format"):
                    raise UserError(f"{self._path}: this is a ledger, not an export. Give it with --database.")
                if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                    raise self._malformed("it was saved as UTF-16, and should be UTF-8")
                file.seek(len(codecs.BOM_UTF8) if start.startswith(codecs.BOM_UTF8) else 0)
                yield file
        except OSError as error:
            raise UserError(f"{self._path}: cannot be read ({error.strerror}). Check the path.") from error
        except (ijson.JSONError, UnicodeError) as error:
            raise self._malformed("it is not JSON, or it is cut short") from error

    def _malformed(self, why: str) -> UserError:
        return UserError(
            f"{self._path}: this is not a forumbot export: {why}. Write one with `forumbot log --format json`."
        )
