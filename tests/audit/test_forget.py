import json
import sqlite3
import zlib
from contextlib import closing

import pytest

from adapters.forum import Account
from forumbot.ledger import database
from forumbot.ledger.topics import Topic
from forumbot.offline.replay import STAFF_TOPIC, TOPIC
from rules.text import fold
from tests.audit.sealed_game import GM, LISE, MARC, ROSTER

ZOE = Account("Zoé Quillevère", 7)
STORY = "Elle frappe le voyou pour lui décrocher la mâchoire. Les mouettes crient sur le port endormi."
WORDS = ("mouettes", "decrocher", "machoire", "crocheter", "hirondelle", "ancien-nom")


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
def test_nothing_that_the_member_wrote_is_left_in_the_file(played, forget, account):
    assert [word for word in WORDS if word not in everything_in(played.path)] == []
    assert forget(account).exit_code == 0
    left = everything_in(played.path)
    assert [word for word in WORDS if word in left] == []
    assert "bravo" in left
    assert "marcassin" in left


def test_the_name_goes_wherever_nobody_else_wrote_it(game, forget):
    game.say(ZOE, "!pj Zoé Quillevère : Force 30, Bagarre 2, Santé 500")
    game.open(", rythme rapide", f"!pj Ombre : Force 3, Bagarre 2, Santé 500, compte #7\n{ROSTER}")
    game.say(ZOE, "!action attaque Voyou, pour lui décrocher la mâchoire\n!jet 1d6")
    game.fast_round()
    assert "quillev" in everything_in(game.path)
    assert "remains" not in forget("7").stdout
    assert "quillev" not in everything_in(game.path)


def test_it_says_where_the_name_is_in_other_peoples_words(played, forget):
    posts = [post for _, post in played.posts.values() if post.author in (GM, MARC, LISE)]
    places = [line[4:] for line in forget("7").stdout.splitlines() if line.startswith("  - ")]
    assert sorted(places) == sorted(
        [
            "the title or the address of topic 1",
            "fight 1-1, in someone else's words or character",
            *(f"post {post.id} by {post.author.name}, in topic 1" for post in posts),
        ]
    )
    assert played.ledger.topics.get(TOPIC).title == "Le duel de Zoé Quillevère"
    assert "Zoé Quillevère" not in {name for row in played.rolls() for name in (row.fighter, row.account)}


def test_another_members_goal_stays_though_both_wrote_it(game, forget):
    game.open("", f"!pj Ombre : Force 3, Bagarre 2, Santé 500, compte Zoé Quillevère\n{ROSTER}")
    game.say(ZOE, "Rien ne sert de crier pour le faire taire.\n!action attaque Voyou, pour en finir")
    game.say(MARC, "!action attaque Voyou, pour en finir")
    game.say(GM, "!action Voyou : attaque Marc, pour le faire taire")
    forget("7")
    goals = {name: meant.goal for name, meant in game.ledger.fights.latest(TOPIC).scene.intentions.items()}
    assert goals == {"Ombre": "", "Marc": "pour en finir", "Voyou": "pour le faire taire"}
    planned = next(entry.event for entry in game.ledger.journal.entries("1-1") if entry.event.kind == "planned")
    assert {name: meant.goal for name, meant in planned.intentions.items()} == goals


def test_an_npc_of_the_same_name_keeps_it(run, game, forget):
    game.say(GM, "!pnj Voyou : Force 2, Bagarre 1, Santé 500", STAFF_TOPIC)
    game.say(GM, "!fiche Voyou : Force 3\n!jet Voyou : Force", STAFF_TOPIC)
    game.open(", rythme rapide")
    game.say(Account("Voyou", 9), "!jet 1d6")
    game.fast_round()
    said = forget("#9").stdout
    assert "the saved sheet of Voyou" in said
    assert "fight 1-1, in someone else's words or character" in said
    assert [row.account for row in game.rolls() if not row.fighter] == ["Anonyme9"]
    assert {row.fighter for row in game.rolls()} == {"", "Marc", "Voyou"}
    assert "Anonyme" not in str(list(game.ledger.journal.entries(f"{STAFF_TOPIC}-0")))
    assert game.ledger.sheets.find("ethificat", "Voyou").name == "Voyou"
    assert "Anonyme" not in game.fast_round()
    assert run("verify", "--database", game.path).exit_code == 0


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
    assert "mouettes" not in everything_in(played.path)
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
    assert "mouettes" not in everything_in(played.path)


def test_a_mistyped_path_creates_no_ledger(run, tmp_path):
    assert run("forget", "7", "--database", tmp_path / "none.db").exit_code == 1
    assert list(tmp_path.iterdir()) == []


def test_a_test_that_awaits_a_member_with_no_sheet_forgets_them_too(game, forget):
    game.say(ZOE, "Elle tend l’oreille.")
    game.say(MARC, "Lui aussi.")
    assert "Quillev" in game.say(GM, "!demande tous : 1d20")
    game.say(ZOE, "!jet")
    assert "remains" not in forget("7").stdout
    assert "quillev" not in everything_in(game.path)
