"""Reads TOML as someone who has never seen it types it, and remembers the line of each key.

Keys may hold accents and spaces, quotes may be typographic or left out, and braces may run over several lines. The text
is rewritten into strict TOML, line for line, and the standard parser does the rest.
"""

import json
import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from typing import Any

Path = tuple[str | int, ...]

MAX_DEPTH = 8
_STRICT_TEXT = r'''"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'(?!\w)'''
_TEXT = re.compile(rf'(?P<strict>{_STRICT_TEXT})|[«“”„"](?P<loose>[^«»“”"\n]*)[»“”"]|‘(?P<single>[^\n]*?)’(?!\w)')
_BARE_KEY = re.compile(r'[^\s=.\[\]{}#"«»“”][^=.\[\]{}#"«»“”\n]*')
_BARE_VALUE = re.compile(r'[^\s#"«»“”=][^#"«»“”\n]*')
_BARE_ITEM = re.compile(r'(?:\([^()\n]*\)|[^#"«»“”\n,\]}])+')
_STRICT_VALUE = re.compile(r"true|false|[+-]?(?:0|[1-9][0-9]{0,8})(?:\.[0-9]+)?")
_SPACE = re.compile(r"[^\S\n]*(?:#.*)?")


class Unreadable(Exception):
    """`key` is in the catalogue's `[mistakes]`."""

    def __init__(self, key: str, line: int) -> None:
        super().__init__(key, line)
        self.key, self.line = key, line


@dataclass(slots=True)
class Source:
    data: dict[str, Any]
    lines: dict[Path, int] = field(default_factory=dict)

    def line_of(self, path: Path) -> int:
        return next((self.lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in self.lines), 1)


def read(text: str) -> Source:
    scanner = _Scanner(unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff"))
    try:
        return Source(tomllib.loads(scanner.rewritten()), scanner.lines)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        is_repeat = re.search("twice|overwrite|Duplicate|mutate|redefine", str(error))
        raise Unreadable("repeated" if is_repeat else "syntax", int(line[1]) if line else scanner.line) from error


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text, self._at, self.line = text, 0, 1
        self.lines: dict[Path, int] = {}

    def rewritten(self) -> str:
        strict = ""
        block: Path = ()
        while self._skip(over_lines=True):
            strict += "\n" * (self.line - 1 - strict.count("\n"))
            if self._take("```"):
                raise Unreadable("backticks", self.line)
            if self._take("["):
                header, block = self._header()
                strict += header
            else:
                strict += self._pair(block)
            if self._skip() and self._text[self._at] != "\n":
                raise Unreadable("trailing", self.line)
        return strict

    def _header(self) -> tuple[str, Path]:
        brackets = 1 + self._take("[")
        path: Path = self._key()
        written = "[" * brackets + ".".join(map(_quoted, map(str, path))) + "]" * brackets
        if not self._take("]" * brackets):
            raise Unreadable("header", self.line)
        if brackets == 2:
            path = (*path, sum(known[:-1] == path for known in self.lines))
        self._remember(path)
        return written, path

    def _pair(self, block: Path, bare: re.Pattern[str] = _BARE_VALUE) -> str:
        key = self._key()
        if not self._take("="):
            raise Unreadable("equals", self.line)
        self._remember((*block, *key))
        return f"{'.'.join(map(_quoted, key))} = {self._value((*block, *key), bare)}"

    def _key(self) -> tuple[str, ...]:
        parts: list[str] = []
        while not parts or self._take("."):
            self._skip()
            text = self._quoted_text()
            parts.append(self._bare(_BARE_KEY, "equals") if text is None else text)
        return tuple(parts)

    def _value(self, path: Path, bare: re.Pattern[str]) -> str:
        if len(path) > MAX_DEPTH:
            raise Unreadable("syntax", self.line)
        for opening, closing in ("{}", "[]"):
            if self._take(opening):
                return opening + ", ".join(self._items(path, closing)) + closing
        if (text := self._quoted_text()) is not None:
            return _quoted(text)
        typed = self._bare(bare, "value")
        return typed if _STRICT_VALUE.fullmatch(typed) else _quoted(typed)

    def _items(self, path: Path, closing: str) -> list[str]:
        items: list[str] = []
        opened = self.line
        while self._skip(over_lines=True) and not (closing == "}" and self._text[self._at] == "["):
            if self._take(closing):
                return items
            if closing == "]":
                self._remember((*path, len(items)))
                items.append(self._value((*path, len(items)), _BARE_ITEM))
            else:
                items.append(self._pair(path, _BARE_ITEM))
            self._skip(over_lines=True)
            if not self._take(",") and not self._text.startswith(closing, self._at):
                break
        raise Unreadable("unclosed_braces" if closing == "}" else "unclosed_list", opened)

    def _quoted_text(self) -> str | None:
        found = _TEXT.match(self._text, self._at)
        if not found:
            if self._text.startswith(tuple('"«“”'), self._at):
                raise Unreadable("unclosed_text", self.line)
            return None
        try:
            text = tomllib.loads(f"x = {found[0]}")["x"] if found["strict"] else found["loose"] or found["single"]
        except tomllib.TOMLDecodeError as error:
            raise Unreadable("syntax", self.line) from error
        self._advance(found.end())
        return str(text or "").strip()

    def _bare(self, pattern: re.Pattern[str], otherwise: str) -> str:
        found = pattern.match(self._text, self._at)
        if not found:
            raise Unreadable(otherwise, self.line)
        self._advance(found.end())
        return found[0].strip()

    def _remember(self, path: Path) -> None:
        for end in range(len(path)):
            self.lines.setdefault(path[: end + 1], self.line)

    def _take(self, sign: str) -> bool:
        self._skip()
        is_next = self._text.startswith(sign, self._at)
        self._at += len(sign) * is_next
        return is_next

    def _skip(self, *, over_lines: bool = False) -> bool:
        """Passes spaces and comments; says whether any text is left."""
        while space := _SPACE.match(self._text, self._at):
            self._at = space.end()
            if not (over_lines and self._text.startswith("\n", self._at)):
                break
            self._advance(self._at + 1)
        return self._at < len(self._text)

    def _advance(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
