"""Uses the console as a browser with no script would: it sends a page's own form, with some fields changed."""

import time
from contextlib import contextmanager
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from forumbot.ledger import Ledger
from forumbot.site.console import services
from forumbot.site.console.app import create_app

KEY = "une-clef-assez-longue-pour-les-essais"


class Shown:
    def __init__(self, answer):
        self.status, self.url, self.html = answer.status_code, answer.request.full_path, answer.text
        self.soup = BeautifulSoup(answer.text, "lxml")
        for hidden in self.soup.select("[hidden]"):
            hidden.decompose()
        self.text = " ".join(self.soup.main.get_text().split())

    def fields(self, form=None):
        """What a browser would send."""
        found = {}
        for field in (form or self.soup).select("input[name], textarea[name], select[name]"):
            if field.name == "select":
                found[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
            elif field.name == "textarea":
                found[field["name"]] = field.text.removeprefix("\n")
            elif field.get("type") in ("checkbox", "radio"):
                if field.has_attr("checked"):
                    found.setdefault(field["name"], []).append(field["value"])
            elif field.get("type") != "file":
                found[field["name"]] = field.get("value", "")
        return found


class Console:
    def __init__(self, running):
        self.services, self.path = running, running.workspace.path
        self.app = create_app(running, KEY)
        self.client = self.app.test_client()
        self.client.get("/", query_string={"key": KEY})

    def open(self, page="", language="fr", **query):
        address = f"/{language}/console{page and '-'}{page}.html"
        return Shown(self.client.get(address, query_string=query, follow_redirects=True))

    def press(self, shown, label, fields=()):
        button = next(one for one in shown.soup.select("button") if one.text.strip() == label)
        form = button.find_parent("form")
        pressed = {button["name"]: button["value"]} if button.has_attr("name") else {}
        address = urljoin(shown.url, form.get("action", "")).partition("#")[0]
        return Shown(self.client.post(address, data=shown.fields(form) | pressed | dict(fields), follow_redirects=True))

    def poll(self):
        self.services.bot.poll_now()

    def checked(self):
        until(lambda: not self.services.checks.is_running)
        return self.open("checks")

    def ledger(self):
        return Ledger.read(self.path.with_name("forumbot.db"))


@contextmanager
def console_on(path):
    with services.started(path) as running:
        yield Console(running)


def until(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
