from dataclasses import replace

import pytest

from forumbot.model.question import Doubt
from forumbot.reading.moves import Declaration, Pick, RollReport, RollRequest, Story
from rules.dice import parse
from rules.scene import Fighter, Intention, Scene, Weapon
from rules.system import Trial
from tests.reading.table import NPCS, PLAYERS, context, read

ROCHE = "Capitaine Roche"


def intentions(text, setting):
    return {move.fighter: move.intention for move in read(text, setting) if isinstance(move, Declaration)}


def targets(text, setting):
    return {name: intention.target for name, intention in intentions(text, setting).items()}


def test_moves_come_in_the_posts_order():
    assert read("Il cogne Roche pour le sonner.\n[HRP]je lance[/HRP]", context()) == (
        Story(),
        Declaration(
            "Guillaume", Intention("attack", (ROCHE,), "pour le sonner"), quote="Il cogne Roche pour le sonner"
        ),
        RollRequest(("Guillaume",), Trial(), roll_now=True),
    )


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Il frappe Roche.", "attack"),
        ("Il frappe Roche pour le désarmer.", "manoeuvre"),
        ("Il pousse Roche pour lui briser le dos.", "attack"),
        ("Il cherche le poignet de Roche, pour l'entailler et lui faire lâcher sa lame.", "attack"),
        ("Il lui envoie son talon dans le ventre pour lui faire mal et le rejeter vers le vide.", "attack"),
        ("Il tire Roche par la manche.", "manoeuvre"),
        ("Il tire sur Roche pour le ralentir.", "shoot"),
        ("Il détale vers le pont.", "flee"),
        ("[HRP]Je passe mon tour.[/HRP]", "pass"),
    ],
)
def test_it_wounds_unless_its_goal_is_something_else(text, action):
    assert intentions(text, context())["Guillaume"].action == action


@pytest.mark.parametrize("verb", ["jette", "jeta", "jetai", "jetait", "jetterait", "jettera", "est jeté", "jetant"])
def test_every_tense(verb):
    assert targets(f"Guillaume s'{verb} sur Roche.".replace("s'j", "se j"), context()) == {"Guillaume": ROCHE}


def test_weapon_and_arguments():
    setting = context()
    setting.scene.fighters["Guillaume"].weapons = (Weapon("épée"), Weapon("fusil de chasse"))
    told = intentions("Il lâche son épée et tire au fusil sur Roche, à longue portée.", setting)["Guillaume"]
    assert (told.weapon, told.arguments) == ("fusil de chasse", {"range": "long"})
    typed = intentions("Il tire sur Roche.\n[HRP]portée moyenne, difficulté +3[/HRP]", setting)["Guillaume"]
    assert typed.arguments == {"range": "medium", "difficulty": 3}


@pytest.mark.parametrize("hrp", ["2 dK", "j'ajoute 2dK"])
def test_a_systems_own_argument(hrp):
    assert intentions(f"Il frappe Roche.\n(({hrp}))", context(system="dk"))["Guillaume"].arguments == {"dk": 2}


def test_a_systems_own_action_may_have_several_targets():
    burst = intentions("Il arrose le Voyou 1 et le Voyou 2.", context(system="anarchy"))["Guillaume"]
    assert (burst.action, burst.targets) == ("burst", ("Voyou 1", "Voyou 2"))


def test_an_everyday_word_is_no_argument():
    moves = intentions("Il tire sur Roche.\n[HRP]bonne chance à tous[/HRP]", context(system="anarchy"))
    assert moves["Guillaume"].arguments == {}


def test_aliases_and_accounts_name_a_fighter():
    setting = context(aliases={ROCHE: ("l'officier",)}, accounts={"Marc": "darkmarc42"})
    assert targets("Il frappe l’officier.", setting) == {"Guillaume": ROCHE}
    assert targets("Il frappe @darkmarc42.", setting) == {"Guillaume": "Marc"}


