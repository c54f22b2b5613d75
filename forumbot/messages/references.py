"""The short reference that each post of the bot carries, by which it knows what it has already sent."""

import re
import secrets

from adapters.tree import Node, own_text, text
from forumbot.languages import LANGUAGES, Language, load

PREFIX = "FB-"
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_LENGTH = 8
SPECIMEN = PREFIX + _ALPHABET  # all that a reference is made of, but too long to be one
_PATTERN = re.compile(rf"\b{PREFIX}[{_ALPHABET}]{{{_LENGTH}}}\b")
_FIRST_RELEASE = r"(?:HRP|OOC)\W+"  # what it put before the reference, at the top of the post


def new() -> str:
    """Random, so that a ledger restored from a backup never gives out one that the thread already holds."""
    return spelled(secrets.randbelow(len(_ALPHABET) ** _LENGTH))


def spelled(number: int) -> str:
    digits = (number // len(_ALPHABET) ** place % len(_ALPHABET) for place in reversed(range(_LENGTH)))
    return PREFIX + "".join(_ALPHABET[digit] for digit in digits)


def line(reference: str, language: Language) -> Node:
    return text(f"{load(language, 'audit')['foot']['reference']} {reference}")


def opening(words: str) -> str:
    """The reference that this line opens with, as a reply's foot does; else empty."""
    labels = "|".join(re.escape(load(language, "audit")["foot"]["reference"]) for language in LANGUAGES)
    found = re.match(rf"\s*(?:{_FIRST_RELEASE})?(?:{labels})\s*({_PATTERN.pattern})", words)
    return found[1] if found else ""


def is_old(words: str) -> bool:
    return re.match(rf"\s*{_FIRST_RELEASE}", words) is not None


def found_in(body: Node) -> list[str]:
    """Several, if the forum merged two posts. One in a quote does not count."""
    return _PATTERN.findall(own_text(body))


def defused(words: str) -> str:
    """A user's words that the bot repeats must not pass for a reference."""
    return re.sub(r"(F\W*B\W*)-", r"\1‑", words)
