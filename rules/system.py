"""What a game system provides. Its words, in each language, are in `forumbot/languages/*/systems/<name>.toml`."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Literal

from rules.dice import Dice
from rules.scene import (
    ATTACK,
    DEFEND,
    FLEE,
    HEAL,
    HEALTH,
    MANOEUVRE,
    OTHER,
    PASS,
    PROTECT,
    SHOOT,
    YIELD,
    Fighter,
    Intention,
    Pairing,
    Scene,
    Value,
    Weapon,
)
from rules.table import Check, Rolled, Table, Term
from rules.trial import Trial as Trial


@dataclass(frozen=True, slots=True)
class Parameter:
    """An argument of a sheet, a weapon, an action or a fight. `texts` may be given several times."""

    key: str
    kind: Literal["flag", "number", "choice", "text", "texts"]
    choices: tuple[str, ...] = ()
    default: Value | None = None  # for options and house rules
    minimum: int = -1000
    maximum: int = 1000
    implies: str = ""  # the action that goes without saying, if this option may be typed first or alone
    item_of: str = ""  # a `texts` parameter whose list this flag's words go on, if they come right after it
    is_ruling: bool = False  # of an action: it is taken on the player's word, so only where a GM can contest it


@dataclass(frozen=True, slots=True)
class Trait:
    name: str  # as the rulebook writes it
    gauge: str | None = None  # `!fiche` on this trait sets what is left of that gauge


@dataclass(frozen=True, slots=True)
class Action:
    """`opponent` defaults to the current one; `named` must be given, and may be out; `optional` may be left out."""

    key: str
    target: Literal["opponent", "named", "optional", "none"] = "opponent"
    several_targets: bool = False


COMMON_ACTIONS = (
    Action(ATTACK),
    Action(MANOEUVRE),
    Action(SHOOT),
    Action(PASS, "none"),
    Action(DEFEND, "optional"),
    Action(PROTECT, "named"),
    Action(HEAL, "named"),
    Action(FLEE, "optional"),
    Action(YIELD, "optional"),
    Action(OTHER, "optional"),
)


def with_common_actions(*own: Action) -> tuple[Action, ...]:
    """A system's own actions, which replace the common ones of the same key."""
    return tuple({action.key: action for action in (*COMMON_ACTIONS, *own)}.values())


@dataclass(frozen=True, slots=True)
class Outcome:
    """How an exchange ended. `damage` is the health lost after armour, not cut down to the health left."""

    winner: str | None
    totals: dict[str, int] = field(default_factory=dict)
    needed: dict[str, int] = field(default_factory=dict)
    damage: dict[str, int] = field(default_factory=dict)
    foiled: bool = False  # the winner only stopped the other, and did not reach a goal of their own


