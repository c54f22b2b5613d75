"""Cuts a post into story, HRP and commands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from adapters.tree import Node
from forumbot.languages import Language, load, system_words
from forumbot.model.memo import CommandText
from forumbot.reading.commands import canonical
from forumbot.reading.parts import Parts, Passage
from forumbot.reading.split.flatten import flatten, plain, styled_lines
from forumbot.reading.split.hrp import Finder, Marks, any_of, marks_for
from forumbot.systems import BUILT_IN

SHEET_COMMANDS = ("pc", "npc", "sheet")
FORUM_SIGNATURE_LINE = "_" * 17
MAX_HEADING_WORDS = 6
MAX_SHEET_LINE = MAX_ACTION_LINE = 400
BARE_BLOCK, ACTION_BLOCK = -1, -2  # HRP that nothing marks, and action lines
MAX_STYLED_LINES = 60
MAX_LINES = 1000  # from a post's end; those before them give only their commands and their HRP
QUOTATION_MARKS = {"«": "»", "“": "”", '"': '"'}

_COMMAND = re.compile(r"\s*+(?:[-*•] ?)?[!！]( ?)([^\W\d_]+)(.*)", re.DOTALL)
_SIGNATURE = re.compile(r"^[ \t]*(_{5,}|-- )[ \t]*$", re.MULTILINE)
_CONTROL = re.compile("[\x01-\x03]")
_WORD = re.compile(r"[^\W_]|🎲")
_SENTENCE_START = re.compile(r"(?<=[.!?…»]) ++(?=\w)|(?<! ) ++(?=\([^()]*+\)\W*+$)")
_AFTER_LABEL = r"(?: [^\s:.!?]{1,20}){0,4}[ *]{0,3}:|[ *]{0,3}(?:[-=]?>|[→=]|[-–—] |\Z)"  # `Action de Roche :`
_CELLS = re.compile(r"[\t|,;]| [-/·•] ")
_DOTS = "●○•◦⬤◯★☆■□◆◇⚫⚪"
_TRAIT = re.compile(
    rf"\W*(?:[^\W\d]+[ '’.()/-]{{1,3}}){{0,3}}[^\W\d]+[)*]*[\s:=.…]*(?:[+−-]?\d+(?: ?/ ?\d+)? ?%?|[{_DOTS}][{_DOTS} ]*)"
    r"(?: ?\([^()]*\))?\.?"
)
_FIGURES = re.compile(rf"[+−-]?\d+(?: ?/ ?\d+)? ?%?|[{_DOTS} ]+")


class _Line(NamedTuple):
    text: str
    block: int = 0  # 0 in the story, else the number of its HRP block
    title: str = ""
    is_action: bool = False


@dataclass(frozen=True, slots=True)
class _Patterns:
    quoting: re.Pattern[str]
    footer: re.Pattern[str]
    table_talk: re.Pattern[str]
    smiley: re.Pattern[str]
    sheet_label: re.Pattern[str]
    heading: re.Pattern[str]
    action_title: re.Pattern[str]
    action_label: re.Pattern[str]


@cache
def _patterns(language: Language) -> _Patterns:
    words = load(language, "prose")["hrp"]
    labels = list(words["sheet_labels"])
    for system in BUILT_IN:
        for parameter in system_words(language, system).sheet_parameters.values():
            labels += parameter.words
    formula = r"\dd\d+\b|\bd\d+ ?[+=:] ?\d|\A\W*+\d[\W\d]*+\Z|\d ?\+ ?\d+ ?= ?\d"
    formula += rf"|\A\W*(?:{any_of(words['result_labels'])}) ?[:=] ?\d"
    whole = rf"(?:\A\W*(?:\w+ ){{0,2}}|[,;:] ?)(?:{any_of(words['last_words'])})(?!\w| \w|'|-\w)"
    action = rf"(?:(?:{any_of(words['label_fillers'])}) )?(?:{any_of(words['action_labels'])})\b"
    laughs = any_of(words["laughs"])
    return _Patterns(
        action_title=re.compile(rf"\W{{0,9}}{action}"),
        action_label=re.compile(rf"(?:\A\W{{0,9}}|(?<=[.!?…]) )({action}(?:{_AFTER_LABEL}))[ *]{{0,4}}"),
        quoting=re.compile(rf"(?:[^.!?«\"]{{1,60}} (?:{any_of(words['wrote'])})|{any_of(words['quote'])}) ?:"),
        footer=re.compile(rf"(?:{any_of(words['footers'])})\b"),
        table_talk=re.compile(rf"{formula}|{whole}|\b(?:{any_of(words['signs'])})\b"),
        smiley=re.compile(rf"\b(?:{laughs})\b|\^\^|\^_\^|(?<!\S)(?:[:;]-?[()dp]|xd)(?!\S)|[\U0001f600-\U0001f64f🎲🤞]"),
        sheet_label=re.compile(rf"\W*(?:{any_of(labels)})\b(?:[ *]*[:=\t].*|(?: [^\s,]+){{0,3}}(?<![.!?…]))"),
        heading=re.compile(rf"\W*(?:{any_of(words['sections'])})\b(?: n°)? ?\d"),
    )


def split(body: Node, language: Language, markers: Sequence[str] = ()) -> Parts:
    """`markers` are a forum's own words for HRP."""
    patterns, marks = _patterns(language), marks_for(language, tuple(markers))
    text = "\n".join(_unquoted(_unsigned(flatten(body), marks), patterns))
    commands, lines = _take_commands(list(_lines(text, marks)), language)
    styled = list(islice(styled_lines(body), MAX_STYLED_LINES))
    cut = max(len(lines) - MAX_LINES, 0)
    while 0 < cut < len(lines) and 0 != lines[cut].block == lines[cut - 1].block:  # half of an HRP block could mislead
        cut += 1
    last = _with_bare_ending(_with_action_lines(lines[cut:], patterns), patterns)
    passages = [
        replace(passage, styled=tuple(line for line in styled if line in passage.text))
        for passage in (*_hrp_in_bulk(lines[:cut]), *_passages(last))
    ]
    return Parts(tuple(commands), tuple(passages))


