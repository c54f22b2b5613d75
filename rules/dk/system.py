"""What dK accepts on a sheet and in an action, and how its rounds run."""

from dataclasses import replace

from rules.dk import initiative, pools
from rules.dk.exchange import FREE_REACTIONS_USED, resolve_attack
from rules.dk.sheet import (
    ATTRIBUTES,
    CLASS_DICE,
    D20,
    DK_TRAIT,
    ENERGY,
    ENERGY_TRAIT,
    HEALTH_TRAIT,
    INITIATIVE,
    POOL,
    PROTECTION,
    weapon_damage,
)
from rules.dk.turns import FOLLOW_UPS, STAND_OPEN, WAIT, turn_of
from rules.errors import RuleError
from rules.scene import DEFEND, HEALTH, SHOOT, Fighter, Intention, Pairing, Scene, Weapon
from rules.system import Action, Outcome, Parameter, System, Trait, Trial, with_common_actions
from rules.table import Check, Table, Term, nonzero

MAX_DK, MAX_EXTRA_DICE = 30, 10
INITIATIVE_MODES = (initiative.BY_GROUP, initiative.INDIVIDUAL, initiative.JOINT)


class DK(System):
    name = "dk"
    aliases = ("dk2", "dk system")
    usual_dice = D20
    traits = (
        *map(Trait, (INITIATIVE, *ATTRIBUTES, PROTECTION)),
        Trait(HEALTH_TRAIT, gauge=HEALTH),
        Trait(ENERGY_TRAIT, gauge=ENERGY),
        Trait(DK_TRAIT, gauge=POOL),
    )
    sheet_parameters = (
        Parameter("large", "flag"),
        Parameter("damage_dice", "number", minimum=0, maximum=MAX_EXTRA_DICE),
    )
    weapon_parameters = (
        Parameter("damage", "text"),
        Parameter("class", "choice", tuple(CLASS_DICE)),
        Parameter("ranged", "flag"),
        Parameter("bonus", "number"),
    )
    actions = with_common_actions(Action(DEFEND, "none"), Action(STAND_OPEN, "none"), Action(WAIT, "optional"))
    action_parameters = (
        Parameter("dk", "number", minimum=0, maximum=MAX_DK),
        Parameter("defence_dk", "number", minimum=0, maximum=MAX_DK),
        Parameter("reaction", "choice", ("never", "always")),
        Parameter("after", "text"),
        Parameter("last", "flag"),
        *(Parameter(key, "text") for key in FOLLOW_UPS),
        Parameter("bare_hands", "flag"),
        Parameter("atout", "number", is_ruling=True),
        Parameter("damage_dice", "number", minimum=0, maximum=MAX_EXTRA_DICE, is_ruling=True),
    )
    options = (Parameter("initiative", "choice", INITIATIVE_MODES, default=initiative.BY_GROUP),)
    house_rules = (
        Parameter("reacts_by_default", "flag", default=True),
        Parameter("reacts_without_energy", "flag", default=False),
        Parameter("unopposed_difficulty", "number", default=0, minimum=0),
        Parameter("free_reactions", "number", default=1, minimum=0),
        Parameter("passing_gives_up_action", "flag", default=False),
        Parameter("ties_to_defender", "flag", default=True),
        Parameter("minimum_damage", "number", default=0, minimum=0),
        Parameter("out_at_zero", "flag", default=True),
        Parameter("spent_dk_change_sides", "flag", default=True),
        Parameter("joint_roller", "choice", ("best", "worst"), default="best"),
        Parameter("cooperation_bonus", "number", default=0, minimum=0),
        Parameter("ambush_lasts", "flag", default=True),
    )
    modifier_units = (initiative.INITIATIVE_UNIT,)
    uses_surprise = True
    margin_decides = True

    def gauge_maximums(self, fighter: Fighter) -> dict[str, int]:
        return {
            HEALTH: fighter.attribute(HEALTH_TRAIT),
            ENERGY: fighter.skill(ENERGY_TRAIT),
            POOL: pools.capacity(fighter),
        }

    def begin_round(self, scene: Scene, table: Table) -> None:
        initiative.roll_missing(scene, table)

    def plan(self, scene: Scene) -> list[Pairing]:
        spent = {pairing.fighters[0] for pairing in scene.played}
        if not scene.takes_turns:  # or else that reaction may have been paid for by last round's action
            spent |= {name for name, fighter in scene.fighters.items() if FREE_REACTIONS_USED in fighter.memory}
        return [
            Pairing((fighter.name, turn.target), turn.action)
            for fighter, turn in initiative.turns_in_order(scene)
            if not (fighter.out or scene.fighters[turn.target].out) and fighter.name not in spent
        ]

    def turn_order(self, scene: Scene) -> list[str]:
        return [name for name in initiative.order(scene) if not scene.fighters[name].out]

    def resolve(self, scene: Scene, pairing: Pairing, table: Table) -> Outcome:
        attacker, defender = (scene.fighters[name] for name in pairing.fighters)
        return resolve_attack(scene, attacker, defender, pairing.kind, table)

    def end_round(self, scene: Scene, table: Table) -> None:
        initiative.forget(scene)
        for fighter in scene.fighters.values():
            fighter.memory.pop(FREE_REACTIONS_USED, None)

    def melee_of(self, scene: Scene, fighter: Fighter) -> Intention | None:
        intention, turn = scene.intention(fighter.name), initiative.turn_if_clear(scene, fighter)
        if turn is None or turn.action == SHOOT:
            return None
        arguments = intention.arguments | ({"after": turn.after} if turn.after else {})
        return replace(intention, action=turn.action, targets=(turn.target,), arguments=arguments)

    def regain(self, scene: Scene, fighter: Fighter, gauge: str, amount: int, table: Table) -> None:
        if gauge == POOL:
            pools.add(fighter, amount)
        else:
            super().regain(scene, fighter, gauge, amount, table)

    def check_for(self, scene: Scene, fighter: Fighter, trial: Trial) -> Check:
        scores = (
            Term(fighter.attribute(key) if key in ATTRIBUTES else fighter.skill(key), key) for key in trial.traits
        )
        return Check(fighter.name, "test", D20, (*scores, *nonzero(Term(trial.bonus, "gm"))), trial.difficulty)

    def check_weapon(self, weapon: Weapon) -> None:
        weapon_damage(weapon)

    def check_intention(self, scene: Scene, fighter: Fighter, intention: Intention) -> None:
        if intention.action != WAIT and not FOLLOW_UPS.keys().isdisjoint(intention.arguments):
            raise RuleError("one_action")
        turn = turn_of(scene, fighter, intention)
        if turn and fighter.name in (turn.target, turn.after):
            raise RuleError("names_self", name=fighter.name)
        wants_reaction = intention.action == DEFEND or intention.number("defence_dk")
        if wants_reaction and intention.arguments.get("reaction") == "never":
            raise RuleError("defends_and_not")
