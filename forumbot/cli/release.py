"""`forumbot release`: the operator's word that the bot may go on."""

import sqlite3
from pathlib import Path

import click

from forumbot.cli._options import config_option, database_option, ledger_path
from forumbot.errors import UserError
from forumbot.ledger import Ledger
from forumbot.ledger.health import FORUM


@click.command()
@click.argument("topic", type=click.IntRange(1, 2**63 - 1), required=False, metavar="[TOPIC]")
@click.option("--skip", is_flag=True, help="Give up the reply that is stuck, or a topic that is gone.")
@config_option
@database_option
def command(topic: int | None, skip: bool, config_path: Path, database: Path | None) -> None:
    """Let a held or frozen topic go on. With no topic, let the bot try the forum again after a refusal."""
    if skip and topic is None:
        raise click.UsageError("--skip needs a topic's number.")
    path = ledger_path(database, config_path)
    Ledger.read(path).close()  # opening it to write would create a missing one
    try:
        with Ledger.open(path) as ledger, ledger.transaction():
            outcome = _release_forum(ledger) if topic is None else _release_topic(ledger, topic, skips=skip)
    except sqlite3.Error as error:
        raise UserError(f"{path}: cannot be written ({error}). Check the disk, and try again.") from error
    click.echo(outcome)


def _release_forum(ledger: Ledger) -> str:
    problem = ledger.health.problem("blocked", FORUM)
    if problem is None:
        raise UserError(
            "The forum has not refused the bot. To release a topic, give its number: see `forumbot status`."
        )
    ledger.health.remove(problem)
    return "The bot will try the forum again at its next poll."


def _release_topic(ledger: Ledger, topic: int, *, skips: bool) -> str:
    kinds = {problem.kind for problem in ledger.health.problems() if problem.topic == topic}
    if not kinds:
        raise UserError(f"Topic {topic} is not stuck. `forumbot status` lists those that are.")
    ledger.topics.release(topic, skips=skips)
    if "frozen" in kinds:
        plan = "go on from the fight as this ledger knows it, and tell the GM"
    elif skips:
        plan = "give up what is stuck"
    else:
        plan = "read it again, and send its reply if that is still missing"
    return f"Topic {topic} is released. At its next poll, the bot will {plan}."
