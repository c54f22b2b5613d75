"""Vex attacks and defends with 7 dice and has 10 boxes on each monitor; a ganger has 4 dice, 10 and 9 boxes."""

from rules.anarchy import Anarchy
from tests.rules.harness import Bout, act, fighter, weapon

SYSTEM = Anarchy()
PISTOL = weapon("pistolet", skill="firearms", damage="6P")
SMG = weapon("mitraillette", skill="firearms", damage="7P", automatic=True)
BATON = weapon("matraque", skill="close", damage="7E")


def runner(*weapons, name="Vex", traits=None, **fields):
    sheet = {"FOR": 3, "AGI": 4, "VOL": 3, "LOG": 3, "Armes à feu": 3, "Corps à corps": 1} | (traits or {})
    return fighter(name, sheet, *(weapons or [PISTOL]), player=True, **fields)


def ganger(name="Rat", traits=None, **fields):
    return fighter(name, {"FOR": 3, "AGI": 2, "VOL": 2, "LOG": 2, "Armes à feu": 2} | (traits or {}), PISTOL, **fields)


def under_way(*fighters, **options):
    """A bout whose initiative is rolled: every die showed 1, so Vex leads and the gangers follow in order."""
    bout = Bout(SYSTEM, *fighters, **options)
    bout.round({}, {one.name: [1, 1] for one in fighters})
    return bout


def hits(count, size):
    return [5] * count + [4] * (size - count)


def shoot(bout, vex, rat, picks=None, **arguments):
    (outcome,) = bout.round({"Vex": act("shoot", "Rat", **arguments)}, {"Vex": vex, "Rat": rat}, picks)
    return outcome


def told(bout, key):
    return [line.values for line in bout.lines if getattr(line, "key", None) == key]
