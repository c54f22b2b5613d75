"""Reads the commands of a thread. It checks their form and their names, never a permission or the fight's state."""

from forumbot.languages import LANGUAGES, Language, load
from rules.text import fold


def canonical(word: str, language: Language) -> str | None:
    """A command's French name, from any of its words in any language."""
    for tongue in (language, *LANGUAGES):
        for name, entry in load(tongue, "commands")["commands"].items():
            if fold(word) in map(fold, entry["words"]):
                return str(name)
    return None
