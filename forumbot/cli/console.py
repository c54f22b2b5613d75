"""`forumbot console`: the bot, and the pages from which to set it up and run it."""

import logging
import sys
import threading
import webbrowser
from contextlib import ExitStack
from logging.handlers import RotatingFileHandler
from pathlib import Path

import click

from forumbot.cli._options import config_option, language_of
from forumbot.cli._process import Stop, log_to
from forumbot.messages.operator import plain
from forumbot.site.console.launch import USUAL_PORT, AlreadyOpen, serve_console
from forumbot.web.shared import LOOPBACK

LOG_FILE = "forumbot.log"  # started at login, the console has no terminal
LOG_BYTES = 1_000_000


@click.command()
@config_option
@click.option("--port", type=click.IntRange(0, 65535), help=f"[default: {USUAL_PORT}, or any if that is busy]")
@click.option("--host", default="127.0.0.1", show_default=True, help="Another address opens it to your network.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(config_path: Path, port: int | None, host: str, no_browser: bool) -> None:
    """Run the bot, and open its console in the browser. It needs no configuration to start."""
    path, stop = config_path.expanduser().absolute(), Stop()
    language = language_of(path)
    with ExitStack() as stack:
        stop.on_signals(stack)
        if sys.stderr:
            log_to(stack, logging.StreamHandler(sys.stderr))
        log_to(stack, RotatingFileHandler(path.with_name(LOG_FILE), "a", LOG_BYTES, 1, "utf-8", delay=True))
        try:
            address, key = stack.enter_context(serve_console(path, host, port, stop.ask)), "open"
        except AlreadyOpen as running:
            address, key = running.address, "already_open"
        click.echo(f"{plain(language, f'launch.{key}')}\n\n    {address}\n")
        if not no_browser:  # in a thread, since a text browser would not give control back
            threading.Thread(target=webbrowser.open, args=[address], daemon=key == "open").start()
        if key == "open":
            click.echo(plain(language, "launch.keep_open", folder=str(path.parent)))
            if host not in LOOPBACK:
                click.echo(plain(language, "launch.on_network"))
            stop.wait()
