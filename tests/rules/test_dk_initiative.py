import pytest

from rules import play
from rules.dice import read_faces
from rules.dk import DK
from rules.scene import Modifier
from rules.table import Rolled, Table
from tests.rules.harness import Bout, act, fighter

SPEED = {"Orque": 1, "Kora": 3, "Gobelin": 4, "Bran": 5}
PLAYERS = ("Kora", "Bran")
BRAWL = {name: act("attack", "Orque" if name in PLAYERS else "Kora") for name in SPEED}


def skirmish(**options):
    fighters = (fighter(name, {"Initiative": speed, "PV": 9}, player=name in PLAYERS) for name, speed in SPEED.items())
    return Bout(DK(), *fighters, **options)


def order(bout, intentions=BRAWL, **dice):
    """Who is to act, once every face given has been drawn for initiative."""

    def supply(checks):
        return [Rolled(check, read_faces(check.formula, [dice[check.fighter].pop(0)])) for check in checks]

    bout.scene.intentions = dict(intentions)
    bout.scene = play.begin_round(bout.system, bout.scene, Table(supply))
    assert not any(dice.values())
    return [pairing.fighters[0] for pairing in bout.system.plan(bout.scene)]


def next_round(bout):
    bout.scene = play.end_round(bout.system, bout.scene, Table(None))


def test_by_groups_player_characters_go_first_with_no_roll():
    assert order(skirmish()) == ["Kora", "Bran", "Orque", "Gobelin"]


@pytest.mark.parametrize(("lasts", "then"), [(False, "Kora"), (True, "Orque")])
def test_an_ambush_puts_the_whole_side_first(lasts, then):
    bout = skirmish(ambush_lasts=lasts)
    bout["Gobelin"].has_surprise = True
    assert order(bout) == ["Orque", "Gobelin", "Kora", "Bran"]
    next_round(bout)
    assert order(bout)[0] == then


def test_individual_initiative_is_rolled_each_round():
    bout = skirmish(initiative="individual")
    assert order(bout, Orque=[15], Kora=[5], Gobelin=[6], Bran=[9]) == ["Orque", "Bran", "Gobelin", "Kora"]
    next_round(bout)
    assert order(bout, Orque=[1], Kora=[20], Gobelin=[6], Bran=[2]) == ["Kora", "Gobelin", "Bran", "Orque"]


def test_ties_go_to_player_characters_then_to_the_roster():
    bout = skirmish(initiative="individual")
    assert order(bout, Orque=[9], Kora=[7], Gobelin=[6], Bran=[5]) == ["Kora", "Bran", "Orque", "Gobelin"]


def test_tied_player_characters_who_face_each_other_roll_again_among_themselves():
    bout = skirmish(initiative="individual")
    feud = BRAWL | {"Kora": act("attack", "Bran"), "Bran": act("attack", "Kora")}
    names = order(bout, feud, Orque=[9], Gobelin=[7], Kora=[7, 12, 1], Bran=[5, 10, 20])
    assert names == ["Gobelin", "Bran", "Kora", "Orque"]


def test_an_initiative_modifier_counts_once():
    bout = skirmish(initiative="individual")
    bout["Kora"].modifiers = (Modifier(5, "initiative"), Modifier(-9))
    assert order(bout, Orque=[1], Kora=[5], Gobelin=[1], Bran=[7])[:2] == ["Kora", "Bran"]
    assert bout["Kora"].modifiers == (Modifier(-9),)


def test_surprise_beats_the_roll():
    bout = skirmish(initiative="individual")
    bout["Orque"].has_surprise = True
    assert order(bout, Orque=[1], Kora=[20], Gobelin=[9], Bran=[1]) == ["Orque", "Kora", "Gobelin", "Bran"]


def test_only_a_newcomer_rolls_in_mid_round():
    bout = skirmish(initiative="individual")
    order(bout, Orque=[15], Kora=[5], Gobelin=[6], Bran=[9])
    bout.scene.fighters["Loup"] = fighter("Loup", {"PV": 5}, side="npcs")
    assert order(bout, BRAWL | {"Loup": act("attack", "Kora")}, Loup=[15])[:3] == ["Orque", "Loup", "Bran"]


@pytest.mark.parametrize(
    ("options", "dice", "first"),
    [
        ({}, {"Bran": [10], "Gobelin": [12]}, ["Orque", "Gobelin"]),
        ({}, {"Bran": [10], "Gobelin": [11]}, ["Kora", "Bran"]),
        ({"joint_roller": "worst"}, {"Kora": [10], "Orque": [13]}, ["Orque", "Gobelin"]),
    ],
)
def test_joint_initiative_is_one_roll_a_side(options, dice, first):
    assert order(skirmish(initiative="joint", **options), **dice)[:2] == first


def test_house_rule_cooperation_bonus():
    bout = skirmish(initiative="joint", cooperation_bonus=2)
    bout["Orque"].out = True
    intentions = {"Kora": act("attack", "Gobelin"), "Gobelin": act("attack", "Kora")}
    assert order(bout, intentions, Bran=[10], Gobelin=[13]) == ["Kora", "Gobelin"]


@pytest.mark.parametrize(
    ("intention", "place", "step"),
    [
        (act("attack", "Orque", after="bran"), 1, ("Orque", "attack")),
        (act("attack", "Gobelin", after="l’orque"), 2, ("Gobelin", "attack")),
        (act("wait", "Orque"), 2, ("Orque", "attack")),
        (act("wait", "Bran", then_shoot="Gobelin"), 1, ("Gobelin", "shoot")),
        (act("attack", "Orque", last=True), 3, ("Orque", "attack")),
    ],
)
def test_waiting(intention, place, step):
    bout = skirmish()
    assert order(bout, BRAWL | {"Kora": intention}).index("Kora") == place
    pairing = bout.system.plan(bout.scene)[place]
    assert (pairing.fighters[1], pairing.kind) == step


def test_waiting_for_an_ally_keeps_to_the_current_opponent():
    bout = skirmish()
    bout["Kora"].opponent = "Gobelin"
    order(bout, BRAWL | {"Kora": act("wait", "Bran")})
    assert bout.system.plan(bout.scene)[1].fighters == ("Kora", "Gobelin")


def test_two_who_wait_for_each_other_both_act():
    assert order(skirmish(), {"Kora": act("wait", "Orque"), "Orque": act("wait", "Kora")}) == ["Kora", "Orque"]


def test_an_ambush_sets_the_order_of_groups_for_good_but_not_that_of_a_joint_roll():
    for mode, dice, leader in (("groups", {}, "Orque"), ("joint", {"Kora": [20], "Orque": [1]}, "Kora")):
        bout = Bout(
            DK(),
            fighter("Kora", {"PV": 9}, player=True),
            fighter("Orque", {"PV": 9}, has_surprise=True),
            initiative=mode,
        )
        bout.round({}, dice)
        bout.round({}, dice)
        bout.scene.intentions = {"Kora": act("attack", "Orque"), "Orque": act("attack", "Kora")}
        assert bout.system.plan(bout.scene)[0].fighters[0] == leader
