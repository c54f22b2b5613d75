"""Step 1: whose intention is missing, and what those do who are not waited for."""

from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.fight import Round
from forumbot.procedure.declaring import holds, intentions, questions, turns
from forumbot.procedure.declaring.intentions import Unclear, complete, is_hostile, usual_target
from forumbot.procedure.duels import refereeing
from forumbot.procedure.update import Update
from rules.errors import RuleError
from rules.scene import DEFEND, PASS, Intention


def is_undeclared(update: Update, name: str) -> bool:
    fight = update.fight
    expected = fight.round.asked_again if fight.round.has_begun and not fight.takes_turns else _declarers(update)
    return name in expected and name not in update.scene.intentions and not update.scene.fighters[name].out


def missing(update: Update) -> tuple[str, ...]:
    """Whose intention the round is waiting for."""
    fight, scene = update.fight, update.scene
    if fight.takes_turns:
        return turns.awaited(update)
    if fight.round.has_begun:
        return tuple(name for name in fight.round.asked_again if not scene.fighters[name].out)
    declarers = _declarers(update)
    # With everyone away, the rounds would follow one another without end.
    present = [name for name in declarers if not fight.is_excused(name, update.now)] or declarers
    return tuple(name for name in present if name not in scene.intentions and not _carried_on(update, name))


def fill_in(update: Update) -> None:
    """Once nobody is missing: the NPCs that the GM left unmentioned keep fighting, and the absent defend."""
    for name in _declarers(update):
        if name in update.scene.intentions:
            continue
        if intention := _carried_on(update, name):
            update.scene.intentions[name] = intention
        else:
            play_for(update, name)


def plays_unasked(update: Update, name: str) -> bool:
    """Turn by turn: takes the turn of a monster, or of someone who is away. With nobody there, it would never end."""
    fight = update.fight
    people = [one for one in _declarers(update) if not refereeing.plays_itself(update, one)]
    if refereeing.plays_itself(update, name):
        intentions.impose(update, name, refereeing.move_of_monster(update, name))
    elif fight.is_excused(name, update.now) and not all(fight.is_excused(one, update.now) for one in people):
        play_for(update, name)
    return name in update.scene.intentions


def play_for(update: Update, name: str) -> None:
    """For someone who is no longer waited for."""
    defends = update.fight.settings.absent_defend
    if not follow_order(update, name):
        intentions.impose(update, name, Intention(update.system.action_for(DEFEND) if defends else PASS))


def follow_order(update: Update, name: str) -> bool:
    """Applies a standing order, against the usual target if its own is out."""
    order = update.fight.seats[name].standing_order
    for attempt in (order, replace(order, targets=())) if order else ():
        try:
            intentions.impose(update, name, refereeing.within_bounds(update, name, complete(update, name, attempt)))
        except (Unclear, Refusal, RuleError):
            continue
        return True
    return False


def drop_stale(update: Update) -> None:
    """Deals with intentions whose target went out before the fighter's first exchange."""
    fight, scene = update.fight, update.scene
    for name in (name for name, fighter in scene.fighters.items() if fighter.out):
        holds.lift(fight.round, name)
    questions.forget(fight, lambda doubt: doubt.fighter is not None and scene.fighters[doubt.fighter].out)
    for name, intention in list(scene.intentions.items()):
        if scene.fighters[name].out or fight.has_played(name) or not _has_lost_target(update, intention):
            continue
        if fight.takes_turns and turns.is_over(update, name):
            continue
        if fight.is_fast and fight.round.has_begun and not fight.takes_turns:
            # The intention stays, in case a correction brings its target back: no plan aims at someone who is out.
            if name not in fight.round.lapsed:
                fight.round.lapsed += (name,)
                update.notice("action_lapses", name, target=intention.targets[0])
        else:
            del scene.intentions[name]
            intentions.forget(fight, fight.round, name)
            fight.round.asked_again += (name,) if fight.round.has_begun else ()
            update.notice("target_is_out", name, target=intention.targets[0])


def open_round(update: Update) -> None:
    fight = update.fight
    fight.round, fight.next_round = fight.next_round, Round()
    for name, intention in fight.round.early.items():
        try:
            update.scene.intentions[name] = complete(update, name, intention)
        except (Unclear, Refusal, RuleError):
            intentions.forget(fight, fight.round, name)
            if not update.scene.fighters[name].out and update.scene.enemies(name):
                update.notice("early_intention_lapses", name)
    questions.forget(fight, lambda doubt: doubt.reason != "read_back" or doubt.fighter not in fight.round.early)
    fight.round.early = {}


def _declarers(update: Update) -> list[str]:
    # A round that awaited nobody would be followed by another, without end.
    return update.system.declarers(update.scene) or [fighter.name for fighter in update.scene.standing()]


def _carried_on(update: Update, name: str) -> Intention | None:
    fighter = update.scene.fighters[name]
    if refereeing.plays_itself(update, name):
        return refereeing.move_of_monster(update, name)
    if fighter.is_player or not update.fight.round.gm_has_declared or fighter.opponent is None:
        return None
    if questions.on_intention(update.fight, name):
        return None
    target = usual_target(update, name)
    last = update.fight.seats[name].last_intention
    return update.system.carry_on(update.scene, fighter, last, target) if target else None


def _has_lost_target(update: Update, intention: Intention) -> bool:
    is_aimed = is_hostile(update, intention) and bool(intention.targets)
    return is_aimed and all(update.scene.fighters[target].out for target in intention.targets)
