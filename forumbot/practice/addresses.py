"""Forumactif's URLs: `/f3p50-slug`, `/t12p25-slug#345`."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from forumbot.practice.records import Post, Section, Topic
from rules.text import fold


def address(place: Section | Topic, start: int = 0) -> str:
    letter = "f" if isinstance(place, Section) else "t"
    slug = "-".join(re.findall("[a-z0-9]+", fold(place.title)))
    return f"/{letter}{place.id}{f'p{start}' if start else ''}-{slug}"


def page_start(topic: Topic, post: Post, page_size: int) -> int:
    position = bisect_left(topic.posts, post.id, key=lambda post: post.id)
    return position - position % page_size


def permalink(topic: Topic, post: Post, page_size: int) -> str:
    return f"{address(topic, page_start(topic, post, page_size))}#{post.id}"


@dataclass(frozen=True, slots=True)
class Pager:
    place: Section | Topic
    start: int
    size: int
    total: int

    @property
    def current(self) -> int:
        return self.start // self.size + 1

    @property
    def last(self) -> int:
        return max(self.total - 1, 0) // self.size + 1

    def shown(self) -> list[int]:
        """The first page, the last, and those around this one."""
        pages = {1, self.current - 1, self.current, self.current + 1, self.last}
        return sorted(page for page in pages if 1 <= page <= self.last)

    def link(self, page: int) -> str:
        return address(self.place, (page - 1) * self.size)
