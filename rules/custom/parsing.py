"""Reads a formula or a condition. Its names and its small words come from the caller, in any language."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import cast

from rules import dice
from rules.custom.formula import COMPARISONS, Formula, Name, Number, Operation, Throw, Whose, Word, number
from rules.errors import RuleError
from rules.text import fold

MAX_LENGTH = 500
MAX_NESTING = 12

_SIGNS = {"≥": ">=", "≤": "<=", "≠": "!=", "=>": ">=", "=<": "<=", "==": "=", "<>": "!="}
_SIGNS |= {sign: sign for sign in COMPARISONS}
_COMPARISON = re.compile("|".join(sorted(_SIGNS, key=len, reverse=True)))
_NUMBER = re.compile(r"[0-9]{1,6}(?:\.[0-9]{1,4})?")
_NUMBER_WITH_COMMA = re.compile(r"[0-9]{1,6}(?:[.,][0-9]{1,4})?")
_STARTS_DIE = re.compile(r"d(?=[0-9(%]|f\b)")
_SIDES = re.compile(r"[0-9]{1,6}|%|f")
_DICE_OPTIONS = r"(?:!(?!=)|ro?[<>]?=?[0-9]+|(?:k[hl]?|d[hl]|g)[0-9]*)*"
_AFTER_DICE, _AFTER_POOL = re.compile(_DICE_OPTIONS), re.compile(_DICE_OPTIONS + r"(?:>=?[0-9]+)?")
_TIMES = re.compile(r"[*×]|x(?![^\W\d])")
_DIVIDED = re.compile(r"[/÷]")
_UNKNOWN = re.compile(r"[^\W\d][\w' ]*")
_OWNERS = ("actor", "target", "other")
_FUNCTIONS = {"min": (2, 20), "max": (2, 20), "ceil": (1, 1), "double": (1, 1)}  # least and most arguments


class FormulaError(RuleError):
    """Its keys start with `formula_`."""


def tidy(text: str) -> str:
    return " ".join(text.replace("œ", "oe").replace("Œ", "Oe").replace("_", " ").split())


def plain(text: str) -> str:
    """Folded letter for letter, so that a place in it is a place in `tidy(text)`."""
    return "".join(fold(char)[:1] or " " for char in tidy(text))


@dataclass(frozen=True, slots=True)
class Meaning:
    spelling: str
    node: Name | Word


class Vocabulary:
    """`keywords` are by role: `and`, `if`, `min`, `of_target`, `target_s`..."""

    def __init__(self, keywords: Mapping[str, Sequence[str]], meanings: Iterable[Meaning]) -> None:
        self.keywords = keywords
        self.meanings: dict[str, list[Meaning]] = {}
        for meaning in meanings:
            self.meanings.setdefault(plain(meaning.spelling), []).append(meaning)

    def preferring(self, meanings: Iterable[Meaning]) -> "Vocabulary":
        wider = Vocabulary(self.keywords, meanings)
        wider.meanings = self.meanings | {key: own + self.meanings.get(key, []) for key, own in wider.meanings.items()}
        return wider


def parse(text: str, vocabulary: Vocabulary, *, is_condition: bool = False, defining: Name | None = None) -> Formula:
    """In `défense = "1d20 + Défense"`, the name that it is `defining` can only mean something else."""
    if len(text) > MAX_LENGTH:
        raise FormulaError("formula_too_long", limit=MAX_LENGTH)
    parser = _Parser(text, vocabulary, defining)
    formula = parser.condition() if is_condition else parser.value()
    parser.finish()
    return formula


class _Parser:
    def __init__(self, text: str, vocabulary: Vocabulary, defining: Name | None) -> None:
        self._written, self._text = tidy(text), plain(text)
        self._vocabulary, self._defining = vocabulary, defining
        self._at = self._depth = self._calls = 0
        self._in_condition = False

    def finish(self) -> None:
        if self._take(_COMPARISON):
            raise FormulaError("formula_compares")
        if self._at < len(self._text):
            raise FormulaError("formula_unreadable", text=self._written[self._at :])

    def value(self) -> Formula:
        start = self._start()
        value = self._either() if self._in_condition else self._sum()
        if not self._keyword("if"):
            return value
        condition = self.condition()
        self._take(",")
        otherwise = self._nested(self.value) if self._keyword("else") else number(0)
        return Operation("if", (condition, value, otherwise), self._since(start))

    def condition(self) -> Formula:
        was, self._in_condition = self._in_condition, True
        condition = self._either()
        self._in_condition = was
        return condition

    def _either(self) -> Formula:
        options = [self._both()]
        while self._keyword("or"):
            option, last = self._both(), options[-1]
            if isinstance(option, Number | Word):  # `jet = 3 ou 5`
                if not isinstance(last, Operation) or last.sign != "=":
                    raise FormulaError("formula_half_condition")
                option = Operation("=", (last.operands[0], option))
            options.append(option)
        return options[0] if len(options) == 1 else Operation("or", tuple(options))

    def _both(self) -> Formula:
        needs = [self._comparison()]
        while self._keyword("and"):
            needs.append(self._comparison())
            if isinstance(needs[-1], Number | Word):
                raise FormulaError("formula_half_condition")
        return needs[0] if len(needs) == 1 else Operation("and", tuple(needs))

    def _comparison(self) -> Formula:
        if self._keyword("not"):
            return Operation("not", (self._nested(self._comparison),))
        left, links = self._sum(), []
        while sign := _SIGNS.get(self._take(_COMPARISON)) or self._worded_sign():
            right = self._sum()
            links.append(_compared(sign, left, right))
            left = right
        return left if not links else links[0] if len(links) == 1 else Operation("and", tuple(links))

    def _worded_sign(self) -> str:
        return "!=" if self._keyword("is_not") else "=" if self._keyword("is") else ""

    def _sum(self) -> Formula:
        start = self._start()
        terms: list[Formula] = []
        while (sign := self._take("+") or self._take("-")) or not terms:
            term = self._product()
            terms.append(Operation("neg", (term,)) if sign == "-" else term)
        return terms[0] if len(terms) == 1 else Operation("+", tuple(terms), self._since(start))

    def _product(self) -> Formula:
        start = self._start()
        left = self._dice()
        for _ in range(MAX_NESTING):
            is_share = self._since(start).endswith("%") and self._keyword("of")
            sign = "*" if is_share or self._take(_TIMES) else "/" if self._take(_DIVIDED) else ""
            if not sign:
                return left
            right = Operation("neg", (self._dice(),)) if self._take("-") else self._dice()
            if sign == "/" and right == number(0):
                raise FormulaError("formula_by_zero")
            if sign == "/" and isinstance(left, Number) and isinstance(right, Number):
                left = Number(left.value / right.value)  # `1/2 * Force` is half of it, not nothing
            else:
                left = Operation(sign, (left, right), self._since(start))
        raise FormulaError("formula_too_nested")

    def _dice(self) -> Formula:
        count = number(1) if _STARTS_DIE.match(self._text, self._start()) else self._atom()
        if not self._take(_STARTS_DIE):
            return count
        named = self._take(_SIDES)
        sides = self._atom() if not named else number(int(named)) if named.isdigit() else number(100)
        options = (_AFTER_DICE if self._in_condition else _AFTER_POOL).match(self._text, self._at)
        assert options
        self._at = options.end()
        throw = Throw(count, sides, "{count}d" + ("f" if named == "f" else "{sides}") + options[0])
        if isinstance(sides, Number):
            dice.parse(throw.notation.format(count=count.value if isinstance(count, Number) else 9, sides=sides.value))
        return throw

    def _atom(self) -> Formula:
        start = self._start()
        if self._take("("):
            inner = self._nested(self.value)
            self._close()
            return inner
        if figure := self._take(_NUMBER if self._calls else _NUMBER_WITH_COMMA):
            return Number(Fraction(figure.replace(",", ".")) / (100 if self._take("%") else 1))
        for function, (least, most) in _FUNCTIONS.items():
            if self._keyword(function) and self._take("("):
                arguments = self._arguments()
                if not least <= len(arguments) <= most:
                    raise FormulaError("formula_arguments", text=self._since(start))
                return Operation(function, arguments, self._since(start))
            self._at = start
        return self._name()

    def _arguments(self) -> tuple[Formula, ...]:
        self._calls += 1
        arguments = [self._nested(self.value)]
        while self._take(",") or self._take(";"):
            arguments.append(self._nested(self.value))
        self._close()
        self._calls -= 1
        return tuple(arguments)

    def _name(self) -> Formula:
        marks = self._marks("{}_s")
        start = self._start()
        phrase = max(filter(self._is_next, self._vocabulary.meanings), key=len, default="")
        self._at += len(phrase)
        written = self._since(start)
        marks += self._marks("of_{}")
        if not phrase or self._runs_on():
            raise self._unknown(start)
        meanings = self._vocabulary.meanings[phrase]
        if "weapon" in marks:
            meanings = [one for one in meanings if isinstance(one.node, Name) and one.node.kind == "weapon"]
        if "maximum" in marks:
            meanings = [one for one in meanings if isinstance(one.node, Name) and one.node.kind == "gauge"]
        if not meanings:
            raise FormulaError("formula_not_of_weapon" if "weapon" in marks else "formula_no_maximum", name=written)
        # `Défense` is the trait and `défense` the roll, where a file has both.
        node = min(
            meanings, key=lambda one: (one.node == self._defining, one.spelling[0].isupper() != written[0].isupper())
        ).node
        if isinstance(node, Word):
            return node
        whose = cast(Whose, next((mark for mark in marks if mark in _OWNERS), "own"))
        return replace(node, whose=whose, kind="maximum" if "maximum" in marks else node.kind)

    def _marks(self, role: str) -> list[str]:
        """`max`, `de l'arme`, `de la cible`, in any order."""
        marks = []
        while mark := next((one for one in (*_OWNERS, "weapon", "maximum") if self._keyword(role.format(one))), None):
            marks.append(mark)
        return marks

    def _runs_on(self) -> bool:
        """Whether a known name is only the start of an unknown one: `Force magique`."""
        at = self._start()
        goes_on = _UNKNOWN.match(self._text, at) and not (
            _TIMES.match(self._text, at) or _STARTS_DIE.match(self._text, at)
        )
        is_keyword = any(map(self._keyword, ("and", "or", "if", "else", "is", "is_not")))
        self._at = at
        return bool(goes_on) and not is_keyword

    def _unknown(self, start: int) -> FormulaError:
        if found := _UNKNOWN.match(self._text, start):
            roles = ("and", "or", "if", "else", "of_target", "of_actor", "of_other", "of_weapon")
            stops = "|".join(re.escape(phrase) for role in roles for phrase in self._vocabulary.keywords[role])
            length = len(re.split(rf" (?:{stops}|x)\b", found[0])[0].rstrip())
            return FormulaError("formula_unknown_name", name=self._written[start : start + length])
        rest = self._written[start:]
        return FormulaError("formula_unreadable", text=rest) if rest else FormulaError("formula_unfinished")

    def _nested(self, read: Callable[[], Formula]) -> Formula:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise FormulaError("formula_too_nested")
        formula = read()
        self._depth -= 1
        return formula

    def _close(self) -> None:
        if not self._take(")"):
            self.finish()
            raise FormulaError("formula_unclosed")

    def _keyword(self, role: str) -> bool:
        self._start()
        phrase = max(filter(self._is_next, self._vocabulary.keywords.get(role, ())), key=len, default="")
        self._at += len(phrase)
        return bool(phrase)

    def _is_next(self, phrase: str) -> bool:
        end = self._at + len(phrase)
        return self._text.startswith(phrase, self._at) and not (
            phrase[-1].isalnum() and self._text[end : end + 1].isalnum()
        )

    def _take(self, pattern: str | re.Pattern[str]) -> str:
        found = re.compile(re.escape(pattern) if isinstance(pattern, str) else pattern).match(self._text, self._start())
        self._at = found.end() if found else self._at
        return found[0] if found else ""

    def _start(self) -> int:
        while self._text.startswith(" ", self._at):
            self._at += 1
        return self._at

    def _since(self, start: int) -> str:
        return self._written[start : self._at].strip()


def _compared(sign: str, left: Formula, right: Formula) -> Formula:
    """`jet = 4-5` is a range, since nobody writes that for minus one."""
    match sign, right:
        case "=", Operation("+", (Number() as low, Operation("neg", (Number() as high,)))):
            return Operation("and", (Operation(">=", (left, low)), Operation("<=", (left, high))))
    return Operation(sign, (left, right))
