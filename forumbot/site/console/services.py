"""All that the console keeps running behind its pages."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from apscheduler.schedulers.background import BackgroundScheduler

from forumbot.errors import UserError
from forumbot.site.console.backups import Backups
from forumbot.site.console.bot import Bot
from forumbot.site.console.checks import Checks
from forumbot.site.console.rehearsal import Rehearsal
from forumbot.site.console.visitor import Visitor
from forumbot.site.console.workspace import Workspace

log = logging.getLogger(__name__)

FOLLOW_SECONDS = 2
BACKUP_SECONDS = 600  # a PC is seldom on at a set hour, so the day's backup is made at the first chance


@dataclass(slots=True)
class Services:
    workspace: Workspace
    bot: Bot
    quit: Callable[[], None]
    clock: Callable[[], float] = time.time
    visitor: Visitor = field(default_factory=Visitor)
    checks: Checks = field(default_factory=Checks)
    rehearsal: Rehearsal = field(default_factory=Rehearsal)
    scheduler: BackgroundScheduler = field(default_factory=lambda: BackgroundScheduler(timezone=UTC))
    backup_error: UserError | None = None

    def poll_soon(self) -> None:
        """One may wait behind the one that is running, which could have missed the post in question."""
        poll = self.bot.poll_now
        self.scheduler.add_job(poll, id="poll", replace_existing=True, max_instances=2, misfire_grace_time=None)

    def back_up_daily(self) -> None:
        loaded = self.workspace.current()
        if loaded and loaded.config.database.exists():
            try:
                Backups(loaded.config.database).make_daily(self.clock())
                self.backup_error = None
            except UserError as error:
                log.error("%s", error)
                self.backup_error = error


@contextmanager
def started(path: Path, on_quit: Callable[[], None] = lambda: None) -> Iterator[Services]:
    workspace = Workspace(path)
    services = Services(workspace, Bot(workspace), on_quit)
    with ExitStack() as stack:
        for part in (services.bot, services.visitor, services.rehearsal):
            stack.enter_context(closing(part))
        services.bot.follow_files()
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        scheduler, now = services.scheduler, datetime.now(UTC)
        scheduler.add_job(services.bot.follow_files, "interval", seconds=FOLLOW_SECONDS)
        scheduler.add_job(
            services.back_up_daily, "interval", seconds=BACKUP_SECONDS, next_run_time=now, misfire_grace_time=None
        )
        scheduler.start()
        stack.callback(scheduler.shutdown)
        yield services
