"""Step 1: checking an intention, taking it and withdrawing it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.events import Flagged, Noted
from forumbot.model.fight import Fight, Hold, Round
from forumbot.model.heard import HeardIntention
from forumbot.model.question import Certainty, Doubt
from forumbot.procedure.declaring import holds, questions, turns
from forumbot.procedure.duels import refereeing
from forumbot.procedure.update import Update, missing_trait_refused
from rules import play
from rules.errors import MissingTrait, RuleError
from rules.scene import DEFEND, FLEE, PASS, PROTECT, YIELD, Intention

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
        play.check_intention(update.system, scene, scene.fighters[name], intention)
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
    if fight.status == "closed":  # first aid
        return name in update.scene.intentions
    if fight.takes_turns:
        return turns.is_over(update, name)
    if not fight.round.has_begun or name in fight.round.asked_again:
        return False
    if not fight.is_fast and name in (*update.memo.narrated, *(owed.fighter for owed in fight.narrations)):
        return True
    # A post that narrates looks to the next round, for the GM's other NPCs too.
    has_had_round = fight.has_played(name) or bool(update.memo.narrated)
    # No plan can be made while a newcomer's sheet lacks what decides the order.
    with suppress(MissingTrait):
        return has_had_round and not any(name in one.fighters for one in play.plan(update.system, update.scene))
    return False


def has_rolled(update: Update, name: str) -> bool:
    return update.fight.has_early_die(name) if is_done(update, name) else update.fight.has_die(name)


def is_frozen(update: Update, name: str) -> bool:
    """A die freezes an intention, unless the bot is still asking about it."""
    fight = update.fight
    if has_rolled(update, name) and questions.on_intention(fight, name):
        return False
    return fight.has_early_die(name) if is_done(update, name) else fight.is_locked(name)


def is_hostile(update: Update, intention: Intention) -> bool:
    return update.system.action(intention.action).target == "opponent"


def is_same(one: Intention, other: Intention) -> bool:
    return (one.action, one.targets) == (other.action, other.targets)


def pending(update: Update, name: str) -> Intention | None:
    """The intention that a new one from this fighter would replace."""
    return (update.fight.next_round.early if is_done(update, name) else update.scene.intentions).get(name)


def allowed(update: Update, name: str, intention: Intention) -> Intention:
    """Completes it. Nobody picks a reading to suit a die: after one, only a reading that was offered will do."""
    intention = complete(update, name, intention)
    asked = questions.on_intention(update.fight, name)
    if asked is None or not has_rolled(update, name) or update.by_gm:
        return intention
    if not asked.limits_choice:
        return replace(intention, arguments={})
    if offered := next((reading for reading in asked.readings if is_same(reading, intention)), None):
        return offered
    raise Refusal("reading_not_offered", name=name)


def feasible(update: Update, name: str, readings: Iterable[Intention]) -> tuple[Intention, ...]:
    """Those worth offering."""
    kept: list[Intention] = []
    for reading in readings:
        with suppress(Unclear, Refusal, RuleError):
            whole = complete(update, name, reading)
            kept += [] if any(is_same(whole, other) for other in kept) else [whole]
    return tuple(kept)


def accept(update: Update, name: str, intention: Intention, *, reads_back: bool, is_likely: bool = False) -> Round:
    """Gives the round that it is for."""
    fight, earlier = update.fight, pending(update, name)
    intention, fight.seats[name].missed_turns = refereeing.within_bounds(update, name, intention), 0
    _flag_change_after_die(update, name, intention, earlier)
    round_ = store(update, name, intention)
    if round_ is fight.next_round and not is_done(update, name):
        update.notice("too_late_to_back_off", name)
        reads_back = True
    if round_ is fight.next_round and reads_back and fight.status != "closed":
        update.emit(Noted(name, intention, "next_round", fight.seats[name].is_secret))
    if round_ is fight.round:
        round_.gm_has_declared |= update.by_gm and not update.scene.fighters[name].is_player
    is_retold = earlier is not None and is_same(earlier, intention)
    # An `ok` leaves the intention in the story that it confirms, where an edit can still change it, or be flagged.
    is_confirmed = is_retold and name in round_.sources and holds.read_back_of(fight, name) is not None
    if update.post is not None and not is_confirmed:
        round_.sources[name] = update.post
    holds.lift(round_, name, "read_back" if is_retold else None)
    if update.system.needs_ruling(intention) and not is_retold and not update.by_gm and fight.gm:
        holds.place(round_, Hold(name, "ruling"))
        update.notice("ruling_asked", name, gm=fight.gm_name)
    questions.forget(fight, lambda doubt: doubt.is_about_intention and doubt.concerns(name))
    update.declared.add(name)
    update.memo.declared.append(name)
    certainty: Certainty = "likely" if is_likely else "sure"
    update.heard.append(HeardIntention(name, intention.target, intention.action, intention.goal, certainty))
    return round_


def store(update: Update, name: str, intention: Intention) -> Round:
    fight = update.fight
    if is_done(update, name):
        fight.next_round.early[name] = intention
        return fight.next_round
    earlier = update.scene.intentions.get(name)
    if _backs_off_too_late(update, name, intention):
        _set(update, name, earlier or Intention(PASS))
        fight.next_round.early[name] = intention
        return fight.next_round
    if fight.step and not update.by_gm and earlier != replace(intention, goal=earlier.goal if earlier else ""):
        fight.step.is_validated = fight.round.is_validated = False
    _set(update, name, intention)
    fight.is_undone = False
    return fight.round


def note_habit(update: Update, name: str) -> None:
    """Whoever has declared for this fighter knows how to be exact, and needs no more showing."""
    if name in update.voices():
        for own in update.voices():
            update.fight.seats[own].knows_action_line = True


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
    round_ = fight.next_round if fight.next_round.early.pop(name, None) else fight.round
    if round_ is fight.round:
        update.scene.intentions.pop(name, None)
        round_.asked_again += (name,) if round_.has_begun else ()
    round_.requests.pop(name, None)
    forget(fight, round_, name)


def _backs_off_too_late(update: Update, name: str, intention: Intention) -> bool:
    """Nobody defends, protects or leaves on seeing how the round's dice fall. Answering a question is no change."""
    fight, earlier = update.fight, update.scene.intentions.get(name)
    is_retreat = intention.action in map(update.system.action_for, (DEFEND, PROTECT, FLEE, YIELD))
    if not is_retreat or fight.takes_turns or fight.is_undone or (earlier and is_same(earlier, intention)):
        return False
    if questions.on_intention(fight, name):
        return False
    if not (earlier or fight.round.has_begun):
        # Posting after others have rolled takes nobody's choice away, bar that of sparing a friend his bad die.
        return intention.action == PROTECT and fight.has_die(intention.target or "")
    has_exchange = any(len(pairing.fighters) > 1 for pairing in update.scene.played)
    return has_exchange or any(fight.has_die(other) for other, one in update.scene.fighters.items() if one.is_player)


