"""A daemon and a forum on loopback, with a clock that only the test moves."""

from contextlib import ExitStack, contextmanager
from pathlib import Path

from adapters.client import HtmlForum, Manners
from adapters.profile import load_profile
from forumbot.daemon import Daemon
from forumbot.ledger import Ledger
from forumbot.messages import references
from forumbot.practice import Board
from forumbot.settings.config import Config
from forumbot.web.serving import serve
from tests.practice.faults import Faults

BOT, PASSWORD = "Le Conteur", "un-mot-de-passe"
SHEETS = """!pj Marc : Force 3, Bagarre 2, Initiative 6, Santé 99
!pnj Voyou : Force 2, Bagarre 1, Initiative 3, Santé 99
!pnj Brute : Force 2, Bagarre 1, Initiative 2, Santé 99"""


def opening(options="rythme rapide"):
    return f"La nuit tombe.\n!combat ethificat, {options}\n{SHEETS}"


class Arena:
    def __init__(self, stack, **board_options):
        self.now = 1_800_000_000.0
        self.board = board = Board(**{"page_size": 5, **board_options})
        self.section = board.add_section("Arène").id
        for name in (BOT, "MJ", "Marc", "Badaud"):
            board.add_member(name, PASSWORD)
        self.faults = Faults(board, delay=None, stall_seconds=0, filler=board.member_named("Badaud"))
        self.app = self.faults
        self.url = stack.enter_context(serve(lambda environ, respond: self.app(environ, respond)))
        self.ledger = stack.enter_context(Ledger.in_memory())
        self.daemon = self.forum = None
        stack.callback(lambda: self.daemon and self.daemon.close())

    def start(self, password=PASSWORD, profile=None, pace=None, **watch):
        """A new daemon on the same ledger, as after a restart. It polls once."""
        if self.daemon:
            self.daemon.close()
        settings = {
            "gms": [self.board.member_named("MJ").id],
            "forum": {"url": self.url, "engine": "forumactif", "account": BOT},
            "watch": {"sections": [self.section], **watch},
        }
        manners = Manners(spacing=0, clock=lambda: self.now)
        self.forum = HtmlForum(self.url, load_profile("forumactif", profile or {}), BOT, password, manners)
        self.daemon = Daemon(
            Config.model_validate(settings), self.ledger, self.forum, clock=lambda: self.now, pace=pace
        )
        return self.poll()

    def poll(self, after=1, times=1):
        for _ in range(times):
            self.now += after
            report = self.daemon.poll()
        return report

    def run(self, seconds):
        """As the daemon's loop does. It gives the requests."""
        before, end = len(self.faults.log), self.now + seconds
        while self.now < end:
            self.now += self.daemon.step()
        return [logged.path for logged in self.faults.log[before:]]

    def requests(self, **poll):
        """Those of one more poll."""
        before = len(self.faults.log)
        self.poll(**poll)
        return [logged.path for logged in self.faults.log[before:]]

    def open(self, text, title="Duel", section=None):
        return self.board.open_topic(section or self.section, self.board.member_named("MJ"), title, text).id

    def fight(self, options="rythme rapide"):
        topic = self.open(opening(options))
        self.poll()
        return topic

    def say(self, topic, name, text):
        return self.board.reply(topic, self.board.member_named(name), text).id

    def declare_round(self, topic):
        self.say(topic, "Marc", "!action attaque Voyou")
        self.say(topic, "MJ", "!action Voyou : attaque Marc\n!action Brute : passe")

    def chat(self, topic, count):
        return [self.say(topic, "Badaud", f"Bruit de fond {number}.") for number in range(count)]

    def bot_posts(self, topic):
        return [post for post in self.board.posts(topic) if post.author.name == BOT]

    def references(self, topic):
        return [reference for post in self.bot_posts(topic) for reference in references.found_in(post.body)]

    def rolls(self, topic):
        return self.ledger.journal.last_rolls(f"{topic}-1", -1)

    def events(self, topic, kind):
        return [entry.event for entry in self.ledger.journal.entries(f"{topic}-1") if entry.event.kind == kind]

    def problems(self):
        return [(problem.kind, problem.subject) for problem in self.ledger.health.problems()]

    def sends(self):
        return sum(logged.method == "POST" and logged.path == "/post" for logged in self.faults.log)

    def write_config(self, folder, extra="poll_interval = 0.05"):
        path = Path(folder, "config.toml")
        path.with_name("secret").write_text(f"{PASSWORD}\n")
        forum = f'url = "{self.url}"\nengine = "forumactif"\naccount = "{BOT}"\npassword_file = "secret"\nspacing = 0'
        gm = self.board.member_named("MJ").id
        path.write_text(f"gms = [{gm}]\n[forum]\n{forum}\n[watch]\nsections = [{self.section}]\n{extra}\n")
        return path


@contextmanager
def arena_with(**board_options):
    with ExitStack() as stack:
        yield Arena(stack, **board_options)
