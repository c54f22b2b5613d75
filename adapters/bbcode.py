"""Reads BBCode as people type it, into what Forumactif would show. A tag with no partner stays as text."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from adapters import tree
from adapters.styles import HTML_KINDS, colour, is_small, kind_of_style, kinds_by_tag, safe_address
from adapters.tree import MAX_DEPTH, Kind, Node

# Every repeat is bounded, so that no text takes more than linear time.
_TOKEN = re.compile(
    r"""\[(?P<end>/?)(?P<name>[a-z][a-z0-9]{0,9}|\*)
          (?P<value>=\s?"[^"\n]{0,200}"[^\[\]\n]{0,200}|[= (][^\[\]\n]{0,2000})?\]
      | <(?P<html_end>/?)(?P<html_name>[a-z][a-z0-9]{0,9})(?P<attributes>[\s/][^<>]{0,2000})?>
      | (?<!\w)@"(?P<member>[^"\n]{1,60})"
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});", re.IGNORECASE | re.ASCII)


_BBCODE = kinds_by_tag(
    {
        Kind.BOLD: "b",
        Kind.ITALIC: "i",
        Kind.STRIKE: "s strike",
        Kind.SPAN: "u font size sub sup blur flipv fliph wow",
        Kind.BLOCK: "center left right justify align scroll updown h1 h2 h3 h4",
        Kind.COLOUR: "color",
        Kind.QUOTE: "quote",
        Kind.CODE: "code",
        Kind.SPOILER: "spoiler hide",
        Kind.LINK: "url",
        Kind.IMAGE: "img",
        Kind.RULE: "hr",
        Kind.LIST: "list",
        Kind.ITEM: "*",
        Kind.TABLE: "table",
        Kind.ROW: "tr",
        Kind.CELL: "td th",
    }
)


@dataclass(eq=False, slots=True)
class _Tag:
    source: str
    name: str  # an HTML tag's starts with "<"
    node: Node  # what it opens, with no children yet
    is_end: bool
    partner: "_Tag | None" = None


@dataclass(slots=True)
class _Frame:
    tag: _Tag | None
    node: Node
    children: list[Node] = field(default_factory=list)


def parse(text: str) -> Node:
    tokens = list(_scan(text.replace("\r\n", "\n").replace("\r", "\n")))
    _pair([token for token in tokens if isinstance(token, _Tag)])
    builder = _Builder()
    for token in tokens:
        builder.add(token)
    return builder.finish()


def _scan(text: str) -> Iterator[Node | _Tag]:
    position = 0
    never_closed: set[str] = set()
    while match := _TOKEN.search(text, position):
        if match.start() > position:
            yield _plain(text[position : match.start()])
        position = match.end()
        name = (match["name"] or "").lower()
        if name in ("code", "img") and not match["end"] and name not in never_closed:
            if end := re.compile(rf"\[/{name}\]", re.IGNORECASE).search(text, position):
                yield _verbatim(name, text[position : end.start()])
                position = end.end()
                continue
            never_closed.add(name)
        yield _token(match)
    yield _plain(text[position:])


def _plain(source: str) -> Node:
    return tree.text(_ENTITY.sub(lambda entity: html.unescape(entity[0]), source) if "&" in source else source)


def _verbatim(name: str, content: str) -> Node:
    if name == "code":
        return tree.wrap(Kind.CODE, tree.text(content.strip("\n")))
    return Node(Kind.IMAGE, label=safe_address(content))


def _token(match: re.Match[str]) -> Node | _Tag:
    if match["member"]:
        return Node(Kind.MENTION, match["member"])
    if match["html_name"]:
        return _html_token(match)
    name = match["name"].lower()
    kind = _BBCODE.get(name)
    is_prose = (match["value"] or "").startswith(("(", " ")) and "=" not in match["value"]  # as in [i think so]
    if kind in (None, Kind.CODE, Kind.IMAGE) or is_prose:
        return _plain(match[0])
    if kind is Kind.RULE:
        return Node(kind)
    value = _value(match["value"] or "")
    return _Tag(
        match[0], name, _opened(Kind.SMALL if name == "size" and is_small(value) else kind, value), bool(match["end"])
    )


