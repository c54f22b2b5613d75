import signal
import time
from contextlib import suppress
from pathlib import Path

import click
from rich.console import Console

from forumbot.demo.show import Show
from forumbot.demo.stage import POLL_SECONDS, set_up
from forumbot.languages import LANGUAGES, Language, load

READING_PAUSE = 0.8


@click.command()
@click.option("--once", is_flag=True, help="Play the fight, print it and exit.")
@click.option("--database", type=click.Path(path_type=Path), help="Keep the ledger in this new file.")
@click.option("--port", type=click.IntRange(1, 65534), help="The forum's port; the site takes the next. [default: any]")
@click.option("--language", type=click.Choice(LANGUAGES), default="fr", show_default=True)
def command(once: bool, database: Path | None, port: int | None, language: Language) -> None:
    """Play a short fight on a local practice forum, and let you play on."""
    console = Console()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with set_up(language, database, port or 0) as stage:
        show = Show(stage, console)
        show.play(READING_PAUSE if console.is_terminal and not once else 0)
        if not once:
            with suppress(KeyboardInterrupt), stage.daemon.running():
                show.invite()
                while True:
                    time.sleep(POLL_SECONDS / 2)
                    show.show_new_posts()
    if database:
        click.echo(load(language, "demo")["terminal"]["kept"].format(path=database))
