"""The sheets that outlive a fight, as one input sees them: the bestiary, those that it has saved, and those stored."""

from forumbot.errors import Refusal
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.ports import Services
from rules.text import fold


class Library:
    def __init__(self, services: Services) -> None:
        self._stored, self._bestiary = services.sheets, services.bestiary
        self.authors = services.authors
        self._saved: dict[tuple[str, str], SavedSheet] = {}

    def changes(self) -> list[SavedSheet]:
        return list(self._saved.values())

    def find(self, system: str, name: str) -> SavedSheet | None:
        stored = self._stored.find(system, name) if self._stored else None
        return self._in_bestiary(system, name) or self._saved.get((system, fold(name))) or stored

    def all(self, system: str) -> list[SavedSheet]:
        sheets = [*(self._stored.all(system) if self._stored else ()), *self._saved.values(), *self._bestiary]
        return list({fold(sheet.name): sheet for sheet in sheets if sheet.system == system}.values())

    def is_fixed(self, sheet: SavedSheet) -> bool:
        return bool(self._stored and self._in_bestiary(sheet.system, sheet.name))

    def save(self, sheet: SavedSheet) -> None:
        if self.is_fixed(sheet):
            raise Refusal("sheet_in_bestiary", name=sheet.name)
        self._saved[sheet.system, fold(sheet.name)] = sheet

    def _in_bestiary(self, system: str, name: str) -> SavedSheet | None:
        wanted = fold(name)
        return next((sheet for sheet in self._bestiary if sheet.system == system and fold(sheet.name) == wanted), None)
