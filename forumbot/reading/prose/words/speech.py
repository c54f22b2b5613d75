"""Blanks out what characters say and think, which declares nothing."""

import re
from collections.abc import Sequence

from forumbot.reading.parts import Passage
from forumbot.reading.prose.words.lexicon import Lexicon
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import scan
from forumbot.reading.split.flatten import plain

MAX_STARRED = 20
MAX_TECHNIQUE = 50  # characters

_WORD = re.compile(r"\w+")
_STARRED = re.compile(r"\*[^*\n]+\*")
_QUOTED = re.compile(r"«[^«»]*»|«[^«»\n]*|“[^“”]*”|\"[^\"\n]*\"|(?<!\w)°[^°\n]*°|~[^~\n]*~|<<[^<>\n]*>>")
_DASHED = re.compile(r"^[ \t]*[-–—―](?!>|.{1,30}[-–—―][ \t]*$).*", re.MULTILINE)  # `— Marc —` is a heading
_INCISE = re.compile(r"\w-(?:t-)?(?:il|elle|je)\b")
_NEXT_SENTENCE = re.compile(r"(?:^[ \t]*[-–—―]|[.!?…]) *(?=(\w+))")
_TOLD_BY = re.compile(r"[.!?…,] +[a-zé'’]+(?:a|it|e|ed) (?=(\w+))")  # `gronda Guillaume`
_PAST_HISTORIC = re.compile(r"[.!?…] +(?=(?:Il|Elle) (?:se |s['’]|lui )?\w{2,}[^\Wr]a\b)")  # nobody speaks in it


def stories(passages: Sequence[Passage], speakers: frozenset[str], lexicon: Lexicon) -> list[str]:
    """Each passage's text, with every character in its place. HRP is left whole.

    In a story told in the third person, a `je` in italics, in colour or between stars is a thought or a reply.
    """

    def has(words: set[str], *tags: str) -> bool:
        return any(lexicon.of(word).intersection(tags) for word in words)

    told = {place: _without_speech(one.text, speakers, lexicon) for place, one in enumerate(passages) if not one.is_hrp}
    voiceless = dict(told)
    for place, text in told.items():
        for run in (*passages[place].styled, *_STARRED.findall(text)[:MAX_STARRED]):
            if has(_words(run), Tag.FIRST, Tag.YOU):
                voiceless[place] = voiceless[place].replace(run, ".".rjust(len(run)))
    if voiceless != told:
        rest = _words(" ".join(voiceless.values()))
        if not has(rest, Tag.FIRST) and (has(rest, Tag.THIRD) or speakers & rest):
            told = voiceless
    return [told.get(place, passage.text) for place, passage in enumerate(passages)]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(plain(text).replace("œ", "oe")))


def _without_speech(text: str, speakers: frozenset[str], lexicon: Lexicon) -> str:
    """After a dash, the story resumes at `dit-il` or at one of `speakers`. A technique shouted alone is kept."""

    def is_technique(speech: str) -> bool:
        words = [word for word in scan(speech) if not word.has(Tag.SIGN)] if len(speech) <= MAX_TECHNIQUE else []
        end, tags = lexicon.longest(words, 0)
        return end == len(words) and {Tag.TECHNIQUE, Tag.SPECIAL} <= tags

    def blank_line(line: re.Match[str]) -> str:
        if is_technique(line[0]):
            return " " + line[0].lstrip()[1:].rjust(len(line[0]) - 1)
        named = (*_NEXT_SENTENCE.finditer(line[0]), *_TOLD_BY.finditer(line[0]))
        resumes = [found.end() for found in named if plain(found[1]) in speakers]
        resumes += [found.end() for found in _PAST_HISTORIC.finditer(line[0])]
        resumes += [found.start() + 1 for found in _INCISE.finditer(line[0])]
        cut = min(resumes, default=len(line[0]))
        return " " * cut + line[0][cut:]

    return _DASHED.sub(
        blank_line, _QUOTED.sub(lambda said: said[0] if is_technique(said[0]) else _blank_quote(said), text)
    )


def _blank_quote(quote: re.Match[str]) -> str:
    ends_sentence = quote[0].rstrip('»”"°~> ').endswith((".", "!", "?", "…"))
    return ("." if ends_sentence else ",").rjust(len(quote[0]))
