"""`init` and `doctor` take names, and speak the forum's language."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from forumbot.cli import main
from forumbot.settings import config
from tests.daemon.arena import BOT, PASSWORD


def forumbot(*words, answers=None):
    return CliRunner().invoke(main, list(map(str, words)), input=answers, catch_exceptions=False)


@pytest.fixture
def arena(arena, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(config.PASSWORD_VARIABLE, PASSWORD)
    arena.open("La nuit tombe sur le port.", "Bac à sable")
    return arena


def test_names_addresses_and_numbers_all_do(arena):
    gms = ["--gm", "mj", "--gm", f"{arena.url}/u4", "--gm", "5"]
    assert forumbot("init", arena.url, "--account", BOT, *gms, "--section", "arene").exit_code == 0
    settings = config.load(config.DEFAULT_PATH)
    assert (settings.gms, settings.watch.sections) == ((3, 4, 5), (arena.section,))
    assert "3,  # MJ" in config.DEFAULT_PATH.read_text("utf-8")
    result = forumbot("doctor", "--post", "bac a sable")
    assert (result.exit_code, len(arena.bot_posts(1))) == (0, 1)
    assert "MJ › La nuit tombe sur le port." in result.output


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--gm", "Personne", "--section", 1], "aucun membre nommé « Personne »"),
        (["--gm", "MJ", "--section", "Arènes"], "Vouliez-vous dire « Arène »"),
        (["--gm", "Nobody", "--section", 1, "--language", "en"], "no member named “Nobody”"),
    ],
)
def test_an_unknown_name_writes_nothing(arena, words, complaint):
    result = forumbot("init", arena.url, "--account", BOT, *words)
    assert (result.exit_code, list(Path().iterdir())) == (1, [])
    assert complaint in result.output.replace("\u00a0", " ")


def test_doctor_says_in_french_what_to_do_about_a_refusal(arena, monkeypatch):
    assert forumbot("init", arena.url, answers=f"Arène\n{BOT}\nMJ, 4\n").exit_code == 0
    monkeypatch.setenv(config.PASSWORD_VARIABLE, "faux")
    result = forumbot("doctor")
    assert (result.exit_code, "Le forum refuse ce nom ou ce mot de passe" in result.output) == (1, True)
