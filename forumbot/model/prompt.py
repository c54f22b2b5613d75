"""What a fight is waiting for, as people are to be told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forumbot.model.fight import Fight, LaterRoll, Narration, Settings, Wait
from rules.table import Check


@dataclass(frozen=True, slots=True)
class Call:
    account: str
    fighters: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Prompt:
    wait: Wait  # without its rolls, which are beside it
    due: tuple[Check, ...]
    calls: tuple[Call, ...]
    narrations: tuple[Narration, ...]
    settings: Settings
    gm: str
    is_first: bool  # players have yet to declare, so the prompt says how
    is_against_secret: bool
    later: tuple[LaterRoll, ...] = ()
    later_calls: tuple[Call, ...] = ()
    shows_action_line: bool = False  # someone who is awaited has yet to use one


def prompt_of(fight: Fight) -> Prompt | None:
    wait = fight.wait
    if wait is None or fight.status != "open":
        return None
    return Prompt(
        replace(wait, due=(), later=()),
        wait.due,
        calls_to(fight, wait.fighters),
        tuple(fight.narrations),
        fight.settings,
        fight.gm_name,
        is_first=not fight.steps and any(fight.seats[name].account for name in wait.fighters),
        is_against_secret=bool(wait.pairing and fight.secret_among(wait.pairing.fighters)),
        later=wait.later,
        later_calls=calls_to(fight, [one.check.fighter for one in wait.later]),
        shows_action_line=not all(fight.seats[name].knows_action_line for name in wait.fighters),
    )


def calls_to(fight: Fight, fighters: Sequence[str]) -> tuple[Call, ...]:
    called: dict[str, list[str]] = {}
    for name in dict.fromkeys(fighters):
        # Nobody plays a monster in a duel.
        if holder := fight.seats[name].stand_in or fight.seats[name].account or fight.gm:
            called.setdefault(holder.name, []).append(name)
    return tuple(Call(account, tuple(names)) for account, names in called.items())
