import pytest

from forumbot.model.question import Doubt
from forumbot.reading.moves import RollReport
from forumbot.reading.results import reconcile
from rules.dice import parse


def fit(due, hidden=False, dice=None, **written):
    result = reconcile(RollReport("Marc", dice and parse(dice), **written), parse(due), hidden_bonus=hidden)
    return result.reason if isinstance(result, Doubt) else (result.faces, result.total)


@pytest.mark.parametrize(
    ("due", "written", "expected"),
    [
        ("1d10+4", {"faces": (7,)}, ((7,), 11)),
        ("1d10+4", {"total": 11}, ((7,), 11)),
        ("1d10+4", {"dice": "1d10+2", "total": 9}, ((7,), 11)),
        ("1d10+4", {"faces": (7,), "bonus": 2, "total": 9}, ((7,), 11)),
        ("1d10+4", {"faces": (6,), "bonus": 4, "total": 12}, "wrong_sum"),
        ("1d10+4", {"terms": (4, 6), "total": 10}, ((6,), 10)),
        ("1d10+4", {"terms": (7, 3), "total": 10}, ((7,), 11)),
        ("1d10+4", {"terms": (3, 7), "total": 10}, "die_needed"),
        ("1d10+4", {"number": 3}, ((3,), 7)),
        ("1d10+4", {"number": 13}, ((9,), 13)),
        ("1d10+4", {"number": 7}, "die_or_total"),
        ("1d10", {"number": 7}, ((7,), 7)),
        ("1d10-2", {"total": 0}, ((2,), 0)),
        ("1d10+4", {"number": 15}, "impossible_result"),
        ("1d10+4", {"faces": (0,)}, "impossible_result"),
        ("1d10+4", {"dice": "1d10+4", "total": 17}, "impossible_result"),
        ("1d10+4", {"dice": "1d20+4", "total": 9}, "wrong_dice"),
        ("1d10+4", {"faces": (3, 8)}, "wrong_dice"),
        ("1d10+4", {"hits": 2}, "wrong_dice"),
        ("1d10+4", {}, "unreadable_result"),
        ("2d10kh1+4", {"dice": "2d10", "faces": (2, 9)}, ((2, 9), 13)),
        ("2d10kh1+4", {"faces": (9,)}, ((), 13)),
        ("2d10kh1+4", {"dice": "2d10+4", "total": 13}, "die_needed"),
        ("1d20+2dk+5", {"faces": (12, 3, 5)}, ((12, 3, 5), 20)),
        ("1d20+2dk+5", {"faces": (12,)}, "wrong_dice"),
        ("4d6>=5", {"hits": 3}, ((), 3)),
        ("4d6>=5", {"hits": 5}, "impossible_result"),
        ("4d6>=5", {"dice": "4d6", "faces": (5, 6, 1, 2)}, ((5, 6, 1, 2), 2)),
        ("4d6>=5", {"faces": (5, 6, 1, 2), "hits": 3}, "wrong_sum"),
    ],
)
def test_a_typed_result_is_fitted_to_the_roll_due(due, written, expected):
    assert fit(due, **written) == expected


def test_a_total_alone_needs_the_die_when_the_bonus_is_secret():
    assert fit("1d10+4", hidden=True, total=11) == "die_needed"


@pytest.mark.parametrize("figure", range(0, 20))
def test_no_answer_depends_on_a_secret_bonus(figure):
    reports = [
        {"number": figure},
        {"total": figure},
        {"faces": (5,), "total": figure},
        {"terms": (figure, 6)},
        {"dice": "1d10+3", "total": figure},
    ]
    for written in reports:
        answers = [fit(f"1d10{bonus:+}", hidden=True, **written) for bonus in range(-3, 9)]
        assert len({answer if isinstance(answer, str) else answer[0] for answer in answers}) == 1
