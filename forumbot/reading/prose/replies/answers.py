"""Understands a short reply: to the bot's question, or to a choice that the rules offer."""

from dataclasses import replace

from forumbot.languages import system_words
from forumbot.model.question import Doubt
from forumbot.reading.moves import Declaration, Move, Pick, RollReport
from forumbot.reading.prose.words.lexicon import Lexicon
from forumbot.reading.prose.words.post import Post, Text
from forumbot.reading.prose.words.statements import stated
from forumbot.reading.prose.words.tokens import Token, Tokens, holds, is_question
from rules.scene import ATTACK, Intention

MAX_REPLY = 14  # tokens
MAX_STRAY_WORDS = 2


def read_reply(post: Post) -> Move | None:
    """The move that the question left unfinished, if the post, or one of its HRP blocks, only answers it."""
    question = post.context.question
    if question is None or question.fighter not in (None, *post.context.own):
        return None
    for text in post.texts:
        if (text.is_hrp or len(post.texts) == 1) and len(text.rolls) <= MAX_REPLY and "?" not in text.text:
            tokens = [token for sentence in stated(text.rolls) for token in sentence]
            if question.reason in ("which_target", "no_attempt", "which_fighter"):
                end = _request_start(text)
                told = [token for token in text.story if token.start < end]
                answer = [token for token in tokens if token.start < end]
                move = None if _says_more(told) else _complete_intention(post, question, answer)
            else:
                move = _complete_result(question, tokens)
            if move:
                return move
    return None


def _request_start(text: Text) -> int:
    """In `le second, et je lance`, the answer stops where the roll is asked for."""
    last = next((token for token in reversed(text.rolls) if not token.has("sign", "please")), None)
    return last.start if last and last.has("roll") else len(text.text)


def _says_more(story: Tokens) -> bool:
    """A whole new attempt is read as one, and so is not cut down to its target."""
    return any(token.has("verb") and not token.has("attempt", "pointing") for token in story)


def _complete_intention(post: Post, question: Doubt, tokens: Tokens) -> Move | None:
    context = post.context
    if sum(token.is_unknown for token in tokens) > MAX_STRAY_WORDS or (
        holds(tokens, "chat") and not holds(tokens, "yes", "sorry")
    ):
        return None
    fighter = question.fighter or next(iter(post.characters), None)
    candidates = question.candidates
    if not candidates and fighter in context.scene.fighters and question.reason == "which_target":
        candidates = tuple(enemy.name for enemy in context.scene.enemies(fighter))
    names = _chosen(tokens, candidates)
    draft = question.draft or Intention(ATTACK)
    if question.reason == "which_fighter":
        return Declaration(names[0], draft) if len(names) == 1 and names[0] in context.own and question.draft else None
    names = [name for name in names if name != fighter]
    if not fighter or not names:
        return None
    if len(names) > 1:
        return Doubt("which_target", fighter, (*names,), draft=draft)
    return Declaration(fighter, replace(draft, targets=(names[0],)))


def _chosen(tokens: Tokens, candidates: tuple[str, ...]) -> list[str]:
    """By name; or `le 2`, which is Voyou 2 if there is one, and else the second candidate."""
    if named := list(dict.fromkeys(name for token in tokens for name in token.names)):
        return [name for name in named if name in candidates] if holds(tokens, "unsure") and candidates else named
    counts = [token for token in tokens if token.has("number", "ordinal")]
    counts = [token for token in counts if not token.has("determiner")] or counts
    if len(counts) == 1 and not any(token.is_unknown or token.has("unit", "on_die") for token in tokens):
        numbered = [name for name in candidates if name.endswith(f" {counts[0].number}")]
        listed = list(candidates[counts[0].number - 1 : counts[0].number])
        if counts[0].has("ordinal") and numbered and listed and numbered != listed:
            return listed + [name for name in numbered if name not in listed]
        return numbered if len(numbered) == 1 else listed
    if holds(tokens, "last"):
        return list(candidates[-1:])
    return list(candidates) if holds(tokens, "yes") and len(candidates) == 1 else []


def _complete_result(question: Doubt, tokens: Tokens) -> Move | None:
    numbers = [token.number for token in tokens if token.has("number") and not token.has("determiner")]
    if not question.fighter or sum(token.is_unknown for token in tokens) > MAX_STRAY_WORDS:
        return None
    if (
        question.reason == "die_needed"
        and len(numbers) == 1
        and not holds(tokens, "total", "in_all", "boosted", "unit")
    ):
        return RollReport(question.fighter, faces=(numbers[0],))
    if question.reason != "die_or_total" or question.number is None or set(numbers) - {question.number}:
        return None
    if holds(tokens, "roll") and not holds(tokens, "got"):
        return None
    is_die = holds(tokens, "die", "on_die", "natural", "dice")
    is_total = holds(tokens, "total", "in_all", "boosted") or (holds(tokens, "with") and holds(tokens, "bonus"))
    if is_die == is_total:
        return None
    return (
        RollReport(question.fighter, faces=(question.number,))
        if is_die
        else RollReport(question.fighter, total=question.number)
    )


def read_pick(post: Post) -> tuple[int, Pick] | None:
    """HRP, or a post of a few words, that names one of the options on offer and no other."""
    context = post.context
    if not context.choices:
        return None
    known = system_words(context.language, context.system).choices
    options = Lexicon()
    for option in context.choices:
        options.add_all(known.get(option, (option.replace("_", " "),)), f"option:{option}")
    for place, text in enumerate(post.texts):
        if text.is_hrp or (len(post.texts) == 1 and len(text.words) <= 5):
            tokens = post.vocabulary.rolls.tag(options.tag(_as_infinitives(post, text.words, options)))
            picked = {
                option
                for sentence in stated(tokens)
                if not is_question(sentence)
                for token in sentence
                for option in token.values("option")
            }
            if len(picked) == 1:
                return place, Pick(picked.pop())
    return None


def _as_infinitives(post: Post, words: Tokens, options: Lexicon) -> list[Token]:
    """`je le désarme` names the option `désarmer`."""
    forms = post.vocabulary.infinitives(options.branches)
    return [
        word if word.word in options.branches else replace(word, word=forms.get(word.word, word.word)) for word in words
    ]
