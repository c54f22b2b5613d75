"""`forumbot autostart`: has the console start at login."""

from pathlib import Path

import click

from forumbot.cli._options import config_option, language_of
from forumbot.messages.operator import plain
from forumbot.settings import autostart, config


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]))
@config_option
def command(state: str, config_path: Path) -> None:
    """Start the console, and so the bot, each time you log in; or stop doing so."""
    path = config_path.expanduser()
    if state == "on":
        config.load(path)  # or the console would start, unseen, in a folder where nothing is set up
        autostart.turn_on(path)
    else:
        autostart.turn_off()
    click.echo(plain(language_of(path), f"autostart.{state}", path=str(autostart.entry())))
