import pytest
from click.testing import CliRunner

from forumbot.cli import main
from tests.audit.sealed_game import SealedGame


@pytest.fixture
def game(tmp_path):
    game = SealedGame(tmp_path / "ledger.db")
    with game.ledger:
        yield game


@pytest.fixture
def run():
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
