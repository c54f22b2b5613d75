"""Changes to a sheet: what they do, what is shown and saved, and how they are undone."""

import re

import pytest

from forumbot import secrecy
from forumbot.ledger.journal import EVENT
from forumbot.model.events import SheetChanged
from tests.thread import GUILLAUME, MARC, THUG, THUGS, Game, brawl, duel, elsewhere


def saved(game, name, system="ethificat"):
    return game.thread.ledger.sheets.find(system, name)


@pytest.fixture(params=["open", "paused", "closed", "none"])
def game(request):
    """Marc, wherever a GM may want to change him."""
    sheet = MARC.replace("\n", ", XP 50\n")
    opening = {"open": "", "paused": "!pause", "closed": "!fin"}.get(request.param)
    return Game(sheet if opening is None else f"!combat\n{sheet}{THUG}{opening}", {"Marc": [3]})


@pytest.mark.parametrize(
    ("command", "told", "undone"),
    [
        ("!fiche Marc : Santé 5", "Santé 10 → 5/10", "Santé 5 → 10/10"),
        ("!fiche Marc : Santé 12", "Santé 10/10 → 12/12", "Santé 12/12 → 10/10"),
        ("!fiche Marc : Santé 4/6", "Santé 10/10 → 4/6", "Santé 4/6 → 10/10"),
        ("!fiche Marc : Santé -3", "Santé 10 → 7/10", "Santé 7 → 10/10"),
        ("!fiche Marc : XP +10, Force +1", "Force 2 → 1 · XP 50 → 60", "Force 1 → 2 · XP 60 → 50"),
        ("!dégâts Marc : 1d6+1 (chute)", "Marc (chute) : Santé 10 → 6/10", "Santé 6 → 10/10"),
        ("!dégâts Marc 2 points de vie", "Santé 10 → 8/10", "Santé 8 → 10/10"),
        ("!dégâts Marc : XP 60", "XP 50 → 0", "XP 0 → 50"),
        ("!donne Marc : une corde et 2 potions", "corde 0 → 1 · potions 0 → 2", "corde 1 → 0 · potions 2 → 0"),
        ("!dépense Marc : XP 20, pour une leçon", "(pour une leçon) : XP 50 → 30", "XP 30 → 50"),
        ("!effet Marc : maudit, -1", "effet « maudit » (−1 aux jets)", "fin de l’effet « maudit »"),
    ],
)
def test_a_change_is_shown_journalled_and_undone(game, command, told, undone):
    before = saved(game, "Marc").sheet
    assert told in game.post("MJ", command)
    last = [
        one.event for one in game.thread.ledger.journal.entries(game.fight.key) if isinstance(one.event, SheetChanged)
    ]
    assert (last[-1].author.name, last[-1].changes[0].sheet) == ("MJ", "Marc")
    assert undone in game.post("MJ", "!annule fiche")
    assert saved(game, "Marc").sheet == before
    assert "Aucune fiche" in game.post("MJ", "!annule fiche")


@pytest.mark.parametrize(
    "command",
    [
        *(
            "!dégâts Marc",
            "!dégâts Marc : 2,5",
            "!dégâts Marc : 3 Mana",
            "!dégâts Marc : 3, 4",
            "!dégâts 3",
            "!soin Marc : -2",
        ),
        *("!dégâts Marc : 2 Force", "!dépense Marc : 10 XP, 1 potion", "!donne Marc : -3 XP", "!donne Marc : 1 Force"),
        *("!effet Marc : poison, 1 par tour", "!effet Marc : béni, +2 en Force", "!donne Marc : 1d6 or"),
    ],
)
def test_a_refused_change_changes_nothing(command):
    game = Game(MARC.replace("\n", ", XP 50\n"))
    before = saved(game, "Marc")
    assert "sans effet" in game.post("MJ", command)
    assert (saved(game, "Marc"), game.rolls) == (before, [])


def test_a_player_sees_and_spends_but_does_not_help_himself(game):
    assert "XP 50 → 45" in game.post("Marc", "!dépense 5 XP")
    for author, command in [
        ("Marc", "!donne Marc : 9 XP"),
        ("Marc", "!soin Marc : 9"),
        ("Badaud", "!dépense Marc : 9 XP"),
    ]:
        assert "sans effet" in game.post(author, command)
    assert "XP 55" in game.post("Marc", "!fiche Marc : XP +10")
    assert "XP 45" in game.post("Marc", "!fiche")
    assert "XP 45 → 55" in game.post("MJ", "!fiche Marc")


