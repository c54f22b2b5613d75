"""Moves a fight forward until somebody has to act."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from forumbot.model.events import Closed, Planned, RoundEnded
from forumbot.model.fight import Clock, Played, Step, Wait
from forumbot.model.prompt import calls_to
from forumbot.procedure.characters import condition, roster
from forumbot.procedure.declaring import intentions, questions, roll_call, turns
from forumbot.procedure.resolving import first_aid, narrations, options
from forumbot.procedure.resolving.steps import settle
from forumbot.procedure.rolling import preview, supply
from forumbot.procedure.update import Update
from rules import play
from rules.errors import MissingTrait, RuleError
from rules.scene import ATTACK, DEFEND, Pairing
from rules.table import Check, NeedsDice


def advance(update: Update) -> None:
    fight, given = update.fight, turns.just_given(update)
    while fight.status == "open":
        if wait := _next(update):
            _await(update, replace(wait, place=(update.scene.round, fight.exchanges)))
            break
    turns.acknowledge(update, given)


def close(update: Update, standing: tuple[str, ...] | None) -> None:
    """The intentions are kept, for `!reprise`. No die stays hidden, or the round's seal could never be opened."""
    fight = update.fight
    supply.release_step(update)
    supply.void(update, fight.spare)
    fight.spare = []
    owed = tuple(one for one in fight.narrations if standing is not None and calls_to(fight, [one.fighter]))
    update.emit(Closed(standing, owed, calls_to(fight, [narration.fighter for narration in owed])))
    fight.status, fight.wait, fight.narrations = "closed", None, []
    condition.save(update, is_closing=True)
    questions.forget(fight, lambda doubt: doubt.reason != "read_back")


def _next(update: Update) -> Wait | None:
    """Does one thing, or says what is awaited."""
    fight, scene = update.fight, update.scene
    narrations.excuse(update, tuple(name for name in fight.seats if fight.is_excused(name, update.now)))
    if fight.narrations and not fight.is_fast:
        return Wait("narration", (fight.narrations[0].fighter,))
    if len(play.sides_standing(scene)) < 2:
        if not fight.is_contested:
            return Wait("roster")
        if tending := first_aid.next_step(update):
            return _awaiting_people(update, tending) or _play(update, _take_in_hand(update, tending))
        close(update, tuple(fighter.name for fighter in scene.standing()))
        first_aid.tell_who_needs_it(update)
        return None
    fight.is_contested = True
    roll_call.drop_stale(update)
    if missing := roll_call.missing(update):
        return (
            None if fight.takes_turns and roll_call.plays_unasked(update, missing[0]) else Wait("intentions", missing)
        )
    try:
        step = _current_step(update)
        if isinstance(step, Wait):
            return step
        return _awaiting_people(update, step) or _held_back(update, step) or _play(update, step)
    except MissingTrait as lack:
        if not fight.settings.is_duel:
            return Wait("trait", (lack.fighter,), trait=lack.trait)
        _do_without(update, lack)
        return None


def _do_without(update: Update, lack: MissingTrait) -> None:
    """No GM is there to fill it in."""
    step = update.fight.step
    if step and step.pairing:
        update.notice("trait_is_lacking", lack.fighter, trait=lack.trait)
        update.scene.played += (step.pairing,)
        supply.release_step(update)
    else:
        update.notice("duel_cannot_go_on", lack.fighter, trait=lack.trait)
        close(update, tuple(fighter.name for fighter in update.scene.standing()))


def _current_step(update: Update) -> Step | Wait:
    fight, scene = update.fight, update.scene
    if not fight.round.has_begun:
        scene.takes_turns = fight.takes_turns
        if not fight.takes_turns:
            roll_call.fill_in(update)
    if any(fighter.name not in fight.round.entered for fighter in scene.standing()):
        return _take_in_hand(update, Step("begin"))
    if fight.takes_turns:
        turn = turns.current(update)
        if held := next((hold for hold in fight.round.holds if hold.fighter == turn.awaited), None):
            return Wait(held.reason, (held.fighter,))
        plan = [turn.step] if turn.step else []
    else:
        plan = play.plan(update.system, scene)
    if plan:
        _show_plan(update, plan)
    elif not scene.played and not fight.round.shown and not fight.takes_turns:
        update.notice("quiet_round", round=scene.round)
    return _take_in_hand(update, Step("pairing", plan[0]) if plan else Step("end"))


def _take_in_hand(update: Update, wanted: Step) -> Step:
    fight = update.fight
    if fight.step is None or (fight.step.kind, fight.step.pairing) != (wanted.kind, wanted.pairing):
        supply.release_step(update)
        fight.step = wanted
        asked, present = fight.round.replacements, wanted.pairing.fighters if wanted.pairing else ()
        wanted.replacements = {name: asked.pop(name) for name in present if name in asked}
    return fight.step


def _show_plan(update: Update, plan: list[Pairing]) -> None:
    """Once a round, and again when an intention changes. The fast pace shows the intentions with the results."""
    fight, scene = update.fight, update.scene
    if fight.is_fast and not fight.settings.gm_validates and not fight.is_undone:
        return
    shown = sha256(repr(sorted(scene.intentions.items())).encode()).hexdigest()[:16]
    if shown == fight.round.shown:
        return
    fight.round.shown = shown
    planned = {name for pairing in plan for name in pairing.fighters[: 1 if fight.takes_turns else None]}
    left = {
        name: scene.intentions[name]
        for name, fighter in scene.fighters.items()
        if name in scene.intentions and not fighter.out and (name in planned or not fight.has_played(name))
    }
    aimless = tuple(
        name
        for name, intention in left.items()
        if scene.fighters[name].is_player
        and name in fight.round.sources
        and intention.action == ATTACK
        and not intention.goal
    )
    update.emit(Planned(scene.round, tuple(plan), left, aimless, fight.secret_among(tuple(left))))


