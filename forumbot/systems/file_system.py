"""A system that came from a file: its rules, its text, and the words that the file gives things."""

import re

from forumbot.languages import Language, SystemWords
from forumbot.systems.vocabulary import system_vocabulary
from forumbot.systems.wording import Wording
from rules.custom.definition import Definition
from rules.custom.system import CustomSystem
from rules.text import fold


class FileSystem(CustomSystem):
    def __init__(self, text: str, definition: Definition, wording: Wording, alias: str = "") -> None:
        super().__init__(slug(definition.title), definition)
        self.text, self.wording = text, wording
        titles = (definition.title, alias, *wording.synonyms.get(definition.title, ()))
        self.aliases = tuple(fold(title) for title in titles if title)

    def words(self, language: Language) -> SystemWords:
        return system_vocabulary(self.definition, self.wording, language)


def slug(title: str) -> str:
    return re.sub(r"[\W_]+", "-", fold(title)).strip("-")
