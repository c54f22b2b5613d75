"""Step 3, and the rolls beside it: requests, typed results, the forum's dice, tests and free rolls."""

from dataclasses import replace
from typing import NamedTuple

from forumbot.procedure import casting, intentions, preview
from forumbot.procedure.events import Demanded, DieCast, Tested
from forumbot.procedure.ports import Draw
from forumbot.procedure.state import Replacement, Source
from forumbot.procedure.turn import Turn, missing_trait_refused
from forumbot.reading.moves import BoardRoll, Doubt, RollReport
from forumbot.reading.orders import Refusal
from forumbot.reading.results import reconcile
from rules.dice import Dice, Roll
from rules.system import Trial
from rules.table import Check, Rolled, Term, nonzero

MAX_FREE_ROLLS = 20  # per post


def rollers(turn: Turn, trial: Trial) -> tuple[str, ...]:
    """For whom a request that names nobody is made: all the author's characters that it fits, or else the first."""
    own = turn.characters()
    fitting = tuple(name for name in own if _is_for_the_fight(turn, name, trial))
    if turn.by_gm and not fitting and not trial.dice and not trial.traits and turn.fight.awaited_step == 3:
        return turn.fight.awaited
    return fitting or own[:1]


def request(turn: Turn, names: tuple[str, ...], trial: Trial) -> None:
    """The bot is asked to roll: what is due if the request fits it, and else a free roll."""
    free = [name for name in names if not _is_for_the_fight(turn, name, trial)]
    checks = [check_for(turn, name, trial) for name in free] if names else [check_for(turn, "", trial)]
    tested = sum(isinstance(event, Tested) for _, event in turn.events)
    if checks and tested + len(checks) > MAX_FREE_ROLLS:
        raise Refusal("too_many_rolls", limit=MAX_FREE_ROLLS)
    for check in checks:
        if not turn.is_throttled:
            _test(turn, check, _draw(turn, check), "bot", trial.reason)
    for name in names:
        if name not in free:
            _ask_for_due(turn, name)
    _note_request(turn, names, trial)


def demand(turn: Turn, names: tuple[str, ...], trial: Trial, *, of_everyone: bool = False) -> None:
    """The GM asks for a roll. It replaces the one that is due from that fighter; otherwise it is a test of its own."""
    fight = turn.fight
    asked = names if trial.dice or trial.traits else ()
    now = [name for name in asked if not of_everyone and _can_replace(turn, name)]
    soon = [name for name in asked if name not in now and _is_about_to_be_due(turn, name, trial)]
    tests = [check_for(turn, name, trial) for name in asked if name not in now + soon]
    dues = {name: due for name in now if (due := fight.due(name))}
    with missing_trait_refused():
        for due in dues.values():
            turn.system.replace_check(turn.scene, due, trial)
    if trial.difficulty is not None and (opposed := [name for name, due in dues.items() if due.needed is None]):
        turn.notice("difficulty_unused", *opposed)
    if fight.step:
        fight.step.replacements |= {
            name: Replacement(trial, dues[name].purpose if name in dues else None) for name in now
        }
    fight.round.replacements |= dict.fromkeys(soon, Replacement(trial))
    for check in tests:
        seat = fight.seats[check.fighter]
        if seat.account is None or seat.rolls_unasked:
            _test(turn, check, _draw(turn, check), "bot", trial.reason)
        else:
            seat.demand = trial
            turn.emit(Demanded(check, trial.reason))
    _note_request(turn, names, trial)


def report(turn: Turn, typed: RollReport) -> None:
    name = typed.fighter
    target = _target(turn, name)
    if target is None:
        if turn.fight.status == "open":
            turn.decline("die_already_in" if turn.fight.has_die(name) else "no_roll_due", name)
        return
    if turn.fight.is_running and turn.fight.settings.dice != "free":
        turn.decline(f"typed_results_refused_{turn.fight.settings.dice}", name)
        return
    result = reconcile(typed, target.dice, hidden_bonus=target.hides_bonus)
    if isinstance(result, Doubt):
        turn.ask(replace(result, fighter=name), target.shown)
        return
    _take(turn, name, result, "declared", target)
    total = typed.total if target.hides_bonus and typed.total is not None else result.total
    turn.note_read("roll_report", fighter=name, faces=list(result.faces), total=total)


