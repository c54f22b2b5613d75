"""A reply, before any forum's markup."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from adapters.tree import Kind, Node, wrap
from forumbot.languages import Language
from forumbot.messages import references
from forumbot.messages.styles import GREY, coloured, joined, recoloured, span

BETWEEN_STAMPS = " · "


@dataclass(frozen=True, slots=True)
class Message:
    sections: tuple[Node, ...] = ()  # paragraphs; a reply that is too long is cut between two of them
    prompt: Node | None = None  # who does what next; it comes last
    stamps: tuple[Node, ...] = ()  # small print, which goes beside the reference
    tells: dict[str, int] = field(default_factory=dict)  # how far along each fight's chain this reply goes
    foot_colour: str = GREY

    def without_prompt(self) -> "Message":
        return replace(self, prompt=None)

    def followed_by(self, later: "Message") -> "Message":
        """Later stamps are chosen knowing the earlier ones, and so replace them."""
        sections, stamps = self.sections + later.sections, later.stamps or self.stamps
        return replace(later, sections=sections, stamps=stamps, tells=self.tells | later.tells)

    def in_colours(self, colours: Mapping[str, str]) -> "Message":
        """`colours` are a forum's own, by the colour that each replaces."""
        if not colours:
            return self
        sections = tuple(recoloured(section, colours) for section in self.sections)
        prompt = self.prompt and recoloured(self.prompt, colours)
        return replace(self, sections=sections, prompt=prompt, foot_colour=colours.get(GREY, GREY))

    def body(self) -> Node:
        return joined([*self.sections, *([self.prompt] if self.prompt else [])], "\n\n")

    def as_post(self, reference: str, language: Language) -> Node:
        """All that is machine-made is one small line, at the foot."""
        foot = joined([references.line(reference, language), *self.stamps], BETWEEN_STAMPS)
        return span(self.body(), "\n", wrap(Kind.SMALL, coloured(self.foot_colour, foot)))

    def cut(self, fits: Callable[["Message"], bool]) -> tuple["Message", "Message"] | None:
        """The longest start that fits, and the rest, which keeps the prompt and the stamps. None if no start fits."""
        sections, prompt = self.sections, self.prompt
        if not sections and prompt and (halves := _halves(prompt)):
            sections, prompt = halves[:1], halves[1]
        if not sections:
            return None
        while not fits(Message(sections[:1])) or (len(sections) == 1 and not prompt):
            if not (halves := _halves(sections[0])):
                return None
            sections = halves + sections[1:]
        count, most = 1, len(sections) if prompt else len(sections) - 1
        while count < most and fits(Message(sections[: count + 1])):
            count += 1
        first = Message(sections[:count], foot_colour=self.foot_colour)
        return first, replace(self, sections=sections[count:], prompt=prompt)


def _halves(node: Node) -> tuple[Node, Node] | None:
    """Cuts between two lines if there are any, or else between two words. Both halves keep their style."""
    for separator in ("\n", " "):
        if places := list(_places(node, separator)):
            return _cut_at(node, places[len(places) // 2])
    return None


def _places(node: Node, separator: str) -> Iterator[tuple[int, ...]]:
    """Each is a path of children, which ends with an offset in a text, or with a child that starts a line."""
    if node.kind in (Kind.TEXT, Kind.ECHO):
        yield from ((at,) for at, character in enumerate(node.text) if character == separator)
    for at, child in enumerate(node.children):
        if at and child.takes_own_line:
            yield (at,)
        yield from ((at, *path) for path in _places(child, separator))


def _cut_at(node: Node, path: tuple[int, ...]) -> tuple[Node, Node]:
    at, children = path[0], node.children
    if not children:
        return replace(node, text=node.text[:at]), replace(node, text=node.text[at + 1 :])
    if len(path) == 1:
        return replace(node, children=children[:at]), replace(node, children=children[at:])
    first, second = _cut_at(children[at], path[1:])
    return replace(node, children=(*children[:at], first)), replace(node, children=(second, *children[at + 1 :]))
