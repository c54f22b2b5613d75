"""Marks what an edit changed, word by word."""

import re
from difflib import SequenceMatcher

MAX_COMPARED = 1500  # words on either side: the comparison is quadratic, so past this the middle is marked whole

Marked = list[tuple[str, bool]]
"""A text in pieces, each with whether it differs."""


def compare(before: str, after: str) -> tuple[Marked, Marked]:
    old, new = _words(before), _words(after)
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    middles = old[start : len(old) - end], new[start : len(new) - end]
    blocks = [(0, 0, start)]
    if max(map(len, middles)) <= MAX_COMPARED:
        blocks += [(start + a, start + b, size) for a, b, size in SequenceMatcher(None, *middles).get_matching_blocks()]
    blocks.append((len(old) - end, len(new) - end, end))
    blocks = [block for block in blocks if block[2]]
    return _marked(old, [(a, size) for a, _, size in blocks]), _marked(new, [(b, size) for _, b, size in blocks])


def _words(text: str) -> list[str]:
    return re.findall(r"\s*(?:\w+|\S)", text.rstrip())


def _shared_start(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(old), len(new)))


def _marked(words: list[str], shared: list[tuple[int, int]]) -> Marked:
    pieces: Marked = []
    done = 0
    for start, size in [*shared, (len(words), 0)]:
        changed = "".join(words[done:start])
        space = changed[: len(changed) - len(changed.lstrip())]
        pieces += [(space, False), (changed.lstrip(), True), ("".join(words[start : start + size]), False)]
        done = start + size
    return [piece for piece in pieces if piece[0]]
