"""Turns the text of a system file into a system, or says all that is wrong with it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast, get_args

from forumbot.languages import LANGUAGES
from forumbot.settings.files import read_text
from forumbot.systems import blocks, checks, keywords, source
from forumbot.systems.entries import MAX_NAME, Entry, File
from forumbot.systems.file_system import FileSystem, slug
from forumbot.systems.formulas import Formulas, is_lookup, table_words
from forumbot.systems.mistakes import Mistake, Mistakes, worded
from forumbot.systems.moves import Drafts, MoveReader
from forumbot.systems.wording import Wording
from rules.custom.definition import Definition, Ending, Move, Option, Pace
from rules.custom.formula import Formula, Kind, Name, Word, number
from rules.custom.parsing import Meaning, Vocabulary, plain
from rules.registry import SYSTEMS

T = TypeVar("T")

MAX_SIZE = 100_000  # characters
_SETTINGS = ("name", "description", "pace", "initiative", "rerolls", "actions_per_turn", "dealt", "taken")
_SINGLE = (*_SETTINGS, "attack", "ending")
_BLOCKS = ("sheet", "gauges", "weapons", "dice", "shared", "moves", "options", "effects", "synonyms", "translation")


def load_system(path: Path) -> FileSystem:
    try:
        return read_system(read_text(path), path.stem)
    except Mistakes as error:
        raise Mistakes(error.found, str(path)) from error


@lru_cache(maxsize=64)
def read_system(text: str, alias: str = "") -> FileSystem:
    """Raises `Mistakes`. The same text gives the same object, on which vocabularies are cached."""
    language = keywords.language_of(text[:MAX_SIZE])
    try:
        if len(text) > MAX_SIZE:
            raise source.Unreadable("file_too_long", 1)
        file = File(source.read(text), language)
    except source.Unreadable as error:
        raise Mistakes([Mistake(language, error.line, "", worded(language, error.key))]) from error
    with file.noting():
        definition, wording = _Loader(file).load()
    file.stop_if_wrong()
    return FileSystem(text, definition, wording, alias)


class _Loader:
    """First every name is gathered, since a formula may use one from further down; then each block is read."""

    def __init__(self, file: File) -> None:
        self._file, self._root = file, Entry(file, (), file.source.data)
        self._keys: dict[str, Entry] = {}
        self._blocks: dict[str, list[Entry]] = defaultdict(list)
        self._meanings: list[Meaning] = []
        self._synonyms: dict[str, list[str]] = defaultdict(list)
        self._sort_out()
        self._properties = [one for one in self._blocks["weapons"] if not one.is_table or is_lookup(one)]
        self._listed = [one for one in self._blocks["weapons"] if one not in self._properties]
        self._drafts = Drafts(self._keys["attack"], self._blocks["moves"])
        self._gauges = blocks.gauge_keys(self._blocks["gauges"])
        self._dice = self._each(self._blocks["dice"], blocks.read_die)
        self._faces = {plain(face): face for die in self._dice.values() for face in die.faces if isinstance(face, str)}
        self._declare_names()
        self._words = self._gather_words()
        file.stop_if_wrong()

    def load(self) -> tuple[Definition, Wording]:
        words = [Meaning(spelling, Word(folded)) for folded, spelling in self._words.items()]
        formulas = Formulas(Vocabulary(keywords.spellings("formula"), [*self._meanings, *words]), self._gauges)
        definition = self._definition(formulas)
        if any(slug(definition.title) in (one.name, *one.aliases) for one in SYSTEMS.values()):
            self._keys["name"].fail("built_in_name", name=definition.title)
        self._file.stop_if_wrong()
        definition = checks.checked(definition, formulas.uses, self._drafts, self._root)
        return definition, self._wording(definition)

    def _sort_out(self) -> None:
        for child in self._root.children():
            with self._file.noting():
                role = keywords.role_of(child.key, "keys", (*_SINGLE, *_BLOCKS)) or child.refuse_key(
                    (*_SINGLE, *_BLOCKS)
                )
                if role in _BLOCKS:
                    self._blocks[role] += child.children()
                elif self._keys.setdefault(role, child) is not child:
                    child.fail("same_key", other=self._keys[role].key)
        for role in ("name", "attack"):
            if role not in self._keys and not self._file.mistakes:
                self._root.fail(f"{role}_needed")
        self._file.stop_if_wrong()

    def _declare_names(self) -> None:
        declared: dict[tuple[bool, str], Entry] = {}
        families: list[tuple[Kind, list[Entry]]] = [
            ("trait", self._blocks["sheet"]),
            ("gauge", self._blocks["gauges"]),
            ("shared", self._blocks["shared"] + self._blocks["dice"]),
            ("option", self._blocks["options"]),
            ("effect", self._blocks["effects"]),
            ("weapon", self._properties),
        ]
        for kind, entries in families:
            for entry in entries:
                with self._file.noting():
                    entry.refuse_if_astray()
                    name = entry.name()
                    if (first := declared.setdefault((kind == "weapon", plain(name)), entry)) is not entry:
                        entry.fail("declared_twice", name=name, line=self._file.source.line_of(first.path))
                    self._meanings.append(Meaning(name, Name(kind, self._gauges[name] if kind == "gauge" else name)))
        for language in LANGUAGES:
            facts = keywords.catalogue(language)["facts"]
            self._meanings += [Meaning(form, Name("fact", fact)) for fact, forms in facts.items() for form in forms]

    def _gather_words(self) -> dict[str, str]:
        words = [*self._faces.values(), *(entry.key for entry in (*self._listed, *self._drafts.entries.values()))]
        for entry in (*self._blocks["sheet"], *self._properties):
            with self._file.noting():
                words += blocks.choices_of(entry)
        words += table_words(self._root)
        return {plain(word): word for word in reversed(words) if plain(word)}

    def _definition(self, formulas: Formulas) -> Definition:
        keys, found = self._keys, self._blocks
        traits = self._each(found["sheet"], lambda one: blocks.read_field(one, formulas, Name("trait", one.name())))
        weapon = self._each(self._properties, lambda one: blocks.read_field(one, formulas, Name("weapon", one.name())))
        tracks = self._each(found["gauges"], lambda one: blocks.read_track(one, formulas))
        scores = [one.name() for one in found["sheet"] if blocks.kind_of(one) in ("number", "dice")]
        anywhere = formulas.within(None, self._drafts.meanings())
        shared: dict[str, Formula] = self._each(
            found["shared"], lambda one: anywhere.value(one, "exchange", Name("shared", one.name()))
        )
        armoury = self._each(self._listed, lambda one: blocks.read_armoury(one, weapon, formulas))
        options = self._each(found["options"], lambda one: self._option(one, scores, anywhere))
        effects = self._each(found["effects"], lambda one: blocks.read_effect(one, scores, anywhere))
        moves = self._moves(formulas)
        typed = [Meaning(name, Name("trait", name)) for name, field in traits.items() if field.kind == "number"]
        return Definition(
            keys["name"].text(MAX_NAME),
            traits,
            weapon,
            {plain(name): properties for name, properties in armoury.items()},
            {key: tracks[name] for name, key in self._gauges.items() if name in tracks},
            shared | self._dice,
            moves,
            options,
            effects,
            blocks.read_alterations(keys, anywhere),
            blocks.read_ending(keys["ending"], formulas) if "ending" in keys else Ending(),
            tuple(formulas.figure(one, "alone") for one in keys["initiative"].items()) if "initiative" in keys else (),
            "rerolls" in keys and keys["rerolls"].flag(),
            formulas.figure(keys["actions_per_turn"], "sheet") if "actions_per_turn" in keys else number(1),
            cast(Pace, keys["pace"].choice(*get_args(Pace))) if "pace" in keys else "alternate",
            self._words,
            Vocabulary(keywords.spellings("formula"), typed),
        )

    def _option(self, entry: Entry, scores: list[str], formulas: Formulas) -> Option:
        option, keys = blocks.read_option(entry, scores, formulas)
        self._synonyms[entry.name()] += keys["words"].texts() if "words" in keys else []
        return option

    def _moves(self, formulas: Formulas) -> dict[str, Move]:
        moves: dict[str, Move] = {}
        effects = [entry.name() for entry in self._blocks["effects"]]
        for key, entry in self._drafts.entries.items():
            with self._file.noting():
                aim, keys = self._drafts.keys(key)
                reader = MoveReader(formulas.within(key, self._drafts.meanings(keys)), effects, self._faces)
                moves[key] = reader.read(entry, aim, keys)
                self._synonyms[moves[key].name] += keys["words"].texts() if "words" in keys else []
        return moves

    def _wording(self, definition: Definition) -> Wording:
        names = [*definition.traits, *self._gauges, *definition.weapon, *definition.options, *definition.effects]
        names += [*definition.shared, *self._words.values(), *self._drafts.spellings.values(), definition.title]
        names += [result.name for move in definition.moves.values() for result in move.results]
        translations = {}
        for role in ("synonyms", "translation"):
            for entry in self._blocks[role]:
                named = [name for name in names if plain(name) == plain(entry.key)]
                for name in dict.fromkeys(named) or entry.unknown("unknown_in_file", entry.key, names):
                    if role == "synonyms":
                        self._synonyms[name] += entry.texts()
                    else:
                        translations[name] = tuple(entry.texts())
        description = self._keys["description"].text(1000) if "description" in self._keys else ""
        synonyms = {name: tuple(forms) for name, forms in self._synonyms.items()}
        return Wording(self._file.language, description, synonyms, translations)

    def _each(self, entries: Iterable[Entry], read: Callable[[Entry], T]) -> dict[str, T]:
        found = {}
        for entry in entries:
            with self._file.noting():
                found[entry.shown(entry.key)] = read(entry)
        return found
