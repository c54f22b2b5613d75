"""Plays the examples of the guides, as the Markdown has them.

A `fil` block holds posts, each under a heading such as `── Marc ──`, and goes on from the block before it. Under
`── Le bot ──` are extracts of the reply, in order. A comment `<!-- nouveau fil : Marc = [6] -->` starts a new thread
with those dice; posts inside the comment set a scene that the reader need not see.
"""

import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from forumbot import languages
from forumbot.cli import main
from forumbot.offline.scenario import Entry, Scenario
from forumbot.reading.commands import canonical
from tests.thread import Game

DOCS = Path(__file__).parent.parent / "docs"
PLAYER, GM, DUEL, REPLAY = "guide-joueur.md", "reference-mj.md", "guide-duel.md", "replay.md"
FIRST_FIGHT, CHARACTERS, DICE = "guide-mj.md", "personnages.md", "des.md"
PLAYED = [PLAYER, FIRST_FIGHT, GM, DUEL, CHARACTERS, DICE]

BLOCK = re.compile(r"<!-- nouveau fil(?: : (?P<dice>.*?))?(?P<unseen>\n(?s:.*?))? ?-->|```fil(?P<seen>\n(?s:.*?))```")
HEADING = re.compile(r"^── (.+) ──\n", re.MULTILINE)
SAYS, ASKS, REFUSES, IS_SILENT = "Le bot", "Le bot demande", "Le bot refuse", "Le bot ne répond pas"


@dataclass
class Post:
    heading: str
    text: str
    answer: str = ""
    extracts: str = ""


def page(name):
    return (DOCS / name).read_text("utf-8").replace("\u00a0", " ")


def threads(name):
    found = []
    for block in BLOCK.finditer(page(name)):
        if block["seen"] is None:
            posts = []
            line = page(name).count("\n", 0, block.start()) + 1
            dice = tomllib.loads(f"dice = {{{block['dice'] or ''}}}")["dice"]
            found.append(pytest.param(dice, posts, id=f"{name}:{line}"))
        _, *parts = HEADING.split(block["seen"] or block["unseen"] or "")
        for heading, text in zip(parts[::2], parts[1::2], strict=True):
            if heading in (SAYS, ASKS, REFUSES, IS_SILENT):
                posts[-1].answer, posts[-1].extracts = heading, text
            else:
                posts.append(Post(heading, text.strip()))
    return found


def send(game, post):
    if later := re.fullmatch(r"(\d+) heures plus tard", post.heading):
        return game.wait(int(later[1]))
    if post.heading.endswith(" modifie son message"):
        return game.edit(game.last, post.text)
    author, _, place = post.heading.partition(", dans le sujet du ")
    return game.post(author, post.text, staff=place == "staff")


@pytest.mark.parametrize(("dice", "posts"), [thread for name in PLAYED for thread in threads(name)])
def test_an_example_plays_as_the_guide_says(dice, posts):
    game = Game(dice=dice)
    for post in posts:
        reply = send(game, post)
        shown = f"{post.heading}: {post.text}\n\n{reply}"
        commands = len(re.findall(r"^!", post.text, re.MULTILINE))
        assert (game.read.count("command") < commands) == (post.answer == REFUSES), shown
        assert ("question" in game.read) == (post.answer == ASKS), shown
        assert game.read or not post.text or post.answer == REFUSES, shown
        if post.answer:
            assert (not reply) == (post.answer == IS_SILENT), shown
        rest = reply
        for extract in post.extracts.splitlines():
            assert extract in rest, shown
            rest = rest.partition(extract)[2]
    assert game.flags == []


@pytest.mark.parametrize("name", PLAYED)
def test_no_example_is_left_unplayed(name):
    posts = [post for thread in threads(name) for post in thread.values[1]]
    assert len(posts) + sum(bool(post.answer) for post in posts) == page(name).count("\n── ") > 0


