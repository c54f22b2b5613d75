"""What the procedure sees of Shadowrun Anarchy."""

from rules.anarchy import declarations, sheet, weapons
from rules.anarchy.care import REPAIR, WITH_KIT, WITHOUT_KIT
from rules.anarchy.initiative import PARALYSIS, SHAKE_UP, restore_order, roll_initiative, turn_order
from rules.anarchy.movement import MEDIUM, MOVE, MOVES_AFTER, MOVES_BEFORE, RANGES
from rules.anarchy.pools import AFTER, BEFORE, pool_dice, replace_pool, trial_terms
from rules.anarchy.turn import steps_left, take_step
from rules.anarchy.weapons import BURST, EMPTY, RELOAD, UNARMED_DAMAGE
from rules.scene import ATTACK, HEAL, HEALTH, SHOOT, Fighter, Intention, Pairing, Scene, Weapon
from rules.system import Action, Outcome, Parameter, System, Trait, Trial, with_common_actions
from rules.table import Check, Table, Term, nonzero, total

_KITS = (WITH_KIT, WITHOUT_KIT)
_DISTANCE = Parameter("distance", "number", minimum=0, maximum=100_000, is_ruling=True)


class Anarchy(System):
    name = "anarchy"
    aliases = ("shadowrun", "shadowrun anarchy", "sra")
    usual_dice = pool_dice(1)
    wound_gauges = (HEALTH, sheet.STUN)
    traits = (
        *map(Trait, (*sheet.ATTRIBUTES, *sheet.LINKED_ATTRIBUTE)),
        *map(Trait, (sheet.AMPS, sheet.ATTACK_AMPS, sheet.DEFENCE_AMPS, sheet.EXTRA_ATTACKS, sheet.MOBILITY)),
        *(Trait(trait, gauge) for gauge, trait in sheet.GAUGE_TRAITS.items()),
    )
    sheet_parameters = (
        Parameter("drone", "flag"),
        Parameter(PARALYSIS, "flag"),
        Parameter("medkit", "choice", _KITS),
        Parameter("toolkit", "choice", _KITS),
    )
    weapon_parameters = (
        Parameter("skill", "choice", tuple(sheet.WEAPON_SKILLS)),
        Parameter("damage", "text"),
        Parameter("bonus", "number"),
        Parameter("automatic", "flag"),
        *(Parameter(band, "number") for band in RANGES),
        Parameter("max_range", "choice", RANGES),
    )
    actions = with_common_actions(
        Action(ATTACK, several_targets=True),
        Action(SHOOT, several_targets=True),
        Action(BURST, several_targets=True),
        Action(MOVE, "optional"),
        Action(REPAIR, "optional"),
        Action(RELOAD, "none"),
    )
    own_actions = (HEAL,)
    shots = (SHOOT, BURST)
    action_parameters = (
        Parameter("range", "choice", RANGES, is_ruling=True),
        _DISTANCE,
        Parameter("environment", "number", is_ruling=True),
        Parameter("distraction", "number", is_ruling=True),
        Parameter("unarmed", "flag"),
        Parameter("attacks", "number", minimum=1, maximum=20),
        Parameter("movement", "choice", (*MOVES_BEFORE, *MOVES_AFTER)),
        Parameter("double_move", "flag"),
        Parameter("initiative", "number", minimum=0, maximum=5),  # above that, it is a score, not points
        Parameter(SHAKE_UP, "choice", ("first", "last")),
        Parameter("after", "text"),
        Parameter("edge", "choice", (BEFORE, AFTER)),
        Parameter("defence_edge", "choice", (BEFORE, AFTER)),
        Parameter("kit", "choice", _KITS, is_ruling=True),
        Parameter("stun_first", "flag"),
    )
    options = (_DISTANCE,)
    house_rules = (
        Parameter("boxes_per_wound", "number", default=3, minimum=0),
        Parameter("wounds_add_up", "flag", default=True),
        Parameter("burst_single_roll", "flag", default=True),
        Parameter("burst_halves_net_hits", "flag", default=True),
        Parameter("exchange_per_attack", "flag", default=True),
        Parameter("always_roll_defence", "flag", default=True),
        Parameter("once_per_scene", "choice", ("patient", "carer"), default="patient"),
        Parameter("no_kit_penalty", "number", default=2, minimum=0),
        Parameter("unarmed_damage", "choice", tuple(UNARMED_DAMAGE), default="half_strength"),
        Parameter("default_range", "choice", RANGES, default=MEDIUM),
    )
    conditions = (SHAKE_UP, PARALYSIS, EMPTY)

    def gauge_maximums(self, fighter: Fighter) -> dict[str, int]:
        return sheet.gauge_maximums(fighter)

    def is_beaten(self, fighter: Fighter) -> bool:
        return sheet.has_full_monitor(fighter)

    def check_weapon(self, weapon: Weapon) -> None:
        weapons.check_weapon(weapon)

    def check_intention(self, scene: Scene, fighter: Fighter, intention: Intention) -> None:
        declarations.check_intention(scene, fighter, intention)

    def begin_round(self, scene: Scene, table: Table) -> None:
        roll_initiative(scene, table)

    def plan(self, scene: Scene) -> list[Pairing]:
        return [step for fighter in turn_order(scene) for step in steps_left(scene, fighter)]

    def turn_order(self, scene: Scene) -> list[str]:
        return [fighter.name for fighter in turn_order(scene)]

    def resolve(self, scene: Scene, pairing: Pairing, table: Table) -> Outcome | None:
        return take_step(scene, pairing, table)

    def end_round(self, scene: Scene, table: Table) -> None:
        for fighter in scene.fighters.values():
            restore_order(fighter)
            if EMPTY not in fighter.effects:  # the GM may have lifted it: forget which weapon it was
                weapons.reload(fighter)

    def melee_of(self, scene: Scene, fighter: Fighter) -> Intention | None:
        intention = super().melee_of(scene, fighter)
        return None if not intention or weapons.is_ranged(weapons.weapon_for(scene, fighter, intention)) else intention

    def lose(self, scene: Scene, fighter: Fighter, gauge: str, amount: int, table: Table) -> None:
        overflow = max(amount - fighter.left(gauge), 0) if gauge == sheet.STUN else 0
        if overflow:
            table.note("overflow", fighter.name)
            fighter.adjust(HEALTH, -overflow)
        super().lose(scene, fighter, gauge, amount, table)

    def can_be_saved(self, scene: Scene, fighter: Fighter) -> bool:
        return self.is_beaten(fighter) and HEAL not in fighter.memory

    def check_for(self, scene: Scene, fighter: Fighter, trial: Trial) -> Check:
        """The difficulty is the number of hits to reach. A test keeps at least one die."""
        basis = (*trial_terms(fighter, trial), *nonzero(Term(-sheet.wound_penalty(scene, fighter), "wounds")))
        dice = pool_dice(max(total(basis), 1))
        if trial.difficulty is None:
            return Check(fighter.name, "test", dice, basis=basis)
        return Check(fighter.name, "test", dice, needed=trial.difficulty)

    def replace_check(self, scene: Scene, due: Check, trial: Trial) -> Check:
        return replace_pool(scene.fighters[due.fighter], due, trial)

    def carry_on(self, scene: Scene, fighter: Fighter, last: Intention | None, target: str) -> Intention:
        """Goes on with the same weapon, and keeps the range while the target is the same."""
        action, weapon = (SHOOT, last.weapon) if last and last.action in self.shots else (ATTACK, None)
        arguments = last.arguments if last and target in last.targets else {}
        kept = {key: value for key, value in arguments.items() if key in ("range", "unarmed")}
        return Intention(action, (target,), weapon=weapon, arguments=kept)
