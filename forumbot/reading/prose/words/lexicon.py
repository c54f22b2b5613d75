"""Builds the readers' word lists from `prose.toml` and from a game system's words."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import product
from typing import Any

from rapidfuzz.distance import OSA

from forumbot.languages import Language, SystemWords, load, system_words
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import NO_TAGS, Token, Tokens, at, joined, words_of
from forumbot.reading.split.flatten import plain
from rules.scene import ATTACK, DEFEND, FLEE, HEAL, MANOEUVRE, OTHER, PASS, PROTECT, SHOOT, YIELD
from rules.system import System

Phrase = tuple[str, ...]

VERB_CLASSES = {
    ATTACK: Tag.WOUND,
    MANOEUVRE: Tag.MANOEUVRE,
    SHOOT: Tag.SHOOT,
    PASS: Tag.PASS,
    DEFEND: Tag.DODGE,
    PROTECT: Tag.PROTECT,
    HEAL: Tag.HEAL,
    FLEE: Tag.FLEE,
    YIELD: Tag.YIELD,
    OTHER: Tag.DEED,
}
BEFORE_VERB = ("reflexive", "particle")
MIN_ABBREVIATION = 2
MIN_RESPELLED = 5  # letters

_REPEATABLE = frozenset({Tag.WOUND, Tag.MANOEUVRE, Tag.PULL})
_START, _SIGN = re.compile(r"\b(?=(\w..))"), re.compile(r"\W")
_REPEATED = re.compile(r"(\w)(?=\1)")


@lru_cache(maxsize=4096)
def _shared(tags: frozenset[str]) -> frozenset[str]:
    """Tens of thousands of phrases have a few hundred sets of tags between them."""
    return tags


@dataclass(slots=True)
class Lexicon:
    """Phrases and their tags, as a tree of words."""

    tags: frozenset[str] = NO_TAGS
    branches: dict[str, "Lexicon"] = field(default_factory=dict)

    def add(self, phrase: Phrase, *tags: str) -> None:
        node = self
        for word in phrase:
            node = node.branches.get(word) or node.branches.setdefault(word, Lexicon())
        node.tags = _shared(node.tags.union(tags))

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
            if token.word not in self.branches or token.names:
                tagged.append(token)
                place += 1
                continue
            end, tags = self.longest(tokens, place)
            if token.raw in ("à", "À"):
                tags -= {"has"}
            if end == place + 1:
                token = Token(
                    token.word,
                    token.raw,
                    token.start,
                    token.end,
                    token.tags | tags if token.tags else tags,
                    token.number,
                )
            elif tags:
                token = joined(tokens[place:end], tags)
            if not token.number and ("number" in tags or "ordinal" in tags):
                token.number = int(next(iter(token.values("worth")), 0))
            tagged.append(token)
            place = max(end, place + 1)
        return tagged


@dataclass(frozen=True, slots=True)
class Spelling:
    """A language's `[spelling]`."""

    loose_doubles: bool
    alike: Mapping[str, str]
    again: list[str]
    adverbs: list[str]
    participles: list[str]
    suffixes: list[str]
    variants: Mapping[str, str]

    def sound(self, word: str) -> str:
        for letters, same in self.alike.items():
            word = word.replace(letters, same)
        return _REPEATED.sub("", word) if self.loose_doubles else word

    def is_participle(self, verb: Token) -> bool:
        return verb.raw.partition(" ")[0].lower().endswith((*self.participles,))

    def with_variants(self, phrases: Iterable[str]) -> Iterator[str]:
        for phrase in phrases:
            words = phrase.split()
            yield from map(" ".join, product(*([word, *self.variants.get(word, "").split()] for word in words)))


@dataclass(frozen=True, slots=True, eq=False)
class Vocabulary:
    story: Lexicon  # grammar, verbs and nouns
    rolls: Lexicon  # the talk of dice
    told_arguments: Lexicon  # `argument:range=short`, as a story shows it
    typed_arguments: Lexicon  # the same in HRP; `argument:dk` for one that takes a figure
    conjugator: "Conjugator"
    spelling: Spelling
    verbs_by_sound: dict[str, str]
    likeness: dict[str, tuple[str, ...]]  # a word, and the lines of `[likeness]` that hold it
    evocations: dict[str, list[tuple[str, str]]]  # by their first letters: the beginnings of words, with their action

    def evoked(self, text: str) -> list[tuple[int, str]]:
        """Where the text leans toward an action, and toward which."""
        text = _spaced(text) + " "
        found = (
            (start.start(), action)
            for start in _START.finditer(text)
            for words, action in self.evocations.get(start[1], ())
            if text.startswith(words, start.start())
        )
        return list(dict.fromkeys(found))

    def respelled(self, tokens: Tokens) -> list[Token]:
        """`attrappe` and `recogne` are verbs all the same. Adverbs are dropped, as they would cut phrases in two."""
        kept: list[Token] = []
        for token in tokens:
            word = token.word
            if word in self.story.branches or token.tags or len(word) < MIN_RESPELLED:
                if Tag.ADVERB not in self.story.of(word) or not self.story.of(at(kept, len(kept) - 1).word) & {
                    Tag.VERB,
                    Tag.REFLEXIVE,
                }:
                    kept.append(token)
                continue
            if known := self.verbs_by_sound.get(self.spelling.sound(word)) or self._done_again(token):
                kept.append(replace(token, word=known))
            elif not word.endswith((*self.spelling.adverbs,)) or Tag.DETERMINER in self.story.of(
                at(kept, len(kept) - 1).word
            ):
                kept.append(token)
        return kept

    def _done_again(self, token: Token) -> str | None:
        typed = token.raw.lower()
        for prefix in self.spelling.again:
            if typed.startswith(prefix) and self.story.of(stem := token.word.removeprefix(prefix)) & _REPEATABLE:
                return self.verbs_by_sound.get(self.spelling.sound(stem))
        return None

    def with_mistyped_traits(self, tokens: list[Token]) -> list[Token]:
        """`jet de Dextérié`, `Force+Bagare`: only where a trait is due, and one letter away from it."""
        mended = list(tokens)
        for place, token in enumerate(tokens):
            if token.tags or len(token.word) < MIN_RESPELLED:
                continue
            before = at(tokens, place - 1 - at(tokens, place - 1).has(Tag.OF))
            if before.has(Tag.THROW, Tag.PLUS) or at(tokens, place + 1).has(Tag.PLUS):
                for word, node in self.rolls.branches.items():
                    if "trait" in node.tags and OSA.distance(token.word, word, score_cutoff=1) == 1:
                        mended[place] = replace(token, tags=node.tags)
        return mended

    def infinitives(self, verbs: Iterable[str]) -> dict[str, str]:
        """Each form of these verbs, with its infinitive."""
        return {form: verb for verb in verbs for form, _ in self.conjugator.forms(verb)}


