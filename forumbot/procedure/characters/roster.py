"""Who is in the fight: joining, arming, amending and leaving."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from forumbot.errors import Refusal
from forumbot.model.events import Card, Roster
from forumbot.model.fight import Seat
from forumbot.model.sheet import Sheet
from forumbot.procedure.characters import accounts, saving, sheets
from forumbot.procedure.resolving import narrations
from forumbot.procedure.update import Update
from forumbot.reading.orders import Enlist
from rules import play
from rules.errors import MissingTrait
from rules.scene import Fighter, Weapon
from rules.text import fold

MAX_FIGHTERS = 200
MAX_WEAPONS = 20
MAX_TRAITS = 200
MAX_PER_FIGHTER = 20  # modifiers, effects or aliases

Occasion = Literal["joined", "changed", "state", "restored", "round"]


def enlist(update: Update, order: Enlist) -> None:
    saved = saving.sheet_for(update, order, update.system.name)
    names = _new_names(update, saved.name, order.copies)
    update.fight.proposals.pop(fold(order.name), None)
    for name in names:
        fighter = sheets.fighter_from(update.system, saved, name, saved.name if name != saved.name else "")
        account = accounts.typed(update, saved.sheet.account or name) if saved.is_player else None
        update.scene.fighters[name] = fighter
        update.fight.seats[name] = Seat(account, camp=saved.sheet.camp, is_secret=saved.is_secret)
    assign_sides(update)
    full = saving.as_it_stands(update.scene.fighters[names[0]], saved.sheet)
    saving.save(update, names, lambda new: replace(new, sheet=full), saved)
    show(update, names, "joined")
    try:
        update.system.gauge_maximums(update.scene.fighters[names[0]])
    except MissingTrait as missing:
        update.notice("trait_will_be_needed", saved.name, trait=missing.trait)


def arm(update: Update, names: Sequence[str], weapon: Weapon) -> None:
    fighters = [update.scene.fighters[name] for name in names]
    if any(len(sheets.with_weapon(fighter.weapons, weapon)) > MAX_WEAPONS for fighter in fighters):
        raise Refusal("too_many_weapons", limit=MAX_WEAPONS)
    for fighter in fighters:
        fighter.weapons = sheets.with_weapon(fighter.weapons, weapon)
    saving.save(update, names, lambda old: replace(old, weapons=sheets.with_weapon(old.weapons, weapon)))
    show(update, names, "changed")


def amend(update: Update, names: Sequence[str], sheet: Sheet) -> None:
    fight, system = update.fight, update.system
    if any(len(update.scene.fighters[name].traits | sheet.traits) > MAX_TRAITS for name in names):
        raise Refusal("sheet_too_long", limit=MAX_TRAITS)
    if sheet.account and not all(update.scene.fighters[name].is_player for name in names):
        raise Refusal("npc_has_no_account")
    lasting = Sheet()
    for name in names:
        fighter, seat = update.scene.fighters[name], fight.seats[name]
        proposal = fight.proposals.pop(fold(name), None) if sheet == Sheet() else None
        change = proposal.sheet if proposal else sheet
        if seat.is_secret and sheet == Sheet():
            _follow_secret_sheet(update, fighter)
        sheets.amend(system, fighter, change, is_fresh=not fight.exchanges)
        lasting = saving.as_it_stands(fighter, change)
        if change.account:
            seat.account, seat.stand_in, seat.lookalike_told = accounts.typed(update, change.account), None, False
        seat.camp = change.camp or seat.camp
        if system.is_beaten(fighter):
            fighter.out = fighter.out or sheets.sets_gauge(system, change)
        elif fighter.out and (change == Sheet() or sheets.sets_gauge(system, change)):
            system.bring_back(fighter)
    assign_sides(update)
    saving.save(update, names, lambda old: replace(old, sheet=sheets.merged(old.sheet, lasting)))
    show(update, names, "changed")


def _follow_secret_sheet(update: Update, fighter: Fighter) -> None:
    """So that a secret figure can be changed in the staff's topic, and never typed in public. Wounds stay."""
    if saved := update.sheets.find(update.system.name, fighter.group or fighter.name):
        fresh = sheets.fighter_from(update.system, saved, fighter.name)
        fighter.traits, fighter.features, fighter.weapons = fresh.traits, fresh.features, fresh.weapons


def remove(update: Update, names: Sequence[str]) -> None:
    for name in names:
        update.scene.fighters[name].out = True
    narrations.excuse(update, tuple(names))
    update.notice("removed", *names)


def show(update: Update, names: Sequence[str], occasion: Occasion) -> None:
    cards = []
    for name in names:
        seat = update.fight.seats[name]
        account = seat.account.name if seat.account else None
        intention = update.scene.intentions.get(name) if occasion == "state" else None
        cards.append(Card(update.scene.fighters[name].copy(), account, seat.is_secret, intention, seat.camp))
    system, is_late = update.system, update.fight.wait is not None
    update.emit(Roster(tuple(cards), occasion, update.scene.round, system.name, is_late, system.wound_gauges))


def _new_names(update: Update, name: str, copies: int | None) -> list[str]:
    """Reinforcements take the next numbers of their group."""
    fighters = update.scene.fighters
    taken = set(map(fold, fighters))
    if len(fighters) + (copies or 1) > MAX_FIGHTERS:
        raise Refusal("too_many_fighters", limit=MAX_FIGHTERS)
    if fold(name) in taken or (copies is None and any(fold(one.group) == fold(name) for one in fighters.values())):
        raise Refusal("already_there", name=name)
    if copies is None:
        return [name]
    numbered = (f"{name} {number}" for number in range(1, MAX_FIGHTERS + 1))
    return [free for free in numbered if fold(free) not in taken][:copies]


def assign_sides(update: Update) -> None:
    camps = {name: f"camp:{fold(seat.camp)}" for name, seat in update.fight.seats.items() if seat.camp}
    play.assign_sides(update.scene.fighters, camps)


def make_room(counts: Iterable[int]) -> None:
    if any(count >= MAX_PER_FIGHTER for count in counts):
        raise Refusal("too_many_on_fighter", limit=MAX_PER_FIGHTER)
