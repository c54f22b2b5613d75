"""Finds the fighters in a text: by name, surname, title, number, alias or account, shortened or mistyped."""

from collections import defaultdict
from functools import lru_cache

from rapidfuzz.distance import OSA

from forumbot.reading.context import Context
from forumbot.reading.prose.words.lexicon import Lexicon, Vocabulary
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, joined, skip, words_of

MIN_PART = 3  # letters in a word that can stand for a whole name
MIN_MISTYPED = 4
MIN_MISTYPED_LOWER_CASE = 6

NAME = frozenset({"name"})
UNSURE = frozenset({"name", "unsure"})  # one of `names`, but the text does not say which
PLURAL = frozenset({"name", "several"})

_words = lru_cache(maxsize=1024)(words_of)


class Roster:
    def __init__(self, context: Context, vocabulary: Vocabulary) -> None:
        self._fighters, self._vocabulary, self._is_gm = context.scene.fighters, vocabulary, context.is_gm
        self._index = Lexicon()
        self._groups: dict[str, list[str]] = defaultdict(list)
        self._guesses: dict[tuple[str, bool, bool], frozenset[str]] = {}
        for name, fighter in self._fighters.items():
            words = _words(name)
            group = _words(fighter.group) or (words[:-1] if words and words[-1].isdigit() else ())
            if group:
                self._add_group(group, name)
            else:
                self._add_name(words, name)
            for alias in (*context.aliases.get(name, ()), context.accounts.get(name, "")):
                words = _words(alias)
                if words := words[len(words) > 1 and "determiner" in vocabulary.story.of(words[0]) :]:
                    self._index.add(words, f"whole:{name}")

    def _add_name(self, words: tuple[str, ...], name: str) -> None:
        self._index.add(words, f"whole:{name}")
        for place, word in enumerate(words):
            if self._is_telling(word):
                self._index.add((word,), f"part:{name}", *(["title"] if place == 0 and len(words) > 1 else []))

    def _add_group(self, words: tuple[str, ...], name: str) -> None:
        key = " ".join(words)
        self._groups[key].append(name)
        if len(self._groups[key]) > 1:
            return
        for form in {words, *((word,) for word in (words[0], words[-1]) if self._is_telling(word))}:
            self._index.add(form, f"group:{key}")
            for ending in ("s", "x"):
                first, last = form[0] + ending, form[-1] + ending
                for plural in ((first, *form[1:]), (*form[:-1], last), tuple(word + ending for word in form)):
                    self._index.add(plural, f"group:{key}", "plural")

    def _is_telling(self, word: str) -> bool:
        return len(word) >= MIN_PART and not self._vocabulary.story.of(word) & {"determiner", "of", "filler", "and"}

    def find(self, tokens: Tokens) -> list[Token]:
        """Each mention becomes one token."""
        tokens = [
            token for place, token in enumerate(tokens) if token.word != "." or not self._shortens_group(tokens, place)
        ]
        words = [self._plain(token) for token in tokens]
        uses_capitals = any(token.is_capitalised for token in tokens)
        found: list[Token] = []
        place = 0
        while place < len(tokens):
            end, mention = self._mention(words, place, uses_capitals) or (place + 1, tokens[place])
            if mention.names and mention.has(Tag.NUMBERED):
                while found and found[-1].start >= mention.start:
                    found.pop()
            if mention.names:
                del found[len(found) - self._civility(found) :]
            if mention.names and found and found[-1].names and _completes(found[-1], mention):
                first = found.pop()
                mention = joined([first, mention], NAME, tuple(set(first.names) & set(mention.names)))
            found.append(mention)
            place = end
        return found

    def _civility(self, before: Tokens) -> int:
        """How many of the last words only announce a name: `messire`, `mademoiselle d'`."""
        tags = [self._vocabulary.story.of(at(before, len(before) - back).word) for back in (1, 2)]
        return 1 if "civility" in tags[0] else 2 if "of" in tags[0] and "civility" in tags[1] else 0

    def _shortens_group(self, tokens: Tokens, place: int) -> bool:
        """The full stop of `voy. 2`, or of `Mr. Okonkwo`."""
        if (
            Tag.SHORTENED in self._vocabulary.story.of(at(tokens, place - 1).word)
            and at(tokens, place - 1).is_capitalised
        ):
            return True
        if not at(tokens, place + 1).has(Tag.FIGURE):
            return False
        word = at(tokens, place - 1).word
        return bool(word) and any(group.startswith(word) and group != word for group in self._groups)

    def _plain(self, token: Token) -> Token:
        tags = self._vocabulary.story.of(token.word)
        if Tag.NUMBER in tags or Tag.ORDINAL in tags:
            return self._vocabulary.story.tag([token])[0]
        return Token(token.word, token.raw, token.start, token.end, token.tags | tags, token.number) if tags else token

    def _mention(self, words: Tokens, start: int, uses_capitals: bool) -> tuple[int, Token] | None:
        word = words[start]
        if word.tags and len(word.word) > 1 and word.word not in self._index.branches and Tag.ORDINAL not in word.tags:
            return None
        end, tags = self._index.longest(words, start)
        if not tags:
            end, tags = start + 1, self._guess(words, start)
        if not tags:
            return self._bare_ordinal(words, start)
        key = joined(words[start:end], tags)
        if groups := key.values("group"):
            members = [name for group in groups for name in self._groups[group]]
            if not key.values("whole") or at(words, end).has(Tag.FIGURE):
                return self._members(words, start, end, members, key.has(Tag.PLURAL))
        names = key.values("whole") or key.values("part")
        if end == start + 1 and self._is_common_word(words, start, key, names, uses_capitals):
            return None
        return end, self._token(words[start:end], names, UNSURE)

    def _is_common_word(self, words: Tokens, place: int, key: Token, names: list[str], uses_capitals: bool) -> bool:
        """`la roche` is not Capitaine Roche, nor `un jet de pierre` Pierre; `le capitaine` is him."""
        word, before = words[place], at(words, place - 1)
        if word.is_capitalised:
            return False
        if before.has(Tag.FIRST, Tag.THIRD, Tag.MY, Tag.HIS, Tag.YOUR) and word.has(
            Tag.VERB, Tag.BODY, Tag.THING, Tag.WEAPON
        ):
            return True
        if (
            key.has("title")
            and word.has(Tag.LOOKS, Tag.BODY, Tag.THING, Tag.WEAPON, Tag.FIST)
            and not at(words, place + 1).is_capitalised
        ):
            return True  # `le petit` need not be Petit Tom
        if uses_capitals and word.has(Tag.VERB, Tag.WEAPON, Tag.BODY) and not before.has(Tag.DETERMINER):
            return True
        is_npc = not self._fighters[names[0]].is_player  # a GM brings one in as `un troll`, or `son cocher`
        is_noun = (key.has("title") and not before.has(Tag.INDEFINITE)) or (
            is_npc and (self._is_gm or key.values("whole"))
        )
        return before.has(Tag.DETERMINER) and not is_noun and key.word in (_words(names[0]))

    def _guess(self, words: Tokens, place: int) -> frozenset[str]:
        """A name that is shortened (`voy 2`, `Élo`) or mistyped (`Guilaume`)."""
        word, following = words[place], at(words, place + 1)
        is_numbered = following.has(Tag.FIGURE) and (len(word.word) >= MIN_PART or following.start == word.end)
        if not word.word.isalpha() or (word.tags and not (is_numbered and len(word.word) == 1)):
            return frozenset()
        is_proper = word.is_capitalised and not at(words, place - 1).has(Tag.STOP, Tag.EDGE)
        key = word.word, is_numbered, is_proper
        if key not in self._guesses:
            self._guesses[key] = frozenset(
                tag
                for known, node in self._index.branches.items()
                if known[0] == word.word[0] and _resembles(word.word, known, node.tags, is_numbered, is_proper)
                for tag in node.tags
                if tag != "plural" or word.word[-1] in "sx"
            )
        return self._guesses[key]

    def _members(self, words: Tokens, start: int, end: int, members: list[str], plural: bool) -> tuple[int, Token]:
        numbers, after = _numbers_after(words, end, plural)
        link = start - 1 - at(words, start - 1).has(Tag.NUMBER)  # `le second des deux voyous`
        before = link - 1 if plural and at(words, link).has(Tag.OF) else start - 1
        if not numbers and at(words, before).has(Tag.ORDINAL):
            numbers, start = [words[before].number], before
        chosen = [name for name in members if _number_of(name) in numbers]
        if numbers and not chosen and len(members) > 1:
            return after, joined(words[start:after], UNSURE | {"numbered", "other"}, self._standing(members))
        if chosen:
            return after, joined(words[start:after], (PLURAL if len(chosen) > 1 else NAME) | {"numbered"}, (*chosen,))
        mention = self._token(words[start:end], members, PLURAL if plural else UNSURE)
        if at(words, start - 1).has(Tag.OTHER):
            mention.tags |= {"other"}
        return end, mention

    def _bare_ordinal(self, words: Tokens, place: int) -> tuple[int, Token] | None:
        """`le second` alone, when the fight has a single group; but `frapper le premier` means `first`."""
        word, following = words[place], at(words, place + 1)
        if not word.has(Tag.ORDINAL) or len(self._groups) != 1 or not at(words, place - 1).has(Tag.DEFINITE):
            return None
        if at(words, place - 2).has(Tag.TAKE) or (at(words, place - 1).has(Tag.FEMININE) and following.has(Tag.BLOW)):
            return None
        is_adverb = word.number == 1 and not at(words, place - 2).has(Tag.AIM, Tag.SIGN, Tag.AND)
        if is_adverb or not following.has(
            Tag.SIGN,
            Tag.PURPOSE,
            Tag.FINITE,
            Tag.HAS,
            Tag.HAD,
            Tag.IS,
            Tag.REFLEXIVE,
            Tag.CLITIC,
            Tag.AIM,
            Tag.AND,
            Tag.NAME,
        ):
            return None
        members = [name for name in next(iter(self._groups.values())) if _number_of(name) == word.number]
        return (place + 1, joined([word], NAME | {"rank"}, (*members,))) if members else None

    def _token(self, words: Tokens, names: list[str], if_several: frozenset[str]) -> Token:
        standing = self._standing(names)
        return joined(words, if_several if len(standing) > 1 else NAME, standing)

    def _standing(self, names: list[str]) -> tuple[str, ...]:
        return tuple(name for name in names if not self._fighters[name].out) or tuple(names)


