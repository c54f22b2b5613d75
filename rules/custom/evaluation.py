"""Works formulas out. A die is thrown only when a figure is needed, together with all that is added to it."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor

from rules.custom import fighters
from rules.custom import formula as f
from rules.custom.amounts import Amount, dice_of, face_of, gathered
from rules.custom.definition import Definition, Influence, Move
from rules.custom.formula import DAMAGE, DEFENCE, HEALING, ROLL, Formula
from rules.scene import Fighter
from rules.system import modifier_terms
from rules.table import Check, Rolled, Table, Term, total

SIZING = "sizing"  # as a purpose: a maximum that rests on another gauge must not shrink with it
_TESTS = dict(
    zip(f.COMPARISONS, (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge), strict=True)
)


@dataclass(frozen=True, slots=True)
class View:
    """Whose sheet a bare name is read on, and what any die thrown is for."""

    owner: Fighter
    purpose: str = ""
    is_influenced: bool = True  # not within an influence's own formula, which could else rest on itself


class Evaluator:
    """For one exchange, or for one fighter alone. An action's own values are worked out once."""

    def __init__(
        self,
        definition: Definition,
        actor: Fighter,
        target: Fighter | None = None,
        move: Move | None = None,
        table: Table | None = None,
        round_: int = 1,
        acted: Sequence[str] = (),
    ) -> None:
        self.definition, self.actor, self.target, self.move = definition, actor, target or actor, move
        self.table, self.round, self.acted = table, round_, acted
        self.known: dict[tuple[str, str], Amount] = {}  # by value and fighter
        self.rolled: dict[tuple[str, str], Rolled] = {}
        self.naturals: dict[tuple[str, str], int] = {}
        self.borne: dict[str, list[str]] = {}  # by fighter: the effects and options that count, if not those of now

    def whole(self, formula: Formula, view: View) -> int:
        return floor(self.thrown(formula, view).value)

    def thrown(self, formula: Formula, view: View) -> Amount:
        return self.throw(self.amount(formula, view), view)

    def holds(self, formula: Formula, view: View) -> bool:
        return self.thrown(formula, view).value != 0

    def amount(self, formula: Formula, view: View) -> Amount:
        match formula:
            case f.Number():
                return Amount.of(formula.value)
            case f.Word():
                return Amount(word=formula.folded)
            case f.Name():
                return self._name(formula, replace(view, owner=self._owner(formula.whose, view.owner)))
            case f.Throw():
                return dice_of(formula, self.whole(formula.count, view), self.whole(formula.sides, view))
            case f.Lookup():
                key = self.thrown(formula.key, view)
                found = (value for cases, value in formula.lines if cases.hold(floor(key.value), key.word))
                return self.amount(next(found, formula.otherwise), view)
        return self._operation(formula, view)

    def throw(self, amount: Amount, view: View) -> Amount:
        if not amount.groups:
            return amount
        assert self.table, "the loader allows no dice where nobody rolls"
        return self.keep(self.table.roll(self.check(amount, view)))

    def check(self, amount: Amount, view: View) -> Check:
        is_asked = view.purpose in (ROLL, DEFENCE)
        return Check(view.owner.name, view.purpose, gathered(amount.groups), amount.whole_terms, automatic=not is_asked)

    def keep(self, rolled: Rolled) -> Amount:
        self.rolled.setdefault((rolled.check.purpose, rolled.check.fighter), rolled)
        self.naturals.setdefault((rolled.check.purpose, rolled.check.fighter), rolled.natural)
        return replace(Amount.of(rolled.total), word=face_of(rolled))

    def roll_together(self, key: str, *rivals: "Evaluator", owner: Fighter | None = None) -> None:
        """Works out `ROLL` or `DEFENCE`. Rivals share what this one knows, and roll for their own actor."""
        assert self.table
        due = [self._due(View(owner or self.actor, key)), *(rival._due(View(rival.actor, key)) for rival in rivals)]
        for rolled in self.table.roll_together(*filter(None, due)) if any(due) else ():
            self.known[key, rolled.check.fighter] = self.keep(rolled)

    def _due(self, view: View) -> Check | None:
        """With what modifies the roll and what it has to reach. None if no die is left to throw."""
        assert self.move and self.table
        amount = self._modified(self.amount(self.move.values[view.purpose], view), view)
        if amount.groups:
            return self._aimed(self.check(amount, view))
        self.known[view.purpose, view.owner.name] = amount
        if amount.word is None:
            self.table.note("score", view.owner.name, amount.whole_terms or (Term(0, ""),))
        return None

    def local(self, key: str, owner: Fighter) -> Amount:
        owner = self.target if key == DEFENCE else owner
        if (key, owner.name) not in self.known:
            if not self.move or key not in self.move.values:
                return Amount()  # an effect may speak of a value that only some actions have
            if key in (ROLL, DEFENCE):
                self.roll_together(key, owner=owner)
            else:
                self.known[key, owner.name] = self.thrown(self.move.values[key], View(owner, key))
        return self.known[key, owner.name]

    def influences(self, fighter: Fighter) -> list[tuple[str, Influence]]:
        options, effects = self.definition.options, self.definition.effects
        names = self.borne.get(fighter.name)
        if names is None:
            names = fighters.borne(self.definition, fighter, self.round, fighter.name in self.acted)
        return [(name, options[name].influence if name in options else effects[name].influence) for name in names]

    def _owner(self, whose: f.Whose, own: Fighter) -> Fighter:
        other = self.target if own is self.actor else self.actor
        return {"own": own, "actor": self.actor, "target": self.target, "other": other}[whose]

    def _name(self, name: f.Name, view: View) -> Amount:
        key, owner = name.key, view.owner
        match name.kind:
            case "trait":
                amount = self.amount(fighters.trait(self.definition, owner, key), view)
                for _, influence in self.influences(owner) if view.is_influenced else ():
                    if key in influence.traits:
                        amount += self.amount(influence.traits[key], replace(view, is_influenced=False))
            case "weapon":
                amount = self.amount(fighters.weapon_property(self.definition, owner, key), view)
            case "shared":
                amount = self.amount(self.definition.shared[key], view)
            case "gauge" | "maximum":
                amount = Amount.of(self._gauge(name, view))
            case "local":
                amount = self._local(key, view)
            case "option":
                amount = Amount.of(fighters.option(owner, key))
            case "effect":
                is_borne = any(key == borne for borne, _ in self.influences(owner))
                times = min(max(fighters.charges(owner, key), 1), self.definition.effects[key].most)
                amount = Amount.of(times * is_borne)
            case "fact":
                amount = self._fact(key, view)
        return amount.named(key)

    def _gauge(self, name: f.Name, view: View) -> int:
        if view.purpose != SIZING and (gauge := view.owner.gauges.get(name.key)):
            return gauge.left if name.kind == "gauge" else gauge.maximum
        return self.whole(fighters.maximum(self.definition, view.owner, name.key), view)

    def _local(self, key: str, view: View) -> Amount:
        """A result's `dégâts + 5` takes the action's dice unthrown, so that it is one roll, or can double them."""
        if key in (DAMAGE, HEALING):
            view = replace(view, owner=self.actor)
            if (
                key == view.purpose
                and self.move
                and key in self.move.values
                and (key, self.actor.name) not in self.known
            ):
                return self.amount(self.move.values[key], view)
        return self.local(key, view.owner)

    def _fact(self, key: str, view: View) -> Amount:
        match key:
            case f.ROUND:
                return Amount.of(self.round)
            case f.ACTION:
                return Amount(word=fighters.last_action(view.owner))
            case f.HELD:
                return Amount(word=fighters.weapon_word(self.definition, view.owner))
            case f.MARGIN | f.GAP:
                return Amount.of(self._margin() if key == f.MARGIN else abs(self._margin()))
        purpose, owner = (ROLL, view.owner) if key == f.DIE else (DEFENCE, self.target)
        amount = self.local(purpose, owner)
        natural = self.naturals.get((purpose, owner.name))
        return amount if natural is None else replace(Amount.of(natural), word=amount.word)

    def _margin(self) -> Fraction:
        own = self.local(ROLL, self.actor).value
        if self.move and self.move.is_opposed:
            return own - self.local(ROLL, self.target).value
        if self.move and (threshold := self.move.thresholds.get(ROLL)):
            needed = self._needed(ROLL, self.actor)
            return needed - own if threshold.is_under else own - needed
        return own - self.local(DEFENCE, self.target).value

    def _needed(self, key: str, owner: Fighter) -> int:
        """The GM may have asked for another difficulty than the file's."""
        rolled = self.rolled.get((key, owner.name))
        return rolled.check.needed if rolled and rolled.check.needed is not None else total(self._basis(key))

    def _basis(self, key: str) -> tuple[Term, ...]:
        assert self.move
        threshold = self.move.thresholds[key]
        return (self.amount(threshold.against, View(self.actor)) + Amount.of(threshold.offset)).whole_terms

    def _aimed(self, check: Check) -> Check:
        if not self.move or check.purpose not in self.move.thresholds:
            return check
        basis = self._basis(check.purpose)
        return replace(check, needed=total(basis), roll_under=self.move.thresholds[check.purpose].is_under, basis=basis)

    def _modified(self, amount: Amount, view: View) -> Amount:
        """A bonus always helps: it comes off a roll that must stay under."""
        if amount.word is not None or any(group.names for group in amount.groups):
            return amount
        bonus = Amount(modifier_terms(view.owner))
        for name, influence in self.influences(view.owner):
            if view.purpose in influence.rolls:
                bonus += self.amount(influence.rolls[view.purpose], view).named(name)
        threshold = self.move.thresholds.get(view.purpose) if self.move else None
        return amount + (-bonus if threshold and threshold.is_under else bonus)

    def _operation(self, formula: f.Operation, view: View, *, is_exact: bool = False) -> Amount:
        first, *others = formula.operands
        match formula.sign:
            case "+":
                return sum((self.amount(operand, view) for operand in formula.operands), Amount())
            case "neg":
                return -self.amount(first, view)
            case "double":
                amount = self.amount(first, view)
                return replace(amount, groups=amount.groups * 2)
            case "min" | "max" if not is_exact:
                amounts = [self.thrown(operand, view) for operand in formula.operands]
                return (min if formula.sign == "min" else max)(amounts, key=lambda amount: amount.value)
            case "if":
                return self.amount(others[0 if self.holds(first, view) else 1], view)
            case sign if sign in f.LOGIC or sign in f.COMPARISONS:
                return Amount.of(self._is_true(formula, view))
        is_exact = is_exact or formula.sign == "ceil"
        values = [
            self.throw(self._operation(one, view, is_exact=True), view).value
            if is_exact and isinstance(one, f.Operation)
            else self.thrown(one, view).value
            for one in formula.operands
        ]
        return Amount.of(_calculated(formula.sign, values, is_exact), text=f"({formula.text.replace('*', '×')})")

    def _is_true(self, formula: f.Operation, view: View) -> bool:
        if formula.sign in f.LOGIC:
            answers = (self.holds(operand, view) for operand in formula.operands)
            return any(answers) if formula.sign == "or" else all(answers) == (formula.sign == "and")
        for key, threshold in self.move.thresholds.items() if self.move else ():
            if threshold.comparison is formula:
                owner = self.actor if key == ROLL else self.target
                lead = self.local(key, owner).value - self._needed(key, owner)
                return (lead <= 0 if threshold.is_under else lead >= 0) == threshold.holds_on_success
        left, right = (self.thrown(operand, view) for operand in formula.operands)
        if left.word is not None and right.word is not None and formula.sign in ("=", "!="):
            return (left.word == right.word) == (formula.sign == "=")
        return bool(_TESTS[formula.sign](left.value, right.value))


def _calculated(sign: str, values: Sequence[Fraction], is_exact: bool) -> Fraction | int:
    if sign == "*":
        return values[0] * values[1]
    if sign == "/":
        quotient = values[0] / values[1] if values[1] else Fraction()
        return quotient if is_exact else floor(quotient)
    return ceil(values[0]) if sign == "ceil" else min(values) if sign == "min" else max(values)


def alone(definition: Definition, fighter: Fighter, formula: Formula, round_: int = 1) -> int:
    """A formula with no dice and no opponent."""
    return Evaluator(definition, fighter, round_=round_).whole(formula, View(fighter))
