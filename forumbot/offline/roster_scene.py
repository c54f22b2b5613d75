"""Sets up a scene from a GM's commands, with no thread and no dice, for `odds` and `simulate`."""

from collections.abc import Iterable, Mapping, Sequence

from adapters.forum import Account
from forumbot.errors import Refusal
from forumbot.languages import Language
from forumbot.model.events import Asked, Refused
from forumbot.model.fight import Played
from forumbot.model.memo import CommandText
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.characters.sheets import Library
from forumbot.procedure.commands import lifecycle, running
from forumbot.procedure.ports import Draw, House, Services
from forumbot.procedure.update import Update
from forumbot.reading.orders import Open
from rules.dice import Dice, Roll
from rules.house import HouseRules
from rules.scene import Scene
from rules.system import System

_SETTING_UP = ("combat", "pj", "pnj", "arme", "fiche", "action", "ordre", "modif", "effet", "surprise", "alias", "hors")
_GM = Account("", 0)


def scene_from(
    commands: Sequence[CommandText],
    language: Language,
    house_rules: Mapping[str, HouseRules],
    saved: Iterable[SavedSheet],
) -> tuple[System, Scene]:
    """Standing orders become intentions. Raises `Refusal` for the first command that a thread would refuse."""
    nowhere = _Nowhere()
    house = House(language, gms=frozenset({0}), rules=house_rules)
    update = Update(lifecycle.idle(0), Services(house, nowhere, nowhere, Library(saved)), 0, author=_GM)
    named = [(running.name_of(update, command), command) for command in commands]
    if not any(name == "combat" for name, _ in named):
        lifecycle.open_fight(update, Open(update.system.name))
    for name, command in sorted(named, key=lambda pair: pair[0] != "combat"):
        if name is None or name in _SETTING_UP:
            running.run(update, command)
    for _, event in update.events:
        if isinstance(event, Refused):
            raise Refusal(event.key, **event.values)
        if isinstance(event, Asked):
            raise Refusal("target_needed")
    for name, seat in update.fight.seats.items():
        if seat.standing_order:
            update.scene.intentions.setdefault(name, seat.standing_order)
    return update.system, update.scene


class _Nowhere:
    """A roster has no past, and draws no dice."""

    def roll(self, dice: Dice, draw: Draw) -> Roll:
        raise Refusal("nothing_to_roll")

    def keep(self, fight: str, played: Played) -> None:
        raise Refusal("no_exchange_yet")

    def find(self, fight: str, exchange: int | None = None, fighter: str | None = None) -> int | None:
        return None

    def since(self, fight: str, index: int) -> list[Played]:
        return []

    def highest_exchange(self, fight: str) -> int:
        return 0

    def drop(self, fight: str, index: int) -> None:
        raise Refusal("no_exchange_yet")
