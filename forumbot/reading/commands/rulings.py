"""Reads the GM's rulings: modifiers, conditions, corrections, and answers to a choice."""

import re

from forumbot.errors import Refusal
from forumbot.languages import Language
from forumbot.reading.commands.intentions import read_intention, starts_with_action
from forumbot.reading.commands.lexicon import Lexicon, after, catalogued, entries, keyword, without
from forumbot.reading.commands.limits import MAX_EXCHANGE, short, within
from forumbot.reading.commands.names import Names, Roster, which_one
from forumbot.reading.commands.text import FIGURE, figure, has_figure, label, pieces, trim, unquote, words
from forumbot.reading.commands.words import canonical
from forumbot.reading.context import Context
from forumbot.reading.orders import Affect, Correct, Undo
from rules.scene import Modifier

_AMOUNT = re.compile(rf"({FIGURE.pattern})(?![0-9]|[.,][0-9]| ?d[0-9%])(?: ?%)?", re.IGNORECASE)
_EXCHANGE = re.compile(r"(?:#|n[°ºo])? ?([0-9]+)\b", re.IGNORECASE)
_CHANGES_SHEETS = ("damage", "heal", "rest", "give", "spend", "effect", "weapon", "alias")
_LAST_FIGURE = re.compile(r"(?<![0-9.,-])([0-9]+)$")


def read_modifier(text: str, context: Context) -> Modifier:
    units = Lexicon(entries(catalogued(context.language, context.system, lambda said: said.modifier_units)))
    typed = pieces(text)
    if re.search(r"[0-9],[0-9]", text):
        raise Refusal("modifier_needed")
    for at, piece in enumerate(typed):
        if found := _amount(piece, units):
            value, unit, rest = found
            reasons = list(filter(None, (*typed[:at], unquote(rest), *typed[at + 1 :])))
            if any(reason[0] in "+-" and has_figure(reason) for reason in reasons):
                raise Refusal("one_modifier_only")
            return Modifier(within(value, piece), unit, short(", ".join(reasons)))
    raise Refusal("modifier_needed")


def _amount(text: str, units: Lexicon[str]) -> tuple[int, str, str] | None:
    """The figure, its unit and the words that follow."""
    kind, text = keyword("bonus", "penalty").leading(text) or ("bonus", text)
    text = without(text, "of") if not _AMOUNT.match(text) and _AMOUNT.match(after(text, "of") or "") else text
    amount = _AMOUNT.match(text)
    text = text if amount else without(text, "one")
    rest = trim(text[amount.end() :]) if amount else text
    unit, rest = units.leading(rest) or ("", rest)
    if amount is None:
        if not unit:
            return None
        amount = _AMOUNT.match(rest)  # `avantage +1`, or `avantage` alone
        rest = trim(rest[amount.end() :]) if amount else rest
    if not unit and rest and (nearest := units.misspelt(rest.split()[0])):
        raise Refusal("misspelt", text=rest.split()[0], nearest=nearest)
    value = figure(amount[1]) if amount else 1
    return -abs(value) if kind == "penalty" else value, unit, rest


def read_effect(fighters: Names, text: str, context: Context) -> Affect:
    text, rounds = split_rounds(text)
    conditions = Lexicon(entries(catalogued(context.language, context.system, lambda said: said.conditions)))
    if not words(text):
        raise Refusal("effect_needed")
    if condition := conditions.get(text):
        return Affect(fighters, condition, rounds)
    if unquote(text) == text and (nearest := conditions.misspelt(text)):
        raise Refusal("misspelt_trait", name=text, nearest=nearest)
    if len(pieces(text)) > 1 and any(has_figure(piece) or piece in conditions for piece in pieces(text)):
        raise Refusal("one_effect_only")
    return Affect(fighters, label(text), rounds)


def split_rounds(text: str) -> tuple[str, int | None]:
    if lifted := keyword("end").trailing(text):
        return trim(lifted[1].removesuffix("(")), 0
    if (effect := after(text, "end")) is not None:
        return effect, 0
    counted = keyword("rounds").trailing(text)
    head = counted[1] if counted else text
    count = _LAST_FIGURE.search(head.replace(",", " "))
    if count and (counted or head[: count.start()].rstrip().endswith(",")):
        rounds, head = within(int(count[1]), text, 0), head[: count.start()]
    elif counted and (one := keyword("one").trailing(head)):
        rounds, head = 1, one[1]
    else:
        return text, None
    during = keyword("during").trailing(head)
    return trim(trim(during[1] if during else head).removesuffix("(")), rounds


def read_correction(text: str, context: Context) -> Correct:
    exchange, text = _split_exchange(text)
    fighters, text = Roster(context, whole_groups=True).split(text)
    if not fighters:
        raise Refusal("fighter_needed")
    if len(fighters) > 1:
        raise which_one(context.scene.fighters[fighters[0]].group or fighters[0], fighters)
    if text in keyword("narration"):
        return Correct(fighters[0], "narration", exchange)
    if starts_with_action(text, context):
        return Correct(fighters[0], read_intention(text, fighters, context), exchange)
    return Correct(fighters[0], read_modifier(text, context), exchange)


def read_undo(text: str, language: Language) -> Undo:
    """`!annule fiche`, or the word of a command that changes one, takes back the last such change."""
    word = without(text, "article")
    if word in keyword("change") or canonical(word.removeprefix("!"), language) in _CHANGES_SHEETS:
        return Undo(is_of_sheet=True)
    exchange, rest = _split_exchange(text)
    if words(without(rest, "article", "exchange")):
        raise Refusal("unknown_argument", text=rest)
    return Undo(exchange)


def _split_exchange(text: str) -> tuple[int | None, str]:
    number = _EXCHANGE.match(bare := without(text, "article", "exchange"))
    if number is None:
        return None, text
    return within(int(number[1]), number[0], 1, MAX_EXCHANGE), trim(bare[number.end() :])


def read_choice(text: str, context: Context) -> str:
    """Any of the system's choices is understood, since one may be declared ahead; those on offer come first."""
    if text.isascii() and text.isdigit() and 1 <= int(text) <= len(context.choices):
        return context.choices[int(text) - 1]
    spelt = list(entries(catalogued(context.language, context.system, lambda said: said.choices)))
    offered = [entry for entry in spelt if entry[1] in context.choices]
    choices = Lexicon([*offered, *spelt, *((option, option) for option in context.choices)])
    if option := choices.get(text) or choices.get(without(text, "subject", "article")):
        return option
    nearest = Lexicon(offered).nearest(text) or choices.nearest(text)
    if nearest is None:
        raise Refusal("no_choice_here")
    raise Refusal("unknown_choice", text=text, nearest=nearest) if text else Refusal("choice_needed")
