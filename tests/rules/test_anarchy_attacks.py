"""The harness fails on a face too many or too few, so each list of faces also checks the size of a pool."""

import pytest

from rules.dice import parse
from rules.errors import MissingTrait, RuleError
from rules.scene import Modifier
from rules.system import Outcome, Trial
from tests.rules.anarchy_cast import BATON, PISTOL, SMG, SYSTEM, ganger, hits, runner, shoot, under_way
from tests.rules.harness import act, fighter, weapon


def test_monitors_come_from_strength_and_will_rounded_up():
    vex = runner(traits={"FOR": 5, "VOL": 2, "Armure": 9, "Chance": 2})
    assert SYSTEM.gauge_maximums(vex) == {"health": 11, "stun": 9, "armour": 9, "edge": 2, "anarchy": 3}
    assert SYSTEM.gauge_maximums(ganger()) == {"health": 10, "stun": 9, "armour": 0}


@pytest.mark.parametrize(("stated", "boxes"), [(7, 10), (12, 12)])
def test_a_sheet_can_only_lengthen_a_monitor(stated, boxes):
    assert SYSTEM.gauge_maximums(ganger(traits={"Physique": stated}))["health"] == boxes


def test_a_drone_needs_only_its_boxes():
    drone = fighter("Guêpe", {"Physique": 6}, features={"drone": True})
    assert SYSTEM.gauge_maximums(drone) == {"health": 6, "armour": 0}
    with pytest.raises(MissingTrait, match="VOL"):
        SYSTEM.gauge_maximums(fighter("Rat", {"FOR": 2}))


@pytest.mark.parametrize(
    ("attack", "defence", "winner", "damage"),
    [(4, 2, "Vex", {"Rat": 8}), (2, 2, "Vex", {"Rat": 6}), (1, 2, "Rat", {}), (0, 0, "Rat", {})],
)
def test_an_attack_needs_one_hit_and_as_many_as_the_defence(attack, defence, winner, damage):
    outcome = shoot(under_way(runner(), ganger()), hits(attack, 7), hits(defence, 4))
    assert outcome == Outcome(winner, {"Vex": attack, "Rat": defence}, damage=damage, foiled=not damage)


def test_a_house_rule_skips_the_defence_against_no_hit():
    bout = under_way(runner(), ganger(), always_roll_defence=False)
    assert shoot(bout, hits(0, 7), []).winner == "Rat"
    assert shoot(bout, hits(1, 7), hits(1, 4)).damage == {"Rat": 6}


def test_the_pools_add_amps_weapon_range_and_modifiers():
    rifle = weapon("fusil", skill="heavy", damage="8P", bonus=1, long=-2)
    vex = runner(rifle, traits={"Armes lourdes": 5, "Atouts": 1, "Atouts attaque": 2, "Atouts défense": 9})
    bout = under_way(vex, ganger(traits={"Atouts": 1, "Atouts défense": 2, "Atouts attaque": 9}))
    bout["Vex"].modifiers = (Modifier(2),)
    shoot(bout, hits(0, 10), hits(0, 7), range="long", environment=-2, distraction=-1)
    assert [term.value for term in bout.checks[0].basis] == [5, 4, 3, 1, -2, -2, -1, 2]


def test_an_empty_pool_draws_no_die():
    bout = under_way(runner(), ganger())
    assert shoot(bout, [], hits(0, 4), environment=-8).totals == {"Vex": 0, "Rat": 0}
    assert bout.notes == ["empty_pool", "no_hit"]


def test_armour_wears_away_before_the_monitor():
    bout = under_way(runner(), ganger(traits={"Armure": 9}))
    assert (shoot(bout, hits(1, 7), hits(0, 4)).damage, bout["Rat"].left("armour")) == ({}, 2)
    assert (shoot(bout, hits(1, 7), hits(0, 4)).damage, bout["Rat"].left("armour")) == ({"Rat": 5}, 0)


