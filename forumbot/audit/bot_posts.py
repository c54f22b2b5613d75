"""Reads the bot's own posts as a forum shows them."""

import re

from adapters.tree import Node, text
from forumbot.languages import LANGUAGES, load
from forumbot.ledger.chain import Head
from forumbot.messages import references

SEAL_DIGITS = 32
HEAD_DIGITS, FEWEST_HEAD_DIGITS = 32, 16

_HEAD = re.compile(rf"\s([0-9]+-[0-9]+)/([0-9]{{1,15}})/([0-9a-f]{{{FEWEST_HEAD_DIGITS},{HEAD_DIGITS}}})(?!\S)")
_OLD_HEAD_LINE = re.compile(rf"\W*\w+{_HEAD.pattern}\s*")  # the first release gave a second head a line of its own
_INVISIBLE = re.compile("[\u00ad\u200b\u2060]")  # some forums break long words with them


def spelled(head: Head, digits: int) -> str:
    return f"{head.fight}/{head.length}/{head.hash[:digits]}"


def is_stamped(line: str) -> bool:
    """The bot defuses any reference in a member's words, so these cannot pass for such a line."""
    return bool(references.opening(line) or _OLD_HEAD_LINE.fullmatch(line))


def heads_in(words: str) -> list[Head]:
    stamped = "\n".join(filter(is_stamped, words.splitlines()))
    return [Head(fight, int(length), hash_) for fight, length, hash_ in _HEAD.findall(stamped)]


def seals_in(words: str) -> list[str]:
    """As the foot shortens them."""
    labels = "|".join(load(language, "audit")["foot"]["seal"] for language in LANGUAGES)
    return re.findall(
        rf"\b(?:{labels})\s([0-9a-f]{{{SEAL_DIGITS}}})\b", "\n".join(filter(is_stamped, words.splitlines()))
    )


def whole_text(body: Node) -> str:
    """Quotes are kept, since they stand for spoilers on a forum that has none."""
    return _INVISIBLE.sub("", _flattened(body))


def replies_in(body: Node) -> dict[str, str]:
    """The text of each reply by its reference. There are several if the forum merged them."""
    lines = whole_text(body).splitlines()
    marks = [(at, found[0]) for at, line in enumerate(lines) if (found := references.found_in(text(line)))]
    # A reference ends its reply; in the first release, it began it.
    is_on_top = bool(marks) and references.is_old(lines[marks[0][0]])
    cuts = [at for at, _ in marks[1:]] if is_on_top else [at + 1 for at, _ in marks[:-1]]
    replies: dict[str, list[str]] = {}
    for (_, reference), start, end in zip(marks, [0, *cuts], [*cuts, len(lines)], strict=False):
        replies.setdefault(reference, []).extend(lines[start:end])
    return {reference: "\n".join(lines) for reference, lines in replies.items()}


def _flattened(node: Node) -> str:
    words = node.text + "".join(map(_flattened, node.children))
    return f"\n{words}\n" if node.takes_own_line else words
