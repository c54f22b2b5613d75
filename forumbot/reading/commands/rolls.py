"""Reads the rolls that `!jet` makes or `!demande` asks for. A stray figure is refused, never dropped."""

import re
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.reading.commands.formulas import Formulas, has_dice
from forumbot.reading.commands.lexicon import after, catalogued, entries, keyword, split_goal, without
from forumbot.reading.commands.limits import MAX_ROLLS, short, within
from forumbot.reading.commands.text import FIGURE, figure, has_figure, label, pieces, trim, unquote, words
from forumbot.reading.context import Context
from rules.dice import DiceError, Figure, traits_of
from rules.dice.formula import Name, Operation
from rules.system import Trial

_BONUS = re.compile(r"([+-] ?[0-9]+)(?: ?%)?(?![\w.])")
_LABELLED_FIGURE = re.compile(rf"({FIGURE.pattern})(?: ?%)?\)?$")
_NUMBERED = re.compile(r"([^\W\d_]{3,}) (?:n° ?)?[0-9]{1,2}\b")
_COMPARISON = re.compile(r"(<=|≤|<|>=|≥|>) ?")
_NEXT_ROLL = re.compile(r"([;&])(?![^(\[{]*[)\]}])")
_REPEATS = re.compile(
    r"([0-9]{1,9})(?:(?P<clear> ?# ?|[x×] )| ?[x×] ?(?=[0-9]*d)| (?=(?P<word>[^\W\d_])))", re.IGNORECASE
)


def read_trial(text: str, context: Context, *, is_demand: bool = False) -> Trial:
    """A word that is no known trait is the reason for a plain `!jet`, but a skill that nobody has in a test."""
    formulas = Formulas(context)
    trials: list[Trial] = []
    for typed in _each_roll(formulas.kept_whole(text), formulas):
        count, typed = _repeats(typed, formulas)
        if len(trials) + count > MAX_ROLLS:
            raise Refusal("too_many_repeats", limit=MAX_ROLLS)
        trials += [_TrialReader(context, formulas).read(typed, is_demand)] * count
    return replace(trials[0], then=tuple(trials[1:]))


def has_own_advantage(context: Context) -> bool:
    """Whether the system has a rule of that name, which is then not one die of two."""
    units = entries(catalogued(context.language, context.system, lambda said: said.modifier_units))
    return any(words in keyword("advantage") for words, _ in units)


def _each_roll(text: str, formulas: Formulas) -> list[str]:
    """`;` and `&` start another roll only between dice: `1d20 ; diff 12` and `Force & Bagarre` are one."""
    first, *rest = _NEXT_ROLL.split(text)
    rolls = [first]
    for sign, part in zip(rest[::2], rest[1::2], strict=True):
        if formulas.are_in(part) and formulas.are_in(rolls[-1]):
            rolls.append(part)
        else:
            rolls[-1] += sign + part
    return [trim(roll) for roll in rolls]


def _repeats(text: str, formulas: Formulas) -> tuple[int, str]:
    found = _REPEATS.match(text)
    rest = text[found.end() :] if found else text
    if found is None or (found["word"] and after(rest, "times") is None):
        return 1, text
    if not found["clear"] and not found["word"]:
        raise DiceError("dice_repeat_or_product", text=text, count=int(found[1]), dice=rest.split()[0])
    rest = without(rest, "times")
    if not int(found[1]) or not (formulas.are_in(rest) or formulas.leading_trait(rest)):
        raise DiceError("dice_unreadable", text=text)
    return int(found[1]), rest


