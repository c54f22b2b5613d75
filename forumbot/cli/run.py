"""`forumbot run`: the daemon."""

import logging
import sys
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import click

from forumbot.cli._options import config_option
from forumbot.cli._process import Stop, log_to
from forumbot.daemon import Daemon, rehearsal
from forumbot.ledger import Ledger, database
from forumbot.settings import config
from forumbot.settings.config import Config

log = logging.getLogger(__name__)


@click.command()
@config_option
@click.option("--once", is_flag=True, help="Poll once and exit, as from cron.")
@click.option("--dry-run", is_flag=True, help="Print what would be posted, with throwaway dice, and change nothing.")
@click.option("--quiet", is_flag=True, help="Log only what needs a person.")
def command(config_path: Path, once: bool, dry_run: bool, quiet: bool) -> None:
    """Watch the forum and run its fights."""
    settings = config.load(config_path)
    with ExitStack() as stack:
        log_to(stack, logging.StreamHandler(sys.stderr), logging.ERROR if quiet else logging.INFO)
        ledger, daemon = _rehearse(settings, stack) if dry_run else _start(settings, stack)
        stack.enter_context(closing(daemon))
        stop = Stop()
        stop.on_signals(stack, daemon.stop)
        for problem in ledger.health.problems():
            log.warning("Still waiting for a person: %s", problem.message)
        if once:
            has_trouble = daemon.poll().troubles or ledger.health.problems()
            raise click.exceptions.Exit(1 if has_trouble else 0)
        if settings.site.enabled and not dry_run:
            from forumbot.site import serve_site  # Flask is not loaded for a cron run

            log.info("The site is at %s", stack.enter_context(serve_site(settings)))
        log.info("Watching %s as %s.", settings.forum.url, settings.forum.account)
        with daemon.running():
            stop.wait()
        log.info("Stopped.")


def _start(settings: Config, stack: ExitStack) -> tuple[Ledger, Daemon]:
    settings.forum.connect().close()  # so that a mistake leaves no file behind
    settings.npcs(settings.house())
    stack.enter_context(database.sole_writer(settings.database))
    ledger = stack.enter_context(Ledger.open(settings.database))
    return ledger, Daemon(settings, ledger)


def _rehearse(settings: Config, stack: ExitStack) -> tuple[Ledger, Daemon]:
    ledger = stack.enter_context(Ledger.copy_of(settings.database))
    send = partial(rehearsal.show_instead, _show)
    return ledger, Daemon(settings, ledger, dealer=rehearsal.ThrowawayDealer(), send=send)


def _show(topic: int, markup: str) -> None:
    click.secho(f"Would post in topic {topic}, with throwaway dice:", bold=True)
    click.echo(f"{markup}\n")