def test_undoing_an_exchange_takes_later_changes_off_the_saved_sheet():
    game = duel(", rythme rapide")
    game.post("MJ", "!donne Guillaume : 5 or")
    game.post("Guillaume", "!action manœuvre Voyou")
    game.post("MJ", "!fiche Guillaume : Force 5, or +10\n!arme Guillaume : dague")
    elsewhere(game, "MJ", "!donne Guillaume : 100 or")
    game.post("MJ", "!annule")
    sheet = saved(game, "Guillaume")
    assert (sheet.sheet.traits["Force"], sheet.sheet.traits["or"], sheet.weapons) == (3, 105, ())


def test_damage_stays_so_many_points_when_an_earlier_exchange_is_corrected():
    game = duel(", rythme rapide", {"Guillaume": [2], "Voyou": [7]})
    game.post("Guillaume", "!action attaque Voyou")
    assert game.health("Guillaume") == 8
    game.post("MJ", "!dégâts Guillaume : 3")
    game.post("MJ", "!corrige Guillaume : +2")
    assert game.health("Guillaume") == 7


def test_damage_can_end_a_fight_and_be_taken_back():
    game = duel()
    assert "Le combat est terminé" in game.post("MJ", "!dégâts Voyou : 30")
    assert "de nouveau sur pied" in game.post("MJ", "!annule")
    assert (game.fight.status, game.health("Voyou")) == ("open", 8)


def test_any_gauge():
    game = Game("!pj Marc : Force 1, PV 10, PE 5")
    assert "PE 5 → 3/5" in game.post("MJ", "!dégâts Marc : 2 PE")
    assert "PE 3 → 5/5" in game.post("MJ", "!repos Marc")


def test_the_dead_stay_dead():
    game = Game(
        "!combat brigandyne\n!pj Marc : COM 45, FOR 40, END 40, VOL 30\n!dégâts Marc : 99\n!effet Marc : mort\n!fin"
    )
    game.post("MJ", "!repos Marc\n!soin Marc : 5\n!combat brigandyne, blessures gardées, récupération 9\n!pj Marc")
    assert (game.health("Marc"), game["Marc"].out) == (0, True)


def test_a_sheet_shows_what_its_effects_do():
    game = brawl()
    game.post("MJ", "!effet Marc : béni, +2\n!effet Marc : régénération, 1d4 soins/tour")
    assert "béni (+2 aux jets) · régénération (regagne 1d4 Santé par tour)" in game.post("Marc", "!fiche")


def test_an_alias_lasts():
    game = Game(f"{MARC}!alias Marc : le Rouquin")
    game.post("MJ", f"!combat\n!pj Marc\n{THUG}!dégâts le Rouquin : 1")
    assert game.health("Marc") == 9


@pytest.mark.parametrize(
    ("sheet", "system"),
    [
        ("Force 4, Perception 2, Santé 14", "ethificat"),
        ("FOR 40, PER 30, Vitalité 14", "brigandyne"),
        ("Force 1, Attaque 3, Défense 2, PV 20", "dk"),
        ("FOR 3, AGI 3, VOL 3, LOG 2", "anarchy"),
        ("Aptitude Physique 12, Habileté 12, Constitution 10", "simplifie"),
        ("Force 4, Santé 14, système dk", "dk"),
    ],
)
def test_a_sheet_is_saved_in_the_one_system_that_it_fits(sheet, system):
    game = Game(f"!pj Marc : {sheet}")
    assert [name for name in game.thread.clerk.house.systems.names if saved(game, "Marc", name)] == [system]


def test_a_sheet_that_fits_two_systems_serves_in_both():
    game = Game("!pj Marc : Force 4, Santé 14\n!combat dk\n!pj Marc")
    assert game["Marc"].traits == {"Force": 4, "PV": 14}


@pytest.mark.parametrize(
    ("camp", "ally"), [("joueurs", "Marc"), ("des PJ", "Marc"), ("alliés", "Marc"), ("PNJ", "Voyou 1")]
)
def test_a_camp_may_name_a_side_that_is_there(camp, ally):
    game = brawl()
    game.post("MJ", f"!pnj Chien : Force 1, Santé 3, camp {camp}")
    assert game["Chien"].side == game[ally].side


