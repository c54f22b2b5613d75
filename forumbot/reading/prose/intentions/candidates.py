"""Goes through a post, and lists each action that a pattern finds there for one of the author's fighters."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import pairwise, takewhile

from forumbot.reading.prose.intentions.cast import Cast
from forumbot.reading.prose.intentions.clauses import Clause, Role, clauses
from forumbot.reading.prose.intentions.memory import Memory, evenly
from forumbot.reading.prose.intentions.patterns import HOSTILE, Pattern, matching
from forumbot.reading.prose.intentions.phrases import phrases
from forumbot.reading.prose.intentions.subjects import Subjects
from forumbot.reading.prose.intentions.targets import Aim, Targets
from forumbot.reading.prose.words.post import Post, Text
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, is_question, sentences
from rules.scene import ATTACK, DEFEND, FLEE, HEAL, OTHER, PASS, PROTECT, YIELD

Voice = Enum("Voice", "STORY HRP LINE")

MAX_TOKENS = 2000  # of a longer post, only the last sentences are read for intentions
MAX_CANDIDATES = 400
MAX_ALTERNATIVES = 8
MAX_QUOTE = 155
ENDING_TOKENS, ENDING_SENTENCES = 90, 5
LONG_SPEECH = 130  # characters
LONG_STORY = 45  # tokens
CLAUSE = 0.12  # sentences: of two mentions in one sentence, the later is a little fresher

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

# These come from the shape of a whole sentence.
POINTER = Pattern("target_pointed_out", ATTACK, 0.9, is_vague=True)
STILLNESS = Pattern("not_stirring", PASS, 0.5)
PLEA = Pattern("speaking_at_length", OTHER, 0.46)
ANYTHING = Pattern("anything_else_in_line", OTHER, 0.15)


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    text: Text
    tokens: list[Token]
    voice: Voice
    passage: int
    number: int  # among the sentences of the same voice

    @property
    def overrides(self) -> bool:
        """It is an action line, or HRP such as `finalement je frappe Roche`."""
        return self.voice is Voice.LINE or (self.voice is Voice.HRP and holds(self.tokens, Tag.CHANGE))

    @property
    def quote(self) -> str:
        return " ".join(self.text.text[self.tokens[0].start : self.tokens[-1].end].split()).strip('*.»”" ')


@dataclass(slots=True, eq=False)
class Candidate:
    actor: str
    pattern: Pattern
    aim: Aim
    clause: Clause
    sentence: Sentence
    place: int = 0  # among all the candidates
    is_blow: bool = True
    chance: float = 1  # that the subject is this fighter
    rivals: tuple[str, ...] = ()  # the author's other fighters that the subject may as well be
    clauses: Sequence[Clause] = ()  # all those of its sentence
    lacks_gun: bool = False
    factors: dict[str, float] = field(default_factory=dict)  # the scorer's

    @property
    def words(self) -> str:
        """Those of its clause, as they were written."""
        tokens = self.clause.tokens
        return (
            " ".join(self.sentence.text.text[tokens[0].start : max(one.end for one in tokens)].split())
            if tokens
            else ""
        )

    @property
    def quote(self) -> str:
        """Its sentence; of a long one, the part that starts at its clause or ends the sentence."""
        whole = self.sentence.quote
        start = min(max(whole.find(self.words), 0), len(whole) - MAX_QUOTE)
        if start > 0:
            whole = "…" + whole[start - 1 :].partition(" ")[2]
        return whole if len(whole) <= MAX_QUOTE + 1 else whole[:MAX_QUOTE].rpartition(" ")[0] + "…"


class Collector:
    def __init__(self, post: Post) -> None:
        told = _sentences(post)
        self.story = [sentence for sentence in told if sentence.voice is Voice.STORY]
        self.candidates: list[Candidate] = []
        self.busy: dict[str, Sentence] = {}  # the author's fighters that the story shows doing something
        self._post, self._context, self._cast = post, post.context, Cast(post.context, post.vocabulary)
        words = [token for sentence in self.story for token in sentence.tokens]
        self._memory = Memory(post.context, self._cast, friendly_fire=0.03 if len(words) > LONG_STORY else 0.15)
        self._subjects = Subjects(post.context, self._cast, self._memory, words)
        self._targets = Targets(post.context, self._memory, self._subjects)
        opening = set() if post.context.is_gm or len(self._subjects.own) > 1 else _opening(self.story)
        for previous, sentence in pairwise([None, *told] if self._subjects.own else []):
            if sentence and sentence in opening:
                self._memory.time += 1
                self._targets.skim(sentence.tokens)
            elif sentence and len(self.candidates) < MAX_CANDIDATES:
                self._read(sentence, starts_paragraph=previous is None or previous.passage != sentence.passage)
        self._note_plea()

    def _note_plea(self) -> None:
        """A story that ends on a long speech, with no blow, is an attempt to talk."""
        ending = [text for text in self._post.texts if not text.is_hrp][-2:]
        spoken = sum(len(text.text) - sum(len(token.raw) + 1 for token in text.words) for text in ending)
        is_calm = not any(one.pattern.strength > 0.3 and one.sentence in self.story[-4:] for one in self.candidates)
        if spoken > LONG_SPEECH and is_calm and self.story and not self._context.is_gm:
            for actor in self._post.characters[:1]:
                self.candidates.append(Candidate(actor, PLEA, Aim(), Clause(), self.story[-1], is_blow=False))

    def _read(self, sentence: Sentence, *, starts_paragraph: bool) -> None:
        self._memory.time += 2 if starts_paragraph and self._context.is_gm else 1
        self._subjects.next_sentence(starts_paragraph=starts_paragraph)
        if starts_paragraph and (titled := [name for token in sentence.text.title for name in token.names]):
            self._subjects.head(titled)
        tokens = [self._cast.identify(token) for token in phrases(sentence.tokens, self._post.vocabulary)]
        self._subjects.hail(tokens)
        is_void = is_question(tokens) or holds(tokens, Tag.THOUGHT) or self._is_not_meant(sentence)
        if not is_void and self._points(sentence, tokens):
            return
        parts = clauses(tokens)
        self._targets.look_ahead(tokens)
        for clause in parts:
            if sentence.voice is Voice.LINE:
                clause.moods -= {Tag.INFINITIVE}
            odds = self._subjects.of(clause, is_hrp=sentence.voice is not Voice.STORY)
            if not is_void and (
                actors := {name: chance for name, chance in odds.items() if name in self._subjects.own}
            ):
                self._propose(clause, parts, sentence, actors)
            self._memory.time += CLAUSE
            self._subjects.note(clause, odds)
            self._targets.note(clause, odds)
        self._leave_open(sentence, tokens)

    def _is_not_meant(self, sentence: Sentence) -> bool:
        """After a narration, `au prochain tour` is the very round to declare for."""
        is_upcoming = bool(self._context.narrating) and holds(sentence.tokens, Tag.UPCOMING)
        return sentence.voice is Voice.HRP and holds(sentence.tokens, *NOT_MEANT) and not is_upcoming

    def _propose(self, clause: Clause, parts: list[Clause], sentence: Sentence, actors: dict[str, float]) -> None:
        last = self.candidates[-1] if self.candidates else None
        is_another = last is not None and last.actor not in actors
        patterns = self._patterns(clause, is_line=sentence.voice is Voice.LINE)
        is_ditto = is_another and clause.has(Tag.DITTO) and not clause.target
        is_gapped = is_another and not (patterns or clause.verb) and clause.target  # `…, le second voyou à Marc`
        if last and (is_ditto or (is_gapped and last.sentence is sentence)):
            patterns = [last.pattern]
        elif sentence.voice is Voice.LINE and not (
            patterns or clause.is_lone_noun or clause.moods & {Tag.PAST, Tag.NEGATION}
        ):
            patterns = [ANYTHING]
        for actor, chance in actors.items():
            rivals = (
                tuple(name for name in actors if name != actor and chance < 1.5 * actors[name] < 1.4)
                if chance < 1
                else ()
            )
            for pattern in patterns:
                is_blow = pattern.action in HOSTILE or self._takes(pattern.action) == "opponent"
                aim = last.aim if last and is_ditto else self._aim(pattern, clause, actor, is_blow)
                lacks_gun = self._cast.lacks_gun(actor)
                found = (len(self.candidates), is_blow, min(chance * (1 + len(rivals)), 1), rivals, parts, lacks_gun)
                self.candidates.append(Candidate(actor, pattern, aim, clause, sentence, *found))
            if (
                chance == 1
                and clause.role is Role.MAIN
                and sentence.voice is Voice.STORY
                and not (clause.is_lone_noun or clause.moods)
            ):
                self.busy[actor] = sentence

    def _patterns(self, clause: Clause, *, is_line: bool) -> list[Pattern]:
        if Tag.NEGATION in clause.moods:
            return [STILLNESS] if clause.does(Tag.STIR) or (clause.does(Tag.PASS) and clause.does(Tag.NOTHING)) else []
        keys = {key for token in clause.tokens if token.has(Tag.SPECIAL) for key in token.values("action")}
        own = [
            Pattern("system_action", key, 1.2 if self._takes(key) in ("opponent", "named") else 0.9)
            for key in sorted(keys)
            if not clause.does(Tag.DODGE, Tag.PERCEIVE)
        ]
        return [*own, *(one for one in matching(clause, is_line=is_line) if not own or one.action in HOSTILE)]

    def _takes(self, action: str) -> str:
        system = self._context.system
        return system.action(system.action_for(action)).target

    def _aim(self, pattern: Pattern, clause: Clause, actor: str, is_blow: bool) -> Aim:
        if pattern.action in (HEAL, PROTECT):
            is_own = clause.has(Tag.REFLEXIVE, Tag.ME, Tag.MY) and not clause.has(Tag.INDIRECT, Tag.OBJECT)
            is_own &= pattern.action == HEAL and not any(one.noun.has(Tag.SOMEONE) for one in clause.complements)
            return Aim({actor: 1}) if is_own else self._targets.friend(clause, actor)
        is_named = (
            pattern.action not in (DEFEND, FLEE, YIELD, PASS) and clause.target and clause.target.noun.has(Tag.NAME)
        )
        aim = self._targets.foe(clause, actor) if is_blow or is_named else Aim()
        return aim if is_blow or aim.is_named else Aim()

    def _leave_open(self, sentence: Sentence, tokens: Tokens) -> None:
        """`… sinon Roche`, `ou Marc s'il approche`: the target depends on what has yet to happen."""
        is_either = any(one.has(Tag.OR) and holds(tokens[at + 1 : at + 4], Tag.NAME) for at, one in enumerate(tokens))
        if not (is_either or holds(tokens, Tag.OTHERWISE) or sum(Tag.IF in token.tags for token in tokens) > 1):
            return
        first = sentence.number - tokens[0].has(Tag.OTHERWISE)
        blows = [
            one
            for one in self.candidates[-MAX_ALTERNATIVES:]
            if one.is_blow and one.sentence.voice is sentence.voice and one.sentence.number >= first
        ]
        named = [
            name for token in tokens if token.has(Tag.NAME) for name in token.names if name not in self._context.own
        ]
        names = dict.fromkeys([*(name for one in blows if len(one.aim.odds) == 1 for name in one.aim.odds), *named])
        for one in blows if len(names) > 1 and len({one.actor for one in blows}) == 1 else ():
            one.aim = Aim(evenly(names))

    def _points(self, sentence: Sentence, tokens: Tokens) -> bool:
        """Takes `Cible : Roche`, `Voyou 1 -> Marc` or `(( sur le voyou 2 ))`, which have no verb."""
        head, own = sentence.tokens[:4], set(self._context.own)
        if (
            sentence.voice is Voice.STORY
            and not holds(head, Tag.TARGET_LABEL, Tag.OPEN, Tag.COLON)
            and not holds(tokens, Tag.EQUALS)
        ):
            return False
        tokens = [tokens[0], *takewhile(lambda token: not token.has(Tag.NEGATION, Tag.OPEN, Tag.PURPOSE), tokens[1:])]
        people = [token for token in tokens if token.has(Tag.NAME)]
        is_label = holds(head[:3], Tag.TARGET_LABEL) or (head[0].has(Tag.AIM) and at(head, 1).has(Tag.COLON))
        is_labelled = is_label and (holds(head, Tag.COLON, Tag.EQUALS) or len(tokens) <= 3)
        is_arrow = holds(tokens, Tag.EQUALS) and not holds(tokens, Tag.VERB, Tag.FIGURE)
        idle = (Tag.NAME, Tag.AND, Tag.OR, *POINTING, *([Tag.CHAT] if sentence.overrides else []))
        is_bare = all(token.has(*idle) for token in tokens) and (
            sentence.voice is not Voice.STORY or tokens[0].has(Tag.OPEN)
        )
        if not (is_labelled or is_arrow or is_bare) or not (people or holds(head, Tag.SAME_TARGET)):
            return False
        pairs = [
            (one.names, other)
            for one, other in pairwise(people)
            if own.issuperset(one.names) and not one.has(Tag.UNSURE)
        ]
        voice = Voice.LINE if is_labelled or pairs else sentence.voice
        if not pairs:
            is_aimed = is_labelled or holds(tokens, Tag.AIM, Tag.TOWARD, Tag.POINTING, Tag.EQUALS) or self.candidates
            if (
                not is_aimed
                or (people and own.issuperset(people[0].names))
                or (self._context.is_gm and not is_labelled)
            ):
                return False
            pairs = [((self.candidates[-1].actor,) if self.candidates else self._post.characters[:1], at(people, 0))]
        for actors, target in pairs:
            for actor in actors:
                self._point(
                    actor, Aim(evenly(target.names), is_named=len(target.names) == 1), replace(sentence, voice=voice)
                )
            self._subjects.head(actors)
        return True

    def _point(self, actor: str, aim: Aim, sentence: Sentence) -> None:
        """It gives its target to what was told with none; by itself it is an attack."""
        unaimed = [one for one in self.candidates[-MAX_ALTERNATIVES:] if one.actor == actor and not one.aim.is_named]
        for one in unaimed:
            one.aim = aim if one.is_blow or one.pattern.action in (HEAL, PROTECT) else one.aim
        if not any(one.sentence.voice is Voice.LINE and one.pattern.strength > 0.5 for one in unaimed):
            self.candidates.append(Candidate(actor, POINTER, aim, Clause(), sentence, len(self.candidates)))


def _opening(story: list[Sentence]) -> set[Sentence]:
    """So far from the end of a post, a player's sentence could not win: only its names are noted."""
    start, read = len(story), 0
    while start and (read < ENDING_TOKENS or len(story) - start < ENDING_SENTENCES):
        start -= 1
        read += len(story[start].tokens)
    return set(story[:start])


def _sentences(post: Post) -> list[Sentence]:
    found: list[Sentence] = []
    counts = dict.fromkeys(Voice, 0)
    for place, text in enumerate(post.texts):
        voice = Voice.LINE if text.is_line else Voice.HRP if text.is_hrp else Voice.STORY
        for tokens in sentences(text.story):
            if not all(Tag.SIGN in token.tags for token in tokens):
                found.append(Sentence(text, tokens, voice, place, counts[voice]))
                counts[voice] += 1
    start, room = len(found), MAX_TOKENS
    while start and room > 0:
        start -= 1
        room -= len(found[start].tokens)
    return found[start:]
