"""Who is in the fight: joining, arming, amending and leaving."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from forumbot.procedure import accounts, sheets
from forumbot.procedure.events import Card, Roster
from forumbot.procedure.state import Seat
from forumbot.procedure.turn import Turn
from forumbot.reading.orders import Enlist, Refusal, SavedSheet, Sheet
from rules import play
from rules.registry import SYSTEMS
from rules.scene import Fighter, Weapon
from rules.text import fold

MAX_FIGHTERS = 200
MAX_WEAPONS = 20
MAX_TRAITS = 200
MAX_PROPOSALS = 50

Occasion = Literal["joined", "changed", "state", "restored", "round"]


def enlist(turn: Turn, order: Enlist) -> None:
    saved = sheet_for(turn, order, turn.system.name)
    names = _new_names(turn, saved.name, order.copies)
    turn.fight.proposals.pop(fold(order.name), None)
    for name in names:
        fighter = sheets.fighter_from(turn.system, saved, name, saved.name if name != saved.name else "")
        account = accounts.typed(turn, saved.sheet.account or name) if saved.is_player else None
        turn.scene.fighters[name] = fighter
        turn.fight.seats[name] = Seat(account, camp=saved.sheet.camp, is_secret=saved.is_secret)
    assign_sides(turn)
    full = _as_it_stands(turn.scene.fighters[names[0]], saved.sheet)
    _save(turn, names, lambda new: replace(new, sheet=full), saved)
    show(turn, names, "joined")


def sheet_for(turn: Turn, order: Enlist, system: str) -> SavedSheet:
    """The sheet as typed; with no traits, the one that a player proposed, or else the saved one."""
    if order.sheet.traits:
        return SavedSheet(system, order.name, order.is_player, order.sheet)
    proposal = turn.fight.proposals.get(fold(order.name))
    saved = proposal if proposal and proposal.system == system else turn.services.sheets.find(system, order.name)
    if saved is None:
        raise Refusal("no_saved_sheet", name=order.name)
    if saved.is_secret and order.is_player:
        raise Refusal("sheet_is_secret", name=order.name)
    return replace(saved, is_player=order.is_player, sheet=sheets.merged(saved.sheet, order.sheet))


def propose(turn: Turn, proposal: SavedSheet) -> None:
    """A player's sheet counts once a GM accepts it."""
    if turn.author.id is None or not (proposal.sheet.traits or proposal.sheet.features):
        raise Refusal("gm_only")
    proposals = turn.fight.proposals
    seat = turn.fight.seats.get(proposal.name)
    account = None if seat else accounts.stored(turn.author)
    earlier = proposals.get(fold(proposal.name))
    if (seat and proposal.name not in turn.characters()) or (earlier and earlier.sheet.account != account):
        raise Refusal("name_taken", name=proposal.name)
    proposal = replace(proposal, sheet=replace(proposal.sheet, account=account, camp=None))
    proposals[fold(proposal.name)] = proposal
    if len(proposals) > MAX_PROPOSALS:
        del proposals[next(iter(proposals))]
    turn.emit(Roster((sheet_card(turn, proposal),), "proposed", turn.scene.round, proposal.system))
    turn.notice("amendment_proposed" if seat else "sheet_proposed", proposal.name)


def arm(turn: Turn, names: Sequence[str], weapon: Weapon) -> None:
    fighters = [turn.scene.fighters[name] for name in names]
    if any(len(sheets.with_weapon(fighter.weapons, weapon)) > MAX_WEAPONS for fighter in fighters):
        raise Refusal("too_many_weapons", limit=MAX_WEAPONS)
    for fighter in fighters:
        fighter.weapons = sheets.with_weapon(fighter.weapons, weapon)
    _save(turn, names, lambda old: replace(old, weapons=sheets.with_weapon(old.weapons, weapon)))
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
        lasting = _as_it_stands(fighter, change)
        if change.account:
            seat.account, seat.stand_in, seat.lookalike_told = accounts.typed(turn, change.account), None, False
        seat.camp = change.camp or seat.camp
        if system.is_beaten(fighter):
            fighter.out = fighter.out or sheets.sets_gauge(system, change)
        elif fighter.out and (change == Sheet() or sheets.sets_gauge(system, change)):
            system.bring_back(fighter)
    assign_sides(turn)
    _save(turn, names, lambda old: replace(old, sheet=sheets.merged(old.sheet, lasting)))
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


def sheet_card(turn: Turn, saved: SavedSheet) -> Card:
    fighter = sheets.fighter_from(SYSTEMS[saved.system], saved, saved.name)
    account = accounts.typed(turn, saved.sheet.account).name if saved.sheet.account else None
    return Card(fighter, account, saved.is_secret)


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


def _save(
    turn: Turn, names: Sequence[str], change: Callable[[SavedSheet], SavedSheet], first: SavedSheet | None = None
) -> None:
    """Only what the GM writes is saved, never a wound. A group's sheet follows what is done to all of it."""
    fighters = turn.scene.fighters
    for name in {fighters[name].group or name: name for name in names}.values():
        fighter = fighters[name]
        old = turn.services.sheets.find(turn.system.name, fighter.group or name)
        members = {other.name for other in fighters.values() if fighter.group and other.group == fighter.group}
        is_secret = turn.fight.seats[name].is_secret or bool(old and old.is_secret)
        base = first or old
        if base and not is_secret and members <= set(names):
            new = change(base)
            account = turn.fight.seats[name].account
            sheet = replace(new.sheet, camp=None, account=accounts.stored(account) if account else None)
            turn.services.sheets.save(replace(new, sheet=sheet, is_secret=turn.is_staff_topic and not new.is_player))


def _as_it_stands(fighter: Fighter, change: Sheet) -> Sheet:
    """A change to a sheet, with each trait at its full value."""
    traits = {trait: value for trait, value in fighter.traits.items() if trait in change.traits}
    return Sheet(traits, features=change.features)
