"""A scripted thread whose dice are sealed, with the bot's posts read back as a forum would show them."""

from dataclasses import replace

from adapters.forum import Account, Post
from forumbot.audit import bot_posts
from forumbot.audit.roll_log import RollLog
from forumbot.audit.sealing import SealedDealer
from forumbot.clerk import Clerk
from forumbot.ledger import Ledger
from forumbot.offline.replay import BOT, STAFF_TOPIC, TOPIC, Thread
from forumbot.procedure.ports import House

GM, MARC, LISE = Account("MJ", 1), Account("Marcassin", 2), Account("Élise", 3)
ROSTER = """!pj Marc : Force 3, Bagarre 2, Santé 5000, compte Marcassin
!pnj Voyou : Force 2, Bagarre 1, Santé 500"""

DUEL = f"{ROSTER.splitlines()[0]}\n!pj Lise : Force 1, Bagarre 1, Santé 500, compte Élise"
SECRET_SHEET = "Force 431, Bagarre 587, Santé 719"


class SealedGame(Thread):
    def __init__(self, path=None):
        super().__init__([GM], ledger=Ledger.open(path) if path else Ledger.in_memory())
        self.path = path
        house = House("fr", frozenset({GM.id}), staff_topics=frozenset({STAFF_TOPIC}), duels=True)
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

    def play_everything(self):
        """Each kind of roll: free, secret, typed, void, corrected, and last one that is still hidden."""
        self.say(MARC, "!jet 2d6+1")
        self.say(GM, f"!pnj Roche : {SECRET_SHEET}\n!jet 1d100, embuscade au pont", STAFF_TOPIC)
        self.open(", rythme rapide")
        self.fast_round()
        self.fast_round()
        self.say(GM, "!corrige Marc : +2")
        self.say(GM, "!annule")
        self.say(GM, "!suite")
        self.say(MARC, "!jet 3d6!kh2")
        self.say(GM, "!fin")
        self.open(roster=f"{ROSTER.splitlines()[0]}\n!pnj Roche\n!action Roche : attaque Marc")
        self.say(MARC, "!action attaque Roche\n!jet")
        self.say(GM, "!suite")
        self.say(GM, "!fin")
        self.open(roster=DUEL)
        self.say(MARC, "!action attaque Lise")
        self.say(LISE, "!action attaque Marc")
        self.say(MARC, "!jet")
        self.say(LISE, "HRP : j'ai fait 7 au dé")
        self.say(GM, "!suite")
        self.say(MARC, "!action attaque Lise")
        self.say(LISE, "!action attaque Marc")
        self.say(MARC, "!jet")
        return self

    def rolls(self, view="moderator"):
        return list(RollLog(self.ledger, view).each())

    def seeds(self, state):
        return [row[0] for row in self.ledger.db.execute("SELECT seed FROM seals WHERE state = ?", [state])]

    def bot_posts(self, topic=TOPIC) -> list[Post]:
        return [post for where, post in self.posts.values() if where == topic and post.author == BOT]

    def bot_text(self, topic=TOPIC):
        return "\n".join(bot_posts.whole_text(post.body) for post in self.bot_posts(topic))
