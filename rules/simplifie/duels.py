"""Who faces whom, and which of the two holds the initiative."""

from rules.scene import ATTACK, MANOEUVRE, SHOOT, Fighter, Intention, Pairing, Scene, as_number, as_texts
from rules.simplifie.sheet import HELD, aptitude, constitution_lost, is_firearm, is_weaponless
from rules.table import total

BREAK_FREE, RECOVER = "break_free", "recover"

# In a fighter's memory.
LEADS = "leads"  # the opponents against whom they hold the initiative
HELD_BY = "held_by"
LOST_AT_START = "lost_at_start"  # a round keeps the order that it was announced in, whatever the wounds


def plan(scene: Scene) -> list[Pairing]:
    acted = {pairing.fighters[0] for pairing in scene.played if not pairing.repeat}
    met = {frozenset(pairing.fighters) for pairing in scene.played}
    wishes = {fighter.name: wish for fighter in scene.standing() if (wish := _wish(scene, fighter))}
    pairings, counters = [], []
    for name, wish in wishes.items():
        if name in acted:
            continue
        if wish.kind == RECOVER:
            pairings.append(wish)
            continue
        fighter, target = (scene.fighters[name] for name in wish.fighters)
        if frozenset(wish.fighters) in met:
            may_act = bool(scene.options["immediate_riposte"]) and _leads(fighter, target)
        else:
            # One action each: an opponent who spends theirs elsewhere does not hold anyone back.
            is_mutual = target.name in wishes and wishes[target.name].fighters == (target.name, name)
            may_act = not is_mutual or target.name in acted or _goes_first(scene, fighter, target)
            if not is_mutual and (counter := _counter(scene, target, fighter)):
                counters.append(counter)
                continue
        if may_act:
            pairings.append(wish)
    return sorted(pairings + counters, key=lambda pairing: rank(scene, scene.fighters[pairing.fighters[0]]))


def give_initiative(holder: Fighter, other: Fighter) -> None:
    if not _leads(holder, other):
        holder.memory[LEADS] = (*as_texts(holder.memory.get(LEADS)), other.name)
    other.memory[LEADS] = tuple(name for name in as_texts(other.memory.get(LEADS)) if name != holder.name)


def is_held(scene: Scene, fighter: Fighter) -> bool:
    """A hold ends when whoever applies it is out. One that the GM sets has no known holder."""
    holder = scene.fighters.get(str(fighter.memory.get(HELD_BY, "")))
    return HELD in fighter.effects and not (holder and holder.out)


def _wish(scene: Scene, fighter: Fighter) -> Pairing | None:
    """What the fighter would do with the initiative."""
    intention = scene.intention(fighter.name)
    action, target = way_of(fighter, intention), intention.target
    if action not in (ATTACK, MANOEUVRE, SHOOT, BREAK_FREE, RECOVER):
        return None
    if is_held(scene, fighter):
        action, target = BREAK_FREE, str(fighter.memory.get(HELD_BY, "")) or target
    elif action == RECOVER:
        return Pairing((fighter.name,), RECOVER)
    if target is None or scene.fighters[target].out:
        return None
    return Pairing((fighter.name, target), action)


def _counter(scene: Scene, fighter: Fighter, assailant: Fighter) -> Pairing | None:
    """By house rule, whoever means to wound attacks in every duel where they hold the initiative."""
    intention = scene.intention(fighter.name)
    if not scene.options["attacks_in_every_duel"] or intention.action not in (ATTACK, SHOOT):
        return None
    if is_held(scene, fighter) or not _goes_first(scene, fighter, assailant):
        return None
    return Pairing((fighter.name, assailant.name), way_of(fighter, intention), repeat=1)


def way_of(fighter: Fighter, intention: Intention) -> str:
    """An attack that names a firearm is a shot."""
    names_firearm = any(is_firearm(one) and one.name == intention.weapon for one in fighter.weapons)
    return SHOOT if intention.action == ATTACK and names_firearm and not is_weaponless(intention) else intention.action


def _leads(fighter: Fighter, other: Fighter) -> bool:
    return other.name in as_texts(fighter.memory.get(LEADS))


def _goes_first(scene: Scene, fighter: Fighter, other: Fighter) -> bool:
    if fighter.has_surprise == other.has_surprise and (_leads(fighter, other) or _leads(other, fighter)):
        return _leads(fighter, other)
    return rank(scene, fighter) < rank(scene, other)


def rank(scene: Scene, fighter: Fighter) -> tuple[bool, int, tuple[bool, int]]:
    speed = 0
    if scene.options["first_initiative"] == "aptitude":
        lost = as_number(fighter.memory.get(LOST_AT_START, constitution_lost(fighter)))
        speed = total(aptitude(scene, fighter, lost))
    return not fighter.has_surprise, -speed, scene.tie_break(fighter.name)
