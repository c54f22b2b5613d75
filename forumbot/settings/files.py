"""Reads the TOML files that users write, however their editor saved them, and says plainly what is wrong."""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails
from rapidfuzz import fuzz, process

from forumbot.errors import UserError
from rules.text import fold


class Section(BaseModel):
    """A table of a user's file. A key that it does not know is refused, with the nearest right one."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: object) -> object:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in known:
                raise ValueError(unknown("key", key, known))
        return data


SectionT = TypeVar("SectionT", bound=Section)


def unknown(what: str, given: str, known: Iterable[str]) -> str:
    known = list(known)
    nearest = process.extractOne(given, known, scorer=fuzz.ratio, processor=fold, score_cutoff=55)
    advice = f"did you mean `{nearest[0]}`?" if nearest else f"use one of: {', '.join(known)}"
    return f"unknown {what} `{given}`; {advice}"


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    text = unicodedata.normalize("NFC", read_text(path))
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: not valid TOML: {error}. {_likely_cause(text, error)}") from error


def _likely_cause(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Two causes that the eye does not see, then the usual one."""
    place = re.search(r"line (\d+), column (\d+)", str(error))
    rest = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :] if place else ""
    if rest.startswith(("\u00a0", "\u202f")):
        return "There is a no-break space there: type an ordinary one."
    if rest.startswith("```"):
        return "Remove the lines of backticks that came with the pasted text."
    return "Text goes between straight quotes, and so does a key that has an accent or a space."


def load(path: Path, model: type[SectionT]) -> SectionT:
    try:
        return model.model_validate(read_toml(path))
    except ValidationError as error:
        raise UserError(f"{path}: {_describe(error.errors()[0])}") from error


def _describe(error: ErrorDetails) -> str:
    """Never quotes the value, which could be a secret typed in the wrong place."""
    place = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in error["loc"]).lstrip(".")
    problem = "is missing; add it" if error["type"] == "missing" else error["msg"].removeprefix("Value error, ")
    return f"{place}: {problem}" if place else problem
