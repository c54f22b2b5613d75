"""`forumbot relay`: plays a topic from a saved page, where the bot may not log in."""

import sqlite3
from pathlib import Path
from typing import BinaryIO

import click

from forumbot.cli._options import config_option
from forumbot.daemon import relay
from forumbot.daemon.problems import printable
from forumbot.errors import UserError
from forumbot.ledger import Ledger, database
from forumbot.settings import config


@click.command()
@click.argument("page", type=click.File("rb"))
@click.option("--topic", type=click.IntRange(1, 10**15), metavar="N", help="Its number, if the page does not give it.")
@config_option
def command(page: BinaryIO, topic: int | None, config_path: Path) -> None:
    """Read a topic's saved page, and print the reply to paste. It makes no request."""
    settings, content = config.load(config_path), page.read()
    try:
        with database.sole_writer(settings.database), Ledger.open(settings.database) as ledger:
            carried = relay.carry(settings, ledger, content, topic)
    except sqlite3.Error as error:
        raise UserError(f"{settings.database}: cannot be written ({error}). Check the disk, and try again.") from error
    # Only the replies go to standard output, so that it can be sent to the clipboard.
    for remark in carried.remarks:
        click.secho(printable(remark.worded(settings.language)), err=True, bold=True)
    for place, reply in enumerate(carried.replies, 1):
        click.echo(f"\n{'─' * 20} {place}/{len(carried.replies)} {'─' * 20}", err=True)
        click.echo(reply)
