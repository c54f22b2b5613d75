"""Logging in and out, "post as", and profiles."""

import hmac
import re

from flask import Blueprint, redirect, render_template, request
from werkzeug import Response

from forumbot.practice.records import Member, Refusal
from forumbot.practice.visit import SESSION_COOKIE, board, session_token

routes = Blueprint("accounts", __name__)

_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")
_YEAR = 365 * 24 * 3600


@routes.get("/login")
def login_form() -> str:
    return render_template("login.html", back=_way_back())


@routes.post("/login")
def log_in() -> Response | str:
    member = board().member_named(request.form.get("username", ""))
    password = request.form.get("password", "")
    if member and member.password and hmac.compare_digest(member.password.encode(), password.encode()):
        return _become(member)
    return render_template("login.html", back=_way_back(), error=Refusal("bad_password").explain(board().language))


@routes.post("/as")
def post_as() -> Response:
    """Takes any part with no password; a new name makes a new member."""
    name = request.form.get("name", "")
    with board().mutex:
        member = board().member_named(name) or board().add_member(name)
    if member.is_bot:
        raise Refusal("name_taken", name=member.name)
    return _become(member)


@routes.post("/logout")
def log_out() -> Response:
    board().close_session(session_token())
    response = redirect("/")
    response.delete_cookie(SESSION_COOKIE)
    return response


@routes.get("/u<int:member_id>")
def profile(member_id: int) -> str:
    for member in board().members():
        if member.id == member_id:
            return render_template("profile.html", shown=member)
    raise Refusal("not_found")


def _become(member: Member) -> Response:
    board().close_session(session_token())
    response = redirect(_way_back())
    lifetime = _YEAR if "autologin" in request.form else None
    response.set_cookie(SESSION_COOKIE, board().open_session(member), lifetime, httponly=True, samesite="Lax")
    return response


def _way_back() -> str:
    path = request.values.get("redirect", "")
    return path if _LOCAL_PATH.fullmatch(path) else "/"
