"""Moves a fight forward until somebody has to act."""

from dataclasses import replace
from hashlib import sha256

from forumbot.procedure import casting, intentions, preview, roster
from forumbot.procedure.events import Closed, Planned, RoundEnded
from forumbot.procedure.prompt import calls_to
from forumbot.procedure.settling import settle
from forumbot.procedure.state import Clock, Played, Step, Wait
from forumbot.procedure.turn import Turn
from rules import play
from rules.errors import MissingTrait, RuleError
from rules.scene import ATTACK, Pairing
from rules.table import NeedsDice


def advance(turn: Turn) -> None:
    fight = turn.fight
    while fight.status == "open":
        if wait := _next(turn):
            _await(turn, replace(wait, place=(turn.scene.round, fight.exchanges)))
            return


def close(turn: Turn, standing: tuple[str, ...] | None) -> None:
    """The intentions are kept, for `!reprise`. No die stays hidden, or the round's seal could never be opened."""
    fight = turn.fight
    casting.release_step(turn)
    casting.void(turn, fight.spare)
    fight.spare = []
    owed = tuple(fight.narrations) if standing is not None else ()
    turn.emit(Closed(standing, owed, calls_to(fight, [narration.fighter for narration in owed])))
    fight.status, fight.wait, fight.narrations, fight.questions = "closed", None, [], {}


def _next(turn: Turn) -> Wait | None:
    """Does one thing, or says what is awaited."""
    fight, scene = turn.fight, turn.scene
    if fight.narrations and not fight.is_fast:
        return Wait("narration", (fight.narrations[0].fighter,))
    if len(play.sides_standing(scene)) < 2:
        if not fight.is_contested:
            return Wait("roster")
        close(turn, tuple(fighter.name for fighter in scene.standing()))
        return None
    fight.is_contested = True
    intentions.drop_stale(turn)
    if missing := intentions.missing(turn):
        if fight.round.gm_has_declared:
            intentions.nudge_gm(turn)
        return Wait("intentions", missing)
    try:
        step = _current_step(turn)
        return _held_back(turn, step) or _play(turn, step)
    except MissingTrait as lack:
        return Wait("trait", (lack.fighter,), trait=lack.trait)


def _current_step(turn: Turn) -> Step:
    fight, scene = turn.fight, turn.scene
    if not fight.round.has_begun:
        intentions.fill_in(turn)
    if any(fighter.name not in fight.round.entered for fighter in scene.standing()):
        wanted = Step("begin")
    elif plan := turn.system.plan(scene):
        wanted = Step("pairing", plan[0])
        _show_plan(turn, plan)
    else:
        wanted = Step("end")
        if not scene.played and not fight.round.shown:
            turn.notice("quiet_round", round=scene.round)
    if fight.step is None or (fight.step.kind, fight.step.pairing) != (wanted.kind, wanted.pairing):
        casting.release_step(turn)
        fight.step = wanted
        asked, present = fight.round.replacements, wanted.pairing.fighters if wanted.pairing else ()
        wanted.replacements = {name: asked.pop(name) for name in present if name in asked}
    return fight.step


def _show_plan(turn: Turn, plan: list[Pairing]) -> None:
    """Once a round, and again when an intention changes. The fast pace shows the intentions with the results."""
    fight, scene = turn.fight, turn.scene
    if fight.is_fast and not fight.settings.gm_validates and not fight.is_undone:
        return
    shown = sha256(repr(sorted(scene.intentions.items())).encode()).hexdigest()[:16]
    if shown == fight.round.shown:
        return
    fight.round.shown = shown
    planned = {name for pairing in plan for name in pairing.fighters}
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
    turn.emit(Planned(scene.round, tuple(plan), left, aimless, fight.secret_among(tuple(left))))


def _held_back(turn: Turn, step: Step) -> Wait | None:
    fight, scene = turn.fight, turn.scene
    needs_validation = fight.settings.gm_validates and not (step.is_validated or fight.round.is_validated)
    if not step.pairing or not (fight.is_undone or needs_validation):
        return None
    players = [name for name in step.pairing.fighters if scene.fighters[name].is_player]
    try:
        due = tuple(check for name in players if (check := preview.check_in(turn, scene, step.pairing, name)))
    except RuleError:
        due = ()
    fighters = tuple(check.fighter for check in due) or step.pairing.fighters
    return Wait("validation" if needs_validation else "undone", fighters, pairing=step.pairing, due=due)


def _play(turn: Turn, step: Step) -> Wait | None:
    fight, scene = turn.fight, turn.scene
    played = Played(fight.steps, step, scene, scene, sources=dict(fight.round.sources))
    played.picks, played.rulings = dict(fight.round.picks), dict(fight.round.rulings)
    played.unused = [cast for cast in fight.spare if step.kind == "end" and cast.round <= scene.round]
    try:
        settled = settle(turn, played, fight.spare)
    except NeedsDice as needed:
        fighters = tuple(dict.fromkeys(check.fighter for check in needed.checks))
        return Wait("dice", fighters, pairing=step.pairing, due=needed.checks)
    except RuleError as error:
        if not step.pairing:
            raise
        turn.refuse(error, to=fight.gm)
        scene.played += (step.pairing,)
        casting.release_step(turn)
        return None
    if step.kind == "begin" and fight.is_fast and not fight.round.has_begun:
        fight.narrations = []
    fight.scene, fight.step = played.after, None
    turn.emit(settled)
    if settled.narration:
        fight.narrations.append(settled.narration)
    if step.kind == "begin":
        fight.round.entered = tuple(fighter.name for fighter in scene.standing())
    elif step.kind == "end":
        _end_round(turn, played)
    return None


def _end_round(turn: Turn, played: Played) -> None:
    fight, ended = turn.fight, played.before.round
    for name, intention in played.before.intentions.items():
        fight.seats[name].last_intention = intention
    casting.void(turn, [cast for cast in fight.spare if cast.round <= ended])
    fight.spare = [cast for cast in fight.spare if cast.round > ended]
    fight.is_undone = False
    turn.emit(RoundEnded(ended))
    if len(play.sides_standing(turn.scene)) > 1:
        roster.show(turn, [fighter.name for fighter in turn.scene.standing()], "round")
    intentions.open_round(turn)


def _await(turn: Turn, wait: Wait) -> None:
    """A wait that only lost some of its people goes on in silence, under the same prompt and the same clock."""
    fight, old = turn.fight, turn.fight.wait
    fight.wait = wait
    goes_on = (
        old is not None
        and replace(old, fighters=(), due=()) == replace(wait, fighters=(), due=())
        and set(wait.fighters) <= set(old.fighters)
        and all(check in old.due for check in wait.due)
    )
    if not goes_on:
        fight.prompt += 1
        fight.clock = Clock()
