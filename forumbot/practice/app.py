"""Puts the web application together, and keeps other sites out of it."""

import secrets
from collections.abc import Iterable
from functools import partial

from flask import Flask, abort, g, request
from werkzeug import Response
from werkzeug.routing import BaseConverter

from adapters import bbcode
from forumbot.languages import load
from forumbot.practice import accounts, addresses, browsing, dice, posting, visit
from forumbot.practice.board import Board
from forumbot.practice.markup import to_html
from forumbot.practice.records import Refusal
from forumbot.web.shared import LOOPBACK, host_name

_STATUS = {"not_found": 404}  # as on Forumactif, any other refusal is a 200 page


class _Slug(BaseConverter):
    regex = "[^/]*"  # it may be empty
    part_isolating = True


def create_app(board: Board, *, hosts: Iterable[str] = ()) -> Flask:
    """`hosts` are the names, besides loopback, that the board answers to."""
    app = Flask(__name__)
    app.extensions["board"] = board
    # Far above the board's own limit, so that a long post gets its form back rather than a bare 413.
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = 10 * board.max_bytes + 1_000_000
    app.url_map.converters["slug"] = _Slug
    for module in (accounts, browsing, posting):
        app.register_blueprint(module.routes)
    app.before_request(partial(_refuse_other_sites, {*LOOPBACK, *hosts}))
    app.after_request(_confine_page)
    app.register_error_handler(Refusal, lambda refusal: (visit.refusal_page(refusal), _STATUS.get(refusal.reason, 200)))
    app.register_error_handler(404, lambda _: (visit.refusal_page(Refusal("not_found")), 404))
    _equip_templates(app, board)
    return app


def _equip_templates(app: Flask, board: Board) -> None:
    words = load(board.language, "practice")
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        board=board,
        words=words,
        dice=dice,
        visitor=visit.visitor,
        form_tokens=visit.form_tokens,
        address=addresses.address,
        permalink=partial(addresses.permalink, page_size=board.page_size),
    )
    app.jinja_env.filters.update(
        html=partial(to_html, board=board),
        parse=bbcode.parse,
        date=lambda time: time.astimezone().strftime(words["board"]["date"]),
    )


def _refuse_other_sites(hosts: set[str]) -> None:
    """As "post as" needs no password, any page open in the same browser could otherwise write here."""
    g.nonce = secrets.token_urlsafe(12)
    if host_name(request.host) not in hosts:
        abort(400, "This board answers only on its own address.")
    if request.method != "POST":
        return
    own_origin = f"{request.scheme}://{request.host}"
    if (
        request.headers.get("Origin", own_origin) != own_origin
        or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
    ):
        abort(403, "This board accepts only its own forms.")


def _confine_page(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = (
        f"default-src 'self'; script-src 'self' 'nonce-{g.nonce}'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
