"""Makes one token of a roll that is written as after `!jet`, where that says more than dice and a bonus."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from forumbot.errors import Refusal
from forumbot.reading.commands.lexicon import after, keyword
from forumbot.reading.commands.rolls import has_own_advantage, read_trial
from forumbot.reading.commands.text import has_figure
from forumbot.reading.context import Context
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, joined
from rules.dice import DiceError
from rules.dice.formula import Name, Throw, addends
from rules.dice.notation import MAX_LENGTH
from rules.system import Trial
from rules.text import fold

MAX_FORMULAS = 10  # in one passage
MAX_WORDS = 16

_START = r"(?<![\w+*/-])(?:[0-9]+(?:[x×] ?| fois | times | ?# ?| ?[*+] ?))?\(*(?:[0-9]* ?d(?:[0-9%{]|f\b)"
_LINE_END = re.compile(r"\n|[.?:=](?<![<>]=)(?!\w)|$")
_WORD_END = re.compile(r"(?<=[\w%)\]}!])(?![\w%{\[])")
_FAULTS = (
    *("dice_zero", "dice_total", "dice_reroll", "dice_too_many_rerolls", "dice_advantage", "dice_repeat_or_product"),
    "too_many_repeats",
)
_SIGNS_SHOWN = re.compile(r"\s*[:=→(\[]\s*[-+−0]")  # `4dF : + + - 0` is a result
_BEYOND_PLAIN = re.compile(r"[0-9](?:d[0-9]+d[0-9]|d[lh]|r)|df|[{\[*×/x<≤>≥;&#]|[^\W\d_]{3}", re.IGNORECASE)


def with_notation(tokens: list[Token], text: str, context: Context) -> list[Token]:
    for start, end, trial in _rolls_in(tokens, text, context):
        dice = trial.dice
        with suppress(DiceError):
            dice = dice or trial.with_values(lambda _: 1).dice
        raw = text[start:end]
        whole = Token(raw.lower(), raw, start, end, frozenset({"dice", "counted"}), dice=dice, trial=trial)
        if _SIGNS_SHOWN.match(text, end) and dice and dice.groups[0].values:
            whole = Token(raw.lower(), raw, start, end, frozenset({"garbled", "counted"}))
        tokens = _with(tokens, whole)
    return _with_edges(tokens, text, context)


def _with(tokens: list[Token], whole: Token) -> list[Token]:
    before = [one for one in tokens if one.end <= whole.start]
    return [*before, whole, *(one for one in tokens if one.start >= whole.end)]


def _with_edges(tokens: list[Token], text: str, context: Context) -> list[Token]:
    """`un jet de Force avec avantage`, which has no formula to carry it."""
    for trait in [token for token in tokens if token.has(Tag.TRAIT)][:MAX_FORMULAS]:
        rest = text[trait.end : trait.end + MAX_LENGTH]
        found = keyword("advantage", "disadvantage").leading(rest) if re.match(r",? \w", rest) else None
        if found and not has_own_advantage(context):
            end = trait.end + (rest.rfind(found[1]) if found[1] else len(rest))
            said = [one for one in tokens if trait.end <= one.start and one.end <= end and one.word.isalpha()]
            edge = Trial(edge=1 if found[0] == "advantage" else -1)
            tokens = _with(tokens, replace(joined(said, frozenset({"filler"})), trial=edge)) if said else tokens
    return tokens


def _rolls_in(tokens: list[Token], text: str, context: Context) -> Iterator[tuple[int, int, Trial]]:
    named = "".join(f"|(?:[0-9]+ )?d[ée]s? (?:d[eu] |d['’])?{re.escape(name)}" for name in _named_dice(context))
    taken = 0
    for found in islice(re.finditer(f"{_START}{named})", text, re.IGNORECASE), MAX_FORMULAS):
        start = _with_leading_traits(tokens, text, found.start() + found[0].startswith(" "))
        line = _LINE_END.split(text[start : start + MAX_LENGTH], maxsplit=1)[0]
        if start >= taken and _BEYOND_PLAIN.search(line) and (read := _longest_roll(line, context)):
            taken = start + read[0]
            is_result = read[1].mistyped and has_figure(text[taken:].partition("\n")[0])
            yield from [] if is_result else [(start, taken, read[1])]


def _with_leading_traits(tokens: list[Token], text: str, start: int) -> int:
    for token in reversed([token for token in tokens if token.end <= start and token.has(Tag.TRAIT)]):
        if text[token.end : start].strip(" ") not in ("+", "*", "×"):
            break
        start = token.start
    return start


def _longest_roll(line: str, context: Context) -> tuple[int, Trial] | None:
    """Its length, and what it asks for. One that cannot be rolled is kept as typed, so that its author is told why."""
    mistyped = None
    for end in reversed([end.start() for end in islice(_WORD_END.finditer(line), MAX_WORDS)]):
        try:
            trial = read_trial(line[:end], context)
        except (Refusal, DiceError) as error:
            if error.key in _FAULTS:
                mistyped = end, Trial(context.system.usual_dice, mistyped=line[:end])
        else:
            if _is_all_roll(trial, context):
                return mistyped or ((end, trial) if _says_more(trial, line[:end]) else None)
    return mistyped


def _named_dice(context: Context) -> list[str]:
    return [*context.system.named_dice, *context.dice]


def _is_all_roll(trial: Trial, context: Context) -> bool:
    """Reasons, settings and the traits that only explain a bonus are left to the prose's own readers.

    But each of several rolls may say what it is for, unless that is whom it is for.
    """
    names = [fold(name) for name in context.scene.fighters]

    def is_purpose(reason: str) -> bool:
        is_for_someone = any(name in fold(reason) for name in names)
        return bool(trial.then) and after(reason, "goal") is not None and not is_for_someone

    return bool(trial.dice or trial.formula) and not any(
        (one.reason and not is_purpose(one.reason)) or one.speciality or (one.dice and one.traits) for one in trial.each
    )


def _says_more(trial: Trial, text: str) -> bool:
    if trial.then or trial.aim:
        return True
    if trial.formula:
        is_plain_sum = all(sign == "+" and isinstance(part, Name | Throw) for sign, part in addends(trial.formula))
        return bool(trial.edge) or not is_plain_sum or re.search(r"[0-9](d[lh]|r)|df|[{\[]", text.lower()) is not None
    return trial.difficulty is None and _BEYOND_PLAIN.search(re.sub(r"[>≥]=?", "", text)) is not None
