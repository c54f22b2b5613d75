"""A forum's own system: its text, and beside it the mistakes, or the rules in plain words and a sample fight."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from flask import request
from werkzeug import Response

from adapters.tree import Node
from forumbot.languages import Language
from forumbot.messages.operator import Mistake, plain
from forumbot.offline.sample_fight import sample_fight
from forumbot.settings import editing, files
from forumbot.settings.config import Config
from forumbot.site.console.screen import Screen, action
from forumbot.systems.example import example
from forumbot.systems.explaining import Explainer
from forumbot.systems.loading import read_system
from forumbot.systems.mistakes import Mistake as Slip
from forumbot.systems.mistakes import Mistakes

RUNS = 30  # the page waits for them at each try


@dataclass(frozen=True, slots=True)
class Trial:
    mistakes: Sequence[Slip] = ()
    rules: Sequence[str] = ()
    posts: Sequence[tuple[str, Node]] = ()
    summary: str = ""


def show(screen: Screen) -> str:
    own, path = _own(screen), _asked(screen)
    language = _config(screen).language
    saved = files.read_text(path) if path else example(language, plain(language, "system.default_name"))
    text, version = screen.typed("text", saved), screen.workspace.version(path) if path else ""
    trial = _tried(text, screen.language)
    return screen.render("system", own=own, path=path, text=text, version=version, trial=trial, is_saved=text == saved)


def save(screen: Screen) -> str | Response:
    if action() != "save":
        return show(screen)
    workspace, config, text = screen.workspace, _config(screen), screen.typed("text")
    try:
        name = read_system(text).name
    except Mistakes:
        raise Mistake("system.not_saved") from None
    with workspace.lock:
        known = _asked(screen)
        path = known or workspace.beside(f"{name}.toml")
        if known is None and path.exists():
            raise Mistake("system.taken", path=path.name)
        if known and request.form.get("version") != workspace.version(known):
            raise Mistake("files.changed")
        changes: dict[str, object] = {} if known else {"systems": [*_listed(screen), path.name]}
        if "default" in request.form or _is_default(screen, known):
            changes["system"] = name
        others = [other for other in _own(screen).values() if other != path]

        def check(draft: Path) -> None:
            changed = config.model_copy(update={"systems": (*others, draft), "system": name})
            changed.npcs(changed.house())

        editing.write(path, text, check)
        workspace.change(changes, screen.language)
    return screen.go("system", "system_saved", file=path.name)


def _config(screen: Screen) -> Config:
    """Even if a system's file keeps the rest from loading, since this is the page that mends it."""
    return screen.workspace.named() or screen.loaded.config


def _own(screen: Screen) -> dict[str, Path]:
    found = (file for one in _config(screen).systems for file in (sorted(one.glob("*")) if one.is_dir() else [one]))
    return {path.name: path for path in found if path.suffix.lower() == ".toml"}


def _asked(screen: Screen) -> Path | None:
    own = _own(screen)
    return None if "new" in request.args else own.get(request.args.get("file") or next(iter(own), ""))


def _listed(screen: Screen) -> list[str]:
    listed = screen.workspace.value("systems") or []
    return listed if isinstance(listed, list) else [listed]


def _is_default(screen: Screen, path: Path | None) -> bool:
    """It stays the default if its name changes."""
    loaded = screen.workspace.current()
    return bool(path and loaded and loaded.house.systems.default.text == files.read_text(path))


@lru_cache(maxsize=8)
def _tried(text: str, language: Language) -> Trial:
    try:
        system = read_system(text)
    except Mistakes as error:
        return Trial(error.found)
    rules = list(Explainer(system.definition, system.wording, language).lines())
    return Trial((), rules, *sample_fight(system, language, RUNS))
