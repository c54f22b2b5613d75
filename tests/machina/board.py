"""A real django-machina board on loopback.

with machina_board(["MJ", "Marc", "Conteur"]) as board:
    topic = board.member("MJ").open_topic("Duel", "La nuit tombe.")
    post = board.member("Marc").reply(topic, "Je frappe.")
"""

import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx

PASSWORD = "machina-password"
SECTION = 1


@contextmanager
def machina_board(names):
    """Every name gets an ordinary account, with `PASSWORD`. Account ids follow the order of the names, from 1."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        command = [sys.executable, Path(__file__).with_name("server.py"), folder, PASSWORD, *names]
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(server.kill)
        port = server.stdout.readline().strip()
        assert port, "django-machina did not start: see its error output"
        yield Board(f"http://127.0.0.1:{port}/", folder / "machina.db", names, stack)


class Board:
    password = PASSWORD
    section = SECTION
    posts_per_page = 15

    def __init__(self, url, database, names, stack):
        self.url = url
        self.ids = {name: number for number, name in enumerate(names, start=1)}
        self._database = database
        self._stack = stack
        self._members = {}

    def member(self, name):
        if name not in self._members:
            http = self._stack.enter_context(httpx.Client(base_url=self.url, trust_env=False))
            self._members[name] = Member(http, name)
        return self._members[name]

    def lock(self, topic):
        self._execute("UPDATE forum_conversation_topic SET status = 1 WHERE id = ?", topic)

    def require_approval(self, is_required):
        self._execute(
            "UPDATE forum_permission_userforumpermission SET has_perm = ? WHERE permission_id = "
            "(SELECT id FROM forum_permission_forumpermission WHERE codename = 'can_post_without_approval')",
            not is_required,
        )

    def log_everyone_out(self):
        self._execute("DELETE FROM django_session")
        self._members.clear()

    def _execute(self, statement, *values):
        with closing(sqlite3.connect(self._database)) as connection, connection:
            connection.execute(statement, values)


class Member:
    """Acts over HTTP, as a browser would. Texts are Markdown. machina ignores the slugs in its addresses."""

    def __init__(self, http, name):
        self._http = http
        self._send("accounts/login/", username=name, password=PASSWORD)

    def open_topic(self, title, text):
        """Gives the topic's id."""
        landing = self._send(f"forum/f-{SECTION}/topic/create/", subject=title, content=text, topic_type=0)
        return int(re.search(r"-(\d+)/$", landing)[1])

    def reply(self, topic, text):
        """Gives the post's id."""
        landing = self._send(f"forum/f-{SECTION}/topic/t-{topic}/post/create/", subject="Re", content=text)
        return int(re.search(r"post=(\d+)", landing)[1])

    def edit(self, topic, post, text):
        self._send(f"forum/f-{SECTION}/topic/t-{topic}/{post}/post/update/", subject="Re", content=text)

    def delete(self, topic, post):
        self._send(f"forum/f-{SECTION}/topic/t-{topic}/{post}/post/delete/")

    def _send(self, path, **fields):
        if "csrftoken" not in self._http.cookies:
            self._http.get(path)
        answer = self._http.post(path, data=fields | {"csrfmiddlewaretoken": self._http.cookies["csrftoken"]})
        assert answer.status_code == 302, f"machina refused {path}: {answer.status_code}"
        return answer.headers["location"]
