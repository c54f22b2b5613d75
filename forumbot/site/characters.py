"""A character from fight to fight: its sheet, its fights, and who changed what."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby, islice, takewhile

from adapters.tree import Node
from forumbot.languages import Language
from forumbot.ledger.chain import hashed
from forumbot.ledger.journal import Entry
from forumbot.messages import fighters
from forumbot.messages.phrasing import Voice, figure
from forumbot.messages.styles import bracketed, joined, span
from forumbot.model.events import Card, Closed, Notice, Roster, SheetChanged
from forumbot.model.sheet import SavedSheet
from forumbot.site import timeline
from forumbot.site.view import Listed, View
from rules.scene import Fighter
from rules.system import System
from rules.text import fold

_RULINGS = ("effect", "effect_for", "effect_lifted", "removed", "alias", "delegated", "delegation_ended")


@dataclass(slots=True)
class Character:
    name: str
    is_player: bool
    fights: list[Listed] = field(default_factory=list)  # newest first
    saved: list[SavedSheet] = field(default_factory=list)

    @property
    def page(self) -> str:
        return page_of(self.name)

    def is_named(self, name: str) -> bool:
        return fold(name) == fold(self.name)


@dataclass(frozen=True, slots=True)
class ShownSheet:
    system: System
    card: Card
    fight: Listed | None  # None for a saved sheet

    def rows(self, language: Language) -> Iterator[tuple[Node, Node]]:
        voice, fighter = Voice(language, self.system), self.card.fighter
        for key, gauge in fighter.gauges.items():
            yield voice.word(key), fighters.health_in_brief(voice, gauge, is_secret=self.card.is_secret)
        maximums = {trait.name for trait in self.system.traits if trait.gauge in fighter.gauges}
        yield from ((voice.word(key), span(figure(one))) for key, one in fighter.traits.items() if key not in maximums)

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
    """What one post did to a character."""

    fight: Listed
    author: str  # empty for a deadline
    moment: timeline.Moment


@lru_cache(maxsize=4096)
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
    """As it last stood, then as it is saved, if that differs."""
    shown = list(islice(filter(None, (_last_sheet(view, character, fight) for fight in character.fights)), 1))
    known = [(one.card.fighter.traits, one.card.fighter.weapons) for one in shown]
    for saved in (one for one in character.saved if (one.sheet.traits, one.weapons) not in known):
        own = saved.sheet
        fighter = Fighter(saved.name, saved.is_player, traits=own.traits, features=own.features, weapons=saved.weapons)
        shown.append(ShownSheet(view.system_named(saved.system), Card(fighter), None))
    return shown


def changes(view: View, character: Character) -> list[Change]:
    """Newest first."""
    found = []
    for fight in character.fights:
        entries = (own for entry in _entries(view, fight) if (own := _about(character, entry)))
        for _, of_one_post in groupby(entries, key=lambda entry: (entry.post, entry.at)):
            first, *others = of_one_post
            events = [entry.event for entry in (first, *others)]
            # Before and after say it all. The first release recorded only the sheet that resulted, or a notice.
            exact = [event for event in events if isinstance(event, SheetChanged)]
            author = exact[0].author.name if exact else view.author_of(first)
            found.append(Change(fight, author, timeline.Moment(first, 0, "", False, [*exact] or events)))
    return sorted(found, key=lambda change: (change.moment.first.at, change.moment.first.position), reverse=True)


def _entries(view: View, fight: Listed) -> list[Entry]:
    return timeline.unveiled(view.entries(fight.key)) if view.is_moderator else list(view.entries(fight.key))


def _last_sheet(view: View, character: Character, fight: Listed) -> ShownSheet | None:
    """A change made between fights is not in the snapshot of the topic's last one, and may be in another system."""
    later = takewhile(lambda entry: not isinstance(entry.event, Closed), reversed(_entries(view, fight)))
    holders = [] if fight.is_running else [entry.event for entry in later if isinstance(entry.event, SheetChanged)]
    standing = view.standing(fight)
    sources: list[SheetChanged | Roster] = [*holders, *([standing.roster] if standing else [])]
    found = (
        ShownSheet(view.systems.speaking_of(source.system, view.settings(fight.key)), card, fight)
        for source in sources
        for card in source.cards
        if character.is_named(card.fighter.name)
    )
    return next(found, None)


def _about(character: Character, entry: Entry) -> Entry | None:
    """The entry, less what it says of others."""
    event = entry.event
    if isinstance(event, SheetChanged):
        own = tuple(change for change in event.changes if character.is_named(change.fighter) and change.edits)
        return replace(entry, event=replace(event, changes=own, notes=())) if own else None
    if isinstance(event, Roster):
        cards = tuple(card for card in event.cards if character.is_named(card.fighter.name))
        return replace(entry, event=replace(event, cards=cards, is_late=event.occasion == "joined")) if cards else None
    return (
        entry
        if isinstance(event, Notice) and event.key in _RULINGS and any(map(character.is_named, event.fighters))
        else None
    )
