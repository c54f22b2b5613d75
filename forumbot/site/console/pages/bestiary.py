"""The bestiary: forms over its ordinary file."""

from pathlib import Path
from typing import Any

import tomlkit
from flask import request
from werkzeug import Response

from forumbot.errors import Refusal, UserError
from forumbot.messages.operator import Mistake
from forumbot.model.events import Notice
from forumbot.model.sheet import SavedSheet
from forumbot.settings import editing, files
from forumbot.site.console.journal import journalled, note
from forumbot.site.console.pages.files import USUAL_NAMES
from forumbot.site.console.screen import Screen, action
from forumbot.site.console.sheet_form import SheetForm, examples
from rules.errors import RuleError
from rules.text import fold

FILE = USUAL_NAMES["bestiary"]


def listing(screen: Screen) -> str:
    system, language = screen.system, screen.loaded.config.language
    rows = [(one, SheetForm.of(one, system, language)) for _, one in sorted(_npcs(screen).items())]
    return screen.render("sheets", kind="npc", rows=rows, histories={})


def show(screen: Screen) -> str:
    system, language = screen.system, screen.loaded.config.language
    saved = _npcs(screen).get(fold(request.args.get("name", "")))
    form = SheetForm.of(saved, system, language)
    return screen.render("sheet", kind="npc", saved=saved, form=form, examples=examples(system, language))


def save(screen: Screen) -> Response:
    config, was, is_removed = screen.loaded.config, request.args.get("name", ""), action() == "remove"
    path = config.bestiary or screen.workspace.beside(FILE)
    with screen.workspace.lock, journalled(screen.services) as ledger:
        document = _read(path)
        entries = document.setdefault("npc", tomlkit.aot())
        at = next((at for at, entry in enumerate(entries) if _is_entry(screen, document, entry, was)), None)
        if not is_removed:
            name = _fill(screen, entries, at, was)
        elif at is not None:
            name = str(entries.pop(at)["name"])
        else:
            raise Mistake("sheets.gone", name=was)
        notice = Notice("bestiary_removed" if is_removed else "bestiary_saved", values={"name": name})
        note(ledger, notice, screen.services.clock())
        editing.write(path, tomlkit.dumps(document), lambda draft: _check(screen, draft))
    screen.change({} if config.bestiary else {"bestiary": FILE})
    return screen.go("bestiary", "npc_removed" if is_removed else "sheet_saved", system=screen.system.name)


def _npcs(screen: Screen) -> dict[str, SavedSheet]:
    return {fold(one.name): one for one in screen.loaded.npcs if one.system == screen.system.name}


def _read(path: Path) -> Any:
    if not path.exists():
        return tomlkit.document()
    files.read_toml(path)  # for its plainer errors
    return tomlkit.parse(files.read_text(path))


def _is_entry(screen: Screen, document: Any, entry: Any, name: str) -> bool:
    system = entry.get("system") or document.get("system")
    is_for_system = not system or screen.loaded.house.systems.find(system) is screen.system
    return bool(name) and fold(entry.get("name", "")) == fold(name) and is_for_system


def _fill(screen: Screen, entries: Any, at: int | None, was: str) -> str:
    form = SheetForm.sent(request.form, screen.system, screen.loaded.config.language)
    if fold(form.name) != fold(was) and fold(form.name) in _npcs(screen):
        raise Mistake("sheets.taken", name=form.name)
    old = _npcs(screen).get(fold(was))
    if old and request.form.get("version") != SheetForm.of(old, screen.system, screen.loaded.config.language).version:
        raise Mistake("sheets.changed")
    if at is None:
        entries.append({"name": form.name, "system": screen.system.name})
    entry = entries[-1 if at is None else at]
    entry.update({"name": form.name, "sheet": form.text})
    if form.weapons or "weapons" in entry:
        entry["weapons"] = list(form.weapons)
    if "duel" in request.form or "duel" in entry:
        entry["duel"] = "duel" in request.form
    return form.name


def _check(screen: Screen, draft: Path) -> None:
    loaded = screen.loaded
    try:
        loaded.config.model_copy(update={"bestiary": draft}).npcs(loaded.house)
    except UserError as error:
        if isinstance(error.__cause__, Refusal | RuleError):
            raise screen.refusal(error.__cause__) from None
        raise
