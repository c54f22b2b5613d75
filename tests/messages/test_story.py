"""A thread reads as a story: short, the outcome first, and who plays next last."""

import re

import pytest

from adapters import bbcode, markup
from adapters.tree import Kind, own_text
from tests.messages.battles import FOES, PLAYERS, SHEETS, declarations, fast_rounds, in_sight, opening
from tests.thread import GUILLAUME, PUNCH, Game, duel

MOST_LINES = 15


def outside(node, *kinds):
    return "" if node.kind in kinds else node.text + "".join(outside(child, *kinds) for child in node.children)


@pytest.mark.parametrize("system", SHEETS)
def test_three_against_three_fit_in_fifteen_lines_with_or_without_a_spoiler(system):
    replies = list(fast_rounds(system, 3))
    assert len(replies) == 3
    for reply in replies:
        unfolded = [line for line in markup.render(reply, "phpbb").splitlines() if line.strip()]
        assert len(unfolded) <= MOST_LINES
        lines = in_sight(reply)
        assert len(lines) <= MOST_LINES
        first, *_, last = (line for line in lines if "FB-" not in line)
        assert re.match(r"Passe d’arme n° \d+ · .*(l’emporte|a le dessus|manque|Égalité|Résultat)", first)
        assert last.startswith("➜")
        assert not re.search(r"\dd\d", "".join(lines))
        assert re.search(r"\dd\d+ \[\d", own_text(bbcode.parse("\n".join(unfolded))))


@pytest.mark.parametrize("system", SHEETS)
def test_each_reading_is_in_full_size(system):
    (reply,) = fast_rounds(system, 1)
    plain = outside(reply, Kind.SMALL, Kind.SPOILER, Kind.COLOUR)
    for one, other in zip(PLAYERS + FOES, FOES + PLAYERS, strict=True):
        assert f"{one} attaque {other}" in plain


def test_an_option_is_recalled_once_a_fight():
    game = Game()
    for _ in range(2):
        game.post("MJ", opening("anarchy"))
        said = "".join(game.backlog(*declarations(game.fight)) for _ in range(2))
        assert said.count("pas de relance") > 2
        assert said.count("!choix relance") == 1
        game.post("MJ", "!fin")


def test_advice_is_given_once_a_fight():
    game = duel(", délai 48h", {"Guillaume": [4, 4], "Voyou": [7, 7]})
    for _ in range(2):
        game.post("Guillaume", "Guillaume frappe le voyou.")
        game.post("Guillaume", "!jet")
        game.post("MJ", "!action Voyou : attaque Guillaume")
    said = "".join(game.said)
    assert (said.count("à vous de lancer"), said.count("je lance"), said.count("Pas de but")) == (2, 1, 1)
    assert said.count("Délai") == 1


@pytest.mark.parametrize(("dice", "told"), [([18], "Marc manque son coup face à Voyou"), ([5, 3], "Voyou a le dessus")])
def test_a_miss_is_told_as_the_attackers_and_a_parry_as_the_defenders(dice, told):
    sheet, _ = SHEETS["simplifie"]
    game = Game(
        f"!combat simplifie, rythme rapide\n!pj Marc : {sheet}\n!pnj Voyou : {sheet}\n!action Voyou : attaque Marc",
        {"Marc": dice[:1], "Voyou": dice[1:]},
    )
    assert told in game.post("Marc", "!action attaque Voyou")


def test_what_is_left_to_tell_is_spelled_out_when_it_is_recalled():
    game = duel(", rythme rapide", {"Guillaume": [7], "Voyou": [7]})
    assert "À raconter : Guillaume (n° 1)." in game.post("Guillaume", PUNCH)
    assert "porté à Voyou (but annoncé : « pour lui casser le nez »)" in game.post("Guillaume", "!état")


def test_with_no_spoiler_there_is_never_more_than_one_blank_line():
    game = Game(opening("ethificat"))
    (first,) = game.poll.replies
    game.backlog(("MJ", "!dégâts Marc : 1"), *declarations(game.fight))
    posts = [markup.render(reply, "phpbb") for reply in (first, *game.poll.replies)]
    assert not any("\n\n\n" in post for post in posts)
    assert re.search(r"\n\n.*Passe d’arme n°.1", posts[1])
    assert "attend encore" not in posts[1]


def test_a_reminder_notifies_again():
    game = duel()
    game.wait(73)
    assert '@"Guillaume"' in game.said[1]


def test_a_secret_npc_that_falls_is_not_first_said_to_bear_up():
    game = Game(dice={"Guillaume": [10], "Roche": [1]})
    game.post("MJ", "!pnj Roche : Force 1, Santé 1", staff=True)
    game.post("MJ", f"!combat rythme rapide\n{GUILLAUME}!pnj Roche\n!action Roche : attaque Guillaume")
    assert "un coup décisif à Roche. Roche est hors de combat." in game.post("Guillaume", "!action attaque Roche")
