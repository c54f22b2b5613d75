"""The request in hand: its board, who makes it, and what that person may see."""

import hmac
import secrets
from typing import cast

from flask import abort, current_app, redirect, render_template, request, url_for

from forumbot.practice.board import Board
from forumbot.practice.records import Member, Refusal, Section, Topic

SESSION_COOKIE = "fa_practice_sid"


def board() -> Board:
    return cast(Board, current_app.extensions["board"])


def session_token() -> str:
    return request.cookies.get(SESSION_COOKIE, "")


def visitor() -> Member | None:
    return board().session_member(session_token())


def require_member() -> Member:
    member = visitor()
    if member is None:
        back = request.full_path.rstrip("?") if request.method == "GET" else "/"
        abort(redirect(url_for("accounts.login_form", redirect=back)))
    return member


def open_section(section_id: int) -> Section:
    section = board().section(section_id)
    if not section.is_open_to(visitor()):
        require_member()
        raise Refusal("staff_only")
    return section


def open_topic(topic_id: int) -> Topic:
    topic = board().topic(topic_id)
    open_section(topic.section_id)
    return topic


def number(name: str) -> int:
    """A parameter of the query or the form; 0, which is nobody's id, if it is missing or not a number."""
    return max(request.values.get(name, 0, type=int), 0)


def form_tokens() -> tuple[str, str]:
    """The two `auth[]` fields. A client that keeps only one field of each name is refused."""
    nonce = secrets.token_hex(16)
    return nonce, _sign(nonce)


def check_form_tokens() -> None:
    tokens = request.form.getlist("auth[]")
    if len(tokens) != 2 or not hmac.compare_digest(_sign(tokens[0]).encode(), tokens[1].encode()):
        raise Refusal("bad_form")


def _sign(nonce: str) -> str:
    return hmac.new(session_token().encode(), nonce.encode(), "sha256").hexdigest()[:32]


def refusal_page(refusal: Refusal) -> str:
    return render_template("notice.html", error=refusal.explain(board().language))
