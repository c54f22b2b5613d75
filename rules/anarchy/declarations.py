"""What a fighter may not declare."""

from rules.anarchy.care import CARES, is_used_up, rationed
from rules.anarchy.initiative import awaited, has_initiative, shakes_up
from rules.anarchy.movement import reaches
from rules.anarchy.sheet import ANARCHY, EDGE
from rules.anarchy.turn import OFFENSIVE, attacks_allowed, pays_for_second_move
from rules.anarchy.weapons import BURST, is_automatic, is_burst, is_ranged, weapon_for
from rules.errors import RuleError
from rules.scene import SHOOT, Fighter, Intention, Scene


def check_intention(scene: Scene, fighter: Fighter, intention: Intention) -> None:
    if intention.action in OFFENSIVE:
        _check_attack(scene, fighter, intention)
    if intention.action in CARES and is_used_up(scene, fighter, intention):
        raise RuleError(f"{intention.action}_used_up", fighter=rationed(scene, fighter, intention).name)
    if "after" in intention.arguments and awaited(scene, intention) in (None, fighter):
        raise RuleError("after_nobody", name=str(intention.arguments["after"]))
    if intention.number("initiative") and has_initiative(fighter):
        raise RuleError("initiative_is_rolled", fighter=fighter.name)
    points = intention.number("initiative") + shakes_up(intention) + pays_for_second_move(intention)
    if ANARCHY in fighter.gauges and points > fighter.left(ANARCHY):
        raise RuleError("not_enough_anarchy", fighter=fighter.name)
    if sum(key in intention.arguments for key in ("edge", "defence_edge")) > fighter.left(EDGE):
        raise RuleError("not_enough_edge", fighter=fighter.name)


def _check_attack(scene: Scene, fighter: Fighter, intention: Intention) -> None:
    weapon = weapon_for(scene, fighter, intention)
    if is_burst(intention) and not is_automatic(weapon):
        raise RuleError("needs_automatic_weapon", fighter=fighter.name)
    if intention.action in (SHOOT, BURST) and not is_burst(intention) and not is_ranged(weapon):
        raise RuleError("needs_ranged_weapon", fighter=fighter.name)
    attacks = max(intention.number("attacks"), 1 if is_burst(intention) else len(intention.targets))
    if attacks > attacks_allowed(fighter, intention):
        raise RuleError("too_many_attacks", fighter=fighter.name)
    band = intention.arguments.get("range")
    if band and not reaches(weapon, str(band)):
        raise RuleError("beyond_range", fighter=fighter.name, band=f"range_{band}")
