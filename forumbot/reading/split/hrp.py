"""Finds the HRP blocks of a post, however they are marked."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from forumbot.languages import Language, load
from forumbot.reading.split.flatten import SPOILER_CLOSE, SPOILER_OPEN, TITLE_END, plain

MAX_MARKS = 2000  # in one post; past them, its brackets are left in its story

_OPENERS = {")": "(", "]": "[", "}": "{", SPOILER_CLOSE: SPOILER_OPEN}
_BRACKET = re.compile(r"[\[\]{}\x01\x03]|(?<![:;])(?<![:;]-)[()]")  # a smiley closes nothing
_LINE_END = re.compile(r"\n|\Z")
_PARAGRAPH_END = re.compile(r"\n[ \t]*(?=\n)|\Z")
_FORMULA = re.compile(r"[( ]*+\d*d?[\d%][\dd%khl!>=+\-() ]*+(?![^\W\d])")  # in `!jet ((1d6+2))`, not an aside
_VISIBLE = re.compile(r"\S|\Z")
_NESTED_TITLE = re.compile(r"\x01([^\x01\x02]*)\x02")


@dataclass(frozen=True, slots=True)
class Aside:
    start: int
    end: int
    text: str
    title: str = ""


@dataclass(frozen=True, slots=True)
class Marks:
    """The patterns that mark HRP, for text that went through `plain`."""

    tag: re.Pattern[str]
    opening: re.Pattern[str]
    inner: re.Pattern[str]  # the marks that are left inside a block


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for `plain` text. Spaces and hyphens stand for each other, or for nothing."""
    parts = (re.split(r"[ -]+", plain(phrase.strip())) for phrase in phrases if phrase.strip(" -"))
    return "|".join(sorted(("[ -]?".join(map(re.escape, words)) for words in parts), key=len, reverse=True)) or "(?!)"


@lru_cache(maxsize=64)
def marks_for(language: Language, extra: tuple[str, ...]) -> Marks:
    words = load(language, "prose")["hrp"]
    marker = any_of([*words["markers"], *(word.strip("[]():/ ") for word in extra)])
    label = any_of(words["labels"])
    tag = rf"[\[<{{(] ?(?P<closes>[/\\] ?|(?:{any_of(words['endings'])}) )?(?:{marker}) ?(?P<slash>/)?:? ?[\]>}})]"
    tag += rf"|(?<!\S)(?P<bare>/)(?:{marker})(?=[ \t]*$)"
    prefix = (
        rf"(?<![\w'-])(?:{marker})[ *]{{0,3}}:"
        rf"|^[ \t*#/~_-]{{0,6}}(?:(?:{marker})[ *~_]{{0,3}}(?:[-—=/>,.]+|$)|(?:{label})(?: ?\d)?[ *]{{0,3}}:)"
        rf"|^[ \t]{{0,6}}(?://|/?(?:{any_of(words['initials'])})\b)"
    )
    opening = rf"""(?P<command>^[ \t]{{0,9}}!(?=\w))|(?P<spoiler>\x01)|(?P<tag>{tag})
        |(?P<marked>[\[({{] ?(?:(?:{marker})\b|(?:{label}) ?:))|(?P<doubled>\(\(|\{{\{{)|(?P<bracket>\[)
        |(?P<line>^[ \t]{{0,9}}\((?!\(| ?/?(?:{marker})\b))|(?P<prefix>{prefix})""".replace("\n        ", "")
    inner = rf"{tag}|(?:{prefix})[ :]*|\A ?(?:{marker})\b[ :,-]*|\(\(+|\)\)+"
    return Marks(re.compile(tag, re.MULTILINE), re.compile(opening, re.MULTILINE), re.compile(inner, re.MULTILINE))


