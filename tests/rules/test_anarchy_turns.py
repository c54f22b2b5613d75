import pytest

from rules import play
from rules.errors import RuleError
from tests.rules.anarchy_cast import BATON, SMG, SYSTEM, ganger, hits, runner, shoot, told, under_way
from tests.rules.harness import Bout, act, weapon


def order(bout, dice=None, **arguments):
    """Everyone moves, so the notes show who went when."""
    bout.round({name: act("move", **arguments.get(name, {})) for name in bout.scene.fighters}, dice)
    return [line.fighter for line in bout.lines if getattr(line, "key", None) == "moves"]


def test_initiative_is_two_dice_and_the_better_of_agility_and_logic_once_a_scene():
    bout = Bout(SYSTEM, runner(), ganger(traits={"LOG": 5}))
    assert order(bout, {"Vex": [3, 3], "Rat": [3, 3]}) == ["Rat", "Vex"]
    assert [str(check.formula) for check in bout.checks] == ["2d6+4", "2d6+5"]
    assert order(bout) == ["Rat", "Vex"]


def test_each_anarchy_point_adds_a_die_for_the_scene():
    bout = Bout(SYSTEM, runner(), ganger())
    assert order(bout, {"Vex": [1, 1, 3, 3], "Rat": [4, 4]}, Vex={"initiative": 2}) == ["Vex", "Rat"]
    assert (order(bout), bout["Vex"].left("anarchy")) == (["Vex", "Rat"], 1)


def test_a_player_cannot_spend_more_than_three_points():
    with pytest.raises(RuleError, match="not_enough_anarchy"):
        Bout(SYSTEM, runner(), ganger()).round({"Vex": act("shoot", "Rat", initiative=3, shake_up="first")})


def test_ties_go_to_chance_then_to_players_then_to_the_roster():
    bout = Bout(SYSTEM, ganger(), ganger("Clou"), runner(), ganger("Tox", {"Chance": 1}))
    bout["Tox"].adjust("edge", -1)
    dice = {"Rat": [3, 3], "Clou": [3, 3], "Tox": [3, 3], "Vex": [2, 2]}
    assert order(bout, dice) == ["Tox", "Vex", "Rat", "Clou"]


def test_a_group_rolls_once_and_a_newcomer_takes_its_score():
    bout = Bout(SYSTEM, runner(), ganger("Rat 1", group="Rat"), ganger("Rat 2", group="Rat"))
    assert order(bout, {"Vex": [3, 3], "Rat 1": [6, 6]}) == ["Rat 1", "Rat 2", "Vex"]
    bout.scene.fighters |= {"Rat 3": ganger("Rat 3", group="Rat"), "Clou": ganger("Clou")}
    assert order(bout, {"Clou": [1, 1]}) == ["Rat 1", "Rat 2", "Rat 3", "Vex", "Clou"]


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("Clou", {"shake_up": "first"}, ["Clou", "Vex", "Rat"]),
        ("Vex", {"shake_up": "last"}, ["Rat", "Clou", "Vex"]),
        ("Vex", {"after": "rat"}, ["Rat", "Vex", "Clou"]),
    ],
)
def test_a_shake_up_costs_a_point_and_lasts_one_round(name, arguments, expected):
    bout = under_way(runner(), ganger(), ganger("Clou"))
    assert order(bout, **{name: arguments}) == expected
    assert (bout["Vex"].left("anarchy"), told(bout, "gm_pays")) == ((2, []) if name == "Vex" else (3, [{"points": 1}]))
    assert order(bout) == ["Vex", "Rat", "Clou"]


def test_combat_paralysis_acts_last_in_the_first_round():
    bout = Bout(SYSTEM, runner(features={"paralysis": True}), ganger())
    assert [order(bout, {"Vex": [6, 6], "Rat": [1, 1]}), order(bout)] == [["Rat", "Vex"], ["Vex", "Rat"]]


@pytest.mark.parametrize(("name", "effect"), [("Vex", "paralysis"), ("Rat", "shake_up")])
def test_the_gm_can_upset_the_order_for_one_round(name, effect):
    bout = under_way(runner(), ganger())
    bout[name].effects[effect] = None
    assert [order(bout), order(bout)] == [["Rat", "Vex"], ["Vex", "Rat"]]


@pytest.mark.parametrize(
    ("mover", "metres"), [(runner(), 16), (runner(traits={"Mobilité": 3}, features={"drone": True}), 32)]
)
def test_two_moves_take_the_whole_turn(mover, metres):
    bout = under_way(mover, ganger())
    assert bout.round({"Vex": act("move")}) == []
    assert told(bout, "moves") == [{"metres": metres}]


