"""What each of the author's fighters attempts, and how sure that is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from forumbot.model.question import Doubt
from forumbot.reading.moves import Declaration
from forumbot.reading.prose.intentions.candidates import ANYTHING, Candidate, Collector, Sentence, Voice, sentences_of
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.intentions.details import intention_of
from forumbot.reading.prose.intentions.scoring import Reading, is_hostile, merit, readings, score, weigh
from forumbot.reading.prose.intentions.whole_turn import with_all_parts
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tags import Tag
from rules.scene import ATTACK, OTHER, Intention

MAX_WEIGHED = 40  # of a fighter's candidates, the last ones
MAX_OFFERED = 4
MAX_QUOTE = 240
SHORT, FEW_WORDS = 2, 24  # a short story has no more sentences, or no more words

# The least merit of a reading's best candidate, and the least ratio of its score to the next reading's.
LIKELY, LIKELY_MARGIN = 0.27, 1.45
SURE, SURE_MARGIN = 0.75, 4.0
SURE_IF_SHORT, SURE_MARGIN_IF_SHORT = 0.36, 1.8
SURE_RECALL = 0.75  # the odds of a target that the clause does not name
UNASKED = 0.8  # when the bot awaits no intention from this fighter


@dataclass(frozen=True, slots=True)
class Explanation:
    """A candidate, as `replay --explain` shows it. Its score is its pattern's strength times its factors."""

    fighter: str
    action: str
    targets: dict[str, float]
    pattern: str
    score: float
    factors: dict[str, float]
    words: str


def read_intentions(post: Post) -> Iterator[tuple[int, Declaration | Doubt]]:
    """Each comes with the place of its passage."""
    context = post.context
    weighed, story, busy = weighed_candidates(post)
    asked: set[frozenset[str]] = set()
    for actor, candidates in weighed.items():
        ranked = readings(_that_count(candidates, post, story), context)
        best = ranked[0].candidates[0]
        move = _move(post, ranked, story)
        move = move and with_all_parts(post, candidates, move, is_alone=len(weighed) == 1)
        if best.rivals and isinstance(move, Declaration):
            among = frozenset({actor, *best.rivals})
            names = tuple(name for name in context.own if name in among)
            move = (
                None if among in asked else Doubt("which_fighter", None, names, draft=move.intention, quote=move.quote)
            )
            asked.add(among)
        if move and (isinstance(move, Declaration) or context.expects_intention):
            yield best.sentence.passage, move
    if context.is_gm and context.expects_intention and context.scene.round > 0:
        for actor in busy.keys() - weighed.keys():
            if actor in context.awaited and busy[actor].passage > story[0].passage:
                yield busy[actor].passage, Doubt("no_attempt", actor, quote=_quote(busy[actor]))


def weighed_candidates(post: Post) -> tuple[dict[str, list[Candidate]], list[Sentence], dict[str, Sentence]]:
    told = sentences_of(post)
    story = [sentence for sentence in told if sentence.voice is Voice.STORY]
    collector = Collector(post, told)
    by_actor: dict[str, list[Candidate]] = defaultdict(list)
    for one in collector.candidates:
        if one.sentence.voice is not Voice.HRP or _is_declared(one):
            by_actor[one.actor].append(one)
    for actor, candidates in by_actor.items():
        del candidates[:-MAX_WEIGHED]
        last = max((one.sentence.number for one in candidates if one.sentence.voice is Voice.STORY), default=0)
        is_npc = not post.context.scene.fighters[actor].is_player  # each has a part of the post, not its end
        weigh(candidates, story, post.context, [one for one in story if one.number <= last] if is_npc else story)
    return by_actor, story, collector.busy


def _is_declared(one: Candidate) -> bool:
    """Most HRP is chatter: only a plain statement about now counts."""
    is_now = one.clause.moods <= {Tag.TRY, Tag.NEGATION, Tag.GERUND} and one.clause.role in (Role.MAIN, Role.GOAL)
    clause, target = one.clause, one.clause.target
    if one.aim.is_named:
        is_thing = target is not None and clause.does(Tag.MANOEUVRE) and target.hangs_on(Tag.TO)
        is_plain = not (clause.has(Tag.YOUR, Tag.CHAT) or is_thing)
    else:
        is_plain = not (one.aim.unknown or clause.has(Tag.THIRD) or any(token.is_unknown for token in clause.tokens))
        is_plain &= not any(token.has(Tag.FIGURE) for token in one.sentence.tokens) and one.pattern.action != OTHER
    return is_now and one.pattern.strength >= 0.5 and is_plain


def _that_count(candidates: list[Candidate], post: Post, story: list[Sentence]) -> list[Candidate]:
    """An action line overrides the story, which only tells how its blow is dealt."""
    is_told_at_length = bool(post.context.narrating) or not _is_short(story)
    stated = [
        one
        for one in candidates
        if _overrides(one) or (is_told_at_length and one.sentence.voice is Voice.HRP and one.aim.is_named)
    ]
    lines = [one for one in stated if merit(one) > 0.1]
    is_summary = len({one.sentence.number for one in lines}) > 1 and all(one.pattern is ANYTHING for one in lines)
    if lines and not is_summary:
        for one in candidates:
            if not any(one is other for other in stated):
                one.factors["position"] = one.factors.get("position", 1) * 0.01
    return candidates


def _overrides(one: Candidate) -> bool:
    return one.sentence.voice is Voice.LINE or one.sentence.is_correction


