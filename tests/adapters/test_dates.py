from datetime import UTC, datetime

import pytest

from adapters.dates import read_date


@pytest.mark.parametrize(
    ("shown", "day"),
    [
        ("2025-03-04T23:30:00+00:00", "2025-03-04"),
        ("par Marc Mar 4 Mar 2025 - 10:00", "2025-03-04"),
        ("Jeu 1er Août 2024, 9:05", "2024-08-01"),
        ("le 14 juil. 2023", "2023-07-14"),
        ("14 juin 2023", "2023-06-14"),
        ("Fri Dec 25, 2026 12:59 pm", "2026-12-25"),
        ("5 de enero de 2020", "2020-01-05"),
        ("12-25-2026, 05:56 AM", "2026-12-25"),
        ("25/12/2026", "2026-12-25"),
        ("03/04/2025", None),
        ("Lun 1 Jan - 10:00", None),
        ("Hier à 10:00", None),
        ("31 février 2020", None),
        ("3 pommes 2020", None),
    ],
)
def test_a_date_is_read_only_when_it_is_sure(shown, day):
    moment = read_date(shown)
    assert (moment and f"{datetime.fromtimestamp(moment, UTC):%F}") == day
