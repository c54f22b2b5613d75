import re

import pytest

from adapters.bbcode import parse
from adapters.echo import JOINER, defuse
from adapters.markup import render
from adapters.tree import MAX_DEPTH, Kind, Node, echo, own_text, text, wrap
from tests.adapters.pages import depth, walk


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[B]a[/b] [Color=#f00]b[/COLOR]", "a b"),
        ('[quote="Jo [MJ]"]a[quote]b[/quote][/quote]c', "c"),
        ("[quote][b]a[/quote]b[/b]", "b"),
        ("[HRP]a[/HRP] [roll]1d6[/roll] 1d10 [7]", "[HRP]a[/HRP] [roll]1d6[/roll] 1d10 [7]"),
        ("[b]a [/i]", "[b]a [/i]"),
        ("[code][b]a[/b] <br>[/code]", "[b]a[/b] <br>"),
        ("a[spoiler=HRP]b[/spoiler][hide]c[/hide]", "a\nb\nc"),
        ("[list]\n[*]a\n[*][b]b[/b]\n[/list]c [*]", "a\nb\nc [*]"),
        ("[table][tr][td]a[/td][td]b[/td][/tr][/table]", "a\tb"),
        ('<div class="x">a<br/>b</div></span><blockquote>c</blockquote>1 < 2 <jet>', "a\nb\n1 < 2 <jet>"),
        ("a[img(20px,20px)]https://i.example/a.png[/img][img]https://i.example/a.png[/img]", "a"),
        ("a&nbsp;b &amp; c&d\r\ne", "a\u00a0b & c&d\ne"),
    ],
)
def test_bbcode_gives_the_text_that_the_forum_would_show(source, expected):
    assert own_text(parse(source)) == expected


@pytest.mark.parametrize(
    ("source", "node"),
    [
        ('@"Jean Luc"', Node(Kind.MENTION, "Jean Luc")),
        ("[strike]a[/strike]", wrap(Kind.STRIKE, text("a"))),
        ('<span style="text-decoration:line-through">a</span>', wrap(Kind.STRIKE, text("a"))),
        ("[size=10]a[/size]", wrap(Kind.SMALL, text("a"))),
        ('[spoiler="Jet"]a[/spoiler]', wrap(Kind.SPOILER, text("a"), label="Jet")),
        ("[img]https://i.example/4.png[/img]", Node(Kind.IMAGE, label="https://i.example/4.png")),
        ("[url]https://a.example[/url]", wrap(Kind.LINK, text("https://a.example"), label="https://a.example")),
        ("[url=javascript:x]a[/url]", wrap(Kind.SPAN, text("a"))),
        ("[color=red;top:0]a[/color]", wrap(Kind.SPAN, text("a"))),
        ("[hr]", Node(Kind.RULE)),
    ],
)
def test_bbcode_keeps_meaning_and_nothing_unsafe(source, node):
    assert parse(source).children == (node,)


def test_a_quote_stays_a_quote_at_any_depth():
    parsed = parse("[b]" * 5000 + "moi[quote]cité[/quote]" + "[/b]" * 5000)
    assert own_text(parsed) == "moi"
    assert depth(parsed) <= MAX_DEPTH


@pytest.mark.parametrize("unit", ["[code]", "[b=", '[quote="', "<a ", '@"\n', "[list][*]", "[/b]"])
def test_a_long_run_of_unclosed_tags_stays_text(unit):
    assert own_text(parse(unit * 20_000)) == (unit * 20_000).strip()


MESSAGE = wrap(
    Kind.BLOCK,
    wrap(Kind.BLOCK, wrap(Kind.BOLD, text("Tour "), wrap(Kind.BOLD, text("1 "))), Node(Kind.MENTION, "Jo")),
    wrap(Kind.LIST, wrap(Kind.ITEM, text("1d10 [7]")), wrap(Kind.ITEM, wrap(Kind.LITERAL, text("!jet")))),
    wrap(Kind.SPOILER, wrap(Kind.LINK, text("Journal"), label="https://a.example/(x)"), label="Détail"),
)


@pytest.mark.parametrize(
    ("engine", "expected"),
    [
        (
            "forumactif",
            '[b]Tour 1[/b] @"Jo"\n[list][*]1d10 [7]\n[*][font=Courier New]!jet[/font]\n[/list]'
            "[spoiler=Détail][url=https://a.example/%28x%29]Journal[/url][/spoiler]",
        ),
        (
            "phpbb",
            "[b]Tour 1[/b] [b]Jo[/b]\n[list][*]1d10 [7]\n[*][b]!jet[/b]\n[/list]"
            "[b]Détail[/b]\n[url=https://a.example/%28x%29]Journal[/url]\n"
            '[img=images/spacer.gif][quote="Jo"][/quote][/img]',
        ),
        (
            "smf",
            "[b]Tour 1[/b] @Jo\n[list][li]1d10 [7][/li][li][font=Courier New]!jet[/font][/li][/list]"
            "[b]Détail[/b]\n[url=https://a.example/%28x%29]Journal[/url]",
        ),
        (
            "machina",
            "**Tour 1** **Jo**\n\n- 1d10 \\[7\\]\n- `!jet`\n\n**Détail**\n[Journal](https://a.example/%28x%29)",
        ),
    ],
)
def test_each_engine_gets_its_own_dialect(engine, expected):
    assert render(MESSAGE, engine) == expected


@pytest.mark.parametrize(
    "words", ["Éloi d'Arbrecœur", "Voyou 1", "pour le sonner, vite !", "1d10+4", "Tom & Léa : 👩‍🚀"]
)
def test_ordinary_words_are_echoed_unchanged(words):
    assert render(echo(words)) == words


@pytest.mark.parametrize(
    "power",
    ["[b]", "<b>", '@"MJ"', "://", "www.", "a@b.example", ":D", ";)", "8-)", "&lt;", "&#91;", "/me ", "(c)", "\n",
     "!fin", "{USERNAME}", "#tag", "'D10'", "\u202e"],
)  # fmt: skip
def test_echoed_words_lose_their_power(power):
    assert power not in defuse(f"a {power} b")


def test_echoed_words_cannot_finish_a_tag_or_a_mention_that_their_neighbours_start():
    message = wrap(Kind.SPAN, text("["), echo("hr"), text("] "), echo("http:"), echo("//a.example"))
    assert f"[{JOINER}hr]" in render(message)
    assert "://" not in render(message)


def test_a_name_that_is_not_safe_mentions_nobody():
    shown = parse(render(Node(Kind.MENTION, 'Jo" @"MJ')))
    assert Kind.MENTION not in {node.kind for node in walk(shown)}


def test_phpbb_quotes_each_named_member_once_and_never_a_name_that_was_changed():
    names = [Node(Kind.MENTION, name) for name in ("Jo", "L'Orc", "Jo", 'x"][b]')]
    assert re.findall(r'quote="(.*?)"', render(wrap(Kind.BLOCK, *names), "phpbb")) == ["Jo", "L'Orc"]


def test_smf_gets_the_space_that_its_mentions_need():
    jo = Node(Kind.MENTION, "Jo")
    assert render(wrap(Kind.BLOCK, jo, text(", "), jo, wrap(Kind.SMALL, jo)), "smf") == "@Jo, @Jo[size=8pt] @Jo[/size]"
