"""A sheet as the fields of a form, and those fields as the text that a GM would type after `!pj`."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

from forumbot.languages import Language, ParameterWords, load, system_words
from forumbot.messages.operator import Mistake
from forumbot.model.sheet import SavedSheet
from rules.scene import Value
from rules.system import System


@dataclass(frozen=True, slots=True)
class SheetForm:
    name: str = ""
    traits: Mapping[str, str] = field(default_factory=dict)  # the system's own, by their word in the forum's language
    other: str = ""
    weapons: tuple[str, ...] = ()

    @classmethod
    def of(cls, saved: SavedSheet | None, system: System, language: Language) -> Self:
        words = system_words(language, system)
        labels = {trait.name: words.traits.get(trait.name, (trait.name,))[0] for trait in system.traits}
        if saved is None:
            return cls(traits=dict.fromkeys(labels.values(), ""))
        sheet = saved.sheet
        scores = {
            name: f"{value}/{sheet.maximums[name]}" if name in sheet.maximums else str(value)
            for name, value in sheet.traits.items()
        }
        # Between quotes, a trait of the forum's own is not taken for a misspelling.
        other = [f'"{name}" {score}' for name, score in scores.items() if name not in labels]
        other += [f"{keyword(language, 'camp')} {sheet.camp}"] if sheet.camp else []
        other += _arguments(sheet.features, words.sheet_parameters, language)
        weapons = (
            ", ".join([weapon.name, *_arguments(weapon.properties, words.weapon_parameters, language)])
            for weapon in saved.weapons
        )
        traits = {label: scores.get(name, "") for name, label in labels.items()}
        return cls(saved.name, traits, ", ".join(other), tuple(weapons))

    @classmethod
    def sent(cls, form: Mapping[str, str], system: System, language: Language) -> Self:
        name = one_line(form.get("name", ""))
        if not name or set(name) & set(":,;|[]!"):
            raise Mistake("sheets.bad_name")
        labels = cls.of(None, system, language).traits
        traits = {label: one_line(form.get(f"trait-{label}", "")) for label in labels}
        weapons = tuple(filter(None, map(one_line, form.get("weapons", "").splitlines())))
        other = ", ".join(filter(None, map(one_line, form.get("other", "").splitlines())))
        sent = cls(name, traits, other, weapons)
        if not sent.text:
            raise Mistake("sheets.empty")
        return sent

    @property
    def version(self) -> str:
        """A thread can change a sheet while its form is open."""
        return hashlib.sha256(repr(self).encode()).hexdigest()

    @property
    def text(self) -> str:
        scores = [f"{label} {score}" for label, score in self.traits.items() if score]
        return ", ".join(filter(None, [*scores, self.other]))


def one_line(typed: str) -> str:
    return " ".join(typed.split())


def keyword(language: Language, key: str) -> str:
    return str(load(language, "commands")["keywords"][key][0])


def command(language: Language, key: str) -> str:
    return f"!{load(language, 'commands')['commands'][key]['words'][0]}"


def examples(system: System, language: Language) -> str:
    """Of weapons, as the form takes them."""
    return "\n".join(line.partition(":")[2].strip() for line in system_words(language, system).help.weapons)


def _arguments(values: Mapping[str, Value], words: Mapping[str, ParameterWords], language: Language) -> Iterator[str]:
    for key, value in values.items():
        said = words[key]
        label = said.words[0] if said.words else ""
        if isinstance(value, bool):
            yield label if value else f"{keyword(language, 'without')} {label}"
        elif isinstance(value, tuple):
            yield from (f"{label} {item}" for item in value)
        else:
            yield f"{label} {said.choices.get(str(value), (value,))[0]}".strip()
