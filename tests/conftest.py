import logging

import pytest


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
