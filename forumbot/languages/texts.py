"""A forum's own colours and sentences, which take the place of the catalogue's."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from forumbot.languages import SystemWords

Tables = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True, slots=True)
class Texts:
    colours: Mapping[str, str] = field(default_factory=dict)  # by the colour that each replaces
    sentences: Tables = field(default_factory=dict)
    systems: Mapping[str, Tables] = field(default_factory=dict)

    def reworded(self, system: str, words: SystemWords) -> SystemWords:
        if not (tables := dict(self.systems.get(system, {}))):
            return words
        shown = tables.pop("actions", {})
        actions = {key: words.actions[key].model_copy(update={"shown": one}) for key, one in shown.items()}
        changes = {name: getattr(words, name) | dict(table) for name, table in tables.items()}
        return words.model_copy(update=changes | {"actions": words.actions | actions})


STANDARD = Texts()
