"""Decides what is public. Posts, pages and exports show nothing that has not been through `public`."""

from dataclasses import replace
from typing import TypeVar, cast

from forumbot.model.events import (
    Asked,
    Called,
    Card,
    Chances,
    Change,
    Closed,
    Consulted,
    Demanded,
    DieCast,
    Event,
    Flagged,
    Heard,
    Line,
    Noted,
    Notice,
    Opened,
    Opposed,
    OptionsChanged,
    Overridden,
    Planned,
    Refused,
    Rewound,
    Roster,
    RoundEnded,
    Settled,
    SheetChanged,
    Tested,
    Voided,
)
from forumbot.model.prompt import Prompt
from forumbot.model.sheet import Edit, Effect
from rules.dice import Dice, Roll
from rules.scene import HEALTH, Fighter, Gauge, Intention
from rules.table import Check, Note, Rolled

Shown = TypeVar("Shown", bound=Event | Prompt)

_HARMLESS_VALUES = ("other", "comrade", "blow", "band", "effect")  # of a note: any other text may be from the sheet
# Once the cases below have been ruled out. Any other kind of event is private until it is given its place here.
_SAFE_AS_THEY_ARE = (
    *(Asked, Chances, Closed, Consulted, Demanded, DieCast, Noted, Notice, Planned, Refused, Rewound),
    *(Called, Opposed, RoundEnded, Settled, Tested, Voided),
)
NO_DICE = Dice(())
ROUGH_STEPS = 3  # a secret fighter's health is shown as whole, hurt, badly hurt or gone


def public(item: Shown) -> Shown | None:
    """The item with its secrets taken out, or None if all of it is one."""
    return cast("Shown | None", _public(item))


def _public(item: Event | Prompt) -> Event | Prompt | None:
    match item:
        case Heard() | Flagged() | Overridden() | DieCast(visibility="secret"):
            return None
        case DieCast(visibility="die"):
            return replace(item, roll=item.roll.with_modifier(0))
        case Opened() | OptionsChanged():
            return replace(item, settings=replace(item.settings, weapons={}, armour={}, definition=""))
        case Roster():
            return replace(
                item, cards=tuple(_card(card, item.wound_gauges) if card.is_secret else card for card in item.cards)
            )
        case Planned() | Settled() if item.secret:
            return _exchange(item)
        case Prompt():
            later = tuple(replace(one, check=_bare(one.check)) if one.is_against_secret else one for one in item.later)
            return replace(item, due=tuple(map(_bare, item.due)) if item.is_against_secret else item.due, later=later)
        case _:
            return _aside(item)


def _aside(item: Event | Prompt) -> Event | Prompt | None:
    match item:
        case SheetChanged():
            return _sheet_changed(item)
        case Noted(is_secret=True):
            return replace(item, intention=_intention(item.intention))
        case Tested(is_secret=True):
            check = item.rolled.check
            blank = Rolled(Check(check.fighter, check.purpose, NO_DICE), Roll(NO_DICE, (), 0))
            return replace(item, rolled=blank)
        case Refused(is_secret=True):
            return replace(item, key="withheld", values={})
        case Asked(doubt=doubt, is_secret=True):
            draft, readings = doubt.draft and _intention(doubt.draft), tuple(map(_intention, doubt.readings))
            return replace(item, doubt=replace(doubt, draft=draft, readings=readings))
        case _:
            return item if isinstance(item, _SAFE_AS_THEY_ARE) else None


def _sheet_changed(item: SheetChanged) -> SheetChanged:
    """Of a secret fighter, only what the table sees: roughly how hurt, under what effects, and whether standing."""
    item = replace(item, cards=tuple(_card(one, item.wound_gauges) if one.is_secret else one for one in item.cards))
    if not any(change.is_secret for change in item.changes):
        return item
    changes = []
    for change in item.changes:
        wounds = [one.now for one in change.edits if one.aspect == "gauge" and one.name in item.wound_gauges]
        rough = [_rough(gauge) for gauge in wounds if isinstance(gauge, Gauge)]
        seen = [Edit("gauge", HEALTH, None, min(rough, key=lambda gauge: gauge.left))] if rough else []
        seen += [
            replace(one, was=None, now=Effect(one.now.last) if isinstance(one.now, Effect) else one.now)
            for one in change.edits
            if one.aspect in ("effect", "out")
        ]
        changes.append(replace(change, edits=tuple(seen)) if change.is_secret else change)
    return replace(item, changes=tuple(changes), reason="", notes=())


def _exchange(item: Planned | Settled) -> Planned | Settled:
    secret = item.secret
    intentions = {name: _intention(one) if name in secret else one for name, one in item.intentions.items()}
    if isinstance(item, Planned):
        return replace(item, intentions=intentions)
    # In an exchange, a player's bonus, target and damage are all worked out from the opponent's sheet.
    is_shared = item.pairing is not None
    lines = tuple(filter(None, (_line(line, secret, is_shared) for line in item.lines)))
    changes = tuple(
        _change(change) if change.fighter in secret else change
        for change in item.changes
        if change.fighter not in secret or change.gauge == HEALTH
    )
    outcome = item.outcome
    if outcome:
        damage = {name: lost for name, lost in outcome.damage.items() if name not in secret}
        outcome = replace(outcome, totals={}, needed={}, damage=damage)
    return replace(item, intentions=intentions, lines=lines, changes=changes, outcome=outcome, recounted={})


def _line(line: Line, secret: tuple[str, ...], is_shared: bool) -> Line | None:
    if isinstance(line, Rolled):
        if line.check.fighter in secret:
            return None
        return Rolled(_bare(line.check), line.roll.with_modifier(0)) if is_shared else line
    if isinstance(line, Note) and (is_shared or line.fighter in secret):
        has_figures = line.terms or any(isinstance(value, int) for value in line.values.values())
        masked = {key: "?" for key in line.values if key not in _HARMLESS_VALUES and line.fighter in secret}
        return None if has_figures else replace(line, values=line.values | masked)
    return line


def _bare(check: Check) -> Check:
    return replace(check, terms=(), needed=None, basis=())


def _intention(intention: Intention) -> Intention:
    return replace(intention, weapon=None, arguments={}, then=tuple(map(_intention, intention.then)))


def _card(card: Card, wound_gauges: tuple[str, ...]) -> Card:
    one = card.fighter
    tracks = [_rough(one.gauges[key]) for key in wound_gauges if key in one.gauges]
    gauges = {HEALTH: min(tracks, key=lambda gauge: gauge.left)} if tracks else {}
    fighter = Fighter(one.name, one.is_player, one.side, one.group, gauges=gauges, effects=one.effects, out=one.out)
    fighter.departure = one.departure
    return replace(card, fighter=fighter, intention=card.intention and _intention(card.intention))


def _change(change: Change) -> Change:
    return replace(change, lost=1 if change.lost > 0 else -1, now=_rough(change.now))


def _rough(gauge: Gauge) -> Gauge:
    if gauge.left in (0, gauge.maximum):
        return Gauge(ROUGH_STEPS if gauge.left else 0, ROUGH_STEPS)
    return Gauge(2 if gauge.left * 2 > gauge.maximum else 1, ROUGH_STEPS)
