import json
from pathlib import Path

import click
from rich.console import Console
from rich.text import Text

from adapters import bbcode
from forumbot.offline import scenario
from forumbot.offline.replay import BOT, poll_as_json
from forumbot.offline.terminal import show_post


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="One line of JSON per file, secrets included.")
def command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Play scripted threads, with no forum and no lasting ledger."""
    console = Console()
    for path in paths:
        script, thread = scenario.stage(path)
        polls = list(scenario.play(path, script, thread))
        if as_json:
            posts = [poll_as_json(poll) for _, poll in polls]
            click.echo(json.dumps({"posts": posts, **thread.outcome()}))
            continue
        console.rule(Text(path.name))
        for entry, poll in polls:
            _show_entry(console, entry)
            for reply in poll.replies:
                show_post(console, BOT.name, reply, is_bot=True)


def _show_entry(console: Console, entry: scenario.Entry) -> None:
    if entry.hours:
        console.print(f"  … + {entry.hours:g} h", style="dim", highlight=False)
    if entry.delete is not None:
        console.print(f"  … #{entry.delete} deleted", style="dim", highlight=False)
    elif entry.text is not None:
        author = f"#{entry.edit} edited" if entry.edit is not None else entry.author or ""
        show_post(console, author + (" (staff)" if entry.staff else ""), bbcode.parse(entry.text))
