"""Opening, pausing, resuming and ending a fight."""

from forumbot.procedure.events import Opened
from forumbot.procedure.rounds import close
from forumbot.procedure.state import Fight, Settings
from forumbot.procedure.turn import Turn
from forumbot.reading.orders import Open, Refusal
from rules import play
from rules.house import HouseRules
from rules.registry import DEFAULT_SYSTEM, SYSTEMS
from rules.scene import Scene


def idle(topic: int) -> Fight:
    return Fight(topic, 0, Settings(DEFAULT_SYSTEM.name), scene=Scene(options=DEFAULT_SYSTEM.default_options()))


def open_fight(turn: Turn, order: Open) -> None:
    """The fight takes its own copy of the house rules, and keeps it."""
    old = turn.fight
    if old.is_running:
        raise Refusal("already_open")
    house = turn.services.house.rules.get(order.system, HouseRules())
    deadline = order.deadline.total_seconds() if order.deadline else None
    settings = Settings(order.system, order.pace, order.dice, deadline, order.gm_validates, house.weapons, house.armour)
    options = SYSTEMS[order.system].default_options() | house.options | order.options
    scene = Scene(options=options, tables=dict(house.tables))
    turn.finished.append(old)
    turn.fight = Fight(old.topic, old.number + 1, settings, "open", turn.author, scene, proposals=old.proposals)
    turn.emit(Opened(settings, order.options, turn.author))


def pause(turn: Turn) -> None:
    if turn.fight.status == "paused":
        raise Refusal("already_paused")
    turn.fight.status = "paused"
    turn.notice("paused")


def resume(turn: Turn) -> None:
    fight = turn.fight
    if fight.status == "open":
        raise Refusal("not_paused")
    if fight.status == "closed":
        # With one side standing it would close again at once, before the GM could bring anyone in.
        fight.is_contested = len(play.sides_standing(fight.scene)) > 1
    fight.status = "open"
    turn.notice("resumed")


def end(turn: Turn) -> None:
    """No correction or late choice reopens a fight that the GM ended."""
    close(turn, None)
    turn.fight.is_contested, turn.fight.offers = False, []