class Finder:
    """Every closing mark is indexed beforehand, so that a post full of unclosed ones still takes linear time."""

    def __init__(self, text: str, marks: Marks) -> None:
        self._text, self._plain, self._marks = text, plain(text), marks
        self._tags = list(marks.tag.finditer(self._plain))
        self._tag_starts = [tag.start() for tag in self._tags]
        self._line_ends = [found.start() for found in _LINE_END.finditer(text)]
        self._paragraph_ends = [found.start() for found in _PARAGRAPH_END.finditer(text)]
        self._closers = _pair_brackets(text)
        self._first_word = self._next_visible(0)

    def asides(self) -> Iterator[Aside]:
        at = command_end = 0
        for _ in range(MAX_MARKS):
            if not (mark := self._marks.opening.search(self._plain, at)):
                return
            at = mark.end()
            if mark["command"]:
                command_end = _next(self._line_ends, at)
            elif at <= command_end and mark["doubled"] and (formula := _FORMULA.match(self._plain, at)):
                at = formula.end()
            elif not (mark["bracket"] and at <= command_end) and (aside := self._aside(mark)):
                at = max(aside.end, at)
                yield aside

    def _aside(self, mark: re.Match[str]) -> Aside | None:
        start = mark.start()
        if mark["tag"]:
            return self._tagged(mark)
        if mark["prefix"]:
            return self._unclosed(start, mark.end())
        if mark["spoiler"]:
            closer = self._closers.get(start, len(self._text))
            title, _, text = self._text[start + 1 : closer].partition(TITLE_END)
            return Aside(start, closer + 1, self._unmarked(text), title)
        return self._bracketed(mark)

    def _bracketed(self, mark: re.Match[str]) -> Aside | None:
        start = mark.end() - 1 if mark["line"] else mark.start()
        closer = self._closers.get(start)
        if closer is None:
            return (
                self._unclosed(start, start + 1 + bool(mark["doubled"])) if mark["marked"] or mark["doubled"] else None
            )
        if mark["line"] and self._next_visible(closer + 1) < _next(self._line_ends, closer):
            return None
        if mark["bracket"] and (
            (tag := self._keyword_tag(start, closer)) or self._text[closer + 1 : closer + 2].isalnum()
        ):
            return tag
        inner, end = start + 1, closer
        while self._closers.get(inner) == end - 1 and self._text[inner] == self._text[start]:
            inner, end = inner + 1, end - 1
        return Aside(start, closer + 1, self._unmarked(self._text[inner:end]))

    def _keyword_tag(self, start: int, closer: int) -> Aside | None:
        """`[roll]1d10[/roll]` is kept whole, for the reader of rolls."""
        name = self._plain[start + 1 : min(closer, start + 20)].replace(" ", "=").partition("=")[0]
        ending = self._plain.find(f"[/{name}]", closer, closer + 300)
        if ending < 0:
            return None
        end = ending + len(name) + 3
        return Aside(start, end, self._text[start:end])

    def _tagged(self, mark: re.Match[str]) -> Aside:
        if _closes(mark):
            return Aside(mark.start(), mark.end(), "")
        at = bisect_left(self._tag_starts, mark.end())
        for tag in self._tags[at : at + 1]:
            ends_line = self._next_visible(tag.end()) >= _next(self._line_ends, tag.end())
            if _closes(tag) or (ends_line and tag.start() < _next(self._paragraph_ends, mark.end())):
                return Aside(mark.start(), tag.end(), self._unmarked(self._text[mark.end() : tag.start()]))
        return self._unclosed(mark.start(), mark.end())

    def _unclosed(self, start: int, inner: int) -> Aside:
        """It runs to the end of its paragraph; at the top of a post, where the story is yet to come, of its line."""
        first = self._next_visible(inner)
        line_end = _next(self._line_ends, first)
        announces = first > _next(self._line_ends, inner) or self._text[first:line_end].rstrip().endswith(":")
        end = line_end if start <= self._first_word and not announces else _next(self._paragraph_ends, first)
        if self._text[first : first + 1] == SPOILER_OPEN:
            end = first
        return Aside(start, end, self._unmarked(self._text[inner:end]))

    def _next_visible(self, at: int) -> int:
        found = _VISIBLE.search(self._text, at)
        return found.start() if found else len(self._text)

    def _unmarked(self, text: str) -> str:
        text = _NESTED_TITLE.sub(lambda title: f"\n{title[1]} :\n" if title[1] else "\n", text)
        kept, start = [], 0
        for mark in self._marks.inner.finditer(plain(text)):
            kept.append(text[start : mark.start()])
            start = mark.end()
        return "\n".join([*kept, text[start:]])


def _closes(tag: re.Match[str]) -> bool:
    return bool(tag["closes"] or tag["slash"] or tag["bare"])


def _next(places: list[int], at: int) -> int:
    return places[min(bisect_left(places, at), len(places) - 1)]


def _pair_brackets(text: str) -> dict[int, int]:
    waiting: dict[str, list[int]] = {opener: [] for opener in _OPENERS.values()}
    closers = {}
    for found in _BRACKET.finditer(text):
        if found[0] in waiting:
            waiting[found[0]].append(found.start())
        elif opened := waiting[_OPENERS[found[0]]]:
            closers[opened.pop()] = found.start()
    return closers
