"""Lets in whoever knows a secret, and slows down whoever guesses at it."""

import hmac
import secrets
import threading
from collections.abc import Callable

from flask import request
from werkzeug import Response

GUESSES = 10  # different wrong ones from one address, so that a stale cookie counts once
WINDOW_SECONDS = 300


class TooManyGuesses(Exception):
    pass


class Gate:
    """The cookie does not give the secret away, and lapses when that changes."""

    def __init__(self, cookie: str, secret: str, clock: Callable[[], float]) -> None:
        self._cookie, self._clock = cookie, clock
        self._pass = self._pass_for(secret)
        # A pass can be computed from a guess; a stamp cannot, so its bearer is not locked out with the guesser.
        self._stamp = secrets.token_hex(16)
        self._misses: dict[str, dict[str, float]] = {}
        self._lock = threading.Lock()

    def opens_to(self, secret: str) -> bool:
        """Raises `TooManyGuesses`, even for the right secret."""
        return self._check(self._pass_for(secret))

    def admits(self) -> bool:
        """Whether the request bears the cookie."""
        offered, _, stamp = request.cookies.get(self._cookie, "").partition(".")
        try:
            return bool(offered) and (_same(stamp, self._stamp) or self._check(offered))
        except TooManyGuesses:
            return False

    def let_in(self, response: Response, seconds: int) -> Response:
        # Behind a proxy, only the browser knows that the site is on HTTPS.
        is_secure = request.headers.get("Origin", "").startswith("https:")
        value = f"{self._pass}.{self._stamp}"
        response.set_cookie(self._cookie, value, seconds, secure=is_secure, httponly=True, samesite="Lax")
        return response

    def _check(self, offered: str) -> bool:
        with self._lock:
            now = self._clock()
            self._misses = {
                client: recent
                for client, misses in self._misses.items()
                if (recent := {guess: at for guess, at in misses.items() if abs(now - at) < WINDOW_SECONDS})
            }
            misses = self._misses.setdefault(request.remote_addr or "", {})
            if len(misses) >= GUESSES:
                raise TooManyGuesses
            if _same(offered, self._pass):
                return True
            misses[offered] = now
            return False

    def _pass_for(self, secret: str) -> str:
        return hmac.new(secret.strip().encode(), self._cookie.encode(), "sha256").hexdigest()


def _same(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(), other.encode())
