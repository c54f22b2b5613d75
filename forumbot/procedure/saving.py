"""Sheets that outlive a fight: those that are saved, and those that players propose."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from forumbot.procedure import accounts, sheets
from forumbot.procedure.events import Card, Roster
from forumbot.procedure.turn import Turn
from forumbot.reading.orders import Enlist, Refusal, SavedSheet, Sheet
from rules.registry import SYSTEMS
from rules.scene import Fighter
from rules.text import fold

MAX_PROPOSALS = 50


def sheet_for(turn: Turn, order: Enlist, system: str) -> SavedSheet:
    """The sheet as typed; with no traits, the one that a player proposed, or else the saved one."""
    if order.sheet.traits:
        return SavedSheet(system, order.name, order.is_player, order.sheet)
    proposal = turn.fight.proposals.get(fold(order.name))
    saved = turn.services.sheets.find(system, order.name)
    # A proposal with no account only amends a fighter, and `!fiche` accepts it.
    if proposal and proposal.system == system and proposal.sheet.account and order.is_player:
        saved = saved if saved and saved.is_secret else proposal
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
    saved = None if seat else turn.services.sheets.find(proposal.system, proposal.name)
    owner = accounts.typed(turn, saved.sheet.account or saved.name) if saved and saved.is_player else None
    is_anothers = proposal.name not in turn.characters() if seat else bool(owner and owner.id != turn.author.id)
    if is_anothers or (earlier and earlier.sheet.account not in (None, account)):
        raise Refusal("name_taken", name=proposal.name)
    proposal = replace(proposal, sheet=replace(proposal.sheet, account=account, camp=None))
    proposals[fold(proposal.name)] = proposal
    if len(proposals) > MAX_PROPOSALS:
        del proposals[next(iter(proposals))]
    turn.emit(Roster((sheet_card(turn, proposal),), "proposed", turn.scene.round, proposal.system))
    turn.notice("amendment_proposed" if seat else "sheet_proposed", proposal.name)


def sheet_card(turn: Turn, saved: SavedSheet) -> Card:
    fighter = sheets.fighter_from(SYSTEMS[saved.system], saved, saved.name)
    account = accounts.typed(turn, saved.sheet.account).name if saved.sheet.account else None
    return Card(fighter, account, saved.is_secret)


def save(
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


def as_it_stands(fighter: Fighter, change: Sheet) -> Sheet:
    """A change to a sheet, with each trait at its full value."""
    traits = {trait: value for trait, value in fighter.traits.items() if trait in change.traits}
    return Sheet(traits, features=change.features)
