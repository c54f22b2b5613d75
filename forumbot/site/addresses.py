"""Where a page is. Links are relative, so the site works from any folder, and behind any proxy."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import ceil
from typing import Self
from urllib.parse import urlencode

from forumbot.languages import Language

MAX_DIGITS = 9


class NoSuchPage(Exception):
    """A page that is withheld gets the same answer as one that never was."""


@dataclass(frozen=True, slots=True)
class Address:
    language: Language
    name: str
    query: tuple[tuple[str, str], ...] = ()

    def get(self, key: str) -> str:
        return dict(self.query).get(key, "")

    def with_query(self, changes: Mapping[str, object]) -> Self:
        """What is empty or the default is left out, so that a page has one address."""
        query = dict(self.query) | {key: str(value or "") for key, value in changes.items()}
        return replace(self, query=tuple(item for item in sorted(query.items()) if item[1] and item != ("page", "1")))

    @property
    def url(self) -> str:
        return f"{self.name}.html{'?' if self.query else ''}{urlencode(self.query)}"

    @property
    def file_name(self) -> str:
        return ".".join([self.name, *(f"{key}-{value}" for key, value in self.query), "html"])


@dataclass(frozen=True, slots=True)
class Pager:
    current: int
    size: int
    total: int

    @classmethod
    def at(cls, address: Address, size: int, total: int) -> Self:
        pager = cls(page_number(address), size, total)
        if pager.current > pager.last:
            raise NoSuchPage
        return pager

    @property
    def last(self) -> int:
        return max(ceil(self.total / self.size), 1)

    @property
    def offset(self) -> int:
        return (self.current - 1) * self.size

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.size)

    @property
    def shown(self) -> list[int]:
        """The first page, the last, and those around this one."""
        pages = {1, self.current - 1, self.current, self.current + 1, self.last}
        return sorted(page for page in pages if 1 <= page <= self.last)


def page_number(address: Address) -> int:
    typed = address.get("page") or "1"
    if not typed.isdecimal() or len(typed) > MAX_DIGITS or int(typed) < 1:
        raise NoSuchPage
    return int(typed)
