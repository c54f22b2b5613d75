"""Weighs each fighter's candidates over the whole post, and adds them up into readings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from forumbot.reading.context import Context
from forumbot.reading.prose.intentions.candidates import ANYTHING, Candidate, Sentence, Voice
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import holds
from rules.scene import ATTACK, HEAL, MANOEUVRE, OTHER, PASS, PROTECT, SHOOT

MAX_WEIGHED = 30  # of a fighter's candidates, the last ones
SHORT, FEW_WORDS = 2, 24  # a short story has no more sentences, or no more words

ROLES = {Role.MAIN: 1.0, Role.GOAL: 1.1, Role.RELATIVE: 0.5, Role.SUBORDINATE: 0.45, Role.CONDITION: 0.1}
MOODS = {Tag.TRY: 1.35, Tag.GERUND: 0.85, Tag.INFINITIVE: 0.55, Tag.WOULD: 0.5, Tag.BYGONE: 0.05, Tag.WISHED: 0.05}
EARLIER, EARLIER_PARAGRAPH = 0.76, 0.8  # for each that comes after
OVERRIDDEN = 0.01
RECAP = 0.15
ON_THE_SIDE = 0.15  # `je pare, en priant`
AGAINST_A_FRIEND, GENTLY = 0.55, 0.12
FAINT, POINTED_OUT = 0.2, 4  # of the best score, for a target to count; a named one against a recalled one
ECHO = 0.3  # what each further candidate for the same reading adds

_MEANT = (Role.MAIN, Role.GOAL)


@dataclass(frozen=True, slots=True)
class Reading:
    action: str  # ATTACK for every kind of blow
    target: str | None
    score: float
    odds: float  # of this target, for this action
    candidates: list[Candidate]  # the best first


def score(candidate: Candidate) -> float:
    return candidate.pattern.strength * prod(candidate.factors.values())


def merit(candidate: Candidate) -> float:
    """Its score, wherever it stands in the post."""
    return score(candidate) / candidate.factors.get("position", 1)


def is_short(story: Sequence[Sentence]) -> bool:
    return len(story) <= SHORT or sum(len(sentence.tokens) for sentence in story[: FEW_WORDS + 1]) <= FEW_WORDS


def weighed(found: Sequence[Candidate], story: Sequence[Sentence], context: Context) -> dict[str, list[Candidate]]:
    """Each fighter's candidates, with their factors."""
    by_actor: dict[str, list[Candidate]] = defaultdict(list)
    for one in found:
        if one.sentence.voice is not Voice.HRP or _is_declared(one):
            by_actor[one.actor].append(one)
    for actor, candidates in by_actor.items():
        del candidates[:-MAX_WEIGHED]
        told = [one.sentence for one in candidates if one.sentence.voice is Voice.STORY]
        ending = (
            story if context.scene.fighters[actor].is_player else told
        )  # an NPC has a part of the post, not its end
        for one in candidates:
            factors = {
                "role": ROLES[one.clause.role]
                * (0.5 if one.clause.role is Role.SUBORDINATE and one.clause.opens_with(Tag.THAT) else 1),
                "mood": prod(weight for mood, weight in MOODS.items() if mood in one.clause.moods),
                "tense": _tense(one, story, context),
                "subject": one.chance,
                "npc": _npc(one, context),
                "aim": _aim(one),
                "side": _side(one, context),
                "recap": _recap(one, story, context),
                "purpose": _purpose(one, candidates, context),
                "sequel": _sequel(one, candidates),
                "position": _position(one, ending),
            }
            one.factors = {name: weight for name, weight in factors.items() if weight != 1}
        _override(candidates, is_told_at_length=bool(context.narrating) or not is_short(story))
    return by_actor


def readings(candidates: Sequence[Candidate]) -> list[Reading]:
    """The best first. Each kind of action gets a score, which its targets share by how plainly each is pointed out."""
    kinds: dict[str, list[Candidate]] = defaultdict(list)
    for one in sorted(candidates, key=score, reverse=True):
        kinds[ATTACK if one.is_blow else one.pattern.action].append(one)
    found = []
    for action, given in kinds.items():
        total = score(given[0]) + ECHO * sum(map(score, given[1:4]))
        votes: dict[str | None, float] = defaultdict(float)
        for one in given:
            for name, chance in one.aim.odds.items() if score(one) > score(given[0]) * FAINT else ():
                weight = (score(one) * chance) ** 2 * (POINTED_OUT if _points_out(one) else 1)
                votes[name] = max(votes[name], weight) + ECHO * min(votes[name], weight)
        shares = {target: weight**0.5 for target, weight in votes.items()} or {None: 1}
        for target, share in shares.items():
            backing = [one for one in given if target in one.aim.odds or not one.aim.odds or target is None]
            backing.sort(key=lambda one: -score(one) * one.aim.odds.get(target or "", 1))
            odds = share / sum(shares.values())
            found.append(Reading(action, target, total * odds, odds, backing))
    return sorted(found, key=lambda reading: -reading.score)


