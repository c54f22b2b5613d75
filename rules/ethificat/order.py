"""Who goes first, and who may still shoot."""

from rules.ethificat.sheet import (
    FOILED,
    INITIATIVE,
    MELEE,
    SHOT,
)
from rules.scene import (
    Fighter,
    Pairing,
    Scene,
    as_number,
)


def speed_rank(scene: Scene, name: str) -> tuple[int, bool, int]:
    default = as_number(scene.options["default_initiative"])
    return -scene.fighters[name].traits.get(INITIATIVE, default), *scene.tie_break(name)


def leader_rank(scene: Scene, pairing: Pairing) -> tuple[int, bool, int]:
    return min(
        speed_rank(scene, name) for name in (pairing.fighters if pairing.kind == MELEE else pairing.fighters[:1])
    )


def melee_rank(scene: Scene, pairing: Pairing) -> list[tuple[int, int]]:
    """Both Initiatives, then player characters first, then roster order; each time the faster fighter's first."""
    faster, slower = sorted(speed_rank(scene, name) for name in pairing.fighters)
    return list(zip(faster, slower, strict=True))


def may_still_shoot(scene: Scene, fighter: Fighter) -> bool:
    has_shot = any(pairing.kind == SHOT and pairing.fighters[0] == fighter.name for pairing in scene.played)
    return not has_shot and FOILED not in fighter.memory