def _resembles(word: str, known: str, tags: frozenset[str], is_numbered: bool, is_proper: bool) -> bool:
    is_group = any(tag.startswith("group:") for tag in tags)
    if known.startswith(word) and "plural" not in tags:
        return (is_numbered and is_group) or (is_proper and len(word) >= MIN_PART) or len(word) >= len(known) - 1 > 4
    if min(len(word), len(known)) < MIN_MISTYPED or OSA.distance(word, known, score_cutoff=1) > 1:
        return False
    is_long = len(known) >= MIN_MISTYPED_LOWER_CASE and not is_group
    return is_proper or (is_numbered and is_group) or is_long or sorted(word) == sorted(known)


def _numbers_after(words: Tokens, start: int, plural: bool) -> tuple[list[int], int]:
    """`2`, `n°2`, `deux`, `1 et 2`; but in `au voyou deux coups`, the number counts the blows."""
    if not plural and all(at(words, start + step).has(tag) for step, tag in enumerate(("open", "figure", "close"))):
        return [words[start + 1].number], start + 3
    numbers: list[int] = []
    end = start
    place = skip(
        words, start + (at(words, start).has(Tag.MINUS) and at(words, start + 1).has(Tag.FIGURE)), 1, Tag.NUMERO
    )
    while at(words, place).has(Tag.NUMBER):
        word, following = words[place], at(words, place + 1)
        is_article = word.has(Tag.DETERMINER) and place == start and not following.has(Tag.SIGN, Tag.PURPOSE)
        if is_article or following.has(Tag.TIMES) or (following.has(Tag.BLOW) and not word.has(Tag.FIGURE)):
            break
        if numbers and not (word.has(Tag.FIGURE) and (plural or following.has(Tag.SIGN, Tag.VERB, Tag.REFLEXIVE))):
            break
        numbers.append(word.number)
        end = place + 1
        if not (following.has(Tag.AND) or (plural and following.word == ",")):
            break
        place += 2
    return numbers, end


@lru_cache(maxsize=1024)
def _number_of(name: str) -> int | None:
    last = name.rpartition(" ")[2]
    return int(last) if last.isdecimal() else None


def _completes(first: Token, second: Token) -> bool:
    return second.start - first.end <= 1 and len(set(first.names) & set(second.names)) == 1
