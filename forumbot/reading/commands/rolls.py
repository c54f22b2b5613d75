"""Reads the roll that `!jet` makes or `!demande` asks for. A stray figure is refused, never dropped."""

import re
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.reading.commands.lexicon import after, keyword, split_goal, trait_words, without
from forumbot.reading.commands.limits import short, within
from forumbot.reading.commands.sheets import known_traits
from forumbot.reading.commands.text import FIGURE, cuts, figure, has_figure, label, pieces, trim, unquote, words
from forumbot.reading.context import Context
from rules.dice import Dice, DiceError, parse
from rules.system import Trial

_DIE = re.compile(r"(?<![^\W\d_])(?:[0-9] ?d(?![^\W\d_]|['’])|[0-9] ?dk|d ?[0-9%]|dk\b)", re.IGNORECASE)
_FORMULA_START = re.compile(r"(?<!\S)(?:[-+( ]*[0-9]|\(?d ?[0-9%]|dk\b)", re.IGNORECASE)
_BONUS = re.compile(r"([+-] ?[0-9]+)(?: ?%)?(?![\w.])")
_LABELLED_FIGURE = re.compile(rf"({FIGURE.pattern})(?: ?%)?\)?$")


def has_dice(text: str) -> bool:
    return _DIE.search(text) is not None


def read_trial(text: str, context: Context, *, is_demand: bool = False) -> Trial:
    """A word that is no known trait is the reason for a plain `!jet`, but a skill that nobody has in a test."""
    text, _, comment = text.partition("#")
    text, goal = split_goal(text)
    reader = _TrialReader(context)
    for piece in pieces(text):
        reader.take(piece)
    for at, piece in enumerate(pieces(goal)):
        reader.take_aside(piece, is_goal=at == 0)
    return reader.finish(trim(comment), is_demand)


class _TrialReader:
    def __init__(self, context: Context) -> None:
        self._system = context.system
        self._traits = trait_words(context.language, context.system)
        self._fight_traits = known_traits(context)
        self._trial = Trial()
        self._loose: list[str] = []  # words that may be a trait or a reason
        self._reasons: list[str] = []

    def take(self, text: str) -> None:
        text = self._take_settings(text)
        if has_dice(text) and text not in self._traits:
            self._take_formula(text)
        elif text:
            self._take_traits(without(text, "test"))

    def take_aside(self, text: str, *, is_goal: bool) -> None:
        """A reason may hold any figure, but dice and settings typed after it still count."""
        text = self._take_settings(text)
        if has_dice(text):
            start = next((at.start() for at in _FORMULA_START.finditer(text) if self._formula(text[at.start() :])), 0)
            self._reasons.append(trim(text[:start]))
            self._take_formula(text[start:])
        elif not is_goal and _BONUS.fullmatch(text):
            self._take_traits(text)
        else:
            self._reasons.append(text)

    def finish(self, comment: str, is_demand: bool) -> Trial:
        trial, loose = self._trial, self._loose
        if loose and not trial.dice and not trial.traits and (is_demand or trial.difficulty is not None):
            trial = replace(trial, traits=(label(without(loose.pop(0), "of")),))
        if trial.dice:
            trial = replace(trial, dice=trial.dice.plus(trial.bonus), bonus=0)
        return replace(trial, reason=short(", ".join(filter(None, (*loose, *self._reasons, comment)))))

    def _take_settings(self, text: str) -> str:
        """Takes `diff 8`, `malus 2` and `spécialité` off the end of the text."""
        while True:
            if found := keyword("speciality").trailing(text):
                self._trial = replace(self._trial, speciality=True)
            elif (last := _LABELLED_FIGURE.search(text)) and (
                found := keyword("difficulty", "bonus", "penalty").trailing(text[: last.start()])
            ):
                self._set(found[0], within(figure(last[1]), text))
            else:
                return text
            linked = keyword("with", "and").trailing(found[1])
            text = trim((linked or found)[1].removesuffix("("))

    def _set(self, setting: str, value: int) -> None:
        if setting != "difficulty":
            self._trial = replace(self._trial, bonus=self._trial.bonus + (value if setting == "bonus" else -abs(value)))
        elif self._trial.difficulty is None:
            self._trial = replace(self._trial, difficulty=value)
        else:
            raise Refusal("one_roll_only")

    def _formula(self, text: str) -> tuple[Dice, str] | None:
        for head, rest in cuts(text, most=100):
            try:
                return self._parse(head), rest
            except DiceError as error:
                if error.key not in ("dice_unreadable", "dice_too_long"):
                    raise
        return None

    def _parse(self, text: str) -> Dice:
        return parse(trim(text), self._system.usual_dice.groups[0].sides)

    def _take_formula(self, text: str) -> None:
        if self._trial.dice:
            raise Refusal("one_roll_only")
        text = unquote(text)
        start = _FORMULA_START.search(text)
        before, formula = (text[: start.start()], text[start.start() :]) if start else ("", text)
        if self._take_usual_die(text):
            return
        found = self._formula(unquote(formula))
        if found is None or before.rstrip().endswith(("+", "-")) or has_figure(before) or _goes_on(found[1]):
            self._parse(text)  # names the fault more closely, if it can
            raise DiceError("dice_unreadable", text=text)
        self._trial = replace(self._trial, dice=found[0])
        self._reasons += [without(trim(before), "of"), unquote(found[1])]

    def _take_usual_die(self, text: str) -> bool:
        """`1d10 + Force` is a test of Force."""
        terms = [term.strip() for term in text.split("+")]
        others = [term for term in terms if not has_dice(term)]
        if len(others) != len(terms) - 1 or not any(map(self._trait, others)):
            return False
        if self._parse(next(filter(has_dice, terms))) != self._system.usual_dice:
            raise Refusal("dice_and_traits", text=text)
        self._take_traits("+" + "+".join(others))
        return True

    def _trait(self, text: str) -> str | None:
        return self._traits.get(text) or self._fight_traits.get(text)

    def _take_traits(self, typed: str) -> None:
        for bonus in _BONUS.findall(typed):
            self._set("bonus", within(figure(bonus), typed))
        text = trim(_BONUS.sub("", typed)).removeprefix("+")
        if has_figure(text) or text.endswith(("+", "-")):
            raise DiceError("dice_unreadable", text=typed)
        terms = re.split(r"[+/&]", text)
        for term in filter(words, terms):
            self._take_term(trim(term), is_trait=len(terms) > 1)

    def _take_term(self, text: str, *, is_trait: bool) -> None:
        while text:
            bare = without(text, "of", "and")
            found = max(
                filter(None, (self._traits.leading(bare), self._fight_traits.leading(bare))),
                key=lambda one: -len(one[1]),
                default=None,
            )
            if found is None:
                break
            self._add_trait(found[0])
            text, is_trait = found[1], False
        if not words(text):
            return
        if nearest := self._traits.misspelt(bare) or self._fight_traits.misspelt(bare):
            raise Refusal("misspelt", text=bare, nearest=nearest)
        if is_trait:
            self._add_trait(label(text))
        else:
            self._loose.append(unquote(text))

    def _add_trait(self, name: str) -> None:
        self._trial = replace(self._trial, traits=(*self._trial.traits, name))


def _goes_on(rest: str) -> bool:
    """Whether what follows a formula is more of it, mistyped, rather than a reason."""
    if not rest:
        return False
    is_prose = rest[0].isalpha() or rest[0] in '("«“'
    is_suffix = rest.split()[0].lower() in ("k", "kh", "kl", "x", "d")
    return not is_prose or is_suffix or has_figure(rest) or after(rest, "operator") is not None
