from collections import Counter
from dataclasses import astuple, fields, replace
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import (
    MAX_DICE,
    MAX_EXPLOSIONS,
    MAX_FACES,
    Dice,
    DiceError,
    Die,
    Figure,
    Glossary,
    Group,
    bind,
    parse,
    read_faces,
    read_formula,
    roll,
    traits_of,
)
from rules.dice.distribution import distribution as exact
from rules.dice.formula import MAX_MODIFIER
from rules.dice.notation import MAX_LENGTH, MAX_NESTING
from rules.dice.shapes import MAX_REROLLS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("1D10 + 4", "1d10+4"),
        ("4+1d10", "1d10+4"),
        ("d100", "1d100"),
        ("d%", "1d100"),
        ("1D%-10", "1d100-10"),
        ("1d10 − 2", "1d10-2"),
        ("1d10–2", "1d10-2"),
        ("1d10\u00a0+\u202f2", "1d10+2"),
        (" 2 d 6 ", "2d6"),
        ("1d10+0", "1d10"),
        ("1d10+3+1-2", "1d10+2"),
        ("1d10+-2", "1d10-2"),
        ("1d10-(2-5)", "1d10+3"),
        ("(1d6+1)-(1d4+2)", "1d6-1d4-1"),
        ("10-1d6", "-1d6+10"),
        ("2d10kh1+5", "2d10kh1+5"),
        ("2d10k", "2d10kh1"),
        ("4d6k3", "4d6kh3"),
        ("4D6G3", "4d6kh3"),
        ("2d20kl", "2d20kl1"),
        ("3d6!", "3d6!"),
        ("3d6!kh2", "3d6!kh2"),
        ("7d6>=5", "7d6>=5"),
        ("7d6 ≥ 5", "7d6>=5"),
        ("7d6>4", "7d6>=5"),
        ("1d20+2dK", "1d20+2dk"),
        ("4d6dl1", "4d6kh3"),
        ("4d6d1", "4d6kh3"),
        ("4d6dh", "4d6kl3"),
        ("2d6r1", "2d6r1"),
        ("2d6r<3", "2d6r<=2"),
        ("2d6r1r4", "2d6r1r4"),
        ("2d6ro>4", "2d6ro>=5"),
        ("4d6kh3r1", "4d6r1kh3"),
        ("5d6r1>=5", "5d6r1>=5"),
        ("4dF+2", "4df+2"),
        ("(2d6+6)x5", "(2d6+6)*5"),
        ("1+2 × 1d6", "2*1d6+1"),
        ("1d6+2*3", "1d6+6"),
        ("1d100 ÷ 2-1d4", "1d100/2-1d4"),
        ("1d6*-2", "1d6*(-2)"),
        ("max(1, 1d4-2)", "max(1,1d4-2)"),
        ("1d20+5[force]", "1d20+5"),
        ("1d{0, 0, 5, -1}", "1d{0,0,5,-1}"),
        ("2d{pile, face}", "2d2"),
    ],
)
def test_reads_formulas_as_people_type_them(typed, canonical):
    assert str(parse(typed)) == canonical


