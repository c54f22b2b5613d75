from collections import Counter
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import MAX_DICE, MAX_EXPLOSIONS, MAX_FACES, Dice, DiceError, Die, Group, parse, read_faces, roll
from rules.dice.notation import MAX_LENGTH, MAX_MODIFIER, MAX_NESTING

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
            for text in ("", "4", "1D+4", "0d6", "1d10+", "1d10 4", "1d2O", "1d6*2", "(1d6", "1d6)", "1d6 bonus", "1d٦")
        ),
        ("1d10 !", "dice_unreadable"),
        ("1d0", "dice_faces"),
        ("1d1!", "dice_faces"),
        ("2d6kh3", "dice_keep"),
        ("2d6kl0", "dice_keep"),
        ("5d6>=7", "dice_threshold"),
        ("5d6>6", "dice_threshold"),
        ("5d6>=0", "dice_threshold"),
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
scraps = st.sampled_from([*"dD0169+-−()!%kg> ", "kh", "kl", ">=", "2d6", "1d10", "99999999999"])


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
        assert len(roll(dice, lambda sides: sides).faces) <= MAX_DICE * (MAX_EXPLOSIONS + 1)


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
        ("3dk", 3 @ icepool.Die([0, 0, 3, 0, 0, 6])),
        ("1d10!", d10.explode(depth=MAX_EXPLOSIONS)),
        ("2d3!kh1", icepool.d(3).explode(depth=MAX_EXPLOSIONS).highest(2, 1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_distributions_match_icepool(formula, expected):
    assert distribution(parse(formula)) == {total: expected.probability(total) for total in expected.outcomes()}
