"""Sheets that outlive a fight: those that are saved, and those that players propose."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.events import Card, Roster
from forumbot.model.sheet import Amended, SavedSheet, Sheet
from forumbot.procedure.characters import accounts, condition, edits, sheets, suiting
from forumbot.procedure.update import Update
from forumbot.reading.orders import Enlist
from rules.text import fold

MAX_PROPOSALS = 50


def sheet_for(update: Update, order: Enlist) -> SavedSheet:
    """The sheet as typed; with no traits, the one that a player proposed, or else the saved one."""
    system = update.system.name
    saved = update.sheets.find(system, order.name)
    if order.sheet.traits:
        return _in_place_of(saved, SavedSheet(system, order.name, order.is_player, order.sheet))
    proposal = update.fight.proposals.get(fold(order.name))
    # A proposal with no account only amends a fighter, and `!fiche` accepts it.
    if proposal and proposal.system == system and proposal.sheet.account and order.is_player:
        saved = saved if saved and saved.is_secret else _in_place_of(saved, proposal)
    saved = saved or suiting.borrowed(update, order.name)
    if saved is None and update.system.has_defaults and (update.fight.is_running or order.sheet.features):
        return SavedSheet(system, order.name, order.is_player, order.sheet)
    if saved is None:
        raise Refusal("no_saved_sheet", name=order.name)
    if saved.is_secret and order.is_player:
        raise Refusal("sheet_is_secret", name=order.name)
    return replace(saved, is_player=order.is_player, sheet=sheets.merged(saved.sheet, order.sheet))


def _in_place_of(old: SavedSheet | None, new: SavedSheet) -> SavedSheet:
    """A player character whose sheet is typed again is still the same person, as hurt and as rich unless it says."""
    if old is None or not (old.is_player and new.is_player):
        return new
    state = None if new.sheet.maximums else old.condition
    typed = new.sheet.traits
    kept = {name: value for name, value in old.sheet.traits.items() if name in old.earned and name not in typed}
    sheet = replace(new.sheet, traits=typed | kept)
    return replace(new, sheet=sheet, aliases=old.aliases, condition=state, fights=old.fights, earned=old.earned)


def note_earned(update: Update, name: str, counters: Collection[str]) -> None:
    saved = condition.sheet_of(update, name)
    if counters and saved and saved.is_player and not update.sheets.is_fixed(saved):
        update.sheets.save(replace(saved, earned=tuple(sorted({*saved.earned, *counters}))))


def write(update: Update, order: Enlist) -> None:
    """Between fights."""
    old, new = update.sheets.find(update.system.name, order.name), sheet_for(update, order)
    new = replace(new, is_secret=(update.is_staff_topic and not order.is_player) or bool(old and old.is_secret))
    if new.is_secret and not update.is_staff_topic:
        raise Refusal("sheet_is_secret", name=new.name)
    _save(update, old, new)
    update.fight.proposals.pop(fold(new.name), None)
    # In the staff's own topic there is nobody to hide a sheet from.
    update.emit(Roster((replace(sheet_card(update, new), is_secret=False),), "saved", 0, new.system))


def save_entrant(update: Update, names: Sequence[str], saved: SavedSheet) -> None:
    """With each trait at its full value. A group's sheet follows only what is done to all of it."""
    fighter, seat = update.scene.fighters[names[0]], update.fight.seats[names[0]]
    old = update.sheets.find(saved.system, saved.name)
    kin = {name for name, one in update.scene.fighters.items() if fold(one.group or name) == fold(saved.name)}
    if seat.is_secret or (old and (old.is_secret or update.sheets.is_fixed(old))) or not kin <= set(names):
        return
    traits = {trait: value for trait, value in fighter.traits.items() if trait in saved.sheet.traits}
    sheet = Sheet(
        traits, features=saved.sheet.features, account=accounts.stored(seat.account) if seat.account else None
    )
    _save(update, old, replace(saved, sheet=sheet, is_secret=update.is_staff_topic and not saved.is_player))


def _save(update: Update, old: SavedSheet | None, new: SavedSheet) -> None:
    update.sheets.save(replace(new, topic=None if update.is_staff_topic else update.fight.topic, used_at=update.now))
    was, now = (edits.on_the_sheet(update.system, one) if one else {} for one in (old, new))
    if made := edits.between(was, now):
        changes = (Amended(new.name, made, new.name),)
        edits.tell(
            update, changes, (sheet_card(update, new),), "rewritten" if old and update.is_between_fights else "created"
        )


def take_proposal(update: Update, name: str) -> Sheet | None:
    proposal = update.fight.proposals.pop(fold(name), None)
    return proposal.sheet if proposal else None


def propose(update: Update, proposal: SavedSheet, *, is_amendment: bool = False) -> None:
    """A player's sheet counts once a GM accepts it."""
    if update.author.id is None or not (proposal.sheet.traits or proposal.sheet.features):
        raise Refusal("gm_only")
    proposals = update.fight.proposals
    seat = update.fight.seats.get(proposal.name) if is_amendment or not update.is_between_fights else None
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
    update.emit(
        Roster((sheet_card(update, _worked_out(update, proposal)),), "proposed", update.scene.round, proposal.system)
    )
    update.notice("amendment_proposed" if seat else "sheet_proposed", proposal.name)


def _worked_out(update: Update, proposal: SavedSheet) -> SavedSheet:
    """`XP +10` is shown as what it would come to."""
    if not proposal.sheet.signed:
        return proposal
    fighter, gauges = update.scene.fighters[proposal.name], sheets.gauges_of(update.system)
    held = sheets.counters(update.system, fighter.traits) | {trait: fighter.left(key) for trait, key in gauges.items()}
    sums = {trait: held.get(trait, 0) + proposal.sheet.traits[trait] for trait in proposal.sheet.signed}
    return replace(proposal, sheet=replace(proposal.sheet, traits=proposal.sheet.traits | sums))


def sheet_card(update: Update, saved: SavedSheet) -> Card:
    fighter = sheets.fighter_from(
        update.house.systems.speaking_of(saved.system, update.fight.settings), saved, saved.name
    )
    account = accounts.typed(update, saved.sheet.account).name if saved.sheet.account else None
    return Card(fighter, account, saved.is_secret)