@pytest.mark.parametrize(
    ("intention", "metres"),
    [(act("move", "Rat"), 14), (act("move", movement="away"), 46), (act("move", "Rat", distance=9), 2)],
)
def test_a_move_changes_a_known_distance(intention, metres):
    bout = under_way(runner(), ganger(), distance=30)
    bout.round({"Vex": intention})
    assert told(bout, "moves_to")[0]["metres"] == metres


RIFLE = weapon("fusil", skill="firearms", damage="8P", short=-3, medium=1, long=-1)


@pytest.mark.parametrize(
    ("arguments", "dice"),
    [
        ({}, 8),
        ({"range": "short"}, 4),
        ({"distance": 2}, 4),
        ({"distance": 3}, 8),
        ({"distance": 50}, 8),
        ({"distance": 51}, 6),
        ({"distance": 58, "movement": "closer"}, 8),
        ({"distance": 58, "movement": "then_closer"}, 6),
        ({"distance": 2, "movement": "away"}, 8),
        ({"distance": 66, "movement": "closer", "double_move": True}, 8),
    ],
)
def test_the_range_band_follows_the_distance_and_the_move(arguments, dice):
    bout = under_way(runner(RIFLE), ganger())
    shoot(bout, hits(0, dice), hits(0, 4), **arguments)
    assert bout.checks[0].dice.count == dice


def test_the_default_range_is_a_house_rule():
    bout = under_way(runner(RIFLE), ganger(), default_range="long")
    assert shoot(bout, hits(6, 6), hits(0, 4)).totals["Vex"] == 6


def test_a_move_after_the_attack_counts_for_the_next_one():
    bout = under_way(runner(RIFLE), ganger())
    shoot(bout, hits(0, 8), hits(0, 4), distance=45, movement="then_away")
    assert told(bout, "moves_to") == [{"other": "Rat", "metres": 53, "band": "range_long"}]
    assert shoot(bout, hits(6, 6), hits(0, 4)).totals["Vex"] == 6


@pytest.mark.parametrize(
    ("arguments", "strikes", "metres", "points"),
    [
        ({"distance": 10}, True, 2, 3),
        ({"distance": 11}, False, 2, 3),
        ({"distance": 18, "double_move": True}, True, 2, 2),
        ({"distance": 30}, False, 14, 3),
        ({"distance": 30, "double_move": True}, False, 14, 2),
    ],
)
def test_close_combat_closes_in_and_strikes_if_an_action_is_left(arguments, strikes, metres, points):
    bout = under_way(runner(BATON), ganger())
    dice = {"Vex": hits(0, 5), "Rat": hits(0, 4)} if strikes else {}
    assert len(bout.round({"Vex": act("attack", "Rat", **arguments)}, dice)) == strikes
    assert (told(bout, "moves_to")[-1]["metres"], bout["Vex"].left("anarchy")) == (metres, points)


def test_close_combat_leaves_the_two_at_short_range():
    bout = under_way(runner(BATON, RIFLE), ganger())
    bout.round({"Vex": act("attack", "Rat")}, {"Vex": hits(0, 5), "Rat": hits(0, 4)})
    assert shoot(bout, hits(4, 4), hits(0, 4)).totals["Vex"] == 4


def test_a_weapon_does_not_shoot_past_its_longest_range():
    bout = under_way(runner(weapon("taser", skill="firearms", damage="6E", max_range="medium")), ganger())
    assert bout.round({"Vex": act("shoot", "Rat", distance=80)}) == []
    assert "out_of_range" in bout.notes


def wired(*weapons, **options):
    return under_way(runner(*weapons, traits={"Attaques supplémentaires": 1}), ganger(), ganger("Clou"), **options)


def test_an_extra_attack_is_an_exchange_of_its_own():
    dice = {"Vex": hits(1, 7) + hits(2, 7), "Rat": hits(1, 4), "Clou": hits(0, 4)}
    outcomes = wired().round({"Vex": act("shoot", "Rat", "Clou")}, dice)
    assert [outcome.damage for outcome in outcomes] == [{"Rat": 6}, {"Clou": 8}]


def test_an_extra_attack_lapses_if_the_target_is_out_and_can_be_waived():
    assert shoot(wired(), hits(7, 7), hits(0, 4)).damage == {"Rat": 13}
    assert shoot(wired(), hits(1, 7), hits(1, 4), attacks=1).damage == {"Rat": 6}


def test_a_house_rule_makes_one_exchange_of_a_turns_attacks():
    outcome = shoot(wired(exchange_per_attack=False), hits(1, 7) + hits(2, 7), hits(1, 4) + hits(0, 2))
    assert (outcome.winner, outcome.damage) == ("Vex", {"Rat": 14})


