"""A post, cut into what the readers need. Quotes, code, signatures and struck text are already gone."""

from dataclasses import dataclass, field

from forumbot.model.memo import CommandText


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph of story, or an HRP block."""

    text: str
    is_hrp: bool = False
    title: str = ""  # a spoiler's title, or a heading such as `Pour Éloïse`
    styled: tuple[str, ...] = field(default=(), compare=False)  # what is in italics or in colour, as thoughts often are
    is_line: bool = False  # an action line, which is HRP too; `title` is its label


@dataclass(frozen=True, slots=True)
class Parts:
    commands: tuple[CommandText, ...] = ()
    passages: tuple[Passage, ...] = ()  # in order, without the commands
