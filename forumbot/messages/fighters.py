"""Reads fighters back: their sheets, their health and their intentions."""

from collections.abc import Mapping
from itertools import groupby
from math import ceil

from adapters.tree import Node, text
from forumbot.languages import ParameterWords
from forumbot.messages.phrasing import Voice, echoed, figure
from forumbot.messages.styles import (
    AMBER,
    GREEN,
    GREY,
    RED,
    bold,
    bracketed,
    coloured,
    heading,
    joined,
    lines,
    muted,
    span,
    spoiler,
)
from forumbot.model.events import Card, Roster
from rules.scene import HEALTH, Drift, Fighter, Figures, Gauge, Intention, Value

BAR_LENGTH = 10
MAX_LINES_UNFOLDED = 12
MAX_BARS_EACH_ROUND = 3  # past that many fighters, a new round gives a line to each side


def roster(voice: Voice, event: Roster) -> Node | None:
    if not event.cards:
        return None
    cards = event.cards
    if event.occasion in ("round", "state", "restored"):
        title = heading(voice.say(f"roster.{event.occasion}", round=event.round))
        if event.occasion == "round" and len(cards) > MAX_BARS_EACH_ROUND:
            return _sides(voice, title, cards)
        shown = lines(_status(voice, card, in_brief=event.occasion == "round") for card in cards)
        folded = spoiler(voice.text("roster.fighters"), shown) if len(cards) > MAX_LINES_UNFOLDED else shown
        return lines([title, folded, _sheets(voice, cards) if event.occasion == "state" else None])
    if event.occasion == "joined":
        shown = lines(_status(voice, alike[0], _names(voice, alike)) for alike in _grouped(cards))
        return lines([heading(voice.say("roster.joined")) if event.is_late else None, shown, _sheets(voice, cards)])
    if event.occasion == "shown":
        return lines(_sheet(voice, alike, with_health=True) for alike in _grouped(cards))
    title = voice.say(
        "roster.saved_in" if event.occasion == "saved" else f"roster.{event.occasion}", system=text(voice.words.title)
    )
    return lines([title, *(_sheet(voice, alike, with_health=event.occasion == "changed") for alike in _grouped(cards))])


def health(voice: Voice, gauge: Gauge, *, is_secret: bool) -> Node:
    if is_secret:
        return coloured(_colour(gauge), voice.say(f"health.rough_{gauge.left}"))
    return span(_bar(gauge), "\u00a0", _fraction(gauge))


def health_in_brief(voice: Voice, gauge: Gauge, *, is_secret: bool) -> Node:
    return health(voice, gauge, is_secret=True) if is_secret else coloured(_colour(gauge), _fraction(gauge))


def _sides(voice: Voice, title: Node, cards: tuple[Card, ...]) -> Node:
    by_side: dict[str, list[Node]] = {}
    for card in cards:
        gauge, states = card.fighter.gauges.get(HEALTH), _states(voice, card, in_brief=True)
        left = span(" ", health_in_brief(voice, gauge, is_secret=card.is_secret)) if gauge else ""
        by_side.setdefault(card.fighter.side, []).append(span(bold(echoed(card.fighter.name)), left, bracketed(states)))
    first, *others = (joined(side, " · ") for side in by_side.values())
    return lines([span(title, " · ", first), *others])


def _fraction(gauge: Gauge) -> str:
    return f"{gauge.left}/{gauge.maximum}"


def _bar(gauge: Gauge) -> Node:
    filled = min(ceil(gauge.left * BAR_LENGTH / max(gauge.maximum, 1)), BAR_LENGTH - (gauge.left < gauge.maximum))
    return span(coloured(_colour(gauge), "■" * filled), coloured(GREY, "□" * (BAR_LENGTH - filled)))


def intention(voice: Voice, name: str, meant: Intention) -> Node:
    """`Marc attaque Voyou 1 (épée), « pour le sonner »`"""
    shown = voice.words.actions[meant.action].shown
    target = voice.names(meant.targets) if meant.targets else voice.say("words.opponent")
    action = voice.fill(f"{{fighter}} {shown}", {"fighter": name, "target": target})
    details = [voice.names(meant.targets)] if meant.targets and "{target" not in shown else []
    details += [echoed(meant.weapon)] if meant.weapon else []
    details += arguments(voice, meant.arguments, voice.words.action_parameters)
    told = span(action, bracketed(details))
    told = voice.say("words.with_goal", action=told, goal=meant.goal) if meant.goal else told
    for further in meant.then:
        told = voice.say("words.then", first=told, next=intention(voice, name, further))
    return told


def arguments(voice: Voice, values: Mapping[str, Value], words: Mapping[str, ParameterWords]) -> list[Node]:
    return [_argument(voice, value, words[key]) for key, value in values.items() if key in words and value is not False]


def _argument(voice: Voice, value: Value, words: ParameterWords) -> Node:
    shown: Node | int
    if value is True or (value == "true" and value in words.prose):  # the first release stored it as that word
        name = text(words.words[0] if words.words else "")
        return voice.fill(words.shown, {"value": name}) if words.shown else name
    if isinstance(value, str):
        shown = text(words.choices[value][0]) if value in words.choices else echoed(value)
    else:
        shown = voice.names(value) if isinstance(value, tuple) else value
    if words.shown:
        return voice.fill(words.shown, {"value": shown})
    label = [text(words.words[0])] if words.words else []
    return joined([*label, text(figure(shown)) if isinstance(shown, int) else shown], " ")