def _awaiting_people(update: Update, step: Step) -> Wait | None:
    """A held intention stops the first step that would rest on it. Being asked to roll is a chance to contest it."""
    fight, scene = update.fight, update.scene
    if fight.takes_turns and len(play.sides_standing(scene)) > 1:
        return None  # a held intention stops its own turn, and no other
    if ruled := tuple(hold.fighter for hold in fight.round.holds if hold.reason == "ruling"):
        return Wait("ruling", ruled)
    held = tuple(hold.fighter for hold in fight.round.holds)
    if step.pairing:
        present = set(step.pairing.fighters)
        held = tuple(name for name in held if present & {name, *scene.intention(name).targets})
        asked = [
            name for name in step.pairing.fighters if supply.is_asked_to_roll(update, name) and not fight.has_die(name)
        ]
        if held and (due := _due_from(update, step.pairing, asked)) and not _needs_validation(update, step):
            return Wait("dice", tuple(check.fighter for check in due), pairing=step.pairing, due=due)
    elif step.kind == "begin" and held and not fight.is_fast and not preview.opens_with_dice(update):
        # A blow or a guard can wait for its own exchange; anything else may change who meets whom.
        aside = [name for name in held if not intentions.is_hostile(update, scene.intention(name))]
        held = tuple(name for name in aside if scene.intention(name).action != update.system.action_for(DEFEND))
    return Wait("read_back", held) if held else None


def _needs_validation(update: Update, step: Step) -> bool:
    return update.fight.settings.gm_validates and not (step.is_validated or update.fight.round.is_validated)


def _due_from(update: Update, pairing: Pairing, names: Sequence[str]) -> tuple[Check, ...]:
    try:
        return tuple(check for name in names if (check := preview.check_in(update, update.scene, pairing, name)))
    except RuleError:
        return ()


def _held_back(update: Update, step: Step) -> Wait | None:
    fight, scene = update.fight, update.scene
    needs_validation = _needs_validation(update, step)
    if not step.pairing or not (fight.is_undone or needs_validation):
        return None
    players = [name for name in step.pairing.fighters if scene.fighters[name].is_player]
    due = _due_from(update, step.pairing, players)
    fighters = tuple(check.fighter for check in due) or step.pairing.fighters
    return Wait("validation" if needs_validation else "undone", fighters, pairing=step.pairing, due=due)


def _play(update: Update, step: Step) -> Wait | None:
    fight, scene = update.fight, update.scene
    played = Played(fight.steps, step, scene, scene, sources=dict(fight.round.sources))
    played.picks, played.rulings = dict(fight.round.picks), dict(fight.round.rulings)
    played.unused = [cast for cast in fight.spare if step.kind == "end" and cast.round <= scene.round]
    try:
        settled = settle(update, played, fight.spare)
    except NeedsDice as needed:
        fighters = tuple(dict.fromkeys(check.fighter for check in needed.checks))
        return Wait("dice", fighters, pairing=step.pairing, due=needed.checks)
    except RuleError as error:
        if not step.pairing:
            raise
        update.refuse(error, to=fight.gm)
        scene.played += (step.pairing,)
        supply.release_step(update)
        return None
    if step.kind == "begin" and fight.is_fast and not fight.round.has_begun and not fight.takes_turns:
        fight.narrations = []
    fight.scene, fight.step = played.after, None
    update.emit(settled)
    _remember(update, played)
    if fight.takes_turns and step.pairing:
        fight.narrations = []  # the story has moved on
    if settled.narration:
        fight.narrations.append(settled.narration)
    if step.kind == "begin":
        fight.round.entered = tuple(fighter.name for fighter in scene.standing())
    elif step.kind == "end":
        _end_round(update, played)
    return None


def _remember(update: Update, played: Played) -> None:
    """The reader tells a recap of these exchanges from a new attempt."""
    fight, pairing = update.fight, played.step.pairing
    if pairing is None:
        return
    questions.forget(fight, lambda doubt: doubt.fighter in pairing.fighters and not doubt.is_about_intention)
    if played.exchange:
        met = tuple(sorted(pairing.fighters, key=lambda name: name != played.winner))
        fight.last_exchanges = (*(fight.last_exchanges if played.before.played else ()), met)


def _end_round(update: Update, played: Played) -> None:
    fight, ended = update.fight, played.before.round
    for name, intention in played.before.intentions.items():
        fight.seats[name].last_intention = intention
    supply.void(update, [cast for cast in fight.spare if cast.round <= ended])
    fight.spare = [cast for cast in fight.spare if cast.round > ended]
    fight.is_undone = False
    update.emit(RoundEnded(ended))
    options.take_effect(update)
    if len(play.sides_standing(update.scene)) > 1:
        roster.show(update, [fighter.name for fighter in update.scene.standing()], "round")
    roll_call.open_round(update)


def _await(update: Update, wait: Wait) -> None:
    """A wait that only lost some of its people goes on in silence, under the same prompt and the same clock."""
    fight, old = update.fight, update.fight.wait
    goes_on = (
        old is not None
        and replace(old, fighters=(), due=(), later=()) == replace(wait, fighters=(), due=())
        and set(wait.fighters) <= set(old.fighters)
        and all(check in old.due for check in wait.due)
    )
    is_first_call = wait.reason == "dice" and any(isinstance(event, Planned) for _, event in update.events)
    fight.wait = replace(wait, later=preview.later_rolls(update, wait.fighters)) if is_first_call else wait
    if not goes_on:
        fight.prompt += 1
        fight.clock = Clock()
