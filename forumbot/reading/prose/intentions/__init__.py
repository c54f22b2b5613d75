"""What each of the author's fighters attempts, and how sure that is."""

from collections.abc import Iterator
from dataclasses import dataclass

from forumbot.model.question import Doubt
from forumbot.reading.moves import Declaration, Faulty
from forumbot.reading.prose.intentions.candidates import Candidates
from forumbot.reading.prose.intentions.certainty import Verdict
from forumbot.reading.prose.intentions.scoring import attempts, weightiest
from forumbot.reading.prose.intentions.story import Sentence
from forumbot.reading.prose.intentions.whole_turn import with_all_parts
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import holds

SHOWN = 0.01  # the least chance of a target worth explaining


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
    context = post.context
    if by_actor or context.is_gm or not context.expects_intention:
        return
    if meant := next((one for one in found.story.sentences if _seems_meant(one, found)), None):
        awaited = [name for name in post.characters[:1] if name in context.awaited]
        yield from ((meant.passage, Doubt("no_attempt", name)) for name in awaited)


def _seems_meant(sentence: Sentence, found: Candidates) -> bool:
    """It is an action line; or the post has no story, and this says `je` and names an NPC and a part of the body."""
    fighters, tokens = found.story.post.context.scene.fighters, sentence.tokens
    names_an_npc = any(not fighters[name].is_player for token in tokens for name in token.names)
    is_told = names_an_npc and holds(tokens, Tag.FIRST) and holds(tokens, Tag.BODY)
    return sentence.text.is_line or (is_told and not found.story.told)


def explain_intentions(post: Post) -> Iterator[Explanation]:
    for ranked in attempts(Candidates(post)).values():
        for one in ranked:
            odds = {name: round(chance, 2) for name, chance in one.targets.items() if name and chance >= SHOWN}
            words = one.sentence.excerpt(one.clause.start, one.clause.end)
            pattern = one.pattern or "no_pattern"
            yield Explanation(one.actor, one.action, odds, pattern, round(one.chance, 3), weightiest(one), words)
