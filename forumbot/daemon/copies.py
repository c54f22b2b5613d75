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
    cited = (outbox.by_reference(one) for one in set(references.found_in(body)))
    sent = {reply.reference: _forms(reply) for reply in cited if reply and reply.is_carried}
    lines = _lines(body) if sent else []
    feet = [at for at, line in enumerate(lines) if references.opening(line) in sent]
    copied: set[int] = set()
    for start, at, end in zip([-1, *feet], feet, [*feet[1:], len(lines)], strict=False):
        reference = references.opening(lines[at])
        above, below = _extent(reference, sent[reference], lines[start + 1 : at + 1], lines[at:end])
        copied.update(range(at + 1 - above, at + below))
    if not copied:
        return None
    own = [at for at, line in enumerate(lines) if at not in copied and line.strip()]
    rest = _only(body, set(range(len(lines))) - copied) if own else None
    return Copies(_only(body, copied), rest, bool(own) and own[-1] < min(copied))


def feet_in(body: Node) -> list[str]:
    """The references that are written as a reply writes its own."""
    cited = references.found_in(body)
    return [one for line in (_lines(body) if cited else ()) if (one := references.opening(line)) in cited]


def _forms(reply: Reply) -> set[str]:
    """The letters that may have been pasted. A prompt that was out of date is not given."""
    forms = product((reply.message, reply.message.without_prompt()), LANGUAGES)
    return {letters(whole_text(message.as_post(reply.reference, language))) for message, language in forms}


def _extent(reference: str, forms: set[str], above: list[str], below: list[str]) -> tuple[int, int]:
    """How many of these lines the copy takes, upwards and downwards. Both lists hold the line of its reference."""
    best, extent, mark = 0.5, (0, 0), letters(reference)
    for before, _, after in (form.partition(mark) for form in sorted(forms)):
        start, _, end = letters(below[0]).partition(mark)
        up, matched_up = _follow(before[::-1], [line[::-1] for line in (start, *map(letters, above[-2::-1]))])
        down, matched_down = _follow(after, [end, *map(letters, below[1:])])
        if (share := (matched_up + matched_down) / max(len(before + after), 1)) > best:
            best, extent = share, (up, down)
    return extent


def _follow(sent: str, lines: list[str]) -> tuple[int, int]:
    """How many lines and letters match. If the end was changed, all lines count, or some could pass for orders."""
    reached = matched = 0
    for length, line in enumerate(lines, 1):
        if (at := sent.find(line, reached)) >= 0:
            reached, matched = at + len(line), matched + len(line)
        if reached == len(sent):
            return length, matched
    return len(lines), matched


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
