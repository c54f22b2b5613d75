"""Step 1: taking intentions, and knowing whose are missing."""

from contextlib import suppress
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.events import Noted
from forumbot.model.fight import Round
from forumbot.model.heard import HeardIntention
from forumbot.model.question import Doubt
from forumbot.procedure.update import Update, missing_trait_refused
from rules.errors import MissingTrait, RuleError
from rules.scene import PASS, Intention

MAX_CANDIDATES = 12


class Unclear(Exception):
    """The intention needs a target that only its author can name."""

    def __init__(self, doubt: Doubt) -> None:
        super().__init__(doubt)
        self.doubt = doubt


def complete(update: Update, name: str, intention: Intention) -> Intention:
    """Fills in the target and checks the rules. Raises `Unclear`, `Refusal` or `RuleError`."""
    scene = update.scene
    needs = update.system.action(intention.action).target
    if scene.fighters[name].out:
        raise Refusal("fighter_is_out", name=name)
    if needs == "opponent":
        if name in intention.targets:
            raise Refusal("own_target", name=name)
        standing = tuple(target for target in intention.targets if not scene.fighters[target].out)
        if not standing and not intention.targets and (usual := usual_target(update, name)):
            standing = (usual,)
        if not standing:
            raise _unclear(name, intention, [enemy.name for enemy in scene.enemies(name)])
        intention = replace(intention, targets=standing)
    elif needs == "named" and not intention.targets:
        raise _unclear(name, intention, list(scene.fighters))
    with missing_trait_refused():
        update.system.check_intention(scene, scene.fighters[name], intention)
    return intention


def complete_or_refuse(update: Update, name: str, intention: Intention) -> Intention:
    """For commands whose target cannot be asked for afterwards."""
    try:
        return complete(update, name, intention)
    except Unclear as unclear:
        raise Refusal("target_needed") from unclear


def usual_target(update: Update, name: str) -> str | None:
    """The current opponent, or the only possible one."""
    enemies = [enemy.name for enemy in update.scene.enemies(name)]
    opponent = update.scene.fighters[name].opponent
    return opponent if opponent in enemies else enemies[0] if len(enemies) == 1 else None


def is_done(update: Update, name: str) -> bool:
    """Whether a new intention from this fighter can only be for the next round."""
    fight = update.fight
    if not fight.round.has_begun or name in fight.round.asked_again:
        return False
    if not fight.is_fast and name in (*update.memo.narrated, *(owed.fighter for owed in fight.narrations)):
        return True
    # No plan can be made while a newcomer's sheet lacks what decides the order.
    with suppress(MissingTrait):
        return fight.has_played(name) and not any(name in one.fighters for one in update.system.plan(update.scene))
    return False


def is_frozen(update: Update, name: str) -> bool:
    return update.fight.has_early_die(name) if is_done(update, name) else update.fight.is_locked(name)


def accept(update: Update, name: str, intention: Intention, *, reads_back: bool) -> None:
    fight = update.fight
    is_early = is_done(update, name)
    round_ = fight.next_round if is_early else fight.round
    if is_early:
        round_.early[name] = intention
        if reads_back:
            update.emit(Noted(name, intention, "next_round", fight.seats[name].is_secret))
    else:
        earlier = update.scene.intentions.get(name)
        if fight.step and not update.by_gm and earlier != replace(intention, goal=earlier.goal if earlier else ""):
            fight.step.is_validated = round_.is_validated = False
        update.scene.intentions[name] = intention
        round_.asked_again = tuple(other for other in round_.asked_again if other != name)
        round_.gm_has_declared |= update.by_gm and not update.scene.fighters[name].is_player
        fight.is_undone = False
    if update.post is not None:
        round_.sources[name] = update.post
    fight.questions = {who: doubt for who, doubt in fight.questions.items() if doubt.fighter != name}
    update.declared.add(name)
    update.memo.declared.append(name)
    update.heard.append(HeardIntention(name, intention.target, intention.action, intention.goal))


def sourced_from(update: Update) -> list[str]:
    """The fighters whose intention stands in the post in hand, and can still change."""
    fight, post = update.fight, update.post
    now = [name for name, source in fight.round.sources.items() if source == post and not fight.is_locked(name)]
    early = [
        name for name, source in fight.next_round.sources.items() if source == post and not fight.has_early_die(name)
    ]
    return list(dict.fromkeys(now + early)) if fight.is_running else []