def test_a_full_physical_monitor_takes_the_fighter_out_before_their_turn():
    bout = under_way(runner(), ganger())
    intentions = {"Vex": act("shoot", "Rat"), "Rat": act("shoot", "Vex")}
    (outcome,) = bout.round(intentions, {"Vex": hits(6, 7), "Rat": hits(0, 4)})
    assert (outcome.damage, bout["Rat"].left(), bout["Rat"].out) == ({"Rat": 12}, 0, True)


@pytest.mark.parametrize(("net", "stun", "health", "out"), [(1, 1, 10, False), (2, 0, 10, True), (5, 0, 7, True)])
def test_stun_fills_its_own_monitor_then_overflows(net, stun, health, out):
    bout = under_way(runner(BATON), ganger())
    (outcome,) = bout.round({"Vex": act("attack", "Rat")}, {"Vex": hits(net, 5), "Rat": hits(0, 4)})
    rat = bout["Rat"]
    assert (rat.left("stun"), rat.left(), rat.out, SYSTEM.is_beaten(rat)) == (stun, health, out, out)
    assert sum(outcome.damage.values()) == 10 - health


@pytest.mark.parametrize(
    ("physical", "stun", "options", "dice"),
    [
        (2, 2, {}, 7),
        (3, 0, {}, 6),
        (7, 5, {}, 4),
        (7, 5, {"wounds_add_up": False}, 5),
        (7, 5, {"boxes_per_wound": 4}, 5),
        (7, 5, {"boxes_per_wound": 0}, 7),
    ],
)
def test_wounds_cost_dice_in_attack_and_in_defence(physical, stun, options, dice):
    bout = under_way(runner(), ganger(), **options)
    bout["Vex"].adjust("health", -physical)
    bout["Vex"].adjust("stun", -stun)
    bout.round({"Vex": act("shoot", "Rat"), "Rat": act("shoot", "Vex")}, {"Vex": [1] * 2 * dice, "Rat": [1] * 8})
    assert [check.dice.count for check in bout.checks] == [dice, 4, 4, dice]


@pytest.mark.parametrize(
    ("code", "physical", "stun"),
    [("6", 6, 0), ("6 p", 6, 0), ("5E", 0, 5), ("5S", 0, 5), ("(FOR/2)+2 P", 4, 0), ("for−1 étourdissant", 0, 2)],
)
def test_damage_codes(code, physical, stun):
    bout = under_way(runner(weapon("arme", skill="firearms", damage=code)), ganger())
    shoot(bout, hits(1, 7), hits(1, 4))
    assert (10 - bout["Rat"].left(), 9 - bout["Rat"].left("stun")) == (physical, stun)


@pytest.mark.parametrize(
    ("properties", "key"),
    [
        ({"damage": "6P"}, "weapon_needs_skill"),
        ({"skill": "close"}, "weapon_needs_damage"),
        ({"skill": "close", "damage": "2d6"}, "weapon_needs_damage"),
    ],
)
def test_a_weapon_needs_a_skill_and_a_damage_code(properties, key):
    with pytest.raises(RuleError, match=key):
        SYSTEM.check_weapon(weapon("arme", **properties))


@pytest.mark.parametrize(("options", "stun"), [({}, 6), ({"unarmed_damage": "strength"}, 5)])
def test_bare_hands_stun(options, stun):
    bout = under_way(runner(), ganger(), **options)
    bout.round({"Vex": act("attack", "Rat", unarmed=True)}, {"Vex": hits(1, 5), "Rat": hits(0, 4)})
    assert bout["Rat"].left("stun") == stun


def test_an_attack_uses_the_weapon_in_hand_and_a_shot_draws_a_gun():
    bout = under_way(runner(BATON, PISTOL), ganger())
    bout.round({"Vex": act("attack", "Rat")}, {"Vex": hits(0, 5), "Rat": hits(0, 4)})
    assert shoot(bout, hits(1, 7), hits(1, 4)).damage == {"Rat": 6}
    assert bout["Vex"].weapons == (BATON, PISTOL)


