"""Every release must open the ledgers of those before it, and finish their fights.

Before a release that changes the format, add its own: `python -m tests.daemon.test_old_ledgers`.
"""

import json
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest
from click.testing import CliRunner

from forumbot.cli import main
from forumbot.ledger import Ledger
from tests.daemon.arena import arena_with
from tests.daemon.players import OPENING, next_move

LEDGERS = Path(__file__).with_name("ledgers")
TOPIC = 1
# So that the kept ledger holds more than exchanges: changed sheets, an effect, options to come, and a test.
STORES_MORE = (
    ("MJ", "!soin Marc : 1d4\n!donne Marc : 10 XP\n!effet Marc : béni, +1, 2 tours\n!option délai 30j"),
    ("MJ", "!jet Marc : Force contre Voyou 1 : Force"),
)


def play_until(arena, is_enough):
    for _ in range(200):
        arena.poll(after=300)
        if is_enough(fight := arena.ledger.fights.latest(TOPIC)):
            return
        arena.say(TOPIC, *next_move(fight))
    pytest.fail("the fight does not move")


@pytest.mark.parametrize("release", [path.stem for path in sorted(LEDGERS.glob("*.sql"))])
def test_a_fight_in_progress_is_finished(idle, tmp_path, release):
    path = tmp_path / "old.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((LEDGERS / f"{release}.sql").read_text("utf-8"))
    (_, opening), *replies = json.loads((LEDGERS / f"{release}.json").read_text("utf-8"))
    idle.open(opening)
    for author, words in replies:
        idle.say(TOPIC, author, words)
    with Ledger.open(path) as idle.ledger:
        idle.now, old_rolls = idle.ledger.health.poll_state().last_poll, idle.rolls(TOPIC)
        assert idle.start().posts == 0
        play_until(idle, lambda fight: not fight.is_running)
        assert old_rolls
        assert idle.rolls(TOPIC)[: len(old_rolls)] == old_rolls != idle.rolls(TOPIC)
        assert idle.problems() == []
    config = idle.write_config(tmp_path)
    verified = CliRunner().invoke(main, ["verify", "--database", str(path), "--config", str(config), "--forum"])
    assert verified.exit_code == 0, verified.output


def keep_this_releases_ledger():
    with arena_with() as arena:
        arena.start()
        arena.open(OPENING.format(pace="strict", health=15))
        play_until(arena, lambda fight: fight.exchanges and fight.wait.reason == "intentions")
        for author, words in STORES_MORE:
            arena.say(TOPIC, author, words)
            arena.poll(after=300)
        play_until(arena, lambda fight: fight.wait.reason == "dice")
        posts = [(post.author.name, post.text) for post in arena.board.posts(TOPIC)]
        name = version("forumbot")
        (LEDGERS / f"{name}.sql").write_text("\n".join(arena.ledger.db.conn.iterdump()) + "\n", "utf-8")
        (LEDGERS / f"{name}.json").write_text(json.dumps(posts, ensure_ascii=False, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    keep_this_releases_ledger()
