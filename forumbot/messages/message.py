"""A reply, before any forum's markup."""

from dataclasses import dataclass

from adapters.tree import Kind, Node, text, wrap
from forumbot.languages import Language
from forumbot.messages import references


@dataclass(frozen=True, slots=True)
class Message:
    sections: tuple[Node, ...] = ()  # paragraphs; a reply that is too long is cut between two of them
    prompt: Node | None = None  # who does what next; it comes last

    def followed_by(self, later: "Message") -> "Message":
        return Message(self.sections + later.sections, later.prompt)

    def as_post(self, reference: str, language: Language) -> Node:
        paragraphs = [*self.sections, *([self.prompt] if self.prompt else [])]
        spaced = [node for paragraph in paragraphs for node in (text("\n\n"), paragraph)]
        return wrap(Kind.SPAN, references.line(reference, language), text("\n"), *spaced[1:])
