"""Repeats the poll in the background."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from forumbot.errors import UserError

log = logging.getLogger(__name__)

LONGEST_TICK = 2.0


@contextmanager
def repeating(poll: Callable[[], float], interval: float, stopping: threading.Event) -> Iterator[None]:
    """`poll` gives the seconds to wait before the next.

    The job ticks at a fixed rate and skips its turn, since one that rescheduled itself would deadlock the shutdown.
    """
    due = time.monotonic()

    def tick() -> None:
        nonlocal due
        if time.monotonic() < due or stopping.is_set():
            return
        wait = interval
        try:
            wait = poll()
        except UserError as error:
            log.error("%s", error)
        except Exception:
            log.exception("A poll failed; please report this.")
        due = time.monotonic() + wait

    # It would warn of each tick that falls during a poll.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler = BackgroundScheduler(executors={"default": ThreadPoolExecutor(1)}, timezone=UTC)
    seconds = min(interval / 4, LONGEST_TICK)
    scheduler.add_job(tick, "interval", seconds=seconds, next_run_time=datetime.now(UTC), misfire_grace_time=None)
    scheduler.start()
    try:
        yield
    finally:
        stopping.set()
        scheduler.shutdown()
        stopping.clear()
