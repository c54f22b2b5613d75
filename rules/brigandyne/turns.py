"""The order of a round, and what becomes of each intention once contact is made."""

from collections.abc import Iterator
from dataclasses import replace

from rules.brigandyne.actions import ASSAULTS, DISENGAGE, FINISH, NEED_FREE_HANDS, RECOVERIES, SHOTS
from rules.brigandyne.engagement import engage, engaged_with, release, release_all
from rules.brigandyne.sheet import STUNNED, initiative
from rules.common import DIVERTED_FROM
from rules.scene import ATTACK, DEFEND, FLEE, HEAL, OTHER, PASS, Fighter, Intention, Pairing, Scene

# The kinds of pairing that bring two fighters into contact. Any other is named after its action.
MELEE, BREAK_OFF, INTERCEPT = CONTACTS = ("melee", "break_off", "intercept")

# In a fighter's memory, until the round ends.
SPENT_ON = "spent_on"  # the opponent who took up their one action; empty if it went on something else
HAS_STRUCK = "has_struck"


def is_surprised(scene: Scene, fighter: Fighter) -> bool:
    return not fighter.has_surprise and any(other.has_surprise and not other.out for other in scene.fighters.values())


def can_act(scene: Scene, fighter: Fighter) -> bool:
    if STUNNED in fighter.effects:
        return False
    return bool(scene.options["surprised_act"]) or not is_surprised(scene, fighter)


def intention_of(scene: Scene, fighter: Fighter) -> Intention:
    if not can_act(scene, fighter):
        return Intention(PASS)
    # With no intention, or one that lapsed, a fighter seeks nobody out but still answers an attack.
    intention = scene.intentions.get(fighter.name, Intention(ATTACK))
    if intention.action == PASS and scene.options["passing_fights_back"]:
        return replace(intention, action=ATTACK)
    if intention.action == FINISH and _stands(scene, intention.target):
        return replace(intention, action=ATTACK)
    return intention


def is_leaving(scene: Scene, fighter: Fighter) -> bool:
    intention = intention_of(scene, fighter)
    if intention.action == DISENGAGE:
        return True
    is_hindered = intention.action in NEED_FREE_HANDS or bool(_in_the_way(scene, fighter))
    breaks_off = is_hindered and bool(intention.arguments.get("break_off"))
    return (intention.action == FLEE or breaks_off) and SPENT_ON not in fighter.memory


def foe_of(scene: Scene, fighter: Fighter) -> str | None:
    """The one opponent whom this fighter is fighting this round, by choice or because they were engaged."""
    if SPENT_ON in fighter.memory:
        return str(fighter.memory[SPENT_ON]) or None
    if declared := _declared_foe(scene, fighter):
        return _held_by(scene, fighter) or declared
    intention = intention_of(scene, fighter)
    shoots_anyway = intention.action in SHOTS and not scene.options["engaged_loses_shot"]
    if intention.action in (PASS, DEFEND) or shoots_anyway or is_leaving(scene, fighter):
        return None
    engaged = engaged_with(scene, fighter)
    foes = [other.name for other in engaged if _declared_foe(scene, other) == fighter.name]
    if intention.action in NEED_FREE_HANDS:
        foes = sorted([*foes, *(other.name for other in engaged)], key=lambda name: name != intention.target)
    return next(iter(foes), None)


def holders(scene: Scene, fighter: Fighter) -> list[Fighter]:
    """Those who get an opportunity attack if this fighter disengages."""
    return [other for other in engaged_with(scene, fighter) if can_act(scene, other) and not is_leaving(scene, other)]


def order(scene: Scene) -> list[Fighter]:
    return sorted(scene.standing(), key=lambda fighter: _rank(scene, fighter))


def plan(scene: Scene) -> list[Pairing]:
    """Walks through the turns on a copy, since each contact changes what slower fighters can still do."""
    scene = scene.copy()
    done = len(scene.played)
    for fighter in order(scene):
        for pairing in _turn(scene, fighter):
            begin(scene, pairing)
            scene.played += (pairing,)
            if pairing.kind in (BREAK_OFF, INTERCEPT):
                release(*(scene.fighters[name] for name in pairing.fighters))
            elif pairing.kind == FLEE:
                fighter.out = True
    return list(scene.played[done:])