def withdraw(update: Update, name: str) -> None:
    fight = update.fight
    if fight.next_round.early.pop(name, None):
        fight.next_round.sources.pop(name, None)
        fight.next_round.requests.pop(name, None)
        return
    update.scene.intentions.pop(name, None)
    fight.round.sources.pop(name, None)
    fight.round.requests.pop(name, None)
    if fight.round.has_begun:
        fight.round.asked_again += (name,)


def missing(update: Update) -> tuple[str, ...]:
    """Whose intention the round is waiting for."""
    fight, scene = update.fight, update.scene
    if fight.round.has_begun:
        return tuple(name for name in fight.round.asked_again if not scene.fighters[name].out)
    return tuple(name for name in _declarers(update) if name not in scene.intentions and not _carried_on(update, name))


def nudge_gm(update: Update) -> None:
    """A GM who has posted thinks that he is done. If the round waits for him alone, he is told so, once."""
    round_, awaited = update.fight.round, missing(update)
    if awaited and not round_.gm_was_nudged and not any(update.scene.fighters[name].is_player for name in awaited):
        round_.gm_was_nudged = True
        update.notice("npcs_awaited", *awaited)


def fill_in(update: Update) -> None:
    """Once nobody is missing: the NPCs that the GM left unmentioned keep fighting."""
    for name in _declarers(update):
        if name not in update.scene.intentions and (intention := _carried_on(update, name)):
            update.scene.intentions[name] = intention


def follow_order(update: Update, name: str) -> bool:
    """Applies a standing order, against the usual target if its own is out."""
    order = update.fight.seats[name].standing_order
    for attempt in (order, replace(order, targets=())) if order else ():
        try:
            _impose(update, name, complete(update, name, attempt))
        except (Unclear, Refusal, RuleError):
            continue
        return True
    return False


def pass_turn(update: Update, name: str) -> None:
    _impose(update, name, Intention(PASS))


def drop_stale(update: Update) -> None:
    """Deals with intentions whose target went out before the fighter's first exchange."""
    fight, scene = update.fight, update.scene
    for name, intention in list(scene.intentions.items()):
        if scene.fighters[name].out or fight.has_played(name) or not _has_lost_target(update, intention):
            continue
        if fight.is_fast and fight.round.has_begun:
            # The intention stays, in case a correction brings its target back: no plan aims at someone who is out.
            if name not in fight.round.lapsed:
                fight.round.lapsed += (name,)
                update.notice("action_lapses", name, target=intention.targets[0])
        else:
            del scene.intentions[name]
            fight.round.sources.pop(name, None)
            fight.round.asked_again += (name,) if fight.round.has_begun else ()
            update.notice("target_is_out", name, target=intention.targets[0])


def open_round(update: Update) -> None:
    fight = update.fight
    fight.round, fight.next_round = fight.next_round, Round()
    for name, intention in fight.round.early.items():
        try:
            update.scene.intentions[name] = complete(update, name, intention)
        except (Unclear, Refusal, RuleError):
            fight.round.sources.pop(name, None)
            if not update.scene.fighters[name].out and update.scene.enemies(name):
                update.notice("early_intention_lapses", name)
    fight.round.early = {}
    fight.questions = {}


def _declarers(update: Update) -> list[str]:
    # A round that awaited nobody would be followed by another, without end.
    return update.system.declarers(update.scene) or [fighter.name for fighter in update.scene.standing()]


def _carried_on(update: Update, name: str) -> Intention | None:
    fighter = update.scene.fighters[name]
    if fighter.is_player or not update.fight.round.gm_has_declared or fighter.opponent is None:
        return None
    target = usual_target(update, name)
    last = update.fight.seats[name].last_intention
    return update.system.carry_on(update.scene, fighter, last, target) if target else None


def _impose(update: Update, name: str, intention: Intention) -> None:
    update.scene.intentions[name] = intention
    update.fight.round.asked_again = tuple(other for other in update.fight.round.asked_again if other != name)


def _has_lost_target(update: Update, intention: Intention) -> bool:
    is_aimed = update.system.action(intention.action).target == "opponent" and bool(intention.targets)
    return is_aimed and all(update.scene.fighters[target].out for target in intention.targets)


def _unclear(name: str, intention: Intention, candidates: list[str]) -> Unclear:
    draft = replace(intention, targets=())
    return Unclear(Doubt("which_target", name, tuple(candidates[:MAX_CANDIDATES]), draft=draft))
