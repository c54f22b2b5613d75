import pytest

from forumbot.systems import BUILT_IN
from rules.dice import read_faces
from rules.errors import MissingTrait, RuleError
from rules.scene import Modifier
from rules.simplifie import Simplifie
from rules.system import Trial
from rules.table import Rolled
from tests.rules.harness import Bout, act, fighter, weapon

JULES = {"Aptitude Physique": 11, "Habileté": 13, "Constitution": 14, "Perception": 9}
THUG = {"Aptitude Physique": 13, "Habileté": 14, "Constitution": 14}
KNIFE, REVOLVER = weapon("couteau", **{"class": "blade"}), weapon("revolver", **{"class": "firearm"})
CLASH = {"Jules": act("attack", "Malfrat"), "Malfrat": act("attack", "Jules")}
SHOT = CLASH | {"Malfrat": act("shoot", "Jules")}
GRAB = {"Malfrat": act("manoeuvre", "Jules")}


def duel(*others, weapons=(KNIFE,), **options):
    return Bout(
        Simplifie(), fighter("Jules", JULES, player=True), fighter("Malfrat", THUG, *weapons), *others, **options
    )


def steps(bout, intentions=CLASH):
    bout.scene.intentions = dict(intentions)
    return [pairing.fighters for pairing in bout.system.plan(bout.scene)]


def attacker(bout):
    ((name, _),) = steps(bout)
    return name


def test_the_rulebooks_example():
    bout = duel()
    bout["Malfrat"].has_surprise = True
    (throw,) = bout.round(SHOT, {"Malfrat": [8], "Jules": [11]})
    assert (throw.winner, throw.needed) == ("Jules", {"Malfrat": 14, "Jules": 11})
    (stab,) = bout.round(CLASH, {"Malfrat": [5], "Jules": [1]})
    assert (stab.winner, stab.needed["Malfrat"], list(bout["Malfrat"].effects)) == ("Jules", 13, ["prone"])
    grapple = CLASH | {"Jules": act("manoeuvre", "Malfrat", hold=True, disarm=True)}
    (hold,) = bout.round(grapple, {"Jules": [7], "Malfrat": [17]})
    assert (hold.winner, hold.damage, list(bout["Malfrat"].effects)) == ("Jules", {}, ["held", "disarmed"])


class TestInitiative:
    def test_the_higher_aptitude_starts_unless_surprised(self):
        bout = duel()
        assert attacker(bout) == "Malfrat"
        bout["Jules"].has_surprise = True
        assert attacker(bout) == "Jules"

    def test_a_tie_goes_to_the_player_character(self):
        bout = Bout(Simplifie(), fighter("Malfrat", THUG), fighter("Jules", THUG, player=True))
        assert attacker(bout) == "Jules"

    def test_house_rule_players_start(self):
        assert attacker(duel(first_initiative="players")) == "Jules"

    @pytest.mark.parametrize(
        ("attack", "defence", "winner", "next_attacker"),
        [
            (13, [12], "Malfrat", "Malfrat"),
            (13, [11], "Jules", "Malfrat"),
            (14, [], "Jules", "Jules"),
            (20, [], "Jules", "Jules"),
            (1, [2], "Malfrat", "Malfrat"),
            (1, [1], "Jules", "Malfrat"),
            (2, [1], "Jules", "Jules"),
        ],
    )
    def test_who_wins_and_who_attacks_next(self, attack, defence, winner, next_attacker):
        bout = duel()
        (outcome,) = bout.round(CLASH, {"Malfrat": [attack], "Jules": defence})
        assert (outcome.winner, outcome.foiled, attacker(bout)) == (winner, winner == "Jules", next_attacker)

    def test_house_rule_a_perfect_defence_only_parries(self):
        bout = duel(perfect_defence_takes_initiative=False)
        bout.round(CLASH, {"Malfrat": [2], "Jules": [1]})
        assert attacker(bout) == "Malfrat"

    def test_house_rule_immediate_riposte_is_still_one_action_each(self):
        outcomes = duel(immediate_riposte=True).round(CLASH, {"Malfrat": [19], "Jules": [19]})
        assert [outcome.winner for outcome in outcomes] == ["Jules", "Malfrat"]

    def test_a_later_surprise_takes_it_back(self):
        bout = duel()
        bout.round(CLASH, {"Malfrat": [19]})
        bout["Malfrat"].has_surprise = True
        assert attacker(bout) == "Malfrat"

    def test_a_holder_who_passes_gives_it_up(self):
        bout = duel()
        bout.round({"Jules": CLASH["Jules"]}, {"Jules": [5], "Malfrat": [5]})
        assert attacker(bout) == "Jules"

    def test_each_duel_has_its_own_and_nobody_acts_twice(self):
        bout = duel(fighter("Complice", THUG | {"Aptitude Physique": 8}))
        gang = CLASH | {"Complice": act("attack", "Jules")}
        assert steps(bout, gang) == [("Malfrat", "Jules"), ("Complice", "Jules")]
        bout.round(gang, {"Malfrat": [19], "Complice": [5], "Jules": [5]})
        assert steps(bout, gang) == [("Jules", "Malfrat"), ("Complice", "Jules")]
        assert steps(bout, gang | {"Jules": act("attack", "Complice")}) == [("Malfrat", "Jules"), ("Complice", "Jules")]

    def test_a_wound_does_not_reorder_the_round(self):
        bout = duel(fighter("Complice", THUG | {"Aptitude Physique": 8}))
        gang = CLASH | {"Jules": act("attack", "Complice"), "Complice": act("attack", "Jules")}
        outcomes = bout.round(gang, {"Malfrat": [5], "Jules": [19, 7]})
        assert outcomes[1].needed == {"Jules": 6}


