"""The neutral tree that posts are read into, and that the bot's messages are written in."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

MAX_DEPTH = 50  # readers flatten what is nested deeper, so that walking a tree is always safe


class Kind(StrEnum):
    TEXT = "text"  # line breaks are newlines in it
    ECHO = "echo"  # in a message: a user's words, which are rendered on one line with no power as markup
    SPAN = "span"  # a run of inline nodes; also stands for markup with no meaning here
    BLOCK = "block"  # starts and ends a line
    BOLD = "bold"
    ITALIC = "italic"
    STRIKE = "strike"
    SMALL = "small"
    COLOUR = "colour"  # label: the colour
    LITERAL = "literal"  # in a message: something to type, such as a command, inside a sentence
    QUOTE = "quote"  # label: who is quoted
    CODE = "code"
    SPOILER = "spoiler"  # label: its title
    LINK = "link"  # label: the address
    IMAGE = "image"  # label: the address; text: an emoji, if it stands for one
    MENTION = "mention"  # text: the member's name
    RULE = "rule"
    LIST = "list"  # label: "1" if numbered
    ITEM = "item"
    TABLE = "table"
    ROW = "row"
    CELL = "cell"


_OWN_LINE = {Kind.BLOCK, Kind.QUOTE, Kind.CODE, Kind.SPOILER, Kind.RULE, Kind.LIST, Kind.ITEM, Kind.TABLE, Kind.ROW}


@dataclass(frozen=True, slots=True)
class Node:
    kind: Kind
    text: str = ""  # leaves only: TEXT, ECHO, IMAGE, MENTION
    children: tuple["Node", ...] = ()
    label: str = ""

    @property
    def takes_own_line(self) -> bool:
        return self.kind in _OWN_LINE


def text(content: str) -> Node:
    return Node(Kind.TEXT, content)


def echo(content: str) -> Node:
    return Node(Kind.ECHO, content)


def wrap(kind: Kind, *children: Node, label: str = "") -> Node:
    return Node(kind, children=children, label=label)


def merge_text(nodes: Iterable[Node]) -> tuple[Node, ...]:
    """Joins neighbouring TEXT nodes and drops the empty ones."""
    merged: list[Node] = []
    run: list[Node] = []
    for node in chain(nodes, [None]):
        if node is not None and node.kind is Kind.TEXT:
            if node.text:
                run.append(node)
            continue
        if run:
            merged.append(run[0] if len(run) == 1 else text("".join([piece.text for piece in run])))
            run = []
        if node is not None:
            merged.append(node)
    return tuple(merged)


def own_text(node: Node) -> str:
    """The author's own words: spoilers and code are kept, and quotes are left out."""
    pieces: list[str] = []
    _gather(node, pieces)
    return "".join(pieces).strip()


def end_line(pieces: list[str]) -> None:
    """Unless it has just ended. No piece may be empty."""
    if pieces and not pieces[-1].endswith("\n"):
        pieces.append("\n")


def _gather(node: Node, pieces: list[str]) -> None:
    if is_apart := node.kind in _OWN_LINE:
        end_line(pieces)
        if node.kind is Kind.QUOTE:
            return
    if node.text:
        pieces.append(node.text)
    for child in node.children:
        _gather(child, pieces)
    if is_apart:
        end_line(pieces)
    elif node.kind is Kind.CELL:
        pieces.append("\t")