def begin(scene: Scene, pairing: Pairing) -> None:
    """Makes contact, and uses up the action of whoever spends it on this pairing."""
    actor = scene.fighters[pairing.fighters[0]]
    if pairing.kind not in CONTACTS:
        if is_leaving(scene, actor):
            release_all(scene, actor)
        actor.memory[SPENT_ON] = ""
        return
    other = scene.fighters[pairing.fighters[1]]
    engage(actor, other)
    for fighter, opponent in ((actor, other), (other, actor)):
        foe = foe_of(scene, fighter)
        if foe == opponent.name or (foe is None and is_leaving(scene, opponent)):
            fighter.memory.setdefault(SPENT_ON, opponent.name)


def close_round(scene: Scene) -> None:
    """Two fighters who traded no blow stay in contact only if neither turned to something else."""
    met = {frozenset(pairing.fighters) for pairing in scene.played if pairing.kind in CONTACTS}
    for fighter in scene.fighters.values():
        for other in engaged_with(scene, fighter):
            turned_away = fighter.memory.get(SPENT_ON) and frozenset((fighter.name, other.name)) not in met
            if fighter.out or turned_away:
                release(fighter, other)
        fighter.memory.pop(SPENT_ON, None)
        fighter.memory.pop(HAS_STRUCK, None)


def _turn(scene: Scene, fighter: Fighter) -> Iterator[Pairing]:
    intention = intention_of(scene, fighter)
    if is_leaving(scene, fighter):
        for other in holders(scene, fighter):
            if not _have_met(scene, fighter.name, other.name):
                yield Pairing((fighter.name, other.name), BREAK_OFF)
        if holders(scene, fighter):
            return
    if SPENT_ON in fighter.memory:
        return
    foe = foe_of(scene, fighter)
    seeks_contact = _declared_foe(scene, fighter) or intention.action in NEED_FREE_HANDS
    if foe is None:
        yield from (deed for deed in _deed(scene, fighter, intention) if deed not in scene.played)
    elif seeks_contact and not _have_met(scene, fighter.name, foe):
        yield Pairing((fighter.name, foe), INTERCEPT if _slips_from(scene, scene.fighters[foe], fighter) else MELEE)


def _deed(scene: Scene, fighter: Fighter, intention: Intention) -> Iterator[Pairing]:
    """What a fighter does when nobody is in the way."""
    action, target = intention.action, intention.target
    if target and (action in (HEAL, FINISH) or (action in SHOTS and _stands(scene, target))):
        yield Pairing((fighter.name, target), action)
    elif action in (FLEE, OTHER, *RECOVERIES) or (action == DISENGAGE and engaged_with(scene, fighter)):
        yield Pairing((fighter.name,), action)


def _rank(scene: Scene, fighter: Fighter) -> tuple[bool, int, bool, bool, tuple[bool, int]]:
    goes_first = bool(scene.intention(fighter.name).arguments.get("first"))
    speed = initiative(fighter)
    return not fighter.has_surprise, -speed, not fighter.is_player, not goes_first, scene.tie_break(fighter.name)


def _declared_foe(scene: Scene, fighter: Fighter) -> str | None:
    intention = intention_of(scene, fighter)
    is_assault = intention.action in ASSAULTS and intention.target != fighter.name
    return intention.target if is_assault and _stands(scene, intention.target) else None


def _in_the_way(scene: Scene, fighter: Fighter) -> list[Fighter]:
    """Those in contact with a fighter who means to attack somebody else. A protector comes to the attacker."""
    declared, engaged = _declared_foe(scene, fighter), engaged_with(scene, fighter)
    aimed_at = {declared, scene.intention(fighter.name).arguments.get(DIVERTED_FROM)}
    return engaged if declared and not any(other.name in aimed_at for other in engaged) else []


def _held_by(scene: Scene, fighter: Fighter) -> str | None:
    """An engaged fighter can only fight or disengage: first against whoever is attacking him."""
    if is_leaving(scene, fighter) or not _in_the_way(scene, fighter):
        return None
    held = sorted(holders(scene, fighter), key=lambda other: _declared_foe(scene, other) != fighter.name)
    return held[0].name if held else None


def _slips_from(scene: Scene, fighter: Fighter, other: Fighter) -> bool:
    return is_leaving(scene, fighter) and _declared_foe(scene, fighter) != other.name


def _stands(scene: Scene, name: str | None) -> bool:
    return name in scene.fighters and not scene.fighters[name].out


def _have_met(scene: Scene, one: str, other: str) -> bool:
    return any(pairing.kind in CONTACTS and {*pairing.fighters} == {one, other} for pairing in scene.played)
