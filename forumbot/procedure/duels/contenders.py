"""Who a challenge names, and the fighters that they become. No figure comes from a duellist's own post."""

import re
from dataclasses import replace
from itertools import zip_longest

from adapters.forum import Account
from forumbot.errors import Refusal
from forumbot.model.duel import Challenge, Contender
from forumbot.model.fight import Seat
from forumbot.model.sheet import SavedSheet, Sheet
from forumbot.procedure.characters import accounts, roster, sheets
from forumbot.procedure.update import Update
from rules import odds
from rules.errors import MissingTrait
from rules.scene import Scene
from rules.system import System
from rules.text import fold

_SEVERAL = re.compile(r"(.+) [x×]([1-9][0-9]?)")


def named(update: Update, system: str, typed: str) -> Contender:
    """A monster that is marked for duels, a member's character, or else a member."""
    name, copies = _with_copies(typed)
    saved = update.sheets.find(system, name)
    if saved and saved.takes_challenges:
        return Contender(None, saved.name, has_accepted=True, copies=copies)
    if saved and saved.is_player and not saved.is_secret:
        return Contender(_owner(update, saved), saved.name)
    return Contender(accounts.typed(update, typed))


def system_of_monster(update: Update, typed: str, preferred: str) -> str | None:
    found = (update.sheets.find(name, _with_copies(typed)[0]) for name in (preferred, *update.house.systems.names))
    return next((saved.system for saved in found if saved and saved.takes_challenges), None)


def is_author(update: Update, contender: Contender) -> bool:
    """Forums do not tell two members apart by capitals alone, and people type names in a hurry."""
    account, author = contender.account, update.author
    if account is None or author.id is None:
        return False
    return account.id == author.id if account.id is not None else account.name.casefold() == author.name.casefold()


def of_author(update: Update, system: str, character: str) -> Contender:
    """The author, who agrees to fight. Raises `Refusal` if they have nothing to fight with."""
    own = [
        saved.name
        for saved in update.sheets.all(system)
        if saved.is_player and not saved.is_secret and accounts.is_author(update, _owner(update, saved))
    ]
    chosen = next((name for name in own if not character or fold(name) == fold(character)), "")
    if character and not chosen:
        if len(own) > 1 or character[0].isupper() or update.sheets.find(system, character):
            raise Refusal("not_your_fighter", name=character)
        chosen = next(iter(own), "")  # `!accepte avec plaisir`
    contender = Contender(update.author, chosen, has_accepted=True)
    check_fit(update, system, contender)
    return contender


def check_fit(update: Update, system: str, contender: Contender) -> None:
    """Nobody would be there to fill in a missing trait, so the sheet first fights a copy of itself."""
    rules, saved = update.house.systems[system], _sheet(update, system, contender)
    house = update.house.rules.get(system)
    scene = Scene(options=rules.default_options() | (house.options if house else {}))
    for name in ("one", "other"):
        scene.fighters[name] = replace(sheets.fighter_from(rules, saved, name), side=name)
    try:
        _spar(rules, scene)
    except MissingTrait as missing:
        raise Refusal("no_sheet_for_duel", name=saved.name) from missing


def check_names(update: Update, challenge: Challenge) -> None:
    names = [fold(name) for one in challenge.contenders for name in _names(_sheet(update, challenge.system, one), one)]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise Refusal("name_taken", name=twice)


def seat(update: Update, challenge: Challenge) -> None:
    """The teams take places in turn, the challenger first: that is the order where no initiative decides."""
    fight, system = update.fight, update.system
    has_natural_sides = len(challenge.contenders) == 2 or not any(one.account for one in challenge.teams[1])
    camps = [_sheet(update, system.name, team[0]).name for team in challenge.teams]
    for rank in zip_longest(*challenge.teams):
        for contender, camp in zip(rank, camps, strict=True):
            if contender is None:
                continue
            saved = _sheet(update, system.name, contender)
            for name in _names(saved, contender):
                group = saved.name if name != saved.name else ""
                fight.scene.fighters[name] = sheets.fighter_from(system, saved, name, group)
                fight.seats[name] = Seat(
                    contender.account, camp=None if has_natural_sides else camp, is_secret=saved.is_secret
                )
    roster.assign_sides(update)
    roster.show(update, list(fight.seats), "joined")


def _spar(system: System, scene: Scene) -> None:
    odds.preview(system, scene, "one", system.carry_on(scene, scene.fighters["one"], None, "other"))


def _sheet(update: Update, system: str, contender: Contender) -> SavedSheet:
    saved = update.sheets.find(system, contender.sheet) if contender.sheet else None
    name = contender.account.name if contender.account else contender.sheet
    return saved or SavedSheet(system, name, contender.account is not None, Sheet())


def _names(saved: SavedSheet, contender: Contender) -> list[str]:
    if contender.copies == 1:
        return [saved.name]
    return [f"{saved.name} {number + 1}" for number in range(contender.copies)]


def _owner(update: Update, saved: SavedSheet) -> Account:
    return accounts.typed(update, saved.sheet.account or saved.name)


def _with_copies(typed: str) -> tuple[str, int]:
    several = _SEVERAL.fullmatch(typed)
    return (several[1], int(several[2])) if several else (typed, 1)
