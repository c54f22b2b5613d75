"""What the procedure sees of a system that a file defines."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Mapping
from contextlib import suppress

from rules.custom import analysis, fighters, prices, tactics, turns, upkeep
from rules.custom.definition import Definition, Field
from rules.custom.evaluation import SIZING, Evaluator, View, alone
from rules.custom.formula import DEFENCE, ROLL, Name, Number, Throw, number
from rules.custom.parsing import plain
from rules.custom.steps import Step
from rules.dice import Dice, die_with
from rules.errors import MissingTrait, RuleError
from rules.scene import (
    ATTACK,
    DEFEND,
    FLEE,
    HEAL,
    HEALTH,
    MANOEUVRE,
    PASS,
    Fighter,
    Intention,
    Pairing,
    Scene,
    Value,
    Weapon,
    as_texts,
)
from rules.system import Action, Outcome, Parameter, System, Trait, Trial, with_common_actions
from rules.table import Check, Table, Term, nonzero, total

MAX_ACTIONS = 10  # in one turn, free ones included


class CustomSystem(System):
    has_defaults = True

    def __init__(self, name: str, definition: Definition) -> None:
        self.name, self.definition = name, definition
        moves, gauges = definition.moves, definition.gauges
        self.usual_dice = _usual_dice(definition)
        self.traits = (
            *(Trait(name) for name, field in definition.traits.items() if field.kind == "number"),
            *(Trait(track.name, key) for key, track in gauges.items()),
        )
        self.sheet_parameters = tuple(
            _parameter(name, field) for name, field in definition.traits.items() if field.kind != "number"
        )
        if len(definition.own_moves()) > 1 or definition.options:
            self.sheet_parameters += (Parameter(fighters.TECHNIQUES, "texts"),)
        self.weapon_parameters = tuple(_parameter(name, field) for name, field in definition.weapon.items())
        cures = [key for key, move in moves.items() if move.aim == "ally" and any(one.healing for one in move.outcomes)]
        self.stand_ins = {HEAL: cures[0]} if cures and HEAL not in moves else {}
        own = (Action(key, "opponent" if move.aim == "enemy" else "optional") for key, move in moves.items())
        self.actions = tuple(action for action in with_common_actions(*own) if action.key not in self.stand_ins)
        self.action_parameters = tuple(
            Parameter(
                name,
                "flag" if one.most == 1 else "number",
                minimum=0,
                maximum=one.most,
                implies=DEFEND if one.is_answer or (one.influence.taken and not one.influence.dealt) else ATTACK,
            )
            for name, one in definition.options.items()
        )
        self.named_dice = {
            name: tuple(map(str, die.faces))
            for name, die in definition.shared.items()
            if isinstance(die, Throw) and die.faces
        }
        self.conditions = tuple(definition.effects)
        self.wound_gauges = tuple(key for key, track in gauges.items() if key == HEALTH or track.absorbs)
        self.has_manoeuvres = MANOEUVRE in definition.own_moves()
        self.own_actions = tuple(key for key in (HEAL, FLEE) if key in moves)
        is_single = definition.actions_per_turn == number(1) and all(move.weight for move in moves.values())
        self.chains_actions = not is_single
        self.awaits_answers = definition.awaits_answers
        self.default_pace = definition.pace
        self.margin_decides = analysis.margin_decides(definition)
        self._cuts = {key: analysis.cuts(definition, key) for key in (ROLL, DEFENCE)}

    def gauge_maximums(self, fighter: Fighter) -> dict[str, int]:
        """Effects do not move them."""
        evaluator, view = Evaluator(self.definition, fighter), View(fighter, SIZING, is_influenced=False)
        return {
            key: max(evaluator.whole(fighters.maximum(self.definition, fighter, key), view), 0)
            for key in self.definition.gauges
        }

    def starting_level(self, fighter: Fighter, gauge: str, maximum: int) -> int:
        start = self.definition.gauges[gauge].start
        return min(max(alone(self.definition, fighter, start), 0), maximum) if start else maximum

    def turn_order(self, scene: Scene) -> list[str]:
        return [name for name in turns.order(self.definition, scene) if not scene.fighters[name].out]

    def rests_on(self, scene: Scene, pairing: Pairing) -> tuple[str, ...]:
        """An opposed roll serves for both turns. Choices meant to be made at once still meet, turn by turn."""
        definition, move = self.definition, self.definition.moves.get(pairing.kind)
        is_joint = move and (
            move.is_opposed or (definition.pace != "alternate" and analysis.reads_action(definition, move))
        )
        return pairing.fighters if is_joint else ()

    def declarers(self, scene: Scene) -> list[str]:
        return [one.name for one in scene.standing() if not fighters.sits_out(self.definition, one, scene.round)]

    def begin_round(self, scene: Scene, table: Table) -> None:
        turns.roll_initiative(self.definition, scene, table)

    def end_round(self, scene: Scene, table: Table) -> None:
        upkeep.end_round(self.definition, scene, table)

    def plan(self, scene: Scene) -> list[Pairing]:
        return turns.plan(self.definition, scene)

    def resolve(self, scene: Scene, pairing: Pairing, table: Table) -> Outcome | None:
        outcome = Step(self.definition, scene, pairing, table).play()
        upkeep.judge(self.definition, scene, table)
        return outcome

    def check_intention(self, scene: Scene, fighter: Fighter, intention: Intention) -> None:
        definition, spender = self.definition, fighter.copy()
        declared = (intention, *intention.then)
        if intention.then and any(one.action not in definition.moves for one in declared):
            raise RuleError("not_in_a_chain")
        moves = [(definition.moves[one.action], one) for one in declared if one.action in definition.moves]
        allowed = max(alone(definition, fighter, definition.actions_per_turn, scene.round), 1)
        if len(moves) > MAX_ACTIONS or sum(move.weight for move, _ in moves) > allowed:
            raise RuleError("too_many_actions", fighter=fighter.name, limit=allowed)
        # One who has played is declaring for the next round, and is checked again when it opens.
        round_ = scene.round + any(pairing.fighters[0] == fighter.name for pairing in scene.played)
        prices.take_options(definition, spender, intention, round_)
        for move, one in moves:
            targets = turns.targets_of(scene, fighter, move, one)
            if not targets and one.target:
                raise RuleError("target_has_left", fighter=one.target)
            if move.is_hostile and fighter in targets:
                raise RuleError("aims_at_self", fighter=fighter.name)
            spender.take_in_hand(one.weapon)
            evaluator = Evaluator(definition, spender, next(iter(targets), None), move, round_=round_)
            prices.pay(evaluator, move.name, move.price)

    def carry_on(self, scene: Scene, fighter: Fighter, last: Intention | None, target: str) -> Intention:
        """The plain attack, as often as a turn allows and the fighter can afford."""
        chosen = Intention(PASS)
        with suppress(RuleError):
            for further in range(MAX_ACTIONS if self.definition.moves[ATTACK].weight else 1):
                attack = Intention(ATTACK, (target,), then=(Intention(ATTACK),) * further)
                try:
                    self.check_intention(scene, fighter, attack)
                except MissingTrait:  # it is asked for when the attack is played
                    return attack
                chosen = attack
        return chosen

    def improvise(self, scene: Scene, fighter: Fighter, last: Intention | None, target: str) -> Intention:
        def is_allowed(intention: Intention) -> bool:
            try:
                self.check_intention(scene, fighter, intention)
            except RuleError:
                return False
            return True

        usual = self.carry_on(scene, fighter, last, target)
        return tactics.choose(self.definition, scene, fighter, target, usual, is_allowed)

    def score(self, scene: Scene, fighter: Fighter, trait: str) -> int:
        field = self.definition.traits.get(trait)
        if field is None or field.kind == "dice":
            return fighter.skill(trait)
        return alone(self.definition, fighter, Name("trait", trait), scene.round)

    def check_for(self, scene: Scene, fighter: Fighter, trial: Trial) -> Check:
        """The attack's dice, read the same way up."""
        scores = tuple(Term(self.score(scene, fighter, name), name) for name in trial.traits)
        scores += nonzero(Term(trial.bonus, "gm"))
        threshold = self.definition.moves[ATTACK].thresholds.get(ROLL)
        if threshold and threshold.is_under:
            basis = scores + nonzero(Term(-(trial.difficulty or 0), "difficulty"))
            return Check(fighter.name, "test", self.usual_dice, needed=total(basis), roll_under=True, basis=basis)
        return Check(fighter.name, "test", self.usual_dice, scores, trial.difficulty)

    def check_weapon(self, weapon: Weapon) -> None:
        self._check_fields(self.definition.weapon, weapon.properties)

    def check_features(self, features: Mapping[str, Value]) -> None:
        self._check_fields(self.definition.traits, features)
        names = [move.name for move in self.definition.moves.values()] + list(self.definition.options)
        for typed in as_texts(features.get(fighters.TECHNIQUES)):
            if plain(typed) not in map(plain, names):
                raise RuleError("unknown_technique", name=typed)

    def _check_fields(self, fields: Mapping[str, Field], given: Mapping[str, Value]) -> None:
        for name in fields.keys() & given.keys():
            fighters.typed(self.definition, fields[name], given[name])

    def gist(self, check: Check, natural: int) -> Hashable:
        cuts = self._cuts.get(check.purpose)
        if cuts is None:
            return natural
        rolled = natural + total(check.terms)
        places = [find(cuts, value) for value in (natural, rolled) for find in (bisect_left, bisect_right)]
        return *places, check.needed is not None and (
            rolled <= check.needed if check.roll_under else rolled >= check.needed
        )


def _parameter(name: str, field: Field) -> Parameter:
    return Parameter(name, "text" if field.kind == "dice" else field.kind, field.choices)


def _usual_dice(definition: Definition) -> Dice:
    attack = definition.moves[ATTACK]
    for node in analysis.reached(definition, [attack.values.get(ROLL), *attack.formulas()], attack.values):
        if isinstance(node, Throw) and node.faces:
            return Dice((die_with([str(face) for face in node.faces], node.name),))
        if isinstance(node, Throw) and isinstance(node.sides, Number):
            return Dice.of(int(node.count.value) if isinstance(node.count, Number) else 1, int(node.sides.value))
    return Dice.of(1, 6)
