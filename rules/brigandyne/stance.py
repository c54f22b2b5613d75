"""How one fighter stands towards another in an exchange."""

from dataclasses import dataclass

from rules.brigandyne import turns, weapons
from rules.brigandyne.actions import DEFENSIVE, NEED_FREE_HANDS
from rules.brigandyne.sheet import CLINCHED, COM, MOU, has
from rules.scene import DEFEND, Fighter, Intention, Scene, Weapon
from rules.table import Term


@dataclass(frozen=True, slots=True)
class Stance:
    fighter: Fighter
    intention: Intention
    score: str  # COM, or MOU to slip away
    weapon: Weapon | None
    tactic: str | None
    two_weapons: str | None  # where the second weapon's point goes: `damage` or `protection`
    is_clinched: bool
    ambushes: bool
    charge: tuple[Term, ...]  # the damage that a good run-up adds


def take_stance(scene: Scene, fighter: Fighter, opponent: Fighter, charge: tuple[Term, ...] = ()) -> Stance:
    intention = turns.intention_of(scene, fighter)
    is_clinched = CLINCHED in fighter.effects or CLINCHED in opponent.effects
    in_hand = [] if intention.arguments.get("unarmed") else weapons.for_melee(fighter, clinched=is_clinched)
    tactic = DEFENSIVE if intention.action == DEFEND else intention.arguments.get("tactic")
    had_time_to_draw = not turns.is_surprised(scene, fighter) and intention.action not in NEED_FREE_HANDS
    return Stance(
        fighter,
        intention,
        score=MOU if turns.is_leaving(scene, fighter) and intention.arguments.get("score") == "mou" else COM,
        weapon=next(iter(in_hand), None),
        tactic=str(tactic) if tactic else None,
        two_weapons=_two_weapons(fighter, intention) if len(in_hand) > 1 and had_time_to_draw else None,
        is_clinched=is_clinched,
        ambushes=ambushes(fighter, opponent),
        charge=charge,
    )


def ambushes(fighter: Fighter, opponent: Fighter) -> bool:
    return fighter.has_surprise and not opponent.has_surprise


def _two_weapons(fighter: Fighter, intention: Intention) -> str | None:
    """Owning a spare weapon is not wielding it: the action, the sheet or a speciality must say so."""
    if "two_weapons" in intention.arguments:
        return str(intention.arguments["two_weapons"])
    is_trained = weapons.is_two_weapon_specialist(fighter) and not has(fighter, "shield")
    return "damage" if is_trained or has(fighter, "two_weapons") else None
