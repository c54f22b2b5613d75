"""Runs a command: who may, when, for whom, and what it leaves in the log."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from forumbot.procedure import (
    choices,
    deadlines,
    inquiries,
    lifecycle,
    lobby,
    requests,
    revision,
    roster,
    rulings,
    saving,
)
from forumbot.procedure.events import Flagged, Overridden
from forumbot.procedure.turn import Turn
from forumbot.reading import commands, orders
from forumbot.reading.orders import Order, Refusal, SavedSheet
from forumbot.reading.parts import CommandText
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


def name_of(turn: Turn, command: CommandText) -> str | None:
    return commands.canonical(command.word, turn.services.house.language)


def run(turn: Turn, command: CommandText) -> bool:
    """Whether it was accepted. One that is refused changes nothing: every handler checks before it acts."""
    name = name_of(turn, command)
    rights = _RIGHTS[name] if name else _Rights(_ALWAYS)
    if name and rights.is_inquiry:
        turn.inquiries.append(name)
        if turn.is_throttled or turn.inquiries.count(name) > MAX_REPEATS:
            return False
    order = None
    try:
        _check_allowed(turn, rights)
        if _is_for_saved_sheets(turn, name, command):
            lobby.run(turn, command)
        else:
            order = commands.read(command, turn.context())
            _HANDLERS[type(order)](turn, order)
    except (Refusal, RuleError) as error:
        turn.refuse(error, name)
        return False
    turn.memo.commands.append(command)
    turn.note_read("command", name=name)
    if name and turn.by_gm and turn.fight.status != "idle":
        _log(turn, name, command, getattr(order, "fighters", ()))
    return True


def _check_allowed(turn: Turn, rights: _Rights) -> None:
    if rights.is_for_gm and not turn.by_gm:
        raise Refusal("gm_only")
    if turn.fight.status not in rights.statuses:
        raise Refusal("fight_is_paused" if turn.fight.status == "paused" else "no_fight")


def _is_for_saved_sheets(turn: Turn, name: str | None, command: CommandText) -> bool:
    """Once a fight is closed, its own fighters still answer to their names."""
    if turn.fight.is_running or name not in lobby.COMMANDS:
        return False
    if turn.fight.status == "idle" or name in ("pj", "pnj"):
        return True
    try:
        commands.read(command, turn.context())
    except (Refusal, RuleError):
        return True
    return False


def _log(turn: Turn, name: str, command: CommandText, fighters: tuple[str, ...]) -> None:
    """Setting a fight up is no override; nor is running its NPCs."""
    if name == "jet":
        fighters += tuple(one for one, post in turn.fight.round.requests.items() if post == turn.post)
    others = [one for one in fighters if turn.scene.fighters[one].is_player and one not in turn.characters()]
    logged = _RIGHTS[name].logged
    is_override = {"override": True, "in_play": turn.fight.steps > 0, "for_player": bool(others)}.get(logged, False)
    if turn.post is None or not (is_override or logged == "pacing"):
        return
    text = f"!{command.word} {command.rest}".strip()
    turn.emit(Overridden(turn.post, turn.author, name, text))
    if is_override and turn.characters():
        turn.emit(Flagged("gm_override", turn.post, turn.author, after=text))


def _whom(turn: Turn, named: tuple[str, ...], *, takes_all: bool = False) -> tuple[str, ...]:
    """Those named, if the author may speak for them; else the author's only, or only awaited, character."""
    own = turn.characters()
    turn.check_speaks_for(named)
    if named or (own and takes_all):
        return named or own
    standing = [name for name in own or turn.voices() if not turn.scene.fighters[name].out] or list(own)
    awaited = [name for name in standing if name in turn.fight.awaited]
    for candidates in (standing, awaited):
        if len(candidates) == 1:
            return (candidates[0],)
    raise Refusal("fighter_needed" if standing or turn.by_gm else "no_character")


