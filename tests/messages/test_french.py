"""The bot's French stays right whatever the names and the figures."""

import re

import pytest

from adapters.tree import own_text
from forumbot.languages import load, system_words
from forumbot.messages import answers, fighters, sums
from forumbot.messages.phrasing import Voice
from forumbot.model.events import Notice
from forumbot.systems import BUILT_IN
from rules.dice import parse
from rules.table import Check, Term
from tests.messages.test_catalogues import sentences
from tests.thread import Game, duel

VOICE = Voice("fr", BUILT_IN.default)
JULES = "!pj Guillaume : Aptitude Physique 11, Habileté 13, Constitution 14"
THUG = "!pnj Les Rats : Aptitude Physique 13, Habileté 14, Constitution 13/14"


def said(sentence, **values):
    return own_text(VOICE.fill(sentence, values)).replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("sentence", "name", "expected"),
    [
        ("un coup porté à {x}", "Le Borgne", "un coup porté au Borgne"),
        ("un coup porté à **{x}**", "les Rats", "un coup porté aux Rats"),
        ("À {x} de jouer", "Le Borgne", "Au Borgne de jouer"),
        ("l’arme {x:de}", "Le Borgne", "l’arme du Borgne"),
        ("l’arme {x:de} se brise", "Les Rats", "l’arme des Rats se brise"),
        ("l’arme {x:de}", "La Fouine", "l’arme de La Fouine"),
        ("face à {x}", "Léa", "face à Léa"),
        ("face à {x}", "Le", "face à Le"),
        ("garde {x}", "Le Borgne", "garde Le Borgne"),
        ("`!donne à {x}`", "Le Borgne", "!donne à Le Borgne"),
        ("{x} attaque Marc", "Les Rats", "Les Rats attaquent Marc"),
        ("{x} attaque Marc", "Lestat", "Lestat attaque Marc"),
        ("{x} contre Marc", "Les Rats", "Les Rats contre Marc"),
        ("**{x} l’emporte** et porte un coup.", "Les Rats", "Les Rats l’emportent et portent un coup."),
        ("{x} n’a plus son arme : son tour passe.", "Les Rats", "Les Rats n’ont plus leur arme : son tour passe."),
        ("{x} entre dans la garde.", "Les Rats", "Les Rats entrent dans la garde."),
        ("{x} **succombe** à ses blessures.", "Les Rats", "Les Rats succombent à leurs blessures."),
        ("un coup à {x}, qui perd 3 points", "Les Rats", "un coup aux Rats, qui perdent 3 points"),
        ("Le dé lancé pour {x} compte.", "Les Rats", "Le dé lancé pour Les Rats compte."),
    ],
)
def test_a_sentence_fits_the_name_in_it(sentence, name, expected):
    assert said(sentence, x=name) == expected


@pytest.mark.parametrize("system", BUILT_IN, ids=lambda system: system.name)
def test_every_verb_of_a_fighter_has_its_plural(system):
    words = system_words("fr", system)
    told = [*words.notes.values(), *words.pairings.values(), *load("fr", "messages")["exchange"].values()]
    told += [f"{{fighter}} {action.shown}" for action in words.actions.values()]
    for sentence in told:
        if start := re.match(r"(?:\*\*)?\{fighter\} (?!contre|:)[^{]+", sentence):
            plural, singular = (said(start[0].replace("**", ""), fighter=name) for name in ("Les Rats", "Rats"))
            assert plural != f"Les {singular}"


@pytest.mark.parametrize("system", BUILT_IN, ids=lambda system: system.name)
def test_a_flag_is_shown_by_its_word(system):
    voice = Voice("fr", system)
    for table in ("sheet_parameters", "weapon_parameters", "action_parameters", "options"):
        words = getattr(voice.words, table)
        flags = {one.key: True for one in getattr(system, table, ()) if one.kind == "flag"}
        flags |= {key: True for key, one in words.items() if "true" in one.prose}
        for shown in fighters.arguments(voice, flags, words):
            assert not re.search(r"(?i)true|^1?$", own_text(shown))


def test_a_band_is_plural_and_one_wound_is_singular():
    game = Game(f"!combat simplifie, rythme rapide\n{JULES}\n{THUG}\n!action Les Rats : attaque Guillaume")
    reply = game.post("Guillaume", "Guillaume frappe les rats à mains nues.")
    assert "Les Rats attaquent Guillaume" in reply
    assert "true" not in reply.lower()
    assert "− 1 blessure)" in reply


@pytest.mark.parametrize(
    ("typed", "suggested"),
    [("!comba", "combat"), ("!statut", "état"), ("!rol", "jet"), ("!fuir", None), ("!fim", None), ("!xyzzy", None)],
)
def test_a_suggestion_is_french_near_and_never_ends_the_fight(typed, suggested):
    reply = duel().post("MJ", typed)
    assert re.findall(r"dire « (\w+) »", reply) == ([suggested] if suggested else [])
    assert suggested or "!aide" in reply


def test_a_suggested_action_is_french():
    assert "dire « attaque »" in duel().post("Guillaume", "!action atack Voyou")


def test_no_french_sentence_names_an_english_command():
    french = {word for entry in load("fr", "commands")["commands"].values() for word in entry["words"]}
    catalogues = [load("fr", "messages"), *(system_words("fr", system).model_dump() for system in BUILT_IN)]
    named = {word for one in catalogues for _, text in sentences(one) for word in re.findall(r"`!(\w+)", text)}
    assert named <= french


def test_a_roll_that_keeps_one_die_is_asked_for_in_words():
    check = Check("Marc", "melee", parse("2d10kh1"), (Term(3, "Force"), Term(0, "reach")))
    asked = own_text(sums.due(VOICE, check)).replace("\u00a0", " ")
    assert asked == "2d10+3 (le meilleur dé compte) (3 Force)"
    wrong = Notice("forum_dice_do_not_fit", ("Marc",), {"dice": "2d10kh1"})
    assert "2d10 (le meilleur dé compte)" in own_text(answers.notice(VOICE, wrong))
