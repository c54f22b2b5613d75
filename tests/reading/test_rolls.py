"""What `!jet` and HRP make of the dice that people bring from other tables."""

from dataclasses import replace

import pytest

from forumbot.errors import Refusal
from rules.dice import DiceError
from tests.reading.test_commands import fight, order

CONTEXT = replace(fight(), dice={"Destin": ("raté x2", "touché")})
SCORES = {"Force": 3, "Dextérité": 2, "Bagarre": 40}


def rolls(text):
    """Each roll in short: its dice, then any aim, then any reason."""
    trials = (one.with_values(SCORES.get) for one in order(f"!jet {text}", CONTEXT).trial.each)
    parts = ((str(one.dice), one.aim and f"{one.aim} {one.difficulty}", one.reason) for one in trials)
    return " | ".join(" ".join(filter(None, one)) for one in parts)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("4d6dl1 pour la Force", "4d6kh3 pour la Force"),
        ("2d6r<3", "2d6r<=2"),
        ("4dF+1", "4df+1"),
        ("(2d6+6) x 5", "(2d6+6)*5"),
        ("2x(1d6+3)", "2*(1d6+3)"),
        ("1d6 xp", "1d6 xp"),
        ("1d100 / 2", "1d100/2"),
        ("1d20+force", "1d20+3"),
        ("Force + 1d20 + 1 escalade", "1d20+4 escalade"),
        ("dégâts Force+1d6", "1d6+3 dégâts"),
        ("1d20 - Force", "1d20-3"),
        ("1d20 + Force - Dex", "1d20+1"),
        ("1d10 + Force x 2", "1d10+6"),
        ("1d10 + Force - Dex", "1d10+1"),
        ("1d20+3 - Force", "1d20+3"),
        ("1d20 + 3 - Force", "1d20+3"),
        ("1d10 - Force", "1d10"),
        ("1d20, viser le garde 1", "1d20 viser le garde 1"),
        ("1d20 sur la porte 2", "1d20 sur la porte 2"),
        ("Force d6", "1d6 Force"),
        ("(Force)d6>=5", "3d6>=5"),
        ("max(1, (1d4-2))", "max(1,1d4-2)"),
        ("1d100 sous 65", "1d100 under 65"),
        ("1d100<=65% discrétion", "1d100 under 65 discrétion"),
        ("1d100 < 65", "1d100 under 64"),
        ("1d100, sous Bagarre+10, pour tenir", "1d100 under 50 pour tenir"),
        ("1d20+5 >= 15", "1d20+5 over 15"),
        ("5d6>=5", "5d6>=5"),
        ("1d20 sous la pluie", "1d20 sous la pluie"),
        ("1d20+3 avec avantage", "2d20kh1+3"),
        ("1d20+Force (désavantage)", "2d20kl1+3"),
        ("avantage 1d20", "2d20kh1"),
        ("2d20 avantage", "2d20kh1"),
        ("1d20, avantage, désavantage", "1d20"),
        ("1d100 sous 65 avec avantage", "2d100kl1 under 65"),
        ("1d20 pour prendre l'avantage", "1d20 pour prendre l'avantage"),
        ("1d20 sans avantage", "1d20 sans avantage"),
        ("3x 1d6", "1d6 | 1d6 | 1d6"),
        ("2#4d6dl1 # caracs", "4d6kh3 caracs | 4d6kh3 caracs"),
        ("2 fois 1d6", "1d6 | 1d6"),
        ("1d20+6 ; 2d8+5", "1d20+6 | 2d8+5"),
        ("1d20 pour toucher & dégâts 2d8", "1d20 pour toucher | 2d8 dégâts"),
        ("1d20 ; escalade", "1d20 escalade"),
        ("1d20+5[force]+1d4[feu, magie]", "1d20+1d4+5"),
        ("1d{contre; pour; sans avis}", "1d3"),
        ("Destin", "1d3"),
        ("2 dés du destin pour fuir ; 1d6", "2d3 pour fuir | 1d6"),
    ],
)
def test_rolls(text, read):
    assert rolls(text) == read


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("3x1d6", "dice_repeat_or_product"),
        ("0x 1d6", "dice_unreadable"),
        ("21#1d6", "too_many_repeats"),
        ("15#1d6 ; 15#1d8", "too_many_repeats"),
        ("2d6 avantage", "dice_advantage"),
        ("1d20+Forse", "misspelt"),
        ("1d20+Inconnu", "dice_unreadable"),
        ("1d100 sous 65, diff 3", "one_target_number"),
        ("1d100 <= 1d6", "dice_unreadable"),
        ("1d6/0", "dice_zero"),
    ],
)
def test_what_is_unclear_is_refused(text, key):
    with pytest.raises((Refusal, DiceError)) as refusal:
        rolls(text)
    assert refusal.value.key == key
