"""Attack against defence, bursts, and damage."""

from collections import Counter
from collections.abc import Sequence

from rules.anarchy.movement import RANGES, range_to
from rules.anarchy.pools import ATTACK_ROLL, DEFENCE_ROLL, pool, roll_pools, second_chance
from rules.anarchy.sheet import (
    AGILITY,
    AMPS,
    ARMOUR,
    ATTACK_AMPS,
    DEFENCE_AMPS,
    GAUGE_TRAITS,
    LOGIC,
    STUN,
    half,
    has_full_monitor,
)
from rules.anarchy.weapons import damage_value, is_burst, run_dry, skill_of
from rules.scene import HEALTH, MANOEUVRE, Fighter, Scene, Weapon
from rules.system import Outcome
from rules.table import Check, Table, Term, nonzero, total

BURST_PENALTY = 2
GRANTED, REFUSED, GLITCH = "burst_granted", "burst_refused", "glitch"


def attack(scene: Scene, attacker: Fighter, targets: Sequence[Fighter], weapon: Weapon, table: Table) -> Outcome:
    if not is_burst(scene.intention(attacker.name)):
        return _roll_out(scene, attacker, targets, weapon, table, burst=False)
    ruling = table.choose("burst", attacker.name, (GRANTED, REFUSED, GLITCH), GRANTED, for_gm=True)
    if ruling == REFUSED:
        return _roll_out(scene, attacker, targets[:1], weapon, table, burst=False)
    volleys = [targets] if scene.options["burst_single_roll"] else [[target] for target in targets]
    outcomes = [_roll_out(scene, attacker, volley, weapon, table, burst=True) for volley in volleys]
    if ruling == GLITCH:
        run_dry(attacker, weapon)
        table.note("glitch", attacker.name)
    return merge(attacker, outcomes)


def merge(attacker: Fighter, outcomes: Sequence[Outcome]) -> Outcome:
    """Several attack rolls as one exchange: it shows each fighter's best roll, and is won if any of them lands."""
    totals: dict[str, int] = {}
    damage: Counter[str] = Counter()
    for outcome in outcomes:
        totals |= {name: max(hits, totals.get(name, 0)) for name, hits in outcome.totals.items()}
        damage.update(outcome.damage)
    best = next((outcome for outcome in outcomes if outcome.winner == attacker.name), outcomes[0])
    return Outcome(best.winner, totals, damage=dict(damage), foiled=best.foiled)


def _roll_out(
    scene: Scene, attacker: Fighter, targets: Sequence[Fighter], weapon: Weapon, table: Table, *, burst: bool
) -> Outcome:
    check = _attack_check(scene, attacker, targets, weapon, burst)
    if scene.options["always_roll_defence"]:
        score, *defences = roll_pools(scene, table, check, *(_defence_check(scene, target) for target in targets))
        hits = second_chance(scene, score, table)
    else:
        hits = second_chance(scene, roll_pools(scene, table, check)[0], table)
        defences = roll_pools(scene, table, *(_defence_check(scene, target) for target in targets if hits))
    totals, damage = {attacker.name: hits}, {}
    for defence in defences:
        target = defence.fighter
        totals[target.name] = second_chance(scene, defence, table) if _lands(hits, defence.hits) else defence.hits
        if _lands(hits, totals[target.name]):
            damage[target.name] = _strike(scene, attacker, target, weapon, hits - totals[target.name], table, burst)
        elif hits and len(targets) > 1:
            table.note("dodges", target.name)
    if not hits:
        table.note("no_hit", attacker.name)
    return Outcome(attacker.name if damage else targets[0].name, totals, damage=damage, foiled=not damage)


def _lands(attack_hits: int, defence_hits: int) -> bool:
    return attack_hits >= max(defence_hits, 1)


def _attack_check(scene: Scene, attacker: Fighter, targets: Sequence[Fighter], weapon: Weapon, burst: bool) -> Check:
    intention, skill = scene.intention(attacker.name), skill_of(weapon)
    band = max((range_to(scene, attacker, target, weapon) for target in targets), key=RANGES.index)
    return pool(
        scene,
        attacker,
        ATTACK_ROLL,
        Term(attacker.skill(skill), skill),
        Term(attacker.attribute(AGILITY), AGILITY),
        Term(attacker.skill(AMPS) + attacker.skill(ATTACK_AMPS), AMPS),
        Term(weapon.number("bonus"), "weapon", weapon.name),
        Term(weapon.number(band), f"range_{band}"),
        Term(-BURST_PENALTY if burst else 0, "burst"),
        Term(intention.number("environment"), "environment"),
        Term(intention.number("distraction"), "distraction"),
    )


def _defence_check(scene: Scene, defender: Fighter) -> Check:
    attributes = (Term(defender.attribute(trait), trait) for trait in (AGILITY, LOGIC))
    amps = Term(defender.skill(AMPS) + defender.skill(DEFENCE_AMPS), AMPS)
    return pool(scene, defender, DEFENCE_ROLL, *attributes, amps)


def _strike(
    scene: Scene, attacker: Fighter, target: Fighter, weapon: Weapon, net_hits: int, table: Table, burst: bool
) -> int:
    """Gives the physical damage, which is all that counts as health."""
    if scene.intention(attacker.name).action == MANOEUVRE:
        return 0
    value = damage_value(attacker, weapon)
    terms = [Term(value.amount, "weapon" if weapon.name else "unarmed", weapon.name)]
    terms += nonzero(Term(net_hits, "net_hit" if net_hits == 1 else "net_hits"))
    if burst:
        whole = total(terms) if scene.options["burst_halves_net_hits"] else value.amount
        terms += nonzero(Term(half(whole) - whole, "burst"))
    absorbed = min(total(terms), target.left(ARMOUR))
    target.adjust(ARMOUR, -absorbed)
    terms += nonzero(Term(-absorbed, GAUGE_TRAITS[ARMOUR]))
    table.note("stun_damage" if value.is_stun else "physical_damage", target.name, terms)
    stun = min(total(terms), target.left(STUN)) if value.is_stun else 0
    physical = total(terms) - stun
    if stun:
        target.adjust(STUN, -stun)
    if stun and physical:
        table.note("overflow", target.name)
    target.adjust(HEALTH, -physical)
    target.out = has_full_monitor(target)
    return physical
