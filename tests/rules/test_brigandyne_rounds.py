"""The order of a round, engagement, surprise, charges, numbers and disengaging."""

import pytest

from rules.errors import MissingTrait
from tests.rules.brigandyne_cast import CROSSBOW, DAGGER, DUEL, SYSTEM, bandit, bout, duel, hero, target
from tests.rules.harness import act, weapon

SHOOT = act("shoot", "Bandit")
CHARGE = act("charge", "Bandit")
AMBUSH_FROM_BEHIND = {"Ulric": act("attack", "Bandit", from_behind=True)}


def two_bandits(*others, **options):
    return bout(*(others or [hero()]), bandit(), bandit(name="Brute"), **options)


def both_on_ulric(ulric):
    return {"Ulric": ulric, "Bandit": act("attack", "Ulric"), "Brute": act("attack", "Ulric")}


def ambush(*fighters, by="Ulric", **options):
    fight = bout(*fighters, **options)
    fight[by].has_surprise = True
    return fight


def order(fight, **arguments):
    fight.scene.intentions = {name: act("other", **arguments.get(name, {})) for name in fight.scene.fighters}
    return [pairing.fighters[0] for pairing in SYSTEM.plan(fight.scene)]


def test_initiative_then_players_then_the_roster():
    fight = bout(bandit(), bandit(name="Brute"), hero(), hero(name="Marc"), bandit(name="Chef", PER=40))
    assert order(fight) == ["Chef", "Ulric", "Marc", "Bandit", "Brute"]
    first = {"first": True}
    assert order(fight, Marc=first, Brute=first) == ["Chef", "Marc", "Ulric", "Brute", "Bandit"]


def test_a_score_that_initiative_needs_is_asked_for():
    fight = bout()
    del fight["Bandit"].traits["PER"]
    with pytest.raises(MissingTrait, match="PER"):
        fight.round(DUEL)


def test_a_faster_enemy_costs_the_archer_his_shot():
    fight = bout(hero(CROSSBOW, DAGGER), bandit(Initiative=11))
    outcome = duel(fight, 15, ulric=act("shoot", "Bandit", weapon="arbalète"))
    assert (outcome.needed, outcome.damage, fight.notes[0]) == ({"Ulric": 60}, {"Bandit": 5 + 3 - 2}, "action_lost")


def test_an_archer_with_no_melee_weapon_is_unarmed():
    assert target(bout(hero(CROSSBOW), bandit(Initiative=11)), ulric=SHOOT) == 50


def test_a_faster_archer_shoots_then_only_defends_and_is_engaged_from_then_on():
    fight = bout(hero(CROSSBOW, DAGGER), bandit())
    shot, melee = fight.round(DUEL | {"Ulric": SHOOT}, {"Ulric": [12, 12]})
    assert (shot.damage, melee.damage, melee.foiled) == ({"Bandit": 5}, {}, True)
    assert duel(fight, 12, ulric=SHOOT).needed == {"Ulric": 60}


def test_house_rule_an_engaged_archer_shoots_anyway():
    fight = bout(hero(CROSSBOW, DAGGER), bandit(Initiative=11), engaged_loses_shot=False)
    melee, shot = fight.round(DUEL | {"Ulric": SHOOT}, {"Ulric": [12, 12]})
    assert (melee.damage, shot.needed) == ({}, {"Ulric": 55})


def test_the_plan_already_shows_that_a_spell_is_interrupted():
    fight = bout(hero(), bandit(Initiative=11))
    fight.scene.intentions = DUEL | {"Ulric": act("other")}
    assert [pairing.kind for pairing in SYSTEM.plan(fight.scene)] == ["melee"]


