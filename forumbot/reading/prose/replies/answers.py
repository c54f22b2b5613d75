"""Understands an answer to the bot's questions: `2`, `le borgne`, `non, Roche`, `au dé`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from forumbot.model.question import Doubt
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, Move, RollReport
from forumbot.reading.prose.intentions.cast import Cast
from forumbot.reading.prose.intentions.phrases import phrases
from forumbot.reading.prose.words.post import Post, Text
from forumbot.reading.prose.words.statements import stated
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, is_question, sentences
from rules.scene import ATTACK, Intention

MAX_REPLY = 30  # tokens
MAX_MUDDLE = 60
MAX_STRAY_WORDS = 2  # unknown ones, in an answer about a die
MAX_STRAY_WORDS_AROUND_A_CHOICE = 6

Offer = tuple[Doubt, Intention]


def read_answers(post: Post) -> list[Move]:
    """The moves that the questions left unfinished, if the post, or one of its HRP blocks, only answers them."""
    context = post.context
    questions = [one for one in open_questions(context) if one.fighter in (None, *context.own)]
    about_intentions = [question for question in questions if question.is_about_intention]
    for text in post.texts if questions else ():
        if (text.is_hrp or len(post.texts) == 1) and len(text.rolls) <= MAX_REPLY and "?" not in text.text:
            tokens = [token for sentence in stated(text.rolls) for token in sentence]
            results = (_complete_result(question, tokens) for question in questions if not question.is_about_intention)
            moves = [*filter(None, results)] or (
                _choose(post, text, tokens, about_intentions) if about_intentions else []
            )
            if moves:
                return moves
    texts = [text for text in post.texts if text.is_hrp or len(post.texts) == 1] if about_intentions else []
    return next(filter(None, (_muddled(post, text, about_intentions) for text in texts)), [])


def open_questions(context: Context) -> tuple[Doubt, ...]:
    return context.questions or ((context.question,) if context.question else ())


def as_answer(move: Declaration, context: Context) -> Declaration:
    """A new sentence answers too, and may tell who `le colosse` is."""
    question = next((one for one in open_questions(context) if one.fighter == move.fighter and one.description), None)
    is_tied = question and move.certainty == "sure" and move.intention.target in question.candidates
    return replace(move, learned=question.description) if question and is_tied else move


def _choose(post: Post, text: Text, tokens: Tokens, questions: list[Doubt]) -> list[Move]:
    end = _request_start(text)
    story, tokens = ([token for token in found if token.start < end] for found in (text.story, tokens))
    is_chat = holds(tokens, Tag.CHAT) and not holds(tokens, Tag.YES, Tag.SORRY, Tag.NO)
    if (
        is_chat
        or _says_more(post, story)
        or sum(token.is_unknown for token in tokens) > MAX_STRAY_WORDS_AROUND_A_CHOICE
    ):
        return []
    if questions[0].reason == "which_fighter":
        return _which_fighter(questions[0], tokens)
    offers = [(question, reading) for question in questions for reading in _readings(post, question)]
    names = _named(post, story, tokens)
    if names:
        return _by_name(post, questions, offers, names)
    return [*_by_number(tokens, offers)] or _by_word(tokens, questions, offers)


def _muddled(post: Post, text: Text, questions: list[Doubt]) -> list[Move]:
    """`bah le moine, je l'ai dit non ? enfin Anselme quoi`: one fighter on offer is named, whatever else is said."""
    if len(text.story) > MAX_MUDDLE or _says_more(post, text.story):
        return []
    named = {
        name
        for sentence in sentences(text.story)
        for place, token in enumerate(sentence if not is_question(sentence) else ())
        if len(token.names) == 1 and not holds(sentence[max(place - 2, 0) : place], Tag.NEGATION, Tag.CHAT)
        for name in token.names
    }
    moves: list[Move] = [
        Declaration(question.fighter or "", reading, "likely", learned=question.description)
        for question in questions
        if question.reason == "which_target"
        for reading in _readings(post, question)
        if reading.target in named
    ]
    is_about_another = named & {question.fighter for question in questions if question.reason != "which_target"}
    return moves if len(moves) == 1 and not is_about_another else []


def _request_start(text: Text) -> int:
    """In `le second, et je lance`, the answer stops where the roll is asked for."""
    last = next((token for token in reversed(text.rolls) if not token.has(Tag.SIGN, Tag.PLEASE)), None)
    return last.start if last and last.has(Tag.ROLL) else len(text.text)


def _says_more(post: Post, story: Tokens) -> bool:
    """A whole new attempt is read as one, and so is not cut down to its target. `je vise Roche` only names it."""
    is_about_target = all(one.reason in ("which_target", "which_fighter") for one in open_questions(post.context))
    return any(
        token.has(Tag.VERB, Tag.BLOW, Tag.GUARD)
        and not token.has(Tag.POINTING, Tag.CHANGE, Tag.SPEAK, Tag.ASIDE, Tag.TAKE, Tag.TRY, Tag.LEAD)
        and not (token.has(Tag.VAGUE) and is_about_target)
        for token in phrases(story, post.vocabulary)
    )


def _readings(post: Post, question: Doubt) -> Sequence[Intention]:
    """A question of the first release has only its candidates."""
    if question.readings or question.reason != "which_target" or not question.fighter:
        return question.readings
    names = question.candidates or [enemy.name for enemy in post.context.scene.enemies(question.fighter)]
    return [replace(question.draft or Intention(ATTACK), targets=(name,)) for name in names]


def _named(post: Post, story: Tokens, tokens: Tokens) -> list[Token]:
    if named := [token for token in tokens if token.names and not token.has(Tag.RANK)]:
        return named
    if holds(tokens, Tag.FIGURE, Tag.ORDINAL, Tag.RANK) or holds(story, Tag.NEGATION):
        return []
    cast = Cast(post.context, post.vocabulary)
    described = cast.identified(phrases(story, post.vocabulary))
    return [token for token in described if token.has(Tag.SOMEONE) and len(token.names) == 1]


def _by_name(post: Post, questions: list[Doubt], offers: list[Offer], named: list[Token]) -> list[Move]:
    """A GM may name the NPC too: `Voyou 1 : Marc`."""
    asked = {question.fighter or next(iter(post.characters), ""): question for question in reversed(questions)}
    chosen: dict[str, list[str]] = {}
    fighter = questions[0].fighter or next(iter(post.characters), "")
    for token in named:
        if len(token.names) == 1 and token.names[0] in asked:
            fighter = token.names[0]
        else:
            offered = [reading.target for question, reading in offers if question is asked[fighter]]
            chosen.setdefault(fighter, []).extend([name for name in token.names if name in offered] or token.names)
    return [_aimed(asked[name], name, offers, [*dict.fromkeys(targets)]) for name, targets in chosen.items() if name]


def _aimed(question: Doubt, fighter: str, offers: list[Offer], targets: list[str]) -> Move:
    readings = [reading for asked, reading in offers if asked is question]
    draft = question.draft or next((reading for reading in readings if reading.targets), Intention(ATTACK))
    if len(targets) > 1:
        return Doubt("which_target", fighter, (*targets,), draft=replace(draft, targets=()))
    reading = next((one for one in readings if one.target == targets[0]), replace(draft, targets=(targets[0],)))
    return Declaration(fighter, reading, learned=question.description)


def _by_number(tokens: Tokens, offers: list[Offer]) -> Iterator[Move]:
    counts = [place for place, token in enumerate(tokens) if token.has(Tag.NUMBER, Tag.ORDINAL, Tag.RANK)]
    counts = [place for place in counts if not tokens[place].has(Tag.DETERMINER) or len(tokens) <= 3]
    if any(
        at(tokens, place + 1).has(Tag.UNIT, Tag.ON_DIE, Tag.HITS) or at(tokens, place + 1).is_unknown
        for place in counts
    ):
        return
    numbers = [
        *dict.fromkeys(
            tokens[place].number or _own_number(tokens[place].names[0])
            for place in counts
            if tokens[place].number or tokens[place].names
        )
    ]
    numbers = numbers or [len(offers)] * holds(tokens, Tag.LAST)
    picked = [(number, *offers[number - 1]) for number in numbers if 0 < number <= len(offers)]
    if len({id(question) for _, question, _ in picked}) < len(numbers):
        return  # two readings of one question, or a number that is on no list
    for number, question, reading in picked:
        twin = next(
            (one for asked, one in offers if asked is question and _own_number(one.target or "") == number), reading
        )
        is_clear = twin.target == reading.target or len(tokens) <= 1 + at(tokens, 1).has(Tag.STOP)
        move = Declaration(question.fighter or "", reading, learned=question.description)
        yield move if is_clear else replace(move, certainty="likely", alternatives=(twin,), learned="")


def _own_number(name: str) -> int:
    last = name.rpartition(" ")[2]
    return int(last) if last.isdecimal() else 0


def _by_word(tokens: Tokens, questions: list[Doubt], offers: list[Offer]) -> list[Move]:
    """`oui` takes what was read back, `non` refuses it, and `peu importe` takes the first on offer."""
    if sum(token.is_unknown for token in tokens) > MAX_STRAY_WORDS or holds(tokens, Tag.FIGURE):
        return []
    moves: list[Move] = []
    for question in questions:
        readings = [reading for asked, reading in offers if asked is question]
        is_single = question.reason == "read_back" or len(readings) == 1
        if readings and question.fighter and holds(tokens, Tag.NO) and is_single:
            moves.append(Doubt("which_action", question.fighter, readings=(*readings[1:],)))
        elif readings and question.fighter and (holds(tokens, Tag.WHICHEVER) or (holds(tokens, Tag.YES) and is_single)):
            moves.append(Declaration(question.fighter, readings[0]))
    return moves


def _which_fighter(question: Doubt, tokens: Tokens) -> list[Move]:
    names = {name for token in tokens for name in token.names if name in question.candidates}
    numbers = {token.number for token in tokens if token.has(Tag.FIGURE, Tag.ORDINAL)}
    names = names or {
        name for place, name in enumerate(question.candidates, 1) if (_own_number(name) or place) in numbers
    }
    if holds(tokens, Tag.BOTH):
        names = set(question.candidates)
    elif len(names) > 1 and holds(tokens, Tag.UNSURE):
        return []
    return [Declaration(name, question.draft) for name in question.candidates if name in names and question.draft]


def _complete_result(question: Doubt, tokens: Tokens) -> Move | None:
    numbers = [token.number for token in tokens if token.has(Tag.NUMBER) and not token.has(Tag.DETERMINER)]
    if not question.fighter or sum(token.is_unknown for token in tokens) > MAX_STRAY_WORDS:
        return None
    if (
        question.reason == "die_needed"
        and len(numbers) == 1
        and not holds(tokens, Tag.TOTAL, Tag.IN_ALL, Tag.BOOSTED, Tag.UNIT)
    ):
        return RollReport(question.fighter, faces=(numbers[0],))
    if question.reason != "die_or_total" or question.number is None or set(numbers) - {question.number}:
        return None
    if holds(tokens, Tag.ROLL) and not holds(tokens, Tag.GOT):
        return None
    is_die = holds(tokens, Tag.DIE, Tag.ON_DIE, Tag.NATURAL, Tag.DICE)
    is_total = holds(tokens, Tag.TOTAL, Tag.IN_ALL, Tag.BOOSTED) or (
        holds(tokens, Tag.WITH) and holds(tokens, Tag.BONUS)
    )
    if is_die == is_total:
        return None
    return (
        RollReport(question.fighter, faces=(question.number,))
        if is_die
        else RollReport(question.fighter, total=question.number)
    )
