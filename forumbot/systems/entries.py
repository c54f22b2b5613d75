"""A value of a system file together with its place, so that whatever reads it can say where a mistake is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NoReturn

from rapidfuzz import fuzz, process

from forumbot.languages import Language
from forumbot.systems import keywords
from forumbot.systems.mistakes import Mistake, Mistakes, worded
from forumbot.systems.source import Path, Source
from rules.custom.parsing import plain

MAX_NAME, MAX_TEXT = 60, 200
# Names and texts go into the bot's own sentences, so they may hold nothing that a forum or a catalogue reads as markup.
_MARKUP = re.compile(r"[\[\]{}<>*`@\\|\x00-\x1f]|://")
_NAME = re.compile(r"[^\W\d_][\w '’-]*")
_LIKE_DICE = re.compile(r"d(?:[0-9]+|f)\b")


@dataclass(slots=True)
class File:
    source: Source
    language: Language
    mistakes: list[Mistake] = field(default_factory=list)

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Keeps a mistake for later, so that one reading finds as many as it can."""
        try:
            yield
        except Mistakes as error:
            self.mistakes += error.found

    def stop_if_wrong(self) -> None:
        if self.mistakes:
            raise Mistakes(self.mistakes)


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    file: File
    path: Path
    value: object

    @property
    def key(self) -> str:
        return str(self.path[-1])

    @property
    def is_table(self) -> bool:
        return isinstance(self.value, dict)

    def fail(self, key: str, /, **values: object) -> NoReturn:
        self.refuse(worded(self.file.language, key, **values))

    def refuse(self, problem: str) -> NoReturn:
        place = ".".join(str(step + 1) if isinstance(step, int) else step for step in self.path)
        raise Mistakes([Mistake(self.file.language, self.file.source.line_of(self.path), place, problem)])

    def unknown(self, key: str, typed: str, known: Iterable[str], /, **values: object) -> NoReturn:
        self.fail(key, name=typed, advice=self.advice(typed, known), **values)

    def advice(self, typed: str, known: Iterable[str]) -> str:
        known, language = list(dict.fromkeys(known)), self.file.language
        if nearest := process.extractOne(typed, known, scorer=fuzz.ratio, processor=plain, score_cutoff=70):
            return worded(language, "did_you_mean", name=nearest[0])
        return worded(language, "one_of", names=", ".join(known[:30])) if known else ""

    def children(self) -> list["Entry"]:
        if not isinstance(self.value, dict):
            self.fail("table_needed", name=self.key)
        return [Entry(self.file, (*self.path, key), value) for key, value in self.value.items()]

    def items(self) -> list["Entry"]:
        """A lone value is a list of one."""
        if not isinstance(self.value, list):
            return [self]
        return [Entry(self.file, (*self.path, at), value) for at, value in enumerate(self.value)]

    def sorted_out(self, roles: Sequence[str]) -> tuple[dict[str, "Entry"], list["Entry"]]:
        """The keys that have one of these roles, then the others."""
        known: dict[str, Entry] = {}
        others = []
        for child in self.children():
            role = keywords.role_of(child.key, "keys", roles)
            if role is None:
                others.append(child)
            elif known.setdefault(role, child) is not child:
                child.fail("same_key", other=known[role].key)
        return known, others

    def keyed(self, *roles: str) -> dict[str, "Entry"]:
        known, others = self.sorted_out(roles)
        for other in others:
            with self.file.noting():
                other.refuse_key(roles)
        return known

    def refuse_key(self, roles: Iterable[str], key: str = "unknown_key") -> NoReturn:
        self.refuse_if_astray()
        self.unknown(key, self.key, (keywords.spelled(self.file.language, "keys", role) for role in roles))

    def refuse_if_astray(self) -> None:
        """In TOML, whatever follows a heading belongs to it."""
        if len(self.path) > 1 and keywords.role_of(self.key, "keys", ("pace", "rerolls", "actions_per_turn")):
            self.fail("astray", name=self.key)

    def text(self, longest: int = MAX_TEXT) -> str:
        if isinstance(self.value, bool) or not isinstance(self.value, str | int):
            self.fail("text_needed")
        return self.shown(str(self.value), longest)

    def shown(self, text: str, longest: int = MAX_NAME) -> str:
        text = " ".join(text.split())
        if not re.search(r"[^\W_]", text):
            self.fail("text_needed")
        if markup := _MARKUP.search(text):
            self.fail("markup", sign=markup[0])
        if len(text) > longest:
            self.fail("too_long", limit=longest)
        return text

    def name(self, text: str | None = None) -> str:
        """Something that a formula can hold: by default, this entry's key."""
        name = self.shown(self.key if text is None else text)
        if not _NAME.fullmatch(name) or _LIKE_DICE.match(plain(name)):
            self.fail("bad_name", name=name)
        return name

    def texts(self) -> list[str]:
        """A list, or one text with commas."""
        return [item.shown(piece) for item in self.items() for piece in item.text(2000).split(",")]

    def as_flag(self) -> bool | None:
        if isinstance(self.value, str):
            role = keywords.role_of(self.value, "values", ("yes", "no"))
            return role == "yes" if role else None
        return self.value if isinstance(self.value, bool) else None

    def flag(self) -> bool:
        flag = self.as_flag()
        if flag is None:
            self.fail("flag_needed")
        return flag

    def whole(self, least: int, most: int) -> int:
        typed = str(self.value).strip()
        if not re.fullmatch("[0-9]{1,9}", typed) or not least <= int(typed) <= most:
            self.fail("whole_needed", least=least, most=most)
        return int(typed)

    def choice(self, *roles: str) -> str:
        typed = self.text()
        known = (keywords.spelled(self.file.language, "values", role) for role in roles)
        return keywords.role_of(typed, "values", roles) or self.unknown("unknown_value", typed, known)


def is_set(entries: dict[str, Entry], role: str) -> bool:
    return role in entries and entries[role].flag()
