"""From `init` to the end of a fight, on a real django-machina board, through the commands and ordinary accounts."""

from contextlib import closing
from functools import partial

from click.testing import CliRunner

from adapters.manners import Manners
from adapters.tree import own_text
from forumbot.cli import init, main
from forumbot.ledger import Ledger
from forumbot.messages import references
from forumbot.settings import config
from tests.daemon.players import OPENING, next_move
from tests.machina.board import machina_board


def test_a_whole_fight_across_a_page_break(tmp_path, monkeypatch):
    def forumbot(*words):
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, result.output

    with machina_board(["MJ", "Marc", "Conteur"]) as board:
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv(config.PASSWORD_VARIABLE, board.password)
        for module in (init, config):
            monkeypatch.setattr(module, "Manners", partial(Manners, sleep=lambda seconds: None))
        topic = board.member("MJ").open_topic("Rixe au port", "!jet 1d6")
        for number in range(board.posts_per_page - 6):
            board.member("Marc").reply(topic, f"Un vieux message, le numéro {number}.")
        forumbot("init", board.url, "--account", "Conteur", "--gm", board.ids["MJ"], "--section", board.section)
        forumbot("doctor", "--post", topic)
        forumbot("run", "--once")
        board.member("MJ").reply(topic, OPENING.format(pace="strict", health=3))
        with Ledger.read(tmp_path / "forumbot.db") as ledger:
            steps = set()
            for _ in range(100):
                forumbot("run", "--once")
                fight = ledger.fights.latest(topic)
                if not fight.is_running:
                    break
                steps.add(fight.awaited_step)
                author, words = next_move(fight)
                board.member(author).reply(topic, words)
            forumbot("status")
            sent = [row["reference"] for row in ledger.db["outbox"].rows]
            rolls = [logged.cast.roll for logged in ledger.journal.last_rolls(fight.key, -1)]
        with closing(config.load(config.DEFAULT_PATH).forum.connect()) as forum:
            posts = [sighting.post for sighting in forum.read_topic(topic, None, {}).sightings]
    own = [post for post in posts if post.author.name == "Conteur"]
    assert (fight.status, {1, 3} < steps) == ("closed", True)
    assert len(posts) > board.posts_per_page
    assert [reference for post in own for reference in references.found_in(post.body)] == sent
    thread = " ".join(" ".join(own_text(post.body) for post in own).split())
    assert rolls
    assert all(f"1d10 [{roll.faces[0]}]" in thread for roll in rolls)
    assert "1d6" not in thread
