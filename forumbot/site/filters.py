"""Reads the filters of a page's address."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, get_args

from forumbot.audit.roll_log import Filter
from forumbot.model.events import FlagKind
from forumbot.model.fight import Source
from forumbot.site.addresses import Address, NoSuchPage
from forumbot.site.view import Listed, View

SOURCES: tuple[str, ...] = get_args(Source)
FLAGS: tuple[str, ...] = get_args(FlagKind)
KEYS = ("fight", "account", "source", "since", "until", "flag")


@dataclass(frozen=True, slots=True)
class Asked:
    wanted: Filter
    fight: Listed | None
    has_bad_date: bool  # it is left out, and the page says so


def read(address: Address, view: View, *, is_moderator: bool) -> Asked:
    fight = _among(address.get("fight"), tuple(view.fights))
    since, until = _midnight(address.get("since"), 0), _midnight(address.get("until"), 1)
    wanted = Filter(
        fight=fight,
        account=address.get("account").strip() or None,
        since=since,
        until=until,
        source=_among(address.get("source"), SOURCES),
        flag=_among(address.get("flag"), ("any", *FLAGS) if is_moderator else ()),
    )
    has_bad_date = any(address.get(key) and read is None for key, read in (("since", since), ("until", until)))
    return Asked(wanted, view.fights.get(fight), has_bad_date)


def _among(typed: str, choices: tuple[str, ...]) -> Any:
    if typed and typed not in choices:
        raise NoSuchPage
    return typed or None


def _midnight(typed: str, days_later: int) -> float | None:
    """In local time, as the pages show it."""
    with suppress(ValueError, OverflowError, OSError):
        return datetime.combine(date.fromisoformat(typed) + timedelta(days_later), time()).timestamp()
    return None
