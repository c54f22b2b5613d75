"""The game systems that a forum offers. They are handed to whatever needs them, through `House` and `Context`."""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from forumbot.model.fight import Settings
from forumbot.systems.loading import load_system, read_system
from forumbot.systems.mistakes import Mistake, Mistakes, worded
from rules.registry import SYSTEMS
from rules.system import System
from rules.text import fold


class Systems:
    """The first is the default. Of two with one name, the later stands."""

    def __init__(self, systems: Iterable[System]) -> None:
        self._by_name = {system.name: system for system in systems}

    def __iter__(self) -> Iterator[System]:
        return iter(self._by_name.values())

    def __getitem__(self, name: str) -> System:
        return self._by_name[name]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    @property
    def default(self) -> System:
        return next(iter(self))

    def find(self, typed: str) -> System | None:
        aliased = (system for system in self if fold(typed) in system.aliases)
        return self._by_name.get(fold(typed)) or next(aliased, None)

    def of(self, settings: Settings) -> System:
        """The rules that a fight plays by: those that it began with, whatever has become of their file."""
        offered = self._by_name.get(settings.system, self.default)
        return read_system(settings.definition) if settings.definition not in ("", offered.text) else offered

    def speaking_of(self, name: str, settings: Settings) -> System:
        """The system that one of a fight's events names: between fights, that of a saved sheet."""
        return self._by_name[name] if name != settings.system and name in self._by_name else self.of(settings)


def _shipped() -> Iterator[System]:
    for file in sorted(files(__name__).joinpath("shipped").iterdir(), key=lambda file: (len(file.name), file.name)):
        yield read_system(file.read_text("utf-8"))


BUILT_IN = Systems([*SYSTEMS.values(), *_shipped()])


def with_files(paths: Iterable[Path]) -> Systems:
    """The bot's systems and a forum's own, which may replace a shipped file. A folder stands for its TOML files."""
    own: dict[str, System] = {}
    found = [file for given in paths for file in (sorted(given.glob("*.toml")) if given.is_dir() else [given])]
    for path in dict.fromkeys(found):
        system = load_system(path)
        if own.setdefault(system.name, system) is not system:
            language = system.wording.language
            problem = worded(language, "name_taken", name=system.definition.title)
            raise Mistakes([Mistake(language, 1, "", problem)], str(path))
    return Systems([*BUILT_IN, *own.values()])
