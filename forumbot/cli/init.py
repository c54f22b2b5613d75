"""`forumbot init`: looks at a forum as a guest, and writes a configuration for it."""

import json
import os
import re
import sys
from pathlib import Path

import click

from adapters.detect import Detection, detect
from adapters.manners import Manners
from forumbot.cli._options import config_option
from forumbot.daemon.problems import printable
from forumbot.errors import UserError
from forumbot.languages import LANGUAGES
from forumbot.settings import config

PASSWORD_FILE = "forumbot.password"

_Id = click.IntRange(1, 2**63 - 1)
_TEMPLATE = """\
# Written by `forumbot init`; `forumbot doctor` checks it. docs/configuration.md lists every key.
language = "{language}"
database = "forumbot.db"
gms = {gms}  # the number in the address of each GM's profile

[forum]
url = {url}
engine = "{engine}"  # theme: {theme}
account = {account}
{password}

[watch]
sections = [{sections}]
topics = {topics}
duels = true  # members may challenge each other with no GM; or false, or the numbers of some sections
poll_interval = 60  # seconds
"""


@click.command()
@click.argument("url")
@config_option
@click.option("--account", help="The name of the bot's own account.")
@click.option("--gm", "gms", type=_Id, multiple=True, metavar="ID", help="A GM's account number. Repeat for each.")
@click.option(
    "--section", "sections", type=_Id, multiple=True, metavar="ID", help="A section to watch. Repeat for each."
)
@click.option("--language", type=click.Choice(LANGUAGES), default="fr", show_default=True, help="That of the players.")
def command(
    url: str, config_path: Path, account: str | None, gms: tuple[int, ...], sections: tuple[int, ...], language: str
) -> None:
    """Write a configuration, from the address of a forum, a section or a topic. It asks for what is not given."""
    if os.path.lexists(config_path):
        raise UserError(f"{config_path}: this already exists. Edit it, or give another path with --config.")
    found = detect(url, Manners())
    click.echo(printable(f"Found {found.engine}, theme {found.theme}, at {found.url}"))
    topics = [found.topic] if found.topic and not sections else []
    watched = list(sections) or ([] if topics else [found.section] if found.section else _ask_sections(found))
    account = (account or "").strip() or _ask("Name of the bot's own account on the forum", "--account")
    gm_ids = list(gms) or _ask_numbers("Each GM's account number, as in the address of their profile", "--gm")
    password_file = config_path.with_name(PASSWORD_FILE)
    _offer_to_keep_password(password_file)
    has_file = password_file.exists()
    titles = {section.id: section.title for section in found.sections}
    rows = "".join(f"\n    {one},{f'  # {printable(titles[one])}' if one in titles else ''}" for one in watched)
    written = _TEMPLATE.format(
        language=language,
        gms=gm_ids,
        url=_quoted(found.url),
        engine=found.engine,
        theme=found.theme,
        account=_quoted(account),
        password=f'{"" if has_file else "# "}password_file = "{PASSWORD_FILE}"  # or set {config.PASSWORD_VARIABLE}',
        sections=rows and f"{rows}\n",
        topics=topics,
    )
    _write(config_path, written, 0o644)
    click.echo(f"Wrote {config_path}.")
    if not has_file and not os.environ.get(config.PASSWORD_VARIABLE):
        click.echo(f"Put the bot's password in {config.PASSWORD_VARIABLE}, or in a file named by `password_file`.")
    click.echo("Check that the host's terms of service allow a bot, then run `forumbot doctor --post TOPIC`.")


def _ask_sections(found: Detection) -> list[int]:
    for section in found.sections:
        click.echo(printable(f"  {section.id:>4}  {section.title}"))
    return _ask_numbers("Numbers of the sections where fights take place", "--section")


def _ask_numbers(question: str, option: str) -> list[int]:
    while not re.fullmatch(r"[1-9]\d{0,17}([ ,]+[1-9]\d{0,17})*", answer := _ask(question, option)):
        click.echo("Give numbers only, such as: 2 15")
    return [int(number) for number in re.findall(r"\d+", answer)]


def _ask(question: str, option: str) -> str:
    try:
        return str(click.prompt(question)).strip() or _ask(question, option)
    except click.Abort:
        raise UserError(f"Nothing was written. Answer the question, or give {option}.") from None


def _offer_to_keep_password(file: Path) -> None:
    if sys.stdin.isatty() and not file.exists() and not os.environ.get(config.PASSWORD_VARIABLE):
        question = f"Its password, to keep in {file} (or Enter, to use {config.PASSWORD_VARIABLE})"
        if password := click.prompt(question, hide_input=True, default="", show_default=False):
            _write(file, f"{password}\n", 0o600)


def _quoted(words: str) -> str:
    return json.dumps(printable(words), ensure_ascii=False)


def _write(path: Path, content: str, mode: int) -> None:
    try:
        path.touch(mode, exist_ok=False)
        path.write_text(content, "utf-8")
    except OSError as error:
        raise UserError(f"{path}: cannot be written ({error.strerror}). Check the folder and its rights.") from error
