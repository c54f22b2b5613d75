"""Each roll's page."""

import shlex
import subprocess
import sys

import lxml.html
import pytest

from tests.audit import forgery
from tests.site.forum import AUDE, DUEL, STAFF, TOKEN, words_of

ATTACK = "!action attaque"


@pytest.fixture
def played(forum):
    """Posts 11 and 12 open the fight, and 13 and 14 are its first round. Roll 1 is Aude's, and roll 2 is secret."""
    forum.post("MJ", "!pnj Roche : Force 2, Bagarre 1, Santé 80", STAFF)
    forum.ids = iter(range(11, 99))
    forum.post("MJ", f"!combat ethificat, rythme rapide\n{AUDE}!pnj Roche\n!action Roche : attaque Aude")
    forum.post("Aude", ATTACK)
    return forum


def test_a_roll_links_to_its_seal_and_its_seed_and_is_worked_out_again(played):
    visitor = played.visitor()
    (link,) = lxml.html.fromstring(visitor.get("/fr/rolls.html").text).xpath("//a[.='Scellé, vérifiable']/@href")
    page = lxml.html.fromstring(visitor.get(f"/fr/{link}").text)
    seal, seed, ticket, _ = (
        (step.findtext(".//code"), step.xpath(".//a/@href")) for step in page.xpath("//article/ol/li")
    )
    assert (seal[0][:32] in played.said[1][0], seal[1]) == (True, ["http://localhost/t1-#12"])
    assert (seed[0] in played.said[1][1], seed[1]) == (True, ["http://localhost/t1-#14"])
    assert ticket[1] == ["http://localhost/t1-#13"]
    assert (page.text_content().count("✓"), page.text_content().count("✗")) == (3, 0)
    _, *arguments = shlex.split(page.findtext(".//blockquote/code"))
    face = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout.strip()
    assert f"[{face}]" in page.find_class("result")[0].text_content()


def test_a_secret_roll_is_proved_to_moderators_alone(played):
    said = words_of(played.moderator().get("/fr/roll-1-1-2.html"))
    assert ("Roche" in said, "ne la publiez pas" in said, said.count("✓"), "✗" in said) == (True, True, 3, False)
    withheld, missing = (played.visitor().get(f"/fr/roll-1-1-{number}.html") for number in (2, 9))
    assert (withheld.status_code, words_of(withheld)) == (404, words_of(missing))
    assert "Roche" not in words_of(played.visitor().get("/fr/roll-1-1.html"))


def test_a_face_that_was_changed_is_pointed_out(played):
    forgery.unlock(played.ledger.db)
    played.ledger.db.execute("UPDATE rolls SET faces = json_array(json_extract(faces, '$[0]') % 10 + 1)")
    played.ledger.db.conn.commit()
    said = words_of(played.visitor().get("/fr/roll-1-1-1.html"))
    assert ("Le journal dit autre chose" in said, "Scellé, vérifiable" in said) == (True, False)


def test_no_seed_shows_before_the_round_ends(forum):
    forum.post("MJ", DUEL.replace("Force 3", "Force 30"))
    forum.post("Aude", f"{ATTACK}\n!jet")
    seeds = [seed for (seed,) in forum.ledger.db.execute("SELECT seed FROM seals")]
    page = forum.moderator().get("/fr/roll-1-1-1.html").text
    assert "à ouvrir" in page
    assert [seed for seed in seeds if seed in page] == []


@pytest.mark.parametrize("page", ["flags.html?flag=forged_dice", "roll-1-1-2.html", "rolls.html?source=bot"])
def test_logging_in_leads_back_to_the_page_asked_for(played, page):
    client = played.visitor()
    shown = lxml.html.fromstring(client.get(f"/fr/{page}").text)
    if not shown.xpath("//input[@name='token']"):
        shown = lxml.html.fromstring(client.get("/fr/" + shown.xpath("//a[.='Modération']/@href")[0]).text)
    mistyped = client.post("/fr/login.html", data=dict(shown.forms[0].fields) | {"token": "non"})
    fields = dict(lxml.html.fromstring(mistyped.text).forms[0].fields)
    assert client.post("/fr/login.html", data=fields | {"token": TOKEN}).location == page


@pytest.mark.parametrize("elsewhere", ["//example.org/a.html", "https://example.org/", "../x.html", "a.html\n"])
def test_logging_in_never_leads_elsewhere(forum, elsewhere):
    assert forum.visitor().post("/fr/login.html", data={"token": TOKEN, "next": elsewhere}).location == "index.html"
