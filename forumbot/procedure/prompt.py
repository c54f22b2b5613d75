"""What a fight is waiting for, as people are to be told."""

from dataclasses import dataclass, replace

from forumbot.procedure.state import Fight, Narration, Settings, Wait
from rules.table import Check


@dataclass(frozen=True, slots=True)
class Call:
    account: str
    fighters: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Prompt:
    wait: Wait  # without its `due`, which is beside it
    due: tuple[Check, ...]
    calls: tuple[Call, ...]
    narrations: tuple[Narration, ...]
    settings: Settings
    gm: str
    is_first: bool  # no exchange yet, so the prompt says how to answer
    is_against_secret: bool


def prompt_of(fight: Fight) -> Prompt | None:
    wait = fight.wait
    if wait is None or fight.status != "open":
        return None
    gm = fight.gm.name if fight.gm else ""
    called: dict[str, list[str]] = {}
    for name in wait.fighters:
        holder = fight.seats[name].stand_in or fight.seats[name].account
        called.setdefault(holder.name if holder else gm, []).append(name)
    return Prompt(
        replace(wait, due=()),
        wait.due,
        tuple(Call(account, tuple(names)) for account, names in called.items()),
        tuple(fight.narrations),
        fight.settings,
        gm,
        is_first=not fight.exchanges,
        is_against_secret=bool(wait.pairing and fight.secret_among(wait.pairing.fighters)),
    )
