"""Brigandyne's sheets, actions and house rules, and what it refuses."""

from collections.abc import Hashable
from dataclasses import replace

from rules.brigandyne import actions, deeds, melee, percentile, sheet, targets, turns, weapons, wounds
from rules.brigandyne.engagement import engaged_with
from rules.dice import Roll
from rules.errors import RuleError
from rules.scene import ATTACK, FLEE, HEAL, HEALTH, SHOOT, Fighter, Intention, Pairing, Scene, Weapon
from rules.system import Action, Outcome, Parameter, System, Trait, Trial, with_common_actions
from rules.table import Check, Rolled, Table, Term, nonzero, total

SCORES = (sheet.COM, sheet.FOR, sheet.END, sheet.VOL, sheet.MOU, sheet.PER, sheet.TIR, sheet.HAB)
BLOWS = (actions.KNOCK_DOWN, actions.PUSH, actions.BREAK_AWAY, *actions.SPECIAL_BLOWS)

ACTIONS = with_common_actions(
    Action(actions.CHARGE),
    Action(actions.THROW),
    Action(actions.DISENGAGE, "optional"),
    Action(actions.FINISH, "named"),
    Action(actions.STAND_UP, "none"),
    Action(actions.REARM, "none"),
)
ACTION_PARAMETERS = (
    Parameter("tactic", "choice", actions.TACTICS),
    Parameter("blow", "choice", BLOWS),
    Parameter("score", "choice", ("com", "mou")),
    Parameter("two_weapons", "choice", ("damage", "protection")),
    Parameter("range", "choice", weapons.RANGES),
    Parameter("difficulty", "number", minimum=-100, maximum=100, is_ruling=True),
    *(Parameter(key, "flag") for key in ("no_test", "from_behind", "break_off", "first", "unarmed")),
)
HOUSE_RULES = (
    Parameter("declared_effect_first", "flag", default=True),
    Parameter("critical_explodes", "flag", default=True),
    Parameter("second_effect", "choice", (actions.NOTHING, actions.WOUND, *BLOWS), default=actions.NOTHING),
    Parameter("roller", "choice", ("first", "second"), default="first"),
    Parameter("engaged_loses_shot", "flag", default=True),
    Parameter("passing_fights_back", "flag", default=False),
    Parameter("wounds_only_target", "flag", default=True),
    Parameter("surprised_act", "flag", default=False),
    Parameter("granted_capped", "flag", default=True),
    Parameter("at_zero", "choice", wounds.DEFEATS, default=wounds.AGONY),
    Parameter("special_blows", "flag", default=True),
    Parameter("bleeding", "number", default=1, minimum=0),
    Parameter("bare_hands", "number", default=-3),
)