def test_a_groups_name_means_the_opponent_or_the_last_one_standing():
    setting = context()
    doubt = read("Il frappe le voyou.", setting)[-1]
    assert (doubt.reason, doubt.candidates) == ("which_target", ("Voyou 1", "Voyou 2"))
    setting.scene.fighters["Guillaume"].opponent = "Voyou 1"
    assert targets("Il frappe le voyou.", setting) == {"Guillaume": "Voyou 1"}
    assert targets("Il frappe l'autre voyou.", setting) == {"Guillaume": "Voyou 2"}
    setting.scene.fighters["Voyou 1"].out = True
    assert targets("Il frappe le voyou.", setting) == {"Guillaume": "Voyou 2"}


def test_one_account_may_play_two_characters():
    setting = context(own=("Guillaume", "Marc"))
    assert targets("Guillaume frappe Roche. Marc plaque le Voyou 1.", setting) == {
        "Guillaume": ROCHE,
        "Marc": "Voyou 1",
    }
    doubt = read("Je frappe Roche.", setting)[-1]
    assert (doubt.reason, doubt.candidates) == ("which_fighter", ("Guillaume", "Marc"))
    assert targets("Marc", replace(setting, question=doubt)) == {"Marc": ROCHE}


def test_a_gm_never_declares_for_a_player():
    assert targets("Marc frappe Roche pour le sonner.", context("gm")) == {}


@pytest.mark.parametrize(
    ("text", "expects", "target"),
    [
        ("Il frappe Roche au foie.", False, None),
        ("Il frappe Roche au foie.", True, None),
        ("Il frappe Roche pour le sonner.", False, None),
        ("Il frappe Roche pour le sonner.", True, ROCHE),
        ("Il frappe Roche au foie. Puis il tente de plaquer le Voyou 1.", False, None),
        ("Il frappe Roche au foie. Puis il tente de plaquer le Voyou 1.", True, "Voyou 1"),
        ("Il frappe Roche au foie.\n\nPuis il tente de plaquer le Voyou 1.", False, "Voyou 1"),
        ("Le coup porte.\n\nIl brise le nez de Roche.", False, None),
        ("Il frappe Roche au foie.\n\nIl se rue sur le Voyou 1.", True, "Voyou 1"),
        ("Il frappe Roche au foie.\n[HRP]Ensuite j'attaque le Voyou 2.[/HRP]", False, "Voyou 2"),
    ],
)
def test_a_narration_declares_only_a_plain_new_attempt(text, expects, target):
    setting = context(narrating=("Guillaume",), expects_intention=expects)
    assert read(text, setting)[0] == Story()
    assert targets(text, setting).get("Guillaume") == target
    assert expects or not any(isinstance(move, Doubt) for move in read(text, setting))


def test_only_an_awaited_players_story_is_asked_for_an_attempt():
    story = "Guillaume pense à sa mère."
    assert read(story, context()) == (Story(), Doubt("no_attempt", "Guillaume"))
    for setting in (context(step=3), context("gm"), context(awaited=("Marc",)), context(own=())):
        assert not any(isinstance(move, Doubt | Declaration) for move in read(story, setting))


@pytest.mark.parametrize(
    ("reply", "target"),
    [
        ("le 2", "Voyou 2"),
        ("2", "Voyou 2"),
        ("Roche", ROCHE),
        ("[HRP]le premier, pardon[/HRP]", "Voyou 1"),
        ("le dernier", ROCHE),
        ("3", ROCHE),
        ("HRP : je vise le voyou 2", "Voyou 2"),
        ("pas le voyou 1, le 2", "Voyou 2"),
        ("Marc !", "Marc"),
    ],
)
def test_a_short_reply_names_the_target(reply, target):
    question = Doubt("which_target", "Guillaume", NPCS["fr"], draft=Intention("manoeuvre", goal="pour le lier"))
    moves = read(reply, context(question=question))
    assert moves == (Declaration("Guillaume", Intention("manoeuvre", (target,), "pour le lier")),)


@pytest.mark.parametrize("reply", ["oui", "[HRP]je réponds dans 2 jours[/HRP]", "[HRP]merci Marc[/HRP]", "Roche ?"])
def test_other_talk_does_not_answer(reply):
    question = Doubt("which_target", "Guillaume", NPCS["fr"], draft=Intention("attack"))
    assert targets(reply, context(question=question)) == {}


