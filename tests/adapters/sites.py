"""A forum of each engine on loopback, with the same means of acting on it as a member or a moderator."""

from contextlib import closing, contextmanager

from adapters.client import HtmlForum, Manners
from adapters.profile import load_profile
from forumbot.practice import Board
from forumbot.web.serving import serve
from tests.adapters.stand_ins import MyBB, PhpBB, Smf
from tests.machina.board import PASSWORD, machina_board
from tests.practice.faults import Fault, Faults

BOT = "Le_Conteur"
NAMES = [BOT, "MJ", "Maëlys"]


class Clock:
    """Sleeping only moves it on. `on_sleep` holds what happens during the next waits, one item for each."""

    def __init__(self):
        self.now = 0.0
        self.on_sleep = []

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        if self.on_sleep and (event := self.on_sleep.pop(0)):
            event()

    def manners(self, **changes):
        return Manners(sleep=self.sleep, clock=self, **changes)


class Site:
    def connect(self, password=PASSWORD):
        self.clock.on_sleep.clear()
        return closing(HtmlForum(self.url, load_profile(self.engine), BOT, password, self.clock.manners()))

    def fill(self, count):
        """A new topic of this many posts: its id, and those of its replies."""
        topic = self.open_topic("Duel", "Message 0")
        return topic, [self.reply(NAMES[1 + number % 2], topic, f"Message {number}") for number in range(1, count)]


class InMemory(Site):
    page_size = 4

    def __init__(self, engine):
        self.engine = engine
        self.clock = Clock()
        self.board = Board(page_size=self.page_size, topics_per_page=20)
        self.section = self.board.add_section("Arène").id
        self.ids = {name: self.board.add_member(name, PASSWORD).id for name in NAMES}
        self.sessions = []
        open_session = self.board.open_session
        self.board.open_session = lambda member: self._note(open_session(member))
        if engine == "forumactif":
            self.app = self.faults = Faults(self.board, delay=None, stall_seconds=0)
        else:
            self.stand_in = {"phpbb": PhpBB, "mybb": MyBB, "smf": Smf}[engine](self.board)
            self.stand_in.clock = self.clock
            self.app = self.stand_in.app

    def _note(self, token):
        self.sessions.append(token)
        return token

    def open_topic(self, title, text):
        return self.board.open_topic(self.section, self.board.member_named("MJ"), title, text).id

    def reply(self, name, topic, text):
        return self.board.reply(topic, self.board.member_named(name), text).id

    def edit(self, name, topic, post, text):
        self.board.edit(post, text)

    def delete(self, name, topic, post):
        self.board.delete(post)

    def lock(self, topic):
        self.board.lock(topic)

    def log_everyone_out(self):
        while self.sessions:
            self.board.close_session(self.sessions.pop())

    @contextmanager
    def holding_a_reply(self):
        if self.engine == "forumactif":
            self.faults.script(Fault.QUEUED)
            yield
        else:
            self.stand_in.holds_replies = True
            yield
            self.stand_in.holds_replies = False


class Machina(Site):
    engine = "machina"

    def __init__(self, board):
        self.clock = Clock()
        self.url, self.section, self.ids, self.page_size = board.url, board.section, board.ids, board.posts_per_page
        self.lock, self.log_everyone_out = board.lock, board.log_everyone_out
        self._board = board

    def open_topic(self, title, text):
        return self._board.member("MJ").open_topic(title, text)

    def reply(self, name, topic, text):
        return self._board.member(name).reply(topic, text)

    def edit(self, name, topic, post, text):
        self._board.member(name).edit(topic, post, text)

    def delete(self, name, topic, post):
        self._board.member(name).delete(topic, post)

    @contextmanager
    def holding_a_reply(self):
        self._board.require_approval(True)
        try:
            yield
        finally:
            self._board.require_approval(False)


@contextmanager
def running(engine):
    if engine == "machina":
        with machina_board(NAMES) as board:
            yield Machina(board)
    else:
        site = InMemory(engine)
        with serve(site.app) as site.url:
            yield site