def _move(post: Post, ranked: list[Reading], story: list[Sentence]) -> Declaration | Doubt | None:
    context, top = post.context, ranked[0]
    best, actor = top.candidates[0], top.candidates[0].actor
    intention = intention_of(post, top)
    is_stated = best.sentence.voice is not Voice.STORY
    rivals = [one for one in ranked[1:] if not (one.action == top.action and one.target in intention.targets)]
    margin = top.score / rivals[0].score if rivals else float("inf")
    others = tuple(
        intention_of(post, one)
        for one in rivals[: MAX_OFFERED - 1]
        if one.score > top.score / 6 and merit(one.candidates[0]) > 0.1
    )
    worth = max(merit(one) for one in top.candidates)
    is_awaited = context.expects_intention and actor in context.awaited
    if not is_stated and not is_awaited and not _is_new(best, worth, post, story):
        return None
    if worth < LIKELY and best.sentence.voice is not Voice.LINE:
        if not is_awaited or (context.is_gm and best.factors.keys() & {"recap", "npc"}):
            return None
        offered = (intention, *others) if worth > 0.1 and (intention.targets or top.action != ATTACK) else ()
        return Doubt("no_attempt", actor, readings=offered, quote=_quote(best.sentence) if offered else "")
    is_torn = (
        _is_short(story)
        and not context.narrating
        and not _overrides(best)
        and any(
            other.action == top.action
            and other.candidates[0].aim.is_named
            and other.candidates[0].sentence.voice is not best.sentence.voice
            and other.score > LIKELY
            for other in rivals
        )
    )
    if margin < LIKELY_MARGIN or is_torn:
        return _doubt(top, rivals, (intention, *others), context.scene.fighters)
    is_sure = _is_sure(post, top, worth, margin, _is_short(story) or is_stated)
    return Declaration(
        actor, intention, "sure" if is_sure else "likely", _quote(best.sentence), () if is_sure else others, is_stated
    )


def _is_short(story: list[Sentence]) -> bool:
    return len(story) <= SHORT or sum(len(sentence.tokens) for sentence in story) <= FEW_WORDS


def _is_new(best: Candidate, worth: float, post: Post, story: list[Sentence]) -> bool:
    """With no intention awaited, a story mostly tells what is settled: it takes a plain attempt to declare."""
    if worth < UNASKED * (1 if not _is_short(story) or not best.aim.is_named else 0.5):
        return False
    if not post.context.narrating and not post.context.is_gm:
        return True
    is_meant = Tag.TRY in best.clause.moods or any(clause.role is Role.GOAL for clause in best.clauses)
    if post.context.expects_intention:
        return True
    return (is_meant or best.clause.does(Tag.RUSH, Tag.VAGUE)) and best.sentence.passage > story[0].passage


def _doubt(top: Reading, rivals: list[Reading], offered: tuple[Intention, ...], roster: Iterable[str]) -> Doubt:
    best = top.candidates[0]
    doubt = Doubt("which_action", best.actor, readings=offered, quote=_quote(best.sentence))
    if rivals[0].action != top.action or top.target is None:
        return doubt
    close = [
        one.target for one in (top, *rivals) if one.action == top.action and one.target and one.score > top.score / 6
    ]
    close = [name for name in roster if name in close]  # so that Voyou 2 is more often number 2
    draft = replace(offered[0], targets=())
    return replace(
        doubt,
        reason="which_target",
        candidates=(*close,),
        draft=draft,
        readings=tuple(replace(draft, targets=(name,)) for name in close),
        description=best.aim.unknown,
    )


def _is_sure(post: Post, top: Reading, worth: float, margin: float, is_short: bool) -> bool:
    context, best = post.context, top.candidates[0]
    fighters, enemies = context.scene.fighters, context.scene.enemies(best.actor)
    is_line = best.sentence.voice is Voice.LINE
    is_blow = is_hostile(best, context)
    if is_blow and top.target and fighters[top.target].side == fighters[best.actor].side and not is_line:
        return False
    is_only = is_blow and len(enemies) == 1
    is_named = is_only or any(one.aim.is_named for one in top.candidates[:3]) or (not is_blow and not top.target)
    if is_line:
        is_known = is_named or (not best.aim.unknown and max(best.aim.odds.values(), default=1) > 0.85)
        return is_known and (is_blow or "side" not in best.factors or not top.target)
    kinds = {one.pattern.action for one in top.candidates if not one.pattern.is_vague and merit(one) > LIKELY}
    if is_short:
        is_clear = (is_named or not best.aim.is_described) and (is_blow or best.pattern.strength >= 0.5)
        is_clear &= is_named or best.aim.odds.get(top.target or "", 1) >= SURE_RECALL
        return is_clear and worth >= SURE_IF_SHORT and margin >= SURE_MARGIN_IF_SHORT
    is_plain = is_blow and len(kinds) <= 1 and best.chance > 0.9 and best.factors.get("position", 1) > 0.5
    return (
        is_plain
        and (is_only or any(one.aim.is_named for one in top.candidates if one.sentence is best.sentence))
        and worth >= SURE
        and margin >= SURE_MARGIN
    )


def _quote(sentence: Sentence) -> str:
    quote = sentence.quote
    return quote if len(quote) <= MAX_QUOTE else "…" + quote[-MAX_QUOTE:].partition(" ")[2]


def explain_intentions(post: Post) -> Iterator[Explanation]:
    weighed, story, _ = weighed_candidates(post)
    for candidates in weighed.values():
        for one in _that_count(candidates, post, story):
            words = " ".join(token.raw for token in one.clause.tokens) or one.sentence.quote
            odds = {name: round(chance, 2) for name, chance in one.aim.odds.items()}
            factors = {name: round(weight, 2) for name, weight in one.factors.items()}
            yield Explanation(
                one.actor, one.pattern.action, odds, one.pattern.name, round(score(one), 3), factors, words
            )
