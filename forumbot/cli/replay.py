import json
from dataclasses import asdict
from pathlib import Path

import click
from rich.console import Console
from rich.text import Text

from adapters import bbcode
from forumbot.offline import scenario
from forumbot.offline.replay import BOT, poll_as_json
from forumbot.offline.terminal import show_post
from forumbot.reading.prose import Explanation


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="One line of JSON per file, secrets included.")
@click.option("--explain", is_flag=True, help="Show each intention that the reader considered, with its score.")
def command(paths: tuple[Path, ...], as_json: bool, explain: bool) -> None:
    """Play scripted threads, with no forum and no lasting ledger."""
    console = Console()
    for path in paths:
        script, thread = scenario.stage(path)
        polls = []
        thread.candidates = [] if explain else None
        for entry, poll in scenario.play(path, script, thread):
            polls.append((entry, poll, thread.candidates or []))
            thread.candidates = [] if explain else None
        if as_json:
            posts = [
                poll_as_json(poll) | ({"candidates": [*map(asdict, found)]} if explain else {})
                for _, poll, found in polls
            ]
            click.echo(json.dumps({"posts": posts, **thread.outcome()}))
            continue
        console.rule(Text(path.name))
        for entry, poll, found in polls:
            _show_entry(console, entry)
            for candidate in found:
                _show_candidate(console, candidate)
            for reply in poll.replies:
                show_post(console, BOT.name, reply, is_bot=True)


def _show_candidate(console: Console, found: Explanation) -> None:
    targets = ", ".join(f"{name} {odds:.0%}" for name, odds in sorted(found.targets.items(), key=lambda one: -one[1]))
    factors = "".join(f", {name} {weight:+g}" for name, weight in found.factors.items())
    heading = Text(
        f"  {found.score:.2f}  {found.fighter}: {found.action}" + (f" → {targets}" if targets else ""), "bold"
    )
    console.print(heading, Text(f"        {found.pattern}{factors}\n        {found.words}", "dim"), sep="\n")


def _show_entry(console: Console, entry: scenario.Entry) -> None:
    if entry.hours:
        console.print(f"  … + {entry.hours:g} h", style="dim", highlight=False)
    if entry.delete is not None:
        console.print(f"  … #{entry.delete} deleted", style="dim", highlight=False)
    elif entry.text is not None:
        author = f"#{entry.edit} edited" if entry.edit is not None else entry.author or ""
        show_post(console, author + (" (staff)" if entry.staff else ""), bbcode.parse(entry.text))
