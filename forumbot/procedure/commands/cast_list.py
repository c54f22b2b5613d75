"""Commands about who is in the fight, and with what sheet."""

from forumbot.errors import Refusal
from forumbot.model.sheet import SavedSheet, Sheet
from forumbot.procedure.characters import amending, changes, roster, saving
from forumbot.procedure.update import Update
from forumbot.reading import orders
from rules.text import fold


def enlist(update: Update, order: orders.Enlist) -> None:
    if not update.by_gm:
        saving.propose(update, SavedSheet(update.system.name, order.name, True, order.sheet))
    elif update.is_between_fights:
        saving.write(update, order)
    else:
        roster.enlist(update, order)


def arm(update: Update, order: orders.Arm) -> None:
    changes.arm(update, _whom(update, order.fighters), order.weapon)


def amend(update: Update, order: orders.Amend) -> None:
    """With nothing to change, it shows the sheet; from a GM it also accepts a proposal, or brings a fighter back."""
    if order.sheet == Sheet():
        names = order.fighters or update.characters() or _whom(update, ())
        is_proposed = any(fold(name) in update.fight.proposals for name in names)
        if update.by_gm and (is_proposed or not update.is_between_fights):
            changes.amend(update, names, order.sheet)
        amending.catch_up(update, names)
        roster.show(update, names, "shown")
    elif update.by_gm:
        names = _whom(update, order.fighters)
        if not changes.amend(update, names, order.sheet):
            roster.show(update, names, "shown")
    elif set(order.fighters) <= set(update.characters()):
        proposal = SavedSheet(update.system.name, update.whom(order.fighters)[0], True, order.sheet)
        saving.propose(update, proposal, is_amendment=True)
    else:
        raise Refusal("gm_only")


def shift(update: Update, order: orders.Shift) -> None:
    changes.shift(update, _named(order.fighters), order)


def rest(update: Update, order: orders.Named) -> None:
    changes.rest(update, _named(order.fighters))


def give(update: Update, order: orders.Goods) -> None:
    changes.hand_over(update, _named(order.fighters), order, spends=False)


def spend(update: Update, order: orders.Goods) -> None:
    names = order.fighters or update.characters()
    if not order.fighters and len(names) != 1:
        raise Refusal("fighter_needed" if names or update.by_gm else "no_character")
    changes.hand_over(update, update.whom(names), order, spends=True)


def affect(update: Update, order: orders.Affect) -> None:
    changes.affect(update, _whom(update, order.fighters), order)


def remove(update: Update, order: orders.Named) -> None:
    roster.remove(update, update.whom(order.fighters))


def alias(update: Update, order: orders.Alias) -> None:
    changes.alias(update, _whom(update, order.fighters), order.names)


def _whom(update: Update, named: tuple[str, ...]) -> tuple[str, ...]:
    """Among saved sheets, nobody is the obvious one."""
    if update.is_between_fights and not (named or update.by_gm or update.characters()):
        raise Refusal("no_sheet_of_yours")
    return _named(named) if update.is_between_fights and update.by_gm else update.whom(named)


def _named(fighters: tuple[str, ...]) -> tuple[str, ...]:
    if not fighters:
        raise Refusal("fighter_needed")
    return fighters
