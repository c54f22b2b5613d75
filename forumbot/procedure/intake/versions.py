"""Compares two versions of a post."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from forumbot.errors import Refusal
from forumbot.model.memo import CommandText
from forumbot.model.question import Doubt
from forumbot.procedure.commands import table
from forumbot.procedure.duels import challenges
from forumbot.procedure.update import Update
from forumbot.reading import prose
from forumbot.reading.commands import canonical
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, Move, RollReport, RollRequest
from forumbot.reading.orders import Act, RollNow
from forumbot.reading.parts import Parts, Passage
from rules.errors import RuleError
from rules.text import fold

TOUCHED_UP = 80  # out of 100: two texts this alike are the same one, with its spelling mended
COMPARED_LENGTH = 2000


class Point(NamedTuple):
    """Who does what to whom, or a roll: all that an edit after the dice is flagged for."""

    kind: Literal["intention", "request", "result", "doubt"]
    fighter: str | None
    detail: Hashable = None


@dataclass(frozen=True, slots=True)
class Version:
    parts: Parts
    moves: tuple[Move, ...]
    orders: dict[CommandText, object]  # of its `!action` and `!jet`, where they can be read
    gist: frozenset[Point]

    @property
    def asks_for_roll(self) -> bool:
        return any(point.kind == "request" for point in self.gist)

    def fighters(self, *kinds: str) -> set[str | None]:
        return {point.fighter for point in self.gist if point.kind in kinds}

    def has_purposes_of(self, other: "Version") -> bool:
        """Whether its free rolls are for the same things, spelling aside."""
        mine, theirs = self._purposes(), other._purposes()
        return len(mine) >= len(theirs) and all(map(_is_respelt, mine, theirs))

    def _purposes(self) -> list[list[str]]:
        trials = [
            said.trial for said in (*self.moves, *self.orders.values()) if isinstance(said, RollRequest | RollNow)
        ]
        return [re.findall(r"\w+", fold(trial.reason)) for trial in trials if trial.dice or trial.traits]

    def holds(self, move: Move) -> bool:
        """Mending the spelling of the sentence that a move rests on does not make it another."""
        return _unquoted(move) in map(_unquoted, self.moves)


def read(parts: Parts, context: Context) -> Version:
    moves, orders = prose.read(parts, context), {}
    for typed in parts.commands:
        if canonical(typed.word, context.language) in ("action", "roll"):
            with suppress(Refusal, RuleError):
                orders[typed] = table.read(typed, context)
    gist = frozenset(point for said in (*moves, *orders.values()) for point in _points(said, context))
    return Version(parts, moves, orders, gist)


def appended(old: Sequence[Passage], new: Sequence[Passage]) -> tuple[tuple[Passage, ...], tuple[Passage, ...]]:
    """The old passages as they now stand, and the text added after them; nothing is added if they were rewritten."""
    if len(new) < len(old):
        return tuple(new), ()
    kept, added = list(new[: len(old)]), list(new[len(old) :])
    if old and kept[-1].text.startswith(old[-1].text) and (rest := kept[-1].text[len(old[-1].text) :]):
        is_new_sentence = rest.startswith("\n") or (
            rest.startswith(" ") and old[-1].text.endswith((".", "!", "?", "…"))
        )
        if is_new_sentence:
            added.insert(0, replace(kept[-1], text=rest.strip()))
            kept[-1] = old[-1]
    return (tuple(kept), tuple(added)) if is_touched_up(old, kept) else (tuple(new), ())


def is_touched_up(old: Sequence[Passage], new: Sequence[Passage]) -> bool:
    return len(old) == len(new) and all(_likeness(a.text, b.text) >= TOUCHED_UP for a, b in zip(old, new, strict=True))


def without(update: Update, commands: Sequence[CommandText], key: str) -> list[CommandText]:
    return [typed for typed in commands if canonical(typed.word, update.house.language) != key]


def fresh_commands(update: Update, old: Version, new: Version, is_latest: bool, live: list[str]) -> list[CommandText]:
    """Those to run: a refused one that was edited, one added to the latest post, one that can still change."""
    language, commands = update.house.language, new.parts.commands
    accepted, earlier = list(update.memo.commands), list(old.parts.commands)
    changed, unchanged_refused = [], []
    for command in commands:
        was_there = command in accepted or command in earlier
        unchanged_refused += [command] if was_there and command not in update.memo.commands else []
        for pool in (accepted, earlier):
            if command in pool:
                pool.remove(command)
        changed += [] if was_there else [command]
    refused = [command for command in earlier if command not in accepted]
    fresh = []
    for command in changed:
        kin = [one for one in accepted if canonical(one.word, language) == canonical(command.word, language)] + refused
        origin = max(kin, key=lambda one: _likeness(one.word + one.rest, command.word + command.rest), default=None)
        if origin in accepted:
            accepted.remove(origin)
            order = new.orders.get(command)
            redeclares = isinstance(order, Act) and any(name in live for name in order.fighters or update.voices())
            is_challenge = canonical(command.word, language) == "challenge"
            fresh += [command] if redeclares or (is_challenge and challenges.issued_here(update)) else []
        elif origin in refused:
            refused.remove(origin)
            fresh.append(command)
        elif is_latest:
            fresh.append(command)
    # Those that were refused because of it get their chance too.
    after = commands[commands.index(fresh[0]) :] if fresh else ()
    return [command for command in after if command in fresh or command in unchanged_refused]


def _points(said: object, context: Context) -> Iterator[Point]:
    if isinstance(said, Declaration | Act):
        names = (said.fighter,) if isinstance(said, Declaration) else said.fighters or context.own[:1]
        yield from (Point("intention", name, (said.intention.action, said.intention.targets)) for name in names)
    elif isinstance(said, RollRequest | RollNow):
        yield Point("request", None, (said.trial.dice, said.trial.traits, said.trial.difficulty))
    elif isinstance(said, RollReport):
        yield Point("result", said.fighter, (said.faces, said.total, said.number))
    elif isinstance(said, Doubt) and (said.draft or said.readings):
        yield Point("doubt", said.fighter)


def _is_respelt(words: list[str], others: list[str]) -> bool:
    """Word for word. A short word or a number has no slack: `roi` and `rat` are different targets."""
    return len(words) == len(others) and all(
        OSA.distance(one, other) <= min(len(one) // 4, 2) * one.isalpha()
        for one, other in zip(words, others, strict=True)
    )


def _unquoted(move: Move) -> Move:
    return replace(move, quote="") if isinstance(move, Declaration | Doubt) else move


def _likeness(one: str, other: str) -> float:
    return fuzz.ratio(one[:COMPARED_LENGTH], other[:COMPARED_LENGTH])