def test_contact_ends_when_the_enemy_falls_or_is_pushed_away():
    for foe, blow in ((bandit(Vitalité=1), "attack"), (bandit(), "manoeuvre")):
        fight = bout(hero(CROSSBOW, DAGGER), foe, bandit(name="Brute"))
        fight.round(DUEL | {"Ulric": act(blow, "Bandit", blow="push")}, {"Ulric": [11]})
        assert fight.round({"Ulric": act("shoot", "Brute")}, {"Ulric": [11]})[0].needed == {"Ulric": 55}


def test_a_fighter_who_passes_defends_without_wounding():
    fight = bout()
    outcome = duel(fight, 75, foe=act("pass"))
    assert (outcome.winner, outcome.damage, outcome.foiled) == ("Bandit", {}, True)
    assert fight.round({"Ulric": act("pass"), "Bandit": act("pass")}) == []


def test_the_outnumbered_fighter_wounds_only_his_target_and_anyone_wounds_him():
    fight, intentions = two_bandits(), both_on_ulric(act("attack", "Bandit"))
    won = fight.round(intentions, {"Ulric": [45, 25]})
    lost = fight.round(intentions, {"Ulric": [55, 52]})
    assert [outcome.needed["Ulric"] for outcome in won + lost] == [50] * 4
    assert [outcome.damage for outcome in won + lost] == [{"Bandit": 7}, {}, {"Ulric": 7}, {"Ulric": 4}]


@pytest.mark.parametrize(("faces", "damage"), [([55, 25], {"Brute": 7}), ([45, 25], {})])
def test_house_rule_he_wounds_the_first_that_he_beats(faces, damage):
    fight = two_bandits(wounds_only_target=False)
    assert fight.round(both_on_ulric(act("attack", "Bandit")), {"Ulric": faces})[1].damage == damage


def test_outnumbering_ends_as_soon_as_one_of_two_falls():
    fight = bout(hero(), bandit(Vitalité=2), bandit(name="Brute"))
    first, second = fight.round(both_on_ulric(act("attack", "Bandit")), {"Ulric": [45, 25]})
    assert (first.needed, second.needed, second.damage) == ({"Ulric": 50}, {"Ulric": 60}, {})


@pytest.mark.parametrize(
    ("riders", "foe", "needed"),
    [(False, {}, 70), (True, {}, 80), (False, {"size": "large"}, 60), (False, {"swarm": True}, 60)],
)
def test_three_against_one(riders, foe, needed):
    names = ("Ulric", "Marc", "Ysolde")
    fight = bout(*(hero(name=name, features={"mounted": riders}) for name in names), bandit(features=foe))
    outcomes = fight.round(DUEL | dict.fromkeys(names, DUEL["Ulric"]), {name: [11] for name in names})
    assert [sum(outcome.needed.values()) for outcome in outcomes] == [needed] * 3


@pytest.mark.parametrize(("is_swarm", "damage"), [(False, {}), (True, {"Marc": 7})])
def test_only_a_swarm_wounds_a_second_attacker(is_swarm, damage):
    fight = bout(hero(), hero(name="Marc"), bandit(features={"swarm": is_swarm}))
    assert fight.round(DUEL | {"Marc": DUEL["Ulric"]}, {"Ulric": [11], "Marc": [75]})[1].damage == damage


def test_a_swarm_does_not_outnumber():
    fight = bout(hero(), bandit(), bandit(name="Brute", features={"swarm": True}))
    outcomes = fight.round(both_on_ulric(DUEL["Ulric"]), {"Ulric": [11, 11]})
    assert [outcome.needed["Ulric"] for outcome in outcomes] == [60, 60]


def test_the_surprise_round_belongs_to_the_ambusher():
    fight = ambush()
    assert SYSTEM.declarers(fight.scene) == ["Ulric"]
    outcome = duel(fight, 63, foe=act("defend"))
    assert (outcome.needed, outcome.damage) == ({"Ulric": 70}, {"Bandit": 3 + 4 + 2 - 2})
    assert (SYSTEM.declarers(fight.scene), target(fight)) == (["Ulric", "Bandit"], 60)


