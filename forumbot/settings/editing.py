"""Changes a user's TOML file, and leaves the rest of it as it was, comments included."""

import os
import re
import secrets
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Array

from forumbot.errors import UserError
from forumbot.messages.operator import Mistake

_ROW = re.compile(r"^[^#\n]*?(?P<id>\d+)?[ \t,]*#[ \t]*(?P<comment>.*)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Named:
    """A list of numbers, each with its name in a comment."""

    names: Mapping[int, str]


def edited(text: str, changes: Mapping[str, object]) -> str:
    """A key is dotted, as in `forum.url`. None removes it."""
    document = tomlkit.parse(text)
    for key, value in changes.items():
        *tables, name = key.split(".")
        if value is None and _find(document, key) is None:
            continue
        table: Any = document
        for step in tables:
            table = table.setdefault(step, {})
        if value is None:
            del table[name]
        elif isinstance(value, Named):
            if list(value.names) != table.get(name, []):
                table[name] = _array(value.names, table.get(name))
        elif table.get(name) != value:
            table[name] = value
    return tomlkit.dumps(document)


def profile_changes(overrides: Mapping[str, Mapping[str, object]]) -> dict[str, object]:
    return {f"forum.profile.{table}.{key}": value for table, keys in overrides.items() for key, value in keys.items()}


def value_at(text: str, key: str) -> Any:
    return _find(tomllib.loads(text), key)


def names_at(text: str, key: str) -> dict[int, str]:
    """A list of numbers, each with the comment on its line, if it has one."""
    listed = value_at(text, key)
    comments = _comments(_find(tomlkit.parse(text), key))[0] if listed else {}
    numbers = listed if isinstance(listed, list) else [listed]
    return {number: comments.get(number, "") for number in numbers if type(number) is int}


def write(path: Path, text: str, check: Callable[[Path], object] = lambda draft: None) -> None:
    """All or nothing, once `check` has read a draft. A new file is its owner's alone; an old one keeps its rights."""
    with drafted(path, text) as draft:
        check(draft)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path.resolve())


@contextmanager
def drafted(path: Path, text: str) -> Iterator[Path]:
    """A file beside `path`, so that the paths in it lead to the same places. Errors name `path` in its stead."""
    draft = path.resolve().with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(0o600, exist_ok=False)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    except OSError as error:
        raise Mistake("errors.unwritable", path=str(path), reason=error.strerror or "") from error
    except UserError as error:
        error.args = (str(error).replace(str(draft), path.name),)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def _find(table: Any, key: str) -> Any:
    for step in key.split("."):
        table = table.get(step) if isinstance(table, Mapping) else None
    return table


def _comments(listed: object) -> tuple[dict[int, str], list[str]]:
    """Those that follow a number, and those on a line of their own."""
    rows = list(_ROW.finditer(listed.as_string())) if isinstance(listed, Array) else []
    beside = {int(row["id"]): row["comment"].strip() for row in rows if row["id"]}
    return beside, [row["comment"] for row in rows if not row["id"]]


def _array(names: Mapping[int, str], old: object) -> Array:
    beside, alone = _comments(old)
    rows = [f"# {comment}" for comment in alone]
    for number, name in names.items():
        comment = beside.get(number) or "".join(filter(str.isprintable, name))
        rows.append(f"{number},  # {comment}" if comment else f"{number},")
    return tomlkit.array("[\n" + "".join(f"    {row}\n" for row in rows) + "]" if rows else "[]")
