"""Every day: how the bot is doing, what needs a person, and the fights."""

from contextlib import suppress
from dataclasses import replace

from flask import abort, request, send_file
from werkzeug import Response

from forumbot.daemon.releasing import release
from forumbot.errors import UserError
from forumbot.ledger import Ledger
from forumbot.ledger.health import STOPPING
from forumbot.settings import autostart
from forumbot.site.console import troubles
from forumbot.site.console.backups import DAYS_KEPT, Backups
from forumbot.site.console.screen import Screen, action

FINISHED_SHOWN = 3
_RELEASES = {"retry": False, "resend": False, "go_on": False, "start_afresh": False, "skip": True, "close": True}


def show(screen: Screen) -> str:
    if screen.workspace.current() is None:
        return screen.render("welcome")
    with screen.ledger() as ledger:
        view = screen.view(ledger)
        # What the site shows to the public is of no concern here, and its badge would puzzle a GM.
        fights = [replace(fight, is_public=True) for fight in view.fights.values() if fight.number]
        return screen.render_with_site(
            "home",
            state=_state(screen, ledger),
            last_read=ledger.health.poll_state().last_success,
            troubles=list(troubles.troubles(screen.services, ledger)),
            remedy_pages=troubles.PAGES,
            view=view,
            fights=fights[: sum(fight.is_running for fight in fights) + FINISHED_SHOWN],
            backups=Backups(screen.loaded.config.database).all(),
            days_kept=DAYS_KEPT,
            starts_at_login=autostart.is_on(screen.workspace.path),
        )


def act(screen: Screen) -> str | Response:
    services, path = screen.services, screen.workspace.path
    if action() == "quit":
        services.quit()
        return screen.render("notice", key="stopped")
    if action() in _RELEASES:
        mend(screen, request.form.get("topic", None, int), skips=_RELEASES[action()])
        return screen.go("", "released")
    if action() == "use_relay":
        screen.change({"forum.relay": True})
        return screen.go("relay", "relay_on")
    deed, done = {
        "pause": (services.bot.pause, ""),
        "resume": (services.bot.resume, ""),
        "poll": (services.poll_soon, "polling"),
        "back_up": (lambda: _back_up(screen), "backed_up"),
        "rehearse": (lambda: services.rehearsal.start(screen.language), "rehearsing"),
        "end_rehearsal": (services.rehearsal.close, ""),
        "autostart_on": (lambda: autostart.turn_on(path), "saved"),
        "autostart_off": (autostart.turn_off, "saved"),
    }.get(action(), (lambda: None, ""))
    deed()
    return screen.go("", done)


def mend(screen: Screen, topic: int | None, *, skips: bool = False, only: str = "") -> None:
    with screen.services.bot.writing() as ledger, suppress(UserError):  # it mended itself meanwhile
        if not only or any(problem.kind == only for problem in ledger.health.problems()):
            release(ledger, topic, skips=skips)
    screen.services.poll_soon()


def download(screen: Screen) -> Response:
    paths = {path.name: path for path in Backups(screen.loaded.config.database).all()}
    return send_file(paths.get(request.args.get("name", "")) or abort(404), as_attachment=True)


def _back_up(screen: Screen) -> None:
    Backups(screen.loaded.config.database).make(screen.services.clock())
    screen.services.back_up_daily()


def _state(screen: Screen, ledger: Ledger) -> str:
    state, kinds = screen.services.bot.state, {problem.kind for problem in ledger.health.problems()}
    if state != "running":
        return state
    if kinds & set(STOPPING):
        return "blocked"
    return "retrying" if ledger.health.poll_state().failures else "troubled" if kinds else "running"
