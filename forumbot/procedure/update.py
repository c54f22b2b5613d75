"""One post, or one look at the clock, as it is being handled."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from adapters.forum import Account
from forumbot.errors import Refusal
from forumbot.model.events import Asked, Event, Notice, Refused
from forumbot.model.fight import Fight
from forumbot.model.memo import Memo
from forumbot.model.question import Doubt
from forumbot.procedure.ports import Services
from forumbot.reading.context import Context
from rules.dice import Dice, DiceError
from rules.errors import MissingTrait, RuleError
from rules.scene import Scene
from rules.system import System

NOBODY = Account("")


@dataclass(slots=True)
class Update:
    fight: Fight
    services: Services
    now: float
    post: int | None = None
    author: Account = NOBODY
    is_throttled: bool = False  # the author has had all their answers for the hour
    memo: Memo = field(default_factory=Memo)
    events: list[tuple[str, Event]] = field(default_factory=list)  # each with its fight's key
    finished: list[Fight] = field(default_factory=list)  # a post can end one fight and open the next
    read: list[dict[str, Any]] = field(default_factory=list)
    declared: set[str] = field(default_factory=set)
    commanded: set[str] = field(default_factory=set)  # those of `declared` whose intention is a command
    inquiries: list[str] = field(default_factory=list)
    has_settled: bool = False

    @property
    def system(self) -> System:
        return self.services.house.systems.of(self.fight.settings)

    @property
    def scene(self) -> Scene:
        return self.fight.scene

    @property
    def by_gm(self) -> bool:
        return self.author.id in self.services.house.gms

    @property
    def by_dice_account(self) -> bool:
        return self.author.id is not None and self.author.id == self.services.house.dice_account

    @property
    def is_staff_topic(self) -> bool:
        return self.fight.topic in self.services.house.staff_topics

    def emit(self, event: Event) -> None:
        self.events.append((self.fight.key, event))

    def notice(self, key: str, *fighters: str, **values: int | str) -> None:
        self.emit(Notice(key, fighters, values))

    def note_read(self, kind: str, **fields: object) -> None:
        self.read.append({"kind": kind, **fields})

    def ask(self, doubt: Doubt, due: Dice | None = None) -> None:
        """A nudge for an intention is given once; a result that is refused always gets its answer."""
        self.note_read("question", reason=doubt.reason)
        if self.author.id is None or (doubt.reason == "no_attempt" and self.question == doubt):
            return
        self.fight.questions[self.author.id] = doubt
        self.emit(Asked(self.author, doubt, due))

    def refuse(self, error: Refusal | RuleError, command: str | None = None, to: Account | None = None) -> None:
        secret = [self.scene.fighters[name] for name, seat in self.fight.seats.items() if seat.is_secret]
        words = " ".join(str(value) for key, value in error.values.items() if key.startswith("weapon"))
        names_weapon = any(weapon.name in words for fighter in secret for weapon in fighter.weapons)
        is_about_rules = isinstance(error, RuleError) and not isinstance(error, DiceError)
        has_figures = is_about_rules and any(isinstance(value, int) for value in error.values.values())
        is_secret = names_weapon or (bool(secret) and has_figures and (self.by_gm or to is not None))
        self.emit(Refused(to or self.author, command, error.key, error.values, self.system.name, is_secret))

    def decline(self, key: str, *fighters: str) -> None:
        """Refuses a move made in prose."""
        self.note_read("question", reason=key)
        self.notice(key, *fighters)

    @property
    def question(self) -> Doubt | None:
        return None if self.author.id is None else self.fight.questions.get(self.author.id)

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

    def voices(self) -> tuple[str, ...]:
        """Whom the author's prose speaks for."""
        npcs = [name for name, fighter in self.scene.fighters.items() if self.by_gm and not fighter.is_player]
        return tuple(dict.fromkeys([*self.characters(), *npcs]))

    def context(self) -> Context:
        """For commands, which depend on names alone."""
        fight = self.fight
        return Context(
            self.services.house.language,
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
            systems=self.services.house.systems,
        )


@contextmanager
def missing_trait_refused() -> Iterator[None]:
    """For a move that is refused, rather than kept waiting, when a sheet lacks what it needs."""
    try:
        yield
    except MissingTrait as missing:
        raise Refusal("missing_trait", name=missing.fighter, trait=missing.trait) from missing
