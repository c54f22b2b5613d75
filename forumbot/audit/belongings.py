"""Works out what in the ledger is one member's, as opposed to what only looks like it."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from adapters.forum import Account
from adapters.tree import own_text
from forumbot.audit.formula import letters
from forumbot.ledger import Ledger
from forumbot.ledger.posts import TREE
from forumbot.ledger.sheets import SHEET
from forumbot.model.fight import Fight
from forumbot.model.sheet import SavedSheet
from rules.text import fold

PHRASES = ("goal", "reason", "quote")
WHOLE_TEXTS = ("text", "before", "after")
_SHORTEST_PHRASE = 4  # in letters; anything shorter may be in their posts by chance


@dataclass(frozen=True, slots=True)
class Member:
    id: int | None
    names: list[str]  # all that the account has borne
    others: frozenset[str] = frozenset()  # the names of other accounts

    def is_(self, account: Account | None) -> bool:
        """An account with no id is a guest, or a name as a GM typed it."""
        if account is None or account.id is not None:
            return account is not None and account.id == self.id
        return account.name not in self.others and fold(account.name) in map(fold, self.names)

    def holds(self, stored: object) -> bool:
        return isinstance(stored, dict) and stored.keys() == {"name", "id"} and self.is_(Account(**stored))


@dataclass(slots=True)
class Share:
    """Who is who in one fight, and who wrote what in its topic. Texts are kept as `letters`."""

    characters: set[str] = field(default_factory=set)  # the member's own
    played: set[str] = field(default_factory=set)  # those, and a GM's NPCs
    strangers: set[str] = field(default_factory=set)  # every other fighter and group
    namesakes: set[str] = field(default_factory=set)  # other accounts that posted under one of the member's names
    own_words: str = ""
    others_words: str = ""

    def wrote(self, phrase: str, *, is_their_fighters: bool) -> bool:
        """Where two members wrote the same words, they are this one's only in their own fighter's mouth."""
        words = letters(phrase.partition("→")[0]) or letters(phrase)  # what follows is the face that a die drew
        if not words or words not in self.own_words:
            return False
        return is_their_fighters or (len(words) >= _SHORTEST_PHRASE and words not in self.others_words)


def named(stored: str) -> Account:
    """An account as a sheet holds it: a name, or `#12 Name`."""
    by_id = re.fullmatch(r"#([0-9]+) (.+)", stored)
    return Account(by_id[2], int(by_id[1])) if by_id else Account(stored)


def owner(saved: SavedSheet) -> Account | None:
    return named(saved.sheet.account or saved.name) if saved.is_player else None


def saved_sheets(ledger: Ledger) -> list[SavedSheet]:
    return [SHEET.from_json(row[0]) for row in ledger.db.execute("SELECT sheet FROM sheets")]


def share_of_sheets(member: Member, sheets: Iterable[SavedSheet]) -> Share:
    share = Share()
    for saved in sheets:
        (share.characters if member.is_(owner(saved)) else share.strangers).add(saved.name)
    share.characters -= share.strangers
    return share


def share_of_fight(ledger: Ledger, member: Member, fight: Fight, saved: Share) -> Share:
    """`saved` is the share of the saved sheets, which count where no fighter has taken their name."""
    proposed = share_of_sheets(member, fight.proposals.values())
    own = {name for name, seat in fight.seats.items() if member.is_(seat.account)}
    groups = {fighter.group for fighter in fight.scene.fighters.values() if fighter.group}
    query = """SELECT fighter FROM rolls WHERE fight = ?1 UNION SELECT json_extract(card.value, '$.fighter.name')
        FROM entries, json_each(secret_words, '$.event.cards') AS card WHERE fight = ?1 AND kind = 'sheet_changed'"""
    between_fights = saved.strangers & {name for (name,) in ledger.db.execute(query, [fight.key])}
    strangers = (fight.seats.keys() | groups | proposed.strangers | between_fights) - own
    characters = own | (saved.characters | proposed.characters) - strangers
    npcs = {name for name, seat in fight.seats.items() if seat.account is None and member.is_(fight.gm)}
    share = Share(characters, characters | npcs, strangers)
    query = "SELECT DISTINCT author, author_id FROM posts WHERE topic = ?"
    authors = [Account(*row) for row in ledger.db.execute(query, [fight.topic])]
    share.namesakes = {one.name for one in authors if one.name in member.names and not member.is_(one)}
    if any(map(member.is_, authors)):
        written = list(_written(ledger, fight))
        share.own_words = " ".join(letters(words) for author, words in written if member.is_(author))
        share.others_words = " ".join(letters(words) for author, words in written if not member.is_(author))
    return share


def _written(ledger: Ledger, fight: Fight) -> Iterator[tuple[Account, str]]:
    """The journal keeps what was taken from a post that has since been edited."""
    query = "SELECT author, author_id, body, first_body FROM posts WHERE topic = ?"
    for name, id_, *bodies in ledger.db.execute(query, [fight.topic]):
        yield from ((Account(name, id_), own_text(TREE.unpack(body))) for body in bodies if body)
    for (stored,) in ledger.db.execute("SELECT secret_words FROM entries WHERE fight = ?", [fight.key]):
        words = json.loads(stored or "{}")
        event = words.get("event", words)
        if isinstance(author := event.get("author"), dict):
            yield from ((Account(**author), text) for text in _free_texts(event))


def _free_texts(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, str) and key in (*PHRASES, *WHOLE_TEXTS):
        yield value
    for name, item in children(value, key):
        yield from _free_texts(item, name)


def children(value: Any, key: str) -> Iterable[tuple[str, Any]]:
    """What a JSON value holds, each with its field's name. A list's items go by the list's own `key`."""
    if isinstance(value, dict):
        return value.items()
    return ((key, item) for item in value) if isinstance(value, list) else ()
