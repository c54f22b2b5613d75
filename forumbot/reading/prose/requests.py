"""Reads requests for a roll: a player's to the bot, and a GM's to the players."""

from collections.abc import Iterator
from dataclasses import replace

from forumbot.reading.moves import Doubt, RollRequest
from forumbot.reading.prose.demands import Demand, clause_around, demands, has_joined_traits, has_loose_figure, stray
from forumbot.reading.prose.moods import stated
from forumbot.reading.prose.post import Post, Text
from forumbot.reading.prose.tokens import Tokens, at, holds, is_question, skip
from forumbot.reading.prose.trials import difficulty_in, is_trait, purpose_start, trial_of
from rules.system import Trial

MAX_HEADING = 5  # tokens
COMMENTING = ("your", "has", "praise", "outcome")  # `ton jet`, `joli jet`, `jet raté`


def read_requests(post: Post) -> Iterator[tuple[int, RollRequest | Doubt]]:
    heading: tuple[str, ...] = ()
    for place, text in enumerate(post.texts):
        if post.context.is_gm:
            heading = _heading(text) or heading
            yield from ((place, request) for request in _gm_requests(post, text, heading))
        elif text.is_hrp:
            yield from ((place, request) for request in _player_requests(post, text))


def _player_requests(post: Post, text: Text) -> Iterator[RollRequest | Doubt]:
    context = post.context
    due = tuple(name for name in context.own if name in context.due)
    for sentence in stated(text.rolls, "later", "earlier", "myself", "generic"):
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


def _asks_the_bot(tokens: Tokens, asks: bool) -> bool:
    """`je lance`, `tu peux lancer pour moi ?`, `jet stp`, or a formula by itself."""
    if (asks and not holds(tokens, "polite", "please", "you")) or has_loose_figure(tokens):
        return False
    if any(_is_order_to_roll(tokens, place) for place in range(len(tokens))):
        return True
    words = tokens[: purpose_start(tokens)]
    if stray(words) or holds(words, "must", "got", "roll", "is", "stat", *COMMENTING):
        return False
    is_called_for = holds(words, "please", "trait", "dice") or not holds(words, "determiner", "chat", "everyday")
    return holds(words, "counted", "emblem") or has_joined_traits(words) or (holds(words, "throw") and is_called_for)


def _is_order_to_roll(tokens: Tokens, place: int) -> bool:
    token = tokens[place]
    if not token.has("roll", "does"):
        return False
    clause = clause_around(tokens, place)
    before, after = tokens[clause.start : place], tokens[place + 1 : clause.stop]
    if holds(before, "must", "has") or stray(after) or stray(before[-2:]) or holds(after, "outcome"):
        return False
    is_now = not token.has("infinitive") or holds(before, "polite", "please", "lets") or not before
    if token.has("everyday"):
        return is_now and holds(after[:4], "throw", "dice", "die", "trait")  # `je tire` is more likely a shot
    return is_now and (token.has("roll") or holds(after[:4], "throw"))


def _heading(text: Text) -> tuple[str, ...]:
    """A title, or a first line, that only names those whom the section is for."""
    end = next((place for place, token in enumerate(text.rolls) if token.has("line")), len(text.rolls))
    is_heading = end <= MAX_HEADING and not stray(text.rolls[:end])
    return tuple(name for token in text.title or (text.rolls[:end] if is_heading else []) for name in token.names)


def _gm_requests(post: Post, text: Text, addressed: tuple[str, ...]) -> list[RollRequest]:
    requests: list[RollRequest] = []
    sentences = list(stated(text.rolls, "myself", "earlier", "generic"))
    if text.is_hrp and not addressed and sentences and not stray(sentences[-1]):
        last = demands(sentences[-1])[0]
        addressed = () if last.has_roll or holds(last.tokens, "likewise", "chat") else last.called  # `Pour : Marc`
    for sentence in sentences:
        before = len(requests)
        for demand in demands(sentence):
            is_terse = bool(requests) and not stray(demand.tokens)
            if _is_gm_request(demand, text.is_hrp, is_question(sentence), len(requests) > before):
                requests += _addressed(post, demand, trial_of(demand.tokens, text.text, text.is_hrp), addressed)
            elif is_terse and demand.names and holds(demand.tokens, "likewise"):
                requests += _addressed(post, demand, requests[-1].trial, ())
            elif requests and requests[-1].trial.difficulty is None and stray(demand.tokens) <= 1:
                trial = replace(requests[-1].trial, difficulty=difficulty_in(demand.tokens))
                requests[-1] = replace(requests[-1], trial=trial)
            if text.is_hrp or holds(sentence[-2:], "colon") or holds(sentence, "you"):
                addressed = demand.called or addressed
    return requests


