"""Follows who is spoken of, to tell who acts in a clause and whom a pronoun or a bare blow is for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from forumbot.reading.context import Context
from forumbot.reading.prose.intentions.cast import Cast, gender_of
from forumbot.reading.prose.intentions.clauses import Clause, Complement, Role
from forumbot.reading.prose.intentions.phrases import ARMS
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens

Odds = dict[str, float]

MAX_MENTIONS = 24
FADING = 0.72  # what is left of a mention one sentence later
CLAUSE = 0.12  # sentences: of two mentions in one sentence, the later is a little fresher
OPPONENT = 0.3  # the current opponent, against a mention in the same sentence
ANYONE = 0.02
OWN_SIDE = 0.15  # for a blow; and the other side, for care
LEFT = 0.03  # turned away from, or down
ANOTHERS = 0.3  # for one NPC, the target of another
STRUCK = 1.6
MISMATCH = 0.2  # `elle` for a man
SHARPNESS = 2

_THREATS = (Tag.WOUND, Tag.MANOEUVRE, Tag.SHOOT, Tag.RUSH, Tag.APPROACH, Tag.WIELD, Tag.TAKE)


@dataclass(frozen=True, slots=True)
class Aim:
    odds: Odds = field(default_factory=dict)  # empty if the text points at nobody
    is_named: bool = False
    is_described: bool = False
    unknown: str = ""  # a description that fits nobody known
    is_all: bool = False  # every one of `odds` is meant


@dataclass(frozen=True, slots=True)
class _Mention:
    odds: Odds
    time: float
    weight: float
    gender: str
    by: tuple[str, ...] = ()  # the author's fighters who have turned to them


class Follower:
    def __init__(self, context: Context, cast: Cast, story: Tokens) -> None:
        self._context, self._cast, self._fighters = context, cast, context.scene.fighters
        self._own = [name for name in context.own if name in self._fighters and not self._fighters[name].out]
        characters = [name for name in self._own if self._fighters[name].is_player]
        self._selves = [name for name in characters if name in context.awaited] or characters[:1]
        is_named = any(token.names and set(token.names) <= set(self._own) for token in story)
        pronouns = _pronouns(story, self._own)
        firsts = sum(token.has(Tag.FIRST, Tag.MY) for token in story)
        self._is_first_person = firsts > (pronouns.total() / 3 if is_named else 0)
        self._is_second_person = not (context.is_gm or is_named or firsts) and any(t.has(Tag.SECOND) for t in story)
        known = cast.gender(self._selves[0]) if self._selves else ""
        self._is_gender_known = bool(known)
        self._engaged = {name: self._fighters[name].opponent for name in self._own}  # with whom, as the story goes
        self._gender = known or (pronouns.most_common(1)[0][0] if pronouns else "")
        self._mentions: list[_Mention] = []
        self._left: set[str] = set()  # turned away from, or down
        self._turned_on: set[str] = set()
        self._acted: set[str] = set()
        self._topic: Odds | None = None  # the last person to be a subject
        self._topic_gender = ""
        self._subjects: dict[int, Odds] = {}
        self._addressee: tuple[str, ...] = ()
        self._time = 0.0
        self._is_fresh = True  # nobody has been a subject in this paragraph

    def next_sentence(self, *, starts_paragraph: bool) -> None:
        self._time += 1
        self._subjects = {}
        self._is_fresh |= starts_paragraph

    def head(self, names: Sequence[str]) -> None:
        """A heading or a label names whom the next words are about."""
        self._topic, self._topic_gender, self._is_fresh = dict.fromkeys(names, 1.0), "", False

    def actors(self, clause: Clause, *, is_hrp: bool) -> Odds:
        """Those of the author's fighters that the subject may stand for. Each has 1 if several act together."""
        key = id(clause.subject)
        if key not in self._subjects:
            self._subjects[key] = self._subject(clause, is_hrp)
        odds = self._subjects[key]
        aimed = clause.target.noun.names if clause.target and clause.target.noun.has(Tag.SOMEONE) else ()
        doubtful = [name for name in self._selves if 0 < odds.get(name, 0) < 1]
        if (
            aimed
            and doubtful
            and sum(odds[name] for name in doubtful) < 0.9
            and clause.does(*_THREATS, Tag.TRY, Tag.PULL)
        ):  # enemies do not strike one another
            is_own = any(self.are_enemies(doubtful[0], name) for name in aimed) or (
                self._topic is None and doubtful[0] not in aimed
            )
            odds = self._subjects[key] = dict.fromkeys(doubtful, 0.95) if is_own else self._others_than(odds)
        return {name: chance for name, chance in odds.items() if name in self._own}

    def _others_than(self, odds: Odds) -> Odds:
        return {name: 1.0 for name in odds if name not in self._own}

    def _subject(self, clause: Clause, is_hrp: bool) -> Odds:
        subject, selves = clause.subject, dict.fromkeys(self._selves, 1 / max(len(self._selves), 1))
        if subject is None or (is_hrp and subject.has(Tag.NOUN) and not subject.has(Tag.SOMEONE)):
            return selves if is_hrp and not self._is_own(self._topic) else self._pronoun("", is_said=False)
        if subject.has(Tag.FIRST) or (subject.has(Tag.SECOND) and self._is_second_person):
            return selves
        if subject.has(Tag.THIRD):
            return selves if is_hrp and not self._context.is_gm else self._pronoun(gender_of(subject))
        if subject.has(Tag.THEY):
            return self._topic if self._topic and len(self._topic) > 1 else _times(selves, 0.2)
        if subject.has(Tag.SOMEONE):
            return self._person(subject, clause)
        if not subject.has(Tag.NOUN):
            return {}
        owner = next(
            (one.noun for one in clause.complements if one.part is subject and one.noun.has(Tag.SOMEONE)), None
        )
        if not subject.has(*ARMS, Tag.BODY):
            return {} if owner or self._context.is_gm else _times(selves, 0.25)
        if owner:
            return self._person(owner, clause)
        if subject.has(Tag.MY):
            return selves
        if subject.names and (subject.has(Tag.DEFINITE) or self._context.is_gm):  # a weapon acts for whoever holds it
            return self._among(subject.names)
        if subject.has(Tag.HIS):
            return self._pronoun("")
        return _times(self._pronoun("", is_said=False), 0.75 if subject.has(Tag.INDEFINITE) else 0.55)

    def _pronoun(self, gender: str, *, is_said: bool = True) -> Odds:
        topic = self._topic
        agrees = not gender or self._topic_gender in ("", gender)
        if self._context.is_gm and not (self._selves and topic is None):
            if topic and agrees and self._is_own(topic):
                return topic
            odds = self._recall(self._own, gender) or dict.fromkeys(self._own[:1] * (len(self._own) == 1), 1.0)
            return _times(odds, 0.5 if topic and agrees else 0.9)
        selves = dict.fromkeys(self._selves, 1 / max(len(self._selves), 1))
        if is_said and (self._is_first_person or (gender and self._gender not in ("", gender))):
            others = [name for name in self._fighters if name not in self._own]
            odds = topic if topic and agrees and not self._is_own(topic) else self._recall(others, gender)
            return odds if self._is_first_person or self._is_gender_known else _times(odds, 0.7) | _times(selves, 0.3)
        if topic is None or not agrees:
            return selves
        if self._is_own(topic):
            return topic
        chance = (
            0.8
            if self._is_fresh or not any(self.are_enemies(one, other) for one in self._selves for other in topic)
            else 0.45
        )
        return _times(topic, 1 - chance) | _times(selves, chance)

    def _person(self, noun: Token, clause: Clause) -> Odds:
        if noun.has(Tag.SEVERAL) or (noun.has(Tag.NAME) and len(noun.names) == 1):
            return dict.fromkeys(noun.names, 1.0)
        if noun.has(Tag.LISTED):
            return dict.fromkeys(noun.names, 1 / len(noun.names))
        if self._context.is_gm:
            aimed = clause.target.noun.names if clause.target else ()
            facing = [name for name in self._own if self._fighters[name].opponent in (*aimed, *self._addressee)]
            return self._among(noun.names or self._own, noun, facing, 1.0 if noun.names else 0.7)
        mine = [name for name in noun.names if name in self._own] if not self._is_first_person else []
        if mine or noun.has(Tag.LATTER):
            return dict.fromkeys(mine, 1.0 if len(noun.names) == 1 else 0.8) or self._recall(self._fighters, "")
        others = [name for name in noun.names or self._fighters if name not in self._own]
        odds = self._among(
            others, noun, self._opponents(self._selves), side_of=None if noun.has(Tag.ALLY) else self._selves
        )
        may_be_own = not (
            noun.names
            or self._is_first_person
            or noun.has(Tag.FOE, Tag.OTHER, Tag.ALLY, Tag.MATE, Tag.INDEFINITE, Tag.HIS)
        )
        chance = 0.6 if may_be_own and self._gender in ("", gender_of(noun) or self._gender) else 0
        return _times(odds, 1 - chance) | (dict.fromkeys(self._selves[:1], chance) if chance else {})

    def _among(
        self,
        names: Iterable[str],
        noun: Token | None = None,
        facing: Sequence[str] = (),
        most: float = 1.0,
        side_of: Sequence[str] | None = None,
    ) -> Odds:
        """Which of them a noun means: the one last spoken of, unless it says `l'autre`."""
        pool = list(names)
        odds = self._recall(pool, gender_of(noun) if noun and noun.has(Tag.ANYBODY) else "", facing, side_of)
        odds = odds or dict.fromkeys(pool, 1 / max(len(pool), 1))
        if (
            noun
            and len(pool) > 1
            and self._left.isdisjoint(pool)
            and (noun.has(Tag.MATE) or (noun.has(Tag.OTHER) and noun.names))
        ):
            last = max(odds, key=odds.__getitem__)
            mates = [name for name in pool if name != last and not (side_of and not self.are_enemies(side_of[0], name))]
            mates = [name for name in mates if self._fighters[name].group == self._fighters[last].group] or mates
            mates = [name for name in mates if name not in self._acted] or mates
            odds = dict.fromkeys(mates, 1 / len(mates)) if mates and odds[last] > 1 / len(pool) else odds
        return _times(odds, most)

    def aim(self, clause: Clause, actor: str, *, is_hostile: bool) -> Aim:
        target = clause.target if is_hostile else _cared_for(clause, self._is_friend(actor))
        if (
            is_hostile
            and target
            and target.noun.names
            and not any(self.are_enemies(actor, name) for name in target.noun.names)
        ):
            target = next(
                (
                    one
                    for one in clause.complements
                    if one.is_aimed_at
                    and one.noun.has(Tag.NAME)
                    and self.are_enemies(actor, one.noun.names[0])
                    and not clause.does(Tag.WOUND)
                ),
                target,
            )
        noun = target.noun if target else None
        others = [name for name in self._fighters if name != actor]
        side = [actor] if is_hostile else None
        facing = self._opponents([actor]) if is_hostile else self._hurt_friends(actor)
        if noun and noun.has(Tag.NAME) and not noun.has(Tag.UNSURE):
            names = [name for name in noun.names if name != actor or not is_hostile]
            is_named = not noun.has(Tag.DESCRIBED)
            return Aim(dict.fromkeys(names, 1 / max(len(names), 1)), is_named, not is_named, is_all=len(names) > 1)
        if (
            noun
            and (names := [name for name in noun.names if name != actor])
            and (noun.has(Tag.SOMEONE) or any(self.are_enemies(actor, name) for name in names))
        ):
            if noun.has(Tag.LISTED, Tag.NUMBERED, Tag.INDEFINITE) and noun.has(Tag.NAME):
                return Aim(dict.fromkeys(names, 1 / len(names)))
            is_new = noun.has(Tag.NAME) and len(noun.trail) > 1 and not self._recall(names, "")
            return Aim(self._among(names, noun, facing, side_of=side), is_described=is_new or not noun.has(Tag.NAME))
        if noun and noun.has(Tag.YOU, Tag.YOUR) and self._addressee:
            return Aim(dict.fromkeys(self._addressee, 1 / len(self._addressee)), is_named=True)
        pool = others if is_hostile else [name for name in others if not self.are_enemies(actor, name)]
        if noun and noun.has(Tag.OTHER, Tag.MATE) and is_hostile and noun.has(Tag.SOMEONE):
            enemies = [name for name in pool if self.are_enemies(actor, name)]
            is_turn = noun.has(Tag.MATE) or self._left or clause.does(Tag.RUSH, Tag.APPROACH)
            return Aim(self._among(enemies, noun.tagged({Tag.MATE} if is_turn else set()), facing), is_described=True)
        if noun and target and noun.has(Tag.NOUN) and not noun.has(Tag.FOE, Tag.ANYBODY, Tag.ALLY, Tag.BODY):
            enemies = [name for name in pool if self.are_enemies(actor, name) == is_hostile and name not in self._left]
            odds = self._recall(enemies, "", floor=0.3) or dict.fromkeys(enemies, 1 / max(len(enemies), 1))
            return Aim(odds, is_described=True, unknown=noun.raw)
        if is_hostile and (noun is None or noun.has(Tag.FOE)):
            pool = [
                name for name in pool if self.are_enemies(actor, name) or (noun is None and name in self._turned_on)
            ]
        is_told = (
            noun is not None
            and not (noun.has(Tag.OBJECT) and clause.does(Tag.WIELD))
            and not noun.has(Tag.FOE, Tag.BODY)
        )
        gender = gender_of(noun) if noun and is_told else ""
        if gender == Tag.FEMININE and not any(map(self._cast.gender, pool)) and not self._context.is_gm:
            side = None  # `la` may well be the friend just named
        odds = self._recall(pool, gender, facing if self._is_mentioned(pool) or gender or not is_hostile else (), side)
        is_one_of_several = any(
            len(one.odds) > 1 and min(one.odds.values()) > 0.4 and one.odds.keys() & odds.keys()
            for one in self._mentions[-2:]
        )
        return Aim(odds, is_described=is_one_of_several)

    def _is_mentioned(self, pool: Sequence[str]) -> bool:
        return bool(self._left) or any(name in pool for mention in self._mentions for name in mention.odds)

    def _recall(
        self,
        pool: Iterable[str],
        gender: str,
        facing: Sequence[str] = (),
        side_of: Sequence[str] | None = None,
        floor: float = ANYONE,
    ) -> Odds:
        """Who, of these, is most in mind. Empty if none has come up."""
        scores = {name: OPPONENT if name in facing else 0.0 for name in pool}
        for mention in self._mentions:
            weight = mention.weight * FADING ** (self._time - mention.time)
            weight *= ANOTHERS if mention.by and side_of and side_of[0] not in mention.by else 1
            for name, chance in mention.odds.items():
                if name in scores:
                    known = mention.gender or self._cast.gender(name)
                    new = weight * chance * (MISMATCH if gender and known not in ("", gender) else 1)
                    scores[name] = max(scores[name], new) + 0.25 * min(scores[name], new)
        if not any(scores.values()) and self._left.isdisjoint(scores):
            return {}
        for name, score in scores.items():
            side = OWN_SIDE if side_of and not self.are_enemies(side_of[0], name) else 1
            is_foe = any(self.are_enemies(name, own) for own in self._own[:1])
            side *= LEFT if is_foe and (name in self._left or self._fighters[name].out) else 1
            is_mismatch = gender and self._cast.gender(name) not in ("", gender)
            scores[name] = ((score + floor * (MISMATCH if is_mismatch else 1)) * side) ** SHARPNESS
        total = sum(scores.values())
        return {name: score / total for name, score in scores.items() if score / total > ANYONE}

    def note(self, clause: Clause, *, is_hrp: bool) -> None:
        """Remembers whom the clause has brought to mind."""
        self._time += CLAUSE
        subject, odds = clause.subject, self._subjects.get(id(clause.subject), {})
        is_own = self._is_own(odds)
        is_denied = Tag.NEGATION in clause.moods
        if subject and clause.has_own_subject and (odds or subject.has(Tag.SOMEONE)):
            is_person = subject.has(Tag.SOMEONE, Tag.THIRD, Tag.FIRST)
            gender = "" if subject.has(Tag.NAME) and not subject.has(Tag.DEFINITE) else gender_of(subject)
            gender = gender or (self._cast.gender(subject.names[0]) if subject.has(Tag.NAME) else "")
            is_busy = (
                clause.target is not None
                and clause.target.noun.has(Tag.NAME)
                and not self._is_own(dict.fromkeys(clause.target.noun.names, 1.0))
            )
            is_idle = is_busy or clause.does(Tag.PERCEIVE, Tag.PASS)
            self._remember(
                odds, (1.0 if is_person else 0.7) * (0.5 if is_idle and not is_own else 1), gender * is_person
            )
            if is_person and clause.role is Role.MAIN:
                self._topic, self._topic_gender, self._is_fresh = odds, gender, False
            if subject.has(Tag.NAME) and not is_own and self._context.is_gm and not clause.verb:
                self._addressee = subject.names
        if (clause.does(Tag.FALL) or (clause.has(Tag.IS) and clause.has(Tag.BEATEN))) and not is_denied:
            self._left |= {name for name, chance in odds.items() if chance > 0.7 and name not in self._own}
        if not is_own and clause.does(*_THREATS) and clause.target and not clause.target.noun.has(Tag.NOUN):
            self._engage(self._selves, odds)
        if is_own and clause.verb:
            self._acted |= odds.keys()
        for one in clause.complements:
            if one.noun.has(Tag.SOMEONE) or one.noun.names:
                self._note_complement(clause, one, is_own, is_denied)

    def _note_complement(self, clause: Clause, one: Complement, is_own: bool, is_denied: bool) -> None:
        noun = one.noun
        actor = next((name for name in self._subjects.get(id(clause.subject), {}) if name in self._own), None)
        if one is clause.target and actor and is_own and clause.does(*_THREATS):
            odds = self.aim(clause, actor, is_hostile=True).odds
            self._turned_on |= {name for name in odds if noun.has(Tag.NAME)}
            self._engage([] if is_denied else [actor], odds)
        elif noun.names:
            odds = dict.fromkeys(noun.names, 1.0) if noun.has(Tag.SEVERAL) else self._among(noun.names, noun)
        else:
            return
        is_left = clause.does(Tag.LEAVE) != (is_denied and clause.does(*_THREATS, Tag.LEAVE))
        is_friend = actor is not None and not any(self.are_enemies(actor, name) for name in odds)
        if is_own and is_left and not is_friend and one is clause.target and not one.part and noun.has(Tag.SOMEONE):
            self._left |= {name for name, chance in odds.items() if chance > 0.7}
            return
        is_near = one.is_aimed_at or one.hangs_on(Tag.FACING, Tag.BY) or one.part is clause.subject
        weight = ((1.3 if clause.role is not Role.RELATIVE else 1) if is_own else 0.35) if is_near else 0.35
        if is_own and is_friend and one.hangs_on(Tag.AIM):
            weight /= OWN_SIDE  # `se retourne contre Marc`
        if is_own and is_near and not is_denied:
            self._left -= odds.keys()
        weight *= STRUCK if one is clause.target and is_own and clause.does(*_THREATS) and not is_denied else 1
        by = (*self._subjects.get(id(clause.subject), {}),) if is_own else ()
        self._remember(
            odds, weight * (1 if noun.has(Tag.SOMEONE) else 0.5), gender_of(noun) * noun.has(Tag.SOMEONE), by
        )

    def _engage(self, actors: Sequence[str], odds: Odds) -> None:
        for actor in actors:
            for name, chance in odds.items():
                if chance > 0.7 and self.are_enemies(actor, name):
                    self._engaged[actor] = name

    def _remember(self, odds: Odds, weight: float, gender: str, by: tuple[str, ...] = ()) -> None:
        self._mentions = [*self._mentions[-MAX_MENTIONS:], _Mention(odds, self._time, weight, gender, by)]

    def _is_own(self, odds: Odds | None) -> bool:
        return odds is not None and sum(chance for name, chance in odds.items() if name in self._own) > 0.5

    def _opponents(self, actors: Sequence[str]) -> list[str]:
        return [opponent for actor in actors if (opponent := self._engaged.get(actor))]

    def _hurt_friends(self, actor: str) -> list[str]:
        losers = [name for exchange in self._context.last_exchanges for name in exchange[1:]]
        return [name for name in losers if name in self._fighters and not self.are_enemies(actor, name)]

    def _is_friend(self, actor: str) -> set[str]:
        return {name for name in self._fighters if not self.are_enemies(actor, name)}

    def are_enemies(self, one: str, other: str) -> bool:
        return self._fighters[one].side != self._fighters[other].side


def _pronouns(story: Tokens, own: Sequence[str]) -> Counter[str]:
    """Votes for the gender of the author's character: a pronoun that follows their name counts most."""
    votes: Counter[str] = Counter()
    weight = 1
    for token in story:
        if token.names:
            weight = 4 if set(token.names) <= set(own) else 1
        elif token.has(Tag.THIRD) and gender_of(token):
            votes[gender_of(token)] += weight
            weight = min(weight, 2)
    return votes


def _cared_for(clause: Clause, friends: set[str]) -> Complement | None:
    people = [one for one in clause.complements if one.noun.has(Tag.SOMEONE)]
    is_direct = clause.target is not None and (
        not clause.target.noun.has(Tag.NOUN) or clause.target.noun.has(Tag.SOMEONE)
    )
    screened = [one for one in people if one.hangs_on(Tag.SCREEN) and not clause.does(Tag.PROTECT)]
    return next(
        (one for one in people if friends.intersection(one.noun.names)),
        clause.target if is_direct else next(iter(screened), None),
    )


def _times(odds: Odds, factor: float) -> Odds:
    return {name: chance * factor for name, chance in odds.items()}