def test_a_manoeuvre_is_close_combat_without_damage():
    bout = under_way(runner(), ganger())
    (outcome,) = bout.round({"Vex": act("manoeuvre", "Rat")}, {"Vex": hits(3, 5), "Rat": hits(1, 4)})
    assert (outcome, bout["Rat"].left("stun")) == (Outcome("Vex", {"Vex": 3, "Rat": 1}), 9)


def test_chance_before_adds_a_die_and_makes_four_a_hit():
    bout = under_way(runner(traits={"Chance": 2}), ganger())
    assert shoot(bout, [4, 4, 5, 3, 3, 2, 1, 1], hits(0, 4), edge="before").totals["Vex"] == 3
    assert (bout["Vex"].left("edge"), bout.offers) == (1, [])


@pytest.mark.parametrize(("picks", "arguments"), [({"Vex": ["reroll"]}, {}), (None, {"edge": "after"})])
def test_chance_after_rerolls_the_misses(picks, arguments):
    bout = under_way(runner(traits={"Chance": 2}), ganger())
    outcome = shoot(bout, hits(1, 7) + hits(2, 6), hits(2, 4), picks, **arguments)
    assert (outcome.totals["Vex"], outcome.damage, bout["Vex"].left("edge")) == (3, {"Rat": 7}, 1)


def test_chance_is_offered_to_players_and_kept_by_default():
    bout = under_way(runner(traits={"Chance": 1}), ganger(traits={"Chance": 1}))
    shoot(bout, hits(1, 7), hits(0, 4))
    assert [(offer.fighter, offer.taken) for offer in bout.offers] == [("Vex", "keep")]
    assert bout["Vex"].left("edge") == 1


def test_chance_on_defence_is_spent_once_and_only_against_an_attack_that_lands():
    bout = under_way(runner(traits={"Chance": 2}), ganger(), ganger("Clou"), ganger("Tox"))
    intentions = {name: act("shoot", "Vex") for name in ("Rat", "Clou", "Tox")}
    dice = {name: hits(1, 4) for name in intentions} | {"Vex": hits(2, 7) + hits(0, 7) + hits(2, 7) + hits(0, 7)}
    outcomes = bout.round(intentions | {"Vex": act("pass", defence_edge="after")}, dice)
    assert ([outcome.winner for outcome in outcomes], bout["Vex"].left("edge")) == (["Vex", "Vex", "Tox"], 1)


def test_chance_before_a_defence():
    bout = under_way(runner(), ganger(traits={"Chance": 1}))
    intentions = {"Vex": act("shoot", "Rat"), "Rat": act("pass", defence_edge="before")}
    (outcome,) = bout.round(intentions, {"Vex": hits(4, 7), "Rat": [4] * 5})
    assert (outcome.winner, bout["Rat"].left("edge")) == ("Rat", 0)


def spray(vex, picks=None, clou=3, **options):
    bout = under_way(runner(PISTOL, SMG), ganger(), ganger("Clou"), **options)
    dice = {"Vex": vex, "Rat": hits(1, 4), "Clou": [] if clou is None else hits(clou, 4)}
    (outcome,) = bout.round({"Vex": act("burst", "Rat", "Clou")}, dice, picks)
    return bout, outcome


def test_a_burst_is_one_roll_less_two_dice_for_half_damage_rounded_up():
    _, outcome = spray(hits(3, 5))
    assert outcome == Outcome("Vex", {"Vex": 3, "Rat": 1, "Clou": 3}, damage={"Rat": 5, "Clou": 4})


def test_each_target_of_a_burst_defends_alone():
    bout, outcome = spray(hits(2, 5))
    assert (outcome.winner, outcome.damage, bout.notes[-1]) == ("Vex", {"Rat": 4}, "dodges")


