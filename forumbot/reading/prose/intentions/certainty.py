"""Turns a fighter's best readings into a move: taken as sure, read back as likely, or asked about."""

from collections.abc import Sequence
from dataclasses import replace

from forumbot.model.question import Doubt
from forumbot.reading.moves import Declaration
from forumbot.reading.prose.intentions.candidates import Candidate, Candidates
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.intentions.details import intention_of
from forumbot.reading.prose.intentions.patterns import CARING, HOSTILE
from forumbot.reading.prose.intentions.phrases import ARMS
from forumbot.reading.prose.intentions.scoring import Attempt, Reading, readings
from forumbot.reading.prose.intentions.story import Voice
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import EDGE, holds, words_of
from rules.scene import ATTACK, Intention

# The least chance of a reading, for each thing that is done with it. docs/reading.md gives what they cost.
OFFERED, LIKELY_IF_BRIEF, LIKELY, LIKELY_FOR_NPC = 0.08, 0.45, 0.72, 0.8
SURE_IF_BRIEF, SURE = 0.6, 0.9
CLEAR_IF_BRIEF, CLEAR, PLAIN = 0.6, 0.8, 0.85  # the share of one target, among those of the same kind of action
ONE_KIND = 0.6  # the share of one kind of blow, among those at the same target
AS_LIKELY = 2 / 3  # of the likeliest subject's chance
MAX_OFFERED = 4
MAX_SURE = 4  # sentences: a longer story is always read back


