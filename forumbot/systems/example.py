"""The commented file that a new system starts from."""

import json
from importlib.resources import files

from forumbot import languages
from forumbot.systems.loading import read_system


def example(language: languages.Language, title: str) -> str:
    """Raises `Mistakes` if no system can bear this title."""
    template = files(languages).joinpath(f"{language}/new_system.txt").read_text("utf-8")
    text = template.replace("TITLE", json.dumps(title, ensure_ascii=False))
    read_system(text)
    return text
