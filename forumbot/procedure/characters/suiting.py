"""Tells which game system a sheet was written for, when no fight says."""

from contextlib import suppress
from dataclasses import replace
from statistics import median

from forumbot.model.sheet import SavedSheet, Sheet
from forumbot.procedure.characters import sheets
from forumbot.procedure.update import Update
from forumbot.reading.commands.arguments import PORTRAIT
from forumbot.reading.commands.lexicon import trait_words
from rules.errors import RuleError
from rules.scene import Weapon
from rules.system import System

PERCENTILE = 100
LOWEST_PERCENTAGE, HIGHEST_SCORE = 10, 25  # for the middle one of a sheet's scores


def score(update: Update, sheet: Sheet, *, is_known: bool, is_usual: bool) -> int:
    """Another system must know two traits more than the character's own, or the topic's, to be preferred to it."""
    system = update.system
    known = len(sheet.traits) - len(sheets.counters(system, sheet.traits))
    known += len(sheet.features) * system.has_defaults
    if not _is_to_scale(system, sheet):
        return known - len(sheet.traits)
    known += len(sheets.gauges_of(system).keys() & sheet.traits.keys())  # `PE` says more than `Perception`
    is_whole = bool(sheets.fighter_from(system, SavedSheet(system.name, "", True, sheet), "").gauges)
    return 4 * known + 2 * is_whole + (max(6 * is_known, 5 * is_usual) if known else is_usual)


def _is_to_scale(system: System, sheet: Sheet) -> bool:
    """`Force 4` is no percentage, and `FOR 40` is one."""
    scores = [sheet.traits[one.name] for one in system.traits if one.name in sheet.traits and not one.gauge]
    if not scores:
        return True
    is_percentile = system.usual_dice.groups[0].sides == PERCENTILE
    return median(scores) >= LOWEST_PERCENTAGE if is_percentile else not HIGHEST_SCORE < median(scores) <= PERCENTILE


def borrowed(update: Update, name: str) -> SavedSheet | None:
    """The sheet of that name in another system, if this one knows every trait that the other does."""
    system, words = update.system, trait_words(update.house.language, update.system)
    found = (update.sheets.find(other, name) for other in update.house.systems.names)
    for saved in sorted(filter(None, found), key=lambda saved: -saved.used_at):
        sheet, other = saved.sheet, update.house.systems[saved.system]
        defined = sheet.traits.keys() - sheets.counters(other, sheet.traits).keys()
        traits = {words.get(trait) or trait: value for trait, value in sheet.traits.items()}
        maximums = {words.get(trait) or trait: value for trait, value in sheet.maximums.items()}
        sheet = replace(sheet, traits=traits, maximums=maximums)
        has_features = sheet.features.keys() <= {parameter.key for parameter in (*system.sheet_parameters, *PORTRAIT)}
        if all(map(words.get, defined)) and has_features and _is_to_scale(system, sheet):
            weapons = tuple(weapon for weapon in saved.weapons if _suits(system, weapon))
            return SavedSheet(
                system.name, saved.name, saved.is_player, sheet, weapons, saved.is_secret, aliases=saved.aliases
            )
    return None


def _suits(system: System, weapon: Weapon) -> bool:
    with suppress(RuleError):
        system.check_weapon(weapon)
        return weapon.properties.keys() <= {parameter.key for parameter in system.weapon_parameters}
    return False
