"""Whole fights through a real daemon that is killed at its commits and sends, on a forum that misbehaves.

FORUMBOT_FAULTS and FORUMBOT_SEED set the length and the seed of the long run.
"""

import os
import random
import re
import signal
import subprocess
import sys
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from click.testing import CliRunner

from adapters.forum import Account
from adapters.tree import own_text
from forumbot.cli import main
from forumbot.ledger import Ledger
from forumbot.ledger.chain import hashed, topic_of
from forumbot.offline.replay import TOPIC, Thread
from tests.daemon.arena import BOT, arena_with
from tests.daemon.players import OPENING, next_move
from tests.daemon.upsets import Upsets

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")

FAULTS = int(os.environ.get("FORUMBOT_FAULTS", "60"))
SEED = int(os.environ.get("FORUMBOT_SEED", "1"))
RESULT = re.compile(r"1d\d+\W+\[\d+\].*")
LATE_BY = 2  # polls
MOST_CHATTER = 15  # posts in a round
MOST_POLLS = 400  # for one fight


class Ordeal:
    def __init__(self, arena, folder, process):
        self.arena, self.folder, self.process = arena, folder, process
        self.kills, self.releases, self.answered = Counter(), 0, {}
        self.polls_hidden, self.upsets = Counter(), Upsets(arena)
        self.poll()
        self.ledger = arena.ledger = Ledger.read(folder / "forumbot.db")

    def poll(self, kill_at=0):
        """Whether the daemon was killed."""
        self.arena.now += 120
        self.show_late_posts()
        print(self.arena.now, kill_at, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline().split()
        assert answer == ["done"] or answer[1:] == [str(-signal.SIGKILL)], (self.folder / "log").read_text()[-3000:]
        self.kills.update(answer[:-1])
        return answer != ["done"]

    def show_late_posts(self):
        """Each stays out of sight for whole polls, so that a daemon that looked only once would send it again."""
        for post in list(self.arena.faults.hidden):
            self.polls_hidden[post] += 1
            if self.polls_hidden[post] > LATE_BY:
                del self.arena.faults.hidden[post]
                self.arena.board.show(post)

    def operate(self):
        """As an operator would: he releases a held reply once he has seen that it is nowhere on the forum."""
        for kind, topic in self.arena.problems():
            assert kind in ("held", "queued", "unreachable", "unreadable", "section", "moved")
            if kind == "held" and not self.arena.faults.hidden and topic not in self.ledger.topics.releases():
                assert self.command("release", topic).exit_code == 0
                self.releases += 1

    def command(self, *words):
        return CliRunner().invoke(main, [*map(str, words), "--config", str(self.folder / "config.toml")])

    def play(self, topic):
        """The awaited member posts, if the bot has caught up. It gives False once the fight is over."""
        fight = self.ledger.fights.latest(topic)
        is_read = self.ledger.sightings(topic).cursor >= self.answered.get(topic, 1)
        if fight and is_read and fight.is_running and fight.clock.prompt_post:
            self.answered[topic] = self.arena.say(topic, *next_move(fight))
        return fight is None or fight.is_running

    def chatter(self, chance, topic):
        """Up to a point: a reading has to get every page of a round, and one request in twelve fails."""
        fight = self.ledger.fights.latest(topic)
        since = min(fight.round.sources.values(), default=fight.clock.prompt_post or 0) if fight else 0
        if sum(post.id > since for post in self.arena.board.posts(topic)) < MOST_CHATTER:
            self.arena.chat(topic, chance.choice([0, 0, 1, 4]))
            if chance.random() < 0.15:
                self.arena.say(topic, "Témoin", "!jet 1d100")

    def settle(self):
        for _ in range(30):
            self.poll()
            self.operate()
            if not (self.ledger.outbox.count_unfinished() or self.ledger.topics.with_news() or self.arena.problems()):
                return
        pytest.fail(f"the bot never caught up: {self.arena.problems()}")

    def check(self, topic):
        sent = [row["reference"] for row in self.ledger.db["outbox"].rows_where("topic = ?", [topic])]
        assert sorted(self.arena.references(topic)) == sorted(sent), "a post was lost or repeated"
        thread = self.without_faults(topic)
        assert outcome(self.ledger, topic) == outcome(thread.ledger, TOPIC)
        expected = results(post for _, post in thread.posts.values() if post.author.id == 0)
        assert results(self.arena.bot_posts(topic)) == expected
        assert expected

    def without_faults(self, topic):
        """The same members' posts and the same dice, where nothing fails."""
        faces = defaultdict(list)
        for logged in self.arena.rolls(topic):
            faces[logged.cast.fighter or logged.cast.account.name] += logged.cast.roll.faces
        thread = Thread([Account("MJ", self.arena.board.member_named("MJ").id)], faces)
        for post in self.upsets.as_written(topic):
            if post.author.name not in (BOT, "Badaud"):
                thread.now += 600
                thread.poll([thread.write(Account(post.author.name, post.author.id), post.text)])
        return thread

    def check_dice(self):
        """Each roll is committed once. One that a kill undid comes out the same, unless its seed was undone with it.

        Such a seed must have left no trace, in the ledger or on the forum. It gives the rolls that went that way.
        """
        draws = draws_in(self.folder / "draws")
        stored = {
            (fight, str(logged.cast.number)): logged.cast.roll.faces
            for (fight,) in self.ledger.db.execute("SELECT DISTINCT fight FROM rolls").fetchall()
            for logged in self.ledger.journal.last_rolls(fight, -1)
        }
        assert sorted((one.roll, one.faces) for one in draws["committed"]) == sorted(stored.items())
        seeds = {row["seed"] for row in self.ledger.db["seals"].rows}
        assert [one for one in draws["committed"] if one.seed not in seeds] == []
        assert [one for one in draws["undone"] if one.seed in seeds and one.faces != stored.get(one.roll)] == []
        topics = {topic_of(fight) for fight, _ in stored}
        shown = "".join(post.text for topic in topics for post in self.arena.bot_posts(topic))
        lost = [one for one in draws["undone"] if one.seed not in seeds]
        assert [one for one in lost if one.seed in shown or hashed(one.seed)[:16] in shown] == []
        return lost


class Drawn(NamedTuple):
    roll: tuple[str, str]  # its fight and its number
    seed: str
    faces: tuple[int, ...]


def draws_in(path):
    by_fate, pending = defaultdict(list), []
    for first, *rest in map(str.split, path.read_text().splitlines()):
        if rest:
            pending.append(Drawn((first, rest[0]), rest[1], tuple(map(int, rest[2:]))))
        else:
            by_fate[first] += pending
            pending = []
    assert pending == []
    return by_fate


def outcome(ledger, topic):
    fight, key = ledger.fights.latest(topic), f"{topic}-1"
    events = [entry.event for entry in ledger.journal.entries(key)]
    return {
        "exchanges": [(event.round, event.pairing, event.outcome) for event in events if event.kind == "settled"],
        "rolls": Counter(
            (one.cast.fighter, str(one.cast.roll), one.state) for one in ledger.journal.last_rolls(key, -1)
        ),
        "flags": [event for event in events if event.kind == "flagged"],
        "end": (fight.status, fight.scene, fight.awaited),
    }


def results(posts):
    return Counter(result for post in posts for result in RESULT.findall(own_text(post.body)))


@contextmanager
def ordeal_in(folder):
    with arena_with() as arena, (folder / "log").open("w") as log:
        arena.board.add_member("Témoin")
        command = [sys.executable, Path(__file__).with_name("launcher.py"), arena.write_config(folder)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True) as process:
            ordeal = Ordeal(arena, folder, process)
            with ordeal.ledger:
                yield ordeal
    assert "Traceback" not in (folder / "log").read_text()


def test_a_kill_at_each_commit_and_send_of_a_round_changes_nothing(tmp_path):
    with ordeal_in(tmp_path) as ordeal:
        topic = ordeal.arena.open(OPENING.format(pace="rapide", health=500))
        for point in range(1, 50):
            ordeal.settle()
            ordeal.arena.say(topic, "Marc", "!action attaque Voyou 1")
            ordeal.arena.say(topic, "MJ", "!action Voyou : attaque Marc")
            if not ordeal.poll(kill_at=point):
                break
        ordeal.settle()
        ordeal.check(topic)
        assert ordeal.check_dice() == []
        assert ordeal.releases == 0
        commits = {f"{when}_commit:{where}" for when in ("before", "after") for where in ("survey", "take_in", "_send")}
        assert {*commits, "before_send:", "after_send:"} <= set(ordeal.kills)


def test_a_die_changes_only_if_a_kill_undoes_its_seed_before_anyone_has_seen_either(tmp_path):
    """The first free roll opens the seal that was shown. The second, read in the same poll, needs a new seed."""
    with ordeal_in(tmp_path) as ordeal:
        topic = ordeal.arena.open(OPENING.format(pace="rapide", health=500))
        while not ordeal.kills["before_commit:take_in"]:
            ordeal.settle()
            for name in ("Marc", "Témoin"):
                ordeal.arena.say(topic, name, "!jet 1d1000")
            assert ordeal.poll(kill_at=ordeal.kills.total() + 1)
        ordeal.settle()
        ordeal.check(topic)
        sealed, unsealed = draws_in(tmp_path / "draws")["undone"]
        assert ordeal.check_dice() == [unsealed]
        assert sealed.faces == ordeal.arena.rolls(topic)[-2].cast.roll.faces


def test_fights_survive_faults_and_kills(tmp_path):
    chance, topics, polls = random.Random(SEED), [], 0
    with ordeal_in(tmp_path) as ordeal:
        arena, faults, upsets = ordeal.arena, ordeal.arena.faults, ordeal.upsets
        faults._random.seed(SEED)
        faults.script("error", "logout", "timeout", "late", "queued", "late_cut", "late_cut")
        faults.rate, faults.post_rate = 0.08, 0.6
        while faults.counts.total() + ordeal.kills.total() + upsets.counts.total() < FAULTS:
            running = [arena.open(OPENING.format(pace=pace, health=8)) for pace in ("strict", "rapide")]
            topics += running
            for _ in range(MOST_POLLS):
                polls += 1
                ordeal.poll(kill_at=chance.randint(1, 16) if chance.random() < 0.4 else 0)
                ordeal.operate()
                if not (running := [topic for topic in running if ordeal.play(topic)]):
                    break
                upsets.strike(chance, running)
                ordeal.chatter(chance, chance.choice(running))
            assert not running, "a fight never ended"
        faults.calm()
        upsets.calm()
        arena.now += 3600
        ordeal.settle()
        for topic in topics:
            ordeal.check(topic)
        lost = ordeal.check_dice()
        assert set(upsets.counts) == set(Upsets.KINDS)
        moments = Counter(name.split(":")[0] for name in ordeal.kills.elements())
        posts = sum(len(arena.bot_posts(topic)) for topic in topics)
        print(f"\n{len(topics)} fights, {polls} polls, {posts} posts, {ordeal.ledger.db['rolls'].count} rolls")
        print(f"{faults.counts.total()} faults: { {str(fault): count for fault, count in faults.counts.items()} }")
        print(f"{upsets.counts.total()} upsets: {dict(upsets.counts)}")
        print(f"{moments.total()} kills: {dict(moments)}; {ordeal.releases} held replies released")
        print(f"{len(draws_in(tmp_path / 'draws')['undone'])} rolls undone by a kill, {len(lost)} with their seed")
