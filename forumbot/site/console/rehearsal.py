"""The practice forum, started from the console. It has its own bot and its own ledger, which are thrown away."""

import threading
from contextlib import ExitStack

from rich.console import Console

from forumbot.demo.show import TOPIC, Show
from forumbot.demo.stage import set_up
from forumbot.languages import Language
from forumbot.practice.addresses import permalink


class Rehearsal:
    def __init__(self) -> None:
        self._stack, self._lock = ExitStack(), threading.Lock()
        self.url = ""

    def start(self, language: Language) -> None:
        """A fight is under way when the visitor arrives."""
        with self._lock, ExitStack() as stack:
            if not self.url:
                stage = stack.enter_context(set_up(language, None, 0))
                Show(stage, Console(quiet=True)).play(0)
                stack.enter_context(stage.daemon.running())
                topic = stage.board.topic(TOPIC)
                self.url = stage.forum_url + permalink(topic, topic.posts[0], stage.board.page_size)
                self._stack = stack.pop_all()

    def close(self) -> None:
        with self._lock:
            self.url = ""
            self._stack.close()
