"""The first configuration, which `init` and the console then fill in."""

from pathlib import Path

from forumbot.languages import Language, load
from forumbot.messages.operator import Mistake
from forumbot.settings import editing

PASSWORD_FILE = "forumbot.password"


def starter(language: Language) -> str:
    return str(load(language, "setup")["starter"]["text"])


def keep_password(file: Path, password: str) -> None:
    if "\n" in password or "\r" in password:
        raise Mistake("setup.password_lines")
    editing.write(file, f"{password}\n")
