"""The options by which commands find the configuration and the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from adapters.forum import ForumError
from forumbot.daemon.problems import printable
from forumbot.errors import UserError
from forumbot.languages import LANGUAGES, Language
from forumbot.messages.operator import Mistake, explained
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


def language_of(config_path: Path) -> Language:
    """For a command that works even if the configuration is missing or at fault."""
    try:
        return config.load(config_path).language
    except UserError:
        return LANGUAGES[0]


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Errors are told in that language."""
    try:
        yield
    except (Mistake, ForumError) as error:
        raise click.ClickException(printable(explained(error).plain(language))) from error


def ledger_path(database: Path | None, config_path: Path) -> Path:
    """For a command that has both options."""
    if database is None and not config_path.exists():
        raise UserError(f"{config_path}: there is no such file. Give the ledger with --database, or give --config.")
    return database or config.load(config_path).database
