"""What perfect successes, critical failures and manoeuvres bring about. No default changes a figure by itself."""

from rules.common import ESCAPING
from rules.scene import FLED, SHOOT, Fighter, Intention, Scene, Weapon
from rules.simplifie.duels import HELD_BY
from rules.simplifie.sheet import (
    BLEEDING,
    BROKEN_LIMB,
    DISARMED,
    HELD,
    JAMMED,
    OFF_BALANCE,
    PRONE,
    damage_of,
    is_firearm,
    wound,
)
from rules.table import Table

PERFECT_BLOW = {"knocked_down": PRONE, "knocked_out": None, "broken_limb": BROKEN_LIMB, "bleeding": BLEEDING}
MANOEUVRES = {
    "as_told": (),
    "topple": (PRONE,),
    "hold": (HELD,),
    "disarm": (DISARMED,),
    "subdue": (HELD, DISARMED),
    "flee": (),
}
FUMBLES = {
    "stumble": (),
    "off_balance": (OFF_BALANCE,),
    "fall": (PRONE, OFF_BALANCE),
    "weapon_dropped": (DISARMED,),
    "weapon_jammed": (JAMMED,),
}


def perfect_blow(scene: Scene, attacker: Fighter, victim: Fighter, table: Table) -> None:
    picked = table.choose("perfect_blow", attacker.name, tuple(PERFECT_BLOW), "knocked_down", for_gm=True)
    if condition := PERFECT_BLOW[picked]:
        _inflict(scene, victim, condition, table)
    else:
        victim.out = True


def perfect_defence(scene: Scene, defender: Fighter, attacker: Fighter, table: Table) -> None:
    if (
        table.choose("perfect_defence", defender.name, ("tripped", "left_standing"), "tripped", for_gm=True)
        == "tripped"
    ):
        _inflict(scene, attacker, PRONE, table)


def manoeuvre(scene: Scene, fighter: Fighter, target: Fighter, table: Table) -> None:
    if ESCAPING in scene.intention(fighter.name).arguments:
        return
    picked = table.choose("manoeuvre", fighter.name, tuple(MANOEUVRES), _declared(scene.intention(fighter.name)))
    for condition in MANOEUVRES[picked]:
        _inflict(scene, target, condition, table)
    if HELD in MANOEUVRES[picked]:
        target.memory[HELD_BY] = fighter.name
    if picked == "flee":
        fighter.depart(FLED)
        table.note("fled", fighter.name)


def release(fighter: Fighter) -> None:
    fighter.effects.pop(HELD, None)
    fighter.memory.pop(HELD_BY, None)


def fumble(
    scene: Scene, fighter: Fighter, opponent: Fighter, weapon: Weapon | None, action: str | None, table: Table
) -> dict[str, int]:
    """`action` is None unless the fighter meant to wound. Gives the damage done to a comrade."""
    comrades = [one for one in scene.standing() if one.side == fighter.side and one not in (fighter, opponent)]
    options = ["stumble", "off_balance", "fall"]
    if weapon:
        options += ["weapon_dropped", "weapon_broken"]
    if weapon and action == SHOOT and is_firearm(weapon):
        options.append("weapon_jammed")
    if action and comrades:
        options.append("comrade_hit")
    picked = table.choose("fumble", fighter.name, options, "stumble", for_gm=True)
    if picked == "comrade_hit" and action:
        comrade = next((one for one in comrades if scene.intention(one.name).target == opponent.name), comrades[0])
        table.note("comrade_hit", fighter.name, comrade=comrade.name)
        return wound(scene, comrade, damage_of(weapon, action).value, table)
    if picked == "weapon_broken" and weapon:
        fighter.weapons = tuple(one for one in fighter.weapons if one is not weapon)
        table.note("weapon_broken", fighter.name, weapon=weapon.name)
        return {}
    for condition in FUMBLES[picked]:
        _inflict(scene, fighter, condition, table)
    return {}


def _declared(intention: Intention) -> str:
    wishes = [key for key in ("hold", "disarm", "topple") if intention.arguments.get(key)]
    return "subdue" if wishes[:2] == ["hold", "disarm"] else next(iter(wishes), "as_told")


def _inflict(scene: Scene, fighter: Fighter, condition: str, table: Table) -> None:
    if condition == PRONE:
        # Getting up takes no action, so it ends by itself; a longer one set by the GM stands.
        last = fighter.effects.get(PRONE, 0)
        fighter.effects[PRONE] = None if last is None else max(last, scene.round + 1)
    else:
        fighter.effects[condition] = None
    table.note(condition, fighter.name)
