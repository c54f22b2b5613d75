"""Adds the console's pages to the site, and keeps all of them behind the key."""

import hmac
import logging
import sqlite3
from functools import partial

from flask import Blueprint, Flask, make_response, redirect, request
from werkzeug import Response

from adapters.forum import ForumError
from forumbot.errors import UserError
from forumbot.languages import LANGUAGES, Language
from forumbot.messages.operator import Explained, Sentence
from forumbot.site.app import FOLDER, Site
from forumbot.site.console.pages import PAGES
from forumbot.site.console.screen import Page, Screen
from forumbot.site.console.services import Services
from forumbot.site.reader import CONTENT_POLICY
from forumbot.web.gate import Gate, TooManyGuesses

log = logging.getLogger(__name__)

COOKIE_SECONDS = 365 * 24 * 3600
MAX_FORM_BYTES = 30_000_000  # a saved page can hold its pictures
_POLICY = f"{CONTENT_POLICY}; script-src 'self'; connect-src 'self'; frame-ancestors 'none'"


def create_app(services: Services, key: str, host: str = "127.0.0.1") -> Flask:
    door = _Door(services, key)
    site = Site(lambda: door.screen("").loaded.config, None, services.clock, in_console=True)
    app = site.app_on(host)
    app.config.update(MAX_CONTENT_LENGTH=MAX_FORM_BYTES, MAX_FORM_MEMORY_SIZE=MAX_FORM_BYTES)
    console = Blueprint("console", __name__, static_folder="static", static_url_path="/static/console")
    console.add_url_rule("/", "root", lambda: redirect(f"/{door.language()}/console.html"))
    for name, page in PAGES.items():
        view, methods = partial(door.answer, name, page), ["GET", "POST"] if page.act else ["GET"]
        console.add_url_rule(f"{FOLDER}/console{name and '-'}{name}.html", name or "home", view, methods=methods)
    console.after_request(_allow_own_script)
    app.register_blueprint(console)
    app.before_request(door.guard)
    app.register_error_handler(404, lambda _: door.refuse("not_found", 404))
    app.register_error_handler(413, lambda _: door.refuse("too_large", 413))
    return app


class _Door:
    def __init__(self, services: Services, key: str) -> None:
        self._services = services
        self._form_token = _derived(key, "forms")
        # Browsers share a host's cookies between its ports, and one person may run two forums.
        self._gate = Gate(f"forumbot_console_{_derived(key, 'cookie')[:8]}", key, services.clock)

    def guard(self) -> Response | tuple[str, int] | None:
        if request.endpoint in ("static", "console.static"):
            return None
        if "key" in request.args and request.method == "GET":
            return self._open(request.args["key"])
        if not self._gate.admits():
            return self.refuse("locked", 403)
        if request.method not in ("GET", "HEAD") and not self._is_own_form():
            return self.refuse("forged", 403)
        is_of_site = request.endpoint is not None and request.blueprint is None
        if is_of_site and self._services.workspace.current() is None:
            return redirect("/")
        return None

    def answer(self, name: str, page: Page, language: Language) -> Response:
        screen = self.screen(name)
        self._services.bot.follow_files()
        if page.needs_setup and screen.workspace.current() is None:
            return screen.go("")
        try:
            if request.method == "POST" and page.act and (answer := _attempt(page, screen)):
                return make_response(answer)
            return make_response(page.show(screen), *([422] if screen.error else []))
        except (UserError, ForumError, sqlite3.Error) as error:
            screen.fail(UserError(error) if isinstance(error, sqlite3.Error) else error)
            return make_response(screen.render("notice", key="unavailable"), 503)

    def screen(self, name: str) -> Screen:
        return Screen(self._services, self.language(), name, self._form_token)

    def language(self) -> Language:
        """The page's; else the forum's; else the browser's."""
        loaded = self._services.workspace.current()
        wanted = (
            request.path.split("/")[1],
            loaded and loaded.config.language,
            request.accept_languages.best_match(LANGUAGES),
        )
        return next((language for one in wanted for language in LANGUAGES if language == one), LANGUAGES[0])

    def refuse(self, key: str, status: int) -> tuple[str, int]:
        return Screen(self._services, self.language(), "").render("notice", key=key), status

    def _open(self, key: str) -> Response | tuple[str, int]:
        """The key leaves the address bar at once."""
        try:
            if self._gate.opens_to(key):
                return self._gate.let_in(redirect(f"/{self.language()}/console.html", 303), COOKIE_SECONDS)
        except TooManyGuesses:
            return self.refuse("throttled", 429)
        return self.refuse("locked", 403)

    def _is_own_form(self) -> bool:
        origin = request.headers.get("Origin")
        if origin is not None and origin.partition("://")[2] != request.host:
            return False
        return hmac.compare_digest(request.form.get("form_token", "").encode(), self._form_token.encode())


def _attempt(page: Page, screen: Screen) -> str | Response | None:
    """Whatever goes wrong, the form comes back."""
    try:
        return page.act(screen) if page.act else None
    except (UserError, ForumError) as error:
        screen.fail(error)
    except Exception as error:
        log.exception("A form of the console failed; please report this.")
        screen.error = Explained(Sentence("errors.fault"), detail=f"{type(error).__name__}: {error}")
    return None


def _derived(key: str, purpose: str) -> str:
    return hmac.new(key.encode(), purpose.encode(), "sha256").hexdigest()


def _allow_own_script(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    return response
