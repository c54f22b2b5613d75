"""The look of the bot's posts. Colours are mid-tones, which read on light and dark themes alike."""

from collections.abc import Iterable, Mapping, Sequence

from adapters.tree import Kind, Node, echo, text, wrap

ACCENT = "#c0772b"
GREY = "#858585"
GREEN, AMBER, RED = "#3f9b5f", "#c0892b", "#d0544c"


def span(*nodes: Node | str) -> Node:
    return wrap(Kind.SPAN, *(text(node) if isinstance(node, str) else node for node in nodes))


def joined(nodes: Iterable[Node], separator: str) -> Node:
    return span(*[part for node in nodes for part in (separator, node)][1:])


def bracketed(nodes: Sequence[Node]) -> Node:
    """` (one, two)`, or nothing."""
    return span(" (", joined(nodes, ", "), ")") if nodes else span()


def lines(nodes: Iterable[Node | None]) -> Node:
    return joined(filter(None, nodes), "\n")


def bold(*nodes: Node | str) -> Node:
    return wrap(Kind.BOLD, span(*nodes))


def coloured(colour: str, *nodes: Node | str) -> Node:
    return wrap(Kind.COLOUR, span(*nodes), label=colour)


def recoloured(node: Node, colours: Mapping[str, str]) -> Node:
    label = colours.get(node.label, node.label) if node.kind is Kind.COLOUR else node.label
    return Node(node.kind, node.text, tuple(recoloured(child, colours) for child in node.children), label)


def unmentioned(node: Node) -> Node:
    """With each member named in bold, so that nobody is notified twice of the same thing."""
    if node.kind is Kind.MENTION:
        return bold(echo(node.text))
    return Node(node.kind, node.text, tuple(map(unmentioned, node.children)), node.label)


def heading(*nodes: Node | str) -> Node:
    return coloured(ACCENT, bold(*nodes))


def muted(*nodes: Node | str) -> Node:
    return wrap(Kind.SMALL, coloured(GREY, *nodes))


def literal(words: str) -> Node:
    return wrap(Kind.LITERAL, text(words))


def spoiler(title: str, content: Node) -> Node:
    return wrap(Kind.SPOILER, content, label=title)


def small_print(title: str, content: Node) -> Node:
    """Folded; or, on a forum that has no spoiler, one small paragraph."""
    return spoiler(title, wrap(Kind.SMALL, content))
