"""Knows the fighters by what the thread has said of them: `le colosse`, `la rousse`, `le pillard à la batte`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import nlargest

from forumbot.reading.context import Context
from forumbot.reading.prose.intentions.phrases import PEOPLE, PREPOSITIONS, THINGS
from forumbot.reading.prose.words.lexicon import Vocabulary
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, words_of
from rules.scene import Weapon, as_texts

ELLIPSIS = "… "  # starts a description that only tells what a fighter was doing, and where
STEM, MAX_TRAIL = 5, 5  # letters; tokens

# What a word of a description is worth: what the fighter is, what they wear or hold, and what was near them.
EPITHET, MARK, SETTING = 1.0, 0.6, 0.4
ALIKE, AKIN, COMMON = 0.7, 0.55, 0.3  # a word of the same stem; of like meaning; that fits many, as `grand` does
CLOSE = 0.85  # of the best fit, to stay in the running

_words = lru_cache(maxsize=256)(words_of)
_TRAILS = (Tag.TO, Tag.OF, Tag.WHILE, Tag.RELATIVE, Tag.GERUND, Tag.BESIDE, Tag.LOOKS, Tag.ADJECTIVE, Tag.PERSON)
_GENDERS = frozenset({Tag.MASCULINE, Tag.FEMININE})
_ENDS_EPITHET = frozenset({*PREPOSITIONS, Tag.WHILE, Tag.RELATIVE, Tag.SUBORDINATE})
_GRAMMAR = _ENDS_EPITHET | {Tag.DETERMINER, Tag.AND, Tag.IS, Tag.HAS, Tag.HAD, Tag.NEGATION, Tag.NUMBER, Tag.FILLER}


class Cast:
    def __init__(self, context: Context, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._fighters = vocabulary, context.scene.fighters
        self._index: dict[str, dict[str, float]] = defaultdict(dict)
        self._fits: dict[str, dict[str, float]] = {}
        self._weapons: dict[str, Tag] = {}
        self.genders: dict[str, str] = {}  # empty if nothing tells
        for name, fighter in self._fighters.items():
            told = (*as_texts(fighter.features.get("description")), *context.descriptions.get(name, ()))
            keys, gender = _portrait(vocabulary, fighter.group or name, told, (*(one.name for one in fighter.weapons),))
            self.genders[name] = str(fighter.features.get("gender", gender))
            for key, worth in keys.items() if not fighter.out else ():
                self._index[key][name] = worth
            for weapon in fighter.weapons:
                kind = Tag.RANGED if _is_ranged(weapon, vocabulary) else Tag.WEAPON
                self._weapons |= dict.fromkeys(_words(weapon.name)[:1], kind)

    def has_gun(self, name: str) -> bool | None:
        """By the first weapon on the sheet, if any."""
        return next((_is_ranged(one, self._vocabulary) for one in self._fighters[name].weapons), None)

    def identified(self, phrases: Tokens) -> list[Token]:
        """Tags each noun phrase that stands for somebody, and gives it the fighters that it fits best."""
        return [self._identify(one, phrases[place + 1 : place + 1 + MAX_TRAIL]) for place, one in enumerate(phrases)]

    def _identify(self, phrase: Token, following: Tokens) -> Token:
        if phrase.has(Tag.UNSURE) and not phrase.has(Tag.LISTED, Tag.NUMBERED):  # `le voyou à la batte`
            fits = self.fits([*phrase.word.split()[:-1], *_trail(following)])
            name, second = nlargest(2, (*phrase.names, ""), lambda name: fits[name])
            if fits[name] - fits[second] > COMMON * COMMON:
                doubts = {Tag.UNSURE, *[Tag.NAME] * (fits[name] - fits[second] < COMMON)}
                return phrase.tagged(phrase.tags - doubts | {Tag.SOMEONE, Tag.DESCRIBED}, (name,))
        if phrase.names or phrase.has(Tag.LATTER):
            return phrase.tagged(phrase.tags | {Tag.SOMEONE})
        if not phrase.has(Tag.NOUN):
            return phrase
        words = phrase.word.split()
        if not phrase.has(*PEOPLE):
            if not phrase.has(Tag.WEAPON, Tag.RANGED) and (kinds := {*filter(None, map(self._weapons.get, words))}):
                return phrase.tagged(phrase.tags - {Tag.THING} | kinds)  # a sheet names it
            if phrase.has(*THINGS):
                return phrase
        is_person = phrase.has(*PEOPLE, Tag.LOOKS) or (phrase.has(Tag.OTHER) and len(words) == 1)
        fits = (
            {}
            if phrase.has(Tag.INDEFINITE) and not is_person
            else self.fits([*words, *_trail(following if is_person or phrase.has(Tag.DEFINITE) else ())])
        )
        best = max(fits.values(), default=0)
        least = COMMON * 1.03 if is_person else EPITHET if phrase.has(Tag.MY, Tag.HIS) else MARK * AKIN
        if phrase.has(Tag.ANYBODY) and gender_of(phrase) == Tag.FEMININE and best < least:
            fits = {name: least for name, gender in self.genders.items() if gender == Tag.FEMININE}  # `la femme`
        if names := tuple(name for name, fit in fits.items() if fit >= max(best * CLOSE, least)):
            return phrase.tagged(phrase.tags | {Tag.SOMEONE, Tag.DESCRIBED}, names)
        return phrase.tagged(phrase.tags | {Tag.SOMEONE}) if is_person else phrase

    def fits(self, words: Iterable[str]) -> dict[str, float]:
        """How much these words recall each fighter's description."""
        found: dict[str, float] = defaultdict(float)
        for word in words:
            if word not in self._fits:
                keyed = (
                    (name, worth * like)
                    for key, like in _keys(self._vocabulary, word)
                    for name, worth in self._index.get(key, {}).items()
                )
                self._fits[word] = dict(sorted(keyed, key=lambda fit: fit[1]))  # the best of each fighter's comes last
            for name, fit in self._fits[word].items():
                found[name] += fit
        return found


