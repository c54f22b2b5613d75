"""The opposed d100: its target, its degrees, its damage and its effects."""

import pytest

from rules.brigandyne import percentile
from rules.dice import parse, read_faces
from rules.errors import MissingTrait, RuleError
from rules.scene import Intention, Modifier
from rules.system import Outcome, Trial
from rules.table import Rolled, Term
from tests.rules.brigandyne_cast import DAGGER, DUEL, SPEAR, SWORD, SYSTEM, bandit, bout, duel, hero, target
from tests.rules.harness import act, weapon


def tactic(name, foe="Bandit"):
    return act("attack", foe, tactic=name)


def test_vitality_derives_from_the_sheet_unless_given():
    fight = bout()
    assert (fight["Ulric"].left(), fight["Bandit"].left()) == (8 + 8 + 3, 30)


def test_only_the_player_rolls_even_when_the_npc_is_faster():
    outcome = duel(bout(hero(), bandit(Initiative=15)), 37)
    assert outcome == Outcome("Ulric", {"Ulric": 37}, {"Ulric": 60}, {"Bandit": 7 + 4 - 2})


def test_a_failure_is_the_npcs_win_on_the_same_units():
    outcome = duel(bout(), 64)
    assert (outcome.winner, outcome.damage) == ("Bandit", {"Ulric": 4 + 3 - 1})


@pytest.mark.parametrize(("rule", "roller", "needed"), [("first", "Marc", 35), ("second", "Ulric", 65)])
def test_between_two_players_the_one_who_acts_first_rolls(rule, roller, needed):
    fight = bout(hero(), hero(name="Marc", COM=30, Initiative=12), roller=rule)
    (outcome,) = fight.round({"Ulric": act("attack", "Marc"), "Marc": act("attack", "Ulric")}, {roller: [21]})
    assert outcome.needed == {roller: needed}


@pytest.mark.parametrize(
    ("die", "needed", "succeeded", "degree", "units"),
    [
        (55, 55, True, "minor", 5),
        (56, 55, False, "minor", 6),
        (40, 55, True, "critical", 10),
        (70, 55, False, "critical", 10),
        (9, 20, True, "major", 9),
        (9, 19, True, "minor", 9),
        (11, 55, True, "minor", 1),
        (91, 79, False, "major", 1),
        (91, 80, False, "minor", 1),
        (95, 99, True, "minor", 5),
        (100, 120, False, "critical", 10),
        (1, 0, False, "minor", 1),
    ],
)
def test_degrees(die, needed, succeeded, degree, units):
    check = percentile.check(hero(), "test", [Term(needed, "COM")])
    rolled = Rolled(check, read_faces(check.dice, [die]))
    assert percentile.read(rolled) == percentile.Result("Ulric", succeeded, degree, units)
    assert SYSTEM.passes(bout().scene, rolled) is succeeded


def test_a_critical_wound_explodes_again_on_each_ten():
    assert duel(bout(), 40, 10, 3).damage == {"Bandit": 10 + 10 + 3 + 4 - 2}


def test_a_critical_failure_explodes_for_the_npc_on_the_rollers_dice():
    assert duel(bout(hero(Vitalité=40), bandit()), 70, 2).damage == {"Ulric": 10 + 2 + 3 - 1}


def test_a_critical_can_buy_a_second_effect_instead():
    fight = bout()
    assert duel(fight, 40, picks={"Ulric": ["knock_down"]}).damage == {"Bandit": 12}
    assert "prone" in fight["Bandit"].effects


def test_house_rule_a_critical_does_not_explode():
    assert duel(bout(critical_explodes=False), 40).damage == {"Bandit": 12}


def test_a_major_wins_second_effect_is_offered_and_dropped():
    fight = bout()
    duel(fight, 5)
    assert [(offer.key, offer.taken, offer.for_gm) for offer in fight.offers] == [("second_effect", "nothing", False)]
    assert not fight["Bandit"].effects


def test_a_major_failure_offers_the_second_effect_to_the_gm():
    fight = bout()
    duel(fight, 92, picks={"Bandit": ["disarm"]})
    assert (fight.offers[0].for_gm, list(fight["Ulric"].effects)) == (True, ["disarmed"])


