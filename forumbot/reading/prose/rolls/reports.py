"""Reads the results that people type, and whose they are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from forumbot.model.question import Doubt
from forumbot.reading.moves import RollReport
from forumbot.reading.prose.rolls.figures import REACH, Figure, figures
from forumbot.reading.prose.rolls.tallies import tally
from forumbot.reading.prose.words.post import Post, Text
from forumbot.reading.prose.words.statements import stated
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, is_question, skip
from rules.dice import Dice

MAX_BENEFICIARY_DISTANCE = 7  # tokens

MAX_FIGURES = 50  # in one passage; a list of faces counts for one
_OF_DICE = (Tag.ON_DIE, Tag.DIE, Tag.DICE, Tag.HITS)
_UNROLLED_TAG = re.compile(r"\[rand\b[^\]]{0,40}\]|\[roll=\"|\[dice seed", re.IGNORECASE)


def read_reports(post: Post) -> Iterator[tuple[int, RollReport | Doubt]]:
    context = post.context
    author = next(iter(post.characters), None)
    found: dict[str, list[Figure]] = {}
    places: dict[str, int] = {}
    for place, text in enumerate(post.texts):
        for fighter, figure in _claims(post, text, author):
            found.setdefault(fighter, []).append(figure)
            places.setdefault(fighter, place)
    moves = []
    for fighter, given in found.items():
        is_gm_talk = context.is_gm and fighter not in post.characters
        is_npc_die = bool(context.due) and _gives_a_die(post.texts[places[fighter]].rolls)
        if is_gm_talk and not (fighter in context.own and (fighter in context.due or is_npc_die)):
            continue
        is_awaited = fighter in context.due or bool(context.question and context.question.draft is None)
        if move := tally(fighter, given, post.expected(fighter), is_awaited):
            moves.append((places[fighter], move if fighter in context.own else Doubt("not_your_fighter", fighter)))
    yield from moves
    if author and not moves:
        unread = [place for place, text in enumerate(post.texts) if text.is_hrp and _hides_result(post, text, author)]
        yield from ((place, Doubt("unreadable_result", author)) for place in unread[:1])


def _gives_a_die(tokens: Tokens) -> bool:
    """`Voyou : 2 au dé`, with nothing else. A GM who counts wounds or comments on a roll gives none."""
    is_terse = not any(token.is_unknown or token.has(Tag.STAT, Tag.UNIT) for token in tokens)
    return is_terse and holds(tokens, Tag.ON_DIE, Tag.DIE, Tag.DICE, Tag.NATURAL, Tag.HITS, Tag.THROW)


def _claims(post: Post, text: Text, author: str | None) -> Iterator[tuple[str, Figure]]:
    is_hrp = text.is_hrp or (len(post.texts) == 1 and len(text.rolls) <= 2)
    if not (holds(text.rolls, Tag.NUMBER, Tag.NO_HITS) if is_hrp else holds(text.rolls, Tag.FIGURE)):
        return
    if not is_hrp and not holds(text.rolls, Tag.COUNTED, *_OF_DICE):
        return
    sentences = stated(text.rolls, Tag.EARLIER, Tag.GENERIC)
    tokens = [token for sentence in sentences if is_hrp or _names_the_die(sentence) for token in sentence]
    is_terse = is_hrp and not any(token.is_unknown or token.has(Tag.NEGATION) for token in text.rolls)
    owners = _owners(post, tokens, author)
    expected, previous = post.expected(author or ""), None
    retry = next((place for place, token in enumerate(tokens) if token.has(Tag.AGAIN)), 0)
    for figure in islice(figures(tokens, expected), MAX_FIGURES):
        if _is_small_talk(post, text, tokens, figure, expected):
            return
        is_second = previous and holds(tokens[previous.place : figure.place], Tag.AGAIN, Tag.ORDINAL, Tag.RANK)
        if is_second or (figure.place < retry and holds(tokens[retry : retry + REACH], Tag.FIGURE)):
            yield from [(author, replace(figure, role="unsure"))] if author else []
        previous = figure
        owner = _beneficiary(post, tokens, figure.place) or owners[figure.place]
        if owner and (figure.role != "bare" or is_terse or _stands_alone(tokens, figure.place)):
            yield owner, figure


def _is_small_talk(post: Post, text: Text, tokens: Tokens, figure: Figure, expected: Dice) -> bool:
    """A sum that is not this roll's, in words that are not about dice; or `10 au dé, Marc !`, which cheers Marc."""
    if figure.role == "sum" and not holds(
        text.rolls, Tag.DICE, Tag.DIE, Tag.ON_DIE, Tag.THROW, Tag.GOT, Tag.BONUS, Tag.OUTCOME
    ):
        bonuses = (sum(figure.values[1:]), sum(figure.values[:-1]))
        is_wordy = any(token.is_unknown or token.has(Tag.JOKING) for token in text.rolls)
        is_unasked = not post.context.due and len(post.texts) == 1
        return is_wordy and (expected.modifier not in bonuses if expected.modifier else is_unasked)
    if holds(text.rolls, Tag.FIRST, Tag.MY, Tag.ME, Tag.COUNTED):
        return False
    comma = skip(tokens, figure.place + 1, 1, Tag.ON_DIE, Tag.NATURAL)
    called = (
        at(tokens, comma + 1).names
        if at(tokens, comma).word == "," and at(tokens, comma + 2).has(Tag.STOP, Tag.EDGE)
        else ()
    )
    return any(name not in post.context.own for name in called)


