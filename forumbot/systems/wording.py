"""What a file calls things, besides the names that its rules use."""

from dataclasses import dataclass

from forumbot.languages import Language, Words
from forumbot.systems import keywords
from rules.custom.definition import Definition
from rules.custom.formula import OWN_VALUE, Name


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


def spelling(definition: Definition, name: Name, language: Language) -> str:
    """A formula's name, as a file writes it."""
    if name.kind in ("gauge", "maximum"):
        return definition.gauges[name.key].name
    if name.kind == "fact" or (name.kind == "local" and not name.key.startswith(OWN_VALUE)):
        return keywords.spelled(language, "facts" if name.kind == "fact" else "keys", name.key)
    return name.key.removeprefix(OWN_VALUE)
