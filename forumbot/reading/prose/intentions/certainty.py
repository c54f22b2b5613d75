"""Turns a fighter's best readings into a move: taken as sure, read back as likely, or asked about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forumbot.model.question import Doubt
from forumbot.reading.moves import Declaration
from forumbot.reading.prose.intentions.candidates import Sentence, Voice
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.intentions.details import intentions_of
from forumbot.reading.prose.intentions.scoring import Reading, is_short, merit
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tags import Tag
from rules.scene import ATTACK, HEAL, PROTECT, Intention

MAX_OFFERED = 4
OFFERED = 1 / 8  # of the best score
MAX_SURE = 4  # sentences: a longer story is always read back
UNRIVALLED = 0.7  # the least odds of the one being fought, when a long story does not point them out
UNASKED = 0.8  # the least merit, when the bot awaits no intention from this fighter


@dataclass(frozen=True, slots=True)
class Bar:
    """The least that a reading needs."""

    merit: float
    score: float
    margin: float  # its score over the next reading's
    odds: float  # of a target that is neither named, nor described, nor the one being fought


LIKELY_IF_SHORT, SURE_IF_SHORT = Bar(0.27, 0.13, 1.45, 0), Bar(0.36, 0, 1.8, 0.75)
LIKELY, SURE = Bar(0.45, 0.3, 1.6, 0.8), Bar(0.75, 0.6, 5, 2)
IN_LINE = Bar(0, 0, 1.45, 0)


def move_of(post: Post, ranked: Sequence[Reading], story: Sequence[Sentence]) -> Declaration | Doubt | None:
    context, top = post.context, ranked[0]
    best = top.candidates[0]
    intention, *kin = intentions_of(post, top)
    rivals = [one for one in ranked[1:] if not (one.action == top.action and one.target in intention.targets)]
    close = [
        one for one in rivals[: MAX_OFFERED - 1] if one.score > top.score * OFFERED and _is_worth_offering(one, top)
    ]
    others = (*kin, *(intentions_of(post, one)[0] for one in close))[: MAX_OFFERED - 1]
    is_stated = best.sentence.voice is not Voice.STORY
    is_awaited = context.expects_intention and best.actor in context.awaited
    if not (is_stated or is_awaited or _is_new(post, top, story)):
        return None
    is_brief = is_stated or is_short(story)
    bar = IN_LINE if best.sentence.voice is Voice.LINE else LIKELY_IF_SHORT if is_brief else LIKELY
    if _merit(top) < bar.merit or top.score < bar.score:
        if not is_awaited or (context.is_gm and best.factors.keys() & {"recap", "npc"}):
            return None
        is_worth_offering = _merit(top) > 0.1 and (intention.targets or top.action != ATTACK)
        return (
            Doubt("which_action", best.actor, readings=(intention, *others), quote=best.quote)
            if is_worth_offering
            else Doubt("no_attempt", best.actor)
        )
    if not _clears(post, top, rivals, bar) or _is_torn(post, top, rivals, story):
        return _doubt(post, top, rivals, (intention, *others))
    is_open_to_doubt = not is_stated and (bool(kin) or (not is_brief and len(story) > MAX_SURE))
    is_sure = not is_open_to_doubt and _is_sure(post, top, rivals, is_brief)
    return Declaration(
        best.actor,
        intention,
        "sure" if is_sure else "likely",
        best.quote,
        () if is_sure else others,
        is_stated,
    )


def _is_worth_offering(rival: Reading, top: Reading) -> bool:
    best = rival.candidates[0]
    strikes_the_patient = top.action in (HEAL, PROTECT) and best.is_blow and "side" in best.factors
    return merit(best) > 0.1 and best.chance > 0.3 and not strikes_the_patient


def _merit(reading: Reading) -> float:
    return max(merit(one) for one in reading.candidates if one.sentence is reading.candidates[0].sentence)


def _clears(post: Post, top: Reading, rivals: Sequence[Reading], bar: Bar) -> bool:
    """A target that is described, and not identified, is nobody for certain."""
    best, scene = top.candidates[0], post.context.scene
    if rivals and top.score < rivals[0].score * bar.margin:
        return False
    if not best.is_blow or top.target is None or _is_told(post, top):
        return True
    if bar is LIKELY and scene.fighters[top.target].side == scene.fighters[best.actor].side:
        return False  # a friend who is not named is more likely the one being rescued
    is_described = any(one.aim.is_described and not one.aim.unknown for one in top.candidates[:3])
    if best.aim.unknown and not is_described and len(best.aim.odds) > 1:
        return False
    is_usual = top.target == scene.fighters[best.actor].opponent and (bar is not LIKELY or top.odds >= UNRIVALLED)
    is_known = (is_described or is_usual) and bar.odds <= 1
    return is_known or top.odds >= bar.odds or (bar is LIKELY and _is_named_nearby(top))


def _is_told(post: Post, top: Reading) -> bool:
    """Its target is named, or the only one possible."""
    best = top.candidates[0]
    is_only = [enemy.name for enemy in post.context.scene.enemies(best.actor)] in ([top.target], [None])
    is_alone = top.target is None and len(post.context.scene.enemies(best.actor)) == 1
    is_near = [one for one in top.candidates if one.sentence is best.sentence or one.sentence.voice is not Voice.STORY]
    return is_only or is_alone or any(one.aim.is_named for one in is_near)


def _is_sure(post: Post, top: Reading, rivals: Sequence[Reading], is_brief: bool) -> bool:
    best, fighters = top.candidates[0], post.context.scene.fighters
    is_told = _is_told(post, top) or (not best.is_blow and top.target is None)
    if best.sentence.voice is Voice.LINE:
        is_odd = (
            "side" in best.factors
            and top.target is not None
            and not (best.is_blow and best.clause.does(Tag.WOUND, Tag.MANOEUVRE, Tag.SHOOT, Tag.PULL))
        )
        return not is_odd and (is_told or top.odds > (0.7 if best.aim.is_described else 0.85))
    if best.is_blow and top.target and fighters[top.target].side == fighters[best.actor].side:
        return False
    bar = SURE_IF_SHORT if is_brief else SURE
    if _merit(top) < bar.merit or top.score < bar.score or not _clears(post, top, rivals, bar):
        return False
    if is_brief:
        return (
            (is_told or not (best.aim.is_described or best.aim.is_shared))
            and not (best.clause.does(Tag.MILD) and best.clause.has(Tag.INDIRECT) and not best.clause.has(Tag.BODY))
            and (best.is_blow or best.pattern.strength >= 0.5)
        )
    is_one_kind = (
        len({one.pattern.action for one in top.candidates if not one.pattern.is_vague and merit(one) > 0.3}) <= 1
    )
    return (
        best.is_blow
        and is_told
        and is_one_kind
        and not best.clause.does(Tag.MILD)
        and best.chance > 0.9
        and (best.aim.is_named or not best.pattern.is_vague or _is_named_nearby(top))
    )


def _is_named_nearby(top: Reading) -> bool:
    return any(one.aim.is_named for one in top.candidates[:3])


def _is_new(post: Post, top: Reading, story: Sequence[Sentence]) -> bool:
    """With no intention awaited, a story mostly tells what is settled: it takes a plain attempt to declare."""
    best, context = top.candidates[0], post.context
    if _merit(top) < UNASKED * (0.5 if is_short(story) and best.aim.is_named else 1):
        return False
    if context.expects_intention or not (context.narrating or context.is_gm):
        return True
    is_meant = Tag.TRY in best.clause.moods or any(clause.role is Role.GOAL for clause in best.clauses)
    return (is_meant or best.clause.does(Tag.RUSH, Tag.VAGUE)) and best.sentence.passage > story[0].passage


def _is_torn(post: Post, top: Reading, rivals: Sequence[Reading], story: Sequence[Sentence]) -> bool:
    """A short story and its HRP name different targets, and neither corrects the other."""
    best = top.candidates[0]
    if not is_short(story) or post.context.narrating or best.sentence.overrides:
        return False
    others = [one.candidates[0] for one in rivals if one.action == top.action and one.score > LIKELY_IF_SHORT.merit]
    return any(other.aim.is_named and other.sentence.voice is not best.sentence.voice for other in others)


def _doubt(post: Post, top: Reading, rivals: Sequence[Reading], offered: tuple[Intention, ...]) -> Doubt:
    best, scene = top.candidates[0], post.context.scene
    doubt = Doubt("which_action", best.actor, readings=offered, quote=best.quote)
    if top.target is None or any(one.action != top.action and one.score * LIKELY.margin > top.score for one in rivals):
        return doubt
    close = {one.target for one in (top, *rivals) if one.action == top.action and one.score > top.score * OFFERED}
    if best.is_blow and (best.aim.unknown or len(close) == 1):
        close |= {enemy.name for enemy in scene.enemies(best.actor)}
    names = tuple(name for name in scene.fighters if name in close)  # so that Voyou 2 is more often number 2
    draft = replace(offered[0], targets=())
    readings = tuple(replace(draft, targets=(name,)) for name in names)
    return replace(
        doubt,
        reason="which_target",
        candidates=names,
        draft=draft,
        readings=readings,
        description=next(filter(None, (one.aim.unknown for one in top.candidates[:3])), ""),
    )
