"""What each fighter does with their action, and whom they let go first."""

from dataclasses import dataclass

from rules.errors import RuleError
from rules.scene import ATTACK, MANOEUVRE, SHOOT, Fighter, Intention, Scene
from rules.text import fold

STAND_OPEN, WAIT = "stand_open", "wait"
OFFENSIVE = (ATTACK, MANOEUVRE, SHOOT)
FOLLOW_UPS = {f"then_{action}": action for action in OFFENSIVE}  # the second half of `attend Bran, attaque Orque`


@dataclass(frozen=True, slots=True)
class Turn:
    action: str
    target: str
    after: str | None = None


def turn_of(scene: Scene, fighter: Fighter, intention: Intention) -> Turn | None:
    """None for an intention that leads to no attack. Raises `RuleError` if it is unclear whom it means."""
    if intention.action in OFFENSIVE and intention.target:
        after = intention.arguments.get("after")
        return Turn(intention.action, intention.target, _named(scene, str(after)) if after else None)
    if intention.action != WAIT:
        return None
    for key, action in FOLLOW_UPS.items():
        if key in intention.arguments:
            return Turn(action, _named(scene, str(intention.arguments[key])), intention.target)
    if intention.target is None:
        return None
    return Turn(ATTACK, _obvious_target(scene, fighter, intention.target), intention.target)


def _obvious_target(scene: Scene, fighter: Fighter, awaited: str) -> str:
    if scene.fighters[awaited].side != fighter.side:
        return awaited
    enemies = [enemy.name for enemy in scene.enemies(fighter.name)]
    if fighter.opponent is not None and fighter.opponent in enemies:
        return fighter.opponent
    if len(enemies) != 1:
        raise RuleError("wait_then_what", awaited=awaited)
    return enemies[0]


def _named(scene: Scene, text: str) -> str:
    """The fighter of that name; else the only one whose name holds those words, or is held in them."""
    typed = _words(text)
    names = {name: _words(name) for name in scene.fighters}
    found = [name for name, words in names.items() if words == typed]
    found = found or [name for name, words in names.items() if typed and (typed < words or words < typed)]
    if len(found) != 1:
        raise RuleError("unknown_name", name=text)
    return found[0]


def _words(text: str) -> set[str]:
    return set(fold(text).replace("'", " ").split())
