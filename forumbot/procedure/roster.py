"""Who is in the fight: joining, arming, amending and leaving."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from forumbot.procedure import accounts, saving, sheets
from forumbot.procedure.events import Card, Roster
from forumbot.procedure.state import Seat
from forumbot.procedure.turn import Turn
from forumbot.reading.orders import Enlist, Refusal, Sheet
from rules import play
from rules.errors import MissingTrait
from rules.scene import Fighter, Weapon
from rules.text import fold

MAX_FIGHTERS = 200
MAX_WEAPONS = 20
MAX_TRAITS = 200

Occasion = Literal["joined", "changed", "state", "restored", "round"]


def enlist(turn: Turn, order: Enlist) -> None:
    saved = saving.sheet_for(turn, order, turn.system.name)
    names = _new_names(turn, saved.name, order.copies)
    turn.fight.proposals.pop(fold(order.name), None)
    for name in names:
        fighter = sheets.fighter_from(turn.system, saved, name, saved.name if name != saved.name else "")
        account = accounts.typed(turn, saved.sheet.account or name) if saved.is_player else None
        turn.scene.fighters[name] = fighter
        turn.fight.seats[name] = Seat(account, camp=saved.sheet.camp, is_secret=saved.is_secret)
    assign_sides(turn)
    full = saving.as_it_stands(turn.scene.fighters[names[0]], saved.sheet)
    saving.save(turn, names, lambda new: replace(new, sheet=full), saved)
    show(turn, names, "joined")
    try:
        turn.system.gauge_maximums(turn.scene.fighters[names[0]])
    except MissingTrait as missing:
        turn.notice("trait_will_be_needed", saved.name, trait=missing.trait)


def arm(turn: Turn, names: Sequence[str], weapon: Weapon) -> None:
    fighters = [turn.scene.fighters[name] for name in names]
    if any(len(sheets.with_weapon(fighter.weapons, weapon)) > MAX_WEAPONS for fighter in fighters):
        raise Refusal("too_many_weapons", limit=MAX_WEAPONS)
    for fighter in fighters:
        fighter.weapons = sheets.with_weapon(fighter.weapons, weapon)
    saving.save(turn, names, lambda old: replace(old, weapons=sheets.with_weapon(old.weapons, weapon)))
    show(turn, names, "changed")


def amend(turn: Turn, names: Sequence[str], sheet: Sheet) -> None:
    fight, system = turn.fight, turn.system
    if any(len(turn.scene.fighters[name].traits | sheet.traits) > MAX_TRAITS for name in names):
        raise Refusal("sheet_too_long", limit=MAX_TRAITS)
    if sheet.account and not all(turn.scene.fighters[name].is_player for name in names):
        raise Refusal("npc_has_no_account")
    lasting = Sheet()
    for name in names:
        fighter, seat = turn.scene.fighters[name], fight.seats[name]
        proposal = fight.proposals.pop(fold(name), None) if sheet == Sheet() else None
        change = proposal.sheet if proposal else sheet
        if seat.is_secret and sheet == Sheet():
            _follow_secret_sheet(turn, fighter)
        sheets.amend(system, fighter, change, is_fresh=not fight.exchanges)
        lasting = saving.as_it_stands(fighter, change)
        if change.account:
            seat.account, seat.stand_in, seat.lookalike_told = accounts.typed(turn, change.account), None, False
        seat.camp = change.camp or seat.camp
        if system.is_beaten(fighter):
            fighter.out = fighter.out or sheets.sets_gauge(system, change)
        elif fighter.out and (change == Sheet() or sheets.sets_gauge(system, change)):
            system.bring_back(fighter)
    assign_sides(turn)
    saving.save(turn, names, lambda old: replace(old, sheet=sheets.merged(old.sheet, lasting)))
    show(turn, names, "changed")


def _follow_secret_sheet(turn: Turn, fighter: Fighter) -> None:
    """So that a secret figure can be changed in the staff's topic, and never typed in public. Wounds stay."""
    if saved := turn.services.sheets.find(turn.system.name, fighter.group or fighter.name):
        fresh = sheets.fighter_from(turn.system, saved, fighter.name)
        fighter.traits, fighter.features, fighter.weapons = fresh.traits, fresh.features, fresh.weapons


def remove(turn: Turn, names: Sequence[str]) -> None:
    for name in names:
        turn.scene.fighters[name].out = True
    turn.fight.narrations = [owed for owed in turn.fight.narrations if owed.fighter not in names]
    turn.notice("removed", *names)


def show(turn: Turn, names: Sequence[str], occasion: Occasion) -> None:
    cards = []
    for name in names:
        seat = turn.fight.seats[name]
        account = seat.account.name if seat.account else None
        intention = turn.scene.intentions.get(name) if occasion == "state" else None
        cards.append(Card(turn.scene.fighters[name].copy(), account, seat.is_secret, intention, seat.camp))
    turn.emit(Roster(tuple(cards), occasion, turn.scene.round, turn.system.name, turn.fight.wait is not None))


def _new_names(turn: Turn, name: str, copies: int | None) -> list[str]:
    """Reinforcements take the next numbers of their group."""
    fighters = turn.scene.fighters
    taken = set(map(fold, fighters))
    if len(fighters) + (copies or 1) > MAX_FIGHTERS:
        raise Refusal("too_many_fighters", limit=MAX_FIGHTERS)
    if fold(name) in taken or (copies is None and any(fold(one.group) == fold(name) for one in fighters.values())):
        raise Refusal("already_there", name=name)
    if copies is None:
        return [name]
    numbered = (f"{name} {number}" for number in range(1, MAX_FIGHTERS + 1))
    return [free for free in numbered if fold(free) not in taken][:copies]


def assign_sides(turn: Turn) -> None:
    camps = {name: f"camp:{fold(seat.camp)}" for name, seat in turn.fight.seats.items() if seat.camp}
    play.assign_sides(turn.scene.fighters, camps)
