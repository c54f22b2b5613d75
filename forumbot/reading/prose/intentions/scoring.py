"""Weighs a fighter's candidates over the whole post. The margin between the best readings gives the certainty."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from forumbot.reading.context import Context
from forumbot.reading.prose.intentions.candidates import Candidate, Sentence, Voice
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.intentions.patterns import HOSTILE
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import holds
from rules.scene import ATTACK, HEAL, PASS, PROTECT

ROLES = {Role.MAIN: 1.0, Role.GOAL: 1.1, Role.RELATIVE: 0.5, Role.SUBORDINATE: 0.45, Role.CONDITION: 0.1}
MOODS = {Tag.TRY: 1.35, Tag.GERUND: 0.85, Tag.INFINITIVE: 0.55, Tag.PAST: 0.5, Tag.BYGONE: 0.05, Tag.WISHED: 0.05}
EARLIER = 0.76  # for each sentence of story that comes after
EARLIER_PARAGRAPH = 0.8
RECAP = 0.15
AGAINST_A_FRIEND, GENTLY = 0.55, 0.12
ECHO = 0.3  # what each further candidate for the same reading adds


@dataclass(frozen=True, slots=True)
class Reading:
    action: str  # ATTACK for every hostile one
    target: str | None
    score: float
    candidates: list[Candidate]  # the best first


def merit(candidate: Candidate) -> float:
    """Its score, wherever it stands in the post."""
    return score(candidate) / candidate.factors.get("position", 1)


def score(candidate: Candidate) -> float:
    return candidate.pattern.strength * prod(candidate.factors.values())


def is_hostile(candidate: Candidate, context: Context) -> bool:
    action = candidate.pattern.action
    return action in HOSTILE or (
        candidate.pattern.name == "system_action" and context.system.action(action).target == "opponent"
    )


def weigh(
    candidates: Sequence[Candidate], story: Sequence[Sentence], context: Context, part: Sequence[Sentence]
) -> None:
    """Gives their factors to one fighter's candidates. `part` is the story up to where it leaves this fighter."""
    for one in candidates:
        clause = one.clause
        factors = {
            "role": ROLES[clause.role]
            * (0.5 if clause.role is Role.SUBORDINATE and clause.opener and clause.opener.has(Tag.THAT) else 1),
            "npc": _npc(one, context),
            "mood": prod(weight for mood, weight in MOODS.items() if mood in clause.moods),
            "subject": one.chance,
            "side": _side(one, context),
            "recap": _recap(one, story, context),
            "purpose": _purpose(one, candidates, context),
            "condition": 0.8 if any(other.role is Role.CONDITION for other in one.clauses) else 1,
            "time": 0.2 if holds(one.sentence.tokens, Tag.BYGONE) and Tag.PAST in clause.moods else 1,
            "position": _position(one, part),
        }
        one.factors = {name: weight for name, weight in factors.items() if weight != 1}


def readings(candidates: Sequence[Candidate], context: Context) -> list[Reading]:
    """The best first. A blow at nobody in particular goes to the targets that the other blows have."""
    shares: dict[tuple[str, str | None], list[tuple[float, Candidate]]] = defaultdict(list)
    for one in sorted(candidates, key=lambda one: not one.aim.odds):
        action = ATTACK if is_hostile(one, context) else one.pattern.action
        odds: dict[str | None, float] = dict(one.aim.odds.items())
        if not odds:
            known = {
                target: max(share for share, _ in given) for (kind, target), given in shares.items() if kind == action
            }
            odds = {
                target: best / sum(known.values()) for target, best in known.items() if best > 0.3 * score(one)
            } or {None: 1}
        for target, chance in odds.items():
            shares[action, target].append((score(one) * chance, one))
    found = []
    for (action, target), given in shares.items():
        given.sort(key=lambda share: -share[0])
        total = given[0][0] + ECHO * sum(share for share, _ in given[1:4])
        found.append(Reading(action, target, total, [one for _, one in given]))
    return sorted(found, key=lambda reading: -reading.score)


def _position(one: Candidate, story: Sequence[Sentence]) -> float:
    if one.sentence.voice is not Voice.STORY or not story:
        return 1
    last = story[-1]
    return EARLIER ** min(last.number - one.sentence.number, 20) * EARLIER_PARAGRAPH ** min(
        last.passage - one.sentence.passage, 3
    )


