import itertools
import json
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx
import lxml.html
import pytest
from click.testing import CliRunner

from adapters.forum import Account
from forumbot.audit.formula import Ticket
from forumbot.cli import main
from forumbot.demo.script import APOTHECARY, FENCER, Script
from forumbot.languages import LANGUAGES, load
from forumbot.offline.replay import TOPIC, Thread
from tests.audit.sealed_game import GM, SealedGame

DEMO = [sys.executable, "-m", "forumbot", "demo"]

# In a round, Maëlle's die and Corvin's, then Tobias's and Brémond's.
FIRST_EXCHANGE = {"Maëlle wins": (10, 1), "tie": (1, 6), "Corvin wins": (1, 10)}
SECOND_EXCHANGE = {"Tobias wins": (10, 1), "tie": (6, 1), "Brémond wins": (1, 10)}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("first", "second"), list(itertools.product(FIRST_EXCHANGE, SECOND_EXCHANGE)))
def test_whoever_wins_the_script_shows_every_step_and_leaves_the_fight_open(language, first, second):
    words = load(language, "demo")
    accounts = {name: Account(name, at) for at, name in enumerate((words["board"]["gm"], FENCER, APOTHECARY), 1)}
    # In a second round, each favourite has the worst of luck.
    (fencer, duellist), (apothecary, brute) = FIRST_EXCHANGE[first], SECOND_EXCHANGE[second]
    faces = {FENCER: [fencer, 1], "Corvin": [duellist, 10], "Brémond": [brute, 1]}
    thread = Thread([accounts[words["board"]["gm"]]], faces, language=language)
    script = Script(language, lambda: thread.ledger.fights.latest(TOPIC), iter([apothecary, 10]).__next__)
    polls = [thread.poll([thread.write(accounts[author], text)]) for author, text in script.lines()]

    assert {poll.fight.awaited_step for poll in polls} == {1, 3, 4, 5}
    assert all(poll.read and "question" not in [item["kind"] for item in poll.read] for poll in polls)
    assert {roll["source"] for roll in thread.outcome()["rolls"]} == {"bot", "declared"}
    assert (polls[-1].fight.status, polls[-1].fight.awaited) == ("open", (FENCER,))
    played = thread.poll([thread.write(accounts[FENCER], words["story"]["example"])])
    assert played.fight.exchanges == polls[-1].fight.exchanges + 1


@pytest.mark.parametrize(("first", "second"), list(itertools.product(FIRST_EXCHANGE, SECOND_EXCHANGE)))
def test_whoever_wins_the_thread_has_few_hashes(monkeypatch, first, second):
    (fencer, duellist), (apothecary, brute) = FIRST_EXCHANGE[first], SECOND_EXCHANGE[second]
    by_rank = {1: [fencer, 1], 3: [duellist, 6], 4: [brute, 1]}  # a second round has ties, and so fewer posts
    monkeypatch.setattr(Ticket, "next_face", lambda ticket, *_: _drawn(ticket, by_rank))
    game, accounts = SealedGame(), {GM.name: GM, FENCER: Account(FENCER, 2), APOTHECARY: Account(APOTHECARY, 3)}
    for author, text in Script("fr", lambda: game.ledger.fights.latest(TOPIC), iter([apothecary, 6]).__next__).lines():
        game.say(accounts[author], text)
    assert 4 <= len(re.findall(r"[0-9a-f]{16,}", game.bot_text())) <= 0.7 * len(game.bot_posts())


def _drawn(ticket, by_rank):
    ticket.draw += 1
    return by_rank[ticket.fighter].pop(0)


def test_once_leaves_a_ledger_that_verifies(tmp_path):
    ledger = str(tmp_path / "demo.db")
    done = subprocess.run([*DEMO, "--once", "--database", ledger], cwd=tmp_path, capture_output=True, timeout=30)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "Passe d’arme" in done.stdout.decode()
    assert CliRunner().invoke(main, ["verify", "--database", ledger]).exit_code == 0
    rolls = json.loads(CliRunner().invoke(main, ["log", "--database", ledger, "--format", "json"]).stdout)["rolls"]
    assert {(roll["source"], roll["proof"]) for roll in rolls} == {("bot", "sealed"), ("declared", "recorded")}


def test_it_never_touches_an_existing_file(tmp_path):
    ledger = tmp_path / "forumbot.db"
    ledger.write_text("precious")
    done = subprocess.run([*DEMO, "--once", "--database", ledger], capture_output=True, text=True, timeout=30)
    assert (done.returncode, ledger.read_text()) == (1, "precious")
    assert "this file exists" in done.stderr and "Traceback" not in done.stderr


def test_a_busy_port_leaves_no_ledger(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = ["--port", str(taken.getsockname()[1]), "--database", tmp_path / "demo.db"]
        done = subprocess.run([*DEMO, *options], capture_output=True, text=True, timeout=30)
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "Cannot listen" in done.stderr


@contextmanager
def running_demo():
    with subprocess.Popen(DEMO, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as demo:
        watchdog = threading.Timer(60, demo.kill)
        watchdog.start()
        try:
            yield demo
        finally:
            watchdog.cancel()
            demo.kill()


def read_until(demo, words):
    shown = ""
    while words not in shown:
        line = demo.stdout.readline()
        assert line, shown
        shown += line
    return shown


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGTERM")
def test_a_visitor_plays_on_then_stops_it():
    with running_demo() as demo, httpx.Client(follow_redirects=True, trust_env=False) as browser:
        shown = read_until(demo, "Ctrl-C")
        thread, site = re.findall(r"http://\S+", shown)
        forum, token = thread.partition("/t1")[0], re.search(r"Jeton de modération +(\S+)", shown)[1]
        assert "Vue de modération" in browser.post(f"{site}/fr/login.html", data={"token": token}).text
        assert "Le dernier bac" in browser.get(site).text

        browser.post(f"{forum}/as", data={"name": FENCER})
        page = lxml.html.fromstring(browser.get(thread).text)
        assert site in page.xpath("//header//a/@href")
        fields = {}
        for name, value in page.get_element_by_id("quick_reply").form_values():
            fields.setdefault(name, []).append(value)
        browser.post(f"{forum}/post", data=fields | {"message": load("fr", "demo")["story"]["example"], "post": "1"})
        assert "se fend" in read_until(demo, "1d10 [")

        demo.send_signal(signal.SIGTERM)
        assert "Traceback" not in demo.stdout.read()
        assert demo.wait(10) == 0
