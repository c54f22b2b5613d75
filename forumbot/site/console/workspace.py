"""The folder that the console looks after. Its files are the truth: whoever changes them, the console follows."""

import hashlib
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from forumbot.errors import UserError
from forumbot.languages import Language
from forumbot.messages.operator import Mistake
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.ports import House
from forumbot.settings import config, editing, files
from forumbot.settings.config import Config, ForumSettings
from forumbot.settings.starter import starter

Stamp = tuple[tuple[Path, int, int], ...]


@dataclass(frozen=True, slots=True)
class Loaded:
    config: Config
    house: House
    npcs: tuple[SavedSheet, ...]


def load(path: Path) -> Loaded:
    settings = config.load(path)
    house = settings.house()
    return Loaded(settings, house, settings.npcs(house))


class Workspace:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.lock = threading.RLock()
        self.error: UserError | None = None  # why the files cannot be used as they are now
        self._loaded: Loaded | None = None
        self._named: Config | None = None  # it names the other files, even if one of them is at fault
        self._stamp: Stamp = ()
        self._draft = ""  # a first configuration, until it is whole enough to be written

    def beside(self, name: str) -> Path:
        return self.path.with_name(name)

    def current(self) -> Loaded | None:
        """The last that was sound, so that a slip in a file does not stop the fights. It is new after each change."""
        with self.lock:
            if (stamp := self._take_stamp()) != self._stamp:
                self._stamp, self.error = stamp, None
                if self.path.exists() or self._loaded:
                    try:
                        self._named = config.load(self.path)
                        self._stamp = self._take_stamp()
                        self._loaded = load(self.path)
                    except UserError as error:
                        self.error = error
            return self._loaded

    def named(self) -> Config | None:
        self.current()
        return self._named

    def version(self, path: Path) -> str:
        """For a form that holds a whole file, and must not undo a change made since it was opened."""
        return hashlib.sha256(files.read_text(path).encode()).hexdigest() if path.exists() else ""

    def forum(self) -> ForumSettings:
        """Even before the configuration is whole, and before it has an account."""
        if named := self.named():
            return named.forum
        if not self.value("forum.url"):
            raise self.error or Mistake("errors.not_set_up")
        table = self.value("forum")
        file = {"password_file": self.beside(table["password_file"])} if "password_file" in table else {}
        return ForumSettings.model_validate(table | file | {"relay": True}).model_copy(
            update={"relay": table.get("relay", False)}
        )

    def value(self, key: str) -> Any:
        return editing.value_at(self._text(), key)

    def names(self, key: str) -> dict[int, str]:
        return editing.names_at(self._text(), key)

    def change(self, changes: Mapping[str, object], language: Language) -> None:
        """A change that would spoil the configuration is refused."""
        with self.lock:
            text = editing.edited(self._text() or starter(language), changes)
            if self.path.exists() or _is_whole(text):
                editing.write(self.path, text, load)
            else:
                self._draft = text

    def _text(self) -> str:
        if not self.path.exists():
            return self._draft
        files.read_toml(self.path)  # for its plainer errors
        return files.read_text(self.path)

    def _take_stamp(self) -> Stamp:
        found = []
        for path in (self.path, *_files_of(self._named)):
            with suppress(OSError):
                if not (self._named and path == self._named.database):
                    found.append((path, path.stat().st_mtime_ns, path.stat().st_size))
        return tuple(found)


def _is_whole(text: str) -> bool:
    return bool(editing.value_at(text, "gms"))  # the GMs come in the last step that is required


def _files_of(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield from sorted(value.glob("*.toml")) if value.is_dir() else [value]
    elif isinstance(value, BaseModel | tuple):
        for part in dict(value).values() if isinstance(value, BaseModel) else value:
            yield from _files_of(part)
