import json
import sqlite3
import zlib
from contextlib import closing

import pytest

from adapters.forum import Account
from forumbot.ledger import database
from forumbot.ledger.topics import Topic
from forumbot.offline.replay import TOPIC
from rules.text import fold
from tests.audit.sealed_game import GM, LISE, MARC, ROSTER

ZOE = Account("Zoé Quillevère", 7)
STORY = "Elle frappe le voyou pour lui décrocher la mâchoire. Les mouettes crient sur le port endormi."
WORDS = ("quillev", "mouettes", "decrocher", "machoire", "crocheter", "hirondelle", "ancien-nom")


def everything_in(path):
    """The bytes of the file and of its write-ahead log, and each blob unpacked."""
    found = [file.read_bytes() for file in path.parent.glob(f"{path.name}*") if not file.name.endswith("-shm")]
    with closing(sqlite3.connect(path)) as db:
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            cells = [cell for row in db.execute(f"SELECT * FROM {table}") for cell in row]
            found += [zlib.decompress(cell) for cell in cells if isinstance(cell, bytes)]
    return fold.__wrapped__(b"\n".join(found).decode(errors="ignore"))


@pytest.fixture
def forget(run, game):
    return lambda account: run("forget", account, "--database", game.path)


@pytest.fixture
def played(game):
    game.ledger.topics.save(
        Topic(TOPIC, title="Le duel de Zoé Quillevère", url="https://forum.example/t1-zoe-quillevere")
    )
    game.say(Account("Ancien-nom", ZOE.id), "!jet 1d20, crocheter la serrure")
    game.open(", rythme rapide", f"!pj Zoé Quillevère : Force 30, Bagarre 2, Santé 500\n{ROSTER}")
    game.say(ZOE, STORY)
    story = max(post.id for _, post in game.posts.values() if post.author == ZOE)
    game.say(MARC, f'[quote="Zoé Quillevère"]{STORY}[/quote]@"Zoé Quillevère" : bravo.\n!action attaque Voyou')
    game.say(LISE, "[quote]Les mouettes crient sur le port endormi.[/quote]HRP : joli, ZOE QUILLEVERE")
    game.say(GM, "!action Voyou : attaque Zoé Quillevère")
    game.edit(story, "Une hirondelle passe.\nElle attaque Marc.")
    game.say(GM, "!corrige Zoé Quillevère : +1\n!journal")
    game.clerk.take(TOPIC, [game.write(ZOE, "!jet 1d6, crocheter la malle")], game.now)  # its reply stays unsent
    return game


@pytest.mark.parametrize("account", ["Zoé Quillevère", "zoe quillevere", "7", "#7", "Ancien-nom"])
def test_nothing_of_the_member_is_left_in_the_file(played, forget, account):
    assert [word for word in WORDS if word not in everything_in(played.path)] == []
    assert forget(account).exit_code == 0
    left = everything_in(played.path)
    assert [word for word in WORDS if word in left] == []
    assert "bravo" in left
    assert "marcassin" in left


def test_the_chain_and_the_dice_still_verify(run, played, forget, tmp_path):
    dice = [(row.faces, row.total, row.proof, row.ticket) for row in played.rolls()]
    forget("7")
    forget("Marcassin")
    assert [(row.faces, row.total, row.proof, row.ticket) for row in played.rolls()] == dice
    assert "Erasures of a member's name and texts: 3" in run("verify", "--database", played.path).output
    for view in ([], ["--moderator"]):
        export = run("log", "--database", played.path, "--format", "json", *view).stdout
        assert {row["account"] for row in json.loads(export)["rolls"]} == {"Anonyme7", "Anonyme7x2", "Anonyme2", None}
        (tmp_path / "export.json").write_text(export, "utf-8")
        assert run("verify", tmp_path / "export.json").exit_code == 0


def test_a_running_fight_goes_on(run, played, forget):
    assert "Fight 1-1 goes on" in forget("7").stdout
    for post in [post for _, post in played.posts.values() if post.author.id in (GM.id, MARC.id, LISE.id, ZOE.id)]:
        played.poll([post])
    assert "Anonyme7x2" in played.say(GM, "!annule")
    assert "Passe d’arme" in played.say(GM, "!suite")
    assert "quillev" not in everything_in(played.path)
    assert run("verify", "--database", played.path).exit_code == 0


@pytest.mark.parametrize("name", ["Force", "round", "bot", "name", "1", "★", 'a"b\\c', "forum"])
def test_a_name_that_the_program_also_uses_breaks_nothing(run, game, forget, name):
    game.open(", rythme rapide")
    game.say(Account(name, 9), "!jet 1d6")
    game.fast_round()
    assert forget("#9").exit_code == 0
    assert game.rolls()[0].account == "Anonyme9"
    assert game.rolls()[0].request_url.startswith("https://forum.example/")
    assert "+ 3 Force" in game.fast_round()
    assert run("verify", "--database", game.path).exit_code == 0


def test_other_members_keep_their_names(game, forget):
    for account in [Account("Léa", 20), Account("Lea", 21), Account("Léa Roche", 22), Account("Léane", 23)]:
        game.say(account, "!jet 1d6")
    assert "'#20', '#21'" in forget("lea").stderr
    assert "Did you mean 'Léane'?" in forget("Leanne").stderr
    assert forget("Léa").exit_code == 0
    assert [row.account for row in game.rolls()] == ["Anonyme20", "Lea", "Léa Roche", "Léane"]


def test_a_reader_that_keeps_old_pages_alive_is_reported(played, forget, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with closing(sqlite3.connect(played.path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM posts").fetchone()
        result = forget("7")
    assert result.exit_code == 1
    assert "run `forumbot forget Anonyme7`" in result.stderr
    assert forget("Anonyme7").exit_code == 0
    assert "quillev" not in everything_in(played.path)


def test_a_mistyped_path_creates_no_ledger(run, tmp_path):
    assert run("forget", "7", "--database", tmp_path / "none.db").exit_code == 1
    assert list(tmp_path.iterdir()) == []
