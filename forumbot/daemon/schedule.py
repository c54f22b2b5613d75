"""Repeats the poll in the background."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from apscheduler.executors.debug import DebugExecutor
from apscheduler.job import Job
from apscheduler.jobstores.memory import MemoryJobStore
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from forumbot.errors import UserError

log = logging.getLogger(__name__)


class _WhenThePollSays(BaseTrigger):  # type: ignore[misc]
    def __init__(self, poll: Callable[[], float], interval: float) -> None:
        self._poll, self._interval, self._wait = poll, interval, interval

    def run(self) -> None:
        self._wait = self._interval
        try:
            self._wait = self._poll()
        except UserError as error:
            log.error("%s", error)
        except Exception:
            log.exception("A poll failed; please report this.")

    def get_next_fire_time(self, previous: datetime | None, now: datetime) -> datetime:
        return max(now, datetime.now(UTC)) + timedelta(seconds=max(self._wait, 0.001))


class _DueOnWaking(MemoryJobStore):  # type: ignore[misc]
    """APScheduler goes by the time of day, so a clock set back would make it sleep that much longer."""

    woke_at = datetime.min.replace(tzinfo=UTC)

    def get_due_jobs(self, now: datetime) -> list[Job]:
        for job in self.get_all_jobs() if now < self.woke_at else ():
            job.next_run_time = now
            self.update_job(job)
        self.woke_at = now
        return list(super().get_due_jobs(now))


@contextmanager
def repeating(poll: Callable[[], float], interval: float, stopping: threading.Event) -> Iterator[None]:
    """`poll` gives the seconds to wait before the next."""
    trigger = _WhenThePollSays(poll, interval)
    # This executor runs the job in the scheduler's own thread, so the trigger is asked once the poll has answered.
    scheduler = BackgroundScheduler(
        executors={"default": DebugExecutor()}, jobstores={"default": _DueOnWaking()}, timezone=UTC
    )
    scheduler.add_job(trigger.run, trigger, next_run_time=datetime.now(UTC), misfire_grace_time=None)
    scheduler.start()
    try:
        yield
    finally:
        stopping.set()
        scheduler.shutdown()
        stopping.clear()
