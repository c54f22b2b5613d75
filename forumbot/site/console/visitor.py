"""The console's own session on the forum, for choosing things by name. The daemon has another."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from adapters.forum import Account, Forum
from forumbot.settings.config import ForumSettings


class Visitor:
    def __init__(self) -> None:
        self._lock, self._stack = threading.RLock(), ExitStack()
        self._session: tuple[ForumSettings, str, Forum] | None = None
        self.password = ""  # typed, but not accepted yet: a form that comes back neither shows it nor loses it
        self.sections: dict[int, str] = {}  # as last listed
        self.authors: dict[int, str] = {}  # those of the page that the relay was set up from

    @contextmanager
    def on(self, settings: ForumSettings, password: str | None = None) -> Iterator[Forum]:
        """A client remembers a refusal, so browsing the settings with a wrong password cannot lock the account."""
        with self._lock:
            password = password or settings.password()
            if self._session is None or self._session[:2] != (settings, password):
                self.close()
                self._session = settings, password, self._stack.enter_context(closing(settings.connect(password)))
            yield self._session[2]

    def log_in_afresh(self, settings: ForumSettings, password: str) -> Account:
        self.close()
        with self.on(settings, password) as forum:
            return forum.log_in()

    def close(self) -> None:
        with self._lock:
            self._session = None
            self._stack.close()
