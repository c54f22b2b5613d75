"""Serves the console, at an address that carries its key."""

import html
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from forumbot.errors import UserError
from forumbot.settings import editing, files
from forumbot.site.console import services
from forumbot.site.console.app import create_app
from forumbot.web.serving import serve

USUAL_PORT = 8765
KEY_FILE = "forumbot.key"  # kept, so that a bookmark still works after a restart
SHORTCUT_FILE = "forumbot-console.html"  # opens the console on a double click
_KEY = re.compile(r"[\w-]{32,}", re.ASCII)
_SHORTCUT = '<!DOCTYPE html><meta http-equiv="refresh" content="0; url={0}"><a href="{0}">forumbot</a>\n'


class AlreadyOpen(Exception):
    def __init__(self, address: str) -> None:
        self.address = address


@contextmanager
def serve_console(
    config: Path, host: str = "127.0.0.1", port: int | None = None, on_quit: Callable[[], None] = lambda: None
) -> Iterator[str]:
    """Yields the address. With no `port`, it takes the usual one, or any if that is busy."""
    key = _key(config.with_name(KEY_FILE))
    with ExitStack() as stack:
        stack.enter_context(_only_console(config))
        app = create_app(stack.enter_context(services.started(config, on_quit)), key, host)
        try:
            url = stack.enter_context(serve(app, host, USUAL_PORT if port is None else port))
        except UserError:
            if port is not None:
                raise
            url = stack.enter_context(serve(app, host))
        address = f"{url}/?key={key}"
        editing.write(config.with_name(SHORTCUT_FILE), _SHORTCUT.format(html.escape(address)))
        yield address


def _key(file: Path) -> str:
    if not file.exists() or not _KEY.fullmatch(files.read_text(file).strip()):
        editing.write(file, f"{secrets.token_urlsafe(32)}\n")
    return files.read_text(file).strip()


@contextmanager
def _only_console(config: Path) -> Iterator[None]:
    lock = FileLock(config.with_name(f".{KEY_FILE}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        address = re.search(r'href="([^"]+)"', files.read_text(config.with_name(SHORTCUT_FILE)))
        if address is None:
            raise UserError(f"{config.parent}: a console is already running in this folder.") from None
        raise AlreadyOpen(html.unescape(address[1])) from None
    try:
        yield
    finally:
        lock.release()
