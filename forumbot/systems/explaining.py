"""Says a file's rules back in plain words, from what was understood of it rather than from its text."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from forumbot.languages import Language
from forumbot.systems import keywords
from forumbot.systems.wording import Wording, spelling
from rules.custom import formula as f
from rules.custom.analysis import has_dice
from rules.custom.definition import UNBOUNDED, Consequences, Definition, Effect, Field, Influence, Move, Price, Track
from rules.custom.formula import DAMAGE, DEFENCE, HEALING, ROLL, Formula, number
from rules.scene import ATTACK, FLEE, HEALTH

_RANKS = {"if": 0, "or": 1, "and": 2, "not": 3, **dict.fromkeys(f.COMPARISONS, 4), "+": 5, "neg": 5, "*": 6, "/": 6}
_ATOM = 7
INDENT = "– "


class Explainer:
    def __init__(self, definition: Definition, wording: Wording, language: Language) -> None:
        self._definition, self._wording, self._language = definition, wording, language
        self._said: Mapping[str, Any] = keywords.catalogue(language)["explain"]

    def lines(self) -> Iterator[str]:
        definition = self._definition
        if self._wording.description and self._wording.language == self._language:
            yield self._wording.description
        yield from self._order()
        for key, fields in (("sheet", definition.traits), ("weapon", definition.weapon)):
            if fields:
                yield self._say(key, fields=self._list(self._field(name, one) for name, one in fields.items()))
        for word, properties in definition.armoury.items():
            listed = (f"{self._shown(name)} {self._formula(one)}" for name, one in properties.items())
            yield INDENT + self._line(definition.words[word], listed)
        yield from (self._line(track.name, self._track(key, track)) for key, track in definition.gauges.items())
        yield from (self._line(name, [self._formula(one)]) for name, one in definition.shared.items())
        for key, move in definition.own_moves().items():
            yield from self._move(move.name, key, move)
        if always := list(self._influence(definition.always)):
            yield self._line(self._said["every_blow"], always)
        for name, option in definition.options.items():
            most = [self._say("up_to", most=option.most)] if option.most > 1 else []
            answer = [self._say("answer")] if option.is_answer else []
            parts = [*most, *answer, *self._price(option.price), *self._influence(option.influence)]
            yield self._line(self._say("option", name=self._shown(name)), parts)
        for name, effect in definition.effects.items():
            yield self._line(self._say("effect", name=self._shown(name)), self._effect(effect))
        yield from self._ending()

    def _say(self, key: str, /, **values: object) -> str:
        return str(self._said[key].format(**values))

    def _shown(self, name: str) -> str:
        return self._wording.shown(name, self._language)

    def _list(self, parts: Iterable[str]) -> str:
        return str(self._said["separator"].join(parts))

    def _line(self, name: str, parts: Iterable[str]) -> str:
        name = self._shown(name)
        return self._say("line", name=name[0].upper() + name[1:], parts=self._list(parts) or self._said["nothing"])

    def _order(self) -> Iterator[str]:
        definition = self._definition
        yield self._said["paces"][definition.pace]
        if definition.initiative:
            scores = self._said["then"].join(map(self._formula, definition.initiative))
            is_rolled = any(has_dice(definition, one) for one in definition.initiative)
            once = "initiative_rolled" if is_rolled else "initiative"
            yield self._say("initiative_each_round" if definition.rerolls_initiative else once, scores=scores)
        else:
            yield self._say("no_initiative")
        if definition.awaits_answers:
            yield self._say("awaits_answers")
        if definition.actions_per_turn != number(1):
            yield self._say("actions_per_turn", count=self._formula(definition.actions_per_turn))

    def _field(self, name: str, field: Field) -> str:
        if field.choices:
            return f"{self._shown(name)} ({', '.join(map(self._shown, field.choices))})"
        if field.default is None or field.kind == "flag":
            return self._say("flag" if field.default else "asked", name=self._shown(name))
        return self._say("default", name=self._shown(name), value=self._formula(field.default))

    def _track(self, key: str, track: Track) -> Iterator[str]:
        if track.start:
            yield self._say("starts_at", value=self._formula(track.start))
        if track.maximum is None:
            yield self._say("on_the_sheet")
        elif not track.start or track.maximum != number(UNBOUNDED):
            shown = self._formula(track.maximum)
            yield shown if isinstance(track.maximum, f.Lookup) else self._say("at_most", value=shown)
        if track.each_round:
            yield self._say("each_round", value=self._signed(track.each_round))
        if key == HEALTH or track.absorbs:
            yield self._say("absorbs" if track.absorbs else "is_health")

    def _move(self, name: str, key: str, move: Move) -> Iterator[str]:
        """A technique that is played as the attack is says only how it differs."""
        attack = self._definition.moves[ATTACK]
        is_alike = (
            key != ATTACK
            and move.is_hostile == attack.is_hostile
            and _mechanism(move) == _mechanism(attack)
            and ROLL in move.values
        )
        parts = [self._said["aims"][move.aim]] if move.aim != "enemy" else []
        parts += [self._say("answer")] if move.is_answer else []
        parts += [self._say("weight", count=move.weight)] if move.weight != 1 else []
        parts += [*self._price(move.price), *([self._say("like_attack")] if is_alike else [])]
        for role, formula in move.values.items():
            if role in (ROLL, DEFENCE) and not is_alike:
                parts.append(
                    self._say("opposed" if role == ROLL and move.is_opposed else role, value=self._formula(formula))
                )
            elif role.startswith(f.OWN_VALUE) and not (is_alike and formula == attack.values.get(role)):
                parts.append(f"{self._shown(role.removeprefix(f.OWN_VALUE))} = {self._formula(formula)}")
        usual = [*self._consequences(move.consequences), *([self._say("flees")] if key == FLEE else [])]
        is_sure = move.success == number(1) and not move.results
        if not move.results and not is_alike and not is_sure:
            parts.append(self._verdict(move.success))
        parts += usual if is_sure or not usual else [self._say("on_success", parts=", ".join(usual))]
        yield self._line(name, parts)
        if move.results and not is_alike:
            yield from (INDENT + line for line in self._results(move))

    def _results(self, move: Move) -> Iterator[str]:
        for result in move.results:
            when = [self._say("on", read=self._formula(move.read), cases=_cases(result.cases))] if result.cases else []
            when += [self._say("if", condition=self._formula(result.condition))] if result.condition else []
            parts = [self._say("success" if result.succeeds else "failure"), *self._consequences(result.consequences)]
            yield self._line(f"{self._shown(result.name)} ({', '.join(when) or self._said['otherwise']})", parts)
        last = move.results[-1]
        if (last.cases or last.condition) and not move.span and not (last.cases and last.cases.words):
            yield self._line(self._said["otherwise"], [self._verdict(move.success)])

    def _verdict(self, success: Formula) -> str:
        if isinstance(success, f.Number):
            return self._say("success" if success.value else "failure")
        return self._say("succeeds_if", condition=self._formula(success))

    def _provided(self, said: str, condition: Formula | None) -> str:
        return (
            f"{said} {self._say('if', condition=self._formula(condition))}"
            if condition and condition != number(1)
            else said
        )

    def _consequences(self, one: Consequences) -> Iterator[str]:
        for key, formula in ((DAMAGE, one.damage), (HEALING, one.healing)):
            if formula:
                yield self._say(key, value=self._formula(formula))
        for change in one.changes:
            key = f"{'actor' if change.on_self else 'target'}_{'gains' if change.is_gain else 'loses'}"
            yield self._say(key, amount=self._amount(change.gauge, change.amount))
        for giving in one.effects:
            given = self._say("own_effect" if giving.on_self else "gives", name=self._shown(giving.effect))
            yield self._provided(given, giving.condition)
        yield from (self._say("lifts", name=self._shown(name)) for name in one.lifts)
        yield from (self._provided(self._say(flag), when) for flag, when in one.flags.items())

    def _price(self, price: Price) -> Iterator[str]:
        if price.is_learnt:
            yield self._say("learnt")
        if price.requires:
            yield self._say("requires", condition=self._formula(price.requires))
        yield from (self._say("costs", amount=self._amount(gauge, cost)) for gauge, cost in price.cost.items())
        if price.uses:
            yield self._say("uses", count=self._formula(price.uses))
        if price.cooldown:
            yield self._say("cooldown", count=price.cooldown)

    def _influence(self, one: Influence) -> Iterator[str]:
        yield from (self._say(f"to_{role}", value=self._signed(bonus)) for role, bonus in one.rolls.items())
        yield from (f"{self._shown(name)} {self._signed(bonus)}" for name, bonus in one.traits.items())
        for key, formula in (("dealt", one.dealt), ("taken", one.taken)):
            if formula:
                yield self._say(key, value=self._formula(formula))

    def _effect(self, effect: Effect) -> Iterator[str]:
        yield self._say("lasts", count=self._formula(effect.turns)) if effect.turns else self._say("lasts_on")
        if effect.most > 1:
            yield self._say("stacks", most=effect.most)
        for gauge, amount in effect.each_round.items():
            yield self._say("each_round", value=f"{self._gauge(gauge)} {self._signed(amount)}")
        yield from self._influence(effect.influence)
        yield from (self._say(key) for key, is_so in (("skips", effect.skips), ("once", effect.is_spent)) if is_so)

    def _ending(self) -> Iterator[str]:
        definition, ending = self._definition, self._definition.ending
        for key, condition in (("wins_if", ending.victory), ("loses_if", ending.defeat)):
            if condition:
                yield self._say(key, condition=self._formula(condition))
        if ending.rounds:
            yield self._say("rounds", count=ending.rounds, score=self._formula(ending.score or f.Name("gauge", HEALTH)))
        results = (one for move in definition.moves.values() for one in move.outcomes)
        is_decided = any(one.flags.keys() & {"victory", "defeat"} for one in results)
        if not (HEALTH in definition.gauges or ending.victory or ending.defeat or ending.rounds or is_decided):
            yield self._say("no_end")

    def _gauge(self, key: str) -> str:
        return self._shown(self._definition.gauges[key].name)

    def _amount(self, gauge: str, amount: Formula) -> str:
        shown = self._formula(amount)
        return f"{shown if isinstance(amount, f.Number | f.Throw) else f'({shown})'} {self._gauge(gauge)}"

    def _signed(self, formula: Formula) -> str:
        shown = self._formula(formula, _RANKS["+"])
        return shown if shown.startswith("−") else f"+{shown}"

    def _formula(self, formula: Formula, rank: int = 0) -> str:
        match formula:
            case f.Number():
                return self._number(formula.value)
            case f.Word():
                return self._shown(self._definition.words[formula.folded])
            case f.Name():
                return self._name(formula)
            case f.Throw() if formula.faces:
                counted = (
                    f"{self._shown(str(face))} ×{formula.faces.count(face)}" for face in dict.fromkeys(formula.faces)
                )
                return self._say("faces", count=len(formula.faces), faces=", ".join(counted))
            case f.Throw():
                count, sides = (
                    self._formula(part) if isinstance(part, f.Number) else f"({self._formula(part)})"
                    for part in f.parts(formula)
                )
                return _signs(formula.notation.format(count=count, sides=sides))
            case f.Lookup():
                lines = [f"{_cases(cases)} → {self._formula(value)}" for cases, value in formula.lines]
                otherwise = self._formula(formula.otherwise)
                return self._say("lookup", key=self._formula(formula.key), lines=self._list(lines), otherwise=otherwise)
        shown = self._operation(formula)
        return f"({shown})" if _RANKS.get(formula.sign, _ATOM) < rank else shown

    def _operation(self, formula: f.Operation) -> str:
        sign, signs = formula.sign, self._said["signs"]
        if sign not in _RANKS:
            function = keywords.spelled(self._language, "formula", sign)
            return f"{function}({', '.join(map(self._formula, formula.operands))})"
        first, *others = formula.operands
        if sign == "+":
            terms = (self._formula(one, _RANKS["+"]) for one in others)
            return self._formula(first, _RANKS["+"]) + "".join(
                f" − {term[1:]}" if term.startswith("−") else f" + {term}" for term in terms
            )
        parts = [self._formula(first, _RANKS[sign] + (sign not in "*/"))]
        parts += [self._formula(one, _RANKS[sign] + 1) for one in others]
        if sign == "if":
            return self._say(
                "when" if others[1] == number(0) else "when_else", condition=parts[0], then=parts[1], other=parts[2]
            )
        return f"{signs[sign]}{parts[0]}" if not others else f" {signs[sign]} ".join(parts)

    def _number(self, value: Fraction) -> str:
        return f"{float(value):.6g}".replace(".", self._said["decimal"]).replace("-", "−")

    def _name(self, name: f.Name) -> str:
        shown = self._shown(spelling(self._definition, name, self._language))
        marks = [mark for mark in (name.kind, name.whose) if f"of_{mark}" in keywords.spellings("formula")]
        return " ".join([shown, *(keywords.spelled(self._language, "formula", f"of_{mark}") for mark in marks)])


def _mechanism(move: Move) -> tuple[object, ...]:
    return move.values.get(ROLL), move.values.get(DEFENCE), move.is_opposed, move.results, move.success


def _cases(cases: f.Cases) -> str:
    return _signs(cases.text)


def _signs(text: str) -> str:
    """No angle bracket goes into a post."""
    return text.replace(">=", "≥").replace("<=", "≤").replace(">", "›").replace("<", "‹")
