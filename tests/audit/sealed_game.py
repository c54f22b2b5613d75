"""A scripted thread whose dice are sealed, with the bot's posts read back as a forum would show them."""

from dataclasses import replace

from adapters.forum import Account, Post
from forumbot.audit import bot_posts
from forumbot.audit.roll_log import RollLog
from forumbot.audit.sealing import SealedDealer
from forumbot.clerk import Clerk
from forumbot.ledger import Ledger
from forumbot.procedure.ports import House
from forumbot.replay import BOT, STAFF_TOPIC, TOPIC, Thread

GM, MARC, LISE = Account("MJ", 1), Account("Marcassin", 2), Account("Élise", 3)
ROSTER = """!pj Marc : Force 3, Bagarre 2, Santé 500, compte Marcassin
!pnj Voyou : Force 2, Bagarre 1, Santé 500"""


class SealedGame(Thread):
    def __init__(self, path=None):
        super().__init__([GM], ledger=Ledger.open(path) if path else Ledger.in_memory())
        house = House("fr", frozenset({GM.id}), staff_topics=frozenset({STAFF_TOPIC}))
        self.clerk = Clerk(self.ledger, house, SealedDealer(self.ledger), BOT)

    def write(self, author, text, topic=TOPIC):
        post = super().write(author, text, topic)
        post = replace(post, url=f"https://forum.example/t{topic}#{post.id}")
        self.posts[post.id] = topic, post
        return post

    def say(self, author, text, topic=TOPIC):
        """Gives the text of the bot's answer."""
        self.now += 600
        replies = self.poll([self.write(author, text, topic)], topic=topic).replies
        return "\n".join(map(bot_posts.whole_text, replies)).replace("\u00a0", " ")

    def open(self, options="", roster=ROSTER):
        return self.say(GM, f"!combat ethificat{options}\n{roster}")

    def fast_round(self, words="!action attaque Voyou"):
        self.say(MARC, words)
        return self.say(GM, "!action Voyou : attaque Marc")

    def rolls(self, view="moderator"):
        return list(RollLog(self.ledger, view).each())

    def seeds(self, state):
        return [row[0] for row in self.ledger.db.execute("SELECT seed FROM seals WHERE state = ?", [state])]

    def bot_posts(self, topic=TOPIC) -> list[Post]:
        return [post for where, post in self.posts.values() if where == topic and post.author == BOT]

    def bot_text(self, topic=TOPIC):
        return "\n".join(bot_posts.whole_text(post.body) for post in self.bot_posts(topic))
