"""The files themselves, for the keys that no form offers, and for mending a slip that was made in one."""

from pathlib import Path

from flask import request
from werkzeug import Response

from forumbot.messages.operator import Mistake
from forumbot.settings import editing, files
from forumbot.site.console import workspace
from forumbot.site.console.screen import Screen

USUAL_NAMES = {"house_rules": "house-rules.toml", "bestiary": "bestiary.toml", "texts": "texts.toml"}


def show(screen: Screen) -> str:
    key, path = _asked(screen)
    text = files.read_text(path) if path.exists() else ""
    return screen.render("file", key=key, paths=_paths(screen), text=text, version=screen.workspace.version(path))


def save(screen: Screen) -> Response:
    key, path = _asked(screen)

    def check(draft: Path) -> None:
        named = screen.workspace.named()
        if key == "config" or named is None:
            workspace.load(draft)
        else:
            changed = named.model_copy(update={key: draft})
            changed.npcs(changed.house())

    with screen.workspace.lock:
        if request.form.get("version") != screen.workspace.version(path):
            raise Mistake("files.changed")
        editing.write(path, screen.typed("text"), check)
    if key != "config" and not screen.workspace.value(key):
        screen.change({key: path.name})
    return screen.go("file", "saved", file=key)


def _paths(screen: Screen) -> dict[str, Path]:
    """TOML alone, so that no setting can turn this page on the password's file."""
    found, named = {"config": screen.workspace.path}, screen.workspace.named()
    if named:
        others = {key: getattr(named, key) or screen.workspace.beside(name) for key, name in USUAL_NAMES.items()}
        found |= {key: path for key, path in others.items() if path.suffix.lower() == ".toml"}
    return found


def _asked(screen: Screen) -> tuple[str, Path]:
    paths = _paths(screen)
    key = request.args.get("file", "")
    return (key, paths[key]) if key in paths else ("config", paths["config"])
