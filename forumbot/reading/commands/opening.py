"""Reads `!combat` and `!option`, and the durations that they share with `!absent`."""

import re
from datetime import timedelta
from functools import cache
from typing import get_args

from forumbot.errors import Refusal
from forumbot.languages import Language, ParameterWords, load
from forumbot.model.fight import DicePolicy, Pace
from forumbot.reading.commands.arguments import Argument, Arguments
from forumbot.reading.commands.lexicon import Lexicon, after, catalogued, keyword, tongues, without
from forumbot.reading.commands.limits import MAX_DURATION
from forumbot.reading.commands.text import pieces, words
from forumbot.reading.context import Context
from forumbot.reading.orders import Open
from rules.scene import Value
from rules.system import Parameter, System

# Those of every system, by their field of `Settings`. The `!` keeps their keys apart from a system's own.
_COMMON = {
    "pace": Parameter("!pace", "choice", get_args(Pace)),
    "dice": Parameter("!dice", "choice", get_args(DicePolicy)),
    "deadline": Parameter("!deadline", "text"),
    "read_back": Parameter("!read_back", "text"),
    "absent_defend": Parameter("!absent", "choice", ("defend", "awaited")),
    "keeps_wounds": Parameter("!wounds", "choice", ("kept", "forgotten")),
    "recovery": Parameter("!recovery", "number", minimum=0),
    "gm_validates": Parameter("!validation", "flag"),
}
_TURNED_OFF: dict[str, Argument] = {
    "no_deadline": ("!deadline", "0"),
    "no_read_back": ("!read_back", "0"),
    "no_validation": ("!validation", False),
}
_MINUTES = {"minutes": 1, "hours": 60, "days": 24 * 60, "weeks": 7 * 24 * 60}
_EDITION = re.compile(r"\(?\b[0-9](?:e|ème|re|nde?|st) [ée]d(?:ition|\.)?\)?", re.IGNORECASE)
_AMOUNT = re.compile(r" ?([0-9]+) ?([^\W\d_]*)")


def open_fight(text: str, context: Context) -> Open:
    system, typed = _split_system(pieces(text), context)
    return _read_options(typed, system, context)


def names_system(text: str, context: Context) -> bool:
    return any(_systems(context).leading(without(piece, "system")) for piece in pieces(text))


def starts_with_option(text: str, context: Context) -> bool:
    first = next(iter(pieces(text)), "")
    is_option = first in keyword(*_TURNED_OFF) or bool(_options(context.language, context.system).run(first))
    return is_option or without(first, "system") in _systems(context)


def change_options(text: str, context: Context) -> Open:
    order = _read_options(pieces(text), context.system, context)
    if order.options or not order.settings:
        raise Refusal("option_is_fixed" if order.options else "option_needed")
    return order


def _read_options(typed: list[str], system: System, context: Context) -> Open:
    parameters = _options(context.language, system)
    found: list[Argument] = []
    for piece in typed:
        if turned_off := keyword(*_TURNED_OFF).get(piece):
            found.append(_TURNED_OFF[turned_off])
        elif (arguments := parameters.run(piece)) is not None:
            found += arguments
        elif piece[0].isdigit():
            found.append(("!deadline", piece))
        else:
            raise _refusal(piece, parameters, context)
    options = parameters.gather(found)
    given = {field: options.pop(parameter.key) for field, parameter in _COMMON.items() if parameter.key in options}
    if given.get("recovery"):
        given.setdefault("keeps_wounds", "kept")
    return Open(system.name, {field: _setting(field, value) for field, value in given.items()}, options)


def _setting(field: str, typed: Value) -> Value | float | None:
    if field not in ("deadline", "read_back"):
        return typed in ("defend", "kept") if field in ("absent_defend", "keeps_wounds") else typed
    if typed == "0" or str(typed) in keyword("nothing"):
        return None if field == "deadline" else 0
    return read_duration(str(typed)).total_seconds()


def read_duration(text: str) -> timedelta:
    """`48h`, `3 jours`, `1j 12h`, `1h30`, `une semaine`."""
    rest = without(text, "of", "during")
    if (unit := after(rest, "one")) is not None:
        rest = f"1 {unit}"
    minutes, last = 0, None
    while amount := _AMOUNT.match(rest):
        last = keyword(*_MINUTES).get(amount[2]) or ("minutes" if last == "hours" and not amount[2] else None)
        if last is None:
            break
        minutes += int(amount[1]) * _MINUTES[last]
        rest = without(rest[amount.end() :], "and")
    if last is None or words(rest):
        raise Refusal("duration_unreadable", text=text) if text else Refusal("duration_needed")
    if not 0 < minutes <= MAX_DURATION // timedelta(minutes=1):
        raise Refusal("duration_out_of_range", limit=MAX_DURATION.days)
    return timedelta(minutes=minutes)


def _split_system(typed: list[str], context: Context) -> tuple[System, list[str]]:
    systems = _systems(context)
    for at, piece in enumerate(typed):
        if found := systems.leading(_EDITION.sub("", without(piece, "system"))):
            return found[0], [*typed[:at], *pieces(found[1]), *typed[at + 1 :]]
    return context.system, typed


def _systems(context: Context) -> Lexicon[System]:
    return Lexicon(
        (name, system)
        for system in context.systems
        for name in (system.name, *system.aliases, *catalogued(context.language, system, lambda said: said.title))
    )


@cache
def _options(language: Language, system: System) -> Arguments:
    common = [
        {f"!{key}": ParameterWords.model_validate(said) for key, said in load(tongue, "commands")["options"].items()}
        for tongue in tongues(language)
    ]
    return Arguments(
        (*_COMMON.values(), *system.options), common + catalogued(language, system, lambda said: said.options)
    )


def _refusal(text: str, parameters: Arguments, context: Context) -> Refusal:
    refusal = parameters.refusal(text)
    if refusal.key != "unknown_argument":
        return refusal
    if nearest := _systems(context).misspelt(text):
        return Refusal("misspelt", text=text, nearest=nearest)
    return Refusal("unknown_option", text=text, systems=", ".join(context.systems.names))
