"""The fighters that the Brigandyne tests share. Ulric rolls under 60 against a bandit, and has Vitalité 19."""

from rules.brigandyne import Brigandyne
from tests.rules.harness import Bout, act, fighter, weapon

SYSTEM = Brigandyne()
SWORD = weapon("épée", damage="FOR+0")
DAGGER = weapon("dague", damage="FOR-1", reach="d")
SPEAR = weapon("lance", damage="FOR+0", reach="a")
CROSSBOW = weapon("arbalète", damage="5", ranged=True)

DUEL = {"Ulric": act("attack", "Bandit"), "Bandit": act("attack", "Ulric")}


def hero(*weapons, name="Ulric", features=(), effects=(), **traits):
    """Initiative 10; the sword deals 4."""
    scores = {"COM": 45, "FOR": 40, "END": 40, "VOL": 30, "MOU": 30, "PER": 30, "TIR": 55, "HAB": 40, "Protection": 1}
    state = {"features": dict(features), "effects": dict.fromkeys(effects)}
    return fighter(name, scores | traits, *(weapons or [SWORD]), player=True, **state)


def bandit(*weapons, name="Bandit", features=(), effects=(), **traits):
    """Initiative 10; the sword deals 3."""
    scores = {"COM": 35, "FOR": 35, "END": 35, "VOL": 30, "MOU": 40, "PER": 35, "Vitalité": 30, "Protection": 2}
    state = {"features": dict(features), "effects": dict.fromkeys(effects)}
    return fighter(name, scores | traits, *(weapons or [SWORD]), **state)


def bout(*fighters, **options):
    return Bout(SYSTEM, *(fighters or (hero(), bandit())), **options)


def duel(fight, *faces, ulric=None, foe=None, picks=None):
    """One round between Ulric and the bandit, on Ulric's dice."""
    intentions = {"Ulric": ulric or DUEL["Ulric"], "Bandit": foe or DUEL["Bandit"]}
    (outcome,) = fight.round(intentions, {"Ulric": faces}, picks)
    return outcome


def target(fight, **intentions):
    """What Ulric must roll under. He rolls 19, which is always a minor result."""
    return duel(fight, 19, **intentions).needed["Ulric"]