def _points_out(one: Candidate) -> bool:
    is_likely_foe = one.factors.get("side", 1) > AGAINST_A_FRIEND
    return (one.aim.is_named or one.aim.is_described) and not one.aim.unknown and is_likely_foe


def _is_declared(one: Candidate) -> bool:
    """Most HRP is chatter: only a plain statement about now counts."""
    clause, target = one.clause, one.clause.target
    is_now = clause.moods <= {Tag.TRY, Tag.NEGATION, Tag.GERUND} and clause.role in _MEANT
    if one.aim.is_named:
        is_thing = target is not None and clause.does(Tag.MANOEUVRE) and target.hangs_on(Tag.TO)
        is_plain = not (clause.has(Tag.YOUR, Tag.CHAT) or is_thing)
    else:
        is_loose = one.aim.unknown or clause.has(Tag.THIRD) or any(token.is_unknown for token in clause.tokens)
        is_plain = not (is_loose or holds(one.sentence.tokens, Tag.FIGURE) or one.pattern.action == OTHER)
    return is_now and is_plain and one.pattern.strength >= 0.5


def _override(candidates: Sequence[Candidate], *, is_told_at_length: bool) -> None:
    """After an action line, the story only tells how its blow is dealt. A summary with no action is no line."""
    stated = [
        one
        for one in candidates
        if one.sentence.overrides or (is_told_at_length and one.sentence.voice is Voice.HRP and one.aim.is_named)
    ]
    lines = [one for one in stated if merit(one) > 0.1]
    if lines and not (
        len({one.sentence.number for one in lines}) > 1 and all(one.pattern is ANYTHING for one in lines)
    ):
        for one in candidates:
            one.factors |= {} if one in stated else {"position": one.factors.get("position", 1) * OVERRIDDEN}


def _position(one: Candidate, story: Sequence[Sentence]) -> float:
    if one.sentence.voice is not Voice.STORY:
        return 1
    sentences, paragraphs = story[-1].number - one.sentence.number, story[-1].passage - one.sentence.passage
    return EARLIER ** min(sentences, 20) * EARLIER_PARAGRAPH ** min(paragraphs, 3)


def _sequel(one: Candidate, candidates: Sequence[Candidate]) -> float:
    """A grip often leads to something that the reader cannot make out. `Trop loin pour frapper` is no step at all."""
    if one.sentence.voice is not Voice.STORY or one.sentence.number < SHORT or one.clause not in one.clauses:
        return 1
    if one.clause.role is Role.GOAL and len(one.clauses) == 2 and not (one.clauses[0].verb or one.clauses[0].subject):
        return 0.5
    last = next((clause for clause in reversed(one.clauses) if clause.role is Role.MAIN), one.clause)
    is_unread = (
        last.subject is not None
        and (last.subject is one.clause.subject or last.subject.has(Tag.FIRST))
        and not any(other.clause is last for other in candidates)
    )
    if not is_unread or last.tokens[0].start <= one.clause.tokens[0].start:
        return 1
    if one.is_blow and one.clause.role is Role.GOAL and one.clause.target is None:
        return 0.35  # `se cale pour viser, et…`
    return 0.6 if one.pattern.action == MANOEUVRE and one.clause.role is Role.MAIN else 1


def _tense(one: Candidate, story: Sequence[Sentence], context: Context) -> float:
    """Some people tell all in the imperfect or the perfect: at the end of a post, these are no background."""
    if Tag.PAST not in one.clause.moods or one.pattern.action == PASS:
        return 1
    if holds(one.sentence.tokens, Tag.BYGONE):
        return 0.1
    is_late = one.sentence.voice is Voice.STORY and one.sentence.number >= story[-1].number - 1 and len(story) > 2
    return 0.8 if is_late and not context.is_gm and one.clause.role is Role.MAIN else 0.5


def _npc(one: Candidate, context: Context) -> float:
    """A GM tells the last round in the past tense, and does have NPCs look on."""
    if context.scene.fighters[one.actor].is_player:
        return 1
    if one.pattern.action == PASS:
        return 2.1 if one.pattern.strength < 0.5 else 1
    return 0.5 if Tag.PAST in one.clause.moods else 1


def _aim(one: Candidate) -> float:
    """A violent verb that bears on nobody is as often about something else, and nobody shoots with a sword."""
    clause = one.clause
    if not one.is_blow or one.sentence.voice is not Voice.STORY:
        return 1
    is_aimed = clause.has(Tag.ONTO) or (
        clause.target is not None and not (one.aim.unknown and not clause.target.noun.has(Tag.SOMEONE))
    )
    if one.pattern.action == SHOOT:
        return 0.35 if one.lacks_gun and not (is_aimed or holds(one.sentence.tokens, Tag.RANGED, Tag.SHOT)) else 1
    is_plain = clause.does(Tag.VAGUE) or clause.has(Tag.BLOW) or clause.role is Role.GOAL
    return 1 if is_aimed or is_plain or one.pattern.strength < 0.8 else 0.7


