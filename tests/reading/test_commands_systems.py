"""The reader against every registered system, and against text that nobody meant."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forumbot.errors import Refusal
from forumbot.languages import LANGUAGES, load, system_words
from forumbot.model.memo import CommandText
from forumbot.procedure.commands.table import read
from forumbot.reading import commands, orders
from forumbot.reading.commands import canonical
from forumbot.reading.context import Context
from rules.errors import RuleError
from rules.registry import DEFAULT_SYSTEM, SYSTEMS
from rules.scene import Fighter, Intention, Modifier, Scene, Weapon
from rules.system import Trial

every_language = pytest.mark.parametrize("language", LANGUAGES)
every_system = pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)


def order(line, context):
    word, _, rest = line.removeprefix("!").partition(" ")
    return read(CommandText(word, rest), context)


def fight(system, language="fr"):
    """The fight that the system's help sets up."""
    context = Context(language, system, "MJ", is_gm=True, scene=Scene())
    examples = system_words(language, system).help
    for line in examples.sheets:
        new = order(line, context)
        for name in [f"{new.name} {at + 1}" for at in range(new.copies)] if new.copies else [new.name]:
            side, group = str(new.is_player), new.name if new.copies else ""
            context.scene.fighters[name] = Fighter(name, new.is_player, side, group, new.sheet.traits)
    for line in examples.weapons:
        armed = order(line, context)
        for name in armed.fighters:
            context.scene.fighters[name].weapons += (armed.weapon,)
    return replace(context, own=tuple(context.scene.fighters))


@every_language
@every_system
def test_every_help_example_is_read(system, language):
    context, examples = fight(system, language), system_words(language, system).help
    for fighter in context.scene.fighters.values():
        assert set(fighter.traits) & {trait.name for trait in system.traits}
    for line in examples.actions:
        act = order(line, context)
        assert isinstance(act, orders.Act)
        assert act.fighters
    for line in examples.tests:
        assert order(line, context).trial.traits


def spellings(parameters, table):
    """Each catalogued way to type each parameter, and the value that it should give."""
    for parameter in parameters:
        said = table[parameter.key]
        figure = min(max(2, parameter.minimum), parameter.maximum)
        for word in said.words:
            if parameter.kind == "flag":
                yield word, parameter.key, True
            elif parameter.kind == "number":
                yield from ((text, parameter.key, figure) for text in (f"{word} {figure}", f"{figure} {word}"))
        for choice, forms in said.choices.items():
            yield from ((f"{word} {form}", parameter.key, choice) for form in forms for word in said.words or [""])


@every_language
@every_system
def test_every_catalogued_word_means_what_it_says(system, language):
    context, said = fight(system, language), system_words(language, system)
    one, other = list(context.scene.fighters)[:2]
    for trait, forms in said.traits.items():
        assert all(order(f"!pj X : {form} 2", context).sheet.traits == {trait: 2} for form in forms), trait
    for action, forms in said.actions.items():
        assert all(order(f"!action {form}", context).intention == Intention(action) for form in forms.words), action
    for text, key, value in spellings(system.sheet_parameters, said.sheet_parameters):
        assert order(f"!pj X : {text}", context).sheet.features == {key: value}, text
    for text, key, value in spellings(system.action_parameters, said.action_parameters):
        assert order(f"!action {one} : attack {other}, {text}", context).intention.arguments == {key: value}, text
    for text, key, value in spellings(system.options, said.options):
        assert order(f"!combat {system.name}, {text}", context).options == {key: value}, text
    for condition, forms in said.conditions.items():
        assert all(order(f"!effet {one} : {form}", context).effect == condition for form in forms), condition
    for unit, forms in said.modifier_units.items():
        assert all(order(f"!modif {one} : +1 {form}", context).modifier == Modifier(1, unit) for form in forms), unit
    for choice, forms in said.choices.items():
        asked = replace(context, choices=(choice,))
        assert all(order(f"!choix {form}", asked).option == choice for form in forms), choice


@every_system
def test_a_fight_opens_under_each_name_of_its_system(system):
    outside = Context("fr", DEFAULT_SYSTEM, "MJ")
    for name in (system.name.upper(), system_words("fr", system).title, *system.aliases):
        assert order(f"!combat {name}, rapide", outside) == orders.Open(system.name, {"pace": "fast"})