def test_burst_house_rules():
    assert spray(hits(3, 5), burst_halves_net_hits=False)[1].damage == {"Rat": 6, "Clou": 4}
    assert spray(hits(0, 5) + hits(5, 5), burst_single_roll=False)[1].damage == {"Clou": 5}


def test_the_gm_may_refuse_a_burst():
    assert spray(hits(3, 7), {"Vex": ["burst_refused"]}, clou=None)[1].damage == {"Rat": 9}


def test_a_glitch_costs_the_next_attack_with_that_weapon():
    bout, _ = spray(hits(0, 5), {"Vex": ["glitch"]})
    assert shoot(bout, hits(0, 7), hits(0, 4), weapon="pistolet").winner == "Rat"
    assert bout.round({"Vex": act("burst", "Rat", "Clou")}) == []
    assert bout.notes == ["must_reload"]
    assert shoot(bout, hits(1, 7), hits(1, 4), weapon="mitraillette").damage == {"Rat": 7}


def test_reloading_lifts_the_condition():
    bout = under_way(runner(), ganger())
    bout["Vex"].effects["empty"] = None
    assert (bout.round({"Vex": act("reload")}), bout["Vex"].effects) == ([], {})


@pytest.mark.parametrize(
    ("held", "intention", "key"),
    [
        (PISTOL, act("burst", "Rat", "Clou"), "needs_automatic_weapon"),
        (BATON, act("shoot", "Rat"), "needs_ranged_weapon"),
        (PISTOL, act("shoot", "Rat", "Clou"), "too_many_attacks"),
        (PISTOL, act("shoot", "Rat", attacks=2), "too_many_attacks"),
        (BATON, act("attack", "Rat", range="medium"), "beyond_range"),
        (PISTOL, act("shoot", "Rat", edge="before"), "not_enough_edge"),
        (PISTOL, act("shoot", "Rat", initiative=1), "initiative_is_rolled"),
        (PISTOL, act("shoot", "Rat", after="Personne"), "after_nobody"),
    ],
)
def test_what_cannot_be_declared(held, intention, key):
    with pytest.raises(RuleError, match=key):
        under_way(runner(held), ganger(), ganger("Clou")).round({"Vex": intention})


@pytest.mark.parametrize(
    ("trial", "dice", "needed"),
    [
        (Trial(traits=("Biotech", "LOG"), difficulty=2), "4d6>=5", 2),
        (Trial(traits=("Biotech",), bonus=1), "5d6>=5", None),
        (Trial(traits=("FOR", "VOL")), "5d6>=5", None),
    ],
)
def test_a_test_is_a_pool_less_wounds(trial, dice, needed):
    bout = under_way(runner(traits={"Biotech": 2}), ganger())
    bout["Vex"].adjust("health", -3)
    check = SYSTEM.check_for(bout.scene, bout["Vex"], trial)
    assert (str(check.formula), check.needed) == (dice, needed)


@pytest.mark.parametrize(
    ("trial", "dice"),
    [
        (Trial(traits=("Armes à feu", "AGI")), "5d6>=5"),
        (Trial(traits=("Corps à corps", "FOR")), "2d6>=5"),
        (Trial(dice=parse("9d6")), "9d6>=5"),
    ],
)
def test_the_gm_replaces_a_pool(trial, dice):
    bout = under_way(runner(), ganger())
    shoot(bout, hits(0, 5), hits(0, 4), environment=-2)
    assert str(SYSTEM.replace_check(bout.scene, bout.checks[0], trial).formula) == dice


def test_carrying_on_spends_nothing():
    bout = under_way(runner(SMG), ganger(), ganger("Clou"))
    last = act("burst", "Rat", "Clou", range="long", edge="before", shake_up="first")
    assert SYSTEM.carry_on(bout.scene, bout["Vex"], last, "Rat") == act("shoot", "Rat", range="long")