def _unsigned(text: str, marks: Marks) -> str:
    """Some people draw a line like a signature's above their HRP, which must not be lost."""
    for line in _SIGNATURE.finditer(text):
        below = marks.opening.match(plain(text[line.end() : line.end() + 80].lstrip()))
        if line[1] == FORUM_SIGNATURE_LINE or not below or below["spoiler"] or below["bracket"] or below["line"]:
            return text[: line.start()]
    return text


def _unquoted(text: str, patterns: _Patterns) -> Iterator[str]:
    """Drops typed quotes: `Marc a écrit :`, then what is in quotation marks, or else the paragraph."""
    closing: str | None = None  # empty when only a blank line ends the quote
    announced = False
    for line, folded in zip(text.split("\n"), plain(text).split("\n"), strict=True):
        if closing is None and ":" in folded and (header := patterns.quoting.match(folded)):
            line, folded, announced = line[header.end() :], folded[header.end() :], True
        if announced and line.strip():
            line, announced = line.strip(), False
            closing = QUOTATION_MARKS.get(line[0], "")
            line = line[1:] if closing else line
        if closing is None:
            yield "" if line.startswith("> ") or patterns.footer.match(folded) else line
        elif closing and closing in line:
            yield line.rpartition(closing)[2]
            closing = None
        elif not closing and not line.strip():
            yield ""
            closing = None


def _lines(text: str, marks: Marks) -> Iterator[_Line]:
    """A block in the middle of a line of story comes after that line, which stays whole."""
    story: list[str] = []
    held: list[_Line] = []
    at = 0
    for number, aside in enumerate([*Finder(text, marks).asides(), None], 1):
        *ended, rest = (text[at : aside.start] if aside else f"{text[at:]}\n").split("\n")
        if ended:
            ended[0] = " ".join([*story, ended[0].lstrip(" ")])
            first, *others = _cut("\n".join(ended))
            yield from [first, *held] if first.text or not story else held
            yield from others
            story, held = [], []
        if aside:
            block = _cut(aside.text, number, aside.title)
            if held or rest.strip():
                held += block
            else:
                yield from block
            story.append(rest.strip())
            at = aside.end


def _cut(text: str, block: int = 0, title: str = "") -> list[_Line]:
    return [_Line(line.lstrip(" ").rstrip(), block, title) for line in _CONTROL.sub(" ", text).split("\n")]


def _take_commands(lines: list[_Line], language: Language) -> tuple[list[CommandText], list[_Line]]:
    commands, others = [], []
    resumes = 0  # after the last command and its rows, which hold no command
    for at, line in enumerate(lines):
        if (found := _COMMAND.match(line.text)) and ((name := canonical(found[2], language)) or not found[1]):
            others += lines[resumes:at]
            rows, resumes = _sheet_rows(lines, at + 1, _patterns(language)) if name in SHEET_COMMANDS else ([], at + 1)
            commands.append(CommandText(found[2], "\n".join([found[3].strip(), *rows])))
    return commands, others + lines[resumes:]


def _sheet_rows(lines: list[_Line], start: int, patterns: _Patterns) -> tuple[list[str], int]:
    """The lines that hold traits, and where the post goes on. A heading is skipped only if traits follow it."""
    rows: list[str] = []
    end, above = start, ""
    for at in range(start, len(lines)):
        text = lines[at].text
        if not _WORD.search(text) and not _FIGURES.search(text.replace(" ", "")):
            continue
        if _COMMAND.match(text) or len(text) > MAX_SHEET_LINE or patterns.heading.match(plain(text)):
            break
        cells = [cell.strip() for cell in _CELLS.split(text) if cell.strip()]
        figures = sum(bool(_FIGURES.fullmatch(cell)) for cell in cells + text.split())
        if _holds_traits(text, cells, patterns):
            rows.append(text)
        elif figures and (len(cells) > 1 or not re.search(r"[^\W\d]", text)) and _is_row(cells, text):
            starts_with_figure = _FIGURES.fullmatch(text.strip("|\t ").split()[0])
            rows += [above, text] if above and (starts_with_figure or len(_CELLS.split(above)) > 1) else [text]
        elif _is_heading(text) or (len(cells) > 1 and _is_row(cells, text)):
            above = text
            continue
        else:
            break
        end, above = at + 1, ""
    return rows, end


