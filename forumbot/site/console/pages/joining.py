"""Setting up, first steps: which forum, and under which account or by the relay."""

import os
from typing import Any
from urllib.parse import urlsplit

from flask import request
from pydantic import ValidationError
from werkzeug import Response

from adapters.detect import detect, engine_of, home_of
from adapters.document import number_in, resolve
from adapters.forum import Account, Unreadable
from adapters.manners import Manners
from adapters.page import Page
from adapters.profile import ENGINES, load_profile
from adapters.saved import parse_saved, read_saved, topic_of
from adapters.theme import fitted, learn
from forumbot.messages.operator import Mistake
from forumbot.settings import config, editing
from forumbot.settings.config import ForumSettings
from forumbot.settings.starter import PASSWORD_FILE, keep_password
from forumbot.site.console.pages import home
from forumbot.site.console.screen import Screen, action
from forumbot.site.console.sheet_form import one_line
from forumbot.site.console.upload import page_given


def show_forum(screen: Screen) -> str:
    return screen.render("forum")


def find_forum(screen: Screen) -> Response:
    if screen.workspace.value("forum.relay") and screen.workspace.current():
        return screen.go("page", url=_address())  # the relay makes no request
    found = detect(_address(), Manners())
    _move_to(screen, found.url, found.engine, {"forum.relay": None})
    if not screen.workspace.value("forum.profile"):  # a user's own selectors stay
        screen.change(editing.profile_changes(found.profile))
    return screen.go("account")


def show_page(screen: Screen) -> str:
    engines = {"": screen.say("setup.engine_unsaid")} | {engine: engine for engine in ENGINES}
    return screen.render("page", url=request.args.get("url") or screen.workspace.value("forum.url"), engines=engines)


def read_page(screen: Screen) -> Response:
    content = page_given()
    document = parse_saved(content, "")
    engine = request.form.get("engine") or engine_of(document) or ""
    if engine not in ENGINES:
        raise Mistake("setup.page_unknown")
    url = _home(Page(document, load_profile(engine)))
    page = Page(parse_saved(content, url), load_profile(engine))
    try:
        theme = learn(page)
        sightings = read_saved(fitted(page, theme), url, topic_of(page) or 1).view.sightings
    except Unreadable:
        raise Mistake("setup.page_unknown") from None
    posts = [one.post for one in sightings if one.post]
    if not any(post.author.id for post in posts):
        raise Mistake("setup.page_no_accounts")
    _move_to(screen, url, engine, {"forum.relay": True} | editing.profile_changes(theme))
    screen.services.visitor.authors = {post.author.id: post.author.name for post in posts if post.author.id}
    return screen.go("places")


def show_account(screen: Screen) -> str | Response:
    if not screen.workspace.value("forum.url"):
        return screen.go("forum")
    is_kept = screen.services.visitor.password or screen.workspace.value("forum.password_file")
    password = "in_variable" if os.environ.get(config.PASSWORD_VARIABLE) else "kept" if is_kept else "hint"
    return screen.render("account", password=password)


def log_in(screen: Screen) -> Response:
    """Nothing is kept until the forum has accepted it."""
    visitor, name = screen.services.visitor, one_line(request.form.get("account", ""))
    if action() == "keep_relay":
        screen.change({"forum.account": name})
        return screen.go("places")
    typed = visitor.password = request.form.get("password") or visitor.password
    if not name:
        raise Mistake("setup.no_account")
    settings = screen.workspace.forum().model_copy(update={"account": name, "relay": False})
    _refuse_if_shared(screen, visitor.log_in_afresh(settings, typed or settings.password()))
    changes: dict[str, Any] = {"forum.account": name}
    if typed:
        keep_password(settings.password_file or screen.workspace.beside(PASSWORD_FILE), typed)
        changes |= {} if settings.password_file else {"forum.password_file": PASSWORD_FILE}
    visitor.password, loaded = "", screen.workspace.current()
    if loaded and not (loaded.config.watch.sections or loaded.config.watch.topics):
        screen.change(changes)  # the relay goes on until there is something to watch
        return screen.go("places", leave_relay=1)
    screen.change(changes | {"forum.relay": None})
    if loaded is None:
        return screen.go("places")
    home.mend(screen, None, only="blocked")
    return screen.go("checks", "saved")


def _address() -> str:
    typed = request.form.get("url", "").strip()
    if not typed:
        raise Mistake("setup.no_url")
    return typed if "://" in typed else f"https://{typed}"


def _home(page: Page) -> str:
    """People paste the address of the topic that they have open."""
    told = home_of(page)
    if told and not request.form.get("url", "").strip():
        return told
    typed, links = _address(), page.profile.links
    is_inside = number_in(links.topic, typed) or number_in(links.section, typed)
    return (told or resolve(typed, "./")) if is_inside else typed


def _move_to(screen: Screen, url: str, engine: str, changes: dict[str, Any]) -> None:
    try:
        ForumSettings(url=url, engine=engine, relay=True)
    except ValidationError:
        raise Mistake("errors.bad_url") from None
    if urlsplit(screen.workspace.value("forum.url") or "").netloc != urlsplit(url).netloc:
        changes |= {"forum.password_file": None}  # a password goes only to the site that it was typed for
        screen.services.visitor.password = ""
    if screen.workspace.value("forum.engine") != engine:
        changes = {"forum.profile": None} | changes
    screen.change({"forum.url": url, "forum.engine": engine} | changes)


def _refuse_if_shared(screen: Screen, bot: Account) -> None:
    if bot.id in screen.workspace.names("gms"):
        raise Mistake("findings.shared_account", name=bot.name)
