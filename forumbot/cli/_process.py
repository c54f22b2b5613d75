"""What the commands that keep running have in common: a log, and a way to be stopped."""

import logging
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack

# Ctrl+C; a service manager; Ctrl+Break, which only Windows has.
_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]


class Stop:
    def __init__(self) -> None:
        self._is_asked = False

    def ask(self) -> None:
        self._is_asked = True

    def on_signals(self, stack: ExitStack, also: Callable[[], None] = lambda: None) -> None:
        def stop(*_: object) -> None:
            self.ask()
            also()

        for number in _STOPS:
            stack.callback(signal.signal, number, signal.signal(number, stop))

    def wait(self) -> None:
        """In short sleeps, since on Windows no signal interrupts the wait for a lock."""
        while not self._is_asked:
            time.sleep(0.1)


def log_to(stack: ExitStack, handler: logging.Handler, level: int = logging.INFO) -> None:
    """The bot's own lines only: httpx would log addresses, which can hold a session id."""
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logger = logging.getLogger("forumbot")
    stack.callback(handler.close)
    stack.callback(logger.setLevel, logger.level)
    stack.callback(logger.removeHandler, handler)
    logger.setLevel(level)
    logger.addHandler(handler)
