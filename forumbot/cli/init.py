"""`forumbot init`: looks at a forum, and writes a configuration for it."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import click

from adapters.client import HtmlForum
from adapters.detect import Detection, detect
from adapters.forum import Forum
from adapters.manners import Manners
from forumbot.cli._options import config_option, speaking
from forumbot.daemon.problems import printable
from forumbot.languages import LANGUAGES, Language
from forumbot.messages.operator import Mistake, plain
from forumbot.messages.phrasing import Value
from forumbot.settings import config, editing
from forumbot.settings.config import ForumSettings
from forumbot.settings.editing import Named
from forumbot.settings.naming import Directory, Entry
from forumbot.settings.starter import PASSWORD_FILE, keep_password, starter


@click.command()
@click.argument("url")
@config_option
@click.option("--account", help="The name of the bot's own account.")
@click.option("--gm", "gms", multiple=True, metavar="GM", help="A GM's name or number. Repeat for each.")
@click.option("--section", "sections", multiple=True, help="The name or number of a section to watch. Repeat for each.")
@click.option("--language", type=click.Choice(LANGUAGES), default="fr", show_default=True, help="That of the players.")
def command(
    url: str, config_path: Path, account: str | None, gms: Sequence[str], sections: Sequence[str], language: Language
) -> None:
    """Write a configuration, from the address of a forum, a section or a topic. It asks for what is not given."""
    talk, password_file = _Talk(language), config_path.with_name(PASSWORD_FILE)
    with speaking(language), ExitStack() as stack:
        if os.path.lexists(config_path):
            raise Mistake("init.exists", path=str(config_path))
        found = detect(url, Manners())
        talk.say("found", engine=found.engine, theme=found.theme, url=found.url)
        if found.profile or found.is_readable is False:
            talk.say("theme_learnt" if found.profile else "theme_unknown")

        @cache
        def settings() -> ForumSettings:
            """The account is asked for when it is first needed."""
            name = (account or "").strip() or talk.ask("account", "--account")
            talk.offer_to_keep_password(password_file)
            file = password_file if password_file.exists() else None
            return ForumSettings(
                url=found.url, engine=found.engine, account=name, password_file=file, profile=found.profile
            )

        @cache
        def forum() -> Forum:
            """With no password yet, names are looked for as a guest."""
            has_password = settings().password_file or os.environ.get(config.PASSWORD_VARIABLE)
            opened = (
                settings().connect() if has_password else HtmlForum(found.url, settings().layout, "", "", Manners())
            )
            return stack.enter_context(closing(opened))

        layout = ForumSettings(url=found.url, engine=found.engine, relay=True).layout
        directory = Directory(layout, forum, sections={one.id: one.title for one in found.sections})
        watch = _watched(talk, found, directory, sections)
        changes: dict[str, object] = {
            "forum.url": found.url,
            "forum.engine": found.engine,
            "forum.account": settings().account,
            "forum.password_file": PASSWORD_FILE if settings().password_file else None,
            "gms": Named(dict(map(directory.member, gms)) or talk.ask_several("gms", "--gm", directory.member)),
        }
        changes |= editing.profile_changes(found.profile)
        editing.write(config_path, editing.edited(starter(language), changes | watch), config.load)
    talk.say("wrote", path=str(config_path))
    if not password_file.exists() and not os.environ.get(config.PASSWORD_VARIABLE):
        click.echo(plain(language, "errors.no_password"))
    talk.say("next")


class _Talk:
    def __init__(self, language: Language) -> None:
        self._language = language

    def say(self, key: str, **values: Value) -> None:
        click.echo(printable(plain(self._language, f"init.{key}", **values)))

    def ask(self, key: str, option: str) -> str:
        try:
            question = plain(self._language, f"init.{key}")
            return str(click.prompt(question, prompt_suffix=" ")).strip() or self.ask(key, option)
        except click.Abort:
            raise Mistake("init.unanswered", option=option) from None

    def ask_several(self, key: str, option: str, find: Callable[[str], Entry]) -> dict[int, str]:
        while True:
            answer = self.ask(key, option)
            typed = re.findall(r"\d+", answer) if re.fullmatch(r"[\d ,]+", answer) else answer.split(",")
            try:
                if found := dict(find(one) for one in typed if one.strip()):
                    return found
            except Mistake as mistake:
                click.echo(printable(mistake.sentence.plain(self._language)))

    def offer_to_keep_password(self, file: Path) -> None:
        if sys.stdin.isatty() and not file.exists() and not os.environ.get(config.PASSWORD_VARIABLE):
            question = plain(self._language, "init.password", path=str(file))
            if password := click.prompt(question, hide_input=True, default="", show_default=False, prompt_suffix=" "):
                keep_password(file, password)


def _watched(talk: _Talk, found: Detection, directory: Directory, sections: Sequence[str]) -> dict[str, object]:
    if found.topic and not sections:
        return {"watch.topics": [found.topic]}
    if given := sections or ([str(found.section)] if found.section else []):
        return {"watch.sections": Named(dict(map(directory.section, given)))}
    for section in found.sections:
        click.echo(printable(f"  {section.id:>4}  {section.title}"))
    return {"watch.sections": Named(talk.ask_several("sections", "--section", directory.section))}
