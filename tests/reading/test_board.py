import pytest

from adapters.bbcode import parse
from forumbot.reading.board import imitates, read_rolls
from forumbot.reading.moves import BoardRoll

HEADER = "Le membre '[b]Éloïse d'Arvor[/b]' a effectué l'action suivante : [b]Lancer de dés[/b]"
IMAGES = {"six.png": 6, "https://example.org/un.png": 1}


@pytest.mark.parametrize(
    ("dice", "rolls"),
    [
        ("[hr]'D10' : [b]4[/b]", [(10, (4,))]),
        ("\n\n[b]'Dé à 6 faces'[/b] : 4, 1, 6", [(6, (4, 1, 6))]),
        ("[hr]#1 'd20' : 17\n--------------------------------\n#2 'Dé 6' : 3, 5", [(20, (17,)), (6, (3, 5))]),
        ("[hr]'Dé d'attaque' :\nRésultat : 9", [(None, (9,))]),
        (
            "[hr]'D6' :\n[img]https://example.org/a/six.png?v=2[/img] [img]https://example.org/un.png[/img]",
            [(6, (6, 1))],
        ),
        ("[hr]'D6' : [img]https://example.org/inconnu.png[/img]", [(6, ())]),
    ],
)
def test_the_boards_dice(dice, rolls):
    assert read_rolls(parse(HEADER + dice), IMAGES) == tuple(BoardRoll("Éloïse d'Arvor", *roll) for roll in rolls)
    assert imitates(parse("Il frappe.\n" + HEADER + dice))


def test_labels_may_be_translated():
    post = parse("The member 'Marc' has done the following action : Dice roll\n\n'd100' : 73")
    assert read_rolls(post, {}) == (BoardRoll("Marc", 100, (73,)),)


@pytest.mark.parametrize(
    "post",
    [
        f"[quote]{HEADER}[hr]'D10' : 4[/quote]",
        f"[code]{HEADER}\n'D10' : 4[/code]",
        "[HRP]D10 : 4[/HRP]",
        "Il dit « non » et répète :\n« Jamais » : voilà tout.",
    ],
)
def test_quotes_and_typed_results_are_not_the_boards_dice(post):
    assert read_rolls(parse(post), {}) == ()
    assert not imitates(parse(post))