class Verdict:
    def __init__(self, found: Candidates, ranked: Sequence[Attempt]) -> None:
        self._found, self._story, self._context = found, found.story, found.story.post.context
        self._readings = readings(ranked)
        self._top = top = self._readings[0]
        self._best = best = top.best
        self._quote = best.sentence.quote(best.clause)
        self._settled = found.mentions.settled(best.sentence, best.clause)
        self._enemies = [enemy.name for enemy in self._context.scene.enemies(best.actor)]
        self._is_stated = best.sentence.voice is not Voice.STORY
        self._is_brief = self._is_stated or found.story.is_short
        self._is_at_friend = top.action in HOSTILE and top.target not in (None, *self._enemies)
        # The chance of any attempt; of this kind of action; and of that, at this target.
        self._any = sum(one.chance for one in ranked)
        self._kind = sum(one.chance for one in self._readings if one.kind == top.kind)
        self._same = sum(one.chance for one in self._readings if (one.kind, one.target) == (top.kind, top.target))

    def move(self) -> Declaration | Doubt | None:
        context, top, best = self._context, self._top, self._best
        is_awaited = context.expects_intention and best.actor in context.awaited
        is_empty = self._story.is_short and not (self._is_stated or best.pattern or best.clause.noun.has(Tag.NAME))
        if (is_empty and not context.is_gm) or not (self._is_stated or is_awaited or self._is_new()):
            return None
        is_plain = best.sentence.voice is Voice.LINE or (self._is_brief and best.pattern and not self._is_at_friend)
        least = LIKELY_IF_BRIEF if is_plain else LIKELY_FOR_NPC if context.is_gm else LIKELY
        is_anothers = max(best.subjects.get(name, 0) for name in context.own) * AS_LIKELY > best.subjects[best.actor]
        if self._kind < least or is_anothers:
            return self._which_action() if is_awaited or best.sentence.overrides else None
        intention = intention_of(self._story, top)
        if len(peers := self._peers()) > 1:
            return Doubt("which_fighter", None, peers, draft=intention, quote=self._quote)
        if self._points_at_nobody():
            return self._declared(replace(intention, targets=()), self._kind)
        if len(intention.targets) < 2 and not self._is_target_clear():
            return self._which_target(replace(intention, targets=()))
        chance = self._kind if len(intention.targets) > 1 else self._same if self._is_brief else top.chance
        return self._declared(intention, chance) if chance >= least else self._which_action()

    def _declared(self, intention: Intention, chance: float) -> Declaration:
        actor = self._best.actor
        if self._is_sure(intention, chance):
            return Declaration(actor, intention, "sure", self._quote, (), self._is_stated)
        others = self._offers(self._readings[1:MAX_OFFERED] if intention.targets or not self._top.is_aimed else ())
        return Declaration(actor, intention, "likely", self._quote, others, self._is_stated)

    def _offers(self, among: Sequence[Reading]) -> tuple[Intention, ...]:
        worthy = [one for one in among if one.chance > OFFERED and one.is_whole]
        return tuple(intention_of(self._story, one) for one in worthy[:MAX_OFFERED])

    def _which_action(self) -> Doubt | None:
        """An NPC that is shown doing something unread would otherwise carry on with its last attack."""
        actor, first = self._best.actor, self._story.sentences[0]
        deeds = [one for one in self._found.all if one.subjects == (actor,) and one.sentence.passage > first.passage]
        is_busy = any(one.clause.role is Role.MAIN and not one.clause.moods for one in deeds)
        is_meant = self._best.sentence.overrides or self._any > LIKELY
        if not (is_meant or (is_busy if self._context.is_gm else not self._is_stated)):
            return None
        if offers := self._offers(self._readings):
            return Doubt("which_action", actor, readings=offers, quote=self._quote)
        return Doubt("no_attempt", actor)

    def _which_target(self, draft: Intention) -> Doubt:
        top = self._top
        close = {one.target for one in self._readings if one.kind == top.kind and one.chance > top.chance * OFFERED}
        if top.action in HOSTILE and (self._best.stranger or len(close - {None}) < 2):
            close |= {*self._enemies}
        if top.action in CARING:
            close = close.difference(self._enemies) or close
        names = tuple(name for name in self._context.scene.fighters if name in close)  # Voyou 2 is then often number 2
        offers = tuple(replace(draft, targets=(name,)) for name in names)
        return Doubt("which_target", self._best.actor, names, None, draft, offers, self._best.stranger, self._quote)

    def _is_new(self) -> bool:
        """With no intention awaited, a story mostly tells what is settled: it takes a plain attempt to declare."""
        best, context = self._best, self._context
        if not best.pattern or context.expects_intention or not (context.narrating or context.is_gm):
            return bool(best.pattern)
        is_meant = Tag.TRY in best.clause.moods or any(clause.role is Role.GOAL for clause in best.sentence.clauses)
        is_later = self._story.place(best.sentence) == "later"
        return is_later and (is_meant or best.clause.does(Tag.RUSH, Tag.VAGUE))

    def _peers(self) -> tuple[str, ...]:
        """The author's fighters that `je`, or `le voyou`, may as well be."""
        best, subject = self._best, self._best.clause.subject or EDGE
        if subject.has(Tag.SEVERAL) or (self._context.is_gm and not subject.has(Tag.UNSURE)):
            return ()
        awaited = (name for name in self._context.own if name in self._context.awaited or name == best.actor)
        return tuple(name for name in awaited if best.subjects.get(name, 0) > best.subjects[best.actor] * AS_LIKELY)

    def _points_at_nobody(self) -> bool:
        """`Je frappe.` The procedure then looks at who there is to fight."""
        noun = self._best.clause.noun
        is_described = noun.has(Tag.NOUN) and not noun.has(Tag.FOE, Tag.BODY)
        things = (
            one for clause in self._best.sentence.clauses for one in clause.complements if one.noun.has(Tag.THING)
        )
        is_described |= any(one.hangs_on(Tag.AIM) for one in things)  # `tire dans la serrure`
        is_unnamed = not is_described and self._found.mentions.spoken_of <= {*self._context.own}
        return self._top.action in HOSTILE and self._is_brief and is_unnamed

    def _is_target_clear(self) -> bool:
        """A target that is described, and not identified, is never the opponent for want of better."""
        top, is_short = self._top, self._story.is_short
        if not top.is_whole or self._same < self._kind * (CLEAR_IF_BRIEF if self._is_brief else CLEAR):
            return False
        if top.action not in HOSTILE or self._settled:
            return True
        if not is_short:
            is_assumed = top.target not in self._found.mentions.spoken_of and len(self._enemies) > 1
            return not (self._best.stranger and self._best.clause.noun.has(Tag.SOMEONE) and is_assumed)
        is_torn = any(one.sentence.voice is not self._best.sentence.voice for one in self._other_blows())
        return not is_torn and not (self._best.stranger and len(self._enemies) > 1)

    def _other_blows(self) -> list[Candidate]:
        """The fighter's plain blows at somebody else, by name. A narration is expected to hold one."""
        own = [] if self._context.narrating else self._found.of(self._best.actor)
        told = [one for one in own if one.clause.role is Role.MAIN and one.clause.moods <= {Tag.TRY}]
        blows = [
            one for one in told if any(its.action in HOSTILE for its in one.patterns) and one.clause.noun.has(Tag.NAME)
        ]
        others = [one for one in blows if self._top.target not in one.clause.noun.names]
        return [one for one in others if one.clause.does(Tag.WOUND) or one.clause.noun.names[0] in self._enemies]

    def _is_sure(self, intention: Intention, chance: float) -> bool:
        top, best, story, is_line = self._top, self._best, self._story, self._best.sentence.text.is_line
        names = [one for one in best.sentence.tokens if one.has(Tag.NAME) and (is_line or not one.has(Tag.DESCRIBED))]
        is_named = (top.target,) in (self._settled, *(one.names for one in names)) or len(intention.targets) != 1
        is_told = is_named or self._enemies == [top.target]
        if self._is_at_friend and intention.targets:
            return is_line and is_named and bool(best.pattern)
        if not is_told and (self._same < self._kind * PLAIN or best.stranger):
            return False
        if is_line:
            return bool(best.pattern) or is_named
        if not self._is_literal() or (
            top.kind == ATTACK and len(self._enemies) > 1 and not intention.targets and self._hails()
        ):
            return False
        if not self._is_brief:
            return story.is_whole and len(story.told) <= MAX_SURE and top.kind == ATTACK and is_told and chance >= SURE
        is_one_of_a_pair = any(holds(one.tokens, Tag.SEVERAL) for one in story.told)
        is_described = best.clause.noun.has(Tag.DESCRIBED, Tag.OTHER) and not best.clause.noun.has(Tag.UNSURE)
        is_one_kind = top.chance >= self._same * ONE_KIND
        return chance >= SURE_IF_BRIEF and is_one_kind and (is_told or not (is_described or is_one_of_a_pair))

    def _hails(self) -> bool:
        """A name in dialogue may be whom `je le frappe` means."""
        words = {word for text in self._story.post.texts for word in words_of(text.text)}
        return any(words.intersection(words_of(name)) for name in self._enemies)

    def _is_literal(self) -> bool:
        """The clause tells the action now, of somebody, in so many words, and nothing else contradicts it."""
        best, clause = self._best, self._best.clause
        subject = clause.subject or EDGE
        goals = [one for one in best.sentence.clauses if one.opens_with(Tag.GOAL, Tag.PURPOSE) and one.has_own_subject]
        is_loose = best.pattern in ("", "thing_sent", "hand_on_a_body")
        struck = {one.noun.names for one in clause.complements if one.noun.has(Tag.NAME) and one.is_aimed_at}
        return not (
            best.pattern == "closing_in"
            or (not best.pattern and not (clause.noun.has(Tag.NAME) and self._same > SURE))
            or (is_loose and (goals or Tag.PAST in clause.moods))  # `vide l'huile sous ses pieds pour qu'il dérape`
            or (clause.role not in (Role.MAIN, Role.GOAL) and not subject.has(Tag.NAME))
            or clause.has(Tag.HARMLESS)  # `lui décoche un regard`
            or (subject.has(Tag.NOUN) and not subject.has(Tag.SOMEONE, Tag.BODY, *ARMS))  # `une idée le frappa`
            or (self._context.is_gm and Tag.PAST in clause.moods)
            or sum(names[0] in self._enemies for names in struck) > 1
            or (self._other_blows() and not best.sentence.overrides)
        )
