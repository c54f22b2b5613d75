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
MAX_SENTENCES = 60
MAX_EQUATED = 5

Stretch = tuple[tuple[str, ...], Tokens, bool]  # whom the words are about, and whether they say what these are


def read_descriptions(post: Post) -> Iterator[Description]:
    """What fighters are doing is kept only from the post that brings them in: later it would mislead."""
    known, learner = post.context.descriptions, _Learner(post)
    found: dict[str, list[str]] = defaultdict(list)
    told = [(text, sentence) for text in post.texts if not text.is_hrp for sentence in sentences(text.story)]
    for text, sentence in told[:MAX_SENTENCES]:
        for names, words, is_epithet in learner.read(sentence):
            description = " ".join(text.text[words[0].start : words[:MAX_WORDS][-1].end].split())
            for name in names:
                if is_epithet or (post.context.scene.round == 1 and name not in known):
                    found[name].append(description if is_epithet else ELLIPSIS + description)
    for text in post.texts:
        for sentence in sentences(text.story) if text.is_hrp else ():
            if equated := _equated(sentence):
                found[equated[0]].append(text.text[equated[1][0].start : equated[1][-1].end])
    for name, descriptions in found.items():
        if new := [one for one in dict.fromkeys(descriptions) if one not in known.get(name, ())]:
            yield Description(name, (*new[:MAX_DESCRIPTIONS],))


def _equated(sentence: Tokens) -> tuple[str, Tokens] | None:
    """`le colosse, c'est Brémond`, `Brémond = le colosse`."""
    words = [token for token in sentence if not token.has(Tag.PAUSE, Tag.STOP, Tag.FILLER)]
    link = next((place for place, token in enumerate(words) if token.has(Tag.CLEFT, Tag.EQUALS, Tag.IS)), 0)
    for name, other in ((words[:link], words[link + 1 :]), (words[link + 1 :], words[:link])):
        is_name = len(name) == 1 + at(name, 0).has(Tag.DEFINITE) and len(name[-1].names) == 1
        if (
            is_name
            and 1 < len(other) <= MAX_EQUATED
            and other[0].has(Tag.DEFINITE)
            and not holds(other, Tag.NAME, Tag.FIGURE)
        ):
            return name[-1].names[0], other
    return None


