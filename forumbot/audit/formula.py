"""How a die comes from a seed. It is published in docs/sealed-dice.md and old rolls depend on it: never change it."""

import hmac
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from forumbot.ledger.chain import hashed

SHORT = 16  # hexadecimal digits in a fingerprint or a digest
_RANGE = 2**256


@dataclass(slots=True)
class Ticket:
    """All that a die depends on, besides the seed. The fighter is a number, so that no name can steer it."""

    fight: str
    round: int
    fighter: int
    draw: int
    digest: str

    @classmethod
    def read(cls, text: str) -> Self:
        fight, round_, fighter, draw, digest = text.split("/")
        return cls(fight, int(round_), int(fighter), int(draw), digest)

    def __str__(self) -> str:
        return f"{self.fight}/{self.round}/{self.fighter}/{self.draw}/{self.digest}"

    def signature(self, seed: str) -> bytes:
        return hmac.digest(seed.encode(), str(self).encode(), "sha256")

    def next_face(self, seed: str, sides: int) -> int:
        """Moves on to the next draw."""
        while True:
            value = int.from_bytes(self.signature(seed))
            self.draw += 1
            if face := face_of(value, sides):
                return face


def face_of(value: int, sides: int, values: int = _RANGE) -> int | None:
    """None for the few highest values, which would favour the low faces."""
    return value % sides + 1 if value < values - values % sides else None


def letters(text: str) -> str:
    """What is left of a text whatever a forum does to its spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text)))


def fingerprint(text: str) -> str:
    return hashed(letters(text))[:SHORT]


def digest(fingerprints: Iterable[str]) -> str:
    return hashed("".join(fingerprints))[:SHORT]
