"""Writes the CSS selector of an element, as short and as lasting as its classes allow."""

import re
from collections.abc import Iterator

from adapters.document import Element, select

# A figure in a class is most often a post's, a group's or a row's number.
_LASTING = re.compile(r"[A-Za-z_][A-Za-z_-]*")
_CHANGING = re.compile(r"online|offline|first|last|odd|even|clearfix|unread")
_TAG = re.compile(r"[a-z][a-z0-9-]*")
_FURTHEST_CLASS = 4


def classes_of(element: Element) -> list[str]:
    names = element.get("class", "").split()
    return [name for name in names if _LASTING.fullmatch(name) and not _CHANGING.search(name)]


def tag_of(element: Element) -> str:
    return element.tag if isinstance(element.tag, str) and _TAG.fullmatch(element.tag) else "*"


def selector_of(element: Element, post: Element) -> str | None:
    """One whose first match in this post is this element."""
    return next((one for one in _choices(element, post, 0) if select(post, [one])[:1] == [element]), None)


def _choices(element: Element, post: Element, height: int) -> Iterator[str]:
    tag, classes, parent = tag_of(element), classes_of(element), element.getparent()
    # phpBB adds `-coloured` to the class of some members' names only.
    yield from ("[class*=username]" if name.startswith("username") else f".{name}" for name in classes)
    whole = tag + "".join(f".{name}" for name in classes)
    if classes or "-" in tag or (element is post and height):
        yield whole
    if element is post or parent is None or height == _FURTHEST_CLASS:
        return
    place = 1 + sum(before.tag == element.tag for before in element.itersiblings(preceding=True))
    above = list(_choices(parent, post, height + 1))[:4]
    plain = [] if classes else [f"{tag}:not([class])", f"{tag}:not([class]):not([style])"]
    for step in (whole, *plain, *([] if tag == "*" else [f"{tag}:nth-of-type({place})"])):
        yield from (f"{one} > {step}" for one in above)