def test_a_bare_d_takes_the_systems_die():
    assert str(parse("1D+4", default_sides=10)) == "1d10+4"
    assert str(parse("2dkh1", default_sides=10)) == "2d10kh1"
    assert str(parse("1d6", default_sides=10)) == "1d6"


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        *(
            (text, "dice_unreadable")
            for text in ("", "4", "1D+4", "0d6", "1d10+", "1d10 4", "1d2O", "1d6*", "(1d6", "1d6)", "1d6 bonus", "1d٦")
        ),
        ("1d10 !", "dice_unreadable"),
        ("1d0", "dice_faces"),
        ("1d1!", "dice_faces"),
        ("2d6kh3", "dice_keep"),
        ("2d6kl0", "dice_keep"),
        ("5d6>=7", "dice_threshold"),
        ("5d6>6", "dice_threshold"),
        ("5d6>=0", "dice_threshold"),
        ("2d6dl2", "dice_keep"),
        ("1d6r<7", "dice_reroll"),
        ("1d6r7", "dice_reroll"),
        ("1d6r<1", "dice_reroll"),
        ("1d2r1r2", "dice_reroll"),
        ("100d100r<100", "dice_too_many_rerolls"),
        ("1d6/0", "dice_zero"),
        ("1d6+1/0", "dice_zero"),
        ("6/(1d6-3)", "dice_zero"),
        ("1d1000*1d1000*1d1000", "dice_total"),
        ("1d(1d6+1)", "dice_in_dice"),
        ("1d{seul}", "dice_faces"),
        ("1d{a x999, b x2}", "dice_faces"),
        ("1d6[3]", "dice_unreadable"),
    ],
)
def test_refuses_a_typo_instead_of_dropping_it(typed, key):
    with pytest.raises(DiceError) as refusal:
        parse(typed)
    assert refusal.value.key == key


@pytest.mark.parametrize(
    ("write", "limit", "key"),
    [
        (lambda n: f"{n}d6", MAX_DICE, "dice_too_many"),
        (lambda n: f"{n - 1}d6-1d4", MAX_DICE, "dice_too_many"),
        (lambda n: f"1d{n}", MAX_FACES, "dice_faces"),
        (lambda n: f"1d6-{n}", MAX_MODIFIER, "dice_modifier"),
        (lambda n: "(" * n + "1d6" + ")" * n, MAX_NESTING, "dice_too_nested"),
        (lambda n: "1d6".ljust(n), MAX_LENGTH, "dice_too_long"),
    ],
)
def test_a_limit_can_be_reached_but_not_passed(write, limit, key):
    assert parse(write(limit)).groups
    with pytest.raises(DiceError) as refusal:
        parse(write(limit + 1))
    assert (refusal.value.key, refusal.value.values) == (key, {"limit": limit})


@pytest.mark.parametrize(
    ("formula", "faces", "total"),
    [
        ("1d10+4", [7], 11),
        ("2d6-1d4-1", [3, 5, 4], 3),
        ("2d10kh1+5", [2, 9], 14),
        ("2d20kl1", [17, 4], 4),
        ("2d6!", [6, 6, 2, 3], 17),
        ("2d6!kh1", [5, 6, 1], 7),
        ("5d6>=5", [5, 4, 6, 1, 5], 3),
        ("2d6!>=5", [6, 5, 2], 2),
        ("4dk", [3, 6, 5, 1], 9),
        ("4d6dl1", [1, 4, 5, 6], 15),
        ("2d6r<3", [2, 1, 2, 3, 6], 9),
        ("2d6ro1", [1, 1, 4], 5),
        ("4dF", [1, 2, 3, 3], 1),
        ("(2d6+6)*5", [3, 4], 65),
        ("1d6/2+1", [5], 3),
        ("(1d6-4)/2", [1], -2),
        ("10-1d6/2", [5], 8),
        ("2d{5,0,1}kh1", [3, 1], 5),
    ],
)
def test_totals(formula, faces, total):
    result = read_faces(parse(formula), faces)
    assert (result.total, result.faces) == (total, tuple(faces))


def test_every_die_is_shown_dropped_ones_too():
    result = read_faces(parse("3d6!kh2+1d4"), [2, 6, 1, 4, 3])
    assert result.breakdown() == [[Die((2,), 2, kept=False), Die((6, 1), 7), Die((4,), 4)], [Die((3,), 3)]]


def test_a_bonus_is_mended_on_the_same_die():
    mended = read_faces(parse("1d10+2"), [7]).with_modifier(4)
    assert (mended.faces, mended.natural, mended.total, str(mended.dice)) == ((7,), 7, 11, "1d10+4")


def test_a_die_stops_exploding():
    assert roll(parse("1d6!"), lambda sides: sides).faces == (6,) * (MAX_EXPLOSIONS + 1)


