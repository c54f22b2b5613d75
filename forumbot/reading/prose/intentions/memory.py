"""Keeps in mind whom a story has just spoken of, as its reader does."""

from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from forumbot.reading.context import Context
from forumbot.reading.prose.intentions.cast import Cast, gender_of
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token

Odds = dict[str, float]

MAX_MENTIONS = 30
FADING = 0.74  # what is left of a mention one sentence later
OPPONENT = 0.4  # the one being fought, against a subject of the same sentence
ANYONE = 0.02
LEFT = 0.03  # turned away from, or down
TAKEN = 0.6  # busy with a friend
ANOTHERS = 0.3  # for one NPC, the target of another
MISMATCH = 0.15  # `elle` for a man
SHARPNESS = 2


@dataclass(frozen=True, slots=True)
class _Mention:
    odds: Odds
    time: float
    weight: float
    gender: str
    by: Collection[str]  # the author's fighters who have turned to them


class Memory:
    def __init__(self, context: Context, cast: Cast, friendly_fire: float) -> None:
        """`friendly_fire` is how likely a blow is to be for a friend, all else being equal."""
        self._fighters, self._cast, self._friendly_fire = context.scene.fighters, cast, friendly_fire
        self._mentions: deque[_Mention] = deque(maxlen=MAX_MENTIONS)
        self._busy = {name: {*pair} for pair in context.last_exchanges for name in pair}
        self.time = 0.0  # in sentences
        self.left: set[str] = set()
        self.opponents = {name: fighter.opponent for name, fighter in self._fighters.items()}  # as the story goes

    def note(self, odds: Odds, weight: float, gender: str = "", by: Collection[str] = ()) -> None:
        if odds:
            self._mentions.append(_Mention(odds, self.time, weight, gender, by))

    def engage(self, actor: str, odds: Odds) -> None:
        for name in likeliest(odds):
            if self.are_enemies(actor, name):
                self.opponents[actor] = name

    def are_enemies(self, one: str, other: str) -> bool:
        return self._fighters[one].side != self._fighters[other].side

    def has_heard_of(self, pool: Collection[str]) -> bool:
        return bool(self.left) or any(name in pool for mention in self._mentions for name in mention.odds)

    def is_unclear(self, gender: str) -> bool:
        """Two fighters have just been named as one, or nothing says who the women are."""
        is_pair = any(len(mention.odds) > 1 and min(mention.odds.values()) >= 0.5 for mention in self._mentions)
        return is_pair or (
            gender == Tag.FEMININE and not any(map(self._cast.gender, self._fighters)) and len(self._mentions) > 3
        )

    def recall(
        self,
        pool: Iterable[str],
        gender: str = "",
        facing: Collection[str | None] = (),
        foe_of: str = "",
        floor: float = ANYONE,
    ) -> Odds:
        """Who, of these, is most in mind; as a target, if `foe_of` is given. Empty if none has come up."""
        scores = {name: OPPONENT * self._agreement(name, "", gender) if name in facing else 0.0 for name in pool}
        for mention in self._mentions:
            weight = mention.weight * FADING ** (self.time - mention.time)
            weight *= ANOTHERS if mention.by and foe_of and foe_of not in mention.by else 1
            for name, chance in mention.odds.items():
                if name in scores:
                    new = weight * chance * self._agreement(name, mention.gender, gender)
                    scores[name] = max(scores[name], new) + 0.25 * min(scores[name], new)
        if not any(scores.values()) and self.left.isdisjoint(scores):
            return {}
        for name, score in scores.items():
            fit = self._as_target(name, foe_of) if foe_of else 1
            scores[name] = ((score + floor * self._agreement(name, "", gender)) * fit) ** SHARPNESS
        total = sum(scores.values())
        return {name: score / total for name, score in scores.items() if score / total > ANYONE}

    def which(self, pool: Collection[str], noun: Token, facing: Collection[str | None] = (), foe_of: str = "") -> Odds:
        """Which of them a noun means: the one last spoken of, unless it says `l'autre` or `son complice`."""
        odds = self.recall(pool, gender_of(noun) if noun.has(Tag.ANYBODY) else "", facing, foe_of) or evenly(pool)
        is_another = (
            noun.has(Tag.MATE)
            or (noun.has(Tag.OTHER, Tag.ALLY) and not foe_of)
            or (noun.has(Tag.OTHER) and bool(noun.names))
        )
        if not is_another or len(pool) < 2 or not self.left.isdisjoint(pool) or odds == evenly(pool):
            return odds
        last = self._fighters[max(odds, key=odds.__getitem__)]
        mates = [name for name in pool if name != last.name and self._fighters[name].side == last.side]
        return evenly([name for name in mates if self._fighters[name].group == last.group] or mates) or odds

    def _agreement(self, name: str, told: str, gender: str) -> float:
        known = told or self._cast.gender(name)
        return MISMATCH if gender and known and known != gender else 0.7 if gender == Tag.FEMININE and not known else 1

    def _as_target(self, name: str, actor: str) -> float:
        if not self.are_enemies(actor, name):
            return self._friendly_fire
        if name in self.left or self._fighters[name].out:
            return LEFT
        return TAKEN if name in self._busy and actor not in self._busy[name] and self.opponents[actor] != name else 1


def evenly(names: Collection[str], total: float = 1) -> Odds:
    return {name: total / len(names) for name in names}


def scaled(odds: Odds, factor: float) -> Odds:
    return {name: chance * factor for name, chance in odds.items()}


def likeliest(odds: Odds) -> list[str]:
    return [name for name, chance in odds.items() if chance > 0.65]
