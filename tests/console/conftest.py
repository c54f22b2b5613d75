from functools import partial

import pytest

from adapters.manners import Manners
from forumbot.cli import init
from forumbot.settings import config
from forumbot.site.console.pages import builder, joining, system
from tests.console.driver import console_on
from tests.daemon.arena import arena_with


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test may read the user's secrets, or touch what starts at their login."""
    folder = tmp_path_factory.mktemp("home")
    for name in (config.PASSWORD_VARIABLE, config.TOKEN_VARIABLE, "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_spacing(monkeypatch):
    for module in (config, init, joining):
        monkeypatch.setattr(module, "Manners", partial(Manners, sleep=lambda seconds: None))


@pytest.fixture(autouse=True)
def short_simulations(monkeypatch):
    monkeypatch.setattr(builder, "RUNS", 50)
    monkeypatch.setattr(system, "RUNS", 2)


@pytest.fixture
def arena():
    with arena_with() as arena:
        yield arena


@pytest.fixture
def empty(tmp_path):
    """A console in an empty folder."""
    with console_on(tmp_path / "config.toml") as console:
        yield console


@pytest.fixture
def console(arena, tmp_path):
    """A console whose bot is watching the arena."""
    with console_on(arena.write_config(tmp_path, "poll_interval = 3600  # sur demande")) as console:
        console.poll()
        yield console
