"""Lists the clauses in which one of the author's fighters may attempt something, each with its cues."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from forumbot.reading.prose.intentions.clauses import Clause, Role
from forumbot.reading.prose.intentions.mentions import Choice, Mentions, word_class
from forumbot.reading.prose.intentions.patterns import Pattern, matching, outweighed, shape
from forumbot.reading.prose.intentions.phrases import THINGS
from forumbot.reading.prose.intentions.story import Sentence, Story, Voice
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import EDGE, holds, is_question

MAX_CLAUSES = 150
UNREAD_REACH = 4  # sentences from the end of a post, within which a clause that fits no pattern is still weighed
NEAR, ENDING = 150, 450  # characters, dialogue included

_NOT_MEANT = (Tag.EARLIER, Tag.ELSEWHEN, Tag.FRAME, Tag.UNREAL, Tag.JOKING, Tag.ABLE)  # in HRP
_DECLARING = (Role.MAIN, Role.GOAL)
_MEANT = (Tag.AGAIN, Tag.TRY, Tag.PURPOSE, Tag.GOAL)
_BEARINGS = frozenset({"at_someone", "at_foe", "on_thing", "alone", "reflexive", "role:goal", "mood:try"})


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    sentence: Sentence
    clause: Clause
    patterns: list[Pattern]
    subjects: Choice | tuple[str, ...]  # who may be acting; or who is, by name

    @property
    def aiming(self) -> Clause:
        """The clause that gives its target: in `frappe Roche pour le sonner`, the first."""
        target = self.clause.target
        return next((one for one in self.sentence.clauses if target and one.target is target), self.clause)


class Candidates:
    def __init__(self, post: Post) -> None:
        self.story = story = Story(post)
        self.mentions, self._context = Mentions(story), post.context
        told = [(one, clause) for one in story.sentences if self._is_meant(one) for clause in one.clauses]
        self._shapes = {clause: self._shape(sentence, clause) for sentence, clause in told[-MAX_CLAUSES:]}
        self._patterns = {clause: matching(cues) for clause, cues in self._shapes.items()}
        self._shared: dict[Sentence, tuple[list[str], list[tuple[int, str]]]] = {}
        serving = {clause for one in story.sentences for clause in self._outweighed(one)}
        self.all = [
            Candidate(sentence, clause, self._patterns[clause], subjects)
            for sentence, clause in told[-MAX_CLAUSES:]
            if clause not in serving
            and self._may_declare(sentence, clause)
            and (subjects := self.mentions.subjects(sentence, clause))
        ]

    def of(self, actor: str) -> list[Candidate]:
        """An action line leaves the story nothing to declare. `Cible : Roche` is an attack only by itself."""
        found = [one for one in self.all if actor in one.subjects and not self._is_owed(one, actor)]
        if any(one.patterns and not one.sentence.points_at for one in found):
            found = [one for one in found if not one.sentence.points_at]
        theirs = [one for one in found if isinstance(one.subjects, tuple) or not self._context.is_gm]
        is_stated = any(one.sentence.overrides for one in theirs)
        return [one for one in found if one.sentence.overrides or not is_stated]

    def setting(self, actor: str) -> list[str]:
        """The cues that hold for all of a fighter's candidates."""
        context, story = self._context, self.story
        cues = [f"gun {story.cast.has_gun(actor)}", f"gm {context.is_gm}", f"short {story.is_short}"]
        text = "" if context.is_gm else " ".join(text.text for text in story.post.texts if not text.is_hrp)[-ENDING:]
        found = story.post.vocabulary.evoked(text)
        last = (action for place, action in found if place > len(text) - NEAR)
        return [*cues, *_counted("ending", (action for _, action in found)), *_counted("last words", last)]

    def cues(self, one: Candidate, actor: str) -> list[str]:
        return [*self._form(one), *self._company(one), *self._standing(one, actor)]

    def _is_owed(self, one: Candidate, actor: str) -> bool:
        """A winner who owes a narration opens with it, unless the sentence aims at something or at somebody else."""
        if actor not in self._context.narrating or one.sentence not in self.story.told[: self.story.is_whole]:
            return False
        opponent = self._context.scene.fighters[actor].opponent
        is_elsewhere = opponent and one.clause.noun.names and opponent not in one.clause.noun.names
        return not (is_elsewhere or holds(one.sentence.tokens, *_MEANT)) and not self._context.is_gm

    def _is_meant(self, sentence: Sentence) -> bool:
        """After a narration, `au prochain tour` is the very round to declare for."""
        is_upcoming = bool(self._context.narrating) and holds(sentence.tokens, Tag.UPCOMING)
        is_idle = sentence.voice is Voice.HRP and holds(sentence.tokens, *_NOT_MEANT) and not is_upcoming
        return not (is_idle or is_question(sentence.tokens) or holds(sentence.tokens, Tag.THOUGHT))

    def _outweighed(self, sentence: Sentence) -> list[Clause]:
        if sentence.voice is Voice.STORY and not self.story.is_short:
            return []
        told = {clause: self._patterns.get(clause, []) for clause in sentence.clauses}
        return outweighed(told, has_manoeuvres=self._context.system.has_manoeuvres)

    def _may_declare(self, sentence: Sentence, clause: Clause) -> bool:
        """What was, what might be, and what the scenery does declare nothing."""
        subject, is_past = clause.subject or EDGE, Tag.PAST in clause.moods and holds(sentence.tokens, Tag.BYGONE)
        is_scenery = subject.tags & {*THINGS} == {Tag.THING} and not (subject.has(Tag.SOMEONE) or clause.target)
        if is_past or (sentence.voice is Voice.STORY and (is_scenery or clause.moods & {Tag.BYGONE, Tag.WISHED})):
            return False
        if sentence.voice is Voice.HRP:
            return self._is_plain_statement(sentence, clause)
        if sentence.voice is Voice.LINE:  # but `Attaque : 17 pour toucher` gives a result
            return clause.has(Tag.NAME) or not (
                holds(sentence.tokens, Tag.FIGURE) and holds(sentence.tokens[:3], Tag.COLON)
            )
        is_late = self._context.is_gm or sentence.number > self.story.sentences[-1].number - UNREAD_REACH
        return bool(self._patterns[clause]) or (is_late and clause.role in _DECLARING and not clause.is_lone_noun)

    def _is_plain_statement(self, sentence: Sentence, clause: Clause) -> bool:
        """Most HRP is chatter: only a plain statement about now counts, and a GM's must name its NPC."""
        is_now = clause.moods <= {Tag.TRY, Tag.NEGATION, Tag.GERUND} and clause.role in _DECLARING
        if not (is_now and self._patterns[clause]) or clause.has(Tag.CHAT) or holds(sentence.tokens, Tag.YOUR):
            return False
        if self._context.is_gm and clause.subject:
            return clause.subject.has(Tag.NAME)
        is_loose = holds(sentence.tokens, Tag.FIGURE) or any(token.is_unknown for token in clause.tokens)
        is_said = clause.subject is not None and (clause.verb is not None or len(sentence.clauses) == 1)
        return clause.has(Tag.NAME, Tag.SAME_TARGET) or (is_said and not is_loose)

    def _shape(self, sentence: Sentence, clause: Clause) -> set[str]:
        """One of the game system's own actions weighs what the plainest verb of its kind does."""
        cues = shape(clause)
        if clause.has(Tag.SAME_TARGET) or (sentence.points_at and holds(sentence.tokens, Tag.COLON, Tag.AIM)):
            cues.add("pointer")
        if key := clause.special:
            is_blow = self._context.system.action(key).target == "opponent"
            cues |= {"does:wound", "at_someone"} if is_blow else {"does:deed"}
        return cues

    def _form(self, one: Candidate) -> Iterator[str]:
        """What the clause itself shows, and where it stands."""
        sentence, shown, told = one.sentence, self._shapes[one.clause], self.story.told
        names = [*(its.name for its in one.patterns), *{f"proposes {its.action}" for its in one.patterns}]
        voice = self.story.register(sentence)
        yield from (*shown, *names, voice)
        yield f"by {word_class(one.clause.subject or EDGE)} gm {self._context.is_gm}"
        verbs = [cue for cue in shown if cue.startswith("does:")]
        yield from (f"{word} {cue}" for word in (*verbs, *names) for cue in shown & _BEARINGS)
        form = shown if voice == "short" or sentence.voice is not Voice.STORY else (one.clause.role, *one.clause.moods)
        yield from (f"{voice}/{cue}" for cue in (*(names or ["no pattern"]), *form))
        if sentence.voice is Voice.STORY:
            yield f"{voice} sentences after {min(told[-1].number - sentence.number, 8)}"
            yield f"{voice} paragraphs after {min(told[-1].passage - sentence.passage, 4)}"
            yield f"ends paragraph {sentence.end >= sentence.text.story[-1].start}"

    def _company(self, one: Candidate) -> list[str]:
        """What the rest of its sentence shows, and what the words around it evoke."""
        sentence, clause = one.sentence, one.clause
        if sentence not in self._shared:
            found = self.story.post.vocabulary.evoked(sentence.text.text[sentence.start : sentence.end + NEAR])
            evoked = [(sentence.start + place, action) for place, action in found]
            cues = [f"sentence {tag}" for tag in frozenset().union(*(other.tags for other in sentence.clauses))]
            cues += _counted("sentence", (action for place, action in evoked if place < sentence.end))
            cues += _counted("sequel", (action for place, action in evoked if place >= sentence.end))
            self._shared[sentence] = cues, evoked
        (shared, evoked), place, end = self._shared[sentence], sentence.clauses.index(clause), clause.end
        cues = _counted("clause", (action for at, action in evoked if clause.start <= at < end))
        for at, other in enumerate(sentence.clauses):
            where = "goal" if other.role is Role.GOAL else "after" if at > place else "before"
            cues += [f"{where} {its.name}" for its in self._patterns.get(other, ()) if at != place]
        return [*shared, *cues, f"clauses after {min(len(sentence.clauses) - place - 1, 3)}"]

    def _standing(self, one: Candidate, actor: str) -> Iterator[str]:
        """A post opens on how the last exchange went: the winner's blow there is that one, told again."""
        context, told, sentence = self._context, self.story.told, one.sentence
        struck, opponent = one.clause.noun.names, context.scene.fighters[actor].opponent
        for side in {self.mentions.side(actor, name) for name in struck}:
            yield from (f"{name} at {side}" for name in ("any", *(its.name for its in one.patterns)))
        if sentence.voice is not Voice.STORY:
            return
        if context.is_gm:
            yield f"spoken of again {min(self.mentions.later_topics(one.clause, actor), 2)}"
        exchange = next((pair for pair in context.last_exchanges if actor in pair), ())
        has_won = actor in context.narrating or (actor in exchange[:1] and not self.story.is_short)
        fate = "won" if has_won else "lost" if exchange else "fresh"
        fate += f" {self.story.place(sentence)}"
        is_meant = holds(sentence.tokens, *_MEANT)
        yield f"{fate} gm {context.is_gm}"
        yield f"{fate} last {sentence.passage == told[-1].passage}"
        yield f"{fate} short {self.story.is_short} meant {is_meant}"
        yield from [f"{fate} at opponent {opponent in struck}"] * bool(struck and opponent)


def _counted(where: str, actions: Iterable[str]) -> list[str]:
    found = list(actions)
    return [f"{where} evokes {action} {count}" for action in set(found) for count in range(min(found.count(action), 4))]
