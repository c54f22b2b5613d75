"""Everything that depends on the language is TOML in the folder of that language."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, Literal, Protocol, runtime_checkable

from pydantic import BaseModel, ConfigDict

from rules.system import System
from rules.text import fold

Language = Literal["fr", "en"]
LANGUAGES: tuple[Language, ...] = ("fr", "en")

Words = tuple[str, ...]
"""Ways to type one thing. The first is the one that the bot shows."""


@cache
def load(language: Language, name: str) -> Mapping[str, Any]:
    """`NAME.toml`, to whose tables each file of the folder `NAME/` adds its keys."""
    root = files(__name__).joinpath(language)
    catalogue = tomllib.loads(root.joinpath(f"{name}.toml").read_text("utf-8"))
    folder = root.joinpath(name)
    for part in sorted(folder.iterdir(), key=lambda part: part.name) if folder.is_dir() else ():
        for table, keys in tomllib.loads(part.read_text("utf-8")).items():
            catalogue.setdefault(table, {}).update(keys)
    return catalogue


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ActionWords(_Table):
    words: Words  # as typed after `!action`
    shown: str  # how the bot reads it back; `{target}` is the target
    prose: Words = ()  # infinitives and phrases that show this action in a story, besides the common vocabulary


class ParameterWords(_Table):
    """An argument matches when, its value aside, it is one of `words`: `3 dK`, `dK 3`, `défense 1 dK`.

    A choice may come without `words` (`en force`). In an action, any of these forms also counts in an HRP block.
    """

    words: Words = ()
    choices: dict[str, Words] = {}
    prose: dict[str, Words] = {}  # a choice, or `true` for a flag: the phrases that show it in a story
    shown: str = ""  # how the bot reads it back; `{value}` is the value. By default: the first word, then the value


class HelpWords(_Table):
    """Examples for `!aide`. Tests run them, on a fight that holds the fighters of `sheets`."""

    sheets: Words
    weapons: Words
    actions: Words
    tests: Words
    notes: Words = ()


class SystemWords(_Table):
    """A game system's vocabulary and sentences. `forumbot.messages.phrasing` gives the syntax of a sentence."""

    title: str
    help: HelpWords
    traits: dict[str, Words]
    actions: dict[str, ActionWords]
    sheet_parameters: dict[str, ParameterWords] = {}
    weapon_parameters: dict[str, ParameterWords] = {}
    action_parameters: dict[str, ParameterWords] = {}
    options: dict[str, ParameterWords] = {}
    conditions: dict[str, Words] = {}
    modifier_units: dict[str, Words] = {}
    choices: dict[str, Words] = {}
    gauges: dict[str, str]
    pairings: dict[str, str]  # `{fighter}` acts, on `{other}`
    purposes: dict[str, str] = {}  # a roll's caption; empty or absent for the main roll of an exchange
    terms: dict[str, str] = {}
    offers: dict[str, str] = {}
    notes: dict[str, str] = {}
    errors: dict[str, str] = {}


@runtime_checkable
class BringsItsWords(Protocol):
    """A system whose words are not in the package."""

    def words(self, language: Language) -> SystemWords: ...


@cache
def system_words(language: Language, system: System) -> SystemWords:
    if isinstance(system, BringsItsWords):
        own = system.words(language)
    else:
        own = SystemWords.model_validate(load(language, f"systems/{system.name}"))
    common = dict(load(language, "systems/common"))
    actions = _with_common_verbs(own.actions, common.pop("actions"), system)
    common["sheet_parameters"] = {key: ParameterWords(**said) for key, said in common["sheet_parameters"].items()}
    tables = {name: table | getattr(own, name) for name, table in common.items()}
    return own.model_copy(update={"actions": actions, **tables})


def _with_common_verbs(
    own: Mapping[str, ActionWords], common: Mapping[str, Any], system: System
) -> dict[str, ActionWords]:
    """A verb that the system already uses keeps its meaning there."""
    taken = {fold(word) for action in own.values() for word in action.words}
    actions = dict(own)
    for key, entry in common.items():
        verbs = tuple(word for word in entry["words"] if fold(word) not in taken)
        known = actions.get(system.action_for(key), ActionWords(words=(), shown=entry["shown"]))
        actions[system.action_for(key)] = known.model_copy(update={"words": known.words + verbs})
    return actions
