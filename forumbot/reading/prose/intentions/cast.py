"""Knows the fighters by what the thread has said of them: `le colosse`, `la rousse`, `le pillard à la batte`."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from forumbot.reading.context import Context
from forumbot.reading.prose.intentions.phrases import PEOPLE, PREPOSITIONS, THINGS
from forumbot.reading.prose.words.lexicon import Vocabulary
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, words_of
from rules.scene import Weapon, as_texts

ELLIPSIS = "… "  # starts a description that only tells what a fighter was doing, and where
STEM = 5  # letters

# What a word of a description is worth: what the fighter is, what they wear or hold, and what was near them.
EPITHET, MARK, SETTING = 1.0, 0.6, 0.4
ALIKE = 0.7  # a word of the same stem
COMMON = 0.3  # `homme` and `grand` fit many
AKIN = 0.55  # a word of like meaning
CLOSE = 0.85  # of the best fit, to stay in the running

_words = lru_cache(maxsize=256)(words_of)
_PARTS = frozenset({Tag.BODY, Tag.DISTINCTIVE})
_GENDERS = frozenset({Tag.MASCULINE, Tag.FEMININE})
_ENDS_EPITHET = frozenset({*PREPOSITIONS, Tag.WHILE, Tag.RELATIVE, Tag.SUBORDINATE})
_GRAMMAR = _ENDS_EPITHET | {Tag.DETERMINER, Tag.AND, Tag.IS, Tag.HAS, Tag.HAD, Tag.NEGATION, Tag.REFLEXIVE, Tag.NUMBER}


class Cast:
    def __init__(self, context: Context, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._fighters = vocabulary, context.scene.fighters
        self._index: dict[str, dict[str, float]] = defaultdict(dict)
        self._genders: dict[str, str] = {}
        self._weapons = {
            word: Tag.RANGED if is_ranged(weapon, vocabulary) else Tag.WEAPON
            for fighter in self._fighters.values()
            for weapon in fighter.weapons
            for word in _words(weapon.name)[:1]
        }
        for name, fighter in self._fighters.items():
            told = (*as_texts(fighter.features.get("description")), *context.descriptions.get(name, ()))
            weapons = tuple(weapon.name for weapon in fighter.weapons)
            keys, gender = _portrait(vocabulary, fighter.group or name, told, weapons)
            self._genders[name] = str(fighter.features.get("gender", gender))
            for key, worth in keys.items():
                self._index[key][name] = worth

    def gender(self, name: str) -> str:
        """Empty if nothing tells."""
        return self._genders[name]

    def lacks_gun(self, name: str) -> bool:
        weapons = self._fighters[name].weapons
        return bool(weapons) and not any(is_ranged(weapon, self._vocabulary) for weapon in weapons)

    def identify(self, phrase: Token) -> Token:
        """Tags a noun phrase that stands for somebody, and gives it the fighters that it fits best."""
        if phrase.is_unknown and (owners := self._index.get(phrase.word.rstrip("sxe"))):
            return phrase.tagged((), _best(owners, MARK))  # `le tas de chrome`
        if not phrase.has(Tag.NOUN) or phrase.has(Tag.LISTED):
            return phrase.tagged(phrase.tags | {Tag.SOMEONE}) if phrase.names or phrase.has(Tag.LATTER) else phrase
        if phrase.names:
            fits = self._fits(phrase, phrase.names) if phrase.has(Tag.UNSURE) else {}
            shared = min(fits.get(name, 0) for name in phrase.names)
            names = _best({name: fit - shared for name, fit in fits.items()}, COMMON * COMMON) or phrase.names
            tags = phrase.tags if len(names) == len(phrase.names) else phrase.tags - {Tag.UNSURE} | {Tag.DESCRIBED}
            return phrase.tagged(tags | {Tag.SOMEONE} | ({Tag.UNSURE} if len(names) > 1 and fits else set()), names)
        if not phrase.has(*PEOPLE, Tag.WEAPON, Tag.RANGED, Tag.FIST) and phrase.has(Tag.MY, Tag.HIS, Tag.DEFINITE):
            kinds = {self._weapons[word] for word in phrase.word.split() if word in self._weapons}
            phrase = phrase.tagged(phrase.tags - {Tag.THING} | kinds) if kinds else phrase  # a sheet names it
        is_person = phrase.has(*PEOPLE, Tag.LOOKS) or (phrase.has(Tag.OTHER) and " " not in phrase.word)
        if phrase.has(*THINGS) and not phrase.has(*PEOPLE):
            is_telling = (
                (phrase.has(Tag.DISTINCTIVE, Tag.TELLING) or not phrase.has(Tag.BODY))
                and not phrase.has(Tag.MY, Tag.BLOW, Tag.HARMLESS, Tag.FIST)
                and (phrase.has(Tag.TELLING) or not phrase.has(Tag.THING))
            )
            return phrase.tagged(phrase.tags, _best(self._fits(phrase, self._fighters, trail=False), MARK) * is_telling)
        fits = {} if phrase.has(Tag.INDEFINITE) and is_person else self._fits(phrase, self._fighters, trail=is_person)
        names = _best(fits, COMMON * (ALIKE if phrase.has(Tag.LOOKS) else 1.03) if is_person else SETTING * ALIKE)
        is_known = bool(names) and not phrase.has(Tag.INDEFINITE, Tag.MY, Tag.HIS) and max(fits.values()) >= MARK * AKIN
        someone = (
            {Tag.SOMEONE} if is_person or is_known else {Tag.FAINT} if max(fits.values(), default=0) < MARK else set()
        )
        return phrase.tagged(phrase.tags | someone | ({Tag.DESCRIBED} if names else set()), names)

    def _fits(self, phrase: Token, among: Iterable[str], *, trail: bool = True) -> dict[str, float]:
        fits: dict[str, float] = defaultdict(float)
        words = [(word, 1.0) for word in phrase.word.split()] + [
            (word, 0.8) for word in phrase.trail if trail and self._vocabulary.story.of(word) & _PARTS != {Tag.BODY}
        ]
        for word, weight in words:
            best: dict[str, float] = {}
            for key, likeness in _keys(self._vocabulary, word):
                for name, worth in self._index.get(key, {}).items():
                    best[name] = max(best.get(name, 0), worth * likeness)
            for name, fit in best.items():
                fits[name] += fit * weight
        gender = gender_of(phrase) if phrase.has(Tag.ANYBODY, Tag.LOOKS) else ""
        return {
            name: fits[name] * (0.3 if gender and self._genders[name] not in ("", gender) else 1)
            for name in among
            if name in fits and not self._fighters[name].out
        }


def is_ranged(weapon: Weapon, vocabulary: Vocabulary) -> bool:
    has_a_range = not weapon.properties.keys().isdisjoint({"ranged", "range", "aim"})
    return has_a_range or any(Tag.RANGED in vocabulary.story.of(word) for word in _words(weapon.name))


def gender_of(token: Token) -> str:
    genders = token.tags & _GENDERS
    return next(iter(genders)) if len(genders) == 1 else ""


def _best(fits: dict[str, float], least: float) -> tuple[str, ...]:
    best = max(fits.values(), default=0)
    return tuple(name for name, fit in fits.items() if fit >= max(best * CLOSE, least - 1e-9))


@lru_cache(maxsize=4096)
def _keys(vocabulary: Vocabulary, word: str) -> tuple[tuple[str, float], ...]:
    """The keys under which a word is filed and looked up, each with its likeness to the word."""
    tags = vocabulary.story.of(word)
    alike = vocabulary.likeness.get(word) or vocabulary.likeness.get(word[:-1], ())
    if root := next(
        (
            word.removesuffix(end)
            for end in vocabulary.spelling.suffixes
            if word.endswith(end) and Tag.BODY in vocabulary.story.of(word.removesuffix(end))
        ),
        "",
    ):
        return ((root.rstrip("sxe"), 1), (word.rstrip("sxe"), 1), *((key, AKIN) for key in alike))  # `jawless`, `barbu`
    if (len(word) < 3 or tags & _GRAMMAR or tags & {Tag.FILLER, Tag.ORDINAL, Tag.OTHER}) and not alike:
        return ()
    weight = COMMON if tags & {Tag.ANYBODY, Tag.LOOKS} and not (alike and Tag.LOOKS in tags) else 1
    weight *= 0.6 if Tag.LOOKS in tags and alike else 1
    stems = [f"{word[:STEM]}-"] if len(word) >= STEM and not tags & {Tag.THING, Tag.ANYBODY} else []
    return (
        (word.rstrip("sxe"), weight),
        *((key, weight * ALIKE) for key in stems),
        *((key, weight * AKIN) for key in alike),
    )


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
            if (
                Tag.VERB in tags
                and not tags & {*PEOPLE, *THINGS}
                and worth == SETTING
                and not tags & {Tag.RUSH, Tag.APPROACH}
            ):
                continue
            if worth == EPITHET and place < 2 and not tags & {Tag.HIS, Tag.MY}:
                genders += tags & _GENDERS
            for key, _ in _keys(vocabulary, word) if text is not name or tags & {*PEOPLE, Tag.LOOKS} else ():
                keys[key] = max(keys.get(key, 0), worth)
    return keys, genders[0] if genders else ""
