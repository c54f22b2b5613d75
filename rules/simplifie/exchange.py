"""One exchange of a duel: the attacker's test, then the defender's if it is needed."""

from dataclasses import replace

from rules.scene import ATTACK, MANOEUVRE, SHOOT, Fighter, Scene, Weapon
from rules.simplifie import effects
from rules.simplifie.duels import BREAK_FREE, give_initiative
from rules.simplifie.sheet import (
    APTITUDE,
    OFF_BALANCE,
    PERFECT_DAMAGE,
    SKILL,
    damage_of,
    is_fumble,
    is_perfect,
    penalties,
    succeeds,
    trait_check,
    usable_weapons,
    weapon_for,
    wound,
)
from rules.system import Outcome, modifier_terms
from rules.table import Rolled, Table, Term, total


def resolve_duel(scene: Scene, attacker: Fighter, defender: Fighter, action: str, table: Table) -> Outcome:
    intention = scene.intention(attacker.name)
    wounds = action in (ATTACK, SHOOT)
    weapon = weapon_for(attacker, intention, action)
    if action == BREAK_FREE != intention.action:
        table.note("must_break_free", attacker.name)
    attack = _test(scene, attacker, SKILL if action == SHOOT else APTITUDE, "attack", table)
    if not succeeds(scene, attack):
        damage = {}
        if is_fumble(scene, attack):
            damage = effects.fumble(scene, attacker, defender, weapon, action if wounds else None, table)
        _settle_initiative(defender, attacker, "takes_initiative", table)
        return replace(_outcome(defender, attack), damage=damage, foiled=True)
    defence = _test(scene, defender, APTITUDE, "defence", table)
    is_perfect_attack, is_perfect_defence = is_perfect(scene, attack), is_perfect(scene, defence)
    if is_perfect_defence or (succeeds(scene, defence) and not is_perfect_attack):
        turns_tables = is_perfect_defence and not is_perfect_attack
        if turns_tables and action != SHOOT:
            effects.perfect_defence(scene, defender, attacker, table)
        if turns_tables and scene.options["perfect_defence_takes_initiative"]:
            _settle_initiative(defender, attacker, "seizes_initiative", table)
        else:
            _settle_initiative(attacker, defender, "still_leads", table)
        return replace(_outcome(defender, attack, defence), foiled=True)
    if succeeds(scene, defence):
        table.note("needs_perfect", defender.name)
    damage = _land(scene, attacker, defender, action, weapon, is_perfect_attack, table)
    if is_fumble(scene, defence) and not defender.out:
        effects.fumble(scene, defender, attacker, next(iter(usable_weapons(defender)), None), None, table)
    _settle_initiative(attacker, defender, "keeps_initiative", table)
    return replace(_outcome(attacker, attack, defence), damage=damage)


def _test(scene: Scene, fighter: Fighter, trait: str, purpose: str, table: Table) -> Rolled:
    modifiers = (*penalties(scene, fighter), *modifier_terms(fighter))
    fighter.effects.pop(OFF_BALANCE, None)
    return table.roll(trait_check(scene, fighter, trait, purpose, modifiers))


def _land(
    scene: Scene, attacker: Fighter, defender: Fighter, action: str, weapon: Weapon | None, perfect: bool, table: Table
) -> dict[str, int]:
    if action == MANOEUVRE:
        effects.manoeuvre(scene, attacker, defender, table)
        return {}
    if action == BREAK_FREE:
        effects.release(attacker)
        table.note("broke_free", attacker.name)
        return {}
    terms = (damage_of(weapon, action), *([Term(PERFECT_DAMAGE, "perfect")] if perfect else []))
    if perfect:
        table.note("damage", attacker.name, terms)
    damage = wound(scene, defender, total(terms), table)
    if perfect and not defender.out:
        effects.perfect_blow(scene, attacker, defender, table)
    return damage


def _settle_initiative(holder: Fighter, other: Fighter, note: str, table: Table) -> None:
    give_initiative(holder, other)
    if not (holder.out or other.out):
        table.note(note, holder.name)


def _outcome(winner: Fighter, *tests: Rolled) -> Outcome:
    totals = {test.check.fighter: test.total for test in tests}
    return Outcome(winner.name, totals, {test.check.fighter: test.check.needed or 0 for test in tests})