def _stands_alone(tokens: Tokens, place: int) -> bool:
    is_first, following = place == tokens[0].has(Tag.INDEFINITE), at(tokens, place + 1)
    return (
        is_first and following.has(Tag.STOP, Tag.EDGE, Tag.PAUSE) and not following.has(Tag.CLOSE, Tag.COLON, Tag.MINUS)
    )


def _names_the_die(sentence: Tokens) -> bool:
    """Outside HRP, dice that characters play are no result: the sentence must be about nothing else."""
    is_bare = not any(token.is_unknown or token.has(Tag.THIRD) for token in sentence)
    return holds(sentence, Tag.COUNTED) or (is_bare and holds(sentence, *_OF_DICE))


def _owners(post: Post, tokens: Tokens, author: str | None) -> list[str | None]:
    """Whose result a figure would be at each place. None where someone else's roll is only being spoken of."""
    context = post.context
    owners: list[str | None] = []
    owner, named = author, None
    for place, token in enumerate(tokens):
        before, following = at(tokens, skip(tokens, place - 1, -1, Tag.DEFINITE)), at(tokens, place + 1)
        if token.names and (before.has(Tag.FOR) or not before.has(Tag.AIM, Tag.TOWARD, Tag.FACING, Tag.BESIDE)):
            named = token.names[0] if context.scene.fighters[token.names[0]].is_player else named
            is_title = place == 2 and tokens[0].has(Tag.THROW) and token.names[0] == named  # `Jet de Marc`
            owner = named if is_title else _owner_named(post, token, before, following, owner)
        elif named and ((token.has(Tag.STRESSED) and before.has(Tag.FOR)) or _is_played_for(tokens, place)):
            owner = named
        elif token.has(Tag.FIRST, Tag.MY) or (
            token.has(Tag.ME) and (following.has(Tag.COLON) or before.has(Tag.PAUSE, Tag.AND))
        ):
            owner = owner if context.is_gm and owner else author
        elif (
            token.has(Tag.YOUR)
            or (token.has(Tag.YOU) and following.has(Tag.HAS, Tag.GOT))
            or (token.has(Tag.THIRD) and named)
        ):
            owner = owner if token.has(Tag.THIRD) and named in (*context.own, owner) else None
        elif token.has(Tag.STOP) and not at(tokens, place - 1).has(Tag.COLON):
            owner = owner if owner in context.own else author
        owners.append(owner)
    return owners


def _is_played_for(tokens: Tokens, place: int) -> bool:
    """`je lance à sa place`, or `je joue Éloïse, son jet : …`"""
    return tokens[place].has(Tag.PROXY) or (
        tokens[place].has(Tag.HIS)
        and at(tokens, place + 1).has(Tag.THROW)
        and holds(tokens[max(place - 8, 0) : place], Tag.FIRST)
    )