@pytest.mark.parametrize(
    ("formula", "faces", "key"),
    [
        ("2d6", [3], "dice_face_count"),
        ("2d6", [3, 3, 3], "dice_face_count"),
        ("1d6!", [6], "dice_face_count"),
        ("1d6", [7], "dice_impossible_face"),
        ("1d6", [0], "dice_impossible_face"),
    ],
)
def test_refuses_faces_that_the_dice_cannot_show(formula, faces, key):
    with pytest.raises(DiceError) as refusal:
        read_faces(parse(formula), faces)
    assert refusal.value.key == key


@st.composite
def groups(draw):
    count, sides = draw(st.integers(1, 6)), draw(st.integers(2, 20))
    keep = draw(st.none() | st.integers(1, count))
    return Group(
        count,
        sides,
        negative=draw(st.booleans()),
        keep=keep,
        keep_lowest=keep is not None and draw(st.booleans()),
        explodes=draw(st.booleans()),
        hit_from=draw(st.none() | st.integers(1, sides)),
        krasse=sides == 6 and draw(st.booleans()),
    )


formulas = st.builds(Dice, st.lists(groups(), min_size=1, max_size=3).map(tuple), st.integers(-99, 99))
scraps = st.sampled_from([*"dD0169+-−()!%kg> ", *"*/xrf<", "dl", "kh", "kl", ">=", "2d6", "1d10", "99999999999"])


@seeded
@given(formulas)
def test_the_canonical_form_reads_back(dice):
    assert parse(str(dice)) == dice


@seeded
@given(formulas, st.randoms(use_true_random=False))
def test_the_faces_alone_give_the_roll_back(dice, random):
    result = roll(dice, lambda sides: random.randint(1, sides))
    assert read_faces(dice, result.faces) == result
    assert [face for group in result.breakdown() for die in group for face in die.faces] == list(result.faces)


@seeded
@given(st.text(max_size=30) | st.lists(scraps, max_size=8).map("".join))
def test_any_text_is_a_bounded_formula_or_a_refusal(text):
    try:
        dice = parse(text, default_sides=6)
    except DiceError as refusal:
        assert refusal.key.startswith("dice_")
    else:
        assert parse(str(dice)) == dice
        assert len(roll(dice, lambda sides: sides).faces) <= MAX_DICE * (MAX_EXPLOSIONS + MAX_REROLLS + 1)


class OutOfFaces(Exception):
    pass


def distribution(dice, faces=()):
    """Follows every face that the roll can ask for."""
    left = list(faces)

    def draw(sides):
        if not left:
            raise OutOfFaces(sides)
        return left.pop(0)

    try:
        return {roll(dice, draw).total: Fraction(1)}
    except OutOfFaces as stop:
        (sides,) = stop.args
    chances = Counter()
    for face in range(1, sides + 1):
        chances.update({total: chance / sides for total, chance in distribution(dice, (*faces, face)).items()})
    return chances


