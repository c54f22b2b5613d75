"""Reads what a post means, apart from its commands. docs/reading.md follows a post through the stages."""

from forumbot.model.question import Doubt
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, Move, RollReport, RollRequest, Story
from forumbot.reading.parts import Parts
from forumbot.reading.prose.intentions.intentions import read_intentions
from forumbot.reading.prose.replies.answers import read_pick, read_reply
from forumbot.reading.prose.rolls.reports import read_reports
from forumbot.reading.prose.rolls.requests import read_requests
from forumbot.reading.prose.words.post import Post, tagged
from forumbot.reading.prose.words.tokens import holds

__all__ = ["read"]

MAX_REMARK = 8  # words: `Bien joué !` is no story that lacks an attempt


def read(parts: Parts, context: Context) -> tuple[Move, ...]:
    """The moves of a post, in its order. A short reply to the bot's question is not a story."""
    if not parts.passages:
        return ()
    post = tagged(parts, context)
    reply, pick = read_reply(post), read_pick(post)
    is_only_reply = bool(reply or pick) and len(post.texts) == 1
    story = [place for place, text in enumerate(post.texts) if not text.is_hrp and not is_only_reply]
    placed: list[tuple[int, Move]] = [(place, Story()) for place in story[:1]]
    if pick:
        placed.append(pick)
    if not is_only_reply and not isinstance(reply, Declaration):
        placed += [found for found in read_intentions(post) if not pick or found[0] != pick[0]]
    if reply:
        placed.append((0, reply))
    reports = [] if reply and (is_only_reply or isinstance(reply, RollReport)) else list(read_reports(post))
    placed += reports
    if not isinstance(reply, RollReport) and not (pick and is_only_reply):
        placed += [found for found in read_requests(post) if not reports or _is_demand(found[1])]
    if reports and not any(isinstance(move, Declaration) for _, move in placed):
        placed = _without_bare_result(post, placed, story)
    moves = _distinct([move for _, move in sorted(placed, key=lambda found: found[0])])
    if moves == [Story()] and (silent := _silent_player(post)) and not parts.commands:
        moves.append(Doubt("no_attempt", silent))
    return tuple(moves)


def _is_demand(move: Move) -> bool:
    return isinstance(move, RollRequest) and not move.roll_now


def _without_bare_result(post: Post, placed: list[tuple[int, Move]], story: list[int]) -> list[tuple[int, Move]]:
    """A post that only says `7 au dé` tells no story, even with no mark of HRP."""
    is_told = any(token.is_unknown for place in story for token in post.texts[place].rolls)
    return [found for found in placed if is_told or found[1] != Story()]


def _distinct(moves: list[Move]) -> list[Move]:
    return list({repr(move): move for move in moves}.values())


def _silent_player(post: Post) -> str | None:
    context = post.context
    story = [token for text in post.texts if not text.is_hrp for token in text.story]
    length = sum(len(text.text.split()) for text in post.texts if not text.is_hrp)  # dialogue included
    is_story = length > MAX_REMARK or holds(story, "first", "third", "name", "my", "his", "verb")
    if not context.expects_intention or context.narrating or context.is_gm or not is_story:
        return None
    return next((name for name in post.characters if name in context.awaited), None)