def _html_token(match: re.Match[str]) -> Node | _Tag:
    name, attributes = match["html_name"].lower(), match["attributes"] or ""
    kind = HTML_KINDS.get(name)
    if kind is None:
        return _plain(match[0])
    if kind is Kind.TEXT:
        return tree.text("\n")
    address = re.search(r"""\b(?:href|src)=["']?([^"'\s]*)""", attributes, re.IGNORECASE)
    node = _opened(kind, address[1] if address and kind in (Kind.LINK, Kind.IMAGE) else "1" * (name == "ol"))
    if kind in (Kind.RULE, Kind.IMAGE):
        return node
    if kind is Kind.SPAN:
        node = kind_of_style(attributes)
    return _Tag(match[0], f"<{name}", node, bool(match["html_end"]))


def _value(written: str) -> str:
    if not written.startswith("="):
        return ""
    written = written[1:].strip()
    return written[1:].partition('"')[0] if written.startswith('"') else written


@lru_cache(maxsize=256)
def _opened(kind: Kind, value: str) -> Node:
    match kind:
        case Kind.COLOUR:
            return Node(kind, label=colour(value)) if colour(value) else Node(Kind.SPAN)
        case Kind.LINK | Kind.IMAGE:
            return Node(kind, label=safe_address(value))
        case Kind.LIST:
            return Node(kind, label="1" if value else "")
        case Kind.QUOTE | Kind.SPOILER:
            return Node(kind, label=value)
    return Node(kind)


def _pair(tags: list[_Tag]) -> None:
    """Each name is paired on its own, since people cross their tags: [b][i]…[/b][/i]."""
    unclosed: defaultdict[str, list[_Tag]] = defaultdict(list)
    for tag in tags:
        if not tag.is_end:
            unclosed[tag.name].append(tag)
        elif unclosed[tag.name]:
            tag.partner = unclosed[tag.name].pop()
            tag.partner.partner = tag


class _Builder:
    def __init__(self) -> None:
        self._open = [_Frame(None, Node(Kind.BLOCK))]

    def add(self, token: Node | _Tag) -> None:
        if isinstance(token, Node):
            self._open[-1].children.append(token)
        elif token.name == "*":
            self._add_item(token)
        elif token.partner and token.is_end:
            self._end(token.partner)
        elif token.partner:
            self._start(token)
        elif not token.name.startswith("<"):  # a browser shows nothing of a stray HTML tag
            self.add(tree.text(token.source))

    def finish(self) -> Node:
        while len(self._open) > 1:
            self._pop()
        return _built(self._open[0])

    def _start(self, tag: _Tag) -> None:
        # The last level is kept for a quote: flattening one would make its words the author's own.
        room = MAX_DEPTH - (2 if tag.node.kind is Kind.QUOTE else 3)
        if len(self._open) < room:
            self._open.append(_Frame(tag, tag.node))

    def _end(self, start: _Tag) -> None:
        if self._open[-1].tag is not start and not any(frame.tag is start for frame in self._open):
            return
        crossed: list[_Tag] = []
        while (tag := self._pop()) is not start:
            if tag and tag.name != "*":
                crossed.append(tag)
        for tag in reversed(crossed):
            self._start(tag)

    def _add_item(self, tag: _Tag) -> None:
        inner = next((frame for frame in reversed(self._open) if frame.node.kind in (Kind.LIST, Kind.ITEM)), None)
        if inner is None:
            self.add(tree.text(tag.source))
            return
        if inner.tag and inner.node.kind is Kind.ITEM:
            self._end(inner.tag)
        if not tag.is_end:
            self._start(tag)

    def _pop(self) -> _Tag | None:
        frame = self._open.pop()
        self._open[-1].children.append(_built(frame))
        return frame.tag


def _built(frame: _Frame) -> Node:
    children = tree.merge_text(frame.children)
    if frame.node.kind in (Kind.LIST, Kind.TABLE, Kind.ROW):
        children = tuple(child for child in children if child.kind is not Kind.TEXT or child.text.strip())
    node = Node(frame.node.kind, frame.node.text, children, frame.node.label)
    if node.kind is Kind.LINK and not node.label:
        address = safe_address("".join(child.text for child in children))
        return replace(node, label=address) if address else replace(node, kind=Kind.SPAN)
    return node
