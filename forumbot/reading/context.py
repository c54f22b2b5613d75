"""What the readers know about the fight and the author."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from forumbot.languages import Language
from forumbot.model.question import Doubt
from forumbot.systems import BUILT_IN, Systems
from rules.dice import Dice
from rules.scene import Scene
from rules.system import System


@dataclass(frozen=True, slots=True)
class Context:
    language: Language
    system: System  # the default one outside a fight
    author: str
    is_gm: bool = False
    scene: Scene = field(default_factory=Scene)  # empty outside a fight; never changed by a reader
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by fighter
    accounts: Mapping[str, str] = field(default_factory=dict)  # player character: the name of its account
    own: tuple[str, ...] = ()  # whom the author speaks for: their characters first, then (for a GM) the NPCs
    awaited: tuple[str, ...] = ()  # the fighters that the bot is waiting for
    due: Mapping[str, Dice] = field(default_factory=dict)  # the rolls that the bot is waiting for
    narrating: tuple[str, ...] = ()  # those of `own` who owe a narration
    expects_intention: bool = False  # an intention from this author would be taken now
    question: Doubt | None = None  # what the bot last asked this author, if still unanswered
    choices: tuple[str, ...] = ()  # the options now on offer to this author
    weapons: Mapping[str, str] = field(default_factory=dict)  # the house rules' catalogue: name, then its arguments
    armour: Mapping[str, str] = field(default_factory=dict)  # the same, as a sheet's arguments
    dice: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the forum's named dice, with their faces
    systems: Systems = BUILT_IN  # all that `!combat` can name
    questions: tuple[Doubt, ...] = ()  # all that this author has yet to answer; their readings are numbered in one run
    read_backs: tuple[str, ...] = ()  # the fighters whose likely reading a post from this author would confirm
    descriptions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by fighter, as the thread has taught
    last_exchanges: tuple[tuple[str, ...], ...] = ()  # who fought whom most recently, the winner first
    secret: frozenset[str] = frozenset()  # the fighters whose sheets this topic must not learn of
    present: tuple[str, ...] | None = None  # between fights, where the fighters are all the saved sheets

    @property
    def everyone(self) -> tuple[str, ...]:
        return tuple(self.scene.fighters) if self.present is None else self.present

    def traits(self, *, to_suggest: bool = False) -> list[str]:
        """Those on the sheets. A secret one is understood from a GM alone, and is never suggested."""
        knows_all = self.is_gm and not to_suggest
        known = (one for name, one in self.scene.fighters.items() if knows_all or name not in self.secret)
        return list(dict.fromkeys(trait for fighter in known for trait in fighter.traits))
