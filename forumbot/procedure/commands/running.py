"""Runs a command: who may, when, for whom, and what it leaves in the log."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from forumbot.errors import Refusal
from forumbot.model.events import Flagged, Overridden
from forumbot.model.memo import CommandText
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.characters import between_fights, roster, saving
from forumbot.procedure.commands import inquiries, lifecycle, rulings
from forumbot.procedure.resolving import choices, revision
from forumbot.procedure.rolling import requests
from forumbot.procedure.update import Update
from forumbot.procedure.waiting import deadlines
from forumbot.reading import commands, orders
from forumbot.reading.orders import Order
from rules.errors import RuleError

MAX_REPEATS = 3  # of one inquiry in a post: the odds can take a second to work out

_RUNNING = ("open", "paused")
_OPENED = (*_RUNNING, "closed")
_ALWAYS = (*_OPENED, "idle")


class _Rights(NamedTuple):
    statuses: tuple[str, ...]
    is_for_gm: bool = False
    # When a GM's use of it is an override: always, once dice have been rolled, or when it is for someone's character.
    logged: Literal["", "override", "in_play", "for_player", "pacing"] = ""
    is_inquiry: bool = False


_RIGHTS = {
    "combat": _Rights(_ALWAYS, True),
    "pj": _Rights(_ALWAYS, False, "in_play"),
    "pnj": _Rights(_ALWAYS, True, "in_play"),
    "arme": _Rights(_ALWAYS, True, "in_play"),
    "fiche": _Rights(_ALWAYS, False, "override"),
    "action": _Rights(("open",), False, "for_player"),
    "jet": _Rights(_ALWAYS, False, "for_player"),
    "demande": _Rights(_OPENED, True, "in_play"),
    "modif": _Rights(_RUNNING, True, "override"),
    "effet": _Rights(_RUNNING, True, "override"),
    "surprise": _Rights(_RUNNING, True, "override"),
    "corrige": _Rights(_OPENED, True, "override"),
    "annule": _Rights(_OPENED, True, "override"),
    "choix": _Rights(_OPENED, False, "in_play"),
    "suite": _Rights(("open",), True, "pacing"),
    "hors": _Rights(_RUNNING, True, "override"),
    "pause": _Rights(_RUNNING, True, "pacing"),
    "reprise": _Rights(_OPENED, True, "pacing"),
    "fin": _Rights(_RUNNING, True, "pacing"),
    "alias": _Rights(_RUNNING, True),
    "ordre": _Rights(_RUNNING, False, "for_player"),
    "délègue": _Rights(_RUNNING, False, "for_player"),
    "absent": _Rights(_RUNNING),
    "état": _Rights(_OPENED, is_inquiry=True),
    "chances": _Rights(_RUNNING, is_inquiry=True),
    "journal": _Rights(_ALWAYS, is_inquiry=True),
    "aide": _Rights(_ALWAYS, is_inquiry=True),
}


def name_of(update: Update, command: CommandText) -> str | None:
    return commands.canonical(command.word, update.services.house.language)


def run(update: Update, command: CommandText) -> bool:
    """Whether it was accepted. One that is refused changes nothing: every handler checks before it acts."""
    name = name_of(update, command)
    rights = _RIGHTS[name] if name else _Rights(_ALWAYS)
    if name and rights.is_inquiry:
        update.inquiries.append(name)
        if update.is_throttled or update.inquiries.count(name) > MAX_REPEATS:
            return False
    order = None
    try:
        _check_allowed(update, rights)
        if _is_for_saved_sheets(update, name, command):
            between_fights.run(update, command)
        else:
            order = commands.read(command, update.context())
            _HANDLERS[type(order)](update, order)
    except (Refusal, RuleError) as error:
        update.refuse(error, name)
        return False
    update.memo.commands.append(command)
    update.note_read("command", name=name)
    if name and update.by_gm and update.fight.status != "idle":
        _log(update, name, command, getattr(order, "fighters", ()))
    return True


def _check_allowed(update: Update, rights: _Rights) -> None:
    if rights.is_for_gm and not update.by_gm:
        raise Refusal("gm_only")
    if update.fight.status not in rights.statuses:
        raise Refusal("fight_is_paused" if update.fight.status == "paused" else "no_fight")


def _is_for_saved_sheets(update: Update, name: str | None, command: CommandText) -> bool:
    """Once a fight is closed, its own fighters still answer to their names."""
    if update.fight.is_running or name not in between_fights.COMMANDS:
        return False
    if update.fight.status == "idle" or name in ("pj", "pnj"):
        return True
    try:
        commands.read(command, update.context())
    except (Refusal, RuleError):
        return True
    return False


def _log(update: Update, name: str, command: CommandText, fighters: tuple[str, ...]) -> None:
    """Setting a fight up is no override; nor is running its NPCs."""
    if name == "jet":
        fighters += tuple(one for one, post in update.fight.round.requests.items() if post == update.post)
    others = [one for one in fighters if update.scene.fighters[one].is_player and one not in update.characters()]
    logged = _RIGHTS[name].logged
    is_override = {"override": True, "in_play": update.fight.steps > 0, "for_player": bool(others)}.get(logged, False)
    if update.post is None or not (is_override or logged == "pacing"):
        return
    text = f"!{command.word} {command.rest}".strip()
    update.emit(Overridden(update.post, update.author, name, text))
    if is_override and update.characters():
        update.emit(Flagged("gm_override", update.post, update.author, after=text))


def _whom(update: Update, named: tuple[str, ...], *, takes_all: bool = False) -> tuple[str, ...]:
    """Those named, if the author may speak for them; else the author's only, or only awaited, character."""
    own = update.characters()
    update.check_speaks_for(named)
    if named or (own and takes_all):
        return named or own
    standing = [name for name in own or update.voices() if not update.scene.fighters[name].out] or list(own)
    awaited = [name for name in standing if name in update.fight.awaited]
    for candidates in (standing, awaited):
        if len(candidates) == 1:
            return (candidates[0],)
    raise Refusal("fighter_needed" if standing or update.by_gm else "no_character")


