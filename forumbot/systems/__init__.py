"""The game systems that a forum offers. They are handed to whatever needs them, through `House` and `Context`."""

from collections.abc import Iterable, Iterator

from forumbot.model.fight import Settings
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
        return next((system for system in self if fold(typed) in (system.name, *system.aliases)), None)

    def of(self, settings: Settings) -> System:
        """The rules that a fight plays by."""
        return self[settings.system]

    def speaking_of(self, name: str, settings: Settings) -> System:
        """The system that one of a fight's events names: between fights, that of a saved sheet."""
        return self._by_name[name] if name != settings.system and name in self._by_name else self.of(settings)


BUILT_IN = Systems(SYSTEMS.values())
