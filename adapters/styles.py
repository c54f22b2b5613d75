"""Makes sense of the tags, colours, sizes, styles and addresses that users write."""

import re
from functools import lru_cache

from adapters.tree import Kind, Node


def kinds_by_tag(names: dict[Kind, str]) -> dict[str, Kind]:
    return {name: kind for kind, group in names.items() for name in group.split()}


HTML_KINDS = kinds_by_tag(
    {
        Kind.TEXT: "br",
        Kind.BOLD: "b strong",
        Kind.ITALIC: "i em",
        Kind.STRIKE: "s strike del",
        Kind.SMALL: "small",
        Kind.SPAN: "span u font sub sup big cite tbody",
        Kind.BLOCK: "div p center h1 h2 h3 h4 h5 h6 section article header footer aside fieldset legend dl dt dd",
        Kind.QUOTE: "blockquote",
        Kind.CODE: "code pre",
        Kind.SPOILER: "details",
        Kind.LINK: "a",
        Kind.IMAGE: "img",
        Kind.RULE: "hr",
        Kind.LIST: "ul ol",
        Kind.ITEM: "li",
        Kind.TABLE: "table",
        Kind.ROW: "tr",
        Kind.CELL: "td th",
    }
)


def colour(value: str) -> str:
    """The colour, or "" if it is anything more than one."""
    value = value.strip().strip("'\"")
    return value if re.fullmatch(r"#?[0-9A-Za-z]{3,20}", value) else ""


def is_small(size: str) -> bool:
    """Sizes come in pixels, as percentages, or by name."""
    if figure := re.match(r"[0-9]{1,3}", size):
        return int(figure[0]) <= 11 or 50 <= int(figure[0]) < 100
    return "small" in size


def safe_address(address: str) -> str:
    """The address, or "" if it could be anything but a web page."""
    address = address.strip()
    return address if re.fullmatch(r"(?:https?://|/|\./|www\.)[^\s<>\"]*", address, re.IGNORECASE) else ""


@lru_cache(maxsize=256)  # a post uses the same few, line after line
def kind_of_style(style: str) -> Node:
    """The childless node that a span with this CSS stands for."""
    style = style.lower()
    if "line-through" in style:
        return Node(Kind.STRIKE)
    if re.search(r"font-weight:\s?bold", style):
        return Node(Kind.BOLD)
    if re.search(r"font-style:\s?italic", style):
        return Node(Kind.ITALIC)
    if found := re.search(r"(?<![\w-])color[:=]\s?[\"']?(#?[0-9a-z]{3,20})(?![\w(])", style):
        return Node(Kind.COLOUR, label=found[1])
    if (found := re.search(r"font-size:\s?([\w-]+)", style)) and is_small(found[1]):
        return Node(Kind.SMALL)
    return Node(Kind.SPAN)
