"""The roll log as a table for a terminal, and as CSV for a French spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, tzinfo
from itertools import chain, islice

from forumbot.audit.export import as_json
from forumbot.audit.roll_log import LogRow

_CSV_COLUMNS = (
    *("topic", "fight", "number", "time", "round", "fighter", "account", "account_id", "purpose", "reason", "formula"),
    *("faces", "total", "source", "state", "proof", "is_secret", "flags", "request", "request_url", "answer"),
    *("answer_url", "seal", "seed", "ticket"),
)
_HEADINGS = (
    *("Fight", "No.", "Time ({})", "Round", "Fighter", "Account", "Reason", "Formula", "Faces", "Total", "Source"),
    *("Proof", "Notes", "Request", "Answer"),
)
_ROWS_MEASURED = 1000
_WIDEST_PADDING = 80
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"[\s\ufeff\u200b]*[=+\-@＝＋－＠]")


def table_lines(rows: Iterable[LogRow], zone: tzinfo) -> Iterator[str]:
    """Columns are as wide as the first rows need, so that a long log can be streamed."""
    cells = (_cells(row, zone) for row in rows)
    first = [tuple(heading.format(zone) for heading in _HEADINGS), *islice(cells, _ROWS_MEASURED)]
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(*first, strict=True)]
    for row in chain(first, cells):
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() + "\n"


def csv_lines(rows: Iterable[LogRow]) -> Iterator[str]:
    """The BOM is what makes Excel read it as UTF-8."""
    yield "\ufeff" + ";".join(_CSV_COLUMNS) + "\r\n"
    for row in rows:
        # A spreadsheet would take `12-1` for a date, and `3,4` or `3 400` for one number.
        topic, _, fight = row.fight.partition("-")
        values = as_json(row) | {"topic": topic, "fight": fight, "time": _time(row), "is_secret": int(row.is_secret)}
        values |= {"faces": " | ".join(map(str, row.faces)), "flags": " ".join(row.flags)}
        line = io.StringIO()
        csv.writer(line, delimiter=";").writerow(_inert(values[name]) for name in _CSV_COLUMNS)
        yield line.getvalue()


def _inert(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = _CONTROL.sub(" ", value)
    return f"'{text}" if _FORMULA.match(text) else text


def _cells(row: LogRow, zone: tzinfo) -> tuple[str, ...]:
    notes = [*([row.state] if row.state != "shown" else []), *(["secret"] if row.is_secret else []), *row.flags]
    cells = (
        *(row.fight, row.number, _time(row, zone), row.round, row.fighter, row.account, row.reason or row.purpose),
        *(row.formula, " ".join(map(str, row.faces)), row.total, row.source, row.proof.replace("_", " ")),
        *(", ".join(notes), row.request_url or row.request, row.answer_url or row.answer),
    )
    return tuple("-" if cell in (None, "") else _CONTROL.sub(" ", str(cell)) for cell in cells)


def _time(row: LogRow, zone: tzinfo = UTC) -> str:
    return datetime.fromtimestamp(row.at, zone).strftime("%Y-%m-%d %H:%M:%S")
