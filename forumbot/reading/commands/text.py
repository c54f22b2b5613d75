"""Cuts a command's text up. Pieces keep their spelling, since names and goals are shown back as typed."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from forumbot.errors import Refusal
from forumbot.reading.commands.limits import MAX_COMMAND, MAX_NAME, short
from rules.text import fold

WORD = re.compile(r"[^\W\d_]+|[0-9]+")
FIGURE = re.compile(r"(?:[+-] ?)?[0-9]+")

_TYPOGRAPHY = str.maketrans("：，；＋−‑\r", ":,;+--\n")
_DASH_BEFORE_FIGURE = re.compile(r"[–—](?= ?[0-9])")
_SEPARATOR = re.compile(r"[,;\n\t|]| [-–—/·•] (?=[^\W\d_])")
_QUOTES = {'"': '"', "«": "»", "“": "”", "(": ")"}


def tidy(text: str) -> str:
    """Plain signs and single spaces, without the invisible characters that editors and phones slip in."""
    if len(text) > MAX_COMMAND:
        raise Refusal("command_too_long", limit=MAX_COMMAND)
    text = re.sub(r"[^\S\n\t]", " ", text.replace("\r\n", "\n").translate(_TYPOGRAPHY))
    text = "".join(char for char in text if char in "\n\t" or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    return _DASH_BEFORE_FIGURE.sub("-", re.sub(" +", " ", unicodedata.normalize("NFC", text))).strip()


def trim(text: str) -> str:
    """Without the punctuation that joins a piece to its neighbours."""
    return re.sub(r"^[-–—] (?![0-9])", "", text.lstrip(" \t\n,;:=").rstrip(" \t\n,;:=.…"))


def unquote(text: str) -> str:
    text = trim(text)
    return text[1:-1].strip() if len(text) > 1 and _QUOTES.get(text[0]) == text[-1] else text


@lru_cache(maxsize=1024)  # each piece of a command is looked up in many lexicons
def words(text: str) -> tuple[str, ...]:
    """What two spellings of one thing share: `Voyou-1` and `voyou 1` give the same."""
    return tuple(fold(word) for word in WORD.findall(text))


def has_figure(text: str) -> bool:
    return any(char.isdigit() for char in text)


def figure(text: str) -> int:
    return int(text.replace(" ", ""))


def pieces(text: str) -> list[str]:
    """The arguments of a command. A comma between parentheses, brackets or braces separates nothing."""
    masked = re.sub(
        r"\((?:[^()\n]|\([^()\n]*\))*\)|\{[^{}\n]*\}|(?<=[0-9])\[[^][\n]*\]", lambda aside: "_" * len(aside[0]), text
    )
    bounds = [0, *(at for separator in _SEPARATOR.finditer(masked) for at in separator.span()), len(text)]
    found = (trim(text[start:end]) for start, end in zip(bounds[::2], bounds[1::2], strict=True))
    return [short(piece) for piece in found if piece]


def cuts(text: str, most: int = 12) -> Iterator[tuple[str, str]]:
    """Each way to cut a text in two at a space, from the longest start (`most` words) to the shortest."""
    ends = [chunk.end() for chunk in re.finditer(r"[^\s,;]+", text)][:most]
    return ((text[:end], trim(text[end:])) for end in reversed(ends))


def label(text: str) -> str:
    """A name that a person gives to something."""
    name = short(" ".join(unquote(text).split()), MAX_NAME)
    if not words(name):
        raise Refusal("name_needed")
    return name
