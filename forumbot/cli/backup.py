"""`forumbot backup`: copies the ledger while the daemon runs."""

from pathlib import Path

import click

from forumbot.cli._options import config_option, database_option, ledger_path
from forumbot.ledger.database import back_up


@click.command()
@click.argument("destination", type=click.Path(path_type=Path))
@config_option
@database_option
def command(destination: Path, config_path: Path, database: Path | None) -> None:
    """Copy the ledger to a new file, even while the bot runs."""
    back_up(ledger_path(database, config_path), destination)
    click.echo(f"Saved to {destination}. It holds secret sheets and sealed dice: keep it private.")
