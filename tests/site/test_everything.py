"""The pages, `verify`, `log` and `forget` on a ledger that holds a little of all that the bot does."""

from dataclasses import replace
from importlib.resources import files

import pytest
from click.testing import CliRunner

from adapters.forum import Account
from forumbot.audit.sealing import SealedDealer
from forumbot.clerk import Clerk
from forumbot.cli import main
from forumbot.systems import with_files
from tests.audit.test_forget import everything_in
from tests.site.forum import BOT, PUBLIC, crawl, words_of

ZOE = Account("Quillevère", 7)
OTHER_TOPIC = 4


@pytest.fixture
def played(forum, tmp_path):
    """The forum's own system is in no catalogue, and its file is gone by the time that anyone looks."""
    text = files("forumbot.systems").joinpath("shipped/duel.toml").read_text("utf-8")
    path = tmp_path / "joute.toml"
    path.write_text(text.replace('nom = "Duel"', 'nom = "Joute"'), "utf-8")
    house = replace(forum.config.house(), systems=with_files([path]), duels=True)
    forum.clerk = Clerk(forum.ledger, house, SealedDealer(forum.ledger), BOT)
    path.unlink()
    forum.add_topic(OTHER_TOPIC, "Rixe")
    forum.post(ZOE, "!défi Marc : joute")
    forum.post("Marc", "!accepte")
    for author, words in [(ZOE, "!action attaque, pour moucher sa chandelle"), ("Marc", "!action attaque")] * 2:
        forum.post(author, words)
    forum.post(ZOE, "!annule")
    forum.post("Marc", "!refuse")
    forum.post(ZOE, "!absent 2 jours")
    forum.post("Marc", "!accepte")
    opening = "!combat ethificat\n!pj Ombre : Force 3, Santé 90, compte #7\n!pnj Voyou x3 : Force 2, Santé 80"
    for author, words in [
        ("MJ", f"{opening}\n!option rythme rapide\n!modif Ombre : +2, embuscade"),
        (
            ZOE,
            "La lanterne vacille. Elle hésite, puis moucher sa chandelle lui paraît une bonne idée.\n!jet 4dF ; 3x 1d6",
        ),
        ("MJ", "!action Voyou 1 : se rend\n!action Voyou 2 : fuit\n!action Voyou 3 : passe"),
        (ZOE, "!action attaque Voyou 3"),
        ("MJ", "!dégâts Ombre : 1d6\n!effet Ombre : poison, 1 dégât par tour, 3 tours\n!pause\n!fin"),
        ("MJ", "!fiche Ombre : XP +10\n!repos Ombre"),
        (ZOE, "!pj Quillevère : Force 2, Santé 9"),
    ]:
        forum.post(author, words, OTHER_TOPIC)
    assert "sans effet" not in "".join(forum.said[PUBLIC] + forum.said[OTHER_TOPIC])
    return forum


def run(forum, *arguments):
    result = CliRunner().invoke(main, [*map(str, arguments), "--database", str(forum.config.database)])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_all_of_it_is_shown_and_verifies_before_and_after_a_member_is_forgotten(played, tmp_path):
    assert "Joute" in words_of(played.visitor().get("/fr/fight-1-1.html"))
    assert all(word in everything_in(played.config.database) for word in ("quillev", "chandelle"))
    assert "remains" not in run(played, "forget", "7")
    assert [word for word in ("quillev", "chandelle") if word in everything_in(played.config.database)] == []
    assert "Anonyme7" in crawl(played.moderator())["/fr/fight-1-1.html"]
    run(played, "verify")
    assert "Anonyme7" in run(played, "log", "--format", "csv")
    (tmp_path / "export.json").write_text(run(played, "log", "--format", "json"), "utf-8")
    assert CliRunner().invoke(main, ["verify", str(tmp_path / "export.json")]).exit_code == 0
    played.post("MJ", "!suite")
    assert "n’a pas su" not in played.said[PUBLIC][-1]