class TestDamage:
    @pytest.mark.parametrize(
        ("weapons", "intention", "needed", "damage"),
        [
            ([], act("attack", "Jules"), 13, 3),
            ([KNIFE], act("attack", "Jules"), 13, 5),
            ([KNIFE], act("attack", "Jules", bare_hands=True), 13, 3),
            ([KNIFE], act("shoot", "Jules"), 14, 5),
            ([], act("shoot", "Jules"), 14, 3),
            ([weapon("caillou", **{"class": "object"})], act("shoot", "Jules"), 14, 3),
            ([KNIFE, REVOLVER], act("shoot", "Jules"), 14, 10),
            ([REVOLVER, KNIFE], act("shoot", "Jules", weapon="couteau"), 14, 5),
            ([REVOLVER, KNIFE], act("attack", "Jules"), 13, 5),
            ([REVOLVER], act("attack", "Jules"), 13, 3),
            ([REVOLVER], act("attack", "Jules", weapon="revolver", improvised=True), 13, 3),
            ([REVOLVER], act("shoot", "Jules", improvised=True), 14, 3),
            ([REVOLVER], act("attack", "Jules", weapon="revolver"), 14, 10),
        ],
    )
    @pytest.mark.parametrize(("face", "extra"), [(5, 0), (1, 3)])
    def test_is_fixed_by_the_weapon(self, weapons, intention, needed, damage, face, extra):
        (outcome,) = duel(weapons=weapons).round({"Malfrat": intention}, {"Malfrat": [face], "Jules": [19]})
        assert (outcome.needed["Malfrat"], outcome.damage) == (needed, {"Jules": damage + extra})

    @pytest.mark.parametrize(
        ("lost", "options", "aptitude"),
        [(5, {}, 6), (13, {}, 1), (5, {"aptitude_loss": 0}, 11), (13, {"minimum_aptitude": 4}, 4)],
    )
    def test_wounds_lower_aptitude_but_not_skill(self, lost, options, aptitude):
        bout = duel(**options)
        bout["Jules"].adjust("health", -lost)
        assert bout.round({"Jules": act("attack", "Malfrat")}, {"Jules": [19]})[0].needed == {"Jules": aptitude}
        assert bout.round({"Jules": act("shoot", "Malfrat")}, {"Jules": [19]})[0].needed == {"Jules": 13}

    @pytest.mark.parametrize("out_at_zero", [True, False])
    def test_zero_constitution(self, out_at_zero):
        bout = duel(weapons=[REVOLVER], out_at_zero=out_at_zero)
        for _ in range(2):
            (outcome,) = bout.round(SHOT, {"Malfrat": [5], "Jules": [19]})
        assert (outcome.damage, bout["Jules"].left(), bout["Jules"].out) == ({"Jules": 10}, 0, out_at_zero)