def _side(one: Candidate, context: Context) -> float:
    fighters, clause = context.scene.fighters, one.clause
    friends = sum(chance for name, chance in one.aim.odds.items() if fighters[name].side == fighters[one.actor].side)
    if one.pattern.action in (HEAL, PROTECT):
        return 1 if friends >= 0.5 else GENTLY if one.aim.odds else 0.7
    if friends < 0.5 or not one.is_blow:
        return 1
    if (clause.does(Tag.MILD) and Tag.TRY not in clause.moods) or clause.has(Tag.SHIELD, Tag.REMEDY):
        return AGAINST_A_FRIEND if clause.has(Tag.BLOW) else GENTLY
    return AGAINST_A_FRIEND * (1.5 if one.aim.is_named and clause.does(Tag.WOUND) else 1)


def _recap(one: Candidate, story: Sequence[Sentence], context: Context) -> float:
    """A post opens on how the last exchange went: the winner's blow there is that one, told again."""
    exchange = next((pair for pair in context.last_exchanges if one.actor in pair), ())
    is_winner = one.actor in context.narrating or (exchange[:1] == (one.actor,) and len(story) > 2)
    sentence, opponent = one.sentence, context.scene.fighters[one.actor].opponent
    if sentence.voice is not Voice.STORY or not (exchange or is_winner):
        return 1
    is_opening = story[0].passage == sentence.passage < story[-1].passage
    if not (is_winner and one.is_blow) or (one.aim.odds and opponent and opponent not in one.aim.odds):
        return 0.5 if is_opening and not context.is_gm else 1
    is_new = Tag.TRY in one.clause.moods or any(clause.role is Role.GOAL for clause in one.clauses)
    if holds(sentence.tokens, Tag.AGAIN, Tag.REPEAT) or (is_new and not (sentence is story[0] and len(story) > 1)):
        return 1
    return RECAP if sentence is story[0] else (0.65 if context.is_gm else 0.4) if is_opening else 1


def _prepares_care(one: Candidate, candidates: Sequence[Candidate]) -> bool:
    """`déchire la manche et panse la plaie`: a violent verb that points at nobody, just before a dressing."""
    is_aimed = one.clause.has(Tag.SOMEONE, Tag.OBJECT, Tag.INDIRECT, Tag.YOU, Tag.ONTO, Tag.BLOW)
    later = (other for other in candidates if other.sentence is one.sentence and other.place > one.place)
    return one.pattern.action == ATTACK and not is_aimed and any(other.pattern.action == HEAL for other in later)


def _purpose(one: Candidate, candidates: Sequence[Candidate], context: Context) -> float:
    """In one sentence, a blow outweighs what it is for, and a first step gives way to what follows."""
    voice, strength = one.sentence.voice, one.pattern.strength
    others = [
        other
        for other in candidates
        if (other.sentence is one.sentence or other.sentence.voice is voice is Voice.LINE)
        and other.clause is not one.clause and other.clause.role in _MEANT and other.chance > 0.5
    ]  # fmt: skip
    blows = [
        other
        for other in others
        if other.is_blow and other.pattern.strength >= 0.65 and _side(other, context) == 1
        and not _prepares_care(other, candidates)
    ]  # fmt: skip
    if _prepares_care(one, candidates):
        return ON_THE_SIDE
    if not one.is_blow:
        blows = [other for other in blows if not (other.pattern.is_vague and strength > other.pattern.strength)]
        is_last = (
            one.clause.role is Role.MAIN
            and strength > 0.9
            and voice is Voice.STORY
            and all(other.place < one.place for other in blows)
        )
        stronger = [other for other in others if other.pattern.strength > strength]
        if one.pattern.action == OTHER and Tag.GERUND in one.clause.moods and stronger:
            return ON_THE_SIDE
        is_first_step = strength < 0.6 and any(other.place > one.place for other in stronger)
        return 0.4 if (blows and not is_last) or is_first_step else 1
    if any(not other.is_blow and other.pattern.strength > 0.5 for other in others) and (
        strength < 0.7 or _side(one, context) < 1
    ):
        return 0.5
    is_carried_on = one.clause.role is Role.GOAL or (one.clause.has(Tag.OBJECT) and one.clause.does(Tag.MANOEUVRE))
    is_elsewhere = any(
        other.clause.role is Role.MAIN and other.aim.is_named and other.aim.odds != one.aim.odds for other in blows
    )
    return 0.3 if is_carried_on and one.aim.is_named and is_elsewhere else 1
