"""The state of a fight as the rules see it. All of it is stored, so a new field needs a default."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rules.dice import Dice
from rules.errors import MissingTrait

Value = bool | int | str | tuple[str, ...]

HEALTH = "health"

# Every system has these actions, or one of its own that stands for them: see `System.action_for`.
ATTACK = "attack"
MANOEUVRE = "manoeuvre"
SHOOT = "shoot"
PASS = "pass"
DEFEND = "defend"
PROTECT = "protect"
HEAL = "heal"
FLEE = "flee"
YIELD = "yield"
OTHER = "other"

# The ways to leave a fight unbeaten.
FLED = "fled"
SURRENDERED = "surrendered"
FORFEITED = "forfeited"
# Beaten, or not, by a rule other than wounds: on points, say.
LOST = "lost"
DREW = "drew"


@dataclass(frozen=True, slots=True)
class Gauge:
    left: int
    maximum: int


@dataclass(frozen=True, slots=True)
class Weapon:
    name: str
    properties: dict[str, Value] = field(default_factory=dict)

    def number(self, key: str) -> int:
        return as_number(self.properties.get(key))


@dataclass(frozen=True, slots=True)
class Modifier:
    """From `!modif`. It lasts for the fighter's next exchange."""

    value: int
    unit: str = ""  # one of the system's `modifier_units`, or empty for its ordinary points
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Drift:
    """What an effect takes from a gauge, or gives back, at the end of each round: `amount`, plus any dice."""

    amount: int = 0
    dice: Dice | None = None
    gauge: str = HEALTH
    restores: bool = False


@dataclass(frozen=True, slots=True)
class Figures:
    """What an effect does while it lasts. A modifier's `reason` is what a sum shows for it."""

    modifiers: tuple[Modifier, ...] = ()
    drifts: tuple[Drift, ...] = ()
    is_pending: bool = False  # it starts with the next round


@dataclass(frozen=True, slots=True)
class Intention:
    action: str
    targets: tuple[str, ...] = ()
    goal: str = ""
    weapon: str | None = None  # the name of one of the fighter's weapons
    arguments: dict[str, Value] = field(default_factory=dict)
    then: tuple["Intention", ...] = ()  # the further actions of the same turn, where the system allows any

    @property
    def target(self) -> str | None:
        return self.targets[0] if self.targets else None

    def number(self, key: str) -> int:
        return as_number(self.arguments.get(key))


@dataclass(slots=True)
class Fighter:
    name: str
    is_player: bool
    side: str = ""
    group: str = ""  # `Voyou` for `Voyou 1`
    traits: dict[str, int] = field(default_factory=dict)
    features: dict[str, Value] = field(default_factory=dict)  # the parts of a sheet that are not scores
    weapons: tuple[Weapon, ...] = ()  # the first is in hand
    gauges: dict[str, Gauge] = field(default_factory=dict)
    effects: dict[str, int | None] = field(default_factory=dict)  # condition: the last round that it lasts, if any
    modifiers: tuple[Modifier, ...] = ()
    has_surprise: bool = False  # cleared when the round ends
    opponent: str | None = None  # whom they last fought
    out: bool = False
    memory: dict[str, Value] = field(default_factory=dict)  # the system's own bookkeeping
    departure: str = ""  # how they left, for one who is out without having been beaten
    figures: dict[str, Figures] = field(default_factory=dict)  # of some of the `effects`

    def attribute(self, trait: str) -> int:
        if trait not in self.traits:
            raise MissingTrait(self.name, trait)
        return self.traits[trait]

    def skill(self, trait: str) -> int:
        return self.traits.get(trait, 0)

    def left(self, gauge: str = HEALTH) -> int:
        return self.gauges[gauge].left if gauge in self.gauges else 0

    def adjust(self, gauge: str, amount: int) -> None:
        """Moves a gauge, which stays between 0 and its maximum."""
        old = self.gauges[gauge]
        self.gauges[gauge] = Gauge(min(max(old.left + amount, 0), old.maximum), old.maximum)

    def depart(self, how: str) -> None:
        self.out, self.departure = True, how

    def active_figures(self) -> dict[str, Figures]:
        return {name: one for name, one in self.figures.items() if name in self.effects and not one.is_pending}

    def lasting_modifiers(self) -> tuple[Modifier, ...]:
        return tuple(modifier for figures in self.active_figures().values() for modifier in figures.modifiers)

    def take_in_hand(self, weapon: str | None) -> None:
        self.weapons = tuple(sorted(self.weapons, key=lambda held: held.name != weapon))

    def copy(self) -> "Fighter":
        return replace(
            self,
            traits=dict(self.traits),
            features=dict(self.features),
            gauges=dict(self.gauges),
            effects=dict(self.effects),
            memory=dict(self.memory),
            figures=dict(self.figures),
        )


@dataclass(frozen=True, slots=True)
class Pairing:
    """One step of a round: an exchange, or something that a fighter does alone."""

    fighters: tuple[str, ...]  # the one who acts comes first
    kind: str  # the system's own word; the catalogue names it under `[pairings]`
    repeat: int = 0  # tells a fighter's extra attacks apart


@dataclass(frozen=True, slots=True)
class TableRow:
    """A line of one of the forum's own tables, such as its séquelles."""

    low: int
    high: int
    text: str
    traits: dict[str, int] = field(default_factory=dict)  # changes to the sheet


@dataclass(slots=True)
class Scene:
    fighters: dict[str, Fighter] = field(default_factory=dict)  # in roster order
    round: int = 1
    intentions: dict[str, Intention] = field(default_factory=dict)
    played: tuple[Pairing, ...] = ()  # this round
    options: dict[str, Value] = field(default_factory=dict)  # house rules and `!combat` options, defaults filled in
    tables: dict[str, tuple[TableRow, ...]] = field(default_factory=dict)
    memory: dict[str, Value] = field(default_factory=dict)  # the system's own bookkeeping
    takes_turns: bool = False  # the intentions of this round come one at a time
    previous: dict[str, Intention] = field(default_factory=dict)  # the last round's, if it was played turn by turn

    def standing(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if not fighter.out]

    def enemies(self, name: str) -> list[Fighter]:
        return [other for other in self.standing() if other.side != self.fighters[name].side]

    def intention(self, name: str) -> Intention:
        """Turn by turn, a guard is kept up until the fighter's next turn."""
        if name in self.intentions:
            return self.intentions[name]
        last = self.previous.get(name) if self.takes_turns else None
        return last if last and last.action in (DEFEND, PROTECT) else Intention(PASS)

    def aimed(self, *actions: str) -> Iterator[tuple[Fighter, Fighter]]:
        """Each standing fighter who declared one of these actions, with their target if that one stands too."""
        for actor in self.standing():
            intention = self.intention(actor.name)
            if intention.action in actions and intention.target and not self.fighters[intention.target].out:
                yield actor, self.fighters[intention.target]

    def tie_break(self, name: str) -> tuple[bool, int]:
        """Sorts player characters first, then by roster order."""
        return not self.fighters[name].is_player, list(self.fighters).index(name)

    def copy(self) -> "Scene":
        return replace(
            self,
            fighters={name: fighter.copy() for name, fighter in self.fighters.items()},
            intentions=dict(self.intentions),
            memory=dict(self.memory),
        )


def as_number(value: Value | None) -> int:
    return value if isinstance(value, int) else 0


def as_texts(value: Value | None) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else ()
