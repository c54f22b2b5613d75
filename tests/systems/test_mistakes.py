"""A mistake is named with its line and its fix, in the file's language. Nothing else may come of a bad file."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

from forumbot.languages import LANGUAGES, system_words
from forumbot.offline import simulation
from forumbot.systems import with_files
from forumbot.systems.example import example
from forumbot.systems.loading import read_system
from forumbot.systems.mistakes import Mistakes
from rules.errors import MissingTrait
from rules.scene import Intention
from tests.rules.harness import Bout, fighter

FILES = sorted(Path(__file__).parent.glob("*/*.toml"))
GOOD = """nom = "Essai"
[fiche]
Force = 2
Rang = ["novice", "maître"]
[jauges]
PV = 40
Mana = 10
[attaque]
jet = "1d6"
dégâts = "5 + Force"
[attaque.résultats]
Raté = "1-3"
Touché = "4-6"
"""
DOUBLING = (
    "\n".join(f'N{"x" * at} = "N{"x" * (at + 1)} + N{"x" * (at + 1)}"' for at in range(30)) + f"\nN{'x' * 30} = 1"
)


def mistakes(text):
    with pytest.raises(Mistakes) as raised:
        read_system(text)
    return raised.value.found


@pytest.mark.parametrize(
    ("right", "wrong", "line", "advice"),
    [
        ('nom = "Essai"', "", 1, 'nom = "Mon système"'),
        ('"Essai"', '"Essai', 1, "guillemet"),
        ('"Essai"', '"dK"', 1, "fourni avec le bot"),
        ('"Essai"', '"[b]Essai"', 1, "Le signe « [ »"),
        ('nom = "Essai"', '```toml\nnom = "Essai"', 1, "accents graves"),
        ("[fiche]", "[fiches]", 2, "Vouliez-vous dire « fiche » ?"),
        ("[fiche]", "[fiche", 2, "pas refermé"),
        ("Force = 2", "Force : 2", 3, "signe `=`"),
        ("Force = 2", "Force = 2\nForce = 3", 4, "déjà donné"),
        ("Force = 2", 'Force = "Force + 1"', 3, "à partir de lui-même"),
        ("Mana = 10", "force = 10", 7, "déjà autre chose, ligne 3"),
        ("Mana = 10", 'rythme = "rapide"', 7, "tout en haut"),
        ("PV = 40", 'PV = "4d10"', 6, "pas de dé"),
        ("PV = 40", 'PV = "Force de la cible"', 6, "pas de cible"),
        ("PV = 40", 'PV = { selon = "Rang", novise = 3 }', 6, "« novice » ?"),
        ("PV = 40", "PV = { max = 40 départ = 3", 6, "accolade"),
        ('"1d6"', '"1d6 >= 4"', 9, "`réussite`"),
        ('"1d6"', '"1d6 +"', 9, "trop tôt"),
        ('"1d6"', '"1d1"', 9, "de 2 à 1000 faces"),
        ('jet = "1d6"', "", 11, 'jet = "1d6"'),
        ('dégâts = "5 + Force"', "", 8, "ne fait perdre de PV"),
        ("dégâts =", "dégas =", 10, "Vouliez-vous dire « dégâts » ?"),
        ("5 + Force", "5 + Force magique", 10, "« Force magique »"),
        ("5 + Force", "2 Force", 10, "manque peut-être un signe"),
        ("5 + Force", "5 + Rang", 10, "un mot, pas un nombre"),
        ("5 + Force", "marge", 10, "à quoi comparer"),
        ("5 + Force", "Force de l'arme", 10, "[armes]"),
        ("5 + Force", "__import__('os').system('x')", 10, "déclaré nulle part"),
        ("5 + Force", "(" * 99 + "1" + ")" * 99, 10, "trop d’étages"),
        ('"4-6"', '"5-6"', 11, "« 4 »"),
        ('"1-3"', "{}", 11, "cache les résultats suivants"),
        ('"1-3"', '{ si = "jet > 1 et 3" }', 12, "comparaison entière"),
        ("Touché", "Normal", 13, "est-il une réussite"),
        ('"4-6"', '{ sur = "4-6", dégâts = 9 }', 10, "ne servent jamais"),
        ('"4-6"', '{ sur = "4-6", effet = "Poison" }', 13, "[effets]"),
        ('"4-6"', '"4-6"\n[sorts]\nFeu = { coût = "4 Manna" }', 15, "« Mana » ?"),
        ('"4-6"', '"4-6"\n[sorts]\nA = { comme = "B" }\nB = { comme = "A" }', 15, "se copier"),
        ('"4-6"', '"4-6"\n[effets]\nGel = { passe son tour = "oui" }', 15, "durée = 1"),
        ('"4-6"', '"4-6"\n[effets]\nGel = { jet = "dé" }', 15, "pas ici"),
        ('"4-6"', f'"4-6"\n[calculs]\n{DOUBLING}', 15, "trop de calculs"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_has_its_line_and_its_fix(right, wrong, line, advice):
    first = mistakes(GOOD.replace(right, wrong))[0]
    assert (first.line, advice in first.problem) == (line, True), first


def test_several_are_found_at_once_and_in_the_files_language():
    text = example("en", "Blades").replace("5 + Strength", "5 + Strenght").replace("duration", "duraton")
    assert [str(mistake).partition("): ")[0] for mistake in mistakes(text)] == [
        "line 19 (attack.damage",
        "line 32 (effects.Burning.duraton",
    ]


@pytest.mark.parametrize(
    ("right", "typed"),
    [
        ("dégâts", '"dégâts"'),
        ("dégâts", "DEGATS"),
        ("dégâts", "de\u0301ga\u0302ts"),
        ("dégâts", "damage"),
        ('"5 + Force"', "« 5 + Force »"),
        ('"5 + Force"', "“5 + Force”"),
        ('"5 + Force"', "5 + Force  # sans guillemets"),
        (" = ", "\u00a0=\u202f"),
        ("\n", "\r\n"),
        ("PV = 40", "PV = {\n  max = 40,  # à revoir\n}"),
        ("PV = 40", 'PV = "40"'),
        (
            '[attaque.résultats]\nRaté = "1-3"\nTouché = "4-6"',
            'résultats = [{ nom = "Raté", sur = "1-3" }, { nom = "Touché", sur = "4-6" }]',
        ),
    ],
)
def test_a_file_reads_the_same_however_it_is_typed(right, typed):
    one, other = (read_system(text).definition for text in (GOOD, GOOD.replace(right, typed)))
    assert (one.moves, one.gauges, one.traits) == (other.moves, other.gauges, other.traits)


def test_two_files_cannot_share_a_name(tmp_path):
    for name in ("un.toml", "deux.toml"):
        (tmp_path / name).write_text(GOOD, "utf-8")
    with pytest.raises(Mistakes, match=r"un\.toml, ligne 1 : Un autre fichier"):
        with_files([tmp_path])


def mangled(text, draw):
    """With a line dropped, moved or cut, or given the value of another."""
    lines = text.splitlines()
    at, other = draw.randrange(len(lines)), draw.choice(lines)
    cut = draw.randrange(len(lines[at]) + 1)
    swapped = f"{lines[at].partition('=')[0]}={other.partition('=')[2]}"
    odd = f"{lines[at].partition('=')[0]}= {draw.choice(['[]', '{}', 'true', '-1', '[[1]]', '0', '0.5', chr(34) * 2])}"
    lines[at] = draw.choice(["", f"{other}\n{lines[at]}", lines[at][:cut] + lines[at][cut + 1 :], swapped, odd])
    return "\n".join(lines)


def play_or_refuse(text, draw):
    with suppress(Mistakes, MissingTrait):
        system = read_system(text)
        for language in LANGUAGES:
            system_words(language, system)
        bout = Bout(system, fighter("A", {}, player=True), fighter("B", {}))
        bout.scene.takes_turns = draw.random() < 0.5
        for name, other in ("AB", "BA"):
            action = draw.choice(list(system.definition.moves))
            targets = (other,) if system.action(action).target == "opponent" else ()
            bout.scene.intentions[name] = Intention(action, targets)
        return simulation.play_out(system, bout.scene, draw, 4)
    return None


def test_a_mangled_file_is_refused_or_plays():
    draw = random.Random(1)
    played = [play_or_refuse(mangled(path.read_text("utf-8"), draw), draw) for path in FILES for _ in range(4)]
    assert 0 < played.count(None) < len(played)
