"""A forum with a public section, a private one and a staff topic, played with sealed dice on a ledger in a file."""

from dataclasses import replace
from itertools import count

import lxml.html

from adapters import bbcode, markup
from adapters.forum import Account, Post
from forumbot.audit.sealing import SealedDealer
from forumbot.clerk import Clerk
from forumbot.ledger import Ledger
from forumbot.ledger.health import PollState
from forumbot.ledger.topics import Topic
from forumbot.settings.config import Config
from forumbot.site.app import create_app

TOKEN = "un jeton bien assez long é"
PUBLIC, PRIVATE, STAFF = 1, 2, 3
BOT = Account("forumbot", 99)
ACCOUNTS = {name: Account(name, number) for number, name in enumerate(("MJ", "Aude", "Marc"), 1)}
SETTINGS = {
    "gms": [1],
    "forum": {"url": "http://localhost/", "engine": "forumactif", "account": BOT.name},
    "watch": {"sections": [10, 20], "public_sections": [10], "staff_topics": [STAFF]},
    "site": {"port": 0},
}

AUDE = "!pj Aude : Force 3, Bagarre 2, Initiative 6, Santé 90\n"
THUG = "!pnj Voyou : Force 2, Bagarre 1, Initiative 3, Santé 80\n"
DUEL = f"!combat ethificat\n{AUDE}{THUG}!action Voyou : attaque Aude"
PUNCH = "Aude cogne le voyou pour lui casser le nez."


class Forum:
    def __init__(self, folder):
        self.config = Config.model_validate(SETTINGS | {"database": folder / "forumbot.db"})
        self.ledger = Ledger.open(self.config.database)
        self.ledger.db.execute("PRAGMA synchronous = OFF")
        self.clerk = Clerk(self.ledger, self.config.house(), SealedDealer(self.ledger), BOT)
        self.now, self.ids, self.posts, self.said = 1_800_000_000.0, count(1), {}, {}
        self.add_topic(PUBLIC, "Rixe à l’auberge")
        self.add_topic(PRIVATE, "Complot au donjon", section=20)
        self.add_topic(STAFF, "Coulisses du staff")

    def add_topic(self, topic, title, section=10):
        self.ledger.topics.save(Topic(topic, section=section, title=title, url=f"http://localhost/t{topic}-"))

    def post(self, author, text, topic=PUBLIC, *, is_answered=True):
        self.now += 600
        post = self._write(ACCOUNTS.get(author, author), text, topic)
        self.clerk.take(topic, [post], self.now)
        self.ledger.health.save(PollState(last_poll=self.now, last_success=self.now, next_poll=self.now + 60))
        if is_answered:
            self.answer(topic)
        return post.id

    def edit(self, post, text, topic=PUBLIC):
        self.clerk.take(topic, [replace(self.posts[post], body=bbcode.parse(text))], self.now)
        self.answer(topic)

    def answer(self, topic=PUBLIC):
        if reply := self.ledger.outbox.waiting(topic):
            text = markup.render(reply.message.as_post(reply.reference, "fr"))
            self.said.setdefault(topic, []).append(text)
            self.clerk.take(topic, [self._write(BOT, text, topic)], self.now, is_up_to_date=False)

    def duel(self, topic=PUBLIC):
        """One exchange, which Aude wins with a typed 10. Gives the post of her intention."""
        self.post("MJ", DUEL, topic)
        intention = self.post("Aude", PUNCH, topic)
        self.post("Aude", "[HRP]10 au dé[/HRP]", topic)
        return intention

    def visitor(self, token=TOKEN):
        return create_app(self.config, token, lambda: self.now).test_client()

    def moderator(self):
        client = self.visitor()
        assert client.post("/fr/login.html", data={"token": TOKEN}).status_code == 303
        return client

    def _write(self, author, text, topic):
        number = next(self.ids)
        self.posts[number] = Post(number, author, bbcode.parse(text), f"http://localhost/t{topic}-#{number}")
        return self.posts[number]


def words_of(page):
    html = page if isinstance(page, str) else page.text
    return " ".join(lxml.html.fromstring(html.replace("<br>", " ")).text_content().split())


def crawl(client):
    """Every page that links lead to, by its path."""
    found, waiting = {}, ["/fr/index.html"]
    while waiting:
        if (path := waiting.pop()) not in found:
            response = client.get(path)
            assert response.status_code == 200, path
            found[path] = response.text
            page = lxml.html.fromstring(response.text)
            page.make_links_absolute(f"http://site{path}")
            links = page.xpath("//a/@href")
            waiting += [
                link.removeprefix("http://site")
                for link in links
                if link.startswith("http://site/") and "next=" not in link
            ]
    return found