def test_a_turn_is_paid_for_once_and_ends_with_its_move():
    bout = wired()
    intention = act("shoot", "Rat", shake_up="first", double_move=True, movement="then_away")
    bout.round({"Vex": intention}, {"Vex": hits(0, 14), "Rat": hits(0, 8)})
    assert (bout["Vex"].left("anarchy"), bout.notes[-3:]) == (1, ["no_hit", "no_hit", "moves"])


def test_a_glitch_ends_the_turn():
    dice = {"Vex": hits(0, 5), "Rat": hits(0, 4), "Clou": hits(0, 4)}
    assert len(wired(SMG).round({"Vex": act("burst", "Rat", "Clou")}, dice, {"Vex": ["glitch"]})) == 1


def clinic(features=None, **options):
    doc = runner(name="Doc", traits={"Biotech": 2, "Ingénierie": 1}, features=features or {})
    bout = under_way(doc, runner(traits={"Armure": 9}), ganger(), **options)
    for gauge, boxes in {"health": 2, "stun": 4, "armour": 6}.items():
        bout["Vex"].adjust(gauge, -boxes)
    return bout


@pytest.mark.parametrize(("arguments", "health", "stun"), [({}, 10, 7), ({"stun_first": True}, 8, 9)])
def test_first_aid_mends_a_box_per_hit(arguments, health, stun):
    bout = clinic()
    assert bout.round({"Doc": act("heal", "Vex", **arguments)}, {"Doc": hits(3, 5)}) == []
    assert (bout["Vex"].left(), bout["Vex"].left("stun")) == (health, stun)


def test_a_repair_mends_a_box_per_hit_apart_from_first_aid():
    bout = clinic()
    bout.round({"Doc": act("heal", "Vex")}, {"Doc": hits(0, 5)})
    bout.round({"Doc": act("repair", "Vex")}, {"Doc": hits(2, 4)})
    assert bout["Vex"].left("armour") == 5


@pytest.mark.parametrize(("action", "dice"), [("heal", 5), ("repair", 4)])
def test_care_is_given_once_a_scene_even_if_it_fails(action, dice):
    bout = clinic()
    bout.round({"Doc": act(action, "Vex"), "Vex": act(action, "Vex")}, {"Doc": hits(0, dice)})
    assert bout.notes == [f"{action}_failed", f"{action}_used_up"]
    with pytest.raises(RuleError, match=f"{action}_used_up"):
        bout.round({"Doc": act(action, "Vex")})


def test_a_house_rule_counts_once_per_carer():
    bout = clinic(once_per_scene="carer")
    bout.round({"Doc": act("heal", "Vex"), "Vex": act("heal", "Vex")}, {"Doc": hits(0, 5), "Vex": hits(1, 2)})
    assert bout["Vex"].left() == 9
    with pytest.raises(RuleError, match="heal_used_up"):
        bout.round({"Doc": act("heal", "Doc")})


def test_needless_care_is_not_used_up():
    bout = clinic()
    for _ in range(2):
        bout.round({"Doc": act("heal", "Doc")})
        assert bout.notes == ["heal_needless"]


@pytest.mark.parametrize(
    ("setup", "arguments", "picks", "dice", "offers"),
    [
        ({}, {}, None, 5, 1),
        ({}, {}, {"Doc": ["without_kit"]}, 3, 1),
        ({"features": {"medkit": "with_kit"}}, {}, None, 5, 0),
        ({"features": {"medkit": "without_kit"}}, {}, None, 3, 0),
        ({"no_kit_penalty": 3}, {"kit": "without_kit"}, None, 2, 0),
    ],
)
def test_care_without_a_kit_costs_dice(setup, arguments, picks, dice, offers):
    bout = clinic(**setup)
    bout.round({"Doc": act("heal", "Vex", **arguments)}, {"Doc": hits(0, dice)}, picks)
    assert (bout.checks[0].dice.count, len(bout.offers)) == (dice, offers)


@pytest.mark.parametrize(("picks", "out"), [(None, False), ({"Vex": ["stays_down"]}, True)])
def test_first_aid_brings_round_a_fighter_who_was_knocked_out(picks, out):
    bout = clinic()
    bout["Vex"].adjust("stun", -10)
    bout["Vex"].out = True
    bout.round({"Doc": act("heal", "Vex")}, {"Doc": hits(1, 5)}, picks)
    assert (bout["Vex"].left("stun"), bout["Vex"].out) == (1, out)


def test_a_change_of_sheet_keeps_the_boxes_lost():
    vex = clinic()["Vex"]
    vex.traits["FOR"] = 5
    play.fit_gauges(SYSTEM, vex)
    assert (vex.left(), vex.left("armour")) == (9, 3)
