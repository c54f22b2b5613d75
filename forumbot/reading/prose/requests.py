"""Reads requests for a roll: a player's to the bot, and a GM's to the players."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from forumbot.reading.moves import Doubt, RollRequest
from forumbot.reading.prose.moods import stated
from forumbot.reading.prose.post import Post, Text
from forumbot.reading.prose.tokens import Token, Tokens, at, holds, skip
from forumbot.reading.prose.trials import difficulty_in, is_trait, purpose_start, trial_of
from rules.system import Trial

MAX_STRAY_WORDS = 1


@dataclass(slots=True)
class _Demand:
    """The part of a sentence that holds one roll, and those that it concerns."""

    tokens: list[Token] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    excepted: list[str] = field(default_factory=list)
    has_roll: bool = False
    names_come_first: bool = False


def read_requests(post: Post) -> Iterator[tuple[int, RollRequest | Doubt]]:
    heading: tuple[str, ...] = ()
    for place, text in enumerate(post.texts):
        if post.context.is_gm:
            heading = _heading(text) or heading
            yield from ((place, request) for request in _gm_requests(post, text, heading))
        elif text.is_hrp:
            yield from ((place, request) for request in _player_requests(post, text))


def _heading(text: Text) -> tuple[str, ...]:
    """A title, or a first line, that only names those whom the section is for."""
    end = next((place for place, token in enumerate(text.rolls) if token.has("line")), len(text.rolls))
    line = text.title or (text.rolls[:end] if all(token.tags for token in text.rolls[:end]) and end <= 5 else [])
    return tuple(name for token in line for name in token.names)


def _player_requests(post: Post, text: Text) -> Iterator[RollRequest | Doubt]:
    own = post.context.own
    for sentence in stated(text.rolls, "later", "earlier", "myself"):
        for demand in _demands(sentence):
            others = [name for name in demand.names if name not in own and post.context.scene.fighters[name].is_player]
            if not _asks_the_bot(demand.tokens, "?" in sentence[-1].word):
                continue
            if not others or (holds(demand.tokens, "first") and not _is_on_behalf(demand.tokens, others)):
                fighters = tuple(name for name in demand.names if name in own)
                due = tuple(name for name in own if name in post.context.due)
                yield RollRequest(fighters or due or own[:1], trial_of(demand.tokens, text.text, True), roll_now=True)
            elif _is_on_behalf(demand.tokens, others):
                yield Doubt("not_your_fighter", others[0])


def _is_on_behalf(tokens: Tokens, names: list[str]) -> bool:
    return any(set(token.names) & set(names) and at(tokens, place - 1).has("for") for place, token in enumerate(tokens))


def _asks_the_bot(tokens: Tokens, is_question: bool) -> bool:
    """`je lance`, `tu peux lancer pour moi ?`, `jet stp`, or a formula by itself."""
    if is_question and not holds(tokens, "polite", "please", "you"):
        return False
    for place, token in enumerate(tokens):
        clause = _clause_around(tokens, place)
        before, after = tokens[clause.start : place], tokens[place + 1 : clause.stop]
        is_verb = token.has("roll") or (token.has("does") and holds(after[:4], "throw"))
        if is_verb and not holds(before, "must") and _stray(after) == 0 and _stray(before[-2:]) == 0:
            if not token.has("infinitive") or holds(before, "polite", "please", "lets") or not before:
                return not holds(after, "figure") or holds(after, "difficulty", "plus", "minus", "bonus")
    words = tokens[: purpose_start(tokens)]
    has_roll = holds(words, "counted", "throw", "emblem") or _has_joined_traits(words)
    is_plain = not holds(words, "must", "got", "roll", "is", "your", "chat", "stat", "has") and _stray(words) == 0
    return has_roll and is_plain and not _has_loose_figure(words)


def _has_loose_figure(tokens: Tokens) -> bool:
    return any(
        token.has("figure") and not holds(tokens[max(place - 2, 0) : place], "difficulty", "plus", "minus", "bonus")
        for place, token in enumerate(tokens)
    )


def _gm_requests(post: Post, text: Text, heading: tuple[str, ...]) -> Iterator[RollRequest]:
    requests: list[RollRequest] = []
    addressed = heading
    for sentence in stated(text.rolls, "myself", "earlier", "generic"):
        demands = _demands(sentence)
        is_asked = False
        for demand in demands:
            is_question = "?" in sentence[-1].word
            if _is_gm_request(demand, text.is_hrp, is_question, is_asked):
                is_asked = True
                trial = trial_of(demand.tokens, text.text, text.is_hrp)
                requests += _addressed(post, demand, trial, addressed)
            elif requests and demand.names and holds(demand.tokens, "likewise") and not _stray(demand.tokens):
                requests += _addressed(post, demand, requests[-1].trial, ())
            elif requests and requests[-1].trial.difficulty is None and not _stray(demand.tokens):
                trial = replace(requests[-1].trial, difficulty=difficulty_in(demand.tokens))
                requests[-1] = replace(requests[-1], trial=trial)
        if text.is_hrp or holds(sentence[-2:], "colon") or holds(sentence, "you"):
            addressed = tuple(demands[-1].names) or addressed
    yield from requests


def _addressed(post: Post, demand: _Demand, trial: Trial, addressed: tuple[str, ...]) -> list[RollRequest]:
    context, tokens = post.context, demand.tokens
    fighters = context.scene.fighters
    players = [name for name in demand.names if fighters[name].is_player and name not in context.own]
    if _is_own_roll(tokens, demand.names, context.own) and not players:
        named = tuple(name for name in demand.names if name in context.own)
        due = () if trial.dice or trial.traits else tuple(name for name in context.own if name in context.due)
        return [RollRequest(named or due, trial, roll_now=True)] if named or due or trial.dice else []
    if players:
        return [RollRequest(tuple(dict.fromkeys(players)), trial, roll_now=_rolls_himself(tokens))]
    standing = [fighter.name for fighter in context.scene.standing() if fighter.is_player]
    if holds(tokens, "everyone"):
        return [RollRequest(tuple(n for n in standing if n not in demand.excepted), trial, False, everyone=True)]
    if demand.names and not holds(tokens, "you"):
        return []  # what an NPC rolls is only being explained
    meant = [name for name in addressed if name in standing] or [name for name in context.awaited if name in standing]
    return [RollRequest(tuple(meant), trial, roll_now=False)]


def _rolls_himself(tokens: Tokens) -> bool:
    return any(token.has("first") and at(tokens, place + 1).has("roll", "does") for place, token in enumerate(tokens))


def _is_own_roll(tokens: Tokens, names: list[str], own: tuple[str, ...]) -> bool:
    is_for_npc = _is_on_behalf(tokens, [name for name in names if name in own]) and holds(tokens, "roll", "throw")
    return _rolls_himself(tokens) or is_for_npc or holds(tokens, "bot")


def _is_gm_request(demand: _Demand, is_hrp: bool, is_question: bool, follows_request: bool) -> bool:
    tokens = demand.tokens
    places = [place for place, token in enumerate(tokens) if _is_roll(tokens, place, is_hrp)]
    if is_question and not holds(tokens, "polite", "please", "orders", "me"):
        return False
    if not places:
        return is_hrp and _asks_for_due_roll(demand)
    clause = _clause_around(tokens, places[0])
    before = tokens[clause.start : places[0]]
    words = tokens[clause.start : _clause_around(tokens, places[-1]).stop]
    words = words[: max(purpose_start(words), places[-1] + 1 - clause.start)]
    if holds(tokens[places[-1] + 1 :][:3], "equals", "got") and not holds(words, "difficulty"):
        return False  # a result
    is_addressed = bool(demand.names) or holds(tokens, "you", "me", "everyone")
    is_named = holds(words, "counted", "throw", "difficulty") or _has_joined_traits(words)
    if _has_cue(before, words) or follows_request:
        is_clear = is_named or (is_hrp and _stray(words[len(before) :]) == 0)
        return is_clear and (is_addressed or _stray(before) == 0) and (is_hrp or _is_explicit(words))
    if _stray(words) > (MAX_STRAY_WORDS if is_hrp and holds(words, "difficulty") else 0) or holds(words, "your", "has"):
        return False
    is_called = holds(tokens, "everyone") or (is_addressed and (is_hrp or holds(tokens, "colon")))
    return (is_named and (is_addressed or not _stray(tokens[: clause.start]))) or (is_called and not _stray(tokens))


def _is_explicit(words: Tokens) -> bool:
    """In a story, `un jet de pierre` and `lance un dé` ask for nothing."""
    has_trait = any(is_trait(words, place, False) for place in range(len(words)))
    return has_trait or any(token.has("counted") for token in words)


def _has_cue(before: Tokens, words: Tokens) -> bool:
    if any(token.has("got") and not token.has("does", "roll", "orders") for token in before):
        return False
    if holds(before, "orders", "polite", "must") or (holds(before, "roll") and not holds(before, "your")):
        return True
    return holds(before, "does") and (holds(words, "throw") or holds(before, "me", "you"))


def _asks_for_due_roll(demand: _Demand) -> bool:
    tokens = demand.tokens
    is_verb = holds(tokens, "roll") or (holds(tokens, "does") and holds(tokens, "throw"))
    return (
        is_verb
        and not _stray(tokens)
        and not holds(tokens, "got", "figure")
        and (bool(demand.names) or _rolls_himself(tokens))
    )


def _is_roll(tokens: Tokens, place: int, is_hrp: bool) -> bool:
    if tokens[place].has("dice"):
        unit = at(tokens, skip(tokens, place + 1, 1, "of"))
        return not unit.has("unit") and (is_hrp or tokens[place].has("counted"))
    return is_trait(tokens, place, is_hrp)


def _demands(sentence: Tokens) -> list[_Demand]:
    """`Guillaume : 1d10+4, Marc : 1d10+5` holds two, and so does `1d10+4 pour Guillaume, 1d10+5 pour Marc`."""
    demands = [_Demand()]
    for place, token in enumerate(sentence):
        demand = demands[-1]
        is_addressee = bool(token.names) and _is_addressee(sentence, place)
        is_roll = token.has("dice", "trait", "throw")
        if is_addressee and demand.has_roll and demand.names_come_first and _is_set_apart(sentence, place):
            start = (
                skip(demand.tokens, len(demand.tokens) - 1, -1, "likewise", "for", "determiner", "you", "filler") + 1
            )
            demands.append(demand := _Demand(demand.tokens[start:]))
            del demands[-2].tokens[start:]
        elif (
            is_roll
            and demand.has_roll
            and demand.names
            and not demand.names_come_first
            and _is_set_apart(sentence, place)
        ):
            demands.append(demand := _Demand())
        demand.tokens.append(token)
        if is_addressee:
            demand.names_come_first |= not demand.has_roll
            demand.names += token.names
        elif token.names and holds(sentence[max(place - 2, 0) : place], "except"):
            demand.excepted += token.names
        demand.has_roll |= is_roll
    return demands


def _is_set_apart(sentence: Tokens, place: int) -> bool:
    before = at(sentence, skip(sentence, place - 1, -1, "likewise", "for", "determiner", "you", "filler"))
    return before.has("pause", "and", "slash")


def _is_addressee(sentence: Tokens, place: int) -> bool:
    """Not the name in `contre Roche`, `sauf Marc` or `pour rattraper Éloïse`."""
    link = place - 1
    if at(sentence, link).has("determiner") and not at(sentence, link).has("of", "to"):
        link -= 1
    before = at(sentence, link)
    if before.has("and") and at(sentence, link - 1).names:
        return _is_addressee(sentence, link - 1)
    if before.has("to", "of"):
        return at(sentence, link - 1).has("orders", "is", "sign", "trait", "dice", "share")
    is_purpose = at(sentence, link - 1).has("for") and before.is_unknown
    return (
        not (before.has("aim", "toward", "beside", "facing", "except", "with") and not before.has("for"))
        and not is_purpose
        and not (before.is_unknown and at(sentence, place + 1).has("sign") and link > 0)
    )


def _clause_around(tokens: Tokens, place: int) -> range:
    start, end = place, place + 1
    while start and not (tokens[start - 1].word in (",", ";", "(") or tokens[start - 1].has("so", "but")):
        start -= 1
    while end < len(tokens) and not (tokens[end].word in (",", ";", "(") or tokens[end].has("and", "when")):
        end += 1
    return range(start, end)


def _stray(tokens: Tokens) -> int:
    """The words, before any purpose, that the talk of dice does not know."""
    words = tokens[: purpose_start(tokens)]
    return sum(token.is_unknown and not is_trait(words, place, True) for place, token in enumerate(words))


def _has_joined_traits(tokens: Tokens) -> bool:
    return any(
        token.has("trait") and at(tokens, place + 1).has("plus", "slash") and is_trait(tokens, place + 2, True)
        for place, token in enumerate(tokens[:-2])
    )
