"""A character as a list of facts, so that one comparison gives what is shown, journalled, saved and undone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from adapters.forum import Account
from forumbot.model.events import Card, SheetCause, SheetChanged
from forumbot.model.fight import Seat
from forumbot.model.sheet import Amended, Amendment, Aspect, Edit, Effect, Fact, SavedSheet
from forumbot.procedure.characters import accounts, sheets
from forumbot.procedure.update import Update
from rules import effects
from rules.scene import Fighter, Gauge, Weapon
from rules.system import System
from rules.table import Note

Facts = dict[tuple[Aspect, str], Fact]
AMENDMENTS_KEPT = 50
UNDONE_ALONE = ("damage", "healing", "rest", "given")
ON_THE_SHEET = ("trait", "feature", "weapon")


def facts_of(fighter: Fighter, seat: Seat) -> Facts:
    facts: Facts = {("trait", name): value for name, value in fighter.traits.items()}
    facts |= {("gauge", name): gauge for name, gauge in fighter.gauges.items()}
    facts |= {("feature", name): value for name, value in fighter.features.items()}
    facts |= {("weapon", weapon.name): weapon for weapon in fighter.weapons}
    facts |= {("effect", name): Effect(last, fighter.figures.get(name)) for name, last in fighter.effects.items()}
    facts |= {("alias", alias): True for alias in seat.aliases}
    single: dict[Aspect, Fact | None] = {"account": seat.account, "camp": seat.camp}
    single["out"] = (fighter.departure or True) if fighter.out else None
    return facts | {(aspect, ""): fact for aspect, fact in single.items() if fact is not None}


def between(was: Facts, now: Facts) -> tuple[Edit, ...]:
    return tuple(Edit(*key, was.get(key), now.get(key)) for key in now | was if was.get(key) != now.get(key))


def inverse(edit: Edit, facts: Facts) -> Edit:
    """A figure that has moved again since gives back only what this edit did to it."""
    current, back = facts.get((edit.aspect, edit.name)), edit.was
    match edit.aspect, edit.was, edit.now, current:
        case "trait", int(was), int(now), int(value):
            back = value + was - now
        case "gauge", Gauge() as was_, Gauge() as now_, Gauge() as gauge:
            maximum = max(gauge.maximum + was_.maximum - now_.maximum, 0)
            back = Gauge(min(max(gauge.left + was_.left - now_.left, 0), maximum), maximum)
    return replace(edit, was=current, now=back)


def apply(fighter: Fighter, seat: Seat, edit: Edit) -> None:
    name, now = edit.name, edit.now
    match edit.aspect:
        case "trait" | "gauge" | "feature":
            table = getattr(fighter, f"{edit.aspect}s")
            table.pop(name, None) if now is None else table.update({name: now})
        case "weapon":
            others = tuple(weapon for weapon in fighter.weapons if weapon.name != name)
            fighter.weapons = sheets.with_weapon(fighter.weapons, now) if isinstance(now, Weapon) else others
        case "effect":
            effects.lift(fighter, name)
            if isinstance(now, Effect):
                fighter.effects[name] = now.last
                fighter.figures |= {name: now.figures} if now.figures else {}
        case "out":
            fighter.out, fighter.departure = now is not None, now if isinstance(now, str) else ""
        case "alias":
            seat.aliases = (*(alias for alias in seat.aliases if alias != name), *([name] if now else []))
        case "account":
            seat.account = now if isinstance(now, Account) else None
        case "camp":
            seat.camp = now if isinstance(now, str) else None


def written(saved: SavedSheet, edits: Iterable[Edit]) -> SavedSheet:
    """Gauges and effects are no part of it: they make the character's condition."""
    sheet, seat = saved.sheet, Seat(aliases=saved.aliases)
    fighter = Fighter("", False, traits=dict(sheet.traits), features=dict(sheet.features), weapons=saved.weapons)
    maximums = dict(sheet.maximums)
    for edit in edits:
        apply(fighter, seat, edit)
        maximums.pop(edit.name if edit.aspect == "trait" else "", None)
    account = accounts.stored(seat.account) if seat.account else sheet.account
    sheet = replace(sheet, traits=fighter.traits, maximums=maximums, features=fighter.features, account=account)
    return replace(saved, sheet=sheet, weapons=fighter.weapons, aliases=seat.aliases)


def on_the_sheet(system: System, saved: SavedSheet) -> Facts:
    facts = facts_of(sheets.fighter_from(system, saved, saved.name), Seat())
    return {key: fact for key, fact in facts.items() if key[0] in ON_THE_SHEET}


def tell(
    update: Update,
    changes: tuple[Amended, ...],
    cards: tuple[Card, ...],
    cause: SheetCause,
    reason: str = "",
    notes: Sequence[Note] = (),
) -> None:
    """And keeps the changes, for `!annule`."""
    fight, system = update.fight, update.system
    update.emit(
        SheetChanged(
            system.name,
            cause,
            update.author,
            changes,
            cards,
            fight.scene.round,
            reason,
            tuple(notes),
            system.wound_gauges,
        )
    )
    if cause not in ("undo", "created") and (made := tuple(change for change in changes if change.edits)):
        among = system.name if update.is_between_fights else ""
        done = Amendment(made, fight.exchanges, fight.is_running, among, cause in UNDONE_ALONE)
        fight.amendments = [*fight.amendments, done][-AMENDMENTS_KEPT:]
