"""Reads a GM's bestiary: NPCs whose sheets are never shown in public."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, StrictBool

from forumbot.errors import Refusal, UserError
from forumbot.languages import Language
from forumbot.messages.refusals import plain
from forumbot.model.sheet import SavedSheet
from forumbot.reading.commands import read_sheet, read_weapon
from forumbot.reading.commands.sheets import count_known_traits
from forumbot.reading.commands.text import label
from forumbot.reading.context import Context
from forumbot.settings import files
from forumbot.settings.files import Section, unknown
from forumbot.systems import BUILT_IN, Systems
from rules.errors import MissingTrait, RuleError
from rules.house import HouseRules
from rules.scene import Fighter
from rules.system import System
from rules.text import fold


class _Entry(Section):
    name: str
    system: str | None = None
    sheet: str
    duel: StrictBool = False  # members may challenge it
    weapons: Annotated[
        tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
    ] = ()


class _File(Section):
    system: str | None = None  # for the entries that name none
    npc: tuple[_Entry, ...] = ()


def load(
    path: Path, language: Language, house_rules: Mapping[str, HouseRules], systems: Systems = BUILT_IN
) -> tuple[SavedSheet, ...]:
    """An entry that names no system is given for each system that can make a fighter of it."""
    file = files.load(path, _File)
    found: dict[tuple[str, str], SavedSheet] = {}
    for number, entry in enumerate(file.npc, 1):
        place = f"{path}: npc[{number}] ({entry.name})"
        for saved in _sheets(
            entry, _systems(entry.system or file.system, place, systems), place, language, house_rules
        ):
            if found.setdefault((saved.system, fold(saved.name)), saved) is not saved:
                raise UserError(f"{place}: this name is already taken in `{saved.system}`; rename one")
    return tuple(found.values())


def _systems(name: str | None, place: str, systems: Systems) -> list[System]:
    if name is None:
        return list(systems)
    system = systems.find(name)
    if system is None:
        raise UserError(f"{place}: {unknown('system', name, systems.names)}")
    return [system]


def _sheets(
    entry: _Entry, systems: list[System], place: str, language: Language, house_rules: Mapping[str, HouseRules]
) -> list[SavedSheet]:
    sheets: list[SavedSheet] = []
    failures: list[tuple[System, Refusal | RuleError]] = []
    for system in systems:
        house = house_rules.get(system.name, HouseRules())
        try:
            sheets.append(_saved(entry, Context(language, system, "", weapons=house.weapons, armour=house.armour)))
        except (Refusal, RuleError) as error:
            failures.append((system, error))
    # A typo must not pass because some other system takes the word for a skill of its own.
    likeliest = max(systems, key=lambda system: count_known_traits(entry.sheet, Context(language, system, "")))
    for system, failure in failures:
        if system is likeliest:
            advice = "" if len(systems) == 1 else f" (read as `{system.name}`; set `system` if that is wrong)"
            raise UserError(f"{place}: {plain(failure, language, system)}{advice}") from failure
    return sheets


def _saved(entry: _Entry, context: Context) -> SavedSheet:
    name, sheet = label(entry.name), read_sheet(entry.sheet, context)
    if sheet.account:
        raise Refusal("npc_has_no_account")
    weapons = tuple(read_weapon(weapon, context) for weapon in entry.weapons)
    try:
        context.system.gauge_maximums(Fighter(name, False, traits=sheet.traits, features=sheet.features))
    except MissingTrait as missing:
        raise Refusal("missing_trait", name=name, trait=missing.trait) from missing
    return SavedSheet(context.system.name, name, False, sheet, weapons, is_secret=True, takes_challenges=entry.duel)
