"""Reads a forum's file of colours and sentences. Whatever it accepts, the bot can post."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from adapters.styles import colour
from forumbot.errors import UserError
from forumbot.languages import Language, load, system_words
from forumbot.languages.texts import Tables, Texts
from forumbot.messages import references, styles
from forumbot.settings import files
from forumbot.systems import BUILT_IN

COLOURS = {"title": styles.ACCENT, "faint": styles.GREY, "good": styles.GREEN, "hurt": styles.AMBER, "bad": styles.RED}
MAX_LENGTH = 500

_SYSTEM_TABLES = ("gauges", "pairings", "purposes", "terms", "offers", "notes", "errors")
_SLOT = re.compile(r"\{(\w+)(?::([^{}]+))?\}")
_CALLS = ("calls", "gm")  # without them, the people who are awaited would not be told
_MISTAKES = (
    (re.compile(r"[{}]"), "a brace is left open, or holds no name"),
    (re.compile(r"\[/?[a-z*][^\]]*\]|</?[a-z][^>]*>", re.IGNORECASE), "tags are not allowed; write **bold** for bold"),
    (re.compile(r"^\W*!\w(?<!`!\w)"), "it would pass for a command; put the command between backticks"),
    (re.compile(re.escape(references.PREFIX)), f"`{references.PREFIX}` is kept for the bot's references"),
    (re.compile(r"[\x00-\x1f\x7f]"), "write it on one line"),
)


def sentences(language: Language) -> dict[str, dict[str, str]]:
    """All that can be reworded, by table. A game system's tables are named as in the file: `systems.name.notes`."""
    messages = load(language, "messages")
    tables = {name: dict(table) for name, table in messages.items() if name not in ("grammar", "without_gm")}
    tables["refusals"] = {**load(language, "commands")["refusals"], **tables["refusals"]}
    for system in (one for one in BUILT_IN if not one.text):  # a system that is a file has its words there
        words = system_words(language, system)
        own = {name: getattr(words, name) for name in _SYSTEM_TABLES}
        own["actions"] = {key: action.shown for key, action in words.actions.items()}
        tables |= {f"systems.{system.name}.{name}": table for name, table in own.items() if table}
    return tables


def read(path: Path, language: Language) -> Texts:
    try:
        return _texts(files.read_toml(path), sentences(language))
    except ValueError as error:
        raise UserError(f"{path}: {error}") from error


def _texts(data: dict[str, Any], known: Tables) -> Texts:
    colours = {_colour_key(key): _colour(key, one) for key, one in _table(data.pop("colours", {}), "colours").items()}
    given = {name: table for name, table in data.items() if name != "systems"}
    for system, tables in _table(data.get("systems", {}), "systems").items():
        given |= {f"systems.{system}.{name}": table for name, table in _table(tables, f"systems.{system}").items()}
    common: dict[str, dict[str, str]] = {}
    systems: dict[str, dict[str, dict[str, str]]] = {}
    for name, table in given.items():
        table = _table(table, name)
        if name not in known:
            raise ValueError(files.unknown("table", name, ["colours", *known]))
        checked = {key: _sentence(name, key, sentence, known[name]) for key, sentence in table.items()}
        *place, last = name.split(".")
        (systems.setdefault(place[1], {}) if place else common)[last] = checked
    return Texts(colours, common, systems)


def _table(given: object, place: str) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError(f"{place}: it must stand under a table's heading, such as [exchange]")
    return given


def _colour_key(key: str) -> str:
    if key not in COLOURS:
        raise ValueError(f"colours: {files.unknown('key', key, COLOURS)}")
    return COLOURS[key]


def _colour(key: str, given: object) -> str:
    typed = given.strip() if isinstance(given, str) else ""
    if not (typed.startswith("#") and colour(typed)):
        raise ValueError(f'colours.{key}: should be a colour\'s code between quotes, such as "{COLOURS[key]}"')
    return colour(typed)


def _sentence(table: str, key: str, given: object, originals: Mapping[str, str]) -> str:
    if key not in originals:
        raise ValueError(f"{table}: {files.unknown('key', key, originals)}")
    if fault := _fault(given, originals[key]):
        raise ValueError(f"{table}.{key}: {fault}. The usual sentence is: {originals[key]}")
    return str(given)


def _fault(sentence: object, original: str) -> str | None:
    if not isinstance(sentence, str) or len(sentence) > MAX_LENGTH or (original and not sentence.strip()):
        return f"should be a sentence between quotes, of {MAX_LENGTH} characters at most"
    plain = _SLOT.sub("…", sentence)
    if mistake := next((said for pattern, said in _MISTAKES if pattern.search(plain)), None):
        return mistake
    if re.search(r"\*\*|`", re.sub(r"`[^`]*`|\*\*(?:[^*`]|`[^`]*`)+\*\*", "", plain)):
        return "a ** or a ` is not closed"
    usual, slots = _SLOT.findall(original), _SLOT.findall(sentence)
    for name, form in slots:
        forms = {one for known, one in usual if known == name}
        if not forms:
            return files.unknown("value", name, dict(usual)) if usual else f"it has no value such as {{{name}}}"
        if _kind(form) not in map(_kind, forms) and (form or not any("|" in one for one in forms)):
            return f"{{{name}}} cannot be written that way"
    lost = [name for name, form in usual if (name in _CALLS or form == "@") and name not in dict(slots)]
    return f"keep {{{lost[0]}}}, which calls on whoever is awaited" if lost else None


def _kind(form: str) -> str:
    """A name can take `:de` or not, and a count any pair of words."""
    return "count" if "|" in form else "" if form == "de" else form
