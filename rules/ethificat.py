"""Ethificat: opposed d10 rolls in melee, and simple tests for shots."""

from dataclasses import replace

from rules.dice import Dice, parse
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
SKILLS = (BRAWL, BLADES, RANGED)

THRESHOLDS = {"point_blank": 6, "very_short": 8, "short": 10, "medium": 12, "long": 15, "extreme": 18}
ONE_DIE, BEST_OF_TWO = parse("1d10"), parse("2d10kh1")
MELEE, SHOT = "melee", "shot"
NO_WEAPON = Weapon("")


class Ethificat(System):
    name = "ethificat"
    usual_dice = ONE_DIE
    traits = (
        *map(Trait, (STRENGTH, DEXTERITY, RESOLVE, VIGOUR, *SKILLS, INITIATIVE)),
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
    action_parameters = (Parameter("range", "choice", tuple(THRESHOLDS)), Parameter("difficulty", "number"))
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

    def plan(self, scene: Scene) -> list[Pairing]:
        pairings = [Pairing((shooter.name, target.name), SHOT) for shooter, target in scene.aimed(SHOOT)]
        pairings = [shot for shot in pairings if not _has_shot(scene, shot.fighters[0])]
        met = {frozenset(pairing.fighters) for pairing in scene.played if pairing.kind == MELEE}
        for attacker, target in scene.aimed(ATTACK, MANOEUVRE):
            pair = frozenset((attacker.name, target.name))
            if pair not in met:
                met.add(pair)
                pairings.append(Pairing((attacker.name, target.name), MELEE))
        return sorted(pairings, key=lambda pairing: _rank(scene, pairing))

    def resolve(self, scene: Scene, pairing: Pairing, table: Table) -> Outcome:
        one, other = (scene.fighters[name] for name in pairing.fighters)
        return self._shoot(scene, one, other, table) if pairing.kind == SHOT else _melee(scene, one, other, table)

    def check_for(self, scene: Scene, fighter: Fighter, trial: Trial) -> Check:
        """The first trait that is not a skill is added to the die; the others lower the threshold."""
        first, *others = sorted(trial.traits, key=lambda trait: trait in SKILLS)
        known = first in (STRENGTH, DEXTERITY, RESOLVE, VIGOUR)
        terms = [Term(fighter.attribute(first) if known else fighter.skill(first), first)]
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
        """The rulebook calls the usual rolls `Force+Bagarre` and the like, so traits only swap the attribute."""
        if trial.dice or not trial.traits:
            return super().replace_check(scene, due, trial)
        fighter = scene.fighters[due.fighter]
        attribute, *others = due.terms
        swapped = [Term(fighter.skill(trait), trait) for trait in trial.traits if trait not in SKILLS]
        terms = (*(swapped or [attribute]), *others, *nonzero(Term(trial.bonus, "gm")))
        asked = replace(due, terms=terms, dice=BEST_OF_TWO if trial.speciality else due.dice)
        if due.needed is None or trial.difficulty is None:
            return asked
        basis = (Term(trial.difficulty, "threshold"), *nonzero(Term(-fighter.skill(RANGED), RANGED)))
        return replace(asked, needed=total(basis), basis=basis)

    def carry_on(self, scene: Scene, fighter: Fighter, last: Intention | None, target: str) -> Intention:
        intention = super().carry_on(scene, fighter, last, target)
        return replace(intention, arguments=last.arguments) if last and last.action == SHOOT else intention

    def _shoot(self, scene: Scene, shooter: Fighter, target: Fighter, table: Table) -> Outcome:
        intention = scene.intention(shooter.name)
        weapon = next((weapon for weapon in shooter.weapons if _is_ranged(weapon)), NO_WEAPON)
        distance = str(intention.arguments.get("range", scene.options["default_range"]))
        basis = nonzero(
            Term(THRESHOLDS[distance], f"range_{distance}"),
            Term(intention.number("difficulty"), "difficulty"),
            Term(-shooter.skill(RANGED), RANGED),
        )
        terms = (
            Term(shooter.attribute(DEXTERITY), DEXTERITY),
            *nonzero(Term(weapon.number("aim"), "aim")),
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
    winner, loser = (one, other) if first.total > second.total else (other, one)
    intention = scene.intention(winner.name)
    is_target = intention.target == loser.name
    if intention.action != ATTACK or not (is_target or scene.options["wounds_any_attacker"]):
        return Outcome(winner.name, totals, foiled=not (is_target and intention.action == MANOEUVRE))
    cap = winner.attribute(STRENGTH) + winner.skill(_melee_skill(winner)) + _melee_weapon(winner).number("bonus")
    if margin > cap:
        table.note("capped", winner.name, margin=margin, cap=max(cap, 0))
    return Outcome(winner.name, totals, damage=_wound(scene, loser, min(margin, cap)))


def _melee_check(scene: Scene, fighter: Fighter, opponent: Fighter) -> Check:
    weapon, skill = _melee_weapon(fighter), _melee_skill(fighter)
    has_reach = weapon.number("reach") > _melee_weapon(opponent).number("reach")
    terms = nonzero(
        Term(fighter.skill(skill) - opponent.skill(_melee_skill(opponent)), skill),
        Term(weapon.number("bonus"), "weapon", weapon.name),
        Term(as_number(scene.options["reach_bonus"]) if has_reach else 0, "reach"),
        Term(_outnumbering(scene, fighter, opponent), "outnumbering"),
    )
    strength = Term(fighter.attribute(STRENGTH), STRENGTH)
    return Check(fighter.name, MELEE, _dice(fighter, weapon, skill), (strength, *terms, *modifier_terms(fighter)))


def _outnumbering(scene: Scene, fighter: Fighter, opponent: Fighter) -> int:
    attacks = [(attacker.name, target.name) for attacker, target in scene.aimed(ATTACK, MANOEUVRE)]
    allies = sum(target == opponent.name for _, target in attacks) - 1
    assailants = sum(target == fighter.name for _, target in attacks)
    return (allies if (fighter.name, opponent.name) in attacks else 0) - max(assailants - 1, 0)


def _wound(scene: Scene, fighter: Fighter, amount: int) -> dict[str, int]:
    amount = max(amount, 0)
    fighter.adjust(HEALTH, -amount)
    fighter.out = fighter.left() == 0 and bool(scene.options["out_at_zero"])
    return {fighter.name: amount}


def _rank(scene: Scene, pairing: Pairing) -> tuple[int, int, list[tuple[bool, int]]]:
    default = as_number(scene.options["default_initiative"])
    speed = {name: scene.fighters[name].traits.get(INITIATIVE, default) for name in pairing.fighters}
    names = list(pairing.fighters)
    if pairing.kind == MELEE:
        names.sort(key=lambda name: (-speed[name], scene.tie_break(name)))
    return -speed[names[0]], -speed[names[1]], [scene.tie_break(name) for name in names]


def _has_shot(scene: Scene, name: str) -> bool:
    return any(pairing.kind == SHOT and pairing.fighters[0] == name for pairing in scene.played)


def _is_ranged(weapon: Weapon) -> bool:
    return any(key in weapon.properties for key in ("aim", "damage", "ranged"))


def _melee_weapon(fighter: Fighter) -> Weapon:
    return fighter.weapons[0] if fighter.weapons and not _is_ranged(fighter.weapons[0]) else NO_WEAPON


def _melee_skill(fighter: Fighter) -> str:
    return BRAWL if _melee_weapon(fighter) is NO_WEAPON else BLADES


def _is_specialist(fighter: Fighter, *names: str) -> bool:
    return not set(map(fold, as_texts(fighter.features.get("specialities")))).isdisjoint(map(fold, names))


def _dice(fighter: Fighter, weapon: Weapon, skill: str) -> Dice:
    is_specialist = weapon.properties.get("speciality") or _is_specialist(fighter, weapon.name, skill)
    return BEST_OF_TWO if is_specialist else ONE_DIE
