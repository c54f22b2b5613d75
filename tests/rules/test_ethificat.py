import pytest

from rules import play
from rules.dice import parse, read_faces
from rules.errors import MissingTrait
from rules.ethificat import Ethificat
from rules.scene import Modifier
from rules.system import Outcome, Trial
from rules.table import NeedsDice, Rolled, Table
from tests.rules.harness import Bout, act, fighter, weapon

SYSTEM = Ethificat()
SWORD = weapon("épée", bonus=2)
RIFLE = weapon("fusil", aim=2, damage=4, speciality=True)


def person(name, *weapons, player=False, features=None, **traits):
    names = {"Lames": "Armes blanches", "Tir": "Armes à distance"}
    sheet = {"Force": 3, "Dextérité": 3, "Santé": 10} | {names.get(key, key): value for key, value in traits.items()}
    return fighter(name, sheet, *weapons, player=player, features=features or {})


def duel(*weapons, options=None, **traits):
    return Bout(SYSTEM, person("Marc", *weapons, player=True, **traits), person("Voyou"), **(options or {}))


def trade_blows(bout, marc, thug, intention=None, picks=None):
    intentions = {"Marc": intention or act("attack", "Voyou"), "Voyou": act("attack", "Marc")}
    (outcome,) = bout.round(intentions, {"Marc": marc, "Voyou": thug}, picks)
    return outcome


def formulas(bout):
    return {check.fighter: str(check.formula) for check in bout.checks}


def mob(count, strength, brawl, health=30, **options):
    thugs = [person(f"Voyou {n}", Force=strength, Bagarre=brawl, Santé=health) for n in range(1, count + 1)]
    bout = Bout(SYSTEM, person("Marc", player=True, Force=4, Bagarre=5, Santé=30), *thugs, **options)
    return bout, {thug.name: act("attack", "Marc") for thug in thugs} | {"Marc": act("attack", "Voyou 1")}


def due(bout, intention):
    def ask(checks):
        raise NeedsDice(checks)

    bout.scene.intentions = {"Marc": intention}
    with pytest.raises(NeedsDice) as needs:
        play.play(SYSTEM, bout.scene, SYSTEM.plan(bout.scene)[0], Table(ask))
    return needs.value.checks[0]


@pytest.mark.parametrize(
    ("count", "strength", "brawl", "marc", "thug"),
    [
        (1, 2, 1, "1d10+8", "1d10-2"),
        (4, 2, 1, "1d10+5", "1d10+1"),
        (1, 3, 2, "1d10+7", "1d10"),
        (4, 3, 2, "1d10+4", "1d10+3"),
    ],
)
def test_the_rulebooks_eight_figures(count, strength, brawl, marc, thug):
    bout, intentions = mob(count, strength, brawl)
    thugs = [f"Voyou {n}" for n in range(1, count + 1)]
    assert len(bout.round(intentions, {"Marc": [5] * count} | {name: [5] for name in thugs})) == count
    assert {(check.fighter, str(check.formula)) for check in bout.checks} == {
        ("Marc", marc),
        *((name, thug) for name in thugs),
    }


def test_damage_is_the_margin():
    bout = duel()
    assert trade_blows(bout, [7], [5]) == Outcome("Marc", {"Marc": 10, "Voyou": 8}, damage={"Voyou": 2})
    assert bout["Voyou"].left() == 8


def test_damage_is_capped_at_strength_skill_and_weapon():
    bout = duel(SWORD, Lames=1)
    assert trade_blows(bout, [10], [1]).damage == {"Voyou": 6}  # 16 against 3, capped at 3 + 1 + 2
    assert bout.notes == ["capped"]


def test_a_clumsy_weapon_never_heals():
    bout = duel(weapon("poutre", bonus=-5))
    outcome = trade_blows(bout, [10], [1])
    assert (outcome.winner, outcome.damage) == ("Marc", {})


def test_a_tie_does_nothing():
    assert trade_blows(duel(), [4], [4]) == Outcome(None, {"Marc": 7, "Voyou": 7})


