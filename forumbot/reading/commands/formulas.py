"""Finds dice formulas among a command's other words, with the traits and the named dice that they may hold."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from forumbot.errors import Refusal
from forumbot.reading.commands.lexicon import trait_words
from forumbot.reading.commands.sheets import known_traits
from forumbot.reading.commands.text import cuts, has_figure, trim, unquote
from forumbot.reading.context import Context
from rules.dice import DiceError, Formula, Glossary, bind, has_throw, read_formula, traits_of

MAX_WORDS_BEFORE = 12  # that may turn out to be the traits that a formula starts with

_DIE = re.compile(
    r"(?<![^\W\d_])(?:[0-9] ?d(?![^\W\d_]|['’])|[0-9] ?dk|[0-9]df|d ?[0-9%]|d[{(]|d[kf]\b)", re.IGNORECASE
)
_START = re.compile(r"(?<!\S)(?:[-+( ]*[0-9]|\(?d ?[0-9%{]|d[kf]\b)", re.IGNORECASE)
_DASH_OR_SLASH = re.compile(r" ([-–/]) (?=[^\W\d_])")


def has_dice(text: str) -> bool:
    return _DIE.search(text) is not None


class Formulas:
    def __init__(self, context: Context) -> None:
        self._usual = context.system.usual_dice
        self._lexicons = trait_words(context.language, context.system), known_traits(context)
        self._suggested = known_traits(context, to_suggest=True)
        self._glossary = Glossary(cache(self.trait), {**context.system.named_dice, **context.dice})

    def trait(self, text: str) -> str | None:
        return self._lexicons[0].get(text) or self._lexicons[1].get(text)

    def leading_trait(self, text: str) -> tuple[str, str] | None:
        found = filter(None, (lexicon.leading(text) for lexicon in self._lexicons))
        return min(found, key=lambda one: len(one[1]), default=None)

    def misspelt(self, text: str) -> str | None:
        return self._lexicons[0].misspelt(text) or self._suggested.misspelt(text)

    def are_in(self, text: str) -> bool:
        if self.trait(text):  # such as `dK`
            return False
        return has_dice(text) or bool(self._glossary.dice and self._leading(trim(text), with_dice=True))

    def is_usual(self, formula: Formula | str) -> bool:
        """Whether it is the system's own roll, but for its bonus."""
        with suppress(DiceError):
            read = self.read(formula) if isinstance(formula, str) else formula
            dice = bind(read, lambda _: 0)[0]
            return not traits_of(read) and (dice if isinstance(formula, str) else dice.bare) == self._usual
        return False

    def read(self, text: str) -> Formula:
        return read_formula(trim(text), self._glossary, self._usual.groups[0].sides)

    def kept_whole(self, text: str) -> str:
        """Closes up what would pass for separators inside a formula."""

        def operator(sign: re.Match[str]) -> str:
            before = re.split(r"[,;\n]", text[: sign.start()])[-1]
            is_term = has_dice(before) and self.leading_trait(text[sign.end() :])
            return sign[1] if is_term and not self._is_complete(before) else sign[0]

        text = re.sub(r"\{[^{}]*\}", lambda faces: re.sub(r"\s*[,;]\s*", "|", faces[0]).replace(" ", "\u00a0"), text)
        return _DASH_OR_SLASH.sub(operator, text)

    def _is_complete(self, text: str) -> bool:
        """After `1d20+3`, or the system's own die, a spaced dash says what the roll is for."""
        if re.search(r"[-+*×] ?[^\W\d_]{2}", text):
            return False
        return bool(re.search(r"[+-] ?[0-9]+$", text)) or self.is_usual(text.split()[-1])

    def start_in(self, text: str) -> int:
        return next(
            (at.start() for at in _START.finditer(text) if self._leading(text[at.start() :], with_dice=True)), 0
        )

    def readings(self, text: str) -> Iterator[tuple[str, Formula, str]]:
        """Each formula that the text may hold, with what comes before and after it."""
        first = _START.search(text)
        last = first.start() if first else len(text)
        starts = [word.start() for word in re.finditer(r"\S+", text) if word.start() <= last][-MAX_WORDS_BEFORE:]
        for start in starts:
            before = text[:start]
            if before.rstrip().endswith(("+", "-", "*", "×", "/")) or has_figure(before):
                return
            if found := self._leading(unquote(text[start:]), with_dice=True):
                yield before, *found

    def leading_amount(self, text: str) -> tuple[Formula, str] | None:
        """The formula with no dice that starts the text."""
        return self._leading(text, with_dice=False)

    def fault_in(self, text: str) -> Refusal | DiceError:
        for term in map(trim, re.split(r"[-+*×/()]", text)):
            if not self.trait(term) and (nearest := self.misspelt(term)):
                return Refusal("misspelt", text=term, nearest=nearest)
        try:
            self.read(text)
        except DiceError as error:
            return error
        return DiceError("dice_unreadable", text=text)

    def _leading(self, text: str, *, with_dice: bool) -> tuple[Formula, str] | None:
        for head, rest in cuts(text, most=100):
            try:
                formula = self.read(head)
            except DiceError as error:
                if error.key not in ("dice_unreadable", "dice_too_long"):
                    raise
            else:
                return (formula, rest) if has_throw(formula) == with_dice else None
        return None
