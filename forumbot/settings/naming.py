"""Finds the member, the section or the topic that a person means: by its name, its address or its number."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from rapidfuzz import fuzz, process

from adapters.document import number_in
from adapters.forum import Forum, Unreadable
from adapters.profile import Profile
from forumbot.messages.operator import Mistake
from rules.text import fold

MOST_SECTIONS_OPENED = 25  # each costs a request
_NUMBER = r"^\s*#?([1-9]\d{0,17})\s*$"

Entry = tuple[int, str]
"""A number, and its name if that is known."""


@dataclass(frozen=True, slots=True)
class Directory:
    profile: Profile
    forum: Callable[[], Forum] | None  # called only if a name must be looked for; None with the relay
    members: Mapping[int, str] = field(default_factory=dict)  # those that are known without asking
    sections: Mapping[int, str] = field(default_factory=dict)

    def member(self, typed: str) -> Entry:
        name = typed.strip().removeprefix("@")
        if number := _number(name, self.profile.links.member):
            return number, self.members.get(number, "")
        # An accent is all that tells some accounts apart, and a GM's rights must not go to the wrong one.
        if known := [entry for entry in self.members.items() if entry[1].casefold() == name.casefold()]:
            return known[0]
        found = self.forum().find_member(name) if self.forum else None
        if found is None or found.id is None:
            raise Mistake("naming.no_member", name=name)
        return found.id, found.name

    def section(self, typed: str) -> Entry:
        if number := _number(typed, self.profile.links.section):
            return number, self.sections.get(number, "")
        return _pick("section", typed, self._sections())

    def topic(self, typed: str, first_in: Sequence[int] = ()) -> Entry:
        if number := _number(typed, self.profile.links.topic):
            return number, ""
        return _pick("topic", typed, self._topics(first_in))

    def _sections(self) -> Iterator[Mapping[int, str]]:
        yield self.sections
        if self.forum:
            yield (top := {one.id: one.title for one in self.forum().list_sections()})
            for section in islice(top, MOST_SECTIONS_OPENED):
                with suppress(Unreadable):
                    yield {one.id: one.title for one in self.forum().list_sections(section)}

    def _topics(self, first_in: Sequence[int]) -> Iterator[Mapping[int, str]]:
        """A staff section is most often at the bottom of a forum."""
        if self.forum:
            others = (one.id for one in reversed(self.forum().list_sections()))
            for section in islice(dict.fromkeys([*first_in, *others]), MOST_SECTIONS_OPENED):
                with suppress(Unreadable):
                    yield {one.id: one.title for one in self.forum().list_topics(section).topics}


def _number(typed: str, address: str) -> int | None:
    return number_in(_NUMBER, typed) or (number_in(address, typed.strip()) if "/" in typed else None)


def _pick(kind: str, typed: str, pages: Iterable[Mapping[int, str]]) -> Entry:
    seen: list[str] = []
    for page in pages:
        found = [entry for entry in page.items() if fold(entry[1]) == fold(typed.strip())]
        if len(found) > 1:
            raise Mistake("naming.several", name=typed)
        if found:
            return found[0]
        seen += page.values()
    if nearest := process.extractOne(typed, seen, scorer=fuzz.WRatio, processor=fold, score_cutoff=75):
        raise Mistake("naming.nearest", name=typed, nearest=nearest[0])
    raise Mistake(f"naming.no_{kind}", name=typed)