d4, d6, d10 = icepool.d4, icepool.d6, icepool.d10


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("d%", icepool.d100),
        ("2d6+3", 2 @ d6 + 3),
        ("1d10-1d4-1", d10 - d4 - 1),
        ("2d10kh1+5", d10.highest(2, 1) + 5),
        ("4d6kh3", d6.highest(4, 3)),
        ("3d6kl2", d6.lowest(3, 2)),
        ("4d6>=5", 4 @ d6.map(lambda face: int(face >= 5))),
        ("4d6dl1", d6.highest(4, 3)),
        ("4dF", 4 @ icepool.Die([-1, 0, 1])),
        ("2d{5,0,0,1}kl1", icepool.Die([5, 0, 0, 1]).lowest(2, 1)),
        ("(2d6+6)*5", (2 @ d6 + 6) * 5),
        ("(1d10-1d6)/1d4-1", (d10 - d6) // d4 - 1),
        ("max(1,1d6-2)", (d6 - 2).map(lambda total: max(total, 1))),
        ("2d6ro<3", 2 @ d6.reroll([1, 2], depth=1)),
        ("1d4r1", d4.reroll([1], depth="inf")),
        ("3dk", 3 @ icepool.Die([0, 0, 3, 0, 0, 6])),
        ("1d10!", d10.explode(depth=MAX_EXPLOSIONS)),
        ("2d3!kh1", icepool.d(3).explode(depth=MAX_EXPLOSIONS).highest(2, 1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_distributions_match_icepool(formula, expected):
    assert distribution(parse(formula)) == {total: expected.probability(total) for total in expected.outcomes()}
    assert chances(formula) == distribution(parse(formula))


def chances(formula):
    ways = Counter(dict(exact(parse(formula))))
    return {total: Fraction(count, ways.total()) for total, count in ways.items()}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("4d6r<3dl1", d6.reroll([1, 2], depth="inf").highest(4, 3)),
        ("2d6r1r4", 2 @ d6.reroll([1, 4], depth="inf")),
        ("1d6r1!", d6.reroll([1], depth="inf").explode(depth=MAX_EXPLOSIONS)),
        ("1d6ro6!", d6.reroll([6], depth=1).explode(depth=MAX_EXPLOSIONS)),
        ("1d6r6!", icepool.d(5)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_odds_of_rerolls_are_exact(formula, expected):
    assert chances(formula) == {total: expected.probability(total) for total in expected.outcomes()}


def test_a_die_that_keeps_falling_badly_still_ends_on_a_clear_face():
    result = roll(parse("1d6r<3"), lambda _: 1)
    assert (result.total, result.sides) == (3, [6] * MAX_REROLLS + [4])
    assert read_faces(result.dice, result.faces) == result


SHEET = {"Force": 3, "Sang-froid": 2, "Sang": 7, "Dextérité": 4, "Armes de jet": 1, "cible.Armure": 5}
GLOSSARY = Glossary.of(SHEET, {"Destin": ["raté x2", "touché"]})


@pytest.mark.parametrize(
    ("typed", "bound"),
    [
        ("1d20+force", "1d20+3"),
        ("dexterite + 1d", "1d6+4"),
        ("1d20+Sang-froid-Sang", "1d20-5"),
        ("1d6 x Force + armes de jet", "1d6*3+1"),
        ("Force x2 - cible.Armure", "+1"),
        ("(Force+1)d6>=5", "4d6>=5"),
        ("(Force) d6", "3d6"),
        ("1d(Force*10)", "1d30"),
        ("(1d8+Force)/2", "(1d8+3)/2"),
    ],
)
def test_traits_take_their_values(typed, bound):
    assert str(bind(read_formula(typed, GLOSSARY, 6), SHEET.get)[0]) == bound


def test_a_modifier_remembers_its_parts():
    formula = read_formula("1d20+Force-1[boue]+2*Sang", GLOSSARY)
    dice, figures = bind(formula, SHEET.get)
    assert (traits_of(formula), dice.modifier, figures) == (("Force", "Sang"), 16, (Figure(3), Figure(-1), Figure(14)))
    assert [figure.trait or figure.label for figure in figures] == ["Force", "boue", "(2×Sang)"]


@pytest.mark.parametrize("typed", ["2dDestin", "2 dés du destin", "2 Destin", "destin + dé Destin"])
def test_named_faces(typed):
    dice, _ = bind(read_formula(typed, GLOSSARY, 6), SHEET.get)
    assert read_faces(dice, [3, 2]).names == ["touché", "raté"]
    assert [dice.groups[0].face_showing(words) for words in ("TOUCHE", "raté", "autre")] == [3, 1, None]


def test_sizing_a_group_keeps_each_of_its_other_fields():
    group = replace(Group(*(field.name for field in fields(Group))), rerolls=((1, 2),))
    assert astuple(group.sized(4, 6, 3)) == astuple(replace(group, count=4, sides=6, keep=3))
