import re
from pathlib import Path

import pytest

from forumbot.errors import UserError
from forumbot.model.sheet import SavedSheet, Sheet
from forumbot.settings import bestiary, house_rules
from rules.house import HouseRules
from rules.registry import SYSTEMS
from rules.scene import TableRow, Weapon

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "house-rules.example.toml"
ROW = "[[brigandyne.tables.sequelles]]\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "règles.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
def test_the_example_holds_every_house_rule_at_its_default(system):
    rules = house_rules.load(EXAMPLE, "fr")[system.name]
    assert rules.options == system.default_options()
    assert set(rules.tables) == set(system.table_names)
    for rule in system.options + system.house_rules:
        assert re.search(rf"^(# )?{rule.key} = ", EXAMPLE.read_text("utf-8"), re.MULTILINE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_file_as_windows_saves_it(saved, encoding):
    text = '[Ethificat]\r\nreach_bonus = 2\r\n[Ethificat.weapons]\r\n"épée" = "bonus 2"\r\n'
    expected = HouseRules({"reach_bonus": 2}, weapons={"épée": "bonus 2"})
    assert house_rules.load(saved(text, encoding), "fr") == {"ethificat": expected}


def test_a_table_is_sorted_and_its_changes_are_read(saved):
    text = f'{ROW}from = 9\ntext = "b"\ntraits = "Mouvement -5, PV -2"\n{ROW}from = 1\nto = 8\ntext = "a"'
    rows = (TableRow(1, 8, "a"), TableRow(9, 9, "b", {"MOU": -5, "Vitalité": -2}))
    assert house_rules.load(saved(text), "fr")["brigandyne"].tables == {"sequelles": rows}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[etificat]", "did you mean `ethificat`"),
        ("reach_bonus = 2", "below its system's name"),
        ("dk = 2", r"dk: should be a table"),
        ("[simplifie]\n[malefices]", "already has its rules"),
        ("[ethificat]\nreach_bonnus = 2", "ethificat: unknown key `reach_bonnus`; did you mean `reach_bonus`"),
        ("[ethificat.weapon]", "did you mean `weapons`"),
        ("[ethificat]\nreach_bonus = -1", "ethificat.reach_bonus: should be a whole number from 0"),
        ("[ethificat]\nreach_bonus = true", "whole number"),
        ('[ethificat]\nout_at_zero = "non"', "true or false"),
        ('[ethificat]\ndefault_range = "shrot"', "did you mean `short`"),
        ('[ethificat.weapons]\nsabre = "bonnus 2"', r"ethificat.weapons.sabre: .*bonnus 2.*bonus"),
        ("[ethificat.weapons]\nsabre = 2", "some text"),
        ('[ethificat.weapons]\nepee = "bonus 1"\n"Épée" = "bonus 2"', "reads the same as `epee`"),
        ('[dk.weapons]\nsabre = "dégâts 2x6"', "dk.weapons.sabre: "),
        ('[brigandyne.armour]\ncuir = "Protecton 1"', "armour.cuir: .*Protection"),
        ("[[dk.tables.sequelles]]", "uses no table"),
        ("[[brigandyne.tables.sequeles]]", "did you mean `sequelles`"),
        (f'{ROW}form = 1\ntext = "a"', r"sequelles\[1\]: unknown key `form`; did you mean `from`"),
        (f"{ROW}from = 1", r"sequelles\[1\].text: is missing"),
        (f'{ROW}from = 5\nto = 4\ntext = "a"', "to: should be a whole number from 5"),
        (f'{ROW}from = 1\nto = 5\ntext = "a"\n{ROW}from = 5\ntext = "b"', "two rows hold 5"),
    ],
)
def test_a_mistake_in_the_house_rules_is_named(saved, text, message):
    with pytest.raises(UserError, match=rf"règles.toml: .*{message}"):
        house_rules.load(saved(text), "fr")


def test_the_example_bestiary():
    sheets = bestiary.load(ROOT / "bestiary.example.toml", "fr", {})
    assert [(sheet.system, sheet.name, sheet.is_secret) for sheet in sheets] == [
        ("ethificat", "Contrebandier", True),
        ("brigandyne", "Ogre des marais", True),
        ("dk", "Molosse", True),
    ]
    assert sheets[1].sheet.features == {"size": "large"}


def test_an_entry_takes_the_forums_weapons(saved):
    path = saved('system = "ethificat"\n[[npc]]\nname = "Rat"\nsheet = "Force 1, PV 3"\nweapons = "dents"')
    assert bestiary.load(path, "fr", {"ethificat": HouseRules(weapons={"dents": "bonus 1"})}) == (
        SavedSheet("ethificat", "Rat", False, Sheet({"Force": 1, "Santé": 3}), (Weapon("dents", {"bonus": 1}),), True),
    )


def test_an_entry_with_no_system_serves_those_that_can_read_it(saved):
    path = saved('[[npc]]\nname = "Rat"\nsheet = "Force 1, Santé 3"\nweapons = ["dents, bonus 1, allonge 1"]')
    assert [sheet.system for sheet in bestiary.load(path, "fr", {})] == ["ethificat"]
    path = saved('[[npc]]\nname = "Rat"\nsheet = "Force 1, Santé 3"')
    assert {sheet.system for sheet in bestiary.load(path, "fr", {})} >= {"ethificat", "dk"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('shet = "Santé 3"', "did you mean `sheet`"),
        ('sheet = "Santé 3"\nsystem = "ethifica"', "did you mean `ethificat`"),
        ('sheet = "Force 1, Bagare 2, Santé 3"', r"npc\[1\] \(Rat\): .*Bagarre.*read as `ethificat`"),
        ('sheet = "Force 1"\nsystem = "ethificat"', "Santé"),
        ('sheet = "Santé 3, compte Marc"\nsystem = "ethificat"', "Rat"),
        ('sheet = "Santé 3"\n[[npc]]\nname = "rat"\nsheet = "Santé 4"', r"npc\[2\].*already taken"),
    ],
)
def test_a_mistake_in_a_bestiary_is_named(saved, entry, message):
    with pytest.raises(UserError, match=message):
        bestiary.load(saved(f'[[npc]]\nname = "Rat"\n{entry}'), "fr", {})
