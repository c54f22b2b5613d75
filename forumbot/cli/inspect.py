"""`forumbot inspect`: shows what an adapter reads on a saved page."""

import json
from pathlib import Path

import click
import tomlkit

from adapters.detect import engine_of, theme_of
from adapters.document import parse_document
from adapters.forum import Overrides, Post, Unreadable
from adapters.page import Page
from adapters.posts import find_posts
from adapters.profile import ENGINES, Profile, load_profile
from adapters.theme import fitted, learn
from adapters.tree import own_text
from forumbot.errors import UserError
from forumbot.settings.files import read_toml


@click.command()
@click.argument("page", type=click.Path(path_type=Path))
@click.option("--engine", required=True, type=click.Choice(ENGINES, case_sensitive=False), help="The forum's software.")
@click.option("--json", "as_json", is_flag=True, help="Print the posts as JSON.")
@click.option("--config", type=click.Path(path_type=Path), help="Use the selectors under [forum.profile] in this file.")
def command(page: Path, engine: str, as_json: bool, config: Path | None) -> None:
    """Show what the bot reads on a saved topic page, and the selectors that its theme needs."""
    saved = Page(parse_document(_read(page)), _profile(engine, config))
    try:
        needed = _needed(saved) if engine_of(saved.document) in (None, engine) else {}
        posts = [found.read() for found in find_posts(fitted(saved, needed)) if found]
    except Unreadable as error:
        raise UserError(f"{page}: {error}") from error
    if not posts:
        raise UserError(f"{page}: no post was found. {_advice(saved, engine)}")
    if not saved.document.is_whole:
        click.echo(f"{page}: this page is cut short, so its last post may be too, and later ones missing.", err=True)
    if as_json:
        answer = {"posts": [_as_json(post) for post in posts]} | ({"profile": needed} if needed else {})
        click.echo(json.dumps(answer, ensure_ascii=False))
        return
    _show(saved, posts)
    if needed:
        click.secho(
            "\nThis was read with selectors worked out from the page. If it is right, the bot needs them too:",
            bold=True,
        )
        click.echo("`forumbot doctor` writes them, or put this in the configuration.\n")
        click.echo(tomlkit.dumps({"forum": {"profile": needed}}), nl=False)


def _needed(page: Page) -> Overrides:
    """Where nothing can be worked out, the profile's own reading says what is missing."""
    try:
        return learn(page)
    except Unreadable:
        return {}


def _read(page: Path) -> bytes:
    try:
        return page.read_bytes()
    except OSError as error:
        raise UserError(f"{page}: cannot be read ({error.strerror}). Check the path.") from error


def _profile(engine: str, config: Path | None) -> Profile:
    forum = read_toml(config).get("forum", {}) if config else {}
    overrides = forum.get("profile", {}) if isinstance(forum, dict) else None
    if not isinstance(overrides, dict):
        raise UserError(f"{config}: `forum.profile` must be a table, such as [forum.profile.topic].")
    try:
        return load_profile(engine, overrides)
    except ValueError as error:
        raise UserError(f"{config}: {error}") from error


def _advice(page: Page, engine: str) -> str:
    actual = engine_of(page.document)
    if actual not in (None, engine):
        return f"It looks like a page of another engine: try --engine {actual}."
    return "Save a topic's page as HTML. If this is one, set `topic.post` under [forum.profile] and pass --config."


def _as_json(post: Post) -> dict[str, object]:
    return {"id": post.id, "author": post.author.name, "author_id": post.author.id, "text": own_text(post.body)}


def _show(page: Page, posts: list[Post]) -> None:
    click.echo(_printable(f"Title: {page.text(page.profile.topic.title)}"))
    click.echo(f"Theme: {theme_of(page)}\nPosts: {len(posts)}")
    for post in posts:
        account = "no account id" if post.author.id is None else f"account {post.author.id}"
        queued = ", awaiting approval" if post.is_queued else ""
        click.secho(_printable(f"\nPost {post.id} by {post.author.name} ({account}{queued})"), bold=True)
        for line in own_text(post.body).splitlines() or ["(no text of its own)"]:
            click.echo(_printable(f"  {line}").rstrip())


def _printable(line: str) -> str:
    """A post must not send control codes to the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)
