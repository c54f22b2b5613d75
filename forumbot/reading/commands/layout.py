"""Turns a sheet, however a forum lays it out, into a list of arguments."""

import re
from collections.abc import Callable

from forumbot.reading.commands.lexicon import keyword
from forumbot.reading.commands.text import has_figure, pieces, trim, words

FULL_DOTS, EMPTY_DOTS = "●⬤•★■◆◉⚫▰", "○◯◦☆□◇⚪▱"
SCORE = (
    rf"(?:(?P<figure>(?:[+-] ?)?[0-9]+)(?: ?%)?(?: ?(?:/|sur|of) ?(?P<maximum>[0-9]+)(?: ?%)?)?"
    rf"|(?P<dots>(?:[{FULL_DOTS}{EMPTY_DOTS}]\ufe0f? ?)+))"
)

_ONLY_SCORE = re.compile(SCORE)
_BULLET = re.compile(r"^(?:[-–—*•·►▸➤>→]|●(?= ?[^\W\d_])) ?(?=[^\W\d_])")
_BLANK = re.compile(r"[-–—:=_/. ]*")


def sheet_arguments(text: str, takes_value: Callable[[str], bool]) -> list[str]:
    """`takes_value` tells the labels whose value is a word, such as `taille`, from a flag that stands alone."""
    rows = [cells for line in text.split("\n") if not all(map(_BLANK.fullmatch, cells := _cells(line)))]
    entries: list[str] = []
    while rows:
        row = rows.pop(0)
        if rows and _is_header(row, rows[0]):
            columns = zip(row, rows.pop(0), strict=True)
            entries += [f"{name} : {value}" for name, value in columns if not _BLANK.fullmatch(value)]
        else:
            entries += _pairs([cell for cell in row if not _BLANK.fullmatch(cell)], takes_value)
    return [piece for entry in entries for piece in pieces(entry) if words(piece) or _ONLY_SCORE.search(piece)]


def _cells(line: str) -> list[str]:
    return [_BULLET.sub("", cell.strip()) for cell in re.split(r"[\t|]", line.strip(" |").rstrip("\t"))]


def _is_header(row: list[str], below: list[str]) -> bool:
    if len(row) != len(below) or any(has_figure(cell) or _ONLY_SCORE.fullmatch(cell) for cell in row):
        return False
    if any(cell in keyword("heading") for cell in row):
        return False
    return 2 * sum(bool(_ONLY_SCORE.fullmatch(cell)) for cell in below) >= len(below)


def _pairs(cells: list[str], takes_value: Callable[[str], bool]) -> list[str]:
    entries = []
    while cells:
        cell = cells.pop(0)
        if cells and (_ONLY_SCORE.fullmatch(cells[0]) or takes_value(cell)):
            entries.append(f"{trim(cell)} : {cells.pop(0)}")
        elif cell not in keyword("heading"):
            entries.append(cell)
    return entries
