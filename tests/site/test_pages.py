from datetime import UTC, datetime
from typing import get_args

import lxml.html
import pytest
from click.testing import CliRunner

from adapters.forum import Account
from forumbot.audit.roll_log import ProofState
from forumbot.cli import main
from forumbot.languages import LANGUAGES, load, system_words
from forumbot.ledger.health import FORUM, Kind, Problem
from forumbot.ledger.topics import Topic
from forumbot.model.events import FlagKind
from forumbot.model.fight import Source, Wait
from forumbot.settings import config
from forumbot.site import pages
from rules.registry import SYSTEMS
from tests.site.forum import DUEL, PRIVATE, PUBLIC, PUNCH, crawl, words_of
from tests.site.test_report import CONFIG


def test_the_list_says_who_is_awaited_and_since_when(forum):
    forum.post("MJ", DUEL)
    forum.now += 5 * 86400
    assert "Intention attendue : Aude Depuis 5 jours" in words_of(forum.visitor().get("/fr/index.html"))
    assert "Intention awaited: Aude For 5 days" in words_of(forum.visitor().get("/en/index.html"))


def test_the_list_says_how_the_bot_is(forum):
    def health(client):
        return words_of(client.get("/fr/index.html"))

    assert "pas encore lu" in health(forum.visitor())
    forum.duel()
    forum.ledger.health.add(Problem("locked", PRIVATE, "Unlock it.", forum.now))
    assert "Le bot fonctionne" in health(forum.visitor())
    assert "ne peut pas y répondre. Complot au donjon" in health(forum.moderator())
    forum.ledger.health.add(Problem("blocked", FORUM, "Bad password.", forum.now))
    assert "besoin d’aide" in health(forum.visitor()) and "password" not in health(forum.visitor())
    forum.now += 3600
    assert "semble arrêté" in health(forum.visitor())
    forum.config = forum.config.model_copy(update={"forum": forum.config.forum.model_copy(update={"relay": True})})
    assert "ne lit pas le forum lui-même" in health(forum.visitor())


def test_the_timeline_has_the_sum_and_links_to_both_posts(forum):
    forum.duel()
    page = lxml.html.fromstring(forum.visitor().get("/fr/fight-1-1.html").text)
    (exchange,) = page.xpath("//li[contains(., 'l’emporte')]")
    assert "1d10 [10] + 3 Force + 1 écart de Bagarre = 14" in " ".join(exchange.text_content().split())
    assert exchange.xpath(".//a/@href") == [
        *("http://localhost/t1-#5", "http://localhost/t1-#6", "roll-1-1-1.html", "roll-1-1-2.html")
    ]


@pytest.mark.parametrize("command", ["!annule", "!corrige Aude : manœuvre Voyou"])
def test_an_exchange_taken_back_is_marked_and_leaves_the_health_chart(forum, command):
    def page():
        return lxml.html.fromstring(forum.visitor().get("/fr/fight-1-1.html").text)

    forum.duel()
    assert len(page().xpath("//aside//tr[th='Voyou']")) == 2
    forum.post("MJ", command)
    assert len(page().find_class("withdrawn")) == 1
    assert page().xpath("//aside//tr[th='Voyou']/td[last()]/text()") == ["80/80"]


def test_the_log_filters(forum):
    intention = forum.duel()
    first_day = datetime.fromtimestamp(forum.now, UTC).date()
    forum.edit(intention, "!action passe")
    forum.now += 3 * 86400
    forum.post("Marc", "!jet 2d6", PRIVATE)
    moderator = forum.moderator()

    def rollers(query):
        page = lxml.html.fromstring(moderator.get(f"/fr/rolls.html?{query}").text)
        return page.xpath("//tbody/tr/td[1]/strong/text()")

    assert rollers("fight=&account=") == ["Marc", "Voyou", "Aude"]
    assert rollers("fight=1-1") == rollers(f"until={first_day}") == rollers("flag=any") == ["Voyou", "Aude"]
    assert rollers("account=marc") == rollers(f"since={datetime.fromtimestamp(forum.now, UTC).date()}") == ["Marc"]
    assert rollers("account=voyou") == ["Voyou"]
    assert rollers("source=declared") == ["Aude"]
    assert rollers("flag=forged_dice") == []


def test_paging_keeps_the_filters_and_misses_nothing(forum, monkeypatch):
    monkeypatch.setattr(pages, "MOMENTS_PER_PAGE", 7)
    for _ in range(12):
        forum.post("Marc", "\n".join(f"!jet 1d6+{bonus}" for bonus in range(5)))
    visitor = forum.visitor()
    first = lxml.html.fromstring(visitor.get("/fr/rolls.html?account=Marc").text)
    assert first.xpath("//a[@rel='next']/@href") == ["rolls.html?account=Marc&page=2"]
    second = lxml.html.fromstring(visitor.get("/fr/rolls.html?account=Marc&page=2").text)
    assert (len(first.xpath("//tbody/tr")), len(second.xpath("//tbody/tr"))) == (50, 10)
    assert sum(words_of(visitor.get(f"/fr/fight-1-0.html?page={page}")).count("Jet n°") for page in (1, 2)) == 60