CAST = """!combat ethificat
!pj Éloïse : Force 3, Bagarre 2, Initiative 6, Santé 10
!pj Marc : Force 2, Bagarre 2, Résolution 2, Vigueur 3, Initiative 5, Santé 10
!pnj Voyou x2 : Force 2, Bagarre 1, Initiative 3, Santé 8
!effet Marc : à terre
!action Voyou : passe
!action Marc : attaque Voyou 2
!action Éloïse : manœuvre Voyou 1"""
ROLLED = [("Éloïse", "!jet")]
NARRATED = [*ROLLED, ("Éloïse", "Le voyou recule en jurant.")]
# What must have happened for a command to make sense; by default Éloïse is to roll.
CHALLENGED = [("MJ", "!fin"), ("Éloïse", "!défi MJ")]
BEFORE = {
    "!défi": [("MJ", "!fin")],
    "!accepte": CHALLENGED,
    "!refuse": CHALLENGED,
    "!combat": [("MJ", "!fin")],
    "!reprise": [("MJ", "!pause")],
    "!choix": ROLLED,
    "!corrige": NARRATED,
    "!annule fiche": [("MJ", "!dégâts Marc : 1")],
    "!annule": NARRATED,
    "!jet Marc": NARRATED,
}
BY_PLAYER = re.compile(r"!(ordre|délègue|absent|chances|jet(?! Marc)|action(?! .* :))")
COMMANDS = languages.load("fr", "commands")["commands"]
TABLE = re.findall(r"^\| `(!\w+)([^`]*)`[^|]*\| `(!\w+)` \|", page(GM), re.MULTILINE)


def accepted(command, typed=None):
    """The commands that the bot takes from this post, in a fight that is ready for it."""
    game = Game(CAST, {"Éloïse": [6], "Voyou 1": [3]})
    for author, text in next((posts for start, posts in BEFORE.items() if command.startswith(start)), []):
        game.post(author, text)
    reply = game.post("Éloïse" if BY_PLAYER.match(command) else "MJ", typed or command)
    return [item["name"] for item in game.poll.read if item["kind"] == "command"], reply


@pytest.mark.parametrize(
    "command", sorted(set(re.findall(r"`(!(?!commande)\w+ [^`]+)`", page(PLAYER) + page(FIRST_FIGHT) + page(GM))))
)
def test_a_command_quoted_in_the_text_is_accepted(command):
    names, reply = accepted(command)
    assert names == [command.split()[0].removeprefix("!")], reply


def test_the_gms_table_has_every_command():
    assert {word for word, _, _ in TABLE} == {f"!{entry['words'][0]}" for entry in COMMANDS.values()}


@pytest.mark.parametrize(("word", "arguments", "english"), TABLE)
def test_the_english_alias_runs_the_same_command(word, arguments, english):
    name = word.removeprefix("!")
    assert english.removeprefix("!") in languages.load("en", "commands")["commands"][canonical(name, "fr")]["words"]
    names, reply = accepted(word + arguments, english + arguments)
    assert names == [name], reply


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("(hrp : je lance)", "bot"),
        ("((je lance))", "bot"),
        ("[HRP]6 au dé[/HRP]", "declared"),
    ],
)
def test_the_other_ways_to_roll(text, source):
    assert f"`{text}`" in page(PLAYER)
    game = Game(CAST)
    game.post("Éloïse", text)
    assert game.thread.outcome()["rolls"][0]["source"] == source


def fenced(name, language):
    return re.search(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


def replayed(name, folder):
    path = folder / "essai.toml"
    path.write_text(fenced(name, "toml"), "utf-8")
    return json.loads(CliRunner().invoke(main, ["replay", str(path), "--json"], catch_exceptions=False).output)


def test_the_gms_rehearsal_plays_an_exchange(tmp_path):
    assert [exchange["winner"] for exchange in replayed(GM, tmp_path)["exchanges"]] == ["Marc"]


def test_the_replay_page_shows_the_real_output(tmp_path):
    result = replayed(REPLAY, tmp_path)
    posts = result.pop("posts")
    assert result == json.loads(fenced(REPLAY, "json"))
    keys = {key for post in posts for item in (post, *post["read"]) for key in item}
    keys |= {*Scenario.model_fields, *Entry.model_fields}
    assert {key for key in keys if f"`{key}`" not in page(REPLAY)} == set()
