"""Lists the clauses in which one of the author's fighters may attempt something."""

from dataclasses import dataclass

from forumbot.reading.prose.intentions.clauses import Clause, Role
from forumbot.reading.prose.intentions.mentions import Choice, Mentions
from forumbot.reading.prose.intentions.patterns import Pattern, matching, outweighed, shape
from forumbot.reading.prose.intentions.phrases import THINGS
from forumbot.reading.prose.intentions.story import Sentence, Story, Voice
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import EDGE, holds, is_question

MAX_CLAUSES = 150
UNREAD_REACH = 4  # sentences from the end of a post, within which a clause that fits no pattern is still weighed

_NOT_MEANT = (Tag.EARLIER, Tag.ELSEWHEN, Tag.FRAME, Tag.UNREAL, Tag.JOKING, Tag.ABLE)  # in HRP
_DECLARING = (Role.MAIN, Role.GOAL)
MEANT = (Tag.AGAIN, Tag.TRY, Tag.PURPOSE, Tag.GOAL)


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
        self.shapes = {clause: self._shape(sentence, clause) for sentence, clause in told[-MAX_CLAUSES:]}
        self.patterns = {clause: matching(cues) for clause, cues in self.shapes.items()}
        serving = {clause for one in story.sentences for clause in self._outweighed(one)}
        self.all = [
            Candidate(sentence, clause, self.patterns[clause], subjects)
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

    def _is_owed(self, one: Candidate, actor: str) -> bool:
        """A winner who owes a narration opens with it, unless the sentence aims at something or at somebody else."""
        if actor not in self._context.narrating or one.sentence not in self.story.told[: self.story.is_whole]:
            return False
        opponent = self._context.scene.fighters[actor].opponent
        is_elsewhere = opponent and one.clause.noun.names and opponent not in one.clause.noun.names
        return not (is_elsewhere or holds(one.sentence.tokens, *MEANT)) and not self._context.is_gm

    def _is_meant(self, sentence: Sentence) -> bool:
        """After a narration, `au prochain tour` is the very round to declare for."""
        is_upcoming = bool(self._context.narrating) and holds(sentence.tokens, Tag.UPCOMING)
        is_idle = sentence.voice is Voice.HRP and holds(sentence.tokens, *_NOT_MEANT) and not is_upcoming
        return not (is_idle or is_question(sentence.tokens) or holds(sentence.tokens, Tag.THOUGHT))

    def _outweighed(self, sentence: Sentence) -> list[Clause]:
        if sentence.voice is Voice.STORY and not self.story.is_short:
            return []
        told = {clause: self.patterns.get(clause, []) for clause in sentence.clauses}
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
        return bool(self.patterns[clause]) or (is_late and clause.role in _DECLARING and not clause.is_lone_noun)

    def _is_plain_statement(self, sentence: Sentence, clause: Clause) -> bool:
        """Most HRP is chatter: only a plain statement about now counts, and a GM's must name its NPC."""
        is_now = clause.moods <= {Tag.TRY, Tag.NEGATION, Tag.GERUND} and clause.role in _DECLARING
        if not (is_now and self.patterns[clause]) or clause.has(Tag.CHAT) or holds(sentence.tokens, Tag.YOUR):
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
