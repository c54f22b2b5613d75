"""Speaks to the bot as members do, in a thread that lives in memory."""

from adapters import markup
from adapters.forum import Account
from adapters.tree import own_text
from forumbot.offline.replay import STAFF_TOPIC, TOPIC, Thread

NAMES = ("MJ", "Guillaume", "Marc", "Éloïse", "Badaud", "Le Destin", "MJ2")
ACCOUNTS = {name: Account(name, number) for number, name in enumerate(NAMES, 1)}

GUILLAUME = "!pj Guillaume : Force 3, Dextérité 3, Résolution 2, Bagarre 2, Initiative 6, Santé 10\n"  # 1d10+4
MARC = "!pj Marc : Force 2, Dextérité 2, Résolution 2, Bagarre 1, Initiative 5, Santé 10\n"  # 1d10+2
THUG = "!pnj Voyou : Force 2, Bagarre 1, Initiative 3, Santé 8\n"  # 1d10+1 against Guillaume
THUGS = THUG.replace("Voyou", "Voyou x2")
PUNCH = "Guillaume cogne le voyou pour lui casser le nez."


class Game:
    def __init__(self, opening=None, dice=None, **settings):
        gms = [ACCOUNTS["MJ"], ACCOUNTS["MJ2"]]
        self.thread = Thread(gms, dice or {}, ACCOUNTS["Le Destin"], **settings)
        self.last = self.poll = None
        self.said = []
        if opening:
            self.post("MJ", opening)

    def post(self, author, text, *, staff=False):
        """Gives the bot's reply as plain text, empty if it kept silent."""
        topic = STAFF_TOPIC if staff else TOPIC
        post = self.thread.write(ACCOUNTS.get(author, author), text, topic)
        self.last = post.id
        return self._reply(self.thread.poll([post], topic=topic), staff)

    def backlog(self, *posts):
        """Several posts, all read in one poll."""
        return self._reply(self.thread.poll([self.thread.write(ACCOUNTS[author], text) for author, text in posts]))

    def edit(self, post, text):
        return self._reply(self.thread.edit(post, text))

    def delete(self, post):
        return self._reply(self.thread.delete(post))

    def wait(self, hours):
        self.thread.now += hours * 3600
        return self._reply(self.thread.poll())

    def _reply(self, poll, staff=False):
        self.poll = poll
        self.said += [] if staff else [markup.render(reply) for reply in poll.replies]
        return "\n".join(own_text(reply) for reply in poll.replies).replace("\u00a0", " ")

    @property
    def fight(self):
        return self.thread.ledger.fights.latest(TOPIC)

    @property
    def state(self):
        """The step, and who is awaited."""
        return (self.fight.awaited_step, *self.fight.awaited)

    @property
    def read(self):
        return [item["kind"] for item in self.poll.read]

    @property
    def exchanges(self):
        return self.thread.outcome()["exchanges"]

    @property
    def rolls(self):
        """Each roll as (fighter, *faces), with "void" last if it is."""
        rolls = self.thread.outcome()["rolls"]
        return [(roll["fighter"], *roll["faces"], *(["void"] if roll["void"] else [])) for roll in rolls]

    @property
    def flags(self):
        return [flag["kind"] for flag in self.thread.outcome()["flags"]]

    def health(self, name):
        return self[name].left()

    def __getitem__(self, name):
        return self.fight.scene.fighters[name]


def duel(options="", dice=None, **settings):
    """Guillaume against one thug, who has declared."""
    return Game(f"!combat ethificat{options}\n{GUILLAUME}{THUG}!action Voyou : attaque Guillaume", dice, **settings)


def brawl(options="", dice=None, **settings):
    """Guillaume and Marc against two thugs; nobody has declared."""
    return Game(f"!combat ethificat{options}\n{GUILLAUME}{MARC}{THUGS}", dice, **settings)


def elsewhere(game, author, text, topic=7):
    """Posts in another topic of the same forum, and gives the reply."""
    post = game.thread.write(ACCOUNTS[author], text, topic)
    return "\n".join(map(own_text, game.thread.poll([post], topic=topic).replies)).replace("\u00a0", " ")