@pytest.mark.parametrize(
    ("system", "text", "intention"),
    [
        ("dk", "attaque l'orque 1 avec 3dK", Intention("attack", ("Orque 1",), arguments={"dk": 3})),
        ("dk", "attaque Orque 1, défense 1 dK", Intention("attack", ("Orque 1",), arguments={"defence_dk": 1})),
        ("dk", "défense 1 dK", Intention("defend", arguments={"defence_dk": 1})),
        ("dk", "attaque, après Kora pour aider", Intention("attack", goal="pour aider", arguments={"after": "Kora"})),
        ("dk", "attend orque 2", Intention("wait", ("Orque 2",))),
        ("dk", "attaque après l’orque 2", Intention("attack", arguments={"after": "Orque 2"})),
        ("anarchy", "tire, 1 point de Chance", Intention("shoot", arguments={"edge": "before"})),
        ("brigandyne", "désengagement avec MOU", Intention("disengage", arguments={"score": "mou"})),
        ("brigandyne", "tire avec l’arbalète sur Bandit 2", Intention("shoot", ("Bandit 2",), weapon="arbalète")),
        (
            "brigandyne",
            "attaque en force le bandit 1",
            Intention("attack", ("Bandit 1",), arguments={"tactic": "forceful"}),
        ),
        (
            "brigandyne",
            "manœuvre Bandit 1 pour le mettre à terre",
            Intention("manoeuvre", ("Bandit 1",), "pour le mettre à terre", arguments={"blow": "knock_down"}),
        ),
        ("anarchy", "rafale sur Ganger 1 et Ganger 2", Intention("burst", ("Ganger 1", "Ganger 2"))),
        ("anarchy", "rafale Ganger 1, Ganger 2", Intention("burst", ("Ganger 1", "Ganger 2"))),
        ("anarchy", "rafale les gangers", Intention("burst", ("Ganger 1", "Ganger 2"))),
        (
            "anarchy",
            "tire Ganger 1, 2 points d’Anarchy pour l’initiative, pour le tuer",
            Intention("shoot", ("Ganger 1",), "pour le tuer", arguments={"initiative": 2}),
        ),
    ],
)
def test_arguments_of_other_systems(system, text, intention):
    assert order(f"!action {text}", fight(SYSTEMS[system])).intention == intention


@pytest.mark.parametrize(
    ("system", "text", "name", "properties"),
    [
        ("anarchy", "épée courte, Corps à corps, 4P", "épée courte", {"skill": "close", "damage": "4P"}),
        ("brigandyne", "épée dégâts FOR − 1 allonge B", "épée", {"damage": "FOR - 1", "reach": "b"}),
        ("dk", "hache, 2d6 de dégâts", "hache", {"damage": "2d6"}),
        ("simplifie", "revolver (arme à feu)", "revolver", {"class": "firearm"}),
    ],
)
def test_weapons_of_other_systems(system, text, name, properties):
    assert order(f"!arme {text}", fight(SYSTEMS[system])).weapon == Weapon(name, properties)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("!combat Brigandyne (2e édition)", orders.Open("brigandyne")),
        ("!modif un avantage, en hauteur", orders.Modify((), Modifier(1, "advantage", "en hauteur"))),
        ("!demande un test de MOU/COM, diff -10", orders.Demand((), Trial(traits=("MOU", "COM"), difficulty=-10))),
    ],
)
def test_rulings_of_another_system(line, expected):
    assert order(line, fight(SYSTEMS["brigandyne"])) == expected


@every_language
def test_every_example_is_a_right_form_of_its_command(language):
    context = fight(DEFAULT_SYSTEM, language)
    for name, entry in load(language, "commands")["commands"].items():
        assert entry["example"].split()[0] == f"!{entry['words'][0]}"
        assert all(canonical(word, other) == name for word in entry["words"] for other in LANGUAGES)
        order(entry["example"], context)  # raises if it is refused


