"""Goes through a post, and lists each action that a pattern finds there for one of the author's fighters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import takewhile

from forumbot.reading.prose.intentions.cast import Cast
from forumbot.reading.prose.intentions.clauses import Clause, Role, clauses
from forumbot.reading.prose.intentions.patterns import HOSTILE, Pattern, matching
from forumbot.reading.prose.intentions.phrases import phrases
from forumbot.reading.prose.intentions.references import Aim, Follower
from forumbot.reading.prose.words.post import Post, Text
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, is_question, sentences
from rules.scene import ATTACK, DEFEND, FLEE, HEAL, OTHER, PASS, PROTECT, YIELD

Voice = Enum("Voice", "STORY HRP LINE")

MAX_SENTENCES = 150  # of a longer post, only the last are read for intentions
MAX_ALTERNATIVES = 8
NOT_MEANT = (Tag.EARLIER, Tag.ELSEWHEN, Tag.FRAME, Tag.UNREAL, Tag.JOKING, Tag.ABLE)  # in HRP
POINTING = (
    Tag.SIGN,
    Tag.FILLER,
    Tag.AIM,
    Tag.TOWARD,
    Tag.TO,
    Tag.OF,
    Tag.CHANGE,
    Tag.CLEFT,
    Tag.POINTING,
    Tag.STRESSED,
)

# These come from the shape of a whole sentence, or from a game system's own words.
POINTER = Pattern("target_pointed_out", ATTACK, 0.9, bool, is_vague=True)
STILLNESS = Pattern("not_stirring", PASS, 0.5, bool)
ANYTHING = Pattern("anything_else_in_line", OTHER, 0.15, bool)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: Text
    tokens: list[Token]
    voice: Voice
    passage: int
    number: int  # among the sentences of the same voice
    is_correction: bool = False  # `finalement je frappe Roche`

    @property
    def quote(self) -> str:
        return " ".join(self.text.text[self.tokens[0].start : self.tokens[-1].end].split()).strip('*.»”" ')


@dataclass(slots=True)
class Candidate:
    actor: str
    pattern: Pattern
    aim: Aim
    clause: Clause
    sentence: Sentence
    chance: float  # that the subject is this fighter
    rivals: tuple[str, ...] = ()  # the author's other fighters that the subject may as well be
    clauses: Sequence[Clause] = ()  # all those of its sentence
    factors: dict[str, float] = field(default_factory=dict)  # the scorer's


def sentences_of(post: Post) -> list[Sentence]:
    found: list[Sentence] = []
    counts = dict.fromkeys(Voice, 0)
    for place, text in enumerate(post.texts):
        voice = Voice.LINE if text.is_line else Voice.HRP if text.is_hrp else Voice.STORY
        for tokens in sentences(text.story):
            if not all(token.has(Tag.SIGN) for token in tokens):
                is_correction = voice is Voice.HRP and holds(tokens, Tag.CHANGE) and not holds(tokens, *NOT_MEANT)
                found.append(Sentence(text, tokens, voice, place, counts[voice], is_correction))
                counts[voice] += 1
    return found[-MAX_SENTENCES:]


class Collector:
    def __init__(self, post: Post, told: list[Sentence]) -> None:
        self._post, self._context = post, post.context
        self._cast = Cast(post.context, post.vocabulary)
        story = [token for sentence in told if sentence.voice is Voice.STORY for token in sentence.tokens]
        self._follower = Follower(post.context, self._cast, story)
        self.candidates: list[Candidate] = []
        self.busy: dict[str, Sentence] = {}  # the author's fighters that the story shows doing something
        passage = -1
        for sentence in told:
            self._follower.next_sentence(starts_paragraph=sentence.passage != passage)
            if sentence.passage != passage and (
                titled := [name for token in sentence.text.title for name in token.names]
            ):
                self._follower.head(titled)
            passage = sentence.passage
            self._read(sentence)

    def _read(self, sentence: Sentence) -> None:
        is_hrp = sentence.voice is not Voice.STORY
        tokens = [self._cast.identify(token) for token in phrases(sentence.tokens, self._post.vocabulary)]
        is_void = is_question(tokens) or holds(tokens, Tag.THOUGHT) or self._is_not_meant(sentence)
        if not is_void and self._points(sentence, tokens):
            return
        parts = clauses(tokens)
        for clause in parts:
            if sentence.voice is Voice.LINE:
                clause.moods -= {Tag.INFINITIVE}
            actors = self._follower.actors(clause, is_hrp=is_hrp)
            for actor, chance in actors.items() if not is_void else ():
                rivals = tuple(name for name in actors if name != actor and chance < 1.5 * actors[name] < 1.4)
                self.candidates += (
                    Candidate(actor, pattern, aim, clause, sentence, chance * (1 + len(rivals)), rivals, parts)
                    for pattern, aim in self._proposed(clause, actor, sentence)
                )
                if chance == 1 and clause.role is Role.MAIN and not (is_hrp or clause.is_lone_noun or clause.moods):
                    self.busy[actor] = sentence
            self._follower.note(clause, is_hrp=is_hrp)
        self._leave_open(sentence, tokens)

    def _leave_open(self, sentence: Sentence, tokens: Tokens) -> None:
        """`… sinon Roche`, `ou Marc s'il approche`: the target depends on what has yet to happen."""
        is_either = any(
            one.has(Tag.OR) and holds(tokens[place + 1 : place + 4], Tag.NAME) for place, one in enumerate(tokens)
        )
        if not (is_either or holds(tokens, Tag.OTHERWISE) or sum(token.has(Tag.IF) for token in tokens) > 1):
            return
        first = sentence.number - tokens[0].has(Tag.OTHERWISE)
        blows = [one for one in self.candidates[-MAX_ALTERNATIVES:] if one.pattern.action in HOSTILE]
        blows = [one for one in blows if one.sentence.voice is sentence.voice and one.sentence.number >= first]
        named = [
            name for token in tokens if token.has(Tag.NAME) for name in token.names if name not in self._context.own
        ]
        names = dict.fromkeys([*(name for one in blows if one.aim.is_named for name in one.aim.odds), *named])
        for one in blows if len(names) > 1 and len({one.actor for one in blows}) == 1 else ():
            one.aim = Aim(dict.fromkeys(names, 1 / len(names)))

    def _is_not_meant(self, sentence: Sentence) -> bool:
        """After a narration, `au prochain tour` is the very round to declare for."""
        tokens = [token for token in sentence.tokens if not (self._context.narrating and token.has(Tag.UPCOMING))]
        return sentence.voice is Voice.HRP and holds(tokens, *NOT_MEANT)

    def _proposed(self, clause: Clause, actor: str, sentence: Sentence) -> Iterator[tuple[Pattern, Aim]]:
        is_line = sentence.voice is Voice.LINE
        if Tag.NEGATION in clause.moods:
            is_nothing = clause.does(Tag.STIR) or (clause.verb and clause.does(Tag.PASS) and " " in clause.verb.word)
            yield from [(STILLNESS, Aim())] if is_nothing else []
            return
        last = self.candidates[-1] if self.candidates else None
        if last and last.actor != actor and clause.has(Tag.DITTO) and not clause.target:
            yield last.pattern, last.aim
            return
        patterns = [*self._of_the_system(clause), *matching(clause, is_line=is_line)]
        if (
            last
            and not patterns
            and not clause.verb
            and clause.target
            and last.sentence is sentence
            and last.actor != actor
        ):
            patterns = [last.pattern]  # `…, le second voyou à Marc`
        if is_line and not patterns and not clause.is_lone_noun and Tag.PAST not in clause.moods:
            patterns = [ANYTHING]
        for pattern in patterns:
            yield pattern, self._aim(pattern, clause, actor)

    def _of_the_system(self, clause: Clause) -> Iterator[Pattern]:
        for key in {key for token in clause.tokens if token.has(Tag.SPECIAL) for key in token.values("action")}:
            is_aimed = self._context.system.action(key).target in ("opponent", "named")
            if not clause.does(Tag.DODGE, Tag.PERCEIVE):
                yield Pattern("system_action", key, 1.2 if is_aimed else 0.6, bool)

    def _aim(self, pattern: Pattern, clause: Clause, actor: str) -> Aim:
        if pattern.action in (HEAL, PROTECT):
            is_own = clause.has(Tag.REFLEXIVE, Tag.ME, Tag.MY) and not clause.has(Tag.INDIRECT, Tag.OBJECT)
            is_own &= pattern.action == HEAL and not any(one.noun.has(Tag.SOMEONE) for one in clause.complements)
            return Aim({actor: 1}) if is_own else self._follower.aim(clause, actor, is_hostile=False)
        if self._context.system.action(self._context.system.action_for(pattern.action)).target == "opponent":
            return self._follower.aim(clause, actor, is_hostile=True)
        is_named = (
            pattern.action not in (DEFEND, FLEE, YIELD, PASS)
            and clause.target is not None
            and clause.target.noun.has(Tag.NAME)
        )
        aim = self._follower.aim(clause, actor, is_hostile=True) if is_named else Aim()
        return aim if aim.is_named else Aim()

    def _points(self, sentence: Sentence, tokens: Tokens) -> bool:
        """Takes `Cible : Roche`, `Voyou 1 -> Marc` or `(( sur le voyou 2 ))`, which have no verb."""
        tokens = [tokens[0], *takewhile(lambda token: not token.has(Tag.NEGATION, Tag.OPEN, Tag.PURPOSE), tokens[1:])]
        people = [token for token in tokens if token.has(Tag.NAME)]
        label = next(
            (
                token
                for token in sentence.tokens[:3]
                if token.has(Tag.TARGET_LABEL)
                or (token is sentence.tokens[0] and token.has(Tag.AIM) and at(sentence.tokens, 1).has(Tag.COLON))
            ),
            None,
        )
        is_labelled = label is not None and (holds(sentence.tokens[:4], Tag.COLON, Tag.EQUALS) or len(tokens) <= 3)
        is_arrow = holds(tokens, Tag.EQUALS) and not holds(tokens, Tag.VERB, Tag.FIGURE)
        is_bare = all(
            token.has(Tag.NAME, Tag.AND, Tag.OR, *POINTING) or (sentence.is_correction and token.has(Tag.CHAT))
            for token in tokens
        )
        if is_labelled and label and not people and len(tokens) <= 2 and " " in label.word:
            for actor in self._post.characters[:1]:
                self._point(actor, Aim(), replace(sentence, voice=Voice.LINE))  # `même cible`
        if not people or not (
            is_labelled or is_arrow or (is_bare and (sentence.voice is not Voice.STORY or tokens[0].has(Tag.OPEN)))
        ):
            return False
        own = [
            token for token in people[:-1] if set(token.names) <= set(self._context.own) and not token.has(Tag.UNSURE)
        ]
        pairs = [(token.names, people[people.index(token) + 1]) for token in own]
        if not pairs:
            is_aimed = (
                is_labelled or holds(tokens, Tag.AIM, Tag.TOWARD, Tag.POINTING, Tag.EQUALS) or bool(self.candidates)
            )
            if (
                not is_aimed
                or set(people[0].names) <= set(self._context.own)
                or (self._context.is_gm and not is_labelled)
            ):
                return False
            pairs = [((self.candidates[-1].actor,) if self.candidates else self._post.characters[:1], people[0])]
        voice = Voice.LINE if is_labelled or own else sentence.voice
        for actors, target in pairs:
            aim = Aim(dict.fromkeys(target.names, 1 / len(target.names)), is_named=len(target.names) == 1)
            for actor in actors:
                self._point(actor, aim, replace(sentence, voice=voice))
        self._follower.head(pairs[-1][0])
        return True

    def _point(self, actor: str, aim: Aim, sentence: Sentence) -> None:
        """It gives its target to what was told with none; by itself it is an attack."""
        open_ones = [one for one in self.candidates if one.actor == actor and not one.aim.is_named]
        for one in open_ones:
            one.aim = aim if one.pattern.action in (*HOSTILE, HEAL, PROTECT) else one.aim
        if not any(one.sentence.voice is Voice.LINE and one.pattern.strength > 0.5 for one in open_ones):
            self.candidates.append(Candidate(actor, POINTER, aim, Clause(), sentence, 1))
