"""Finds the fighters that a command names. It never guesses: a doubtful name is refused, with the nearest."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from forumbot.errors import Refusal
from forumbot.reading.commands.arguments import arguments_of
from forumbot.reading.commands.lexicon import Lexicon, action_words, after, keyword, trait_words, without
from forumbot.reading.commands.limits import MAX_COPIES
from forumbot.reading.commands.text import cuts, trim, unquote, words
from forumbot.reading.context import Context
from rules.text import fold

Names = tuple[str, ...]
_Index = dict[tuple[str, ...], list[str]]  # the fighters that some words stand for

_AND = re.compile(r"[,;&+]| (?:et|and) ", re.IGNORECASE)
_NAMES_END = re.compile(r"[:\n]|(?:\+| -) ?[0-9]")
_NUMBER_SIGN = re.compile(r"\bn[°ºo] ?(?=[0-9])", re.IGNORECASE)
_SPAN = re.compile(r"(.*?) ?([0-9]{1,3}) ?(?:-|à|a|to) ?([0-9]{1,3})", re.IGNORECASE)
_STARTS_FORMULA = re.compile(r"[+-] ?[0-9]|[0-9]* ?d[0-9%]|[0-9]+d", re.IGNORECASE)


class Roster:
    """`everyone` is what `tous` stands for. With `whole_groups`, a group includes its members who are out."""

    def __init__(self, context: Context, everyone: Iterable[str] | None = None, *, whole_groups: bool = False) -> None:
        self._context = context
        self._fighters = context.scene.fighters
        self._everyone = tuple(context.everyone if everyone is None else everyone)
        self._whole_groups = whole_groups
        self._words = {name: words(name) for name in self._fighters}

    def all_in(self, text: str) -> Names:
        """Everyone in a list of names, each once."""
        if found := self._find(text):
            return found
        names: list[str] = []
        stem = ""
        for part in filter(None, map(trim, _AND.split(text))):
            for one in _spread(f"{stem} {part}" if stem and part[0].isdigit() else part):
                found = self._find(one)
                if not found:
                    raise self.unknown(one)
                names += found
                stem = one.rstrip("0123456789") if one[-1].isdigit() else ""
        return tuple(dict.fromkeys(names))

    def leading(self, text: str) -> tuple[Names, str] | None:
        """The names that start the text, and what follows them."""
        for head, _ in cuts(_NAMES_END.split(text, maxsplit=1)[0]):
            try:
                names = self.all_in(head)
            except Refusal:
                continue
            if not names:
                break
            rest = trim(text[len(head) :])
            # In `Voyou 7` and `Marc et Eloiz`, the names go on, and are wrong.
            if names[-1][-1].isdigit() and not head[-1].isdigit() and (number := re.match(r"[0-9]+\b", rest)):
                raise self.unknown(f"{head} {number[0]}")
            if other := after(rest, "and"):
                raise self.unknown(other.split()[0])
            return names, rest
        return None

    def split(self, text: str) -> tuple[Names, str]:
        """`who : rest`, where `who` or its colon may be missing."""
        head, colon, _ = text.partition("\n")[0].partition(":")
        if not colon:
            return self.leading(text) or ((), text)
        try:
            return self.all_in(head), trim(text[len(head) + 1 :])
        except Refusal:
            names, rest = self.leading(text) or ((), text)
            if self._starts_arguments(rest):  # the colon is an argument's own, as in `Santé : 5`
                return names, rest
            raise

    def is_misspelt(self, text: str) -> bool:
        return self._spellings.nearest(text, 70) is not None

    def unknown(self, text: str) -> Refusal:
        nearest = self._spellings.nearest(without(text, "article") or text, 50)
        return Refusal("unknown_name", name=text, nearest=nearest) if nearest else Refusal("nobody_here", name=text)

    @cached_property
    def _spellings(self) -> Lexicon[str]:
        """A secret NPC is nobody's to hear of before it enters a fight."""
        unheard_of = self._context.secret if self._context.present is not None else ()
        names = [name for name in self._fighters if name not in unheard_of]
        groups = [fighter.group for fighter in self._fighters.values()]
        aliases = [alias for name in names for alias in self._context.aliases.get(name, ())]
        return Lexicon((name, name) for name in (*names, *groups, *aliases))

    def _find(self, text: str) -> Names:
        text = _NUMBER_SIGN.sub("", unquote(text))
        bare = without(text, "article")
        if not words(text):
            return ()
        for look in (self._by_name, self._by_alias, self._by_group, self._by_role, self._by_account):
            if found := look(text) or (look(bare) if bare and bare != text else ()):
                return found
        return self._by_part(bare)

    def _by_name(self, text: str) -> Names:
        key = words(text)
        alike = self._named.get(key, [])
        if not alike and key and key[-1].isdigit():  # `Voyous 1 et 2`
            alike = self._named_in_singular.get(_singular(key), [])
        return _only(text, [name for name in alike if fold(name) == fold(text)] or alike)

    def _by_alias(self, text: str) -> Names:
        return self._present(dict.fromkeys(self._aliased.get(words(text), ())))

    def _by_group(self, text: str) -> Names:
        key = _singular(words(text))
        if not (members := self._grouped.get(key)):
            return ()
        # Reinforcements are numbered from 2, so the first of them has the group's name and no number.
        first = [name for name in self._named_in_singular.get(key, ()) if not self._group(name)]
        return self._present(filter({*members, *first}.__contains__, self._fighters))

    def _group(self, name: str) -> tuple[str, ...]:
        """Fighters numbered by hand form a group too."""
        own = self._words[name]
        return words(self._fighters[name].group) or (own[:-1] if own and own[-1].isdigit() else ())

    def _by_role(self, text: str) -> Names:
        role = keyword("everyone", "players", "npcs", "oneself").get(text)
        if role == "oneself":
            return self._context.own[:1]
        if role == "everyone":
            return self._present(name for name in self._everyone if name in self._fighters)
        if role:
            return self._present(name for name, one in self._fighters.items() if one.is_player == (role == "players"))
        rest = after(text, "everyone")
        return self._find(rest) if rest and after(rest, "everyone") is None else ()

    def _by_account(self, text: str) -> Names:
        return _only(text, self._played_by.get(words(text), ()))

    def _by_part(self, text: str) -> Names:
        key = words(text)
        if not any(len(word) > 2 and word.isalpha() for word in key) or self._is_game_word(without(text, "of")):
            return ()
        part = f" {' '.join(key)} "
        found = self._present([name for name, own in self._spaced.items() if part in own])
        is_one_group = len({self._group(name) or (name,) for name in found}) == 1
        return found if is_one_group else _only(text, found)

    def _index(self, key_of: Callable[[str], tuple[str, ...]]) -> _Index:
        index: _Index = defaultdict(list)
        for name in self._fighters:
            index[key_of(name)].append(name)
        return index

    @cached_property
    def _spaced(self) -> dict[str, str]:
        return {name: f" {' '.join(own)} " for name, own in self._words.items()}

    @cached_property
    def _named(self) -> _Index:
        return self._index(self._words.__getitem__)

    @cached_property
    def _named_in_singular(self) -> _Index:
        return self._index(lambda name: _singular(self._words[name]))

    @cached_property
    def _grouped(self) -> _Index:
        return self._index(lambda name: _singular(self._group(name)))

    @cached_property
    def _played_by(self) -> _Index:
        return self._index(lambda name: words(self._context.accounts.get(name, "")))

    @cached_property
    def _aliased(self) -> _Index:
        index: _Index = defaultdict(list)
        for name, aliases in self._context.aliases.items():
            for alias in aliases if name in self._fighters else ():
                for key in {words(alias), words(without(alias, "article"))}:
                    index[key].append(name)
        return index

    def _present(self, names: Iterable[str]) -> Names:
        names = tuple(names)
        standing = tuple(name for name in names if not self._fighters[name].out)
        return names if self._whole_groups or not standing else standing

    def _is_game_word(self, text: str) -> bool:
        """`attaque` is not short for `Chien d’attaque`."""
        language, system = self._context.language, self._context.system
        return text in action_words(language, system) or text in trait_words(language, system)

    def _starts_arguments(self, text: str) -> bool:
        language, system = self._context.language, self._context.system
        lexicons = (
            action_words(language, system),
            trait_words(language, system),
            arguments_of(language, system, "sheet_parameters").vocabulary,
            keyword("account", "camp"),
        )
        return bool(_STARTS_FORMULA.match(text)) or any(lexicon.leading(without(text, "of")) for lexicon in lexicons)


def _only(text: str, names: Iterable[str]) -> Names:
    names = tuple(names)
    if len(names) > 1:
        raise which_one(text, names)
    return names


def which_one(text: str, names: Names) -> Refusal:
    return Refusal("ambiguous_name", name=text, names=", ".join(names[:8]) + ("…" if len(names) > 8 else ""))


def _singular(key: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word.rstrip("sx") for word in key)


def _spread(text: str) -> list[str]:
    """`Voyou 1 à 3` is three names."""
    span = _SPAN.fullmatch(text)
    if span is None or not int(span[2]) < int(span[3]) <= MAX_COPIES:
        return [text]
    return [f"{span[1]} {number}" for number in range(int(span[2]), int(span[3]) + 1)]
