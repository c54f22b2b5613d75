"""A member who reads pages and fills in forms, as a browser would."""

from urllib.parse import urlencode

import httpx
from lxml import html

from forumbot.practice import Board, create_app


def small_board(**settings):
    """Section 1 holds topic 1, which the GM opened with post 1."""
    board = Board(**settings)
    gm = board.add_member("MJ", "secret", is_staff=True)
    board.add_member("Marc", "secret", signature="Qui dort dîne.")
    board.open_topic(board.add_section("Les bas quartiers").id, gm, "Rixe à l’auberge", "La porte claque.")
    return board


def texts(board, topic=1):
    return [post.text for post in board.posts(topic)]


def words(page, selector):
    return [element.text_content() for element in page.cssselect(selector)]


def links(page, selector):
    return [element.get("href") for element in page.cssselect(selector)]


class Visitor:
    def __init__(self, board, name="Marc", **client):
        client = client or {"transport": httpx.WSGITransport(create_app(board)), "base_url": "http://localhost"}
        self.http = httpx.Client(follow_redirects=True, trust_env=False, **client)
        if name:
            self.log_in(name)

    def log_in(self, name, password="secret"):
        return html.fromstring(self.http.post("/login", data={"username": name, "password": password}).text)

    def get(self, path):
        return html.fromstring(self.http.get(path).text)

    def send(self, page, button="post", **changes):
        form = page.cssselect('form[action="/post"]')[0]
        fields = [(name, value) for name, value in form.form_values() if name not in changes]
        return self.http.post(
            "/post",
            content=urlencode([*fields, *changes.items(), (button, "1")]),
            headers={"Content-Type": "application/x-www-form-urlencoded"},
        )

    def submit(self, page, button="post", **changes):
        return html.fromstring(self.send(page, button, **changes).text)

    def reply_form(self):
        return self.get("/post?t=1&mode=reply")

    def reply(self, message, **changes):
        return self.submit(self.reply_form(), message=message, **changes)
