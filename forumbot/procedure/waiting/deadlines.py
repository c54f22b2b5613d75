"""Waiting: one reminder, the deadline, and the GM's `!suite`."""

from forumbot.errors import Refusal
from forumbot.model.fight import Clock, Fight, Wait
from forumbot.procedure.declaring import intentions
from forumbot.procedure.inputs import ReplySeen
from forumbot.procedure.resolving import narrations
from forumbot.procedure.resolving.rounds import advance
from forumbot.procedure.update import Update

ROUNDS_UNATTENDED = 3  # or standing orders would keep an abandoned fight posting for ever
REMINDER_SHARE = 0.75
REMINDER_WITHOUT_DEADLINE = 72 * 3600


def reply_seen(update: Update, seen: ReplySeen) -> None:
    """Only from now on does the wait count."""
    clock = update.fight.clock
    if seen.prompt == update.fight.prompt and clock.prompt_post is None:
        clock.prompt_post, clock.counted_to = seen.post, update.now


def start_afresh(fight: Fight) -> None:
    """Or a deadline long past would fire at once."""
    fight.prompt, fight.clock = fight.prompt + 1, Clock()


def silence_alarm(fight: Fight) -> None:
    fight.clock.has_expired = True


def run_clock(fight: Fight, now: float) -> None:
    clock = fight.clock
    if fight.wait is None or clock.prompt_post is None:
        return
    if fight.status == "open":
        clock.elapsed += max(now - _counts_from(fight), 0)
    clock.counted_to = max(clock.counted_to, now)


def next_alarm(fight: Fight) -> float | None:
    clock, deadline = fight.clock, fight.settings.deadline
    if fight.status != "open" or clock.prompt_post is None or clock.has_expired:
        return None
    if clock.has_reminded and deadline is None:
        return None
    mark = deadline if deadline and clock.has_reminded else _reminder_after(fight)
    return _counts_from(fight) + mark - clock.elapsed


def tick(update: Update) -> None:
    fight, clock, deadline = update.fight, update.fight.clock, update.fight.settings.deadline
    alarm = next_alarm(fight)
    if alarm is None or alarm > update.now or fight.wait is None:
        return
    run_clock(fight, update.now)
    if deadline and (clock.elapsed >= deadline or clock.has_reminded):
        clock.has_expired = clock.has_reminded = True
        _expire(update, fight.wait)
        advance(update)
    else:
        clock.has_reminded = True
        if deadline:
            update.notice("reminder_deadline", seconds=round(deadline - clock.elapsed))
        else:
            update.notice("reminder")


def stop_waiting(update: Update, wait: Wait | None) -> None:
    """`!suite` is about the wait that the GM had before his eyes, never about the one that his own post opens."""
    fight = update.fight
    if wait is None or wait.reason in ("roster", "intentions"):
        for name in intentions.missing(update):
            if not intentions.follow_order(update, name):
                intentions.pass_turn(update, name)
    elif wait.reason == "trait":
        raise Refusal("missing_trait", name=wait.fighters[0], trait=wait.trait)
    elif wait.reason == "narration":
        narrations.excuse(update, wait.fighters)
    elif fight.step and wait.reason == "validation":
        fight.step.is_validated, fight.round.is_validated, fight.is_undone = True, fight.is_fast, False
    elif fight.step:
        fight.step.is_forced, fight.is_undone = True, False


def _expire(update: Update, wait: Wait) -> None:
    if update.scene.round - update.fight.attended_round > ROUNDS_UNATTENDED:
        update.notice("deadline_abandoned", gm=update.fight.gm_name)
    elif wait.reason == "intentions":
        ordered = [name for name in wait.fighters if intentions.follow_order(update, name)]
        if ordered:
            update.notice("deadline_orders", *ordered)
        if late := intentions.missing(update):
            update.notice("deadline_stalled", *late, gm=update.fight.gm_name)
    elif wait.reason in ("dice", "undone", "narration"):
        stop_waiting(update, wait)
        update.notice("deadline_narration" if wait.reason == "narration" else "deadline_dice", *wait.fighters)
    else:
        update.notice("deadline_gm")


def _reminder_after(fight: Fight) -> float:
    deadline = fight.settings.deadline
    return deadline * REMINDER_SHARE if deadline else REMINDER_WITHOUT_DEADLINE


def _counts_from(fight: Fight) -> float:
    """A leave stops the clock, unless a stand-in is there to play."""
    seats = [fight.seats[name] for name in fight.awaited]
    return max([fight.clock.counted_to, *(seat.away_until for seat in seats if not seat.stand_in)])
