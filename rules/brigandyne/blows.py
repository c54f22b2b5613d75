"""What the winner of a melee exchange does with it: a wound, another effect, or two."""

from rules.brigandyne import weapons, wounds
from rules.brigandyne.actions import (
    BLEED,
    BREAK_AWAY,
    DEFENSIVE,
    DISARM,
    EXPLODE,
    FINESSE,
    FORCEFUL,
    KNOCK_DOWN,
    NOTHING,
    PUSH,
    REARM,
    RECOVERIES,
    SPECIAL_BLOWS,
    STAND_UP,
    STORY,
    STUN,
    WOUND,
)
from rules.brigandyne.engagement import release, release_all
from rules.brigandyne.percentile import Result, explosion
from rules.brigandyne.sheet import (
    BLEEDING,
    DISARMED,
    DISMOUNTED,
    FOR,
    PRONE,
    STUNNED,
    has,
    is_mounted,
    size,
    tens,
)
from rules.brigandyne.stance import Stance
from rules.scene import MANOEUVRE, Fighter, Scene, as_number
from rules.table import Table, Term, total


def strike(
    scene: Scene, table: Table, winner: Stance, loser: Stance, result: Result, *, may_double: bool
) -> dict[str, int] | None:
    """The damage dealt; None if the winner got nothing out of the win."""
    doubles = may_double and result.degree != "minor"
    first = _first_effect(scene, table, winner, loser, doubles=doubles)
    if first == NOTHING:
        return None
    is_critical_wound = first == WOUND and result.degree == "critical"
    second = NOTHING
    # An explosion is chosen before the damage is known; any other second effect only if the loser still stands.
    if is_critical_wound and may_double:
        second = _second_effect(scene, table, winner, loser, first, may_explode=True)
    explodes = is_critical_wound and (second == EXPLODE if may_double else bool(scene.options["critical_explodes"]))
    dice = [Term(result.units, "units"), *([explosion(table, result)] if explodes else [])]
    damage = _apply(scene, table, winner, loser, first, dice)
    if loser.fighter.out:
        return damage
    if doubles and not is_critical_wound:
        second = _second_effect(scene, table, winner, loser, first, may_explode=False)
    return damage | _apply(scene, table, winner, loser, second, dice)


