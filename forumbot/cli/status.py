"""`forumbot status`: how the daemon is doing, for a person or for monitoring."""

import time
from datetime import UTC, datetime
from pathlib import Path

import click

from forumbot.cli._options import config_option, database_option, ledger_path
from forumbot.ledger import Ledger
from forumbot.settings import config


@click.command()
@config_option
@database_option
def command(config_path: Path, database: Path | None) -> None:
    """Show how the bot is doing. Exit with 1 if it has stopped or needs a person."""
    with Ledger.read(ledger_path(database, config_path)) as ledger:
        state, problems = ledger.health.poll_state(), ledger.health.problems()
        fights, replies = ledger.topics.count_running(), ledger.outbox.count_unfinished()
    click.echo(f"Last poll:       {_when(state.last_poll)}")
    click.echo(f"Last success:    {_when(state.last_success)}")
    click.echo(f"Running fights:  {fights}")
    click.echo(f"Pending replies: {replies}")
    complaints = [f"Since {_when(problem.since)}: {problem.message}" for problem in problems]
    if state.is_ahead_of(time.time()):
        complaints.insert(0, "The last poll is in the future. Check the clock, and that the bot is running.")
    elif state.is_overdue(time.time()) and (database or not config.load(config_path).forum.relay):
        complaints.insert(0, "The bot is not polling. Start `forumbot run`, or check its cron line.")
    for complaint in complaints or ["Nothing needs a person."]:
        click.secho(f"\n{complaint}", fg="red" if complaints else "green")
    raise click.exceptions.Exit(1 if complaints else 0)


def _when(moment: float | None) -> str:
    return "never" if moment is None else f"{datetime.fromtimestamp(moment, UTC).astimezone():%Y-%m-%d %H:%M:%S}"
