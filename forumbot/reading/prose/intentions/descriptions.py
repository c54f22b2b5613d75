"""Learns from a GM's story how the fighters may be called: `Brémond, un colosse`; `le second, un échalas`."""

from collections import defaultdict
from collections.abc import Iterator

from forumbot.reading.moves import Description
from forumbot.reading.prose.intentions.cast import ELLIPSIS
from forumbot.reading.prose.intentions.phrases import PEOPLE, PREPOSITIONS, THINGS
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, sentences, skip

MAX_WORDS = 14  # in one description
MAX_DESCRIPTIONS = 6  # of one fighter, from one post


def read_descriptions(post: Post) -> Iterator[Description]:
    """What fighters are doing is kept only from the post that brings them in: later it would mislead."""
    found: dict[str, list[str]] = defaultdict(list)
    learner = _Learner(post)
    for text in post.texts:
        for sentence in sentences(text.story) if not text.is_hrp else ():
            for names, words, is_epithet in learner.read(sentence):
                told = text.text[words[0].start : words[:MAX_WORDS][-1].end]
                for name in names:
                    if is_epithet or (post.context.scene.round == 1 and name not in post.context.descriptions):
                        found[name].append(told if is_epithet else ELLIPSIS + told)
    for name, descriptions in found.items():
        if new := [one for one in dict.fromkeys(descriptions) if one not in post.context.descriptions.get(name, ())]:
            yield Description(name, (*new[:MAX_DESCRIPTIONS],))


class _Learner:
    def __init__(self, post: Post) -> None:
        self._fighters = post.context.scene.fighters
        self._group: tuple[str, ...] = ()  # the last one spoken of, which `le premier` and `l'autre` count in
        self._rank = 0

    def read(self, sentence: Tokens) -> Iterator[tuple[tuple[str, ...], Tokens, bool]]:
        """Whom each stretch of words is about, and whether it says what they are."""
        owner: tuple[str, ...] = ()
        is_apposed = False
        before: Tokens = ()
        for piece in self._pieces(sentence):
            place = next((place for place, token in enumerate(piece) if token.names), None)
            if place is None:
                words = piece[skip(piece, 0, 1, Tag.FILLER, Tag.AND, Tag.IS) :]
                if owner and words:
                    is_apposed = is_apposed and _is_apposition(words) and not _is_another(piece)
                    owner = () if _is_another(piece) else owner
                    yield owner, words, is_apposed
                before = piece
                continue
            owner, rest = piece[place].names, piece[place + 1 :]
            start = next((start for start in range(place - 1, -1, -1) if piece[start].has(Tag.DETERMINER)), place)
            if start < place and not holds(piece[start + 1 : place], *PREPOSITIONS, *THINGS, Tag.FINITE):
                yield owner, piece[start : place + 1], True  # `la contrebandière Consuelo`
            elif place == 0 and not rest and holds(before[:3], *PEOPLE) and not holds(before, Tag.NAME, Tag.FINITE):
                yield owner, before, True  # `un colosse, Brémond`
            is_apposed = not rest
            if words := rest[skip(rest, 0, 1, Tag.IS, Tag.FILLER) :]:
                is_copula = len(words) < len(rest) or words[0].has(Tag.WHILE, Tag.TO, Tag.LOOKS, Tag.ADJECTIVE)
                is_title = words[0].has(Tag.DEFINITE, Tag.INDEFINITE) and not at(words, 1).has(Tag.FINITE)
                yield owner, words, is_copula or is_title
            before = ()

    def _pieces(self, sentence: Tokens) -> Iterator[list[Token]]:
        """Cut at punctuation, and before each new fighter. `le second` becomes a name."""
        piece: list[Token] = []
        for place, token in enumerate(sentence):
            token = self._counted(sentence, place)
            is_pause = token.has(Tag.PAUSE, Tag.STOP, Tag.MEANWHILE)
            if is_pause or (token.names and holds(piece, Tag.NAME)):
                start = len(piece) if is_pause else skip(piece, len(piece) - 1, -1, Tag.DETERMINER, Tag.AND) + 1
                if start:
                    yield piece[:start]
                piece = piece[start:]
            if not is_pause:
                piece.append(token)
        if piece:
            yield piece

    def _counted(self, sentence: Tokens, place: int) -> Token:
        token, before = sentence[place], at(sentence, place - 1)
        if token.names:
            group = self._fighters[token.names[0]].group
            if group and not (token.has(Tag.RANK) and self._group):
                self._group = tuple(name for name, fighter in self._fighters.items() if fighter.group == group)
            return token
        leads = at(sentence, place - 1 - before.has(Tag.DEFINITE, Tag.NUMERO)).has(Tag.SIGN, Tag.AND, Tag.MEANWHILE)
        is_counted = token.has(Tag.ORDINAL) or (token.has(Tag.NUMBER) and before.has(Tag.DEFINITE, Tag.NUMERO))
        is_next = token.has(Tag.OTHER) and before.has(Tag.DEFINITE) and self._rank > 0
        is_then = (
            token.has(Tag.AND)
            and before.has(Tag.PAUSE)
            and self._rank == 1
            and at(sentence, place + 1).has(Tag.DEFINITE)
        )
        if not self._group or not ((leads and (is_counted or is_next)) or is_then):
            return token
        self._rank = token.number if is_counted else self._rank + 1
        names = self._group[self._rank - 1 : self._rank]
        return token.tagged({Tag.NAME}, names) if names else token


def _is_apposition(words: Tokens) -> bool:
    """`un colosse borgne`, `en chapeau melon`; not `tient un épieu`."""
    head = words[0]
    if head.has(Tag.DETERMINER):
        return not at(words, 1).has(Tag.FINITE) or at(words, 1).has(*PEOPLE, Tag.PARTICIPLE)
    return (
        head.has(Tag.WHILE, Tag.LOOKS, Tag.PERSON, *PREPOSITIONS)
        or (not head.has(Tag.FINITE, Tag.REFLEXIVE) and len(words) <= 3)
        or holds(words[:2], *PEOPLE)
    )


def _is_another(piece: Tokens) -> bool:
    """`…, et une foule accourt` is no longer about the fighter."""
    return piece[0].has(Tag.AND, Tag.SUBORDINATE) and at(piece, 1).has(Tag.DETERMINER)