def _trail(following: Tokens) -> Iterator[str]:
    """The next words, if they may tell which one is meant: `à la batte`, `qui garde la passerelle`."""
    if following and (following[0].is_unknown or following[0].has(*_TRAILS)) and not following[0].has(Tag.HAS):
        for token in following:
            is_own_verb = token.has(Tag.VERB) and following[0].has(Tag.RELATIVE, Tag.GERUND)
            if token.names or (
                token.has(Tag.SIGN, Tag.AND, Tag.VERB, Tag.MY, Tag.HIS, Tag.PURPOSE) and not is_own_verb
            ):
                break
            yield from token.word.split()


def _is_ranged(weapon: Weapon, vocabulary: Vocabulary) -> bool:
    has_a_range = not weapon.properties.keys().isdisjoint({"ranged", "range", "aim"})
    return has_a_range or any(Tag.RANGED in vocabulary.story.of(word) for word in _words(weapon.name))


def gender_of(token: Token) -> str:
    genders = token.tags & _GENDERS
    return next(iter(genders)) if len(genders) == 1 else ""


@lru_cache(maxsize=4096)
def _keys(vocabulary: Vocabulary, word: str) -> tuple[tuple[str, float], ...]:
    """The keys under which a word is filed and looked up, each with its likeness to the word."""
    tags = vocabulary.story.of(word)
    alike = vocabulary.likeness.get(word) or vocabulary.likeness.get(word[:-1], ())
    if (len(word) < 3 or tags & _GRAMMAR or tags & {Tag.ORDINAL, Tag.OTHER}) and not alike:
        return ()
    weight = MARK if Tag.LOOKS in tags and alike else COMMON if tags & {Tag.ANYBODY, Tag.LOOKS} else 1
    stems = [(f"{word[:STEM]}-", weight * ALIKE)] if len(word) >= STEM and not tags & {Tag.THING, Tag.ANYBODY} else []
    roots = [word.removesuffix(end) for end in vocabulary.spelling.suffixes if word.endswith(end)]
    stems += [(root.rstrip("sxe"), weight) for root in roots[:1] if len(root) >= 3]
    return ((word.rstrip("sxe"), weight), *stems, *((key, weight * AKIN) for key in alike))


@lru_cache(maxsize=1024)
def _portrait(
    vocabulary: Vocabulary, name: str, descriptions: tuple[str, ...], weapons: tuple[str, ...]
) -> tuple[dict[str, float], str]:
    """A fighter's keys with their worth, and their gender."""
    keys: dict[str, float] = {}
    genders: list[str] = []
    for text, worth in (*((text, EPITHET) for text in (*descriptions, name)), *((text, MARK) for text in weapons)):
        worth = SETTING if text.startswith(ELLIPSIS) else worth
        for place, word in enumerate(words_of(text)):
            tags = vocabulary.story.of(word)
            if Tag.INSTEAD in tags:
                break  # `sans casque`
            worth = min(worth, MARK) if tags & _ENDS_EPITHET else worth
            if worth == EPITHET and place < 2 and not tags & {Tag.HIS, Tag.MY}:
                genders += tags & _GENDERS
            is_deed = Tag.VERB in tags and not tags & {*PEOPLE, *THINGS} and worth == SETTING
            for key, _ in (
                () if is_deed or (text is name and not tags & {*PEOPLE, Tag.LOOKS}) else _keys(vocabulary, word)
            ):
                keys[key] = max(keys.get(key, 0), worth)
    return keys, genders[0] if genders else ""
