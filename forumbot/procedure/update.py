"""A fight, as one input is changing it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from adapters.forum import Account
from forumbot.errors import Refusal, SystemsRefusal
from forumbot.model.events import Event, Notice, Refused
from forumbot.model.fight import Fight
from forumbot.model.heard import HeardItem, Questioned
from forumbot.model.memo import Memo
from forumbot.procedure.archive import Archive
from forumbot.procedure.library import Library
from forumbot.procedure.ports import Dealer, Draw, House
from forumbot.reading.context import Context
from rules.dice import Dice, DiceError, Roll
from rules.errors import MissingTrait, RuleError
from rules.house import HouseRules
from rules.scene import Scene
from rules.system import System

NOBODY = Account("")


@dataclass(slots=True)
class Update:
    fight: Fight
    house: House
    dealer: Dealer
    archive: Archive
    sheets: Library
    now: float
    post: int | None = None
    author: Account = NOBODY
    by_gm: bool = False
    is_staff_topic: bool = False
    allows_duels: bool = False
    is_throttled: bool = False  # the author has had all their answers for the hour
    memo: Memo = field(default_factory=Memo)
    events: list[tuple[str, Event]] = field(default_factory=list)  # each with its fight's key
    finished: list[Fight] = field(default_factory=list)  # a post can end one fight and open the next
    heard: list[HeardItem] = field(default_factory=list)
    declared: set[str] = field(default_factory=set)  # the fighters whose intention this input has given
    has_settled: bool = False
    present: tuple[str, ...] | None = None  # while saved sheets stand in for the fighters: whom `tous` means

    @property
    def system(self) -> System:
        return self.house.systems.of(self.fight.settings)

    @property
    def scene(self) -> Scene:
        return self.fight.scene

    @property
    def by_dice_account(self) -> bool:
        return self.author.id is not None and self.author.id == self.house.dice_account

    @property
    def is_between_fights(self) -> bool:
        return self.present is not None

    def is_hidden(self, name: str) -> bool:
        """In the staff's own topic there is nobody to hide a saved sheet from."""
        return self.fight.seats[name].is_secret and not (self.is_between_fights and self.is_staff_topic)

    def members(self) -> list[Account]:
        return self.sheets.authors(self.fight.topic)

    def emit(self, event: Event) -> None:
        self.events.append((self.fight.key, event))

    def notice(self, key: str, *fighters: str, **values: int | str) -> None:
        self.emit(Notice(key, fighters, values))

    def draw(self, dice: Dice, fighter: str, scope: Literal["round", "free", "secret"], request: int | None) -> Roll:
        """The bot's own dice, for the roll that will be logged next."""
        fight = self.fight
        seat = list(fight.seats).index(fighter) + 1 if fighter in fight.seats and fight.status != "idle" else 0
        declares = self.post in fight.round.sources.values()
        return self.dealer.roll(
            dice, Draw(fight.key, fight.rolls + 1, fight.scene.round, fighter, scope, request, seat, declares)
        )

    def refuse(self, error: Refusal | RuleError, command: str | None = None, to: Account | None = None) -> None:
        secret = [self.scene.fighters[name] for name, seat in self.fight.seats.items() if seat.is_secret]
        words = " ".join(str(value) for key, value in error.values.items() if key.startswith("weapon"))
        names_weapon = any(weapon.name in words for fighter in secret for weapon in fighter.weapons)
        is_about_rules = isinstance(error, RuleError) and not isinstance(error, DiceError)
        has_figures = is_about_rules and any(isinstance(value, int) for value in error.values.values())
        is_secret = names_weapon or (bool(secret) and has_figures and (self.by_gm or to is not None))
        system = error.system if isinstance(error, SystemsRefusal) else self.system.name
        self.emit(Refused(to or self.author, command, error.key, error.values, system, is_secret))

    def decline(self, key: str, *fighters: str) -> None:
        """Refuses a move made in prose."""
        self.heard.append(Questioned(key))
        self.notice(key, *fighters)

    @property
    def takes_part(self) -> bool:
        return self.by_gm or bool(self.characters())

    def characters(self, account: Account | None = None) -> tuple[str, ...]:
        """The player characters of an account, the author's by default: their own, then those lent to them."""
        who = (account or self.author).id
        seats = self.fight.seats.items()
        own = [name for name, seat in seats if who is not None and seat.account and seat.account.id == who]
        lent = [name for name, seat in seats if who is not None and seat.stand_in and seat.stand_in.id == who]
        return tuple(dict.fromkeys(own + lent))

    def check_speaks_for(self, names: Sequence[str]) -> None:
        if not self.by_gm and (others := [name for name in names if name not in self.characters()]):
            raise Refusal("not_your_fighter", name=others[0])

    def whom(self, named: tuple[str, ...], *, takes_all: bool = False) -> tuple[str, ...]:
        """Those named, if the author may speak for them; else the author's only, or only awaited, character."""
        own = self.characters()
        self.check_speaks_for(named)
        if named or (own and takes_all):
            return named or own
        standing = [name for name in own or self.voices() if not self.scene.fighters[name].out] or list(own)
        awaited = [name for name in standing if name in self.fight.awaited]
        for candidates in (standing, awaited):
            if len(candidates) == 1:
                return (candidates[0],)
        raise Refusal("fighter_needed" if standing or self.by_gm else "no_character")

    def voices(self) -> tuple[str, ...]:
        """Whom the author's prose speaks for."""
        npcs = [name for name, fighter in self.scene.fighters.items() if self.by_gm and not fighter.is_player]
        return tuple(dict.fromkeys([*self.characters(), *npcs]))

    def context(self) -> Context:
        """For commands, which depend on names alone."""
        fight = self.fight
        return Context(
            self.house.language,
            self.system,
            self.author.name,
            self.by_gm,
            self.scene,
            aliases={name: seat.aliases for name, seat in fight.seats.items() if seat.aliases},
            accounts={name: seat.account.name for name, seat in fight.seats.items() if seat.account},
            own=self.voices(),
            awaited=fight.awaited,
            weapons=fight.settings.weapons,
            armour=fight.settings.armour,
            dice=self.house.rules.get(self.system.name, HouseRules()).dice,
            systems=self.house.systems,
            secret=frozenset(filter(self.is_hidden, fight.seats)),
            present=self.present,
        )


@contextmanager
def missing_trait_refused() -> Iterator[None]:
    """For a move that is refused, rather than kept waiting, when a sheet lacks what it needs."""
    try:
        yield
    except MissingTrait as missing:
        raise Refusal("missing_trait", name=missing.fighter, trait=missing.trait) from missing
