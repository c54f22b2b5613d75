"""Opening, hurrying, pausing, resuming and ending a fight."""

from typing import Any

from forumbot.errors import Refusal
from forumbot.model.events import Opened
from forumbot.model.fight import Fight, Settings
from forumbot.procedure.declaring import holds
from forumbot.procedure.resolving import options
from forumbot.procedure.resolving.rounds import close
from forumbot.procedure.rolling import groups
from forumbot.procedure.update import Update
from forumbot.procedure.waiting import deadlines
from forumbot.reading.orders import Open
from forumbot.systems import BUILT_IN, Systems
from rules import play
from rules.house import HouseRules
from rules.scene import Scene


def idle(topic: int, systems: Systems = BUILT_IN) -> Fight:
    return Fight(topic, 0, Settings(systems.default.name), scene=Scene(options=systems.default.default_options()))


def open_fight(update: Update, order: Open) -> None:
    """The fight takes its own copy of the house rules, and keeps it."""
    old = update.fight
    if old.is_running:
        raise Refusal("already_open")
    house = update.house.rules.get(order.system, HouseRules())
    system = update.house.systems.find(order.system) or update.system  # the last fight's file may be gone
    chosen: dict[str, Any] = ({"pace": system.default_pace} if system.default_pace else {}) | order.settings
    chosen = {"keeps_wounds": house.keeps_wounds, "recovery": house.recovery, **chosen}
    settings = Settings(order.system, weapons=house.weapons, armour=house.armour, definition=system.text, **chosen)
    rules = system.default_options() | house.options | order.options
    scene = Scene(options=rules, tables=dict(house.tables))
    groups.stop_waiting(update)
    update.finished.append(old)
    update.fight = Fight(old.topic, old.number + 1, settings, "open", update.author, scene, proposals=old.proposals)
    update.emit(Opened(settings, order.options, update.author))


def change_options(update: Update, order: Open) -> None:
    options.change(update, order.settings)


def move_on(update: Update, _: None) -> None:
    if update.fight.status != "open":
        if not update.fight.groups:
            raise Refusal("fight_is_paused" if update.fight.status == "paused" else "no_fight")
        groups.stop_waiting(update, rolls_for_all=True)
        return
    is_unseen = update.fight.clock.prompt_post is None if update.fight.wait else update.fight.is_undone
    if is_unseen:
        raise Refusal("prompt_unseen")
    groups.hurry(update)
    deadlines.stop_waiting(update, update.fight.wait)


def pause(update: Update, _: None) -> None:
    if update.fight.status == "paused":
        raise Refusal("already_paused")
    update.fight.status = "paused"
    update.notice("paused")


def resume(update: Update, _: None) -> None:
    fight = update.fight
    if fight.status == "open":
        raise Refusal("not_paused")
    if fight.status == "closed":
        # With one side standing it would close again at once, before the GM could bring anyone in.
        fight.is_contested = len(play.sides_standing(fight.scene)) > 1
    fight.status = "open"
    holds.mark_unshown(fight, "read_back")  # nobody could contest one during the pause
    update.notice("resumed")


def end(update: Update, _: None) -> None:
    """No correction or late choice reopens a fight that the GM ended."""
    is_agreed = update.fight.settings.is_duel and update.author.id not in update.house.gms and update.post is not None
    if is_agreed:
        update.notice("duel_drawn")
    close(update, tuple(fighter.name for fighter in update.scene.standing()) if is_agreed else None)
    update.fight.is_contested, update.fight.offers = False, []
