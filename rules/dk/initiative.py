"""The three ways to order a round, and waiting."""

from contextlib import suppress
from itertools import combinations

from rules.dk.sheet import D20, INITIATIVE
from rules.dk.turns import Turn, turn_of
from rules.errors import RuleError
from rules.scene import Fighter, Scene, as_number, as_texts
from rules.system import modifier_terms
from rules.table import Check, Table, Term, nonzero

BY_GROUP, INDIVIDUAL, JOINT = "groups", "individual", "joint"
INITIATIVE_UNIT = "initiative"
MAX_REROLLS = 10

SCORES, AMBUSHERS = "initiative:", "ambushers"  # in the scene's memory

Team = list[Fighter]  # those who share one roll


def roll_missing(scene: Scene, table: Table) -> None:
    if scene.options["initiative"] == BY_GROUP:
        if scene.options["ambush_lasts"] and (sides := _surprising_sides(scene)):
            scene.memory[AMBUSHERS] = sides
        return
    teams: dict[str, Team] = {}
    for fighter in scene.standing():
        if _key(scene, fighter) not in scene.memory:
            teams.setdefault(_key(scene, fighter), []).append(fighter)
    rolling, purpose = list(teams.values()), "initiative"
    for _ in range(1 + MAX_REROLLS):
        for team in rolling:
            key, score = _key(scene, team[0]), table.roll(_check(scene, team, purpose)).total
            scene.memory[key] = (*as_texts(scene.memory.get(key)), str(score))
        tied = [team for pair in combinations(rolling, 2) if _must_reroll(scene, *pair) for team in pair]
        rolling, purpose = [team for team in rolling if team in tied], "initiative_tie"
    for team in teams.values():
        for fighter in team:
            fighter.modifiers = tuple(given for given in fighter.modifiers if given.unit != INITIATIVE_UNIT)


def forget(scene: Scene) -> None:
    scene.memory = {key: value for key, value in scene.memory.items() if not key.startswith(SCORES)}


def turns_in_order(scene: Scene) -> list[tuple[Fighter, Turn]]:
    fighters = (scene.fighters[name] for name in order(scene))
    return [(fighter, turn) for fighter in fighters if (turn := turn_if_clear(scene, fighter))]


def order(scene: Scene) -> list[str]:
    """The whole round, so that a turn keeps its place once the awaited fighter has acted."""
    turns = {name: turn_if_clear(scene, fighter) for name, fighter in scene.fighters.items()}
    queue = sorted(scene.fighters, key=lambda name: _rank(scene, scene.fighters[name]))
    awaited = {name: turn.after for name, turn in turns.items() if turn and turn.after}
    names: list[str] = []
    while queue:
        # If all who are left wait for each other, the quickest has to go.
        name = next((name for name in queue if awaited.get(name) not in queue), queue[0])
        queue.remove(name)
        names.append(name)
    return names


def turn_if_clear(scene: Scene, fighter: Fighter) -> Turn | None:
    # The roster may have changed since the intention was checked; the action then lapses.
    with suppress(RuleError):
        return turn_of(scene, fighter, scene.intention(fighter.name))
    return None


def _rank(scene: Scene, fighter: Fighter) -> tuple[object, ...]:
    goes_last = bool(scene.intention(fighter.name).arguments.get("last"))
    if scene.options["initiative"] == INDIVIDUAL:
        is_first, place = fighter.has_surprise, scene.tie_break(fighter.name)
    else:
        is_first = fighter.side in (_surprising_sides(scene) or as_texts(scene.memory.get(AMBUSHERS)))
        place = min(scene.tie_break(name) for name, ally in scene.fighters.items() if ally.side == fighter.side)
    score, *rerolls = [-int(score) for score in as_texts(scene.memory.get(_key(scene, fighter)))] or [0]
    is_npc, _ = place
    return goes_last, not is_first, score, is_npc, rerolls, place, scene.tie_break(fighter.name)


def _key(scene: Scene, fighter: Fighter) -> str:
    return SCORES + (fighter.name if scene.options["initiative"] == INDIVIDUAL else fighter.side)


def _surprising_sides(scene: Scene) -> tuple[str, ...]:
    return tuple(sorted({fighter.side for fighter in scene.fighters.values() if fighter.has_surprise}))


def _check(scene: Scene, team: Team, purpose: str) -> Check:
    sign = -1 if scene.options["joint_roller"] == "best" else 1
    roller = min(team, key=lambda member: (sign * member.skill(INITIATIVE), scene.tie_break(member.name)))
    help_given = as_number(scene.options["cooperation_bonus"]) * (len(team) - 1)
    terms = nonzero(Term(roller.skill(INITIATIVE), INITIATIVE), Term(help_given, "cooperation"))
    modifiers = (term for member in team for term in modifier_terms(member, INITIATIVE_UNIT))
    return Check(roller.name, purpose, D20, (*terms, *modifiers), automatic=True, decisive=False)


def _must_reroll(scene: Scene, one: Team, other: Team) -> bool:
    """Only player characters who face each other do."""
    if scene.memory[_key(scene, one[0])] != scene.memory[_key(scene, other[0])]:
        return False
    return _player_aims_at_player(scene, one, other) or _player_aims_at_player(scene, other, one)


def _player_aims_at_player(scene: Scene, attackers: Team, targets: Team) -> bool:
    aimed_at = {turn.target for fighter in attackers if fighter.is_player and (turn := turn_if_clear(scene, fighter))}
    return any(target.is_player and target.name in aimed_at for target in targets)