class _Learner:
    def __init__(self, post: Post) -> None:
        self._fighters = post.context.scene.fighters
        self._group: tuple[str, ...] = ()  # the last one spoken of, which `le premier` and `l'autre` count in
        self._rank = 0
        self._is_listing = False  # `deux gardes, un gros et un maigre`

    def read(self, sentence: Tokens) -> Iterator[Stretch]:
        owner: tuple[str, ...] = ()
        is_apposed = False
        pieces = list(self._pieces(sentence))
        for number, piece in enumerate(pieces):
            place = next((place for place, token in enumerate(piece) if token.names), None)
            if place is not None:
                owner, is_apposed = piece[place].names, place + 1 == len(piece)
                yield from _around(piece, place, pieces[number - 1] if number else ())
            elif piece[0].has(Tag.AND, Tag.SUBORDINATE) and at(piece, 1).has(Tag.DETERMINER):
                owner = ()  # `…, et une foule accourt`
            elif owner and (words := piece[skip(piece, 0, 1, Tag.FILLER, Tag.AND, Tag.IS) :]):
                is_apposed = is_apposed and _is_apposition(words, is_last=number + 1 == len(pieces))
                yield owner, words, is_apposed

    def _pieces(self, sentence: Tokens) -> Iterator[list[Token]]:
        """Cut at punctuation, and before each new fighter. `le second` becomes a name."""
        piece: list[Token] = []
        self._is_listing = False
        for place in range(len(sentence)):
            token = self._counted(sentence, place)
            is_pause = token.has(Tag.PAUSE, Tag.STOP, Tag.MEANWHILE)
            if is_pause or (token.names and holds(piece, Tag.NAME)):
                joints = [at for at, one in enumerate(piece) if one.has(Tag.AND, Tag.BESIDE) and at > len(piece) - 5]
                start = len(piece) if is_pause or not joints else joints[-1]
                yield from filter(None, [piece[:start]])
                piece = piece[start:]
            piece += [] if is_pause else [token]
        yield from filter(None, [piece])

    def _counted(self, sentence: Tokens, place: int) -> Token:
        token, before, following = sentence[place], at(sentence, place - 1), at(sentence, place + 1)
        if token.names and not token.has(Tag.RANK):
            if group := self._fighters[token.names[0]].group:
                self._group = tuple(name for name, fighter in self._fighters.items() if fighter.group == group)
                self._rank, self._is_listing = 0, token.has(Tag.SEVERAL)
            return token
        leads = at(sentence, place - 1 - before.has(Tag.DEFINITE, Tag.NUMERO)).has(Tag.SIGN, Tag.AND, Tag.MEANWHILE)
        is_figure = token.has(Tag.NUMBER) and (before.has(Tag.DEFINITE, Tag.NUMERO) or token.has(Tag.ANYBODY))
        is_listed = (
            self._is_listing
            and before.has(Tag.AND, Tag.PAUSE)
            and token.has(Tag.INDEFINITE, Tag.ANYBODY)
            and not following.has(*THINGS)
        )
        is_then = token.has(Tag.AND) and before.has(Tag.PAUSE) and self._rank == 1 and following.has(Tag.DEFINITE)
        if token.has(Tag.RANK):
            self._rank = self._group.index(token.names[0]) + 1 if token.names[0] in self._group else 0
            self._is_listing = False
            return token
        if leads and (token.has(Tag.ORDINAL) or is_figure):
            self._rank, self._is_listing = token.number, False
        elif is_listed or is_then or (leads and token.has(Tag.OTHER) and self._rank):
            self._rank += 1
        else:
            return token
        names = self._group[self._rank - 1 : self._rank]
        return token.tagged({Tag.NAME, Tag.RANK, *([Tag.LISTED] if is_listed else [])}, names) if names else token


def _around(piece: Tokens, place: int, before: Tokens) -> Iterator[Stretch]:
    """What stands on each side of a name."""
    name, rest = piece[place], piece[place + 1 :]
    start = next((start for start in range(place - 1, -1, -1) if piece[start].has(Tag.DETERMINER)), place)
    is_titled = at(piece, place - 1).has(Tag.CALLED) or not holds(
        piece[start + 1 : place], *PREPOSITIONS, *THINGS, Tag.FINITE
    )
    if start < place and is_titled and not name.has(Tag.RANK, Tag.SEVERAL, Tag.NUMBERED):
        yield name.names, piece[start : place + 1], True  # `la contrebandière Consuelo`
    elif len(piece) == 1 and holds(before[:3], *PEOPLE) and not holds(before, Tag.NAME, Tag.FINITE):
        yield name.names, before, True  # `un colosse, Brémond`
    if words := rest[skip(rest, 0, 1, Tag.IS, Tag.FILLER) :]:
        is_copula = holds(rest[:1], Tag.IS) or words[0].has(
            Tag.WHILE, Tag.TO, Tag.BESIDE, Tag.LOOKS, Tag.PERSON, Tag.WEARS
        )
        is_title = words[0].has(Tag.DEFINITE, Tag.INDEFINITE) and not _is_verb(at(words, 1))
        yield name.names, words, is_copula or is_title or name.has(Tag.LISTED)


def _is_apposition(words: Tokens, *, is_last: bool) -> bool:
    """`un colosse borgne`, `en chapeau melon`; not `tient un épieu`, which ends its sentence."""
    head = words[0]
    if head.has(Tag.DETERMINER):
        return not _is_verb(at(words, 1))
    is_attribute = head.has(Tag.WHILE, Tag.LOOKS, Tag.NUMBER, *PREPOSITIONS) or holds(words[:2], *PEOPLE)
    return is_attribute or not (is_last or _is_verb(head) or head.has(Tag.REFLEXIVE))


def _is_verb(token: Token) -> bool:
    return token.has(Tag.FINITE) and not token.has(*PEOPLE, Tag.LOOKS) and token.raw[-2:].isascii()
