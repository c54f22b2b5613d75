"""`forumbot system`: starts and checks the file of a forum's own game system."""

from pathlib import Path

import click
from rich.console import Console

from forumbot.errors import UserError
from forumbot.languages import LANGUAGES, Language
from forumbot.offline.replay import BOT
from forumbot.offline.sample_fight import sample_fight
from forumbot.offline.terminal import show_post
from forumbot.systems import keywords
from forumbot.systems.example import example
from forumbot.systems.explaining import Explainer
from forumbot.systems.file_system import slug
from forumbot.systems.loading import load_system
from forumbot.systems.mistakes import Mistakes


@click.group()
def command() -> None:
    """Write a forum's own game system as a file."""


@command.command()
@click.argument("name")
@click.option("--language", type=click.Choice(LANGUAGES), default="fr", help="That of the keys and comments (fr).")
def new(name: str, language: Language) -> None:
    """Write a commented example to start from.

    NAME is the system's, as `!combat` will take it, or else the path of a .toml file.
    """
    is_path = name.lower().endswith(".toml")
    title = Path(name).stem if is_path else name
    path, said = Path(name if is_path else f"{slug(title)}.toml"), keywords.catalogue(language)["sample"]
    try:
        text = example(language, title)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except Mistakes as error:
        raise UserError(error.found[0].problem) from error
    except FileExistsError as error:
        raise UserError(said["exists"].format(path=path)) from error
    except OSError as error:
        raise UserError(f"{path}: cannot be written ({error.strerror}). Check the folder.") from error
    click.echo(said["written"].format(path=path))


@command.command()
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option("--language", type=click.Choice(LANGUAGES), help="The forum's language; by default the file's.")
def check(path: Path, language: Language | None) -> None:
    """Find a file's mistakes, say its rules back and play a sample fight."""
    system = load_system(path)
    language = language or system.wording.language
    said, title = keywords.catalogue(language)["sample"], system.wording.shown(system.definition.title, language)
    console = Console(highlight=False, markup=False, emoji=False)
    console.print(said["rules"].format(title=title), style="bold")
    for line in Explainer(system.definition, system.wording, language).lines():
        console.print(line, soft_wrap=True)
    console.print(f"\n{said['fight']}", style="bold")
    posts, summary = sample_fight(system, language)
    for author, body in posts:
        show_post(console, author, body, is_bot=author == BOT.name)
    console.print(summary, said["ready"].format(path=path.as_posix(), title=title), sep="\n", soft_wrap=True)
