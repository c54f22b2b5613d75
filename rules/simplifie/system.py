"""What the simplified combat accepts on a sheet and in an action, and how its rounds run."""

from rules.dice import Dice
from rules.errors import RuleError
from rules.scene import HEALTH, SHOOT, Fighter, Intention, Pairing, Scene, Weapon, as_number
from rules.simplifie import duels, effects
from rules.simplifie.duels import BREAK_FREE, LOST_AT_START, RECOVER
from rules.simplifie.exchange import resolve_duel
from rules.simplifie.sheet import (
    APTITUDE,
    BLEEDING,
    CONSTITUTION,
    DAMAGE,
    DISARMED,
    HELD,
    JAMMED,
    PENALISING,
    PERCEPTION,
    SKILL,
    constitution_lost,
    is_firearm,
    is_weaponless,
    succeeds,
    trait_check,
    usable_weapons,
    wound,
)
from rules.system import Action, Outcome, Parameter, System, Trait, Trial, with_common_actions
from rules.table import Check, Rolled, Table, Term


class Simplifie(System):
    name = "simplifie"
    aliases = ("malefices",)
    usual_dice = Dice.of(1, 20)
    traits = (Trait(APTITUDE), Trait(SKILL), Trait(CONSTITUTION, gauge=HEALTH), Trait(PERCEPTION))
    weapon_parameters = (Parameter("class", "choice", tuple(DAMAGE)),)
    actions = with_common_actions(Action(BREAK_FREE), Action(RECOVER, "none"))
    action_parameters = tuple(
        Parameter(key, "flag") for key in ("bare_hands", "improvised", "hold", "disarm", "topple")
    )
    house_rules = (
        Parameter("die_sides", "number", default=20, minimum=10, maximum=100),
        Parameter("critical_range", "number", default=1, minimum=0, maximum=5),
        Parameter("aptitude_loss", "number", default=1, minimum=0),
        Parameter("minimum_aptitude", "number", default=1, minimum=0),
        Parameter("out_at_zero", "flag", default=True),
        Parameter("first_initiative", "choice", ("aptitude", "players"), default="aptitude"),
        Parameter("perfect_defence_takes_initiative", "flag", default=True),
        Parameter("attacks_in_every_duel", "flag", default=False),
        Parameter("immediate_riposte", "flag", default=False),
        Parameter("prone_penalty", "number", default=0, minimum=0),
        Parameter("off_balance_penalty", "number", default=2, minimum=0),
        Parameter("broken_limb_penalty", "number", default=2, minimum=0),
        Parameter("bleeding_loss", "number", default=1, minimum=0),
    )
    conditions = (*PENALISING, BLEEDING, HELD, DISARMED, JAMMED)
    uses_surprise = True

    def gauge_maximums(self, fighter: Fighter) -> dict[str, int]:
        return {HEALTH: fighter.attribute(CONSTITUTION)}

    def begin_round(self, scene: Scene, table: Table) -> None:
        for fighter in scene.standing():
            fighter.attribute(APTITUDE)  # everyone defends on it, so the GM is asked now
            fighter.memory.setdefault(LOST_AT_START, constitution_lost(fighter))
        _end_lapsed_holds(scene)

    def plan(self, scene: Scene) -> list[Pairing]:
        return duels.plan(scene)

    def turn_order(self, scene: Scene) -> list[str]:
        return [fighter.name for fighter in sorted(scene.standing(), key=lambda fighter: duels.rank(scene, fighter))]

    def rests_on(self, scene: Scene, pairing: Pairing) -> tuple[str, ...]:
        """A duel has one exchange a round, for whichever of the two holds the initiative."""
        return pairing.fighters

    def resolve(self, scene: Scene, pairing: Pairing, table: Table) -> Outcome | None:
        fighter = scene.fighters[pairing.fighters[0]]
        if pairing.kind != RECOVER:
            return resolve_duel(scene, fighter, scene.fighters[pairing.fighters[1]], pairing.kind, table)
        for condition in (DISARMED, JAMMED):
            fighter.effects.pop(condition, None)
        table.note("recovered", fighter.name)
        return None

    def end_round(self, scene: Scene, table: Table) -> None:
        loss = as_number(scene.options["bleeding_loss"])
        for fighter in scene.fighters.values():
            fighter.memory.pop(LOST_AT_START, None)
            if loss and BLEEDING in fighter.effects and not fighter.out:
                table.note("bled", fighter.name, amount=loss)
                wound(scene, fighter, loss, table)
        _end_lapsed_holds(scene)

    def melee_of(self, scene: Scene, fighter: Fighter) -> Intention | None:
        is_shot = duels.way_of(fighter, scene.intention(fighter.name)) == SHOOT
        return None if is_shot else super().melee_of(scene, fighter)

    def is_pinned(self, scene: Scene, fighter: Fighter) -> bool:
        return duels.is_held(scene, fighter)

    def lose(self, scene: Scene, fighter: Fighter, gauge: str, amount: int, table: Table) -> None:
        wound(scene, fighter, amount, table)

    def check_for(self, scene: Scene, fighter: Fighter, trial: Trial) -> Check:
        """These rules never average two scores, so only the first trait counts. A difficulty lowers it."""
        modifiers = (Term(trial.bonus, "gm"), Term(-(trial.difficulty or 0), "difficulty"))
        return trait_check(scene, fighter, trial.traits[0], "test", modifiers)

    def passes(self, scene: Scene, rolled: Rolled) -> bool | None:
        return succeeds(scene, rolled) if rolled.check.roll_under else super().passes(scene, rolled)

    def check_weapon(self, weapon: Weapon) -> None:
        if "class" not in weapon.properties:
            raise RuleError("weapon_class", weapon=weapon.name)

    def check_intention(self, scene: Scene, fighter: Fighter, intention: Intention) -> None:
        if intention.action == RECOVER and DISARMED not in fighter.effects and JAMMED not in fighter.effects:
            raise RuleError("nothing_to_recover", name=fighter.name)
        if _needs_lost_weapon(fighter, intention):
            raise RuleError("weapon_unusable", name=fighter.name)

    def carry_on(self, scene: Scene, fighter: Fighter, last: Intention | None, target: str) -> Intention:
        intention = super().carry_on(scene, fighter, last, target)
        return Intention(RECOVER) if _needs_lost_weapon(fighter, intention) else intention


def _needs_lost_weapon(fighter: Fighter, intention: Intention) -> bool:
    """Whether it names a weapon that is dropped or jammed, or is a shot with such a firearm."""
    if is_weaponless(intention):
        return False
    usable = usable_weapons(fighter)
    lost = [weapon for weapon in fighter.weapons if weapon not in usable]
    if intention.weapon is not None:
        return intention.action != RECOVER and any(weapon.name == intention.weapon for weapon in lost)
    return intention.action == SHOOT and any(map(is_firearm, lost))


def _end_lapsed_holds(scene: Scene) -> None:
    for fighter in scene.fighters.values():
        if not duels.is_held(scene, fighter):
            effects.release(fighter)
