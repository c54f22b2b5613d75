"""Reads the places of a file that hold a formula: a figure, a text, or a table that looks one up."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf, isfinite
from typing import Literal

from forumbot.systems import keywords
from forumbot.systems.entries import Entry
from rules.custom.formula import Cases, Formula, Lookup, Name, Number, number
from rules.custom.parsing import FormulaError, Meaning, Vocabulary, parse, plain
from rules.dice import MAX_FACES, DiceError

# What a place can know: one sheet; one sheet, with dice; both fighters' sheets; both, with dice; a whole exchange.
Scope = Literal["sheet", "alone", "pair", "roll", "exchange"]

_WHOLE = r"([+-]?[0-9]{1,6})"


@dataclass(frozen=True, slots=True)
class Use:
    """A formula as it was met, to be checked once the whole file is read."""

    entry: Entry
    formula: Formula
    scope: Scope
    move: str | None
    is_figure: bool


@dataclass(frozen=True, slots=True)
class Formulas:
    vocabulary: Vocabulary
    gauges: Mapping[str, str]  # their keys, by name
    move: str | None = None
    uses: list[Use] = field(default_factory=list)

    def within(self, move: str | None, meanings: Sequence[Meaning]) -> "Formulas":
        return replace(self, vocabulary=self.vocabulary.preferring(meanings), move=move)

    def figure(self, entry: Entry, scope: Scope, defining: Name | None = None) -> Formula:
        return self._used(entry, self._read(entry, defining), scope, is_figure=True)

    def value(self, entry: Entry, scope: Scope, defining: Name | None = None) -> Formula:
        """A figure or a word."""
        return self._used(entry, self._read(entry, defining), scope, is_figure=False)

    def condition(self, entry: Entry, scope: Scope) -> Formula:
        if (flag := entry.as_flag()) is not None:
            return number(flag)
        condition = self._parsed(entry, entry.value, is_condition=True) if isinstance(entry.value, str) else number(0)
        if isinstance(condition, Number):
            entry.fail("condition_needed")
        return self._used(entry, condition, scope, is_figure=True)

    def amounts(self, entry: Entry, scope: Scope, usual: str | None = None) -> dict[str, Formula]:
        """`"10 Mana, 1 Rage"`, `{ Mana = 10 }`, or a bare figure where only one gauge can be meant."""
        if entry.is_table and not is_lookup(entry):
            return {self._gauge(child, child.key): self.figure(child, scope) for child in entry.children()}
        found = {}
        for item in entry.items():
            for piece in _pieces(item.value) if isinstance(item.value, str) else [item.value]:
                gauge, amount = self._split_amount(piece) if isinstance(piece, str) else (None, piece)
                if (
                    gauge is None
                    and isinstance(piece, str)
                    and (named := re.fullmatch(r"\d+ +([^\W\d]{2,}[\w ]*)", piece))
                ):
                    self._gauge(item, named[1])
                if not (gauge := gauge or usual):
                    item.fail("which_gauge", example=next(reversed(list(self.gauges)), "Mana"))
                found[gauge] = self.figure(replace(item, value=amount), scope)
        return found

    def _split_amount(self, text: str) -> tuple[str | None, str]:
        text = " ".join(text.replace("œ", "oe").split())
        links = "|".join(map(re.escape, keywords.spellings("formula")["points_of"]))
        for name in sorted(self.gauges, key=len, reverse=True):
            stem = re.escape(re.sub("(?<=...)e?[sx]$", "", plain(name))) + "e?[sx]?"  # singular or plural
            if found := re.fullmatch(rf"(.*?[\w)%]) (?:(?:{links}) ?)?{stem}|{stem} ([0-9].*)", plain(text)):
                return self.gauges[name], text[slice(*found.span(1 if found[1] else 2))]
        return None, text

    def _gauge(self, entry: Entry, typed: str) -> str:
        found = (key for name, key in self.gauges.items() if plain(name) == plain(typed))
        return next(found, None) or entry.unknown("unknown_gauge", typed, self.gauges)

    def _used(self, entry: Entry, formula: Formula, scope: Scope, *, is_figure: bool) -> Formula:
        self.uses.append(Use(entry, formula, scope, self.move, is_figure))
        return formula

    def _read(self, entry: Entry, defining: Name | None) -> Formula:
        match entry.value:
            case bool():
                entry.fail("formula_needed")
            case int() | float() if isfinite(entry.value):
                return Number(Fraction(str(entry.value)))
            case str():
                return self._parsed(entry, entry.value, defining=defining)
            case dict():
                known, _ = entry.sorted_out(("by", "otherwise"))
                if "by" not in known:
                    entry.fail("by_needed")
                keys = [self._read(item, defining) for item in known["by"].items()]
                return self._lookup(entry, keys or known["by"].fail("formula_needed"), number(0), defining)
        return entry.fail("formula_needed")

    def _lookup(self, entry: Entry, keys: Sequence[Formula], otherwise: Formula, defining: Name | None) -> Formula:
        known, lines = entry.sorted_out(("by", "otherwise"))
        if "otherwise" in known:
            otherwise = self._read(known["otherwise"], defining)
        found = []
        for line in lines:
            is_inner = len(keys) > 1 and line.is_table
            value = self._lookup(line, keys[1:], otherwise, defining) if is_inner else self._read(line, defining)
            found.append((read_cases(line, line.key), value))
        return Lookup(keys[0], tuple(found), otherwise)

    def _parsed(self, entry: Entry, text: str, *, is_condition: bool = False, defining: Name | None = None) -> Formula:
        try:
            return parse(text, self.vocabulary, is_condition=is_condition, defining=defining)
        except DiceError as error:
            said = keywords.catalogue(entry.file.language)["mistakes"]
            entry.fail(error.key if error.key in said else "dice_unreadable", **error.values)
        except FormulaError as error:
            if error.key != "formula_unknown_name":
                entry.fail(error.key, **error.values)
            known = (meaning.spelling for meanings in self.vocabulary.meanings.values() for meaning in meanings)
            typed = str(error.values["name"])
            advice = entry.advice(typed, known)
            entry.fail("formula_unknown_name", name=typed, advice=advice if "," not in advice else "")


def is_lookup(entry: Entry) -> bool:
    return entry.is_table and any(keywords.role_of(child.key, "keys", ("by",)) for child in entry.children())


def read_cases(entry: Entry, text: str | None = None) -> Cases:
    """`6`, `4-5`, `10+`, `3 ou moins`, `pair`, `feu`, or several with commas."""
    text = ", ".join(str(item.value) for item in entry.items()) if text is None else text
    small = {role: "|".join(map(re.escape, forms)) for role, forms in keywords.spellings("cases").items()}
    ranges: list[tuple[float, float]] = []
    words = []
    typed = plain(text.replace("≥", ">=").replace("≤", "<="))
    for piece in map(str.strip, re.split(r"[,;]", typed)):
        if found := re.fullmatch(rf"(?:(?:{small['from']}) )?{_WHOLE}(?: ?(?:{small['to']}) ?{_WHOLE})?", piece):
            ends = int(found[1]), int(found[2] or found[1])
            ranges.append((min(ends), max(ends)))
        elif found := re.fullmatch(rf"{_WHOLE} ?(?:{small['or_more']})|>(=?) ?{_WHOLE}", piece):
            ranges.append((int(found[1] or found[3]) + (found[2] == ""), inf))
        elif found := re.fullmatch(rf"{_WHOLE} ?(?:{small['or_less']})|<(=?) ?{_WHOLE}", piece):
            ranges.append((-inf, int(found[1] or found[3]) - (found[2] == "")))
        elif parity := keywords.role_of(piece, "cases", ("even", "odd")):
            ranges += [(value, value) for value in range(parity == "odd", MAX_FACES + 1, 2)]
        elif piece[:1].isalpha():
            words.append(plain(entry.shown(piece)))
        else:
            entry.fail("cases_unreadable", text=text)
    return Cases(tuple(ranges), tuple(words), " ".join(text.split()))


def table_words(entry: Entry, *, is_inside: bool = False) -> Iterator[str]:
    """The words that head the lines of any table in this part of the file."""
    for child in entry.children() if entry.is_table else ():
        is_line = (is_inside or is_lookup(entry)) and not keywords.role_of(child.key, "keys", ("by", "otherwise"))
        if is_line:
            yield from (word.strip() for word in re.split("[,;]", child.key) if word.strip()[:1].isalpha())
        yield from table_words(child, is_inside=is_line)


def _pieces(text: str) -> list[str]:
    """Splits on the commas that are neither decimal nor in parentheses."""
    joins = "|".join(keywords.spellings("formula")["and"])
    return [piece.strip() for piece in re.split(rf"(?:,(?![0-9])| (?:{joins}) (?=[0-9]))(?![^()]*\))", text)]
