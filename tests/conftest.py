import gc
import logging
import ssl
from functools import cache

import pytest

from forumbot.ledger import database
from forumbot.web import serving


def pytest_collection_finish():
    """Or each full collection walks through every module and every test's parameters."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def cheap_starts():
    """Thousands of tests start a ledger, a client or a server: some 30, 50 and 100 ms each time, unaided."""
    blank = database.in_memory().conn.serialize()

    def copy_of_blank():
        db = database._connect(":memory:")
        db.conn.deserialize(blank)
        return db

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "in_memory", copy_of_blank)
        patch.setattr(ssl, "create_default_context", cache(ssl.create_default_context))  # it reads every certificate
        patch.setattr(serving, "STOP_SECONDS", 0.01)
        yield


class _Faults(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.errors = []

    def emit(self, record):
        if record.exc_info:
            self.errors.append(record.exc_info[1])


@pytest.fixture(autouse=True)
def swallowed_faults():
    """The clerk survives its own faults, which must not hide them. A test that expects one takes it off the list."""
    handler, logger = _Faults(), logging.getLogger("forumbot.clerk")
    logger.addHandler(handler)
    yield handler.errors
    logger.removeHandler(handler)
    if handler.errors:
        raise handler.errors[0]
