"""What one forum engine looks like. Each has a TOML file in `profiles/`, which a configuration can override."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import Any, Literal

from pydantic import BaseModel

ENGINES = ("forumactif", "phpbb", "mybb", "machina")


class Dialect(BaseModel):
    language: Literal["bbcode", "markdown"] = "bbcode"
    bold: str = "[b]{text}[/b]"
    italic: str = "[i]{text}[/i]"
    strike: str = "{text}"
    small: str = "{text}"
    colour: str = "[color={label}]{text}[/color]"
    literal: str = "[b]{text}[/b]"
    link: str = "[url={label}]{text}[/url]"
    mention: str = ""
    spoiler: str = "\n[b]{label}[/b]\n{text}\n"
    rule: str = "\n[hr]\n"
    bullets: str = "\n[list]{text}[/list]\n"
    bullet: str = "[*]{text}\n"
    numbered: str = "\n[list=1]{text}[/list]\n"
    numbered_item: str = "[*]{text}\n"
    rewritten: str = ""


class Profile(BaseModel):
    markup: Dialect


def load_profile(engine: str, overrides: Mapping[str, object] = {}) -> Profile:
    return Profile.model_validate(_stock(engine))


@cache
def _stock(engine: str) -> dict[str, Any]:
    return tomllib.loads((resources.files("adapters") / "profiles" / f"{engine}.toml").read_text("utf-8"))
