"""What each of the author's fighters attempts, and how sure that is."""

from collections.abc import Iterator
from dataclasses import dataclass

from forumbot.model.question import Doubt
from forumbot.reading.moves import Declaration, Faulty
from forumbot.reading.prose.intentions.candidates import Candidates
from forumbot.reading.prose.intentions.certainty import Verdict
from forumbot.reading.prose.intentions.scoring import attempts, weightiest
from forumbot.reading.prose.intentions.whole_turn import with_all_parts
from forumbot.reading.prose.words.post import Post

SHOWN = 0.01  # the least chance worth explaining


@dataclass(frozen=True, slots=True)
class Explanation:
    """A candidate, as `replay --explain` shows it. Its score is its chance, and its factors its weightiest cues."""

    fighter: str
    action: str
    targets: dict[str, float]
    pattern: str
    score: float
    factors: dict[str, float]
    words: str


def read_intentions(post: Post) -> Iterator[tuple[int, Declaration | Doubt | Faulty]]:
    """Each comes with the place of its passage."""
    found = Candidates(post)
    by_actor = attempts(found)
    for ranked in by_actor.values():
        first = Verdict(found, ranked).move()
        move = first and with_all_parts(found, ranked, first, is_alone=len(by_actor) == 1)
        if move and (not isinstance(move, Doubt) or post.context.expects_intention):
            yield ranked[0].sentence.passage, move
    line = next((place for place, text in enumerate(post.texts) if text.is_line), None)
    if line is not None and post.context.expects_intention and not (by_actor or post.context.is_gm):
        yield from ((line, Doubt("no_attempt", name)) for name in post.characters[:1] if name in post.context.awaited)


def explain_intentions(post: Post) -> Iterator[Explanation]:
    for ranked in attempts(Candidates(post)).values():
        for one in (one for one in ranked if one.chance >= SHOWN):
            odds = {name: round(chance, 2) for name, chance in one.targets.items() if name and chance >= SHOWN}
            words = one.sentence.excerpt(one.clause.start, one.clause.end)
            pattern = one.pattern or "no_pattern"
            yield Explanation(one.actor, one.action, odds, pattern, round(one.chance, 3), weightiest(one), words)
