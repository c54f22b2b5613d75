"""What moderators, a broken theme and a wrong clock do to running fights, between two polls."""

import re
from collections import Counter, defaultdict

from werkzeug import Response

from forumbot.daemon.pace import DAY, HOUR

RATE = 0.3  # for each poll
LONGEST = 4  # polls before a topic is moved back, its pages are whole again, or the clock is corrected
POST = re.compile(r'<div class="post post--[1-9]')


class Upsets:
    KINDS = ("move", "merge", "split", "short_pages", "clock_jump")

    def __init__(self, arena):
        self.arena, self.board, self.counts = arena, arena.board, Counter()
        self.aside = self.board.add_section("Coulisses").id
        self.private = self.board.add_section("Privé", is_staff_only=True).id
        self.endings = {}  # what is upset: the polls left, and what ends it
        self.old_topic, self.merged, self.split_off, self.shortened = None, set(), defaultdict(list), {}
        arena.app = self.serve

    def strike(self, chance, topics):
        """Each kind comes first in turn, so that a short run meets them all."""
        for subject, (polls, end) in list(self.endings.items()):
            self.endings[subject] = polls - 1, end
            if not polls:
                self.endings.pop(subject)[1]()
        unmet = [kind for kind in self.KINDS if kind not in self.counts]
        if unmet or chance.random() < RATE:
            kind = chance.choice(unmet or self.KINDS)
            if getattr(self, kind)(chance, chance.choice(topics)):
                self.counts[kind] += 1

    def calm(self):
        while self.endings:
            self.endings.popitem()[1][1]()

    def as_written(self, topic):
        posts = [post for post in self.board.posts(topic) if post.id not in self.merged]
        return sorted(posts + self.split_off[topic], key=lambda post: post.id)

    def lasts(self, chance, subject, end):
        """False if that is upset already."""
        return subject not in self.endings and self.endings.setdefault(subject, (chance.randrange(LONGEST), end))

    def move(self, chance, topic):
        is_known = self.arena.ledger.sightings(topic).cursor
        if is_known and self.lasts(chance, topic, lambda: self.board.move(topic, self.arena.section)):
            self.board.move(topic, chance.choice([self.aside, self.private]))
            return True
        return False

    def merge(self, chance, topic):
        """Of a topic that was written before the last post that the bot has read here."""
        if self.old_topic is None:
            self.old_topic = self.arena.open("!jet 1d20", section=self.aside)
            self.arena.say(self.old_topic, "Marc", "!action passe")
            self.arena.say(self.old_topic, "MJ", "!fin")
        posts = [post.id for post in self.board.posts(self.old_topic)]
        if self.arena.ledger.sightings(topic).cursor < posts[-1]:
            return False
        self.board.merge(posts, topic)
        self.old_topic, self.merged = None, self.merged | set(posts)
        return True

    def split(self, chance, topic):
        """Of a post whose dice are settled."""
        ledger = self.arena.ledger
        fight = ledger.fights.latest(topic)
        live = [*fight.round.sources.values(), *fight.round.requests.values()] if fight else []
        known = ((post, ledger.posts.get(post.id)) for post in self.board.posts(topic)[1:] if post.id not in live)
        if rolled := [post for post, was in known if was and was.led_to_roll]:
            self.split_off[topic].append(rolled[-1])
            self.board.split([rolled[-1].id], self.aside, "Hors sujet")
        return bool(rolled)

    def short_pages(self, chance, topic):
        if self.lasts(chance, topic, lambda: self.shortened.pop(topic)):
            self.shortened[topic] = chance.randint(1, self.board.page_size - 1)
            return True
        return False

    def clock_jump(self, chance, _):
        def jump(by):
            self.arena.now += by + chance.random()

        error = chance.choice([365 * DAY, -365 * DAY, HOUR, -HOUR])
        if self.lasts(chance, "clock", lambda: jump(-error)):
            jump(error)
            return True
        return False

    def serve(self, environ, respond):
        topic = re.match(r"/t(\d+)", environ["PATH_INFO"])
        if not (kept := topic and self.shortened.get(int(topic[1]))):
            return self.arena.faults(environ, respond)
        response = Response.from_app(self.arena.faults, environ, buffered=True)
        page = response.get_data(as_text=True)
        if lost := list(POST.finditer(page))[kept:]:
            response.set_data(page[: lost[0].start()] + "</div></main></body></html>")
        return response(environ, respond)
