"""Reads requests for a roll: a player's to the bot, and a GM's to the players."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse, takewhile

from forumbot.model.question import Doubt
from forumbot.reading.moves import RollRequest
from forumbot.reading.prose.rolls.addressees import (
    Demand,
    clause_around,
    demands,
    has_joined_traits,
    has_loose_figure,
    stray,
)
from forumbot.reading.prose.rolls.terms import (
    difficulty_in,
    is_trait,
    offers_two_rolls,
    purpose_start,
    trial_of,
    without_scores,
)
from forumbot.reading.prose.words.post import Post, Text
from forumbot.reading.prose.words.statements import stated
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, is_question, skip
from rules.system import Trial

MAX_HEADING = 5  # tokens
COMMENTING = (Tag.YOUR, Tag.HIS, Tag.HAS, Tag.PRAISE, Tag.OUTCOME)  # `ton jet`, `joli jet`, `jet raté`


def read_requests(post: Post) -> Iterator[tuple[int, RollRequest | Doubt]]:
    heading: tuple[str, ...] = ()
    for place, text in enumerate(post.texts):
        if post.context.is_gm:
            heading = _heading(text) or heading
            yield from ((place, request) for request in _gm_requests(post, text, heading))
            heading = _last_line_names(text) or heading
        elif text.is_hrp:
            yield from ((place, request) for request in _player_requests(post, text))


def _player_requests(post: Post, text: Text) -> Iterator[RollRequest | Doubt]:
    context = post.context
    due = tuple(name for name in context.own if name in context.due)
    sentences = stated(_without_stakes(post, text), Tag.LATER, Tag.EARLIER, Tag.MYSELF, Tag.GENERIC)
    for sentence in filterfalse(offers_two_rolls, sentences):
        for demand in demands(sentence):
            if not _asks_the_bot(demand.tokens, is_question(sentence)):
                continue
            others = [
                name for name in demand.names if name not in context.own and context.scene.fighters[name].is_player
            ]
            if demand.is_for(others):
                yield Doubt("not_your_fighter", others[0])
            elif not others or _rolls_himself(demand.tokens):
                named = tuple(name for name in demand.names if name in context.own)
                yield RollRequest(named or due or context.own[:1], trial_of(demand.tokens, text.text, True), True)


def _without_stakes(post: Post, text: Text) -> list[Token]:
    """`2 dK` are staked on the action. Only `je lance 2dK`, with no action to declare, rolls them apart."""
    context = post.context
    is_staked = context.expects_intention or any(not other.is_hrp for other in post.texts)
    return [
        token
        for place, token in enumerate(text.rolls)
        if not (
            context.own and token.has(Tag.DICE) and post.vocabulary.typed_arguments.of(token.word.lstrip("0123456789 "))
        )
        or (at(text.rolls, place - 1).has(Tag.ROLL) and not is_staked)
    ]


def _asks_the_bot(tokens: Tokens, asks: bool) -> bool:
    """`je lance`, `tu peux lancer pour moi ?`, `jet stp`, or a formula by itself."""
    if (asks and not holds(tokens, Tag.POLITE, Tag.PLEASE, Tag.YOU)) or has_loose_figure(tokens):
        return False
    if at(tokens, 0).has(Tag.SLASH) and at(tokens, 2).has(Tag.DICE):
        return True  # `/r 1d10+4`, whatever comment follows
    if any(_is_order_to_roll(tokens, place) for place in range(len(tokens))):
        return True
    words = tokens[: purpose_start(tokens)]
    if stray(words) or holds(words, Tag.MUST, Tag.GOT, Tag.ROLL, Tag.IS, Tag.STAT, *COMMENTING):
        return False
    is_called_for = holds(words, Tag.PLEASE, Tag.TRAIT, Tag.DICE) or not holds(
        words, Tag.DETERMINER, Tag.CHAT, Tag.EVERYDAY
    )
    return (
        holds(words, Tag.COUNTED, Tag.EMBLEM) or has_joined_traits(words) or (holds(words, Tag.THROW) and is_called_for)
    )


def _is_order_to_roll(tokens: Tokens, place: int) -> bool:
    token = tokens[place]
    if not token.has(Tag.ROLL, Tag.DOES):
        return False
    clause = clause_around(tokens, place)
    before, after = tokens[clause.start : place], tokens[place + 1 : clause.stop]
    if holds(before, Tag.MUST, Tag.HAS) or stray(after) or stray(before[-2:]) or holds(after, Tag.OUTCOME):
        return False
    is_now = not token.has(Tag.INFINITIVE) or holds(before, Tag.POLITE, Tag.PLEASE, Tag.LETS) or not before
    if token.has(Tag.EVERYDAY):
        return is_now and holds(after[:4], Tag.THROW, Tag.DICE, Tag.DIE, Tag.TRAIT)  # `je tire` is more likely a shot
    return is_now and (token.has(Tag.ROLL) or holds(after[:4], Tag.THROW))


def _heading(text: Text) -> tuple[str, ...]:
    """A title, or a first line, that only names those whom the section is for."""
    end = next((place for place, token in enumerate(text.rolls) if token.has(Tag.LINE)), len(text.rolls))
    is_heading = end <= MAX_HEADING and not stray(text.rolls[:end])
    return tuple(name for token in text.title or (text.rolls[:end] if is_heading else []) for name in token.names)


def _last_line_names(text: Text) -> tuple[str, ...]:
    """Those of a last line that holds nothing else, and so heads what follows."""
    line = list(takewhile(lambda token: not token.has(Tag.LINE), reversed(text.rolls)))
    is_heading = all(token.has(Tag.NAME, Tag.PAUSE, Tag.AND, Tag.FOR) for token in line)
    return tuple(name for token in reversed(line) for name in token.names) if is_heading else ()


def _gm_requests(post: Post, text: Text, addressed: tuple[str, ...]) -> list[RollRequest]:
    requests: list[RollRequest] = []
    sentences = list(stated(without_scores(text.rolls), Tag.MYSELF, Tag.EARLIER, Tag.GENERIC))
    if text.is_hrp and not addressed and sentences and not stray(sentences[-1]):
        last = demands(sentences[-1])[0]
        addressed = () if last.has_roll or holds(last.tokens, Tag.LIKEWISE, Tag.CHAT) else last.called  # `Pour : Marc`
    for sentence in filterfalse(offers_two_rolls, sentences):
        before = len(requests)
        for demand in demands(sentence):
            is_terse = bool(requests) and not stray(demand.tokens)
            if _is_gm_request(demand, text.is_hrp, is_question(sentence), len(requests) > before):
                requests += _addressed(post, demand, trial_of(demand.tokens, text.text, text.is_hrp), addressed)
            elif is_terse and demand.names and holds(demand.tokens, Tag.LIKEWISE):
                requests += _addressed(post, demand, requests[-1].trial, ())
            elif requests and requests[-1].trial.difficulty is None and stray(demand.tokens) <= 1:
                trial = replace(requests[-1].trial, difficulty=difficulty_in(demand.tokens))
                requests[-1] = replace(requests[-1], trial=trial)
            if text.is_hrp or holds(sentence[-2:], Tag.COLON) or holds(sentence, Tag.YOU):
                addressed = demand.called or addressed
    return requests


def _addressed(post: Post, demand: Demand, trial: Trial, addressed: tuple[str, ...]) -> list[RollRequest]:
    context, tokens = post.context, demand.tokens
    own = [name for name in demand.names if name in context.own]
    players = [name for name in demand.names if context.scene.fighters[name].is_player and name not in own]
    if players:
        return [RollRequest(tuple(dict.fromkeys(players)), trial, roll_now=_rolls_himself(tokens))]
    if _rolls_himself(tokens) or holds(tokens, Tag.BOT) or (demand.is_for(own) and holds(tokens, Tag.ROLL, Tag.THROW)):
        due = [] if trial.dice or trial.traits else [name for name in context.own if name in context.due]
        return [RollRequest((*(own or due),), trial, roll_now=True)] if own or due or trial.dice else []
    standing = [fighter.name for fighter in context.scene.standing() if fighter.is_player]
    is_unaddressed = not addressed and not demand.names
    if holds(tokens, Tag.EVERYONE) or (
        is_unaddressed and trial.traits and (holds(tokens, Tag.PLURAL) or _is_for_everyone(tokens))
    ):
        return [RollRequest(tuple(name for name in standing if name not in demand.excepted), trial, False, True)]
    if demand.names and not holds(tokens[: next(p for p, token in enumerate(tokens) if token.names) + 3], Tag.YOU):
        return []  # what an NPC rolls is only being explained
    meant = [name for name in addressed if name in standing] or [name for name in context.awaited if name in standing]
    return [RollRequest(tuple(meant), trial, roll_now=False)]


def _is_for_everyone(tokens: Tokens) -> bool:
    """`Initiative !` needs no `tous`."""
    return holds(tokens, Tag.EVERYONE) or (len(tokens) == 2 and tokens[0].has(Tag.TRAIT) and "!" in tokens[1].word)


def _rolls_himself(tokens: Tokens) -> bool:
    return any(
        token.has(Tag.FIRST) and at(tokens, place + 1).has(Tag.ROLL, Tag.DOES) for place, token in enumerate(tokens)
    )


def _is_gm_request(demand: Demand, is_hrp: bool, asks: bool, follows_request: bool) -> bool:
    """A roll, with a word that calls for it; or a roll and little else."""
    tokens = demand.tokens
    places = [place for place in range(len(tokens)) if _is_roll(tokens, place, is_hrp)]
    if (
        asks
        and not holds(tokens, Tag.POLITE, Tag.PLEASE, Tag.ORDERS, Tag.ME)
        and not (demand.names and _is_offered(tokens))
    ):
        return False
    if not places:
        return is_hrp and _asks_for_due_roll(demand)
    start, end = clause_around(tokens, places[0]).start, clause_around(tokens, places[-1]).stop
    if is_hrp:
        start = _past_title(tokens, start, places[0], bool(demand.called))
    words = tokens[start : max(start + purpose_start(tokens[start:end]), places[-1] + 1)]
    before, after = tokens[start : places[0]], tokens[places[-1] + 1 :]
    is_explained = at(after, 0).has(Tag.OPEN) and not at(after, 2).has(Tag.CLOSE)  # `1d10+6 (4 de base…)`
    if has_loose_figure(after[:3]) and not is_explained and not holds(words, Tag.DIFFICULTY):
        return False  # a result, or a score
    is_addressed = bool(demand.names) or holds(tokens, Tag.YOU, Tag.ME)
    is_named = holds(words, Tag.COUNTED, Tag.THROW, Tag.DIFFICULTY) or has_joined_traits(words)
    if follows_request or _has_cue(before, words):
        is_clear = is_named or not stray(words[len(before) :] if is_hrp else words)
        is_general = not is_addressed and (stray(before) > 0 or (holds(tokens, Tag.EVERYONE) and stray(tokens) > 1))
        return is_clear and not is_general and (is_hrp or _is_explicit(words))
    if _is_comment(words, before, is_addressed) or stray(words) > _tolerance(words, tokens, is_hrp, is_addressed):
        return False
    is_called = _is_for_everyone(tokens) or (is_addressed and (is_hrp or holds(tokens, Tag.COLON)))
    if is_named:
        return is_addressed or is_called or not stray(tokens[:start])
    return is_called and not stray(tokens) and not has_loose_figure(tokens)


def _past_title(tokens: Tokens, start: int, roll: int, is_called: bool) -> int:
    """`Début du combat : jet de…` and `Marc, profites-en : 1d10+5` start at their colon; `ton arme : 1d6` does not."""
    for colon in reversed(range(start, roll)):
        if tokens[colon].has(Tag.COLON):
            is_order = is_called and not holds(tokens[start:colon], Tag.DETERMINER, Tag.UNIT, Tag.STAT)
            return colon + 1 if is_order or tokens[colon + 1].has(Tag.THROW, Tag.INDEFINITE) else start
    return start


def _is_comment(words: Tokens, before: Tokens, is_addressed: bool) -> bool:
    """`le jet de Marc`, `joli jet`, `le tir, c'est Dextérité + Armes`, `Force + Bagarre sert à…`."""
    if any(token.has(Tag.THROW) and at(words, place - 1).has(Tag.DEFINITE) for place, token in enumerate(words)):
        return True
    if holds(before, Tag.IS) and stray(before):
        return True
    if (
        not before
        and not is_addressed
        and stray(words[: skip(words, 0, 1, Tag.TRAIT, Tag.PLUS, Tag.SLASH, Tag.DICE) + 1])
    ):
        return True
    is_reminder = len(before) == 1 and len(words) == 2 and before[0].has(Tag.YOUR) and words[1].has(Tag.COUNTED)
    return holds(words, *COMMENTING, Tag.CHAT, Tag.GOT) and not is_reminder  # `Marc, ton 1d10+4 quand tu peux`


def _tolerance(words: Tokens, sentence: Tokens, is_hrp: bool, is_addressed: bool) -> int:
    """How many unknown words a request may hold with no known word to call for it: more as it is more precise."""
    marks = (
        (difficulty_in(sentence if is_hrp else words) is not None)
        + (is_hrp and _is_offered(words))
        + (is_hrp and has_joined_traits(words))
    )
    return marks * (2 if is_addressed else is_hrp)


def _is_offered(words: Tokens) -> bool:
    """`un jet`, `un petit jet`."""
    return any(
        token.has(Tag.THROW, Tag.COUNTED) and at(words, skip(words, place - 1, -1, Tag.FILLER)).has(Tag.INDEFINITE)
        for place, token in enumerate(words)
    )


def _is_explicit(words: Tokens) -> bool:
    """In a story, `un jet de pierre` and `lance un dé` ask for nothing."""
    return holds(words, Tag.COUNTED) or any(is_trait(words, place, False) for place in range(len(words)))


def _has_cue(before: Tokens, words: Tokens) -> bool:
    if any(token.has(Tag.GOT) and not token.has(Tag.DOES, Tag.ROLL, Tag.ORDERS) for token in before):
        return False
    if any(
        token.has(Tag.HAS) and at(before, skip(before, place + 1, 1, Tag.FILLER)).has(Tag.DOES)
        for place, token in enumerate(before)
    ):
        return False  # `a déjà fait`
    is_owed = at(words, len(before) + 1).has(Tag.TO) and at(words, len(before) + 2).has(
        Tag.INFINITIVE
    )  # `1d10 à lancer`
    if is_owed or holds(before, Tag.ORDERS, Tag.POLITE, Tag.MUST):
        return True
    for place, token in enumerate(before):
        is_governed = (
            not token.has(Tag.INFINITIVE) or not place or holds(before[:place], Tag.LETS, Tag.PLEASE, Tag.COLON)
        )
        if token.has(Tag.ROLL) and is_governed and not at(before, place - 1).has(Tag.YOUR, Tag.MY):
            return True
    return holds(before, Tag.DOES) and (holds(words, Tag.THROW) or holds(before, Tag.ME, Tag.YOU))


def _asks_for_due_roll(demand: Demand) -> bool:
    tokens = demand.tokens
    is_verb = (holds(tokens, Tag.ROLL) and not holds(tokens, Tag.EVERYDAY)) or (
        holds(tokens, Tag.DOES) and holds(tokens, Tag.THROW)
    )
    is_aimed = bool(demand.names) or _rolls_himself(tokens)
    return is_verb and is_aimed and not stray(tokens) and not holds(tokens, Tag.THREW, Tag.FIGURE, Tag.HAS, Tag.OUTCOME)


def _is_roll(tokens: Tokens, place: int, is_hrp: bool) -> bool:
    if tokens[place].has(Tag.DICE):
        is_amount = at(tokens, skip(tokens, place + 1, 1, Tag.OF)).has(Tag.UNIT, Tag.STAT)
        is_plain = is_hrp or tokens[place].has(Tag.COUNTED) or at(tokens, place - 1).has(Tag.ROLL)
        is_square = at(tokens, place - 1).has(Tag.SQUARE) and not tokens[place].has(Tag.COUNTED)
        return is_plain and not is_amount and not is_square
    return is_trait(tokens, place, is_hrp)
