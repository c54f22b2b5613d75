"""Starts the console at login, by the one file that each system looks for."""

import os
import plistlib
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from forumbot.messages.operator import Mistake

_LABEL = "forumbot"


def entry() -> Path:
    if _system() == "win32":
        roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
        return roaming / "Microsoft/Windows/Start Menu/Programs/Startup" / f"{_LABEL}.cmd"
    if _system() == "darwin":
        return Path.home() / "Library/LaunchAgents" / f"{_LABEL}.plist"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "autostart" / f"{_LABEL}.desktop"


def is_on(config: Path) -> bool:
    """For this configuration: a user has one entry, which starts one console."""
    return entry().is_file() and entry().read_bytes() == _content(config)


def turn_on(config: Path) -> None:
    try:
        entry().parent.mkdir(parents=True, exist_ok=True)
        entry().write_bytes(_content(config))
    except OSError as error:
        raise Mistake("errors.unwritable", path=str(entry()), reason=error.strerror or "") from error


def turn_off() -> None:
    try:
        entry().unlink(missing_ok=True)
    except OSError as error:
        raise Mistake("errors.unwritable", path=str(entry()), reason=error.strerror or "") from error


def _system() -> str:
    return sys.platform


def _content(config: Path) -> bytes:
    words = ["-m", "forumbot", "console", "--no-browser", "--config", str(config.resolve())]
    if _system() == "win32":
        windowless = Path(sys.executable).with_name("pythonw.exe")
        return _batch_file([str(windowless) if windowless.exists() else sys.executable, *words])
    if _system() == "darwin":
        return plistlib.dumps({"Label": _LABEL, "ProgramArguments": [sys.executable, *words], "RunAtLoad": True})
    return _desktop_entry([sys.executable, *words])


def _batch_file(command: Sequence[str]) -> bytes:
    """cmd reads a file in a legacy code page until told otherwise, and a user's name may have an accent."""
    line = " ".join(f'"{word}"' for word in command).replace("%", "%%")
    return f'@chcp 65001 >nul\r\n@start "{_LABEL}" /min {line}\r\n'.encode()


def _desktop_entry(command: Sequence[str]) -> bytes:
    """The format escapes twice: once for the argument, once for the file."""
    quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    line = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName={_LABEL}\nExec={line}\nTerminal=false\n".encode()
