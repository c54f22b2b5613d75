"""Ethificat: opposed d10 rolls in melee, and simple tests for shots."""

from dataclasses import replace
from heapq import merge

from rules.common import ESCAPING
from rules.dice import Dice, parse
from rules.errors import RuleError
from rules.scene import (
    ATTACK,
    HEALTH,
    MANOEUVRE,
    SHOOT,
    Fighter,
    Intention,
    Pairing,
    Scene,
    Weapon,
    as_number,
    as_texts,
)
from rules.system import Outcome, Parameter, System, Trait, Trial, modifier_terms
from rules.table import Check, Rolled, Table, Term, nonzero, total
from rules.text import fold

STRENGTH, DEXTERITY, RESOLVE, VIGOUR = "Force", "Dextérité", "Résolution", "Vigueur"
BRAWL, BLADES, RANGED = "Bagarre", "Armes blanches", "Armes à distance"
INITIATIVE, HEALTH_TRAIT = "Initiative", "Santé"
ATTRIBUTES = (STRENGTH, DEXTERITY, RESOLVE, VIGOUR)
SKILLS = (BRAWL, BLADES, RANGED)

THRESHOLDS = {"point_blank": 6, "very_short": 8, "short": 10, "medium": 12, "long": 15, "extreme": 18}
ONE_DIE, BEST_OF_TWO = parse("1d10"), parse("2d10kh1")
MELEE, SHOT = "melee", "shot"
HARMLESS, HARMFUL = "harmless", "harmful"
DISARMED = "disarmed"
FIGHTS_ON = "fights_on"
FOILED = "foiled"  # in a shooter's memory, until the round ends
GAPS = {BRAWL: "brawl_gap", BLADES: "blades_gap"}  # the term for one's own skill less the opponent's
NO_WEAPON = Weapon("")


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
        shots = [shot for shot in shots if _may_still_shoot(scene, scene.fighters[shot.fighters[0]])]
        melees = []
        met = {frozenset(pairing.fighters) for pairing in scene.played if pairing.kind == MELEE}
        for attacker, target in scene.aimed(ATTACK, MANOEUVRE):
            pair = frozenset((attacker.name, target.name))
            if pair not in met:
                met.add(pair)
                melees.append(Pairing((attacker.name, target.name), MELEE))
        # A shot has no second fighter to settle a tie, so it is ranked apart and slotted in.
        shots.sort(key=lambda shot: _leader_rank(scene, shot))
        melees.sort(key=lambda melee: _melee_rank(scene, melee))
        return list(merge(shots, melees, key=lambda pairing: _leader_rank(scene, pairing)))

    def resolve(self, scene: Scene, pairing: Pairing, table: Table) -> Outcome | None:
        one, other = (scene.fighters[name] for name in pairing.fighters)
        if pairing.kind == MELEE:
            outcome = _melee(scene, one, other, table)
            if outcome.winner:
                _foil_shot(scene, other if outcome.winner == one.name else one, table)
            return outcome
        if DISARMED in one.effects:
            table.note("cannot_shoot", one.name)
            return None
        return self._shoot(scene, one, other, table)

    def turn_order(self, scene: Scene) -> list[str]:
        return sorted((fighter.name for fighter in scene.standing()), key=lambda name: _speed_rank(scene, name))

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
        _wound(scene, fighter, amount)

    def check_for(self, scene: Scene, fighter: Fighter, trial: Trial) -> Check:
        """The first attribute is added to the die; the other traits lower the threshold."""
        first, *others = sorted(trial.traits, key=lambda trait: (trait not in ATTRIBUTES, trait in SKILLS))
        terms = [_score(fighter, first)]
        skills = nonzero(*(Term(fighter.skill(trait), trait) for trait in others))
        terms += nonzero(Term(trial.bonus, "gm"))
        dice = BEST_OF_TWO if trial.speciality or _is_specialist(fighter, *trial.traits) else ONE_DIE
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
        scores = [_score(fighter, trait) for trait in trial.traits if trait not in SKILLS]
        skill = _asked_skill(trial)
        others = [term for term in due.terms if term.key not in ATTRIBUTES]
        basis = due.basis
        if trial.difficulty is not None and due.needed is not None:
            basis = (Term(trial.difficulty, "threshold"), *(term for term in basis if term.key in SKILLS))
        if skill is None and len(scores) > 1:  # a test of another kind: fighting skill and weapon play no part
            others = [term for term in others if term.key in ("outnumbering", "gm")]
            basis = tuple(term for term in basis if term.key not in SKILLS)
        elif skill in (BRAWL, BLADES) and due.purpose == MELEE:
            others = _with_melee_skill(scene, fighter, others, skill)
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
        skill, usual = _asked_skill(trial), _melee_skill(scene, opponent)
        if due.purpose != MELEE or trial.dice or skill in (None, RANGED, usual):
            return due
        gap = next((term for term in due.terms if term.key in GAPS.values()), None)
        if gap is None and not any(term.key == STRENGTH for term in due.terms):
            return due  # this side's roll was replaced by one that no skill enters
        fighter = scene.fighters[due.fighter]
        own = gap or Term(0, GAPS[_melee_skill(scene, fighter)])
        has_reach = own.key == GAPS[BLADES] and _melee_weapon(scene, fighter).number("reach") > 0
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
        weapon = _shooting_weapon(shooter, intention)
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
        rolled = table.roll(Check(shooter.name, SHOT, _dice(shooter, weapon, RANGED), terms, total(basis), basis=basis))
        needed = rolled.check.needed or 0
        outcome = Outcome(None, {shooter.name: rolled.total}, {shooter.name: needed})
        if not self.passes(scene, rolled):
            table.note("missed", shooter.name)
            return outcome
        damage = (Term(rolled.total - needed, "margin"), *nonzero(Term(weapon.number("damage"), "weapon", weapon.name)))
        if len(damage) > 1:
            table.note("damage", shooter.name, damage)
        return replace(outcome, winner=shooter.name, damage=_wound(scene, target, total(damage)))


