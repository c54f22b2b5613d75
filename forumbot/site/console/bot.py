"""Keeps a daemon running on the workspace's files as they are now."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import Literal

from forumbot.daemon import Daemon
from forumbot.errors import UserError
from forumbot.ledger import Ledger, database
from forumbot.messages.operator import Mistake
from forumbot.settings import editing
from forumbot.site import serve_site
from forumbot.site.console.workspace import Loaded, Workspace

log = logging.getLogger(__name__)

PAUSE_FILE = "forumbot.paused"  # a pause outlasts a reboot

State = Literal["unset", "stuck", "paused", "relay", "running"]


class Bot:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._pause_file = workspace, workspace.beside(PAUSE_FILE)
        self._lock = threading.RLock()
        self._polling = threading.Lock()  # apart, so that pages are served during a poll that was asked for
        self._stack = ExitStack()
        self._started_on: tuple[Loaded | None, bool] = (None, False)
        self._daemon: Daemon | None = None
        self.state: State = "unset"
        self.error: UserError | None = None

    def follow_files(self) -> None:
        with self._lock:
            loaded, is_paused = self._workspace.current(), self._pause_file.exists()
            is_same = loaded is self._started_on[0] and is_paused == self._started_on[1]
            if loaded is None or (is_same and self.state != "stuck"):
                return
            self.close()
            self._started_on = loaded, is_paused
            try:
                self.state = self._start(loaded, is_paused=is_paused)
            except UserError as error:
                self.close()
                if str(error) != str(self.error):
                    log.error("%s", error)
                self.state, self.error = "stuck", error

    def pause(self) -> None:
        editing.write(self._pause_file, "")
        self.follow_files()

    def resume(self) -> None:
        self._pause_file.unlink(missing_ok=True)
        self.follow_files()

    def poll_now(self) -> None:
        with self._polling:
            if self._daemon:
                self._daemon.poll()

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """The ledger, while this process is its only writer. SQLite keeps the daemon's transactions apart."""
        loaded = self._started_on[0]
        if loaded is None or self.state == "stuck":
            raise self.error or Mistake("errors.not_set_up")
        with Ledger.open(loaded.config.database) as ledger:
            yield ledger

    def close(self) -> None:
        """It waits for the topic in hand."""
        with self._lock:
            if self._daemon:
                self._daemon.stop()
            with self._polling:
                self._daemon = None
            self._stack.close()

    def _start(self, loaded: Loaded, *, is_paused: bool) -> State:
        config, stack = loaded.config, self._stack
        stack.enter_context(database.sole_writer(config.database))
        ledger = stack.enter_context(Ledger.open(config.database))
        state: State = "relay" if config.forum.relay else "paused" if is_paused else "running"
        if state == "running":
            self._daemon = stack.enter_context(closing(Daemon(config, ledger)))
            stack.enter_context(self._daemon.running())
            log.info("Watching %s as %s.", config.forum.url, config.forum.account)
        elif state == "paused":
            with ledger.transaction():  # for the site, which may be another process
                ledger.health.save(replace(ledger.health.poll_state(), next_poll=None))
        self.error = None
        if config.site.enabled:
            try:
                log.info("The site is at %s", stack.enter_context(serve_site(config)))
            except UserError as error:  # the fights go on without it
                self.error = error
        return state
