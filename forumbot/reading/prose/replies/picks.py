"""Understands which of the choices that the rules offer a post picks."""

from dataclasses import replace

from forumbot.languages import system_words
from forumbot.reading.moves import Pick
from forumbot.reading.prose.words.lexicon import Lexicon
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.statements import stated
from forumbot.reading.prose.words.tokens import Token, Tokens, is_question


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
