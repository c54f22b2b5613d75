"""Changes a running fight's options, each from the first point where that is safe."""

from dataclasses import replace
from typing import Any

from forumbot.model.events import OptionsChanged
from forumbot.model.fight import Clock
from forumbot.procedure.update import Update

_ABOUT_WAITING = ("deadline", "read_back", "absent_defend")  # they change no die, so they need not wait for a round


def change(update: Update, changes: dict[str, Any]) -> None:
    """A round that is under way ends as it began: people have asked for dice, or rolled them, by its rules."""
    fight = update.fight
    wanted = replace(fight.next_settings or fight.settings, **changes)
    if "deadline" in changes:
        # Or a shorter one could be over before anyone had heard of it.
        fight.prompt, fight.clock = fight.prompt + 1, Clock()
    fight.settings = replace(fight.settings, **{key: changes[key] for key in _ABOUT_WAITING if key in changes})
    fight.next_settings = wanted
    is_under_way = fight.round.has_begun or bool(fight.spare)
    if is_under_way and wanted != fight.settings:
        update.emit(OptionsChanged(wanted, from_round=fight.scene.round + 1))
    else:
        take_effect(update)


def take_effect(update: Update) -> None:
    fight = update.fight
    if fight.next_settings is None:
        return
    if fight.is_fast and fight.next_settings.pace != fight.settings.pace:
        fight.narrations = []  # they were optional, and would now be waited for one by one
    fight.settings, fight.next_settings = fight.next_settings, None
    update.emit(OptionsChanged(fight.settings))