def _flag_change_after_die(update: Update, name: str, intention: Intention, earlier: Intention | None) -> None:
    asked = questions.on_intention(update.fight, name)
    if asked is None or update.by_gm or update.post is None or not has_rolled(update, name):
        return
    if not asked.limits_choice or (earlier and not is_same(earlier, intention)):
        before, after = (" ".join([one.action, *one.targets]) if one else "" for one in (earlier, intention))
        update.emit(Flagged("changed_after_roll", update.post, update.author, before, after))


def forget(fight: Fight, round_: Round, name: str) -> None:
    """All that went with an intention that is gone."""
    round_.sources.pop(name, None)
    holds.lift(round_, name)
    questions.forget(fight, lambda doubt: doubt.reason == "read_back" and doubt.fighter == name)


def impose(update: Update, name: str, intention: Intention) -> None:
    _set(update, name, intention)
    questions.forget(update.fight, lambda doubt: doubt.is_about_intention and doubt.concerns(name))


def _set(update: Update, name: str, intention: Intention) -> None:
    update.scene.intentions[name] = intention
    update.fight.round.asked_again = tuple(other for other in update.fight.round.asked_again if other != name)


def _unclear(name: str, intention: Intention, candidates: list[str]) -> Unclear:
    draft = replace(intention, targets=())
    return Unclear(Doubt("which_target", name, tuple(candidates[:MAX_CANDIDATES]), draft=draft))
