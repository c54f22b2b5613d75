"""The initiative score, rolled once a scene, and what upsets the order for one round."""

from rules.anarchy.sheet import AGILITY, EDGE, GAUGE_TRAITS, LOGIC, spend_anarchy
from rules.dice import Dice
from rules.scene import Fighter, Intention, Scene, as_number
from rules.table import Check, Table, Term
from rules.text import fold

SHAKE_UP, PARALYSIS = "shake_up", "paralysis"

_SCORE, _FIRST_ROUND = "initiative", "first_round"
_FIRST, _USUAL, _LAST = range(3)

Rank = tuple[int, int, int, tuple[bool, int], bool]


def has_initiative(fighter: Fighter) -> bool:
    return _SCORE in fighter.memory


def roll_initiative(scene: Scene, table: Table) -> None:
    """A group of NPCs has one score, rolled by its best member and inherited by those who join it."""
    for fighter in scene.standing():
        if has_initiative(fighter):
            continue
        group = _group(scene, fighter)
        scores = [member.memory[_SCORE] for member in group if has_initiative(member)]
        if not scores:
            roller = max((member for member in group if not member.out), key=lambda member: _quickness(member).value)
            scores = [_roll(scene, roller, table)]
        fighter.memory |= {_SCORE: scores[0], _FIRST_ROUND: scene.round}


def turn_order(scene: Scene) -> list[Fighter]:
    return sorted(scene.standing(), key=lambda fighter: _rank(scene, fighter))


def shakes_up(intention: Intention) -> bool:
    return SHAKE_UP in intention.arguments or "after" in intention.arguments


def awaited(scene: Scene, intention: Intention) -> Fighter | None:
    """The fighter after whom a Chamboulement asks to act."""
    name = fold(str(intention.arguments.get("after", "")))
    return next((other for other in scene.fighters.values() if fold(other.name) == name), None)


def restore_order(fighter: Fighter) -> None:
    """These last one round, unless the GM gave them a duration."""
    for effect in (SHAKE_UP, PARALYSIS):
        if fighter.effects.get(effect) is None:
            fighter.effects.pop(effect, None)


def _group(scene: Scene, fighter: Fighter) -> list[Fighter]:
    if fighter.is_player or not fighter.group:
        return [fighter]
    return [other for other in scene.fighters.values() if other.group == fighter.group and not other.is_player]


def _quickness(fighter: Fighter) -> Term:
    return max((Term(fighter.attribute(trait), trait) for trait in (AGILITY, LOGIC)), key=lambda term: term.value)


def _roll(scene: Scene, fighter: Fighter, table: Table) -> int:
    points = scene.intention(fighter.name).number("initiative")
    dice = Dice.of(2 + points, 6)
    rolled = table.roll(Check(fighter.name, _SCORE, dice, (_quickness(fighter),), automatic=True, decisive=False))
    if points:
        table.note("initiative_points", fighter.name, points=points)
        spend_anarchy(fighter, points, table)
    return rolled.total


def _rank(scene: Scene, fighter: Fighter) -> Rank:
    other = awaited(scene, scene.intention(fighter.name))
    lead = other or fighter
    score, edge = as_number(lead.memory.get(_SCORE)), lead.skill(GAUGE_TRAITS[EDGE])
    return _tier(scene, lead), -score, -edge, scene.tie_break(lead.name), other is not None


def _tier(scene: Scene, fighter: Fighter) -> int:
    shake_up = scene.intention(fighter.name).arguments.get(SHAKE_UP)
    if shake_up == "first" or SHAKE_UP in fighter.effects:
        return _FIRST
    freezes = fighter.features.get(PARALYSIS) and fighter.memory.get(_FIRST_ROUND, scene.round) == scene.round
    return _LAST if shake_up == "last" or freezes or PARALYSIS in fighter.effects else _USUAL