class Brigandyne(System):
    name = "brigandyne"
    aliases = ("brigandine", "brigandyne 2", "brigandyne2")
    usual_dice = percentile.D100
    traits = (
        *map(Trait, (*SCORES, sheet.PROTECTION, sheet.INITIATIVE, sheet.MOUNT_STRENGTH)),
        Trait(sheet.VITALITY, gauge=HEALTH),
    )
    sheet_parameters = (
        Parameter("size", "choice", sheet.SIZES),
        Parameter("specialities", "texts"),
        Parameter("two_weapons", "flag", item_of="specialities"),
        *(Parameter(key, "flag") for key in ("shield", "mounted", "swarm", "lead", "bloodless")),
    )
    weapon_parameters = (
        Parameter("damage", "text"),
        Parameter("reach", "choice", weapons.REACHES),
        Parameter("range", "choice", weapons.RANGES),
        Parameter("bonus", "number", minimum=-100, maximum=100),
        Parameter("piercing", "number", minimum=0),
        *(Parameter(key, "flag") for key in ("ranged", "speciality", "natural", "needs_footing", "handy")),
    )
    shots = actions.SHOTS
    actions = ACTIONS
    own_actions = (HEAL, FLEE)
    action_parameters = ACTION_PARAMETERS
    options = (Parameter("reach", "choice", ("always", "first_round", "never"), default="always"),)
    house_rules = HOUSE_RULES
    table_names = (wounds.SEQUELS,)
    conditions = sheet.CONDITIONS
    modifier_units = (targets.ADVANTAGE, targets.DISADVANTAGE, wounds.DAMAGE)
    uses_surprise = True

    def gauge_maximums(self, fighter: Fighter) -> dict[str, int]:
        return {HEALTH: sheet.vitality(fighter)}

    def declarers(self, scene: Scene) -> list[str]:
        # A round in which nobody can act must still wait for someone.
        return [fighter.name for fighter in scene.standing() if turns.can_act(scene, fighter)] or super().declarers(
            scene
        )

    def begin_round(self, scene: Scene, table: Table) -> None:
        for fighter in scene.standing():
            sheet.initiative(fighter)  # asks now for any score that the order needs

    def plan(self, scene: Scene) -> list[Pairing]:
        return turns.plan(scene)

    def turn_order(self, scene: Scene) -> list[str]:
        return [fighter.name for fighter in turns.order(scene)]

    def rests_on(self, scene: Scene, pairing: Pairing) -> tuple[str, ...]:
        """Whoever is engaged plays their turn at the same time as their enemy."""
        return pairing.fighters if pairing.kind in turns.CONTACTS else ()

    def resolve(self, scene: Scene, pairing: Pairing, table: Table) -> Outcome | None:
        if pairing.kind in turns.CONTACTS:
            return melee.resolve(scene, pairing, table)
        return deeds.resolve(scene, pairing, table)

    def end_round(self, scene: Scene, table: Table) -> None:
        wounds.ebb(scene, table)
        turns.close_round(scene)

    def check_for(self, scene: Scene, fighter: Fighter, trial: Trial) -> Check:
        """A test is on one score; anything named beside it may be a speciality. The difficulty is added to it."""
        score = next((trait for trait in trial.traits if trait in fighter.traits), trial.traits[0])
        is_specialist = any(sheet.mentions(trait, *sheet.specialities(fighter)) for trait in trial.traits)
        basis = (
            Term(fighter.attribute(score), score),
            *_asked(replace(trial, speciality=trial.speciality or is_specialist)),
        )
        return percentile.check(fighter, "test", basis)

    def passes(self, scene: Scene, rolled: Rolled) -> bool | None:
        return None if rolled.check.needed is None else percentile.read(rolled).succeeded

    def gist(self, check: Check, natural: int) -> Hashable:
        if check.needed is None:
            return natural
        result = percentile.read(Rolled(check, Roll(check.dice, (), natural)))
        return (result.succeeded, result.degree == "critical") if check.purpose == actions.CHARGE else result

    def replace_check(self, scene: Scene, due: Check, trial: Trial) -> Check:
        """`MOU/COM, diff -10` swaps the roller's own score and adds the difficulty; the rest of the target stays."""
        if not due.basis or trial.dice not in (None, percentile.D100):
            return super().replace_check(scene, due, trial)
        own, *others = due.basis
        if trial.traits:
            own = self.check_for(scene, scene.fighters[due.fighter], trial).basis[0]
        asked = _asked(replace(trial, speciality=trial.speciality and all(term.key != "speciality" for term in others)))
        basis = (own, *others, *asked)
        return replace(due, needed=total(basis), basis=basis)

    def facing_check(self, scene: Scene, due: Check, opponent: Fighter, trial: Trial) -> Check:
        """Only one of the two rolls, so a score asked of the other changes the roller's target."""
        score = next((trait for trait in trial.traits if trait in opponent.traits), None)
        if due.purpose != turns.MELEE or score is None:
            return due
        theirs = Term(-opponent.attribute(score), targets.THEIR_SCORES.get(score, score))
        basis = tuple(theirs if term.key in targets.THEIR_SCORES.values() else term for term in due.basis)
        return replace(due, needed=total(basis), basis=basis) if basis else due

    def lose(self, scene: Scene, fighter: Fighter, gauge: str, amount: int, table: Table) -> None:
        wounds.lose(scene, table, fighter, amount)

    def regain(self, scene: Scene, fighter: Fighter, gauge: str, amount: int, table: Table) -> None:
        """This is the fuller care that puts the dying and the revived back on their feet."""
        if sheet.DEAD not in fighter.effects:
            fighter.adjust(gauge, amount)
            if sheet.DYING in fighter.effects or sheet.REVIVED in fighter.effects:
                self.bring_back(fighter)

    def can_be_saved(self, scene: Scene, fighter: Fighter) -> bool:
        return sheet.DYING in fighter.effects

    def check_weapon(self, weapon: Weapon) -> None:
        weapons.read_damage(weapon)

    def check_intention(self, scene: Scene, fighter: Fighter, intention: Intention) -> None:
        target = scene.fighters.get(intention.target or "")
        if intention.action in actions.SHOTS:
            _check_shot(fighter, intention)
        if intention.action in (HEAL, actions.FINISH) and target and deeds.is_beyond_reach(target):
            raise RuleError("beyond_reach", fighter=target.name)
        if intention.action == actions.STAND_UP and sheet.PRONE not in fighter.effects:
            raise RuleError("not_prone", fighter=fighter.name)
        if intention.action == actions.REARM and not weapons.is_missing_a_weapon(fighter):
            raise RuleError("nothing_to_pick_up", fighter=fighter.name)
        if "two_weapons" in intention.arguments and len(weapons.for_melee(fighter)) < 2:
            raise RuleError("needs_two_weapons", fighter=fighter.name)

    def bring_back(self, fighter: Fighter) -> None:
        super().bring_back(fighter)
        fighter.effects = {name: last for name, last in fighter.effects.items() if name not in sheet.FATES}

    def carry_on(self, scene: Scene, fighter: Fighter, last: Intention | None, target: str) -> Intention:
        if last and last.action == SHOOT and not engaged_with(scene, fighter):
            weapon = weapons.for_shot(fighter, last)
            if weapon and weapons.is_ranged(weapon):
                return Intention(SHOOT, (target,), weapon=last.weapon, arguments=last.arguments)
        return Intention(ATTACK, (target,))


def _asked(trial: Trial) -> tuple[Term, ...]:
    return nonzero(
        Term(trial.difficulty or 0, "difficulty"),
        Term(trial.bonus, "gm"),
        Term(percentile.SPECIALITY_BONUS * trial.speciality, "speciality"),
    )


def _check_shot(fighter: Fighter, intention: Intention) -> None:
    weapon = weapons.for_shot(fighter, intention)
    if weapon is None:
        raise RuleError("nothing_to_shoot", fighter=fighter.name)
    longest = weapons.longest_range(weapon)
    if weapons.RANGES.index(str(intention.arguments.get("range", "short"))) > weapons.RANGES.index(longest):
        raise RuleError("out_of_range", weapon=weapon.name, range=f"range_{longest}")
