import re
import signal
import subprocess
import sys

import httpx
import pytest
from click.testing import CliRunner

from forumbot.cli import main
from forumbot.site.app import create_app
from forumbot.site.console.pages import PAGES
from forumbot.web.gate import GUESSES
from tests.console.driver import KEY
from tests.daemon.arena import PASSWORD

ADDRESSES = [f"/fr/console{name and '-'}{name}.html" for name in PAGES]
TOKEN = "un jeton de modération"


def test_nothing_shows_or_changes_without_the_key_even_for_a_moderator(console):
    site = create_app(console.services.workspace.named(), TOKEN)
    moderator, stranger = site.test_client(), console.app.test_client()
    moderator.post("/fr/login.html", data={"token": TOKEN})
    stranger.set_cookie("forumbot_moderator", moderator.get_cookie("forumbot_moderator").value)
    form = console.open().fields() | {"action": "pause"}
    for address in [*ADDRESSES, "/", "/fr/index.html", "/fr/flags.html", "/ailleurs"]:
        for answer in (stranger.get(address), stranger.post(address, data=form)):
            assert (answer.status_code, form["form_token"] in answer.text) == (403, False), address
    assert {moderator.post(address, data=form).status_code for address in ADDRESSES} == {405}
    assert stranger.get("/", query_string={"key": TOKEN}).status_code == 403
    assert console.services.bot.state == "running"


def test_only_its_own_forms_count(console):
    form = console.open().fields() | {"action": "pause"}
    for headers, changes, status in [
        ({}, {"form_token": ""}, 403),
        ({}, {"form_token": "é"}, 403),
        ({"Origin": "http://localhost:1"}, {}, 403),
        ({"Origin": "null"}, {}, 403),
        ({"Sec-Fetch-Site": "same-site"}, {}, 403),
        ({"Host": "ailleurs.example"}, {}, 400),
        ({"Origin": "http://localhost"}, {}, 303),
    ]:
        answer = console.client.post("/fr/console.html", data=form | changes, headers=headers)
        expected = status, "paused" if status == 303 else "running"
        assert (answer.status_code, console.services.bot.state) == expected, (headers, changes)


def test_guessing_the_key_is_throttled_and_the_owner_stays_in(empty):
    guesser = empty.app.test_client()
    assert {guesser.get(f"/?key=essai{number}").status_code for number in range(GUESSES)} == {403}
    assert (guesser.get(f"/?key={KEY}").status_code, empty.open().status) == (429, 200)


@pytest.mark.parametrize("language", ["fr", "en"])
def test_every_page_opens_and_none_shows_the_password_or_the_key(console, language):
    console.path.write_text('bestiary = "secret"\n' + console.path.read_text())
    for name in PAGES.keys() - {"backup", "system"}:
        shown = console.open(name, language, file="bestiary", name="<i>")
        assert (shown.status, PASSWORD in shown.html, KEY in shown.html) == (200, False, False), name
    assert console.open("backup", name="../secret").status == 404


def test_every_page_of_an_empty_folder_leads_to_the_setup(empty):
    assert {empty.open(name).status for name in PAGES.keys() - {"system"}} == {200}
    assert "Bienvenue" in empty.client.get("/fr/rolls.html", follow_redirects=True).text
    assert "Welcome" in empty.client.get("/", headers={"Accept-Language": "en-GB"}, follow_redirects=True).text


def test_the_command_prints_its_address_reopens_it_and_stops_cleanly(tmp_path):
    words = ["console", "--no-browser", "--port", "0", "--config", str(tmp_path / "Éloïse" / "config.toml")]
    with subprocess.Popen(
        [sys.executable, "-m", "forumbot", *words], stdout=subprocess.PIPE, encoding="utf-8"
    ) as first:
        try:
            address = next(line.strip() for line in first.stdout if "http" in line)
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?key=[\w-]{43}", address)
            assert address in CliRunner().invoke(main, words).output
            with httpx.Client(trust_env=False, follow_redirects=True) as browser:
                page = browser.get(address)
                assert ("key" in str(page.url), "Bienvenue" in page.text) == (False, True)
                token = re.search(r'name="form_token" value="(\w+)"', page.text)[1]
                assert "arrêté" in browser.post(page.url, data={"form_token": token, "action": "quit"}).text
            assert first.wait(30) == 0
        finally:
            first.send_signal(signal.SIGTERM)
