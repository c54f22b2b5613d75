"""The board's own dice, whose result is a post in Forumactif's shape."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from adapters.tree import Kind, Node, text, wrap
from forumbot.languages import Language, load
from forumbot.practice.records import Refusal

SIDES = {f"D{sides}": sides for sides in (4, 6, 8, 10, 12, 20, 100)}
MAX_COUNT = 30
_BETWEEN_DICE = "\n" + "-" * 32 + "\n"


@dataclass(frozen=True, slots=True)
class Throw:
    die: str  # a key of SIDES
    count: int = 1
    faces: Sequence[int] = ()  # to script the result; if empty, `count` dice are drawn

    def __post_init__(self) -> None:
        if self.die not in SIDES or not 1 <= self.count <= MAX_COUNT:
            raise Refusal("bad_dice", limit=MAX_COUNT)


def announce(roller: str, throws: Sequence[Throw], language: Language) -> tuple[str, Node]:
    """Rolls, and gives the post's BBCode and its body. The body is not parsed: a name may look like BBCode."""
    words = load(language, "practice")["dice"]
    before, after = words["rolled"].split("{name}")
    parts = [text(before), _bold(roller), text(after), _bold(words["action"]), Node(Kind.RULE)]
    for index, throw in enumerate(throws):
        faces = throw.faces or [secrets.randbelow(SIDES[throw.die]) + 1 for _ in range(throw.count)]
        parts += [text(f"{_BETWEEN_DICE if index else ''}'{throw.die}' : "), _bold(", ".join(map(str, faces)))]
    return "".join(map(_source, parts)), wrap(Kind.SPAN, *parts)


def _bold(content: str) -> Node:
    return wrap(Kind.BOLD, text(content))


def _source(part: Node) -> str:
    if part.kind is Kind.BOLD:
        return f"[b]{part.children[0].text}[/b]"
    return "[hr]" if part.kind is Kind.RULE else part.text
