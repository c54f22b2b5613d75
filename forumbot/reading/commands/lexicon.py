"""Looks words up as people type them. The words of every language count, those of the forum's own first."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import islice
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from forumbot.languages import LANGUAGES, Language, SystemWords, Words, load, system_words
from forumbot.reading.commands.text import WORD, trim, words
from rules.system import System
from rules.text import fold

T = TypeVar("T")


class Lexicon(Generic[T]):
    """Phrases and what each means. The first meaning given to a phrase stands."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._meanings: dict[tuple[str, ...], T] = {}
        self._spellings: dict[str, str] = {}
        for phrase, meaning in entries:
            if key := words(phrase):
                self._meanings.setdefault(key, meaning)
                self._spellings.setdefault(" ".join(key), phrase)
        self._by_stems = {_stems(key): meaning for key, meaning in reversed(self._meanings.items())}
        self._openers = {stems[:1] for stems in self._by_stems}
        self._longest = max(map(len, self._meanings), default=0)

    def __contains__(self, text: str) -> bool:
        return self.get(text) is not None

    def get(self, text: str) -> T | None:
        key = words(text)
        return self._meanings.get(key, self._by_stems.get(_stems(key)))

    def leading(self, text: str) -> tuple[T, str] | None:
        """The longest phrase that starts the text, and what follows it."""
        if not (first := WORD.search(text)) or _stems(words(first[0])) not in self._openers:
            return None
        for word in reversed(list(islice(WORD.finditer(text), self._longest))):
            if (meaning := self.get(text[: word.end()])) is not None:
                return meaning, trim(text[word.end() :])
        return None

    def trailing(self, text: str) -> tuple[T, str] | None:
        """The longest phrase that ends the text, and what comes before it."""
        for word in list(WORD.finditer(text))[-self._longest :]:
            if (meaning := self.get(text[word.start() :])) is not None:
                return meaning, trim(text[: word.start()])
        return None

    def nearest(self, text: str, at_least: int = 0) -> str | None:
        """The first phrase with the nearest one's meaning: the one that the bot shows, in the forum's language."""
        found = process.extractOne(" ".join(words(text)), list(self._spellings), scorer=fuzz.ratio)
        if not found or found[1] < at_least:
            return None
        meaning = self.get(found[0])
        return next(phrase for phrase in self._spellings.values() if self.get(phrase) == meaning)

    def misspelt(self, text: str) -> str | None:
        """The phrase that this text is a slip of the finger from. Short ones are too alike to tell: CON, COM."""
        typed = " ".join(words(text))
        for key, spelling in self._spellings.items():
            if len(key) >= 5 and OSA.distance(typed, key) <= (1 if len(key) < 10 else 2):
                return spelling
        return None


@lru_cache(maxsize=1024)
def _stems(key: tuple[str, ...]) -> tuple[str, ...]:
    """Lets a feminine or a plural pass."""
    return tuple(word.removesuffix("s").rstrip("e") if len(word) > 4 else word for word in key)


def tongues(language: Language) -> tuple[Language, ...]:
    return (language, *(other for other in LANGUAGES if other != language))


def entries(tables: Iterable[Mapping[str, Words]]) -> Iterator[tuple[str, str]]:
    return ((phrase, key) for table in tables for key, phrases in table.items() for phrase in phrases)


def catalogued(language: Language, system: System, table: Callable[[SystemWords], T]) -> list[T]:
    """One table of a system's catalogue, in each language."""
    return [table(system_words(tongue, system)) for tongue in tongues(language)]


@cache
def trait_words(language: Language, system: System) -> Lexicon[str]:
    spelt = entries(catalogued(language, system, lambda said: said.traits))
    return Lexicon([*spelt, *((trait.name, trait.name) for trait in system.traits)])


@cache
def action_words(language: Language, system: System) -> Lexicon[str]:
    tables = catalogued(language, system, lambda said: {key: action.words for key, action in said.actions.items()})
    offered = {action.key for action in system.actions}
    return Lexicon((phrase, key) for phrase, key in entries(tables) if key in offered)


@cache
def keyword(*names: str) -> Lexicon[str]:
    """The small words of commands, from `[keywords]`."""
    tables = [load(language, "commands")["keywords"] for language in LANGUAGES]
    return Lexicon(entries({name: table[name] for name in names} for table in tables))


def after(text: str, *names: str) -> str | None:
    """What follows one of these keywords, if the text starts with one."""
    found = keyword(*names).leading(text)
    return found[1] if found else None


def without(text: str, *names: str) -> str:
    """The text, less any of these keywords at its start."""
    while (rest := after(text, *names)) is not None:
        text = rest.lstrip("'’ ")
    return text


def split_goal(text: str) -> tuple[str, str]:
    """What comes before the first `pour`, and the text from there on."""
    for word in WORD.finditer(text):
        starts_word = word.start() == 0 or text[word.start() - 1] in " ,;("
        if starts_word and fold(word[0]) in _goal_openers() and after(text[word.start() :], "goal") is not None:
            return trim(text[: word.start()].removesuffix("(")), text[word.start() :]
    return text, ""


@cache
def _goal_openers() -> frozenset[str]:
    return frozenset(
        words(phrase)[0] for tongue in LANGUAGES for phrase in load(tongue, "commands")["keywords"]["goal"]
    )
