"""Turns a post's tree into the text that its author wrote, with spoilers marked by control characters."""

import re
import unicodedata
from collections.abc import Iterator

from adapters.tree import Kind, Node, end_line
from rules.text import fold

SPOILER_OPEN, TITLE_END, SPOILER_CLOSE = "\x01", "\x02", "\x03"

_IGNORED = {Kind.QUOTE, Kind.CODE, Kind.STRIKE, Kind.LITERAL}
_LEAVES_BLANK_LINE = {Kind.RULE, Kind.QUOTE}
_STYLED = {Kind.ITALIC, Kind.COLOUR}
_BLANK_LINES = re.compile(r"\n(?:[ \t]*+\n){2,}+")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u2060\ufe0f\ufeff]")
_ODD_SPACE = re.compile(r"[^\S\n\t ]")
_ADDRESS = re.compile(r"(?:https?://|\bwww\.)[^\s\[\]()<>\x01-\x03]+", re.IGNORECASE)
# A forum leaves as text the tags that it does not know, or that are not closed.
_HIDING_TAG = re.compile(r"[\[<](/?)(?:quote|blockquote|code|strike|del|img|s)(?:[= ][^\[\]<>\n]{0,200})?[\]>]", re.I)
_LAYOUT_TAG = re.compile(
    r"""[\[<]/?(?:(?P<breaks>br|hr|div|p|center|left|right|justify|align|list|ul|li|\*|h[1-6])
        |b|i|u|em|strong|span|font|color|size|url|small|sub|sup)(?:[= /][^\[\]<>\n]{0,300})?[\]>]""",
    re.IGNORECASE | re.VERBOSE,
)
_TYPED_SPOILER = re.compile(r"\[(/?)(?:spoiler|hide)(?:=([^\[\]\n]{0,200}))?\]", re.IGNORECASE)


class _PlainLetters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        folded = fold(char)
        self[code] = folded if len(folded) == 1 and char not in "ºª—" else char.lower()[0]
        return self[code]


_PLAIN_LETTERS = _PlainLetters()


def plain(text: str) -> str:
    """Lower case with no accents, and of the same length, so that a match in it also places the typed words."""
    return text.translate(_PLAIN_LETTERS)


def flatten(body: Node) -> str:
    """Quotes, code, struck text and addresses are left out. Tabs separate cells, and one blank line is many."""
    pieces: list[str] = []
    _gather(body, pieces)
    text = _LAYOUT_TAG.sub(_replace_layout, _without_hidden("".join(pieces)))
    return _BLANK_LINES.sub("\n\n", _ADDRESS.sub("", _TYPED_SPOILER.sub(_mark_spoiler, text)))


def styled_lines(node: Node) -> Iterator[str]:
    """Each line of what is in italics or in colour."""
    if node.kind in _STYLED:
        yield from filter(None, map(str.strip, flatten(node).split("\n")))
    elif node.kind not in _IGNORED:
        for child in node.children:
            if child.children:
                yield from styled_lines(child)


def _gather(node: Node, pieces: list[str]) -> None:
    kind = node.kind
    if kind is Kind.TEXT:
        _add(node.text, pieces)
        return
    if is_apart := node.takes_own_line:
        end_line(pieces)
    if kind in _LEAVES_BLANK_LINE:
        pieces.append("\n")
    elif kind is Kind.CELL:
        cell: list[str] = []
        for child in node.children:
            _gather(child, cell)
        pieces.append(" ".join("".join(cell).split()) + "\t")
    elif kind is Kind.ROW:
        for child in node.children:
            if child.kind is not Kind.TEXT or child.text.strip():
                _gather(child, pieces)
    elif kind not in _IGNORED:
        _gather_content(node, pieces)
    if is_apart:
        end_line(pieces)


def _gather_content(node: Node, pieces: list[str]) -> None:
    if is_spoiler := node.kind is Kind.SPOILER:
        pieces.append(SPOILER_OPEN + " ".join(_clean(node.label).split()) + TITLE_END)
    if node.text:
        _add(node.text.removeprefix("@") if node.kind is Kind.MENTION else node.text, pieces)
    for child in node.children:
        _gather(child, pieces)
    if is_spoiler:
        pieces.append(SPOILER_CLOSE)


def _add(text: str, pieces: list[str]) -> None:
    if text := _clean(text):
        pieces.append(text)


def _clean(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    if text.isprintable():
        return text.replace("\ufe0f", "")
    return _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text.replace("\r\n", "\n")))


def _without_hidden(text: str) -> str:
    kept, start, depth = [], 0, 0
    for tag in _HIDING_TAG.finditer(text):
        if not depth:
            kept.append(text[start : tag.start()])
        depth = max(depth - 1, 0) if tag[1] else depth + 1
        start = tag.end()
    return "".join(kept) + ("" if depth else text[start:])


def _replace_layout(tag: re.Match[str]) -> str:
    return "\n" if tag["breaks"] else ""


def _mark_spoiler(tag: re.Match[str]) -> str:
    return SPOILER_CLOSE if tag[1] else SPOILER_OPEN + (tag[2] or "").strip("\"' ") + TITLE_END
