"""Setting up: the sections, the GMs and the staff topic, all by name."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from flask import request
from werkzeug import Response

from adapters.forum import ForumError
from forumbot.errors import UserError
from forumbot.messages import operator
from forumbot.messages.operator import Mistake
from forumbot.settings.editing import Named
from forumbot.settings.naming import Directory, Entry
from forumbot.site.console.screen import Screen

MEMBERS_OFFERED = 30


def show(screen: Screen) -> str | Response:
    workspace, unlisted = screen.workspace, None
    if not (workspace.value("forum.account") or workspace.value("forum.relay")):
        return screen.go("account")
    sections = workspace.names("watch.sections")
    try:
        with directory(screen) as found:
            listed = {one.id: one.title for one in found.forum().list_sections()} if found.forum else {}
            sections = listed | {number: name for number, name in sections.items() if number not in listed}
    except (UserError, ForumError) as error:
        unlisted = operator.explained(error)
    members = _members(screen) if _is_relay(screen) else workspace.names("gms")
    screen.services.visitor.sections = sections
    return screen.render("places", is_relay=_is_relay(screen), sections=sections, members=members, unlisted=unlisted)


def save(screen: Screen) -> Response:
    workspace, is_first = screen.workspace, screen.workspace.current() is None
    changes: dict[str, object] = {}
    with directory(screen) as found:
        if not _is_relay(screen):
            sections = _chosen("sections", found.section)
            if not sections and not workspace.value("watch.topics"):
                raise Mistake("setup.no_sections")
            changes = {"watch.sections": Named(sections), "forum.relay": None}
            for key in ("watch.public_sections", "watch.duels"):
                if listed := workspace.names(key):
                    changes[key] = Named({one: name for one, name in listed.items() if one in sections})
        gms, staff = _chosen("gms", found.member), _chosen("staff", found.topic)
        if not gms:
            raise Mistake("setup.no_gms")
        with suppress(ForumError):  # the GMs can be changed while the forum is down
            if found.forum and (bot := found.forum().log_in()).id in gms:
                raise Mistake("findings.shared_account", name=bot.name)
    screen.change(changes | {"gms": Named(gms), "watch.staff_topics": Named(staff)})
    return screen.go("game", first=1) if is_first else screen.go("places", "saved")


@contextmanager
def directory(screen: Screen) -> Iterator[Directory]:
    settings, visitor = screen.workspace.forum().model_copy(update={"relay": False}), screen.services.visitor
    with ExitStack() as stack:
        forum = None if _is_relay(screen) else lambda: stack.enter_context(visitor.on(settings))
        if forum and _is_blocked(screen):
            forum = None
        yield Directory(settings.layout, forum, _members(screen), visitor.sections)


def _is_relay(screen: Screen) -> bool:
    return bool(screen.workspace.value("forum.relay")) and "leave_relay" not in request.args


def _is_blocked(screen: Screen) -> bool:
    """A forum that has refused the bot gets no request until a person says so."""
    if screen.workspace.current() is None or screen.workspace.value("forum.relay"):
        return False
    with screen.ledger() as ledger:
        return any(problem.kind == "blocked" for problem in ledger.health.problems())


def _members(screen: Screen) -> dict[int, str]:
    """The GMs, then those whose posts the bot has seen lately."""
    seen = dict(screen.services.visitor.authors)
    if screen.workspace.current():
        query = (
            "SELECT author_id, author, max(id) FROM posts WHERE author_id GROUP BY author_id ORDER BY 3 DESC LIMIT ?"
        )
        with screen.ledger() as ledger:
            seen |= {number: name for number, name, _ in ledger.db.execute(query, [MEMBERS_OFFERED])}
    return {number: seen.get(number, name) for number, name in screen.workspace.names("gms").items()} | seen


def _chosen(field: str, find: Callable[[str], Entry]) -> dict[int, str]:
    """The boxes that are ticked, and the names that are typed below them."""
    typed = [*request.form.getlist(field), *request.form.get(f"more_{field}", "").splitlines()]
    return dict(find(one) for one in typed if one.strip())
