"""A forum's own colours and sentences."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from forumbot.clerk import Clerk
from forumbot.cli import main
from forumbot.demo import stage
from forumbot.errors import UserError
from forumbot.languages import LANGUAGES, load
from forumbot.messages import styles
from forumbot.offline.replay import BOT, ScriptedDealer
from forumbot.settings import texts
from tests.messages.battles import declarations, opening
from tests.thread import Game

GUIDE = (Path(__file__).parents[2] / "docs/textes.md").read_text("utf-8")


@pytest.fixture
def written(tmp_path):
    def write(content):
        (tmp_path / "texts.toml").write_text(content, "utf-8")
        return tmp_path / "texts.toml"

    return write


def test_the_guides_example_changes_the_posts(written):
    game = Game()
    own = texts.read(written(re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1]), "fr")
    game.thread.clerk = Clerk(game.thread.ledger, replace(game.thread.clerk.house, texts=own), ScriptedDealer({}), BOT)
    assert "le tour 1 vous attend" in game.post("MJ", opening("ethificat"))
    reply = game.backlog(*declarations(game.fight))
    assert "Assaut n° 1 · Corvin touche (14 à 7) : Guillaume perd 7 PV (7/14)." in reply
    assert "Marc croise le fer avec Brémond" in reply
    assert "#7a4fb5" in game.said[-1]
    assert styles.ACCENT not in game.said[-1]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_listed_sentence_is_accepted_as_it_stands(written, language):
    listed = CliRunner().invoke(main, ["texts", "--language", language]).stdout
    assert "Colours: 0. Sentences: 0." in CliRunner().invoke(main, ["texts", str(written(listed))]).stdout
    own = texts.read(written(re.sub(r"(?m)^# ", "", listed)), language)
    assert own.sentences["exchange"] == load(language, "messages")["exchange"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('[echange]\nwon = "x"', "did you mean `exchange`"),
        ('[exchange]\nwin = "x"', "did you mean `won`"),
        ('won = "x"', "under a table"),
        ('[systems.ethifica.notes]\ncapped = "x"', "did you mean `systems.ethificat.notes`"),
        ('[exchange]\nwon = "{figther} gagne"', "did you mean `fighter`"),
        ('[exchange]\nwon = "{fighter gagne"', "brace"),
        ('[exchange]\nwon = "{fighter:duration} gagne"', "cannot be written that way"),
        ('[exchange]\nwon = "**{fighter} gagne"', "not closed"),
        ('[exchange]\nwon = "**a `b** c`"', "not closed"),
        ('[exchange]\nwon = "[b]{fighter}[/b] gagne"', "tags"),
        ('[exchange]\nwon = "a\\nb"', "one line"),
        ('[exchange]\nwon = "!fin"', "command"),
        ('[exchange]\nwon = "FB-ABCDEFGH"', "references"),
        ('[exchange]\nwon = ""', "should be a sentence"),
        ("[exchange]\nwon = 3", "should be a sentence"),
        ('[prompt]\ndeclare = "À vous."', "keep {calls}"),
        ('[prompt]\ncall = "{account}"', "cannot be written that way"),
        ('[colours]\ntitle = "rouge"', "colour's code"),
        ('[colours]\ntitre = "#123456"', "did you mean `title`"),
    ],
)
def test_a_mistake_is_named_when_the_file_is_loaded(written, content, said):
    with pytest.raises(UserError, match=re.escape(said)):
        texts.read(written(content), "fr")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_practice_forum_tells_a_visitor_to_post_as_the_gm(language):
    with stage.set_up(language, None, 0) as practice:
        board = practice.board
        topic = board.open_topic(practice.section, board.add_member("Léa"), "Essai", "!combat")
        for _ in range(3):
            practice.daemon.poll()
        answer = board.posts(topic.id)[-1].text
    assert f"[b]{load(language, 'demo')['board']['gm']}[/b]" in answer