def test_a_surprise_attack_risks_nothing():
    outcome = duel(ambush(by="Bandit"), 20)
    assert (outcome.needed, outcome.winner, outcome.damage) == ({"Ulric": 50}, "Ulric", {})


def test_a_surprise_shot():
    outcome = duel(ambush(hero(CROSSBOW), bandit(Initiative=15)), 63, ulric=SHOOT)
    assert (outcome.needed, outcome.damage) == ({"Ulric": 65}, {"Bandit": 3 + 5 + 2 - 2})


def test_house_rule_the_surprised_act_after_the_ambushers():
    fight = ambush(hero(CROSSBOW, DAGGER), bandit(Initiative=15), surprised_act=True)
    assert SYSTEM.declarers(fight.scene) == ["Ulric", "Bandit"]
    shot, melee = fight.round(DUEL | {"Ulric": SHOOT}, {"Ulric": [11, 11]})
    assert (shot.needed, melee.needed) == ({"Ulric": 65}, {"Ulric": 70})


def test_a_backstab_on_an_extra_needs_only_a_d10():
    fight = ambush()
    assert fight.round(AMBUSH_FROM_BEHIND, {"Ulric": [6]})[0].damage == {"Bandit": 6 + 4 + 2 - 2}
    assert [str(check.dice) for check in fight.checks] == ["1d10"]


def test_the_gm_can_have_the_extra_collapse():
    fight = ambush()
    assert fight.round(AMBUSH_FROM_BEHIND, picks={"Bandit": ["collapse"]})[0].damage == {"Bandit": 30}
    assert fight["Bandit"].out


@pytest.mark.parametrize(("features", "picks"), [({"lead": True}, None), ({}, {"Bandit": ["opposed"]})])
def test_a_backstab_is_tested_against_a_lead_or_if_the_gm_says(features, picks):
    fight = ambush(hero(), bandit(features=features))
    assert fight.round(AMBUSH_FROM_BEHIND, {"Ulric": [75]}, picks)[0].needed == {"Ulric": 70}


@pytest.mark.parametrize(
    ("run_up", "needed", "damage"), [(25, 60, 8), (20, 60, 9), (35, 60, 7), (95, 60, 7), (60, 50, 6)]
)
def test_a_charge_tests_mou_first(run_up, needed, damage):
    outcome = duel(bout(), run_up, 15, ulric=CHARGE)
    assert (outcome.needed["Ulric"], outcome.damage["Bandit"]) == (needed, damage)


def test_terrain_changes_the_charge_test_alone():
    outcome = duel(bout(), 45, 15, ulric=act("charge", "Bandit", difficulty=20))
    assert (outcome.needed, outcome.damage) == ({"Ulric": 60}, {"Bandit": 8})


def test_the_charge_test_is_optional_and_needs_room():
    fight = bout()
    assert duel(fight, 15, ulric=act("charge", "Bandit", no_test=True)).damage == {"Bandit": 7}
    assert (duel(fight, 15, ulric=CHARGE).damage, fight.notes[0]) == ({"Bandit": 7}, "no_run_up")


def test_an_npc_rolls_its_own_charge():
    (outcome,) = bout().round(DUEL | {"Bandit": act("charge", "Ulric")}, {"Bandit": [35], "Ulric": [64]})
    assert outcome.damage == {"Ulric": 4 + 3 + 1 - 1}


@pytest.mark.parametrize(
    ("traits", "run_up", "damage"),
    [
        ({"FOR monture": 60}, 25, 5 + 6 + 1 + 1 - 2),
        ({"FOR monture": 60}, 35, 5 + 4 + 1 - 2),
        ({}, 25, 5 + 4 + 1 + 1 - 2),
    ],
)
def test_a_mounted_charge_uses_the_horses_strength(traits, run_up, damage):
    fight = bout(hero(features={"mounted": True}, **traits), bandit())
    assert duel(fight, run_up, 15, ulric=CHARGE).damage == {"Bandit": damage}


