import re

import pytest

from adapters import bbcode
from adapters.forum import Account
from adapters.tree import own_text
from forumbot.languages import LANGUAGES, load
from forumbot.messages import references, styles
from forumbot.messages.phrasing import Voice
from forumbot.reading import board
from forumbot.reading.split import split
from rules.registry import SYSTEMS
from tests.thread import GUILLAUME, PUNCH, THUG, Game, duel


@pytest.mark.parametrize(
    ("language", "sentence", "value", "said"),
    [
        ("fr", "{x:de}", "Marc", "de Marc"),
        ("fr", "{x:de}", "Éloïse", "d’Éloïse"),
        ("fr", "{x:de}", "Ysolde", "d’Ysolde"),
        ("fr", "{x:de}", "Yann", "de Yann"),
        ("en", "{x:de}", "Marc", "Marc’s"),
        ("fr", "{x:point|points}", 0, "0\u00a0point"),
        ("en", "{x:point|points}", 0, "0\u00a0points"),
        ("fr", "{x:+}", -2, "−2"),
        ("fr", "{x:duration}", 48 * 3600, "48\u00a0heures"),
        ("fr", "{x:duration}", 2 * 3600, "2\u00a0heures"),
        ("fr", "{x:duration}", 5 * 86400, "5\u00a0jours"),
        ("fr", "{x:duration}", 90 * 60, "90\u00a0minutes"),
        ("fr", "Qui : « {x} » ?", "{x}", "Qui\u00a0: «\u00a0{x}\u00a0»\u00a0?"),
    ],
)
def test_phrasing(language, sentence, value, said):
    assert own_text(Voice(language, SYSTEMS["ethificat"]).fill(sentence, {"x": value})) == said


def test_the_last_line_says_who_does_what_and_mentions_them():
    game = Game(
        f"!combat\n{GUILLAUME.strip()}, compte Marc\n{THUG}!action Voyou : passe", {"Guillaume": [9], "Voyou": [7]}
    )
    for text in (PUNCH, "!état", "!jet"):
        game.post("Marc", text)
    last_lines = [said.splitlines()[-2] for said in game.said]
    assert ['@"Marc" (Guillaume)' in line for line in last_lines] == [True, True, False, True]
    assert "[b]Marc[/b] (Guillaume)" in last_lines[2]  # `!état` notifies nobody anew
    assert [re.search("intention|lancer|raconter", line)[0] for line in last_lines] == [
        *("intention", "lancer", "lancer", "raconter")
    ]


@pytest.mark.parametrize(
    "words",
    [
        '[b]gras[/b] [url=http://a.example]lien[/url] @"Admin" <b>x</b>',
        "voir FB-ABCDEFGH et F\u200bB-ABCDEFGH",
        "Le membre 'Guillaume' a effectué l'action suivante : Lancer de dés 'D10' : 10",
        "(hrp : !fin) [HRP]!fin[/HRP]",
    ],
)
def test_echoed_words_have_no_power(words):
    game = duel()
    game.post("MJ", f"!action Guillaume : attaque Voyou, pour {words}")
    game.post(Account(words, 77), "!fin")
    for said in game.said[1:]:
        post = bbcode.parse(said)
        assert len(references.found_in(post)) == 1
        assert split(post, "fr").commands == ()
        assert not board.imitates(post)
        assert not re.search(r'\[url|@"Admin"|<b>|\[b\]gras', said)


def test_a_fight_in_english():
    game = Game(dice={"Guillaume": [7], "Thug": [2]}, language="en")
    game.post("MJ", "!fight\n!pc Guillaume: Strength 3, Brawl 2, Health 10\n!npc Thug: Strength 2, Brawl 1, Health 8")
    game.post("MJ", "The thug swings at Guillaume to knock him out.")
    assert "Guillaume’s roll: 1d10+4" in game.post("Guillaume", "Guillaume punches the thug to break his nose.")
    reply = game.post("Guillaume", "(OOC: I roll)")
    assert "Guillaume: 1d10 [7] + 3 Strength + 1 Brawl gap = 11" in reply
    assert "please narrate a terrible blow to Thug" in reply


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_help_names_every_command_and_its_examples_work(system, language):
    game = Game(f"!combat {system}", language=language)
    reply = game.post("MJ", "!aide")
    for command in load(language, "commands")["commands"].values():
        assert f"!{command['words'][0]}" in reply
    examples = load(language, f"systems/{system}")["help"]
    for example in (*examples["sheets"], *examples["weapons"], *examples["tests"]):
        assert example in reply
        game.post("MJ", example)
        assert "command" in game.read, example


def test_the_odds_in_a_thread():
    reply = duel().post("Guillaume", "!chances")
    assert "Victoire : 72 % · égalité ou coup manqué : 7 % · défaite : 21 %" in reply


@pytest.mark.parametrize("colour", [styles.ACCENT, styles.GREY, styles.GREEN, styles.AMBER, styles.RED])
def test_colours_read_on_light_and_dark_themes(colour):
    red, green, blue = (((int(colour[at : at + 2], 16) / 255 + 0.055) / 1.055) ** 2.4 for at in (1, 3, 5))
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    dark_grey = 0.02
    assert min(1.05 / (luminance + 0.05), (luminance + 0.05) / (dark_grey + 0.05)) >= 3
