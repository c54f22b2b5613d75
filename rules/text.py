"""Compares names as people type them."""

import unicodedata
from functools import lru_cache

_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "’": "'", "‘": "'", "ʼ": "'", "−": "-", "–": "-", "—": "-", "‑": "-"})


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Lower case, with no accents, plain punctuation and single spaces."""
    decomposed = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return " ".join("".join(char for char in decomposed if not unicodedata.combining(char)).split())
