"""Reads the list of a section's topics."""

from collections import Counter
from dataclasses import replace

from adapters.document import Element, number_in, select, text_of
from adapters.forum import TopicSummary
from adapters.page import Page


def read_listing(page: Page) -> tuple[TopicSummary, ...]:
    titles = _titles(page)
    titles_under = Counter(above for link in titles.values() for above in link.iterancestors())
    rows = set(page.find_all(page.profile.section.row))
    topics = [_summary(page, topic, link, _row(link, titles_under, rows)) for topic, link in titles.items()]
    # Whatever the theme or the language, a topic listed above a more recent one is pinned.
    newest_below = 0
    for index, topic in reversed(list(enumerate(topics))):
        if topic.last_post and topic.last_post < newest_below:
            topics[index] = replace(topic, is_pinned=True)
        newest_below = max(newest_below, topic.last_post or 0)
    return tuple(topics)


def _titles(page: Page) -> dict[int, Element]:
    titles: dict[int, Element] = {}
    for selector in page.profile.section.title:
        for link in page.find_all([selector]):
            if topic := number_in(page.profile.links.topic, link.get("href", "")):
                titles.setdefault(topic, link)
        if titles:
            break
    return titles


def _row(link: Element, titles_under: Counter[Element], rows: set[Element]) -> Element:
    row = link
    for above in link.iterancestors():
        if row in rows or titles_under[above] > 1:
            break
        row = above
    return row


def _summary(page: Page, topic: int, title: Element, row: Element) -> TopicSummary:
    section, links = page.profile.section, page.profile.links
    addresses = [link.get("href", "") for link in row.iter("a")]
    posts = [
        number_in(links.post, address) for address in addresses if number_in(links.topic, address) in (topic, None)
    ]
    last_post = max(filter(None, posts), default=None)
    return TopicSummary(
        id=topic,
        title=text_of(title),
        marker=str(last_post or " ".join(map(_dated_text, select(row, section.activity) or [row]))),
        last_post=last_post,
        is_locked=bool(select(row, section.locked)),
        is_pinned=bool(select(row, section.pinned)),
    )


def _dated_text(element: Element) -> str:
    """ "5 minutes ago" changes with no new post, so the date in its title is taken instead."""
    pieces = element.xpath(".//text()[not(parent::span[@title] or parent::script)] | .//span/@title")
    return " ".join("".join(pieces).split())
