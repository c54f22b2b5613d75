"""Time: reminders, the deadline, read-backs that nobody contests, and the GM's `!suite`."""

from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.fight import Clock, Fight, Wait
from forumbot.procedure.declaring import holds, roll_call
from forumbot.procedure.duels import refereeing
from forumbot.procedure.inputs import ReplySeen
from forumbot.procedure.resolving import narrations
from forumbot.procedure.resolving.rounds import advance
from forumbot.procedure.rolling import groups
from forumbot.procedure.update import Update

DAY = 24 * 3600
ROUNDS_UNATTENDED = 3  # or standing orders would keep an abandoned fight posting for ever
REMINDER_SHARE = 0.75
REMINDER_WITHOUT_DEADLINE = 3 * DAY
GM_REMINDERS = (7 * DAY, 21 * DAY, 60 * DAY)  # after the deadline or the first reminder; then the bot lets it rest


def reply_seen(update: Update, seen: ReplySeen) -> None:
    """Only from now on does the wait count."""
    fight, clock = update.fight, update.fight.clock
    if fight.is_running and seen.prompt == fight.prompt and clock.prompt_post is None:
        clock.prompt_post, clock.counted_to = seen.post, update.now
    if seen.is_last:
        holds.mark_shown(fight, seen.post, update.now)
        fight.request = fight.request and replace(fight.request, is_shown=True)


def start_afresh(fight: Fight) -> None:
    """Or a deadline long past would fire at once."""
    fight.prompt, fight.clock = fight.prompt + 1, Clock()
    holds.mark_unshown(fight)


def skip_time(fight: Fight, since: float, now: float) -> None:
    def carried(moment: float) -> float:
        """When the clock goes back, what is already in the past was timed before it went wrong."""
        return moment + now - since if moment > (now if now < since else 0) else moment

    fight.clock.counted_to = carried(fight.clock.counted_to)
    for seat in fight.seats.values():
        seat.away_until = carried(seat.away_until)
    for hold in fight.round.holds + fight.next_round.holds:
        hold.shown_at = carried(hold.shown_at)


def silence_alarm(fight: Fight) -> None:
    fight.clock.has_expired, fight.clock.gm_reminders = True, len(GM_REMINDERS)
    holds.mark_unshown(fight)
    for group in fight.groups:
        group.told_at = None


def run_clock(fight: Fight, now: float) -> None:
    clock = fight.clock
    if fight.wait is None or clock.prompt_post is None:
        return
    if fight.status == "open":
        clock.elapsed += max(now - _counts_from(fight), 0)
    clock.counted_to = max(clock.counted_to, now)


def next_alarm(fight: Fight) -> float | None:
    alarms = (_wait_alarm(fight), holds.next_alarm(fight)) if fight.status == "open" else ()
    return min((alarm for alarm in (*alarms, groups.next_alarm(fight)) if alarm is not None), default=None)


def tick(update: Update) -> None:
    fight = update.fight
    groups.stop_waiting(update, is_due_only=True)
    if fight.status != "open":
        return
    run_clock(fight, update.now)
    holds.release_lapsed(fight, update.now)
    advance(update)
    alarm = _wait_alarm(fight)
    if alarm is not None and alarm <= update.now and fight.wait and fight.status == "open":
        _ring(update, fight.wait)


def stop_waiting(update: Update, wait: Wait | None) -> None:
    """`!suite` is about the wait that the GM had before his eyes, never about the one that his own post opens."""
    fight = update.fight
    holds.release_shown(fight)
    if wait is None or wait.reason in ("roster", "intentions"):
        for name in roll_call.missing(update):
            roll_call.play_for(update, name)
    elif wait.reason == "trait":
        raise Refusal("missing_trait", name=wait.fighters[0], trait=wait.trait)
    elif wait.reason == "narration":
        narrations.excuse(update, wait.fighters)
    elif fight.step and wait.reason == "validation":
        fight.step.is_validated, fight.round.is_validated, fight.is_undone = True, fight.is_fast, False
    elif fight.step and wait.reason in ("dice", "undone"):
        fight.step.is_forced, fight.is_undone = True, False


def _wait_alarm(fight: Fight) -> float | None:
    clock, deadline = fight.clock, fight.settings.deadline
    if clock.prompt_post is None:
        return None
    if _is_overdue(fight):
        needs_gm = fight.gm is not None and (clock.has_expired or fight.awaits_gm)
        if not needs_gm or clock.gm_reminders >= len(GM_REMINDERS):
            return None
        mark = (deadline or REMINDER_WITHOUT_DEADLINE) + GM_REMINDERS[clock.gm_reminders]
    else:
        mark = REMINDER_WITHOUT_DEADLINE if not deadline else deadline * (1 if clock.has_reminded else REMINDER_SHARE)
    return _counts_from(fight) + mark - clock.elapsed


def _is_overdue(fight: Fight) -> bool:
    return fight.clock.has_expired or (fight.clock.has_reminded and not fight.settings.deadline)


def _ring(update: Update, wait: Wait) -> None:
    fight, clock, deadline = update.fight, update.fight.clock, update.fight.settings.deadline
    is_overdue, overdue_by = _is_overdue(fight), clock.elapsed - (deadline or REMINDER_WITHOUT_DEADLINE)
    # A bot that was stopped for weeks says one thing, not each that it would have said.
    passed = sum(mark <= overdue_by for mark in GM_REMINDERS)
    clock.gm_reminders = max(clock.gm_reminders + is_overdue, passed)
    if is_overdue:
        update.notice("reminder_gm", gm=fight.gm_name, seconds=round(clock.elapsed))
    elif deadline and (clock.elapsed >= deadline or clock.has_reminded):
        clock.has_expired = True
        _expire(update, wait)
        advance(update)
    elif deadline:
        update.notice("reminder_deadline", seconds=round(deadline - clock.elapsed))
    else:
        update.notice("reminder")
    clock.has_reminded = True


def _expire(update: Update, wait: Wait) -> None:
    fight = update.fight
    holds.release_shown(fight)
    if fight.settings.is_duel and wait.reason == "intentions":
        for name in wait.fighters:
            refereeing.count_miss(update, name)
            if not update.scene.fighters[name].out:
                roll_call.play_for(update, name)
    elif update.scene.round - fight.attended_round > ROUNDS_UNATTENDED:
        update.notice("deadline_abandoned", gm=fight.gm_name)
    elif wait.reason == "intentions":
        if ordered := [name for name in wait.fighters if roll_call.follow_order(update, name)]:
            update.notice("deadline_orders", *ordered)
        late = roll_call.missing(update)
        if late and fight.settings.absent_defend:
            stop_waiting(update, wait)
            update.notice("deadline_defends", *late)
        elif late:
            update.notice("deadline_stalled", *late, gm=fight.gm_name)
    elif wait.reason in ("dice", "undone", "narration"):
        stop_waiting(update, wait)
        update.notice("deadline_narration" if wait.reason == "narration" else "deadline_dice", *wait.fighters)
    elif wait.reason == "ruling":
        update.notice("deadline_ruling", *wait.fighters)
    elif wait.reason != "read_back":
        update.notice("deadline_gm")


def _counts_from(fight: Fight) -> float:
    """A leave stops the clock, unless someone plays for the fighter: a stand-in, or the bot."""
    seats = [fight.seats[name] for name in fight.awaited]
    away = [seat for seat in seats if not seat.stand_in and not (fight.settings.absent_defend and seat.account)]
    return max([fight.clock.counted_to, *(seat.away_until for seat in away)])