def wound(scene: Scene, table: Table, winner: Stance, loser: Stance, dice: list[Term]) -> dict[str, int]:
    fighter, victim = winner.fighter, loser.fighter
    terms = list(dice)
    if winner.weapon:
        terms.append(weapons.damage_term(fighter, winner.weapon))
    else:
        terms.append(Term(tens(fighter, FOR) + as_number(scene.options["bare_hands"]), "bare_hands"))
    if winner.tactic == FORCEFUL:
        terms.append(Term(tens(fighter, FOR), FORCEFUL))
    terms += (
        *winner.charge,
        Term(int(is_mounted(fighter) and not is_mounted(victim)), "rider"),
        Term(int(winner.two_weapons == "damage"), "two_weapons"),
        *wounds.circumstances(fighter, ambushes=winner.ambushes),
    )
    if winner.tactic == FINESSE:
        terms.append(Term(total(terms) // 2 - total(terms), FINESSE))
    terms += (*wounds.armour(victim, winner.weapon), Term(-(loser.two_weapons == "protection"), "their_two_weapons"))
    return wounds.inflict(scene, table, fighter, victim, terms)


def knock_down(table: Table, fighter: Fighter) -> None:
    table.note("unhorsed" if is_mounted(fighter) else KNOCK_DOWN, fighter.name)
    if is_mounted(fighter):
        fighter.effects[DISMOUNTED] = None
    fighter.effects[PRONE] = None


def recover(table: Table, fighter: Fighter, recovery: str) -> None:
    if recovery == STAND_UP:
        fighter.effects.pop(PRONE, None)
    else:
        fighter.effects.pop(DISARMED, None)
        fighter.memory.pop(weapons.DROPPED, None)
    table.note(recovery, fighter.name)


def _first_effect(scene: Scene, table: Table, winner: Stance, loser: Stance, *, doubles: bool) -> str:
    intention, possible = winner.intention, _possible(scene, winner, loser)
    is_declared = True
    if intention.action in RECOVERIES:
        effect = intention.action
    elif intention.action != MANOEUVRE:
        effect = WOUND if WOUND in possible else NOTHING
    elif (effect := str(intention.arguments.get("blow", ""))) not in possible:
        if effect:
            table.note("implausible", loser.fighter.name, blow=effect)
        is_declared = False
        effect = KNOCK_DOWN if KNOCK_DOWN in possible and not (effect or intention.goal) else STORY
        possible = [*(other for other in possible if other != WOUND), STORY]
    # Beside a second effect, a pick could not tell the two offers apart.
    if doubles or (is_declared and scene.options["declared_effect_first"]):
        return effect
    return _offer(table, "first_effect", winner.fighter, possible, effect)


def _second_effect(scene: Scene, table: Table, winner: Stance, loser: Stance, first: str, *, may_explode: bool) -> str:
    possible = [effect for effect in _possible(scene, winner, loser) if effect != first]
    wishes = (winner.intention.arguments.get("blow"), scene.options["second_effect"])
    default = next((str(wish) for wish in wishes if wish in possible), NOTHING)
    if not may_explode:
        return _offer(table, "second_effect", winner.fighter, [*possible, NOTHING], default)
    default = EXPLODE if scene.options["critical_explodes"] else default
    return _offer(table, "critical", winner.fighter, [EXPLODE, *possible], default)


def _offer(table: Table, key: str, fighter: Fighter, options: list[str], default: str) -> str:
    options = options if default in options else [*options, default]
    return table.choose(key, fighter.name, options, default, for_gm=not fighter.is_player)


def _possible(scene: Scene, winner: Stance, loser: Stance) -> list[str]:
    """Leaves out what is already done, and what the loser's build or nature rules out."""
    fighter, victim = winner.fighter, loser.fighter
    has_a_body = not has(victim, "swarm")
    can_be_shaken = has_a_body and size(victim) - size(fighter) < 2
    can_hurt = winner.tactic != DEFENSIVE
    allowed = {
        WOUND: can_hurt,
        KNOCK_DOWN: can_be_shaken and PRONE not in victim.effects,
        PUSH: can_be_shaken,
        BREAK_AWAY: True,
        DISARM: has_a_body and loser.weapon is not None and not loser.weapon.properties.get("natural"),
        STUN: can_be_shaken and STUNNED not in victim.effects,
        BLEED: has_a_body and can_hurt and not has(victim, "bloodless") and BLEEDING not in victim.effects,
        STAND_UP: PRONE in fighter.effects,
        REARM: weapons.is_missing_a_weapon(fighter),
    }
    barred = () if scene.options["special_blows"] else SPECIAL_BLOWS
    return [effect for effect, is_allowed in allowed.items() if is_allowed and effect not in barred]


def _apply(scene: Scene, table: Table, winner: Stance, loser: Stance, effect: str, dice: list[Term]) -> dict[str, int]:
    fighter, victim = winner.fighter, loser.fighter
    if effect == WOUND:
        return wound(scene, table, winner, loser, dice)
    if effect == KNOCK_DOWN:
        knock_down(table, victim)
    elif effect in RECOVERIES:
        recover(table, fighter, effect)
    elif effect == PUSH:
        release_all(scene, victim)
        table.note(PUSH, victim.name)
    elif effect == BREAK_AWAY:
        release(fighter, victim)
        table.note(BREAK_AWAY, fighter.name, other=victim.name)
    elif effect in SPECIAL_BLOWS:
        condition = {DISARM: DISARMED, STUN: STUNNED, BLEED: BLEEDING}[effect]
        victim.effects[condition] = scene.round + 1 if effect == STUN else None
        table.note(effect, victim.name)
    return {}
