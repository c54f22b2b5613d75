"""Finds the command that a word names."""

from functools import cache

from forumbot.errors import Refusal
from forumbot.languages import Language, load
from forumbot.model.memo import CommandText
from forumbot.reading.commands.lexicon import Lexicon, tongues
from forumbot.reading.commands.limits import MAX_NAME
from forumbot.reading.commands.text import tidy, trim
from rules.text import fold

_NEAR_ENOUGH = 70
_NEVER_SUGGESTED = "end"  # it is near many short words, and a GM who took the hint would close the fight


def canonical(word: str, language: Language) -> str | None:
    """A command's key, from any of its words in any language."""
    return _keys(language).get(fold(word[:MAX_NAME]))


def text_of(typed: CommandText) -> str:
    return trim(tidy(typed.rest).removesuffix(" !").rstrip("?"))


def unknown_command(word: str, language: Language) -> Refusal:
    spelt = Lexicon((spelling, key) for key, spelling in _spellings(language) if key != _NEVER_SUGGESTED)
    if nearest := spelt.nearest(word[:MAX_NAME], _NEAR_ENOUGH):
        return Refusal("unknown_command", word=word[:MAX_NAME], nearest=nearest)
    return Refusal("no_such_command", word=word[:MAX_NAME])


def _spellings(language: Language) -> list[tuple[str, str]]:
    tables = (load(tongue, "commands")["commands"] for tongue in tongues(language))
    return [(key, word) for table in tables for key, entry in table.items() for word in entry["words"]]


@cache
def _keys(language: Language) -> dict[str, str]:
    return {fold(word): key for key, word in reversed(_spellings(language))}
