"""Pools of d6, and the Chance spent on them."""

from dataclasses import dataclass, replace

from rules.anarchy.sheet import ATTRIBUTES, EDGE, GAUGE_TRAITS, LINKED_ATTRIBUTE, wound_penalty
from rules.dice import MAX_DICE, Dice, Group
from rules.scene import Fighter, Scene
from rules.system import Trial, modifier_terms
from rules.table import Check, Table, Term, nonzero, total

ATTACK_ROLL, DEFENCE_ROLL, CARE_ROLL = "attack", "defence", "care"
BEFORE, AFTER = "before", "after"
KEEP, REROLL = "keep", "reroll"
HIT, LUCKY_HIT = 5, 4


@dataclass(frozen=True, slots=True)
class Score:
    """A pool once rolled."""

    fighter: Fighter
    purpose: str
    hits: int = 0
    rerollable: int = 0  # the misses, unless Chance was already spent on this roll


def pool_dice(size: int, hit_from: int = HIT) -> Dice:
    return Dice((Group(min(max(size, 0), MAX_DICE), 6, hit_from=hit_from),))


def pool(scene: Scene, fighter: Fighter, purpose: str, *terms: Term) -> Check:
    """Adds wounds, the GM's modifiers and any Chance declared for this roll, which it spends."""
    basis = nonzero(*terms, Term(-wound_penalty(scene, fighter), "wounds"), *modifier_terms(fighter))
    if not _wants_edge(scene, fighter, purpose, BEFORE):
        return Check(fighter.name, purpose, pool_dice(total(basis)), basis=basis)
    _spend_edge(scene, fighter, purpose)
    basis += (Term(1, GAUGE_TRAITS[EDGE]),)
    return Check(fighter.name, purpose, pool_dice(total(basis), LUCKY_HIT), basis=basis)


def roll_pools(scene: Scene, table: Table, *checks: Check) -> list[Score]:
    """A pool that penalties have emptied scores no hit, and asks for no die."""
    with_dice = [check for check in checks if check.dice.count]
    results = iter(table.roll_together(*with_dice) if with_dice else ())
    scores = []
    for check in checks:
        fighter = scene.fighters[check.fighter]
        if not check.dice.count:
            table.note("empty_pool", fighter.name)
            scores.append(Score(fighter, check.purpose))
            continue
        rolled = next(results)
        misses = 0 if _hit_from(check) == LUCKY_HIT else max(rolled.check.dice.count - rolled.natural, 0)
        scores.append(Score(fighter, check.purpose, max(rolled.total, 0), misses))
    return scores


def second_chance(scene: Scene, score: Score, table: Table) -> int:
    """The final hits. Only players get the offer: on every roll of every NPC it would drown the post."""
    fighter, purpose = score.fighter, score.purpose
    if not score.rerollable or not fighter.left(EDGE):
        return score.hits
    is_declared = _wants_edge(scene, fighter, purpose, AFTER)
    if not is_declared and (not fighter.is_player or table.choose("edge", fighter.name, (KEEP, REROLL), KEEP) == KEEP):
        return score.hits
    _spend_edge(scene, fighter, purpose)
    again = table.roll(Check(fighter.name, f"{purpose}_reroll", pool_dice(score.rerollable), automatic=True))
    table.note("rerolled", fighter.name, hits=score.hits + again.total)
    return score.hits + again.total


def trial_terms(fighter: Fighter, trial: Trial) -> tuple[Term, ...]:
    """A skill asked for alone brings its attribute."""
    traits = trial.traits
    if len(traits) == 1 and traits[0] in LINKED_ATTRIBUTE:
        traits += (LINKED_ATTRIBUTE[traits[0]],)
    scores = (
        Term(fighter.attribute(trait) if trait in ATTRIBUTES else fighter.skill(trait), trait) for trait in traits
    )
    return nonzero(*scores, Term(trial.bonus, "gm"))


def replace_pool(fighter: Fighter, due: Check, trial: Trial) -> Check:
    """Plain d6 from the GM still count hits; other traits take the place of the skill and the attributes."""
    if trial.dice:
        groups = (
            replace(group, hit_from=_hit_from(due)) if group == Group(group.count, 6) else group
            for group in trial.dice.groups
        )
        dice = replace(trial.dice.bare, groups=tuple(groups))
        return replace(due, dice=dice, terms=nonzero(Term(trial.dice.modifier, "gm")), basis=())
    if not trial.traits:
        return due
    kept = (term for term in due.basis if term.key not in (*ATTRIBUTES, *LINKED_ATTRIBUTE))
    basis = (*trial_terms(fighter, trial), *kept)
    return replace(due, dice=pool_dice(max(total(basis), 1), _hit_from(due)), basis=basis)


def _hit_from(check: Check) -> int:
    return check.dice.groups[0].hit_from or HIT


def _wants_edge(scene: Scene, fighter: Fighter, purpose: str, timing: str) -> bool:
    """A declaration spends one point in the round, on the first roll that it fits."""
    key = _edge_argument(purpose)
    is_declared = scene.intention(fighter.name).arguments.get(key) == timing
    return is_declared and fighter.left(EDGE) > 0 and fighter.memory.get(f"{key}_round") != scene.round


def _spend_edge(scene: Scene, fighter: Fighter, purpose: str) -> None:
    fighter.adjust(EDGE, -1)
    fighter.memory[f"{_edge_argument(purpose)}_round"] = scene.round


def _edge_argument(purpose: str) -> str:
    return "defence_edge" if purpose == DEFENCE_ROLL else "edge"
