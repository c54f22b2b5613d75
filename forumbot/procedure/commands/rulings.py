"""The GM's rulings: rolls that he asks for, modifiers, effects, corrections and undos."""

from forumbot.errors import Refusal
from forumbot.procedure.characters import amending, between_fights, roster
from forumbot.procedure.declaring import intentions, turns
from forumbot.procedure.resolving import narrations, revision
from forumbot.procedure.rolling import requests
from forumbot.procedure.update import Update
from forumbot.reading import orders
from rules.scene import Intention


def demand(update: Update, order: orders.Demand | orders.Contest) -> None:
    if isinstance(order, orders.Contest):
        requests.contest(update, order.fighters, order.trials, is_asked=True)
        return
    if not update.fight.is_running and not order.trial.dice and not order.trial.traits:
        raise Refusal("nothing_to_roll")
    names = (
        order.fighters
        or (update.present if order.everyone else ())
        or tuple(name for name in update.fight.awaited if update.scene.fighters[name].is_player)
    )
    if not names:
        raise Refusal("fighter_needed")
    requests.demand(update, names, order.trial, of_everyone=order.everyone)


def modify(update: Update, order: orders.Modify) -> None:
    names, modifier = update.whom(order.fighters), order.modifier
    roster.make_room(len(update.scene.fighters[name].modifiers) for name in names)
    for name in names:
        update.scene.fighters[name].modifiers += (modifier,)
    key = "modifier_with_reason" if modifier.reason else "modifier"
    update.notice(key, *names, value=modifier.value, unit=modifier.unit, reason=modifier.reason)


def surprise(update: Update, order: orders.Named) -> None:
    names = update.whom(order.fighters)
    for name in names:
        update.scene.fighters[name].has_surprise = True
    update.notice("surprise" if update.system.uses_surprise else "surprise_unused", *names)


def undo(update: Update, order: orders.Undo) -> None:
    """The last exchange, with all that followed it; or the last change to a sheet, where that is what can be meant."""
    fight = update.fight
    last = fight.amendments[-1] if fight.amendments else None
    is_meant = last is not None and (
        not fight.exchanges
        or not (fight.is_running or last.is_in_play)
        or (last.is_undone_alone and last.exchange == fight.exchanges)
    )
    if order.is_of_sheet or fight.status == "idle" or (order.exchange is None and is_meant):
        if last is None or order.exchange or (last.system and last.system not in update.house.systems.names):
            raise Refusal("no_change_yet" if order.is_of_sheet else "no_exchange_yet")
        with between_fights.among_sheets(update, last.system):
            amending.undo_last(update)
    else:
        revision.undo(update, order.exchange)


def correct(update: Update, order: orders.Correct) -> None:
    fight, name, change = update.fight, order.fighter, order.change
    if isinstance(change, str):
        _correct_narration(update, name)
        return
    is_pending = name in update.scene.intentions and not fight.has_played(name)
    is_for_now = is_pending and (fight.round.has_begun or not fight.exchanges) and order.exchange is None
    if isinstance(change, Intention) and is_for_now and not (fight.takes_turns and turns.has_answered(update, name)):
        meant = intentions.complete_or_refuse(update, name, change)
        if fight.takes_turns:
            del update.scene.intentions[name]  # or the turn would count as taken
        intentions.accept(update, name, meant, reads_back=False)
        update.notice("reading_corrected", name)
    else:
        revision.correct(update, name, change, order.exchange)


def _correct_narration(update: Update, name: str) -> None:
    """Drops an intention that was only narration; else asks again for a narration that was taken too soon."""
    fight = update.fight
    is_unrolled = name in update.scene.intentions and not fight.is_locked(name) and name in fight.round.sources
    if name in fight.next_round.early or is_unrolled:
        intentions.withdraw(update, name)
        update.notice("intention_dropped", name)
    else:
        narrations.ask_again(update, name)
