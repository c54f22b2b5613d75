"""What Ethificat accepts on a sheet and in an action, its shots, and the rolls that a GM asks for."""

from dataclasses import replace
from heapq import merge

from rules.errors import RuleError
from rules.ethificat.melee import foil_shot, resolve_melee, with_melee_skill
from rules.ethificat.order import leader_rank, may_still_shoot, melee_rank, speed_rank
from rules.ethificat.sheet import (
    ATTRIBUTES,
    BEST_OF_TWO,
    BLADES,
    BRAWL,
    DEXTERITY,
    DISARMED,
    FIGHTS_ON,
    FOILED,
    GAPS,
    HEALTH_TRAIT,
    INITIATIVE,
    MELEE,
    ONE_DIE,
    RANGED,
    SHOT,
    SKILLS,
    STRENGTH,
    THRESHOLDS,
    dice_for,
    is_specialist,
    melee_skill,
    melee_weapon,
    score,
    shooting_weapon,
    wound,
)
from rules.scene import (
    ATTACK,
    HEALTH,
    MANOEUVRE,
    SHOOT,
    Fighter,
    Intention,
    Pairing,
    Scene,
    as_number,
)
from rules.system import Outcome, Parameter, System, Trait, Trial, modifier_terms
from rules.table import Check, Rolled, Table, Term, nonzero, total


