import pytest

from rules import play
from rules.dk import DK
from rules.errors import MissingTrait, RuleError
from rules.scene import Gauge, Modifier
from rules.system import Trial
from tests.rules.harness import Bout, act, fighter, weapon

KORA = {"Attaque": 7, "Défense": 5, "Force": 2, "Dextérité": 4, "PV": 30, "PE": 15, "Protection": 1, "dK": 4}
ORC = {"Attaque": 6, "Défense": 5, "Force": 3, "PV": 25, "PE": 12, "Protection": 2, "dK": 2}
SWORD, BOW = weapon("épée", damage="2d6"), weapon("arc", damage="1d6", ranged=True)
STRIKE = {"Kora": act("attack", "Orque")}
OPEN_GUARD = {"Orque": act("pass", reaction="never")}


def duel(*others, weapons=(SWORD,), kora=None, orc=None, **options):
    return Bout(
        DK(),
        fighter("Kora", KORA | (kora or {}), *weapons, player=True),
        fighter("Orque", ORC | (orc or {})),
        *others,
        **options,
    )


def bran():
    return fighter("Bran", KORA, player=True)


class TestOpposedRoll:
    def test_the_higher_total_lands_and_protection_comes_off(self):
        bout = duel()
        (outcome,) = bout.round(STRIKE, {"Kora": [12, 3, 4], "Orque": [4, 9]})
        assert (outcome.totals, outcome.winner) == ({"Kora": 19, "Orque": 14}, "Kora")
        assert outcome.damage == {"Orque": 3 + 4 + 2 - 2}
        assert (bout["Orque"].left(), bout["Orque"].left("energy")) == (18, 8)

    def test_a_parried_attack_rolls_no_damage(self):
        (outcome,) = duel().round(STRIKE, {"Kora": [5], "Orque": [4, 9]})
        assert (outcome.winner, outcome.damage, outcome.foiled) == ("Orque", {}, True)

    def test_only_the_two_d20_are_asked_of_players(self):
        bout = duel()
        bout.round({"Kora": act("attack", "Orque", dk=1)}, {"Kora": [12, 3, 3, 4], "Orque": [4, 9]})
        assert [check.purpose for check in bout.checks if not check.automatic] == ["attack", "defence"]

    def test_a_player_character_wins_a_tie_in_attack_and_in_defence(self):
        intentions = STRIKE | {"Orque": act("attack", "Kora")}
        outcomes = duel().round(intentions, {"Kora": [7, 1, 1, 2, 11], "Orque": [1, 9, 10]})
        assert [(set(one.totals.values()), one.winner) for one in outcomes] == [({14}, "Kora"), ({16}, "Kora")]

    @pytest.mark.parametrize(("to_defender", "damage_die", "winner"), [(True, [], "Kora"), (False, [4], "Bran")])
    def test_a_tie_between_equals(self, to_defender, damage_die, winner):
        bout = duel(bran(), ties_to_defender=to_defender)
        (outcome,) = bout.round({"Bran": act("attack", "Kora")}, {"Bran": [8, *damage_die], "Kora": [1, 10]})
        assert outcome.winner == winner

    def test_atouts_weapon_and_gm_add_to_the_roll(self):
        bout = duel(weapons=[weapon("rapière", damage="2d6", bonus=1)])
        bout["Kora"].modifiers, bout["Orque"].modifiers = (Modifier(-4),), (Modifier(3),)
        (outcome,) = bout.round({"Kora": act("attack", "Orque", atout=2)}, {"Kora": [10], "Orque": [1, 10]})
        assert outcome.totals == {"Kora": 10 + 7 + 1 + 2 - 4, "Orque": 10 + 5 + 3}

    def test_a_manoeuvre_does_not_wound(self):
        (outcome,) = duel().round({"Kora": act("manoeuvre", "Orque")}, {"Kora": [15], "Orque": [1, 2]})
        assert (outcome.winner, outcome.damage, outcome.foiled) == ("Kora", {}, False)


