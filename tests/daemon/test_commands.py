import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner

from adapters.manners import Manners
from forumbot.cli import init, main
from forumbot.ledger import Ledger
from forumbot.settings import config
from tests.daemon.arena import BOT, PASSWORD, opening
from tests.daemon.test_moderation import rewrite_topic_pages


def forumbot(*words, answers=None):
    return CliRunner().invoke(main, list(map(str, words)), input=answers, catch_exceptions=False)


@pytest.fixture
def here(idle, tmp_path, monkeypatch):
    """The current folder holds a configuration for the forum."""
    monkeypatch.chdir(tmp_path)
    idle.write_config(tmp_path)
    return idle


def fight_by_cron(arena):
    assert forumbot("run", "--once").exit_code == 0
    topic = arena.open(opening())
    assert forumbot("run", "--once").exit_code == 0
    return topic


def dump(path="forumbot.db"):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def test_a_dry_run_shows_the_reply_and_changes_nothing(here):
    topic = fight_by_cron(here)
    here.declare_round(topic)
    before = dump()
    shown = [forumbot("run", "--once", "--dry-run").stdout for _ in range(4)]
    assert f"Would post in topic {topic}" in shown[0]
    assert len({tuple(re.findall(r"1d10\W+\[(\d+)\]", one)) for one in shown}) > 1
    with Ledger.read(Path("forumbot.db")) as ledger:
        assert not any(row["seed"] in shown[0] for row in ledger.db["seals"].rows)
    assert (dump(), len(here.bot_posts(topic))) == (before, 1)


def test_a_dry_run_creates_no_ledger(here):
    assert forumbot("run", "--once", "--dry-run").exit_code == 0
    assert sorted(path.name for path in Path().iterdir()) == ["config.toml", "secret"]


@pytest.mark.skipif(os.name == "nt", reason="needs SIGTERM")
def test_the_daemon_refuses_a_twin_is_backed_up_as_it_runs_and_stops_cleanly(here):
    here.write_config(Path(), "poll_interval = 0.05\n[site]\nenabled = true\nport = 0")
    with subprocess.Popen([sys.executable, "-m", "forumbot", "run"], stderr=subprocess.PIPE, text=True) as daemon:
        try:
            log = "".join(daemon.stderr.readline() for _ in range(3))
            assert (
                httpx.get(re.search(r"site is at (\S+)", log)[1], trust_env=False, follow_redirects=True).status_code
                == 200
            )
            topic = here.open(opening())
            deadline = time.monotonic() + 30
            while not here.bot_posts(topic) and time.monotonic() < deadline:
                time.sleep(0.02)
            assert "another forumbot is running" in forumbot("run", "--once").output
            assert forumbot("backup", "saved.db").exit_code == 0
            assert forumbot("status").exit_code == 0
        finally:
            daemon.send_signal(signal.SIGTERM)
        log += daemon.stderr.read()
    assert (daemon.returncode, log.split()[-1]) == (0, "Stopped.")
    assert PASSWORD not in log + "".join(dump())
    assert Path("saved.db").stat().st_mode & 0o777 == 0o600

    Path("saved.db").replace("forumbot.db")
    here.declare_round(topic)
    assert forumbot("run", "--once").exit_code == 0
    assert len(here.bot_posts(topic)) == 2


def test_an_old_backup_is_frozen_until_it_is_released(here):
    topic = fight_by_cron(here)
    forumbot("backup", "saved.db")
    here.declare_round(topic)
    forumbot("run", "--once")
    Path("saved.db").replace("forumbot.db")
    first, second = forumbot("run", "--once", "--quiet"), forumbot("run", "--once", "--quiet")
    assert (first.exit_code, "frozen" in first.output, second.exit_code, second.output) == (1, True, 1, "")
    status = forumbot("status")
    assert (status.exit_code, f"forumbot release {topic}" in status.output) == (1, True)
    assert forumbot("release", topic).exit_code == 0
    assert forumbot("run", "--once").exit_code == 0
    assert len(here.bot_posts(topic)) == 3


def test_a_mended_password_is_tried_once_the_operator_says_so(here):
    Path("secret").write_text("wrong")
    assert "refused the login" in forumbot("run", "--once").output
    Path("secret").write_text(PASSWORD)
    assert forumbot("run", "--once").exit_code == 1
    assert forumbot("release").exit_code == 0
    assert forumbot("run", "--once").exit_code == 0


def test_status_fails_when_the_last_poll_is_in_the_future(here, monkeypatch):
    fight_by_cron(here)
    monkeypatch.setattr(time, "time", lambda now=time.time: now() - 3600)
    status = forumbot("status")
    assert (status.exit_code, "Check the clock" in status.output) == (1, True)


def test_doctors_post_is_not_taken_for_the_trace_of_a_lost_ledger(here):
    assert forumbot("doctor", "--post", here.open("Essai")).exit_code == 0
    assert forumbot("run", "--once").exit_code == 0


