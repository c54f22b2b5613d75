"""`forumbot doctor`: checks a configuration against its forum."""

import time
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import click

from adapters.tree import own_text
from forumbot.cli._options import config_option, speaking
from forumbot.daemon.diagnosis import diagnose
from forumbot.daemon.problems import printable
from forumbot.messages.operator import plain
from forumbot.settings import config, editing, files
from forumbot.settings.config import Config
from forumbot.settings.naming import Directory

EXCERPT = 100
_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@click.command()
@config_option
@click.option("--post", "topic", metavar="TOPIC", help="Also send one test post there (title, address or number).")
def command(config_path: Path, topic: str | None) -> None:
    """Check the login, the sections, the reading of a topic and the reply form. It saves what a theme needs."""
    settings = config.load(config_path)
    language, has_failed = settings.language, False
    with speaking(language):
        for finding in diagnose(settings, _number_of(topic, settings) if topic else None, time.sleep):
            if changes := editing.profile_changes(finding.profile):
                editing.write(config_path, editing.edited(files.read_text(config_path), changes), config.load)
            verdict = click.style(f"{plain(language, f'verdicts.{finding.verdict}'):<9}", fg=_COLOURS[finding.verdict])
            subject, detail = finding.subject.plain(language), finding.detail.plain(language)
            click.echo(f"{verdict} {subject}{plain(language, 'verdicts.colon')} {printable(detail)}")
            for post in finding.posts:
                excerpt = " ".join(own_text(post.body).split())
                shown = excerpt if len(excerpt) <= EXCERPT else f"{excerpt[:EXCERPT]}…"
                click.secho(printable(f"{'':<12}{post.author.name} › {shown}"), dim=True)
            has_failed |= finding.verdict == "failed"
    raise click.exceptions.Exit(1 if has_failed else 0)


def _number_of(topic: str, settings: Config) -> int:
    with ExitStack() as stack:
        forum = cache(lambda: stack.enter_context(closing(settings.forum.connect())))
        return Directory(settings.forum.layout, forum).topic(topic, settings.watch.sections)[0]
