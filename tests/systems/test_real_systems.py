"""Systems that forums have published, each written as a file and made to play its worked exchange."""

from dataclasses import dataclass, field
from pathlib import Path

import pytest

from forumbot.settings.files import read_text
from tests.systems.fights import A, B, fight, gauges, play

FOLDER = Path(__file__).parent / "real"
ONE, BOTH = ["attaque"], ["attaque", "attaque"]


@dataclass
class Worked:
    """`left` is each fighter's gauges afterwards, health first; `winners` those of the exchanges."""

    actions: list
    dice: tuple
    left: tuple
    a: str = ""
    b: str = ""
    more: str = ""
    winners: list | None = None
    out: list = field(default_factory=list)
    next: str | None = None


WORKED = {
    "d6-energy-table": Worked(BOTH, ([4], [6]), ([85], [75])),
    "d6-half-stats": Worked(ONE, ([6], []), ([100], [67]), "Force 16", more=f"!arme {A} : hache, moyenne 20"),
    "weighted-stat-sum": Worked(
        ONE, ([3, 4, 6], []), ([100, 20], [68, 20]), "Strength 3, Endurance 2, Speed 2, Charisma 1, Intelligence 1"
    ),
    "rank-named-faces": Worked(ONE, ([3], [3]), ([], []), "Rang maître", "novice", winners=[A]),
    "d6-riposte-table": Worked(ONE, ([6], []), ([10], [7]), next=A),
    "draw-first-to-ten": Worked(BOTH, ([90, 1], [10, 2]), ([1], [0])),
    "winning-face": Worked(BOTH, ([1], [6]), ([], []), winners=[None, B], out=[A]),
    "d10-accuracy-type-chart": Worked(
        ["Déflagration"], ([6, 5, 9], []), ([25], [13]), "Niveau 25", "Niveau 20, Type plante"
    ),
    "skill-versus-2d6-parry": Worked(
        BOTH, ([4, 4], [2, 3, 3, 4]), ([100, 0], [100, 5]), "Skill 31", "Speed 21, Attacks 3", winners=[B]
    ),
    "power-gap-coin": Worked(ONE, ([2], []), ([4], [4]), "Puissance 560", out=[A]),
    "2d6-difference-specials": Worked(BOTH, ([5, 6], [3, 3]), ([50], [45])),
    "attack-die-dodge-die": Worked(ONE, ([6], [2]), ([30], [26]), b="Bouclier 1", more=f"!arme {A} : épée"),
    "three-round-subtraction": Worked(
        BOTH,
        ([], []),
        ([42], [39]),
        "Défense 6",
        "Défense 7",
        f"!arme {A} : épée, attaque 18\n!arme {B} : pic, attaque 14",
    ),
    "2d6-attack-then-dodge": Worked(ONE, ([4, 4], [3, 3]), ([1], [0])),
    "three-actions-flat-plus-stat": Worked(
        ["poing, kunaï puis sabre"], ([], []), ([210, 200], [177, 200]), "Force 4, Précision 3", next=B
    ),
    "cost-equals-damage": Worked(["Comète"], ([], []), ([105, 192, 200], [105, 212, 180])),
    "three-actions-energy": Worked(["knife, punch x2", "pass"], ([], []), ([200, 90], [165, 100])),
    "strength-plus-technique": Worked(["FRACAS"], ([], []), ([25], [15]), "Force 6, Technique 4"),
    "d10-opposed-no-health": Worked(ONE, ([8], [3]), ([], []), winners=[A], next=B),
    "d20-weekly-health": Worked(ONE, ([18, 13, 5], [2]), ([20], [14]), "Bonus 2, Damage dice 1d8+1"),
    "d100-difference-shields": Worked(["attaque", "attaque, bouclier"], ([81], [34]), ([200], [177])),
    "4d6-element-chart": Worked(ONE, ([3, 4, 5, 2], []), ([100], [81]), "Element fire", "Element ice"),
    "d6-own-damage-rate": Worked(["attaque, coup de chance"], ([4], []), ([35, 5, 2], [25, 5, 3]), b="Taux 5"),
    "two-d20-shared-enemy": Worked(ONE, ([14, 9], []), ([40], [31])),
    "rank-penalty-opposed": Worked(BOTH, ([5], [3]), ([25], [26]), "Rang guerrier", "Rang chef"),
    "even-hits-weapon-die": Worked(ONE, ([8, 37], []), ([200], [163]), more=f"!arme {A} : petite dague"),
    "d20-versus-armour-class": Worked(
        ONE, ([12, 15, 6], [4]), ([30], [24]), b="AC 12", more=f"!arme {A} : sword, damage 1d8"
    ),
    "stat-die-plus-weapon-die": Worked(
        ONE, ([15, 4, 5], [3]), ([20], [11]), "Force d6", more=f"!arme {A} : épée, dégâts 1d8"
    ),
    "d6-attack-defence-bands": Worked(["attaque", "passe"], ([5], [3]), ([100], [81])),
    "d20-retaliation-table": Worked(ONE, ([8], []), ([90], [80])),
    "potential-percent-margin": Worked(BOTH, ([112], [87]), ([60], [48]), "Bonus 50", "Bonus 20"),
}


def test_every_file_has_its_exchange():
    assert {path.stem for path in FOLDER.iterdir()} == WORKED.keys()


@pytest.mark.parametrize("name", WORKED)
def test_the_worked_exchange(name):
    worked = WORKED[name]
    game = fight(read_text(FOLDER / f"{name}.toml"), worked.a, worked.b, worked.dice, worked.more)
    reply = play(game, *worked.actions)
    assert (gauges(game, A), gauges(game, B)) == worked.left, reply
    drawn = tuple([face for who, *faces in game.rolls if who == one for face in faces] for one in (A, B))
    assert drawn == worked.dice
    assert [one for one in (A, B) if game[one].out] == worked.out
    assert worked.winners in (None, [exchange["winner"] for exchange in game.exchanges])
    assert worked.next is None or game.state[1:] == (worked.next,)
