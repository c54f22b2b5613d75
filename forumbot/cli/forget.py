"""`forumbot forget`: erases a member's name and texts from the ledger."""

import sqlite3
import sys
import time
from pathlib import Path

import click

from forumbot.audit import forgetting
from forumbot.cli._options import config_option, database_option, ledger_path
from forumbot.errors import UserError
from forumbot.ledger import Ledger
from forumbot.settings import config


@click.command()
@click.argument("account")
@config_option
@database_option
@click.option("--yes", is_flag=True, help="Do not ask. It asks only on a terminal.")
def command(account: str, config_path: Path, database: Path | None, yes: bool) -> None:
    """Erase a member's name and texts, for good.

    ACCOUNT is a name or an id. The dice stay, and still verify. A running fight goes on under the new name, and the
    daemon may keep running. The forum's own posts, backups and earlier exports are not touched.
    """
    path = ledger_path(database, config_path)
    language = "fr" if database else config.load(config_path).language
    Ledger.read(path).close()  # so that a mistyped path creates no file
    with Ledger.open(path) as ledger:
        member = forgetting.find(ledger, account.strip())
        who = ", ".join(map(repr, member.names)) + (f" (account {member.id})" if member.id else "")
        if not yes and sys.stdin.isatty():
            click.confirm(f"Erase the name and texts of {who}? This cannot be undone.", abort=True)
        try:
            erasure = forgetting.forget(ledger, member, language, time.time())
        except sqlite3.OperationalError as error:
            raise UserError(f"{path}: nothing was erased ({error}). Stop the daemon, and try again.") from error
        click.echo(f"Erased, and now named {erasure.alias}. Posts: {erasure.posts}. Fights: {len(erasure.fights)}.")
        for fight in erasure.running:
            click.echo(
                f"Fight {fight} goes on, with this member's character; a GM can take it out with !hors. "
                "If the member posts again, the bot learns their name again."
            )
        if erasure.remains:
            click.echo("The name remains where it is not this member's to erase:")
            click.echo("\n".join(f"  - {place}" for place in erasure.remains))
        if not forgetting.purge(ledger):
            raise UserError(
                f"{path}: the file could not be rewritten, so its old pages may still hold the name. "
                f"Stop the daemon, check the free space, and run `forumbot forget {erasure.alias}`."
            )
    click.echo("The forum's own posts, backups and earlier exports still hold the name.")
