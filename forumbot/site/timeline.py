"""A fight's story, in the words of the bot's own posts."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from adapters.tree import Node
from forumbot.languages import Language
from forumbot.ledger.journal import Entry
from forumbot.messages.compose import compose, is_told
from forumbot.model.events import (
    Closed,
    Event,
    Flagged,
    Noted,
    Overridden,
    Planned,
    Rewound,
    Roster,
    Settled,
    SheetChanged,
    Tested,
    standing,
)
from forumbot.model.fight import Settings
from forumbot.procedure.commands import lifecycle
from forumbot.site.view import Answer
from forumbot.systems import Systems

_ALONE = (Planned, Settled, Rewound, Closed, Flagged, Overridden)


@dataclass(slots=True)
class Moment:
    """One line of the timeline: an exchange, or the small things that one post led to."""

    first: Entry
    round: int  # 0 before the first intentions
    answer_url: str
    is_withdrawn: bool
    events: list[Event] = field(default_factory=list)

    @property
    def is_for_moderators(self) -> bool:
        return isinstance(self.first.event, Flagged | Overridden)

    @property
    def rolls(self) -> list[int]:
        settled = [number for event in self.events if isinstance(event, Settled) for number in event.rolls]
        return sorted([*settled, *(event.number for event in self.events if isinstance(event, Tested))])

    def told(self, language: Language, settings: Settings, systems: Systems) -> tuple[Node, ...]:
        return compose(language, systems, [(settings, event) for event in self.events], lifecycle.idle(0), ()).sections


def moments(entries: Sequence[Entry], answers: Sequence[Answer]) -> list[Moment]:
    stands = {id(step) for step in standing(entry.event for entry in entries)}
    found: list[Moment] = []
    round_ = 0
    for entry in entries:
        event = entry.event
        if not is_told(event) and not isinstance(event, Flagged | Overridden):
            continue
        round_ = event.round if isinstance(event, Planned | Settled) else round_
        if not found or not _go_together(found[-1].first, entry):
            at = bisect_left(answers, entry.position, key=lambda answer: answer.through)
            is_withdrawn = isinstance(event, Settled) and id(event) not in stands
            found.append(Moment(entry, round_, answers[at].url if at < len(answers) else "", is_withdrawn))
        # The thread leaves out a repeat, since its first telling is still there; here that one is struck out.
        found[-1].events.append(replace(event, is_repeat=False) if isinstance(event, Settled) else event)
    return found


def unveiled(entries: Iterable[Entry]) -> list[Entry]:
    """For moderators. With no mark of secrecy left on them, events are worded in full."""
    return [replace(entry, event=_unveiled(entry.event)) for entry in entries]


def _unveiled(event: Event) -> Event:
    match event:
        case Planned() | Settled():
            return replace(event, secret=())
        case Noted() | Tested():
            return replace(event, is_secret=False)
        case SheetChanged():
            cards = tuple(replace(card, is_secret=False) for card in event.cards)
            return replace(event, cards=cards, changes=tuple(replace(one, is_secret=False) for one in event.changes))
        case Roster():
            return replace(event, cards=tuple(replace(card, is_secret=False) for card in event.cards))
    return event


def _go_together(first: Entry, later: Entry) -> bool:
    is_alone = isinstance(first.event, _ALONE) or isinstance(later.event, _ALONE)
    return not is_alone and (first.post, first.at) == (later.post, later.at)
