"""Reads the short commands, and who the others are for. Each reader takes the text after the command's word."""

import re
from dataclasses import replace
from datetime import timedelta

from forumbot.errors import Refusal
from forumbot.reading import orders
from forumbot.reading.commands.formulas import has_dice
from forumbot.reading.commands.intentions import read_aim, read_intention, starts_with_action
from forumbot.reading.commands.lexicon import keyword, without
from forumbot.reading.commands.limits import MAX_ALIASES, short
from forumbot.reading.commands.names import Roster
from forumbot.reading.commands.opening import read_duration
from forumbot.reading.commands.opposed import read_contest
from forumbot.reading.commands.rolls import read_trial
from forumbot.reading.commands.rulings import read_choice, read_modifier, read_undo
from forumbot.reading.commands.sheets import read_amendment
from forumbot.reading.commands.text import label, pieces, trim, words
from forumbot.reading.commands.weapons import read_weapon
from forumbot.reading.context import Context
from rules.scene import ATTACK


def _own(context: Context) -> Roster:
    """For what one does with one's own fighters, where `tous` means all of those."""
    return Roster(context, context.own)


def arm(text: str, context: Context) -> orders.Arm:
    fighters, text = Roster(context, whole_groups=True).split(text)
    return orders.Arm(fighters, read_weapon(text, context))


def amend(text: str, context: Context) -> orders.Amend:
    fighters, text = Roster(context, whole_groups=True).split(text)
    return orders.Amend(fighters, read_amendment(text, context))


def act(text: str, context: Context) -> orders.Act:
    try:
        fighters, text = _own(context).split(text)
    except Refusal:
        if not starts_with_action(text, context):
            raise
        fighters = ()  # `!action autre : renverse la table`
    return orders.Act(fighters, read_intention(text, fighters, context))


def standing_order(text: str, context: Context) -> orders.StandingOrder:
    fighters, text = _own(context).split(text)
    is_lifted = text in keyword("nothing", "end") and not starts_with_action(text, context)
    return orders.StandingOrder(fighters, None if is_lifted else read_intention(text, fighters, context))


def roll(text: str, context: Context) -> orders.RollNow | orders.AutoRoll | orders.Contest:
    if contest := read_contest(text, context):
        return contest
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


def demand(text: str, context: Context) -> orders.Demand | orders.Contest:
    players = [one.name for one in context.scene.standing() if one.is_player and one.name in context.everyone]
    text = without(text, "to") or text
    if contest := read_contest(text, context):
        return contest
    everyone = keyword("everyone", "players").leading(text)
    if everyone and (text.partition(":")[0] in keyword("everyone", "players") or ":" not in text):
        named = Roster(context, players).leading(text)
        if named is None or named[1] == everyone[1]:
            return orders.Demand(tuple(players), read_trial(everyone[1], context, is_demand=True), everyone=True)
    roster = Roster(context, players)
    try:
        fighters, text = roster.split(text)
    except Refusal:
        member, _, formula = text.partition(":")  # between fights, a formula needs no sheet
        if context.present is None or roster.is_misspelt(member) or not has_dice(formula):
            raise
        members = tuple(label(name.removeprefix("@")) for name in pieces(member.replace(" et ", ", ")))
        return orders.Demand(members, read_trial(formula, context, is_demand=True), members=members)
    return orders.Demand(fighters, read_trial(text, context, is_demand=True))


def modify(text: str, context: Context) -> orders.Modify:
    fighters, text = Roster(context).split(text)
    return orders.Modify(fighters, read_modifier(text, context))


def names(text: str, context: Context) -> orders.Named:
    """For a command that takes only names. A remark may follow a colon."""
    return orders.Named(Roster(context).all_in(text.partition(":")[0]))


def choose(text: str, context: Context) -> orders.Choose:
    fighters, text = _own(context).split(text)
    return orders.Choose(fighters, read_choice(text, context))


def alias(text: str, context: Context) -> orders.Alias:
    fighters, text = Roster(context, whole_groups=True).split(text)
    aliases = tuple(dict.fromkeys(map(label, pieces(text) or [""])))
    if len(aliases) > MAX_ALIASES:
        raise Refusal("too_many_aliases", limit=MAX_ALIASES)
    return orders.Alias(fighters, aliases)


def delegate(text: str, context: Context) -> orders.Delegate:
    """A lone name is the stand-in, so here the colon cannot be left out."""
    head, _, stand_in = text.rpartition(":")
    fighters = _own(context).all_in(head)
    stand_in = trim(stand_in)
    if stand_in in keyword("nothing", "end"):
        return orders.Delegate(fighters, None)
    first, _, rest = stand_in.partition(" ")
    return orders.Delegate(fighters, label((rest if rest and first in keyword("to") else stand_in).removeprefix("@")))


def leave(text: str, context: Context) -> orders.Leave:
    fighters, text = _own(context).split(text)
    if text == "0" or text in keyword("nothing", "end"):
        return orders.Leave(fighters, timedelta())
    return orders.Leave(fighters, read_duration(trim(re.split(r", |\(", text)[0])))  # a remark may follow


def odds(text: str, context: Context) -> orders.Odds:
    fighters, rest = Roster(context).split(text)
    if not rest and context.own and not context.is_gm and not set(fighters) <= set(context.own):
        fighters, rest = (), text  # a player who names someone else means to fight them
    if not rest:
        return orders.Odds(fighters, None)
    if starts_with_action(rest, context):
        return orders.Odds(fighters, read_intention(rest, fighters, context))
    return orders.Odds(fighters, read_aim(ATTACK, rest, fighters, context))


def undo(text: str, context: Context) -> orders.Undo:
    return read_undo(text, context.language)


def nothing(text: str, _: Context) -> None:
    """`!fin du tour` must not end the fight."""
    if words(without(text, "of", "article", "fight")):
        raise Refusal("no_argument_wanted", text=short(text))


def anything(text: str, _: Context) -> None:
    """Words after a command that only shows something do no harm."""
