"""Lines that give an intention with no sentence: `Cible : Roche`, `Voyou 1 -> Marc`, `(( sur le voyou 2 ))`."""

from itertools import takewhile

from forumbot.reading.prose.intentions.antecedents import Aim
from forumbot.reading.prose.intentions.attempts import Attempt, Strength
from forumbot.reading.prose.words.post import Post, Text
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, is_question, skip

POINTING = (
    "sign",
    "determiner",
    "filler",
    "aim",
    "toward",
    "to",
    "of",
    "change",
    "cleft",
    "pointing",
    "chat",
    "stressed",
)


def summary_lines(post: Post, text: Text, sentence: Tokens, earlier: list[Attempt]) -> list[Attempt]:
    """Empty if the line is no such form. A line that only gives a goal completes the attempt before it."""
    context = post.context
    own = next((token.names for token in text.title if token.names and {*token.names} <= {*context.own}), ())
    actors = own or (earlier[-1].actors if earlier and not earlier[-1].actor_is_unsure else post.characters[:1])
    if is_question(sentence):
        return []
    sentence = list(takewhile(lambda token: not token.has("negation"), sentence))
    mentions = [token for token in sentence if token.names]
    label = _label(sentence)
    if label and label.has("goal_label") and earlier:
        colon = next(token for token in sentence if token.has("colon", "equals"))
        earlier[-1].goal = text.text[colon.end : sentence[-1].end].strip(" .\n")
        earlier[-1].goal_kinds = {tag for token in sentence if token.has("verb") for tag in token.tags}
        return []
    if not mentions:
        return []
    only_points = all(token.names or token.has(*POINTING, "target_label", "or", "and") for token in sentence)
    if pairs := only_points and _pairs(sentence, context.own):
        return [Attempt(names, _aim([target], names), Strength.TOLD, is_hrp=text.is_hrp) for names, target in pairs]
    if not actors:
        return []
    if (label and label.has("target_label", "aim")) or (only_points and holds(sentence, "target_label")):
        aim = _aim(mentions if only_points else mentions[:1], actors)
        return [Attempt(actors, aim, Strength.LABELLED, is_hrp=text.is_hrp, is_correction=holds(sentence, "change"))]
    is_chat = holds(sentence, "chat") and not holds(sentence, "change")
    is_awaited = earlier or (
        holds(sentence, "aim", "toward", "pointing") and not post.texts[0].is_hrp and not context.narrating
    )
    is_pointer = (
        (text.is_hrp or sentence[0].has("open", "equals"))
        and is_awaited
        and only_points
        and not is_chat
        and not context.is_gm
    )
    if is_pointer and (aim := _aim(mentions, actors)).names:
        return [Attempt(actors, aim, Strength.TOLD, is_hrp=True, is_correction=holds(sentence, "change"))]
    return []


def _label(sentence: Tokens) -> Token | None:
    start = skip(sentence, 0, 1, "sign", "determiner", "change")
    return sentence[start] if at(sentence, start + 1).has("colon", "equals") else None


def _pairs(sentence: Tokens, own: tuple[str, ...]) -> list[tuple[tuple[str, ...], Token]]:
    pairs = []
    for place, token in enumerate(sentence):
        link = place + 1 + at(sentence, place + 1).has("colon")
        if token.names and set(token.names) <= set(own) and at(sentence, link).has("equals", "aim"):
            target = at(sentence, skip(sentence, link + 1, 1, "determiner"))
            if target.names and not token.has("unsure"):
                pairs.append((token.names, target))
    return pairs


def _aim(mentions: Tokens, actors: tuple[str, ...]) -> Aim:
    names = tuple(dict.fromkeys(name for token in mentions for name in token.names if name not in actors))
    return Aim(names, is_unsure=holds(mentions, "unsure"))
