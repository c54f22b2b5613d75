"""Every change that a person makes to a character goes through here, to be shown, journalled, saved and undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.events import SheetCause
from forumbot.model.sheet import Amended, Edit
from forumbot.procedure.characters import condition, edits, roster, sheets
from forumbot.procedure.resolving import narrations
from forumbot.procedure.resolving.rebase import note_move
from forumbot.procedure.update import Update
from rules import play
from rules.scene import Gauge
from rules.table import Note


def catch_up(update: Update, names: Sequence[str]) -> None:
    """Counters live on the saved sheet, so two fights never spend one potion. So does all, once a fight is over."""
    for name in names:
        saved = condition.sheet_of(update, name)
        if saved is None or saved.is_secret or update.is_between_fights:
            continue
        update.scene.fighters[name].traits |= sheets.counters(update.system, saved.sheet.traits)
        if not update.fight.is_running:
            condition.follow(update, name, saved)


def check_changeable(update: Update, names: Sequence[str]) -> None:
    for name in names if update.is_between_fights else ():
        saved = update.sheets.find(update.system.name, name)
        if saved is None:
            raise Refusal("no_saved_sheet", name=name)
        if update.sheets.is_fixed(saved):
            raise Refusal("sheet_in_bestiary", name=name)
        if saved.is_secret and not update.is_staff_topic:
            raise Refusal("sheet_is_secret", name=name)


@contextmanager
def changing(update: Update, names: Sequence[str], cause: SheetCause, reason: str = "") -> Iterator[list[Note]]:
    """Gives a list for what the rules have to say of the change. Refuse before changing anything."""
    check_changeable(update, names)
    catch_up(update, names)
    fight = update.fight
    before = {name: _facts(update, name) for name in names}
    notes: list[Note] = []
    yield notes
    made = {name: edits.between(facts, _facts(update, name)) for name, facts in before.items()}
    changes = tuple(Amended(name, made[name], _save(update, name, made), update.is_hidden(name)) for name in names)
    condition.save(update)
    narrations.excuse(
        update, tuple(name for name in names if any(one.aspect == "out" and one.now for one in made[name]))
    )
    roster.assign_sides(update)
    edits.tell(update, changes, roster.cards(update, names), cause, reason, notes)
    elsewhere = (name for name in names if any(edit.aspect == "gauge" for edit in made[name]) and not fight.is_running)
    if busy := [name for name in elsewhere if (saved := condition.sheet_of(update, name)) and saved.fights]:
        update.notice("is_in_a_fight", *busy)


def undo_last(update: Update) -> None:
    """Among the fighters or the saved sheets that the last amendment was made on."""
    fight, last = update.fight, update.fight.amendments[-1]
    changes = [change for change in last.changes if change.fighter in update.scene.fighters]
    with changing(update, [change.fighter for change in changes], "undo"):
        fight.amendments.pop()
        for change in changes:
            fighter, facts = update.scene.fighters[change.fighter], _facts(update, change.fighter)
            for edit in (edits.inverse(edit, facts) for edit in change.edits):
                edits.apply(fighter, update.fight.seats[fighter.name], edit)
                if isinstance(edit.was, Gauge) and isinstance(edit.now, Gauge):
                    note_move(fighter, edit.name, edit.now.left - edit.was.left)
            if any(edit.aspect == "gauge" for edit in change.edits):
                fighter.out = fighter.out or update.system.is_beaten(fighter)
    if (
        fight.status == "closed"
        and last.is_in_play
        and fight.is_contested
        and len(play.sides_standing(update.scene)) > 1
    ):
        fight.reopen()
        update.notice("resumed")


def follow_undo(update: Update, exchange: int, restored: Sequence[str]) -> None:
    """These fighters are back as they were before that exchange, so their saved sheets go back too."""
    fight = update.fight
    undone = [one for one in fight.amendments if one.exchange >= exchange and not one.system]
    fight.amendments = [one for one in fight.amendments if one not in undone]
    made: dict[str, list[Edit]] = {}
    for amendment in reversed(undone):
        on_sheets = {one.sheet: one for one in amendment.changes if one.sheet and one.fighter in restored}
        for name, change in on_sheets.items():
            if (saved := update.sheets.find(update.system.name, name)) and not saved.is_secret:
                facts = edits.on_the_sheet(update.system, saved)
                back = [edits.inverse(edit, facts) for edit in change.edits if edit.aspect in edits.ON_THE_SHEET]
                update.sheets.save(edits.written(saved, back))
                made.setdefault(name, []).extend(back)
    if changes := tuple(Amended(name, tuple(back), name) for name, back in made.items() if back):
        edits.tell(update, changes, roster.cards(update, [name for name in made if name in restored]), "undo")


def _facts(update: Update, name: str) -> edits.Facts:
    return edits.facts_of(update.scene.fighters[name], update.fight.seats[name])


def _save(update: Update, name: str, made: dict[str, tuple[Edit, ...]]) -> str:
    """Gives the name of the sheet that took the edits. A group's follows what is done to all of it."""
    fighter, seat = update.scene.fighters[name], update.fight.seats[name]
    saved = update.sheets.find(update.system.name, fighter.group or name)
    members = [other.name for other in update.scene.fighters.values() if fighter.group and other.group == fighter.group]
    if saved is None or update.sheets.is_fixed(saved) or not set(members) <= made.keys():
        return ""
    if (saved.is_secret or seat.is_secret) and not update.is_between_fights:
        return ""
    if made[name]:
        # An NPC that is changed in the staff's topic is a secret from then on.
        is_secret = update.is_staff_topic and not saved.is_player
        seat.is_secret |= is_secret and update.is_between_fights
        topic = saved.topic if update.is_staff_topic else update.fight.topic
        new = edits.written(saved, made[name])
        update.sheets.save(replace(new, is_secret=is_secret, topic=topic, used_at=update.now))
    return saved.name
