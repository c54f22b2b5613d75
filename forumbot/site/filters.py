"""Reads the filters of a page's address."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, tzinfo
from typing import Any, Literal, get_args

from forumbot.audit.roll_log import Filter, midnight
from forumbot.model.events import FlagKind
from forumbot.model.fight import Source
from forumbot.site.addresses import NoSuchPage
from forumbot.site.reader import Reader
from forumbot.site.view import Listed, View

SOURCES: tuple[str, ...] = get_args(Source)
FLAGS: tuple[str, ...] = get_args(FlagKind)
KEYS = ("fight", "account", "source", "since", "until", "flag")


@dataclass(frozen=True, slots=True)
class Asked:
    wanted: Filter
    fight: Listed | None
    warning: Literal["", "bad_date", "reversed_dates"]  # an unreadable date is left out


def read(reader: Reader, view: View) -> Asked:
    address, zone = reader.address, reader.config.zone
    fight = _among(address.get("fight"), tuple(view.fights))
    since, until = _midnight(address.get("since"), 0, zone), _midnight(address.get("until"), 1, zone)
    wanted = Filter(
        fight=fight,
        account=address.get("account").strip() or None,
        since=since,
        until=until,
        source=_among(address.get("source"), SOURCES),
        flag=_among(address.get("flag"), ("any", *FLAGS) if reader.is_moderator else ()),
    )
    has_bad_date = any(address.get(key) and read is None for key, read in (("since", since), ("until", until)))
    is_reversed = since is not None and until is not None and since >= until
    return Asked(
        wanted, view.fights.get(fight), "bad_date" if has_bad_date else "reversed_dates" if is_reversed else ""
    )


def _among(typed: str, choices: tuple[str, ...]) -> Any:
    if typed and typed not in choices:
        raise NoSuchPage
    return typed or None


def _midnight(typed: str, days_later: int, zone: tzinfo) -> float | None:
    with suppress(ValueError):
        return midnight(date.fromisoformat(typed), zone, days_later)
    return None
