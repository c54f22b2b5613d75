"""Builds the readers' word lists from `prose.toml` and from a game system's words."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from typing import Any

from rapidfuzz.distance import OSA

from forumbot.languages import Language, SystemWords, load, system_words
from forumbot.reading.prose.words.tokens import NO_TAGS, Token, Tokens, at, joined, words_of
from rules.scene import ATTACK, MANOEUVRE, PASS, SHOOT
from rules.system import System

Phrase = tuple[str, ...]

VERB_CLASSES = {ATTACK: "wound", MANOEUVRE: "manoeuvre", SHOOT: "shoot", PASS: "pass"}
BEFORE_VERB = ("reflexive", "particle")
MIN_ABBREVIATION = 2
MIN_RESPELLED = 5  # letters

_REPEATED = re.compile(r"(\w)\1+")


@dataclass(slots=True)
class Lexicon:
    """Phrases and their tags, as a tree of words."""

    tags: frozenset[str] = NO_TAGS
    branches: dict[str, "Lexicon"] = field(default_factory=dict)

    def add(self, phrase: Phrase, *tags: str) -> None:
        node = self
        for word in phrase:
            node = node.branches.get(word) or node.branches.setdefault(word, Lexicon())
        node.tags = node.tags.union(tags)

    def add_all(self, phrases: Iterable[str], *tags: str) -> None:
        for phrase in phrases:
            self.add(words_of(phrase), *tags)

    def of(self, word: str) -> frozenset[str]:
        return self.branches[word].tags if word in self.branches else NO_TAGS

    def longest(self, tokens: Tokens, start: int) -> tuple[int, frozenset[str]]:
        """Where the longest phrase that starts here ends, and its tags."""
        node, end, found = self, start, (start, NO_TAGS)
        while end < len(tokens) and not tokens[end].names and tokens[end].word in node.branches:
            node, end = node.branches[tokens[end].word], end + 1
            if node.tags:
                found = end, node.tags
        return found

    def tag(self, tokens: Tokens) -> list[Token]:
        """Each phrase becomes one token."""
        tagged, place = [], 0
        while place < len(tokens):
            token = tokens[place]
            end, tags = self.longest(tokens, place)
            if token.raw in ("à", "À"):
                tags -= {"has"}
            if end == place + 1:
                token = Token(token.word, token.raw, token.start, token.end, token.tags | tags, token.number)
            elif tags:
                token = joined(tokens[place:end], tags)
            if token.has("number", "ordinal") and not token.number:
                token.number = int(next(iter(token.values("worth")), 0))
            tagged.append(token)
            place = max(end, place + 1)
        return tagged


@dataclass(frozen=True, slots=True)
class Vocabulary:
    story: Lexicon  # grammar, verbs and nouns
    rolls: Lexicon  # the talk of dice
    told_arguments: Lexicon  # `argument:range=short`, as a story shows it
    typed_arguments: Lexicon  # the same in HRP; `argument:dk` for one that takes a figure
    conjugator: "Conjugator"
    spellings: dict[str, str]  # each verb form, by its spelling with no doubled letter

    def respelled(self, token: Token) -> Token:
        """`attrappe` and `assome` are verbs all the same."""
        if token.tags or token.word in self.story.branches or len(token.word) < MIN_RESPELLED:
            return token
        known = self.spellings.get(_REPEATED.sub(r"\1", token.word))
        return replace(token, word=known) if known else token

    def with_mistyped_traits(self, tokens: list[Token]) -> list[Token]:
        """`jet de Dextérié`, `Force+Bagare`: only where a trait is due, and one letter away from it."""
        mended = list(tokens)
        for place, token in enumerate(tokens):
            if token.tags or len(token.word) < MIN_RESPELLED:
                continue
            before = at(tokens, place - 1 - at(tokens, place - 1).has("of"))
            if before.has("throw", "plus") or at(tokens, place + 1).has("plus"):
                for word, node in self.rolls.branches.items():
                    if "trait" in node.tags and OSA.distance(token.word, word, score_cutoff=1) == 1:
                        mended[place] = replace(token, tags=node.tags)
        return mended

    def infinitives(self, verbs: Iterable[str]) -> dict[str, str]:
        """Each form of these verbs, with its infinitive."""
        return {form: verb for verb in verbs for form, _ in self.conjugator.forms(verb)}


@cache
def vocabulary(language: Language, system: System) -> Vocabulary:
    data, own = load(language, "prose"), system_words(language, system)
    conjugator = Conjugator(data["conjugation"], *(_listed(data["verbs"][key]) for key in BEFORE_VERB))
    story, rolls = _common(data), _common(data)
    for tag, phrases in data["verbs"].items():
        if tag not in BEFORE_VERB:
            conjugator.add(story, _listed(phrases), "verb", tag)
    for table, lexicon in (("clauses", story), ("nouns", story), ("talk", story), ("talk", rolls), ("rolls", rolls)):
        for tag, phrases in data[table].items():
            lexicon.add_all(_listed(phrases), tag)
    for trait, names in own.traits.items():
        for words in map(words_of, names):
            for spelling in product(*map(_singular_or_plural, words)):
                rolls.add(spelling, "trait", f"trait:{trait}")
                for length in range(MIN_ABBREVIATION, len(spelling[-1]) if len(spelling) > 1 else 0):
                    rolls.add((*spelling[:-1], spelling[-1][:length]), "trait", f"trait:{trait}")  # `Armes bl.`
    for key, action in own.actions.items():
        tags = ("verb", VERB_CLASSES[key]) if key in VERB_CLASSES else ("special", f"action:{key}")
        conjugator.add(story, action.prose, *tags)
        if key not in VERB_CLASSES:
            story.add_all(action.words, f"typed:{key}")
    verbs = [word for word, node in story.branches.items() if "verb" in node.tags]
    spellings = (
        {_REPEATED.sub(r"\1", word): word for word in sorted(verbs, key=len, reverse=True)}
        if data["spelling"]["loose_doubles"]
        else {}
    )
    return Vocabulary(story, rolls, *_arguments(own, conjugator), conjugator, spellings)


def _arguments(own: SystemWords, conjugator: "Conjugator") -> tuple[Lexicon, Lexicon]:
    told, typed = Lexicon(), Lexicon()
    for key, parameter in own.action_parameters.items():
        typed.add_all(parameter.words, f"argument:{key}")
        for choice, names in parameter.choices.items():
            typed.add_all(names, f"argument:{key}={choice}")
        for choice, names in parameter.prose.items():
            conjugator.add(told, names, f"argument:{key}={choice}")
    return told, typed


def _common(data: Mapping[str, Any]) -> Lexicon:
    lexicon = Lexicon()
    for tag, phrases in data["words"].items():
        lexicon.add_all(_listed(phrases), tag)
    for kind, first in (("number", 0), ("ordinal", 1)):
        for worth, forms in enumerate(_listed(data["counting"][kind]), first):
            lexicon.add_all(forms.split("/"), kind, f"worth:{worth}")
    return lexicon


def _singular_or_plural(word: str) -> set[str]:
    return {word, word.removesuffix("s"), word.removesuffix("s") + "s"} if len(word) > 3 else {word}


def _listed(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",") if phrase.strip()]


class Conjugator:
    """The longest ending in `[conjugation]` gives a verb its forms. A few too many do no harm."""

    def __init__(self, endings: Mapping[str, Mapping[str, str]], reflexives: list[str], particles: list[str]) -> None:
        self._endings, self._particles = endings, particles
        self._reflexives = [words_of(pronoun) for pronoun in reflexives]

    def add(self, lexicon: Lexicon, phrases: Iterable[str], *tags: str) -> None:
        for phrase in phrases:
            words = words_of(phrase)
            is_reflexive = len(words) > 1 and words[:1] in self._reflexives
            start = is_reflexive + (words[is_reflexive] in self._particles)
            particle, (verb, *rest) = words[is_reflexive:start], words[start:]
            for form, tense in self.forms(verb):
                for pronoun in self._reflexives if is_reflexive else [()]:
                    if len(pronoun) < 2:
                        lexicon.add((*pronoun, *particle, form, *rest), tense, *tags)
                    elif tense == "participle":
                        lexicon.add((*pronoun, form, *rest), "past", *tags)

    def forms(self, verb: str) -> Iterator[tuple[str, str]]:
        yield verb, "infinitive"
        cut = next((cut for cut in range(len(verb) + 1) if f"-{verb[cut:]}" in self._endings), None)
        if cut is not None:
            for tense, endings in self._endings[f"-{verb[cut:]}"].items():
                yield from ((verb[:cut] + ending.strip("-"), tense) for ending in endings.split())