@pytest.mark.parametrize(("picks", "damage"), [(None, {}), ({"Marc": ["harmful"]}, {"Voyou": 3})])
def test_a_manoeuvre_wounds_only_if_the_gm_says_so(picks, damage):
    bout = duel()
    outcome = trade_blows(bout, [8], [5], act("manoeuvre", "Voyou"), picks)
    assert (outcome.winner, outcome.damage, outcome.foiled) == ("Marc", damage, False)
    assert [offer.for_gm for offer in bout.offers] == [True]


def test_a_fighter_who_passes_defends_without_wounding():
    outcome = trade_blows(duel(), [8], [5], act("pass"))
    assert (outcome.winner, outcome.damage, outcome.foiled) == ("Marc", {}, True)


def test_passing_makes_no_exchange():
    assert duel().round({"Marc": act("pass"), "Voyou": act("pass")}) == []


@pytest.mark.parametrize(
    ("weapons", "intention", "marc", "thug"),
    [
        ((), act("attack", "Voyou"), "1d10+4", "1d10+2"),
        ((SWORD,), act("attack", "Voyou"), "1d10+9", "1d10-1"),
        ((RIFLE, SWORD), act("attack", "Voyou"), "1d10+4", "1d10+2"),
        ((RIFLE, SWORD), act("attack", "Voyou", weapon="épée"), "1d10+9", "1d10-1"),
        ((SWORD,), act("attack", "Voyou", unarmed=True), "1d10+4", "1d10+2"),
    ],
)
def test_the_skill_follows_the_weapon_in_hand(weapons, intention, marc, thug):
    bout = duel(*weapons, Bagarre=1, Lames=4)
    trade_blows(bout, [1], [1], intention)
    assert formulas(bout) == {"Marc": marc, "Voyou": thug}


def test_a_disarmed_fighter_brawls():
    bout = duel(SWORD, Bagarre=1, Lames=4)
    bout["Marc"].effects["disarmed"] = None
    trade_blows(bout, [1], [1])
    assert formulas(bout)["Marc"] == "1d10+4"


@pytest.mark.parametrize(
    ("reach", "options", "expected"), [(3, {}, "1d10+4"), (1, {}, "1d10+3"), (3, {"reach_bonus": 2}, "1d10+5")]
)
def test_the_better_reach_gives_a_bonus(reach, options, expected):
    marc = person("Marc", weapon("lance", reach=reach), player=True)
    bout = Bout(SYSTEM, marc, person("Voyou", weapon("dague", reach=1)), **options)
    trade_blows(bout, [1], [1])
    assert formulas(bout) == {"Marc": expected, "Voyou": "1d10+3"}


@pytest.mark.parametrize("speciality", ["EPEE", "Armes blanches"])
def test_a_speciality_keeps_the_best_of_two_dice(speciality):
    bout = duel(SWORD, features={"specialities": (speciality,)})
    assert trade_blows(bout, [2, 6], [1]).totals["Marc"] == 11


def test_a_modifier_lasts_one_exchange():
    bout = duel()
    bout["Marc"].modifiers = (Modifier(2),)
    assert [trade_blows(bout, [1], [1]).totals["Marc"] for _ in range(2)] == [6, 4]


def test_outnumbering_counts_those_still_standing():
    bout, intentions = mob(3, 3, 2, health=5)
    outcomes = bout.round(intentions, {"Marc": [10, 1, 1], "Voyou 1": [1], "Voyou 2": [5], "Voyou 3": [5]})
    assert [outcome.totals for outcome in outcomes] == [
        {"Marc": 15, "Voyou 1": 3},
        {"Marc": 7, "Voyou 2": 6},
        {"Marc": 7, "Voyou 3": 6},
    ]


def test_a_shooter_does_not_outnumber():
    bout, intentions = mob(2, 2, 1)
    bout.round(intentions | {"Voyou 2": act("shoot", "Marc")}, {"Marc": [1], "Voyou 1": [1], "Voyou 2": [1]})
    assert formulas(bout)["Marc"] == "1d10+8"


@pytest.mark.parametrize(
    ("action", "options", "damage"),
    [("attack", {}, {"Voyou 2": 8}), ("attack", {"wounds_any_attacker": False}, {}), ("manoeuvre", {}, {})],
)
def test_beating_someone_who_is_not_the_target(action, options, damage):
    bout, intentions = mob(2, 2, 1, **options)
    intentions["Marc"] = act(action, "Voyou 1")
    _, second = bout.round(intentions, {"Marc": [5, 5], "Voyou 1": [5], "Voyou 2": [5]})
    assert (second.winner, second.damage, second.foiled) == ("Marc", damage, not damage)


