"""Patterns, action lines, descriptions, and how sure a reading is."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from adapters.bbcode import parse
from forumbot.cli.replay import command as replay
from forumbot.languages import LANGUAGES, load
from forumbot.model.question import Doubt
from forumbot.reading.moves import Declaration, Description
from forumbot.reading.prose.intentions.candidates import Candidates
from forumbot.reading.prose.intentions.patterns import PATTERNS
from forumbot.reading.prose.words.post import tagged
from forumbot.reading.split import split
from tests.reading.table import context, read
from tests.thread import GUILLAUME, MARC, THUG, Game

ROCHE = "Capitaine Roche"
RAMBLE = "La pluie tombait sur le quai. Guillaume pensa à sa mère, et aux dettes qu'il lui laissait. Il renifla. "


def declared(text, setting=None):
    moves = [move for move in read(text, setting or context()) if isinstance(move, Declaration)]
    return [(move.intention.action, move.intention.target, move.certainty) for move in moves]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", [pattern.name for pattern in PATTERNS])
def test_each_pattern_finds_its_examples(language, name):
    for example in load(language, "prose_story")["examples"][name]:
        found = Candidates(tagged(split(parse(example), language), context(language=language)))
        assert name in [pattern.name for candidate in found.all for pattern in candidate.patterns], example


@pytest.mark.parametrize(
    "line",
    [
        "Action : je cogne Roche",
        "[b]Action[/b] : Guillaume décalque Roche",
        "[spoiler=Résumé]Attaque Roche[/spoiler]",
        "[HRP]Désolé du retard. Action : coup de boule sur Roche[/HRP]",
        "Résumé :\n- se relève\n- frappe Roche",
        "Action -> poing dans la figure du capitaine",
        "Action de Guillaume : attaque\nCible : Roche",
    ],
)
def test_an_action_line_overrides_the_story(line):
    assert declared(f"{RAMBLE}Il tente de fuir, puis plaque le Voyou 1.\n\n{line}") == [("attack", ROCHE, "sure")]


@pytest.mark.parametrize(
    ("line", "action", "target"),
    [
        ("je pare", "defend", None),
        ("je couvre Marc", "protect", "Marc"),
        ("potion pour Marc", "heal", "Marc"),
        ("je me soigne", "heal", "Guillaume"),
        ("fuite", "flee", None),
        ("j'abandonne", "yield", None),
        ("rien", "pass", None),
        ("tir", "shoot", None),
        ("je compose le code du coffre", "other", None),
    ],
)
def test_a_line_may_give_any_action(line, action, target):
    assert declared(f"Action : {line}") == [(action, target, "sure")]


def test_certainty():
    assert declared(f"{RAMBLE}Puis il frappa Roche au visage.") == [("attack", ROCHE, "sure")]
    assert declared(f"{RAMBLE}Roche ricanait. Il lui envoya son poing.") == [("attack", ROCHE, "likely")]
    assert declared("Guillaume frappe Marc.") == [("attack", "Marc", "likely")]
    doubt = read("Guillaume frappe Roche, ou le Voyou 2 s'il approche.", context())[-1]
    assert [reading.target for reading in doubt.readings] == ["Voyou 2", ROCHE]


def test_the_quote_of_a_long_sentence_holds_the_blow():
    text = "Guillaume frappe Roche, " + "et la pluie tombe sur les pavés du port, " * 8 + "sans fin."
    assert read(text, context())[1].quote.startswith("Guillaume frappe Roche")


def test_a_description_that_fits_nobody_is_not_the_opponent():
    setting = context()
    setting.scene.fighters["Guillaume"].opponent = "Voyou 1"
    doubt = read("Il fond sur le moustachu pour l'assommer.", setting)[-1]
    assert (doubt.reason, doubt.description) == ("which_target", "le moustachu")


@pytest.mark.parametrize(
    ("scene", "words", "target"),
    [
        ("Roche, un colosse borgne, sourit.", "le géant", ROCHE),
        ("Deux voyous entrent : le premier tient un épieu ; le second, un échalas, rit.", "le maigre", "Voyou 2"),
        ("Deux voyous entrent, l'un avec une batte, l'autre avec une chaîne.", "le voyou à la batte", "Voyou 1"),
        ("Deux voyous se lèvent, un ancien boxeur et un grand blond.", "le blond", "Voyou 2"),
        ("[hrp]Le moustachu, c'est Roche.[/hrp]", "le moustachu", ROCHE),
    ],
)
def test_a_gms_story_teaches_descriptions(scene, words, target):
    taught = {move.fighter: move.words for move in read(scene, context("gm")) if isinstance(move, Description)}
    assert declared(f"Il frappe {words}.", context(descriptions=taught)) == [("attack", target, "likely")]


def test_a_sheet_gives_a_description_and_a_gender():
    npcs = "!pnj Sacha : Santé 8, genre féminin\n!pnj Lou : Santé 8, description un colosse borgne, crâne rasé"
    game = Game(f"!combat\n{GUILLAUME}{npcs}")
    setting = replace(context(), scene=game.fight.scene)
    assert (
        declared("Il frappe le borgne.", setting)
        == declared("Il frappe le chauve.", setting)
        == [("attack", "Lou", "likely")]
    )
    assert declared("Lou et Sacha approchent. Guillaume frappe la femme.", setting)[0][1] == "Sacha"


def test_an_npc_whose_action_is_unread_is_asked_about():
    moves = read("Le Voyou 1 attaque Marc.\n\nRoche farfouille dans sa redingote.", context("gm"))
    assert [move.fighter for move in moves if isinstance(move, Doubt)] == [ROCHE]


def test_replay_explains(tmp_path):
    posts = [("MJ", f"!combat\n{GUILLAUME}!pnj Roche : Force 2, Santé 8"), ("Guillaume", "Il pare, puis cogne Roche.")]
    script = tmp_path / "thread.toml"
    script.write_text(
        'gm = ["MJ"]\n' + "".join(f'[[post]]\nauthor = "{who}"\ntext = """{text}"""\n' for who, text in posts), "utf-8"
    )
    assert "Guillaume: attack → Roche 100%" in CliRunner().invoke(replay, [str(script), "--explain"]).output
    output = json.loads(CliRunner().invoke(replay, [str(script), "--explain", "--json"]).output)
    best = output["posts"][1]["candidates"][0]
    assert (best["pattern"], best["words"]) == ("wounding_verb", "cogne Roche")
    assert best["factors"]["proposes attack"] > 0


def test_an_unclear_patient_is_asked_about_as_one_and_a_stray_reply_changes_nothing():
    game = Game(f"!combat\n{GUILLAUME}{MARC}{THUG}!pj Aude : Force 2, Santé 8")
    question = "de qui s’occupe votre personnage ? (1) Marc · (2) Aude."
    assert question in game.post("Guillaume", "Je lui noue un bandage autour de la plaie.")
    assert question in game.post("Guillaume", "oui")
    assert question in game.post("Guillaume", "la dame, évidemment, c'est elle qui saigne")
    assert "Guillaume soigne Aude" in game.post("Guillaume", "2")


def test_a_gms_closing_list_is_his_action_lines():
    post = "Le Voyou 1 lorgne Marc, et Roche ajuste ses gants.\n\nVoyou 1 : s'enfuit\nRoche : frappe Guillaume"
    assert sorted(declared(post, context("gm")), key=str) == [("attack", "Guillaume", "sure"), ("flee", None, "sure")]
    assert declared("Le vent tombe.\n\nVoyou 1 : touché, 3 dégâts", context("gm")) == []


@pytest.mark.parametrize("line", ["j'attaque personne", "plaquage de Roche ou pas ?"])
def test_a_line_that_is_not_understood_gets_a_question(line):
    (doubt,) = read(f"Action : {line}", context())
    assert (doubt.fighter, doubt.is_line) == ("Guillaume", True)


def test_an_attempt_in_text_speak_that_passes_for_hrp_gets_a_question():
    moves = read("jvé sur le voyou 1 é jlui pét le nez, dsl pa le tps", context())
    assert [move.fighter for move in moves if isinstance(move, Doubt | Declaration)] == ["Guillaume"]


def test_a_muddled_change_of_target_is_answered():
    game = Game(f"!combat\n{GUILLAUME}{MARC}{THUG}!pnj Roche : Force 2, Santé 8")
    game.post("Guillaume", "Je frappe le voyou.")
    assert "n’en ai rien fait" in game.post("Guillaume", "[hrp]pas clair lol, pas lui hein, l'autre, Roche[/hrp]")
    assert game.fight.scene.intentions["Guillaume"].targets == ("Voyou",)


def test_thanking_a_friend_does_not_point_at_him():
    assert declared("Il frappe Roche.\n[HRP]merci Marc[/HRP]") == [("attack", ROCHE, "sure")]


def test_a_blow_after_hailing_somebody_is_not_sure_to_be_at_the_opponent():
    assert declared("« En garde, Roche ! » Et je lui allonge un coup de poing.") == [("attack", None, "likely")]
