"""Plays one action on one target: the rolls, the result that fits, then its consequences."""

from collections import Counter
from dataclasses import replace
from math import floor

from rules import effects
from rules.custom import fighters, turns, upkeep
from rules.custom.amounts import Amount
from rules.custom.definition import Change, Consequences, Definition, Giving, Move
from rules.custom.evaluation import Evaluator, View
from rules.custom.formula import DAMAGE, DEFENCE, HEALING, ROLL, Formula
from rules.scene import ATTACK, DEFEND, HEALTH, Fighter, Scene
from rules.system import Outcome
from rules.table import Table, Term

CONDITION, CHANGE = "condition", "change"  # the purposes of dice that have no name of their own


class Exchange:
    """`mover` is the fighter whose turn it is; in a riposte or a lost opposed roll, someone else strikes."""

    def __init__(self, definition: Definition, scene: Scene, mover: Fighter, table: Table) -> None:
        self._definition, self._scene, self._mover, self._table = definition, scene, mover, table
        self.damage: Counter[str] = Counter()
        self._stopped: list[Evaluator] = []  # the blows that their victim's guard brought to nothing

    def play(self, move: Move, target: Fighter, counter: Move | None) -> Outcome:
        evaluator = self.evaluator(move, self._mover, target)
        return self._oppose(evaluator, counter) if move.is_opposed else self.strike(evaluator)

    def evaluator(self, move: Move, actor: Fighter, target: Fighter) -> Evaluator:
        acted = turns.acted(self._definition, self._scene, self._mover) if self._scene.takes_turns else []
        return Evaluator(self._definition, actor, target, move, self._table, self._scene.round, acted)

    def _oppose(self, own: Evaluator, counter: Move | None) -> Outcome:
        """Both roll, and the higher is the attacker from there on."""
        actor, target, attack = own.actor, own.target, self._definition.moves[ATTACK]
        assert own.move
        other = self.evaluator(counter or (attack if attack.is_opposed else own.move), target, actor)
        other.known, other.rolled, other.naturals = own.known, own.rolled, own.naturals
        own.roll_together(ROLL, other)
        lead = own.local(ROLL, actor).value - own.local(ROLL, target).value
        if lead == 0:
            return _outcome(own, None)
        if lead > 0:
            return self.strike(own)
        if self._scene.intention(target.name).action == DEFEND:
            return _outcome(own, target, foiled=True)
        return self.strike(other)

    def strike(self, evaluator: Evaluator, *, is_riposte: bool = False) -> Outcome:
        actor, target = evaluator.actor, evaluator.target
        succeeds, consequences = self._result(evaluator)
        self._apply(evaluator, consequences)
        flags = {flag for flag, when in consequences.flags.items() if evaluator.holds(when, View(actor, CONDITION))}
        self._turn_the_fight(actor, target, flags)
        if "riposte" in flags and not (is_riposte or actor.out or target.out or actor is target):
            self._table.note("riposte", target.name)
            counter = replace(self._definition.moves[ATTACK], is_opposed=False)
            self.strike(self.evaluator(counter, target, actor), is_riposte=True)
        if "defeat" in flags:
            return _outcome(evaluator, target)
        if evaluator in self._stopped:  # whatever the dice said
            return Outcome(target.name, foiled=True)
        if succeeds:
            return _outcome(evaluator, actor)
        has_resisted = any(name == target.name for _, name in evaluator.rolled) and target is not actor
        return _outcome(evaluator, target, foiled=True) if has_resisted else _outcome(evaluator, None)

    def _result(self, evaluator: Evaluator) -> tuple[bool, Consequences]:
        move, view = evaluator.move, View(evaluator.actor, CONDITION)
        assert move
        read: Amount | None = None
        for result in move.results:
            if result.cases:
                read = read or evaluator.thrown(move.read, view)
                value = floor(read.value)
                if not result.cases.hold(
                    min(max(value, move.span[0]), move.span[1]) if move.span else value, read.word
                ):
                    continue
            if result.condition is None or evaluator.holds(result.condition, view):
                if result.name:
                    self._table.note("result", view.owner.name, band=result.name)
                elif not result.succeeds:
                    self._table.note("failure", view.owner.name)
                own = result.consequences
                return result.succeeds, own.over(move.consequences) if result.succeeds else own
        if evaluator.holds(move.success, view):
            return True, move.consequences
        self._table.note("failure", view.owner.name)
        return False, Consequences()

    def _apply(self, evaluator: Evaluator, consequences: Consequences) -> None:
        actor, target = evaluator.actor, evaluator.target
        if consequences.text:
            self._table.note("text", actor.name, band=consequences.text)
        if consequences.damage:
            self._wound(target, self._altered(evaluator, self._worked_out(evaluator, consequences.damage, DAMAGE)))
        else:
            evaluator.known[DAMAGE, actor.name] = Amount()
        if consequences.healing:
            target.adjust(HEALTH, self._worked_out(evaluator, consequences.healing, HEALING))
        for change in consequences.changes:
            self._change(evaluator, change)
        for name in consequences.lifts:
            if name in target.effects:
                effects.lift(target, name)
                self._table.note("effect_lifted", target.name, band=name)
        for giving in consequences.effects:
            self._give(evaluator, giving)

    def _change(self, evaluator: Evaluator, change: Change) -> None:
        fighter, gauge = evaluator.actor if change.on_self else evaluator.target, change.gauge
        amount, was = max(evaluator.whole(change.amount, View(evaluator.actor, CHANGE)), 0), fighter.left(gauge)
        fighter.adjust(gauge, amount if change.is_gain else -amount)
        if gauge == HEALTH:
            self.damage[fighter.name] += 0 if change.is_gain else amount
        elif fighter.left(gauge) != was and not self._definition.gauges[gauge].absorbs:  # those are told as wounds
            self._table.note("counted", fighter.name, gauge=gauge, now=fighter.left(gauge))

    def _worked_out(self, evaluator: Evaluator, formula: Formula, key: str) -> int:
        view = View(evaluator.actor, key)
        assert evaluator.move
        known = evaluator.known.get((key, view.owner.name)) if formula is evaluator.move.values.get(key) else None
        amount = known or evaluator.amount(formula, view)
        terms = amount.whole_terms
        if not amount.groups and (len(terms) > 1 or any(term.text for term in terms)):
            self._table.note(key, view.owner.name, terms)
        value = max(floor(evaluator.throw(amount, view).value), 0)
        evaluator.known[key, view.owner.name] = Amount.of(value)
        return value

    def _altered(self, evaluator: Evaluator, damage: int) -> int:
        """By what the striker bears, then by what the victim does."""
        actor, always = evaluator.actor, self._definition.always
        stages = [(actor, name, one.dealt) for name, one in (("dealt", always), *evaluator.influences(actor))]
        victim = evaluator.target
        stages += [(victim, name, one.taken) for name, one in (("taken", always), *evaluator.influences(victim))]
        for bearer, name, formula in stages:
            if formula is None:
                continue
            amount = evaluator.thrown(formula, View(bearer, DAMAGE))
            altered = max(floor(amount.value), 0)
            if altered != damage:
                self._table.note("altered", bearer.name, amount.whole_terms or (Term(0, ""),), band=name)
                self._spend(bearer, name)
                if not altered and bearer is victim and name != "taken":
                    self._table.note("stopped", victim.name, band=name)
                    self._stopped.append(evaluator)
            damage = altered
            evaluator.known[DAMAGE, actor.name] = Amount.of(damage)
        return damage

    def _spend(self, bearer: Fighter, name: str) -> None:
        if name in self._definition.effects and self._definition.effects[name].is_spent:
            left = bearer.memory[fighters.CHARGES + name] = fighters.charges(bearer, name) - 1
            if left <= 0:
                effects.lift(bearer, name)

    def _wound(self, fighter: Fighter, damage: int) -> None:
        for key, track in self._definition.gauges.items():
            absorbed = min(damage, fighter.left(key)) if track.absorbs else 0
            fighter.adjust(key, -absorbed)
            damage -= absorbed
        fighter.adjust(HEALTH, -damage)
        self.damage[fighter.name] += damage

    def _give(self, evaluator: Evaluator, giving: Giving) -> None:
        view, name = View(evaluator.actor, CONDITION), giving.effect
        fighter, effect = evaluator.actor if giving.on_self else evaluator.target, self._definition.effects[name]
        if fighters.is_down(fighter) or (giving.condition and not evaluator.holds(giving.condition, view)):
            return
        count = max(evaluator.whole(effect.turns, replace(view, purpose="turns")), 1) if effect.turns else None
        first = turns.next_turn(self._definition, self._scene, fighter, self._mover)
        if evaluator.move and turns.is_guard(self._definition, self._scene, evaluator.move) and not effect.skips:
            first = self._scene.round  # it is for the blows of this very turn
        is_running = name in fighters.running_effects(self._definition, fighter, self._scene.round)
        times = fighters.charges(fighter, name) + 1
        if effect.is_spent or effect.most > 1:  # two dodges are for two blows
            fighter.memory[fighters.CHARGES + name] = times
        effects.give(self._scene, fighter, name, count, from_next_round=first > self._scene.round)
        fighter.memory[fighters.EFFECT_FROM + name] = self._scene.round if is_running and not effect.skips else first
        if (times := min(times, effect.most)) > 1:
            self._table.note("effect_grows", fighter.name, band=name, times=str(times))
        else:
            self._table.note("effect_holds" if effect.skips else "effect_given", fighter.name, band=name)

    def _turn_the_fight(self, actor: Fighter, target: Fighter, flags: set[str]) -> None:
        for fighter in (actor, target):
            fighter.out |= fighters.is_down(fighter)
        for fighter, has_lost in ((target, "victory" in flags and target is not actor), (actor, "defeat" in flags)):
            if has_lost and not fighter.out:
                upkeep.lose(fighter, self._table)
        if "again" in flags and not actor.out and self._scene.enemies(actor.name):
            self._table.note("again", actor.name)
            for other in self._scene.standing():
                if other is not actor:
                    other.memory[fighters.SITS_OUT] = turns.next_turn(self._definition, self._scene, other, self._mover)


def _outcome(evaluator: Evaluator, winner: Fighter | None, *, foiled: bool = False) -> Outcome:
    """A named face has no figure worth telling."""
    figures = ((place, amount) for place, amount in evaluator.known.items() if amount.word is None)
    totals = {name: floor(amount.value) for (key, name), amount in figures if key in (ROLL, DEFENCE)}
    checks = [rolled.check for rolled in evaluator.rolled.values()]
    needed = {check.fighter: check.needed for check in checks if check.needed is not None}
    return Outcome(winner.name if winner else None, totals, needed, foiled=foiled)
