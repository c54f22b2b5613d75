"""The advice that each fight's thread has had, so that none is given twice."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlite_utils import Database


@contextmanager
def advice_of(db: Database, fight: str) -> Iterator[set[str]]:
    """What is added to the set is kept."""
    known = {row[0] for row in db.execute("SELECT subject FROM advice WHERE fight = ?", [fight])}
    given = set(known)
    yield given
    for subject in given - known:
        db.execute("INSERT INTO advice (fight, subject) VALUES (?, ?)", [fight, subject])
