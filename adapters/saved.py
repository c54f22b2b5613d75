"""Reads a topic's page that a person saved from a browser. It comes with no address, so its links say where it is."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from email import message_from_bytes
from itertools import islice
from urllib.parse import urlsplit

from adapters.document import Document, Element, number_in, parse_document, resolve, text_of
from adapters.forum import Bookmark, Sighting, TopicView
from adapters.page import Page
from adapters.posts import find_posts, is_locked

_ARCHIVE = re.compile(rb"(?im)^content-type: *multipart/related")
_PAGE_NUMBER = r"^(\d{1,6})$"


@dataclass(frozen=True, slots=True)
class SavedPage:
    view: TopicView  # this page alone, which may not be the topic's last
    number: int | None  # from 1; None if the topic has several pages and the theme does not say which this is
    is_last: bool
    offset: int | None  # how many posts come before it, where the addresses tell and any do


def parse_saved(content: bytes, home: str) -> Document:
    """Undoes what browsers do: a phone saves an MHTML archive, and most make every link absolute."""
    charset = None
    if _ARCHIVE.search(content, 0, 4096) and not content.lstrip().startswith(b"<"):
        parts = (part for part in message_from_bytes(content).walk() if part.get_content_type() == "text/html")
        if (part := next(parts, None)) and isinstance(html := part.get_payload(decode=True), bytes):
            content, charset = html, part.get_content_charset()
    document = parse_document(content, home, charset=charset)
    host = urlsplit(home).netloc.removeprefix("www.")
    origin = re.compile(rf"https?://(?:www\.)?{re.escape(host)}(?=/)", re.IGNORECASE)
    for link in document.root.iter("a"):
        if found := origin.match(address := link.get("href", "")):
            link.set("href", address[found.end() :])
    return document


def topic_of(page: Page) -> int | None:
    """A side panel can link to any topic, so the page's own addresses count first."""
    for addresses in (_own_addresses(page), _addresses(page, "a[href]")):
        if found := Counter(filter(None, (number_in(page.profile.links.topic, address) for address in addresses))):
            return found.most_common(1)[0][0]
    return None


def read_saved(page: Page, home: str, topic: int) -> SavedPage:
    urls, home = page.profile.urls, home if home.endswith("/") else f"{home}/"
    links = dict(_page_links(page, topic))
    labels = {link: label for link, place in links.items() if (label := _label(link)) == 1 or (label and place)}
    number = _number(page, labels) or (None if any(links.values()) else 1)
    offset = None
    if "{offset}" in urls.topic_page:
        own = (number_in(page.profile.links.page, address) for address in _own_addresses(page))
        sizes = (links[link] // (label - 1) for link, label in labels.items() if label > 1)
        size = next(sizes, min(filter(None, links.values()), default=0))
        offset = next(filter(None, own), None) or size * ((number or 1) - 1)
    reached = (number or 1) if offset is None else offset
    is_last = max(links.values(), default=0) <= reached and max(labels.values(), default=0) <= (number or 1)
    first = resolve(home, urls.topic.format(topic=topic))
    here = first if number == 1 else resolve(home, urls.topic_page.format(topic=topic, offset=offset, page=number))
    sightings = tuple(
        Sighting(
            Bookmark(post.id, (offset or 0) + place),
            post.fingerprint,
            post.read(resolve(home, urls.post.format(topic=topic, post=post.id, here=here))),
        )
        for place, post in enumerate(filter(None, find_posts(page)))
    )
    view = TopicView(page.text(page.profile.topic.title), first, sightings, number == 1, is_locked(page), page.section)
    return SavedPage(view, number, is_last, offset or None)


def _addresses(page: Page, selector: str) -> list[str]:
    return [link.get("href", "") for link in page.find_all([selector])]


def _own_addresses(page: Page) -> list[str]:
    posts, pattern = set(page.post_ids.values()), page.profile.links.post
    permalinks = [address for address in _addresses(page, "a[href]") if number_in(pattern, address) in posts]
    return _addresses(page, "link[rel=canonical]") + permalinks


def _page_links(page: Page, topic: int) -> Iterator[tuple[Element, int]]:
    """Each with the offset or the page number in its address, or 0."""
    patterns = page.profile.links
    for link in page.find_all(["a[href]"]):
        address = link.get("href", "")
        named = number_in(patterns.topic, address)
        is_own = named == topic or (named is None and (address.startswith("?") or link in page.pager))
        if is_own and number_in(patterns.post, address) is None:
            yield link, number_in(patterns.page, address) or 0


def _label(link: Element) -> int:
    return number_in(_PAGE_NUMBER, text_of(link)) or 0


def _number(page: Page, labels: dict[Element, int]) -> int | None:
    """In a row of page numbers, the present one is the one that is no link."""
    if number := number_in(r"(\d+)", page.text(page.profile.topic.current_page)):
        return number
    for row in (row for link in labels for row in islice(link.iterancestors(), 2)):
        words = (word.strip(",[]") for piece in row.itertext() for word in str(piece).split())
        numbers = filter(None, (number_in(_PAGE_NUMBER, word) for word in words))
        if number := next((one for one in numbers if one not in labels.values()), None):
            return number
    return None