@pytest.mark.parametrize(
    ("rules", "intention"), [({"second_effect": "knock_down"}, None), ({}, act("attack", "Bandit", blow="knock_down"))]
)
def test_a_second_effect_can_be_set_ahead(rules, intention):
    fight = bout(**rules)
    duel(fight, 15, ulric=intention)
    assert not fight["Bandit"].effects
    duel(fight, 5, ulric=intention)
    assert list(fight["Bandit"].effects) == ["prone"]


def test_house_rule_the_first_effect_is_chosen_after_the_die():
    picks = {"Ulric": ["knock_down"]}
    assert duel(bout(), 11, picks=picks).damage == {"Bandit": 3}
    fight = bout(declared_effect_first=False)
    assert (duel(fight, 11, picks=picks).damage, list(fight["Bandit"].effects)) == ({}, ["prone"])


def test_a_manoeuvre_knocks_down_unless_it_has_a_goal_of_its_own():
    plain, with_goal = bout(), bout()
    assert duel(plain, 15, ulric=act("manoeuvre", "Bandit")) == Outcome("Ulric", {"Ulric": 15}, {"Ulric": 60})
    duel(with_goal, 15, ulric=Intention("manoeuvre", ("Bandit",), "lui arracher sa bourse"))
    assert (list(plain["Bandit"].effects), with_goal["Bandit"].effects) == (["prone"], {})


def test_a_pick_after_a_major_manoeuvre_is_its_second_effect():
    fight = bout()
    duel(fight, 5, ulric=act("manoeuvre", "Bandit"), picks={"Ulric": ["disarm"]})
    assert (len(fight.offers), list(fight["Bandit"].effects)) == (1, ["prone", "disarmed"])


def test_a_major_manoeuvre_can_wound_as_well():
    outcome = duel(bout(), 5, ulric=act("manoeuvre", "Bandit", blow="push"), picks={"Ulric": ["wound"]})
    assert outcome.damage == {"Bandit": 5 + 4 - 2}


@pytest.mark.parametrize(
    ("foe", "blow"),
    [
        (bandit(weapon("crochets", natural=True)), "disarm"),
        (bandit(features={"bloodless": True}), "bleed"),
        (bandit(features={"size": "huge"}), "stun"),
        (bandit(features={"swarm": True}), "knock_down"),
    ],
)
def test_a_special_blow_must_be_plausible(foe, blow):
    fight = bout(hero(), foe)
    duel(fight, 15, ulric=act("manoeuvre", "Bandit", blow=blow))
    assert (fight.notes, fight["Bandit"].effects) == (["implausible"], {})


def test_house_rule_no_special_blows():
    fight = bout(special_blows=False)
    duel(fight, 5)
    assert fight.offers[0].options == ("knock_down", "push", "break_away", "nothing")


def test_a_disarmed_fighter_gives_an_avantage_until_he_wins_his_weapon_back():
    fight = bout()
    duel(fight, 15, ulric=act("manoeuvre", "Bandit", blow="disarm"))
    punched = duel(fight, 75)
    assert (punched.needed, punched.damage) == ({"Ulric": 70}, {"Ulric": 5 + 3 - 3 - 1})
    assert duel(fight, 75, foe=act("rearm")).damage == {}
    assert target(fight) == 60


def test_house_rule_bare_hands():
    assert duel(bout(hero(), bandit(effects=["disarmed"]), bare_hands=0), 75).damage == {"Ulric": 7}


def test_a_stunned_fighter_misses_one_round():
    fight = bout()
    duel(fight, 15, ulric=act("manoeuvre", "Bandit", blow="stun"))
    assert SYSTEM.declarers(fight.scene) == ["Ulric"]
    assert duel(fight, 75).damage == {}
    assert duel(fight, 75).damage == {"Ulric": 7}


@pytest.mark.parametrize(("rules", "left"), [({}, 29), ({"bleeding": 3}, 27)])
def test_bleeding_costs_vitality_each_round(rules, left):
    fight = bout(**rules)
    duel(fight, 15, ulric=act("manoeuvre", "Bandit", blow="bleed"))
    assert fight["Bandit"].left() == left


def test_a_wound_always_costs_a_point():
    assert duel(bout(hero(), bandit(Protection=12)), 11).damage == {"Bandit": 1}


