from dataclasses import replace

import pytest

from forumbot.errors import Refusal
from forumbot.model.memo import CommandText
from forumbot.model.sheet import Sheet
from forumbot.procedure.commands.table import read
from forumbot.reading.commands import read_sheet, read_weapon
from forumbot.reading.context import Context
from forumbot.reading.orders import Enlist
from rules.registry import SYSTEMS
from rules.scene import Weapon

CONTEXT = Context("fr", SYSTEMS["ethificat"], "MJ")
TRAITS = {"Force": 3, "Armes blanches": 2, "Santé": 10}


@pytest.mark.parametrize(
    "text",
    [
        "Force 3, Armes blanches 2, Santé 10",
        "FORCE : 3 ; melee=2 ; pv\u00a0:\u00a010.",
        "Strength 3, Melee 2, Health 10",
        "For3 Mêlée 2 Santé 10",
        "Force 3 - Mêlée 2 / Santé 10",
        "Force 3 | Mêlée 2 et Santé 10",
        "3 en Force, 2 Mêlée, 10 PV",
        "Force : 3\r\nArmes blanches : 2\r\n\r\nSanté : 10",
        "Attributs :\n- Force ..... 3\n• Santé (10)\nCompétences : Arme blanche - 2",
        "Force\t3\nMêlée\t2\nSanté\t10",
        "Trait\tValeur\nForce\t3\tMêlée :\t2\nSanté 10",
        "Force\tMêlée\tVigueur\tSanté\n3\t2\t-\t10",
        "| Force | Mêlée | Santé |\n|---|---|---|\n| 3 | 2 | 10 |",
        "Force\n3\nMêlée\n2\nSanté\n10",
        "Force ●●●○○\nMêlée : ★ ★ ☆\nSanté 10",
        "Force 3/5, Mêlée 2 %, San\u200bté 10",
        "Force (FOR) +3, Mêlée 2, Sante\u0301 10",
    ],
)
def test_layouts(text):
    assert read_sheet(text, CONTEXT) == Sheet(TRAITS)


@pytest.mark.parametrize(
    ("text", "sheet"),
    [
        ("Santé 5/10", Sheet({"Santé": 5}, {"Santé": 10})),
        ("Santé ●●○", Sheet({"Santé": 2}, {"Santé": 3})),
        ("Force -1, Vigueur : − 2, Dex –3", Sheet({"Force": -1, "Vigueur": -2, "Dextérité": -3})),
        ("Sang-froid 4, Premiers soins 45 %", Sheet({"Sang-froid": 4, "Premiers soins": 45})),
        ("« Forge » 2", Sheet({"Forge": 2})),
        ("compte : @Gui_42, camp Les Rouges", Sheet(account="Gui_42", camp="Les Rouges")),
        ("compte\t#12", Sheet(account="#12")),
        ("spécialités : épée, fusil, Force 1", Sheet({"Force": 1}, features={"specialities": ("épée", "fusil")})),
        ("spé épée, spé Bagarre", Sheet(features={"specialities": ("épée", "Bagarre")})),
    ],
)
def test_values(text, sheet):
    assert read_sheet(text, CONTEXT) == sheet


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Forse 3", "misspelt_trait"),
        ("Bagare 3", "misspelt_trait"),
        ("Force", "figure_needed"),
        ("Force trois", "figure_needed"),
        ("Force 2.5", "figure_needed"),
        ("Force 2d6", "figure_needed"),
        ("Force 2,5", "unknown_argument"),
        ("Force Bagarre 2", "figure_needed"),
        ("Force 3, For 4", "given_twice"),
        ("Force 10000", "out_of_range"),
        ("Santé 12/10", "out_of_range"),
        ("Santé -3", "signed_gauge"),
        ("Force\tBagarre\tSanté\n3\t2", "figure_needed"),
        (", ".join(f"z{a}{b} 1" for a in "abcdfghijkl" for b in "abcdfghijkl"), "too_many_traits"),
    ],
)
def test_refused_sheets(text, key):
    with pytest.raises(Refusal) as caught:
        read_sheet(text, CONTEXT)
    assert caught.value.key == key


@pytest.mark.parametrize(
    ("text", "name", "copies", "traits"),
    [
        ("Voyou x4 : Force 2", "Voyou", 4, {"Force": 2}),
        ("Voyou ×4: Force 2", "Voyou", 4, {"Force": 2}),
        ("Voyou (X 4) : Force 2", "Voyou", 4, {"Force": 2}),
        ("4x Voyou : Force 2", "Voyou", 4, {"Force": 2}),
        ("Voyou x4 Force 2", "Voyou", 4, {"Force": 2}),
        ("Voyou x4", "Voyou", 4, {}),
        ("Max 4", "Max 4", None, {}),
        ("Force Rouge : Force 2", "Force Rouge", None, {"Force": 2}),
        ("Jean-Luc d’Arc Force : 2", "Jean-Luc d’Arc", None, {"Force": 2}),
        ("Roche, Force 2", "Roche", None, {"Force": 2}),
        ("Roche\nForce : 2\nSanté : 8", "Roche", None, {"Force": 2, "Santé": 8}),
        ("Roche :\nForce\tSanté\n2\t8", "Roche", None, {"Force": 2, "Santé": 8}),
    ],
)
def test_enlisting(text, name, copies, traits):
    assert read(CommandText("pnj", text), CONTEXT) == Enlist(name, False, Sheet(traits), copies)


@pytest.mark.parametrize(
    ("text", "key"),
    [("Force 3, Santé 8", "name_needed"), ("", "name_needed"), ("Rat x101", "out_of_range"), ("Tous", "reserved_name")],
)
def test_refused_names(text, key):
    with pytest.raises(Refusal) as caught:
        read(CommandText("pnj", text), CONTEXT)
    assert caught.value.key == key


@pytest.mark.parametrize(
    "text",
    [
        "épée longue, bonus 2, allonge 1",
        "épée longue (bonus +2, allonge 1)",
        "épée longue bonus 2 allonge 1",
        "épée longue : bonus : 2 ; 1 d'allonge ; spécialité non",
        "épée longue, +2 de bonus, reach=1",
    ],
)
def test_weapons(text):
    assert read_weapon(text, CONTEXT) == Weapon("épée longue", {"bonus": 2, "reach": 1})


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("épée +2", "figure_in_weapon_name"),
        ("bonus 2", "name_needed"),
        ("épée, bonnus 2", "misspelt"),
        ("épée, bonus", "figure_needed"),
        ("épée, bonus 1.5", "figure_needed"),
        ("épée, allonge -1", "out_of_range"),
    ],
)
def test_refused_weapons(text, key):
    with pytest.raises(Refusal) as caught:
        read_weapon(text, CONTEXT)
    assert caught.value.key == key


def test_the_catalogue_expands_and_typed_arguments_override_it():
    context = replace(CONTEXT, weapons={"Rapière": "bonus 2, allonge 3"}, armour={"cotte": "Vigueur 2, Initiative 1"})
    assert read_weapon("rapiere, bonus 1", context) == Weapon("rapiere", {"bonus": 1, "reach": 3})
    assert read_sheet("Initiative 4, armure : Cotte", context).traits == {"Vigueur": 2, "Initiative": 4}
    with pytest.raises(Refusal, match="Rapière"):
        read_weapon("rappière", context)
