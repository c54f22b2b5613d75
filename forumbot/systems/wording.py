"""What a file calls things, besides the names that its rules use."""

from dataclasses import dataclass

from forumbot.languages import Language, Words


@dataclass(frozen=True, slots=True)
class Wording:
    language: Language  # the file's own
    description: str
    synonyms: dict[str, Words]  # by name
    translations: dict[str, Words]  # into any other language

    def forms(self, name: str, language: Language) -> Words:
        """The first is the one to show."""
        translated = self.translations.get(name, ()) if language != self.language else ()
        return translated or (name, *self.synonyms.get(name, ()))

    def shown(self, name: str, language: Language) -> str:
        return self.forms(name, language)[0]