def board_roll(turn: Turn, rolled: BoardRoll) -> None:
    """The forum names the roller and nothing else, so the die goes to the first of their characters that it fits."""
    fight = turn.fight
    targets = [(name, target) for name in _characters_of(turn, rolled.roller) if (target := _target(turn, name))]
    targets.sort(key=lambda pair: pair[0] not in fight.awaited)
    if targets and fight.is_running and fight.settings.dice == "bot":
        turn.decline("forum_dice_refused", targets[0][0])
        return
    if targets and not rolled.faces:
        turn.decline("forum_dice_unreadable", targets[0][0])
        return
    for name, target in targets:
        is_right_die = all(rolled.sides in (None, group.sides) for group in target.dice.groups)
        if is_right_die and (roll := casting.from_faces(target.dice, rolled.faces)):
            _take(turn, name, roll, "forum", target)
            turn.note_read("roll_report", fighter=name, faces=list(roll.faces), total=roll.total)
            return
    for name, target in targets[:1]:
        if fight.due(name) or target.test:
            turn.note_read("question", reason="wrong_dice")
            turn.notice("forum_dice_do_not_fit", name, dice=str(target.dice.bare))


def shown_due(turn: Turn, name: str) -> Dice | None:
    target = _target(turn, name) if name in turn.fight.seats else None
    return target.shown if target else None


def check_for(turn: Turn, name: str, trial: Trial) -> Check:
    """The check of a test or a free roll. `name` is empty for a member with no character."""
    if trial.dice:
        fighter = turn.scene.fighters.get(name)
        # A modifier beside traits is most likely their sum, already worked out.
        traits = trial.traits if not trial.dice.modifier else ()
        if traits and not fighter:
            raise Refusal("no_sheet_to_roll")
        terms = tuple(Term(fighter.skill(trait), trait) for trait in traits if fighter)
        terms += nonzero(Term(trial.dice.modifier + trial.bonus, ""))
        return Check(name, "free", trial.dice.bare, terms, trial.difficulty)
    if not trial.traits:
        raise Refusal("nothing_to_roll")
    if not name:
        raise Refusal("no_sheet_to_roll")
    with missing_trait_refused():
        return turn.system.check_for(turn.scene, turn.scene.fighters[name], trial)


def demanded(turn: Turn, name: str) -> Check | None:
    trial = turn.fight.seats[name].demand
    return check_for(turn, name, trial) if trial else None


class _Target(NamedTuple):
    """The roll that a person's result would stand for."""

    dice: Dice
    hides_bonus: bool = False
    test: Check | None = None
    round: int = 0
    fighters: tuple[str, ...] = ()

    @property
    def shown(self) -> Dice:
        return self.dice.bare if self.hides_bonus else self.dice


def _target(turn: Turn, name: str) -> _Target | None:
    fight, scene = turn.fight, turn.scene
    is_open = fight.status == "open" and not scene.fighters[name].out
    due = fight.due(name) if is_open and name not in turn.declared else None
    if not due and name not in turn.declared and (test := demanded(turn, name)):
        return _Target(test.formula, test=test)
    if not is_open:
        return None
    if name in fight.next_round.early:
        is_in = any(cast.fighter == name and cast.round > scene.round for cast in fight.spare)
        if not due:
            return None if is_in else _Target(turn.system.usual_dice, True, round=scene.round + 1)
    if any(cast.fighter == name and not cast.is_automatic for cast in fight.spare) or (fight.has_die(name) and not due):
        return None
    coming = (due, fight.wait.pairing) if due and fight.wait else preview.coming_check(turn, name)
    if coming is None:
        return None if fight.round.has_begun else _Target(turn.system.usual_dice, True, round=scene.round)
    fighters = coming[1].fighters if coming[1] else (name,)
    check = coming[0]
    has_bonus = not check.roll_under and all(group.hit_from is None for group in check.dice.groups)
    hides_bonus = has_bonus and bool(fight.secret_among(fighters))
    return _Target(check.formula, hides_bonus, round=scene.round, fighters=fighters)


def _take(turn: Turn, name: str, roll: Roll, source: Source, target: _Target) -> None:
    fight = turn.fight
    fight.questions = {who: doubt for who, doubt in fight.questions.items() if doubt.fighter != name}
    if target.test:
        trial, fight.seats[name].demand = fight.seats[name].demand, None
        _test(turn, target.test, roll, source, trial.reason if trial else "")
    else:
        casting.hold(turn, name, roll, source, target.round, target.fighters)
        fight.is_held = False


def _characters_of(turn: Turn, account: str) -> list[str]:
    fight = turn.fight
    return [
        name
        for name, seat in fight.seats.items()
        if any(holder and holder.id is not None and holder.name == account for holder in (seat.account, seat.stand_in))
    ]


