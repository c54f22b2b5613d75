"""Where no fight is running, names stand for saved sheets. No system is set, so each that fits is tried."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from adapters.forum import Account
from forumbot.errors import Refusal, SystemsRefusal
from forumbot.model.asked_tests import AskedTest
from forumbot.model.fight import Seat, Settings
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.characters import accounts, condition, sheets, suiting
from forumbot.procedure.update import Update
from forumbot.reading import orders
from forumbot.reading.context import Context
from forumbot.reading.moves import RollRequest
from rules.errors import RuleError
from rules.house import HouseRules
from rules.scene import Fighter, Scene
from rules.system import System, Trial
from rules.text import fold

MAX_STRANGERS = 12  # whom `tous` may stand for, when none of them has been seen in the topic

_MEANT_ELSEWHERE = ("unknown_name", "nobody_here", "other_system")
Order = TypeVar("Order")


@contextmanager
def among_sheets(update: Update, system: System | str, guests: Sequence[str] = ()) -> Iterator[None]:
    """For a while, the topic's fighters are this system's saved sheets, and these members who have none.

    With no system's name, it leaves the fight's own.
    """
    if not system:
        yield
        return
    fight = update.fight
    name = system if isinstance(system, str) else system.name
    house = update.house.rules.get(name, HouseRules())
    own = fight.settings, fight.scene, fight.seats, fight.status
    fight.settings, fight.status = Settings(name, weapons=house.weapons, armour=house.armour), "idle"
    fight.scene = Scene(options=update.system.default_options() | house.options, tables=dict(house.tables))
    fight.seats, update.present = {}, ()
    try:
        _seat_everyone(update, house, guests)
        yield
        for who, seat in fight.seats.items():
            if seat.demand:
                fight.asked[who] = AskedTest(name, seat.demand)
            elif who in fight.asked and fight.asked[who].system == name:
                del fight.asked[who]
    except (Refusal, RuleError) as error:
        raise SystemsRefusal(name, error.key, error.values) from error
    finally:
        fight.settings, fight.scene, fight.seats, fight.status = own
        update.present = None


def _seat_everyone(update: Update, house: HouseRules, guests: Sequence[str]) -> None:
    fight, system = update.fight, update.system
    saved = [one for one in update.sheets.all(system.name) if update.by_gm or not one.is_secret]
    asked = {name: test.trial for name, test in fight.asked.items() if test.system == system.name}
    members = update.members() if saved or asked or guests else []
    for one in saved:
        fighter = fight.scene.fighters[one.name] = sheets.fighter_from(system, one, one.name)
        account = _account(update, one.sheet.account or one.name, members) if one.is_player else None
        fight.seats[one.name] = Seat(account, aliases=one.aliases, is_secret=one.is_secret)
        fight.seats[one.name].condition = condition.of(system, fighter)
        if one.condition:
            condition.take_on(update, one.name, one.condition, house.recovery)
    for name in (name for name in (*asked, *guests) if name not in fight.seats):
        fight.scene.fighters[name], fight.seats[name] = Fighter(name, True), Seat(_account(update, name, members))
    for name, trial in asked.items():
        fight.seats[name].demand = trial
    update.present = (*_present(update, saved, members), *guests)


def _account(update: Update, stored: str, members: Sequence[Account]) -> Account:
    account = accounts.typed(update, stored)
    return next((member for member in members if account.id is None and member.name == account.name), account)


def _present(update: Update, saved: Sequence[SavedSheet], members: Sequence[Account]) -> list[str]:
    """Whom `tous` means: the player characters who have written in the topic, or were last written about in it."""
    players, seats = [one for one in saved if one.is_player], update.fight.seats
    ids = {member.id for member in members} - update.house.gms
    here = [
        one.name
        for one in players
        if one.topic == update.fight.topic or ((account := seats[one.name].account) and account.id in ids)
    ]
    return here or [one.name for one in players if len(players) <= MAX_STRANGERS]


@dataclass(frozen=True, order=True)
class _Failure:
    """Why one system cannot read a command. The greatest is the one most worth telling."""

    is_on_own_sheet: bool
    knows_the_names: bool
    has_sheets: bool
    refusal: SystemsRefusal = field(compare=False)

    @classmethod
    def of(cls, update: Update, error: Refusal | RuleError) -> "_Failure":
        return cls(
            bool(update.characters()) and not update.by_gm,
            error.key not in _MEANT_ELSEWHERE,
            bool(update.scene.fighters),
            SystemsRefusal(update.system.name, error.key, error.values),
        )


def carry_out(update: Update, read: Callable[[Context], Order], run: Callable[[Update, Order], None]) -> Order | None:
    """Gives the order if it was about a closed fight's own fighters, who still answer to their names."""
    if (own := _on_own_fighters(update, read)) is not None:
        run(update, own)
        return own
    readings, failures, usual = [], [], update.fight.settings.system
    for system in _systems(update):
        with among_sheets(update, system):
            try:
                order = read(update.context())
            except (Refusal, RuleError) as error:
                failures.append(_Failure.of(update, error))
            else:
                readings.append((_fit(update, order, usual), system, order))
    if not readings:
        raise max(failures).refusal
    fitness, system, order = max(readings, key=lambda reading: reading[0])
    if failures and max(failures).is_on_own_sheet and not any(fitness) and not _is_plain_roll(order):
        raise max(failures).refusal  # it makes sense only where the author has no character
    with among_sheets(update, system, _guests_of(update, order)):
        run(update, order)
    return None


