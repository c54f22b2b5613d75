"""HRP that is meant for the bot without being a roll or an intention, and chatter that is meant for nobody."""

from collections.abc import Iterator, Sequence

from forumbot.reading.moves import Adjustment, Declaration, Move, Pick, RollReport, RollRequest, Unread, WhoseTurn
from forumbot.reading.prose.rolls.terms import offers_two_rolls
from forumbot.reading.prose.words.post import Post, Text
from forumbot.reading.prose.words.statements import stated
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Tokens, at, holds, is_question, sentences, skip

MAX_REMARK = 8  # words
MAX_CHATTER = 70  # tokens
MAX_QUOTE = 200

_STORY_WORDS = (Tag.WOUND, Tag.MANOEUVRE, Tag.SHOOT, Tag.DODGE, Tag.FLEE, Tag.HEAL, Tag.WEAPON, Tag.BLOW, Tag.BODY)


def read_asides(post: Post, placed: Sequence[tuple[int, Move]]) -> Iterator[tuple[int, Move]]:
    """`placed` is what the other readers have found, each with the place of its passage."""
    is_chat = is_chatter(post)
    for place, text in enumerate(post.texts):
        if not (text.is_hrp or is_chat):
            continue
        here = [move for at_place, move in placed if at_place == place]
        if adjustment := _adjustment(post, text, here, [move for _, move in placed]):
            yield place, adjustment
        if any(isinstance(move, RollReport) for move in here) and _adds_damage(text):
            yield place, Unread(reason="hrp_damage")
        if not (here or adjustment or post.context.read_backs) and _turns_to_another(post, text):
            yield place, Unread(text.text[:MAX_QUOTE])
        for sentence in sentences(text.rolls):
            if holds(sentence, Tag.WHOSE_TURN) or (is_question(sentence) and holds(sentence, Tag.MY_TURN)):
                yield place, WhoseTurn()
            elif not here and not adjustment and _is_for_the_bot(post, sentence):
                quote = text.text[sentence[0].start : sentence[-1].end].strip()[:MAX_QUOTE]
                yield place, Unread(quote, "hrp_two_rolls" if offers_two_rolls(sentence) else "hrp_unread")


def is_chatter(post: Post) -> bool:
    """Whether the unmarked text is talk between members: `Bien joué !`, `Je réponds ce soir`."""
    texts = [text for text in post.texts if not text.is_hrp]
    story = [token for text in texts for token in text.story]
    if len(story) > MAX_CHATTER or any(mark in text.text for text in texts for mark in '«“"—*'):
        return False
    is_told = holds(story, *_STORY_WORDS) or any(set(token.names) & set(post.context.own) for token in story)
    is_turn_asked = any(holds(text.rolls, Tag.WHOSE_TURN, Tag.MY_TURN) and "?" in text.text for text in texts)
    is_remark = len(story) <= MAX_REMARK * 2 and holds(story, Tag.CHAT) and not holds(story, Tag.THIRD)
    is_greeted = holds(story, Tag.CHAT) and holds(story, Tag.LATER, Tag.EARLIER) and not holds(story, Tag.THIRD)
    return not is_told and (is_turn_asked or is_remark or is_greeted or holds(story, Tag.OFFSTAGE))


def _adjustment(post: Post, text: Text, here: Sequence[Move], moves: Sequence[Move]) -> Adjustment | None:
    """A player's options go with the intention of the same post, and a GM's difficulty with his request."""
    context = post.context
    is_taken = any(
        isinstance(move, Declaration) or getattr(move, "is_about_intention", False)
        for move in (here if context.is_gm else moves)
    )
    if not text.arguments or is_taken or any(isinstance(move, Pick) for move in here) or not context.scene.fighters:
        return None
    if any(
        isinstance(move, RollRequest) and (move.trial.traits or move.trial.dice or not move.roll_now) for move in here
    ):
        return None
    named = [
        token.names[0]
        for place, token in enumerate(text.words)
        if len(token.names) == 1
        and (context.is_gm or token.names[0] in context.own)
        and not any(argument.covers(token) for argument in text.arguments)
        and not post.vocabulary.story.of(at(text.words, place - 1).word) & {Tag.AIM, Tag.TOWARD}
    ]
    return Adjustment(next(iter(named), None), {argument.key: argument.value for argument in text.arguments})


def _turns_to_another(post: Post, text: Text) -> bool:
    """`pas le bouvier, l'autre, Garrigue`, from a player whose intention is in: it must not pass for taken."""
    scene = post.context.scene
    aiming = [name for name in post.characters if name in scene.intentions and scene.intentions[name].target]
    others = {
        enemy.name for name in aiming for enemy in scene.enemies(name) if enemy.name != scene.intention(name).target
    }
    is_change = holds(text.story, Tag.CHANGE) or (holds(text.story, Tag.NEGATION) and holds(text.story, Tag.OTHER))
    return is_change and any(others.intersection(token.names) for token in text.story)


def _adds_damage(text: Text) -> bool:
    """`14 au dé, dégâts : 9`. In `3+4 = 7 dégâts`, the damage is the result itself."""
    tokens = [token for sentence in stated(text.rolls, Tag.EARLIER, Tag.GENERIC) for token in sentence]
    for place in [place for place, token in enumerate(tokens) if token.has(Tag.FIGURE)][1:]:
        label = at(tokens, skip(tokens, place - 1, -1, Tag.COLON, Tag.EQUALS))
        unit = at(tokens, skip(tokens, place + 1, 1, Tag.OF))
        before = tokens[place - 1]
        is_apart = not (before.is_unknown or before.has(Tag.EQUALS, Tag.PLUS, Tag.MINUS))  # `j'ai pris 3 dégâts`
        if label.has(Tag.DAMAGE) or (unit.has(Tag.DAMAGE) and is_apart):
            return True
    return False


def _is_for_the_bot(post: Post, sentence: Tokens) -> bool:
    """A roll under a condition, one of two rolls, an attack with its damage, or words addressed to the bot."""
    if holds(sentence, Tag.FRAME, Tag.EARLIER, Tag.GENERIC, Tag.JOKING):
        return False
    if holds(sentence[:2], Tag.BOT) and holds(sentence[1:3], Tag.PAUSE) and not holds(sentence, Tag.CHAT):
        return True
    is_damage = holds(sentence, Tag.FIGURE) and holds(sentence, Tag.STAT) and holds(sentence, Tag.TO_HIT)
    if offers_two_rolls(sentence) or (is_damage and any(name in post.context.due for name in post.characters)):
        return True
    is_conditional = holds(sentence, Tag.IF, Tag.OTHERWISE) and not holds(sentence, Tag.UNREAL, Tag.NEGATION)
    for place, token in enumerate(sentence if is_conditional and not is_question(sentence) else ()):
        is_order = token.has(Tag.ROLL, Tag.DOES, Tag.ORDERS) and not token.has(Tag.INFINITIVE, Tag.EVERYDAY)
        is_main = holds(sentence[max(place - 2, 0) : place], Tag.PAUSE) or place <= 1
        is_roll = holds(sentence[place + 1 : place + 5], Tag.DICE, Tag.THROW, Tag.TRAIT) or (
            token.has(Tag.ROLL) and at(sentence, place + 1).has(Tag.SIGN, Tag.IF, Tag.FOR)
        )
        if is_order and is_main and is_roll:
            return True
    return False