@cache
def vocabulary(language: Language, system: System) -> Vocabulary:
    data, told, own = load(language, "prose"), load(language, "prose_story"), system_words(language, system)
    spelling = Spelling(**data["spelling"])
    conjugator = Conjugator(data["conjugation"], *(_listed(told["verbs"][key]) for key in BEFORE_VERB))
    story, rolls = _common(data), _common(data)
    for tag, phrases in data["rolls"].items():
        rolls.add_all(_listed(phrases), Tag(tag))
    _add_traits(rolls, own)
    _add_story_words(story, told, spelling, conjugator)
    _add_actions(story, own, system, conjugator)
    likeness = _add_likenesses(story, told["likeness"]["lines"].splitlines())
    verbs = sorted((word for word, node in story.branches.items() if Tag.VERB in node.tags), key=len, reverse=True)
    sounds = {spelling.sound(word): word for word in verbs}
    evocations: dict[str, list[tuple[str, str]]] = {}
    for action, listed in told["evokes"].items():
        for words in map(_spaced, _listed(listed)):
            evocations.setdefault(words[:3], []).append((words, action))
    return Vocabulary(story, rolls, *_arguments(own, conjugator), conjugator, spelling, sounds, likeness, evocations)


def _spaced(text: str) -> str:
    return _SIGN.sub(" ", plain(text))


def _add_traits(rolls: Lexicon, own: SystemWords) -> None:
    for trait, names in own.traits.items():
        for words in map(words_of, names):
            for form in product(*map(_singular_or_plural, words)):
                rolls.add(form, Tag.TRAIT, f"trait:{trait}")
                for length in range(MIN_ABBREVIATION, len(form[-1]) if len(form) > 1 else 0):
                    rolls.add((*form[:-1], form[-1][:length]), Tag.TRAIT, f"trait:{trait}")  # `Armes bl.`


def _add_story_words(story: Lexicon, told: Mapping[str, Any], spelling: Spelling, conjugator: "Conjugator") -> None:
    for tag, phrases in told["verbs"].items():
        if tag not in BEFORE_VERB:
            conjugator.add(story, spelling.with_variants(_listed(phrases)), Tag.VERB, Tag(tag))
    for tag, phrases in told["clauses"].items():
        story.add_all(spelling.with_variants(_listed(phrases)), Tag(tag))
    for tag, phrases in told["nouns"].items():
        for first, *rest in map(words_of, _listed(phrases)):
            story.add((first, *rest), Tag(tag))
            story.add((f"{first}s", *rest), Tag(tag))


def _add_actions(story: Lexicon, own: SystemWords, system: System, conjugator: "Conjugator") -> None:
    """A word that both `!action` and a story use for an action is its name, and may be a noun."""
    classes = {system.action_for(common): tag for common, tag in reversed(VERB_CLASSES.items())}
    for key, action in own.actions.items():
        tags: list[str] = [classes[key]] if key in classes else [Tag.SPECIAL, f"action:{key}"]
        conjugator.add(story, action.prose, Tag.VERB, *tags)
        story.add_all(set(action.prose) & set(action.words), Tag.REMEDY if key == HEAL else Tag.TECHNIQUE)
        if key not in classes:
            story.add_all(action.words, f"typed:{key}")


def _add_likenesses(story: Lexicon, lines: list[str]) -> dict[str, tuple[str, ...]]:
    likeness: dict[str, tuple[str, ...]] = {}
    for number, line in enumerate(lines):
        people, _, marks = map(_listed, line.partition(";"))
        for words in map(words_of, people):
            if not story.of(words[0]) & {Tag.LOOKS, Tag.FOE, Tag.ANYBODY, Tag.ALLY, Tag.MATE} or len(words) > 1:
                story.add(words, Tag.PERSON)
        for word in (words[0] for words in map(words_of, people + marks) if len(words) == 1):
            likeness[word] = (*likeness.get(word, ()), f"#{number}")
    return likeness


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
    for tag, phrases in (*data["words"].items(), *data["talk"].items()):
        lexicon.add_all(_listed(phrases), Tag(tag))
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
