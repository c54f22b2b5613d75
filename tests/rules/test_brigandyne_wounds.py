"""Shots, serious wounds, and what becomes of the fallen."""

import pytest

from rules.errors import RuleError
from rules.scene import Gauge, TableRow
from rules.system import Outcome
from tests.rules.brigandyne_cast import CROSSBOW, DAGGER, SPEAR, SWORD, SYSTEM, bandit, bout, duel, hero, target
from tests.rules.harness import act, weapon

WAIT = act("pass")
HEAL = {"Marc": act("heal", "Ulric")}


def shoot(fight, *faces, action="shoot", **arguments):
    return duel(fight, *faces, ulric=act(action, "Bandit", **arguments), foe=WAIT)


def felled(picks=None, **options):
    """Ulric falls in round 1."""
    fight = bout(hero(Vitalité=4), hero(name="Marc"), bandit(), **options)
    duel(fight, 75, 12, picks=picks)
    return fight


def test_a_shot_is_a_plain_test_of_tir():
    fight = bout(hero(SWORD, CROSSBOW), bandit())
    assert shoot(fight, 47) == Outcome("Ulric", {"Ulric": 47}, {"Ulric": 55}, {"Bandit": 7 + 5 - 2})
    assert shoot(fight, 47, difficulty=-10) == Outcome(None, {"Ulric": 47}, {"Ulric": 45})


def test_a_critical_shot_explodes():
    assert shoot(bout(hero(CROSSBOW), bandit()), 30, 4).damage == {"Bandit": 10 + 4 + 5 - 2}


@pytest.mark.parametrize(("size", "needed"), [("small", 45), ("medium", 55)])
def test_a_target_two_sizes_smaller_is_harder_to_hit(size, needed):
    fight = bout(hero(CROSSBOW, features={"size": "large"}), bandit(features={"size": size}))
    assert shoot(fight, 11).needed == {"Ulric": needed}


def test_a_thrown_weapon_deals_its_usual_damage_and_is_gone_until_picked_up():
    fight = bout()
    assert shoot(fight, 15, action="throw").damage == {"Bandit": 5 + 4 - 2}
    with pytest.raises(RuleError, match="nothing_to_shoot"):
        shoot(fight, 15, action="throw")
    fight.round({"Ulric": act("rearm")})
    assert target(fight) == 60


def test_shooting_with_a_melee_weapon_throws_it_and_the_next_one_is_drawn():
    fight = bout(hero(CROSSBOW, SWORD, DAGGER), bandit())
    shoot(fight, 99, weapon="épée")
    assert duel(fight, 15).damage == {"Bandit": 5 + 3 - 2}


def test_only_a_spear_is_thrown_to_medium_range():
    assert shoot(bout(hero(SPEAR), bandit()), 15, action="throw", range="medium").winner == "Ulric"
    for thrown, distance in ((SWORD, "medium"), (SPEAR, "long")):
        with pytest.raises(RuleError, match="out_of_range"):
            shoot(bout(hero(thrown), bandit()), 15, action="throw", range=distance)


def test_on_the_ground_a_crossbow_deals_one_less_and_a_longbow_is_useless():
    assert shoot(bout(hero(CROSSBOW, effects=["prone"]), bandit()), 15).damage == {"Bandit": 7}
    with pytest.raises(RuleError, match="nothing_to_shoot"):
        shoot(bout(hero(weapon("arc long", ranged=True), SWORD, effects=["prone"]), bandit()), 15)


@pytest.mark.parametrize(
    ("faces", "protection", "is_serious"),
    [([77], 1, False), ([78, 45], 1, True), ([78, 44], 0, True), ([78, 100], 0, True), ([78, 1], 1, True)],
)
def test_half_of_vitality_is_a_serious_wound_and_a_double_dents_the_armour(faces, protection, is_serious):
    fight = bout()
    duel(fight, *faces)
    assert (fight["Ulric"].traits["Protection"], "maimed" in fight["Ulric"].effects) == (protection, is_serious)


