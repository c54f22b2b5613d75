"""Serves the pages, and lets moderators in."""

import hmac
import logging
import sqlite3
import time
from collections.abc import Callable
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
from forumbot.web.shared import LOOPBACK, host_name

log = logging.getLogger(__name__)

COOKIE = "forumbot_moderator"
COOKIE_SECONDS = 30 * 24 * 3600
MAX_FORM_BYTES = 10_000
_EVERY_INTERFACE = ("0.0.0.0", "::")
_HEADERS = {
    "Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(config: Config, token: str | None, clock: Callable[[], float] = time.time) -> Flask:
    """With no token there is no moderators' view."""
    site = _Site(config, token, clock)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_BYTES
    folder = f"/<any({', '.join(LANGUAGES)}):language>"
    app.add_url_rule("/", "home", lambda: redirect(f"{config.language}/index.html"))
    app.add_url_rule(f"{folder}/", "folder", lambda language: redirect("index.html"))
    app.add_url_rule(f"{folder}/<name>.html", view_func=site.page)
    if token:
        app.add_url_rule(f"{folder}/login.html", view_func=site.log_in, methods=["POST"])
        app.add_url_rule(f"{folder}/logout", view_func=site.log_out, methods=["POST"])
    app.register_error_handler(404, lambda _: site.lost())
    app.before_request(partial(_refuse_other_sites, config.site.host))
    app.after_request(_confine)
    return app


class _Site:
    def __init__(self, config: Config, token: str | None, clock: Callable[[], float]) -> None:
        self._config, self._clock = config, clock
        self._pass = _pass_for(token) if token else None

    def page(self, language: Language, name: str) -> tuple[str, int]:
        address = Address(language, name).with_query({key: request.args.get(key) for key in pages.QUERY_KEYS})
        reader = self._reader(address)
        if self._pass and (name == "login" or (name in pages.FOR_MODERATORS and not reader.is_moderator)):
            return reader.render("login", is_refused=False), 200 if name == "login" else 403
        try:
            with Ledger.read(self._config.database) as ledger:
                return pages.render(reader, View(ledger, self._config.watch, is_moderator=reader.is_moderator)), 200
        except NoSuchPage:
            return self._notice(language, "not_found"), 404
        except (UserError, sqlite3.Error) as error:
            log.warning("The site cannot read the ledger: %s", error)
            return self._notice(language, "no_ledger"), 503

    def lost(self) -> tuple[str, int]:
        """For an address at any depth, from which relative links must still lead home."""
        reader = self._reader(Address(self._config.language, "index"))
        return reader.render("lost", root="../" * (request.path.count("/") - 1)), 404

    def log_in(self, language: Language) -> Response | tuple[str, int]:
        offered = _pass_for(request.form.get("token", ""))
        if not self._admits(offered):
            return self._reader(Address(language, "login")).render("login", is_refused=True), 403
        response = redirect("index.html", 303)
        # Behind a proxy, only the browser knows that the site is on HTTPS.
        is_secure = request.headers.get("Origin", "").startswith("https:")
        response.set_cookie(COOKIE, offered, COOKIE_SECONDS, secure=is_secure, httponly=True, samesite="Lax")
        return response

    def log_out(self, language: Language) -> Response:
        response = redirect(f"../{language}/index.html", 303)
        response.delete_cookie(COOKIE)
        return response

    def _notice(self, language: Language, key: str) -> str:
        return self._reader(Address(language, "index")).render("notice", key=key)

    def _reader(self, address: Address) -> Reader:
        is_moderator = self._admits(request.cookies.get(COOKIE, ""))
        return Reader(self._config, address, self._clock(), is_moderator, has_login=self._pass is not None)

    def _admits(self, offered: str) -> bool:
        return self._pass is not None and hmac.compare_digest(offered.encode(), self._pass.encode())


def _pass_for(token: str) -> str:
    """What the cookie holds. It has a fixed length, does not give the token away, and lapses when that changes."""
    return hmac.new(token.strip().encode(), COOKIE.encode(), "sha256").hexdigest()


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
    response.headers.update(_HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"  # a proxy must not hand a moderator's page to someone else
    return response
