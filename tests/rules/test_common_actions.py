"""Defending, protecting, fleeing, surrendering, effects and gauges, alike in the five systems."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from forumbot.offline.simulation import play_out
from rules import effects, odds, play
from rules.dice import parse, roll
from rules.errors import RuleError
from rules.registry import SYSTEMS
from rules.scene import HEALTH, Drift, Figures, Modifier
from rules.system import Trial
from rules.table import Rolled, Table
from tests.rules.harness import Bout, act, fighter, weapon

SHEETS = {
    "ethificat": {"Force": 2, "Dextérité": 2, "Bagarre": 2, "Santé": 30},
    "brigandyne": {"COM": 40, "FOR": 40, "END": 40, "TIR": 50, "Initiative": 9, "Vitalité": 30},
    "dk": {"Attaque": 3, "Défense": 3, "Force": 1, "PV": 30, "PE": 30},
    "simplifie": {"Aptitude Physique": 12, "Habileté": 12, "Constitution": 30},
    "anarchy": {"FOR": 3, "AGI": 3, "VOL": 3, "LOG": 3, "Corps à corps": 2},
}
everywhere = pytest.mark.parametrize("name", SHEETS)


def cast(name, *foes, **options):
    heroes = [fighter(hero, SHEETS[name], player=True) for hero in ("Aude", "Bran")]
    return Bout(SYSTEMS[name], *heroes, *(fighter(foe, SHEETS[name]) for foe in foes or ["Orque"]), **options)


def favouring(winners):
    """Good dice for these fighters and bad ones for the others, with no critical."""

    def face(check, sides):
        is_good = check.fighter in winners
        if sides == 100:
            return 12 if is_good else 88
        if sides == 6:
            return 5 if is_good else 2
        return sides - 1 if is_good != check.roll_under else 2

    return lambda checks: [Rolled(c, roll(c.formula, lambda sides, c=c: face(c, sides))) for c in checks]


def play_round(bout, intentions, *winners):
    """Gives each exchange as the set of its fighters."""
    table, system, met = Table(favouring(winners)), bout.system, []
    bout.scene = play.begin_round(system, replace(bout.scene, intentions=intentions), table)
    while plan := play.plan(system, bout.scene):
        bout.scene, outcome = play.play(system, bout.scene, plan[0], table)
        met += [set(plan[0].fighters)] if outcome else []
        assert bout.scene.intentions == intentions
    bout.scene, bout.lines = play.end_round(system, bout.scene, table), table.lines
    return met


def is_hurt(one):
    return any(one.left(key) < one.gauges[key].maximum for key in (HEALTH, "stun") if key in one.gauges)


@everywhere
@pytest.mark.parametrize("action", ["defend", "other"])
def test_a_defender_rolls_and_wounds_nobody(name, action):
    bout = cast(name)
    met = play_round(bout, {"Orque": act("attack", "Aude"), "Aude": act(action), "Bran": act("defend")}, "Aude")
    assert met == [{"Aude", "Orque"}]
    if (name, action) != ("brigandyne", "other"):  # there, whoever is engaged loses the action and fights
        assert not is_hurt(bout["Orque"])


@everywhere
def test_a_protector_takes_the_first_attack_only(name):
    bout = cast(name, "Orque", "Troll")
    attacks = {"Orque": act("attack", "Bran"), "Troll": act("attack", "Bran")}
    met = play_round(bout, attacks | {"Aude": act("protect", "Bran"), "Bran": act("pass")}, "Orque", "Troll")
    assert sorted(met, key=sorted) == [{"Aude", "Orque"}, {"Bran", "Troll"}]
    assert is_hurt(bout["Aude"])
    assert bout.notes.count("steps_in") == 1


@everywhere
def test_a_protector_who_wins_wounds_nobody_and_covers_one_round(name):
    bout = cast(name)
    intentions = {"Orque": act("attack", "Bran"), "Bran": act("pass")}
    play_round(bout, intentions | {"Aude": act("protect", "Bran")}, "Aude")
    assert not any(map(is_hurt, bout.scene.fighters.values()))
    met = play_round(bout, intentions | {"Aude": act("pass")}, "Aude", "Bran")
    assert met == [{"Orque", "Aude" if name == "brigandyne" else "Bran"}]  # there, she still holds him


@everywhere
def test_an_attacker_who_fells_the_protector_gets_no_second_blow(name):
    bout = cast(name)
    bout["Aude"].adjust(HEALTH, 1 - bout["Aude"].left())
    if name == "anarchy":
        bout["Orque"].weapons = (weapon("lame", skill="close", damage="6P"),)
        bout["Orque"].traits["Corps à corps"] = 9
    intentions = {"Orque": act("attack", "Bran"), "Aude": act("protect", "Bran"), "Bran": act("pass")}
    assert play_round(bout, intentions, "Orque") == [{"Aude", "Orque"}]
    assert bout["Aude"].out


def test_nobody_is_protected_from_a_shot():
    intentions = {"Orque": act("shoot", "Bran"), "Aude": act("protect", "Bran")}
    assert play_round(cast("ethificat"), intentions, "Orque") == [{"Bran", "Orque"}]


def test_a_protector_can_take_a_foe_off_an_engaged_friend():
    bout = cast("brigandyne")
    intentions = {"Orque": act("attack", "Bran"), "Bran": act("pass"), "Aude": act("pass")}
    play_round(bout, intentions, "Bran")
    assert play_round(bout, intentions | {"Aude": act("protect", "Bran")}, "Aude") == [{"Aude", "Orque"}]


def test_an_attack_that_waits_is_diverted_too():
    intentions = {"Orque": act("wait", "Aude", then_attack="Bran"), "Aude": act("protect", "Bran")}
    assert play_round(cast("dk"), intentions, "Orque") == [{"Aude", "Orque"}]


@everywhere
def test_protecting_oneself_or_the_fallen_is_refused(name):
    bout = cast(name)
    bout["Bran"].out = True
    for target in ("Aude", "Bran"):
        with pytest.raises(RuleError):
            play.check_intention(bout.system, bout.scene, bout["Aude"], act("protect", target))


@everywhere
def test_with_no_attacker_a_fighter_just_leaves(name):
    bout = cast(name)
    assert play_round(bout, {"Orque": act("pass"), "Aude": act("pass"), "Bran": act("flee")}) == []
    assert (bout["Bran"].out, bout["Bran"].departure) == (True, "fled")


@everywhere
@pytest.mark.parametrize("winner", ["Bran", "Orque"])
def test_a_flight_under_attack_must_be_won(name, winner):
    bout = cast(name)
    intentions = {"Orque": act("attack", "Bran"), "Aude": act("pass"), "Bran": act("pass")}
    play_round(bout, intentions, "Bran")
    assert {"Bran", "Orque"} in play_round(bout, intentions | {"Bran": act("flee")}, winner)
    gets_away = winner == "Bran" or name == "brigandyne"  # there, a minor failure costs only a wound
    is_struck = winner == "Orque" and name != "simplifie"  # there, he had the initiative and only loses it
    assert (bout["Bran"].departure, is_hurt(bout["Bran"])) == ("fled" if gets_away else "", is_struck)
    assert not is_hurt(bout["Orque"])
    assert not [offer for offer in bout.offers if offer.key == "manoeuvre"]


def test_a_shot_is_fired_before_its_target_is_gone():
    bout = cast("ethificat")
    play_round(bout, {"Orque": act("shoot", "Bran"), "Bran": act("flee")}, "Orque")
    assert (bout["Bran"].departure, is_hurt(bout["Bran"])) == ("fled", True)


def test_a_held_fighter_must_break_free_before_fleeing():
    bout = cast("simplifie")
    play_round(bout, {"Orque": act("manoeuvre", "Bran", hold=True)}, "Orque")
    play_round(bout, {"Bran": act("flee")}, "Bran")
    assert ("broke_free" in bout.notes, bout["Bran"].out) == (True, False)
    play_round(bout, {"Bran": act("flee")})
    assert bout["Bran"].departure == "fled"


@everywhere
def test_a_surrender_comes_before_any_blow(name):
    bout = cast(name, "Orque", "Troll")
    intentions = {"Aude": act("attack", "Orque"), "Bran": act("pass"), "Orque": act("yield"), "Troll": act("pass")}
    assert play_round(bout, intentions, "Aude") == []
    assert bout["Orque"].departure == "surrendered"
    bout.system.bring_back(bout["Orque"])
    assert (bout["Orque"].out, bout["Orque"].departure) == (False, "")


@pytest.mark.parametrize("intention", [act("flee"), act("defend"), act("protect", "Bran")])
def test_the_odds_of_a_harmless_action(intention):
    """1d10+2 on each side: 45 wins and 10 ties in 100, and a loss costs at most Force + Bagarre."""
    bout = cast("ethificat")
    bout.scene.intentions["Orque"] = act("attack", intention.target or "Aude")
    scene, pairing = odds.preview(bout.system, bout.scene, "Aude", intention)
    found = odds.exchange_odds(bout.system, scene, pairing, "Aude")
    taken = Fraction(sum(min(margin, 4) * (10 - margin) for margin in range(1, 10)), 100)
    assert (found.win, found.tie, found.dealt, found.taken) == (Fraction(45, 100), Fraction(1, 10), 0, taken)


@everywhere
def test_a_simulation_ends_when_a_side_has_left(name):
    bout = cast(name)
    bout.scene.intentions = {"Aude": act("flee"), "Bran": act("yield")}
    assert play_out(bout.system, bout.scene, Random(1), 50).standing == ("Orque",)


@everywhere
def test_a_bonus_lasts_its_rounds(name):
    bout = cast(name)
    effects.give(bout.scene, bout["Aude"], "bénie", 2, Figures((Modifier(2, reason="bénie"),)), from_next_round=True)
    seen = []
    for _ in range(4):
        play_round(bout, {"Aude": act("attack", "Orque"), "Orque": act("defend"), "Bran": act("pass")}, "Orque")
        seen.append([term.value for one in bout.checks for term in (*one.terms, *one.basis) if term.text == "bénie"])
    assert seen == [[], [2], [2], []]
    assert (bout["Aude"].effects, bout["Aude"].figures) == ({}, {})


def test_a_bonus_counts_in_a_test():
    bout = cast("ethificat")
    effects.give(bout.scene, bout["Aude"], "bénie", None, Figures((Modifier(2),)))
    assert play.check_for(bout.system, bout.scene, bout["Aude"], Trial(traits=("Force",))).formula.modifier == 4


@everywhere
def test_a_poison_bites_each_round_and_can_fell(name):
    bout = cast(name)
    full = bout["Orque"].left()
    effects.give(bout.scene, bout["Orque"], "poison", 2, Figures(drifts=(Drift(dice=parse("1d6+1")),)))
    effects.give(bout.scene, bout["Orque"], "baume", 1, Figures(drifts=(Drift(1, restores=True),)))
    effects.give(bout.scene, bout["Bran"], "feu", None, Figures(drifts=(Drift(100),)))
    for _ in range(3):
        play_round(bout, dict.fromkeys(bout.scene.fighters, act("pass")))
    assert (bout["Orque"].left(), bout["Bran"].out) == (full - 3 + 1 - 3, True)


def moved(bout, who, gauge, amount):
    bout.scene = play.move_gauge(bout.system, bout.scene, who, gauge, amount, Table(favouring(())))
    return bout[who]


@everywhere
def test_a_fighter_falls_at_zero_and_gets_up_when_healed(name):
    bout = cast(name)
    assert moved(bout, "Aude", HEALTH, -99).out
    assert ("dying" in bout["Aude"].effects) == (name == "brigandyne")
    aude = moved(bout, "Aude", HEALTH, 3)
    assert (aude.out, aude.left(), aude.effects) == (False, 3, {})


@everywhere
def test_healing_does_not_bring_back_one_who_left(name):
    bout = cast(name)
    bout["Aude"].depart("fled")
    moved(bout, "Aude", HEALTH, -1)
    assert moved(bout, "Aude", HEALTH, 1).out


def test_each_system_draws_its_own_consequences():
    assert moved(cast("anarchy"), "Aude", "stun", -12).left() == 8
    assert moved(cast("dk"), "Aude", "dk", 3).left("dk") == 3
    assert not moved(cast("dk"), "Aude", "energy", -99).out
    assert not moved(cast("ethificat", out_at_zero=False), "Aude", HEALTH, -99).out
    grim = cast("brigandyne", at_zero="death")
    moved(grim, "Aude", HEALTH, -99)
    assert moved(grim, "Aude", HEALTH, 5).left() == 0


def test_an_engaged_fighter_reaches_another_foe_only_by_disengaging():
    bout = cast("brigandyne")
    play_round(bout, {"Orque": act("attack", "Aude"), "Aude": act("defend"), "Bran": act("pass")}, "Aude")
    others = {"Aude": act("defend"), "Bran": act("pass")}
    assert play_round(bout, others | {"Orque": act("attack", "Bran")}, "Aude") == [{"Aude", "Orque"}]
    assert "kept_busy" in bout.notes
    met = play_round(bout, others | {"Orque": act("attack", "Bran", break_off=True)})
    assert met == [{"Aude", "Orque"}, {"Bran", "Orque"}]


@pytest.mark.parametrize(("winner", "shoots"), [("Aude", True), ("Orque", False)])
def test_a_shooter_who_is_beaten_first_does_not_shoot(winner, shoots):
    bout = cast("ethificat")
    bout["Orque"].traits["Initiative"] = 9
    for _ in range(2):
        assert (
            len(play_round(bout, {"Aude": act("shoot", "Orque"), "Orque": act("attack", "Aude")}, winner)) == 1 + shoots
        )
    assert len(play_round(bout, {"Aude": act("shoot", "Orque")})) == 1


def test_a_disarmed_shooter_does_not_shoot():
    bout = cast("ethificat")
    bout["Aude"].effects["disarmed"] = None
    assert (play_round(bout, {"Aude": act("shoot", "Orque")}), bout.notes) == ([], ["cannot_shoot"])
    assert bout.system.carry_on(bout.scene, bout["Aude"], act("shoot", "Orque"), "Orque").action == "attack"
    with pytest.raises(RuleError):
        play.check_intention(bout.system, bout.scene, bout["Aude"], act("shoot", "Orque"))
