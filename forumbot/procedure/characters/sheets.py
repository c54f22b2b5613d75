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
    amend(system, fighter, saved.sheet, is_fresh=True)
    return fighter


def amend(system: System, fighter: Fighter, sheet: Sheet, *, is_fresh: bool) -> None:
    """A trait such as Santé sets what is left. It sets the maximum too if it is above it, or the fighter is fresh."""
    tracked = {trait.name: trait.gauge for trait in system.traits if trait.gauge and trait.name in sheet.traits}
    fighter.features |= sheet.features
    for trait, value in sheet.traits.items():
        gauge = fighter.gauges.get(tracked.get(trait, ""))
        is_untouched = gauge is not None and is_fresh and gauge.left == gauge.maximum and value > 0
        if trait in sheet.maximums:
            fighter.traits[trait] = max(sheet.maximums[trait], value)
        elif gauge is None or is_untouched or value > gauge.maximum:
            fighter.traits[trait] = value
    # The GM is asked for a missing trait when a round needs it.
    with suppress(MissingTrait):
        play.fit_gauges(system, fighter)
    for trait, key in tracked.items():
        if key in fighter.gauges:
            maximum = fighter.gauges[key].maximum
            fighter.gauges[key] = Gauge(min(max(sheet.traits[trait], 0), maximum), maximum)


def sets_gauge(system: System, sheet: Sheet) -> bool:
    return any(trait.gauge and trait.name in sheet.traits for trait in system.traits)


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
