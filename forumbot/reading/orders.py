"""What commands can mean. `fighters` are exact names, groups expanded; empty when the command names nobody."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Literal

from forumbot.model.sheet import Sheet
from rules.scene import Figures, Intention, Modifier, Value, Weapon
from rules.system import Trial


@dataclass(frozen=True, slots=True)
class Open:  # !combat, !option
    system: str
    settings: dict[str, Any] = field(default_factory=dict)  # those that are given, by their field of `Settings`
    options: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Enlist:  # !pj, !pnj
    name: str
    is_player: bool
    sheet: Sheet
    copies: int | None = None  # the 4 of `Voyou x4`


@dataclass(frozen=True, slots=True)
class Arm:  # !arme
    fighters: tuple[str, ...]
    weapon: Weapon


@dataclass(frozen=True, slots=True)
class Amend:  # !fiche; an empty sheet accepts a player's proposal, or brings the fighter back
    fighters: tuple[str, ...]
    sheet: Sheet


@dataclass(frozen=True, slots=True)
class Act:  # !action
    fighters: tuple[str, ...]
    intention: Intention


@dataclass(frozen=True, slots=True)
class StandingOrder:  # !ordre; None for `!ordre aucun`
    fighters: tuple[str, ...]
    intention: Intention | None


@dataclass(frozen=True, slots=True)
class RollNow:  # !jet
    fighters: tuple[str, ...]
    trial: Trial


@dataclass(frozen=True, slots=True)
class AutoRoll:  # !jet auto, !jet manuel
    fighters: tuple[str, ...]
    enabled: bool


@dataclass(frozen=True, slots=True)
class Demand:  # !demande; `tous` gives every standing player character
    fighters: tuple[str, ...]
    trial: Trial
    everyone: bool = False
    members: tuple[str, ...] = ()  # those of `fighters` who are only members, with no sheet


@dataclass(frozen=True, slots=True)
class Contest:  # !jet or !demande, with `contre`
    fighters: tuple[str, str]
    trials: tuple[Trial, Trial]


@dataclass(frozen=True, slots=True)
class Shift:  # !dégâts, !soin
    fighters: tuple[str, ...]
    amount: Trial
    gauge: str  # or a counter
    restores: bool
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Goods:  # !donne, !dépense
    fighters: tuple[str, ...]
    amounts: dict[str, int]
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Modify:  # !modif
    fighters: tuple[str, ...]
    modifier: Modifier


@dataclass(frozen=True, slots=True)
class Affect:  # !effet; `fin` or `0 tour` lifts it
    fighters: tuple[str, ...]
    effect: str  # one of the system's conditions, or the GM's own words
    rounds: int | None = None
    figures: Figures | None = None


@dataclass(frozen=True, slots=True)
class Named:  # !surprise, !hors
    fighters: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Correct:  # !corrige; "narration" for `!corrige Marc : narration`
    fighter: str
    change: Modifier | Intention | Literal["narration"]
    exchange: int | None = None


@dataclass(frozen=True, slots=True)
class Undo:  # !annule
    exchange: int | None = None
    is_of_sheet: bool = False


@dataclass(frozen=True, slots=True)
class Choose:  # !choix
    fighters: tuple[str, ...]
    option: str


@dataclass(frozen=True, slots=True)
class Alias:  # !alias
    fighters: tuple[str, ...]
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Delegate:  # !délègue [who :] stand-in; None for `!délègue personne`
    fighters: tuple[str, ...]
    stand_in: str | None  # as typed: a character, an account's name, or `#12`


@dataclass(frozen=True, slots=True)
class Leave:  # !absent; zero for `!absent fin`
    fighters: tuple[str, ...]
    duration: timedelta


@dataclass(frozen=True, slots=True)
class Odds:  # !chances [who :] [action or target]
    fighters: tuple[str, ...]
    intention: Intention | None
