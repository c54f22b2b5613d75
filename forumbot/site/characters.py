"""A character from fight to fight: its sheet, its fights, and who changed what."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from adapters.tree import Node
from forumbot.languages import Language
from forumbot.ledger.chain import hashed
from forumbot.ledger.journal import Entry
from forumbot.messages import fighters
from forumbot.messages.compose import is_told
from forumbot.messages.phrasing import Voice
from forumbot.messages.styles import bracketed, joined, span
from forumbot.model.events import Card, Demanded, Event, Noted, Planned, Roster, Settled, Tested
from forumbot.model.sheet import SavedSheet
from forumbot.site import timeline
from forumbot.site.view import Listed, View
from forumbot.systems import BUILT_IN
from rules.scene import Fighter
from rules.system import System
from rules.text import fold

_PLAY = (Planned, Settled, Tested, Demanded, Noted)  # the fight's own page tells these


@dataclass(slots=True)
class Character:
    name: str
    is_player: bool
    fights: list[Listed] = field(default_factory=list)  # newest first
    saved: list[SavedSheet] = field(default_factory=list)

    @property
    def page(self) -> str:
        return page_of(self.name)


@dataclass(frozen=True, slots=True)
class ShownSheet:
    system: System
    card: Card
    fight: Listed | None  # None for a saved sheet

    def rows(self, language: Language) -> Iterator[tuple[Node, Node]]:
        voice, fighter = Voice(language, self.system), self.card.fighter
        for key, gauge in fighter.gauges.items():
            yield voice.word(key), fighters.health(voice, gauge, is_secret=self.card.is_secret)
        yield from ((voice.word(key), span(str(value))) for key, value in fighter.traits.items())

    def belongings(self, language: Language) -> Node | None:
        voice, fighter = Voice(language, self.system), self.card.fighter
        parts = fighters.arguments(voice, fighter.features, voice.words.sheet_parameters)
        for weapon in fighter.weapons:
            properties = fighters.arguments(voice, weapon.properties, voice.words.weapon_parameters)
            parts.append(span(voice.names([weapon.name]), bracketed(properties)))
        parts += map(voice.word, fighter.effects)
        return joined(parts, " · ") if parts else None


@dataclass(frozen=True, slots=True)
class Change:
    fight: Listed
    author: str  # empty if no post asked for it
    moment: timeline.Moment


def page_of(name: str) -> str:
    """Its hash tells apart names that are spelled alike, or that an address cannot spell."""
    return "-".join(["character", *re.findall(r"[a-z0-9]+", fold(name))[:4], hashed(fold(name))[:6]])


def cast(view: View) -> dict[str, Character]:
    """By page, in alphabetical order: the players' characters, and the NPCs that have a saved sheet."""
    found: dict[str, Character] = {}
    for saved in view.saved_sheets():
        found.setdefault(page_of(saved.name), Character(saved.name, saved.is_player)).saved.append(saved)
    for fight, name, is_player in view.appearances:
        if is_player or page_of(name) in found:
            character = found.setdefault(page_of(name), Character(name, is_player))
            character.fights += [fight] if character.is_player == is_player and fight not in character.fights else []
    return dict(sorted(found.items()))


def sheets(view: View, character: Character) -> list[ShownSheet]:
    """As the latest fight has it, then as saved."""
    shown = []
    for fight in character.fights:
        if (standing := view.standing(fight)) and (card := card_of(character, standing.roster)):
            shown.append(ShownSheet(view.system(fight.key), card, fight))
            break
    for saved in character.saved:
        own = saved.sheet
        fighter = Fighter(saved.name, saved.is_player, traits=own.traits, features=own.features, weapons=saved.weapons)
        shown.append(ShownSheet(BUILT_IN.find(saved.system) or BUILT_IN.default, Card(fighter), None))
    return shown


def card_of(character: Character, roster: Roster) -> Card | None:
    return next((card for card in roster.cards if fold(card.fighter.name) == fold(character.name)), None)


def changes(view: View, character: Character, *, is_moderator: bool) -> list[Change]:
    """Newest first."""
    found = []
    for fight in character.fights:
        entries = [own for entry in view.entries(fight.key) if (own := _about(character, entry))]
        moments = timeline.moments(timeline.unveiled(entries) if is_moderator else entries, view.answers(fight.key))
        found += [Change(fight, view.author_of(moment.first), moment) for moment in moments]
    return sorted(found, key=lambda change: (change.moment.first.at, change.moment.first.position), reverse=True)


def _about(character: Character, entry: Entry) -> Entry | None:
    event = entry.event
    if isinstance(event, Roster):
        card = card_of(character, event)
        alone = replace(event, cards=(card,), is_late=event.occasion == "joined") if card else None
        return replace(entry, event=alone) if alone else None
    is_named = fold(character.name) in map(fold, _named_in(event))
    return entry if is_named and is_told(event) and not isinstance(event, _PLAY) else None


def _named_in(event: Event) -> tuple[str, ...]:
    return (getattr(event, "fighter", ""), *getattr(event, "fighters", ()))
