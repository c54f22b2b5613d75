"""Where no fight is running, prose may still ask for a test or answer one, so it is read among the saved sheets."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from forumbot.procedure.characters import between_fights
from forumbot.procedure.intake.moves import take_moves
from forumbot.procedure.update import Update
from forumbot.reading.commands.formulas import has_dice
from forumbot.reading.moves import Move, RollRequest
from forumbot.reading.parts import Parts

Read = Callable[[Parts], Sequence[Move]]


def take(update: Update, parts: Parts, moves: Sequence[Move], read: Read) -> bool:
    """`moves` is the first reading, among the topic's own fighters. False if that one stands."""
    requests = [move for move in moves if isinstance(move, RollRequest)]
    system = between_fights.awaited_in(update)
    guests: tuple[str, ...] = ()
    if not system and not any(between_fights.is_for_fighters(update, request) for request in requests):
        parts = replace(parts, passages=tuple(passage for passage in parts.passages if passage.is_hrp))
        names_dice = any(has_dice(passage.text) for passage in parts.passages)
        if parts.passages and (update.by_gm or requests or names_dice):
            system = between_fights.best_for(update, lambda: _requests(update, read(parts)))
        if update.by_gm and names_dice:
            usual = system or update.system.name
            guests = _asked_without_sheet(update, usual, parts, read)
            system = usual if guests else system
    with between_fights.among_sheets(update, system, guests):
        take_moves(update, _addressed(update, read(parts)) if system else ())
    return bool(system)


def _addressed(update: Update, moves: Sequence[Move]) -> list[Move]:
    """A test that the GM asks of everyone, or of nobody in particular, is for those of the topic alone."""
    present = update.present or ()
    return [
        replace(move, fighters=tuple(name for name in move.fighters or present if name in present))
        if isinstance(move, RollRequest) and not move.roll_now and (move.everyone or _is_for_anyone(move))
        else move
        for move in moves
    ]


def _is_for_anyone(request: RollRequest) -> bool:
    return bool(request.trial.traits) and not request.fighters


def _requests(update: Update, moves: Sequence[Move]) -> list[RollRequest]:
    found = (move for move in _addressed(update, moves) if isinstance(move, RollRequest))
    return [request for request in found if request.fighters and (update.by_gm or request.trial.traits)]


def _asked_without_sheet(update: Update, system: str, parts: Parts, read: Read) -> tuple[str, ...]:
    """A formula in plain figures can be asked of any member who has written in the topic."""
    if system not in update.house.systems.names:
        return ()
    with between_fights.among_sheets(update, system):
        members, has_players = between_fights.without_sheet(update), bool(update.present)
    with between_fights.among_sheets(update, system, members):
        plain = [one for one in _requests(update, read(parts)) if one.trial.dice and not one.trial.traits]
    # Where some have a character, `tout le monde` means those.
    asked = {name for one in plain if not one.roll_now and not (one.everyone and has_players) for name in one.fighters}
    return tuple(name for name in members if name in asked)[: between_fights.MAX_STRANGERS]