class System(ABC):
    """A system holds no state. Its methods change the scene that they are given, which is always a copy."""

    name: str
    aliases: tuple[str, ...] = ()
    usual_dice: Dice  # gives `1D+4` its faces, and is what a player is expected to roll when nothing is due yet
    traits: tuple[Trait, ...]  # a sheet may hold others
    sheet_parameters: tuple[Parameter, ...] = ()
    weapon_parameters: tuple[Parameter, ...] = ()
    actions: tuple[Action, ...] = COMMON_ACTIONS
    stand_ins: Mapping[str, str] = {}  # a common action that is not in `actions`, and the own one that does its job
    own_actions: tuple[str, ...] = ()  # among `heal`, `flee` and `protect`, those that it has its own rule for
    shots: tuple[str, ...] = (SHOOT,)  # the actions whose weapon is in hand for that round only
    action_parameters: tuple[Parameter, ...] = ()
    options: tuple[Parameter, ...] = ()  # set by `!combat`, or by the house rules
    house_rules: tuple[Parameter, ...] = ()  # set by the house rules alone
    table_names: tuple[str, ...] = ()  # the tables that the house rules may hold
    conditions: tuple[str, ...] = ()  # the effects that change a rule; any other is only a reminder
    modifier_units: tuple[str, ...] = ()
    wound_gauges: tuple[str, ...] = (HEALTH,)  # those that tell how grave a blow is
    named_dice: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # that `!jet` can name, with their faces
    default_pace: Literal["strict", "fast", "alternate"] | None = None
    has_manoeuvres: bool = True  # without a rule for them, a blow struck to drive someone back is still a blow
    has_defaults: bool = False  # whether a fighter can do without a sheet
    awaits_answers: bool = False  # turn by turn, a blow is settled only at its target's turn
    chains_actions: bool = False  # whether an intention may have a `then`
    text: str = ""  # of the file that defines it, if one does
    uses_surprise: bool = False
    margin_decides: bool = False  # of two checks rolled together, only the difference sets the winner and the damage

    @abstractmethod
    def gauge_maximums(self, fighter: Fighter) -> dict[str, int]:
        """`HEALTH` first, then any other track or pool. May raise `MissingTrait`."""

    @abstractmethod
    def plan(self, scene: Scene) -> list[Pairing]:
        """What is left of the round, in order. Called again after every step, since intentions and fighters change.

        An action that the system has no rule for attacks nobody. Others call `rules.play.plan`, which adds to this.
        """

    @abstractmethod
    def resolve(self, scene: Scene, pairing: Pairing, table: Table) -> Outcome | None:
        """Plays one pairing, damage included. None if it was no exchange: a move, first aid, a reload."""

    @abstractmethod
    def check_for(self, scene: Scene, fighter: Fighter, trial: Trial) -> Check:
        """A test of `trial.traits` outside an exchange, with `test` as its purpose."""

    def passes(self, scene: Scene, rolled: Rolled) -> bool | None:
        """Whether a test outside an exchange succeeded; None if there was nothing to reach."""
        needed = rolled.check.needed
        if needed is None:
            return None
        return rolled.total <= needed if rolled.check.roll_under else rolled.total >= needed

    def gist(self, check: Check, natural: int) -> Hashable:
        """All that the rules read in these dice. Exact odds play once for all the results that share it."""
        return natural

    def replace_check(self, scene: Scene, due: Check, trial: Trial) -> Check:
        """The check that the GM asks for instead of the one that is due."""
        if trial.dice:
            terms = (Term(trial.dice.modifier, "gm"),) if trial.dice.modifier else ()
            asked = replace(due, dice=trial.dice.bare, terms=terms, basis=due.basis if due.needed is not None else ())
            if trial.difficulty is None or due.needed is None:
                return asked
            return replace(asked, needed=trial.difficulty, basis=())
        if not trial.traits:
            return due
        asked = self.check_for(scene, scene.fighters[due.fighter], trial)
        if due.needed is None or asked.needed is None:
            asked = replace(asked, needed=due.needed, basis=due.basis if due.needed is not None else ())
        return replace(asked, purpose=due.purpose)

    def facing_check(self, scene: Scene, due: Check, opponent: Fighter, trial: Trial) -> Check:
        """The check that is due, once the GM has asked the opponent in that exchange for `trial`."""
        return due

    def melee_of(self, scene: Scene, fighter: Fighter) -> Intention | None:
        """The fighter's intention, with its victims as targets, if it is to fight at close quarters."""
        intention = scene.intention(fighter.name)
        is_melee = self.action(intention.action).target == "opponent" and intention.action not in self.shots
        return intention if is_melee else None

    def is_pinned(self, scene: Scene, fighter: Fighter) -> bool:
        """Whether something must be dealt with before this fighter can flee."""
        return False

    def lose(self, scene: Scene, fighter: Fighter, gauge: str, amount: int, table: Table) -> None:
        """A loss outside an exchange, with what follows from it."""
        fighter.adjust(gauge, -amount)
        fighter.out = fighter.out or (self.is_beaten(fighter) and bool(scene.options.get("out_at_zero", True)))

    def regain(self, scene: Scene, fighter: Fighter, gauge: str, amount: int, table: Table) -> None:
        """Whoever was out only for want of it fights again."""
        was_beaten = self.is_beaten(fighter)
        fighter.adjust(gauge, amount)
        if was_beaten and not self.is_beaten(fighter) and not fighter.departure:
            self.bring_back(fighter)

    def can_be_saved(self, scene: Scene, fighter: Fighter) -> bool:
        """Whether the system's healing could still do something for this fighter, once the fight is won."""
        return False

    def declarers(self, scene: Scene) -> list[str]:
        """Who must give an intention this round."""
        return [fighter.name for fighter in scene.standing()]

    def turn_order(self, scene: Scene) -> list[str]:
        """Those standing, in the order that they play turn by turn. Asked after `begin_round`, and before each turn."""
        return sorted((fighter.name for fighter in scene.standing()), key=scene.tie_break)

    def rests_on(self, scene: Scene, pairing: Pairing) -> tuple[str, ...]:
        """Turn by turn: whose intentions, besides the actor's, must be in before this step can be played."""
        return ()

    def begin_round(self, scene: Scene, table: Table) -> None:  # noqa: B027 - most systems need none
        """Runs once the intentions are in, and again if a fighter joins: roll only the initiative that is missing."""

    def end_round(self, scene: Scene, table: Table) -> None:  # noqa: B027
        """Upkeep, while the round's intentions are still there."""

    def score(self, scene: Scene, fighter: Fighter, trait: str) -> int:
        """What a trait is worth in a formula that someone types."""
        return fighter.skill(trait)

    def starting_level(self, fighter: Fighter, gauge: str, maximum: int) -> int:
        return maximum

    def check_features(self, features: Mapping[str, Value]) -> None:  # noqa: B027
        """Raises `RuleError` for parts of a sheet that make no sense."""

    def check_weapon(self, weapon: Weapon) -> None:  # noqa: B027
        """Raises `RuleError` for properties that make no sense."""

    def check_intention(self, scene: Scene, fighter: Fighter, intention: Intention) -> None:  # noqa: B027
        """Raises `RuleError` for what this fighter cannot declare."""

    def is_beaten(self, fighter: Fighter) -> bool:
        """Whether the gauges alone put this fighter out. Asked after `!fiche`."""
        return HEALTH in fighter.gauges and fighter.left() == 0

    def bring_back(self, fighter: Fighter) -> None:
        """The GM returns a fighter to the fight."""
        fighter.out, fighter.departure = False, ""

    def carry_on(self, scene: Scene, fighter: Fighter, last: Intention | None, target: str) -> Intention:
        """What a fighter does when left to keep fighting. It must spend nothing."""
        if last and last.action == SHOOT:
            return Intention(SHOOT, (target,), weapon=last.weapon)
        return Intention(ATTACK, (target,))

    def improvise(self, scene: Scene, fighter: Fighter, last: Intention | None, target: str) -> Intention:
        """What a fighter that nobody plays does. It may spend what it has."""
        return self.carry_on(scene, fighter, last, target)

    def action(self, key: str) -> Action:
        return next(action for action in self.actions if action.key == key)

    def action_for(self, common: str) -> str:
        """The key of the action that stands for a common one in this system."""
        return self.stand_ins.get(common, common)

    def needs_ruling(self, intention: Intention) -> bool:
        """Whether the rules leave this action's effect to the GM."""
        return intention.action == OTHER or (intention.action == HEAL and HEAL not in self.own_actions)

    def default_options(self) -> dict[str, Value]:
        return {rule.key: rule.default for rule in self.options + self.house_rules if rule.default is not None}


def modifier_terms(fighter: Fighter, unit: str = "") -> tuple[Term, ...]:
    """Those of `!modif` and those of the fighter's effects."""
    modifiers = (*fighter.modifiers, *fighter.lasting_modifiers())
    return tuple(Term(given.value, "gm", given.reason) for given in modifiers if given.unit == unit)