class TestReactions:
    @pytest.mark.parametrize(
        ("action", "options", "dice", "energy"),
        [
            ("pass", {}, [2, 20, 5, 20], 5),
            ("defend", {}, [20, 5, 20], 7),
            ("defend", {"free_reactions": 2}, [20, 20], 12),
            ("pass", {"passing_gives_up_action": True}, [20, 5, 20], 7),
        ],
    )
    def test_the_price_of_two_reactions(self, action, options, dice, energy):
        bout = duel(bran(), **options)
        intentions = STRIKE | {"Bran": act("attack", "Orque"), "Orque": act(action)}
        assert len(bout.round(intentions, {"Kora": [1], "Bran": [1], "Orque": dice})) == 2
        assert bout["Orque"].left("energy") == energy

    def test_the_action_can_be_given_up_each_round_even_with_no_energy(self):
        bout = duel(orc={"PE": 0})
        for _ in range(2):
            (outcome,) = bout.round(STRIKE | {"Orque": act("defend")}, {"Kora": [1], "Orque": [20]})
            assert outcome.winner == "Orque"

    def test_an_action_given_up_cannot_be_taken_back(self):
        bout = duel()
        bout["Kora"].memory["free_reactions_used"] = 1
        assert bout.round(STRIKE) == []

    def test_the_last_point_of_energy_buys_a_reaction_then_attacks_land(self):
        bout = duel(orc={"PE": 1})
        assert bout.round(STRIKE, {"Kora": [1], "Orque": [6, 20]})[0].winner == "Orque"
        (outcome,) = bout.round(STRIKE, {"Kora": [1, 2, 2]})
        assert (outcome.totals, outcome.damage, bout.notes) == ({"Kora": 8}, {"Orque": 4}, ["exhausted"])

    def test_house_rule_reacts_without_energy(self):
        bout = duel(orc={"PE": 0}, reacts_without_energy=True)
        assert bout.round(STRIKE, {"Kora": [1], "Orque": [20]})[0].winner == "Orque"

    @pytest.mark.parametrize("intention", [act("stand_open"), act("pass", reaction="never")])
    def test_declining_to_react_saves_the_energy(self, intention):
        bout = duel()
        assert bout.round(STRIKE | {"Orque": intention}, {"Kora": [1, 2, 2]})[0].damage == {"Orque": 4}
        assert bout["Orque"].left("energy") == 12

    def test_house_rule_reactions_must_be_declared(self):
        bout = duel(reacts_by_default=False)
        assert bout.round(STRIKE, {"Kora": [1, 2, 2]})[0].winner == "Kora"
        guarded = STRIKE | {"Orque": act("pass", reaction="always")}
        assert bout.round(guarded, {"Kora": [1], "Orque": [1, 20]})[0].winner == "Orque"

    @pytest.mark.parametrize(("dice", "winner"), [([2], "Orque"), ([3, 1, 1], "Kora")])
    def test_house_rule_unopposed_difficulty(self, dice, winner):
        (outcome,) = duel(unopposed_difficulty=10).round(STRIKE | OPEN_GUARD, {"Kora": dice})
        assert (outcome.winner, outcome.needed) == (winner, {"Kora": 10})


class TestDamage:
    @pytest.mark.parametrize(
        ("weapons", "intention", "faces", "before_protection"),
        [
            ([weapon("dague", **{"class": "amateur"})], act("attack", "Orque"), [4], 4 + 2),
            ([weapon("épée", **{"class": "intermediate"})], act("attack", "Orque"), [4, 5], 9 + 2),
            ([weapon("hache", **{"class": "heavy"})], act("attack", "Orque"), [4, 5, 6], 15 + 2),
            ([weapon("épée", damage="2D+1")], act("attack", "Orque"), [4, 5], 9 + 1 + 2),
            ([BOW], act("attack", "Orque"), [4], 4 + 4),
            ([SWORD, BOW], act("shoot", "Orque"), [4], 4 + 4),
            ([SWORD, BOW], act("shoot", "Orque", weapon="épée"), [4, 5], 9 + 4),
            ([BOW, SWORD], act("attack", "Orque", weapon="épée"), [4, 5], 9 + 2),
            ([], act("attack", "Orque"), [5], 5),
            ([SWORD], act("attack", "Orque", bare_hands=True), [5], 5),
            ([SWORD], act("attack", "Orque", damage_dice=1), [1, 2, 3], 6 + 2),
        ],
    )
    def test_weapon_and_characteristic(self, weapons, intention, faces, before_protection):
        (outcome,) = duel(weapons=weapons).round({"Kora": intention} | OPEN_GUARD, {"Kora": [10, *faces]})
        assert outcome.damage == {"Orque": before_protection - 2}

    def test_atouts_on_the_sheet_add_dice(self):
        bout = duel()
        bout["Kora"].features = {"large": True, "damage_dice": 2}
        assert bout.round(STRIKE | OPEN_GUARD, {"Kora": [10, 1, 2, 3, 4, 5]})[0].damage == {"Orque": 15}

    @pytest.mark.parametrize(("minimum", "damage"), [(0, {}), (1, {"Orque": 1})])
    def test_protection_never_heals(self, minimum, damage):
        bout = duel(orc={"Protection": 9}, minimum_damage=minimum)
        (outcome,) = bout.round(STRIKE | OPEN_GUARD, {"Kora": [10, 1, 1]})
        assert (outcome.winner, outcome.damage, bout["Orque"].left()) == ("Kora", damage, 25 - minimum)

    def test_a_fighter_at_zero_is_out_and_loses_the_action(self):
        bout = duel(orc={"PV": 5})
        (outcome,) = bout.round(STRIKE | {"Orque": act("attack", "Kora")}, {"Kora": [20, 6, 6], "Orque": [1, 1]})
        assert (outcome.damage, bout["Orque"].left(), bout["Orque"].out) == ({"Orque": 12}, 0, True)

    def test_house_rule_fights_on_at_zero(self):
        bout = duel(orc={"PV": 5}, out_at_zero=False)
        bout.round(STRIKE | OPEN_GUARD, {"Kora": [20, 6, 6]})
        assert not bout["Orque"].out