def _is_for_the_fight(turn: Turn, name: str, trial: Trial) -> bool:
    """A bare request always is. One that spells out a roll is if that is the roll owed, give or take its bonus."""
    fight = turn.fight
    is_in_play = fight.status == "open" and not turn.scene.fighters[name].out
    test = demanded(turn, name)
    if not trial.dice and not trial.traits:
        return is_in_play or test is not None
    if test and _spells_out(trial, test, fight.seats[name].demand):
        return True
    if not is_in_play or (trial.reason and not fight.due(name)):
        return False
    if name in turn.declared:
        coming = None if name in fight.next_round.early else preview.coming_check(turn, name)
        return (
            _spells_out(trial, coming[0]) if coming else bool(trial.dice and trial.dice.bare == turn.system.usual_dice)
        )
    due = fight.due(name)
    asked = fight.step.replacements.get(name) if fight.step else None
    return due is not None and _spells_out(trial, due, asked.trial if asked else None)


def _spells_out(trial: Trial, check: Check, asked: Trial | None = None) -> bool:
    if trial.dice:
        return trial.dice.bare == check.dice and (not trial.reason or trial.dice == check.formula)
    if asked and set(trial.traits) <= set(asked.traits):
        return True
    used = {term.key for term in check.terms + check.basis}
    return trial.difficulty is None and not used.isdisjoint(trial.traits)


def _ask_for_due(turn: Turn, name: str) -> None:
    fight, seat = turn.fight, turn.fight.seats[name]
    test = demanded(turn, name)
    if test and seat.demand:
        reason, seat.demand = seat.demand.reason, None
        _test(turn, test, _draw(turn, test), "bot", reason)
    if fight.status != "open" or turn.post is None or (test and not fight.due(name) and name not in turn.declared):
        return
    is_for_next = name in fight.next_round.early and not fight.due(name)
    (fight.next_round if is_for_next else fight.round).requests.setdefault(name, turn.post)
    fight.is_held = False


def _can_replace(turn: Turn, name: str) -> bool:
    fight = turn.fight
    if not (fight.step and fight.step.pairing and fight.wait and fight.wait.pairing == fight.step.pairing):
        return False
    is_npc_in_it = name in fight.step.pairing.fighters and not turn.scene.fighters[name].is_player
    return fight.due(name) is not None or (is_npc_in_it and not fight.has_die(name))


def _is_about_to_be_due(turn: Turn, name: str, trial: Trial) -> bool:
    """A GM often gives the last intention and asks for the exchange's roll in one post."""
    if turn.fight.status != "open" or not turn.declared or intentions.missing(turn):
        return False
    coming = preview.coming_check(turn, name)
    return coming is not None and _spells_out(trial, coming[0])


def _is_secret(turn: Turn, check: Check) -> bool:
    return not turn.is_staff_topic and check.fighter in turn.fight.seats and turn.fight.seats[check.fighter].is_secret


def _draw(turn: Turn, check: Check) -> Roll:
    fight = turn.fight
    roller = check.fighter or turn.author.name
    is_secret = _is_secret(turn, check) or turn.is_staff_topic
    draw = Draw(fight.key, fight.rolls + 1, turn.scene.round, roller, "secret" if is_secret else "free", turn.post)
    return turn.services.dealer.roll(check.formula, draw)


def _test(turn: Turn, check: Check, roll: Roll, source: Source, reason: str) -> None:
    fight = turn.fight
    fight.rolls += 1
    is_secret = _is_secret(turn, check)
    seat = fight.seats.get(check.fighter)
    account = seat.account if seat and (source == "forum" or turn.post is None) else turn.author
    posts = () if turn.post is None else (turn.post,)
    cast = DieCast(fight.rolls, None, check.fighter, account, check.purpose, roll, source, turn.post, posts, reason)
    turn.emit(replace(cast, visibility="secret") if is_secret else cast)
    rolled = Rolled(check, roll)
    # Whether a bare formula must go over or under its difficulty is anyone's guess, so it gets no verdict.
    has_passed = None if check.purpose == "free" else turn.system.passes(turn.scene, rolled)
    roller = check.fighter or turn.author.name
    turn.emit(Tested(fight.rolls, roller, rolled, has_passed, turn.system.name, reason, is_secret))


def _note_request(turn: Turn, names: tuple[str, ...], trial: Trial) -> None:
    dice = str(trial.dice) if trial.dice else None
    turn.note_read(
        "roll_request", fighters=list(names), dice=dice, traits=list(trial.traits), difficulty=trial.difficulty
    )