def _side(one: Candidate, context: Context) -> float:
    fighters = context.scene.fighters
    friends = sum(chance for name, chance in one.aim.odds.items() if fighters[name].side == fighters[one.actor].side)
    if one.pattern.action in (HEAL, PROTECT):
        return GENTLY if one.aim.odds and friends < 0.5 else 1 if one.aim.odds else 0.7
    if friends < 0.5 or not is_hostile(one, context):
        return 1
    if one.clause.does(Tag.MILD) and Tag.TRY not in one.clause.moods and not one.clause.has(Tag.BLOW):
        return GENTLY
    return AGAINST_A_FRIEND * (1.5 if one.aim.is_named and one.clause.does(Tag.WOUND) else 1)


def _npc(one: Candidate, context: Context) -> float:
    """A GM tells the last round in the past tense, and does have NPCs look on."""
    if context.scene.fighters[one.actor].is_player:
        return 1
    return 0.5 if Tag.PAST in one.clause.moods else 1.5 if one.pattern.action == PASS else 1


def _recap(one: Candidate, story: Sequence[Sentence], context: Context) -> float:
    """A post opens on how the last exchange went: the winner's blow there is that one, told again."""
    exchange = next((pair for pair in context.last_exchanges if one.actor in pair), ())
    is_winner = one.actor in context.narrating or exchange[:1] == (one.actor,)
    sentence = one.sentence
    is_winner &= one.actor in context.narrating or len(story) > 2
    if sentence.voice is not Voice.STORY or not (exchange or is_winner):
        return 1
    is_opening = sentence.passage == story[0].passage
    is_followed = sentence.number < story[-1].number
    opponent = context.scene.fighters[one.actor].opponent
    if not is_winner or not is_hostile(one, context) or (one.aim.odds and opponent and opponent not in one.aim.odds):
        return 0.5 if is_opening and sentence.passage < story[-1].passage else 1
    is_new = Tag.TRY in one.clause.moods or any(clause.role is Role.GOAL for clause in one.clauses)
    if holds(sentence.tokens, Tag.AGAIN) or (is_new and not (is_followed and sentence is story[0])):
        return 1
    if sentence is story[0]:
        return RECAP
    return 0.4 if is_opening and sentence.passage < story[-1].passage else 1


def _purpose(one: Candidate, candidates: Sequence[Candidate], context: Context) -> float:
    """In one sentence, a blow outweighs what it is for, and a parry gives way to the riposte."""
    others = [
        other
        for other in candidates
        if (other.sentence is one.sentence or other.sentence.voice is one.sentence.voice is Voice.LINE)
        and other.clause is not one.clause
        and other.clause.tokens
    ]
    blows = [other for other in others if is_hostile(other, context) and other.pattern.strength >= 0.65]
    blows = [other for other in blows if _side(other, context) == 1 and other.clause.role in (Role.MAIN, Role.GOAL)]
    if not is_hostile(one, context) and others:
        is_last_deed = (
            one.clause.role is Role.MAIN
            and one.pattern.strength > 0.9
            and one.sentence.voice is Voice.STORY
            and all(other.clause.tokens[0].start < one.clause.tokens[0].start for other in blows)
        )
        is_first_step = one.pattern.strength < 0.6 and any(
            other.pattern.strength > one.pattern.strength
            and other.clause.tokens[0].start > one.clause.tokens[0].start
            and other.clause.role in (Role.MAIN, Role.GOAL)
            for other in others
        )
        return 0.4 if (blows and not is_last_deed) or is_first_step else 1
    cares = [other for other in others if not is_hostile(other, context) and other.pattern.strength > 0.5]
    cares = [other for other in cares if other.chance > 0.5 and other.clause.role in (Role.MAIN, Role.GOAL)]
    if cares and (one.pattern.strength < 0.7 or _side(one, context) < 1):
        return 0.5
    is_carried_on = one.clause.role is Role.GOAL or (one.clause.has(Tag.OBJECT) and one.clause.does(Tag.MANOEUVRE))
    is_further = (
        is_carried_on
        and one.aim.is_named
        and any(
            other.clause.role is Role.MAIN and other.aim.is_named and other.aim.odds != one.aim.odds for other in blows
        )
    )
    return 0.35 if is_further else 1
