"""The figure to roll under: scores, Avantages and their cap, reach and specialities."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rules.brigandyne import turns, weapons
from rules.brigandyne.actions import DEFENSIVE, FINESSE, FORCEFUL
from rules.brigandyne.engagement import is_inside_guard
from rules.brigandyne.percentile import SPECIALITY_BONUS
from rules.brigandyne.sheet import COM, HIGH_GROUND, MOU, PRONE, has, is_mounted, size
from rules.brigandyne.stance import Stance
from rules.scene import Fighter, Scene, Weapon
from rules.system import modifier_terms
from rules.table import Term, nonzero, total

ADVANTAGE, DISADVANTAGE = "advantage", "disadvantage"
ADVANTAGE_WORTH = 10
ADVANTAGE_CAP = 3
EVEN_ODDS = 50
REACH_BONUS = 5
THEIR_SCORES = {COM: "their_com", MOU: "their_mou"}
TACTIC_ADVANTAGES = {FORCEFUL: -1, FINESSE: 1, DEFENSIVE: 2}


def opposed(scene: Scene, roller: Stance, other: Stance) -> tuple[Term, ...]:
    advantages = (*_advantages(scene, roller, other), *_against(_advantages(scene, other, roller)))
    granted = (*_granted(roller.fighter), *_against(_granted(other.fighter)))
    return (
        Term(roller.fighter.attribute(roller.score), roller.score),
        Term(EVEN_ODDS, "even_odds"),
        Term(-other.fighter.attribute(other.score), THEIR_SCORES[other.score]),
        *_capped(scene, advantages, granted),
        *_bonuses(scene, roller, other),
        *_against(_bonuses(scene, other, roller)),
    )


def simple(scene: Scene, fighter: Fighter, trait: str, advantages: Sequence[Term] = ()) -> tuple[Term, ...]:
    """The target of the test that a fighter's action comes down to. `advantages` are counts, not points."""
    return (
        Term(fighter.attribute(trait), trait),
        *nonzero(Term(scene.intention(fighter.name).number("difficulty"), "difficulty")),
        *_capped(scene, advantages, _granted(fighter)),
        *modifier_terms(fighter),
    )


def weapon_bonuses(fighter: Fighter, weapon: Weapon) -> tuple[Term, ...]:
    return nonzero(
        Term(SPECIALITY_BONUS * weapons.is_specialist(fighter, weapon), "speciality"),
        Term(weapon.number("bonus"), "weapon", weapon.name),
    )


def has_shorter_weapon(stance: Stance, other: Stance) -> bool:
    mine, theirs = (side.weapon.properties.get("reach") if side.weapon else None for side in (stance, other))
    return bool(mine and theirs) and weapons.REACHES.index(str(mine)) > weapons.REACHES.index(str(theirs))


def _capped(scene: Scene, advantages: Sequence[Term], granted: Sequence[Term]) -> tuple[Term, ...]:
    """Turns counts of Avantages into points. Both sides' cancel out before the cap applies."""
    inside, outside = ((*advantages, *granted), ()) if scene.options["granted_capped"] else (advantages, granted)
    net = total(inside)
    excess = Term(min(max(net, -ADVANTAGE_CAP), ADVANTAGE_CAP) - net, "cap")
    return tuple(replace(term, value=term.value * ADVANTAGE_WORTH) for term in nonzero(*inside, excess, *outside))


def _advantages(scene: Scene, stance: Stance, other: Stance) -> Iterator[Term]:
    fighter, opponent = stance.fighter, other.fighter
    looks_down = HIGH_GROUND in fighter.effects or (is_mounted(fighter) and not is_mounted(opponent))
    yield Term(int(looks_down or PRONE in opponent.effects), "position")
    yield Term(int(other.weapon is None and not has(opponent, "swarm")), "unarmed_foe")
    yield Term(int(_outnumbers(scene, fighter, opponent)), "outnumbering")
    yield Term(int(stance.ambushes), "surprise")
    if stance.tactic:
        behind_shield = stance.tactic == DEFENSIVE and has(fighter, "shield")
        yield Term(TACTIC_ADVANTAGES[stance.tactic] + behind_shield, stance.tactic)


def _granted(fighter: Fighter) -> tuple[Term, ...]:
    """The Avantages that the GM gave with `!modif`."""
    lost = (replace(term, value=-abs(term.value)) for term in modifier_terms(fighter, DISADVANTAGE))
    return (*modifier_terms(fighter, ADVANTAGE), *lost)


def _outnumbers(scene: Scene, fighter: Fighter, opponent: Fighter) -> bool:
    if has(opponent, "swarm") or size(opponent) > size(fighter):
        return False
    holders = turns.holders(scene, opponent) if turns.is_leaving(scene, opponent) else []
    assailants = [
        other.name
        for other in scene.standing()
        if not has(other, "swarm")
        and ((foe := turns.foe_of(scene, other)) == opponent.name or (foe is None and other in holders))
    ]
    return fighter.name in assailants and len(assailants) > 1


def _bonuses(scene: Scene, stance: Stance, other: Stance) -> Iterator[Term]:
    """The points that the cap leaves alone."""
    if stance.weapon and stance.score == COM:
        if has_reach(scene, stance, other):
            yield Term(REACH_BONUS, "reach")
        yield from weapon_bonuses(stance.fighter, stance.weapon)
        if stance.two_weapons and weapons.is_two_weapon_specialist(stance.fighter):
            yield Term(SPECIALITY_BONUS, "two_weapons")
    yield from modifier_terms(stance.fighter)


def has_reach(scene: Scene, stance: Stance, other: Stance) -> bool:
    rule = scene.options["reach"]
    if rule == "never" or (rule == "first_round" and scene.round > 1):
        return False
    if stance.is_clinched or has(other.fighter, "shield"):
        return False
    if has_shorter_weapon(stance, other):
        return is_inside_guard(stance.fighter, other.fighter)
    return has_shorter_weapon(other, stance) and not is_inside_guard(other.fighter, stance.fighter)


def _against(terms: Iterable[Term]) -> tuple[Term, ...]:
    """The opponent's terms, as the roller sees them."""
    return tuple(
        Term(-term.value, term.key if term.key in ("gm", "weapon") else f"their_{term.key}", term.text)
        for term in terms
    )
