"""What commands set on a fighter: intentions, modifiers, effects, standing orders, leaves."""

from collections.abc import Iterable

from forumbot.procedure import accounts, intentions, revision
from forumbot.procedure.events import Noted
from forumbot.procedure.turn import Turn
from forumbot.reading.orders import Affect, Correct, Refusal
from rules.scene import Intention, Modifier
from rules.text import fold

MAX_PER_FIGHTER = 20  # modifiers, effects or aliases
Names = tuple[str, ...]


def act(turn: Turn, names: Names, intention: Intention) -> None:
    """In a group, those who are out or have rolled are left alone, as is the one whom the others turn on."""
    able = [name for name in names if not turn.scene.fighters[name].out and not intentions.is_frozen(turn, name)]
    if not able:
        raise Refusal("fighter_is_out" if turn.scene.fighters[names[0]].out else "intention_locked", name=names[0])
    able = [name for name in able if name not in intention.targets] or able
    try:
        complete = {name: intentions.complete(turn, name, intention) for name in able}
    except intentions.Unclear as unclear:
        turn.ask(unclear.doubt)
        return
    for name, meant in complete.items():
        intentions.accept(turn, name, meant, reads_back=True)


def set_order(turn: Turn, names: Names, intention: Intention | None) -> None:
    if intention and not intention.targets and turn.system.action(intention.action).target == "named":
        raise Refusal("target_needed")
    for name in names:
        seat = turn.fight.seats[name]
        seat.standing_order = intention
        if intention:
            turn.emit(Noted(name, intention, "standing_order", seat.is_secret))
    if not intention:
        turn.notice("order_lifted", *names)


def roll_unasked(turn: Turn, names: Names, enabled: bool) -> None:
    for name in names:
        turn.fight.seats[name].rolls_unasked = enabled
    turn.notice("auto_roll_on" if enabled else "auto_roll_off", *names)


def modify(turn: Turn, names: Names, modifier: Modifier) -> None:
    _make_room(len(turn.scene.fighters[name].modifiers) for name in names)
    for name in names:
        turn.scene.fighters[name].modifiers += (modifier,)
    key = "modifier_with_reason" if modifier.reason else "modifier"
    turn.notice(key, *names, value=modifier.value, unit=modifier.unit, reason=modifier.reason)


def affect(turn: Turn, names: Names, order: Affect) -> None:
    """The round in progress counts as the effect's first."""
    fighters = [turn.scene.fighters[name] for name in names]
    if order.rounds != 0:
        _make_room(len(fighter.effects) for fighter in fighters)
    for fighter in fighters:
        fighter.effects = {name: last for name, last in fighter.effects.items() if fold(name) != fold(order.effect)}
        if order.rounds != 0:
            fighter.effects[order.effect] = None if order.rounds is None else turn.scene.round + order.rounds - 1
    if order.rounds:
        turn.notice("effect_for", *names, effect=order.effect, last=turn.scene.round + order.rounds - 1)
    else:
        turn.notice("effect" if order.rounds is None else "effect_lifted", *names, effect=order.effect)


def surprise(turn: Turn, names: Names) -> None:
    for name in names:
        turn.scene.fighters[name].has_surprise = True
    turn.notice("surprise" if turn.system.uses_surprise else "surprise_unused", *names)


def correct(turn: Turn, order: Correct) -> None:
    fight, name, change = turn.fight, order.fighter, order.change
    if isinstance(change, str):
        _correct_narration(turn, name)
        return
    is_pending = name in turn.scene.intentions and not fight.has_played(name)
    is_for_now = is_pending and (fight.round.has_begun or not fight.exchanges) and order.exchange is None
    if isinstance(change, Intention) and is_for_now:
        intentions.accept(turn, name, intentions.complete_or_refuse(turn, name, change), reads_back=False)
        turn.notice("reading_corrected", name)
    else:
        revision.correct(turn, name, change, order.exchange)


def alias(turn: Turn, names: Names, aliases: Names) -> None:
    _make_room(len(turn.fight.seats[name].aliases) + len(aliases) - 1 for name in names)
    for name in names:
        turn.fight.seats[name].aliases = tuple(dict.fromkeys(turn.fight.seats[name].aliases + aliases))
    turn.notice("alias", *names, aliases=", ".join(aliases))


def delegate(turn: Turn, names: Names, stand_in: str | None) -> None:
    seats = turn.fight.seats
    if any(seats[name].account is None for name in names):
        raise Refusal("npc_has_no_account")
    is_lent = any((owner := seats[name].account) and owner.id != turn.author.id for name in names)
    if stand_in is not None and is_lent and not turn.by_gm:
        raise Refusal("only_the_owner")
    character = next((seat for name, seat in seats.items() if stand_in and fold(name) == fold(stand_in)), None)
    account = None if stand_in is None else (character and character.account) or accounts.typed(turn, stand_in)
    for name in names:
        seats[name].stand_in = account or None
    if account:
        turn.notice("delegated", *names, account=account.name)
    else:
        turn.notice("delegation_ended", *names)


def leave(turn: Turn, names: Names, seconds: float) -> None:
    for name in names:
        turn.fight.seats[name].away_until = turn.now + seconds
    turn.notice("away" if seconds else "back", *names, seconds=round(seconds))


def _correct_narration(turn: Turn, name: str) -> None:
    """Drops an intention that was only narration; else asks again for a narration that was taken too soon."""
    fight, archive = turn.fight, turn.services.archive
    is_unrolled = name in turn.scene.intentions and not fight.is_locked(name) and name in fight.round.sources
    if name in fight.next_round.early or is_unrolled:
        intentions.withdraw(turn, name)
        turn.notice("intention_dropped", name)
        return
    index = archive.find(fight.key, fighter=name)
    played = archive.since(fight.key, index)[0] if index is not None else None
    if not played or not played.narration or played.narration.fighter != name:
        raise Refusal("nothing_to_narrate", name=name)
    if not any(owed.exchange == played.exchange for owed in fight.narrations):
        fight.narrations.insert(0, played.narration)
    fight.status = "open" if fight.status == "closed" else fight.status
    turn.notice("narration_reopened", name)


def _make_room(counts: Iterable[int]) -> None:
    if any(count >= MAX_PER_FIGHTER for count in counts):
        raise Refusal("too_many_on_fighter", limit=MAX_PER_FIGHTER)
