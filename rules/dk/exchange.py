"""One attack: the reaction and its price, the opposed roll, and the damage."""

from dataclasses import dataclass, replace

from rules.dice import Dice
from rules.dk import pools
from rules.dk.sheet import (
    ATTACK_SCORE,
    D6,
    D20,
    DEFENCE_SCORE,
    DEXTERITY,
    ENERGY,
    PROTECTION,
    STRENGTH,
    is_ranged,
    weapon_damage,
)
from rules.dk.turns import STAND_OPEN
from rules.scene import DEFEND, HEALTH, MANOEUVRE, PASS, SHOOT, Fighter, Intention, Scene, Weapon, as_number
from rules.system import Outcome, modifier_terms
from rules.table import Check, Rolled, Table, Term, nonzero

FREE_REACTIONS_USED = "free_reactions_used"  # in a fighter's memory, for this round


@dataclass(frozen=True, slots=True)
class Effort:
    """One side of the opposed roll."""

    total: int = 0
    krasses: int = 0
    dk_spent: int = 0


def resolve_attack(scene: Scene, attacker: Fighter, defender: Fighter, action: str, table: Table) -> Outcome:
    intention = scene.intention(attacker.name)
    weapon = _weapon(attacker, intention, action)
    check = _attack_check(attacker, intention, weapon)
    if _pay_for_reaction(scene, defender, table):
        first, second = table.roll_together(check, _defence_check(defender))
        attack = _with_krasses(scene, first, intention.number("dk"), table)
        defence = _with_krasses(scene, second, _reaction_dk(scene.intention(defender.name)), table)
        outcome = Outcome(attacker.name, {attacker.name: attack.total, defender.name: defence.total})
        lands = _beats(scene, attacker, defender, attack.total - defence.total, table)
    else:
        needed = as_number(scene.options["unopposed_difficulty"]) or None
        rolled = table.roll(replace(check, needed=needed))
        attack, defence = _with_krasses(scene, rolled, intention.number("dk"), table), Effort()
        outcome = Outcome(attacker.name, {attacker.name: attack.total}, {attacker.name: needed} if needed else {})
        lands = needed is None or attack.total >= needed
    pools.hand_over(scene, attacker, defender, attack.dk_spent)
    pools.hand_over(scene, defender, attacker, defence.dk_spent)
    if not lands:
        return replace(outcome, winner=defender.name, foiled=True)
    if action == MANOEUVRE:
        return outcome
    terms = nonzero(
        Term(attack.krasses, "krasses"),
        Term(-defender.skill(PROTECTION), PROTECTION),
        Term(-defence.krasses, "defence_krasses"),
    )
    damage = table.roll(_damage_check(attacker, intention, weapon, action, terms)).total
    return replace(outcome, damage={defender.name: _wound(scene, defender, damage, table)})


def _weapon(fighter: Fighter, intention: Intention, action: str) -> Weapon | None:
    """The one in hand, unless a shot that names none finds a ranged weapon on the sheet."""
    if not fighter.weapons or intention.arguments.get("bare_hands"):
        return None
    if action == SHOOT and intention.weapon is None:
        return next(filter(is_ranged, fighter.weapons), fighter.weapons[0])
    return fighter.weapons[0]


def _attack_check(fighter: Fighter, intention: Intention, weapon: Weapon | None) -> Check:
    bonuses = [Term(weapon.number("bonus"), "weapon", weapon.name)] if weapon else []
    bonuses.append(Term(intention.number("atout"), "atout"))
    score = Term(fighter.attribute(ATTACK_SCORE), ATTACK_SCORE)
    return Check(fighter.name, "attack", D20, (score, *nonzero(*bonuses), *modifier_terms(fighter)))


def _defence_check(fighter: Fighter) -> Check:
    score = Term(fighter.attribute(DEFENCE_SCORE), DEFENCE_SCORE)
    return Check(fighter.name, "defence", D20, (score, *modifier_terms(fighter)))