class Ethificat(System):
    name = "ethificat"
    usual_dice = ONE_DIE
    traits = (
        *map(Trait, (*ATTRIBUTES, *SKILLS, INITIATIVE)),
        Trait(HEALTH_TRAIT, gauge=HEALTH),
    )
    sheet_parameters = (Parameter("specialities", "texts"),)
    weapon_parameters = (
        Parameter("bonus", "number"),
        Parameter("reach", "number", minimum=0),
        Parameter("aim", "number"),
        Parameter("damage", "number"),
        Parameter("ranged", "flag"),
        Parameter("speciality", "flag"),
    )
    action_parameters = (
        Parameter("range", "choice", tuple(THRESHOLDS), is_ruling=True),
        Parameter("difficulty", "number", is_ruling=True),
        Parameter("unarmed", "flag"),
    )
    conditions = (DISARMED,)
    house_rules = (
        Parameter("wounds_any_attacker", "flag", default=True),
        Parameter("equalling_succeeds", "flag", default=True),
        Parameter("reach_bonus", "number", default=1, minimum=0),
        Parameter("out_at_zero", "flag", default=True),
        Parameter("default_initiative", "number", default=0),
        Parameter("default_range", "choice", tuple(THRESHOLDS), default="short"),
    )

    def gauge_maximums(self, fighter: Fighter) -> dict[str, int]:
        return {HEALTH: fighter.attribute(HEALTH_TRAIT)}

    def is_beaten(self, fighter: Fighter) -> bool:
        return super().is_beaten(fighter) and not fighter.memory.get(FIGHTS_ON)

    def plan(self, scene: Scene) -> list[Pairing]:
        shots = [Pairing((shooter.name, target.name), SHOT) for shooter, target in scene.aimed(SHOOT)]
        shots = [shot for shot in shots if may_still_shoot(scene, scene.fighters[shot.fighters[0]])]
        melees = []
        met = {frozenset(pairing.fighters) for pairing in scene.played if pairing.kind == MELEE}
        for attacker, target in scene.aimed(ATTACK, MANOEUVRE):
            pair = frozenset((attacker.name, target.name))
            if pair not in met:
                met.add(pair)
                melees.append(Pairing((attacker.name, target.name), MELEE))
        # A shot has no second fighter to settle a tie, so it is ranked apart and slotted in.
        shots.sort(key=lambda shot: leader_rank(scene, shot))
        melees.sort(key=lambda melee: melee_rank(scene, melee))
        return list(merge(shots, melees, key=lambda pairing: leader_rank(scene, pairing)))

    def resolve(self, scene: Scene, pairing: Pairing, table: Table) -> Outcome | None:
        one, other = (scene.fighters[name] for name in pairing.fighters)
        if pairing.kind == MELEE:
            outcome = resolve_melee(scene, one, other, table)
            if outcome.winner:
                foil_shot(scene, other if outcome.winner == one.name else one, table)
            return outcome
        if DISARMED in one.effects:
            table.note("cannot_shoot", one.name)
            return None
        return self._shoot(scene, one, other, table)

    def turn_order(self, scene: Scene) -> list[str]:
        return sorted((fighter.name for fighter in scene.standing()), key=lambda name: speed_rank(scene, name))

    def rests_on(self, scene: Scene, pairing: Pairing) -> tuple[str, ...]:
        """A melee opposes two goals, and anyone may still join in and outnumber one side."""
        return tuple(scene.fighters) if pairing.kind == MELEE else ()

    def end_round(self, scene: Scene, table: Table) -> None:
        for fighter in scene.fighters.values():
            fighter.memory.pop(FOILED, None)

    def check_intention(self, scene: Scene, fighter: Fighter, intention: Intention) -> None:
        if intention.action == SHOOT and DISARMED in fighter.effects:
            raise RuleError("disarmed", fighter=fighter.name)

    def lose(self, scene: Scene, fighter: Fighter, gauge: str, amount: int, table: Table) -> None:
        wound(scene, fighter, amount)

    def check_for(self, scene: Scene, fighter: Fighter, trial: Trial) -> Check:
        """The first attribute is added to the die; the other traits lower the threshold."""
        first, *others = sorted(trial.traits, key=lambda trait: (trait not in ATTRIBUTES, trait in SKILLS))
        terms = [score(fighter, first)]
        skills = nonzero(*(Term(fighter.skill(trait), trait) for trait in others))
        terms += nonzero(Term(trial.bonus, "gm"))
        dice = BEST_OF_TWO if trial.speciality or is_specialist(fighter, *trial.traits) else ONE_DIE
        if trial.difficulty is None:
            return Check(fighter.name, "test", dice, (*terms, *skills))
        basis = (Term(trial.difficulty, "threshold"), *(Term(-skill.value, skill.key) for skill in skills))
        return Check(fighter.name, "test", dice, tuple(terms), total(basis), basis=basis)

    def passes(self, scene: Scene, rolled: Rolled) -> bool | None:
        if rolled.total == rolled.check.needed:
            return bool(scene.options["equalling_succeeds"])
        return super().passes(scene, rolled)

    def replace_check(self, scene: Scene, due: Check, trial: Trial) -> Check:
        """The rulebook calls the usual rolls `Force+Bagarre` and the like, so traits only swap their own part."""
        if trial.dice or not trial.traits:
            return super().replace_check(scene, due, trial)
        fighter = scene.fighters[due.fighter]
        scores = [score(fighter, trait) for trait in trial.traits if trait not in SKILLS]
        skill = _asked_skill(trial)
        others = [term for term in due.terms if term.key not in ATTRIBUTES]
        basis = due.basis
        if trial.difficulty is not None and due.needed is not None:
            basis = (Term(trial.difficulty, "threshold"), *(term for term in basis if term.key in SKILLS))
        if skill is None and len(scores) > 1:  # a test of another kind: fighting skill and weapon play no part
            others = [term for term in others if term.key in ("outnumbering", "gm")]
            basis = tuple(term for term in basis if term.key not in SKILLS)
        elif skill in (BRAWL, BLADES) and due.purpose == MELEE:
            others = with_melee_skill(scene, fighter, others, skill)
        scores = scores or [term for term in due.terms if term.key in ATTRIBUTES]
        return replace(
            due,
            dice=BEST_OF_TWO if trial.speciality else due.dice,
            terms=(*scores, *others, *nonzero(Term(trial.bonus, "gm"))),
            needed=None if due.needed is None else total(basis),
            basis=basis,
        )

    def facing_check(self, scene: Scene, due: Check, opponent: Fighter, trial: Trial) -> Check:
        """The skill that the opponent really rolls is the one to take off; with Bagarre, their reach is gone too."""
        skill, usual = _asked_skill(trial), melee_skill(scene, opponent)
        if due.purpose != MELEE or trial.dice or skill in (None, RANGED, usual):
            return due
        gap = next((term for term in due.terms if term.key in GAPS.values()), None)
        if gap is None and not any(term.key == STRENGTH for term in due.terms):
            return due  # this side's roll was replaced by one that no skill enters
        fighter = scene.fighters[due.fighter]
        own = gap or Term(0, GAPS[melee_skill(scene, fighter)])
        has_reach = own.key == GAPS[BLADES] and melee_weapon(scene, fighter).number("reach") > 0
        first, *others = (term for term in due.terms if term is not gap and term.key != "reach")
        return replace(
            due,
            terms=(
                first,
                replace(own, value=own.value + opponent.skill(usual) - opponent.skill(str(skill))),
                *nonzero(Term(as_number(scene.options["reach_bonus"]) * has_reach, "reach")),
                *others,
            ),
        )

    def carry_on(self, scene: Scene, fighter: Fighter, last: Intention | None, target: str) -> Intention:
        last = None if DISARMED in fighter.effects else last
        intention = super().carry_on(scene, fighter, last, target)
        return replace(intention, arguments=last.arguments) if last and last.action == SHOOT else intention

    def _shoot(self, scene: Scene, shooter: Fighter, target: Fighter, table: Table) -> Outcome:
        intention = scene.intention(shooter.name)
        weapon = shooting_weapon(shooter, intention)
        distance = str(
            intention.arguments.get("range")
            or table.choose("range", shooter.name, tuple(THRESHOLDS), str(scene.options["default_range"]), for_gm=True)
        )
        basis = nonzero(
            Term(THRESHOLDS[distance], f"range_{distance}"),
            Term(intention.number("difficulty"), "difficulty"),
            Term(-shooter.skill(RANGED), RANGED),
        )
        terms = (
            Term(shooter.attribute(DEXTERITY), DEXTERITY),
            *nonzero(Term(weapon.number("aim" if "aim" in weapon.properties else "bonus"), "aim")),
            *modifier_terms(shooter),
        )
        rolled = table.roll(
            Check(shooter.name, SHOT, dice_for(shooter, weapon, RANGED), terms, total(basis), basis=basis)
        )
        needed = rolled.check.needed or 0
        outcome = Outcome(None, {shooter.name: rolled.total}, {shooter.name: needed})
        if not self.passes(scene, rolled):
            table.note("missed", shooter.name)
            return outcome
        damage = (Term(rolled.total - needed, "margin"), *nonzero(Term(weapon.number("damage"), "weapon", weapon.name)))
        if len(damage) > 1:
            table.note("damage", shooter.name, damage)
        return replace(outcome, winner=shooter.name, damage=wound(scene, target, total(damage)))


def _asked_skill(trial: Trial) -> str | None:
    return next((trait for trait in trial.traits if trait in SKILLS), None)
