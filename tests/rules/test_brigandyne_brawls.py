"""Seeded free-for-alls: whatever is declared, a round ends, and the catalogues can word all that it says."""

import random
from contextlib import suppress

import pytest

from forumbot.languages import LANGUAGES, system_words
from rules import play
from rules.dice import roll
from rules.errors import RuleError
from rules.scene import Intention
from rules.table import Note, Offer, Rolled, Table
from tests.rules.brigandyne_cast import CROSSBOW, DAGGER, SPEAR, SWORD, SYSTEM, bandit, bout, hero


def any_values(chance, parameters):
    drawn = {"flag": lambda _: True, "number": lambda _: 10, "choice": lambda one: chance.choice(one.choices)}
    return {one.key: drawn[one.kind](one) for one in parameters if one.kind in drawn and chance.random() < 0.2}


def any_fighter(chance, name):
    weapons = chance.sample([SWORD, DAGGER, SPEAR, CROSSBOW], chance.randint(1, 3))
    features = any_values(chance, SYSTEM.sheet_parameters)
    traits = {"TIR": 40, "HAB": 40, "Initiative": chance.randint(8, 11)}
    one = chance.choice([hero, bandit])(*weapons, name=name, features=features, **traits)
    one.has_surprise = chance.random() < 0.1
    return one


def declare(chance, scene):
    for name in SYSTEM.declarers(scene):
        action = chance.choice([*SYSTEM.actions, *SYSTEM.actions[:2] * 4])
        others = tuple(other for other in scene.fighters if other != name)
        targets = () if action.target == "none" else (chance.choice(others),)
        intention = Intention(action.key, targets, arguments=any_values(chance, SYSTEM.action_parameters))
        with suppress(RuleError):
            SYSTEM.check_intention(scene, scene.fighters[name], intention)
            scene.intentions[name] = intention


def assert_worded(words, line):
    if isinstance(line, Offer):
        assert line.key in words.offers
        assert line.taken in line.options
        assert set(line.options) <= set(words.choices)
        return
    assert not isinstance(line, Note) or line.key in words.notes
    for term in line.terms if isinstance(line, Note) else line.check.basis:
        assert term.text or term.key in words.terms or term.key in words.traits


@pytest.mark.parametrize("seed", range(40))
def test_any_round_ends_and_nobody_wounds_twice(seed):
    chance = random.Random(seed)
    rules = any_values(chance, SYSTEM.house_rules) | {"wounds_only_target": seed % 2 == 0}
    scene = bout(*(any_fighter(chance, name) for name in "ABCDE"), **rules).scene
    table = Table(lambda checks: [Rolled(c, roll(c.formula, lambda sides: chance.randint(1, sides))) for c in checks])
    for _ in range(8):
        declare(chance, scene)
        wounders = []
        while plan := SYSTEM.plan(scene):
            assert plan[0] not in scene.played
            assert not scene.fighters[plan[0].fighters[0]].out
            assert all(plan[0].kind in system_words(language, SYSTEM).pairings for language in LANGUAGES)
            scene, outcome = play.play(SYSTEM, scene, plan[0], table)
            if outcome and outcome.damage and "swarm" not in scene.fighters[outcome.winner].features:
                wounders.append(outcome.winner)
        assert len(wounders) == len(set(wounders))
        scene = play.end_round(SYSTEM, scene, table)
    for language in LANGUAGES:
        for line in table.lines:
            assert_worded(system_words(language, SYSTEM), line)
