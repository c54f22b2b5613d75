"""Setting up: the system, and how the forum plays."""

from zoneinfo import available_timezones

from flask import request
from werkzeug import Response

from forumbot.languages import LANGUAGES
from forumbot.messages.operator import Mistake
from forumbot.site.console.pages.places import directory
from forumbot.site.console.screen import Screen


def show(screen: Screen) -> str:
    named = {language: screen.say(f"words.{language}") for language in LANGUAGES}
    zones, is_first = {name: name for name in sorted({"UTC", *available_timezones()})}, "first" in request.args
    return screen.render("game", languages_named=named, is_first=is_first, zones=zones)


def save(screen: Screen) -> Response:
    config, typed = screen.loaded.config, request.form.get("dice_account", "").strip()
    with directory(screen) as found:
        dice_account = found.member(typed)[0] if typed else None
    if dice_account in config.gms:
        raise Mistake("setup.dice_is_gm")
    language = request.form.get("language", config.language)
    changes = {"system": screen.system.name, "language": language, "dice_account": dice_account}
    changes["timezone"] = request.form.get("timezone", config.timezone)
    if ("duels" in request.form) != bool(config.watch.duels):  # a list of sections stays as it is
        changes["watch.duels"] = "duels" in request.form
    screen.change(changes)
    if "first" not in request.args:
        return screen.go("game", "saved")
    if config.forum.relay:
        return screen.go("relay", "relay_on")
    screen.services.checks.start(screen.services.workspace, screen.loaded.config)
    return screen.go("checks")