class _TrialReader:
    def __init__(self, context: Context, formulas: Formulas) -> None:
        self._context, self._formulas = context, formulas
        self._trial = Trial()
        self._edges: set[str] = set()
        self._loose: list[str] = []  # words that may be a trait or a reason
        self._reasons: list[str] = []

    def read(self, text: str, is_demand: bool) -> Trial:
        text, _, comment = text.partition("#")
        text, goal = split_goal(text)
        for piece in pieces(text):
            self._take(piece)
        for at, piece in enumerate(pieces(goal)):
            self._take_aside(piece, is_goal=at == 0)
        trial, loose = self._trial, self._loose
        if loose and not trial.formula and not trial.traits and (is_demand or trial.difficulty is not None):
            trial = replace(trial, traits=(label(without(loose.pop(0), "of")),))
        reason = short(", ".join(filter(None, (*loose, *self._reasons, trim(comment)))))
        return self._settled(replace(trial, reason=reason, edge=self._edge()))

    def _edge(self) -> int:
        """One of each cancels out."""
        formula = self._trial.formula
        is_systems_roll = not self._trial.aim and (not formula or self._formulas.is_usual(formula))
        if self._edges and is_systems_roll and has_own_advantage(self._context):
            raise Refusal("own_advantage")
        return ("advantage" in self._edges) - ("disadvantage" in self._edges)

    def _settled(self, trial: Trial) -> Trial:
        """With its dice worked out, unless they depend on whose sheet is used."""
        formula = trial.formula
        if formula is None:
            return trial
        needed = traits_of(Operation("+", formula, trial.target or Figure(0)))
        if not needed:
            return replace(trial.with_values(lambda _: 0), traits=trial.traits)
        for trait in trial.traits:
            formula = Operation("+", formula, Name(trait))
        return replace(trial, formula=formula, traits=(*needed, *trial.traits))

    def _take(self, text: str) -> None:
        text = self._take_settings(text)
        if self._formulas.are_in(text):
            self._take_formula(text)
        elif has_figure(text) and not _has_stray_figure(text, self._context) and self._trial.formula:
            self._reasons.append(unquote(text))
        elif text := self._take_aim(text):
            self._take_traits(without(text, "test"))

    def _take_aside(self, text: str, *, is_goal: bool) -> None:
        """A reason may hold any figure, but dice and settings typed after it still count."""
        text = self._take_settings(text)
        if has_dice(text):
            start = self._formulas.start_in(text)
            self._reasons.append(trim(text[:start]))
            self._take_formula(text[start:])
        elif not is_goal and _BONUS.fullmatch(text):
            self._take_traits(text)
        else:
            self._reasons.append(self._take_aim(text))

    def _take_settings(self, text: str) -> str:
        """Takes `diff 8`, `malus 2`, `avantage` and `spécialité` off the end of the text."""
        while True:
            if found := keyword("speciality").trailing(text):
                self._trial = replace(self._trial, speciality=True)
            elif found := self._trailing_edge(text):
                self._edges.add(found[0])
            elif (last := _LABELLED_FIGURE.search(text)) and (
                found := keyword("difficulty", "bonus", "penalty").trailing(text[: last.start()])
            ):
                self._set(found[0], within(figure(last[1]), text))
            else:
                return text
            linked = keyword("with", "and").trailing(found[1])
            text = trim((linked or found)[1].removesuffix("("))

    def _trailing_edge(self, text: str) -> tuple[str, str] | None:
        """`pour prendre l’avantage` and `sans avantage` ask for none."""
        found = keyword("advantage", "disadvantage").trailing(text)
        if found is None or text.endswith(("]", "}")):
            return None
        is_denied = keyword("article", "without", "possessive", "of").trailing(found[1])
        return None if is_denied else found

    def _set(self, setting: str, value: int) -> None:
        if setting != "difficulty":
            self._trial = replace(self._trial, bonus=self._trial.bonus + (value if setting == "bonus" else -abs(value)))
        elif self._trial.difficulty is None and self._trial.target is None:
            self._trial = replace(self._trial, difficulty=value)
        else:
            raise Refusal("one_target_number")

    def _take_formula(self, text: str) -> None:
        if self._trial.formula:
            raise Refusal("one_roll_only")
        text = re.sub(r"(?<=[^ =-])(?=[<>≤≥])", " ", unquote(text))
        if self._take_usual_die(text):
            return
        for before, formula, rest in self._formulas.readings(text):
            self._trial = replace(self._trial, formula=formula)
            rest = self._take_aim(self._take_leading_edge(rest))
            if not _goes_on(rest, self._context):
                self._reasons += [without(self._take_leading_edge(self._take_settings(trim(before))), "of")]
                self._reasons += [unquote(self._take_leading_edge(rest))]
                return
        raise self._formulas.fault_in(text)

    def _take_leading_edge(self, text: str) -> str:
        found = keyword("advantage", "disadvantage").leading(text) if text[:1].isalpha() else None
        self._edges.update(found[:1] if found else ())
        return found[1] if found else text

    def _take_aim(self, text: str) -> str:
        """Takes `sous 65` or `<= Combat` off the start of the text. `sous la pluie` is a reason."""
        sign = _COMPARISON.match(text)
        rest = text[sign.end() :] if sign else after(text, "under") if text[:1].isalpha() else None
        found = self._formulas.leading_amount(re.sub(r"(?<=[0-9]) ?%", "", rest)) if rest else None
        if found is None or self._trial.formula is None:
            return text
        if self._trial.difficulty is not None or self._trial.target:
            raise Refusal("one_target_number")
        written = sign[1] if sign else "<="
        target = Operation("+", found[0], Figure({"<": -1, ">": 1}.get(written, 0)))
        self._trial = replace(self._trial, target=target, aim="under" if written[0] in "<≤" else "over")
        return found[1]

    def _take_usual_die(self, text: str) -> bool:
        """`1d10 + Force` is a test of Force."""
        terms = [term.strip() for term in text.split("+")]
        others = [term for term in terms if not has_dice(term)]
        if len(others) != len(terms) - 1 or not any(map(self._formulas.trait, others)):
            return False
        if not self._formulas.is_usual(next(filter(has_dice, terms))) or re.search(r"[*×/(\[<>≤≥]|- ?[^0-9 ]", text):
            return False
        if any(has_figure(_BONUS.sub("", f"+{term}")) for term in others):
            return False
        self._take_traits("+" + "+".join(others))
        return True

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
            found = self._formulas.leading_trait(bare)
            if found is None:
                break
            self._add_trait(found[0])
            text, is_trait = found[1], False
        if not words(text):
            return
        if nearest := self._formulas.misspelt(bare):
            raise Refusal("misspelt", text=bare, nearest=nearest)
        if is_trait:
            self._add_trait(label(text))
        else:
            self._loose.append(unquote(text))

    def _add_trait(self, name: str) -> None:
        self._trial = replace(self._trial, traits=(*self._trial.traits, name))


def _goes_on(rest: str, context: Context) -> bool:
    """Whether what follows a formula is more of it, mistyped, rather than a reason."""
    if not rest:
        return False
    is_prose = rest[0].isalpha() or rest[0] in '("«“'
    is_suffix = rest.split()[0].lower() in ("k", "kh", "kl", "x", "d")
    return not is_prose or is_suffix or _has_stray_figure(rest, context) or after(rest, "operator") is not None


def _has_stray_figure(text: str, context: Context) -> bool:
    """One that is not the number of somebody or something, as in `Voyou 2` and `le garde 1`."""
    names = {words(name)[-2:] for name in context.scene.fighters}

    def is_a_number(found: re.Match[str]) -> bool:
        before = text[: found.start()]
        is_definite = keyword("article", "of_the").trailing(before) and not keyword("one").trailing(before)
        is_score = found[1] in keyword("difficulty", "bonus", "penalty") or Formulas(context).trait(found[1])
        return words(found[0]) in names or bool(is_definite and not is_score)

    return has_figure(_NUMBERED.sub(lambda found: "" if is_a_number(found) else found[0], text))