def _status(voice: Voice, card: Card, name: Node | None = None, *, in_brief: bool = False) -> Node:
    fighter = card.fighter
    parts = _condition(voice, card, in_brief=in_brief)
    if card.intention and not fighter.out:
        parts.append(muted(voice.say("roster.declared")))
    shown = bold(name or echoed(fighter.name))
    if card.is_secret or HEALTH not in fighter.gauges:
        return joined([shown, *parts], " · ")
    # The bar comes first, so that those of a list line up.
    gauge = fighter.gauges[HEALTH]
    return joined([span(_bar(gauge), " ", shown, " ", _fraction(gauge)), *parts[1:]], " · ")


def _condition(voice: Voice, card: Card, *, in_brief: bool = False) -> list[Node]:
    fighter = card.fighter
    parts = [health(voice, fighter.gauges[HEALTH], is_secret=card.is_secret)] if HEALTH in fighter.gauges else []
    return parts + _states(voice, card, in_brief=in_brief)


def _states(voice: Voice, card: Card, *, in_brief: bool) -> list[Node]:
    """`in_brief` leaves out the gauges that are full."""
    fighter = card.fighter
    parts = [
        span(voice.word(key), f"\u00a0{gauge.left}")
        for key, gauge in fighter.gauges.items()
        if key != HEALTH and gauge.maximum and not (in_brief and gauge.left == gauge.maximum)
    ]
    for effect, last in fighter.effects.items():
        figures = effect_figures(voice, None if in_brief else fighter.figures.get(effect))
        named = voice.word(effect) if last is None else voice.say("roster.effect_until", effect=effect, last=last)
        parts.append(span(named, bracketed(figures)) if last is None else joined([named, *figures], ", "))
    parts += [voice.say("roster.modifier", value=one.value, unit=one.unit) for one in fighter.modifiers]
    if fighter.out and fighter.departure:
        return [*parts, coloured(AMBER, voice.say(f"roster.{fighter.departure}"))]
    return parts + ([coloured(RED, voice.say("roster.out"))] if fighter.out else [])


def effect_figures(voice: Voice, figures: Figures | None) -> list[Node]:
    if figures is None:
        return []
    shown = [voice.say("sheets.to_rolls", value=one.value, unit=one.unit) for one in figures.modifiers]
    shown += [_drift(voice, drift) for drift in figures.drifts]
    return [*shown, *([voice.say("sheets.pending")] if figures.is_pending else [])]


def _drift(voice: Voice, drift: Drift) -> Node:
    amount = str(drift.dice.plus(drift.amount)) if drift.dice else str(drift.amount)
    return voice.say("sheets.regains" if drift.restores else "sheets.loses", amount=text(amount), gauge=drift.gauge)


def _sheets(voice: Voice, cards: tuple[Card, ...]) -> Node | None:
    filled = tuple(card for card in cards if card.fighter.traits or card.fighter.features or card.fighter.weapons)
    shown = [_sheet(voice, alike, with_health=False) for alike in _grouped(filled) if not alike[0].is_secret]
    return spoiler(voice.text("roster.sheets"), lines(shown)) if shown else None


def _sheet(voice: Voice, alike: list[Card], *, with_health: bool) -> Node:
    card = alike[0]
    fighter, words = card.fighter, voice.words
    parts = [span(_trait(voice, trait), "\u00a0", figure(value)) for trait, value in fighter.traits.items()]
    parts += arguments(voice, fighter.features, words.sheet_parameters)
    parts += [voice.say("roster.account", account=card.account)] if card.account else []
    parts += [voice.say("roster.camp", camp=card.camp)] if card.camp else []
    for weapon in fighter.weapons:
        properties = arguments(voice, weapon.properties, words.weapon_parameters)
        parts.append(span(echoed(weapon.name), bracketed(properties)))
    content = [joined(parts, ", ") if parts else voice.say("roster.secret")]
    content = (_condition(voice, card) if with_health else []) + content
    return voice.labelled(bold(_names(voice, alike)), joined(content, " · "))


def _trait(voice: Voice, trait: str) -> Node:
    return text(voice.words.traits[trait][0]) if trait in voice.words.traits else echoed(trait)


def _grouped(cards: tuple[Card, ...]) -> list[list[Card]]:
    """A group's members take one line while they are alike."""
    return [list(alike) for _, alike in groupby(cards, key=lambda card: _likeness(card.fighter))]


def _likeness(fighter: Fighter) -> tuple[object, ...]:
    sheet = fighter.traits, fighter.features, fighter.weapons, fighter.gauges, fighter.effects, fighter.out
    return fighter.group or fighter.name, fighter.departure, *sheet


def _names(voice: Voice, alike: list[Card]) -> Node:
    return voice.names([card.fighter.name for card in alike])


def _colour(gauge: Gauge) -> str:
    return GREEN if gauge.left * 3 > gauge.maximum * 2 else AMBER if gauge.left * 3 > gauge.maximum else RED
