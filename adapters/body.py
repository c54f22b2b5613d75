"""Reads the HTML of one post's body into the neutral tree."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cssselect import SelectorError

from adapters import tree
from adapters.document import Element, markup_of, resolve, select
from adapters.profile import Body
from adapters.styles import HTML_KINDS, kind_of_style, safe_address
from adapters.tree import MAX_DEPTH, Kind, Node

_NOT_PROSE = ("script", "style", "template", "noscript", "iframe", "select", "button", "svg")
_QUOTE_VERB = re.compile(
    r"\s*(?:a écrit|wrote|escribió|escreveu|ha scritto|schrieb)\s*:.*|\s*:$|^(?:Quote from|Citation de)\s*:\s*",
    re.IGNORECASE,
)
_ENDS_LINE = ("div", "p", "li", "td")
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_NEWLINE = tree.text("\n")

_Piece = Element | str


def read_body(body: Element, rules: Body, page_url: str = "") -> Node:
    node = tree.wrap(Kind.BLOCK, *_Reader(body, rules, page_url).read_children(body, depth=1, is_verbatim=False))
    return _without_notice(node, rules.edit_notice) if rules.edit_notice else node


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
    def __init__(self, body: Element, rules: Body, page_url: str) -> None:
        self._rules = rules
        self._page_url = page_url
        self._is_at_line_start = True
        roles = {
            Kind.MENTION: rules.mention,
            Kind.CODE: rules.code,
            Kind.SPOILER: rules.spoiler,
            Kind.QUOTE: rules.quote,
        }
        self._left_out = {*body.iterdescendants(*_NOT_PROSE), *_select(body, rules.left_out)}
        self._roles = {tag: kind for kind, selectors in roles.items() for tag in _select(body, selectors)}
        self._typed_images = set(_select(body, rules.typed_image))
        self._titles = set(_select(body, (*rules.quote_title, *rules.spoiler_title)))

    def read_children(self, tag: Element, depth: int, is_verbatim: bool) -> tuple[Node, ...]:
        if len(tag) == 0 and tag.tag not in _ENDS_LINE:  # most tags hold a few words and nothing else
            words = self._text(tag.text or "", is_verbatim)
            return (words,) if words.text else ()
        read: list[Node] = []
        for piece in self._pieces(tag):
            read += (
                [self._text(piece, is_verbatim)] if isinstance(piece, str) else self._read(piece, depth, is_verbatim)
            )
        nodes = tree.merge_text(read)
        if is_verbatim:
            return nodes
        ends_line = [node.takes_own_line for node in nodes[1:]] + [tag.tag in _ENDS_LINE]
        trimmed = map(_without_hanging_spaces, nodes, ends_line)
        return tuple([node for node in trimmed if node.text or node.kind is not Kind.TEXT])

    def _pieces(self, tag: Element) -> Iterator[_Piece]:
        if tag.text:
            yield tag.text
        for child in tag:
            if child not in self._left_out:
                yield child
            if child.tail:
                yield child.tail

    def _within(self, tag: Element, *, skips_quotes: bool = False) -> Iterator[_Piece]:
        """In page order, with no recursion, since it serves where tags are nested too deep."""
        waiting: list[_Piece] = [tag]
        while waiting:
            yield (piece := waiting.pop())
            if not isinstance(piece, str) and not (skips_quotes and self._is_quote(piece)):
                waiting.extend(reversed(list(self._pieces(piece))))

    def _is_quote(self, tag: Element) -> bool:
        return self._roles.get(tag) is Kind.QUOTE or tag.tag == "blockquote"

    def _words(self, tag: Element) -> str:
        return "".join(piece for piece in self._within(tag) if isinstance(piece, str))

    def _read(self, tag: Element, depth: int, is_verbatim: bool) -> list[Node]:
        name = tag.tag
        if name in ("br", "img"):
            self._is_at_line_start = name == "br"
            return [_NEWLINE if name == "br" else self._image(tag)]
        if depth >= MAX_DEPTH - 1:
            return [self._flatten(tag)]
        node = self._container(tag, depth, is_verbatim or name in ("pre", "textarea"))
        leaves_blank_line = name == "p" and any(after not in self._left_out for after in tag.itersiblings())
        return [node, _NEWLINE] if leaves_blank_line else [node]

    def _text(self, content: str, is_verbatim: bool) -> Node:
        if not is_verbatim:
            if "  " in content or not content.isprintable():
                content = _SPACES.sub(" ", content)
            content = content.lstrip(" ") if self._is_at_line_start else content
        self._is_at_line_start = self._is_at_line_start and not content
        return tree.text(content)

    def _container(self, tag: Element, depth: int, is_verbatim: bool) -> Node:
        node = self._empty_node(tag)
        if node.kind is Kind.MENTION:
            self._is_at_line_start = False
            return Node(Kind.MENTION, self._words(tag).strip().removeprefix("@"))
        is_apart = node.takes_own_line or node.kind is Kind.CELL
        self._is_at_line_start |= is_apart
        children = self.read_children(tag, depth + 1, is_verbatim)
        self._is_at_line_start |= is_apart
        return Node(node.kind, node.text, children, node.label)

    def _empty_node(self, tag: Element) -> Node:
        kind = self._roles.get(tag) or HTML_KINDS.get(str(tag.tag), Kind.SPAN)
        match kind:
            case Kind.QUOTE | Kind.SPOILER:
                return Node(kind, label=self._take_title(tag))
            case Kind.LINK:
                address = safe_address(resolve(self._page_url, tag.get("href", "")))
                return Node(kind, label=address) if address else Node(Kind.SPAN)
            case Kind.LIST:
                return Node(kind, label="1" if tag.tag == "ol" or tag.get("type") == "1" else "")
            case Kind.CODE if tag not in self._roles:
                return Node(Kind.SPAN)  # <code> inside a sentence, or inside a code box
            case Kind.SPAN:
                return kind_of_style(f"{tag.get('style', '')}; color:{tag.get('color', '')}")
        return Node(kind)

    def _take_title(self, box: Element) -> str:
        """A title comes before any of the box's text, and never from a box inside it."""
        for piece in self._within(box):
            if isinstance(piece, str):
                if piece.strip():
                    break
            elif piece is not box and piece in self._titles:
                self._left_out.add(piece)
                return _QUOTE_VERB.sub("", " ".join(self._words(piece).split())[:200])
            elif piece is not box and piece in self._roles:
                break
        return ""

    def _image(self, tag: Element) -> Node:
        address = resolve(self._page_url, tag.get("data-src") or tag.get("src") or "")
        alt = tag.get("alt", "")
        is_emoji = not alt.isascii() and not re.search(r"\w", alt)
        typed = alt if is_emoji or tag in self._typed_images else ""
        return Node(Kind.IMAGE, self._rules.smilies.get(address.rpartition("/")[2], typed), label=safe_address(address))

    def _flatten(self, tag: Element) -> Node:
        """Keeps the author's own words, and still no quoted ones."""
        self._is_at_line_start = False
        pieces = self._within(tag, skips_quotes=True)
        return tree.text(
            "".join(_SPACES.sub(" ", one) if isinstance(one, str) else "\n" * (one.tag == "br") for one in pieces)
        )


def _without_hanging_spaces(node: Node, ends_line: bool) -> Node:
    if node.kind is not Kind.TEXT:
        return node
    content = re.sub(r"(?<! ) +\n", "\n", node.text) if " \n" in node.text else node.text
    content = content.rstrip(" ") if ends_line else content
    return node if content == node.text else tree.text(content)


def _select(body: Element, selectors: tuple[str, ...]) -> list[Element]:
    try:
        return [tag for tag in select(body, selectors) if tag is not body]
    except SelectorError:
        return _select_by_soup(body, selectors)


def _select_by_soup(body: Element, selectors: tuple[str, ...]) -> list[Element]:
    """Ten times slower, but a configuration may hold selectors that only soupsieve knows, such as `:not(.a, .b)`."""
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(markup_of(body), "html.parser")
    found = {id(tag) for tag in soup.select(", ".join(selectors))}
    pairs = zip(body.iter(), soup.find_all(True), strict=False)
    return [element for element, tag in pairs if id(tag) in found and element is not body]
