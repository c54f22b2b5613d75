"""Who is in the fight: joining, taking sides and leaving."""

from collections.abc import Iterable, Sequence
from typing import Literal

from forumbot.errors import Refusal
from forumbot.model.events import Card, Roster
from forumbot.model.fight import Seat
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.characters import accounts, condition, saving, sheets
from forumbot.procedure.resolving import narrations
from forumbot.procedure.update import Update
from forumbot.reading.commands.lexicon import keyword, without
from forumbot.reading.orders import Enlist
from rules import play
from rules.errors import MissingTrait
from rules.text import fold

MAX_FIGHTERS = 200
MAX_PER_FIGHTER = 20  # modifiers, effects or aliases

Occasion = Literal["joined", "changed", "shown", "saved", "state", "restored", "round"]


def enlist(update: Update, order: Enlist) -> None:
    saved = saving.sheet_for(update, order)
    names = _new_names(update, saved, order.copies)
    update.fight.proposals.pop(fold(order.name), None)
    for name in names:
        fighter = sheets.fighter_from(update.system, saved, name, saved.name if name != saved.name else "")
        account = accounts.typed(update, saved.sheet.account or name) if saved.is_player else None
        update.scene.fighters[name] = fighter
        update.fight.seats[name] = Seat(
            account, camp=saved.sheet.camp, aliases=saved.aliases, is_secret=saved.is_secret
        )
    saving.save_entrant(update, names, saved)
    for name in names:
        condition.enter(update, name)
    assign_sides(update)
    show(update, names, "joined")
    try:
        update.system.gauge_maximums(update.scene.fighters[names[0]])
    except MissingTrait as missing:
        update.notice("trait_will_be_needed", saved.name, trait=missing.trait)


def remove(update: Update, names: Sequence[str]) -> None:
    for name in names:
        update.scene.fighters[name].out = True
    narrations.excuse(update, tuple(names))
    update.notice("removed", *names)


def show(update: Update, names: Sequence[str], occasion: Occasion) -> None:
    shown = cards(update, names, with_intentions=occasion == "state")
    system, is_late = update.system, update.fight.wait is not None
    update.emit(Roster(shown, occasion, update.scene.round, system.name, is_late, system.wound_gauges))


def cards(update: Update, names: Sequence[str], *, with_intentions: bool = False) -> tuple[Card, ...]:
    made = []
    for name in names:
        seat = update.fight.seats[name]
        account = seat.account.name if seat.account else None
        intention = update.scene.intentions.get(name) if with_intentions else None
        made.append(Card(update.scene.fighters[name].copy(), account, update.is_hidden(name), intention, seat.camp))
    return tuple(made)


def _new_names(update: Update, saved: SavedSheet, copies: int | None) -> list[str]:
    """Reinforcements take the next numbers. Other scores for a lone NPC are more likely meant to mend its sheet."""
    name, fighters = saved.name, update.scene.fighters
    by_name = {fold(other): fighter for other, fighter in fighters.items()}
    if len(fighters) + (copies or 1) > MAX_FIGHTERS:
        raise Refusal("too_many_fighters", limit=MAX_FIGHTERS)
    numbered = [f"{name} {number}" for number in range(1, MAX_FIGHTERS + 2)]
    namesake, has_group = by_name.get(fold(name)), any(fold(one) in by_name for one in numbered)
    if namesake:
        is_alike = namesake.traits == sheets.fighter_from(update.system, saved, name).traits
        if namesake.is_player or saved.is_player or not (is_alike or namesake.out or copies or has_group):
            raise Refusal("already_there", name=name)
    elif copies is None and (saved.is_player or not has_group):
        return [name]
    return [free for free in numbered[bool(namesake) :] if fold(free) not in by_name][: copies or 1]


def assign_sides(update: Update) -> None:
    camps = {name: seat.camp for name, seat in update.fight.seats.items() if seat.camp}
    play.assign_sides(update.scene.fighters, {name: _side(update, camp, camps) for name, camp in camps.items()})


def _side(update: Update, camp: str, camps: dict[str, str]) -> str:
    """A camp that names the players or the NPCs is theirs, and no new one."""
    players = [fold(camps.get(name, "")) for name, fighter in update.scene.fighters.items() if fighter.is_player]
    role = keyword("players", "npcs", "allies").get(without(camp, "of_the", "of", "article"))
    if role == "allies":
        role = None if fold(camp) in players else "players"
    return role or f"camp:{fold(camp)}"


def make_room(counts: Iterable[int]) -> None:
    if any(count >= MAX_PER_FIGHTER for count in counts):
        raise Refusal("too_many_on_fighter", limit=MAX_PER_FIGHTER)
