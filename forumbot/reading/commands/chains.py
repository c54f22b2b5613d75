"""Splits the several actions of one turn: `poing x2, puis lancer sur Bran`."""

import re

from forumbot.reading.commands.lexicon import action_words, keyword, split_goal, without
from forumbot.reading.commands.text import WORD, trim
from forumbot.reading.context import Context

MAX_REPEATS = 20
_TIMES_FIRST = re.compile(r"([1-9][0-9]?) ?(?:[x×*](?= )|(?= ))", re.IGNORECASE)
_TIMES_AFTER = re.compile(r" \(?[x×*] ?([1-9][0-9]?)\b\)?", re.IGNORECASE)


def links(text: str, context: Context) -> list[str]:
    """One text for each action, repeats spelled out. Only what starts with an action's name starts a new one."""
    actions = action_words(context.language, context.system)
    gaps = [found.span() for found in re.finditer("[,;+]", text)]
    gaps += [word.span() for word in WORD.finditer(text) if word[0] in keyword("and", "then")]
    parts, start = [], 0
    for end, resumes in sorted(gaps):
        named = actions.leading(trim(text[start:]).lstrip("0123456789 "))
        is_in_a_name = named is not None and len(named[1]) < len(trim(text[resumes:]))
        is_in_a_goal = text[end:resumes] in keyword("and") and split_goal(text[start:end])[1]
        if (
            end >= start
            and not is_in_a_name
            and not is_in_a_goal
            and actions.leading(_counted(_opening(text[resumes:]))[1])
        ):
            parts.append(text[start:end])
            start = len(text) - len(_opening(text[resumes:]))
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
