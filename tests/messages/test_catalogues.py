"""Every language has every message, with the same values in it."""

import ast
import re
from pathlib import Path
from typing import get_args

import pytest

from forumbot.languages import LANGUAGES, load
from forumbot.model.question import DoubtReason
from rules.registry import SYSTEMS

ROOT = Path(__file__).parents[2]
FRENCH = ROOT / "forumbot/languages/fr"
# A file of the folder `messages/` is loaded as a part of `messages`.
PARTS = {path for path in FRENCH.rglob("*.toml") if path.parent.with_suffix(".toml").exists()}
CATALOGUES = sorted(path.relative_to(FRENCH).with_suffix("").as_posix() for path in {*FRENCH.rglob("*.toml")} - PARTS)
SOURCES = [path for package in ("forumbot", "adapters") for path in (ROOT / package).rglob("*.py")]


def sentences(table, place=""):
    """Lists are a language's own vocabulary; texts are its messages."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from sentences(value, f"{place}{key}.")
        elif isinstance(value, str):
            yield f"{place}{key}", value


def keys_given_to(names, folder):
    for path in (ROOT / folder).rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = isinstance(call, ast.Call) and getattr(call.func, "attr", getattr(call.func, "id", ""))
            if name in names and call.args:
                first = call.args[0]
                for option in (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,):
                    if isinstance(option, ast.Constant):
                        yield option.value


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize("name", [name for name in CATALOGUES if not name.startswith("prose")])
def test_a_catalogue_lacks_no_message(name, language):
    french, other = (
        {key: set(re.findall(r"\{(\w+)", text)) for key, text in sentences(load(tongue, name))}
        for tongue in ("fr", language)
    )
    assert other == french


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_key_in_the_code_has_its_sentence(language):
    messages = load(language, "messages")
    refusals = {*messages["refusals"], *load(language, "commands")["refusals"]}
    said = {key for key in keys_given_to({"say", "text"}, "forumbot/messages") if re.fullmatch(r"\w+\.\w+", key)}
    assert len(said) > 50
    assert said - dict(sentences(messages)).keys() == set()
    assert set(keys_given_to({"notice", "decline"}, "forumbot")) - messages["notices"].keys() == set()
    assert set(keys_given_to({"Refusal"}, "forumbot/procedure")) - refusals == set()
    assert set(keys_given_to({"DiceError"}, "rules")) - refusals == set()
    assert set(get_args(DoubtReason)) - messages["questions"].keys() == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_bold_and_literal_marks_come_in_pairs(language):
    for name in ("messages", "commands", *(f"systems/{system}" for system in SYSTEMS)):
        for key, text in sentences(load(language, name)):
            assert text.count("**") % 2 == text.count("`") % 2 == 0, f"{name}: {key}"


def test_no_code_outside_the_rules_knows_a_system_by_name():
    named = [
        (path.name, node.value)
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value in SYSTEMS
    ]
    imported = [
        path.name
        for path in SOURCES
        if re.search(rf"rules(\.| import )({'|'.join(SYSTEMS)})\b", path.read_text("utf-8"))
    ]
    assert (named, imported) == ([], [])
