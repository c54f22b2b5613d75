"""Posting after a read-back confirms it, so a post that protests must be told from one that only chats."""

from collections.abc import Iterator, Sequence

from forumbot.model.question import Doubt
from forumbot.reading.moves import Declaration, Move, Objection, Story
from forumbot.reading.prose.replies.answers import MAX_REPLY
from forumbot.reading.prose.words.post import Post, Text
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import at, holds, is_question, sentences
from rules.scene import ATTACK


def with_objections(post: Post, placed: Sequence[tuple[int, Move]]) -> list[tuple[int, Move]]:
    """`placed` is what the other readers have found, each with the place of its passage."""
    found = list(_objections(post, placed))
    contested = {objection.fighter for _, objection in found}
    return [*(one for one in placed if not (isinstance(one[1], Declaration) and one[1].fighter in contested)), *found]


def _objections(post: Post, placed: Sequence[tuple[int, Move]]) -> Iterator[tuple[int, Objection]]:
    """A GM's protest is about the fighters that it names, if it names any. A false alarm costs only a question."""
    context = post.context
    retold = {move.fighter for _, move in placed if isinstance(move, Declaration | Doubt) and _is_whole(move)}
    is_taken = any(not isinstance(move, Story) for _, move in placed)
    owes_answer = any(question.reason != "read_back" for question in context.questions)
    for place, text in enumerate(post.texts if context.read_backs else ()):
        if owes_answer and not holds(text.rolls, Tag.BOT):
            continue  # a `non` is then about that question
        is_remark = text.is_hrp or (len(post.texts) == 1 and len(text.rolls) <= MAX_REPLY and not retold)
        if is_remark and (_protests(text) or _denies_it(post, text) or (_is_a_number(text) and not is_taken)):
            named = {name for token in text.words for name in token.names if context.is_gm}
            about = [name for name in context.read_backs if name in named]
            is_about_another = any(context.scene.fighters[name].is_player for name in named)
            for name in about or (() if is_about_another else context.read_backs):
                yield from [(place, Objection(name))] if name not in retold else []


def _is_whole(move: Declaration | Doubt) -> bool:
    """An attack on nobody, in a protest, is only a word of it: `mauvaise cible`."""
    return isinstance(move, Doubt) or move.is_line or bool(move.intention.targets) or move.intention.action != ATTACK


def _protests(text: Text) -> bool:
    """The `non ?` that ends a remark asks for assent."""
    return any(
        token.has(Tag.NO) and (" " in token.raw or at(text.rolls, place + 1).raw != "?")
        for place, token in enumerate(text.rolls)
    )


def _denies_it(post: Post, text: Text) -> bool:
    """`pas Marc !`, `elle n'attaque pas`, `pourquoi Marc ?`: only in HRP, from the reading's own author."""
    targets = {one.readings[0].target for one in post.context.questions if one.reason == "read_back"}
    if not targets or not text.is_hrp or holds(text.rolls, Tag.YES):
        return False
    for sentence in sentences(text.story):
        names_target = any(targets & set(token.names) for token in sentence)
        if holds(sentence, Tag.NEGATION) and (names_target or holds(sentence, Tag.WOUND, Tag.SHOOT, Tag.MANOEUVRE)):
            return True
        if names_target and is_question(sentence):
            return True
    return False


def _is_a_number(text: Text) -> bool:
    """It picks a reading, but from a list that was not put to this author, or that has no such number."""
    words = [token for token in text.rolls if not token.has(Tag.SIGN)]
    return len(words) == 1 and holds(words, Tag.FIGURE)
