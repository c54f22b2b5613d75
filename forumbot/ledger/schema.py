"""The ledger's format. A released migration never changes: add another below it."""

from importlib.resources import files

from sqlite_utils import Database, Migrations

migrations = Migrations("forumbot")


@migrations()
def first_format(db: Database) -> None:
    for part in ("fights", "journal", "daemon"):
        db.executescript(files(__package__).joinpath(f"first_format/{part}.sql").read_text("utf-8"))


@migrations()
def second_format(db: Database) -> None:
    scripts = files(__package__).joinpath("second_format").iterdir()
    for script in sorted(scripts, key=lambda script: script.name):
        if script.name.endswith(".sql"):
            db.executescript(script.read_text("utf-8"))
