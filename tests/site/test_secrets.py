import re

import pytest
from click.testing import CliRunner

from adapters.forum import Account
from forumbot.cli import main
from forumbot.ledger.health import Problem
from forumbot.site.report import write_report
from tests.site.forum import AUDE, DUEL, PRIVATE, PUBLIC, PUNCH, STAFF, crawl, words_of

SECRETS = (
    "731",
    "619",
    "587",
    "853",
    "947",
    "463",
    "457",
    "rubis",
    "Dent-de-Wyrm",
    "d997",
    "d983",
    "d971",
    "Complot",
    "Coulisses",
    "Aveu",
)


def leaks(text):
    return [secret for secret in SECRETS if re.search(rf"(?<![a-zA-Z\d.,]){secret}(?![a-zA-Z\d])", text)]


@pytest.fixture
def secretive(forum):
    sheet = "!pnj Ogre : Force 731, Armes blanches 619, Initiative 587, Santé 853\n!arme Ogre : Dent-de-Wyrm, bonus 947"
    forum.post("MJ", f"{sheet}\n!jet 1d997", STAFF)
    forum.post("Marc", "!jet 1d983", PRIVATE)
    forum.post("MJ", "!donne Ogre : 463 rubis", STAFF)
    archer = "!pj Aude : Force 3, Dextérité 20, Initiative 900, Santé 999\n!arme Aude : arc, dégâts 2\n"
    forum.post("MJ", f"!combat ethificat\n{archer}!pnj Ogre\n!action Ogre : passe")
    shot = forum.post("Aude", "!action tire Ogre\n!jet")
    forum.edit(shot, "Aveu tardif.\n!action passe")
    forum.post("MJ", "!jet Ogre : 1d971\n!état\n!journal\n!suite")
    forum.post("MJ", "!modif Aude : +1\n!action Ogre : manœuvre Aude")
    forum.post("Aude", "!action passe\n!jet")
    forum.post("MJ", "!dépense Ogre : 6 rubis\n!effet Ogre : maudit, -1\n!fiche Ogre\n!annule fiche")
    forum.ledger.health.add(Problem("locked", PRIVATE, "Complot au donjon is locked.", forum.now))
    return forum


def test_no_secret_is_on_a_public_page_a_static_file_or_a_post(secretive, tmp_path):
    pages = crawl(secretive.visitor())
    write_report(secretive.config, tmp_path / "www", secretive.now, for_moderators=False)
    files = {str(path.relative_to(tmp_path)): path.read_text("utf-8") for path in tmp_path.glob("www/**/*.*")}
    everything = pages | files | dict(enumerate(secretive.said[PUBLIC]))
    assert {place: found for place, text in everything.items() if (found := leaks(text))} == {}
    fight = words_of(pages["/fr/fight-1-1.html"])
    assert "Passe d’arme n° 2" in fight
    assert "tient bon" in fight
    assert not [text for text in [*pages.values(), *files.values()] if "après le jet" in text or "!modif" in text]


def test_a_moderator_sees_every_one_of_those_secrets(secretive):
    pages = crawl(secretive.moderator())
    assert leaks(" ".join(pages.values())) == list(SECRETS)
    fight = words_of(pages["/fr/fight-1-1.html"])
    assert "+ 731 Force" in fight
    assert "!modif Aude : +1" in fight
    assert re.search(r"Ogre 8[0-4]\d/853", fight.replace("Ogre", "Ogre ").replace("  ", " "))


def test_public_counts_leave_out_secret_dice(secretive):
    assert "2 jets" in words_of(secretive.visitor().get("/fr/rolls.html"))
    assert "2 dés" in words_of(secretive.visitor().get("/fr/fairness.html"))
    assert "6 jets" in words_of(secretive.moderator().get("/fr/rolls.html"))


