"""Serves the pages, and lets moderators in."""

import logging
import re
import sqlite3
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from ipaddress import ip_address

from flask import Flask, abort, redirect, request
from werkzeug import Response

from forumbot.errors import UserError
from forumbot.languages import LANGUAGES, Language
from forumbot.ledger import Ledger
from forumbot.settings.config import Config
from forumbot.site import pages
from forumbot.site.addresses import Address, NoSuchPage
from forumbot.site.reader import CONTENT_POLICY, Reader
from forumbot.site.view import View
from forumbot.web.gate import Gate, TooManyGuesses
from forumbot.web.shared import LOOPBACK, host_name

log = logging.getLogger(__name__)

COOKIE = "forumbot_moderator"
COOKIE_SECONDS = 30 * 24 * 3600
MAX_FORM_BYTES = 10_000
FOLDER = f"/<any({', '.join(LANGUAGES)}):language>"
_OWN_PAGE = re.compile(r"(?!login\.|index\.html$)[\w-]+\.html(?:\?[\w=&%+.~-]*)?", re.ASCII)
_EVERY_INTERFACE = ("0.0.0.0", "::")
_HEADERS = {
    "Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(config: Config, token: str | None, clock: Callable[[], float] = time.time) -> Flask:
    """With no token there is no moderators' view."""
    site = Site(lambda: config, Gate(COOKIE, token, clock) if token else None, clock)
    app = site.app_on(config.site.host)
    app.add_url_rule("/", "home", lambda: redirect(f"{config.language}/index.html"))
    app.register_error_handler(404, lambda _: site.lost())
    if token:
        app.add_url_rule(f"{FOLDER}/login.html", view_func=site.log_in, methods=["POST"])
        app.add_url_rule(f"{FOLDER}/logout", view_func=site.log_out, methods=["POST"])
    return app


class Site:
    """The console adds its pages to these. It has a gate of its own, behind which everyone is a moderator."""

    def __init__(
        self, config: Callable[[], Config], gate: Gate | None, clock: Callable[[], float], *, in_console: bool = False
    ) -> None:
        self._current_config, self._gate, self._clock, self._in_console = config, gate, clock, in_console

    @property
    def _config(self) -> Config:
        return self._current_config()

    def app_on(self, host: str) -> Flask:
        app = Flask(__name__)
        app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_BYTES
        app.add_url_rule(f"{FOLDER}/", "folder", lambda language: redirect("index.html"))
        app.add_url_rule(f"{FOLDER}/<name>.html", view_func=self.page)
        app.before_request(partial(_refuse_other_sites, host))
        app.after_request(_confine)
        return app

    def page(self, language: Language, name: str) -> tuple[str, int]:
        address = Address(language, name).with_query({key: request.args.get(key) for key in pages.QUERY_KEYS})
        reader = self._reader(address, request.args.get("next", "") if name == "login" else address.url)
        if self._gate and (name == "login" or (name in pages.FOR_MODERATORS and not reader.is_moderator)):
            return reader.render("login", refusal=""), 200 if name == "login" else 403
        try:
            with Ledger.read(self._config.database) as ledger:
                config = self._config
                view = View(ledger, config.watch, is_moderator=reader.is_moderator, system_files=config.systems)
                return pages.render(reader, view), 200
        except NoSuchPage:
            return self._notice(reader, "not_found"), 404
        except (UserError, sqlite3.Error) as error:
            log.warning("The site cannot read the ledger: %s", error)
            return self._notice(reader, "no_ledger"), 503

    def lost(self) -> tuple[str, int]:
        """For an address at any depth, from which relative links must still lead home."""
        reader = self._reader(Address(self._config.language, "index"))
        return reader.render("lost", root="../" * (request.path.count("/") - 1)), 404

    def log_in(self, language: Language) -> Response | tuple[str, int]:
        reader = self._reader(Address(language, "login"), request.form.get("next", ""))
        try:
            if self._gate and self._gate.opens_to(request.form.get("token", "")):
                return self._gate.let_in(redirect(reader.asked_for or "index.html", 303), COOKIE_SECONDS)
        except TooManyGuesses:
            return reader.render("login", refusal="throttled"), 429
        return reader.render("login", refusal="refused"), 403

    def log_out(self, language: Language) -> Response:
        response = redirect(f"../{language}/index.html", 303)
        response.delete_cookie(COOKIE)
        return response

    def _notice(self, reader: Reader, key: str) -> str:
        return replace(reader, address=Address(reader.language, "index")).render("notice", key=key)

    def _reader(self, address: Address, asked_for: str = "") -> Reader:
        has_login = self._gate is not None
        is_moderator = self._in_console or (self._gate is not None and self._gate.admits())
        reader = Reader(self._config, address, self._clock(), is_moderator, has_login, in_console=self._in_console)
        return replace(reader, asked_for=asked_for) if _OWN_PAGE.fullmatch(asked_for) else reader


def _refuse_other_sites(own_host: str) -> None:
    name = host_name(request.host) or ""
    if name not in (*LOOPBACK, own_host.lower()) and not (own_host in _EVERY_INTERFACE and _is_numeric(name)):
        abort(400, "This site answers only on its own address. A proxy must send that address as the Host header.")
    if request.method == "POST" and request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        abort(403, "This site accepts only its own forms.")


def _is_numeric(name: str) -> bool:
    """No other site's name can be made to look like this."""
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _confine(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"  # a proxy must not hand a moderator's page to someone else
    return response