def _enlist(update: Update, order: orders.Enlist) -> None:
    if update.by_gm:
        roster.enlist(update, order)
    else:
        saving.propose(update, SavedSheet(update.system.name, order.name, True, order.sheet))


def _amend(update: Update, order: orders.Amend) -> None:
    if update.by_gm:
        roster.amend(update, _whom(update, order.fighters), order.sheet)
    elif set(order.fighters) <= set(update.characters()):
        saving.propose(update, SavedSheet(update.system.name, _whom(update, order.fighters)[0], True, order.sheet))
    else:
        raise Refusal("gm_only")


def _roll_now(update: Update, order: orders.RollNow) -> None:
    names = _whom(update, order.fighters) if order.fighters else requests.rollers(update, order.trial)
    requests.request(update, names, order.trial)


def _choose(update: Update, order: orders.Choose) -> None:
    choices.choose(update, _whom(update, order.fighters) if order.fighters else (), order.option)


def _demand(update: Update, order: orders.Demand) -> None:
    names = order.fighters or tuple(name for name in update.fight.awaited if update.scene.fighters[name].is_player)
    if not names:
        raise Refusal("fighter_needed")
    requests.demand(update, names, order.trial, of_everyone=order.everyone)


def _leave(update: Update, order: orders.Leave) -> None:
    names = _whom(update, order.fighters) if order.fighters else update.voices()
    if not names:
        raise Refusal("no_character")
    rulings.leave(update, names, order.duration.total_seconds())


def _stop_waiting(update: Update) -> None:
    is_unseen = update.fight.clock.prompt_post is None if update.fight.wait else update.fight.is_undone
    if is_unseen:
        raise Refusal("prompt_unseen")
    deadlines.stop_waiting(update, update.fight.wait)


_BARE: dict[str, Callable[[Update], None]] = {
    "suite": _stop_waiting,
    "pause": lifecycle.pause,
    "reprise": lifecycle.resume,
    "fin": lifecycle.end,
    "état": inquiries.state,
    "journal": inquiries.journal,
    "aide": inquiries.help_,
}
_HANDLERS: dict[type[Order], Callable[[Update, Any], None]] = {
    orders.Open: lifecycle.open_fight,
    orders.Enlist: _enlist,
    orders.Arm: lambda update, order: roster.arm(update, _whom(update, order.fighters), order.weapon),
    orders.Amend: _amend,
    orders.Act: lambda update, order: rulings.act(update, _whom(update, order.fighters), order.intention),
    orders.StandingOrder: lambda update, order: rulings.set_order(
        update, _whom(update, order.fighters), order.intention
    ),
    orders.RollNow: _roll_now,
    orders.AutoRoll: lambda update, order: rulings.roll_unasked(
        update, _whom(update, order.fighters, takes_all=True), order.enabled
    ),
    orders.Demand: _demand,
    orders.Modify: lambda update, order: rulings.modify(update, _whom(update, order.fighters), order.modifier),
    orders.Affect: lambda update, order: rulings.affect(update, _whom(update, order.fighters), order),
    orders.Surprise: lambda update, order: rulings.surprise(update, _whom(update, order.fighters)),
    orders.Correct: rulings.correct,
    orders.Undo: lambda update, order: revision.undo(update, order.exchange),
    orders.Choose: _choose,
    orders.Remove: lambda update, order: roster.remove(update, _whom(update, order.fighters)),
    orders.Alias: lambda update, order: rulings.alias(update, _whom(update, order.fighters), order.names),
    orders.Delegate: lambda update, order: rulings.delegate(
        update, _whom(update, order.fighters, takes_all=True), order.stand_in
    ),
    orders.Leave: _leave,
    orders.Odds: inquiries.chances,
    orders.Bare: lambda update, order: _BARE[order.name](update),
}
