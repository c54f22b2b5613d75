"""A post as sentences and clauses, each in the voice of the story, of HRP or of an action line."""

from bisect import bisect
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import accumulate, takewhile

from forumbot.reading.prose.intentions.cast import Cast
from forumbot.reading.prose.intentions.clauses import Clause, clauses
from forumbot.reading.prose.intentions.phrases import phrases
from forumbot.reading.prose.words.post import Post, Text
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, sentences

MAX_TOKENS, MAX_SENTENCES = 2000, 150  # of a longer post, only the end is read for intentions
MAX_QUOTE = 155
MAX_LISTED = 10  # tokens
SHORT, FEW_WORDS = 2, 24  # a short story has no more sentences, or no more words

_POINTING = (Tag.SIGN, Tag.FILLER, Tag.AIM, Tag.TOWARD, Tag.TO, Tag.OF, Tag.CHANGE, Tag.CLEFT, Tag.POINTING, Tag.OR)


class Voice(StrEnum):
    STORY = auto()
    HRP = auto()
    LINE = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    text: Text
    tokens: list[Token]  # a noun phrase is one token
    clauses: list[Clause]
    voice: Voice
    passage: int
    number: int
    points_at: tuple[str, ...]  # if that is all it does: `Cible : Roche`, `(( sur le voyou 2 ))`

    @property
    def overrides(self) -> bool:
        """It is an action line, or HRP such as `finalement je frappe Roche`."""
        return self.voice is Voice.LINE or (self.voice is Voice.HRP and holds(self.tokens, Tag.CHANGE))

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    def excerpt(self, start: int, end: int) -> str:
        return " ".join(self.text.text[start:end].split())

    def quote(self, clause: Clause) -> str:
        """All of it; if it is long, the part that starts at this clause or ends the sentence."""
        whole = self.excerpt(self.start, max(token.end for token in self.tokens)).strip('*.»”" ')
        start = min(len(self.excerpt(self.start, clause.start)), len(whole) - MAX_QUOTE)
        if start > 0:
            whole = "…" + whole[start - 1 :].partition(" ")[2]
        return whole if len(whole) <= MAX_QUOTE + 1 else whole[:MAX_QUOTE].rpartition(" ")[0] + "…"


class Story:
    def __init__(self, post: Post) -> None:
        self.post, self.cast = post, Cast(post.context, post.vocabulary)
        found = [
            (passage, text, tokens)
            for passage, text in enumerate(post.texts)
            for tokens in sentences(text.story)
            if not all(token.has(Tag.SIGN) for token in tokens)
        ]
        left = [*accumulate(len(tokens) for _, _, tokens in reversed(found[-MAX_SENTENCES:]))]
        kept = found[len(found) - bisect(left, MAX_TOKENS) :]
        self.sentences = [self._parsed(number, *one) for number, one in enumerate(kept)]
        self.told = [sentence for sentence in self.sentences if sentence.voice is Voice.STORY]
        self.is_whole = len(kept) == len(found) and post.is_whole
        words = sum(len(tokens) for _, text, tokens in kept if not text.is_hrp)
        self.is_short = self.is_whole and (len(self.told) <= SHORT or words <= FEW_WORDS)
        self._repeat_dittos()

    def place(self, sentence: Sentence) -> str:
        """A story's first sentence, and its first paragraph, mostly tell the last exchange again."""
        opening = next(passage for passage, text in enumerate(self.post.texts) if not text.is_hrp)
        is_first = self.is_whole and sentence is self.told[0]
        return "first" if is_first else "opening" if sentence.passage == opening else "later"

    def register(self, sentence: Sentence) -> str:
        """Cues weigh differently in a short story, a long one, HRP and an action line; and in a GM's."""
        voice = "short" if sentence.voice is Voice.STORY and self.is_short else sentence.voice.value
        return f"{voice} gm" if self.post.context.is_gm else voice

    def _parsed(self, number: int, passage: int, text: Text, words: list[Token]) -> Sentence:
        tokens = self.cast.identified(phrases(words, self.post.vocabulary))
        voice = Voice.LINE if text.is_line else Voice.HRP if text.is_hrp else Voice.STORY
        if self.post.context.is_gm and passage == len(self.post.texts) - 1 > 0 and self._is_listed(tokens):
            voice = Voice.LINE
        return Sentence(text, tokens, clauses(tokens), voice, passage, number, self._pointed_at(words, tokens, voice))

    def _is_listed(self, tokens: Tokens) -> bool:
        """A GM's closing `Voyou 1 : frappe Marc` is an action line without its label."""
        is_own = tokens[0].has(Tag.NAME) and tokens[0].names[0] in self.post.context.own
        return is_own and at(tokens, 1).has(Tag.COLON) and len(tokens) <= MAX_LISTED and not holds(tokens, Tag.FIGURE)

    def _pointed_at(self, words: Tokens, tokens: Tokens, voice: Voice) -> tuple[str, ...]:
        tokens = [tokens[0], *takewhile(lambda one: not one.has(Tag.NEGATION, Tag.OPEN), tokens[1:])]
        is_label = holds(words[:3], Tag.TARGET_LABEL) and (holds(words[:4], Tag.COLON, Tag.EQUALS) or len(tokens) <= 3)
        is_aside = voice is not Voice.STORY or tokens[0].has(Tag.OPEN)
        idle = (*_POINTING, Tag.CHAT) if holds(tokens, Tag.CHANGE) else _POINTING  # `pardon, je voulais dire Roche`
        is_bare = is_aside and all(one.has(Tag.NAME, *idle) for one in tokens)
        named = tuple(name for one in tokens if (is_label or is_bare) and one.has(Tag.NAME) for name in one.names)
        return named if set(named).isdisjoint(self.post.context.own) else ()

    def _repeat_dittos(self) -> None:
        """`Le second fait de même` is the clause before it, with another subject."""
        last: Clause | None = None
        for sentence in self.sentences:
            for place, clause in enumerate(sentence.clauses):
                if last and clause.has(Tag.DITTO) and not clause.target:
                    sentence.clauses[place] = replace(last, subject=clause.subject, tokens=clause.tokens)
                last = clause if clause.verb and clause.target else last
