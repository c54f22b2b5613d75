"""What a sheet holds, and the figures that derive from it."""

from rules.scene import FLED, Fighter, as_texts
from rules.text import fold

COM, FOR, END, VOL, MOU, PER, TIR, HAB = "COM", "FOR", "END", "VOL", "MOU", "PER", "TIR", "HAB"
PROTECTION, VITALITY, INITIATIVE, MOUNT_STRENGTH = "Protection", "Vitalité", "Initiative", "FOR monture"

SIZES = ("tiny", "small", "medium", "large", "huge")

PRONE, DISARMED, STUNNED, BLEEDING = "prone", "disarmed", "stunned", "bleeding"
HIGH_GROUND, CLINCHED, DISMOUNTED, MAIMED = "high_ground", "clinched", "dismounted", "maimed"
DYING, REVIVED, CAPTIVE, DEAD = "dying", "revived", "captive", "dead"
FATES = (DYING, REVIVED, CAPTIVE, DEAD, FLED)
CONDITIONS = (PRONE, DISARMED, STUNNED, BLEEDING, HIGH_GROUND, CLINCHED, DISMOUNTED, MAIMED, *FATES)


def tens(fighter: Fighter, trait: str) -> int:
    """What the rulebook writes between stars, as in *FOR*."""
    return fighter.attribute(trait) // 10


def vitality(fighter: Fighter) -> int:
    if VITALITY in fighter.traits:
        return fighter.traits[VITALITY]
    return fighter.attribute(FOR) // 5 + fighter.attribute(END) // 5 + tens(fighter, VOL)


def initiative(fighter: Fighter) -> int:
    if INITIATIVE in fighter.traits:
        return fighter.traits[INITIATIVE]
    return tens(fighter, MOU) + tens(fighter, PER) + tens(fighter, COM)


def size(fighter: Fighter) -> int:
    return SIZES.index(str(fighter.features.get("size", "medium")))


def has(fighter: Fighter, feature: str) -> bool:
    return bool(fighter.features.get(feature))


def is_mounted(fighter: Fighter) -> bool:
    return has(fighter, "mounted") and DISMOUNTED not in fighter.effects and PRONE not in fighter.effects


def specialities(fighter: Fighter) -> tuple[str, ...]:
    return as_texts(fighter.features.get("specialities"))


def mentions(text: str, *phrases: str) -> bool:
    """Whether the text holds one of these phrases, plurals aside: `épée longue` mentions `Épées`."""
    return any(_singular(phrase) in _singular(text) for phrase in phrases)


def _singular(text: str) -> str:
    return f" {' '.join(word.rstrip('sx') for word in fold(text).split())} "
