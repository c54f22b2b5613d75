"""The state in which a character leaves a fight, and in which the next one may find them."""

from collections.abc import Sequence
from dataclasses import replace

from forumbot.model.sheet import Condition, Edit, Effect, SavedSheet
from forumbot.procedure.characters import edits
from forumbot.procedure.update import Update
from rules.house import HouseRules
from rules.scene import Fighter, Gauge
from rules.system import System
from rules.table import Check, NeedsDice, Rolled, Table

DAY = 24 * 3600


def of(system: System, fighter: Fighter) -> Condition:
    """Effects last if they are a fallen character's fate, or the GM's own and have no end."""
    recovered = fighter.copy()
    system.bring_back(recovered)
    fates = fighter.effects.keys() - recovered.effects.keys() if system.is_beaten(fighter) else set()
    figures = {name: replace(one, is_pending=False) for name, one in fighter.figures.items()}
    return Condition(
        {key: gauge.left for key, gauge in fighter.gauges.items() if gauge.left < gauge.maximum},
        {
            name: Effect(None, figures.get(name))
            for name, last in fighter.effects.items()
            if name in fates or (last is None and name not in system.conditions)
        },
    )


def take_on(update: Update, name: str, condition: Condition, recovery: int = 0) -> None:
    """`recovery` is what each gauge has regained for each whole day since."""
    system, fighter, seat = update.system, update.scene.fighters[name], update.fight.seats[name]
    for effect in of(system, fighter).effects | condition.effects:
        edits.apply(fighter, seat, Edit("effect", effect, None, condition.effects.get(effect)))
    for key, gauge in fighter.gauges.items():
        fighter.gauges[key] = Gauge(min(condition.left.get(key, gauge.maximum), gauge.maximum), gauge.maximum)
    fighter.out, fighter.departure = system.is_beaten(fighter), ""
    days = max(int((update.now - condition.since) // DAY), 0)
    restore(update, fighter, recovery * days)
    seat.condition = of(system, fighter)


def follow(update: Update, name: str, saved: SavedSheet) -> None:
    """Brings a closed fight's character up to date with what has happened to them since, recovery included."""
    was, recovery = saved.condition, update.house.rules.get(saved.system, HouseRules()).recovery
    days = (update.now - was.since) // DAY if was and recovery else 0
    seat = update.fight.seats[name]
    seat.condition = seat.condition or of(update.system, update.scene.fighters[name])
    if was and (days > 0 or was != seat.condition):
        take_on(update, name, was, recovery)
        if days > 0 and _may_save(update, saved):
            now = replace(of(update.system, update.scene.fighters[name]), since=was.since + days * DAY)
            update.sheets.save(replace(saved, condition=now))


def restore(update: Update, fighter: Fighter, most: int | None = None) -> None:
    """By the system's own rules, under which the dead stay dead."""
    for key, gauge in list(fighter.gauges.items()):
        lacking = gauge.maximum - gauge.left
        if amount := lacking if most is None else min(most, lacking):
            update.system.regain(update.scene, fighter, key, amount, Table(_no_dice))


def _no_dice(checks: Sequence[Check]) -> list[Rolled]:
    raise NeedsDice(checks)


def enter(update: Update, name: str) -> None:
    """With kept wounds. An NPC who fell is not carried over: the next of that name is another."""
    settings, fighter = update.fight.settings, update.scene.fighters[name]
    if not settings.keeps_wounds or (saved := sheet_of(update, name)) is None:
        return
    was = saved.condition or of(update.system, fighter)
    take_on(update, name, was, settings.recovery if saved.condition else 0)
    if fighter.out and not fighter.is_player:
        take_on(update, name, Condition())
    if set(saved.fights) - {update.fight.key}:
        update.notice("in_two_fights", name)
    if _may_save(update, saved):
        update.sheets.save(replace(saved, condition=replace(of(update.system, fighter), since=update.now)))


def save(update: Update, *, is_closing: bool = False) -> None:
    """For each character who has left the fight, or has changed since."""
    fight = update.fight
    for name, seat in fight.seats.items():
        fighter = update.scene.fighters[name]
        # A fight that was closed before conditions were kept says nothing of the present.
        if fighter.group or not (fight.is_running or is_closing or seat.condition):
            continue
        is_standing = fight.is_running and not fighter.out
        now = seat.condition if is_standing else of(update.system, fighter)
        if (is_standing, now) == (seat.is_standing, seat.condition):
            continue
        if (saved := sheet_of(update, name)) and _may_save(update, saved):
            fights = (*(key for key in saved.fights if key != fight.key), *([fight.key] if is_standing else []))
            if now is not None and now != seat.condition:
                saved = replace(saved, condition=_merged(fighter, seat.condition, now, saved, update))
            elif saved.condition and seat.is_standing:
                saved = replace(saved, condition=replace(saved.condition, since=update.now))
            update.sheets.save(replace(saved, fights=fights if saved.is_player else ()))
        seat.is_standing, seat.condition = is_standing, now


def sheet_of(update: Update, name: str) -> SavedSheet | None:
    """The fighter's own saved sheet. The members of a group have none, nor has a secret NPC's public namesake."""
    fighter, saved = update.scene.fighters[name], update.sheets.find(update.system.name, name)
    is_theirs = saved and (saved.is_player, saved.is_secret) == (fighter.is_player, update.fight.seats[name].is_secret)
    return saved if is_theirs and not fighter.group else None


def _may_save(update: Update, saved: SavedSheet) -> bool:
    """A fight in the staff's topic is a rehearsal, and a duel is no way to be healed behind the GM's back."""
    counts = update.is_between_fights or not (update.is_staff_topic or update.fight.settings.is_duel)
    return counts and not update.sheets.is_fixed(saved)


def _merged(fighter: Fighter, was: Condition | None, now: Condition, saved: SavedSheet, update: Update) -> Condition:
    """If something else has changed the saved condition meanwhile, such as another fight, both changes count."""
    other = saved.condition
    if was is None or other is None or other == was or update.is_between_fights:
        return replace(now, since=update.now)
    left = {
        key: max(other.left.get(key, gauge.maximum) + gauge.left - was.left.get(key, gauge.maximum), 0)
        for key, gauge in fighter.gauges.items()
    }
    kept = {name: one for name, one in other.effects.items() if name in now.effects or name not in was.effects}
    given = {name: one for name, one in now.effects.items() if was.effects.get(name) != one}
    return Condition(
        {key: one for key, one in left.items() if one < fighter.gauges[key].maximum}, kept | given, update.now
    )
