"""Reads the bot's own posts as a forum shows them."""

import re

from adapters.tree import Node, text
from forumbot.ledger.chain import Head
from forumbot.messages import references

HEAD_DIGITS = 32

# After the reference or on a line of its own, so that a member's words that the bot repeats cannot pass for one.
_HEAD = re.compile(
    rf"(?:^|{references.PREFIX}\w+)\W*\b\w+\s([0-9]+-[0-9]+)/([0-9]{{1,15}})/([0-9a-f]{{{HEAD_DIGITS}}})\s*$",
    re.MULTILINE,
)
_INVISIBLE = re.compile("[\u00ad\u200b\u2060]")  # some forums break long words with them


def spelled(head: Head) -> str:
    return f"{head.fight}/{head.length}/{head.hash[:HEAD_DIGITS]}"


def heads_in(words: str) -> list[Head]:
    return [Head(fight, int(length), hash_) for fight, length, hash_ in _HEAD.findall(words)]


def whole_text(body: Node) -> str:
    """Quotes are kept, since they stand for spoilers on a forum that has none."""
    return _INVISIBLE.sub("", _flattened(body))


def replies_in(body: Node) -> dict[str, str]:
    """The text of each reply by its reference. There are several if the forum merged them."""
    replies: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in whole_text(body).splitlines():
        for reference in references.found_in(text(line))[:1]:
            lines = replies.setdefault(reference, [] if replies else lines)
        lines.append(line)
    return {reference: "\n".join(lines) for reference, lines in replies.items()}


def _flattened(node: Node) -> str:
    words = node.text + "".join(map(_flattened, node.children))
    return f"\n{words}\n" if node.takes_own_line else words