def _owner_named(post: Post, name: Token, before: Token, following: Token, owner: str | None) -> str | None:
    fighter = post.context.scene.fighters[name.names[0]]
    is_claimed = before.has(Tag.FOR, Tag.PLAYS) or following.has(Tag.COLON, Tag.ROLL, Tag.DICE, Tag.EQUALS)
    if len(name.names) == 1 and (fighter.name in post.context.own or (is_claimed and fighter.is_player)):
        return fighter.name
    is_called = (following.word == "," or following.has(Tag.FIRST)) and not before.has(Tag.OF)
    is_target = not fighter.is_player and (
        before.has(Tag.FOR) or (before.tags and not before.has(Tag.SIGN, Tag.AND, Tag.OF))
    )
    return owner if is_called or is_target else None


def _beneficiary(post: Post, tokens: Tokens, start: int) -> str | None:
    """The `Marc` of `15 pour Marc`."""
    for place in range(start + 1, min(start + MAX_BENEFICIARY_DISTANCE, len(tokens))):
        if tokens[place].has(Tag.STOP) or tokens[place].word in (",", ";"):
            break
        names = at(tokens, skip(tokens, place + 1, 1, Tag.DETERMINER)).names
        if tokens[place].has(Tag.FOR) and len(names) == 1:
            return names[0] if names[0] in post.context.own or post.context.scene.fighters[names[0]].is_player else None
    return None


def _hides_result(post: Post, text: Text, author: str) -> bool:
    """An awaited player seems to give a result that cannot be read: a picture, `raté`, or figures of no known form."""
    if _UNROLLED_TAG.search(text.text):
        return True
    if author not in post.context.due:
        return False
    due = post.context.due[author]
    for sentence in stated(text.rolls, Tag.LATER, Tag.GENERIC):
        if holds(sentence, Tag.THREW) and any(
            token.dice == due and at(sentence, place + 1).has(Tag.EQUALS) for place, token in enumerate(sentence)
        ):
            return True  # the roll that is due, but made `hier`
    for sentence in stated(text.rolls, Tag.EARLIER, Tag.LATER, Tag.GENERIC):
        if (
            is_question(sentence)
            or holds(sentence, Tag.YOUR, Tag.YOU, Tag.NEEDED, Tag.MUST)
            or any({*t.names} - {author} for t in sentence)
        ):
            continue
        is_terse = not any(token.is_unknown for token in sentence)
        is_announced = (
            _has_labelled_figure(sentence)
            or holds(sentence, Tag.OUTCOME)
            or at(sentence, skip(sentence, len(sentence) - 1, -1, Tag.STOP)).has(Tag.COLON, Tag.EQUALS, Tag.SHOWN)
        )
        if is_terse and is_announced and holds(sentence, Tag.THROW, Tag.DICE, Tag.DIE, Tag.GOT, Tag.HITS):
            return True
        is_elsewhere = holds(sentence, Tag.SHOWN) and holds(sentence, Tag.THROW) and holds(sentence, Tag.MY)
        if is_elsewhere or (holds(sentence, Tag.GARBLED) and holds(sentence, Tag.EQUALS)):
            return True
        is_thrown = holds(sentence, Tag.DIE, Tag.ON_DIE) or any(token.has(Tag.THREW) for token in sentence)
        if is_thrown and any(_is_loose(sentence, place) for place in range(len(sentence))):
            return True
    return False


def _has_labelled_figure(sentence: Tokens) -> bool:
    return sentence[0].has(Tag.THROW) and at(sentence, 1).has(Tag.COLON) and at(sentence, 2).has(Tag.FIGURE)


def _is_loose(sentence: Tokens, place: int) -> bool:
    before = at(sentence, skip(sentence, place - 1, -1, Tag.OF, Tag.COLON, Tag.TO, Tag.FILLER))
    following = at(sentence, skip(sentence, place + 1, 1, Tag.OF))
    is_explained = before.has(Tag.DIFFICULTY, Tag.PLUS, Tag.MINUS, Tag.BONUS, Tag.STAT, Tag.AGAINST, Tag.INDEFINITE)
    return sentence[place].has(Tag.FIGURE) and not (
        is_explained or following.is_unknown or following.has(Tag.UNIT, Tag.STAT)
    )
