"""Commands about who is in the fight, and with what sheet."""

from forumbot.errors import Refusal
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.characters import roster, saving
from forumbot.procedure.update import Update
from forumbot.reading import orders


def enlist(update: Update, order: orders.Enlist) -> None:
    if update.by_gm:
        roster.enlist(update, order)
    else:
        saving.propose(update, SavedSheet(update.system.name, order.name, True, order.sheet))


def arm(update: Update, order: orders.Arm) -> None:
    roster.arm(update, update.whom(order.fighters), order.weapon)


def amend(update: Update, order: orders.Amend) -> None:
    if update.by_gm:
        roster.amend(update, update.whom(order.fighters), order.sheet)
    elif set(order.fighters) <= set(update.characters()):
        saving.propose(update, SavedSheet(update.system.name, update.whom(order.fighters)[0], True, order.sheet))
    else:
        raise Refusal("gm_only")


def remove(update: Update, order: orders.Named) -> None:
    roster.remove(update, update.whom(order.fighters))


def alias(update: Update, order: orders.Alias) -> None:
    names, seats = update.whom(order.fighters), update.fight.seats
    roster.make_room(len(seats[name].aliases) + len(order.names) - 1 for name in names)
    for name in names:
        seats[name].aliases = tuple(dict.fromkeys(seats[name].aliases + order.names))
    update.notice("alias", *names, aliases=", ".join(order.names))