def test_each_language_words_every_refusal_with_the_same_values():
    source = "".join(path.read_text("utf-8") for path in Path(commands.__file__).parent.glob("*.py"))
    raised = set(re.findall(r'Refusal\(\s*"(\w+)"', source))
    french, english = (load(language, "commands") for language in LANGUAGES)
    assert raised <= french["refusals"].keys()
    assert all(french[table].keys() == english[table].keys() for table in french)
    for key, sentence in french["refusals"].items():
        assert set(re.findall(r"{\w+", sentence)) == set(re.findall(r"{\w+", english["refusals"][key])), key


FIGHTS = [fight(system, language) for system in SYSTEMS.values() for language in LANGUAGES]
COMMANDS = load("fr", "commands")["commands"]
FRAGMENTS = sorted(
    {
        *(word for words in load("fr", "commands")["keywords"].values() for word in words[:2]),
        *(
            fragment
            for system in SYSTEMS.values()
            for lines in system_words("fr", system).help.model_dump().values()
            for line in lines
            for fragment in line.split()
        ),
    }
)
SIGNS = [*':,;+-/()#«»"●○%|=.\t\n²٣', "2d6", "d", "x4", "0", "9" * 30]


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from(FIGHTS),
    st.lists(st.sampled_from(FRAGMENTS) | st.sampled_from(SIGNS) | st.text(max_size=3), max_size=8),
    st.sampled_from([" ", ""]),
)
def test_any_text_is_read_or_refused_with_a_whole_sentence(context, fragments, glue):
    for name in COMMANDS:
        try:
            read(CommandText(name, glue.join(fragments)), context)
        except Refusal as refusal:
            assert set(re.findall(r"{(\w+)", load("fr", "commands")["refusals"][refusal.key])) == set(refusal.values)
        except RuleError:
            continue


@pytest.mark.parametrize(
    ("system", "line", "arguments"),
    [
        ("brigandyne", "manœuvre Bandit 1, pour le pousser dans le vide", {"blow": "push"}),
        ("brigandyne", "manœuvre Bandit 1 afin d’essayer de la faire tomber du toit", {"blow": "knock_down"}),
        ("brigandyne", "manœuvre Bandit 1, pour le sonner", {"blow": "stun"}),
        ("brigandyne", "manœuvre Bandit 1, pour me désengager", {"blow": "break_away"}),
        ("brigandyne", "manœuvre Bandit 1, pour le désarmer et le renverser", {"blow": "disarm"}),
        ("brigandyne", "manœuvre Bandit 1, poussée, pour le faire tomber", {"blow": "push"}),
        ("brigandyne", "manœuvre Bandit 1, pour le désarmer, en finesse", {"blow": "disarm", "tactic": "finesse"}),
        ("brigandyne", "manœuvre Bandit 1, pour l’empêcher de me désarmer", {}),
        ("brigandyne", "manœuvre Bandit 1, pour ne pas le faire tomber", {}),
        ("brigandyne", "attaque Bandit 1, pour le sonner", {}),
        ("brigandyne", "manoeuvre Bandit 1, to push him off the roof", {"blow": "push"}),
        ("simplifie", "manœuvre Jules, pour l'immobiliser et le désarmer", {"hold": True, "disarm": True}),
        ("anarchy", "tire Ganger 1, initiative 2 points d'Anarchy", {"initiative": 2}),
    ],
)
def test_an_action_and_its_goal_give_the_arguments(system, line, arguments):
    context = fight(SYSTEMS[system])
    act = order(f"!action {context.own[0]} : {line}".replace("Jules :", "Malfrat :"), context)
    assert act.intention.arguments == arguments


def test_a_lone_formula_is_a_weapons_damage():
    assert order("!arme Kora : épée, 2d6", fight(SYSTEMS["dk"])).weapon == Weapon("épée", {"damage": "2d6"})


@pytest.mark.parametrize(
    ("sheet", "features"),
    [
        ("spécialités épée, deux armes, bouclier", {"specialities": ("épée", "deux armes"), "shield": True}),
        ("deux armes, spécialité épée", {"specialities": ("épée",), "two_weapons": True}),
    ],
)
def test_a_flag_that_is_also_a_speciality_joins_the_list_that_it_follows(sheet, features):
    assert order(f"!pj Maëlle : {sheet}", fight(SYSTEMS["brigandyne"])).sheet.features == features
