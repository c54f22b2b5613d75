"""Shows a thread in a terminal."""

import re

from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from adapters.tree import Kind, Node
from forumbot.messages.styles import ACCENT

_STYLES = {Kind.BOLD: "bold", Kind.ITALIC: "italic", Kind.STRIKE: "strike", Kind.LITERAL: "cyan", Kind.QUOTE: "dim"}
_STYLES |= {Kind.MENTION: "bold blue", Kind.SPOILER: "dim", Kind.CODE: "cyan"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2060]")


def show_post(console: Console, author: str, body: Node, *, is_bot: bool = False) -> None:
    shown = Text()
    _write(shown, body, "")
    shown.rstrip()
    title = Text(_CONTROL.sub("", author), "bold")
    console.print(Panel(shown, title=title, title_align="left", border_style=ACCENT if is_bot else "dim"))


def _write(shown: Text, node: Node, style: str) -> None:
    is_coloured = node.kind is Kind.COLOUR and re.fullmatch("#[0-9a-fA-F]{6}", node.label)
    style = f"{style} {node.label if is_coloured else _STYLES.get(node.kind, '')}".strip()
    if node.takes_own_line and shown.plain[-1:] not in ("", "\n"):
        shown.append("\n")
    if node.kind in (Kind.SPOILER, Kind.QUOTE) and node.label:
        shown.append(f"▸ {_CONTROL.sub('', node.label)}\n", style)
    prefix = {Kind.MENTION: "@", Kind.ITEM: "• ", Kind.RULE: "───", Kind.CELL: " "}.get(node.kind, "")
    words = _CONTROL.sub("", node.text)
    # A struck die must still read as dropped when the output is a plain file.
    shown.append(prefix + ("~" if node.kind is Kind.STRIKE else "") + words, style)
    for child in node.children:
        _write(shown, child, style)
    if node.kind is Kind.STRIKE:
        shown.append("~", style)
