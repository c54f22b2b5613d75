"""Any mix of declarations and house rules must play out, and say nothing that a catalogue cannot word."""

from random import Random
from string import Formatter

import pytest

from forumbot.languages import LANGUAGES, system_words
from rules import play
from rules.dice import roll
from rules.errors import RuleError
from rules.registry import SYSTEMS
from rules.table import Note, Offer, Rolled, Table
from tests.rules.anarchy_cast import BATON, PISTOL, SMG, SYSTEM, ganger, runner
from tests.rules.harness import Bout, act

CATALOGUES = [system_words(language, SYSTEMS["anarchy"]) for language in LANGUAGES]


def any_values(random, parameters, share, names=()):
    def value(parameter):
        if parameter.kind == "number":
            return max(parameter.minimum, random.choice([-2, 0, 1, 2, 60 if parameter.key == "distance" else 3]))
        return random.choice({"flag": (True, False), "choice": parameter.choices, "text": names}[parameter.kind])

    return {parameter.key: value(parameter) for parameter in parameters if random.random() < share}


def any_intention(random, scene, fighter):
    action = random.choice(SYSTEM.actions)
    names = list(scene.fighters)
    pool = [enemy.name for enemy in scene.enemies(fighter.name)] if action.target == "opponent" else names
    count = {"none": 0, "optional": random.randint(0, 1)}.get(action.target, 1 + action.several_targets)
    targets = random.sample(pool, min(random.choice([min(count, 1), count]), len(pool)))
    intention = act(action.key, *targets, **any_values(random, SYSTEM.action_parameters, 0.12, names))
    try:
        SYSTEM.check_intention(scene, fighter, intention)
    except RuleError as error:
        for words in CATALOGUES:
            assert fields(words.errors[error.key]) <= set(error.values)
        return act("pass")
    return intention


def fields(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def assert_worded(line):
    for words in CATALOGUES:
        if isinstance(line, Offer):
            assert line.key in words.offers and set(line.options) <= set(words.choices)
            continue
        if isinstance(line, Note):
            assert fields(words.notes[line.key]) <= {"fighter", "sum", *line.values}
        terms = line.terms if isinstance(line, Note) else line.check.terms + line.check.basis
        assert {term.key for term in terms if not term.text} <= {*words.terms, *words.traits}


@pytest.mark.parametrize("seed", range(40))
def test_a_random_fight(seed):
    random = Random(seed)
    traits = {"Armure": 9, "Chance": 2, "Biotech": 2, "Attaques supplémentaires": 1}
    cast = [runner(SMG, BATON, traits=traits), runner(BATON, PISTOL, name="Doc"), ganger(traits=traits), ganger("Clou")]
    scene = Bout(SYSTEM, *cast, **any_values(random, SYSTEM.house_rules + SYSTEM.options, 0.4)).scene
    picks = {name: random.sample(sorted(CATALOGUES[0].choices), 4) for name in scene.fighters}
    table = Table(lambda checks: [Rolled(c, roll(c.formula, lambda n: random.randint(1, n))) for c in checks], picks)
    while scene.round <= 8 and len(play.sides_standing(scene)) > 1:
        scene.intentions = {one.name: any_intention(random, scene, one) for one in scene.standing()}
        scene = play.begin_round(SYSTEM, scene, table)
        while plan := SYSTEM.plan(scene):
            assert len(scene.played) < 6
            assert all(plan[0].kind in words.pairings for words in CATALOGUES)
            scene, _ = play.play(SYSTEM, scene, plan[0], table)
            assert all(one.out for one in scene.fighters.values() if SYSTEM.is_beaten(one))
        scene = play.end_round(SYSTEM, scene, table)
    for line in table.lines:
        assert_worded(line)
