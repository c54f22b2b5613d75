"""Finds the bot's replies in a member's post, where the relay's carrier pasted them, perhaps beside his own words."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace
from itertools import product

from adapters.tree import Node, text
from forumbot.audit.bot_posts import whole_text
from forumbot.audit.formula import letters
from forumbot.languages import LANGUAGES
from forumbot.ledger.outbox import Outbox, Reply
from forumbot.messages import references


@dataclass(frozen=True, slots=True)
class Copies:
    replies: Node
    rest: Node | None  # the member's own words
    rest_comes_first: bool


def found_in(body: Node, outbox: Outbox) -> Copies | None:
    """A reference that is only cited, or is in a quote, makes no copy."""
    replies = {one: reply for one in references.found_in(body) if (reply := outbox.by_reference(one))}
    if not any(reply.is_carried for reply in replies.values()):
        return None
    lines = _lines(body)
    starts = [(at, replies[one]) for at, line in enumerate(lines) if (one := heading_in(line)) in replies]
    copied: set[int] = set()
    for (start, reply), (end, _) in zip(starts, [*starts[1:], (len(lines), None)], strict=False):
        copied.update(range(start, start + _length_of_copy(reply, lines[start:end])))
    if not copied:
        return None
    own = [at for at, line in enumerate(lines) if at not in copied and line.strip()]
    rest = _only(body, set(range(len(lines))) - copied) if own else None
    return Copies(_only(body, copied), rest, bool(own) and own[-1] < min(copied))


def headings_in(body: Node) -> list[str]:
    """The references that start a line as they start a reply."""
    cited = references.found_in(body)
    return [one for line in (_lines(body) if cited else ()) if (one := heading_in(line)) in cited]


def heading_in(line: str) -> str:
    for reference, language in product(references.found_in(text(line)), LANGUAGES):
        if letters(references.line(reference, language).text) in letters(line):
            return reference
    return ""


def _length_of_copy(reply: Reply, lines: list[str]) -> int:
    """In lines. A copy whose end was changed is taken to fill them all, so that none of it is read as an order."""
    is_recognised = False
    for message, language in product((reply.message, reply.message.without_prompt()), LANGUAGES):
        sent, reached, matched = letters(whole_text(message.as_post(reply.reference, language))), 0, 0
        for length, line in enumerate(map(letters, lines), 1):
            if (at := sent.find(line, reached)) >= 0:
                reached, matched = at + len(line), matched + len(line)
            if reached == len(sent) and matched * 2 > len(sent):
                return length
        is_recognised |= matched * 2 > len(sent)
    return len(lines) if is_recognised else 0


def _lines(body: Node) -> list[str]:
    lines: dict[int, str] = {}

    def note(number: int, words: str) -> bool:
        lines[number] = lines.get(number, "") + words
        return True

    _Walk(note).through(body)
    return [lines.get(number, "") for number in range(max(lines, default=0) + 1)]


def _only(body: Node, lines: Container[int]) -> Node:
    return _Walk(lambda number, _: number in lines).through(body) or text("")


class _Walk:
    """Goes through a tree line by line, and keeps the words that `keeps` accepts."""

    def __init__(self, keeps: Callable[[int, str], bool]) -> None:
        self._keeps, self._line = keeps, 0

    def through(self, node: Node) -> Node | None:
        self._end_line(node.takes_own_line)
        children = tuple(filter(None, map(self.through, node.children)))
        pieces = [] if node.children else list(self._kept(node.text))
        self._end_line(node.takes_own_line)
        return replace(node, text="\n".join(pieces), children=children) if pieces or children else None

    def _kept(self, words: str) -> Iterator[str]:
        for place, piece in enumerate(words.split("\n")):
            self._end_line(place > 0)
            if self._keeps(self._line, piece):
                yield piece

    def _end_line(self, ends: bool) -> None:
        self._line += ends
