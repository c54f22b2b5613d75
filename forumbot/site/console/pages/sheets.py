"""The saved sheets. A form becomes the commands that a GM would post, so it is checked and journalled alike."""

from dataclasses import replace

from flask import request
from werkzeug import Response

from adapters.forum import Account
from forumbot.audit.sealing import SealedDealer
from forumbot.clerk import NO_TOPIC, Clerk
from forumbot.errors import UserError
from forumbot.messages.operator import Mistake, plain
from forumbot.model.events import Notice
from forumbot.site import characters
from forumbot.site.console.journal import journalled, note
from forumbot.site.console.screen import Screen, action
from forumbot.site.console.sheet_form import SheetForm, command, examples, keyword, one_line
from forumbot.systems import Systems
from rules.text import fold


def listing(screen: Screen) -> str:
    system, language = screen.system, screen.loaded.config.language
    with screen.ledger() as ledger:
        saved = sorted(ledger.sheets.all(system.name), key=lambda one: (not one.is_player, fold(one.name)))
        pages = characters.cast(screen.view(ledger))
    histories = {one.name: page for one in saved if (page := characters.page_of(one.name)) in pages}
    rows = [(one, SheetForm.of(one, system, language)) for one in saved]
    return screen.render("sheets", kind="sheet", rows=rows, histories=histories)


def show(screen: Screen) -> str:
    system, language = screen.system, screen.loaded.config.language
    with screen.ledger() as ledger:
        saved = ledger.sheets.find(system.name, request.args.get("name", ""))
    form = SheetForm.of(saved, system, language)
    return screen.render("sheet", kind="sheet", saved=saved, form=form, examples=examples(system, language))


def act(screen: Screen) -> Response:
    return _remove(screen) if action() == "remove" else _save(screen)


def _remove(screen: Screen) -> Response:
    system, name = screen.system, request.args.get("name", "")
    with journalled(screen.services) as ledger:
        if saved := ledger.sheets.find(system.name, name):
            fights = filter(None, map(ledger.fights.latest, ledger.topics.running()))
            if any(fold(name) in map(fold, one.scene.fighters) for one in fights if one.settings.system == system.name):
                raise Mistake("sheets.fighting", name=saved.name)  # the fight would save it again
            ledger.sheets.remove(saved)
            note(ledger, Notice("sheet_removed", (saved.name,)), screen.services.clock())
    return screen.go("sheets", "sheet_removed", system=system.name)


def _save(screen: Screen) -> Response:
    loaded, system = screen.loaded, screen.system
    language, is_player = loaded.config.language, request.form.get("side") != "npc"
    form, account = SheetForm.sent(request.form, system, language), one_line(request.form.get("account", ""))
    owner = f"{keyword(language, 'account')} {account}, " if account and is_player else ""
    lines = [f"{command(language, 'pc' if is_player else 'npc')} {form.name} : {owner}{form.text}"]
    lines += [f"{command(language, 'weapon')} {form.name} : {weapon}" for weapon in form.weapons]
    with journalled(screen.services) as ledger:
        old = ledger.sheets.find(system.name, form.name)
        if old and fold(old.name) != fold(request.args.get("name", "")):
            raise Mistake("sheets.taken", name=old.name)
        if old and request.form.get("version") != SheetForm.of(old, system, language).version:
            raise Mistake("sheets.changed")
        lines += [f"{command(language, 'alias')} {form.name} : {alias}" for alias in (old.aliases if old else ())]
        house = replace(loaded.house, systems=Systems([system]))
        clerk = Clerk(ledger, house, SealedDealer(ledger), Account(""), loaded.npcs)
        author, is_secret = Account(plain(language, "words.console")), bool(old and old.is_secret)
        try:
            clerk.order(NO_TOPIC, author, "\n".join(lines), screen.services.clock(), is_private=is_secret)
        except UserError as refusal:
            raise Mistake.saying(str(refusal)) from None
        if ledger.sheets.find(system.name, form.name) is None:  # part of the name was read as something else
            raise Mistake("sheets.bad_name")
    return screen.go("sheets", "sheet_saved", system=system.name)
