"""Makes fighters from sheets, and changes them."""

from contextlib import suppress
from dataclasses import replace

from forumbot.model.sheet import SavedSheet, Sheet
from rules import play
from rules.errors import MissingTrait
from rules.scene import Fighter, Gauge, Weapon
from rules.system import System


def fighter_from(system: System, saved: SavedSheet, name: str, group: str = "") -> Fighter:
    fighter = Fighter(name, saved.is_player, group=group, weapons=saved.weapons)
    amend(system, fighter, saved.sheet)
    return fighter


def amend(system: System, fighter: Fighter, sheet: Sheet) -> None:
    """A trait such as Santé sets what is left. It sets the maximum too if it is above it, or is the first given."""
    tracked = {trait: gauge for trait, gauge in gauges_of(system).items() if trait in sheet.traits}
    fighter.features |= sheet.features
    for trait, value in sheet.traits.items():
        gauge = fighter.gauges.get(tracked.get(trait, ""))
        if trait in sheet.maximums:
            fighter.traits[trait] = max(sheet.maximums[trait], value)
        elif gauge is None or value > gauge.maximum:
            fighter.traits[trait] = value
    # The GM is asked for a missing trait when a round needs it.
    with suppress(MissingTrait):
        play.fit_gauges(system, fighter)
    for trait, key in tracked.items():
        if key in fighter.gauges:
            maximum = fighter.gauges[key].maximum
            fighter.gauges[key] = Gauge(min(max(sheet.traits[trait], 0), maximum), maximum)


def gauges_of(system: System) -> dict[str, str]:
    """By the trait that stands for each."""
    return {trait.name: trait.gauge for trait in system.traits if trait.gauge}


def counters(system: System, traits: dict[str, int]) -> dict[str, int]:
    """The traits that the rules know nothing of: XP, gold, potions."""
    defined = {trait.name for trait in system.traits}
    return {name: value for name, value in traits.items() if name not in defined}


def sets_gauge(system: System, sheet: Sheet) -> bool:
    return not gauges_of(system).keys().isdisjoint(sheet.traits)


def merged(old: Sheet, new: Sheet) -> Sheet:
    maximums = {trait: value for trait, value in old.maximums.items() if trait not in new.traits}
    return replace(
        old,
        traits=old.traits | new.traits,
        maximums=maximums | new.maximums,
        features=old.features | new.features,
        account=new.account or old.account,
        camp=new.camp or old.camp,
    )


def with_weapon(weapons: tuple[Weapon, ...], weapon: Weapon) -> tuple[Weapon, ...]:
    """A weapon that is given again keeps its place."""
    if any(held.name == weapon.name for held in weapons):
        return tuple(weapon if held.name == weapon.name else held for held in weapons)
    return (*weapons, weapon)
