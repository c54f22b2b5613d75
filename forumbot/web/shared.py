"""What the practice forum and the moderators' site share: a post as HTML, and the hosts that they answer to."""

from collections.abc import Callable
from urllib.parse import urlsplit

from markupsafe import Markup, escape

from adapters.tree import Kind, Node

LOOPBACK = ("localhost", "127.0.0.1", "::1")

Theme = Callable[[Node, Markup], Markup | None]
"""Gives the element for a node, around its content; or None for the plain one."""

_PLAIN = {
    Kind.BLOCK: Markup("<div>{}</div>"),
    Kind.BOLD: Markup("<strong>{}</strong>"),
    Kind.ITALIC: Markup("<i>{}</i>"),
    Kind.STRIKE: Markup("<strike>{}</strike>"),
    Kind.SMALL: Markup("<small>{}</small>"),
    Kind.RULE: Markup("<hr>{}"),
    Kind.LIST: Markup("<ul>{}</ul>"),
    Kind.ITEM: Markup("<li>{}</li>"),
    Kind.TABLE: Markup("<table>{}</table>"),
    Kind.ROW: Markup("<tr>{}</tr>"),
    Kind.CELL: Markup("<td>{}</td>"),
}


def inner_html(body: Node, theme: Theme) -> Markup:
    """What is inside `body`; the page provides the element around it. Users' text stays text."""
    return Markup(_content(body, theme))


def host_name(host: str) -> str | None:
    """Of a Host header. Unchecked, a foreign name that resolves to loopback would count as the same origin."""
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _content(node: Node, theme: Theme) -> str:
    own = str(escape(node.text)).replace("\n", "<br>") if node.text else ""
    return own + "".join(_element(child, theme) for child in node.children)


def _element(node: Node, theme: Theme) -> str:
    if node.kind in (Kind.TEXT, Kind.ECHO, Kind.SPAN):  # most nodes, and they need no element
        return _content(node, theme)
    inner = inner_html(node, theme)
    return theme(node, inner) or (_PLAIN[node.kind].format(inner) if node.kind in _PLAIN else inner)