class TestCriticals:
    @pytest.mark.parametrize(
        ("modifier", "face", "defence", "winner"), [(10, 20, [], "Jules"), (-15, 1, [19], "Malfrat")]
    )
    def test_they_ignore_the_score(self, modifier, face, defence, winner):
        bout = duel()
        bout["Malfrat"].modifiers = (Modifier(modifier),)
        (outcome,) = bout.round(CLASH, {"Malfrat": [face], "Jules": defence})
        assert (outcome.needed["Malfrat"], outcome.winner) == (13 + modifier, winner)

    def test_house_rules_for_the_die(self):
        bout = duel(die_sides=12, critical_range=2)
        assert bout.round(CLASH, {"Malfrat": [2], "Jules": [3]})[0].damage == {"Jules": 8}
        assert bout.round(CLASH, {"Malfrat": [11]})[0].winner == "Jules"
        assert (str(bout.checks[0].dice), bout.offers[0].key) == ("1d12", "fumble")

    @pytest.mark.parametrize(
        ("picks", "options", "next_defence"),
        [([], {}, 3), ([], {"prone_penalty": 1}, 2), (["broken_limb"], {}, 1), (["bleeding"], {}, 2)],
    )
    def test_a_perfect_blow_has_an_effect(self, picks, options, next_defence):
        bout = duel(**options)
        bout.round(CLASH, {"Malfrat": [1], "Jules": [19]}, {"Malfrat": picks})
        assert bout.offers[0].for_gm
        assert bout.round(CLASH, {"Malfrat": [5], "Jules": [1]})[0].needed["Jules"] == next_defence
        assert "prone" not in bout["Jules"].effects

    def test_knocked_out(self):
        bout = duel()
        bout.round(CLASH, {"Malfrat": [1], "Jules": [19]}, {"Malfrat": ["knocked_out"]})
        assert (bout["Jules"].out, bout["Jules"].left()) == (True, 6)

    def test_bleeding_can_end_the_fight(self):
        bout = duel(bleeding_loss=7)
        bout["Jules"].effects["bleeding"] = None
        bout.round({})
        assert (bout["Jules"].left(), bout["Jules"].out) == (7, False)
        bout.round({})
        assert bout["Jules"].out

    def test_a_perfect_dodge_does_not_trip_a_shooter(self):
        bout = duel()
        bout.round(SHOT, {"Malfrat": [5], "Jules": [1]})
        assert (bout.offers, bout["Malfrat"].effects) == ([], {})

    @pytest.mark.parametrize(("pick", "first"), [("stumble", 13), ("off_balance", 11), ("fall", 11)])
    def test_losing_balance_spoils_one_test(self, pick, first):
        bout = duel()
        bout.round(CLASH, {"Malfrat": [20]}, {"Malfrat": [pick]})
        needed = [bout.round(CLASH, {"Jules": [5], "Malfrat": [5]})[0].needed["Malfrat"] for _ in range(2)]
        assert needed == [first, 13]

    @pytest.mark.parametrize("pick", ["weapon_dropped", "weapon_broken"])
    def test_a_lost_weapon_leaves_bare_hands(self, pick):
        bout = duel()
        bout.round(CLASH, {"Malfrat": [20]}, {"Malfrat": [pick]})
        assert bout.round({"Malfrat": CLASH["Malfrat"]}, {"Malfrat": [5], "Jules": [19]})[0].damage == {"Jules": 3}

    @pytest.mark.parametrize("pick", ["weapon_dropped", "weapon_jammed"])
    def test_a_firearm_takes_an_action_to_recover(self, pick):
        bout = duel(weapons=[REVOLVER])
        shot = {"Malfrat": SHOT["Malfrat"]}
        bout.round(shot, {"Malfrat": [20]}, {"Malfrat": [pick]})
        with pytest.raises(RuleError, match="weapon_unusable"):
            bout.round(shot)
        assert (
            bout.round({"Malfrat": bout.system.carry_on(bout.scene, bout["Malfrat"], shot["Malfrat"], "Jules")}) == []
        )
        assert bout.round(shot, {"Malfrat": [5], "Jules": [19]})[0].damage == {"Jules": 10}

    def test_a_comrade_takes_the_blow(self):
        bout = duel(fighter("Complice", THUG))
        (outcome,) = bout.round(CLASH, {"Malfrat": [20]}, {"Malfrat": ["comrade_hit"]})
        assert (outcome.winner, outcome.damage, bout["Complice"].left()) == ("Jules", {"Complice": 5}, 9)

    def test_a_defender_fumbles_too_and_only_what_can_happen_is_offered(self):
        bout = duel()
        bout.round(CLASH, {"Malfrat": [5], "Jules": [20]})
        assert [(one.fighter, one.options) for one in bout.offers] == [("Jules", ("stumble", "off_balance", "fall"))]


