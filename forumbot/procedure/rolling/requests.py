"""Asking for rolls: a player asks the bot, or the GM asks a player."""

from collections.abc import Sequence
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.events import Called, Demanded, Refused, Tested
from forumbot.model.fight import Replacement
from forumbot.model.heard import HeardRequest, Questioned
from forumbot.procedure.declaring import intentions, roll_call
from forumbot.procedure.rolling import free_rolls, groups, preview
from forumbot.procedure.update import Update, missing_trait_refused
from forumbot.reading.commands.limits import MAX_ROLLS
from rules.system import Trial
from rules.table import Check


def rollers(update: Update, trial: Trial) -> tuple[str, ...]:
    """For whom a request that names nobody is made: all the author's characters that it fits, or else the first."""
    own = update.characters()
    fitting = tuple(name for name in own if _is_for_the_fight(update, name, free_rolls.for_sheet(update, name, trial)))
    if update.by_gm and not fitting and not trial.dice and not trial.traits and update.fight.awaited_step == 3:
        return update.fight.awaited
    return fitting or (() if update.is_between_fights and trial.dice and not trial.traits else own[:1])


def request(update: Update, names: tuple[str, ...], trial: Trial) -> None:
    """The bot is asked to roll: what is due if the request fits it, and else a free roll."""
    due: list[str] = []
    free: list[tuple[Check, Trial]] = []
    for name in names or ("",):
        trials = list(free_rolls.for_sheet(update, name, trial).each)
        if owed := next((one for one in trials if name and _is_for_the_fight(update, name, one)), None):
            _check_edge(update, name, owed)
            due.append(name)
            asked = update.fight.seats[name].demand
            trials.remove(owed)
            trials = [] if asked and asked.then else trials  # the answer to the GM's request goes on with them
        free += [(free_rolls.check_for(update, name, one), one) for one in trials]
    _check_room(update, len(free))
    for check, one in free if not update.is_throttled else ():
        free_rolls.roll(update, check, one)
    for name in due:
        _ask_for_due(update, name)
    _note_request(update, names, trial)


def _check_edge(update: Update, name: str, trial: Trial) -> None:
    """Asking for advantage on the roll that is owed must not pass for having got it."""
    owed = free_rolls.demanded(update, name) or update.fight.due(name)
    if trial.edge and not (owed and owed.dice.groups[0].keep):
        raise Refusal("advantage_is_granted")


def demand(update: Update, names: tuple[str, ...], trial: Trial, *, of_everyone: bool = False) -> None:
    """The GM asks for a roll. It replaces the one that is due from that fighter; otherwise it is a test of its own."""
    sharing: dict[Trial, list[str]] = {}
    for name in names:
        own = free_rolls.for_sheet(update, name, trial)
        sharing.setdefault(own if of_everyone else _with_edge_on_due(update, name, own), []).append(name)
    if trial.then and len(trial.each) * sum(not update.fight.seats[name].account for name in names) > MAX_ROLLS:
        raise Refusal("too_many_rolls", limit=MAX_ROLLS)
    tests: list[tuple[Check, Trial]] = []
    if update.fight.is_running:
        tests = [test for own, some in sharing.items() for test in _replace_due(update, some, own, of_everyone)]
    elif trial.dice or trial.traits:
        tests = [(free_rolls.check_for(update, name, own), own) for own, some in sharing.items() for name in some]
    _ask(update, tests)
    _note_request(update, names, trial)


def _with_edge_on_due(update: Update, name: str, trial: Trial) -> Trial:
    """`!demande Aude : avantage` asks for her coming combat roll, with two dice."""
    coming = preview.coming_check(update, name) if trial.edge and not trial.traits and update.fight.is_running else None
    due = update.fight.due(name) or (coming[0] if coming else None)
    if not trial.edge or (due is None and trial.traits):
        return trial
    if due is None:
        raise Refusal("no_roll_for_advantage", name=name)
    with missing_trait_refused():
        check = free_rolls.with_advantage(update.system.replace_check(update.scene, due, trial), trial)
    return replace(trial, dice=check.formula, traits=(), bonus=0, edge=0)


def _replace_due(update: Update, names: Sequence[str], trial: Trial, of_everyone: bool) -> list[tuple[Check, Trial]]:
    """Gives the tests of those for whom it replaces no combat roll."""
    fight = update.fight
    asked = names if trial.dice or trial.traits else ()
    single = () if trial.then else asked  # several rolls cannot stand for one
    now = [name for name in single if not of_everyone and _can_replace(update, name)]
    soon = [name for name in single if name not in now and _is_about_to_be_due(update, name, trial, of_everyone)]
    tests = [free_rolls.check_for(update, name, trial) for name in asked if name not in now + soon]
    dues = {name: due for name in now if (due := fight.due(name))}
    with missing_trait_refused():
        for due in dues.values():
            update.system.replace_check(update.scene, due, trial)
    if trial.difficulty is not None and (opposed := [name for name, due in dues.items() if due.needed is None]):
        update.notice("difficulty_unused", *opposed)
    if fight.step:
        fight.step.replacements |= {
            name: Replacement(trial, dues[name].purpose if name in dues else None) for name in now
        }
    fight.round.replacements |= dict.fromkeys(soon, Replacement(trial))
    if soon and fight.awaited_step == 3:
        update.notice("roll_replaced", *soon)
    return [(check, trial) for check in tests]


