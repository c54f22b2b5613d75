import pytest

from forumbot.settings import config


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test may read the user's secrets, or touch what starts at their login."""
    folder = tmp_path_factory.mktemp("home")
    for name in (config.PASSWORD_VARIABLE, config.TOKEN_VARIABLE, "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    return folder
