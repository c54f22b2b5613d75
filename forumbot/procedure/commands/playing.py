"""Commands that people give for their own fighters."""

from forumbot.errors import Refusal
from forumbot.model.events import Noted
from forumbot.procedure.characters import accounts
from forumbot.procedure.declaring import intentions, questions
from forumbot.procedure.resolving import choices, first_aid
from forumbot.procedure.rolling import requests
from forumbot.procedure.update import Update
from forumbot.reading import orders
from rules.text import fold


def act(update: Update, order: orders.Act) -> None:
    """In a group, those who are out or have rolled are left alone, as is the one whom the others turn on."""
    if update.fight.status == "closed" and not first_aid.is_given_by(update, order.intention):
        raise Refusal("no_fight")
    names, fighters = update.whom(order.fighters), update.scene.fighters
    able = [name for name in names if not fighters[name].out and not intentions.is_frozen(update, name)]
    if not able:
        raise Refusal("fighter_is_out" if fighters[names[0]].out else "intention_locked", name=names[0])
    able = [name for name in able if name not in order.intention.targets] or able
    try:
        complete = {name: intentions.allowed(update, name, order.intention) for name in able}
    except intentions.Unclear as unclear:
        questions.ask(update, unclear.doubt)
        return
    for name, meant in complete.items():
        intentions.accept(update, name, meant, reads_back=True)
        intentions.note_habit(update, name)
    update.fight.reopen()  # for first aid


def roll(update: Update, order: orders.RollNow | orders.AutoRoll | orders.Contest) -> None:
    if isinstance(order, orders.Contest):
        update.check_speaks_for(
            [name for name in order.fighters if name == order.fighters[0] or update.is_hidden(name)]
        )
        requests.contest(update, order.fighters, order.trials, is_asked=False)
        return
    if isinstance(order, orders.AutoRoll) and update.is_between_fights:
        raise Refusal("no_fight")
    if isinstance(order, orders.RollNow):
        names = update.whom(order.fighters) if order.fighters else requests.rollers(update, order.trial)
        requests.request(update, names, order.trial)
        return
    names = update.whom(order.fighters, takes_all=True)
    for name in names:
        update.fight.seats[name].rolls_unasked = order.enabled
    update.notice("auto_roll_on" if order.enabled else "auto_roll_off", *names)


def choose(update: Update, order: orders.Choose) -> None:
    choices.choose(update, update.whom(order.fighters) if order.fighters else (), order.option)


def set_order(update: Update, order: orders.StandingOrder) -> None:
    names, intention = update.whom(order.fighters), order.intention
    if intention and not intention.targets and update.system.action(intention.action).target == "named":
        raise Refusal("target_needed")
    for name in names:
        seat = update.fight.seats[name]
        seat.standing_order = intention
        if intention:
            update.emit(Noted(name, intention, "standing_order", seat.is_secret))
    if not intention:
        update.notice("order_lifted", *names)


def delegate(update: Update, order: orders.Delegate) -> None:
    names, seats, stand_in = update.whom(order.fighters, takes_all=True), update.fight.seats, order.stand_in
    if any(seats[name].account is None for name in names):
        raise Refusal("npc_has_no_account")
    is_lent = any((owner := seats[name].account) and owner.id != update.author.id for name in names)
    if stand_in is not None and is_lent and not update.by_gm:
        raise Refusal("only_the_owner")
    character = next((seat for name, seat in seats.items() if stand_in and fold(name) == fold(stand_in)), None)
    account = None if stand_in is None else (character and character.account) or accounts.typed(update, stand_in)
    for name in names:
        seats[name].stand_in = account or None
    if account:
        update.notice("delegated", *names, account=account.name)
    else:
        update.notice("delegation_ended", *names)


def leave(update: Update, order: orders.Leave) -> None:
    names, seconds = update.whom(order.fighters) if order.fighters else update.voices(), order.duration.total_seconds()
    if not names:
        raise Refusal("no_character")
    for name in names:
        update.fight.seats[name].away_until = update.now + seconds
    update.notice("away" if seconds else "back", *names, seconds=round(seconds))
