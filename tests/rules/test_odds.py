from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from icepool import d, d6, d10, d20

from rules import play
from rules.dice import MAX_EXPLOSIONS, parse, roll
from rules.dice.distribution import distribution
from rules.errors import RuleError
from rules.odds import Odds, exchange_odds, preview
from rules.registry import SYSTEMS
from rules.table import Rolled, Table
from tests.rules.harness import Bout, act, fighter, weapon

KRASSE = icepool.Die([0, 0, 3, 0, 0, 6])


@pytest.mark.parametrize(
    ("formula", "die"),
    [
        ("2d6+3", 2 @ d6 + 3),
        ("1d20-1d4", d20 - d(4)),
        ("4d6kh3", d6.highest(4, 3)),
        ("3d10kl1", d10.lowest(3, 1)),
        ("3dk", 3 @ KRASSE),
        ("12d6>=5", 12 @ d6.map(lambda face: int(face >= 5))),
        ("2d6!", 2 @ d6.explode(depth=MAX_EXPLOSIONS)),
        ("2d4!kh1", d(4).explode(depth=MAX_EXPLOSIONS).highest(2, 1)),
    ],
)
def test_distributions_match_icepool(formula, die):
    ways = dict(distribution(parse(formula)))
    assert {total: Fraction(count, sum(ways.values())) for total, count in ways.items()} == {
        total: die.probability(total) for total in die.outcomes()
    }


@pytest.mark.parametrize("formula", ["100d1000", "30d20kh3", "20d100!"])
def test_a_huge_formula_is_refused(formula):
    with pytest.raises(RuleError, match="odds_too_large"):
        distribution(parse(formula))


def duel(system, hero, foe, *weapons, **options):
    one, other = fighter("A", hero, *weapons, player=True), fighter("B", foe, *weapons)
    return Bout(SYSTEMS[system], one, other, **options)


def weigh(bout, intention):
    return exchange_odds(bout.system, *preview(bout.system, bout.scene, "A", intention), "A")


def ethificat():
    return duel(
        "ethificat", {"Force": 3, "Dextérité": 2, "Bagarre": 2, "Santé": 10}, {"Force": 2, "Bagarre": 1, "Santé": 8}
    )


def dk(**options):
    sheet = {"Attaque": 7, "Défense": 5, "Force": 2, "PV": 30, "PE": 15, "Protection": 6, "dK": 6}
    return duel("dk", sheet, sheet, weapon("épée", damage="2d6"), **options)


def test_ethificat_melee_against_icepool():
    margin = (d10 + 3 + 1) - (d10 + 2 - 1)
    assert weigh(ethificat(), act("attack", "B")) == Odds(
        margin.probability(">", 0),
        margin.probability(0),
        margin.probability("<", 0),
        margin.clip(0, 5).mean(),
        (-margin).clip(0, 3).mean(),
    )


def test_a_missed_shot_is_a_tie():
    assert weigh(ethificat(), act("shoot", "B")) == Odds(Fraction(3, 10), Fraction(7, 10), 0, Fraction(3, 10), 0)


def test_an_opponent_who_declared_something_else_does_not_fight_back():
    bout = ethificat()
    bout.scene.intentions["B"] = act("pass")
    assert weigh(bout, act("attack", "B")).taken == 0
    assert bout.scene.intentions == {"B": act("pass")}


def test_two_who_pass_make_no_exchange():
    bout = ethificat()
    bout.scene.intentions["B"] = act("pass")
    assert preview(bout.system, bout.scene, "A", act("pass")) is None


def test_a_fighter_whose_turn_is_past_is_weighed_for_the_next_round():
    bout = ethificat()
    scene, pairing = preview(bout.system, bout.scene, "A", act("attack", "B"))
    scene.played = (pairing,)
    assert preview(bout.system, scene, "A", act("attack", "B"))[0].round == 2


@pytest.mark.parametrize("minimum", [0, 3])
def test_dk_with_krasses_on_both_sides_against_icepool(minimum):
    def lands(attack, defence, mine, theirs):
        return attack + 7 + mine >= defence + 5 + theirs  # a tie goes to the player

    def damage(attack, defence, mine, theirs):
        return (2 @ d6 + 2 + mine - 6 - theirs).clip(minimum) if lands(attack, defence, mine, theirs) else 0

    bout, dice = dk(minimum_damage=minimum), (d20, d20, 2 @ KRASSE, KRASSE)
    bout.scene.intentions["B"] = act("attack", "A", defence_dk=1)
    win = icepool.map(lands, *dice).probability(True)
    assert weigh(bout, act("attack", "B", dk=2)) == Odds(win, 0, 1 - win, icepool.map(damage, *dice).mean(), 0)


