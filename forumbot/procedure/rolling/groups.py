"""Tests whose results are told together: a group's, and the two sides of an opposed test.

The bot draws no die before the last answer, so that all of them come from the seal that went with the request.
"""

from collections.abc import Sequence
from dataclasses import replace

from forumbot.model.asked_tests import Answer, GroupTest
from forumbot.model.events import Opposed, Tested
from forumbot.model.fight import Fight, Seat, Source
from forumbot.procedure.characters.between_fights import among_sheets
from forumbot.procedure.rolling import free_rolls
from forumbot.procedure.update import Update
from rules.dice import Roll
from rules.scene import Fighter

PATIENCE = 48 * 3600  # how long the first answer waits for the others


def gather(update: Update, names: Sequence[str], *, is_opposed: bool = False) -> None:
    """A new request takes the place of one that a fighter has not answered."""
    fight = update.fight
    for group in fight.groups:
        left = tuple(name for name in group.fighters if name in group.answers or name not in names)
        group.fighters, group.is_opposed = left, group.is_opposed and left == group.fighters
        if len(group.answers) == len(left):
            group.told_at = update.now
    system = update.system.name if update.is_between_fights else ""
    fight.groups = [group for group in (*fight.groups, GroupTest(tuple(names), system, is_opposed)) if group.fighters]


def answer(update: Update, name: str, roll: Roll | None = None, source: Source = "bot") -> None:
    """To the test that this fighter was asked for. With no roll, the bot makes it."""
    fight, seat = update.fight, update.fight.seats[name]
    if seat.demand is None:
        return
    given, seat.demand = Answer(seat.demand, update.author, update.post, roll, source), None
    group = next((group for group in fight.groups if name in group.fighters and name not in group.answers), None)
    if group is None:
        _tell(update, name, given)
        return
    group.answers[name] = given
    group.told_at = group.told_at or update.now + PATIENCE
    if len(group.answers) == len(group.fighters):
        _conclude(update, group)


def next_alarm(fight: Fight) -> float | None:
    return min((group.told_at for group in fight.groups if group.told_at is not None), default=None)


def hurry(update: Update) -> None:
    """The fight is moving on, so the answers that are in wait no longer."""
    for group in update.fight.groups:
        group.told_at = update.now if group.answers else None
    stop_waiting(update, is_due_only=True)


def stop_waiting(update: Update, *, rolls_for_all: bool = False, is_due_only: bool = False) -> None:
    """Those who have not answered may still do so, unless the bot rolls for them, as it does in an opposed test."""
    for group in list(update.fight.groups):
        if is_due_only and (group.told_at is None or group.told_at > update.now):
            continue
        if group.system and group.system not in update.house.systems.names:
            update.fight.groups.remove(group)
            continue
        with among_sheets(update, group.system):
            late = [name for name in group.fighters if name not in group.answers and name in update.fight.seats]
            if rolls_for_all or (group.is_opposed and group.answers):
                for name in late:
                    answer(update, name)
            elif late and group.answers:
                update.notice("test_unanswered", *late)
            if group in update.fight.groups:
                _conclude(update, group)


def _conclude(update: Update, group: GroupTest) -> None:
    update.fight.groups.remove(group)
    answered = [name for name in group.fighters if name in group.answers]
    results = [told for name in answered if (told := _tell(update, name, group.answers[name]))]
    if group.is_opposed and len(results) == len(group.fighters):
        name_winner(update, results)


def _tell(update: Update, name: str, given: Answer) -> Tested | None:
    """In the log, the roll is that of the post that answered."""
    theirs = replace(update, author=given.author, post=given.post)
    if name not in update.fight.seats:
        update.scene.fighters[name], update.fight.seats[name] = Fighter(name, True), Seat(given.author)
    return free_rolls.answer(theirs, name, given.trial, given.roll, given.source)


def name_winner(update: Update, results: Sequence[Tested]) -> None:
    """A success beats a failure; then the wider margin wins, or the higher total where there is nothing to reach."""

    def merit(result: Tested) -> tuple[bool, int]:
        check, total = result.rolled.check, result.rolled.total
        margin = total - (check.needed or 0)
        return bool(result.has_passed), -margin if check.roll_under else margin

    best = [result.roller for result in results if merit(result) == max(map(merit, results))]
    update.emit(Opposed(tuple(result.roller for result in results), best[0] if len(best) == 1 else None))
