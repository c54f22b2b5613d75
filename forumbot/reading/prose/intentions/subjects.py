"""Tells who acts in a clause: `je`, `il`, `la chevalière`, `son poing`, `le gros barbu`."""

from collections import Counter
from collections.abc import Collection

from forumbot.reading.context import Context
from forumbot.reading.prose.intentions.cast import Cast, gender_of
from forumbot.reading.prose.intentions.clauses import Clause, Role
from forumbot.reading.prose.intentions.memory import Memory, Odds, evenly, likeliest, scaled
from forumbot.reading.prose.intentions.phrases import ARMS
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds

THREATS = (Tag.WOUND, Tag.MANOEUVRE, Tag.SHOOT, Tag.RUSH, Tag.APPROACH, Tag.WIELD, Tag.TAKE)


class Subjects:
    def __init__(self, context: Context, cast: Cast, memory: Memory, story: Tokens) -> None:
        self._is_gm, self._cast, self._memory, self._fighters = context.is_gm, cast, memory, context.scene.fighters
        self.own = [name for name in context.own if name in self._fighters and not self._fighters[name].out]
        characters = [name for name in self.own if self._fighters[name].is_player]
        self._selves = [name for name in characters if name in context.awaited] or characters[:1]
        self._others = [name for name in self._fighters if name not in self.own]
        is_named = any(token.names and set(token.names) <= set(self.own) for token in story)
        votes, firsts = _gender_votes(story, self.own), sum(token.has(Tag.FIRST, Tag.MY) for token in story)
        self._is_first_person = firsts > (votes.total() / 5 if is_named else 0)
        self._is_second_person = not (context.is_gm or is_named or firsts) and holds(story, Tag.SECOND)
        self._known_gender = cast.gender(self._selves[0]) if self._selves else ""
        self._gender = self._known_gender or max(votes, key=votes.__getitem__, default="")
        self._topic: Odds | None = None  # the last person to be a subject
        self._topic_gender = ""
        self._is_fresh = True  # nobody has been a subject in this paragraph
        self._resolved: dict[int, Odds] = {}
        self.addressee: tuple[str, ...] = ()  # whom a GM calls `tu`

    def next_sentence(self, *, starts_paragraph: bool) -> None:
        self._resolved = {}
        self._is_fresh |= starts_paragraph

    def head(self, names: Collection[str]) -> None:
        """A heading or a label names whom the next words are about."""
        self._topic, self._topic_gender, self._is_fresh = dict.fromkeys(names, 1.0), "", False

    def hail(self, sentence: Tokens) -> None:
        """A GM's `Marc : ton coup a porté` turns to that player."""
        first = at(sentence, 0)
        is_label = first.has(Tag.NAME) and at(sentence, 1).has(Tag.COLON) and not self.is_own(evenly(first.names))
        if self._is_gm and is_label:
            self.addressee = first.names

    def is_own(self, odds: Odds | None) -> bool:
        return odds is not None and sum(chance for name, chance in odds.items() if name in self.own) > 0.5

    def of(self, clause: Clause, *, is_hrp: bool) -> Odds:
        """Whom the subject may stand for. Each has 1 if several act together."""
        key = id(clause.subject)
        if key not in self._resolved:
            self._resolved[key] = self._subject(clause, is_hrp)
        odds = self._resolved[key]
        doubtful = [name for name in self._selves if name in odds]
        if (
            doubtful
            and 0.3 - clause.has(Tag.NAME, Tag.DESCRIBED) < sum(odds[name] for name in doubtful) < 0.9
            and (sign := self._sign(clause, doubtful[0]))
        ):
            others = {name: 1.0 for name in odds if name in self._others}
            self._resolved[key] = dict.fromkeys(doubtful, 0.95) if sign > 0 else others
        return self._resolved[key]

    def _sign(self, clause: Clause, own: str) -> int:
        """Whether the clause itself shows that this fighter acts: enemies do not strike one another."""
        aimed = clause.target.noun.names if clause.target and clause.target.noun.has(Tag.SOMEONE) else ()
        if aimed and (clause.does(*THREATS, Tag.TRY, Tag.PULL) or clause.has(*ARMS)):
            is_at_foe = any(self._memory.are_enemies(own, name) for name in aimed)
            return 1 if is_at_foe or (self._topic is None and own not in aimed) else -1
        return any(
            one.noun.has(Tag.HIS) and one.noun.has(*ARMS) and one.noun.names == (own,) for one in clause.complements
        )

    def _subject(self, clause: Clause, is_hrp: bool) -> Odds:
        subject, selves = clause.subject, evenly(self._selves)
        if subject is None or (is_hrp and subject.has(Tag.NOUN) and not subject.has(Tag.SOMEONE)):
            return selves if is_hrp and not self.is_own(self._topic) else self._pronoun("", is_said=False)
        if subject.has(Tag.FIRST) or (subject.has(Tag.SECOND) and self._is_second_person):
            return selves
        if subject.has(Tag.THIRD):
            return selves if is_hrp and not self._is_gm else self._pronoun(gender_of(subject))
        if subject.has(Tag.NEUTER):
            return self._topic if self._topic and (self._is_gm or not self.is_own(self._topic)) else {}
        if subject.has(Tag.THEY):
            return self._topic if self._topic and len(self._topic) > 1 else scaled(selves, 0.2)
        if subject.has(Tag.SOMEONE):
            return self._person(subject, clause)
        return self._thing(subject, clause) if subject.has(Tag.NOUN) else {}

    def _thing(self, subject: Token, clause: Clause) -> Odds:
        """A fist or a weapon acts for its owner."""
        owner = next(
            (one.noun for one in clause.complements if one.part is subject and one.noun.has(Tag.SOMEONE)), None
        )
        if not subject.has(*ARMS, Tag.BODY):
            return {} if owner or self._is_gm else evenly(self._selves, 0.25)
        if owner:
            return self._person(owner, clause)
        if subject.has(Tag.MY):
            return evenly(self._selves)
        if subject.names and (not subject.has(Tag.HIS) or self._is_gm or subject.names[0] in self.own):
            return self._memory.which(subject.names, subject)
        if subject.has(Tag.HIS):
            return self._pronoun(gender_of(subject))
        return scaled(
            self._pronoun("", is_said=False), 0.8 if subject.has(Tag.INDEFINITE, Tag.TECHNIQUE) or self._is_gm else 0.6
        )

    def _pronoun(self, gender: str, *, is_said: bool = True) -> Odds:
        topic, selves = self._topic, evenly(self._selves)
        agrees = not gender or self._topic_gender in ("", gender)
        if self._is_gm and not (selves and topic is None):
            if topic and agrees and self.is_own(topic) and not self._is_fresh:
                return topic
            odds = self._memory.recall(self.own, gender) or evenly(self.own if len(self.own) == 1 else ())
            return scaled(odds, 0.5 if topic and agrees and not self._is_fresh else 0.9)
        if is_said and (self._is_first_person or (gender and self._gender not in ("", gender))):
            odds = topic if topic and agrees and not self.is_own(topic) else self._memory.recall(self._others, gender)
            return odds if self._is_first_person or self._known_gender else scaled(odds, 0.6) | scaled(selves, 0.4)
        if topic is None or not agrees or self.is_own(topic):
            return topic if topic and agrees and sum(topic.values()) > 1 else selves
        is_foe = any(self._memory.are_enemies(one, other) for one in self._selves for other in topic)
        chance = 0.6 if is_foe and not self._is_fresh else 0.85
        return scaled(topic, 1 - chance) | scaled(selves, chance)

    def _person(self, noun: Token, clause: Clause) -> Odds:
        memory = self._memory
        if noun.has(Tag.SEVERAL) or (noun.has(Tag.NAME) and len(noun.names) == 1):
            return dict.fromkeys(noun.names, 1.0)
        if noun.has(Tag.LISTED):
            return evenly(noun.names)
        if self._is_gm:
            aimed = (*(clause.target.noun.names if clause.target else ()), *self.addressee)
            facing = [name for name in self.own if self._fighters[name].opponent in aimed]
            return scaled(memory.which(noun.names or self.own, noun, facing), 1.0 if noun.names else 0.75)
        if noun.has(Tag.LATTER):
            return memory.recall(self._others)
        if not self._is_first_person and (mine := [name for name in noun.names if name in self.own]):
            return evenly(mine, 1.0 if len(noun.names) == 1 else 0.8)
        pool = [name for name in noun.names or self._others if name not in self.own]
        self_ = "" if noun.has(Tag.ALLY) else next(iter(self._selves), "")
        odds = memory.which(pool, noun, [memory.opponents.get(self_)], self_)
        is_another = (
            noun.names
            or self._is_first_person
            or noun.has(Tag.FOE, Tag.OTHER, Tag.ALLY, Tag.MATE, Tag.INDEFINITE, Tag.HIS)
        )
        if is_another or self._gender not in ("", gender_of(noun) or self._gender):
            return odds
        return scaled(odds, 0.4) | evenly(self._selves, 0.6)  # `le jeune homme` is often the author's own

    def note(self, clause: Clause, odds: Odds) -> None:
        subject, memory, is_own = clause.subject, self._memory, self.is_own(odds)
        is_down = clause.does(Tag.FALL) or (clause.has(Tag.IS) and clause.has(Tag.BEATEN))
        if is_down and Tag.NEGATION not in clause.moods and not is_own:
            memory.left.update(likeliest(odds))
        is_at_author = clause.target is not None and (
            not clause.target.noun.has(Tag.NOUN) or self.is_own(evenly(clause.target.noun.names))
        )
        if not is_own and is_at_author and (clause.does(*THREATS) or clause.has(*ARMS)):
            for name in self._selves:
                memory.engage(name, odds)
        seen = clause.target.noun if clause.target and not odds and clause.role is Role.MAIN else None
        if seen and seen.has(Tag.SOMEONE) and len(seen.names) == 1 and self.is_own(evenly(seen.names)):
            self.head(seen.names)  # `Personne ne surveillait le boiteux. Il…`
        if subject is None or not clause.has_own_subject or not (odds or subject.has(Tag.SOMEONE)):
            return
        is_person = subject.has(Tag.SOMEONE, Tag.THIRD, Tag.FIRST)
        gender = "" if subject.has(Tag.NAME) and not subject.has(Tag.DEFINITE) else gender_of(subject) * is_person
        gender = gender or next((self._cast.gender(name) for name in likeliest(odds)), "")
        is_busy = clause.target is not None and clause.target.noun.has(Tag.NAME) and not is_at_author
        is_idle = not is_own and (is_busy or clause.does(Tag.PERCEIVE, Tag.PASS))
        memory.note(odds, (1.0 if is_person else 0.7) * (0.5 if is_idle or sum(odds.values()) > 1.5 else 1), gender)
        if is_person and clause.role is Role.MAIN:
            self._topic, self._topic_gender, self._is_fresh = odds, gender, False
        if self._is_gm and subject.has(Tag.NAME) and not is_own and not clause.verb:
            self.addressee = subject.names


def _gender_votes(story: Tokens, own: Collection[str]) -> Counter[str]:
    """For the gender of the author's character: a pronoun counts more after their name, late, or capitalised."""
    votes: Counter[str] = Counter()
    weight = 1
    for place, token in enumerate(story):
        if token.names:
            weight = 4 if set(token.names) <= set(own) else 1
        elif token.has(Tag.THIRD) and gender_of(token):
            leads = 2 if token.is_capitalised else 1
            votes[gender_of(token)] += (weight + (place > 0.7 * len(story))) * leads
            weight = min(weight, 2)
    return votes
