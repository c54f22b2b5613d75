"""When a post was written, to within a day, from a date that the forum shows in its own language and time zone."""

import re
from datetime import UTC, datetime

# How each month starts in French, English, Spanish and Portuguese.
_MONTHS = (
    "jan|ene",
    "f[eé][bv]",
    "mar",
    "a[pvb]r",
    "ma[iy]",
    "jui?n",
    "jui?l",
    "a[ou][uûg]|ago",
    "se[pt]",
    "o[cu]t",
    "nov",
    "d[eéi][cz]",
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:?\d\d)?)?")
_DAY_FIRST = re.compile(r"\b(?P<day>\d\d?)(?:er)? (?:de )?(?P<month>[^\W\d]{3,9})\.?,? (?:de )?(?P<year>\d{4})\b")
_MONTH_FIRST = re.compile(r"\b(?P<month>[^\W\d]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})\b")
_FIGURES = re.compile(r"\b(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b")


def read_date(words: str) -> float | None:
    """None for "yesterday", for a date with no year, and for 03/04/2025, which two countries read differently."""
    try:
        if found := _ISO.search(words):
            moment = datetime.fromisoformat(found[0])
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        if found := _DAY_FIRST.search(words) or _MONTH_FIRST.search(words):
            month = next((n for n, start in enumerate(_MONTHS, 1) if re.match(start, found["month"].lower())), 0)
            return _noon(int(found["year"]), month, int(found["day"]))
        if found := _FIGURES.search(words):
            month, day = sorted((int(found[1]), int(found[2])))
            return _noon(int(found[3]), month, day) if day > 12 or day == month else None
    except (ValueError, OverflowError):
        return None
    return None


def _noon(year: int, month: int, day: int) -> float:
    return datetime(year, month, day, 12, tzinfo=UTC).timestamp()