class TestManoeuvres:
    @pytest.mark.parametrize(("picks", "effects"), [([], []), (["topple"], ["prone"]), (["disarm"], ["disarmed"])])
    def test_the_winner_picks_the_effect(self, picks, effects):
        bout = duel()
        (outcome,) = bout.round(GRAB, {"Malfrat": [5], "Jules": [19]}, {"Malfrat": picks})
        assert (outcome.damage, list(bout["Jules"].effects)) == ({}, effects)

    def test_fleeing_leaves_the_fight(self):
        bout = duel()
        bout.round(GRAB, {"Malfrat": [5], "Jules": [19]}, {"Malfrat": ["flee"]})
        assert bout["Malfrat"].out

    def test_a_held_fighter_must_break_free_from_the_holder(self):
        bout = duel(fighter("Complice", THUG))
        bout.round(GRAB, {"Malfrat": [5], "Jules": [19]}, {"Malfrat": ["hold"]})
        (outcome,) = bout.round({"Jules": act("shoot", "Complice")}, {"Jules": [5], "Malfrat": [19]})
        assert (outcome.needed, outcome.damage, bout["Jules"].effects) == ({"Jules": 11, "Malfrat": 13}, {}, {})

    def test_a_hold_ends_with_its_holder(self):
        bout = duel(fighter("Complice", THUG))
        bout.round(GRAB, {"Malfrat": [5], "Jules": [19]}, {"Malfrat": ["hold"]})
        bout["Malfrat"].out = True
        (outcome,) = bout.round({"Jules": act("attack", "Complice")}, {"Jules": [5], "Complice": [19]})
        assert (outcome.damage, bout["Jules"].effects) == ({"Complice": 3}, {})


class TestSheets:
    def test_malefices_is_another_name(self):
        assert BUILT_IN.find("Maléfices") is BUILT_IN.find("simplifié") is not None

    @pytest.mark.parametrize(
        ("difficulty", "face", "passes"), [(None, 9, True), (None, 10, False), (2, 8, False), (9, 1, True)]
    )
    def test_a_perception_test(self, difficulty, face, passes):
        bout = duel()
        check = bout.system.check_for(bout.scene, bout["Jules"], Trial(traits=("Perception",), difficulty=difficulty))
        assert bout.system.passes(bout.scene, Rolled(check, read_faces(check.formula, [face]))) is passes

    def test_a_missing_score_is_asked_for(self):
        bout = duel()
        del bout["Malfrat"].traits["Habileté"]
        with pytest.raises(MissingTrait, match="Habileté"):
            bout.round(SHOT)

    def test_a_weapon_needs_a_class(self):
        with pytest.raises(RuleError, match="weapon_class"):
            Simplifie().check_weapon(weapon("revolver"))

    def test_there_must_be_something_to_pick_up(self):
        with pytest.raises(RuleError, match="nothing_to_recover"):
            duel().round({"Malfrat": act("recover")})


@pytest.mark.parametrize(("everywhere", "second"), [(False, ("Sbire", "Jules")), (True, ("Jules", "Sbire"))])
def test_house_rule_the_initiative_lets_a_fighter_attack_each_assailant(everywhere, second):
    bout = duel(fighter("Sbire", THUG | {"Aptitude Physique": 9}), attacks_in_every_duel=everywhere)
    intentions = CLASH | {"Sbire": act("attack", "Jules")}
    assert steps(bout, intentions) == [("Malfrat", "Jules"), second]
    assert len(bout.round(intentions, {"Malfrat": [19], second[0]: [19]})) == 2
    # Each has failed a test, so the initiative has changed hands in both duels.
    assert sorted(steps(bout, intentions)) == [("Jules", "Malfrat"), ("Sbire", "Jules")]
