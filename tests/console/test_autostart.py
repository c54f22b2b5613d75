import plistlib
import shlex
import sys
from configparser import RawConfigParser
from pathlib import Path

import pytest
from click.testing import CliRunner

from forumbot.cli import main
from forumbot.settings import autostart

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


def desktop_command(data):
    entry = RawConfigParser()
    entry.read_string(data.decode())
    return shlex.split(entry["Desktop Entry"]["Exec"].replace("%%", "%").replace("\\\\", "\\"))


def batch_command(data):
    return data.decode().splitlines()[1].replace("%%", "%").split('"')[3::2]


@pytest.mark.parametrize(
    ("system", "place", "command_in"),
    [
        ("linux", ".config/autostart/forumbot.desktop", desktop_command),
        ("darwin", "Library/LaunchAgents/forumbot.plist", lambda data: plistlib.loads(data)["ProgramArguments"]),
        ("win32", "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup/forumbot.cmd", batch_command),
    ],
)
def test_each_system_gets_its_own_entry_and_loses_it(home, monkeypatch, system, place, command_in):
    monkeypatch.setattr(autostart, "_system", lambda: system)
    config = home / "Éloïse & 100% MJ" / "config.toml"
    config.parent.mkdir()
    config.write_bytes(EXAMPLE.read_bytes())
    monkeypatch.chdir(config.parent)
    assert CliRunner().invoke(main, ["autostart", "on"]).exit_code == 0
    python, *words = command_in((home / place).read_bytes())
    assert Path(python).parent == Path(sys.executable).parent
    assert words == ["-m", "forumbot", "console", "--no-browser", "--config", str(config)]
    assert (autostart.is_on(config), autostart.is_on(home / "config.toml")) == (True, False)
    assert [CliRunner().invoke(main, ["autostart", "off"]).exit_code for _ in range(2)] == [0, 0]
    assert not (home / place).exists()


def test_it_needs_a_configuration(home):
    assert CliRunner().invoke(main, ["autostart", "on", "--config", str(home / "none.toml")]).exit_code == 1
    assert not autostart.entry().exists()
