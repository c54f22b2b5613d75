"""Who is in contact with whom. It lasts from round to round."""

from rules.brigandyne.sheet import CLINCHED
from rules.scene import Fighter, Scene, as_texts

# In a fighter's memory, each with the names of opponents.
ENGAGED = "engaged"
INSIDE_GUARD = "inside_guard"


def engaged_with(scene: Scene, fighter: Fighter) -> list[Fighter]:
    others = (scene.fighters.get(name) for name in as_texts(fighter.memory.get(ENGAGED)))
    return [other for other in others if other and not other.out]


def engage(one: Fighter, other: Fighter) -> None:
    _add(one, ENGAGED, other)
    _add(other, ENGAGED, one)


def release(one: Fighter, other: Fighter) -> None:
    for key in (ENGAGED, INSIDE_GUARD):
        _remove(one, key, other)
        _remove(other, key, one)
    one.effects.pop(CLINCHED, None)
    other.effects.pop(CLINCHED, None)


def release_all(scene: Scene, fighter: Fighter) -> None:
    for other in engaged_with(scene, fighter):
        release(fighter, other)


def enter_guard(fighter: Fighter, opponent: Fighter) -> None:
    _add(fighter, INSIDE_GUARD, opponent)


def is_inside_guard(fighter: Fighter, opponent: Fighter) -> bool:
    return opponent.name in as_texts(fighter.memory.get(INSIDE_GUARD))


def _add(fighter: Fighter, key: str, other: Fighter) -> None:
    fighter.memory[key] = tuple(dict.fromkeys((*as_texts(fighter.memory.get(key)), other.name)))


def _remove(fighter: Fighter, key: str, other: Fighter) -> None:
    fighter.memory[key] = tuple(name for name in as_texts(fighter.memory.get(key)) if name != other.name)
