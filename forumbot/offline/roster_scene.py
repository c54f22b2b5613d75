"""Sets up a scene from a GM's commands, with no thread and no dice, for `odds` and `simulate`."""

from collections.abc import Sequence

from adapters.forum import Account
from forumbot.errors import Refusal
from forumbot.model.events import Asked, Refused
from forumbot.model.memo import CommandText
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.commands import lifecycle, table
from forumbot.procedure.entry import apply
from forumbot.procedure.inputs import Orders
from forumbot.procedure.ports import Draw, House, Services
from rules.dice import Dice, Roll
from rules.scene import Scene
from rules.system import System


def scene_from(commands: Sequence[CommandText], house: House, bestiary: Sequence[SavedSheet]) -> tuple[System, Scene]:
    """Standing orders become intentions. Raises `Refusal` for the first command that a thread would refuse."""
    found = [(typed, table.find(typed, house.language)) for typed in commands]
    kept = [typed for typed, command in found if command is None or command.sets_scene]
    if not any(command and command.key == "fight" for _, command in found):
        kept.insert(0, CommandText("fight", ""))
    orders = Orders(Account("", 0), tuple(kept), plays_on=False)
    result = apply(lifecycle.idle(0, house.systems), orders, Services(house, _NoDice(), bestiary), 0)
    for _, event in result.events:
        if isinstance(event, Refused):
            raise Refusal(event.key, **event.values)
        if isinstance(event, Asked):
            raise Refusal("target_needed")
    fight = result.fight
    for name, seat in fight.seats.items():
        if seat.standing_order:
            fight.scene.intentions.setdefault(name, seat.standing_order)
    return house.systems.of(fight.settings), fight.scene


class _NoDice:
    def roll(self, dice: Dice, draw: Draw) -> Roll:
        raise Refusal("nothing_to_roll")
