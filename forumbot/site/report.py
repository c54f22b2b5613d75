"""Writes the site as static files. Each ends with a stamp, so that a later run knows which files are its own."""

import os
import shutil
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from forumbot.errors import UserError
from forumbot.languages import LANGUAGES
from forumbot.ledger import Ledger
from forumbot.settings.config import Config
from forumbot.site import pages
from forumbot.site.addresses import Address
from forumbot.site.reader import Reader
from forumbot.site.view import View

ENTRANCE = "index.html"
_FOLDERS = (*LANGUAGES, "static")


def write_report(config: Config, folder: Path, now: float, *, for_moderators: bool) -> int:
    """Gives the number of files. If another's file is in the way, nothing is changed."""
    try:
        with Ledger.read(config.database) as ledger, TemporaryDirectory() as scratch:
            _check_folder(folder, for_moderators)
            view = View(ledger, config.watch, is_moderator=for_moderators, system_files=config.systems)
            names = []
            for name, content in _contents(config, view, now, for_moderators):
                if os.path.lexists(folder / name) and not _is_own(folder, name):
                    raise UserError(f"{folder / name}: `report` did not write this. Move it, or choose another folder.")
                draft = Path(scratch, name)
                draft.parent.mkdir(exist_ok=True)
                draft.write_bytes(content.encode() + _stamp(name))
                names.append(name)
            _install(Path(scratch), folder, names, for_moderators)
    except OSError as error:
        raise UserError(f"{folder}: cannot be written ({error.strerror}). Check the path and its rights.") from error
    return len(names)


def _check_folder(folder: Path, for_moderators: bool) -> None:
    is_public = _is_own(folder, ENTRANCE) and not _is_own(folder, f"{LANGUAGES[0]}/{pages.FOR_MODERATORS[0]}.html")
    if for_moderators and is_public:
        raise UserError(f"{folder}: holds a public report, which may be online. Write the moderators' one elsewhere.")


def _contents(config: Config, view: View, now: float, for_moderators: bool) -> Iterator[tuple[str, str]]:
    home = Address(config.language, "index")
    known, waiting = {home}, [home]

    def note(address: Address) -> None:
        if address not in known:
            known.add(address)
            waiting.append(address)

    yield ENTRANCE, Reader(config, home, now, for_moderators).render("entrance")
    for asset in files(__package__).joinpath("static").iterdir():
        yield f"static/{asset.name}", asset.read_text("utf-8")
    while waiting:
        address = waiting.pop()
        reader = Reader(config, address, now, for_moderators, on_link=note)
        yield f"{address.language}/{address.file_name}", pages.render(reader, view)


def _install(drafts: Path, folder: Path, names: list[str], for_moderators: bool) -> None:
    """An unchanged file keeps its date, so that an upload can skip it."""
    folder.mkdir(0o700 if for_moderators else 0o777, parents=True, exist_ok=True)
    for name in _FOLDERS:
        (folder / name).mkdir(exist_ok=True)
    there = {f"{name}/{path.name}" for name in _FOLDERS for path in (folder / name).iterdir()}
    for name in there.difference(names):
        if _is_own(folder, name):
            (folder / name).unlink()
    for name in names:
        if not (folder / name).exists() or (folder / name).read_bytes() != (drafts / name).read_bytes():
            shutil.move(drafts / name, folder / name)


def _stamp(name: str) -> bytes:
    """It names the file, so a copy that someone keeps under another name is theirs."""
    words = f"Written by `forumbot report` as {name}"
    return (f"\n/* {words} */\n" if name.endswith(".css") else f"\n<!-- {words} -->\n").encode()


def _is_own(folder: Path, name: str) -> bool:
    path = folder / name
    return path.is_file() and not path.is_symlink() and path.read_bytes().endswith(_stamp(name))
