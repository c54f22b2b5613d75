"""`forumbot release`: the operator's word that the bot may go on."""

import sqlite3
from pathlib import Path

import click

from forumbot.cli._options import config_option, database_option, ledger_path
from forumbot.daemon.releasing import release
from forumbot.errors import UserError
from forumbot.ledger import Ledger


@click.command()
@click.argument("topic", type=click.IntRange(1, 2**63 - 1), required=False, metavar="[TOPIC]")
@click.option("--skip", is_flag=True, help="Give up the reply that is stuck, or a topic that is gone or moved.")
@config_option
@database_option
def command(topic: int | None, skip: bool, config_path: Path, database: Path | None) -> None:
    """Let a held or frozen topic go on. With no topic, let the bot try the forum again after a refusal."""
    if skip and topic is None:
        raise click.UsageError("--skip needs a topic's number.")
    path = ledger_path(database, config_path)
    Ledger.read(path).close()  # opening it to write would create a missing one
    try:
        with Ledger.open(path) as ledger:
            outcome = release(ledger, topic, skips=skip)
    except sqlite3.Error as error:
        raise UserError(f"{path}: cannot be written ({error}). Check the disk, and try again.") from error
    click.echo(outcome)
