"""Turn by turn, in a system with answers, a blow waits in its target's memory for their next post."""

import json
from dataclasses import astuple, dataclass

from rules.scene import Fighter, as_texts

_PENDING = "pending"


@dataclass(frozen=True, slots=True)
class Blow:
    """All that was settled when it was struck."""

    due: int  # the round of the target's turn
    attacker: str
    action: str
    weapon: str | None
    influences: list[str]  # the attacker's effects, which may be over by then
    total: int | None = None  # of its roll
    natural: int | None = None
    face: str | None = None


def awaiting(fighter: Fighter) -> list[Blow]:
    return [Blow(*json.loads(stored)) for stored in as_texts(fighter.memory.get(_PENDING))]


def add(fighter: Fighter, blow: Blow) -> None:
    _keep(fighter, [*awaiting(fighter), blow])


def forget_up_to(fighter: Fighter, round_: int) -> None:
    """Only when a round ends, since a step finds its blow by its place in the list."""
    if blows := awaiting(fighter):
        _keep(fighter, [blow for blow in blows if blow.due > round_])


def _keep(fighter: Fighter, blows: list[Blow]) -> None:
    fighter.memory[_PENDING] = tuple(json.dumps(astuple(blow), ensure_ascii=False) for blow in blows)
