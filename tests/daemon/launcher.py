"""Runs the real `forumbot run`, one poll for each line that it is sent, and kills it where that line says.

A line is `TIME POINT`: the process gets SIGKILL at that poll's POINT-th checkpoint, if it has so many. The answer is
`done`, or the checkpoint's name and the exit status. Each daemon is forked from this process, to save the imports.

Each roll is a line of the file `draws`, as it is drawn. The transaction that held it then adds a line: `committed`,
or `undone` by a kill.
"""

import gc
import os
import random
import signal
import ssl
import sys
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

import httpx

from adapters.browser import Browser
from adapters.forum import Account
from adapters.manners import Manners
from forumbot.audit import sealing
from forumbot.cli import main, run
from forumbot.daemon import Daemon
from forumbot.ledger import Ledger
from forumbot.ledger.codec import Codec
from forumbot.offline.replay import Thread
from forumbot.settings import config

order = SimpleNamespace(now=0.0, uptime=0.0, points_left=0, has_drawn=False)


def note(*words):
    with Path(sys.argv[1]).with_name("draws").open("a") as file:
        print(*words, file=file)


def note_fate(fate):
    if order.has_drawn:
        note(fate)
    order.has_drawn = False


def checkpoint(name):
    order.points_left -= 1
    if order.points_left == 0:
        note_fate("undone")
        os.write(1, f"{name} ".encode())
        os.kill(os.getpid(), signal.SIGKILL)


class Stepped(Daemon):
    def step(self):
        line = os.read(0, 100).split()
        if not line:
            os._exit(0)
        order.now, order.points_left = float(line[0]), int(line[1])
        order.uptime += 120
        seeds = random.Random(line[0])
        sealing.secrets = SimpleNamespace(token_hex=lambda size: seeds.randbytes(size).hex())
        try:
            self.poll()
        except Exception:
            os.write(1, b"crashed\n")
            raise
        os.write(1, b"done\n")
        return 0


def install_hooks():
    transaction, post, roll = Ledger.transaction, Browser.post, sealing.SealedDealer.roll

    @contextmanager
    def watched_transaction(ledger):
        is_outermost, caller = not ledger.db.conn.in_transaction, sys._getframe(2).f_code.co_name
        with transaction(ledger):
            yield
            if is_outermost:
                checkpoint(f"before_commit:{caller}")
        if is_outermost:
            note_fate("committed")
            checkpoint(f"after_commit:{caller}")

    def watched_post(browser, submission, delay):
        if not submission.url.endswith("/post"):
            return post(browser, submission, delay)
        checkpoint("before_send:")
        try:
            return post(browser, submission, delay)
        finally:
            checkpoint("after_send:")

    def noted_roll(dealer, dice, draw):
        rolled = roll(dealer, dice, draw)
        seal = dealer._drawn[draw.fight, draw.number].seal
        note(draw.fight, draw.number, seal.seed, *rolled.faces)
        order.has_drawn = True
        return rolled

    Ledger.transaction, Browser.post, sealing.SealedDealer.roll = watched_transaction, watched_post, noted_roll
    config.Manners = partial(Manners, clock=lambda: order.uptime)
    run.Daemon = partial(Stepped, clock=lambda: order.now)


def warm_up():
    """What each daemon would otherwise build for itself."""
    ssl.create_default_context = cache(ssl.create_default_context)
    httpx.Client(trust_env=False).close()
    for codec in [one for one in gc.get_objects() if type(one) is Codec]:
        assert codec._adapter
    gm = Account("MJ", 1)
    thread = Thread([gm])
    thread.poll([thread.write(gm, "!combat ethificat\n!pnj A : Force 1\n!pnj B : Force 1\n!action A : attaque B")])
    thread.poll([thread.write(gm, "A frappe B.")])


if __name__ == "__main__":
    path = Path(sys.argv[1])
    warm_up()
    install_hooks()
    gc.freeze()
    status = -signal.SIGKILL
    while status == -signal.SIGKILL:
        if (child := os.fork()) == 0:
            main(["run", "--config", str(path)])
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status:
            os.write(1, f"{status}\n".encode())
