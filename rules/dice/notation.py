"""Reads dice formulas as people type them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from rules.dice.formula import Formula, Name, Operation, Throw, bind, has_throw
from rules.dice.shapes import FUDGE_FACES, MAX_FACES, Dice, DiceError, Figure, Group, Sign
from rules.text import fold

MAX_LENGTH = 200
MAX_NESTING = 10
MAX_WORDS = 8  # in the name of a trait or a die

_TYPOGRAPHY = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "‑": "-", "＋": "+", "≥": ">=", "≤": "<=", "×": "*", "÷": "/"}
)
_NO_LETTER = r"(?![^\W\d_])"
_SIDES = rf"\s*([0-9]+|%|k(?![hl0-9])(?!\w*[^\W\dkhlgr])|f(?=k|d[hl]|{_NO_LETTER}))"
_COMPARISON = r"\s*(<=|<|>=|>|=)?\s*([0-9]+)"
_WORD_END = re.compile(r"[^\W\d_](?![^\W\d_])|[0-9](?![0-9])")
_FACE = re.compile(r"(.*?)(?:\s+[x*]\s?([0-9]{1,4}))?")
_WHOLE = re.compile(r"[+-]?[0-9]{1,5}")
_BEFORE_NAMED_DIE = (r"\s*(?:d[ée]s?|die|dice)\s+(?:d[eu]\s+|d['’])?", r"\s*d\s*", r"\s+")
_NOTHING_FOLLOWS = re.compile(r"\s*(?:[+)-]|\Z)")
_ONE, _ZERO = Figure(1), Figure(0)
_PLAIN = Group(1, 0)  # a `Throw` holds the count and the sides
_LETTERED = {
    "%": (Figure(100), _PLAIN),
    "k": (Figure(6), Group(1, 0, krasse=True)),
    "f": (Figure(len(FUDGE_FACES)), Group(1, 0, values=FUDGE_FACES)),
}
_SIGNS: dict[str, Sign] = {"+": "+", "-": "-", "*": "*", "x": "*", "/": "/", "min": "min", "max": "max"}


@dataclass(frozen=True, slots=True)
class Glossary:
    """The words that a formula may hold, besides dice and figures."""

    trait: Callable[[str], str | None] = lambda _: None  # gives the trait that these words are, if any
    dice: Mapping[str, Sequence[str]] = field(default_factory=dict)  # named dice, each with its faces

    @classmethod
    def of(cls, traits: Iterable[str], dice: Mapping[str, Sequence[str]] | None = None) -> "Glossary":
        """Case and accents do not count."""
        folded = {fold(trait): trait for trait in traits}
        return cls(lambda words: folded.get(fold(words)), dice or {})

    def die(self, words: str) -> str | None:
        return next((name for name in self.dice if fold(name) == fold(words)), None)


_NO_WORDS = Glossary()


def parse(text: str, default_sides: int | None = None) -> Dice:
    """A formula that has dice and no traits."""
    formula = read_formula(text, default_sides=default_sides)
    if not has_throw(formula):
        raise DiceError("dice_unreadable", text=text)
    return bind(formula, lambda _: 0)[0]


def read_formula(text: str, glossary: Glossary | None = None, default_sides: int | None = None) -> Formula:
    """All of `text` must be a formula, so that a typo is refused, not dropped. `1D+4` takes `default_sides`."""
    if len(text) > MAX_LENGTH:
        raise DiceError("dice_too_long", limit=MAX_LENGTH)
    return _Reader(text, glossary or _NO_WORDS, default_sides).whole()


def die_with(faces: Sequence[str], name: str = "") -> Group:
    """One die. `raté x3` stands for three faces, and faces that are all figures add up as such."""
    borne: list[str] = []
    for face in filter(None, (_FACE.fullmatch(" ".join(face.split())) for face in faces)):
        borne += [face[1]] * min(int(face[2] or 1), MAX_FACES + 1)
    if not 2 <= len(borne) <= MAX_FACES or not all(borne):
        raise DiceError("dice_faces", limit=MAX_FACES)
    if all(map(_WHOLE.fullmatch, borne)):
        return Group(1, len(borne), values=tuple(map(int, borne)), label=name)
    return Group(1, len(borne), names=tuple(borne), label=name)


class _Reader:
    def __init__(self, text: str, glossary: Glossary, default_sides: int | None) -> None:
        self._typed, self._glossary, self._default_sides = text, glossary, default_sides
        self._text, self._at, self._depth = text.translate(_TYPOGRAPHY), 0, 0

    def whole(self) -> Formula:
        formula = self._sum()
        self._expect(r"\s*\Z")
        return formula

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := _compiled(pattern).match(self._text, self._at):
            self._at = found.end()
        return found

    def _expect(self, pattern: str) -> re.Match[str]:
        if found := self._take(pattern):
            return found
        raise self._unreadable()

    def _unreadable(self) -> DiceError:
        return DiceError("dice_unreadable", text=self._typed)

    def _sum(self) -> Formula:
        formula = self._product()
        while sign := self._take(r"\s*([+-])"):
            formula = Operation(_SIGNS[sign[1]], formula, self._product())
        return formula

    def _product(self) -> Formula:
        """A minus goes with all the product, so that `-7/2` takes away what `7/2` adds."""
        is_negative = self._minus()
        formula = self._operand()
        while sign := self._take(r"\s*([*/x])"):
            right = Operation("-", _ZERO, self._operand()) if self._minus() else self._operand()
            formula = Operation(_SIGNS[sign[1].lower()], formula, right)
        return Operation("-", _ZERO, formula) if is_negative else formula

    def _minus(self) -> bool:
        return self._expect(r"[\s+-]*")[0].count("-") % 2 == 1

    def _operand(self) -> Formula:
        number = self._take(r"[0-9]+")
        operand = Figure(int(number[0])) if number else self._throw(_ONE, is_counted=False) or self._amount()
        if _NOTHING_FOLLOWS.match(self._text, self._at):
            return operand
        if isinstance(operand, Figure) or (self._text[self._at - 1] == ")" and not has_throw(operand)):
            operand = self._throw(operand, is_counted=True) or operand
        label = self._take(r"\s*\[\s*([^\W\d_][^\[\]]*?)\s*\]")
        if label is None or isinstance(operand, Operation):
            return operand
        if isinstance(operand, Throw):
            return replace(operand, group=replace(operand.group, label=label[1]))
        return replace(operand, label=label[1])

    def _amount(self) -> Formula:
        if opening := self._take(r"(min|max)?\s*\("):
            return self._parenthesis((opening[1] or "").lower())
        if trait := self._words(self._glossary.trait):
            return Name(trait)
        if die := self._named_die():
            return Throw(_ONE, Figure(die.sides), die)
        raise self._unreadable()

    def _parenthesis(self, function: str = "") -> Formula:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise DiceError("dice_too_nested", limit=MAX_NESTING)
        formula = self._sum()
        while function and self._take(r"\s*[,;]"):
            formula = Operation(_SIGNS[function], formula, self._sum())
        self._expect(r"\s*\)")
        self._depth -= 1
        return formula

    def _words(self, find: Callable[[str], str | None]) -> str | None:
        """The longest run of words that means something: `Sang-froid` before `Sang`."""
        for end in reversed([word.end() for word in islice(_WORD_END.finditer(self._text, self._at), MAX_WORDS)]):
            words = self._text[self._at : end]
            if words[0].isalpha() and not re.search(r"[+*/()\[\],;<>=]", words) and (found := find(words)):
                self._at = end
                return found
        return None

    def _named_die(self) -> Group | None:
        name = self._words(self._glossary.die) if self._glossary.dice else None
        return die_with(self._glossary.dice[name], name) if name else None

    def _throw(self, count: Formula, *, is_counted: bool) -> Throw | None:
        start = self._at
        for opening in _BEFORE_NAMED_DIE[: 2 + is_counted] if self._glossary.dice else ():
            if self._take(opening) and (die := self._named_die()):
                return self._read_as(Throw(count, Figure(die.sides), die))
            self._at = start
        if self._take(r"\s*d") and (kind := self._kind(is_counted)):
            if isinstance(count, Figure) and not count.value:
                raise self._unreadable()
            return self._read_as(Throw(count, *kind))
        self._at = start
        return None

    def _kind(self, is_counted: bool) -> tuple[Formula, Group] | None:
        if found := self._take(_SIDES):
            return _LETTERED.get(found[1].lower()) or (Figure(int(found[1])), _PLAIN)
        if listed := self._take(r"\s*\{([^{}]*)\}"):
            die = die_with(re.split(r"[,;|]", listed[1]))
            return Figure(die.sides), die
        if self._take(r"\("):
            return self._parenthesis(), _PLAIN
        if self._default_sides and self._take(rf"(?=k[hl0-9]|g[0-9]|{_NO_LETTER})" if is_counted else _NO_LETTER):
            return Figure(self._default_sides), _PLAIN
        return None

    def _read_as(self, throw: Throw) -> Throw:
        """What follows the sides, in any order, then the face from which a die is a hit."""
        group, drops = throw.group, False
        is_plain = not group.values and not group.names
        while not group.names and not _NOTHING_FOLLOWS.match(self._text, self._at):
            if is_plain and (found := self._take(r"\s*(>=|>)\s*([0-9]+)")):
                group = replace(group, hit_from=int(found[2]) + (found[1] == ">"))
                break
            if is_plain and not group.explodes and self._take(r"(?<!\s)!"):  # `1d10 !` is French punctuation
                group = replace(group, explodes=True)
            elif is_plain and (found := self._take(rf"\s*r(o|r)?{_COMPARISON}")):
                is_once = (found[1] or "").lower() == "o"
                if group.rerolls and is_once != group.rerolls_once:
                    raise self._unreadable()
                group = replace(group, rerolls=(*group.rerolls, _run(found[2], int(found[3]))), rerolls_once=is_once)
            elif group.keep is None and (found := self._take(r"\s*(kh|kl|k|g)([0-9]+)?")):
                group = replace(group, keep=int(found[2] or 1), keep_lowest=found[1].lower() == "kl")
            elif group.keep is None and (found := self._take(r"(\s*d[hl]|d(?=[0-9]))([0-9]+)?")):
                group, drops = replace(group, keep=int(found[2] or 1), keep_lowest="h" in found[1].lower()), True
            else:
                break
        return throw if group is throw.group else Throw(throw.count, throw.sides, group, drops)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _run(comparison: str | None, face: int) -> tuple[int, int]:
    runs = {"<": (1, face - 1), "<=": (1, face), ">": (face + 1, MAX_FACES), ">=": (face, MAX_FACES)}
    return runs.get(comparison or "", (face, face))