def test_status_fails_once_polling_has_stopped(here, monkeypatch):
    fight_by_cron(here)
    assert "Running fights:  1" in forumbot("status", "--database", "forumbot.db", "--config", "none").output
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 3600)
    status = forumbot("status")
    assert (status.exit_code, "not polling" in status.output) == (1, True)


@pytest.mark.parametrize("words", [["run", "--once"], ["status"], ["backup", "copy.db"], ["release"]])
def test_a_ledger_from_a_newer_release_is_left_alone(here, words):
    with Ledger.open(Path("forumbot.db")) as ledger:
        table = next(table for table in ledger.db.tables if "migrations" in table.name)
        table.insert({"migration_set": "forumbot", "name": "from_the_future", "applied_at": "2040"})
    before, result = dump(), forumbot(*words)
    assert (result.exit_code, "newer forumbot" in result.output, dump()) == (1, True, before)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["backup", "forumbot.db"], "already exists"),
        (["backup", "nowhere/copy.db"], "cannot be written"),
        (["release", 7], "is not stuck"),
        (["release"], "has not refused"),
        (["status", "--database", "secret"], "cannot be used as a ledger"),
        (["run", "--config", "other.toml"], "forumbot init"),
        (["init", "http://127.0.0.1:1/"], "existe déjà"),
    ],
)
def test_a_mistake_gets_one_message(here, words, complaint):
    forumbot("run", "--once")
    result = forumbot(*words)
    assert (result.exit_code, complaint in result.output, result.output.count("\n")) == (1, True, 1)


def test_init_asks_for_what_it_lacks(here, monkeypatch):
    monkeypatch.setattr(init, "Manners", partial(Manners, spacing=0))
    assert "donnez --account" in forumbot("init", f"{here.url}/f1-", "--config", "new.toml", answers="").output
    assert not Path("new.toml").exists()
    result = forumbot("init", here.url, "--config", "new.toml", answers='1\nLe "Conteur"\nMJ\n3, 4\n')
    settings = config.load(Path("new.toml"))
    assert "Arène" in result.output
    assert (settings.forum.engine, settings.forum.account) == ("forumactif", 'Le "Conteur"')
    assert (settings.gms, settings.watch.sections) == ((3, 4), (1,))


def test_doctor_posts_only_when_asked_and_the_daemon_ignores_its_post(here):
    topic = fight_by_cron(here)
    assert (forumbot("doctor").exit_code, len(here.bot_posts(topic))) == (0, 1)
    assert "Envoyé et relu" in forumbot("doctor", "--post", topic).output
    assert (forumbot("run", "--once").exit_code, len(here.bot_posts(topic))) == (0, 2)


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda arena: Path("secret").write_text("wrong"), "Check the name and the password"),
        (lambda arena: arena.board.lock(1), "Unlock it"),
        (lambda arena: arena.faults.script("queued"), "exempt its account"),
        (lambda arena: change("sections = [1]", "sections = [9]"), "Check its number"),
        (lambda arena: change("gms = [3]", f"gms = [{arena.board.member_named(BOT).id}]"), "an account of its own"),
        (lambda arena: rewrite_topic_pages(arena, lambda page: page.replace("FB-", "**-")), "word censor"),
        (lambda arena: rewrite_topic_pages(arena, lambda page: re.sub(r"(?s)<main.*</main>", "", page)), "this theme"),
    ],
)
def test_doctor_says_how_to_mend_each_failure(here, spoil, advice):
    change("gms =", 'language = "en"\ngms =')
    topic = here.open("Essais")
    spoil(here)
    result = forumbot("doctor", "--post", topic)
    assert (result.exit_code, advice in result.output) == (1, True), result.output


def restyled(page):
    return re.sub(r'class="(post|content|postbody)\b[^"]*"', lambda found: f'class="rp-{found[1][::-1]}"', page)


@pytest.mark.parametrize("command", ["init", "doctor"])
def test_a_custom_theme_is_learnt_and_saved_so_that_a_fight_can_be_played(here, monkeypatch, command):
    monkeypatch.setattr(init, "Manners", partial(Manners, spacing=0))
    here.open("Un premier sujet, avec quelques mots.")
    rewrite_topic_pages(here, restyled)
    if command == "init":
        config.DEFAULT_PATH.unlink()
        forumbot("init", here.url, "--account", BOT, "--gm", "MJ", "--section", "1")
        change("[forum]", '[forum]\nspacing = 0\npassword_file = "secret"')
    else:
        assert "a appris à le lire" in forumbot("doctor").output
    assert len(here.bot_posts(fight_by_cron(here))) == 1
    assert "a appris" not in forumbot("doctor").output


def change(old, new):
    config.DEFAULT_PATH.write_text(config.DEFAULT_PATH.read_text().replace(old, new))
