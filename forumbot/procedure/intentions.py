"""Step 1: taking intentions, and knowing whose are missing."""

from contextlib import suppress
from dataclasses import replace

from forumbot.procedure.events import Noted
from forumbot.procedure.state import Round
from forumbot.procedure.turn import Turn, missing_trait_refused
from forumbot.reading.moves import Doubt
from forumbot.reading.orders import Refusal
from rules.errors import MissingTrait, RuleError
from rules.scene import PASS, Intention

MAX_CANDIDATES = 12


class Unclear(Exception):
    """The intention needs a target that only its author can name."""

    def __init__(self, doubt: Doubt) -> None:
        super().__init__(doubt)
        self.doubt = doubt


def complete(turn: Turn, name: str, intention: Intention) -> Intention:
    """Fills in the target and checks the rules. Raises `Unclear`, `Refusal` or `RuleError`."""
    scene = turn.scene
    needs = turn.system.action(intention.action).target
    if scene.fighters[name].out:
        raise Refusal("fighter_is_out", name=name)
    if needs == "opponent":
        if name in intention.targets:
            raise Refusal("own_target", name=name)
        standing = tuple(target for target in intention.targets if not scene.fighters[target].out)
        if not standing and not intention.targets and (usual := usual_target(turn, name)):
            standing = (usual,)
        if not standing:
            raise _unclear(name, intention, [enemy.name for enemy in scene.enemies(name)])
        intention = replace(intention, targets=standing)
    elif needs == "named" and not intention.targets:
        raise _unclear(name, intention, list(scene.fighters))
    with missing_trait_refused():
        turn.system.check_intention(scene, scene.fighters[name], intention)
    return intention


def complete_or_refuse(turn: Turn, name: str, intention: Intention) -> Intention:
    """For commands whose target cannot be asked for afterwards."""
    try:
        return complete(turn, name, intention)
    except Unclear as unclear:
        raise Refusal("target_needed") from unclear


def usual_target(turn: Turn, name: str) -> str | None:
    """The current opponent, or the only possible one."""
    enemies = [enemy.name for enemy in turn.scene.enemies(name)]
    opponent = turn.scene.fighters[name].opponent
    return opponent if opponent in enemies else enemies[0] if len(enemies) == 1 else None


def is_done(turn: Turn, name: str) -> bool:
    """Whether a new intention from this fighter can only be for the next round."""
    fight = turn.fight
    if not fight.round.has_begun or name in fight.round.asked_again:
        return False
    if not fight.is_fast and name in (*turn.memo.narrated, *(owed.fighter for owed in fight.narrations)):
        return True
    # No plan can be made while a newcomer's sheet lacks what decides the order.
    with suppress(MissingTrait):
        return fight.has_played(name) and not any(name in one.fighters for one in turn.system.plan(turn.scene))
    return False


def is_frozen(turn: Turn, name: str) -> bool:
    return turn.fight.has_early_die(name) if is_done(turn, name) else turn.fight.is_locked(name)


def accept(turn: Turn, name: str, intention: Intention, *, reads_back: bool) -> None:
    fight = turn.fight
    is_early = is_done(turn, name)
    round_ = fight.next_round if is_early else fight.round
    if is_early:
        round_.early[name] = intention
        if reads_back:
            turn.emit(Noted(name, intention, "next_round", fight.seats[name].is_secret))
    else:
        earlier = turn.scene.intentions.get(name)
        if fight.step and not turn.by_gm and earlier != replace(intention, goal=earlier.goal if earlier else ""):
            fight.step.is_validated = round_.is_validated = False
        turn.scene.intentions[name] = intention
        round_.asked_again = tuple(other for other in round_.asked_again if other != name)
        round_.gm_has_declared |= turn.by_gm and not turn.scene.fighters[name].is_player
        fight.is_undone = False
    if turn.post is not None:
        round_.sources[name] = turn.post
    fight.questions = {who: doubt for who, doubt in fight.questions.items() if doubt.fighter != name}
    turn.declared.add(name)
    turn.memo.declared.append(name)
    turn.note_read("intention", fighter=name, target=intention.target, action=intention.action, goal=intention.goal)


def sourced_from(turn: Turn) -> list[str]:
    """The fighters whose intention stands in the post in hand, and can still change."""
    fight, post = turn.fight, turn.post
    now = [name for name, source in fight.round.sources.items() if source == post and not fight.is_locked(name)]
    early = [
        name for name, source in fight.next_round.sources.items() if source == post and not fight.has_early_die(name)
    ]
    return list(dict.fromkeys(now + early)) if fight.is_running else []


