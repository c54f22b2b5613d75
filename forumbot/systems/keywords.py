"""The words of a system file. Those of every language are understood; the file's own decide that of its errors."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from forumbot.languages import LANGUAGES, Language, load
from rules.custom.parsing import plain

_KEY = re.compile(r"(?:^|[{,\[.])\s*\"?([^\W\d][\w ]*?)\"?\s*(?=[=\].])", re.MULTILINE)


def catalogue(language: Language) -> Mapping[str, Any]:
    return load(language, "system_files")


@cache
def spellings(table: str) -> dict[str, tuple[str, ...]]:
    """Each role of one of the catalogue's tables, with its plain forms in all languages."""
    roles = catalogue(LANGUAGES[0])[table]
    return {
        role: tuple(dict.fromkeys(plain(form) for language in LANGUAGES for form in catalogue(language)[table][role]))
        for role in roles
    }


def role_of(typed: str, table: str, among: Iterable[str] | None = None) -> str | None:
    forms, key = spellings(table), plain(typed)
    return next((role for role in (forms if among is None else among) if key in forms[role]), None)


def spelled(language: Language, table: str, role: str) -> str:
    return str(catalogue(language)[table][role][0])


def language_of(text: str) -> Language:
    """It works on a file that cannot be parsed too."""
    keys = [plain(key) for key in _KEY.findall(re.sub("#.*", "", text))]

    def count(language: Language) -> int:
        own = {plain(form) for forms in catalogue(language)["keys"].values() for form in forms}
        return sum(key in own for key in keys)

    return max(LANGUAGES, key=count)