def contest(update: Update, names: Sequence[str], trials: Sequence[Trial], *, is_asked: bool) -> None:
    """An opposed test, which the bot rolls at once unless it `is_asked` of the players."""
    own = [free_rolls.for_sheet(update, name, trial) for name, trial in zip(names, trials, strict=True)]
    tests = [(free_rolls.check_for(update, name, trial), trial) for name, trial in zip(names, own, strict=True)]
    if is_asked:
        _ask(update, tests, is_opposed=True)
    elif not update.is_throttled:
        _check_room(update, len(tests))
        told = [free_rolls.tell(update, check, free_rolls.draw(update, check), "bot", trial) for check, trial in tests]
        groups.name_winner(update, told)
    _note_request(update, tuple(names), trials[0])


def _ask(update: Update, tests: Sequence[tuple[Check, Trial]], *, is_opposed: bool = False) -> None:
    fight, called = update.fight, []
    groups.gather(update, [check.fighter for check, _ in tests], is_opposed=is_opposed)
    for check, trial in tests:
        fight.seats[check.fighter].demand = trial
        fight.asked.pop(check.fighter, None)
    for check, trial in tests:
        seat = fight.seats[check.fighter]
        if seat.account is None or seat.rolls_unasked:
            groups.answer(update, check.fighter)
        else:
            update.emit(Demanded(check, trial.reason, "" if fight.is_running else update.system.name))
            called.append((seat.stand_in or seat.account).name)
    if called and not fight.is_running:
        update.emit(Called(tuple(dict.fromkeys(called))))
    elif len(called) > 1:
        update.notice("results_together")


def _check_room(update: Update, rolls: int) -> None:
    if rolls and rolls + sum(isinstance(event, Tested) for _, event in update.events) > MAX_ROLLS:
        raise Refusal("too_many_rolls", limit=MAX_ROLLS)


def withdraw(update: Update) -> None:
    """The post in hand no longer asks for a roll."""
    for round_ in (update.fight.round, update.fight.next_round):
        round_.requests = {name: post for name, post in round_.requests.items() if post != update.post}


def _is_for_the_fight(update: Update, name: str, trial: Trial) -> bool:
    """A bare request always is. One that spells out a roll is if that is the roll owed, give or take its bonus."""
    fight = update.fight
    is_in_play = fight.status == "open" and not update.scene.fighters[name].out
    test = free_rolls.demanded(update, name)
    if not trial.dice and not trial.traits:
        return is_in_play or test is not None
    if test and _spells_out(trial, test, fight.seats[name].demand):
        return True
    if not is_in_play or (trial.reason and not fight.due(name)):
        return False
    if name in update.declared:
        coming = None if name in fight.next_round.early else preview.coming_check(update, name)
        return (
            _spells_out(trial, coming[0])
            if coming
            else bool(trial.dice and trial.dice.bare == update.system.usual_dice)
        )
    due = fight.due(name)
    asked = fight.step.replacements.get(name) if fight.step else None
    if fight.wait and fight.wait.pairing and fight.secret_among(fight.wait.pairing.fighters):
        # Or trying one bonus after another would find the one that is secret.
        trial = replace(trial, reason="")
    return due is not None and _spells_out(trial, due, asked.trial if asked else None)


def _spells_out(trial: Trial, check: Check, asked: Trial | None = None) -> bool:
    if trial.dice:
        return trial.dice.bare == check.dice and (not trial.reason or trial.dice == check.formula)
    if asked and set(trial.traits) <= set(asked.traits):
        return True
    used = {term.key for term in check.terms + check.basis}
    return trial.difficulty is None and not used.isdisjoint(trial.traits)


def _ask_for_due(update: Update, name: str) -> None:
    fight = update.fight
    if test := free_rolls.demanded(update, name):
        groups.answer(update, name)
    if fight.status != "open" or update.post is None or (test and not fight.due(name) and name not in update.declared):
        return
    if name not in update.declared and intentions.pending(update, name) and _has_failed_change(update):
        update.notice("roll_held", name)
        return
    is_for_next = name in fight.next_round.early and not fight.due(name)
    (fight.next_round if is_for_next else fight.round).requests.setdefault(name, update.post)
    fight.is_undone = False


def _has_failed_change(update: Update) -> bool:
    """The post may have meant to change the intention, so the die would be rolled on a guess."""
    is_refused = any(isinstance(event, Refused) and event.command in (None, "action") for _, event in update.events)
    unread = ("hrp_unread", "options_for_whom")
    return is_refused or any(isinstance(item, Questioned) and item.reason in unread for item in update.heard)


def _can_replace(update: Update, name: str) -> bool:
    fight = update.fight
    if not (fight.step and fight.step.pairing and fight.wait and fight.wait.pairing == fight.step.pairing):
        return False
    is_npc_in_it = name in fight.step.pairing.fighters and not update.scene.fighters[name].is_player
    return fight.due(name) is not None or (is_npc_in_it and not fight.has_die(name))


def _is_about_to_be_due(update: Update, name: str, trial: Trial, of_everyone: bool) -> bool:
    """At step 2 or 3, whichever exchange is in hand; or with the last intention, if it spells that roll out."""
    fight = update.fight
    if fight.status != "open" or roll_call.missing(update) or fight.has_die(name):
        return False
    coming = preview.coming_check(update, name)
    is_rolling = fight.awaited_step == 3 and not of_everyone
    return coming is not None and (is_rolling or (bool(update.declared) and _spells_out(trial, coming[0])))


def _note_request(update: Update, names: tuple[str, ...], trial: Trial) -> None:
    dice = str(trial.dice) if trial.dice else None
    update.heard.append(HeardRequest(list(names), dice, list(trial.traits), trial.difficulty))