def test_anarchy_against_icepool():
    sheet = {"FOR": 3, "AGI": 4, "VOL": 3, "LOG": 2, "Chance": 0, "Armes à feu": 3}
    bout = duel("anarchy", sheet, sheet, weapon("pistolet", skill="firearms", damage="6P"))
    hit = d6.map(lambda face: int(face >= 5))
    damage = icepool.map(lambda mine, theirs: 6 + mine - theirs if mine and mine >= theirs else 0, 7 @ hit, 6 @ hit)
    found = weigh(bout, act("shoot", "B"))
    assert (found.win, found.dealt) == (damage.probability(">", 0), damage.mean())


def brute_force(bout, intention):
    """Draws every face of every die, one at a time, with no grouping and no shortcut."""
    scene, pairing = preview(bout.system, bout.scene, "A", intention)
    sums, scripts = Counter(), [((), Fraction(1))]
    while scripts:
        script, chance = scripts.pop()
        faces = list(script)

        def draw(sides, faces=faces):
            if not faces:
                raise LookupError(sides)
            return faces.pop(0)

        def supply(checks, draw=draw):
            return [Rolled(check, roll(check.formula, draw if check.decisive else lambda _: 1)) for check in checks]

        try:
            _, outcome = play.play(bout.system, scene, pairing, Table(supply))
        except LookupError as needed:
            scripts += [((*script, face + 1), chance / needed.args[0]) for face in range(needed.args[0])]
            continue
        sums[outcome.winner] += chance
        sums["dealt"] += chance * outcome.damage.get("B", 0)
        sums["taken"] += chance * outcome.damage.get("A", 0)
    return Odds(sums["A"], sums[None], sums["B"], sums["dealt"], sums["taken"])


@pytest.mark.parametrize("arguments", [{}, {"tactic": "finesse"}])
def test_brigandyne_against_brute_force(arguments):
    sheet = {"COM": 45, "FOR": 40, "END": 40, "VOL": 30, "MOU": 30, "PER": 30, "Protection": 2}
    bout = duel("brigandyne", sheet, sheet | {"COM": 35}, weapon("épée", damage="FOR+0"))
    found = weigh(bout, act("attack", "B", **arguments))
    assert found == brute_force(bout, act("attack", "B", **arguments))
    assert found.win == Fraction(70 if arguments else 60, 100)


def test_simplifie_against_brute_force():
    sheet = {"Aptitude Physique": 13, "Habileté": 12, "Constitution": 14}
    bout = duel("simplifie", sheet, sheet | {"Aptitude Physique": 9}, weapon("couteau", **{"class": "blade"}))
    found = weigh(bout, act("attack", "B"))
    assert found == brute_force(bout, act("attack", "B"))
    assert 0 < found.win < Fraction(13, 20)


def test_tied_initiative_between_players_is_settled():
    sheet = {"Attaque": 1, "Défense": 1, "PV": 9, "PE": 9}
    bout = Bout(SYSTEMS["dk"], *(fighter(name, sheet, player=True) for name in "AB"), initiative="individual")
    wins = sum(attack > defence for attack, defence in product(range(20), repeat=2))
    assert weigh(bout, act("attack", "B")).win == Fraction(wins, 400)


def test_past_the_budget_the_odds_are_refused():
    bout = ethificat()
    with pytest.raises(RuleError, match="odds_too_large"):
        exchange_odds(bout.system, *preview(bout.system, bout.scene, "A", act("attack", "B")), "A", max_plays=99)


def test_rolling_only_the_margin_changes_no_figure_and_lets_a_thread_weigh_three_dk_a_side(monkeypatch):
    sheet = {"Attaque": 7, "Défense": 5, "Force": 2, "PV": 30, "PE": 9, "Protection": 3, "dK": 3}
    bout = duel("dk", sheet, sheet, weapon("épée", damage="2d6"))
    bout.scene.intentions["B"] = act("defend", defence_dk=3)
    assert 0 < weigh(bout, act("attack", "B", dk=3)).win < 1
    bout.scene.intentions["B"] = act("defend", defence_dk=1)
    quick = weigh(bout, act("attack", "B", dk=1))
    monkeypatch.setattr(bout.system, "margin_decides", False)
    assert weigh(bout, act("attack", "B", dk=1)) == quick


def brawlers(damage, **options):
    sheet = {"FOR": 3, "AGI": 2, "VOL": 3, "LOG": 2, "Corps à corps": 2}
    return duel("anarchy", sheet, sheet, weapon("matraque", skill="close", damage=damage), **options)


def test_stun_counts_as_damage_even_when_it_overflows():
    stun, physical = (weigh(brawlers(code), act("attack", "B")) for code in ("8E", "8P"))
    assert stun == physical
    assert stun.dealt > 8 * stun.win


def test_a_fighter_out_of_reach_is_weighed_on_arrival():
    far, near = (weigh(brawlers("5P", distance=metres), act("attack", "B")) for metres in (30, 2))
    assert far == near
    assert far.dealt > far.taken == 0
