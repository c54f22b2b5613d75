"""Commands outside a fight, where names stand for saved sheets. No system is set, so each that fits is tried."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

from forumbot.errors import Refusal
from forumbot.model.events import Roster
from forumbot.model.fight import Fight, Seat, Settings
from forumbot.model.sheet import SavedSheet, Sheet
from forumbot.procedure.characters import roster, saving, sheets
from forumbot.procedure.characters.accounts import typed
from forumbot.procedure.rolling import requests
from forumbot.procedure.update import Update
from forumbot.reading.context import Context
from forumbot.reading.orders import Amend, Arm, Enlist, RollNow
from rules.errors import RuleError
from rules.house import HouseRules
from rules.scene import Scene
from rules.system import System, Trial
from rules.text import fold

Order = object
Readings = list[tuple[Update, Order]]


def readings(update: Update, read: Callable[[Context], Order]) -> Readings:
    """What a command means in each system, with the view that it was read in.

    Once a fight is closed, its own fighters still answer to their names: the one reading is then that of `update`.
    """
    found: Readings = []
    errors: list[Refusal | RuleError] = []
    for view in chain([update] if update.fight.status == "closed" else [], _views(update)):
        try:
            order = read(view.context())
        except (Refusal, RuleError) as error:
            errors += [] if view is update else [error]
            continue
        if view is not update:
            found.append((view, order))
        elif not isinstance(order, Enlist):
            return [(view, order)]
    if not found:
        raise errors[0]
    return found


def run(update: Update, readings: Readings) -> None:
    best = max(_fit(view, order) for view, order in readings)
    readings = [(view, order) for view, order in readings if _fit(view, order) == best]
    view, order = readings[0]
    if isinstance(order, RollNow):
        _roll(update, view, order)
    elif not update.by_gm:
        _propose(update, view, order)
    else:
        saved = [sheet for view, order in readings for sheet in _sheets_after(view, order)]
        _save(update, saved)


def roll(update: Update, trial: Trial) -> None:
    """A test that a member asks for in prose. With no saved sheet it is passed over: it may be meant for a person."""
    order = RollNow((), trial)
    view = max(_views(update), key=lambda view: _fit(view, order))
    if view.characters():
        _roll(update, view, order)


def _views(update: Update) -> Iterator[Update]:
    """For each system, a fight that is never stored, whose fighters are the saved sheets."""
    for system in sorted(update.house.systems, key=lambda system: system is not update.system):
        house = update.house.rules.get(system.name, HouseRules())
        settings = Settings(system.name, weapons=house.weapons, armour=house.armour)
        scene = Scene(options=system.default_options() | house.options, tables=dict(house.tables))
        fight = Fight(update.fight.topic, update.fight.number, settings, scene=scene, proposals=update.fight.proposals)
        view = replace(update, fight=fight)
        for saved in update.sheets.all(system.name):
            if update.by_gm or not saved.is_secret:
                account = typed(view, saved.sheet.account or saved.name) if saved.is_player else None
                scene.fighters[saved.name] = sheets.fighter_from(system, saved, saved.name)
                fight.seats[saved.name] = Seat(account, is_secret=saved.is_secret)
        yield view


def _fit(view: Update, order: Order) -> int:
    """How much of the command this system knows."""
    if isinstance(order, Enlist) and not order.sheet.traits:
        proposal = view.fight.proposals.get(fold(order.name))
        is_known = order.name in view.scene.fighters or (view.system.has_defaults and bool(order.sheet.features))
        return 2 if proposal and proposal.system == view.system.name else int(is_known)
    if isinstance(order, Enlist):
        return _known_traits(view.system, order.sheet)
    if isinstance(order, RollNow) and order.trial.traits:
        fighters = [view.scene.fighters[name] for name in order.fighters or view.characters()[:1]]
        return sum(1 + sum(trait in fighter.traits for trait in order.trial.traits) for fighter in fighters)
    return 0


def _known_traits(system: System, sheet: Sheet) -> int:
    return sum(trait.name in sheet.traits for trait in system.traits) + len(sheet.features) * system.has_defaults


def _roll(update: Update, view: Update, order: RollNow) -> None:
    view.check_speaks_for(order.fighters)
    view.fight.rolls = update.fight.rolls
    requests.request(view, order.fighters or (view.characters()[:1] if order.trial.traits else ()), order.trial)
    update.fight.rolls = view.fight.rolls


def _propose(update: Update, view: Update, order: Order) -> None:
    if not isinstance(order, Enlist) or not order.is_player:
        raise Refusal("gm_only")
    saving.propose(
        replace(view, fight=replace(view.fight, seats={})), SavedSheet(view.system.name, order.name, True, order.sheet)
    )


def _sheets_after(view: Update, order: Order) -> list[SavedSheet]:
    system = view.system.name
    if isinstance(order, Enlist):
        old = view.sheets.find(system, order.name)
        new = saving.sheet_for(view, order, system)
        is_secret = (view.is_staff_topic and not order.is_player) or bool(old and old.is_secret)
        return [replace(new, is_secret=is_secret)]
    if not isinstance(order, Arm | Amend) or not order.fighters:
        raise Refusal("fighter_needed" if isinstance(order, Arm | Amend) else "no_fight")
    found = [saved for name in order.fighters if (saved := view.sheets.find(system, name))]
    if view.is_staff_topic:
        found = [replace(saved, is_secret=not saved.is_player) for saved in found]
    if isinstance(order, Amend):
        return [replace(saved, sheet=sheets.merged(saved.sheet, order.sheet)) for saved in found]
    return [replace(saved, weapons=sheets.with_weapon(saved.weapons, order.weapon)) for saved in found]


def _save(update: Update, saved: list[SavedSheet]) -> None:
    for sheet in saved:
        if sheet.is_secret and not update.is_staff_topic:
            raise Refusal("sheet_is_secret", name=sheet.name)
        if len(sheet.weapons) > roster.MAX_WEAPONS:
            raise Refusal("too_many_weapons", limit=roster.MAX_WEAPONS)
    for sheet in saved:
        update.sheets.save(sheet)
        update.fight.proposals.pop(fold(sheet.name), None)
    shown = [sheet for sheet in saved if sheet.system == saved[0].system]
    # In the staff's own topic there is nobody to hide a sheet from.
    cards = tuple(replace(saving.sheet_card(update, sheet), is_secret=False) for sheet in shown)
    update.emit(Roster(cards, "saved", 0, saved[0].system))