def _melee(scene: Scene, one: Fighter, other: Fighter, table: Table) -> Outcome:
    first, second = table.roll_together(_melee_check(scene, one, other), _melee_check(scene, other, one))
    totals = {one.name: first.total, other.name: second.total}
    margin = abs(first.total - second.total)
    if not margin:
        return Outcome(None, totals)
    winner, loser, best = (one, other, first) if first.total > second.total else (other, one, second)
    intention = scene.intention(winner.name)
    is_target = intention.target == loser.name
    if intention.action == MANOEUVRE and is_target:
        if ESCAPING in intention.arguments:
            return Outcome(winner.name, totals)
        if table.choose("manoeuvre", winner.name, (HARMLESS, HARMFUL), HARMLESS, for_gm=True) == HARMLESS:
            return Outcome(winner.name, totals)
    elif intention.action != ATTACK or not (is_target or scene.options["wounds_any_attacker"]):
        return Outcome(winner.name, totals, foiled=True)
    cap = _damage_cap(scene, winner, best.check)
    if margin > cap:
        table.note("capped", winner.name, margin=margin, cap=cap)
    return Outcome(winner.name, totals, damage=_wound(scene, loser, min(margin, cap)))


def _foil_shot(scene: Scene, loser: Fighter, table: Table) -> None:
    """The winner of an exchange keeps the loser from reaching their own goal."""
    if scene.intention(loser.name).action == SHOOT and _may_still_shoot(scene, loser) and not loser.out:
        loser.memory[FOILED] = True
        table.note("shot_foiled", loser.name)


def _asked_skill(trial: Trial) -> str | None:
    return next((trait for trait in trial.traits if trait in SKILLS), None)


def _damage_cap(scene: Scene, fighter: Fighter, check: Check) -> int:
    """Attribute, skill and weapon bonus: those rolled, if the GM asked for others than the usual ones."""
    attribute = next((term.key for term in check.terms if term.key in ATTRIBUTES), STRENGTH)
    rolled = {term.key for term in check.terms}
    skill = next((skill for skill, gap in GAPS.items() if gap in rolled), _melee_skill(scene, fighter))
    bonus = _melee_weapon(scene, fighter).number("bonus") if skill == BLADES else 0
    return max(fighter.attribute(attribute) + fighter.skill(skill) + bonus, 0)


def _melee_check(scene: Scene, fighter: Fighter, opponent: Fighter) -> Check:
    weapon, skill = _melee_weapon(scene, fighter), _melee_skill(scene, fighter)
    has_reach = weapon.number("reach") > _melee_weapon(scene, opponent).number("reach")
    terms = nonzero(
        Term(fighter.skill(skill) - opponent.skill(_melee_skill(scene, opponent)), GAPS[skill]),
        Term(weapon.number("bonus"), "weapon", weapon.name),
        Term(as_number(scene.options["reach_bonus"]) if has_reach else 0, "reach"),
        Term(_outnumbering(scene, fighter, opponent), "outnumbering"),
    )
    strength = Term(fighter.attribute(STRENGTH), STRENGTH)
    return Check(fighter.name, MELEE, _dice(fighter, weapon, skill), (strength, *terms, *modifier_terms(fighter)))


