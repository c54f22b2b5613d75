"""How the bot behaves as a guest."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Manners:
    user_agent: str = "forumbot/0.1 (tabletop combat for play-by-post forums)"
    spacing: float = 1.0  # seconds from the end of one request to the start of the next
    time_limit: float = 30.0  # seconds for one whole answer
    size_limit: int = 5_000_000  # bytes of one page, once decompressed
    sleep: Callable[[float], None] = time.sleep
    clock: Callable[[], float] = time.monotonic
