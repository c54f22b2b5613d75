import pytest

from adapters.bbcode import parse
from adapters.tree import Kind, Node, text, wrap
from forumbot.reading.split import split


def cut(post, markers=(), language="fr"):
    return [("hrp" if p.is_hrp else "story", p.text) for p in split(parse(post), language, markers).passages]


def commands(post):
    return [(command.word, command.rest) for command in split(parse(post), "fr").commands]


@pytest.mark.parametrize(
    "block",
    [
        "[HRP]bravo à tous[/HRP]",
        "[hrp] bravo à tous",
        "[HRP]bravo à tous[HRP]",
        "[HRP] bravo à tous [Fin HRP]",
        "<hrp>bravo à tous</hrp>",
        "(HRP) bravo à tous",
        "HRP : bravo à tous",
        "hrp bravo à tous",
        "HRP - bravo à tous",
        "[b]HJ :[/b] bravo à tous",
        "Hors RolePlay :\nbravo à tous",
        "[hors-RPG]bravo à tous[/hors-RPG]",
        "(hrp bravo à tous)",
        "(hrp : bravo à tous",
        "[HJ : bravo à tous]",
        "((bravo à tous))",
        "((( bravo à tous )))",
        "(( bravo à tous",
        "(bravo à tous)",
        "[bravo à tous]",
        "// bravo à tous",
        "[spoiler]bravo à tous[/spoiler]",
        "[spoiler]HRP : bravo à tous[/spoiler]",
        "EDIT : [HRP]bravo à tous[/HRP]",
        "PS : bravo à tous",
        "________\nHRP : bravo à tous",
    ],
)
def test_every_form_of_hrp(block):
    assert cut(f"Il frappe.\n\n{block}") == [("story", "Il frappe."), ("hrp", "bravo à tous")]


@pytest.mark.parametrize(
    "ignored",
    [
        "[quote]a [quote]!fin[/quote] [HRP]b[/HRP][/quote]",
        "[code]!fin[/code]",
        "[strike]Il fuit.[/strike]",
        "[img]https://example.org/1d10.png[/img]",
        "https://example.org/1d10.png",
        "_________________\n!fin\n[HRP]7 au dé[/HRP]",
        "_____\nGuillaume parle en bleu",
        "Marc a écrit :\n« HRP : 7 au dé\n\n!fin »",
        "Marc a écrit : !fin\n!fin",
        "> !fin",
    ],
)
def test_what_is_not_the_authors_text_is_dropped(ignored):
    post = f"Il frappe.\n{ignored}"
    assert (cut(post), commands(post)) == ([("story", "Il frappe.")], [])


def test_a_block_inside_a_sentence_leaves_it_whole():
    assert cut("Il frappe ((oups)) le voyou.") == [("story", "Il frappe le voyou."), ("hrp", "oups")]


def test_an_unclosed_block_at_the_top_leaves_the_story_alone():
    assert cut("HRP : pardon\nIl frappe.") == [("hrp", "pardon"), ("story", "Il frappe.")]


def test_a_smiley_does_not_close_a_block():
    assert cut("(hrp : merci :) je lance)") == [("hrp", "merci :) je lance")]


def test_a_forum_adds_its_own_markers():
    assert cut("Il frappe.\nEn coulisses : bravo", ["en coulisses"]) == [("story", "Il frappe."), ("hrp", "bravo")]


def test_english_markers():
    assert cut("He swings.\nOOC: nice", language="en") == [("story", "He swings."), ("hrp", "nice")]


@pytest.mark.parametrize("ending", ["\nje lance", " Je lance !", " (je lance)", "\n\n1d10+4 = 9", "\n\nà vous ^^"])
def test_a_bare_ending_is_hrp(ending):
    assert [kind for kind, _ in cut(f"Il frappe le voyou.{ending}")] == ["story", "hrp"]


@pytest.mark.parametrize(
    "story", ["Je lance mon couteau.", "Il traverse la D10.", "Il tombe. (4/7 côtes cassées) Aïe."]
)
def test_story_that_looks_like_mechanics_stays_story(story):
    assert cut(story) == [("story", story)]


def test_a_heading_titles_the_block_below_it():
    story, block = split(parse("Nuit.\n\nPour Éloïse :\n[spoiler]Un test.[/spoiler]"), "fr").passages
    assert (story.text, block.title) == ("Nuit.", "Pour Éloïse")


def test_a_mention_reads_as_the_name():
    body = wrap(Kind.BLOCK, text("Il frappe "), Node(Kind.MENTION, "Marc"))
    assert split(body, "fr").passages[0].text == "Il frappe Marc"


@pytest.mark.parametrize(
    "post",
    ["!jet 2d6", "Il frappe.\n  !jet 2d6", "[HRP]!jet 2d6[/HRP]", "EDIT : !jet 2d6", "! jet 2d6", "((!jet 2d6))"],
)
def test_commands(post):
    assert commands(post) == [("jet", "2d6")]


@pytest.mark.parametrize(
    "post", ["Attention !jet de pierre", "Assez\n! Personne ne bouge", "!!!", "[HRP]tape !jet[/HRP]"]
)
def test_an_exclamation_is_no_command(post):
    assert commands(post) == []


def test_brackets_belong_to_their_command():
    assert commands("!pj Marc : compte [Nord] Bob") == [("pj", "Marc : compte [Nord] Bob")]


@pytest.mark.parametrize(
    ("sheet", "rows"),
    [
        (
            "Force : 3\n\n[b]Compétences[/b]\nArmes à feu 2\ncompte : gui",
            ["Force : 3", "Armes à feu 2", "compte : gui"],
        ),
        ("[list][*]Force ●●●○○[*]Santé 5/7[/list]", ["Force ●●●○○", "Santé 5/7"]),
        ("[spoiler=Fiche]Force 3, Bagarre 2[/spoiler]", ["Force 3, Bagarre 2"]),
        ("[table][tr][td]FOR[/td][td]END[/td][/tr][tr][td]30[/td][td]40[/td][/tr][/table]", ["FOR\tEND", "30\t40"]),
        ("[table][tr][td]Force[/td][td]3[/td][/tr][/table]", ["Force\t3"]),
        ("| FOR | END |\n|---|---|\n| 30 | 40 |", ["| FOR | END |", "| 30 | 40 |"]),
    ],
)
def test_a_sheet_takes_its_traits_and_not_the_story(sheet, rows):
    post = f"!pj Marc\n{sheet}\n\nTour 1\nIls sont 3."
    assert commands(post) == [("pj", "\n".join(["Marc", *rows]))]
    assert cut(post) == [("story", "Tour 1\nIls sont 3.")]


def test_a_post_of_very_many_lines_keeps_its_commands_and_its_last_blocks():
    parts = split(parse("!jet\nHRP : avant\n\n" + "a\n" * 3000 + "\nAction : je pare"), "fr")
    assert [command.word for command in parts.commands] == ["jet"]
    assert [passage.text for passage in parts.passages if passage.is_hrp] == ["avant", "je pare"]
    assert 900 < sum(passage.text.count("a") for passage in parts.passages if not passage.is_hrp) < 1000


def test_a_block_of_very_many_lines_stays_whole():
    assert cut("[HRP]" + "a\n" * 3000 + "[/HRP]\nIl pare.") == [("hrp", "\n".join("a" * 3000)), ("story", "Il pare.")]
