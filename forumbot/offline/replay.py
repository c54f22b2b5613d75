"""Plays a scripted thread through the real clerk, on a ledger that lives in memory."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from adapters import bbcode, markup
from adapters.forum import Account, Post
from adapters.tree import Node
from forumbot.clerk import Clerk
from forumbot.errors import UserError
from forumbot.languages import Language
from forumbot.ledger import Ledger
from forumbot.messages import references
from forumbot.model.events import Flagged, Settled, standing
from forumbot.model.fight import Fight
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.commands import lifecycle
from forumbot.procedure.ports import Draw, House
from forumbot.reading import prose
from forumbot.reading.context import Context
from forumbot.reading.parts import Parts
from forumbot.systems import BUILT_IN, Systems
from rules.dice import Dice, Roll, roll
from rules.house import HouseRules
from rules.scene import Fighter
from rules.system import Outcome
from rules.text import fold

TOPIC, STAFF_TOPIC = 1, 2
BOT = Account("forumbot", 0)
SEED = 1
START = 1_800_000_000.0


class ScriptedDealer:
    """Gives each fighter the faces listed for them, then faces from a fixed seed."""

    def __init__(self, faces: Mapping[str, Sequence[int]]) -> None:
        self._faces = {fold(name): list(reversed(listed)) for name, listed in faces.items()}
        self._random = random.Random(SEED)

    def roll(self, dice: Dice, draw: Draw) -> Roll:
        listed = self._faces.get(fold(draw.fighter), [])

        def next_face(sides: int) -> int:
            face = listed.pop() if listed else self._random.randint(1, sides)
            if not 1 <= face <= sides:
                raise UserError(f"dice: {draw.fighter} is to roll a d{sides}, which cannot show {face}. Mend the list.")
            return face

        return roll(dice, next_face)


@dataclass(frozen=True, slots=True)
class Poll:
    """What the bot made of one entry, and the fight as it then stood."""

    read: list[dict[str, Any]]
    replies: list[Node]
    fight: Fight


@dataclass(slots=True)
class Thread:
    """A forum where nothing ever fails, and where the bot polls after each thing that happens."""

    gms: Sequence[Account]
    faces: Mapping[str, Sequence[int]] = field(default_factory=dict)
    dice_account: Account | None = None
    language: Language = "fr"
    house_rules: Mapping[str, HouseRules] = field(default_factory=dict)
    bestiary: Sequence[SavedSheet] = ()
    systems: Systems = BUILT_IN
    ledger: Ledger = field(default_factory=Ledger.in_memory)
    now: float = START
    posts: dict[int, tuple[int, Post]] = field(default_factory=dict)
    duels: bool | frozenset[int] = True
    candidates: list[prose.Explanation] | None = None  # a list collects those of each post
    clerk: Clerk = field(init=False)

    def __post_init__(self) -> None:
        gms = frozenset(gm.id for gm in self.gms if gm.id is not None)
        dice_account = self.dice_account.id if self.dice_account else None
        house = House(
            self.language,
            gms,
            dice_account,
            rules=self.house_rules,
            staff_topics=frozenset({STAFF_TOPIC}),
            systems=self.systems,
        )
        house = replace(house, duels=self.duels, onlooker=self._look_on)
        dealer = ScriptedDealer(self.faces)
        self.clerk = Clerk(self.ledger, house, dealer, BOT, self.bestiary, self._new_reference)

    def _look_on(self, parts: Parts, context: Context) -> None:
        if self.candidates is not None:
            self.candidates += prose.explain(parts, context)

    def _new_reference(self) -> str:
        """The same from one run to the next."""
        return references.spelled(random.Random(len(self.posts)).getrandbits(64))

    def write(self, author: Account, text: str, topic: int = TOPIC) -> Post:
        """Adds a post without polling."""
        post = Post(len(self.posts) + 1, author, bbcode.parse(text))
        self.posts[post.id] = topic, post
        return post

    def edit(self, post: int, text: str) -> Poll:
        topic, old = self.posts[post]
        edited = Post(post, old.author, bbcode.parse(text))
        self.posts[post] = topic, edited
        return self.poll([edited], topic=topic)

    def delete(self, post: int) -> Poll:
        return self.poll(deleted=[post], topic=self.posts[post][0])

    def poll(self, posts: Sequence[Post] = (), deleted: Sequence[int] = (), topic: int = TOPIC) -> Poll:
        visit = self.clerk.take(topic, posts, self.now, deleted)
        reply, read = self.ledger.outbox.waiting(topic), [{"kind": one.kind, **asdict(one)} for one in visit.heard]
        if reply is None or reply.not_before > self.now:
            return Poll(read, [], visit.fight)
        message = reply.message.as_post(reply.reference, self.language)
        seen = self.clerk.take(topic, [self.write(BOT, markup.render(message), topic)], self.now, is_up_to_date=False)
        return Poll(read, [message], seen.fight)

    def outcome(self) -> dict[str, Any]:
        """The `exchanges`, `rolls`, `fighters` and `flags` of the JSON output."""
        last = self.ledger.fights.latest(TOPIC) or lifecycle.idle(TOPIC)
        keys = [f"{TOPIC}-{number}" for number in range(last.number + 1)]
        journals = [[entry.event for entry in self.ledger.journal.entries(key)] for key in keys]
        return {
            "exchanges": [_exchange(settled) for events in journals for settled in standing(events) if settled.outcome],
            "rolls": [
                {
                    "fighter": logged.cast.fighter or (logged.cast.account and logged.cast.account.name),
                    "dice": str(logged.cast.roll.dice),
                    "faces": logged.cast.roll.faces,
                    "total": logged.cast.roll.total,
                    "source": logged.cast.source,
                    "void": logged.state == "void",
                }
                for key in keys
                for logged in self.ledger.journal.last_rolls(key, -1)
            ],
            "fighters": {name: _state(fighter) for name, fighter in last.scene.fighters.items()},
            "flags": [{"kind": event.flag} for events in journals for event in events if isinstance(event, Flagged)],
        }


def poll_as_json(poll: Poll) -> dict[str, Any]:
    return {
        "read": poll.read,
        "round": poll.fight.scene.round if poll.fight.number else None,
        "step": poll.fight.awaited_step,
        "waiting_for": list(poll.fight.awaited),
        "replies": [markup.render(reply) for reply in poll.replies],
    }


def _state(fighter: Fighter) -> dict[str, Any]:
    state = {"health": 0, **{key: gauge.left for key, gauge in fighter.gauges.items()}, "out": fighter.out}
    return state | ({"departure": fighter.departure} if fighter.departure else {})


def _exchange(settled: Settled) -> dict[str, Any]:
    outcome = settled.outcome or Outcome(None)
    return {
        "round": settled.round,
        "fighters": settled.pairing.fighters if settled.pairing else (),
        "totals": outcome.totals,
        "needed": outcome.needed,
        "winner": outcome.winner,
        "damage": outcome.damage,
    }
