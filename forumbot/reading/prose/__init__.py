"""Reads what a post means, apart from its commands. docs/reading.md follows a post through the stages."""

from dataclasses import replace

from forumbot.model.question import Doubt
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, Move, RollReport, RollRequest, Story, Unread
from forumbot.reading.parts import Parts
from forumbot.reading.prose.intentions import Explanation, explain_intentions, read_intentions
from forumbot.reading.prose.intentions.descriptions import read_descriptions
from forumbot.reading.prose.replies.answers import as_answer, read_answers
from forumbot.reading.prose.replies.asides import MAX_REMARK, is_chatter, read_asides
from forumbot.reading.prose.replies.objections import with_objections
from forumbot.reading.prose.replies.picks import read_pick
from forumbot.reading.prose.rolls.reports import read_reports
from forumbot.reading.prose.rolls.requests import read_requests
from forumbot.reading.prose.words.post import Post, Text, tagged
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import holds

__all__ = ["Explanation", "explain", "read"]

Placed = list[tuple[int, Move]]


def read(parts: Parts, context: Context) -> tuple[Move, ...]:
    """The moves of a post, in its order. Neither chatter nor a short reply to the bot is a story."""
    if not parts.passages:
        return ()
    post = tagged(parts, context)
    answers, pick = read_answers(post), read_pick(post)
    is_only_reply = bool(answers or pick) and len(post.texts) == 1
    story = [] if is_only_reply or is_chatter(post) else [at for at, text in enumerate(post.texts) if not text.is_hrp]
    placed: Placed = [*((place, Story()) for place in story[:1]), *filter(None, [pick]), *((0, one) for one in answers)]
    if not is_only_reply:
        placed += _intentions(post, placed, story)
    placed += _rolls(post, answers, is_only_reply=is_only_reply, is_only_pick=is_only_reply and bool(pick))
    placed += read_asides(post, placed)
    placed = with_objections(post, placed)
    if any(isinstance(move, RollReport | Doubt) for _, move in placed) and _is_bare_result(post, placed, story):
        placed = [found for found in placed if found[1] != Story()]
    moves = list({repr(move): move for _, move in sorted(placed, key=lambda found: found[0])}.values())
    if moves == [Story()] and (silent := _silent_player(post)) and not parts.commands:
        moves.append(Doubt("no_attempt", silent))
    moves += [Unread()] if post.is_cut else []
    return (*moves, *(read_descriptions(post) if context.is_gm else ()))


def explain(parts: Parts, context: Context) -> tuple[Explanation, ...]:
    """Every intention that the reader considered, with its pattern and its score."""
    return tuple(explain_intentions(tagged(parts, context))) if parts.passages else ()


def _intentions(post: Post, replies: Placed, story: list[int]) -> Placed:
    answered = {move.fighter for _, move in replies if isinstance(move, Declaration | Doubt)}
    picked = {place for place, move in replies if not isinstance(move, Declaration | Doubt | RollReport | Story)}
    return [
        (place, _placed(move, post, post.texts[place]))
        for place, move in read_intentions(post)
        if move.fighter not in answered and place not in picked and (post.texts[place].is_hrp or place in story)
    ]


def _placed(move: Move, post: Post, text: Text) -> Move:
    if isinstance(move, Declaration):
        return as_answer(move, post.context)
    return replace(move, is_line=text.is_line) if isinstance(move, Doubt) else move


def _rolls(post: Post, answers: list[Move], *, is_only_reply: bool, is_only_pick: bool) -> Placed:
    """With a result in the post, `je lance` only tells where it came from."""
    if any(isinstance(answer, RollReport) for answer in answers):
        return []
    reports: Placed = [] if answers and is_only_reply else list(read_reports(post))
    requests: Placed = [] if is_only_pick else list(read_requests(post))
    return reports + [
        one for one in requests if not reports or (isinstance(one[1], RollRequest) and not one[1].roll_now)
    ]


def _is_bare_result(post: Post, placed: Placed, story: list[int]) -> bool:
    """A post that only says `7 au dé` tells no story, even with no mark of HRP."""
    is_told = any(token.is_unknown for place in story for token in post.texts[place].rolls)
    return not is_told and not any(
        isinstance(move, Declaration) or getattr(move, "is_about_intention", False) for _, move in placed
    )


def _silent_player(post: Post) -> str | None:
    context = post.context
    story = [token for text in post.texts if not text.is_hrp for token in text.story]
    length = sum(len(text.text.split()) for text in post.texts if not text.is_hrp)  # dialogue included
    is_story = length > MAX_REMARK or holds(story, Tag.FIRST, Tag.THIRD, Tag.NAME, Tag.MY, Tag.HIS, Tag.VERB)
    if not context.expects_intention or context.narrating or context.is_gm or not is_story:
        return None
    return next((name for name in post.characters if name in context.awaited), None)
