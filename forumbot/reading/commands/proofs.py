"""Reads which roll `!preuve` is asked about."""

import re

from forumbot.errors import Refusal
from forumbot.reading.commands.limits import short
from forumbot.reading.context import Context


def roll_number(text: str, _: Context) -> int | None:
    """`3`, `n° 3` or `du jet 3`; None if there is no text."""
    found = re.fullmatch(r"\D{0,20}([0-9]{1,9})\W*", text)
    if text and not found:
        raise Refusal("roll_number_needed", text=short(text))
    return int(found[1]) if found else None
