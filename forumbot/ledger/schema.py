"""The ledger's format. A released migration never changes: add another below it."""

from importlib.resources import files

from sqlite_utils import Database, Migrations

migrations = Migrations("forumbot")


@migrations()
def first_format(db: Database) -> None:
    for part in ("fights", "journal", "daemon"):
        db.executescript(files(__package__).joinpath(f"first_format/{part}.sql").read_text("utf-8"))
