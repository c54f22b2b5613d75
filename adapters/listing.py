"""Reads the list of a section's topics."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import islice

from adapters.document import Element, number_in, select, text_of
from adapters.forum import TopicSummary
from adapters.page import Page

_ASIDE = re.compile(r"menu|\bnav|widget|module|sidebar|\b(?:header|footer|aside)\b", re.IGNORECASE)
_TIME = re.compile(r"\d[:h]\d\d")
_HIGHEST_ROW = 5


def read_listing(page: Page) -> tuple[TopicSummary, ...]:
    titles = _titles(page) or _likely_titles(page)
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
            # An SEO mod leaves the number out of the address, but not out of the id around the link.
            names = (link.get("href", ""), *(above.get("id", "") for above in islice(link.iterancestors(), 1)))
            if topic := next(filter(None, (number_in(page.profile.links.topic, name) for name in names)), None):
                titles.setdefault(topic, link)
        if titles:
            break
    return titles


def _likely_titles(page: Page) -> dict[int, Element]:
    """For a theme with no class that is known: the largest family of like links that stand in topics' rows."""
    links, first_links = page.profile.links, dict[tuple[str, int], Element]()
    content = {above for mark in page.find_all(page.profile.section.marker) for above in mark.iterancestors()}
    for link in page.find_all(["a[href]:not([href*='#']):not([href*='mode='])"]):
        path = [above for above in link.iterancestors() if above not in content and above.tag not in ("body", "html")]
        is_aside = any(
            _ASIDE.search(f"{one.tag!s} {one.get('id', '')} {one.get('class', '')}") for one in (link, *path)
        )
        topic = number_in(links.topic, link.get("href", ""))
        if topic and text_of(link) and not is_aside and not number_in(links.page, link.get("href", "")):
            first_links.setdefault(("/".join(str(one.tag) for one in path), topic), link)
    topics_under = Counter(
        above for above, _ in {(a, t) for (_, t), one in first_links.items() for a in one.iterancestors()}
    )
    families: dict[str, dict[int, Element]] = defaultdict(dict)
    for (shape, topic), link in first_links.items():
        if _is_topics_row(page, topic, link, topics_under, content):
            families[shape][topic] = link
    return max(families.values(), key=len, default={})


def _is_topics_row(
    page: Page, topic: int, link: Element, topics_under: Counter[Element], content: set[Element]
) -> bool:
    """It tells of a last post, which a menu does not, and names no section, which a sub-section's row does."""
    around = [
        one for one in islice(link.iterancestors(), _HIGHEST_ROW) if topics_under[one] == 1 and one not in content
    ]
    row, links = around[-1] if around else link, page.profile.links
    addresses = [one.get("href", "") for one in row.iter("a")]
    sections = {number_in(links.section, address) for address in addresses} - {None, *page.sections_above}
    has_last_post = any(
        number_in(links.post, one) and number_in(links.topic, one) in (topic, None) for one in addresses
    )
    return not sections and (has_last_post or bool(_TIME.search(text_of(row))))


def _row(link: Element, titles_under: Counter[Element], rows: set[Element]) -> Element:
    row = link
    for above in link.iterancestors():
        if row in rows or titles_under[above] > 1:
            break
        row = above
    return row


def _summary(page: Page, topic: int, title: Element, row: Element) -> TopicSummary:
    section, links = page.profile.section, page.profile.links
    addresses = [link.get("href", "") for link in select(row, section.last_post)]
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