def withdraw(turn: Turn, name: str) -> None:
    fight = turn.fight
    if fight.next_round.early.pop(name, None):
        fight.next_round.sources.pop(name, None)
        fight.next_round.requests.pop(name, None)
        return
    turn.scene.intentions.pop(name, None)
    fight.round.sources.pop(name, None)
    fight.round.requests.pop(name, None)
    if fight.round.has_begun:
        fight.round.asked_again += (name,)


def missing(turn: Turn) -> tuple[str, ...]:
    """Whose intention the round is waiting for."""
    fight, scene = turn.fight, turn.scene
    if fight.round.has_begun:
        return tuple(name for name in fight.round.asked_again if not scene.fighters[name].out)
    return tuple(name for name in _declarers(turn) if name not in scene.intentions and not _carried_on(turn, name))


def nudge_gm(turn: Turn) -> None:
    """A GM who has posted thinks that he is done. If the round waits for him alone, he is told so, once."""
    round_, awaited = turn.fight.round, missing(turn)
    if awaited and not round_.gm_was_nudged and not any(turn.scene.fighters[name].is_player for name in awaited):
        round_.gm_was_nudged = True
        turn.notice("npcs_awaited", *awaited)


def fill_in(turn: Turn) -> None:
    """Once nobody is missing: the NPCs that the GM left unmentioned keep fighting."""
    for name in _declarers(turn):
        if name not in turn.scene.intentions and (intention := _carried_on(turn, name)):
            turn.scene.intentions[name] = intention


def follow_order(turn: Turn, name: str) -> bool:
    """Applies a standing order, against the usual target if its own is out."""
    order = turn.fight.seats[name].standing_order
    for attempt in (order, replace(order, targets=())) if order else ():
        try:
            _impose(turn, name, complete(turn, name, attempt))
        except (Unclear, Refusal, RuleError):
            continue
        return True
    return False


def pass_turn(turn: Turn, name: str) -> None:
    _impose(turn, name, Intention(PASS))


def drop_stale(turn: Turn) -> None:
    """Deals with intentions whose target went out before the fighter's first exchange."""
    fight, scene = turn.fight, turn.scene
    for name, intention in list(scene.intentions.items()):
        if scene.fighters[name].out or fight.has_played(name) or not _has_lost_target(turn, intention):
            continue
        if fight.is_fast and fight.round.has_begun:
            # The intention stays, in case a correction brings its target back: no plan aims at someone who is out.
            if name not in fight.round.lapsed:
                fight.round.lapsed += (name,)
                turn.notice("action_lapses", name, target=intention.targets[0])
        else:
            del scene.intentions[name]
            fight.round.sources.pop(name, None)
            fight.round.asked_again += (name,) if fight.round.has_begun else ()
            turn.notice("target_is_out", name, target=intention.targets[0])


def open_round(turn: Turn) -> None:
    fight = turn.fight
    fight.round, fight.next_round = fight.next_round, Round()
    for name, intention in fight.round.early.items():
        try:
            turn.scene.intentions[name] = complete(turn, name, intention)
        except (Unclear, Refusal, RuleError):
            fight.round.sources.pop(name, None)
            if not turn.scene.fighters[name].out and turn.scene.enemies(name):
                turn.notice("early_intention_lapses", name)
    fight.round.early = {}
    fight.questions = {}


def _declarers(turn: Turn) -> list[str]:
    # A round that awaited nobody would be followed by another, without end.
    return turn.system.declarers(turn.scene) or [fighter.name for fighter in turn.scene.standing()]


def _carried_on(turn: Turn, name: str) -> Intention | None:
    fighter = turn.scene.fighters[name]
    if fighter.is_player or not turn.fight.round.gm_has_declared or fighter.opponent is None:
        return None
    target = usual_target(turn, name)
    last = turn.fight.seats[name].last_intention
    return turn.system.carry_on(turn.scene, fighter, last, target) if target else None


def _impose(turn: Turn, name: str, intention: Intention) -> None:
    turn.scene.intentions[name] = intention
    turn.fight.round.asked_again = tuple(other for other in turn.fight.round.asked_again if other != name)


def _has_lost_target(turn: Turn, intention: Intention) -> bool:
    is_aimed = turn.system.action(intention.action).target == "opponent" and bool(intention.targets)
    return is_aimed and all(turn.scene.fighters[target].out for target in intention.targets)


def _unclear(name: str, intention: Intention, candidates: list[str]) -> Unclear:
    draft = replace(intention, targets=())
    return Unclear(Doubt("which_target", name, tuple(candidates[:MAX_CANDIDATES]), draft=draft))
