"""Reads the HTML of one post's body into the neutral tree."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, PreformattedString, Tag

from adapters import tree
from adapters.document import resolve
from adapters.profile import Body
from adapters.styles import HTML_KINDS, kind_of_style, safe_address
from adapters.tree import MAX_DEPTH, Kind, Node

_NOT_PROSE = ("script", "style", "template", "noscript", "iframe", "select", "button", "svg")
_QUOTE_VERB = re.compile(r"\s*(?:a écrit|wrote|escribió|escreveu|ha scritto|schrieb)\s*:.*|\s*:$", re.IGNORECASE)


def read_body(markup: str, rules: Body, page_url: str = "") -> Node:
    # html.parser keeps the elements as they come, where a second pass through lxml could move them.
    soup = BeautifulSoup(markup, "html.parser")
    body = next(child for child in soup.children if isinstance(child, Tag))
    for unwanted in body.select(", ".join((*_NOT_PROSE, *rules.left_out))):
        unwanted.extract()
    children = _Reader(body, rules, page_url).read_children(body, depth=1, is_verbatim=False)
    body_node = tree.wrap(Kind.BLOCK, *children)
    return _without_notice(body_node, rules.edit_notice) if rules.edit_notice else body_node


def _without_notice(node: Node, pattern: str) -> Node:
    """It ends the text, maybe inside a box that the member left open."""
    if node.kind is Kind.TEXT:
        return tree.text(re.sub(pattern, "", node.text))
    children = list(node.children)
    for place in reversed(range(len(children))):
        if tree.own_text(children[place]):
            children[place] = _without_notice(children[place], pattern)
            break
    return replace(node, children=tree.merge_text(children))


class _Reader:
    def __init__(self, body: Tag, rules: Body, page_url: str) -> None:
        self._rules = rules
        self._page_url = page_url
        self._is_at_line_start = True
        roles = {
            Kind.MENTION: rules.mention,
            Kind.CODE: rules.code,
            Kind.SPOILER: rules.spoiler,
            Kind.QUOTE: rules.quote,
        }
        # By identity, because tags compare by content.
        self._roles = {id(tag): kind for kind, selectors in roles.items() for tag in _select(body, selectors)}
        self._typed_images = {id(tag) for tag in _select(body, rules.typed_image)}
        self._titles = {id(tag) for tag in _select(body, (*rules.quote_title, *rules.spoiler_title))}

    def read_children(self, tag: Tag, depth: int, is_verbatim: bool) -> tuple[Node, ...]:
        nodes = tree.merge_text(node for child in list(tag.children) for node in self._read(child, depth, is_verbatim))
        if is_verbatim:
            return nodes
        ends_line = [node.takes_own_line for node in nodes[1:]] + [tag.name in ("div", "p", "li", "td")]
        return tree.merge_text(map(_without_hanging_spaces, nodes, ends_line))

    def _read(self, element: PageElement, depth: int, is_verbatim: bool) -> Iterator[Node]:
        if not isinstance(element, Tag):
            if isinstance(element, NavigableString) and not isinstance(element, PreformattedString):
                yield self._text(str(element), is_verbatim)
        elif element.name == "br":
            self._is_at_line_start = True
            yield tree.text("\n")
        elif element.name == "img":
            self._is_at_line_start = False
            yield self._image(element)
        elif depth >= MAX_DEPTH - 1:
            yield self._flatten(element)
        else:
            yield self._container(element, depth, is_verbatim or element.name in ("pre", "textarea"))
            if element.name == "p" and element.find_next_sibling() is not None:
                yield tree.text("\n")  # the blank line between paragraphs

    def _text(self, content: str, is_verbatim: bool) -> Node:
        if not is_verbatim:
            content = re.sub(r"[ \t\r\n]+", " ", content)
            content = content.lstrip(" ") if self._is_at_line_start else content
        self._is_at_line_start = self._is_at_line_start and not content
        return tree.text(content)

    def _container(self, tag: Tag, depth: int, is_verbatim: bool) -> Node:
        node = self._empty_node(tag)
        if node.kind is Kind.MENTION:
            self._is_at_line_start = False
            return Node(Kind.MENTION, tag.get_text().strip().removeprefix("@"))
        is_apart = node.takes_own_line or node.kind is Kind.CELL
        self._is_at_line_start |= is_apart
        children = self.read_children(tag, depth + 1, is_verbatim)
        self._is_at_line_start |= is_apart
        return replace(node, children=children)

    def _empty_node(self, tag: Tag) -> Node:
        kind = self._roles.get(id(tag)) or HTML_KINDS.get(tag.name, Kind.SPAN)
        match kind:
            case Kind.QUOTE | Kind.SPOILER:
                return Node(kind, label=self._take_title(tag))
            case Kind.LINK:
                address = safe_address(resolve(self._page_url, str(tag.get("href", ""))))
                return Node(kind, label=address) if address else Node(Kind.SPAN)
            case Kind.LIST:
                return Node(kind, label="1" if tag.name == "ol" or tag.get("type") == "1" else "")
            case Kind.CODE if id(tag) not in self._roles:
                return Node(Kind.SPAN)  # <code> inside a sentence, or inside a code box
            case Kind.SPAN:
                return kind_of_style(f"{tag.get('style', '')}; color:{tag.get('color', '')}")
        return Node(kind)

    def _take_title(self, box: Tag) -> str:
        """A title comes before any of the box's text, and never from a box inside it."""
        for element in box.descendants:
            if id(element) in self._titles:
                title = " ".join(element.extract().get_text().split())
                return _QUOTE_VERB.sub("", title[:200])
            if id(element) in self._roles or (isinstance(element, NavigableString) and element.strip()):
                break
        return ""

    def _image(self, tag: Tag) -> Node:
        address = resolve(self._page_url, str(tag.get("data-src") or tag.get("src") or ""))
        alt = str(tag.get("alt", ""))
        is_emoji = not alt.isascii() and not re.search(r"\w", alt)
        typed = alt if is_emoji or id(tag) in self._typed_images else ""
        return Node(Kind.IMAGE, self._rules.smilies.get(address.rpartition("/")[2], typed), label=safe_address(address))

    def _flatten(self, tag: Tag) -> Node:
        """Keeps the author's own words, and still no quoted ones."""
        pieces = []
        waiting: list[PageElement] = [tag]
        while waiting:
            element = waiting.pop()
            if not isinstance(element, Tag):
                pieces.append(re.sub(r"[ \t\r\n]+", " ", element.get_text()))
            elif element.name == "br":
                pieces.append("\n")
            elif self._roles.get(id(element)) is not Kind.QUOTE and element.name != "blockquote":
                waiting.extend(reversed(element.contents))
        self._is_at_line_start = False
        return tree.text("".join(pieces))


def _without_hanging_spaces(node: Node, ends_line: bool) -> Node:
    if node.kind is not Kind.TEXT:
        return node
    content = re.sub(r"(?<! ) +\n", "\n", node.text)
    return tree.text(content.rstrip(" ") if ends_line else content)


def _select(body: Tag, selectors: tuple[str, ...]) -> list[Tag]:
    return list(body.select(", ".join(selectors))) if selectors else []
