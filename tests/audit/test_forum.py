"""`verify --forum`, on fights that the real daemon ran on the practice forum."""

import re
from dataclasses import replace

import pytest

from forumbot.ledger import Ledger
from forumbot.settings import config
from tests.audit import forgery
from tests.daemon.arena import arena_with


def play(arena, folder):
    arena.config = arena.write_config(folder)
    arena.ledger = Ledger.open(folder / "forumbot.db")
    arena.start()
    arena.topic = arena.fight("rythme rapide")
    arena.poll(times=4)
    arena.say(arena.topic, "Marc", "!action attaque Voyou")
    arena.say(arena.topic, "MJ", "!action Voyou : attaque Marc\n!action Brute : attaque Marc")
    arena.poll(times=6)
    arena.key = f"{arena.topic}-1"
    assert arena.rolls(arena.topic)
    return arena.ledger


@pytest.fixture(autouse=True)
def no_password_in_the_environment(monkeypatch):
    monkeypatch.delenv(config.PASSWORD_VARIABLE, raising=False)


@pytest.fixture
def arena(tmp_path):
    with arena_with() as arena, play(arena, tmp_path):
        yield arena


@pytest.fixture
def verify(run, tmp_path):
    return lambda *options: run("verify", "--config", tmp_path / "config.toml", *options)


@pytest.fixture
def export(run, tmp_path):
    def write():
        result = run("log", "--config", tmp_path / "config.toml", "--format", "json")
        (tmp_path / "export.json").write_bytes(result.stdout_bytes)
        return tmp_path / "export.json"

    return write


def fails(result, words):
    assert result.exit_code == 1
    assert words in result.stderr


def test_an_honest_thread_agrees(arena, verify, export):
    older = export()
    arena.say(arena.topic, "Badaud", "!jet 1d6")
    arena.poll(times=2)
    assert "The forum agrees. Topics: 1. Posts of the bot: 3." in verify("--forum").stdout
    assert "goes on in the thread" in verify(older, "--forum").stdout
    assert re.search(r"\b5 sealed", verify().stdout)


def test_a_rebuilt_chain_shows_only_against_the_thread(arena, verify, export):
    arena.say(arena.topic, "MJ", "!fin")
    arena.poll(times=2)
    db = arena.ledger.db
    forgery.unlock(db)
    db.execute("UPDATE entries SET figures = replace(figures, '\"bot\"', '\"declared\"')")
    db.execute("UPDATE rolls SET source = 'declared'")
    forgery.rebuild(db, arena.key)
    assert verify().exit_code == verify(export()).exit_code == 0
    fails(verify("--forum"), f"post {arena.bot_posts(arena.topic)[2].id}: it shows another hash for entry")
    fails(verify(export(), "--forum"), "it shows another hash for entry")


def test_a_fight_that_was_wiped_from_the_ledger_shows(arena, verify):
    forgery.unlock(arena.ledger.db)
    for table in ("entries", "rolls", "seals", "chains", "fights"):
        arena.ledger.db.execute(f"DELETE FROM {table}")
    assert verify().exit_code == 0
    fails(verify("--forum"), "which the ledger does not hold")


def test_a_post_that_staff_edited_or_deleted_shows(arena, verify, export):
    first, second = arena.bot_posts(arena.topic)
    arena.board.edit(second.id, second.text.replace("1d10", "1d12", 1))
    arena.board.delete(first.id)
    arena.poll(after=3600, times=2)
    for result in (verify("--forum"), verify(export(), "--forum")):
        fails(result, f"post {first.id}: this post of the bot was deleted")
        fails(result, f"post {second.id}: this post of the bot was edited")


def test_an_edit_before_the_bot_read_its_post_back_shows(arena, verify):
    arena.say(arena.topic, "Marc", "!jet 1d6")
    reply = arena.board.reply
    arena.board.reply = lambda topic, author, text, **how: reply(topic, author, text.replace("1d6", "1d8"), **how)
    arena.poll(times=2)
    fails(verify("--forum"), f"post {arena.bot_posts(arena.topic)[-1].id}: this post of the bot was edited")


def test_merged_posts_agree(arena, verify):
    arena.now += 73 * 3600
    arena.poll(times=2)
    *_, results, reminder = arena.bot_posts(arena.topic)
    arena.board.edit(results.id, f"{results.text}\n[hr]\n{reminder.text}")
    arena.board.delete(reminder.id)
    assert "Posts of the bot: 2" in verify("--forum").stdout


def test_split_replies_agree_and_still_seal(verify, tmp_path):
    with arena_with(max_bytes=800) as arena, play(arena, tmp_path):
        assert len(arena.bot_posts(arena.topic)) > 3
        result = verify("--forum")
    assert "The forum agrees" in result.stdout, result.output
    assert re.search(r"\b4 sealed", result.stdout)


def test_an_erasure_and_a_players_edit_are_no_fault(arena, run, verify):
    declared = next(post for post in arena.board.posts(arena.topic) if post.author.name == "Marc")
    arena.board.edit(declared.id, "Retiré.")
    assert run("forget", "Marc", "--config", arena.config).exit_code == 0
    result = verify("--forum")
    assert result.exit_code == 0, result.output
    assert f"no longer gives their fingerprints: {declared.id}." in result.stdout


def test_a_deleted_topic_does_not_stop_the_others_from_being_checked(arena, verify):
    other = arena.fight("rythme rapide")
    arena.poll(times=4)
    for post in arena.board.posts(arena.topic):
        arena.board.delete(post.id)
    (opening,) = arena.bot_posts(other)
    arena.board.edit(opening.id, opening.text.replace("rapide", "strict"))
    result = verify("--forum")
    fails(result, f"topic {arena.topic}: it cannot be read")
    fails(result, f"post {opening.id}: this post of the bot was edited")
    arena.board.edit(opening.id, opening.text)
    arena.ledger.topics.save(replace(arena.ledger.topics.get(arena.topic), whereabouts="gone"))
    said = verify("--forum").stdout
    assert "The forum agrees. Topics: 1." in said
    assert f"Topic {arena.topic} was deleted" in said
