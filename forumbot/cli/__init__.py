"""The `forumbot` command. Each subcommand is the `command` of the module that bears its name."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from adapters.forum import ForumError
from forumbot.errors import UserError


class _Subcommands(click.Group):
    """Imports a subcommand only when it is called, so that a cron run does not load the web site."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UserError, ForumError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Subcommands)
@click.version_option(package_name="forumbot")
def main() -> None:
    """Run tabletop combat in play-by-post forum threads."""
    # Redirected output otherwise takes a legacy code page on Windows, and fails on the first typographic sign.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
