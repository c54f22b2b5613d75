"""Each fighter's health, from one change to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from forumbot.model.events import Event, Roster, Settled, SheetChanged, standing
from rules.scene import HEALTH, Gauge


@dataclass(frozen=True, slots=True)
class Reading:
    moment: int  # how many exchanges had been settled
    round: int
    exchange: int | None
    gauge: Gauge


@dataclass(slots=True)
class Course:
    fighter: str
    is_rough: bool  # a secret sheet, in the public view
    readings: list[Reading] = field(default_factory=list)

    @property
    def now(self) -> Gauge:
        return self.readings[-1].gauge

    @property
    def tone(self) -> str:
        share = self.now.left / max(self.now.maximum, 1)
        return "good" if share > 2 / 3 else "warn" if share > 1 / 3 else "bad"

    def outline(self, moments: int) -> str:
        """The points of a step line, in a box of 100 by 100."""
        top = max(max(reading.gauge.maximum for reading in self.readings), 1)
        edges = [100 * reading.moment / (moments + 1) for reading in self.readings] + [100]
        heights = [100 - 100 * reading.gauge.left / top for reading in self.readings]
        return " ".join(f"{edges[at]:.1f},{y:.1f} {edges[at + 1]:.1f},{y:.1f}" for at, y in enumerate(heights))


def courses(events: Sequence[Event]) -> tuple[list[Course], int]:
    """From events as the reader may see them, less the exchanges taken back. It also gives the last moment."""
    found: dict[str, Course] = {}
    moment = 0
    stands = {id(step) for step in standing(events)}

    def note(fighter: str, is_rough: bool, reading: Reading) -> None:
        course = found.setdefault(fighter, Course(fighter, is_rough))
        if course.is_rough != is_rough:
            course = found[fighter] = Course(fighter, is_rough)
        if not course.readings or course.now != reading.gauge:
            course.readings.append(reading)

    for event in events:
        if isinstance(event, Roster | SheetChanged):
            for card in event.cards:
                if gauge := card.fighter.gauges.get(HEALTH):
                    note(card.fighter.name, card.is_secret, Reading(moment, event.round, None, gauge))
        elif isinstance(event, Settled) and id(event) in stands:
            changes = [change for change in event.changes if change.gauge == HEALTH]
            moment += bool(event.pairing or changes)
            for change in changes:
                reading = Reading(moment, event.round, event.exchange, change.now)
                note(change.fighter, change.fighter in event.secret, reading)
    return list(found.values()), moment
