"""Plays the script on the stage, and shows the thread in a terminal."""

import secrets
import time

from rich.console import Console
from rich.text import Text

from forumbot.demo.script import Script
from forumbot.demo.stage import BOT, Stage
from forumbot.errors import UserError
from forumbot.languages import load
from forumbot.messages.styles import ACCENT
from forumbot.model.fight import Fight
from forumbot.offline.terminal import show_post
from forumbot.practice.addresses import permalink

TOPIC = 1  # the board's first
MAX_POLLS_PER_POST = 10


class Show:
    def __init__(self, stage: Stage, console: Console) -> None:
        self._stage, self._board, self._console = stage, stage.board, console
        self._words = load(stage.board.language, "demo")
        self._last_shown = 0

    def play(self, pause: float) -> None:
        """Each post waits for the bot's answer to the one before, and then for `pause` seconds."""
        board, title = self._board, self._words["board"]["topic"]
        self._console.rule(Text(title, "bold"), style=ACCENT)
        for name, text in Script(board.language, self._fight, lambda: secrets.randbelow(10) + 1).lines():
            author = next(member for member in board.members() if member.name == name)
            if self._last_shown:
                board.reply(TOPIC, author, text)
            else:
                board.open_topic(self._stage.section, author, title, text)
            self._let_bot_answer()
            self.show_new_posts()
            time.sleep(pause)

    def invite(self) -> None:
        """With no frame and no wrapping, so that each line can be clicked or copied."""
        stage, words, topic = self._stage, self._words["terminal"], self._board.topic(TOPIC)
        places = {
            words["forum"]: stage.forum_url + permalink(topic, topic.posts[-1], self._board.page_size),
            words["site"]: stage.site_url,
            words["token"]: stage.token,
        }
        width = max(map(len, places))
        lines = [Text.assemble(f"  {label:{width}}  ", (value, "bold")) for label, value in places.items()]
        example = Text(f"  {self._words['story']['example']}", "cyan")
        self._console.rule(Text(words["title"], "bold"), style=ACCENT)
        for line in (*lines, Text(), Text(words["how"]), example, Text(), Text(words["then"], "dim")):
            self._console.print(line, soft_wrap=True)

    def show_new_posts(self) -> None:
        board = self._board
        with board.mutex:
            posts = [post for topic in board.topics(self._stage.section) for post in topic.posts]
        for post in sorted(posts, key=lambda post: post.id):
            if post.id > self._last_shown:
                show_post(self._console, post.author.name, post.body, is_bot=post.author.name == BOT)
                self._last_shown = post.id

    def _let_bot_answer(self) -> None:
        ledger, post = self._stage.ledger, self._board.topic(TOPIC).last_post_id
        for _ in range(MAX_POLLS_PER_POST):
            troubles = self._stage.daemon.poll().troubles
            if ledger.posts.get(post) and not ledger.outbox.count_unfinished():
                return
        raise UserError(" ".join(["The bot did not answer on the practice forum.", *troubles]))

    def _fight(self) -> Fight:
        fight = self._stage.ledger.fights.latest(TOPIC)
        if fight is None:
            raise UserError("The demo's fight did not open. Please report this.")
        return fight
