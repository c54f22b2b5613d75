"""Reads a forum's house rules: one table per game system, with its options, weapons, armour and tables."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from forumbot.errors import Refusal, UserError
from forumbot.languages import Language
from forumbot.messages.refusals import plain
from forumbot.reading.commands import read_sheet, read_weapon
from forumbot.reading.commands.formulas import has_dice
from forumbot.reading.commands.lexicon import Lexicon
from forumbot.reading.commands.limits import MAX_TEXT
from forumbot.reading.commands.sheets import read_changes
from forumbot.reading.context import Context
from forumbot.settings.files import read_toml, unknown
from forumbot.systems import BUILT_IN, Systems
from rules.dice import MAX_FACES, die_with
from rules.errors import RuleError
from rules.house import HouseRules
from rules.scene import TableRow, Value, as_number
from rules.system import Parameter, System

_SECTIONS = ("weapons", "armour", "tables")
_KEPT_WOUNDS = Parameter("kept_wounds", "flag")
_RECOVERY = Parameter("daily_recovery", "number", minimum=0)
_ROW_KEYS = ("from", "to", "text", "traits")


class _Mistake(Exception):
    def __init__(self, place: str, problem: str) -> None:
        super().__init__(f"{place}: {problem}")


def load(path: Path, language: Language, systems: Systems = BUILT_IN) -> dict[str, HouseRules]:
    """By system name. `[dice]` is for all of them; without it, a system that the file leaves out is left out."""
    found = {}
    try:
        tables = read_toml(path)
        dice = _named_dice(_table(tables.pop("dice", {}), "dice"), Context(language, systems.default, ""))
        for name, table in tables.items():
            system = systems.find(name)
            if system is None:
                hint = "" if isinstance(table, dict) else ". A rule goes below its system's name, in brackets"
                raise _Mistake(name, unknown("system", name, systems.names) + hint)
            if system.name in found:
                raise _Mistake(name, f"`{system.name}` already has its rules above; keep one heading")
            found[system.name] = _rules(_table(table, name), name, Context(language, system, ""))
    except _Mistake as mistake:
        raise UserError(f"{path}: {mistake}") from mistake
    if dice:
        return {name: replace(found.get(name, HouseRules()), dice=dice) for name in systems.names}
    return found


def _named_dice(table: dict[str, Any], context: Context) -> dict[str, tuple[str, ...]]:
    dice = {}
    for name, faces in table.items():
        place = f"dice.{name}"
        if not name[:1].isalpha() or has_dice(name) or re.search(r"[^\w '’-]", name):
            raise _Mistake(place, "should be named in words, such as `Attaque`; rename it")
        if not isinstance(faces, list):
            raise _Mistake(place, 'should be a list of faces, such as ["Raté", "Raté", "Touché"]')
        dice[name] = tuple(str(face) if type(face) is int else _text(face, place) for face in faces)
        with _reading(place, context):
            die_with(dice[name])
    return dice


def _rules(table: dict[str, Any], place: str, context: Context) -> HouseRules:
    system = context.system
    parameters = {parameter.key: parameter for parameter in system.options + system.house_rules}
    known = [*parameters, *_SECTIONS, _KEPT_WOUNDS.key, _RECOVERY.key]
    for key in table:
        if key not in known:
            raise _Mistake(place, unknown("key", key, known))
    recovery = as_number(_value(_RECOVERY, table.get(_RECOVERY.key, 0), f"{place}.{_RECOVERY.key}"))
    return HouseRules(
        {key: _value(parameters[key], value, f"{place}.{key}") for key, value in table.items() if key in parameters},
        _tables(table.get("tables", {}), f"{place}.tables", context),
        _catalogue(table.get("weapons", {}), f"{place}.weapons", context, _check_weapon),
        _catalogue(table.get("armour", {}), f"{place}.armour", context, _check_armour),
        keeps_wounds=bool(
            _value(_KEPT_WOUNDS, table.get(_KEPT_WOUNDS.key, recovery > 0), f"{place}.{_KEPT_WOUNDS.key}")
        ),
        recovery=recovery,
    )


def _table(value: object, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _Mistake(place, f"should be a table; write [{place}] on a line, and its keys below")
    return value


def _value(parameter: Parameter, value: object, place: str) -> Value:
    match parameter.kind, value:
        case "flag", bool(flag):
            return flag
        case "flag", _:
            raise _Mistake(place, "should be true or false, with no quotes")
        case "number", _:
            return _whole(value, place, parameter.minimum, parameter.maximum)
        case "choice", str(choice) if choice in parameter.choices:
            return choice
        case "choice", _:
            raise _Mistake(place, unknown("value", str(value), parameter.choices))
        case "texts", list(texts):
            return tuple(_text(text, place) for text in texts)
    return (_text(value, place),) if parameter.kind == "texts" else _text(value, place)


def _whole(value: object, place: str, minimum: int, maximum: int) -> int:
    if type(value) is not int or not minimum <= value <= maximum:
        raise _Mistake(place, f"should be a whole number from {minimum} to {maximum}, with no quotes")
    return value


def _text(value: object, place: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise _Mistake(place, "should be some text, between quotes")
    return value.strip()


@contextmanager
def _reading(place: str, context: Context) -> Iterator[None]:
    try:
        yield
    except (Refusal, RuleError) as error:
        raise _Mistake(place, plain(error, context.language, context.system)) from error


def _catalogue(
    table: object, place: str, context: Context, check: Callable[[str, str, Context], None]
) -> dict[str, str]:
    catalogue: dict[str, str] = {}
    for name, arguments in _table(table, place).items():
        if twin := Lexicon((other, other) for other in catalogue).get(name):
            raise _Mistake(f"{place}.{name}", f"reads the same as `{twin}`; rename one")
        catalogue[name] = _text(arguments, f"{place}.{name}")
        with _reading(f"{place}.{name}", context):
            check(name, catalogue[name], context)
    return catalogue


def _check_weapon(name: str, arguments: str, context: Context) -> None:
    read_weapon(name, Context(context.language, context.system, "", weapons={name: arguments}))


def _check_armour(name: str, arguments: str, context: Context) -> None:
    read_sheet(name, Context(context.language, context.system, "", armour={name: arguments}))


def _tables(tables: object, place: str, context: Context) -> dict[str, tuple[TableRow, ...]]:
    found = {}
    for name, rows in _table(tables, place).items():
        here = f"{place}.{name}"
        _check_table_name(name, place, context.system)
        if not isinstance(rows, list):
            raise _Mistake(here, f"should be a list of rows; start each with [[{here}]]")
        read = (_row(row, f"{here}[{number}]", context) for number, row in enumerate(rows, 1))
        found[name] = tuple(sorted(read, key=lambda row: row.low))
        for above, below in pairwise(found[name]):
            if below.low <= above.high:
                raise _Mistake(here, f"two rows hold {below.low}; change a `from` or a `to`")
    return found


def _check_table_name(name: str, place: str, system: System) -> None:
    if not system.table_names:
        raise _Mistake(place, f"`{system.name}` uses no table; remove it")
    if name not in system.table_names:
        raise _Mistake(place, unknown("table", name, system.table_names))


def _row(value: object, place: str, context: Context) -> TableRow:
    row = _table(value, place)
    for key in row:
        if key not in _ROW_KEYS:
            raise _Mistake(place, unknown("key", key, _ROW_KEYS))
    for key in ("from", "text"):
        if key not in row:
            raise _Mistake(f"{place}.{key}", "is missing; add it")
    low = _whole(row["from"], f"{place}.from", 1, MAX_FACES)
    high = _whole(row.get("to", low), f"{place}.to", low, MAX_FACES)
    text = _text(row["text"], f"{place}.text")
    if len(text) > MAX_TEXT:
        raise _Mistake(f"{place}.text", f"is over {MAX_TEXT} characters; shorten it")
    if "traits" not in row:
        return TableRow(low, high, text)
    with _reading(f"{place}.traits", context):
        return TableRow(low, high, text, read_changes(_text(row["traits"], f"{place}.traits"), context))
