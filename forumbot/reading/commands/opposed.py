"""Reads an opposed test: `Aude : Force contre Bran : Vigueur`, or `Aude contre Bran : Force`."""

import re

from forumbot.errors import Refusal
from forumbot.reading.commands.lexicon import keyword
from forumbot.reading.commands.names import Roster, which_one
from forumbot.reading.commands.rolls import read_trial
from forumbot.reading.commands.text import trim
from forumbot.reading.context import Context
from forumbot.reading.orders import Contest


def read_contest(text: str, context: Context) -> Contest | None:
    """It takes the second colon: `!jet 1d10 contre Voyou` is one roll, and its reason."""
    roster = Roster(context)
    for word in re.finditer(r"(?<= )[^\W\d_]+\.?(?= [^\W\d_][^:,]*:(?! ?[0-9]+ ?$))", text):
        if word[0] not in keyword("versus"):
            continue
        other, _, their_roll = text[word.end() :].partition(":")
        if ":" not in text[: word.start()] and not roster.is_misspelt(other):
            return None
        own, own_roll = roster.split(trim(text[: word.start()]))
        sides = own or context.own[:1], roster.all_in(trim(other))
        if not sides[0] or (context.is_gm and not own):
            raise Refusal("fighter_needed")
        if several := next((names for names in sides if len(names) > 1), None):
            raise which_one(context.scene.fighters[several[0]].group or trim(other), several)
        trials = [read_trial(trim(roll), context, is_demand=True) for roll in (own_roll or their_roll, their_roll)]
        if sides[0] == sides[1] or any(trial.then or not (trial.dice or trial.traits) for trial in trials):
            raise Refusal("contest_unreadable")
        return Contest((sides[0][0], sides[1][0]), (trials[0], trials[1]))
    return None