def _pay_for_reaction(scene: Scene, defender: Fighter, table: Table) -> bool:
    """Whether the defender reacts."""
    intention = scene.intention(defender.name)
    if not _wants_to_react(scene, intention):
        table.note("no_reaction", defender.name)
        return False
    gave_up = intention.action == DEFEND or (intention.action == PASS and scene.options["passing_gives_up_action"])
    has_acted = any(pairing.fighters[0] == defender.name for pairing in scene.played)
    used = as_number(defender.memory.get(FREE_REACTIONS_USED))
    if gave_up and not has_acted and used < as_number(scene.options["free_reactions"]):
        defender.memory[FREE_REACTIONS_USED] = used + 1
        table.note("free_reaction", defender.name)
    elif defender.left(ENERGY):
        cost = table.roll(Check(defender.name, "reaction_cost", D6, automatic=True, decisive=False))
        defender.adjust(ENERGY, -cost.total)
    elif not scene.options["reacts_without_energy"]:
        table.note("exhausted", defender.name)
        return False
    return True


def _wants_to_react(scene: Scene, intention: Intention) -> bool:
    if intention.action == STAND_OPEN:
        return False
    if "reaction" in intention.arguments:
        return intention.arguments["reaction"] == "always"
    return bool(scene.options["reacts_by_default"] or intention.action == DEFEND or _reaction_dk(intention))


def _reaction_dk(intention: Intention) -> int:
    """With no attack to spend them on, plain `2 dK` can only mean the reactions."""
    spare = intention.number("dk") if intention.action in (DEFEND, PASS) else 0
    return intention.number("defence_dk") or spare


def _with_krasses(scene: Scene, rolled: Rolled, wanted: int, table: Table) -> Effort:
    fighter, purpose = scene.fighters[rolled.check.fighter], rolled.check.purpose
    spent = pools.spend(scene, fighter, wanted, table)
    krasses = pools.roll_krasses(fighter, spent, f"{purpose}_dk", table)
    if krasses:
        table.note(f"{purpose}_total", fighter.name, roll=rolled.total, krasses=krasses, total=rolled.total + krasses)
    return Effort(rolled.total + krasses, krasses, spent)


def _beats(scene: Scene, attacker: Fighter, defender: Fighter, margin: int, table: Table) -> bool:
    if margin:
        return margin > 0
    if attacker.is_player != defender.is_player:
        table.note("tie_to_player", (attacker if attacker.is_player else defender).name)
        return attacker.is_player
    lands = not scene.options["ties_to_defender"]
    table.note("tie_to_attack" if lands else "tie_to_defence", (attacker if lands else defender).name)
    return lands


def _damage_check(
    fighter: Fighter, intention: Intention, weapon: Weapon | None, action: str, terms: tuple[Term, ...]
) -> Check:
    dice = weapon_damage(weapon) if weapon else D6
    if weapon:
        trait = DEXTERITY if action == SHOOT or is_ranged(weapon) else STRENGTH
        terms = (*nonzero(Term(dice.modifier, "weapon", weapon.name), Term(fighter.attribute(trait), trait)), *terms)
    extra = bool(fighter.features.get("large")) + as_number(fighter.features.get("damage_dice"))
    extra += intention.number("damage_dice")
    dice = dice.joined("+", Dice.of(extra, 6)) if extra else dice
    return Check(fighter.name, "damage", dice.bare, terms, automatic=True)


def _wound(scene: Scene, fighter: Fighter, rolled: int, table: Table) -> int:
    amount = max(rolled, as_number(scene.options["minimum_damage"]))
    if not amount:
        table.note("absorbed", fighter.name)
    elif amount > rolled:
        table.note("minimum_damage", fighter.name, amount=amount)
    fighter.adjust(HEALTH, -amount)
    fighter.out = fighter.left() == 0 and bool(scene.options["out_at_zero"])
    return amount
