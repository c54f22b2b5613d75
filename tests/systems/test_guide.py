"""The guide to a forum's own system and its reference, as the Markdown has them."""

import re
import tomllib

import pytest
from click.testing import CliRunner

from forumbot.cli import main
from forumbot.languages import LANGUAGES
from forumbot.offline.sample_fight import sample_fight
from forumbot.settings import config
from forumbot.systems import BUILT_IN, keywords, source
from forumbot.systems.example import example
from forumbot.systems.loading import read_system
from tests.test_guides import page, send, threads
from tests.thread import Game

GUIDE, REFERENCE = "votre-systeme.md", "votre-systeme-reference.md"
CONFIG = 'gms = [1]\n[forum]\nurl = "http://localhost"\nengine = "phpbb"\naccount = "bot"\n[watch]\nsections = [1]\n'


def blocks(name, kind):
    return re.findall(rf"```{kind}\n(.*?)```", page(name), re.DOTALL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """As the reader has it after step 3."""
    monkeypatch.chdir(tmp_path)
    assert run(blocks(GUIDE, "sh")[0]).exit_code == 0
    assert [path.name for path in tmp_path.iterdir()] == ["lames.toml"]
    (tmp_path / "lames.toml").write_text("\n".join(blocks(GUIDE, "toml")), "utf-8")
    return tmp_path


def run(line):
    return CliRunner().invoke(main, line.split()[1:], catch_exceptions=False)


def test_the_check_says_what_the_guide_shows(folder):
    (mistake, rules), check = blocks(GUIDE, "text"), blocks(GUIDE, "sh")[1]
    assert set(rules.splitlines()) <= set(run(check).output.splitlines())
    file = folder / "lames.toml"
    file.write_text(file.read_text("utf-8").replace("5 + Force", "5 + Forse"), "utf-8")
    result = run(check)
    assert (result.exit_code, mistake in result.output) == (1, True)


@pytest.mark.parametrize(("dice", "posts"), threads(GUIDE))
def test_an_example_plays_as_the_guide_says(folder, dice, posts):
    (folder / "config.toml").write_text(blocks(GUIDE, "ini")[0] + CONFIG, "utf-8")
    game = Game(dice=dice, systems=config.load(folder / "config.toml").house().systems)
    for post in posts:
        rest = reply = send(game, post)
        for extract in post.extracts.splitlines():
            assert extract in rest, reply
            rest = rest.partition(extract)[2]
        assert "sans effet" not in reply


@pytest.mark.parametrize("text", blocks(REFERENCE, "toml"), ids=lambda text: text.split('"')[1])
def test_an_example_of_the_reference_is_a_whole_system(text):
    posts, _ = sample_fight(read_system(text), "fr", runs=2)
    assert "Passe d’arme" in str(posts)
    assert "sans effet" not in str(posts)


def test_whatever_a_gm_may_copy_is_toml_that_any_editor_accepts():
    texts = [*blocks(GUIDE, "toml"), *blocks(REFERENCE, "toml"), *(example(one, "Essai") for one in LANGUAGES)]
    for text in (*texts, *(system.text for system in BUILT_IN if system.text)):
        assert tomllib.loads(text) == source.read(text).data


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_reference_has_every_key(language):
    quoted = {text.strip("[]").split(" = ")[0] for text in re.findall(r"`([^`\n]+)`", page(REFERENCE))}
    tables = (keywords.catalogue(language)[table] for table in ("keys", "facts"))
    assert [forms[0] for table in tables for forms in table.values() if forms[0] not in quoted] == []
