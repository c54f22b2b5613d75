"""The options by which commands find the configuration and the ledger."""

from pathlib import Path

import click

from forumbot.errors import UserError
from forumbot.settings import config

config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(path_type=Path),
    default=config.DEFAULT_PATH,
    show_default=True,
    help="The configuration file.",
)
database_option = click.option(
    "--database", type=click.Path(path_type=Path), help="The ledger, if it is not the configuration's."
)


def ledger_path(database: Path | None, config_path: Path) -> Path:
    """For a command that has both options."""
    if database is None and not config_path.exists():
        raise UserError(f"{config_path}: there is no such file. Give the ledger with --database, or give --config.")
    return database or config.load(config_path).database