def carry_out_for_bystanders(
    update: Update, read: Callable[[Context], Order], run: Callable[[Update, Order], None]
) -> bool:
    """During a fight. False unless the order is all about saved player characters who are not in it."""
    fighters, takes_part = {fold(name) for name in update.scene.fighters}, update.takes_part
    if update.system.name not in update.house.systems.names:
        return False
    with among_sheets(update, update.system.name):
        try:
            order = read(update.context())
        except (Refusal, RuleError):
            return False
        names = getattr(order, "fighters", ()) or (() if takes_part else update.characters())
        if not names or any(fold(name) in fighters or not update.scene.fighters[name].is_player for name in names):
            return False
        run(update, order)
    return True


def without_sheet(update: Update) -> tuple[str, ...]:
    """The topic's members who play none of the characters in hand."""
    others = (*update.house.gms, update.house.dice_account)
    members = (one for one in update.members() if one.id not in others and not update.characters(one))
    return tuple(member.name for member in members)


def _guests_of(update: Update, order: object) -> tuple[str, ...]:
    """A formula needs no sheet, so it can be asked of any member."""
    if not isinstance(order, orders.Demand) or not order.trial.dice:
        return ()
    if order.everyone and not order.fighters:
        return without_sheet(update)[:MAX_STRANGERS]
    return order.members


def _on_own_fighters(update: Update, read: Callable[[Context], Order]) -> Order | None:
    if update.fight.status != "closed":
        return None
    try:
        order = read(update.context())
    except (Refusal, RuleError):
        return None
    if isinstance(order, orders.Enlist) or (isinstance(order, orders.Demand) and not is_for_fighters(update, order)):
        return None
    is_theirs = update.by_gm or update.characters() or _is_plain_roll(order)
    return order if getattr(order, "fighters", ()) or (is_theirs and not awaited_in(update)) else None


def is_for_fighters(update: Update, request: orders.Demand | RollRequest) -> bool:
    """Once a fight is over, `tous` means all of the topic's characters again, if its own are among the saved ones."""
    are_saved = all(condition.sheet_of(update, name) for name in request.fighters)
    return bool(request.fighters) and not (request.everyone and are_saved)


def _is_plain_roll(order: object) -> bool:
    return isinstance(order, orders.RollNow) and order.trial.dice is not None and not order.trial.traits


def awaited_in(update: Update) -> str:
    """The system of a saved sheet of the author's that the GM has asked for a test, if any."""
    for system in dict.fromkeys(test.system for test in update.fight.asked.values() if not update.fight.is_running):
        with among_sheets(update, system if system in update.house.systems.names else ""):
            asked = [name for name in update.fight.seats if update.fight.seats[name].demand]
            if update.is_between_fights and asked and (update.by_dice_account or set(asked) & set(update.characters())):
                return system
    return ""


def _systems(update: Update) -> list[System]:
    """The topic's own first, since it wins a tie."""
    return sorted(update.house.systems, key=lambda system: system.name != update.fight.settings.system)


def best_for(update: Update, read: Callable[[], Sequence[object]]) -> str:
    """The system whose saved sheets best fit any of the requests that `read` finds among them; empty for none."""
    fits = []
    for system in (system for system in _systems(update) if update.sheets.all(system.name)):
        with among_sheets(update, system):
            fits += [(_fit(update, request), system.name) for request in read()]
    best, name = max(fits, key=lambda one: one[0], default=((0,), ""))
    return name if any(best) else ""


def _fit(update: Update, order: object, usual: str = "") -> tuple[float, ...]:
    """How well a command or a request suits the sheets in hand."""
    system, fight = update.system, update.fight
    if isinstance(order, orders.Enlist):
        saved, proposal = update.sheets.find(system.name, order.name), fight.proposals.get(fold(order.name))
        if order.sheet.traits or (system.has_defaults and order.sheet.features and not saved):
            return (suiting.score(update, order.sheet, is_known=saved is not None, is_usual=system.name == usual),)
        return (bool(proposal and proposal.system == system.name), saved is not None, saved.used_at if saved else 0)
    named: tuple[str, ...] = getattr(order, "fighters", ())
    names = named or update.characters()
    trial: Trial = getattr(order, "trial", Trial())
    traits = (*trial.traits, *(order.sheet.traits if isinstance(order, orders.Amend) else ()))
    found = [saved for name in names if (saved := update.sheets.find(system.name, name))]
    return (
        not named and any(fight.seats[name].demand for name in names),
        len(found) if named else bool(found),
        sum(trait in saved.sheet.traits for saved in found for trait in traits),
        max((saved.used_at for saved in found), default=0),
    )
