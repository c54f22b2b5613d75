"""The first configuration, which `init` and the console then fill in."""

from pathlib import Path
from zoneinfo import available_timezones

from tzlocal import get_localzone_name

from forumbot.languages import Language, load
from forumbot.messages.operator import Mistake
from forumbot.settings import editing

PASSWORD_FILE = "forumbot.password"


def starter(language: Language) -> str:
    return str(load(language, "setup")["starter"]["text"]).format(zone=own_zone())


def keep_password(file: Path, password: str) -> None:
    if "\n" in password or "\r" in password:
        raise Mistake("setup.password_lines")
    editing.write(file, f"{password}\n")


def own_zone() -> str:
    try:
        name = get_localzone_name()
    except (LookupError, ValueError, OSError):
        return "UTC"
    return name if name in available_timezones() else "UTC"
