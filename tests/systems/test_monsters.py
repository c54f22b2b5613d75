"""A monster that plays itself in a forum's own system."""

import pytest

from forumbot.settings import bestiary
from forumbot.systems import BUILT_IN, Systems
from forumbot.systems.loading import read_system
from tests.systems.fights import HEALTHY, A
from tests.thread import Game

RULES = f"""{HEALTHY}Mana = 4
[attaque]
dégâts = 1
[techniques]
Souffle = {{ coût = "4 Mana", dégâts = 20 }}
Rage = {{ effet sur soi = "Enragé" }}
Potion = {{ soins = 50, usages = 1 }}
Massue = {{ dégâts = 35 }}
[effets]
Enragé = {{ dégâts infligés = "dégâts + 2" }}
"""


def challenged(folder, sheet, rules=RULES):
    systems, path = Systems([*BUILT_IN, read_system(rules)]), folder / "bestiaire.toml"
    path.write_text(f'system = "Essai"\n[[npc]]\nname = "Drake"\nsheet = "{sheet}"\nduel = true', "utf-8")
    game = Game(systems=systems, bestiary=bestiary.load(path, "fr", {}, systems))
    game.post(A, "!défi Drake : Essai")
    return game


@pytest.mark.parametrize(
    ("sheet", "health"),
    [("PV 100", [99, 98, 97]), ("techniques Souffle", [80, 79, 78]), ("techniques Rage", [100, 97, 94])],
)
def test_it_uses_the_techniques_on_its_sheet_while_they_serve(tmp_path, sheet, health):
    game = challenged(tmp_path, sheet)
    assert [game.post(A, "!action passe") and game.health(A) for _ in range(3)] == health


def test_it_heals_only_when_it_is_low(tmp_path):
    game = challenged(tmp_path, "techniques Potion")
    assert [game.post(A, "!action Massue") and game.health("Drake") for _ in range(3)] == [65, 80, 45]


def test_it_answers_a_blow_while_it_can_pay(tmp_path):
    parry = '[options]\nparade = { réponse = "oui", coût = "4 Mana", dégâts reçus = 0 }'
    game = challenged(tmp_path, "techniques parade", RULES + parry)
    assert [game.post(A, "!action Massue") and game.health("Drake") for _ in range(2)] == [100, 65]


def test_it_stakes_what_it_can(tmp_path):
    stake = '[options]\nmise = { max = 3, coût = "1 Mana", dégâts infligés = "dégâts + 10 * mise" }'
    game = challenged(tmp_path, "techniques mise", RULES + stake)
    assert [game.post(A, "!action passe") and game.health(A) for _ in range(3)] == [69, 58, 57]