class TestKrasses:
    def test_they_raise_the_roll_the_damage_and_the_protection(self):
        bout = duel()
        intentions = {"Kora": act("attack", "Orque", dk=3), "Orque": act("pass", defence_dk=1)}
        (outcome,) = bout.round(intentions, {"Kora": [12, 3, 5, 6, 3, 4], "Orque": [4, 9, 3]})
        assert outcome.totals == {"Kora": 12 + 7 + 9, "Orque": 9 + 5 + 3}
        assert outcome.damage == {"Orque": 7 + 2 + 9 - 2 - 3}
        assert (bout["Kora"].left("dk"), bout["Orque"].left("dk")) == (4 - 3 + 1, 2 - 1 + 3)

    def test_they_can_save_a_defence(self):
        intentions = STRIKE | {"Orque": act("defend", dk=2)}
        (outcome,) = duel().round(intentions, {"Kora": [12], "Orque": [9, 6, 4]})
        assert (outcome.totals["Orque"], outcome.winner) == (20, "Orque")

    def test_a_pool_outgrows_the_sheet_and_can_be_spent_back(self):
        bout = duel()
        bout.round({"Kora": act("manoeuvre", "Orque", dk=4)} | OPEN_GUARD, {"Kora": [1, 1, 2, 4, 5]})
        play.fit_gauges(bout.system, bout["Orque"])
        assert bout["Orque"].gauges["dk"] == Gauge(6, 6)
        bout.round({"Orque": act("manoeuvre", "Kora", dk=6)}, {"Orque": [1] * 7, "Kora": [1, 1]})
        assert (bout["Kora"].left("dk"), bout["Orque"].left("dk")) == (6, 0)

    def test_nobody_rolls_more_than_the_pool_holds(self):
        bout = duel(kora={"dK": 1})
        greedy = {"Kora": act("manoeuvre", "Orque", dk=3)} | OPEN_GUARD
        bout.round(greedy, {"Kora": [10, 1]})
        assert "short_of_dk" in bout.notes
        bout.round(greedy, {"Kora": [10]})
        assert "no_dk" in bout.notes

    def test_won_dk_serve_the_whole_side_but_a_sheets_own_do_not(self):
        bout = duel(fighter("Gobelin", ORC | {"dK": 0}))
        intentions = {"Kora": act("manoeuvre", "Orque", dk=3), "Gobelin": act("manoeuvre", "Kora", dk=5)}
        outcomes = bout.round(intentions | OPEN_GUARD, {"Kora": [1, 1, 1, 1, 1, 1], "Gobelin": [10, 3, 3, 3]})
        assert outcomes[1].totals["Gobelin"] == 10 + 6 + 9
        assert [bout[name].left("dk") for name in ("Kora", "Orque", "Gobelin")] == [4, 2, 0]

    def test_dk_spent_on_an_ally_still_go_to_the_enemy(self):
        bout = duel(bran())
        bout.round({"Kora": act("manoeuvre", "Bran", dk=1)}, {"Kora": [1, 1], "Bran": [1, 1]})
        assert (bout["Bran"].left("dk"), bout["Orque"].left("dk")) == (4, 3)

    def test_house_rule_spent_dk_are_gone(self):
        bout = duel(spent_dk_change_sides=False)
        bout.round({"Kora": act("manoeuvre", "Orque", dk=1)} | OPEN_GUARD, {"Kora": [1, 1]})
        assert (bout["Kora"].left("dk"), bout["Orque"].left("dk")) == (3, 2)


class TestSheetsAndRefusals:
    @pytest.mark.parametrize("properties", [{}, {"damage": "7"}, {"damage": "beaucoup"}])
    def test_a_weapon_needs_damage_dice(self, properties):
        with pytest.raises(RuleError, match="weapon_damage"):
            DK().check_weapon(weapon("épée", **properties))

    @pytest.mark.parametrize(
        ("intention", "key"),
        [
            (act("attack", "Orque", after="Personne"), "unknown_name"),
            (act("attack", "Orque", after="kora"), "names_self"),
            (act("attack", "Orque", then_shoot="Orque"), "one_action"),
            (act("defend", reaction="never"), "defends_and_not"),
            (act("wait", "Bran"), "wait_then_what"),
        ],
    )
    def test_refused_intentions(self, intention, key):
        with pytest.raises(RuleError, match=key):
            duel(bran(), fighter("Gobelin", ORC)).round({"Kora": intention})

    def test_a_missing_characteristic_is_asked_for(self):
        bout = duel()
        bout["Orque"].weapons = (BOW,)
        with pytest.raises(MissingTrait, match="Dextérité"):
            bout.round({"Orque": act("shoot", "Kora")}, {"Orque": [20], "Kora": [1, 1]})

    def test_a_test_adds_its_traits_to_a_d20(self):
        bout = duel()
        check = DK().check_for(bout.scene, bout["Kora"], Trial(traits=("Force", "Escalade"), difficulty=15, bonus=1))
        assert (str(check.formula), check.needed) == ("1d20+3", 15)
