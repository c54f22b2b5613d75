"""Finds the posts on a topic's page. Each is fingerprinted; a body is read when someone asks for it."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import etree

from adapters.body import read_body
from adapters.dates import read_date
from adapters.document import Element, is_within, number_in, text_of, without_session_ids
from adapters.forum import Account, Post, Reason, Unreadable
from adapters.mending import broken_post, mend
from adapters.page import Page


@dataclass(frozen=True, slots=True)
class FoundPost:
    id: int
    fingerprint: str
    is_queued: bool
    page: Page
    element: Element

    @property
    def author(self) -> Account:
        return _author(self.page, self.element)

    def read(self, url: str = "") -> Post:
        body = read_body(self.page.bodies[self.element], self.page.profile.body, self.page.document.url)
        return Post(self.id, self.author, body, url, self.is_queued, _date(self.page, self.element))


def find_posts(page: Page) -> list[FoundPost | None]:
    """None stands for a deleted post that still takes a place on the page."""
    if page.document.is_too_deep and page.post_ids:
        raise broken_post(next(reversed(page.post_ids.values())), "nests too many tags")
    page, topic = mend(page), page.profile.topic
    found: dict[int, FoundPost | None] = {}
    for element, number in page.post_ids.items():
        parent = element.getparent()
        is_advert_or_second_row = number == 0 or number in found
        if is_advert_or_second_row or (parent is not None and page.is_user_written(parent)):
            continue
        if any(True for _ in _own_parts(page, element, topic.deleted)):
            found[number] = None
            continue
        if element not in page.bodies:
            raise _misfit("text", number, "body")
        is_queued = any(True for _ in _own_parts(page, element, topic.queued))
        found[number] = FoundPost(number, _fingerprint(page.bodies[element], is_queued), is_queued, page, element)
    return list(found.values())


def is_locked(page: Page) -> bool:
    topic = page.profile.topic
    return page.has(topic.locked) or bool(topic.reply_link and page.is_logged_in and not page.has(topic.reply_link))


def _fingerprint(body: Element, is_queued: bool) -> str:
    markup = etree.tostring(body, method="html", encoding="utf-8", with_tail=False)
    if next(body.iter("a", "img", "form"), None) is not None:
        markup = without_session_ids(markup.decode()).encode()
    return hashlib.blake2b(str(is_queued).encode() + markup, digest_size=12).hexdigest()


def _own_parts(page: Page, post: Element, selectors: Iterable[str]) -> Iterator[Element]:
    """Matches that the board wrote for this post: none from its body, or from a post that ended up inside it."""
    body = [page.bodies[post]] if post in page.bodies else []
    return (element for element in page.parts_of(post, selectors) if not is_within(element, body))


def name_holder(page: Page, post: Element) -> Element | None:
    return next((part for part in _own_parts(page, post, page.profile.topic.author) if text_of(part)), None)


def _author(page: Page, post: Element) -> Account:
    topic = page.profile.topic
    holder = name_holder(page, post)
    if holder is None:
        if all(name_holder(page, other) is None for other, number in page.post_ids.items() if number):
            raise _misfit("author", page.post_ids[post], "author")
        return Account("")  # the theme fits the others: a guest, who must not stop the topic
    links = (*holder.iter("a"), *holder.iterancestors("a"), *_own_parts(page, post, topic.author_link))
    numbers = (
        number_in(page.profile.links.member, link.get("href", "")) or number_in(r"^(\d+)$", link.get("data-id", ""))
        for link in links
    )
    return Account(text_of(holder), next(filter(None, numbers), None))


def _date(page: Page, post: Element) -> float | None:
    """Only the first that is shown: an edit's date or the day that the member joined may follow."""
    if published := page.published.get(page.post_ids[post]):
        return read_date(published)
    shown = next(_own_parts(page, post, page.profile.topic.date), None)
    return None if shown is None else read_date(shown.get("datetime") or f"{shown.get('title', '')} {text_of(shown)}")


def _misfit(part: str, post: int, key: str) -> Unreadable:
    return Unreadable(
        f"The {part} of post {post} was not found in this theme. `forumbot doctor` works out `topic.{key}` "
        "for [forum.profile], as does `forumbot inspect` on a saved page.",
        Reason.LAYOUT,
    )
