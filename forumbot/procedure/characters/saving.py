"""Sheets that outlive a fight: those that are saved, and those that players propose."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.events import Card, Roster
from forumbot.model.sheet import SavedSheet, Sheet
from forumbot.procedure.characters import accounts, sheets
from forumbot.procedure.update import Update
from forumbot.reading.orders import Enlist
from rules.scene import Fighter
from rules.text import fold

MAX_PROPOSALS = 50


def sheet_for(update: Update, order: Enlist, system: str) -> SavedSheet:
    """The sheet as typed; with no traits, the one that a player proposed, or else the saved one."""
    if order.sheet.traits:
        return SavedSheet(system, order.name, order.is_player, order.sheet)
    proposal = update.fight.proposals.get(fold(order.name))
    saved = update.sheets.find(system, order.name)
    # A proposal with no account only amends a fighter, and `!fiche` accepts it.
    if proposal and proposal.system == system and proposal.sheet.account and order.is_player:
        saved = saved if saved and saved.is_secret else proposal
    if saved is None and update.system.has_defaults and (update.fight.is_running or order.sheet.features):
        return SavedSheet(system, order.name, order.is_player, order.sheet)
    if saved is None:
        raise Refusal("no_saved_sheet", name=order.name)
    if saved.is_secret and order.is_player:
        raise Refusal("sheet_is_secret", name=order.name)
    return replace(saved, is_player=order.is_player, sheet=sheets.merged(saved.sheet, order.sheet))


def propose(update: Update, proposal: SavedSheet) -> None:
    """A player's sheet counts once a GM accepts it."""
    if update.author.id is None or not (proposal.sheet.traits or proposal.sheet.features):
        raise Refusal("gm_only")
    proposals = update.fight.proposals
    seat = update.fight.seats.get(proposal.name)
    account = None if seat else accounts.stored(update.author)
    earlier = proposals.get(fold(proposal.name))
    saved = None if seat else update.sheets.find(proposal.system, proposal.name)
    owner = accounts.typed(update, saved.sheet.account or saved.name) if saved and saved.is_player else None
    is_anothers = proposal.name not in update.characters() if seat else bool(owner and owner.id != update.author.id)
    if is_anothers or (earlier and earlier.sheet.account not in (None, account)):
        raise Refusal("name_taken", name=proposal.name)
    proposal = replace(proposal, sheet=replace(proposal.sheet, account=account, camp=None))
    proposals[fold(proposal.name)] = proposal
    if len(proposals) > MAX_PROPOSALS:
        del proposals[next(iter(proposals))]
    update.emit(Roster((sheet_card(update, proposal),), "proposed", update.scene.round, proposal.system))
    update.notice("amendment_proposed" if seat else "sheet_proposed", proposal.name)


def sheet_card(update: Update, saved: SavedSheet) -> Card:
    fighter = sheets.fighter_from(
        update.house.systems.speaking_of(saved.system, update.fight.settings), saved, saved.name
    )
    account = accounts.typed(update, saved.sheet.account).name if saved.sheet.account else None
    return Card(fighter, account, saved.is_secret)


def save(
    update: Update, names: Sequence[str], change: Callable[[SavedSheet], SavedSheet], first: SavedSheet | None = None
) -> None:
    """Only what the GM writes is saved, never a wound. A group's sheet follows what is done to all of it."""
    fighters = update.scene.fighters
    for name in {fighters[name].group or name: name for name in names}.values():
        fighter = fighters[name]
        old = update.sheets.find(update.system.name, fighter.group or name)
        members = {other.name for other in fighters.values() if fighter.group and other.group == fighter.group}
        is_secret = update.fight.seats[name].is_secret or bool(old and old.is_secret)
        base = first or old
        if base and not is_secret and members <= set(names):
            new = change(base)
            account = update.fight.seats[name].account
            sheet = replace(new.sheet, camp=None, account=accounts.stored(account) if account else None)
            update.sheets.save(replace(new, sheet=sheet, is_secret=update.is_staff_topic and not new.is_player))


def as_it_stands(fighter: Fighter, change: Sheet) -> Sheet:
    """A change to a sheet, with each trait at its full value."""
    traits = {trait: value for trait, value in fighter.traits.items() if trait in change.traits}
    return Sheet(traits, features=change.features)
