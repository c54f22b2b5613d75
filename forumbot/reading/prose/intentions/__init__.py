"""What each of the author's fighters attempts, and how sure that is."""

from collections.abc import Iterator
from dataclasses import dataclass

from forumbot.model.question import Doubt
from forumbot.reading.moves import Declaration, Faulty
from forumbot.reading.prose.intentions.candidates import Collector
from forumbot.reading.prose.intentions.certainty import move_of
from forumbot.reading.prose.intentions.scoring import readings, score, weighed
from forumbot.reading.prose.intentions.whole_turn import with_all_parts
from forumbot.reading.prose.words.post import Post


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


def read_intentions(post: Post) -> Iterator[tuple[int, Declaration | Doubt | Faulty]]:
    """Each comes with the place of its passage."""
    context, found = post.context, Collector(post)
    by_actor = weighed(found.candidates, found.story, context)
    asked: set[tuple[str, ...]] = set()
    for actor, candidates in by_actor.items():
        ranked = readings(candidates)
        best, read = ranked[0].candidates[0], move_of(post, ranked, found.story)
        move = read and with_all_parts(post, candidates, read, is_alone=len(by_actor) == 1)
        if best.rivals and isinstance(move, Declaration):
            names = tuple(name for name in context.own if name in (actor, *best.rivals))
            move = (
                None if names in asked else Doubt("which_fighter", None, names, draft=move.intention, quote=move.quote)
            )
            asked.add(names)
        if move and (not isinstance(move, Doubt) or context.expects_intention):
            yield best.sentence.passage, move
    # Or else an NPC that does something unread would carry on with its last attack.
    for actor, sentence in found.busy.items() if context.is_gm and context.expects_intention else ():
        if actor in context.awaited and actor not in by_actor and sentence.passage > found.story[0].passage:
            yield sentence.passage, Doubt("no_attempt", actor)


def explain_intentions(post: Post) -> Iterator[Explanation]:
    found = Collector(post)
    for candidates in weighed(found.candidates, found.story, post.context).values():
        for one in sorted(candidates, key=score, reverse=True):
            words = one.words or one.sentence.quote
            odds, factors = (
                {name: round(value, 2) for name, value in of.items()} for of in (one.aim.odds, one.factors)
            )
            yield Explanation(
                one.actor, one.pattern.action, odds, one.pattern.name, round(score(one), 3), factors, words
            )