@pytest.mark.parametrize("out_at_zero", [True, False])
def test_out_at_zero(out_at_zero):
    bout = duel(Santé=2, options={"out_at_zero": out_at_zero})
    assert trade_blows(bout, [1], [4]).damage == {"Marc": 3}
    assert (bout["Marc"].left(), bout["Marc"].out, SYSTEM.is_beaten(bout["Marc"])) == (0, out_at_zero, out_at_zero)


def order(speeds, intentions, **options):
    """Upper-case names are player characters."""
    cast = [person(name, player=name.isupper(), **({"Initiative": n} if n else {})) for name, n in speeds.items()]
    bout = Bout(SYSTEM, *cast, **options)
    bout.scene.intentions = {name: act(*intention.split()) for name, intention in intentions.items()}
    return "".join(pairing.fighters[0] for pairing in SYSTEM.plan(bout.scene))


def test_exchanges_go_by_the_faster_fighter_then_by_the_other():
    speeds = {"A": 8, "B": 2, "C": 3, "x": 7, "y": 9, "z": 9}
    assert order(speeds, {"A": "attack x", "B": "attack y", "C": "attack z"}) == "CBA"


def test_a_shot_goes_at_the_shooters_initiative():
    assert order({"A": 1, "B": 5, "x": 9, "y": 2}, {"A": "shoot x", "B": "attack y"}) == "BA"


def test_ties_go_to_player_characters_then_to_roster_order():
    speeds = {"x": 5, "y": 1, "A": 5, "B": 5}
    assert order(speeds, {"x": "shoot A", "B": "shoot x", "A": "shoot y"}) == "ABx"
    assert order(speeds, {"x": "shoot A", "B": "attack y"}) == "Bx"
    assert order({"w": 5, "x": 2, "y": 5, "A": 2}, {"w": "attack x", "y": "attack A"}) == "yw"


def test_a_sheet_without_initiative_takes_the_default():
    speeds, intentions = {"A": None, "x": 3}, {"A": "shoot x", "x": "shoot A"}
    assert (order(speeds, intentions), order(speeds, intentions, default_initiative=4)) == ("xA", "Ax")


def shoot(bout, faces, picks=None, **arguments):
    (outcome,) = bout.round({"Marc": act("shoot", "Voyou", **arguments)}, {"Marc": faces}, picks)
    return outcome


def test_the_rulebooks_sniper():
    outcome = shoot(duel(RIFLE, Tir=4), [2, 9], range="medium", difficulty=3)
    assert outcome == Outcome("Marc", {"Marc": 14}, {"Marc": 11}, {"Voyou": 7})


@pytest.mark.parametrize(
    ("band", "needed"),
    [("point_blank", 6), ("very_short", 8), ("short", 10), ("medium", 12), ("long", 15), ("extreme", 18)],
)
def test_the_range_sets_the_threshold(band, needed):
    bout = duel()
    assert shoot(bout, [1], range=band) == Outcome(None, {"Marc": 4}, {"Marc": needed})
    assert (bout.notes, bout.offers) == (["missed"], [])


def test_an_unstated_range_is_left_to_the_gm():
    assert shoot(duel(), [1]).needed == {"Marc": 10}
    assert shoot(duel(options={"default_range": "medium"}), [1]).needed == {"Marc": 12}
    assert shoot(duel(), [1], {"Marc": ["long"]}).needed == {"Marc": 15}


def test_a_shots_damage_is_not_capped():
    assert shoot(duel(RIFLE, Tir=1), [10, 1], range="point_blank").damage == {"Voyou": 14}


@pytest.mark.parametrize(("succeeds", "winner", "damage"), [(True, "Marc", {"Voyou": 4}), (False, None, {})])
def test_equalling_the_threshold(succeeds, winner, damage):
    outcome = shoot(duel(RIFLE, options={"equalling_succeeds": succeeds}), [5, 5], range="short")
    assert (outcome.winner, outcome.damage) == (winner, damage)


