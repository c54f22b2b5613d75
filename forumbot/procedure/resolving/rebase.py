"""Carries what people changed between two steps over to a scene that a correction has altered."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, TypeVar

from rules.scene import HEALTH, Fighter, Scene, as_number

T = TypeVar("T")
_MOVED = "moved:"


def rebase(base: Scene, changed: Scene, onto: Scene) -> Scene:
    """Whatever differs between `base` and `changed` is taken from `changed`; the rest, from `onto`."""
    fighters = {
        name: _fighter(base.fighters[name], fighter, onto.fighters[name]) if name in base.fighters else fighter
        for name, fighter in changed.fighters.items()
    }
    skipped = tuple(pairing for pairing in changed.played if pairing not in base.played)
    return replace(
        onto,
        fighters=fighters,
        intentions=_merged(base.intentions, changed.intentions, onto.intentions),
        played=onto.played + skipped,
    ).copy()


def _fighter(base: Fighter, changed: Fighter, onto: Fighter) -> Fighter:
    values: dict[str, Any] = {}
    for name in (field.name for field in fields(Fighter)):
        was, now, other = (getattr(fighter, name) for fighter in (base, changed, onto))
        values[name] = _merged(was, now, other) if isinstance(now, dict) else other if was == now else now
    fighter = Fighter(**values)
    for key, gauge in base.gauges.items():
        moved = as_number(changed.memory.get(_MOVED + key)) - as_number(base.memory.get(_MOVED + key))
        if moved and changed.gauges[key] == replace(gauge, left=gauge.left + moved) and onto.gauges[key] != gauge:
            fighter.gauges[key] = onto.gauges[key]
            fighter.adjust(key, moved)
            if key == HEALTH and (fighter.left() == 0) != (changed.left() == 0):
                fighter.out = fighter.left() == 0
    return fighter


def note_move(fighter: Fighter, gauge: str, amount: int) -> None:
    """So that `!dégâts` is carried over as so many points, where `!fiche` is carried over as a figure."""
    fighter.memory[_MOVED + gauge] = as_number(fighter.memory.get(_MOVED + gauge)) + amount


def _merged(base: Mapping[str, T], changed: Mapping[str, T], onto: Mapping[str, T]) -> dict[str, T]:
    kept = {key: value for key, value in onto.items() if key in changed or key not in base}
    return kept | {key: value for key, value in changed.items() if key not in base or base[key] != value}
