"""What commands set on a fighter: intentions, modifiers, effects, standing orders, leaves."""

from collections.abc import Iterable

from forumbot.errors import Refusal
from forumbot.model.events import Noted
from forumbot.procedure.characters import accounts
from forumbot.procedure.declaring import intentions
from forumbot.procedure.resolving import revision
from forumbot.procedure.update import Update
from forumbot.reading.orders import Affect, Correct
from rules.scene import Intention, Modifier
from rules.text import fold

MAX_PER_FIGHTER = 20  # modifiers, effects or aliases
Names = tuple[str, ...]


def act(update: Update, names: Names, intention: Intention) -> None:
    """In a group, those who are out or have rolled are left alone, as is the one whom the others turn on."""
    able = [name for name in names if not update.scene.fighters[name].out and not intentions.is_frozen(update, name)]
    if not able:
        raise Refusal("fighter_is_out" if update.scene.fighters[names[0]].out else "intention_locked", name=names[0])
    able = [name for name in able if name not in intention.targets] or able
    try:
        complete = {name: intentions.complete(update, name, intention) for name in able}
    except intentions.Unclear as unclear:
        update.ask(unclear.doubt)
        return
    for name, meant in complete.items():
        intentions.accept(update, name, meant, reads_back=True)


def set_order(update: Update, names: Names, intention: Intention | None) -> None:
    if intention and not intention.targets and update.system.action(intention.action).target == "named":
        raise Refusal("target_needed")
    for name in names:
        seat = update.fight.seats[name]
        seat.standing_order = intention
        if intention:
            update.emit(Noted(name, intention, "standing_order", seat.is_secret))
    if not intention:
        update.notice("order_lifted", *names)


def roll_unasked(update: Update, names: Names, enabled: bool) -> None:
    for name in names:
        update.fight.seats[name].rolls_unasked = enabled
    update.notice("auto_roll_on" if enabled else "auto_roll_off", *names)


def modify(update: Update, names: Names, modifier: Modifier) -> None:
    _make_room(len(update.scene.fighters[name].modifiers) for name in names)
    for name in names:
        update.scene.fighters[name].modifiers += (modifier,)
    key = "modifier_with_reason" if modifier.reason else "modifier"
    update.notice(key, *names, value=modifier.value, unit=modifier.unit, reason=modifier.reason)


def affect(update: Update, names: Names, order: Affect) -> None:
    """The round in progress counts as the effect's first."""
    fighters = [update.scene.fighters[name] for name in names]
    if order.rounds != 0:
        _make_room(len(fighter.effects) for fighter in fighters)
    for fighter in fighters:
        fighter.effects = {name: last for name, last in fighter.effects.items() if fold(name) != fold(order.effect)}
        if order.rounds != 0:
            fighter.effects[order.effect] = None if order.rounds is None else update.scene.round + order.rounds - 1
    if order.rounds:
        update.notice("effect_for", *names, effect=order.effect, last=update.scene.round + order.rounds - 1)
    else:
        update.notice("effect" if order.rounds is None else "effect_lifted", *names, effect=order.effect)


def surprise(update: Update, names: Names) -> None:
    for name in names:
        update.scene.fighters[name].has_surprise = True
    update.notice("surprise" if update.system.uses_surprise else "surprise_unused", *names)


def correct(update: Update, order: Correct) -> None:
    fight, name, change = update.fight, order.fighter, order.change
    if isinstance(change, str):
        _correct_narration(update, name)
        return
    is_pending = name in update.scene.intentions and not fight.has_played(name)
    is_for_now = is_pending and (fight.round.has_begun or not fight.exchanges) and order.exchange is None
    if isinstance(change, Intention) and is_for_now:
        intentions.accept(update, name, intentions.complete_or_refuse(update, name, change), reads_back=False)
        update.notice("reading_corrected", name)
    else:
        revision.correct(update, name, change, order.exchange)


def alias(update: Update, names: Names, aliases: Names) -> None:
    _make_room(len(update.fight.seats[name].aliases) + len(aliases) - 1 for name in names)
    for name in names:
        update.fight.seats[name].aliases = tuple(dict.fromkeys(update.fight.seats[name].aliases + aliases))
    update.notice("alias", *names, aliases=", ".join(aliases))


def delegate(update: Update, names: Names, stand_in: str | None) -> None:
    seats = update.fight.seats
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


def leave(update: Update, names: Names, seconds: float) -> None:
    for name in names:
        update.fight.seats[name].away_until = update.now + seconds
    update.notice("away" if seconds else "back", *names, seconds=round(seconds))


def _correct_narration(update: Update, name: str) -> None:
    """Drops an intention that was only narration; else asks again for a narration that was taken too soon."""
    fight, archive = update.fight, update.services.archive
    is_unrolled = name in update.scene.intentions and not fight.is_locked(name) and name in fight.round.sources
    if name in fight.next_round.early or is_unrolled:
        intentions.withdraw(update, name)
        update.notice("intention_dropped", name)
        return
    index = archive.find(fight.key, fighter=name)
    played = archive.since(fight.key, index)[0] if index is not None else None
    if not played or not played.narration or played.narration.fighter != name:
        raise Refusal("nothing_to_narrate", name=name)
    if not any(owed.exchange == played.exchange for owed in fight.narrations):
        fight.narrations.insert(0, played.narration)
    fight.status = "open" if fight.status == "closed" else fight.status
    update.notice("narration_reopened", name)


def _make_room(counts: Iterable[int]) -> None:
    if any(count >= MAX_PER_FIGHTER for count in counts):
        raise Refusal("too_many_on_fighter", limit=MAX_PER_FIGHTER)
