"""Runs a command: who may, when, for whom, and what it leaves in the log."""

from collections.abc import Callable
from typing import Any

from forumbot.procedure import choices, deadlines, inquiries, lifecycle, lobby, revision, rolls, roster, rulings
from forumbot.procedure.events import Flagged, Overridden
from forumbot.procedure.turn import Turn
from forumbot.reading import commands, orders
from forumbot.reading.orders import Order, Refusal, SavedSheet
from forumbot.reading.parts import CommandText
from rules.errors import RuleError

_FOR_GM = {"combat", "pnj", "arme", "demande", "modif", "effet", "surprise", "corrige", "annule", "suite", "hors"}
_FOR_GM |= {"pause", "reprise", "fin", "alias"}
_WITH_NO_FIGHT = {"combat", "aide", "journal", "jet"}
_ONCE_CLOSED = {"reprise", "corrige", "annule", "choix", "état", "fiche", "arme", "demande"}
_WHILE_OPEN_ONLY = {"action", "suite"}
_OVERRIDES = {"fiche", "modif", "effet", "surprise", "corrige", "annule", "hors"}
_OVERRIDES_IN_PLAY = {"arme", "pj", "pnj", "demande", "choix"}
_OVERRIDES_FOR_PLAYERS = {"action", "jet", "ordre", "délègue"}
_PACING = {"suite", "pause", "reprise", "fin"}
_ANSWERS = {"état", "chances", "journal", "aide"}


def name_of(turn: Turn, command: CommandText) -> str | None:
    return commands.canonical(command.word, turn.services.house.language)


def run(turn: Turn, command: CommandText) -> bool:
    """Whether it was accepted. One that is refused changes nothing: every handler checks before it acts."""
    name = name_of(turn, command)
    if name in _ANSWERS and turn.is_throttled:
        return False
    order = None
    try:
        _check_allowed(turn, name)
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


def _check_allowed(turn: Turn, name: str | None) -> None:
    status = turn.fight.status
    if name in _FOR_GM and not turn.by_gm:
        raise Refusal("gm_only")
    if name is None or name in _WITH_NO_FIGHT or name in lobby.COMMANDS:
        return
    if status == "idle" or (status == "closed" and name not in _ONCE_CLOSED):
        raise Refusal("no_fight")
    if status == "paused" and name in _WHILE_OPEN_ONLY:
        raise Refusal("fight_is_paused")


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
    is_override = (
        name in _OVERRIDES
        or (name in _OVERRIDES_IN_PLAY and turn.fight.steps > 0)
        or (name in _OVERRIDES_FOR_PLAYERS and bool(others))
    )
    if turn.post is None or not (is_override or name in _PACING):
        return
    text = f"!{command.word} {command.rest}".strip()
    turn.emit(Overridden(turn.post, turn.author, name, text))
    if is_override and turn.characters():
        turn.emit(Flagged("gm_override", turn.post, turn.author, after=text))


def _whom(turn: Turn, named: tuple[str, ...], *, takes_all: bool = False) -> tuple[str, ...]:
    """Those named, if the author may speak for them; else the author's only, or only awaited, character."""
    own = turn.characters()
    if others := [name for name in named if name not in own and not turn.by_gm]:
        raise Refusal("not_your_fighter", name=others[0])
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
        roster.propose(turn, SavedSheet(turn.system.name, order.name, True, order.sheet))


def _amend(turn: Turn, order: orders.Amend) -> None:
    if turn.by_gm:
        roster.amend(turn, _whom(turn, order.fighters), order.sheet)
    elif set(order.fighters) <= set(turn.characters()):
        roster.propose(turn, SavedSheet(turn.system.name, _whom(turn, order.fighters)[0], True, order.sheet))
    else:
        raise Refusal("gm_only")


def _roll_now(turn: Turn, order: orders.RollNow) -> None:
    names = _whom(turn, order.fighters) if order.fighters else rolls.rollers(turn, order.trial)
    rolls.request(turn, names, order.trial)


def _choose(turn: Turn, order: orders.Choose) -> None:
    choices.choose(turn, _whom(turn, order.fighters) if order.fighters else (), order.option)


def _demand(turn: Turn, order: orders.Demand) -> None:
    names = order.fighters or tuple(name for name in turn.fight.awaited if turn.scene.fighters[name].is_player)
    if not names:
        raise Refusal("fighter_needed")
    rolls.demand(turn, names, order.trial, of_everyone=order.everyone)


def _leave(turn: Turn, order: orders.Leave) -> None:
    names = _whom(turn, order.fighters) if order.fighters else turn.voices()
    if not names:
        raise Refusal("no_character")
    rulings.leave(turn, names, order.duration.total_seconds())


def _stop_waiting(turn: Turn) -> None:
    if turn.fight.wait and turn.fight.clock.prompt_post is None:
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
