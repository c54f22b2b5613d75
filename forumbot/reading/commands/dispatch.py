"""Finds the command that a word names, and gives its text to the right reader."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial
from typing import get_args

from forumbot.errors import Refusal
from forumbot.languages import Language, load
from forumbot.model.memo import CommandText
from forumbot.reading import orders
from forumbot.reading.commands.intentions import read_aim, read_intention, starts_with_action
from forumbot.reading.commands.lexicon import Lexicon, keyword, tongues, without
from forumbot.reading.commands.limits import MAX_ALIASES, MAX_NAME, short
from forumbot.reading.commands.names import Names, Roster
from forumbot.reading.commands.opening import open_fight, read_duration
from forumbot.reading.commands.rolls import has_dice, read_trial
from forumbot.reading.commands.rulings import read_choice, read_correction, read_effect, read_modifier, read_undo
from forumbot.reading.commands.sheets import enlist, read_sheet
from forumbot.reading.commands.text import label, pieces, tidy, trim, words
from forumbot.reading.commands.weapons import read_weapon
from forumbot.reading.context import Context
from forumbot.reading.orders import Order
from rules.scene import ATTACK
from rules.text import fold


def canonical(word: str, language: Language) -> str | None:
    """A command's French name, from any of its words in any language."""
    return _names(language).get(fold(word[:MAX_NAME]))


def read(command: CommandText, context: Context) -> Order:
    """Raises `Refusal`, or the `RuleError` of a formula or a weapon that makes no sense."""
    name = canonical(command.word, context.language)
    if name is None:
        word = command.word[:MAX_NAME]
        spelt = Lexicon((spelling, name) for name, spelling in _spellings(context.language))
        raise Refusal("unknown_command", word=word, nearest=spelt.nearest(word) or "")
    return _READERS[name](trim(tidy(command.rest).removesuffix(" !").rstrip("?")), context)


def _spellings(language: Language) -> list[tuple[str, str]]:
    tables = (load(tongue, "commands")["commands"] for tongue in tongues(language))
    return [(name, word) for table in tables for name, entry in table.items() for word in entry["words"]]


@cache
def _names(language: Language) -> dict[str, str]:
    return {fold(word): name for name, word in reversed(_spellings(language))}


def _own(context: Context) -> Roster:
    """For what one does with one's own fighters, where `tous` means all of those."""
    return Roster(context, context.own)


def _arm(text: str, context: Context) -> Order:
    fighters, text = Roster(context, whole_groups=True).split(text)
    return orders.Arm(fighters, read_weapon(text, context))


def _amend(text: str, context: Context) -> Order:
    fighters, text = Roster(context, whole_groups=True).split(text)
    return orders.Amend(fighters, read_sheet(text, context))


def _act(text: str, context: Context) -> Order:
    fighters, text = _own(context).split(text)
    return orders.Act(fighters, read_intention(text, fighters, context))


def _standing_order(text: str, context: Context) -> Order:
    fighters, text = _own(context).split(text)
    is_lifted = text in keyword("nothing", "end") and not starts_with_action(text, context)
    return orders.StandingOrder(fighters, None if is_lifted else read_intention(text, fighters, context))


def _roll(text: str, context: Context) -> Order:
    roster = Roster(context) if context.is_gm else _own(context)
    try:
        fighters, text = roster.split(text)
    except Refusal:
        reason, _, formula = text.partition(":")  # `!jet escalade : 1d20`
        if not has_dice(formula) or (context.own and roster.is_misspelt(reason)):
            raise
        trial = read_trial(formula, context)
        return orders.RollNow((), replace(trial, reason=short(", ".join(filter(None, (trim(reason), trial.reason))))))
    if mode := keyword("automatic", "manual").get(text):
        return orders.AutoRoll(fighters, mode == "automatic")
    return orders.RollNow(fighters, read_trial(text, context))


