"""`forumbot texts`: lists the sentences that a forum can reword, or checks its file."""

import json
from pathlib import Path

import click

from forumbot.languages import LANGUAGES, Language
from forumbot.settings import texts


@click.command()
@click.argument("path", metavar="[FILE]", type=click.Path(path_type=Path), required=False)
@click.option("--language", type=click.Choice(LANGUAGES), default="fr", show_default=True)
def command(path: Path | None, language: Language) -> None:
    """Print every colour and sentence of the bot's posts, or check a file that changes some.

    What it prints is such a file, with each line commented out.
    """
    if path is None:
        for name, table in {"colours": texts.COLOURS, **texts.sentences(language)}.items():
            lines = (f"# {key} = {json.dumps(sentence, ensure_ascii=False)}\n" for key, sentence in table.items())
            click.echo(f"[{name}]\n{''.join(lines)}")
        return
    own = texts.read(path, language)
    tables = [*own.sentences.values(), *(table for system in own.systems.values() for table in system.values())]
    click.echo(f"{path} is in order. Colours: {len(own.colours)}. Sentences: {sum(map(len, tables))}.")
