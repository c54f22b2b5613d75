"""Tells whom a clause bears on: by name, by description, or by who is most in mind."""

from dataclasses import dataclass, field

from forumbot.reading.context import Context
from forumbot.reading.prose.intentions.cast import gender_of
from forumbot.reading.prose.intentions.clauses import Clause, Complement
from forumbot.reading.prose.intentions.memory import Memory, Odds, evenly, likeliest
from forumbot.reading.prose.intentions.subjects import THREATS, Subjects
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens

# What a mention weighs, against 1 for a subject.
STRUCK, FACED, IN_PASSING = 2.0, 1.3, 0.3
AHEAD = 0.5  # further on in the same sentence
TURNED_ON = 8  # a friend, as in `se retourne contre Marc`
UNKNOWN_FLOOR = 0.25  # a description that fits nobody known may be anybody


@dataclass(frozen=True, slots=True)
class Aim:
    odds: Odds = field(default_factory=dict)  # empty if the text points at nobody
    is_named: bool = False
    is_described: bool = False
    unknown: str = ""  # a description that fits nobody known
    is_shared: bool = False  # it was last spoken of together with another
    is_all: bool = False  # every one of `odds` is meant


class Targets:
    def __init__(self, context: Context, memory: Memory, subjects: Subjects) -> None:
        self._fighters, self._memory, self._subjects = context.scene.fighters, memory, subjects
        self._losers = [name for exchange in context.last_exchanges for name in exchange[1:]]
        self._turned_on: set[str] = set()

    def foe(self, clause: Clause, actor: str) -> Aim:
        memory = self._memory
        enemies = [name for name in self._fighters if memory.are_enemies(actor, name)]
        target = _struck(clause, enemies)
        noun = target.noun if target else None
        facing = [memory.opponents[actor]]
        if noun and (aim := self._identified(noun, actor, enemies, facing, actor)):
            return aim
        if noun and noun.has(Tag.OTHER, Tag.MATE) and noun.has(Tag.SOMEONE):
            is_turn = noun.has(Tag.MATE) or clause.does(Tag.RUSH, Tag.APPROACH)
            return Aim(
                memory.which(enemies, noun.tagged({Tag.MATE} if is_turn else ()), facing, actor), is_described=True
            )
        if noun and noun.has(Tag.NOUN) and (noun.has(Tag.TELLING) or not noun.has(Tag.FOE, Tag.ANYBODY, Tag.BODY)):
            pool = [name for name in enemies if name not in memory.left and not self._fighters[name].out]
            odds = memory.recall(pool, gender_of(noun) * noun.has(Tag.ANYBODY), (), actor, UNKNOWN_FLOOR)
            return Aim(odds or evenly(pool), is_described=True, unknown=noun.raw)
        is_pronoun = noun is not None and not (noun.has(Tag.FOE) or (noun.has(Tag.BODY) and memory.time > 4))
        pool = [
            name
            for name in self._fighters
            if name != actor
            and (is_pronoun or name in enemies or (name in self._turned_on and not (noun and noun.has(Tag.FOE))))
        ]
        is_thing = (
            noun is None
            or noun.has(Tag.FOE)
            or (noun.has(Tag.BODY) and not noun.has(Tag.HIS))
            or (noun.has(Tag.OBJECT) and clause.does(Tag.WIELD))
        )
        gender = gender_of(noun) if noun and not is_thing else ""
        odds = memory.recall(pool, gender, facing if gender or memory.has_heard_of(pool) else (), actor)
        return Aim(odds, is_shared=memory.is_unclear(gender))

    def friend(self, clause: Clause, actor: str) -> Aim:
        friends = [name for name in self._fighters if name != actor and not self._memory.are_enemies(actor, name)]
        people = [one.noun for one in clause.complements if one.noun.has(Tag.SOMEONE)]
        screened = [one.noun for one in clause.complements if one.hangs_on(Tag.SCREEN) and not clause.does(Tag.PROTECT)]
        direct = [clause.target.noun] if clause.target else []
        noun = next(iter([*(one for one in people if {*one.names} & {*friends, actor}), *direct, *screened]), None)
        if noun and (aim := self._identified(noun, "", friends, self._losers, "")) and noun.has(Tag.SOMEONE, Tag.YOU):
            return aim
        if noun and noun.names and noun.has(Tag.SOMEONE):
            return Aim(evenly(noun.names))
        gender = gender_of(noun) if noun and not noun.has(Tag.NOUN) else ""
        return Aim(self._memory.recall(friends, gender, self._losers) or evenly(friends if len(friends) == 1 else ()))

    def _identified(
        self, noun: Token, actor: str, side: list[str], facing: list[str | None] | list[str], foe_of: str
    ) -> Aim | None:
        if noun.has(Tag.YOU, Tag.YOUR) and self._subjects.addressee:
            return Aim(evenly(self._subjects.addressee), is_named=True)
        names = [name for name in noun.names if name != actor]
        if not noun.has(Tag.NAME):
            names = [name for name in names if name in side] or names * (noun.has(Tag.SOMEONE) and len(side) > 1)
        if not names:
            return None
        if noun.has(Tag.NAME) and not noun.has(Tag.UNSURE):
            return Aim(evenly(names), not noun.has(Tag.DESCRIBED), noun.has(Tag.DESCRIBED), is_all=len(names) > 1)
        if noun.has(Tag.NAME) and noun.has(Tag.LISTED, Tag.NUMBERED, Tag.INDEFINITE):
            return Aim(evenly(names))
        is_described = not noun.has(Tag.NAME) or noun.has(Tag.TELLING)
        is_shared = sum(self._fighters[name].opponent == actor for name in names) > 1
        return Aim(self._memory.which(names, noun, facing, foe_of), is_described=is_described, is_shared=is_shared)

    def skim(self, sentence: Tokens) -> None:
        for token in sentence:
            if token.names:
                self._memory.note(evenly(token.names), 1)
                for actor in (name for name in self._subjects.own if not self._memory.opponents[name]):
                    self._memory.engage(actor, evenly(token.names))

    def look_ahead(self, sentence: Tokens) -> None:
        """A blow is often told before whom it is for, or with no more than a word of their description."""
        for token in sentence:
            if token.names and not token.has(Tag.SEVERAL, Tag.FAINT) and not self._subjects.is_own(evenly(token.names)):
                self._memory.note(evenly(token.names), AHEAD * (0.4 if token.has(Tag.NAME) else 1))

    def note(self, clause: Clause, odds: Odds) -> None:
        """Remembers whom the clause's complements have brought to mind. `odds` are those of its subject."""
        actors = [name for name in odds if name in self._subjects.own] if self._subjects.is_own(odds) else []
        for actor in actors if clause.does(Tag.TURN) and not clause.target else ():
            self._memory.opponents[actor] = None
        for one in clause.complements:
            if one.noun.has(Tag.SOMEONE) or (one.noun.names and not one.noun.has(Tag.FAINT)):
                self._note(clause, one, actors)

    def _note(self, clause: Clause, one: Complement, actors: list[str]) -> None:
        memory, noun, is_denied = self._memory, one.noun, Tag.NEGATION in clause.moods
        is_struck = bool(actors) and one is clause.target and clause.does(*THREATS) and not clause.has(Tag.HARMLESS)
        if noun.names:
            odds = (
                dict.fromkeys(noun.names, 1.0)
                if noun.has(Tag.SEVERAL)
                else memory.which(noun.names, noun, [memory.opponents[name] for name in actors])
            )
        elif is_struck and noun.has(Tag.OTHER, Tag.MATE):
            odds = self.foe(clause, actors[0]).odds
        else:
            return
        is_friend = bool(actors) and not any(memory.are_enemies(actors[0], name) for name in odds)
        is_left = clause.does(Tag.LEAVE) != is_denied if clause.does(Tag.LEAVE, *THREATS) else False
        if actors and is_left and not is_friend and one is clause.target and not one.part and noun.has(Tag.SOMEONE):
            memory.left.update(likeliest(odds))
            return
        is_faced = bool(actors) and (one.is_aimed_at or one.hangs_on(Tag.FACING, Tag.BY))
        weight = STRUCK if is_struck and not is_denied else FACED if is_faced else IN_PASSING
        is_npc = not actors and self._subjects.is_own(odds) and not self._fighters[next(iter(odds))].is_player
        weight = 0.8 if is_npc or (one.part is not None and one.part is clause.subject) else weight
        if is_faced and not is_denied:
            memory.left -= odds.keys()
            weight *= TURNED_ON / weight if is_friend and one.hangs_on(Tag.AIM) and not clause.has(Tag.HARMLESS) else 1
        for actor in actors if is_struck and not is_denied and noun.has(Tag.SOMEONE) else ():
            self._turned_on.update(odds)
            memory.engage(actor, odds)
        is_person = noun.has(Tag.SOMEONE)
        memory.note(odds, weight * (1 if is_person else 0.5), gender_of(noun) * is_person, actors)


def _struck(clause: Clause, enemies: list[str]) -> Complement | None:
    """The clause's target, unless that is a friend or a pronoun for a thing, and an enemy is pointed out too."""
    target = clause.target
    noun = target.noun if target else None
    if noun and ({*noun.names} & {*enemies} or (noun.names and noun.has(Tag.NAME) and clause.does(Tag.WOUND))):
        return target
    is_settled = noun is not None and (
        noun.has(Tag.YOU, Tag.YOUR, Tag.INDIRECT) or (noun.has(Tag.SOMEONE) and not noun.names)
    )
    pointed = [
        one
        for one in clause.complements
        if {*one.noun.names} & {*enemies} and not one.hangs_on(Tag.BESIDE) and not is_settled
        and not one.noun.has(Tag.FAINT) and not (one.part and one.part.has(Tag.BLOW))
        and (one.is_aimed_at or noun is None or not noun.has(Tag.NAME))
        and (one.link is not None or one.noun.has(Tag.SOMEONE))
    ]  # fmt: skip
    return next(iter(pointed), target)