@pytest.mark.parametrize("address", ["fight-{}-0.html", "rolls.html?fight={}-0", "fairness.html?fight={}-0"])
def test_what_is_withheld_looks_like_what_never_was(secretive, address):
    answers = [secretive.visitor().get(f"/fr/{address.format(topic)}") for topic in (PRIVATE, STAFF, 77)]
    # The link to log in repeats the address that was asked for.
    assert len({re.sub(r"next=[^\"]*", "", answer.text) for answer in answers}) == 1
    assert {answer.status_code for answer in answers} == {404}


def test_filters_tell_the_public_nothing(secretive):
    visitor = secretive.visitor()
    marc, nobody = (visitor.get(f"/fr/rolls.html?account={name}").text for name in ("Marc", "Zed"))
    assert marc.replace("Marc", "Zed") == nobody
    assert visitor.get("/fr/rolls.html?flag=edited_after_roll").status_code == 404


def test_a_fight_shows_only_once_the_thread_shows_it(forum):
    forum.post("MJ", DUEL, is_answered=False)
    assert "Rixe" not in " ".join(crawl(forum.visitor()).values())
    forum.answer()
    assert "Rixe" in forum.visitor().get("/fr/index.html").text


def test_an_outcome_stays_hidden_until_the_reply_is_visible(forum):
    forum.post("MJ", DUEL.replace("Santé 80", "Santé 1"))
    forum.post("Aude", PUNCH)
    forum.post("Aude", "[HRP]10 au dé[/HRP]", is_answered=False)
    telling = ("l’emporte", "Narration", "[10]", "0/1", "d10 ·")
    early = " ".join(map(words_of, crawl(forum.visitor()).values()))
    assert [word for word in (*telling, "Terminé") if word in early] == []
    assert "pas encore visible" in early
    assert "l’emporte" in words_of(forum.moderator().get("/fr/fight-1-1.html"))
    forum.answer()
    late = " ".join(map(words_of, crawl(forum.visitor()).values()))
    assert [word for word in ("l’emporte", "[10]", "0/1", "d10 ·") if word not in late] == []


def test_a_fight_that_ended_unseen_is_still_in_progress(forum):
    forum.duel()
    forum.post("MJ", "!fin", is_answered=False)
    assert "Terminé" not in forum.visitor().get("/fr/index.html").text
    forum.answer()
    assert "Terminé" in forum.visitor().get("/fr/index.html").text


def test_a_die_stays_hidden_while_the_other_is_missing(forum):
    forum.post("MJ", f"!combat ethificat\n{AUDE}{AUDE.replace('Aude', 'Marc')}")
    forum.post("Marc", "!action attaque Aude")
    forum.post("Aude", "!action attaque Marc\n!jet")
    forum.post(Account("Badaud", 8), "!état")
    assert "Aucun jet" in forum.visitor().get("/fr/rolls.html").text
    assert "Aucun jet" in forum.visitor().get("/fr/fairness.html").text
    assert "pas encore montré" in forum.moderator().get("/fr/rolls.html").text


def test_a_forgotten_member_is_on_no_page(forum):
    forum.post("MJ", DUEL.replace("Santé 90", "Santé 90, compte Zénobie"))
    zenobie = Account("Zénobie", 8)
    intention = forum.post(zenobie, PUNCH)
    forum.post(zenobie, "!jet")
    forum.edit(intention, "Aveu tardif.\n!action passe")
    assert "Aveu" in forum.moderator().get("/fr/flags.html").text
    assert CliRunner().invoke(main, ["forget", "Zénobie", f"--database={forum.config.database}"]).exit_code == 0
    pages = " ".join(crawl(forum.moderator()).values())
    assert [word for word in ("Zénobie", "Aveu", "Passe d’arme n°") if word in pages.replace("\u00a0", " ")] == [
        "Passe d’arme n°"
    ]


@pytest.mark.parametrize("shape", ["json", "csv"])
def test_no_secret_is_in_the_public_log(secretive, shape):
    log = CliRunner().invoke(main, ["log", "--database", str(secretive.config.database), "--format", shape])
    assert (log.exit_code, "Aude" in log.stdout, leaks(log.stdout)) == (0, True, [])
