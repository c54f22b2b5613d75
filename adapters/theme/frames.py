"""Finds the blocks of a page that may be its posts: those that repeat around a post's number."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

from adapters.document import Element, number_in, text_of
from adapters.page import Page
from adapters.theme.naming import classes_of, tag_of

Keys = dict[str, str]  # of the profile's `topic` table

_NUMBERED = re.compile(r"([A-Za-z_-]{0,20})([0-9]{1,15})")
_POST_PREFIX = re.compile(r"(?:p|pid|post|msg|message|m)?[-_]*", re.IGNORECASE)
_IN_LINK = {"#": r"#p?(\d+)$", "p=": r"[?&]p=(\d+)"}
_HIGHEST_BLOCK = 12
_MOST_KINDS = 6


def framings(page: Page) -> Iterator[Keys]:
    """Each is a guess, the likeliest first."""
    for (anchor, pattern), marks in islice(_anchors(page), _MOST_KINDS):
        own = _shared_selector(marks)
        themselves = [{"post": own if "." in own else anchor, "post_id": pattern, "post_anchor": ""}] if own else []
        following, around = (
            [{"post": selector, "post_id": pattern, "post_anchor": anchor} for selector in selectors if selector]
            for selectors in ([_shared_selector(_following(marks))], map(_shared_selector, _blocks_around(marks)))
        )
        # An empty mark stands for what follows it, which one stray tag can cut short. A box is safer.
        yield from themselves + around if any(map(text_of, marks)) else around + themselves + following


def _anchors(page: Page) -> Iterator[tuple[tuple[str, str], list[Element]]]:
    """Elements that carry a number in the same way, by selector and pattern; the most numerous first."""
    kinds: dict[tuple[str, str], dict[int, Element]] = defaultdict(dict)
    for element in page.document.root.iter():
        if next(element.iterancestors("blockquote", "head"), None) is not None:
            continue
        for kind, number in _numbers_on(element):
            kinds[kind].setdefault(number, element)
    for kind, marks in sorted(kinds.items(), key=lambda entry: (-len(entry[1]), "href" in entry[0][0])):
        topics = {number_in(page.profile.links.topic, mark.get("href", "")) for mark in marks.values()}
        steps = [later > earlier for earlier, later in pairwise(filter(None, marks))]
        if len(topics) == 1 and any(marks) and 2 * sum(steps) >= len(steps):
            yield kind, [mark for number, mark in marks.items() if number]


def _numbers_on(element: Element) -> Iterator[tuple[tuple[str, str], int]]:
    tag = tag_of(element)
    for attribute in ("id", "name"):
        found = _NUMBERED.fullmatch(element.get(attribute, ""))
        if found and _POST_PREFIX.fullmatch(found[1]) and tag not in ("input", "select", "textarea"):
            selector = f"{tag}[{attribute}^='{found[1]}']" if found[1] else f"{tag}[{attribute}]"
            yield (selector, rf"^{found[1]}(\d+)$"), int(found[2])
    for name in element.get("class", "").split():
        if (found := _NUMBERED.fullmatch(name)) and len(found[1]) > 3 and _POST_PREFIX.fullmatch(found[1]):
            yield (f"{tag}[class*='{found[1]}']", rf"(?:^|\s){found[1]}(\d+)(?:\s|$)"), int(found[2])
    for sign, pattern in _IN_LINK.items() if tag == "a" else ():
        if number := number_in(pattern, element.get("href", "")):
            yield (f"a[href*='{sign}']", pattern), number


def _following(marks: list[Element]) -> list[Element]:
    following = [after for mark in marks if (after := mark.getnext()) is not None]
    return following if len(following) == len(marks) else []


def _blocks_around(marks: list[Element]) -> Iterator[list[Element]]:
    """Each level above them, as long as no block holds two."""
    for level in islice(zip(*(mark.iterancestors() for mark in marks), strict=False), _HIGHEST_BLOCK):
        if len(set(level)) < len(level) or any(block.tag in ("body", "html") for block in level):
            return
        yield list(level)


def _shared_selector(blocks: list[Element]) -> str:
    tags = {tag_of(block) for block in blocks}
    if len(tags) != 1:
        return ""
    shared = [name for name in classes_of(blocks[0]) if all(name in classes_of(block) for block in blocks)]
    if shared:
        return f"{tags.pop()}.{min(shared, key=lambda name: 'post' not in name)}"
    parents = [parent for block in blocks if (parent := block.getparent()) is not None]
    above = _shared_selector(parents) if len(parents) == len(blocks) else ""
    return f"{above} > {tags.pop()}" if above else tags.pop()
