"""Opens the SQLite file, and says plainly why it cannot."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout
from sqlite_utils import Database

from forumbot.errors import UserError
from forumbot.ledger.schema import migrations

BUSY_SECONDS = 10


def in_memory() -> Database:
    db = _connect(":memory:")
    migrations.apply(db)
    return db


def open_for_writing(path: Path) -> Database:
    with _explained(path):
        # It holds secret sheets and seeds that are still sealed.
        os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
        db = _connect(_address(path, "rw"))
        _check_format(db, path, may_be_empty=True)
        db.execute("PRAGMA journal_mode = WAL")
        # A commit lost to a power cut could mean a post sent twice.
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA secure_delete = ON")
        migrations.apply(db)
        return db


def open_for_reading(path: Path) -> Database:
    if not path.is_file():
        raise UserError(f"{path}: there is no ledger here. Give its path with --database, or run `forumbot run` first.")
    with _explained(path):
        db = _connect(_address(path, "ro"))
        _check_format(db, path, may_be_empty=False)
        return _upgraded_copy(db) if migrations.pending(db) else db


def open_copy(path: Path) -> Database:
    """Changes to it are thrown away."""
    if not path.exists():
        return in_memory()
    with _explained(path):
        return _upgraded_copy(open_for_reading(path))


def back_up(path: Path, destination: Path) -> None:
    """A consistent copy, even while the daemon writes. It takes its name only once it is whole."""
    if os.path.lexists(destination):
        raise UserError(f"{destination}: this already exists. Give the name of a new file.")
    with closing(open_for_reading(path)) as db:
        try:
            with TemporaryDirectory(dir=destination.parent) as folder:
                draft = Path(folder, "ledger")
                draft.touch(0o600)
                with closing(sqlite3.connect(draft)) as copy:
                    db.conn.backup(copy)
                    copy.execute("PRAGMA journal_mode = DELETE")  # one file, with nothing beside it
                    is_sound = copy.execute("PRAGMA quick_check").fetchone()[0] == "ok"
                if not is_sound:
                    raise UserError(f"{path}: this ledger is damaged, so no copy was kept. Restore a backup.")
                draft.rename(destination)
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise UserError(f"{destination}: cannot be written ({reason}). Check the folder and the disk.") from error


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """The system lifts the lock when the process ends, however it ends."""
    if not path.parent.is_dir():
        raise UserError(f"{path}: there is no such folder. Create it, or change `database`.")
    with _explained(path):
        lock = FileLock(f"{path.resolve()}.lock", blocking=False, thread_local=False)  # any thread may release it
        try:
            lock.acquire()
        except Timeout:
            raise UserError(f"{path}: another forumbot is running on this ledger. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()


def _upgraded_copy(db: Database) -> Database:
    """An older ledger is read through a temporary copy, which SQLite deletes by itself."""
    copy = _connect("")
    db.conn.backup(copy.conn)
    db.close()
    migrations.apply(copy)
    return copy


def _address(path: Path, mode: str) -> str:
    """SQLite refuses a host in an address, so the server of a Windows network path goes in the path."""
    address = re.sub(r"^file://(?=[^/])", "file:////", path.resolve().as_uri())
    return f"{address}?mode={mode}"


def _connect(address: str) -> Database:
    # The scheduler runs polls in a thread of its own, one at a time.
    connection = sqlite3.connect(address, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
    return Database(connection, execute_plugins=False)


def _check_format(db: Database, path: Path, *, may_be_empty: bool) -> None:
    applied = {migration.name for migration in migrations.applied(db)}
    known = {migration.name for migration in migrations.pending(Database(memory=True, execute_plugins=False))}
    is_foreign = not applied and (not may_be_empty or set(db.table_names()) - {migrations.migrations_table})
    if is_foreign or applied - known:
        db.close()
        if is_foreign:
            raise UserError(f"{path}: this is not a forumbot ledger. Check the path.")
        raise UserError(f"{path}: this ledger was written by a newer forumbot. Upgrade forumbot; nothing was changed.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"{path}: cannot be opened ({error.strerror}). Check the folder and its rights.") from error
    except sqlite3.Error as error:
        raise UserError(
            f"{path}: cannot be used as a ledger ({error}). Check the path, or restore a backup."
        ) from error