def engaged(*fighters):
    fight = bout(*fighters)
    duel(fight, 11)
    return fight


@pytest.mark.parametrize(
    ("faces", "damage", "is_free"),
    [([44], {}, True), ([52], {"Ulric": 4}, True), ([92], {"Ulric": 4}, False), ([70, 1], {"Ulric": 13}, False)],
)
def test_disengaging_on_mou(faces, damage, is_free):
    fight = engaged(hero(Vitalité=40), bandit())
    outcome = duel(fight, *faces, ulric=act("flee", score="mou"))
    assert (outcome.needed, outcome.damage, fight["Ulric"].out) == ({"Ulric": 45}, damage, is_free)


def test_disengaging_is_on_com_by_default_and_frees_the_next_shot():
    fight = engaged(hero(CROSSBOW, DAGGER), bandit())
    assert duel(fight, 15, ulric=act("disengage")).needed == {"Ulric": 60}
    assert duel(fight, 15, ulric=SHOOT, foe=act("pass")).needed == {"Ulric": 55}


def test_a_fighter_who_has_disengaged_can_act_at_once():
    fight = engaged(hero(CROSSBOW, DAGGER), bandit(Initiative=11))
    escape, shot = fight.round(DUEL | {"Ulric": act("shoot", "Bandit", break_off=True)}, {"Ulric": [15, 15]})
    assert (escape.damage, shot.damage) == ({}, {"Bandit": 8})


def test_each_opponent_gets_an_opportunity_attack():
    fight = two_bandits()
    fight.round(both_on_ulric(DUEL["Ulric"]), {"Ulric": [11, 11]})
    outcomes = fight.round(both_on_ulric(act("flee")) | {"Brute": act("pass")}, {"Ulric": [11, 93]})
    assert [(outcome.needed["Ulric"], outcome.damage) for outcome in outcomes] == [(50, {}), (50, {"Ulric": 5})]
    assert not fight["Ulric"].out


@pytest.mark.parametrize(
    ("die", "damage", "is_free"), [(75, {}, True), (15, {"Bandit": 7}, True), (5, {"Bandit": 7}, False)]
)
def test_the_player_rolls_when_an_npc_disengages(die, damage, is_free):
    fight = engaged()
    outcome = duel(fight, die, foe=act("flee", score="mou"))
    assert (outcome.needed, outcome.damage, fight["Bandit"].out) == ({"Ulric": 55}, damage, is_free)


def test_the_faster_fighter_flees_before_contact():
    fight = bout()
    assert fight.round(DUEL | {"Ulric": act("flee")}) == []
    assert fight["Ulric"].departure == "fled"


def test_two_fighters_who_both_disengage_need_no_die():
    fight = engaged(hero(CROSSBOW, DAGGER), bandit())
    assert fight.round({"Ulric": act("disengage"), "Bandit": act("disengage")}) == []
    assert duel(fight, 15, ulric=SHOOT, foe=act("pass")).needed == {"Ulric": 55}


def test_an_npc_left_alone_shoots_only_while_it_can():
    fight = bout(hero(), bandit(weapon("arc", ranged=True), DAGGER))
    last = act("shoot", "Ulric", difficulty=-10)
    assert SYSTEM.carry_on(fight.scene, fight["Bandit"], last, "Ulric") == last
    duel(fight, 11)
    assert SYSTEM.carry_on(fight.scene, fight["Bandit"], last, "Ulric") == DUEL["Bandit"]


@pytest.mark.parametrize(("fights_back", "is_wounded"), [(False, False), (True, True)])
def test_house_rule_a_fighter_who_passes_fights_back(fights_back, is_wounded):
    fight = bout(passing_fights_back=fights_back)
    (outcome,) = fight.round({"Ulric": act("attack", "Bandit"), "Bandit": act("pass")}, {"Ulric": [63]})
    assert (outcome.winner, "Ulric" in outcome.damage) == ("Bandit", is_wounded)