@pytest.mark.parametrize(
    ("properties", "damage"),
    [({"damage": "*FOR* + 2"}, 9), ({"damage": "for−1"}, 6), ({"damage": "7"}, 10), ({}, 7), ({"piercing": 5}, 9)],
)
def test_weapon_damage(properties, damage):
    assert duel(bout(hero(weapon("masse", **properties)), bandit()), 15).damage == {"Bandit": damage}


@pytest.mark.parametrize("damage", ["1d6", "FOR+", "END+1", "-2"])
def test_unreadable_damage_is_refused(damage):
    with pytest.raises(RuleError, match="weapon_damage"):
        SYSTEM.check_weapon(weapon("masse", damage=damage))


@pytest.mark.parametrize(
    ("name", "needed", "damage"),
    [("forceful", 50, {"Bandit": 5 + 4 + 4 - 2}), ("finesse", 70, {"Bandit": (5 + 4) // 2 - 2}), ("defensive", 80, {})],
)
def test_tactics(name, needed, damage):
    outcome = duel(bout(), 15, ulric=tactic(name))
    assert (outcome.needed["Ulric"], outcome.damage) == (needed, damage)


def test_the_opponents_avantages_count_against_the_roller():
    assert target(bout(), foe=tactic("forceful", "Ulric")) == 70
    assert target(bout(hero(), bandit(features={"shield": True})), foe=act("defend")) == 30


def test_five_avantages_stay_at_three():
    fight = bout(hero(features={"shield": True}, effects=["high_ground"]), hero(name="Marc"), bandit())
    intentions = DUEL | {"Ulric": tactic("defensive"), "Marc": act("attack", "Bandit")}
    assert fight.round(intentions, {"Ulric": [11], "Marc": [11]})[0].needed == {"Ulric": 90}


def test_avantages_cancel_before_the_cap():
    fight = bout(hero(features={"shield": True}, effects=["high_ground"]), bandit())
    assert target(fight, ulric=tactic("defensive"), foe=tactic("finesse", "Ulric")) == 90


def test_reach_specialities_and_plain_modifiers_are_outside_the_cap():
    fight = bout(hero(SPEAR, COM=20, features={"specialities": ("Lances",)}), bandit(DAGGER))
    fight["Ulric"].modifiers = (Modifier(4, "advantage"), Modifier(2))
    assert target(fight) == 35 + 30 + 5 + 5 + 2


@pytest.mark.parametrize(("capped", "needed"), [(True, 90), (False, 100)])
def test_the_gms_avantages_count_toward_the_cap(capped, needed):
    fight = bout(granted_capped=capped)
    fight["Ulric"].modifiers = (Modifier(1, "advantage"),)
    fight["Bandit"].modifiers = (Modifier(1, "disadvantage"),)
    assert target(fight, ulric=tactic("defensive")) == needed


def test_the_gm_can_add_damage():
    fight = bout()
    fight["Ulric"].modifiers = (Modifier(2, "damage"),)
    outcome = duel(fight, 15)
    assert (outcome.needed, outcome.damage) == ({"Ulric": 60}, {"Bandit": 9})


def test_reach_changes_sides_when_the_shorter_weapon_wins_and_comes_back_after_a_push():
    fight = bout(hero(SPEAR), bandit(DAGGER))
    assert duel(fight, 71).needed == {"Ulric": 65}
    assert duel(fight, 15, ulric=act("manoeuvre", "Bandit", blow="push")).needed == {"Ulric": 55}
    assert target(fight) == 65


def test_reach_needs_both_weapons_to_state_one_and_a_shield_cancels_it():
    assert target(bout(hero(SPEAR), bandit(SWORD))) == 60
    assert target(bout(hero(SPEAR), bandit(DAGGER, features={"shield": True}))) == 60
    assert target(bout(hero(SPEAR, features={"shield": True}), bandit(DAGGER))) == 65


@pytest.mark.parametrize(("rule", "targets"), [("always", [65, 65]), ("first_round", [65, 60]), ("never", [60, 60])])
def test_reach_is_an_option(rule, targets):
    fight = bout(hero(SPEAR), bandit(DAGGER), reach=rule)
    assert [target(fight), target(fight)] == targets


@pytest.mark.parametrize(
    ("weapons", "needed", "damage"),
    [
        ([SPEAR], 50, 5 + 1 - 2),
        ([SPEAR, DAGGER], 60, 5 + 3 - 2),
        ([weapon("épée courte", reach="c")], 60, 5 + 4 - 2),
        ([weapon("glaive", reach="c", handy=True)], 60, 5 + 4 - 2),
    ],
)
def test_only_short_weapons_serve_at_close_quarters(weapons, needed, damage):
    outcome = duel(bout(hero(*weapons), bandit(DAGGER, effects=["clinched"])), 15)
    assert (outcome.needed["Ulric"], outcome.damage["Bandit"]) == (needed, damage)


def test_a_prone_fighter_gives_an_avantage_and_deals_one_less():
    outcome = duel(bout(hero(), bandit(effects=["prone"])), 75)
    assert (outcome.needed, outcome.damage) == ({"Ulric": 70}, {"Ulric": 5 + 3 - 1 - 1})


def test_a_flail_is_useless_on_the_ground():
    assert target(bout(hero(), bandit(weapon("Fléau d’armes"), effects=["prone"]))) == 80


def test_getting_up_under_attack_takes_a_win():
    fight = bout(hero(), bandit(effects=["prone"]))
    duel(fight, 11, foe=act("stand_up"))
    assert "prone" in fight["Bandit"].effects
    assert duel(fight, 75, foe=act("stand_up")).damage == {}
    assert not fight["Bandit"].effects


def test_getting_up_in_peace_takes_no_die():
    fight = bout(hero(effects=["prone"]), bandit())
    assert fight.round({"Ulric": act("stand_up"), "Bandit": act("pass")}) == []
    assert not fight["Ulric"].effects


def test_a_rider_has_position_once_and_one_more_damage_against_foot():
    outcome = duel(bout(hero(features={"mounted": True}), bandit(effects=["prone"])), 15)
    assert (outcome.needed, outcome.damage) == ({"Ulric": 70}, {"Bandit": 8})
    outcome = duel(bout(hero(features={"mounted": True}), bandit(features={"mounted": True})), 15)
    assert (outcome.needed, outcome.damage) == ({"Ulric": 60}, {"Bandit": 7})


def test_an_unhorsed_rider_stays_on_foot():
    fight = bout(hero(), bandit(features={"mounted": True}))
    duel(fight, 15, ulric=act("manoeuvre", "Bandit"))
    duel(fight, 75, foe=act("stand_up"))
    assert target(fight) == 60


@pytest.mark.parametrize(("use", "dealt", "taken"), [("damage", 8, 7), ("protection", 7, 6), (None, 7, 7)])
def test_two_weapons_give_a_point_of_damage_or_protection(use, dealt, taken):
    fight = bout(hero(SWORD, DAGGER), bandit())
    intention = act("attack", "Bandit", two_weapons=use) if use else None
    assert duel(fight, 15, ulric=intention).damage == {"Bandit": dealt}
    assert duel(fight, 75, ulric=intention).damage == {"Ulric": taken}


@pytest.mark.parametrize("specialities", [("Épée", "Combat à deux armes"), ("épées et deux armes",)])
def test_the_two_weapon_speciality_adds_to_another(specialities):
    duellist = {"specialities": specialities}
    assert target(bout(hero(SWORD, DAGGER, features=duellist), bandit())) == 70
    assert target(bout(hero(SWORD, features=duellist), bandit())) == 65


def test_the_opponents_speciality_counts_against_the_roller():
    assert target(bout(hero(), bandit(weapon("hache", speciality=True)))) == 55


def test_a_test_adds_its_difficulty_to_one_score():
    fight = bout(hero(features={"specialities": ("Vigilance",)}), bandit())
    check = SYSTEM.check_for(fight.scene, fight["Ulric"], Trial(traits=("Vigilance", "PER"), difficulty=-10))
    assert (check.needed, check.roll_under) == (30 - 10 + 5, True)
    with pytest.raises(MissingTrait):
        SYSTEM.check_for(fight.scene, fight["Bandit"], Trial(traits=("HAB",)))


@pytest.mark.parametrize(
    ("trial", "needed"),
    [(Trial(traits=("COM",)), 60), (Trial(traits=("MOU", "COM"), difficulty=-10), 35), (Trial(parse("1d100")), 60)],
)
def test_the_gm_can_replace_the_rollers_score(trial, needed):
    fight = bout()
    duel(fight, 11)
    assert SYSTEM.replace_check(fight.scene, fight.checks[0], trial).needed == needed