def _holds_traits(text: str, cells: list[str], patterns: _Patterns) -> bool:
    if len(cells) > 1 and not re.search(r"\d|:", text) and text.count("\t") != 1:
        return any(_TRAIT.fullmatch(cell) for cell in cells)
    if patterns.sheet_label.fullmatch(plain(text)):
        return True
    traits = sum(bool(_TRAIT.fullmatch(cell.rpartition(" : ")[2]) or _TRAIT.fullmatch(cell)) for cell in cells)
    spaced = re.fullmatch(r"(?:[^\W\d][^\d.!?]{1,24}\d+ ?){2,}", text) and text.count(":") > 1
    is_sentence = text.endswith(".") and traits == 1 and ":" not in text and len(text.split()) > 2
    return bool(spaced) or (2 * traits >= len(cells) > 0 and not is_sentence)


def _is_row(cells: list[str], text: str) -> bool:
    return not text.endswith((".", "!", "?", "…")) and all(len(cell.split()) <= MAX_HEADING_WORDS for cell in cells)


def _is_heading(text: str) -> bool:
    return len(text.split()) <= MAX_HEADING_WORDS and not text.endswith((".", "!", "?", "…", "»", '"'))


def _with_action_lines(lines: list[_Line], patterns: _Patterns) -> list[_Line]:
    """A label with nothing after it, or a spoiler's title, covers the lines below."""
    found: list[_Line] = []
    covering: _Line | None = None
    for line in lines:
        label = patterns.action_label.search(plain(line.text)) if len(line.text) <= MAX_ACTION_LINE else None
        if label and (line.block or not label.start()):
            title, text = line.text[label.start(1) : label.end(1)].rstrip(" *:"), line.text[label.end() :]
            found += [line._replace(text=line.text[: label.start()]), _Line(text, ACTION_BLOCK, title, True)]
            covering = None if text else line._replace(title=title)
        elif covering and line.block == covering.block and (line.text or not found[-1].text):
            found.append(_Line(line.text, ACTION_BLOCK, covering.title, True))
        else:
            covering = None
            is_titled = line.title and patterns.action_title.match(plain(line.title))
            found.append(line._replace(is_action=True) if is_titled else line)
    return found


def _with_bare_ending(lines: list[_Line], patterns: _Patterns) -> list[_Line]:
    """Last lines that talk of dice or of the forum are HRP, though nothing marks them."""

    def told(places: Iterable[int]) -> Iterator[int]:
        return (at for at in places if not lines[at].block and _WORD.search(lines[at].text))

    first = next(told(range(len(lines))), None)
    for at in told(reversed(range(len(lines)))):
        text = lines[at].text
        starts = [0, *(found.end() for found in _SENTENCE_START.finditer(text))]
        sentences = zip(starts, [*starts[1:], len(text)], strict=True)
        cut = next((start for start, end in sentences if patterns.table_talk.search(plain(text[start:end]))), None)
        if cut is None and at != first and patterns.smiley.search(plain(text)):
            cut = 0
        if cut is None:
            break
        if len(text[:cut].split()) > 2:
            return [*lines[:at], _Line(text[:cut].rstrip()), _Line(text[cut:], BARE_BLOCK), *lines[at + 1 :]]
        lines[at] = lines[at]._replace(block=BARE_BLOCK)
    return lines


def _hrp_in_bulk(lines: list[_Line]) -> list[Passage]:
    text = "\n".join([line.text for line in lines if line.block and line.text])
    return [Passage(text, True)] if text else []


def _passages(lines: list[_Line]) -> list[Passage]:
    passages: list[Passage] = []
    for (block, title, is_action), group in groupby(lines, attrgetter("block", "title", "is_action")):
        texts = [line.text.strip() if _WORD.search(line.text) else "" for line in group]
        if not block:
            passages += [Passage("\n".join(run)) for filled, run in groupby(texts, bool) if filled]
        elif any(texts):
            title = f"{_take_heading(passages)} {title}".strip()
            passages.append(Passage("\n".join(filter(None, texts)), True, title, is_line=is_action))
    return passages


def _take_heading(passages: list[Passage]) -> str:
    """Removes `Pour Éloïse :` from the end of the story, where it announces a block."""
    if not passages or passages[-1].is_hrp:
        return ""
    story, _, last = passages[-1].text.rpartition("\n")
    if not last.endswith(":") or not _is_heading(last):
        return ""
    passages[-1:] = [Passage(story)] if story else []
    return last.rstrip(": ")