def _addressed(post: Post, demand: Demand, trial: Trial, addressed: tuple[str, ...]) -> list[RollRequest]:
    context, tokens = post.context, demand.tokens
    own = [name for name in demand.names if name in context.own]
    players = [name for name in demand.names if context.scene.fighters[name].is_player and name not in own]
    if players:
        return [RollRequest(tuple(dict.fromkeys(players)), trial, roll_now=_rolls_himself(tokens))]
    if _rolls_himself(tokens) or holds(tokens, "bot") or (demand.is_for(own) and holds(tokens, "roll", "throw")):
        due = [] if trial.dice or trial.traits else [name for name in context.own if name in context.due]
        return [RollRequest((*(own or due),), trial, roll_now=True)] if own or due or trial.dice else []
    standing = [fighter.name for fighter in context.scene.standing() if fighter.is_player]
    if holds(tokens, "everyone"):
        return [RollRequest(tuple(name for name in standing if name not in demand.excepted), trial, False, True)]
    if demand.names and not holds(tokens[: next(p for p, token in enumerate(tokens) if token.names) + 3], "you"):
        return []  # what an NPC rolls is only being explained
    meant = [name for name in addressed if name in standing] or [name for name in context.awaited if name in standing]
    return [RollRequest(tuple(meant), trial, roll_now=False)]


def _rolls_himself(tokens: Tokens) -> bool:
    return any(token.has("first") and at(tokens, place + 1).has("roll", "does") for place, token in enumerate(tokens))


def _is_gm_request(demand: Demand, is_hrp: bool, asks: bool, follows_request: bool) -> bool:
    """A roll, with a word that calls for it; or a roll and little else."""
    tokens = demand.tokens
    places = [place for place in range(len(tokens)) if _is_roll(tokens, place, is_hrp)]
    if asks and not holds(tokens, "polite", "please", "orders", "me") and not (demand.names and _is_offered(tokens)):
        return False
    if not places:
        return is_hrp and _asks_for_due_roll(demand)
    start, end = clause_around(tokens, places[0]).start, clause_around(tokens, places[-1]).stop
    words = tokens[start : max(start + purpose_start(tokens[start:end]), places[-1] + 1)]
    before, after = tokens[start : places[0]], tokens[places[-1] + 1 :]
    if holds(after[:3], "figure") and has_loose_figure(after[:3]) and not holds(words, "difficulty"):
        return False  # a result, or a score
    is_addressed = bool(demand.names) or holds(tokens, "you", "me")
    is_named = holds(words, "counted", "throw", "difficulty") or has_joined_traits(words)
    if follows_request or _has_cue(before, words):
        is_clear = is_named or not stray(words[len(before) :] if is_hrp else words)
        is_general = not is_addressed and (stray(before) > 0 or (holds(tokens, "everyone") and stray(tokens) > 1))
        return is_clear and not is_general and (is_hrp or _is_explicit(words))
    is_known = any(token.has("throw") and at(words, place - 1).has("definite") for place, token in enumerate(words))
    if is_known or holds(words, *COMMENTING, "chat", "got") or stray(words) > _tolerance(words, is_hrp, is_addressed):
        return False
    is_called = holds(tokens, "everyone") or (is_addressed and (is_hrp or holds(tokens, "colon")))
    if is_named:
        return is_addressed or is_called or not stray(tokens[:start])
    return is_called and not stray(tokens) and not has_loose_figure(tokens)


def _tolerance(words: Tokens, is_hrp: bool, is_addressed: bool) -> int:
    """How many unknown words a request may hold with no known word to call for it: more as it is more precise."""
    marks = (difficulty_in(words) is not None) + (is_hrp and _is_offered(words)) + (is_hrp and has_joined_traits(words))
    return marks * (2 if is_addressed else is_hrp)


def _is_offered(words: Tokens) -> bool:
    """`un jet`, `un petit jet`."""
    return any(
        token.has("throw") and at(words, skip(words, place - 1, -1, "filler")).has("indefinite")
        for place, token in enumerate(words)
    )


def _is_explicit(words: Tokens) -> bool:
    """In a story, `un jet de pierre` and `lance un dé` ask for nothing."""
    return holds(words, "counted") or any(is_trait(words, place, False) for place in range(len(words)))


def _has_cue(before: Tokens, words: Tokens) -> bool:
    if any(token.has("got") and not token.has("does", "roll", "orders") for token in before):
        return False
    if holds(before, "orders", "polite", "must"):
        return True
    for place, token in enumerate(before):
        is_governed = not token.has("infinitive") or not place or holds(before[:place], "lets", "please", "colon")
        if token.has("roll") and is_governed and not at(before, place - 1).has("your", "my"):
            return True
    return holds(before, "does") and (holds(words, "throw") or holds(before, "me", "you"))


def _asks_for_due_roll(demand: Demand) -> bool:
    tokens = demand.tokens
    is_verb = (holds(tokens, "roll") and not holds(tokens, "everyday")) or (
        holds(tokens, "does") and holds(tokens, "throw")
    )
    is_aimed = bool(demand.names) or _rolls_himself(tokens)
    return is_verb and is_aimed and not stray(tokens) and not holds(tokens, "threw", "figure", "has", "outcome")


def _is_roll(tokens: Tokens, place: int, is_hrp: bool) -> bool:
    if tokens[place].has("dice"):
        is_amount = at(tokens, skip(tokens, place + 1, 1, "of")).has("unit", "stat")
        is_plain = is_hrp or tokens[place].has("counted") or at(tokens, place - 1).has("roll")
        return is_plain and not is_amount
    return is_trait(tokens, place, is_hrp)
