"""Makes one token of a roll that is written as after `!jet`, where that says more than dice and a bonus."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from forumbot.errors import Refusal
from forumbot.reading.commands.rolls import read_trial
from forumbot.reading.context import Context
from forumbot.reading.prose.words.tokens import Token
from rules.dice import DiceError
from rules.dice.formula import Name, Throw, addends
from rules.dice.notation import MAX_LENGTH
from rules.system import Trial

MAX_FORMULAS = 10  # in one passage
MAX_WORDS = 16

_START = r"(?<![\w+*/-])(?:[0-9]+(?:[x×] | ?# ?| ?[*+] ?))?\(*(?:[0-9]* ?d(?:[0-9%{]|f\b)"
_LINE_END = re.compile(r"\n|[.?:=](?<![<>]=)(?!\w)|$")
_WORD_END = re.compile(r"(?<=[\w%)\]}!])(?![\w%{\[])")
_SIGNS_SHOWN = re.compile(r"\s*[:=→(\[]\s*[-+−0]")  # `4dF : + + - 0` is a result
_BEYOND_PLAIN = re.compile(r"[0-9](?:d[0-9]+d[0-9]|d[lh]|r)|df|[{\[*×/x<≤>≥;&#]|[^\W\d_]{3}", re.IGNORECASE)


def with_notation(tokens: list[Token], text: str, context: Context) -> list[Token]:
    for start, end, trial in _rolls_in(text, context):
        dice = trial.dice
        with suppress(DiceError):
            dice = dice or trial.with_values(lambda _: 1).dice
        raw = text[start:end]
        whole = Token(raw.lower(), raw, start, end, frozenset({"dice", "counted"}), dice=dice, trial=trial)
        if _SIGNS_SHOWN.match(text, end) and dice and dice.groups[0].values:
            whole = Token(raw.lower(), raw, start, end, frozenset({"garbled", "counted"}))
        before, after = [one for one in tokens if one.end <= start], [one for one in tokens if one.start >= end]
        tokens = [*before, whole, *after]
    return tokens


def _rolls_in(text: str, context: Context) -> Iterator[tuple[int, int, Trial]]:
    named = "".join(f"|(?:[0-9]+ )?d[ée]s? (?:d[eu] |d['’])?{re.escape(name)}" for name in _named_dice(context))
    taken = 0
    for found in islice(re.finditer(f"{_START}{named})", text, re.IGNORECASE), MAX_FORMULAS):
        start = found.start() + found[0].startswith(" ")
        line = _LINE_END.split(text[start : start + MAX_LENGTH], maxsplit=1)[0]
        if start < taken or not _BEYOND_PLAIN.search(line):
            continue
        for end in reversed([end.start() for end in islice(_WORD_END.finditer(line), MAX_WORDS)]):
            trial = _whole_roll(line[:end], context)
            if trial and _says_more(trial, line[:end]):
                taken = start + end
                yield start, taken, trial
            if trial:
                break


def _named_dice(context: Context) -> list[str]:
    return [*context.system.named_dice, *context.dice]


def _whole_roll(text: str, context: Context) -> Trial | None:
    """Reasons, settings and the traits that only explain a bonus are left to the prose's own readers."""
    with suppress(Refusal, DiceError):
        trial = read_trial(text, context)
        is_all_roll = not any(one.reason or one.speciality or (one.dice and one.traits) for one in trial.each)
        return trial if is_all_roll and (trial.dice or trial.formula) else None
    return None


def _says_more(trial: Trial, text: str) -> bool:
    if trial.then or trial.aim:
        return True
    if trial.formula:
        is_plain_sum = all(sign == "+" and isinstance(part, Name | Throw) for sign, part in addends(trial.formula))
        return bool(trial.edge) or not is_plain_sum or re.search(r"[0-9](d[lh]|r)|df|[{\[]", text.lower()) is not None
    return trial.difficulty is None and _BEYOND_PLAIN.search(re.sub(r"[>≥]=?", "", text)) is not None
