import pytest

from forumbot.systems.loading import read_system
from rules import play
from rules.scene import ATTACK, Intention
from tests.rules.harness import Bout, fighter, weapon

FILE = """nom = "Essai"
[fiche]
Force = 5
Armes blanches = 2
Sang-froid = 3
Rang = ["novice", "maître d'armes"]
Vigueur = "1d6"
[jauges]
PV = 1000
Points d'énergie = 40
[armes]
dégâts = "1d4"
épée longue = { dégâts = "1d8 + Force" }
[attaque]
dégâts = FORMULA
"""


@pytest.mark.parametrize(
    ("formula", "faces", "worth"),
    [
        ("2d6 + Force - 1", [3, 4], 11),
        ("3 x Force + 2*armes blanches − Sang-froid", [], 16),
        ("(1d6 + Force) / 2", [4], 4),
        ("arrondi sup(Force / 2)", [], 3),
        ("arrondi sup((Force + 2) / 3 * 2)", [], 5),
        ("1/2 * Force * 4", [], 10),
        ("1,5 * Force", [], 7),
        ("max(1,5)", [], 5),
        ("(1 + 0.5) * 10", [], 15),
        ("10% de Points d’énergie max", [], 4),
        ("Force de la cible + cible.Force + target's Force", [], 27),
        ("Force / (Force - 5) + 1", [], 1),
        ("4d6kh3", [1, 4, 5, 6], 15),
        ("(Armes blanches + 1)d10>=6", [6, 5, 10], 2),
        ("Armes blanches d6", [2, 3], 5),
        ("(Force - 9)d6 + 1d(Force - 4) + 1d(Force)", [5], 6),
        ("1d6! + d%", [6, 2, 50], 58),
        ("dés doublés(dégâts de l'arme)", [3, 4], 12),
        ("Vigueur + Vigueur", [1, 6], 7),
        ("min(Force, 1d20, 9)", [2], 2),
        ("1 + (10 si Force > 4 et pas Force de la cible < 9)", [], 11),
        ("1d6 si Rang est maître d'armes, sinon 2 si Force = 4 ou 5 sinon 3", [], 2),
        ("7 si 1d6>=4", [4], 7),
        ("7 si 2d6>=5", [3, 3], 7),
        ("7 si Force = 4-6 et 1 < Sang-froid <= 3", [], 7),
        ("9 si arme = épée longue", [], 9),
        ("Force - 20", [], 0),
    ],
)
def test_a_formula_is_worth(formula, faces, worth):
    system = read_system(FILE.replace("FORMULA", f'"{formula}"'))
    bout = Bout(system, fighter("A", {}, weapon("vieille épée longue"), player=True), fighter("B", {"Force": 9}))
    bout.round({"A": Intention(ATTACK, ("B",))}, {"A": faces})
    assert 1000 - bout["B"].left() == worth


@pytest.mark.parametrize(
    ("cases", "inside", "outside"),
    [
        ("3", 3, 4),
        ("de 2 à 4", 4, 5),
        ("-5--1", -1, 0),
        ("10+", 99, 9),
        ("3 ou moins", -9, 4),
        (">5", 6, 5),
        ("≤ 2", 2, 3),
        ("1, 3, 7-8", 7, 2),
        ("pair", 8, 7),
    ],
)
def test_the_line_of_a_table_holds(cases, inside, outside):
    system = read_system(
        FILE.replace("PV = 1000", f'PV = {{ selon = "Force", "{cases}" = 9, sinon = 1 }}').replace("FORMULA", "1")
    )
    sizes = [system.gauge_maximums(fighter("A", {"Force": force}))["health"] for force in (inside, outside)]
    assert sizes == [9, 1]


def test_a_gauge_sized_on_another_does_not_shrink_with_it():
    system = read_system(FILE.replace("= 40", '= "PV / 10"').replace("FORMULA", "500"))
    bout = Bout(system, fighter("A", {}, player=True), fighter("B", {}))
    bout.round({"A": Intention(ATTACK, ("B",))})
    play.fit_gauges(system, bout["B"])
    assert bout["B"].left("Points d'énergie") == 100