@pytest.mark.parametrize(
    "address",
    [
        "rolls.html?page=0",
        "rolls.html?page=2",
        "index.html?page=²",
        f"flags.html?page={'9' * 5000}",
        "base.html",
        "a/b",
    ],
)
def test_a_wrong_address_gets_a_page_that_leads_home(forum, address):
    answer = forum.moderator().get(f"/fr/{address}")
    assert (answer.status_code, "Revenir aux combats" in answer.text) == (404, True)


@pytest.mark.parametrize("query", ["since=hier", "since=2027-02-30"])
def test_a_bad_date_is_pointed_out(forum, query):
    assert "date est illisible" in forum.visitor().get(f"/fr/rolls.html?{query}").text


def test_reversed_dates_are_pointed_out(forum):
    for page in ("rolls", "fairness"):
        assert "Inversez" in forum.visitor().get(f"/fr/{page}.html?since=2027-02-02&until=2027-02-01").text
        assert "Inversez" not in forum.visitor().get(f"/fr/{page}.html?since=2027-02-01&until=2027-02-01").text


@pytest.mark.parametrize(("zone", "day"), [(None, "2027-01-15"), ("Pacific/Tahiti", "2027-01-14")])
def test_the_site_and_the_log_count_the_same_days(forum, tmp_path, zone, day):
    forum.post("Marc", "!jet 1d6")  # at 08:10 UTC on the 15th
    path = tmp_path / "config.toml"
    path.write_text((f'timezone = "{zone}"\n' if zone else "") + CONFIG.format([10]))
    forum.config = config.load(path)
    for asked in ("2027-01-14", "2027-01-15"):
        page = words_of(forum.visitor().get(f"/fr/rolls.html?since={asked}&until={asked}"))
        log = CliRunner().invoke(main, ["log", "--config", str(path), "--since", asked, "--until", asked]).stdout
        assert (f"{day[-2:]}/01/2027" in page, day in log) == (asked == day, asked == day)


def test_fairness_has_a_filter_by_source(forum):
    forum.duel()
    page = lxml.html.fromstring(forum.visitor().get("/fr/fairness.html?source=declared").text)
    assert page.xpath("//select[@name='source']/option[@selected]/@value") == ["declared"]
    assert [title.text_content() for title in page.xpath("//section//h2")] == ["d10 · Résultat annoncé"]


def test_a_flag_on_a_post_that_came_back_is_withdrawn(forum):
    intention = forum.duel()
    forum.clerk.take(PUBLIC, [], forum.now, [intention])
    moderator = forum.moderator()
    assert "1 signalement" in words_of(moderator.get("/fr/index.html"))
    forum.edit(intention, PUNCH)
    assert "1 signalement" not in words_of(moderator.get("/fr/index.html"))
    assert "Supprimé après le jet Retiré" in words_of(moderator.get("/fr/flags.html")).replace("jetR", "jet R")
    assert "Aucun jet" in moderator.get("/fr/rolls.html?flag=any").text


def test_a_flag_shows_what_changed(forum):
    forum.edit(forum.duel(), PUNCH.replace("cogne le voyou pour lui casser le nez", "attend") + "\n!action passe")
    page = lxml.html.fromstring(forum.moderator().get("/fr/flags.html").text)
    assert page.xpath("//del/text()") == ["cogne le voyou pour lui casser le nez"]
    assert page.xpath("//ins/text()") == ["attend", "!action passe"]


def test_users_text_stays_text(forum):
    hostile = "<xss a=\"'>{{7*7}}"
    player = Account(hostile, 7)
    forum.ledger.topics.save(Topic(PUBLIC, section=10, title=f"</title>{hostile}", url="javascript:alert(1)"))
    forum.ledger.health.add(Problem("locked", PUBLIC, hostile, forum.now))
    forum.post("MJ", DUEL.replace("Aude", "A<xss>"))
    intention = forum.post("MJ", f"!action A<xss> : attaque Voyou, pour {hostile}\n!jet A<xss>")
    forum.post("MJ", f"!modif Voyou : +1, {hostile}")
    forum.edit(intention, f"{hostile}\n!action A<xss> : passe")
    forum.post(player, "!jet 1d6")
    moderator = forum.moderator()
    found = crawl(moderator) | {"filtered": moderator.get("/fr/rolls.html", query_string={"account": hostile}).text}
    for path, text in found.items():
        assert "<xss" not in text and "javascript:" not in text, path
    assert all("&lt;xss" in found[f"/fr/{name}.html"] for name in ("index", "fight-1-1", "rolls", "flags"))
    assert "1 jet" in words_of(found["filtered"])


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_page_of_every_system_is_written_in_both_languages(forum, system):
    examples = system_words("fr", SYSTEMS[system]).help
    forum.post("MJ", "\n".join([f"!combat {system}, rythme rapide", *examples.sheets, *examples.weapons]))
    for _ in range(2):
        forum.post("MJ", f"{examples.actions[0]}\n!suite")
    found = crawl(forum.moderator())
    assert all(
        "1d" in found[f"/{language}/fight-1-1.html"] or "d6" in found["/fr/rolls.html"] for language in LANGUAGES
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kind_of_thing_has_its_words(language):
    words = load(language, "site")
    reasons = Wait.__annotations__["reason"]
    tables = {"problems": Kind, "sources": Source, "proofs": ProofState, "waits": reasons}
    for table, kinds in (tables | {"flag_kinds": FlagKind, "flag_meanings": FlagKind}).items():
        assert set(get_args(kinds)) <= words[table].keys()
