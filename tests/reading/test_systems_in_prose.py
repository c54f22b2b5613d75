"""The arguments and actions that only some systems have, as stories and HRP give them."""

import pytest

from forumbot.reading.moves import Declaration, RollRequest, Story
from rules.dice import parse
from rules.scene import Intention
from rules.system import Trial
from tests.reading.table import context, read

ROCHE = "Capitaine Roche"


@pytest.mark.parametrize(
    ("system", "hrp", "arguments"),
    [
        ("dk", "2 dK", {"dk": 2}),
        ("dk", "attaque avec 2 dK", {"dk": 2}),
        ("dk", "je prends deux dés de krâsse", {"dk": 2}),
        ("dk", "défense 1 dK", {"defence_dk": 1}),
        ("dk", "défense : 1dK", {"defence_dk": 1}),
        ("dk", "2 dK en attaque, 1 dK en défense", {"dk": 2, "defence_dk": 1}),
        ("dk", "il me reste 3 dK", {}),
        ("dk", "après Marc", {"after": "Marc"}),
        ("dk", "j'agis après le voyou 2", {"after": "Voyou 2"}),
        ("dk", "j'attends Marc pour poster la suite", {}),
        ("anarchy", "Chamboulement après Marc", {"after": "Marc"}),
        ("anarchy", "Je dépense 1 point de Chance, il m'en reste 2", {"edge": "before"}),
        ("anarchy", "Il me reste 1 point de Chance", {}),
        ("anarchy", "j'ai encore 1 point de Chance", {}),
        ("anarchy", "Chance : 2", {}),
    ],
)
def test_hrp_gives_arguments_and_nothing_else(system, hrp, arguments):
    assert read(f"Guillaume tire sur Roche.\n[HRP]{hrp}[/HRP]", context(system=system)) == (
        Story(),
        Declaration("Guillaume", Intention("shoot", (ROCHE,), arguments=arguments), quote="Guillaume tire sur Roche"),
    )


@pytest.mark.parametrize("hrp", ["je lance avec 2 dK", "2dK, je lance", "je lance 2dK"])
def test_staked_dice_go_with_the_roll_that_is_due(hrp):
    _, declared, request = read(f"Guillaume frappe Roche.\n[HRP]{hrp}[/HRP]", context(system="dk"))
    assert (declared.intention.arguments, request.trial) == ({"dk": 2}, Trial())


def test_they_are_rolled_apart_when_there_is_nothing_to_declare():
    moves = read("[HRP]je lance 2dK[/HRP]", context(step=3, system="dk"))
    assert moves == (RollRequest(("Guillaume",), Trial(parse("2dk")), roll_now=True),)


@pytest.mark.parametrize("system", ["anarchy", "brigandyne"])
@pytest.mark.parametrize("is_out", [False, True])
@pytest.mark.parametrize(
    ("text", "patient"),
    [
        ("Guillaume soigne Marc.", "Marc"),
        ("Guillaume panse les plaies de Marc.", "Marc"),
        ("Guillaume s'agenouille près de Marc et tente de le soigner.", "Marc"),
        ("Guillaume se précipite vers Marc pour le soigner.", "Marc"),
        ("Guillaume se soigne.", "Guillaume"),
    ],
)
def test_first_aid_has_a_patient(system, is_out, text, patient):
    setting = context(system=system)
    setting.scene.fighters["Marc"].out = is_out
    intention = read(text, setting)[-1].intention
    assert (intention.action, intention.targets) == ("heal", (patient,))


@pytest.mark.parametrize("verb", ["boit", "but"])
def test_a_potion_is_another_action(verb):
    assert read(f"Guillaume {verb} une potion.", context(system="brigandyne"))[-1].intention.action == "other"
