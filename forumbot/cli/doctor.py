"""`forumbot doctor`: checks a configuration against its forum."""

import time
from contextlib import closing
from itertools import chain
from pathlib import Path

import click

from forumbot.cli._options import config_option
from forumbot.daemon.diagnosis import Checkup, check_files
from forumbot.daemon.problems import printable
from forumbot.settings import config

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@click.command()
@config_option
@click.option(
    "--post",
    "topic",
    type=click.IntRange(min=1),
    metavar="TOPIC",
    help="Also send one test post there and read it back.",
)
def command(config_path: Path, topic: int | None) -> None:
    """Check the login, the sections, the reading of a topic and the reply form."""
    settings = config.load(config_path)
    has_failed = False
    with closing(settings.forum.connect()) as forum:
        for finding in chain(check_files(settings), Checkup(settings, forum, time.sleep).run(topic)):
            verdict = click.style(f"{finding.verdict:<7}", fg=_COLOURS[finding.verdict])
            click.echo(f"{verdict} {finding.subject}: {printable(finding.detail)}")
            has_failed |= finding.verdict == "failed"
    raise click.exceptions.Exit(1 if has_failed else 0)
