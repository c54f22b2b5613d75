import time
from pathlib import Path

import click
from rich.console import Console

from forumbot.cli._options import config_option, database_option
from forumbot.settings import config
from forumbot.site.report import ENTRANCE, write_report


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@config_option
@database_option
@click.option("--moderator", is_flag=True, help="The moderators' view: secrets, flags and every section.")
def command(folder: Path, config_path: Path, database: Path | None, moderator: bool) -> None:
    """Write the site as static pages, in the public view by default."""
    settings = config.load(config_path)
    if database:
        settings = settings.model_copy(update={"database": database})
    with Console(stderr=True).status("Writing the pages"):
        count = write_report(settings, folder, time.time(), for_moderators=moderator)
    click.echo(f"Wrote {count} files. Open {folder / ENTRANCE}")
    if moderator:
        click.echo("Warning: these pages hold secrets, and no token guards them. Do not publish them.", err=True)
    elif not settings.watch.public_sections:
        click.echo("They show no fight, since `public_sections` under [watch] lists no section.", err=True)