def _enlist(turn: Turn, order: orders.Enlist) -> None:
    if turn.by_gm:
        roster.enlist(turn, order)
    else:
        saving.propose(turn, SavedSheet(turn.system.name, order.name, True, order.sheet))


def _amend(turn: Turn, order: orders.Amend) -> None:
    if turn.by_gm:
        roster.amend(turn, _whom(turn, order.fighters), order.sheet)
    elif set(order.fighters) <= set(turn.characters()):
        saving.propose(turn, SavedSheet(turn.system.name, _whom(turn, order.fighters)[0], True, order.sheet))
    else:
        raise Refusal("gm_only")


def _roll_now(turn: Turn, order: orders.RollNow) -> None:
    names = _whom(turn, order.fighters) if order.fighters else requests.rollers(turn, order.trial)
    requests.request(turn, names, order.trial)


def _choose(turn: Turn, order: orders.Choose) -> None:
    choices.choose(turn, _whom(turn, order.fighters) if order.fighters else (), order.option)


def _demand(turn: Turn, order: orders.Demand) -> None:
    names = order.fighters or tuple(name for name in turn.fight.awaited if turn.scene.fighters[name].is_player)
    if not names:
        raise Refusal("fighter_needed")
    requests.demand(turn, names, order.trial, of_everyone=order.everyone)


def _leave(turn: Turn, order: orders.Leave) -> None:
    names = _whom(turn, order.fighters) if order.fighters else turn.voices()
    if not names:
        raise Refusal("no_character")
    rulings.leave(turn, names, order.duration.total_seconds())


def _stop_waiting(turn: Turn) -> None:
    is_unseen = turn.fight.clock.prompt_post is None if turn.fight.wait else turn.fight.is_undone
    if is_unseen:
        raise Refusal("prompt_unseen")
    deadlines.stop_waiting(turn, turn.fight.wait)


_BARE: dict[str, Callable[[Turn], None]] = {
    "suite": _stop_waiting,
    "pause": lifecycle.pause,
    "reprise": lifecycle.resume,
    "fin": lifecycle.end,
    "état": inquiries.state,
    "journal": inquiries.journal,
    "aide": inquiries.help_,
}
_HANDLERS: dict[type[Order], Callable[[Turn, Any], None]] = {
    orders.Open: lifecycle.open_fight,
    orders.Enlist: _enlist,
    orders.Arm: lambda turn, order: roster.arm(turn, _whom(turn, order.fighters), order.weapon),
    orders.Amend: _amend,
    orders.Act: lambda turn, order: rulings.act(turn, _whom(turn, order.fighters), order.intention),
    orders.StandingOrder: lambda turn, order: rulings.set_order(turn, _whom(turn, order.fighters), order.intention),
    orders.RollNow: _roll_now,
    orders.AutoRoll: lambda turn, order: rulings.roll_unasked(
        turn, _whom(turn, order.fighters, takes_all=True), order.enabled
    ),
    orders.Demand: _demand,
    orders.Modify: lambda turn, order: rulings.modify(turn, _whom(turn, order.fighters), order.modifier),
    orders.Affect: lambda turn, order: rulings.affect(turn, _whom(turn, order.fighters), order),
    orders.Surprise: lambda turn, order: rulings.surprise(turn, _whom(turn, order.fighters)),
    orders.Correct: rulings.correct,
    orders.Undo: lambda turn, order: revision.undo(turn, order.exchange),
    orders.Choose: _choose,
    orders.Remove: lambda turn, order: roster.remove(turn, _whom(turn, order.fighters)),
    orders.Alias: lambda turn, order: rulings.alias(turn, _whom(turn, order.fighters), order.names),
    orders.Delegate: lambda turn, order: rulings.delegate(
        turn, _whom(turn, order.fighters, takes_all=True), order.stand_in
    ),
    orders.Leave: _leave,
    orders.Odds: inquiries.chances,
    orders.Bare: lambda turn, order: _BARE[order.name](turn),
}
