"""One poll: list the sections, visit the topics that are due, and decide when to come back."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial

from adapters.browser import Elsewhere
from adapters.forum import Account, Forum, ForumError, NeedsPerson, Reason, Unavailable, Unreadable
from forumbot.audit.sealing import SealedDealer
from forumbot.clerk import Clerk
from forumbot.daemon import agenda, first_start, listing, schedule, sending, timekeeping, visiting, whereabouts
from forumbot.daemon.context import PollContext
from forumbot.daemon.pace import MINUTE, Pace
from forumbot.daemon.problems import Problems, printable
from forumbot.errors import UserError
from forumbot.ledger import Ledger
from forumbot.ledger.health import FORUM, STOPPING, Kind, PollState
from forumbot.ledger.topics import Section, Topic
from forumbot.procedure.ports import Dealer
from forumbot.procedure.update import NOBODY
from forumbot.settings.config import Config

log = logging.getLogger(__name__)

FAILURES_IN_A_ROW = 3  # then the trouble is the forum's, and the poll ends
FAILURES_TO_REPORT = 5
LONGEST_BACK_OFF = 15 * MINUTE


@dataclass(slots=True)
class Report:
    """What one poll did."""

    sections: int = 0
    topics: int = 0
    rereadings: int = 0
    posts: int = 0
    troubles: list[str] = field(default_factory=list)
    wait: float = 0  # until the next poll
    awaits_answer: bool = False  # to a question that was just asked


class Daemon:
    """It keeps nothing that matters in memory, so a cron run is as good as a process that stays."""

    def __init__(
        self,
        config: Config,
        ledger: Ledger,
        forum: Forum | None = None,
        dealer: Dealer | None = None,
        clock: Callable[[], float] = time.time,
        pace: Pace | None = None,
        send: visiting.Send = sending.send_next,
    ) -> None:
        self._config, self._ledger, self._clock, self._send = config, ledger, clock, send
        self._house = config.house()
        self._npcs = config.npcs(self._house)
        self._owns_forum = forum is None
        self._forum = forum or config.forum.connect()
        self._dealer = dealer or SealedDealer(ledger)
        self._pace = pace or Pace(config.watch.poll_interval)
        self._problems = Problems(ledger, clock)
        self._stopping = threading.Event()
        self._polling = threading.Lock()
        self._is_refused = False
        self._failures_in_a_row = 0
        self._ledger_trouble = ""
        self._until_poll = 0.0  # from the next step

    def poll(self, *, only_glances: bool = False) -> Report:
        report = Report(wait=self._pace.interval)
        with self._polling:
            try:
                self._poll(report, self._glance if only_glances else self._make_rounds)
                self._ledger_trouble = ""
            except sqlite3.Error as error:
                report.troubles.append(str(error))
                if self._ledger_trouble != str(error):
                    advice = "Free some disk space, or close the program that locks it; nothing is lost."
                    log.error("%s cannot be used (%s). %s", self._config.database, error, advice)
                self._ledger_trouble = str(error)
        return report

    def step(self) -> float:
        """A poll, or between two a glance at the topics that await an answer. It gives the seconds until the next."""
        is_glance = self._until_poll > 0
        report = self.poll(only_glances=is_glance)
        left = min(self._until_poll, report.wait) if is_glance else report.wait
        wait = min(left, self._pace.glance) if report.awaits_answer else left
        self._until_poll = left - wait
        return wait

    def running(self) -> AbstractContextManager[None]:
        """Polls in the background. Leaving the block waits for the topic in hand."""
        return schedule.repeating(self.step, self._pace.interval, self._stopping)

    def stop(self) -> None:
        """The poll in progress ends after the topic in hand. A signal handler may call this."""
        self._stopping.set()

    def close(self) -> None:
        self._forum.close()

    def _poll(self, report: Report, work: Callable[[PollContext, Report], None]) -> None:
        state = self._ledger.health.poll_state()
        now = self._clock()
        timekeeping.mend(self._ledger, self._clerk(NOBODY), state, now)
        state.last_news = state.last_news or now
        if state.poll_not_before <= now and not self._problems.has(FORUM, *STOPPING):
            try:
                self._failures_in_a_row = 0
                work(self._open_context(state), report)
            except NeedsPerson as error:
                self._is_refused = True
                advice = "The bot sends nothing more until you run `forumbot release`."
                self._problems.report("blocked", FORUM, f"{error} {advice}", error.reason)
            except Unavailable as error:
                report.troubles.append(printable(str(error)))
                state.poll_not_before = self._clock() + (error.retry_after or 0)
            self._take_stock(state, report)
        report.wait = self._wait(state)
        report.awaits_answer = bool(self._ledger.topics.asked_since(now - self._pace.glances_last))
        state.next_poll = self._clock() + report.wait
        with self._ledger.transaction():
            self._ledger.health.save(state)

    def _open_context(self, state: PollState) -> PollContext:
        config = self._config
        if self._is_refused and self._owns_forum:  # a client remembers a refusal, and the password may be new
            self._forum.close()
            self._forum, self._is_refused = config.forum.connect(), False
        bot = self._forum.log_in()
        if bot.id is None:
            raise NeedsPerson("The bot cannot find its own account's number. Run `forumbot doctor`.")
        if bot.id in (*config.gms, config.dice_account):
            raise NeedsPerson("The bot's account is also in `gms` or `dice_account`. Give it an account of its own.")
        ledger, forum, clerk, pace = self._ledger, self._forum, self._clerk(bot), self._pace
        return PollContext(
            ledger, forum, clerk, bot, config.language, config.watch, pace, self._clock, self._problems, state
        )

    def _clerk(self, bot: Account) -> Clerk:
        return Clerk(self._ledger, self._house, self._dealer, bot, self._npcs)

    def _glance(self, context: PollContext, report: Report) -> None:
        for call in agenda.glances(context):
            if not self._stopping.is_set():
                report.rereadings += self._visit(context, call, report)

    def _make_rounds(self, context: PollContext, report: Report) -> None:
        if first_start.finds_a_past(context):
            return
        self._problems.clear_unwatched(context.watch)
        for section in sorted(map(self._ledger.topics.section, context.watch.sections), key=lambda one: one.failures):
            if section.not_before <= self._clock() and not self._stopping.is_set():
                report.sections += self._survey(context, section, report)
        for call in agenda.due(context):
            if not self._stopping.is_set():
                report.topics += self._visit(context, call, report)
        for call in agenda.rereadings(context):
            if not self._stopping.is_set():
                report.rereadings += self._visit(context, call, report)

    def _survey(self, context: PollContext, section: Section, report: Report) -> bool:
        trouble = _attempt(partial(listing.survey, context, section))
        if trouble or section.failures:
            section = self._ledger.topics.section(section.id)
            section.failures = section.failures + 1 if trouble else 0
            is_lasting = trouble and not isinstance(trouble, Unavailable)
            section.not_before = self._clock() + self._pace.after_failures(section.failures) if is_lasting else 0
            with self._ledger.transaction():
                self._ledger.topics.save_section(section)
        return self._conclude(context, "section", section, trouble, report)

    def _visit(self, context: PollContext, call: agenda.Call, report: Report) -> bool:
        def attend() -> None:
            report.posts += visiting.attend(context, call, self._send)

        context.visited.add(call.topic.id)
        trouble = _attempt(attend)
        topic = self._ledger.topics.get(call.topic.id) or Topic(call.topic.id)  # as it was committed
        if trouble:
            whereabouts.note_trouble(context, topic, trouble)
        if (trouble or topic.whereabouts == "moved") and whereabouts.gives_up(context, topic, trouble):
            return False
        visiting.set_next_visit(context, topic, trouble)
        return self._conclude(context, "unreadable", topic, trouble, report)

    def _conclude(
        self, context: PollContext, kind: Kind, place: Section | Topic, trouble: Exception | None, report: Report
    ) -> bool:
        self._failures_in_a_row = self._failures_in_a_row + 1 if isinstance(trouble, Unavailable) else 0
        if trouble is None:
            self._problems.clear(place.id, kind)
            return True
        message = printable(_explain(place, trouble))
        reason = trouble.reason if isinstance(trouble, ForumError) else ""
        is_passing = isinstance(trouble, Unavailable) and (
            place.failures < FAILURES_TO_REPORT or context.poll_state.failures
        )
        known = self._ledger.health.problem(kind, place.id)
        if known and known.reason != reason and isinstance(trouble, Unreadable):
            self._problems.clear(place.id, kind)  # its advice no longer fits
        if not is_passing and self._problems.report(kind, place.id, message, reason) and _is_bug(trouble):
            log.error("Please report this fault.", exc_info=trouble)
        if isinstance(trouble, Unavailable):
            if trouble.retry_after or self._failures_in_a_row >= FAILURES_IN_A_ROW:
                raise trouble
            report.troubles.append(message)
        return False

    def _take_stock(self, state: PollState, report: Report) -> None:
        if report.troubles and not self._problems.has(FORUM, "unreachable"):
            log.info("%s", report.troubles[-1])
        if report.sections or report.topics or report.rereadings:
            state.failures, state.last_success = 0, self._clock()
            self._problems.clear(FORUM, "unreachable")
        elif report.troubles:
            state.failures += 1
            back_off = self._pace.after_failures(state.failures, LONGEST_BACK_OFF)
            state.poll_not_before = max(state.poll_not_before, self._clock() + back_off)
            if state.failures >= FAILURES_TO_REPORT:
                message = f"The forum cannot be reached. {report.troubles[-1]} The bot keeps trying, less often."
                self._problems.report("unreachable", FORUM, message)

    def _wait(self, state: PollState) -> float:
        now = self._clock()
        wait = self._pace.after_quiet(now - (state.last_news or now))
        if self._ledger.outbox.topics_due(now):
            flood_delay = state.send_not_before - now
            wait = min(flood_delay, self._pace.interval) if flood_delay > 0 else self._pace.interval
        return max(wait, state.poll_not_before - now)


def _attempt(action: Callable[[], None]) -> Exception | None:
    """Gives the trouble that concerns this section or topic alone."""
    try:
        action()
    except Elsewhere as error:
        return error
    except (sqlite3.OperationalError, NeedsPerson):
        raise
    except Exception as error:
        return error
    return None


def _is_bug(trouble: Exception) -> bool:
    return not isinstance(trouble, Unavailable | Unreadable | Elsewhere | UserError)


def _explain(place: Section | Topic, trouble: Exception) -> str:
    what = f"The bot met a fault of its own ({type(trouble).__name__})." if _is_bug(trouble) else str(trouble)
    if isinstance(place, Section):
        return f"Section {place.id} cannot be listed. {what}"
    is_missing = isinstance(trouble, Unreadable) and trouble.reason is Reason.TOPIC
    advice = f" If it is gone for good, run `forumbot release {place.id} --skip`."
    return f"Topic {place.id} cannot be read. {what}{advice if is_missing else ''}"
