import pytest

from forumbot.settings import config
from tests.daemon.arena import arena_with


@pytest.fixture(autouse=True)
def no_secrets_in_the_environment(monkeypatch):
    monkeypatch.delenv(config.PASSWORD_VARIABLE, raising=False)
    monkeypatch.delenv(config.TOKEN_VARIABLE, raising=False)


@pytest.fixture
def idle():
    """No daemon has run yet."""
    with arena_with() as arena:
        yield arena


@pytest.fixture
def arena(idle):
    idle.start()
    return idle