def test_the_explosion_comes_before_the_serious_wounds_die():
    fight = bout()
    assert duel(fight, 70, 1, 45).damage == {"Ulric": 13}
    assert [check.purpose for check in fight.checks] == ["melee", "explosion", "sequel"]


def test_an_npc_rolls_for_no_serious_wound():
    fight = bout(hero(), bandit(Vitalité=12))
    duel(fight, 19)
    assert (fight["Bandit"].left(), len(fight.checks)) == (1, 1)


def test_the_forums_table_applies_at_once():
    fight = bout()
    rows = (TableRow(1, 40, "Balafre"), TableRow(41, 100, "Main brisée", {"COM": -5, "Vitalité": -2, "MAG": -5}))
    fight.scene.tables = {"sequelles": rows}
    duel(fight, 78, 45)
    assert (fight["Ulric"].gauges["health"], target(fight)) == (Gauge(9, 17), 55)


def test_agony_lasts_as_many_rounds_as_the_tens_of_end():
    fight = felled()
    for _ in range(4):
        assert (fight["Ulric"].out, "dying" in fight["Ulric"].effects) == (True, True)
        fight.round({})
    assert ("dead" in fight["Ulric"].effects, fight.notes) == (True, ["succumbs"])
    with pytest.raises(RuleError, match="beyond_reach"):
        fight.round(HEAL)


def test_first_aid_gives_one_point_and_no_return_to_the_fight():
    fight = felled()
    assert fight.round(HEAL, {"Marc": [41]}) == []
    assert fight["Ulric"].left() == 0
    fight.round(HEAL, {"Marc": [40]})
    assert (fight["Ulric"].left(), fight["Ulric"].out, set(fight["Ulric"].effects)) == (1, True, {"maimed", "revived"})


def test_first_aid_stops_a_bleeding_and_does_nothing_else_for_the_standing():
    fight = bout(hero(effects=["bleeding"]), hero(name="Marc"), bandit())
    fight.round(HEAL, {"Marc": [11]})
    fight.round(HEAL)
    assert (fight["Ulric"].left(), fight.notes) == (19, ["nothing_to_treat"])


def test_bleeding_can_fell():
    fight = bout(hero(), bandit(Vitalité=1, effects=["bleeding"]))
    fight.round({})
    assert (fight["Bandit"].out, list(fight["Bandit"].effects)) == (True, ["dying"])


def test_an_engaged_fighter_cannot_give_first_aid():
    fight = felled()
    fight["Bandit"].traits["Initiative"] = 11
    (outcome,) = fight.round(HEAL | {"Bandit": act("attack", "Marc")}, {"Marc": [11]})
    assert (outcome.damage, fight["Ulric"].left()) == ({"Bandit": 3}, 0)


def test_finishing_off_takes_no_die():
    fight = felled()
    assert fight.round({"Bandit": act("finish", "Ulric")}) == []
    assert "dead" in fight["Ulric"].effects


def test_finishing_off_someone_who_still_stands_is_an_attack():
    assert duel(bout(), 15, ulric=act("finish", "Bandit")).damage == {"Bandit": 7}


@pytest.mark.parametrize(("ruling", "fate"), [("capture", "captive"), ("death", "dead")])
def test_the_gm_or_the_house_rules_choose_another_fate(ruling, fate):
    for fight in (felled({"Ulric": [ruling]}), felled(at_zero=ruling)):
        assert set(fight["Ulric"].effects) == {"maimed", fate}


def test_a_fighter_brought_back_is_no_longer_dying():
    ulric = felled()["Ulric"]
    SYSTEM.bring_back(ulric)
    assert (ulric.out, list(ulric.effects)) == (False, ["maimed"])


@pytest.mark.parametrize(
    ("intention", "refusal"),
    [
        (act("stand_up"), "not_prone"),
        (act("rearm"), "nothing_to_pick_up"),
        (act("attack", "Bandit", two_weapons="damage"), "needs_two_weapons"),
    ],
)
def test_refusals(intention, refusal):
    with pytest.raises(RuleError, match=refusal):
        bout().round({"Ulric": intention})