def test_yes_takes_the_only_candidate():
    question = Doubt("which_target", "Guillaume", (ROCHE,), draft=Intention("attack"))
    assert targets("oui", context(question=question)) == {"Guillaume": ROCHE}


@pytest.mark.parametrize(
    ("reply", "report"),
    [
        ("au dé", {"faces": (7,)}),
        ("[HRP]c'était le dé, sans le bonus[/HRP]", {"faces": (7,)}),
        ("total", {"total": 7}),
        ("(( avec le bonus ))", {"total": 7}),
        ("[HRP]pardon, 3 au dé donc 7 en tout[/HRP]", {"faces": (3,), "total": 7}),
    ],
)
def test_a_short_reply_tells_die_from_total(reply, report):
    setting = context(step=3, question=Doubt("die_or_total", "Guillaume", number=7))
    assert read(reply, setting) == (RollReport("Guillaume", **report),)


def test_a_figure_answers_the_call_for_the_die():
    setting = context(step=3, question=Doubt("die_needed", "Guillaume"))
    assert read("6", setting) == (RollReport("Guillaume", faces=(6,)),)


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        ("[HRP]Désarmer ![/HRP]", "disarm"),
        ("[HRP]Je le désarme.[/HRP]", "disarm"),
        ("immobiliser et désarmer", "subdue"),
        ("[HRP]Désarmer ou renverser ?[/HRP]", None),
        ("[HRP]Je ne veux pas le désarmer.[/HRP]", None),
    ],
)
def test_hrp_picks_a_choice(text, picked):
    setting = context(step=3, system="simplifie", choices=("disarm", "topple", "hold", "subdue"))
    assert read(text, setting) == ((Pick(picked),) if picked else ())


def test_a_free_roll_needs_no_fight():
    idle = {"scene": Scene(), "own": (), "awaited": (), "expects_intention": False}
    two_dice = Trial(parse("2d6+1"))
    assert read("[HRP]Je lance 2d6+1[/HRP]", context(**idle)) == (RollRequest((), two_dice, roll_now=True),)
    assert read("[HRP]Je lance 2d6+1[/HRP]", context("gm", **idle)) == (RollRequest((), two_dice, roll_now=True),)
    assert read("[HRP]Lance 2d6+1[/HRP]", context("gm", **idle)) == (RollRequest((), two_dice, roll_now=False),)
    assert read("[HRP]2d6+1 = 9[/HRP]", context(**idle)) == ()


def test_a_gm_rolls_for_npcs_and_asks_players():
    post = "[HRP]Je lance pour les voyous.\nMarc, un jet de Résolution+Vigueur diff 8 pour garder ton arme.[/HRP]"
    assert read(post, context("gm", 3)) == (
        RollRequest(("Voyou 1", "Voyou 2"), Trial(), roll_now=True),
        RollRequest(("Marc",), Trial(None, ("Résolution", "Vigueur"), 8, reason="pour garder ton arme"), False),
    )


def test_everyone_but_one():
    (request,) = read("[HRP]Tout le monde sauf Marc, jet de Vigueur avec un malus de 2.[/HRP]", context("gm", 3))
    assert (request.fighters, request.trial.bonus) == (PLAYERS[::2], -2)


def test_a_trait_that_only_the_sheets_know():
    setting = context("gm", 3)
    setting.scene.fighters["Marc"].traits["Sang-froid"] = 2
    assert read("[HRP]Marc, jet de sang froid.[/HRP]", setting)[0].trial.traits == ("Sang-froid",)


def test_a_name_that_is_a_common_word():
    setting = context()
    setting.scene.fighters["Pierre"] = Fighter("Pierre", True, "players")
    assert targets("D'un jet de pierre, il atteint Roche.", setting) == {"Guillaume": ROCHE}
    assert targets("Il frappe la roche. Il lance une pierre.", setting) in ({}, {"Guillaume": None})
    assert targets("Il frappe Pierre.", setting) == {"Guillaume": "Pierre"}