def _with_melee_skill(scene: Scene, fighter: Fighter, terms: list[Term], skill: str) -> list[Term]:
    """The same roll on the skill that the GM names. Bagarre leaves the weapon out."""
    usual = _melee_skill(scene, fighter)
    if skill == usual:
        return terms
    lead = total([term for term in terms if term.key == GAPS[usual]]) + fighter.skill(skill) - fighter.skill(usual)
    return [Term(lead, GAPS[skill]), *(term for term in terms if term.key not in (GAPS[usual], "weapon", "reach"))]


def _outnumbering(scene: Scene, fighter: Fighter, opponent: Fighter) -> int:
    attacks = [
        (attacker.name, target.name)
        for attacker, target in scene.aimed(ATTACK, MANOEUVRE)
        if ESCAPING not in scene.intention(attacker.name).arguments
    ]
    allies = sum(target == opponent.name for _, target in attacks) - 1
    assailants = sum(target == fighter.name for _, target in attacks)
    return (allies if (fighter.name, opponent.name) in attacks else 0) - max(assailants - 1, 0)


def _wound(scene: Scene, fighter: Fighter, amount: int) -> dict[str, int]:
    amount = max(amount, 0)
    fighter.adjust(HEALTH, -amount)
    if fighter.left() == 0:
        fighter.out = fighter.out or bool(scene.options["out_at_zero"])
        fighter.memory[FIGHTS_ON] = not fighter.out  # so that a later change of sheet does not put them out
    return {fighter.name: amount}


def _speed_rank(scene: Scene, name: str) -> tuple[int, bool, int]:
    default = as_number(scene.options["default_initiative"])
    return -scene.fighters[name].traits.get(INITIATIVE, default), *scene.tie_break(name)


def _leader_rank(scene: Scene, pairing: Pairing) -> tuple[int, bool, int]:
    return min(
        _speed_rank(scene, name) for name in (pairing.fighters if pairing.kind == MELEE else pairing.fighters[:1])
    )


def _melee_rank(scene: Scene, pairing: Pairing) -> list[tuple[int, int]]:
    """Both Initiatives, then player characters first, then roster order; each time the faster fighter's first."""
    faster, slower = sorted(_speed_rank(scene, name) for name in pairing.fighters)
    return list(zip(faster, slower, strict=True))


def _may_still_shoot(scene: Scene, fighter: Fighter) -> bool:
    has_shot = any(pairing.kind == SHOT and pairing.fighters[0] == fighter.name for pairing in scene.played)
    return not has_shot and FOILED not in fighter.memory


def _is_ranged(weapon: Weapon) -> bool:
    return any(key in weapon.properties for key in ("aim", "damage", "ranged"))


def _shooting_weapon(fighter: Fighter, intention: Intention) -> Weapon:
    """The one named, which may be a thrown blade, else the first that shoots."""
    named = [weapon for weapon in fighter.weapons if weapon.name == intention.weapon]
    return next(iter(named or filter(_is_ranged, fighter.weapons)), NO_WEAPON)


def _melee_weapon(scene: Scene, fighter: Fighter) -> Weapon:
    if DISARMED in fighter.effects or scene.intention(fighter.name).arguments.get("unarmed"):
        return NO_WEAPON
    return fighter.weapons[0] if fighter.weapons and not _is_ranged(fighter.weapons[0]) else NO_WEAPON


def _melee_skill(scene: Scene, fighter: Fighter) -> str:
    return BRAWL if _melee_weapon(scene, fighter) is NO_WEAPON else BLADES


def _score(fighter: Fighter, trait: str) -> Term:
    return Term(fighter.attribute(trait) if trait in ATTRIBUTES else fighter.skill(trait), trait)


def _is_specialist(fighter: Fighter, *names: str) -> bool:
    return not set(map(fold, as_texts(fighter.features.get("specialities")))).isdisjoint(map(fold, names))


def _dice(fighter: Fighter, weapon: Weapon, skill: str) -> Dice:
    is_specialist = weapon.properties.get("speciality") or _is_specialist(fighter, weapon.name, skill)
    return BEST_OF_TWO if is_specialist else ONE_DIE
