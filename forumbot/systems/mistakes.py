"""What is wrong with a system file, where, and how to mend it."""

from collections.abc import Iterable
from dataclasses import dataclass

from forumbot.errors import UserError
from forumbot.languages import Language
from forumbot.systems.keywords import catalogue


@dataclass(frozen=True, slots=True)
class Mistake:
    language: Language
    line: int
    place: str  # the keys that lead to it; empty if the line could not be read
    problem: str

    def __str__(self) -> str:
        shape = catalogue(self.language)["mistakes"]["at_place" if self.place else "at_line"]
        return str(shape.format(line=self.line, place=self.place, problem=self.problem))


class Mistakes(UserError):
    def __init__(self, found: Iterable[Mistake], file: str = "") -> None:
        self.found = tuple(sorted(dict.fromkeys(found), key=lambda mistake: mistake.line))
        super().__init__("\n".join(f"{file}, {mistake}" if file else str(mistake) for mistake in self.found))


def worded(language: Language, key: str, /, **values: object) -> str:
    """`{k[roll]}` in a sentence is that key of the format, in the same language."""
    said = catalogue(language)
    return str(said["mistakes"][key].format(k={role: forms[0] for role, forms in said["keys"].items()}, **values))
