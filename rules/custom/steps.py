"""Plays one step of a round: pays for an action, then strikes with it or leaves it for its target to answer."""

from dataclasses import replace
from math import floor

from rules.common import ESCAPING
from rules.custom import fighters, pending, prices, turns
from rules.custom.amounts import Amount
from rules.custom.definition import Definition, Move
from rules.custom.evaluation import Evaluator
from rules.custom.exchange import Exchange
from rules.custom.formula import ROLL
from rules.custom.parsing import plain
from rules.errors import RuleError
from rules.scene import FLED, FLEE, Fighter, Intention, Pairing, Scene
from rules.system import Outcome
from rules.table import Table


class Step:
    def __init__(self, definition: Definition, scene: Scene, pairing: Pairing, table: Table) -> None:
        self._definition, self._scene, self._pairing, self._table = definition, scene, pairing, table
        self._actor = scene.fighters[pairing.fighters[0]]
        self._exchange = Exchange(definition, scene, self._actor, table)

    def play(self) -> Outcome | None:
        self._commit(self._actor)
        place = self._pairing.repeat
        outcome: Outcome | None
        if place >= turns.FIRST_ANSWER:
            outcome = self._receive(pending.awaiting(self._actor)[place - turns.FIRST_ANSWER])
        else:
            outcome = self._act(turns.declared(self._scene, self._actor.name)[place])
        return outcome and replace(outcome, damage=dict(self._exchange.damage))

    def _act(self, intention: Intention) -> Outcome | None:
        actor, move = self._actor, self._definition.moves[intention.action]
        targets, is_flight = turns.targets_of(self._scene, actor, move, intention), ESCAPING in intention.arguments
        waiting = [] if is_flight else [target for target in targets if self._may_answer(target, move)]
        struck = [target for target in targets if target not in waiting]
        for target in struck:
            self._commit(target)
        actor.take_in_hand(intention.weapon)
        actor.memory[fighters.LAST_ACTION] = plain(move.name)
        if not is_flight and not self._pays(self._exchange.evaluator(move, actor, targets[0])):
            return None
        for target in waiting:
            self._announce(intention.action, target)
        counter = self._counter(targets[0]) if move.is_opposed else None
        played = move.harmless() if is_flight else move
        outcomes = [self._exchange.play(played, one, counter) for one in struck if not actor.out]
        outcome = next((one for one in outcomes if one.winner == actor.name), next(iter(outcomes), None))
        if intention.action == FLEE and outcome and outcome.winner == actor.name:
            actor.depart(FLED)
            self._table.note("gets_away", actor.name)
        return outcome if move.is_hostile else None

    def _counter(self, target: Fighter) -> Move | None:
        """The target's own opposed action, which this exchange then stands for too."""
        move = turns.counter_of(self._definition, self._scene, target, self._actor)
        if move is None:
            return None
        turns.mark_countered(self._scene, target)
        return move if self._pays(self._exchange.evaluator(move, target, self._actor)) else None

    def _may_answer(self, target: Fighter, move: Move) -> bool:
        definition, scene = self._definition, self._scene
        if not (scene.takes_turns and definition.awaits_answers and move.is_hostile) or move.is_opposed:
            return False
        due = turns.next_turn(definition, scene, target, self._actor)
        return due <= (definition.ending.rounds or due) and not fighters.sits_out(definition, target, due)

    def _announce(self, action: str, target: Fighter) -> None:
        actor, move = self._actor, self._definition.moves[action]
        evaluator = self._exchange.evaluator(move, actor, target)
        due = turns.next_turn(self._definition, self._scene, target, actor)
        weapon = actor.weapons[0].name if actor.weapons else None
        blow = pending.Blow(due, actor.name, action, weapon, [name for name, _ in evaluator.influences(actor)])
        if move.rolls_to_hit:
            roll = evaluator.local(ROLL, actor)
            natural = evaluator.naturals.get((ROLL, actor.name))
            blow = replace(blow, total=floor(roll.value), natural=natural, face=roll.word)
        pending.add(target, blow)
        self._table.note("awaits_answer", target.name)

    def _receive(self, blow: pending.Blow) -> Outcome:
        attacker = self._scene.fighters[blow.attacker]
        carried = attacker.weapons
        attacker.take_in_hand(blow.weapon)
        evaluator = self._exchange.evaluator(self._definition.moves[blow.action], attacker, self._actor)
        evaluator.borne[attacker.name] = blow.influences
        if blow.total is not None:
            evaluator.known[ROLL, attacker.name] = replace(Amount.of(blow.total), word=blow.face)
        if blow.natural is not None:
            evaluator.naturals[ROLL, attacker.name] = blow.natural
        outcome = self._exchange.strike(evaluator)
        attacker.weapons = carried
        return outcome

    def _commit(self, fighter: Fighter) -> None:
        """What a fighter declared counts from their first exchange of the round, even as its target."""
        if intention := self._scene.intentions.get(fighter.name):
            move = self._definition.moves.get(intention.action)
            fighter.memory[fighters.LAST_ACTION] = plain(move.name) if move else ""
            prices.take_options(self._definition, fighter, intention, self._scene.round, self._table)

    def _pays(self, evaluator: Evaluator) -> bool:
        """What was affordable when it was declared may no longer be."""
        assert evaluator.move
        try:
            prices.pay(evaluator, evaluator.move.name, evaluator.move.price)
        except RuleError:
            self._table.note("cannot_pay", evaluator.actor.name, band=evaluator.move.name)
            return False
        return True
