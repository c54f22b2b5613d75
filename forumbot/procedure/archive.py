"""A fight's finished steps, as one input sees them: those that are stored, under those that it has just played."""

from dataclasses import dataclass, field

from forumbot.model.copying import copied
from forumbot.model.fight import Played
from forumbot.procedure.ports import Outline, StoredSteps


@dataclass(slots=True)
class StepChanges:
    fight: str
    dropped_from: int | None = None
    kept: dict[int, Played] = field(default_factory=dict)  # by index; they replace those that are stored


class Archive:
    def __init__(self, stored: StoredSteps | None) -> None:
        self._stored = stored
        self._changes: dict[str, StepChanges] = {}

    def changes(self) -> list[StepChanges]:
        return list(self._changes.values())

    def keep(self, fight: str, played: Played) -> None:
        self._of(fight).kept[played.index] = copied(played)

    def drop(self, fight: str, index: int) -> None:
        """Forgets that step and those after it."""
        changes = self._of(fight)
        changes.dropped_from = index if self._stands(fight, index) else changes.dropped_from
        changes.kept = {at: played for at, played in changes.kept.items() if at < index}

    def since(self, fight: str, index: int) -> list[Played]:
        stored = self._stored.since(fight, index) if self._stored else []
        steps = {played.index: played for played in stored if self._stands(fight, played.index)}
        steps |= {at: copied(played) for at, played in self._of(fight).kept.items() if at >= index}
        return [steps[at] for at in sorted(steps)]

    def find(self, fight: str, exchange: int | None = None, fighter: str | None = None) -> int | None:
        """The index of that exchange; by default of the last one, or of that fighter's last."""
        fitting = (one for one in self._exchanges(fight) if exchange in (None, one.exchange))
        return max((one.index for one in fitting if fighter is None or fighter in one.fighters), default=None)

    def highest_exchange(self, fight: str) -> int:
        return max((one.exchange for one in self._exchanges(fight)), default=0)

    def _exchanges(self, fight: str) -> list[Outline]:
        stored = self._stored.exchanges(fight) if self._stored else []
        fresh = [
            Outline(played.index, played.exchange, played.step.pairing.fighters)
            for played in self._of(fight).kept.values()
            if played.exchange and played.step.pairing
        ]
        return [one for one in stored if self._stands(fight, one.index)] + fresh

    def _stands(self, fight: str, index: int) -> bool:
        dropped_from = self._of(fight).dropped_from
        return dropped_from is None or index < dropped_from

    def _of(self, fight: str) -> StepChanges:
        return self._changes.setdefault(fight, StepChanges(fight))
