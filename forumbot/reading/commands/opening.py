"""Reads `!combat`, and the durations that it shares with `!absent`."""

import re
from datetime import timedelta
from functools import cache
from typing import cast, get_args

from forumbot.errors import Refusal
from forumbot.languages import Language, ParameterWords, load
from forumbot.model.fight import DicePolicy, Pace
from forumbot.reading.commands.arguments import Argument, Arguments
from forumbot.reading.commands.lexicon import Lexicon, after, catalogued, keyword, tongues, without
from forumbot.reading.commands.limits import MAX_DURATION
from forumbot.reading.commands.text import pieces, words
from forumbot.reading.context import Context
from forumbot.reading.orders import Open
from rules.system import Parameter, System

# The `!` keeps these keys apart from those of any system.
_PACE, _DICE, _DEADLINE, _VALIDATION = "!pace", "!dice", "!deadline", "!validation"
_COMMON = (
    Parameter(_PACE, "choice", get_args(Pace)),
    Parameter(_DICE, "choice", get_args(DicePolicy)),
    Parameter(_DEADLINE, "text"),
    Parameter(_VALIDATION, "flag"),
)
_MINUTES = {"minutes": 1, "hours": 60, "days": 24 * 60, "weeks": 7 * 24 * 60}
_EDITION = re.compile(r"\(?\b[0-9](?:e|ème|re|nde?|st) [ée]d(?:ition|\.)?\)?", re.IGNORECASE)
_AMOUNT = re.compile(r" ?([0-9]+) ?([^\W\d_]*)")


def open_fight(text: str, context: Context) -> Open:
    system, typed = _split_system(pieces(text), context)
    parameters = _options(context.language, system)
    found: list[Argument] = []
    for piece in typed:
        if piece in keyword("no_deadline"):
            found.append((_DEADLINE, "0"))
        elif (arguments := parameters.run(piece)) is not None:
            found += arguments
        elif piece[0].isdigit():
            found.append((_DEADLINE, piece))
        else:
            raise _refusal(piece, parameters, context)
    options = parameters.gather(found)
    deadline = str(options.pop(_DEADLINE, "0"))
    return Open(
        system.name,
        cast(Pace, options.pop(_PACE, "strict")),
        cast(DicePolicy, options.pop(_DICE, "free")),
        None if deadline == "0" or deadline in keyword("nothing") else read_duration(deadline),
        bool(options.pop(_VALIDATION, False)),
        options,
    )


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
    return Arguments(_COMMON + system.options, common + catalogued(language, system, lambda said: said.options))


def _refusal(text: str, parameters: Arguments, context: Context) -> Refusal:
    refusal = parameters.refusal(text)
    if refusal.key != "unknown_argument":
        return refusal
    if nearest := _systems(context).misspelt(text):
        return Refusal("misspelt", text=text, nearest=nearest)
    return Refusal("unknown_option", text=text, systems=", ".join(context.systems.names))