def _demand(text: str, context: Context) -> Order:
    players = [fighter.name for fighter in context.scene.standing() if fighter.is_player]
    text = without(text, "to") or text
    everyone = keyword("everyone", "players").leading(text)
    if everyone and (text.partition(":")[0] in keyword("everyone", "players") or ":" not in text):
        named = Roster(context, players).leading(text)
        if named is None or named[1] == everyone[1]:
            return orders.Demand(tuple(players), read_trial(everyone[1], context, is_demand=True), everyone=True)
    fighters, text = Roster(context, players).split(text)
    return orders.Demand(fighters, read_trial(text, context, is_demand=True))


def _modify(text: str, context: Context) -> Order:
    fighters, text = Roster(context).split(text)
    return orders.Modify(fighters, read_modifier(text, context))


def _affect(text: str, context: Context) -> Order:
    return read_effect(*Roster(context).split(text), context)


def _named(text: str, context: Context) -> Names:
    """For a command that takes only names. A remark may follow a colon."""
    return Roster(context).all_in(text.partition(":")[0])


def _choose(text: str, context: Context) -> Order:
    fighters, text = _own(context).split(text)
    return orders.Choose(fighters, read_choice(text, context))


def _alias(text: str, context: Context) -> Order:
    fighters, text = Roster(context, whole_groups=True).split(text)
    names = tuple(dict.fromkeys(map(label, pieces(text) or [""])))
    if len(names) > MAX_ALIASES:
        raise Refusal("too_many_aliases", limit=MAX_ALIASES)
    return orders.Alias(fighters, names)


def _delegate(text: str, context: Context) -> Order:
    """A lone name is the stand-in, so here the colon cannot be left out."""
    head, _, stand_in = text.rpartition(":")
    fighters = _own(context).all_in(head)
    stand_in = trim(stand_in)
    if stand_in in keyword("nothing", "end"):
        return orders.Delegate(fighters, None)
    first, _, rest = stand_in.partition(" ")
    return orders.Delegate(fighters, label((rest if rest and first in keyword("to") else stand_in).removeprefix("@")))


def _leave(text: str, context: Context) -> Order:
    fighters, text = _own(context).split(text)
    if text == "0" or text in keyword("nothing", "end"):
        return orders.Leave(fighters, timedelta())
    return orders.Leave(fighters, read_duration(trim(re.split(r", |\(", text)[0])))  # a remark may follow


def _odds(text: str, context: Context) -> Order:
    fighters, rest = Roster(context).split(text)
    if not rest and context.own and not context.is_gm and not set(fighters) <= set(context.own):
        fighters, rest = (), text  # a player who names someone else means to fight them
    if not rest:
        return orders.Odds(fighters, None)
    if starts_with_action(rest, context):
        return orders.Odds(fighters, read_intention(rest, fighters, context))
    return orders.Odds(fighters, read_aim(ATTACK, rest, fighters, context))


def _bare(order: orders.Bare, text: str, _: Context) -> Order:
    """`!fin du tour` must not end the fight. Words after a command that only shows something do no harm."""
    is_harmless = order.name in ("état", "journal", "aide")
    if not is_harmless and words(without(text, "of", "article", "fight")):
        raise Refusal("no_argument_wanted", text=short(text))
    return order


_BARE = map(orders.Bare, get_args(orders.BareName))
_READERS: dict[str, Callable[[str, Context], Order]] = {
    "combat": open_fight,
    "pj": partial(enlist, is_player=True),
    "pnj": partial(enlist, is_player=False),
    "arme": _arm,
    "fiche": _amend,
    "action": _act,
    "jet": _roll,
    "demande": _demand,
    "modif": _modify,
    "effet": _affect,
    "surprise": lambda text, context: orders.Surprise(_named(text, context)),
    "corrige": read_correction,
    "annule": lambda text, _: read_undo(text),
    "choix": _choose,
    "hors": lambda text, context: orders.Remove(_named(text, context)),
    "alias": _alias,
    "ordre": _standing_order,
    "délègue": _delegate,
    "absent": _leave,
    "chances": _odds,
    **{order.name: partial(_bare, order) for order in _BARE},
}
