"""A document seen through a profile: what the board itself says on it, as opposed to its members."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from adapters.document import (
    Document,
    Element,
    markup_of,
    number_in,
    says,
    select,
    text_of,
    without_session_ids,
)
from adapters.profile import Profile, Topic

_LONGEST_NOTICE = 400


class Page:
    def __init__(self, document: Document, profile: Profile) -> None:
        self.document = document
        self.profile = profile
        self.is_sound = False  # it is known to need no mending
        self._user_parts_by_post: dict[Element, set[Element | None]] = {}
        self._first_parts: dict[tuple[Element, str], Element | None] = {}

    @cached_property
    def post_ids(self) -> dict[Element, int]:
        """Everything that is marked up as a post, in page order, adverts and imitations included."""
        topic = self.profile.topic
        found = select(self.document.root, [", ".join(topic.post)] if topic.post else [])
        numbers = ((element, _post_id(element, topic)) for element in found)
        return {element: number for element, number in numbers if number is not None}

    def find_all(self, selectors: Iterable[str]) -> Iterator[Element]:
        """Leaves out what members wrote, since a post can imitate anything."""
        for selector in selectors:
            for element in select(self.document.root, [selector]):
                if not self.is_user_written(element):
                    yield element

    def find(self, selectors: Iterable[str]) -> Element | None:
        return next(self.find_all(selectors), None)

    def has(self, selectors: Iterable[str]) -> bool:
        return self.find(selectors) is not None

    def text(self, selectors: Iterable[str]) -> str:
        return next(filter(None, map(text_of, self.find_all(selectors))), "")

    @cached_property
    def is_from_board(self) -> bool:
        """False for what a host or a proxy serves in its place."""
        return self.has(self.profile.board.marker)

    @cached_property
    def is_logged_in(self) -> bool:
        board = self.profile.board
        marker = self.find(board.logged_in)
        return marker is not None and (not board.logged_in_text or says(board.logged_in_text, markup_of(marker)))

    @property
    def account_id(self) -> int | None:
        board = self.profile.board
        numbers = (number_in(board.account_id, markup_of(element)) for element in self.find_all(board.account))
        return next(filter(None, numbers), None)

    @property
    def sections_above(self) -> tuple[int, ...]:
        """From the top of the forum down to the section that holds this page."""
        for selector in self.profile.board.breadcrumb:
            found = (number_in(self.profile.links.section, link.get("href", "")) for link in self.find_all([selector]))
            if sections := tuple(filter(None, found)):
                return sections
        return ()

    @property
    def section(self) -> int | None:
        return next(reversed(self.sections_above), None)

    @cached_property
    def published(self) -> dict[int, str]:
        """Each post's date, from the data that some engines add for search engines, whatever the theme."""
        dates: dict[int, str] = {}

        def note(entry: dict[str, object]) -> None:
            if post := number_in(self.profile.links.post, str(entry.get("url", ""))):
                dates[post] = str(entry.get("datePublished", ""))

        for script in self.document.root.iter("script"):
            if script.get("type") == "application/ld+json" and not self.is_user_written(script):
                with suppress(ValueError, RecursionError):
                    json.loads(script.text or "", object_hook=note)
        return dates

    @cached_property
    def error(self) -> str:
        return without_session_ids(self.text(self.profile.board.error))[:_LONGEST_NOTICE]

    @cached_property
    def notice(self) -> str:
        """The board's complaint or announcement. It means something only where the expected content is missing."""
        return self.error or without_session_ids(self.text(self.profile.board.notice))[:_LONGEST_NOTICE]

    @property
    def is_maintenance(self) -> bool:
        return self.has(self.profile.board.closed) or says(self.profile.wording.maintenance, self.notice)

    @property
    def onward_address(self) -> str:
        """Where a redirect or a meta refresh leads."""
        for meta in self.find_all(["meta[http-equiv][content]"]):
            target = re.search(r"""url\s*=\s*['"]?([^'"]+)""", meta.get("content", ""), re.IGNORECASE)
            if target and meta.get("http-equiv", "").lower() == "refresh" and not self.document.redirect:
                return self.document.resolve(target[1])
        return self.document.redirect

    @property
    def leads_to_login(self) -> bool:
        login = re.escape(self.profile.urls.login.strip("/"))
        return says(rf"{login}\b", self.onward_address.partition("//")[2].partition("/")[2])

    @property
    def has_login_form(self) -> bool:
        return self.form_with(self.profile.login.password) is not None

    def form_with(self, field: str) -> Element | None:
        for control in self.find_all(["form input, form textarea"]):
            if control.get("name") == field:
                return next(control.iterancestors("form"))
        return None

    def linked_pages(self, owner_pattern: str, owner: int) -> set[int]:
        """The offsets or page numbers under which this topic or section is linked."""
        pages: set[int] = set()
        for link in self.document.root.iter("a"):
            page = number_in(self.profile.links.page, link.get("href", ""))
            if page is None or page in pages or self.is_user_written(link):
                continue
            address = self.document.resolve(link.get("href", ""))
            named = number_in(owner_pattern, address)
            is_own = named == owner or (named is None and link in self.pager)
            if is_own and _host(address) == _host(self.document.url):
                pages.add(page)
        return pages

    @cached_property
    def pager(self) -> set[Element]:
        return set(self.find_all(self.profile.board.pager))

    def is_user_written(self, element: Element) -> bool:
        """Lying in a post is not enough: after a tag that a member left open, the rest of the page does."""
        lineage = {element, *element.iterancestors()}
        return any(not lineage.isdisjoint(self._user_parts(post)) for post in lineage if post in self.post_ids)

    @cached_property
    def bodies(self) -> dict[Element, Element]:
        """Each post's body, if it has one."""
        found = ((post, self._body_of(post)) for post in self.post_ids)
        return {post: body for post, body in found if body is not None}

    def _user_parts(self, post: Element) -> set[Element | None]:
        if post not in self._user_parts_by_post:
            self._user_parts_by_post[post] = {self.bodies.get(post), *select(post, self.profile.topic.user_written)}
        return self._user_parts_by_post[post]

    def first_body(self, post: Element) -> Element | None:
        """Where the body starts, even if a stray tag has ended it early."""
        return next((body for one in self.body_selectors if (body := self._first_part(post, one)) is not None), None)

    def _first_part(self, post: Element, selector: str) -> Element | None:
        if (post, selector) not in self._first_parts:
            parts = (element for element in self.parts_of(post, [selector]) if element is not post)
            self._first_parts[post, selector] = next(parts, None)
        return self._first_parts[post, selector]

    def _body_of(self, post: Element) -> Element | None:
        first = self.first_body(post)
        if first is None or not _has_text_beside(first):
            return first
        parent = first.getparent()
        return next(
            (one for one in self.parts_of(post, self.body_selectors) if one is parent and one is not post), first
        )

    def parts_of(self, post: Element, selectors: Iterable[str]) -> Iterator[Element]:
        """Leaves out those of another post that lies inside this one."""
        for selector in selectors:
            yield from (element for element in select(post, [selector]) if self._post_around(element) is post)

    def _post_around(self, element: Element | None) -> Element | None:
        while element is not None and element not in self.post_ids:
            element = element.getparent()
        return element

    @cached_property
    def body_selectors(self) -> tuple[str, ...]:
        """The one that fits every post comes first, so that a body cannot pass a part of itself for the whole."""
        posts: dict[int, Element] = {}
        for post, number in self.post_ids.items():
            if number and self._post_around(post.getparent()) is None:
                posts.setdefault(number, post)
        selectors = self.profile.topic.body
        for selector in selectors:
            if all(self._first_part(post, selector) is not None for post in posts.values()):
                return (selector, *selectors)
        return selectors


def _post_id(post: Element, topic: Topic) -> int | None:
    holders = [post]
    if topic.post_anchor:
        before = post.getprevious()
        scopes = [post] if before is None or text_of(before) else [before, post]
        holders = [holder for scope in scopes for holder in select(scope, topic.post_anchor)]
    names = (holder.get(attribute, "") for holder in holders for attribute in ("id", "class", "name", "href"))
    return next((number for name in names if (number := number_in(topic.post_id, name)) is not None), None)


def _has_text_beside(element: Element) -> bool:
    """If so, it is more likely a box that the member drew inside the body than the body itself."""
    parent = element.getparent()
    neighbours = takewhile(lambda sibling: sibling.tag != "div", element.itersiblings())
    texts = (None if parent is None else parent.text, element.tail, *(sibling.tail for sibling in neighbours))
    beside = "".join(filter(None, texts)).strip()
    return bool(beside) and not beside.startswith("_____")  # older themes put a bare signature there


def _host(address: str) -> str:
    return address.partition("//")[2].partition("/")[0].lower()