@pytest.mark.parametrize(
    ("first", "more", "last"),
    [
        (THUGS, "!pnj Voyou", "Voyou 3"),
        (THUGS, THUG, "Voyou 3"),
        (THUG, "!pnj Voyou x2", "Voyou 3"),
        (THUG, THUG, "Voyou 2"),
    ],
)
def test_reinforcements_are_numbered(first, more, last):
    assert list(Game(f"!combat\n{MARC}{first}{more}").fight.scene.fighters)[-1] == last


def test_other_scores_for_a_lone_npc_are_not_taken_for_another():
    assert "déjà dans le combat" in duel().post("MJ", "!pnj Voyou : Force 3, Santé 8")


def secret():
    game = Game()
    game.post("MJ", "!pnj Roche : Force 2, Bagarre 2, Initiative 4, Santé 719, Lycanthropie 431", staff=True)
    return game


def test_no_change_shows_a_secret_figure():
    game = secret()
    game.post("MJ", "!fiche Roche\n!dégâts Roche : 1\n!fiche Rocher : Force 1")
    game.post("MJ", f"!combat\n{GUILLAUME}!pnj Roche")
    game.post(
        "MJ",
        "!dégâts Roche : 1d6\n!fiche Roche : Lycanthropie +1\n!dépense Roche : 999 Lycanthropie\n!annule\n!repos Roche",
    )
    game.post("Guillaume", "!fiche Roche")
    events = [secrecy.public(entry.event) for entry in game.thread.ledger.journal.entries("1-1")]
    shown = "\n".join([*game.said, *(EVENT.to_json(event) for event in events if isinstance(event, SheetChanged))])
    assert "tient bon" in shown
    assert not re.search(r"\b(7[01]\d|43\d)\b|Lycanthropie", shown)


@pytest.mark.parametrize(
    "probe",
    [
        "!jet {}",
        "!jet 2d6+{}",
        "!jet {}, diff 3",
        "!dépense 1 {}",
        "!fiche Guillaume : {} 1",
        "[HRP]je lance 1d20+{}[/HRP]",
    ],
)
@pytest.mark.parametrize(("held", "other"), [("lycanthropie", "misanthropie"), ("Lycanthrope", "Misanthrope")])
def test_a_player_is_answered_alike_whether_or_not_a_secret_sheet_has_the_trait(probe, held, other):
    replies = []
    for word in (held, other):
        game = secret()
        game.post("MJ", f"!combat\n{GUILLAUME}!pnj Roche")
        replies.append(game.post("Guillaume", probe.format(word)).replace(word, "…"))
    assert replies[0] == replies[1]


def test_a_gms_slip_does_not_bring_a_secret_name_out():
    game = secret()
    assert "Roche »" not in game.post("MJ", "!fiche Rocher : Force 1")
    game.post("MJ", f"!combat\n{GUILLAUME}!pnj Roche")
    assert "Lycanthropie" not in game.post("MJ", "!jet Roche : 1d20+Lycanthrope")


@pytest.mark.parametrize("name", ["béni +2", "poison 1 dégât par tour", "+2"])
def test_a_figure_in_an_effects_name_is_only_its_name_and_the_gm_is_told(name):
    game = brawl()
    assert "après une virgule" in game.post("MJ", f"!effet Marc : {name}, 2 tours")
    assert (game["Marc"].effects, game["Marc"].figures) == ({name: 2}, {})


def test_a_duration_may_follow_a_figure_with_no_comma():
    assert "tour 3" in brawl().post("MJ", "!effet Marc : feu, 1d6 dégâts/tour pendant 3 tours")


def test_the_name_may_come_last():
    game = brawl()
    game.post("MJ", "!dégâts 3 à Marc, chute\n!donne 2 boîtes à musique à Marc et Guillaume")
    assert (game.health("Marc"), game["Guillaume"].traits["boîtes à musique"]) == (7, 2)


def test_a_group_includes_the_first_of_its_name():
    game = Game(f"!combat\n{MARC}{THUG}{THUG}!dégâts Voyous : 1\n!dégâts Voyou : 1")
    assert (game.health("Voyou"), game.health("Voyou 2")) == (6, 7)


@pytest.mark.parametrize("aside", ["avec un modificateur 3", "avec la Force 3"])
def test_a_figure_that_may_be_meant_to_count_is_never_taken_for_a_reason(aside):
    assert "sans effet" in brawl().post("Marc", f"!jet 1d20, {aside}")
