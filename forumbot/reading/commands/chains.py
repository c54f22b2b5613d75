"""Sorts out a turn that has several parts: `poing x2, puis lancer sur Bran`, `esquive puis attaque`."""

import re

from forumbot.languages import system_words
from forumbot.reading.commands.arguments import arguments_of
from forumbot.reading.commands.lexicon import action_words, keyword, split_goal, without
from forumbot.reading.commands.text import WORD, trim
from forumbot.reading.context import Context

MAX_REPEATS = 20
_TIMES_FIRST = re.compile(r"([1-9][0-9]?) ?(?:[x×*](?= )|(?= ))", re.IGNORECASE)
_TIMES_AFTER = re.compile(r" \(?[x×*] ?([1-9][0-9]?)\b\)?", re.IGNORECASE)


def action_first(text: str, context: Context) -> str:
    """Options that open the text go after the action, which they supply if there is none."""
    implied = {one.key: one.implies for one in context.system.action_parameters if one.implies}
    parameters = arguments_of(context.language, context.system, "action_parameters")
    actions = action_words(context.language, context.system)
    rest, options, action = text, [], ""
    while implied and (found := parameters.first(rest)) and found[0][0] in implied:
        if (named := actions.leading(rest)) and len(named[1]) < len(found[1]):
            break  # an action's longer name
        options.append(trim(rest.removesuffix(found[1])))
        rest, action = _opening(found[1]), implied[found[0][0]]
    if not options:
        return text
    if not actions.leading(_counted(rest)[1]):
        rest = f"{system_words(context.language, context.system).actions[action].words[0]} {rest}"
    before, goal = split_goal(rest)
    return ", ".join(filter(None, [before, *options, goal]))


def links(text: str, context: Context) -> list[str]:
    """One text for each action, repeats spelled out. Only what starts with an action's name starts a new one."""
    actions = action_words(context.language, context.system)
    options = arguments_of(context.language, context.system, "action_parameters")
    gaps = [found.span() for found in re.finditer("[,;+]", text)]
    gaps += [word.span() for word in WORD.finditer(text) if word[0] in keyword("and", "then")]
    parts, start = [], 0
    for end, resumes in sorted(gaps):
        following = _opening(text[resumes:])
        named = actions.leading(trim(text[start:]).lstrip("0123456789 "))
        is_in_a_name = named is not None and len(named[1]) < len(trim(text[resumes:]))
        is_in_a_goal = text[end:resumes] in keyword("and") and split_goal(text[start:end])[1]
        is_action = actions.leading(_counted(following)[1]) and not options.first(following)
        if end >= start and is_action and not is_in_a_name and not is_in_a_goal:
            parts.append(text[start:end])
            start = len(text) - len(following)
    counted = (_counted(trim(part)) for part in (*parts, text[start:]))
    return [action for times, action in counted for _ in range(min(times, MAX_REPEATS))]


def _opening(text: str) -> str:
    """A suffix of the text, so that its length gives its place."""
    rest = without(text.lstrip(" ,;+"), "and", "then", "one")
    return text[text.rfind(rest) :] if rest else ""


def _counted(text: str) -> tuple[int, str]:
    if found := _TIMES_FIRST.match(text) or _TIMES_AFTER.search(text):
        return int(found[1]), trim(text[: found.start()] + text[found.end() :])
    return 1, text