def test_a_shot_takes_the_weapon_named_or_the_first_that_shoots():
    assert shoot(duel(SWORD, RIFLE), [1, 1]).totals == {"Marc": 6}
    assert shoot(duel(RIFLE, weapon("couteau", bonus=1)), [1], weapon="couteau").totals == {"Marc": 5}


@pytest.mark.parametrize(
    ("trial", "formula", "needed"),
    [
        (Trial(traits=("Résolution", "Vigueur"), difficulty=8), "1d10+2", 7),
        (Trial(traits=("Bagarre", "Force"), difficulty=8), "1d10+3", 4),
        (Trial(traits=("Escalade", "Force"), difficulty=10), "1d10+3", 5),
        (Trial(traits=("Force", "Nage"), difficulty=10, bonus=1, speciality=True), "2d10kh1+4", 10),
        (Trial(traits=("Force", "Bagarre")), "1d10+7", None),
    ],
)
def test_a_simple_test_adds_the_attribute_and_takes_the_skill_off_the_threshold(trial, formula, needed):
    bout = duel(Résolution=2, Vigueur=1, Bagarre=4, Escalade=5)
    check = SYSTEM.check_for(bout.scene, bout["Marc"], trial)
    assert (str(check.formula), check.needed) == (formula, needed)


def test_a_simple_test_passes_from_its_threshold():
    bout = duel()
    check = SYSTEM.check_for(bout.scene, bout["Marc"], Trial(traits=("Force",), difficulty=8))
    results = [SYSTEM.passes(bout.scene, Rolled(check, read_faces(check.formula, [face]))) for face in (4, 5, 6)]
    assert results == [False, True, True]


def test_a_missing_attribute_is_asked_for():
    bout = duel()
    with pytest.raises(MissingTrait, match="Résolution"):
        SYSTEM.check_for(bout.scene, bout["Marc"], Trial(traits=("Escalade", "Résolution")))
    del bout["Voyou"].traits["Force"]
    with pytest.raises(MissingTrait, match="Force"):
        trade_blows(bout, [], [])


@pytest.mark.parametrize(
    ("trial", "formula"),
    [
        (Trial(traits=("Force", "Armes blanches")), "1d10+9"),
        (Trial(traits=("Dextérité", "Armes blanches")), "1d10+11"),
        (Trial(traits=("Force", "Bagarre")), "1d10+4"),
        (Trial(traits=("Dextérité", "Acrobatie")), "1d10+7"),
        (Trial(traits=("Armes blanches",), bonus=-1, speciality=True), "2d10kh1+8"),
        (Trial(dice=parse("1d10+2")), "1d10+2"),
    ],
)
def test_the_gm_replaces_a_melee_roll(trial, formula):
    bout = duel(SWORD, Dextérité=5, Lames=4, Bagarre=1, Acrobatie=2)
    assert str(SYSTEM.replace_check(bout.scene, due(bout, act("attack", "Voyou")), trial).formula) == formula


def test_the_cap_follows_the_roll_that_the_gm_asked_for():
    bout = duel(SWORD, Dextérité=5, Lames=4, Bagarre=1)
    asked = SYSTEM.replace_check(bout.scene, due(bout, act("attack", "Voyou")), Trial(traits=("Dextérité", "Bagarre")))

    def supply(checks):
        return [Rolled(check, read_faces(check.formula, [face])) for check, face in ((asked, 10), (checks[1], 1))]

    _, outcome = play.play(SYSTEM, bout.scene, SYSTEM.plan(bout.scene)[0], Table(supply))
    assert outcome.damage == {"Voyou": 6}


def test_the_gm_replaces_a_shots_threshold():
    bout = duel(RIFLE, Tir=4)
    trial = Trial(traits=("Dextérité", "Armes à distance"), difficulty=15)
    check = SYSTEM.replace_check(bout.scene, due(bout, act("shoot", "Voyou")), trial)
    assert (str(check.formula), check.needed) == ("2d10kh1+5", 11)


def test_carrying_on_keeps_shooting_at_the_same_range():
    bout, shot = duel(RIFLE), act("shoot", "Voyou", range="long")
    assert SYSTEM.carry_on(bout.scene, bout["Marc"], shot, "Voyou") == shot
    assert SYSTEM.carry_on(bout.scene, bout["Marc"], act("manoeuvre", "Voyou"), "Voyou") == act("attack", "Voyou")
